#include "isa/passing.h"

#include "isa/action.h"
#include "isa/arm64/arm64.h"
#include "isa/x86/x86.h"

enum { CELL_REGISTER = 11, ARM64_RESULT_BUFFER = 8, SHADOW_BYTES = 32, RED_ZONE_BYTES = 128 };

typedef enum { TYPE_VOID, TYPE_INT, TYPE_WORD, TYPE_FLOAT, TYPE_DOUBLE, TYPE_ANY } Type;

typedef struct {
  unsigned generals, reals, others; // of the parameters; the others may be structs
  Type result;
  bool has_this, is_generic;
} Signature;

static Type type_of(Text name) {
  if (!name.length || text_equal(name, LITERAL("void"))) return TYPE_VOID;
  if (text_is_one_of(name, "int bool uint ubyte byte sbyte short ushort char")) return TYPE_INT;
  if (text_is_one_of(name, "ref byref long ulong nint nuint ptr System.String System.Object System.__Canon") ||
      text_ends(name, LITERAL("[]")))
    return TYPE_WORD;
  return text_equal(name, LITERAL("float")) ? TYPE_FLOAT : text_equal(name, LITERAL("double")) ? TYPE_DOUBLE : TYPE_ANY;
}

static Text take_parameter(Text *parameters) {
  size_t length = 0;
  for (int64_t depth = 0; length < parameters->length && (parameters->data[length] != ',' || depth); length++)
    depth += (parameters->data[length] == '[') - (parameters->data[length] == ']');
  Text parameter = text_head(*parameters, length);
  *parameters = text_from(*parameters, length + 1);
  return parameter;
}

// RyuJIT's `Class:Method(int,ref):long:this`.
static bool read_signature(const Body *body, Text name, Signature *signature) {
  if (body->syntax != SYNTAX_RYUJIT || text_count_char(name, '(') != 1) return false;
  bool makes_string = text_is_one_of(name, "System.String:.ctor(* String:.ctor(*"); // it returns what is called `this`
  Text method = text_take_until(&name, '(');
  if (!text_find_char(method, ':') || !text_find_char(name, ')')) return false;
  *signature = (Signature){.is_generic = text_find_char(method, '[') || text_find_char(method, '`')};
  for (Text parameters = text_take_until(&name, ')'); parameters.length;) {
    Type type = type_of(take_parameter(&parameters));
    ++*(type == TYPE_INT || type == TYPE_WORD       ? &signature->generals
        : type == TYPE_FLOAT || type == TYPE_DOUBLE ? &signature->reals
                                                    : &signature->others);
  }
  signature->has_this = text_ends(name, LITERAL(":this"));
  if (signature->has_this) name.length -= LITERAL(":this").length;
  signature->has_this &= !makes_string;
  signature->result = name.length && name.data[0] != ':' ? TYPE_ANY : type_of(text_from(name, 1));
  return true;
}

static bool is_windows_x64(const Body *body, const Convention *usual) {
  return body->arch != ARCH_ARM64 && !families_have(&usual->arguments, RDI);
}

static unsigned continuation_register(const Body *body) {
  return body->arch == ARCH_ARM64 ? 2 : RCX;
}

static Families first_of(const uint8_t *order, unsigned count) {
  Families set = {{0}};
  for (unsigned i = 0; i < count && order[i] != NO_FAMILY; i++) families_add(&set, order[i]);
  return set;
}

static Families first_vectors(unsigned count) {
  return (Families){{((UINT64_C(1) << MIN_OF(count, 8U)) - 1) << FIRST_VECTOR}};
}

// Besides its parameters, a method may take `this`, a place for its result, a generic context and a continuation.
// Before .NET 7, when only a Checked JIT printed listings, a name did not show a method's type arguments.
static unsigned count_unnamed(const Body *body, const Convention *usual, const Signature *signature) {
  const Listing *listing = body->listing;
  bool may_be_old =
      listing->extent != EXTENT_WHOLE || listing->prolog_size != UNKNOWN || listing->frame_size != UNKNOWN;
  bool may_await = families_have(&usual->results, continuation_register(body)) ||
                   text_contains(listing_name(listing), LITERAL("Task"));
  unsigned hidden = signature->is_generic || may_be_old ? 2 : may_await;
  return hidden + signature->has_this + (signature->result == TYPE_ANY);
}

