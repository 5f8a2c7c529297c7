// Creates a uniformly scaled copy of a shape, through the `scale` function of its row in the table.
#include "geometry/shapes/scaled.h"

#include "base/check.h"

km_status km_shape_create_scaled(km_shape *original, float scale, km_shape **shape,
                                 km_error *error) {
    KM_REQUIRE(original, "scaled shape: original", error);
    const km_shape_type *type = shape_type(original);
    if (!type->scale)
        return KM_INVALID(error, "scaled shape: a %s cannot be scaled", type->name);
    if (original->materials)
        return KM_INVALID(error, "scaled shape: scale it first, and then give it materials");
    float extent = v3_length(original->center) + original->outer_radius;
    KM_TRY(km_check_range(scale, minf(KM_MIN_SIZE / original->outer_radius, 1),
                          maxf(KM_MAX_SIZE / extent, 1), "scaled shape: scale", error));
    KM_TRY(km_shape_begin(&original->allocator, original->kind, shape, error));
    type->scale(*shape, original, scale);
    return KM_OK;
}

void km_share_scaled(km_shape *copy, km_shape *original, float scale) {
    copy->hash = hash_float(original->hash, scale);
    copy->convex_radius = original->convex_radius * scale;
    copy->center = v3_scale(original->center, scale);
    copy->inner_radius = original->inner_radius * scale;
    copy->outer_radius = original->outer_radius * scale;
    copy->bounds = aabb_scale(original->bounds, scale);
    copy->moments = km_moments_scaled(&original->moments, scale);
    copy->original = km_shape_retain(original->original ? original->original : original);
}
