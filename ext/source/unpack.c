#include "source/unpack.h"

#include "source/archive_reader.h"
#include "source/spool.h"

enum { MOST_LINK_STEPS = 8 };

typedef struct {
  Text path, link; // from the archive's root
  size_t order;
  const char *trouble;
  uint64_t offset, size;
} Member;

typedef struct {
  Tree *tree;
  const Interrupt *interrupt;
  Error *error;
  Text wanted; // a folder, a file, or a pattern with `*`
  Arena arena;
  VECTOR(Member) members;
  Spool spool;
  bool takes_all; // because a link leads out of what is wanted
} Unpacking;

static Text folder_of(Text path) {
  while (path.length && text_last(path) != '/') path.length--;
  return path;
}

// The path from `folder` (which is empty, or ends in a slash), with `/` between its parts and no `.` or `..`.
static Text tidy_path(Arena *arena, Text folder, Text path) {
  char *tidy = arena_array(arena, char, folder.length + path.length + 2);
  if (!tidy) return NO_TEXT;
  size_t length = folder.length;
  if (length) memcpy(tidy, folder.data, length);
  while (path.length) {
    Text part = text_head(path, 0);
    while (part.length < path.length && !strchr("/\\", path.data[part.length])) part.length++;
    path = text_from(path, part.length + 1);
    if (text_equal(part, LITERAL("..")) && length) {
      length = folder_of((Text){tidy, length - 1}).length;
    } else if (part.length && !text_equal(part, LITERAL(".")) && !text_equal(part, LITERAL(".."))) {
      memcpy(tidy + length, part.data, part.length);
      length += part.length;
      tidy[length++] = '/';
    }
  }
  return (Text){tidy, length - (length > 0)};
}

static bool is_wanted(Text wanted, Text path) {
  while (wanted.length) {
    if (!path.length || !text_matches(text_take_until(&path, '/'), text_take_until(&wanted, '/'))) return false;
  }
  return true;
}

// What `gunzip` would call the content.
static Text name_without_suffix(Text archive) {
  Text name = text_from(archive, folder_of(archive).length);
  if (!text_is_one_of(name, "*.gz *.zst *.xz *.bz2")) return name;
  while (text_last(name) != '.') name.length--;
  return name.length > 1 ? text_head(name, name.length - 1) : LITERAL("content");
}

static bool add_member(Unpacking *unpacking, ArchiveReader *reader, ArchiveEntry *entry) {
  Arena *arena = &unpacking->arena;
  Text name = entry->name.data ? entry->name : name_without_suffix(unpacking->tree->root);
  Member member = {tidy_path(arena, NO_TEXT, name), .order = unpacking->members.count, .offset = unpacking->spool.size};
  if (entry->link.data) {
    member.link = tidy_path(arena, entry->is_symbolic ? folder_of(member.path) : NO_TEXT, entry->link);
  }
  bool is_copied = !entry->trouble && (unpacking->takes_all || is_wanted(unpacking->wanted, member.path));
  uint64_t offset;
  for (Text part; is_copied && archive_reader_read(reader, entry, &part); member.size += part.length) {
    if (!spool_append(&unpacking->spool, part, &offset, unpacking->error)) return false;
  }
  member.trouble = arena_copy(arena, text_of(entry->trouble)).data;
  return (!arena->failed && vector_push(&unpacking->members, member)) || fail_memory(unpacking->error);
}

static int compare_paths(const void *a, const void *b) {
  return tree_compare_names(((const Member *)a)->path, ((const Member *)b)->path);
}

static int compare_members(const void *a, const void *b) {
  int order = compare_paths(a, b);
  return order ? order : ((const Member *)a)->order < ((const Member *)b)->order ? -1 : 1;
}

// Of members with one name the last counts, as it does when they are extracted.
static void sort_members(Unpacking *unpacking) {
  Member *members = unpacking->members.items;
  size_t count = unpacking->members.count;
  if (count) qsort(members, count, sizeof *members, compare_members);
  unpacking->members.count = 0;
  for (size_t i = 0; i < count; i++) {
    if (i + 1 == count || compare_paths(&members[i], &members[i + 1]) != 0) {
      members[unpacking->members.count++] = members[i];
    }
  }
}

