// What a comment says of the large numbers in its instruction.
#pragma once

#include "isa/isa.h"
#include "model/method_name.h"

// What HotSpot's relocation says that the instruction's number is, however small: a class or a method, or an object.
bool names_metadata(const Body *body, size_t index);
bool names_object(const Body *body, size_t index);
static inline bool names_constant(const Body *body, size_t index) {
  return body_relocation(body, index).length && (names_metadata(body, index) || names_object(body, index));
}
// Whether anything but its own text bears on what an instruction refers to.
static inline bool is_annotated(const Body *body, size_t index) {
  return body->runtime == RUNTIME_JVM ? body_relocation(body, index).length || body->meanings[index].callee.length
                                      : body->instructions.items[index].comment.length != 0;
}
// Whether the comment names the class, method or object that they stand for.
bool names_handle(const Body *body, size_t index);
// Whether a comment is all that tells its callee or handle from another: `blr x1` names nothing, and nor does a
// placeholder, or the address of a stub.
bool is_known_by_comment(const Body *body, size_t index);

// Between two methods, the one's call of itself corresponds to the other's, and OWN_NAME stands for its name's hash.
enum { OWN_NAME = 1 };
static inline bool calls_own_name(const Body *body, size_t index) {
  Text callee = body->meanings[index].callee;
  return body->faces_other_name && callee.length && text_equal(callee, listing_name(body->listing));
}

// A hash of a callee or a handle that leaves out what a new build or runtime changes: the ordinals of lambdas, closures
// and state machines, and the renaming of a helper. The name may be the contents of `scratch`, which this overwrites.
uint64_t hash_lasting_name(Text name, Buffer *scratch);
// That hash of the instruction's callee or comment, with types respelled unless the spelling is SPELLING_UNKNOWN.
uint64_t hash_annotation(const Body *body, size_t index, Spelling spelling, Buffer *scratch);
uint64_t hash_printed_annotation(const Body *body, size_t index);
