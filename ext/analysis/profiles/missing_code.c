#include "analysis/profiles/missing_code.h"

#include "model/dotnet_name.h"

static const char *advice_for(Runtime runtime) {
  return runtime == RUNTIME_JVM ? "Put the output of `perf script` beside the JVM's log of the same run instead"
                                : "Run with DOTNET_PerfMapEnabled=1 and DOTNET_PerfMapStubGranularity=2, under `perf "
                                  "record -k 1`, and use `perf inject --jit`";
}

static bool is_jits_listing(const Listing *listing) {
  const Format *format = listing->traits->format;
  return format->overlay_role == OVERLAY_LISTING || (format->runtime == RUNTIME_JVM && format->find_placement);
}

void check_for_jit_code(const Index *index, Attachments *result, Arena *kept) {
  size_t listed = 0;
  const Listing *profile = NULL;
  Runtime runtime = RUNTIME_NATIVE;
  for (size_t i = 0; i < index->listings.count; i++) {
    const Listing *listing = &index->listings.items[i];
    const Format *format = listing->traits->format;
    if (is_jits_listing(listing)) runtime = format->runtime;
    listed += is_jits_listing(listing);
    if (format->overlay_role != OVERLAY_PROFILE) continue;
    Origin origin = format->origin_of(listing);
    if (origin == ORIGIN_JIT || is_dotnet_profile(listing)) return;
    if (!listed && origin != ORIGIN_OTHER) runtime = origin == ORIGIN_JVM ? RUNTIME_JVM : RUNTIME_DOTNET;
    if (!profile) profile = listing;
  }
  result->lacks_jit_code = profile && runtime != RUNTIME_NATIVE;
  if (!result->lacks_jit_code) return;
  Text subject = !listed || result->laid.count ? LITERAL("the shares of the whole profile are unknown")
                 : listed == 1
                     ? LITERAL("the dump's listing has no sample")
                     : arena_format(kept, "none of the %llu listings has a sample", (unsigned long long)listed);
  Text message =
      arena_format(kept, "%.*s: perf annotated no JIT code, only the symbols around it. %s", TEXT_ARGS(subject),
                   result->laid.count ? "Those of `perf script` hold" : advice_for(runtime));
  arena_push(kept, &result->problems, (Problem){PROBLEM_UNMATCHED_PROFILE, message, UNKNOWN, UNKNOWN, profile->file});
}
