// Moving platforms. They have already moved by the time the player does, and anchors fixed at the
// last move show how far. The player is swept against each in the platform's own frame, as though
// that had always been where it is now and the player had come from the other side.
#include "control/platforms.h"

#include "base/assert.h"
#include "base/tuning.h"
#include "control/crowd.h"
#include "control/ground.h"
#include "control/slide.h"
#include "dynamics/objects/body.h"

// `point` is in the player's space.
static km_anchor make_anchor(const km_obstacle_cache *cache, uint32_t id, dvec3 point) {
    const km_search *search = &cache->search;
    point = upright_to_world(&cache->upright, point);
    if (id & KM_COLLIDER_BIT) {
        const km_pose pose = km_seen_pose(search->query.world, id & ~KM_COLLIDER_BIT);
        affine to_world = affine_of_pose(pose, DMAT3_IDENTITY);
        dvec3 local = pose_to_local(&pose, point);
        return (km_anchor){id, 0, collider_handle(search->query.world, id & ~KM_COLLIDER_BIT).id,
                           local, affine_apply(&to_world, local)};
    }
    const km_instance *instance = &search->top_level->instances.items[id];
    dvec3 local = affine_apply(&instance->from_world, point);
    return (km_anchor){id, instance->instance, instance->object.id, local,
                       affine_apply(&instance->to_world, local)};
}

bool km_anchor_is_lost(const km_player *player, const km_anchor *anchor) {
    if (anchor->handle == 0)
        return true;
    if (anchor->id & KM_COLLIDER_BIT)
        return km_collider_get_body(player->def.world, (km_collider){anchor->handle}).id == 0;
    const km_instance *instance =
        &km_get_top_level_tree(player->def.scene)->instances.items[anchor->id];
    return instance->layer == KM_NONE || instance->object.id != anchor->handle ||
           instance->instance != anchor->instance;
}

// How far an anchor has gone since it was fixed, in the player's space. Zero if its target is gone,
// filtered out or out of range.
static dvec3 anchor_translation(const km_player *player, const km_anchor *anchor) {
    const km_search *search = &player->cache.search;
    if (km_anchor_is_lost(player, anchor))
        return DVEC3_ZERO;
    affine to_world =
        anchor->id & KM_COLLIDER_BIT
            ? affine_of_pose(km_seen_pose(player->def.world, handle_index(anchor->handle)),
                             DMAT3_IDENTITY)
            : search->top_level->instances.items[anchor->id].to_world;
    dvec3 now = affine_apply(&to_world, anchor->local);
    bool is_valid = km_search_accepts(search, anchor->id) && d3_length(now) <= KM_MAX_POSITION;
    return is_valid ? upright_from_world(&player->cache.upright, d3_sub(now, anchor->world))
                    : DVEC3_ZERO;
}

void km_set_anchors(km_player *player, km_player_motion *motion) {
    km_obstacle_cache *cache = &player->cache;
    km_anchors *platforms = &player->platforms[1];
    if (motion->ground_contact.found) {
        motion->ground_anchor = make_anchor(cache, motion->ground_contact.id, motion->position);
        motion->heading_anchor =
            make_anchor(cache, motion->ground_contact.id, d3_add(motion->position, d3(1, 0, 0)));
    }
    km_upright_ids(&cache->upright, &cache->search,
                   bounds_pad(km_obstacles_capsule_box(cache, motion->position), KM_PLATFORM_RANGE),
                   true, &cache->target_ids);
    platforms->count = 0;
    if (!KM_RESERVE(&player->allocator, *platforms, cache->target_ids.count)) {
        cache->search.out_of_memory = true;
        return;
    }
    dvec3 center = raised(motion->position, capsule_half_height(&cache->capsule));
    for (uint32_t i = 0; i < cache->target_ids.count; i++) {
        uint32_t id = key_low(cache->target_ids.items[i]);
        bool is_ground = motion->ground_contact.found && id == motion->ground_contact.id;
        if (!is_ground && km_search_accepts(&cache->search, id) &&
            !km_obstacles_target_yields(cache, id))
            KM_PUSH(*platforms) = make_anchor(cache, id, center);
    }
}

// How far the player goes when it would go by `carry`, and the platform `id` has gone by
// `translation`. The sweep is against that platform alone, in the platform's frame.
static dvec3 slide_against_platform(km_mover *mover, uint32_t id, dvec3 translation, dvec3 carry) {
    km_obstacle_cache *cache = mover->cache;
    KM_ASSERT(cache->filter.count == 0);
    const dvec3 start = mover->position;
    km_obstacles_filter_add(cache, id);
    cache->invert_filter = true;
    mover->position = d3_add(start, translation);
    km_slide(mover, d3_sub(carry, translation), NULL, 0);
    obstacles_clear_filter(cache);
    const dvec3 pushed = d3_sub(mover->position, start);
    mover->position = start;
    return pushed;
}

