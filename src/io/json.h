// JSON text, and its values as the core takes them.
#ifndef KM_IO_JSON_H
#define KM_IO_JSON_H

#include "io/bytes.h"
#include "kinemesh/value.h"

#include <jansson.h>

km_status km_parse_json(km_bytes text, json_t **root, km_error *error);

// One block for the caller to free, which points into the JSON for its text. What is deeper than
// `depth` is kept as an empty list or object.
km_status km_convert_json(json_t *json, int depth, const km_allocator *allocator, km_value **value,
                          km_error *error);

#endif
