// A rung is a mask over the fields of an instruction's operands. All that lies between fields counts, but for blanks.
#include "analysis/diff/normalise.h"

#include <assert.h>

#include "analysis/masks/evidence.h"
#include "base/hash.h"
#include "formats/native_binary.h"
#include "isa/annotations.h"

const char *const rung_names[] = {"nothing", "comments", "addresses", "stack", "registers", "order", "code", "unknown"};

typedef struct {
  const Normaliser *normaliser;
  Normal normal;
  size_t index;
  const Number *address; // the one that the instruction holds or starts to build
  bool hides_numbers;
} Writer;

// Byte by byte, so that a field which is left out leaves no trace.
static uint64_t add_characters(uint64_t key, Text text) {
  for (size_t i = 0; i < text.length; i++) {
    if (!is_blank(text.data[i])) key = (key ^ (uint8_t)text.data[i]) * 0x100000001B3U;
  }
  return key;
}

// `shown` stands where `original` does, and each run of blanks becomes one.
static void show(Buffer *into, Text original, Text shown) {
  char *start = into && shown.length ? buffer_space(into, shown.length + 1) : NULL;
  if (!start) return;
  char *at = start;
  bool follows_blank = is_blank(original.data[-1]);
  for (size_t i = 0; i < shown.length; i++) {
    bool is_gap = is_blank(shown.data[i]);
    if (follows_blank && !is_gap) *at++ = ' ';
    if (!is_gap) *at++ = shown.data[i];
    follows_blank = is_gap;
  }
  into->length += (size_t)(at - start);
}

static void write_as(Writer *writer, Text original, Text shown) {
  writer->normal.key = add_characters(writer->normal.key, shown);
  show(writer->normaliser->shown, original, shown);
}

static void write_hashed(Writer *writer, Text original, Text shown, uint64_t hash) {
  writer->normal.key = hash_mix(writer->normal.key, hash);
  show(writer->normaliser->shown, original, shown);
}

static void write_address(Writer *writer, const Field *field) {
  writer->normal.handle += field->value;
  write_as(writer, field->spelling, LITERAL("<address>"));
}

static bool is_placeholder(const Writer *writer, const Field *field) {
  return field->value == PLACEHOLDER || (writer->hides_numbers && is_hideable(writer->normaliser->body, field));
}

static bool is_address(const Writer *writer, const Field *field) {
  if (!writer->address) return false;
  bool is_part = writer->normaliser->body->meanings[writer->index].traits & TRAIT_STARTS_CONSTANT;
  return is_part || writer->address->may_be_class_base || field->value == writer->address->value;
}

// By its value, since versions write one number in different ways.
static void write_number(Writer *writer, const Field *field) {
  if (is_address(writer, field) || is_placeholder(writer, field)) {
    write_address(writer, field);
  } else {
    write_hashed(writer, field->spelling, field->spelling, field->value);
  }
}

static void write_symbol(Writer *writer, const Field *field) {
  const Normaliser *normaliser = writer->normaliser;
  bool translates = normaliser->spelling != SPELLING_UNKNOWN;
  Text name = translates ? name_respelled(field->name, normaliser->spelling, normaliser->scratch) : field->name;
  show(normaliser->shown, field->spelling, name);
  uint64_t hash =
      calls_own_name(normaliser->body, writer->index) ? OWN_NAME : hash_lasting_name(name, normaliser->scratch);
  writer->normal.key = hash_mix(writer->normal.key, hash);
}

// Where prologs and epilogs have no blocks of their own, any step of the stack pointer is taken for the frame's size.
static bool is_in_frame_code(const Body *body, size_t index) {
  return !body->has_groups || body->blocks.items[body->instructions.items[index].block].kind != BLOCK_BODY;
}

