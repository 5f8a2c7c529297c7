// Turns searches and their targets between the world and a player's own space.
#include "control/upright.h"

// The rotation is the shortest, and for an up that is straight down is about X.
km_upright km_upright_for(vec3 up) {
    if (up.x == 0 && up.z == 0 && up.y > 0)
        return (km_upright){false, QUAT_IDENTITY, DMAT3_IDENTITY};
    const vec3 axis = v3_normalize_or(v3(up.z, 0, -up.x), v3(1, 0, 0));
    const float sine = v3_length(v3(up.x, 0, up.z));
    // The tangent of the half angle has two forms, each exact on one side of a right angle.
    const float along = up.y > 0 ? sine : 1 - up.y, scalar = up.y > 0 ? 1 + up.y : sine;
    const quat rotation = quat_normalize((quat){axis.x * along, 0, axis.z * along, scalar});
    return (km_upright){true, rotation, km_dmat3_from_quat(rotation)};
}

km_pose km_seen_pose(const km_world *world, uint32_t index) {
    const km_proxy *proxy = world_proxy(world, index);
    if (proxy->layer != KM_LAYER_KINEMATIC)
        return proxy->posed.pose;
    const km_collider_record *collider = world_collider(world, index);
    const km_body_record *body = world_body(world, collider->body);
    if (!body->is_player || body->target == KM_NONE)
        return proxy->posed.pose;
    return pose_compose(world->targets.items[body->target].pose, collider->offset,
                        collider->rotation);
}

void km_upright_ids(const km_upright *upright, km_search *search, km_bounds box, bool only_moving,
                    km_keys *ids) {
    if (upright->is_turned) {
        const dvec3 center = upright_to_world(upright, bounds_center(box)),
                    half = d3_from(dmat3_half_extents(upright->axes, bounds_half_extents(box)));
        box = (km_bounds){d3_sub(center, half), d3_add(center, half)};
    }
    km_search_ids(search, box, only_moving, ids);
}

bool km_upright_target(const km_upright *upright, km_search *search, uint32_t id,
                       km_seen_target *seen) {
    km_query_target *target = &seen->target;
    if (!km_search_target(search, id, target))
        return false;
    if (target->kind == KM_TARGET_COLLIDER) {
        km_pose pose = km_seen_pose(search->query.world, id & ~KM_COLLIDER_BIT);
        if (upright->is_turned)
            pose = (km_pose){upright_from_world(upright, pose.position),
                             quat_mul(quat_inverse(upright->rotation), pose.rotation)};
        seen->posed = (km_posed_shape){target->collider->shape, pose};
        target->collider = &seen->posed;
    } else if (upright->is_turned) {
        seen->to_world =
            affine_mul(&(affine){dmat3_transpose(upright->axes), DVEC3_ZERO}, target->to_world);
        seen->from_world = affine_mul(target->from_world, &(affine){upright->axes, DVEC3_ZERO});
        target->to_world = &seen->to_world;
        target->from_world = &seen->from_world;
    }
    return true;
}
