// Explosions: an impulse on each collider near a point, by its silhouette and its distance.
#include "base/sort.h"
#include "collision/cast/convex_leaf.h"
#include "dynamics/world.h"
#include "geometry/shapes/volume.h"

// The impulse is along the line to the collider's centre, and acts at its nearest point.
static void blast(km_world *world, const km_explosion *explosion, uint32_t index) {
    const km_posed_shape *posed = &world_proxy(world, index)->posed;
    const km_gap gap = km_leaf_gap(&(km_convex_leaf){KM_LEAF_CONVEX, KM_NONE, 0, .convex = *posed},
                                   &km_point_query_shape, explosion->position);
    const dvec3 center = pose_compose(posed->pose, posed->shape->center, QUAT_IDENTITY).position;
    const vec3 away = v3_from(d3_normalize(d3_sub(center, explosion->position)));
    const float nearness = 1 - clampf((float)gap.distance / explosion->radius, 0, 1),
                area = km_silhouette_area(posed->shape, quat_unrotate(posed->pose.rotation, away));
    km_body_apply_impulse(
        world, body_handle(world, world_collider(world, index)->body),
        v3_limit(v3_scale(away, explosion->impulse * area * nearness), KM_MAX_QUANTITY / 2),
        gap.distance > 0 ? &gap.point : &center, NULL);
}

km_status km_world_explode(km_world *world, const km_explosion *given, km_error *error) {
    km_explosion explosion = km_explosion_default(DVEC3_ZERO, 0, 0);
    KM_REQUIRE(world, "world", error);
    KM_TRY(km_read_def(&explosion, given, "explosion", error));
    KM_TRY(km_check_position(explosion.position, "explosion: position", error));
    KM_TRY(km_check_range(explosion.radius, KM_MIN_SIZE, KM_MAX_SIZE, "explosion: radius", error));
    KM_TRY(
        km_check_range(explosion.impulse, -KM_MAX_MASS, KM_MAX_MASS, "explosion: impulse", error));

    // The colliders are sorted, since a tree's order is no part of the world's state.
    km_keys reached = {0};
    km_tree_walk walk;
    space_walk_begin(
        &walk, &world->space, KM_LAYER_DYNAMIC,
        aabb_at(aabb_around(VEC3_ZERO, v3_splat(explosion.radius)), explosion.position));
    for (uint32_t index; space_walk_next(&walk, &index);) {
        const km_collider_record *collider = world_collider(world, index);
        if (collider->sensor || !(collider->filter.groups & explosion.groups))
            continue;
        if (!KM_RESERVE_MORE(&world->allocator, reached, 1)) {
            km_free(&world->allocator, reached.items);
            return KM_NO_MEMORY(error, "explosion");
        }
        KM_PUSH(reached) = index;
    }
    km_sort_keys(reached.items, reached.count);
    for (uint32_t i = 0; i < reached.count; i++)
        blast(world, &explosion, key_low(reached.items[i]));
    km_free(&world->allocator, reached.items);
    return KM_OK;
}
