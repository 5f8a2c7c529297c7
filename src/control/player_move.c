// One move of a player: ride the platforms, depenetrate, walk or fall, and then report sensors and
// push bodies. Walking and falling go in substeps that are short in both time and length, so that
// the path is the same at any frame rate.
#include "control/player_move.h"

#include "base/assert.h"
#include "base/tuning.h"
#include "control/depenetration.h"
#include "control/ground.h"
#include "control/platforms.h"
#include "control/pushing.h"
#include "control/sensors.h"
#include "control/slide.h"

// A move in progress.
typedef struct move {
    km_mover mover;
    dvec3 velocity; // that the caller asked for
    dvec3 momentum;
    double gravity;
    km_player_state state; // becomes the player's if the move succeeds
} move;

// Sets up the search for what the player collides with, and empties the obstacle cache.
static km_status begin_search(km_player *player, km_error *error) {
    km_query query = km_query_default(player->def.scene, player->def.world);
    query.groups = player->def.filter.collides_with;
    query.only_colliders = query.hidden = true;
    query.objects = player->def.within.id ? &player->def.within : NULL;
    query.object_count = query.objects != NULL;
    query.skipped_bodies = &player->state.body;
    query.skipped_body_count = player->def.pushes;
    query.custom_filter = player->def.custom_filter;
    KM_TRY(km_begin_search(&player->cache.search, &query, error));
    player->cache.search.own_groups = player->def.filter.groups;
    obstacles_clear(&player->cache);
    return KM_OK;
}

static bool is_ceiling(km_mover *mover, const km_mover_hit *hit, double min_downward_y) {
    (void)mover;
    return hit->gap.normal.y < -min_downward_y;
}

// Moves horizontally, and then up or down along an exact parabola.
static void substep_in_air(move *m, dvec3 translation, double seconds) {
    km_mover *mover = &m->mover;
    double rise = (m->velocity.y + m->momentum.y - m->gravity * seconds / 2) * seconds;
    m->momentum.y = clampd(m->momentum.y - m->gravity * seconds, -KM_MAX_SPEED, KM_MAX_SPEED);
    km_walk(mover, translation, false);
    for (uint32_t i = 0; i < mover->wall_count; i++) {
        dvec3 wall = d3_normalize(horizontal(mover->walls[i].gap.normal));
        m->momentum = km_clip_to_planes(m->momentum, &wall, 1);
    }
    if (rise <= 0) {
        km_descend(mover, -rise, KM_MOVER_LAND_NORMAL_Y);
    } else if (km_slide(mover, d3(0, rise, 0), is_ceiling, KM_MOVER_CEILING_NORMAL_Y)) {
        m->momentum.y = mind(m->momentum.y, 0);
        m->state.hit_ceiling = true;
    }
}

static void substep(move *m, double seconds) {
    km_mover *mover = &m->mover;
    dvec3 translation = d3_scale(horizontal(d3_add(m->velocity, m->momentum)), seconds);
    mover->ground_contact.found &= m->velocity.y + m->momentum.y <= 0;
    if (!mover->ground_contact.found)
        substep_in_air(m, translation, seconds);
    else if (!km_walk(mover, translation, true))
        km_snap_to_ground(mover, translation, seconds);
    if (mover->ground_contact.found)
        m->momentum = DVEC3_ZERO;
}

// Whether a crouching player has room to stand.
static bool has_headroom(const km_player *player, km_mover mover) {
    double growth = 2.0 * (player->capsules[0]->half_length - player->capsules[1]->half_length);
    return !km_obstacles_sweep(mover.cache, &mover.position, d3(0, growth, 0)).found;
}

static void fill_state(const km_player *player, const km_player_motion *motion,
                       km_player_state *state) {
    state->position = motion->position;
    state->momentum = v3_from(d3_add(motion->momentum, motion->inherited_velocity));
    state->height = 2 * (float)capsule_half_height(&player->cache.capsule);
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
    state->ground_object = ground.object;
    state->ground_instance = ground.instance;
    state->ground_body = ground.body;
    state->ground_collider = ground.collider;
}