// Whether a platform has moved, and not so far relative to the player that it was teleported.
static bool can_push(dvec3 translation, dvec3 carry) {
    return d3_dot(translation, translation) > 0 &&
           d3_length(d3_sub(translation, carry)) <= KM_PLATFORM_RANGE;
}

// The ground's velocity under the player. For a drawn mesh it is `carry` over the time. A collider
// moves only when the world steps, which need not be once a move, so its body's velocity is used.
static vec3 ground_velocity(const km_obstacle_cache *cache, const km_anchor *anchor, dvec3 carry,
                            double seconds) {
    const km_search *search = &cache->search;
    if (!(anchor->id & KM_COLLIDER_BIT))
        return seconds > 0
                   ? v3_from(d3_scale(
                         carry, mind(1 / seconds, KM_MAX_SPEED / maxd(d3_length(carry), 1e-9))))
                   : VEC3_ZERO;
    km_body_record *body;
    km_body handle = km_collider_get_body(search->query.world, (km_collider){anchor->handle});
    if (km_find_body(search->query.world, handle, &body, NULL) != KM_OK)
        return VEC3_ZERO;
    const dvec3 point = d3_add(anchor->world, upright_to_world(&cache->upright, carry));
    return v3_from(upright_from_world(&cache->upright, d3_from(body_velocity_at(body, point))));
}

// The angle about +Y, in radians, by which the ground has turned the line between the two anchors.
static float ground_turn(const km_player *player, dvec3 carry) {
    const km_player_motion *motion = &player->motion;
    const dvec3 before =
                    upright_from_world(&player->cache.upright, d3_sub(motion->heading_anchor.world,
                                                                      motion->ground_anchor.world)),
                after = d3_add(before,
                               d3_sub(anchor_translation(player, &motion->heading_anchor), carry));
    const dvec3 from = d3_normalize(horizontal(before)),
                halfway = d3_normalize(d3_add(d3_normalize(horizontal(after)), from));
    const double sine = d3_cross(from, halfway).y;
    return d3_equals(before, after) || sine == 0
               ? 0
               : km_rotation_vector_of((quat){0, (float)sine, 0, (float)d3_dot(from, halfway)}).y;
}

// Moves by `carry`, and as the platforms push. Returns true if some platform was moving, and
// nothing stationary got in the way.
static bool move_with_platforms(const km_player *player, km_mover *mover, dvec3 carry) {
    km_obstacle_cache *cache = mover->cache;
    const km_anchors *platforms = &player->platforms[0];
    dvec3 pushed = carry;
    for (uint32_t i = 0; i < platforms->count; i++) {
        dvec3 translation = anchor_translation(player, &platforms->items[i]);
        if (can_push(translation, carry))
            pushed = slide_against_platform(mover, platforms->items[i].id, translation, pushed);
    }
    if (d3_dot(pushed, pushed) == 0)
        return false;

    // The last sweep is against what has not moved, so nothing pushes the player through a wall.
    if (mover->carried > 0)
        km_obstacles_filter_add(cache, player->motion.ground_anchor.id);
    if (mover->carried > 0 && cache->has_body)
        pushed = km_carry_through_crowd(mover, pushed);
    for (uint32_t i = 0; i < platforms->count; i++)
        if (can_push(anchor_translation(player, &platforms->items[i]), carry))
            km_obstacles_filter_add(cache, platforms->items[i].id);
    dvec3 goal = d3_add(mover->position, pushed);
    km_slide(mover, pushed, NULL, 0);
    bool among_platforms = cache->filter.count > 0;
    obstacles_clear_filter(cache);
    return among_platforms && d3_length(d3_sub(mover->position, goal)) < KM_QUERY_TOLERANCE;
}

bool km_ride_platforms(const km_player *player, km_mover *mover, double seconds,
                       km_player_state *state) {
    const km_player_motion *motion = &player->motion;
    const dvec3 inherited = upright_from_world(&mover->cache->upright, motion->inherited_velocity);
    dvec3 carry = DVEC3_ZERO;
    if (mover->ground_contact.found && km_anchor_is_lost(player, &motion->ground_anchor)) {
        mover->ground_contact.found = false;
        km_find_ground_contact(mover, KM_MOVER_STAY_NORMAL_Y);
    } else if (mover->ground_contact.found) {
        carry = anchor_translation(player, &motion->ground_anchor);
        mover->carried = d3_length(carry);
        mover->ground_contact.point = d3_add(mover->ground_contact.point, carry);
        state->ground_velocity =
            ground_velocity(mover->cache, &motion->ground_anchor, carry, seconds);
        state->ground_turn = ground_turn(player, carry);
    } else if (d3_dot(inherited, inherited) > 0) {
        km_mover trial = *mover;
        if (move_with_platforms(player, &trial, d3_scale(inherited, seconds))) {
            *mover = trial;
            return true;
        }
    }
    move_with_platforms(player, mover, carry);
    return false;
}
