#include "source/tree.h"

#include <errno.h>

#include "base/hash.h"
#include "base/utf8.h"
#include "source/side_files.h"

typedef struct {
  Tree *tree;
  Pipes *pipes;
  const Interrupt *interrupt;
  Error *error;
  size_t name_start; // where the relative name starts in an absolute path
  size_t depth;
  uint64_t ancestors[DEEPEST_DIRECTORY];
} Walk;

static Text join(Arena *arena, Text directory, Text name) {
  if (text_last(directory) == '/') directory.length--;
  char *path = arena_array(arena, char, directory.length + name.length + 2);
  if (!path) return NO_TEXT;
  memcpy(path, directory.data, directory.length);
  path[directory.length] = '/';
  memcpy(path + directory.length + 1, name.data, name.length);
  path[directory.length + 1 + name.length] = '\0';
  return (Text){path, directory.length + 1 + name.length};
}

bool tree_add(Tree *tree, SourceFile file) {
  if (is_recording_list(file.name)) return true;
  file.trouble = arena_copy(&tree->arena, text_of(file.trouble)).data;
  if (file.trouble) file.size = 0;
  if (!utf8_is_valid(file.name)) {
    Buffer repaired = {0};
    utf8_repair(file.name, &repaired);
    tree->arena.failed |= repaired.failed;
    file.name = arena_copy(&tree->arena, buffer_text(&repaired));
    buffer_free(&repaired);
  }
  return !tree->arena.failed && vector_push(&tree->files, file);
}

static void add_to_fingerprint(Tree *tree, Text path, Text name, FileStatus status) {
  uint64_t stamp = hash_mix(hash_mix(status.identity, status.size), (uint64_t)status.changed_ns);
  tree->fingerprint += hash_mix(hash_mix(hash_text(path), hash_text(name)), stamp);
  tree->newest_ns = MAX_OF(tree->newest_ns, status.changed_ns);
}

static bool add_file(Walk *walk, Text path, FileStatus status, const char *trouble) {
  SourceFile file = {text_from(path, walk->name_start), path.data, trouble, status.size, 0, false};
  add_to_fingerprint(walk->tree, path, file.name, status);
  return tree_add(walk->tree, file) || fail_memory(walk->error);
}

static bool visit(Walk *walk, Text path);

static bool visit_directory(Walk *walk, Text path, FileStatus status) { // NOLINT(misc-no-recursion): bounded
  for (size_t i = 0; i < walk->depth; i++) {
    if (walk->ancestors[i] == status.identity) return add_file(walk, path, status, "a link back to its own directory");
  }
  if (walk->depth == DEEPEST_DIRECTORY) return add_file(walk, path, status, "more than 100 directories deep");
  Arena scratch = {0};
  TextList names = {0};
  int code = os_list_directory(path.data, &scratch, &names);
  bool ok = code == ENOMEM ? fail_memory(walk->error) : !code || add_file(walk, path, status, os_reason(code).text);
  walk->ancestors[walk->depth++] = status.identity;
  for (size_t i = 0; ok && i < names.count; i++) ok = visit(walk, join(&walk->tree->arena, path, names.items[i]));
  walk->depth--;
  arena_free(&scratch);
  return ok;
}

static bool visit(Walk *walk, Text path) { // NOLINT(misc-no-recursion): bounded
  if (!path.data) return fail_memory(walk->error);
  if (!may_continue(walk->interrupt, walk->error)) return false;
  FileStatus status = {0};
  int code = os_status(path.data, &status);
  if (code) return add_file(walk, path, status, os_reason(code).text);
  if (status.kind == FILE_DIRECTORY) return visit_directory(walk, path, status);
  return add_file(walk, path, status, status.kind == FILE_SPECIAL ? "a pipe, socket or device, not a file" : NULL);
}