static bool read_members(Unpacking *unpacking) {
  const Tree *tree = unpacking->tree;
  unpacking->members.count = 0;
  unpacking->spool.size = 0;
  ArchiveReader *reader = archive_reader_open(tree->root.data, tree->packing, unpacking->interrupt, unpacking->error);
  for (ArchiveEntry entry; reader && archive_reader_next(reader, &entry);) add_member(unpacking, reader, &entry);
  archive_reader_close(reader);
  sort_members(unpacking);
  return !unpacking->error->kind;
}

static const Member *find_member(const Unpacking *unpacking, Text path) {
  return bsearch(&(Member){.path = path}, unpacking->members.items, unpacking->members.count, sizeof(Member),
                 compare_paths);
}

// The member that holds this one's content, or NULL.
static const Member *follow_links(const Unpacking *unpacking, const Member *member) {
  for (int step = 0; member && member->link.data; step++) {
    if (step == MOST_LINK_STEPS) return NULL;
    member = find_member(unpacking, member->link);
  }
  return member;
}

static bool has_link_outwards(const Unpacking *unpacking) {
  for (size_t i = 0; i < unpacking->members.count; i++) {
    const Member *member = &unpacking->members.items[i];
    const Member *content = is_wanted(unpacking->wanted, member->path) ? follow_links(unpacking, member) : NULL;
    if (content && !is_wanted(unpacking->wanted, content->path)) return true;
  }
  return false;
}

// As on disk, files are named from the folder that was given, or from the last one before a wildcard.
static Text relative_name(Text wanted, Text path) {
  const char *star = text_find_char(wanted, '*');
  if (star) return text_from(path, folder_of(text_between(wanted.data, star)).length);
  if (!wanted.length) return path;
  return text_from(path, text_equal(wanted, path) ? folder_of(path).length : wanted.length + 1);
}

static bool add_file(Unpacking *unpacking, const Member *member) {
  Tree *tree = unpacking->tree;
  const Member *content = follow_links(unpacking, member);
  const char *trouble = content ? content->trouble : "a link to something that is not a file of the archive";
  SourceFile file = {arena_copy(&tree->arena, relative_name(unpacking->wanted, member->path)), tree->root.data, trouble,
                     content ? content->size : 0, content ? content->offset : 0};
  return tree_add(tree, file) || fail_memory(unpacking->error);
}

static bool add_files(Unpacking *unpacking) {
  Tree *tree = unpacking->tree;
  const Member *members = unpacking->members.items;
  for (size_t i = 0; i < unpacking->members.count; i++) {
    if (is_wanted(unpacking->wanted, members[i].path) && !add_file(unpacking, &members[i])) return false;
  }
  tree_sort(tree);
  // A folder is a directory even if it holds one file; but an archive of one file stands for that file.
  tree->is_single_file =
      tree->files.count == 1 && (!unpacking->wanted.length || find_member(unpacking, unpacking->wanted));
  return tree->files.count || !unpacking->members.count ||
         fail(unpacking->error, "'%s' holds no '%.*s'; its first file is '%.*s'", tree->root.data,
              TEXT_ARGS(unpacking->wanted), TEXT_ARGS(members->path));
}

bool tree_unpack(Tree *tree, const Interrupt *interrupt, Error *error) {
  if (!tree->packing || tree->packing == PACKING_EMPTY_ZIP) return true;
  tree_settle(tree);
  Unpacking unpacking = {.tree = tree, .interrupt = interrupt, .error = error};
  spool_init(&unpacking.spool);
  unpacking.wanted = tidy_path(&unpacking.arena, NO_TEXT, tree->inner_path);
  bool ok = unpacking.wanted.data ? read_members(&unpacking) : fail_memory(error);
  unpacking.takes_all = ok && has_link_outwards(&unpacking);
  if (unpacking.takes_all) ok = read_members(&unpacking);
  ok = ok && add_files(&unpacking);
  tree->unpacked = spool_take_file(&unpacking.spool);
  spool_free(&unpacking.spool);
  vector_free(&unpacking.members);
  arena_free(&unpacking.arena);
  return ok;
}
