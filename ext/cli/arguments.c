// From the words of the command line to a command's parameters, and the help that describes them.
#include <errno.h>
#include <stdio.h>

#include "base/json.h"
#include "cli/command.h"

static bool is_operand(const Parameter *parameter) {
  return parameter->kind <= PARAMETER_OPERANDS;
}

static size_t parameter_count(const Command *command) {
  size_t count = 0;
  while (count < MOST_PARAMETERS && command->parameters[count].name) count++;
  return count;
}

const char *value_of(const Invocation *invocation, const char *name) {
  for (size_t i = 0; i < parameter_count(invocation->command); i++) {
    if (strcmp(invocation->command->parameters[i].name, name) == 0) return invocation->values[i];
  }
  return NULL;
}

void replace_value(Invocation *invocation, const char *name, const char *value) {
  for (size_t i = 0; i < parameter_count(invocation->command); i++) {
    if (strcmp(invocation->command->parameters[i].name, name) == 0) invocation->values[i] = value;
  }
}

const char *nth_value_of(const Invocation *invocation, const char *name, size_t n) {
  for (size_t i = 0; i < invocation->list_items.count; i++) {
    const ListItem *item = &invocation->list_items.items[i];
    if (strcmp(item->parameter->name, name) == 0 && !n--) return item->value;
  }
  return NULL;
}

const char **words_with_list(Invocation *invocation, const char *const *start, size_t count, const char *name) {
  size_t total = count + invocation->list_items.count + 1;
  const char **words = arena_array(&invocation->arena, const char *, total);
  for (size_t i = 0; words && i < total; i++)
    words[i] = i < count ? start[i] : nth_value_of(invocation, name, i - count);
  return words;
}

static const char *append_to_array(Arena *arena, const char *array, const char *value) {
  Buffer json = {0};
  buffer_append(&json, array ? (Text){array, strlen(array) - 1} : NO_TEXT);
  buffer_append_char(&json, array ? ',' : '[');
  json_append_string(&json, text_of(value));
  buffer_append_char(&json, ']');
  arena->failed |= json.failed;
  const char *result = arena_copy(arena, buffer_text(&json)).data;
  buffer_free(&json);
  return result;
}

bool is_whole(double number) {
  return number == floor(number) && fabs(number) <= 0x1p53;
}

// NAN unless all of the word is one decimal number. strtod alone would also take blanks, `inf` and hexadecimal.
static double read_number(const char *word) {
  if (!*word || word[strspn(word, "0123456789+-.eE")]) return NAN;
  char *end;
  errno = 0;
  double number = strtod(word, &end);
  return *end || errno ? NAN : number;
}

static bool require_number(const Parameter *flag, const char *word) {
  double number = read_number(word);
  if (isnan(number)) return !complain("--%s takes a number, not '%s'", flag->name, word);
  if (flag->kind == PARAMETER_NUMBER) return true;
  if (flag->kind == PARAMETER_PERCENT)
    return (number >= 0 && number <= 100) || !complain("--%s takes a number from 0 to 100", flag->name);
  bool must_be_whole = flag->kind != PARAMETER_AMOUNT;
  int least = flag->kind == PARAMETER_SIZE;
  return (number >= least && (!must_be_whole || is_whole(number))) ||
         !complain("--%s takes a %snumber, %d or more", flag->name, must_be_whole ? "whole " : "", least);
}

static bool set_value(Invocation *invocation, size_t at, const char *value) {
  const Parameter *parameter = &invocation->command->parameters[at];
  bool repeats = parameter->kind == PARAMETER_LIST || parameter->kind == PARAMETER_OPERANDS;
  if (invocation->values[at] && !repeats) return !complain("--%s is given twice", parameter->name);
  if (takes_number(parameter->kind) && !require_number(parameter, value)) return false;
  if (parameter->choices && !text_is_one_of(text_of(value), parameter->choices)) {
    return !complain("--%s takes one of: %s", parameter->name, parameter->choices);
  }
  if (repeats) arena_push(&invocation->arena, &invocation->list_items, ((ListItem){parameter, value}));
  invocation->values[at] = repeats ? append_to_array(&invocation->arena, invocation->values[at], value) : value;
  return !invocation->arena.failed || !complain("out of memory");
}

// A list of choices may also be given as one word, with commas.
static bool set_values(Invocation *invocation, size_t at, char *value) {
  const Parameter *parameter = &invocation->command->parameters[at];
  for (char *comma; parameter->kind == PARAMETER_LIST && parameter->choices && (comma = strchr(value, ',')) != NULL;) {
    *comma = 0;
    if (!set_value(invocation, at, value)) return false;
    value = comma + 1;
  }
  return set_value(invocation, at, value);
}

