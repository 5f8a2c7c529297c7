// Writing a struct into memory of the size that a caller in another language has for it.
#ifndef KM_BASE_INIT_H
#define KM_BASE_INIT_H

#include "kinemesh/base.h"

#include <string.h>

// A definition starts with its size, and may be cut short. Any other struct is written whole.
static inline km_status init_struct(void *result, size_t size, const void *value, size_t whole,
                                    bool is_def) {
    const uint32_t recorded = (uint32_t)size;
    if (!result || size > whole || size < (is_def ? 2 * sizeof(recorded) : whole))
        return KM_INVALID_ARGUMENT;
    memcpy(result, value, size);
    if (is_def)
        memcpy(result, &recorded, sizeof(recorded));
    return KM_OK;
}

// Both are for a function whose parameters are `result` and `size`.
// NOLINTBEGIN(bugprone-macro-parentheses): a type cannot be put in them
#define INIT(type, value) init_struct(result, size, (type[]){value}, sizeof(type), false)
#define INIT_DEF(type, value) init_struct(result, size, (type[]){value}, sizeof(type), true)
// NOLINTEND(bugprone-macro-parentheses)

#endif
