// What a shape holds and what it hides: its inside, and its silhouette. Everything here is in the
// shape's own space.
#ifndef KM_GEOMETRY_SHAPES_VOLUME_H
#define KM_GEOMETRY_SHAPES_VOLUME_H

#include "geometry/shapes/ray.h"

// Whether a point is inside a shape. A mesh must be closed, but may be wound either way.
bool km_shape_contains(const km_shape *shape, dvec3 point);

// The first surface along a ray with a unit direction. Its distance is FLT_MAX if there is none.
km_ray_hit km_shape_first_hit(const km_shape *shape, dvec3 origin, vec3 direction);

// The area of a convex shape's shadow along a unit direction, in m². A cone's is approximate.
float km_silhouette_area(const km_shape *shape, vec3 direction);

#endif
