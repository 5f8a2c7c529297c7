// The part of a convex shape that is under some planes, in the shape's own axes.
#ifndef KM_GEOMETRY_SHAPES_SUBMERSION_H
#define KM_GEOMETRY_SHAPES_SUBMERSION_H

#include "geometry/shapes/shape.h"

enum { KM_MAX_FLUID_PLANES = 8 };

// A point p is under it if normal · p < offset.
typedef struct km_fluid_plane {
    vec3 normal;
    float offset;
} km_fluid_plane;

// The integrals of 1, r and r rᵀ over an area.
typedef struct km_area_moments {
    float area;
    vec3 first;
    mat3 second;
} km_area_moments;

// Moments are about the shape's `center`.
typedef struct km_submersion {
    float volume;
    vec3 first;                 // the volume times its centre
    km_area_moments waterplane; // the section by the last plane
} km_submersion;

// The planes are relative to the shape's `center`, and the last is the fluid's surface. The result
// is exact for boxes and hulls, and for a sphere under one plane.
km_submersion km_submerge(const km_shape *shape, const km_fluid_plane *planes, uint32_t count);

#endif
