// Looking into trees of values. Every call takes NULL as a value that is missing.
#ifndef KM_BASE_VALUE_H
#define KM_BASE_VALUE_H

#include "base/arena.h"
#include "kinemesh/value.h"

static inline bool value_is(const km_value *value, km_value_kind kind) {
    return value && value->kind == kind && (kind != KM_VALUE_STRING || value->string);
}

// Of its items, if it is of that kind.
static inline uint32_t value_count(const km_value *value, km_value_kind kind) {
    return value_is(value, kind) && value->items ? value->count : 0;
}

// The last field of an object with this key, or an item of a list.
const km_value *km_value_field(const km_value *object, const char *key);
const km_value *km_value_item(const km_value *list, uint32_t index);

// A finite number, or a list of exactly `count` of them. If it is not, the result is left alone.
bool km_value_to_number(const km_value *value, double *number);
bool km_value_to_numbers(const km_value *value, uint32_t count, double *numbers);

// All of it, but for what is nested more than 2,048 deep, which only a cycle is.
const km_value *km_value_copy(km_arena *arena, const km_value *value);

#endif
