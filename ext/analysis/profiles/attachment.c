// Names and tiers only nominate listings. The instructions decide.
#include "analysis/profiles/attachment.h"

#include "analysis/flow/flow.h"
#include "analysis/profiles/laying.h"
#include "analysis/profiles/missing_code.h"
#include "analysis/profiles/overlay.h"
#include "base/hash_map.h"
#include "model/dotnet_name.h"

typedef struct {
  Catalog *catalog;
  const Index *index;
  Error *error;
  Attachments *result;
  Arena *kept;
  Arena names;             // holds the next two
  HashMap last_namesake;   // to a position plus one
  uint32_t *next_namesake; // the same
  Arena bodies;            // of one profile and its candidates
} Attacher;

typedef struct {
  const Body *body;
  Overlay overlay;
  size_t closeness;
} Candidate;

typedef struct {
  Candidate best;       // of those with the same code
  const Listing *rival; // as good as the best, under another name
  Candidate nearest;    // of those with other code
  const Listing *other_tier;
} Search;

static OverlayRole role_of(const Listing *listing) {
  return listing->traits->format->overlay_role;
}

static bool has_files_in_role(const Index *index, OverlayRole role) {
  for (size_t i = 0; i < index->tree.files.count; i++) {
    if (index->files[i].count && index->files[i].format && index->files[i].format->overlay_role == role) return true;
  }
  return false;
}

static bool list_namesakes(Attacher *attacher) {
  size_t count = attacher->index->listings.count;
  attacher->next_namesake = arena_array(&attacher->names, uint32_t, count);
  if (!attacher->next_namesake || !hash_map_init(&attacher->last_namesake, &attacher->names, count)) return false;
  for (uint32_t i = 0; i < count; i++) {
    const Listing *listing = &attacher->index->listings.items[i];
    DotnetName parts;
    if (role_of(listing) != OVERLAY_LISTING || !dotnet_name_read(listing_name(listing), &parts)) continue;
    uint32_t *last = hash_map_slot(&attacher->last_namesake, dotnet_name_key(&parts));
    attacher->next_namesake[i] = *last;
    *last = i + 1;
  }
  return true;
}

static Body *read_body(Attacher *attacher, const Listing *listing) {
  Loader *loader = &attacher->catalog->loader;
  Body *body = arena_array(&attacher->bodies, Body, 1);
  if (body && loader_read(loader, attacher->index, listing, &attacher->bodies, body, attacher->error) &&
      body_prepare(body, OVERLAY_PARTS, &loader->memo)) {
    return body;
  }
  fail_memory(attacher->error);
  return NULL;
}

size_t shared_folders(const Index *index, uint32_t file, uint32_t other_file) {
  Text path = index->tree.files.items[file].name;
  Text other = index->tree.files.items[other_file].name;
  size_t folders = 0;
  for (size_t i = 0; i < path.length && path.data[i] == text_at(other, i); i++) folders += path.data[i] == '/';
  return folders;
}

// Of listings with the same code, that of the very instantiation is meant; then the one in the profile's own directory,
// and then the one of its very tier.
static size_t closeness_of(const Index *index, const Listing *listing, const Listing *profile) {
  size_t closeness = 2 * shared_folders(index, listing->file, profile->file) +
                     text_equal(listing_tag(listing, TAG_TIER), listing_tag(profile, TAG_TIER));
  DotnetName listed;
  DotnetName profiled;
  bool is_exact = dotnet_name_read(listing_name(listing), &listed) &&
                  dotnet_name_read(listing_name(profile), &profiled) && have_same_type_arguments(&listed, &profiled);
  return closeness + (is_exact ? SIZE_MAX / 2 : 0);
}

static bool try_listing(Attacher *attacher, const Body *profile, const Listing *listing, Search *search) {
  const Body *body = read_body(attacher, listing);
  if (!body) return false;
  Candidate candidate = {body, overlay_profile(body, profile, &attacher->bodies),
                         closeness_of(attacher->index, listing, profile->listing)};
  if (attacher->bodies.failed) return fail_memory(attacher->error);
  if (candidate.overlay.difference.data) {
    if (!search->nearest.body || candidate.overlay.agreed > search->nearest.overlay.agreed) search->nearest = candidate;
  } else if (!search->best.body || candidate.closeness > search->best.closeness) {
    search->best = candidate;
    search->rival = NULL;
  } else if (candidate.closeness == search->best.closeness &&
             !text_equal(listing_name(listing), listing_name(search->best.body->listing))) {
    search->rival = listing;
  }
  return true;
}

static void report(const Attacher *attacher, const Listing *profile, Text why) {
  Text message = arena_format(attacher->kept, "the profile of %.*s is attached to no listing: %.*s",
                              TEXT_ARGS(listing_name(profile)), (int)why.length, why.data ? why.data : "");
  arena_push(attacher->kept, &attacher->result->problems,
             (Problem){PROBLEM_UNMATCHED_PROFILE, message, listing_line(profile, 0),
                       index_position(attacher->index, profile), profile->file});
}

static Text explain_failure(Attacher *attacher, const Search *search) {
  Arena *arena = &attacher->bodies;
  if (search->rival) {
    return arena_format(arena, "%.*s and %.*s both have its code", TEXT_ARGS(listing_name(search->rival)),
                        TEXT_ARGS(listing_name(search->best.body->listing)));
  }
  if (search->nearest.body) {
    const Listing *listing = search->nearest.body->listing;
    Text difference = search->nearest.overlay.difference;
    return arena_format(arena, "the one at %.*s:%u is other code; %.*s",
                        TEXT_ARGS(index_source(attacher->index, listing)->name), listing->line, (int)difference.length,
                        difference.data);
  }
  return search->other_tier ? LITERAL("the dump lists that method only at other tiers")
                            : LITERAL("the dump does not list that method");
}

