// Reporting failures.
#ifndef KM_BASE_ERROR_H
#define KM_BASE_ERROR_H

#include "base/text.h"
#include "kinemesh/base.h"

void km_set_error(km_error *error, km_status status, const char *format, ...) KM_PRINTF(3);

// Puts "context: " before the message, as a failure passes up through those who know more.
void km_add_context(km_error *error, const char *format, ...) KM_PRINTF(2);

// Each fills in the error and has the status as its value, ready to return.
#define KM_FAIL(error, status, ...) (km_set_error(error, status, __VA_ARGS__), (km_status)(status))
#define KM_INVALID(error, ...) KM_FAIL(error, KM_INVALID_ARGUMENT, __VA_ARGS__)
#define KM_NO_MEMORY(error, what) KM_FAIL(error, KM_OUT_OF_MEMORY, "%s: out of memory", what)

// Returns from the enclosing function if the call fails.
#define KM_TRY(call)                 \
    do {                             \
        km_status km_tried = (call); \
        if (km_tried != KM_OK)       \
            return km_tried;         \
    } while (0)

// Like KM_TRY, and puts the formatted context before the error's message.
#define KM_TRY_IN(call, error, ...)             \
    do {                                        \
        km_status km_tried = (call);            \
        if (km_tried != KM_OK) {                \
            km_add_context(error, __VA_ARGS__); \
            return km_tried;                    \
        }                                       \
    } while (0)

#endif
