#include "source/members.h"

#include "source/tree.h"

enum { MOST_LINK_STEPS = 8 };

static int compare_paths(const void *a, const void *b) {
  return tree_compare_names(((const Member *)a)->path, ((const Member *)b)->path);
}

static int compare_members(const void *a, const void *b) {
  int order = compare_paths(a, b);
  return order ? order : ((const Member *)a)->order < ((const Member *)b)->order ? -1 : 1;
}

void members_sort(Members *members) {
  Member *list = members->list.items;
  size_t count = members->list.count;
  if (count) qsort(list, count, sizeof *list, compare_members);
  members->list.count = 0;
  for (size_t i = 0; i < count; i++) {
    if (i + 1 == count || compare_paths(&list[i], &list[i + 1]) != 0) list[members->list.count++] = list[i];
  }
}

const Member *members_find(const Members *members, Text path) {
  if (!members->list.count) return NULL;
  return bsearch(&(Member){.path = path}, members->list.items, members->list.count, sizeof(Member), compare_paths);
}

const Member *members_follow_links(const Members *members, const Member *member) {
  for (int step = 0; member && member->link.data; step++) {
    member = step < MOST_LINK_STEPS ? members_find(members, member->link) : NULL;
  }
  return member;
}

void members_release(Members *members) {
  if (!members || --members->references) return;
  vector_free(&members->list);
  spool_free(&members->content);
  arena_free(&members->arena);
  free(members);
}
