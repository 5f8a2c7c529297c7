#include "geometry/shape.h"

#include "base/check.h"

km_status km_shape_create_scaled(km_shape *original, float scale, km_shape **shape,
                                 km_error *error) {
    KM_REQUIRE(original, "scaled shape: original", error);
    if (original->kind > KM_SHAPE_MESH)
        return KM_INVALID(error, "scaled shape: a %s cannot be scaled",
                          km_shape_kind_name(original->kind));
    float reach = v3_length(original->center) + original->outer_radius;
    KM_TRY(km_check_range(scale, minf(KM_MIN_SIZE / original->outer_radius, 1),
                          maxf(KM_MAX_SIZE / reach, 1), "scaled shape: scale", error));
    KM_TRY(km_shape_begin(&original->allocator, original->kind, shape, error));

    km_shape *copy = *shape;
    copy->rounding = original->rounding * scale;
    copy->center = v3_scale(original->center, scale);
    copy->inner_radius = original->inner_radius * scale;
    copy->outer_radius = original->outer_radius * scale;
    copy->bounds = aabb_scale(original->bounds, scale);
    copy->moments = km_moments_scaled(&original->moments, scale);
    switch (original->kind) {
    case KM_SHAPE_BOX:
        copy->half_extents = v3_scale(original->half_extents, scale);
        return KM_OK;
    case KM_SHAPE_CYLINDER:
    case KM_SHAPE_CONE: {
        km_frustum f = original->frustum;
        copy->frustum =
            (km_frustum){f.bottom_radius * scale, f.top_radius * scale, f.half_height * scale};
        return KM_OK;
    }
    case KM_SHAPE_HULL:
        copy->hull = original->hull;
        copy->hull.scale *= scale;
        break;
    case KM_SHAPE_MESH:
        copy->mesh = original->mesh;
        copy->mesh.scale *= scale;
        break;
    default:
        copy->half_length = original->half_length * scale;
        return KM_OK;
    }
    copy->original = km_shape_retain(original->original ? original->original : original);
    return KM_OK;
}
