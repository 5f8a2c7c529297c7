// Carrying integers of any size through jansson, whose own have 64 bits and a sign.
#ifndef KM_IO_LARGE_INTEGERS_H
#define KM_IO_LARGE_INTEGERS_H

#include "io/json.h"

// Parses valid JSON with each integer of 19 characters or more as a marked string. `*root` is NULL
// if it has no such integer; otherwise the caller owns a reference.
km_status km_parse_quoting_large_integers(km_bytes text, const km_allocator *allocator,
                                          json_t **root, km_error *error);

// Turns the marked strings of JSON text back into integers, in place. Returns the text's new size.
size_t km_unquote_large_integers(km_bytes text);

#endif