static void write_field(Writer *writer, const Field *field) {
  const Body *body = writer->normaliser->body;
  Rung rung = writer->normaliser->rung;
  const Target *target = &body->meanings[writer->index].target;
  if (target->spelling.data && target->spelling.data == field->spelling.data) {
    Text shown = target->data == UNKNOWN ? LITERAL("<label>") : LITERAL("<data>");
    write_hashed(writer, field->spelling, shown, hash_mix(shown.length, (uint64_t)target->distance));
    return;
  }
  switch (field->kind) {
  case FIELD_REGISTER: write_as(writer, field->spelling, rung >= RUNG_REGISTERS ? field->name : field->spelling); break;
  case FIELD_NUMBER:
  case FIELD_DISPLACEMENT: write_number(writer, field); break;
  case FIELD_SLOT:
    if (rung < RUNG_STACK)
      write_hashed(writer, field->spelling, field->spelling,
                   is_placeholder(writer, field) ? PLACEHOLDER : field->value);
    break;
  case FIELD_SLOT_NUMBER:
  case FIELD_STACK_STEP:
    if (rung >= RUNG_STACK && (field->kind == FIELD_SLOT_NUMBER || is_in_frame_code(body, writer->index))) {
      write_as(writer, field->spelling, LITERAL("<n>"));
    } else {
      write_number(writer, field);
    }
    break;
  case FIELD_ADDRESS:
    if (field == find_absolute_address(body, writer->index) && is_beyond_layout(body, field->value)) {
      write_hashed(writer, field->spelling, field->spelling, field->value);
    } else {
      write_address(writer, field);
    }
    break;
  case FIELD_LABEL: write_as(writer, field->spelling, field->spelling); break;
  case FIELD_SYMBOL: write_symbol(writer, field); break;
  case FIELD_PLACEMENT: break;
  }
}

static void write_operands(Writer *writer, Text operands) {
  const Decoded *decoded = body_decoded(writer->normaliser->body, writer->index);
  const char *at = operands.data;
  for (const Field *field = decoded->fields; field != decoded->fields + decoded->field_count; field++) {
    assert(field->spelling.data >= at && text_end(field->spelling) <= text_end(operands));
    Text before = text_between(at, field->spelling.data);
    bool is_masked = is_placeholder(writer, field) || (field->value && is_address(writer, field));
    writer->normal.key = add_characters(writer->normal.key, is_masked ? without_sign(before) : before);
    show(writer->normaliser->shown, before, before);
    write_field(writer, field);
    at = text_end(field->spelling);
  }
  write_as(writer, text_between(at, text_end(operands)), text_between(at, text_end(operands)));
}

// HotSpot picks the shortest way to a number, and so has other instructions for an address in each run. They come
// down to the register that is set, and any that the address is joined to.
static void forget_form(const Normaliser *normaliser, Writer *writer) {
  const Body *body = normaliser->body;
  if (body->runtime != RUNTIME_JVM || !writer->address || names_constant(body, writer->index)) return;
  const Decoded *decoded = body_decoded(body, writer->index);
  bool only_sets = decoded->category == CATEGORY_MOVE && families_are_empty(decoded->reads);
  if (!decoded->has_effects || (decoded->traits & TRAIT_ADDS) || !(only_sets || writer->address->may_be_class_base) ||
      decoded->operands[0].kind != OPERAND_REGISTER)
    return;
  writer->normal.key = only_sets;
  if (normaliser->rung < RUNG_REGISTERS)
    writer->normal.key = hash_mix(hash_mix(only_sets, decoded->operands[0].reg.family), decoded->reads.bits[0]);
}

static void write_masked(Normaliser *normaliser, Writer *writer) {
  const Body *body = normaliser->body;
  const Instruction *instruction = &body->instructions.items[writer->index];
  writer->address = masked_number(body, writer->index);
  writer->hides_numbers = has_hidden_numbers(body, writer->index);
  if (writer->address) normaliser->address_end = writer->address->end;
  write_operands(writer, instruction->operands);
  forget_form(normaliser, writer);
  if (writer->address) writer->normal.handle = writer->address->value;
}

// A method that counts its branches names its counters again and again.
static uint64_t hash_of_annotation(Normaliser *normaliser, size_t index) {
  const Body *body = normaliser->body;
  if (normaliser->rung < RUNG_ADDRESSES) return hash_printed_annotation(body, index);
  if (!body->takes_shortcuts || body->meanings[index].callee.data || !names_constant(body, index))
    return hash_annotation(body, index, normaliser->spelling, normaliser->scratch);
  if (!text_equal(body_relocation(body, index), normaliser->last_constant)) {
    normaliser->last_constant = body_relocation(body, index);
    normaliser->last_hash = hash_annotation(body, index, normaliser->spelling, normaliser->scratch);
  }
  return normaliser->last_hash;
}