static void apply_signature(const Body *body, const Convention *usual, const Signature *signature, Passing *passing) {
  bool is_windows = is_windows_x64(body, usual);
  bool is_arm64 = body->arch == ARCH_ARM64;
  unsigned unnamed = count_unnamed(body, usual, signature);
  unsigned generals = signature->generals + 2 * signature->others + unnamed + (is_windows ? signature->reals : 0);
  unsigned vectors = signature->reals + 4 * signature->others;
  if (is_windows && vectors) vectors = generals;
  Families allowed = families_union(first_of(passing->order, generals), first_vectors(vectors));
  if (is_arm64 && signature->result == TYPE_ANY) families_add(&allowed, ARM64_RESULT_BUFFER);
  passing->possible = families_common(passing->possible, allowed);
  bool has_gaps = is_windows && (signature->reals || signature->others);
  if (!has_gaps) passing->certain = first_of(passing->order, signature->generals + signature->has_this);
  if (!is_windows) passing->certain = families_union(passing->certain, first_vectors(signature->reals));
  if (!signature->others) passing->vector_size = WORD_BYTES;
  passing->may_use_stack = signature->others || vectors > 8 || generals > (is_windows ? 4U : is_arm64 ? 8U : 6U);
  passing->has_signature = true;
}

// A stub that is called through a cell is told which cell that was.
static bool calls_through_cell(const Body *body, size_t index) {
  const Decoded *decoded = body_decoded(body, index);
  const Operand *target = decoded->operand_count ? decoded->operands : NULL;
  for (size_t i = index; target && target->kind == OPERAND_REGISTER && i-- > 0;) {
    if (is_transfer(body->meanings[i].category)) break;
    decoded = body_decoded(body, i);
    if (families_have(&decoded->writes, target->reg.family))
      target = decoded->operand_count == 2 ? &decoded->operands[1] : NULL;
  }
  return target && target->kind == OPERAND_MEMORY && target->reg.family == CELL_REGISTER && !target->value;
}

static const uint8_t *order_of(const Body *body, const Convention *usual) {
  static const uint8_t system_v[] = {RDI, RSI, RDX, RCX, 8, 9, NO_FAMILY};
  static const uint8_t windows[] = {RCX, RDX, 8, 9, NO_FAMILY};
  static const uint8_t arm64[] = {0, 1, 2, 3, 4, 5, 6, 7, NO_FAMILY};
  if (body->runtime != RUNTIME_DOTNET) return NULL; // a C compiler may leave an argument unset that its callee ignores
  if (body->arch == ARCH_ARM64) return arm64;
  return is_windows_x64(body, usual) ? windows : families_have(&usual->clobbered, RDI) ? system_v : NULL;
}

