// Questions about where colliders are. Answers are right straight after a change, with no step.
#ifndef KINEMESH_QUERY_H
#define KINEMESH_QUERY_H

#include "body.h"

#include <float.h>

typedef struct km_ray {
    uint32_t size;
    km_position origin;
    km_vec3 direction;  // any length but zero
    float max_distance; // metres; default unlimited
    uint32_t groups;    // meets colliders that are in any of these; default all
} km_ray;

static inline km_ray km_ray_default(km_position origin, km_vec3 direction) {
    km_ray ray = {sizeof(km_ray), origin, direction, FLT_MAX, UINT32_MAX};
    return ray;
}

typedef struct km_ray_hit {
    km_body body; // zero when nothing was hit
    km_collider collider;
    km_position point;
    km_vec3 normal; // turned towards the ray
    float distance; // metres
    uint32_t
        triangle; // of a mesh's geometry or a heightfield, whose walls and floor come last; else 0
} km_ray_hit;

// The first surface along the ray, from either side: one that starts inside a solid meets it on
// the way out. Sensors are passed through, and a mesh's margin is ignored.
KM_API km_status km_world_cast_ray(const km_world *world, const km_ray *ray, km_ray_hit *hit,
                                   km_error *error);

#endif