// The player's own part of a move: depenetration, standing up, and then walking or falling.
static void run_substeps(km_player *player, move *m, km_player_motion *motion, double seconds) {
    km_mover *mover = &m->mover;
    km_obstacle_cache *cache = mover->cache;
    dvec3 translation = d3_scale(horizontal(d3_add(m->velocity, m->momentum)), seconds);
    double wanted =
        maxd(seconds * KM_MOVER_SUBSTEP_RATE,
             KM_MOVER_SUBSTEPS_PER_RADIUS * d3_length(translation) / player->settings.radius);
    uint32_t substeps =
        (uint32_t)mind(wanted * KM_MOVER_SUBSTEP_ROUNDING + 1, KM_MOVER_MAX_SUBSTEPS);
    if (substeps <= KM_MOVER_PREFILL_SUBSTEPS && mover->ground_contact.found)
        km_obstacles_cover(
            cache, mover->position,
            bounds_sweep(
                bounds_sweep(km_obstacles_capsule_box(cache, mover->position), translation),
                d3(0, -player->settings.step_height - d3_length(translation), 0)));
    m->state.squeezed = !km_depenetrate(mover);
    if (motion->crouching && !player->wants_to_crouch && has_headroom(player, *mover)) {
        motion->crouching = false;
        cache->capsule.shape = player->capsules[0];
    }

    bool was_grounded = mover->ground_contact.found;
    for (uint32_t i = 0; i < substeps; i++)
        substep(m, seconds / substeps);
    // A player that has left the ground inherits its velocity from the next move on. In this move,
    // km_ride_platforms has already carried it as far as the ground went.
    if (was_grounded || mover->ground_contact.found)
        motion->inherited_velocity =
            mover->ground_contact.found ? DVEC3_ZERO : d3_from(m->state.ground_velocity);
}

km_status km_player_advance(km_player *player, km_player_motion motion, dvec3 velocity,
                            double seconds, bool continuing, km_error *error) {
    km_obstacle_cache *cache = &player->cache;
    KM_TRY(begin_search(player, error));
    // After a teleport nothing yields, so the player is moved out of every body.
    cache->yielding_mass = player->def.pushes ? INFINITY : player->def.mass;
    cache->yielding_mass = continuing ? cache->yielding_mass : 0;
    cache->ground_id = motion.ground_contact.found ? motion.ground_contact.id : KM_NONE;
    motion.crouching |= player->wants_to_crouch;
    cache->capsule = (km_query_shape){player->capsules[motion.crouching], MAT3_IDENTITY};
    move m = {{cache, &player->settings, motion.position, motion.ground_contact, .wall_count = 0},
              velocity,
              motion.momentum,
              player->def.gravity,
              {.size = sizeof(km_player_state), .body = player->state.body}};
    dvec3 start = motion.position;
    if (continuing && !km_ride_platforms(player, &m.mover, seconds, &m.state)) {
        m.momentum = d3_add(m.momentum, motion.inherited_velocity);
        motion.inherited_velocity = DVEC3_ZERO;
    }
    run_substeps(player, &m, &motion, seconds);
    KM_ASSERT(cache->filter.count == 0 && !cache->invert_filter);

    motion.position = bounds_clamp(bounds_pad((km_bounds){DVEC3_ZERO, DVEC3_ZERO}, KM_MAX_POSITION),
                                   m.mover.position);
    motion.momentum = m.momentum;
    motion.ground_contact = m.mover.ground_contact;
    m.state.hit_wall = m.mover.wall_count > 0;
    m.state.velocity =
        seconds > 0 ? v3_from(d3_scale(d3_sub(motion.position, start), 1 / seconds)) : VEC3_ZERO;
    fill_state(player, &motion, &m.state);
    km_set_anchors(player, &motion);
    km_find_sensor_events(player, continuing ? start : motion.position, motion.position);
    if (cache->search.out_of_memory || !km_move_player_body(player, &motion, continuing))
        return KM_NO_MEMORY(error, "player");

    // Nothing can fail from here on.
    km_push_bodies(player, &m.mover, velocity, seconds);
    player->motion = motion;
    player->state = m.state;
    KM_SWAP(player->platforms[0], player->platforms[1]);
    KM_SWAP(player->events[0], player->events[1]);
    KM_SWAP(player->sensors[0], player->sensors[1]);
    return KM_OK;
}
