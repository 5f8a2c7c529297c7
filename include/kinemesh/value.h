// A small tree of JSON-like values, which carries markup to a scene from any source. The caller
// owns the tree, and may free it as soon as the call that takes it returns.
#ifndef KINEMESH_VALUE_H
#define KINEMESH_VALUE_H

#include "base.h"

typedef enum km_value_kind {
    KM_VALUE_NULL,
    KM_VALUE_BOOL, // in `number`, as 0 or 1
    KM_VALUE_NUMBER,
    KM_VALUE_STRING,
    KM_VALUE_ARRAY,
    KM_VALUE_OBJECT
} km_value_kind;

typedef struct km_value {
    const char *key; // the name of an object's item; otherwise unused
    km_value_kind kind;
    uint32_t count; // of an array's or object's `items`
    const struct km_value *items;
    const char *string; // UTF-8
    double number;
} km_value;

// A number. `key` is NULL for any value that is not an object's item, and is not copied.
static inline km_value km_value_number(const char *key, double number) {
    km_value value = {key, KM_VALUE_NUMBER, 0, NULL, NULL, number};
    return value;
}

// A UTF-8 string, which is not copied.
static inline km_value km_value_string(const char *key, const char *string) {
    km_value value = {key, KM_VALUE_STRING, 0, NULL, string, 0};
    return value;
}

// A list of `items`, which are not copied.
static inline km_value km_value_array(const char *key, const km_value *items, uint32_t count) {
    km_value value = {key, KM_VALUE_ARRAY, count, items, NULL, 0};
    return value;
}

// An object whose `items` each have a key. They are not copied.
static inline km_value km_value_object(const char *key, const km_value *items, uint32_t count) {
    km_value value = {key, KM_VALUE_OBJECT, count, items, NULL, 0};
    return value;
}

#endif
