// A gravity volume's field: checking one, and the acceleration that it gives at a point.
#ifndef KM_DYNAMICS_OBJECTS_GRAVITY_FIELD_H
#define KM_DYNAMICS_OBJECTS_GRAVITY_FIELD_H

#include "dynamics/world.h"

// The bytes of a km_gravity_field that come before its only padding.
enum { KM_GRAVITY_FIELD_BYTES = offsetof(km_gravity_field, stop) + sizeof(bool) };

static inline bool gravity_fields_equal(const km_gravity_field *a, const km_gravity_field *b) {
    return memcmp((const char *)a, (const char *)b, KM_GRAVITY_FIELD_BYTES) == 0;
}

// Checks a field, and normalises its rotation. One of KM_GRAVITY_NONE is always right.
km_status km_check_gravity_field(km_gravity_field *field, km_error *error);

// The acceleration in m/s² at a point, both in the space of the field's body.
vec3 km_gravity_field_at(const km_gravity_field *field, vec3 point);

#endif
