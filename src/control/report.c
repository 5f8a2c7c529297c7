// Turns the end of a move into the player's public state and touches.
#include "control/report.h"

#include "control/targets.h"

void km_report_motion(const km_player *player, const km_player_motion *motion,
                      km_player_state *state) {
    state->position = motion->position;
    state->momentum = v3_from(d3_add(motion->momentum, motion->inherited_velocity));
    state->height = 2 * (float)capsule_half_height(&player->cache.capsule);
    state->up = motion->up;
    state->crouching = motion->crouching;
    state->grounded = motion->ground_contact.found;
    if (!state->grounded) {
        state->ground_velocity = VEC3_ZERO;
        state->ground_turn = 0;
        return;
    }
    state->ground_point = motion->ground_contact.point;
    state->ground_normal = v3_from(motion->ground_contact.normal);
    km_hit ground;
    km_search_identify(&player->cache.search, motion->ground_contact.id, &ground);
    state->ground_material = km_target_material(&player->cache.search, motion->ground_contact.id,
                                                motion->ground_contact.triangle);
    state->ground_object = ground.object;
    state->ground_instance = ground.instance;
    state->ground_body = ground.body;
    state->ground_collider = ground.collider;
}

// A target that is listed already counts again only if it was touched on another side.
static void add_touch(km_player *player, uint32_t id, dvec3 point, dvec3 normal) {
    const km_upright *upright = &player->cache.upright;
    km_hit hit;
    km_search_identify(&player->cache.search, id, &hit);
    const km_player_touch touch = {sizeof(touch),
                                   hit.instance,
                                   hit.object,
                                   hit.body,
                                   hit.collider,
                                   upright_to_world(upright, point),
                                   v3_from(upright_to_world(upright, normal))};
    for (const km_player_touch *other = player->touches;
         other < player->touches + player->state.touch_count; other++)
        if (other->object.id == touch.object.id && other->instance == touch.instance &&
            other->collider.id == touch.collider.id &&
            v3_dot(other->normal, touch.normal) > KM_MOVER_SAME_NORMAL_COSINE)
            return;
    player->touches[player->state.touch_count++] = touch;
}

void km_report_touches(km_player *player, const km_mover *mover) {
    km_player_state *s = &player->state;
    s->touch_count = s->grounded;
    player->touches[0] = (km_player_touch){
        sizeof(km_player_touch), s->ground_instance, s->ground_object, s->ground_body,
        s->ground_collider,      s->ground_point,    s->ground_normal};
    for (const km_mover_hit *wall = mover->walls; wall < mover->walls + mover->wall_count; wall++)
        add_touch(player, wall->id, wall->gap.point, wall->gap.normal);
    for (const km_graze *graze = mover->grazes; graze < mover->grazes + mover->graze_count; graze++)
        add_touch(player, graze->id, graze->point, d3_from(graze->normal));
}
