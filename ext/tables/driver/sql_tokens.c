#include "tables/driver/sql_tokens.h"

static void skip_past(Text *sql, Text closer) {
  Text rest = text_after(*sql, closer);
  *sql = rest.data ? rest : text_from(*sql, sql->length);
}

Text sql_take_token(Text *sql) {
  const char *start = sql->data;
  if (text_take(sql, LITERAL("--"))) {
    skip_past(sql, LITERAL("\n"));
  } else if (text_take(sql, LITERAL("/*"))) {
    skip_past(sql, LITERAL("*/"));
  } else if (text_take(sql, LITERAL("'"))) {
    skip_past(sql, LITERAL("'"));
  } else {
    *sql = text_from(*sql, 1);
    while (is_word(*start) && is_word(text_at(*sql, 0))) *sql = text_from(*sql, 1);
  }
  return text_between(start, sql->data);
}
