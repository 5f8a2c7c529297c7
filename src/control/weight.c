// Passes momentum and weight between a physical player and its dynamic capsule.
#include "control/weight.h"

#include "control/platforms.h"
#include "control/targets.h"
#include "dynamics/objects/body.h"
#include "dynamics/objects/contact.h"

// NULL if the game has destroyed it.
static km_body_record *capsule_of(const km_player *player) {
    km_body_record *body;
    return km_find_body(player->def.world, player->state.body, &body, NULL) == KM_OK ? body : NULL;
}

static const km_body_record *ground_of(const km_player *player, const km_player_motion *motion) {
    return motion->ground_contact.found && !km_anchor_is_lost(player, &motion->ground_anchor)
               ? km_target_body(&player->cache.search, motion->ground_contact.id)
               : NULL;
}

// The velocity underfoot, as the world has it: zero in the air, and on a mesh with no body.
static vec3 footing_velocity(const km_player *player, const km_player_motion *motion) {
    const km_body_record *ground = ground_of(player, motion);
    if (!ground)
        return VEC3_ZERO;
    return v3_add(
        body_velocity_at(ground, motion->ground_contact.point),
        km_target_effects(&player->cache.search, motion->ground_contact.id).surface_velocity);
}

bool km_take_blows(const km_player *player, km_player_motion *motion, dvec3 *velocity) {
    const km_body_record *capsule = capsule_of(player);
    const vec3 now = capsule ? capsule->velocity.linear : motion->body_velocity;
    vec3 blow = v3_sub(now, motion->body_velocity);
    *velocity = d3_offset(d3_add(motion->momentum, motion->inherited_velocity), blow);
    if (v3_length_sq(blow) == 0 || !motion->ground_contact.found)
        return v3_length_sq(blow) > 0;
    // A blow that only stops the capsule's fall lifts nothing.
    const vec3 footing = footing_velocity(player, motion);
    blow = v3_sub(blow, v3_sub(footing, motion->footing_velocity));
    const float rise = v3_dot(v3_sub(now, footing), motion->up);
    blow = v3_add_scaled(blow, motion->up,
                         (rise < KM_PLAYER_LEAST_KNOCK ? 0 : rise) - v3_dot(blow, motion->up));
    if (d3_dot(motion->momentum, motion->momentum) > 0 || v3_length(blow) >= KM_PLAYER_LEAST_KNOCK)
        motion->momentum = d3_offset(motion->momentum, blow);
    return false;
}

void km_land_physically(const km_player *player, km_player_motion *motion, dvec3 inherited) {
    const km_body_record *ground = ground_of(player, motion);
    if (ground && ground->type != KM_STATIC)
        motion->momentum = d3_add(motion->momentum, inherited);
    const dvec3 up = d3_from(motion->up),
                slip = d3_sub(motion->momentum, d3_from(footing_velocity(player, motion)));
    motion->momentum = d3_add_scaled(slip, up, -d3_dot(slip, up));
}

// How far the capsule has sunk below the player into a contact's give; 0 if it is further than
// that.
static double sag_of(const km_player *player, const km_body_record *capsule, dvec3 position,
                     vec3 up) {
    const double sag = v3_dot(d3_between(capsule->origin, position), up);
    return sag > 0 && sag < player->settings.radius / KM_MOVER_SOFT_CONTACT_DIVISOR ? sag : 0;
}

// On a dynamic body the capsule keeps the velocity and the sag that the solver gave it. Resetting
// those would give the pair momentum from nowhere. It has weight only there, since the player's own
// gravity moves it in the air. That is set without waking it, so that the two can sleep.
void km_hand_over_weight(const km_player *player, const km_mover *mover, km_player_motion *motion,
                         km_pose pose) {
    km_world *world = player->def.world;
    km_body_record *capsule = capsule_of(player);
    if (!capsule)
        return;
    const km_body_record *ground = ground_of(player, motion);
    const bool is_borne = ground && ground->type == KM_DYNAMIC;
    motion->footing_velocity = footing_velocity(player, motion);
    if (is_borne)
        pose.position = d3_add_scaled(pose.position, d3_from(motion->up),
                                      -sag_of(player, capsule, pose.position, motion->up));
    if (v3_length(d3_between(capsule->origin, pose.position)) > KM_PLAYER_BODY_SLOP ||
        !pose_equals((km_pose){DVEC3_ZERO, capsule->rotation},
                     (km_pose){DVEC3_ZERO, pose.rotation}))
        km_body_set_pose(world, player->state.body, pose, NULL);
    if (mover->cache->is_passing && !is_borne)
        km_release_from_platforms(world, capsule);
    // A belt slips under a player that is blocked, and must not take the capsule on into the next
    // player.
    const vec3 carrying = ground && mover->wall_count > 0
                              ? body_velocity_at(ground, motion->ground_contact.point)
                              : motion->footing_velocity;
    const vec3 velocity =
        v3_add(carrying, v3_from(d3_add(motion->momentum, motion->inherited_velocity)));
    if (!is_borne &&
        v3_length(v3_sub(capsule->velocity.linear, velocity)) > KM_PLAYER_BODY_SPEED_SLOP)
        km_body_set_velocity(world, player->state.body, (km_velocity){velocity, VEC3_ZERO}, NULL);
    motion->body_velocity = capsule->velocity.linear;
    if (is_borne && body_is_awake(capsule))
        capsule->force = v3_scale(motion->up, -player->def.mass * player->def.gravity);
}
