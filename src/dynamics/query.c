#include "kinemesh/query.h"

#include "dynamics/world.h"

km_status km_world_cast_ray(const km_world *world, const km_ray *given, km_ray_hit *hit,
                            km_error *error) {
    km_ray ray = km_ray_default(DVEC3_ZERO, VEC3_ZERO);
    KM_REQUIRE(world, "world", error);
    KM_REQUIRE(hit, "ray: the place for the hit", error);
    KM_TRY(km_read_def(&ray, given, "ray", error));
    KM_TRY(km_check_position(ray.origin, "ray: origin", error));
    KM_TRY(km_check_vector(ray.direction, FLT_MAX, "ray: direction", error));
    KM_TRY(km_check_range(ray.max_distance, 0, INFINITY, "ray: max_distance", error));
    vec3 direction = v3_from(d3_normalize(d3_from(ray.direction)));
    if (v3_length_sq(direction) == 0)
        return KM_INVALID(error, "ray: direction is zero");

    km_space_hit found = km_space_cast_ray(&world->space, ray.origin, direction,
                                           minf(ray.max_distance, FLT_MAX), ray.groups);
    *hit = (km_ray_hit){.distance = ray.max_distance};
    if (found.id != KM_NONE)
        *hit = (km_ray_hit){body_handle(world, world_collider(world, found.id)->body),
                            collider_handle(world, found.id),
                            d3_add_scaled(ray.origin, d3_from(direction), found.on_shape.distance),
                            found.on_shape.normal,
                            found.on_shape.distance,
                            found.on_shape.triangle};
    return KM_OK;
}
