// Tests points against shapes by counting crossings, and measures silhouettes.
#include "geometry/shapes/volume.h"

#include "geometry/shapes/field.h"

typedef struct crossings {
    km_ray_collector collector;
    uint32_t count;
    km_ray_hit nearest;
} crossings;

static void count_crossing(km_ray_collector *collector, const km_ray_hit *hit) {
    (void)hit;
    ((crossings *)collector)->count++;
}

static void keep_nearest(km_ray_collector *collector, const km_ray_hit *hit) {
    collector->max_distance = hit->distance;
    ((crossings *)collector)->nearest = *hit;
}

km_ray_hit km_shape_first_hit(const km_shape *shape, dvec3 origin, vec3 direction) {
    crossings ray = {{FLT_MAX, keep_nearest}, .nearest.distance = FLT_MAX};
    km_shape_cast_ray(shape, origin, direction, &ray.collector);
    return ray.nearest;
}

// A ray through an edge may cross twice, so three rays that follow no axis or diagonal vote.
bool km_shape_contains(const km_shape *shape, dvec3 point) {
    if (shape_is_half_space(shape))
        return point.y < 0;
    if (shape_is_field(shape))
        return field_exit_triangle(shape, v3_from(point)) != KM_NONE;
    static const vec3 directions[] = {
        {0.1721f, 0.9613f, 0.2151f}, {-0.8933f, -0.3119f, 0.3236f}, {0.3779f, -0.2837f, -0.8813f}};
    int votes = 0;
    for (size_t i = 0; i < KM_COUNT_OF(directions) && votes * votes < 4; i++) {
        crossings ray = {{FLT_MAX, count_crossing}, .count = 0};
        km_shape_cast_ray(shape, point, directions[i], &ray.collector);
        votes += ray.count % 2 ? 1 : -1;
    }
    return votes > 0;
}

float km_silhouette_area(const km_shape *shape, vec3 direction) {
    KM_ASSERT(shape_is_convex(shape));
    const float across = v3_length(v3(direction.x, 0, direction.z)), pi = (float)KM_PI;
    if (shape_is_swept_sphere(shape))
        return shape->convex_radius * (pi * shape->convex_radius + 4 * shape->half_length * across);
    if (shape->traits.core == KM_CORE_BOX) {
        const vec3 h = shape->half_extents;
        return 4 * v3_dot(v3(h.y * h.z, h.z * h.x, h.x * h.y), v3_abs(direction));
    }
    if (shape->traits.core == KM_CORE_FRUSTUM) {
        const km_frustum f = shape->frustum;
        return pi * squaref(f.bottom_radius) * fabsf(direction.y) +
               2 * f.half_height * (f.bottom_radius + f.top_radius) * across;
    }
    float area = 0;
    for (uint32_t i = 0; i < shape->hull.face_count; i++) {
        const km_hull_face *face = &shape->hull.faces[i];
        area += km_hull_face_area(&shape->hull, face) * maxf(v3_dot(face->normal, direction), 0);
    }
    return area;
}