static bool fail_path(Error *error, const char *path, int code) {
  return code == ENOMEM ? fail_memory(error) : fail(error, "cannot read '%s': %s", path, os_reason(code).text);
}

// The length of the directory part, with its last separator.
static size_t directory_length(Text path) {
  while (path.length && !os_is_separator(text_last(path))) path.length--;
  return path.length;
}

static void name_files_from(Walk *walk, Text directory) {
  walk->name_start = directory.length + (text_last(directory) != '/');
}

// Files are named from the last directory before the first wildcard.
static bool walk_glob(Walk *walk, const char *pattern) {
  Tree *tree = walk->tree;
  Text fixed = {pattern, directory_length((Text){pattern, strcspn(pattern, "*?[")})};
  Text directory = fixed.length ? arena_copy(&tree->arena, fixed) : LITERAL(".");
  TextList paths = {0};
  int code = directory.data ? os_absolute_path(directory.data, &tree->arena, &tree->root) : ENOMEM;
  if (!code) code = os_glob(pattern, &tree->arena, &paths);
  // A glob takes a directory that it cannot open for an empty one.
  if (code == ENOENT && tree->root.data) {
    int cause = os_list_directory(tree->root.data, &tree->arena, &paths);
    code = cause ? cause : code;
  }
  if (code == ENOENT) return fail(walk->error, "cannot read '%s': no file matches", pattern);
  if (code) return fail_path(walk->error, pattern, code);
  name_files_from(walk, tree->root);
  for (size_t i = 0; i < paths.count; i++) {
    if (!visit(walk, join(&tree->arena, tree->root, text_from(paths.items[i], fixed.length)))) return false;
  }
  return true;
}

// Sets the root to a file or to the copy of a pipe, and finds its packing.
static bool take_root(Walk *walk, const char *path, FileStatus *status, bool is_pipe) {
  Tree *tree = walk->tree;
  int code = 0;
  if (is_pipe) {
    tree->piped = pipes_read(walk->pipes, path, tree->store, walk->interrupt, walk->error);
    if (!tree->piped) return false;
    const Spool *content = &tree->piped->content;
    *status = (FileStatus){.size = content->end - content->start, .identity = tree->piped->serial};
    tree->root = text_of(tree->piped->path);
    tree->packed = (SourceFile){.offset = content->start, .is_copied = true};
  } else {
    code = os_absolute_path(path, &tree->arena, &tree->root);
  }
  tree->packed.name = text_from(tree->root, directory_length(tree->root));
  tree->packed.path = tree->root.data;
  tree->packed.size = status->size;
  if (!code) code = source_find_packing(tree, &tree->packed, &tree->packing);
  add_to_fingerprint(tree, tree->root, LITERAL(""), *status);
  return !code || fail_path(walk->error, path, code);
}

static bool note_archive(Walk *walk, Text inner_path) {
  Tree *tree = walk->tree;
  tree->inner_path = arena_copy(&tree->arena, inner_path);
  tree->archive = tree->fingerprint;
  tree->fingerprint = hash_mix(tree->archive, hash_text(inner_path));
  return !tree->arena.failed || fail_memory(walk->error);
}

// For a path that goes on past a file, as dumps.zip/base does.
static bool walk_into_file(Walk *walk, const char *path) {
  Tree *tree = walk->tree;
  for (Text outer = text_of(path); directory_length(outer) > 1;) {
    outer = arena_copy(&tree->arena, text_head(outer, directory_length(outer) - 1));
    if (!outer.data) return fail_memory(walk->error);
    FileStatus status;
    if (os_status(outer.data, &status) != 0) continue;
    bool is_pipe = pipes_take(walk->pipes, outer.data);
    if ((is_pipe || status.kind == FILE_REGULAR) && !take_root(walk, outer.data, &status, is_pipe)) return false;
    if (tree->packing) return note_archive(walk, text_of(path + outer.length));
    return fail(walk->error, "cannot read '%s': '%s' is neither a directory nor an archive", path, outer.data);
  }
  return fail_path(walk->error, path, ENOTDIR);
}