// Takes the flag at `*word`, and its value if that is the next word.
static bool take_flag(Invocation *invocation, char ***word, char *const *end) {
  const Command *command = invocation->command;
  Text rest = text_of(**word);
  bool is_long = text_take(&rest, LITERAL("--"));
  char *equals = strchr(**word, '=');
  Text name = text_take_until(&rest, '=');
  for (size_t i = 0; i < parameter_count(command); i++) {
    const Parameter *flag = &command->parameters[i];
    if (is_operand(flag) ||
        !(is_long ? text_equal(name, text_of(flag->name)) : name.length == 2 && name.data[1] == flag->letter))
      continue;
    if (flag->kind == PARAMETER_SWITCH)
      return equals ? !complain("--%s takes no value", flag->name) : set_value(invocation, i, "1");
    if (!equals && *word + 1 == end) return !complain("--%s needs a value", flag->name);
    return set_values(invocation, i, equals ? equals + 1 : *++*word);
  }
  return !complain("%s has no flag %s; try 'jitsql %s --help'", command->name, **word, command->name);
}

static bool take_operands(Invocation *invocation, char *const *words, size_t count) {
  const Command *command = invocation->command;
  size_t required = 0;
  for (size_t i = 0; i < parameter_count(command); i++) required += command->parameters[i].kind == PARAMETER_OPERAND;
  size_t spare = count > required ? count - required : 0;
  size_t taken = 0;
  for (size_t i = 0; i < parameter_count(command); i++) {
    const Parameter *operand = &command->parameters[i];
    size_t takes = operand->kind == PARAMETER_OPERAND    ? 1
                   : operand->kind == PARAMETER_OPERANDS ? spare
                                                         : is_operand(operand) && spare;
    if (taken + takes > count)
      return !complain("%s needs a %s; try 'jitsql %s --help'", command->name, operand->name, command->name);
    if (operand->kind != PARAMETER_OPERAND) spare -= takes;
    while (takes--) {
      if (!set_value(invocation, i, words[taken++])) return false;
    }
  }
  return taken == count ||
         !complain("%s does not expect '%s'; quote a glob to keep it from the shell", command->name, words[taken]);
}

bool parse_arguments(Invocation *invocation, int count, char **words) {
  size_t operands = 0;
  for (char **word = words; word < words + count; word++) {
    // SQL may start with a comment.
    bool is_flag = !invocation->has_double_dash && (*word)[0] == '-' && (*word)[1] && !strchr(*word, '\n');
    if (is_flag && strcmp(*word, "--") == 0) {
      invocation->has_double_dash = true;
    } else if (!is_flag) {
      words[operands++] = *word;
    } else if (!take_flag(invocation, &word, words + count)) {
      return false;
    }
  }
  return take_operands(invocation, words, operands);
}

static int print_in_capitals(const char *name) {
  for (const char *c = name; *c; c++) putchar(is_lower(*c) ? *c - 'a' + 'A' : *c);
  return (int)strlen(name);
}

static int print_usage(const Command *command) {
  int width = printf("%s", command->name);
  for (const Parameter *operand = command->parameters; operand < command->parameters + parameter_count(command);
       operand++) {
    if (!is_operand(operand)) continue;
    width += printf(operand->kind == PARAMETER_OPERAND ? " " : " [");
    width += print_in_capitals(operand->name);
    width += printf("%s", operand->kind == PARAMETER_OPERAND ? "" : operand->kind == PARAMETER_OPERANDS ? "...]" : "]");
  }
  return width;
}

static void print_doc(int width, const char *doc) {
  enum { COLUMN = 32 };
  printf("%*s%s", MAX_OF(COLUMN - width, 2), "", doc);
}

void print_overview(void) {
  printf("jitsql shows JIT disassembly as SQL tables, with a native diff.\n\nUsage: jitsql COMMAND ...\n\n");
  for (const Command *const *command = commands; *command; command++) {
    printf("  ");
    print_doc(print_usage(*command), (*command)->doc);
    printf("\n");
  }
  printf("\n'jitsql COMMAND --help' lists a command's flags, and 'jitsql --version' prints the version.\n"
         "'jitsql query \"SELECT * FROM jit_help\"' lists the tables, views and columns.\n"
         "The exit status is 0 on success, 1 if check, assert or same says no, and 2 on a usage or input error.\n");
}

void print_command_help(const Command *command) {
  printf("Usage: jitsql ");
  print_usage(command);
  printf(" [FLAGS]\n\n%s\n\n", command->doc);
  for (const Parameter *parameter = command->parameters; parameter < command->parameters + parameter_count(command);
       parameter++) {
    printf("  ");
    int width = parameter->letter ? printf("-%c, ", parameter->letter) : 0;
    const char *value = parameter->kind == PARAMETER_SWITCH ? "" : takes_number(parameter->kind) ? " N" : " VALUE";
    width += is_operand(parameter) ? print_in_capitals(parameter->name) : printf("--%s%s", parameter->name, value);
    print_doc(width, parameter->doc);
    if (parameter->choices) printf(" (%s)", parameter->choices);
    printf("\n");
  }
}