Passing passing_to_callee(const Body *body, const Convention *usual, const Convention *call, size_t index) {
  Text callee = body->meanings[index].callee;
  bool is_x64 = body->arch != ARCH_ARM64;
  bool is_helper = text_starts(callee, LITERAL("CORINFO_HELP_"));
  Passing passing = {.possible = call->arguments,
                     .if_unread = families_union(usual->arguments, call->arguments),
                     .hidden = families_common(usual->hidden, call->arguments).bits[0],
                     .order = order_of(body, usual),
                     .general_size = WORD_BYTES,
                     .vector_size = MOST_BYTES,
                     .shadow_size = is_x64 && !families_have(&usual->clobbered, RDI) ? SHADOW_BYTES : 0,
                     .may_use_stack = !is_helper || text_contains(callee, LITERAL("CALL"))};
  passing.may_return_argument = is_helper && text_is_one_of(callee, "*CAST* *ISINST*");
  passing.may_be_stub = !callee.data;
  if (is_x64) families_add(&passing.if_unread, RAX);
  Families ordinary = families_without(usual->arguments, usual->hidden);
  bool has_own_way = !families_are_empty(families_without(ordinary, call->arguments));
  Signature signature;
  if (has_own_way) {
    passing.certain = passing.if_unread = call->arguments;
    passing.order = NULL;
    passing.may_use_stack = false;
    passing.shadow_size = 0;
    return passing;
  }
  // On arm64 a callee without a name may be a write barrier, whose arguments the caller also reads.
  bool takes_hidden = body->runtime == RUNTIME_JVM || (is_helper && text_contains(callee, LITERAL("_CALL"))) ||
                      (!is_x64 && !callee.data && body->runtime != RUNTIME_NATIVE);
  if (!takes_hidden) passing.possible = families_without(passing.possible, usual->hidden);
  if (passing.order && read_signature(body, callee, &signature)) apply_signature(body, usual, &signature, &passing);
  if (calls_through_cell(body, index)) families_add(&passing.possible, CELL_REGISTER);
  if (is_windows_x64(body, usual)) passing.order = NULL; // a vector register may stand for one of them
  return passing;
}

static Type result_type(const Body *body) {
  Signature signature;
  if (read_signature(body, listing_name(body->listing), &signature)) return signature.result;
  Text result = text_after(listing_tag(body->listing, TAG_DESCRIPTOR), LITERAL(")"));
  if (text_is_one_of(result, "I Z B S C")) return TYPE_INT;
  if (text_is_one_of(result, "J L* [*")) return TYPE_WORD;
  return text_equal(result, LITERAL("V"))   ? TYPE_VOID
         : text_equal(result, LITERAL("F")) ? TYPE_FLOAT
         : text_equal(result, LITERAL("D")) ? TYPE_DOUBLE
                                            : TYPE_ANY;
}

Passing passing_to_caller(const Body *body, const Convention *usual, bool is_funclet) {
  Type type = is_funclet ? TYPE_WORD : result_type(body);
  Passing passing = {.general_size = type == TYPE_INT ? 4 : WORD_BYTES,
                     .vector_size = type == TYPE_FLOAT    ? 4
                                    : type == TYPE_DOUBLE ? WORD_BYTES
                                                          : MOST_BYTES,
                     .has_signature = type != TYPE_ANY};
  if (type == TYPE_INT || type == TYPE_WORD) families_add(&passing.certain, FIRST_GENERAL);
  if (type == TYPE_FLOAT || type == TYPE_DOUBLE) families_add(&passing.certain, FIRST_VECTOR);
  passing.possible = type == TYPE_ANY ? usual->results : passing.certain;
  if (is_funclet) passing.certain = (Families){{0}}; // a `finally` returns nothing
  // A continuation is returned beside the result.
  unsigned continuation = continuation_register(body);
  if (families_have(&usual->results, continuation)) families_add(&passing.possible, continuation);
  return passing;
}

uint8_t own_shadow_size(const Body *body, const Convention *usual) {
  return is_windows_x64(body, usual) ? SHADOW_BYTES : 0;
}

int32_t red_zone_size(const Body *body, const Convention *usual) {
  return body->arch == ARCH_ARM64 || is_windows_x64(body, usual) ? 0 : RED_ZONE_BYTES;
}

// The exception and the parent's frame, and on arm64 the address to return to.
Families funclet_arguments(const Body *body) {
  Convention usual = convention_of(body);
  const uint8_t *order = order_of(body, &usual);
  Families given = order ? first_of(order, 2) : usual.arguments;
  families_add(&given, FIRST_GENERAL); // a `finally` may hand it back as it is
  families_add(&given, link_register_of(body));
  return given;
}

uint8_t preserved_vector_size(const Body *body) {
  return body->arch == ARCH_ARM64 ? WORD_BYTES : SHORT_VECTOR_BYTES;
}
