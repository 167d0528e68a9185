#include "tables/driver/id_mentions.h"

#include "base/hash.h"
#include "tables/driver/sql_tokens.h"

enum { DEEPEST = 64, LONGEST_WORD = 24, MOST_ALIASES = 16 };

// What is between one pair of parentheses, or outside all.
typedef struct {
  bool is_shown;  // its values go to the caller, or to a function that takes any listing
  bool takes_ids; // it is the arguments of such a function
  bool is_clause; // past the results of a SELECT
} Level;

static bool is_id_name(Text word) {
  return text_ends(word, LITERAL("_id"));
}

// A word in lower case, or one other character. Comments, strings, blanks and the quotes of names give nothing.
static Text take_token(Text *sql, char word[static LONGEST_WORD]) {
  Text token = text_head(sql_take_token(sql), LONGEST_WORD);
  if (sql_is_comment(token) || strchr("' \t\r\n\"`[]", token.data[0])) return NO_TEXT;
  for (size_t i = 0; i < token.length; i++) word[i] = (char)(token.data[i] + (is_upper(token.data[i]) ? 'a' - 'A' : 0));
  return (Text){word, token.length};
}

typedef struct {
  Level levels[DEEPEST];
  size_t depth;
  uint64_t aliases[MOST_ALIASES]; // hashes of the names that results give to ids
  size_t alias_count;
  // What came before the token, but for AS and its kin.
  bool follows_id, follows_list, follows_taker;
} Reading;

static bool names_id(const Reading *reading, Text token) {
  for (size_t i = 0; i < reading->alias_count; i++) {
    if (reading->aliases[i] == hash_text(token)) return true;
  }
  return is_id_name(token);
}

// False if the token may compare ids, or if there is no room to follow the statement.
static bool read_token(Reading *reading, Text token) {
  Level *level = &reading->levels[reading->depth];
  if (text_is_one_of(token, "natural except intersect")) return false;
  if (names_id(reading, token) && (!level->is_shown || level->is_clause)) return false;
  if (text_equal(token, LITERAL("("))) {
    // In `name(columns) AS (...)`, any column may be an id.
    if (reading->follows_list || ++reading->depth == DEEPEST) return false;
    level[1] = (Level){.is_shown = reading->follows_taker || level->takes_ids, .takes_ids = reading->follows_taker};
  } else if (text_equal(token, LITERAL(")"))) {
    reading->depth -= reading->depth > 0;
  } else if (text_is_one_of(token, "select from where order")) {
    level->is_clause = text_is_one_of(token, "from where");
  } else if (reading->follows_id && is_word(token.data[0])) {
    if (reading->alias_count == MOST_ALIASES) return false;
    reading->aliases[reading->alias_count++] = hash_text(token);
  }
  return true;
}

bool only_shows_ids(Text sql) {
  Reading reading = {.levels = {{.is_shown = true}}};
  char word[LONGEST_WORD];
  while (sql.length) {
    Text token = take_token(&sql, word);
    if (!token.length || text_is_one_of(token, "as not materialized")) continue;
    if (!read_token(&reading, token)) return false;
    reading.follows_id = is_id_name(token);
    reading.follows_list = text_equal(token, LITERAL(")"));
    reading.follows_taker = text_is_one_of(token, "diff_text *diff_pair *diff_lines *diff_blocks");
  }
  return true;
}
