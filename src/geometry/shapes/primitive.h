// What the primitives share: the shapes that a kind and up to three sizes describe wholly.
#ifndef KM_GEOMETRY_SHAPES_PRIMITIVE_H
#define KM_GEOMETRY_SHAPES_PRIMITIVE_H

#include "base/hash.h"
#include "geometry/mesh/moments.h"
#include "geometry/shapes/shape_type.h"

// Creates a primitive from sizes that have been checked already. Fails only on a NULL `shape`, a
// bad allocator or no memory.
km_status km_make_primitive(const km_allocator *allocator, km_shape_kind kind, vec3 sizes,
                            km_shape **shape, km_error *error);

// Whether untrusted sizes are safe for km_make_primitive; false for a kind that is no primitive.
// The range is wider than km_check_size's, since a scaled copy can go outside that one.
bool km_primitive_sizes_are_valid(km_shape_kind kind, vec3 sizes);

// Checks a length that a caller gave. `what` names it in the error, as in "sphere: radius".
km_status km_check_size(float size, const char *what, km_error *error);

// The `scale` function of a convex primitive's row, which multiplies its sizes.
void km_scale_primitive(km_shape *copy, km_shape *original, float scale);

// The `hash` of the primitive with these sizes.
static inline uint64_t primitive_hash(km_shape_kind kind, vec3 sizes) {
    return hash_floats(kind + 1u, &sizes, 3);
}

// The moments of a volume that is symmetric in X and in Z, from the height of its centroid and the
// means of x², y² and z² over it.
km_moments km_symmetric_moments(double volume, double center_y, dvec3 mean_squares);

#endif
