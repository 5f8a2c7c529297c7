// Rays against one shape, in its own space. Every surface is two-sided.
#ifndef KM_GEOMETRY_RAY_H
#define KM_GEOMETRY_RAY_H

#include "geometry/shape.h"

typedef struct km_shape_hit {
    float distance;    // going in, how far to look
    vec3 normal;       // turned towards the ray
    uint32_t triangle; // the source's number for it
} km_shape_hit;

// The direction is of unit length. Changes `hit` only on finding one within its distance.
bool km_shape_cast_ray(const km_shape *shape, dvec3 origin, vec3 direction, km_shape_hit *hit);

bool km_surface_cast_ray(const km_shape *shape, vec3 origin, vec3 direction, km_shape_hit *hit);

#endif