static bool walk_file(Walk *walk, const char *path, FileStatus status, bool is_pipe) {
  Tree *tree = walk->tree;
  if (!take_root(walk, path, &status, is_pipe)) return false;
  if (tree->packing) return note_archive(walk, LITERAL(""));
  tree->is_single_file = true;
  return tree_add(tree, tree->packed) || fail_memory(walk->error);
}

static bool walk_path(Walk *walk, const char *path) {
  Tree *tree = walk->tree;
  FileStatus status = {0};
  if (pipes_take(walk->pipes, path)) return walk_file(walk, path, status, true);
  int code = os_status(path, &status);
  if (code == ENOTDIR) return walk_into_file(walk, path);
  if (code && strpbrk(path, "*?[")) return walk_glob(walk, path);
  if (code) return fail_path(walk->error, path, code);
  if (status.kind == FILE_REGULAR) return walk_file(walk, path, status, false);
  if (status.kind == FILE_SPECIAL) {
    return fail(walk->error, "cannot read '%s': it is a socket or device; save the text to a file first", path);
  }
  code = os_absolute_path(path, &tree->arena, &tree->root);
  if (code) return fail_path(walk->error, path, code);
  name_files_from(walk, tree->root);
  return visit(walk, tree->root);
}

int tree_compare_names(Text a, Text b) {
  size_t shared = MIN_OF(a.length, b.length);
  int order = shared ? memcmp(a.data, b.data, shared) : 0;
  return order ? order : (a.length > b.length) - (a.length < b.length);
}

static int compare_files(const void *a, const void *b) {
  return tree_compare_names(((const SourceFile *)a)->name, ((const SourceFile *)b)->name);
}

void tree_sort(Tree *tree) {
  if (tree->files.count) qsort(tree->files.items, tree->files.count, sizeof(SourceFile), compare_files);
}

bool tree_walk(Tree *tree, const char *path, Store *store, Pipes *pipes, const Interrupt *interrupt, Error *error) {
  tree->store = store;
  if (!walk_path(&(Walk){.tree = tree, .pipes = pipes, .interrupt = interrupt, .error = error}, path)) return false;
  tree_sort(tree);
  tree->fingerprint += tree->is_single_file;
  return true;
}

void tree_settle(const Tree *tree) {
  int64_t age = os_now_ns() - tree->newest_ns;
  if (age >= 0 && age < FILE_CLOCK_TICK_NS) os_sleep_ns(FILE_CLOCK_TICK_NS - age);
}

const SourceFile *tree_find(const Tree *tree, Text name) {
  if (!tree->files.count) return NULL;
  return bsearch(&(SourceFile){.name = name}, tree->files.items, tree->files.count, sizeof(SourceFile), compare_files);
}

void tree_free(Tree *tree) {
  vector_free(&tree->files);
  arena_free(&tree->arena);
  members_release(tree->members);
  piped_release(tree->piped);
  spool_free(&tree->decompressed);
}

int source_open(const Tree *tree, const SourceFile *source, OpenSource *opened) {
  *opened = source->is_copied ? (OpenSource){tree->store->file, source->offset, true} : (OpenSource){0};
  return opened->is_borrowed ? 0 : os_open(source->path, &opened->file);
}

void source_close(OpenSource *source) {
  if (!source->is_borrowed) os_close(&source->file);
  source->file.is_open = false;
}

int source_find_packing(const Tree *tree, const SourceFile *source, Packing *packing) {
  char head[PACKING_HEAD] = "";
  size_t length = 0;
  OpenSource opened;
  int code = source_open(tree, source, &opened);
  if (!code) code = source_read(opened, 0, head, (size_t)MIN_OF(source->size, sizeof head), &length);
  source_close(&opened);
  *packing = packing_of((Text){head, length});
  return code;
}
