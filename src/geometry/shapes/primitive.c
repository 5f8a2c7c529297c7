// Makes, checks and scales any primitive, through the `primitive` part of its row in the table.
#include "geometry/shapes/primitive.h"

#include "base/check.h"
#include "geometry/shapes/shape.h"

// Metres. The square of any valid size is still a normal float.
#define LEAST_VALID_SIZE 1e-18f

static void init_primitive(km_shape *shape, vec3 sizes) {
    KM_ASSERT(kind_is_primitive(shape->kind));
    shape->sizes = sizes;
    shape->hash = primitive_hash(shape->kind, sizes);
    shape_type(shape)->primitive->init(shape, sizes);
}

km_status km_make_primitive(const km_allocator *allocator, km_shape_kind kind, vec3 sizes,
                            km_shape **shape, km_error *error) {
    KM_TRY(km_shape_begin(allocator, kind, shape, error));
    init_primitive(*shape, sizes);
    return km_shape_finish(KM_OK, shape, error);
}

bool km_primitive_sizes_are_valid(km_shape_kind kind, vec3 sizes) {
    if (!kind_is_primitive(kind))
        return false;
    const km_primitive_type *type = kind_type(kind)->primitive;
    for (int i = 0; i < 3; i++) {
        bool used = i < type->size_count;
        float least = used && !type->may_be_zero[i] ? LEAST_VALID_SIZE : 0;
        if (!(v3_at(sizes, i) >= least && v3_at(sizes, i) <= (used ? 2 * KM_MAX_SIZE : 0)))
            return false;
    }
    return true;
}

km_status km_check_size(float size, const char *what, km_error *error) {
    return km_check_range(size, KM_MIN_SIZE, KM_MAX_SIZE, what, error);
}

void km_scale_primitive(km_shape *copy, km_shape *original, float scale) {
    init_primitive(copy, v3_scale(original->sizes, scale));
}

km_moments km_symmetric_moments(double volume, double center_y, dvec3 mean_squares) {
    return (km_moments){
        volume, {0, volume * center_y, 0}, dmat3_diagonal(d3_scale(mean_squares, volume))};
}