static void annotate(Normaliser *normaliser, size_t index, Normal *normal) {
  const Body *body = normaliser->body;
  bool has_real_handle = normal->handle && !(body->meanings[index].numbers & HAS_PLACEHOLDER);
  if (is_known_by_comment(body, index)) {
    normal->handle = normal->annotation = hash_of_annotation(normaliser, index);
  } else if (has_real_handle && is_annotated(body, index) && names_handle(body, index)) {
    normal->annotation = hash_of_annotation(normaliser, index);
  }
}

static bool is_left_out(const Normaliser *normaliser, size_t index) {
  return index < normaliser->address_end ||
         (normaliser->rung >= RUNG_ADDRESSES && follows_from_layout(normaliser->body, index));
}

bool normalise_instruction(Normaliser *normaliser, size_t index, Normal *normal) {
  if (is_left_out(normaliser, index)) return false;
  const Body *body = normaliser->body;
  const Instruction *instruction = &body->instructions.items[index];
  Writer writer = {.normaliser = normaliser, .index = index};
  writer.normal.key = hash_mix(0, add_characters(0, instruction->mnemonic));
  if (normaliser->shown) buffer_append(normaliser->shown, instruction->mnemonic);
  if (normaliser->rung < RUNG_ADDRESSES) {
    writer.normal.key = hash_mix(writer.normal.key, (uint64_t)instruction->address);
    write_as(&writer, instruction->operands, instruction->operands);
  } else if (body->meanings[index].category != CATEGORY_PADDING) { // how much there is follows from the addresses
    write_masked(normaliser, &writer);
  }
  annotate(normaliser, index, &writer.normal);
  *normal = writer.normal;
  normal->key = hash_mix(normal->key, 0);
  return true;
}

// All that the key of an instruction without a comment depends on.
static uint64_t question_of(const Normaliser *normaliser, size_t index) {
  const Body *body = normaliser->body;
  const Meaning *meaning = &body->meanings[index];
  if (normaliser->rung < RUNG_ADDRESSES)
    return hash_mix(meaning->text_key, (uint64_t)body->instructions.items[index].address << 8);
  bool masks_steps = normaliser->rung >= RUNG_STACK && (meaning->traits & TRAIT_ADDS) && is_in_frame_code(body, index);
  uint64_t context = (uint64_t)normaliser->rung << 4 | (uint64_t)masks_steps << 3;
  if (is_transfer(meaning->category)) context |= (uint64_t)normaliser->spelling << 1;
  if (meaning->target.spelling.data) context |= (uint64_t)meaning->target.distance << 8 | 1;
  return hash_mix(meaning->text_key, context);
}

bool normalise_remembering(Normaliser *normaliser, KnownNormals *known, size_t index, Normal *normal) {
  const Body *body = normaliser->body;
  const Meaning *meaning = &body->meanings[index];
  if (is_left_out(normaliser, index)) return false;
  bool rests_on_evidence = masked_number(body, index) || has_hidden_numbers(body, index) ||
                           (body->runtime == RUNTIME_NATIVE && find_absolute_address(body, index));
  if (!meaning->text_key || is_annotated(body, index) || rests_on_evidence || calls_own_name(body, index))
    return normalise_instruction(normaliser, index, normal);
  uint64_t question = question_of(normaliser, index);
  size_t at = question % COUNT_OF(known->entries);
  if (known->entries[at].question != question) {
    normalise_instruction(normaliser, index, normal);
    if (normal->annotation || body->arena->failed || normaliser->scratch->failed) return true;
    known->entries[at].question = question;
    known->entries[at].key = normal->key;
  }
  *normal = (Normal){.key = known->entries[at].key};
  return true;
}

Normal normalise_data(const Normaliser *normaliser, size_t index) {
  const Data *data = &normaliser->body->data.items[index];
  bool keeps_labels = normaliser->rung < RUNG_ADDRESSES;
  bool names_label = !keeps_labels && data->target.spelling.data;
  Text value = names_label ? data_directive(data) : data->value;
  uint64_t key = hash_mix(keeps_labels ? add_characters(0, data->label) : data->label.data != NULL, 0);
  key = hash_mix(add_characters(key, value), names_label ? (uint64_t)data->target.distance + 1 : 0);
  if (normaliser->shown && value.length) {
    buffer_append_char(normaliser->shown, value.data[0]);
    show(normaliser->shown, text_from(value, 1), text_from(value, 1));
    if (names_label) buffer_append(normaliser->shown, LITERAL(" <label>"));
  }
  return (Normal){.key = key};
}

uint64_t hash_without_blanks(Text text) {
  return add_characters(0, text);
}
