// A player's effect on dynamic bodies. Its capsule keeps them out. Sweeps stop the player
// at a body, so that capsule alone would never move one out of the way: impulses do that.
#include "control/pushing.h"

#include "base/assert.h"
#include "base/tuning.h"
#include "control/weight.h"
#include "dynamics/objects/body.h"
#include "dynamics/objects/proxy.h"

static km_collider_def capsule_collider(const km_player *player, bool crouching) {
    km_shape *capsule = player->capsules[crouching];
    km_collider_def def = km_collider_def_default(capsule);
    def.offset.y = capsule->half_length + capsule->convex_radius;
    if (player->def.physical) {
        def.material = (km_material){.friction = KM_PLAYER_FRICTION,
                                     .friction_combine = KM_COMBINE_MAXIMUM,
                                     .restitution_combine = KM_COMBINE_MINIMUM};
    } else {
        def.offset.y += minf(KM_PLAYER_BODY_CLEARANCE,
                             capsule->convex_radius / KM_PLAYER_BODY_CLEARANCE_DIVISOR);
        def.material.friction = 0;
    }
    def.filter = player->def.filter;
    return def;
}

km_status km_create_player_body(km_player *player, km_error *error) {
    KM_ASSERT(player->def.pushes && player->def.world);
    km_collider_def collider = capsule_collider(player, false);
    km_body_def def = km_body_def_default();
    def.type = player->def.physical ? KM_DYNAMIC : KM_KINEMATIC;
    if (player->def.physical) {
        def.mass = player->def.mass;
        def.gravity_scale = 0;
        def.locks = KM_LOCK_TURN;
    }
    def.pose.position = player->def.position;
    def.colliders = &collider;
    def.collider_count = 1;
    return km_body_create(player->def.world, &def, &player->state.body, error);
}

// Grows the capsule's fat box over where it is going, so that other players find it there.
static void cover_target(km_world *world, km_body_record *body) {
    KM_EACH_COLLIDER (index, world, body) {
        const km_pose pose = km_seen_pose(world, index);
        const mat3 rotation = mat3_from_quat(pose.rotation);
        const aabb box = km_shape_bounds(world_collider(world, index)->shape, &rotation);
        body->proxy_dirty |= km_space_enlarge(&world->space, index, aabb_at(box, pose.position));
    }
    km_update_proxies(world, body);
}

bool km_move_player_body(km_player *player, const km_mover *mover, km_player_motion *motion,
                         bool continuing) {
    km_world *world = player->def.world;
    const km_body body = player->state.body;
    const km_pose pose = {motion->position, player->cache.upright.rotation};
    km_body_record *record;
    // The game may have destroyed the body, which is no reason to stop.
    if (km_find_body(world, body, &record, NULL) != KM_OK)
        return true;
    record->is_player = true;
    if (player->def.physical)
        km_hand_over_weight(player, mover, motion, pose);
    else if ((continuing ? km_body_move_to : km_body_set_pose)(world, body, pose, NULL) ==
             KM_OUT_OF_MEMORY)
        return false;
    if (motion->crouching != player->motion.crouching) {
        km_collider collider = km_body_get_first_collider(world, body);
        km_collider_def def = capsule_collider(player, motion->crouching);
        def.user = km_collider_get_user(world, collider);
        km_collider_set_def(world, collider, &def, NULL);
    }
    cover_target(world, record);
    return true;
}

void km_push_bodies(km_player *player, const km_mover *mover, dvec3 velocity, double seconds) {
    for (uint32_t i = 0; i < mover->wall_count; i++) {
        const km_mover_hit *wall = &mover->walls[i];
        const km_body_record *body = km_obstacles_dynamic_body(mover->cache, wall->id);
        if (!body || body->is_player)
            continue;
        // The push is level with the centre of mass, so that the body slides and does not topple.
        const km_upright *upright = &mover->cache->upright;
        dvec3 point = upright_to_world(
            upright,
            d3(wall->gap.point.x, upright_from_world(upright, body->center).y, wall->gap.point.z));
        vec3 direction =
            v3_neg(v3_from(upright_to_world(upright, d3_normalize(horizontal(wall->gap.normal)))));
        vec3 lever = v3_cross(d3_between(body->center, point), direction);
        km_inverse_mass inverse_mass = km_body_inverse_mass(body);
        float inverse_effective_mass =
            v3_dot(v3_mul(inverse_mass.linear, direction), direction) +
            v3_length_sq(mat3_apply_transpose(&inverse_mass.angular, lever));
        float closing_speed = v3_dot(v3_sub(v3_from(velocity), body->velocity.linear), direction) -
                              v3_dot(body->velocity.angular, lever);
        if (closing_speed > 0 && inverse_effective_mass > 0)
            km_body_apply_impulse(
                player->def.world,
                body_handle(player->def.world, body_index(player->def.world, body)),
                v3_scale(direction, minf(closing_speed / inverse_effective_mass,
                                         player->def.push_force * (float)seconds)),
                &point, NULL);
    }
}
