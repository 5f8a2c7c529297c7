// Checks on what callers pass in. `what` names the object and field, as in "body: velocity".
#ifndef KM_BASE_CHECK_H
#define KM_BASE_CHECK_H

#include "base/dmath.h"
#include "base/error.h"

// These keep every product that the engine forms well inside the range of a float.
#define KM_MIN_SIZE 1e-5f
#define KM_MAX_SIZE 1e7f
#define KM_MAX_POSITION 1e9
#define KM_MIN_MASS 1e-12f
#define KM_MAX_MASS 1e15f
#define KM_MAX_COEFFICIENT 1e6f
#define KM_MAX_QUANTITY 1e18f

#define KM_REQUIRE(pointer, what, error)                  \
    do {                                                  \
        if (!(pointer))                                   \
            return KM_INVALID(error, "%s is NULL", what); \
    } while (0)

// NaN is in no range.
km_status km_check_range(double value, double low, double high, const char *what, km_error *error);
km_status km_check_vector(vec3 vector, float most, const char *what, km_error *error);
km_status km_check_position(dvec3 position, const char *what, km_error *error);

// Normalises it too.
km_status km_check_rotation(quat *rotation, const char *what, km_error *error);

// Definitions begin with their size, and a program built against an older header has shorter ones.
// Reading lays the caller's fields over `def`, which holds the defaults; writing goes the other
// way.
// A field that is added must start at or beyond the old size, not in the old one's padding.
km_status km_read_def(void *def, const void *given, const char *what, km_error *error);
km_status km_write_def(const void *def, void *given, const char *what, km_error *error);

// Item `index` of a caller's array of definitions, which are as long as the first says.
static inline const void *def_at(const void *defs, uint32_t index) {
    return (const char *)defs + (size_t)index * *(const uint32_t *)defs;
}

#endif