// Adds a row for each block of the listing, with the event's samples summed.
static void add_event(const Attacher *attacher, const Body *profile, const Candidate *match, const Sample *first) {
  Attachments *result = attacher->result;
  const Body *listed = match->body;
  if (!arena_reserve(attacher->kept, &result->blocks, result->blocks.count + listed->blocks.count)) return;
  ProfiledBlock *rows = &result->blocks.items[result->blocks.count];
  for (uint32_t i = 0; i < listed->blocks.count; i++) {
    // A figure that the samples lack stays NAN.
    rows[i] = (ProfiledBlock){.event = first->event,
                              .label = arena_copy(attacher->kept, listed->blocks.items[i].label),
                              .count = 0 * first->count,
                              .profile_pct = 0 * first->profile_pct,
                              .listing = index_position(attacher->index, listed->listing),
                              .profile = index_position(attacher->index, profile->listing),
                              .block = i,
                              .first_instruction = UNKNOWN,
                              .order = (uint32_t)result->blocks.count++};
  }
  for (size_t i = profile->instructions.count; i-- > 0;) rows[match->overlay.blocks[i]].first_instruction = (int32_t)i;
  for (const Sample *sample = first; sample != profile->samples.items + profile->samples.count; sample++) {
    if (!text_equal(sample->event, first->event)) continue;
    ProfiledBlock *row = &rows[match->overlay.blocks[sample->instruction]];
    row->count += sample->count;
    row->method_pct += sample->method_pct;
    row->profile_pct += sample->profile_pct;
  }
}

static void add_events(const Attacher *attacher, const Body *profile, const Candidate *match) {
  Text seen[MOST_EVENTS];
  size_t count = 0;
  for (size_t i = 0; i < profile->samples.count && count < MOST_EVENTS; i++) {
    const Sample *sample = &profile->samples.items[i];
    size_t at = 0;
    while (at < count && !text_equal(seen[at], sample->event)) at++;
    if (at < count) continue;
    seen[count++] = sample->event;
    add_event(attacher, profile, match, sample);
  }
}

static bool attach(Attacher *attacher, const Listing *profile) {
  Text tier = listing_tag(profile, TAG_TIER);
  DotnetName parts;
  if (!is_dotnet_profile(profile) || !dotnet_name_read(listing_name(profile), &parts)) return true;
  const Body *body = NULL;
  Search search = {0};
  for (uint32_t next = *hash_map_slot(&attacher->last_namesake, dotnet_name_key(&parts)); next;
       next = attacher->next_namesake[next - 1]) {
    const Listing *listing = &attacher->index->listings.items[next - 1];
    DotnetName listed;
    if (!dotnet_name_read(listing_name(listing), &listed) || !dotnet_names_agree(&listed, &parts)) continue;
    if (!dotnet_tiers_agree(listing_tag(listing, TAG_TIER), tier)) {
      search.other_tier = listing;
      continue;
    }
    if (!body) body = read_body(attacher, profile);
    if (!body || !try_listing(attacher, body, listing, &search)) return false;
  }
  if (search.best.body && !search.rival) {
    add_events(attacher, body, &search.best);
  } else if (body || !is_precompiled(tier)) { // which the JIT never saw
    report(attacher, profile, explain_failure(attacher, &search));
  }
  return !attacher->bodies.failed || fail_memory(attacher->error);
}

static int compare_rows(const void *a, const void *b) {
  const ProfiledBlock *left = a;
  const ProfiledBlock *right = b;
  if (left->listing != right->listing) return left->listing < right->listing ? -1 : 1;
  return (left->order > right->order) - (left->order < right->order);
}

static bool attach_to_blocks(Attacher *attacher) {
  if (!list_namesakes(attacher)) return fail_memory(attacher->error);
  for (size_t i = 0; i < attacher->index->listings.count; i++) {
    const Listing *listing = &attacher->index->listings.items[i];
    if (role_of(listing) != OVERLAY_PROFILE) continue;
    arena_reset(&attacher->bodies);
    if (!may_continue(&attacher->catalog->engine.interrupt, attacher->error) || !attach(attacher, listing))
      return false;
  }
  Attachments *result = attacher->result;
  if (result->blocks.count) qsort(result->blocks.items, result->blocks.count, sizeof(ProfiledBlock), compare_rows);
  return true;
}

static bool attach_all(Attacher *attacher) {
  const Index *index = attacher->index;
  bool has_profiles = has_files_in_role(index, OVERLAY_PROFILE);
  if (has_profiles && has_files_in_role(index, OVERLAY_LISTING) && !attach_to_blocks(attacher)) return false;
  if (!lay_samples(attacher->catalog, index, attacher->result, attacher->kept, attacher->error)) return false;
  if (has_profiles) check_for_jit_code(index, attacher->result, attacher->kept);
  return !attacher->kept->failed || fail_memory(attacher->error);
}

const Attachments *dump_attachments(Catalog *catalog, Dump *dump, Error *error) {
  if (dump->attachments) return dump->attachments;
  Arena kept = {0};
  Attacher attacher = {.catalog = catalog, .index = dump->index, .error = error, .kept = &kept};
  attacher.result = arena_zeros(&kept, Attachments, 1);
  if (attacher.result ? attach_all(&attacher) : fail_memory(error)) {
    dump->attachments = attacher.result;
    arena_adopt(&dump->arena, &kept);
  }
  arena_free(&kept);
  arena_free(&attacher.names);
  arena_free(&attacher.bodies);
  return dump->attachments;
}
