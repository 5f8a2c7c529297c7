// One move of a player: ride the platforms, depenetrate, walk or fall, and then report sensors and
// push bodies. Walking and falling go in substeps that are short in both time and length, so that
// the path is the same at any frame rate.
#include "control/player_move.h"

#include "base/assert.h"
#include "base/tuning.h"
#include "control/crowd.h"
#include "control/depenetration.h"
#include "control/ground.h"
#include "control/platforms.h"
#include "control/pushing.h"
#include "control/report.h"
#include "control/sensors.h"
#include "control/slide.h"
#include "control/targets.h"
#include "control/weight.h"

// A move in progress, in the player's own space.
typedef struct move {
    km_mover mover;
    dvec3 velocity; // that the caller asked for
    dvec3 momentum;
    double gravity;
    bool skids;            // momentum outlasts a landing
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
    if (!mover->ground_contact.found)
        return;
    const dvec3 skid = horizontal(m->momentum);
    const double speed = d3_length(skid), loss = KM_PLAYER_FRICTION * m->gravity * seconds;
    m->momentum = m->skids && speed > loss ? d3_scale(skid, 1 - loss / speed) : DVEC3_ZERO;
}

// Whether a crouching player has room to stand.
static bool has_headroom(const km_player *player, km_mover mover) {
    double growth = 2.0 * (player->capsules[0]->half_length - player->capsules[1]->half_length);
    return !km_obstacles_sweep(mover.cache, &mover.position, d3(0, growth, 0)).found;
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
    if (cache->in_crowd)
        m->velocity = km_part_from_crowd(player, mover, m->velocity, seconds);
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

// A belt adds to the player's own velocity. A player that drops is put part-way through its
// platform.
static void use_ground_effects(move *m, bool drops) {
    km_mover *mover = &m->mover;
    km_obstacle_cache *cache = mover->cache;
    const km_collider_effects effects = km_target_effects(&cache->search, mover->ground_contact.id);
    const dvec3 normal = mover->ground_contact.normal;
    if (v3_length_sq(effects.surface_velocity) > 0) {
        dvec3 belt = upright_from_world(&cache->upright, d3_from(effects.surface_velocity));
        belt = d3_add_scaled(belt, normal, -d3_dot(belt, normal));
        m->velocity = d3_add(m->velocity, horizontal(belt));
        m->state.ground_velocity = v3_add(m->state.ground_velocity, v3_from(belt));
    }
    if (drops && v3_length_sq(effects.one_way) > 0) {
        mover->position = d3_add_scaled(mover->position, mover->ground_contact.contact_normal,
                                        -2 * KM_MOVER_ONE_WAY_TOLERANCES * KM_QUERY_TOLERANCE);
        mover->ground_contact.found = false;
        m->momentum = d3_offset(m->momentum, m->state.ground_velocity);
        cache->ground_id = KM_NONE;
        obstacles_clear(cache);
    }
}

// Turning a level velocity leaves it a hair off level, which must not lift the player off the
// ground.
static dvec3 leveled(const km_upright *upright, dvec3 velocity) {
    return upright->is_turned && fabs(velocity.y) < KM_MOVER_LEVEL_SINE * d3_length(velocity)
               ? horizontal(velocity)
               : velocity;
}

static void turn_motion(km_player_motion *motion, const km_upright *upright,
                        dvec3 (*turn)(const km_upright *, dvec3)) {
    dvec3 *const vectors[] = {&motion->position,
                              &motion->momentum,
                              &motion->inherited_velocity,
                              &motion->ground_contact.point,
                              &motion->ground_contact.normal,
                              &motion->ground_contact.contact_normal};
    for (size_t i = 0; upright->is_turned && i < KM_COUNT_OF(vectors); i++)
        *vectors[i] = turn(upright, *vectors[i]);
}

// After a teleport no body yields, so the player is moved out of them all.
static void prepare_cache(km_player *player, const km_player_motion *motion, bool continuing) {
    km_obstacle_cache *cache = &player->cache;
    const km_player_def *def = &player->def;
    cache->upright = km_upright_for(motion->up);
    cache->has_body = def->pushes;
    cache->yielding_mass = def->pushes && !def->physical ? INFINITY : def->mass;
    cache->yielding_mass = continuing ? cache->yielding_mass : 0;
    cache->ground_id = motion->ground_contact.found ? motion->ground_contact.id : KM_NONE;
    cache->capsule = (km_query_shape){player->capsules[motion->crouching], MAT3_IDENTITY};
}

// Does all of a move that is in the player's own space, and leaves `motion` in the world's again.
static void move_upright(km_player *player, move *m, km_player_motion *motion, double seconds,
                         bool continuing) {
    const km_upright *upright = &player->cache.upright;
    dvec3 struck = DVEC3_ZERO;
    const bool is_struck = m->skids && km_take_blows(player, motion, &struck);
    turn_motion(motion, upright, upright_from_world);
    const dvec3 start = m->mover.position = motion->position;
    m->mover.ground_contact = motion->ground_contact;
    m->momentum = leveled(upright, motion->momentum);
    if (continuing && !km_ride_platforms(player, &m->mover, seconds, &m->state)) {
        m->momentum = d3_add(m->momentum, motion->inherited_velocity);
        motion->inherited_velocity = DVEC3_ZERO;
    }
    if (m->mover.ground_contact.found)
        use_ground_effects(m, motion->wants_to_drop);
    dvec3 inherited = upright_to_world(upright, motion->inherited_velocity);
    const bool was_grounded = m->mover.ground_contact.found;
    run_substeps(player, m, motion, seconds);
    KM_ASSERT(player->cache.filter.count == 0 && !player->cache.invert_filter);

    motion->position = m->mover.position;
    motion->momentum = m->momentum;
    motion->ground_contact = m->mover.ground_contact;
    motion->wants_to_drop = false;
    km_set_anchors(player, motion);
    if (player->def.world)
        km_find_sensor_events(player, continuing ? start : motion->position, motion->position,
                              &m->state);
    turn_motion(motion, upright, upright_to_world);
    motion->position = bounds_clamp(
        bounds_pad((km_bounds){DVEC3_ZERO, DVEC3_ZERO}, KM_MAX_POSITION), motion->position);
    m->state.ground_velocity =
        v3_from(upright_to_world(upright, d3_from(m->state.ground_velocity)));
    if (is_struck) {
        motion->momentum = d3_add_scaled(struck, d3_from(motion->up), -m->gravity * seconds);
        motion->inherited_velocity = inherited = DVEC3_ZERO;
    }
    if (m->skids && !was_grounded && motion->ground_contact.found)
        km_land_physically(player, motion, inherited);
}

km_status km_player_advance(km_player *player, km_player_motion motion, dvec3 velocity,
                            double seconds, bool continuing, km_error *error) {
    km_obstacle_cache *cache = &player->cache;
    KM_TRY(begin_search(player, error));
    motion.crouching |= player->wants_to_crouch;
    prepare_cache(player, &motion, continuing);
    move m = {.mover = {.cache = cache, .settings = &player->settings},
              .velocity = leveled(&cache->upright, upright_from_world(&cache->upright, velocity)),
              .gravity = player->def.gravity,
              .skids = player->def.physical && continuing,
              .state = {.size = sizeof(km_player_state), .body = player->state.body}};
    const dvec3 start = motion.position;
    move_upright(player, &m, &motion, seconds, continuing);
    m.state.hit_wall = m.mover.wall_count > 0;
    m.state.velocity =
        seconds > 0 ? v3_from(d3_scale(d3_sub(motion.position, start), 1 / seconds)) : VEC3_ZERO;
    km_report_motion(player, &motion, &m.state);
    if (cache->search.out_of_memory ||
        (player->def.pushes && !km_move_player_body(player, &m.mover, &motion, continuing)))
        return KM_NO_MEMORY(error, "player");

    // Nothing can fail from here on.
    if (player->def.pushes)
        km_push_bodies(player, &m.mover, velocity, seconds);
    player->motion = motion;
    player->state = m.state;
    km_report_touches(player, &m.mover);
    KM_SWAP(player->platforms[0], player->platforms[1]);
    KM_SWAP(player->events[0], player->events[1]);
    KM_SWAP(player->sensors[0], player->sensors[1]);
    return KM_OK;
}
