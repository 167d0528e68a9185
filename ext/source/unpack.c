#include "source/unpack.h"

#include "source/archive_reader.h"
#include "source/side_files.h"

typedef struct {
  const Tree *tree;
  Members *members;
  Error *error;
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

// What is wanted is a folder, a file, or a pattern with `*`.
static bool covers(Text wanted, Text path) {
  while (wanted.length) {
    if (!path.length || !text_matches(text_take_until(&path, '/'), text_take_until(&wanted, '/'))) return false;
  }
  return true;
}

static bool add_member(Unpacking *unpacking, ArchiveReader *reader, ArchiveEntry *entry) {
  Members *members = unpacking->members;
  Arena *arena = &members->arena;
  Text name = entry->name.data ? entry->name : name_without_packing(unpacking->tree->packed.name);
  Member member = {tidy_path(arena, NO_TEXT, name), .order = members->list.count};
  if (entry->link.data) {
    member.link = tidy_path(arena, entry->is_symbolic ? folder_of(member.path) : NO_TEXT, entry->link);
  }
  bool is_copied = !entry->trouble && covers(members->scope, member.path);
  uint64_t offset;
  for (Text part; is_copied && archive_reader_read(reader, entry, &part); member.size += part.length) {
    if (!spool_append(&members->content, part, &offset, unpacking->error)) return false;
    if (!member.size) member.offset = offset;
  }
  member.trouble = arena_copy(arena, text_of(entry->trouble)).data;
  return (!arena->failed && vector_push(&members->list, member)) || fail_memory(unpacking->error);
}

// Replaces `*members`, with NULL after an error.
static bool unpack(const Tree *tree, Text scope, Members **members, const Interrupt *interrupt, Error *error) {
  members_release(*members);
  *members = NULL;
  Unpacking unpacking = {tree, malloc(sizeof(Members)), .error = error};
  if (!unpacking.members) return fail_memory(error);
  *unpacking.members = (Members){.references = 1, .archive = tree->archive};
  unpacking.members->scope = arena_copy(&unpacking.members->arena, scope);
  spool_start(&unpacking.members->content, tree->store);
  tree_settle(tree);
  ArchiveReader *reader = archive_reader_open(tree, &tree->packed, tree->packing, interrupt, error);
  for (ArchiveEntry entry; reader && archive_reader_next(reader, &entry);) add_member(&unpacking, reader, &entry);
  archive_reader_close(reader);
  members_sort(unpacking.members);
  if (error->kind) members_release(unpacking.members);
  if (!error->kind) *members = unpacking.members;
  return *members != NULL;
}

static bool has_content_of(const Members *members, Text wanted) {
  for (size_t i = 0; i < members->list.count; i++) {
    const Member *member = &members->list.items[i];
    const Member *content = covers(wanted, member->path) ? members_follow_links(members, member) : NULL;
    if (content && !covers(members->scope, content->path)) return false;
  }
  return true;
}

// As on disk, files are named from the folder that was given, or from the last one before a wildcard.
static Text relative_name(Text wanted, Text path) {
  const char *star = text_find_char(wanted, '*');
  if (star) return text_from(path, folder_of(text_between(wanted.data, star)).length);
  if (!wanted.length) return path;
  return text_from(path, text_equal(wanted, path) ? folder_of(path).length : wanted.length + 1);
}

static bool add_file(Tree *tree, Text wanted, const Member *member) {
  const Member *content = members_follow_links(tree->members, member);
  const char *trouble = content ? content->trouble : "a link to something that is not a file of the archive";
  return tree_add(tree, (SourceFile){relative_name(wanted, member->path), tree->root.data, trouble,
                                     content ? content->size : 0, content ? content->offset : 0, true});
}

static bool add_files(Tree *tree, Text wanted, Error *error) {
  const Members *members = tree->members;
  for (size_t i = 0; i < members->list.count; i++) {
    const Member *member = &members->list.items[i];
    if (covers(wanted, member->path) && !add_file(tree, wanted, member)) return fail_memory(error);
  }
  tree_sort(tree);
  // A folder is a directory even if it holds one file; but an archive of one file stands for that file.
  size_t own_files = 0;
  for (size_t i = 0; i < tree->files.count; i++) own_files += !is_litter(tree->files.items[i].name);
  tree->is_single_file = own_files == 1 && (!wanted.length || members_find(members, wanted));
  return tree->files.count || !members->list.count ||
         fail(error, "'%s' holds no '%.*s'; its first file is '%.*s'", tree->root.data, TEXT_ARGS(wanted),
              TEXT_ARGS(members->list.items->path));
}

bool tree_unpack(Tree *tree, Members **last, const Interrupt *interrupt, Error *error) {
  if (!tree->packing || tree->packing == PACKING_EMPTY_ZIP) return true;
  Text wanted = tidy_path(&tree->arena, NO_TEXT, tree->inner_path);
  if (!wanted.data) return fail_memory(error);
  if (!*last || (*last)->archive != tree->archive || !has_content_of(*last, wanted)) {
    // A compressed stream must be gone through anyway, and the other side is likely to be next door.
    Text scope = tree->packing == PACKING_ARCHIVE ? wanted : folder_of(wanted);
    if (!unpack(tree, scope, last, interrupt, error)) return false;
    bool has_link_outwards = !has_content_of(*last, wanted);
    if (has_link_outwards && !unpack(tree, LITERAL(""), last, interrupt, error)) return false;
  }
  tree->members = *last;
  tree->members->references++;
  return add_files(tree, wanted, error);
}
