#include "catalog/filter.h"

static const char *column_name(unsigned column) {
  static const char *const names[] = {"name", "class", "member", "file", "format", "arch"};
  return column < TAG_COUNT ? tag_names[column] : names[column - TAG_COUNT];
}

static Text column_value(unsigned column, const Index *index, const Listing *listing) {
  switch (column) {
  case FILTER_NAME: return listing_name(listing);
  case FILTER_CLASS: return name_class(listing_name(listing));
  case FILTER_MEMBER: return name_member(listing_name(listing));
  case FILTER_FILE: return index_source(index, listing)->name;
  case FILTER_FORMAT: return text_of(listing->traits->format->name);
  case FILTER_ARCH: return text_of(arch_names[listing->traits->arch]);
  default: return listing_tag(listing, (Tag)column);
  }
}

static bool fail_term(Text term, Error *error) {
  Buffer names = {0};
  for (unsigned column = 0; column < FILTER_COLUMNS; column++)
    buffer_format(&names, column ? ", %s" : "%s", column_name(column));
  fail(error, "the filter '%.*s' is not COLUMN=VALUE with one of these columns, each used once: %.*s", TEXT_ARGS(term),
       TEXT_ARGS(buffer_text(&names)));
  buffer_free(&names);
  return false;
}

bool filter_parse(Filter *filter, Text text, Error *error) {
  *filter = (Filter){0};
  while (text.length) {
    Text term = text_trim(text_take_until(&text, ';'));
    Text value = term;
    Text name = text_trim(text_take_until(&value, '='));
    unsigned column = 0;
    while (column < FILTER_COLUMNS && !text_equal(name, text_of(column_name(column)))) column++;
    if (column == FILTER_COLUMNS || !text_find_char(term, '=') || (filter->columns & 1U << column))
      return fail_term(term, error);
    filter->columns |= 1U << column;
    filter->values[column] = text_trim(value);
  }
  return true;
}

bool filter_keeps(const Filter *filter, const Index *index, const Listing *listing) {
  for (unsigned columns = filter->columns; columns; columns &= columns - 1) {
    unsigned column = (unsigned)__builtin_ctz(columns);
    if (!text_matches(column_value(column, index, listing), filter->values[column])) return false;
  }
  return true;
}

bool filter_fail_unmatched(const Filter *filter, const Index *index, Text path, Error *error) {
  unsigned column = (unsigned)__builtin_ctz(filter->columns);
  Text shown[6];
  size_t count = 0;
  Buffer values = {0};
  for (size_t i = 0; i < index->listings.count && count < COUNT_OF(shown); i++) {
    Text value = column_value(column, index, &index->listings.items[i]);
    size_t seen = 0;
    while (seen < count && !text_equal(shown[seen], value)) seen++;
    if (seen < count) continue;
    buffer_format(&values, "%s'%.*s'", count ? ", " : "", TEXT_ARGS(value));
    shown[count++] = value;
  }
  fail(error, "no listing of '%.*s' passes the filter; values of %s there include %.*s", TEXT_ARGS(path),
       column_name(column), (int)values.length, buffer_text(&values).data);
  buffer_free(&values);
  return false;
}
