// What every kind of shape shares: creation, reference counting and the public accessors.
#include "geometry/shapes/shape.h"

#include "base/check.h"

km_status km_shape_begin(const km_allocator *allocator, km_shape_kind kind, km_shape **shape,
                         km_error *error) {
    km_allocator chosen;
    KM_REQUIRE(shape, "shape: the place for the result", error);
    KM_TRY(km_choose_allocator(allocator, &chosen, error));
    *shape = KM_NEW(&chosen, km_shape);
    if (!*shape)
        return KM_NO_MEMORY(error, km_shape_kind_name(kind));
    (*shape)->kind = kind;
    (*shape)->traits = kind_type(kind)->traits;
    (*shape)->hash = kind + 1u;
    (*shape)->allocator = chosen;
    atomic_init(&(*shape)->references, 1);
    return KM_OK;
}

km_status km_shape_finish(km_status status, km_shape **shape, km_error *error) {
    km_shape *made = *shape;
    if (status != KM_OK) {
        km_add_context(error, "%s", km_shape_kind_name(made->kind));
        km_shape_release(made);
        *shape = NULL;
        return status;
    }
    if (!shape_is_convex(made)) {
        made->center = aabb_center(made->bounds);
        made->outer_radius = v3_length(aabb_size(made->bounds)) / 2;
    }
    return KM_OK;
}

km_shape *km_shape_retain(km_shape *shape) {
    if (shape)
        atomic_fetch_add(&shape->references, 1);
    return shape;
}

void km_shape_release(km_shape *shape) {
    if (!shape || atomic_fetch_sub(&shape->references, 1) > 1)
        return;
    km_allocator allocator = shape->allocator;
    km_shape_release(shape->next_part);
    if (shape->original)
        km_shape_release(shape->original);
    else if (shape_type(shape)->free_arrays)
        shape_type(shape)->free_arrays(shape);
    km_free(&allocator, shape->materials);
    km_free(&allocator, shape);
}

km_shape_kind km_shape_get_kind(const km_shape *shape) {
    return shape ? shape->kind : KM_SHAPE_SPHERE;
}

float km_shape_get_volume(const km_shape *shape) { return shape ? (float)shape->moments.mass : 0; }

uint32_t km_shape_get_triangle_count(const km_shape *shape) {
    const km_surface_type *surface = shape ? shape_type(shape)->surface : NULL;
    return surface && surface->listed_count ? surface->listed_count(shape) : 0;
}

km_status km_shape_get_triangle(const km_shape *shape, uint32_t index, km_triangle *triangle,
                                km_error *error) {
    KM_REQUIRE(shape, "shape", error);
    KM_REQUIRE(triangle, "shape: the place for the triangle", error);
    if (index >= km_shape_get_triangle_count(shape))
        return KM_INVALID(error, "%s: there is no triangle %u; it has %u",
                          km_shape_kind_name(shape->kind), index,
                          km_shape_get_triangle_count(shape));
    km_surface_triangle found =
        shape_type(shape)->surface->get_listed(shape, index, &triangle->source);
    memcpy(triangle->corners, found.corners, sizeof(found.corners));
    triangle->active_edges = 0;
    for (int edge = 0; edge < 3; edge++)
        if (triangle_edge_is_active(&found, edge))
            triangle->active_edges |= 1u << edge;
    return KM_OK;
}
