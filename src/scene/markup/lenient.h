// Lenient parsing of values as people type them: in any letter case, with stray spaces, numbers as
// strings, and whole objects as JSON, Python or JavaScript text.
#ifndef KM_SCENE_MARKUP_LENIENT_H
#define KM_SCENE_MARKUP_LENIENT_H

#include "base/value.h"

enum { KM_LENIENT_TEXT = 96 }; // bytes that hold any km_lenient_describe

// Whether `text` is `word`, ignoring case and the spaces around it.
bool km_lenient_equals(const char *text, const char *word);

// The rest of `text` if it begins with `word` and a dot, read the same way; else NULL.
const char *km_lenient_after_prefix(const char *text, const char *word);

// Read a number (decimal, or hexadecimal after 0x) and a flag (true, false, 1 or 0), either of
// which may be a string. Each returns false for anything else, and leaves the result alone.
bool km_lenient_number(const km_value *value, double *number);
bool km_lenient_bool(const km_value *value, bool *truth);

// An array as it is, or a string such as "[1, 2, 3]", "(1, 2, 3)" or "1, 2, 3" parsed into the
// arena, with each item as a string. NULL for anything else, and if the arena fails.
const km_value *km_lenient_list(const km_value *value, km_arena *arena);

// The same for an object, or a string of "key: value" pairs in braces or not.
const km_value *km_lenient_object(const km_value *value, km_arena *arena);

// Reads exactly `count` numbers from a list, of which it may have written some if it returns false.
bool km_lenient_numbers(const km_value *value, km_arena *arena, uint32_t count, double *numbers);

// The first character of a string that is no space; 0 for any other value.
char km_lenient_opening(const km_value *value);

// Writes a short description of a value, for a warning to quote.
void km_lenient_describe(const km_value *value, char *text, size_t size);

#endif
