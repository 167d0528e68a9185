// Which instructions a step's mnemonic names. An instruction answers to its name as printed, and to the one that
// Intel's or Arm's manual has for it.
#include "isa/pattern.h"
#include "isa/x86/rows.h"

typedef struct {
  char text[16];
} Room;

// `choices` has entries such as `e=z`, separated by spaces: a name, and the others that mean the same.
static Text usual_name(Text name, const char *choices) {
  for (Text rest = text_of(choices); rest.length;) {
    Text others = text_take_until(&rest, ' ');
    Text usual = text_take_until(&others, '=');
    if (text_equal(usual, name)) return usual;
    while (others.length) {
      if (text_equal(text_take_until(&others, '='), name)) return usual;
    }
  }
  return NO_TEXT;
}

static Text joined(Text stem, Text condition, Room *room) {
  memcpy(room->text, stem.data, stem.length);
  memcpy(room->text + stem.length, condition.data, condition.length);
  return (Text){room->text, stem.length + condition.length};
}

static Text x86_synonym(Text name, Room *room) {
  static const Text stems[] = {TEXT_INIT("j"), TEXT_INIT("set"), TEXT_INIT("cmov")};
  for (size_t i = 0; i < COUNT_OF(stems); i++) {
    Text condition = name;
    if (!text_take(&condition, stems[i])) continue;
    condition = usual_name(condition, "e=z ne=nz b=c=nae ae=nc=nb be=na a=nbe l=nge ge=nl le=ng g=nle p=pe np=po");
    if (condition.data) return joined(stems[i], condition, room);
  }
  Text usual = usual_name(name, "shl=sal cbw=cbtw cwde=cwtl cdqe=cltq cwd=cwtd cdq=cltd cqo=cqto ret=retn");
  return usual.data ? usual : name;
}

// RyuJIT prints `beq` for `b.eq`.
static Text arm64_synonym(Text name, Room *room) {
  Text condition = name;
  if (!text_take(&condition, LITERAL("b"))) return name;
  text_take(&condition, LITERAL("."));
  condition = usual_name(condition, "eq ne hs=cs lo=cc mi pl vs vc hi ls ge lt gt le");
  return condition.data ? joined(LITERAL("b."), condition, room) : name;
}

static Text synonym(const Isa *isa, Text name, Room *room) {
  return isa == &isa_x86 ? x86_synonym(name, room) : isa == &isa_arm64 ? arm64_synonym(name, room) : name;
}

// Without what a printer adds to say the size, or the kind of jump.
static Text x86_stem(const Mnemonic *mnemonic, Text bare) {
  if (mnemonic->roles && x86_size_suffix((const Row *)mnemonic, bare)) bare.length--;
  Text usual = usual_name(bare, "mov=movq=movabs movzx=movzbw=movzbl=movzbq=movzww=movzwl=movzwq movsxd=movslq "
                                "movsx=movsbw=movsbl=movsbq=movsww=movswl=movswq jmp=tail.jmp=rex.jmp");
  return usual.data ? usual : bare;
}

const Isa *pattern_isa(const Listing *listing, const Body *body) {
  if (body) return isa_of(body);
  return listing->traits->arch == ARCH_UNKNOWN ? NULL : isa_of_arch(listing->traits->arch);
}

MnemonicFit pattern_fit_mnemonic(const Pattern *pattern, const Isa *isa, Text printed) {
  const Mnemonic *mnemonic = isa->find_mnemonic(printed);
  bool is_x86 = isa == &isa_x86;
  Text bare = is_x86 ? x86_bare_mnemonic(printed) : printed;
  Room room;
  Text usual = synonym(isa, is_x86 ? x86_stem(mnemonic, bare) : bare, &room);
  bool is_prefix = mnemonic->traits & TRAIT_PREFIX;
  bool may_pad = mnemonic->category == CATEGORY_PADDING || (is_x86 && ((const Row *)mnemonic)->quirk == EXCHANGE);
  MnemonicFit fit = {.may_be_filler = is_prefix || may_pad};
  for (unsigned i = 0; i < pattern->step_count && !is_prefix; i++) {
    Text wanted = pattern->steps[i].mnemonic;
    Room other_room;
    if (text_matches(bare, wanted) || text_matches(usual, synonym(isa, wanted, &other_room))) fit.steps |= 1U << i;
  }
  return fit;
}

static Text usual_prefix(Text prefix) {
  Text usual = usual_name(prefix, "rep=repe=repz repne=repnz");
  return usual.data ? usual : prefix;
}

static bool has_prefix(const Body *body, size_t index, Text prefix) {
  bool has_row = index && (body->meanings[index - 1].traits & TRAIT_PREFIX);
  if (has_row && text_equal(body->instructions.items[index - 1].mnemonic, prefix)) return true;
  Text words = body->instructions.items[index].mnemonic;
  for (Text word = text_take_word(&words); words.length; word = text_take_word(&words)) {
    if (text_equal(usual_prefix(word), usual_prefix(prefix))) return true;
  }
  return false;
}

// AT&T's `movq` is `mov`, unless it names a vector or MMX register.
static bool is_vector_movq(const Body *body, size_t index) {
  if (!text_equal(body->instructions.items[index].mnemonic, LITERAL("movq"))) return false;
  const Decoded *decoded = body_decoded(body, index);
  for (size_t i = 0; i < decoded->operand_count; i++) {
    const Operand *operand = &decoded->operands[i];
    if (operand->kind == OPERAND_REGISTER && operand->reg.family >= FIRST_VECTOR) return true;
  }
  return false;
}

bool step_names(const Step *step, const Body *body, size_t index) {
  if (step->prefix.data && !has_prefix(body, index, step->prefix)) return false;
  if (text_equal(step->mnemonic, LITERAL("*"))) return body->meanings[index].category != CATEGORY_PADDING;
  return !is_vector_movq(body, index) || text_matches(LITERAL("movq"), step->mnemonic);
}
