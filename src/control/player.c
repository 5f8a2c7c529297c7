// The player's public calls: creating and destroying one, checking input, and reading its state.
#include "control/player.h"

#include "base/tuning.h"
#include "control/player_move.h"
#include "control/pushing.h"
#include "dynamics/step/step.h"
#include "scene/graph/tree_cache.h"

// The documented limit on `max_slope` of 89°, with room for the rounding of a float.
#define MAX_SLOPE (89.001 * KM_PI / 180)

static km_status read_up(vec3 *up, km_error *error) {
    KM_TRY(km_check_vector(*up, KM_MAX_QUANTITY, "player: up", error));
    *up = v3_from(d3_normalize(d3_from(*up)));
    return v3_length_sq(*up) > 0 ? KM_OK
                                 : KM_INVALID(error, "player: up is zero; it must be a direction");
}

static km_status check_def(km_player_def *def, km_error *error) {
    if (def->physical && !def->world)
        return KM_INVALID(error, "player: physical is set, but it has no world");
    def->pushes |= def->physical;
    KM_TRY(read_up(&def->up, error));
    if (!def->scene && !def->world)
        return KM_INVALID(error, "player: it has neither a scene nor a world");
    if (def->pushes && !def->world)
        return KM_INVALID(error, "player: pushes is set, but it has no world");
    if (def->scene && def->world && def->scene->body_count > 0 && def->scene->world != def->world)
        return KM_INVALID(error, "player: its scene has its bodies in another world");
    KM_TRY(km_check_position(def->position, "player: position", error));
    KM_TRY(km_check_range(def->radius, 0.01f, 100, "player: radius", error));
    KM_TRY(km_check_range(def->height, 2 * def->radius, 1000, "player: height", error));
    if (def->crouch_height != 0)
        KM_TRY(km_check_range(def->crouch_height, 2 * def->radius, def->height,
                              "player: crouch_height", error));
    KM_TRY(km_check_range(def->step_height, 0, 1000, "player: step_height", error));
    KM_TRY(km_check_range(def->max_slope, 0, MAX_SLOPE, "player: max_slope", error));
    KM_TRY(km_check_range(def->gravity, 0, KM_MAX_GRAVITY, "player: gravity", error));
    KM_TRY(km_check_range(def->mass, def->physical ? KM_MIN_MASS : 0, KM_MAX_MASS, "player: mass",
                          error));
    return km_check_range(def->push_force, 0, KM_MAX_QUANTITY, "player: push_force", error);
}

static km_mover_settings mover_settings_of(const km_player_def *def) {
    double sine, cosine;
    km_sincos(def->max_slope + KM_MOVER_SLOPE_TOLERANCE, &sine, &cosine);
    return (km_mover_settings){def->radius, def->step_height, cosine, sine / cosine};
}

// Makes a new player's capsules and body, and places it. km_player_destroy cleans up after a
// failure.
static km_status set_up(km_player *player, km_error *error) {
    const km_player_def *def = &player->def;
    const float heights[2] = {def->height,
                              def->crouch_height > 0 ? def->crouch_height : 0.6f * def->height};
    for (int i = 0; i < 2; i++)
        KM_TRY(km_shape_create_capsule(&player->allocator, def->radius,
                                       maxf(heights[i] - 2 * def->radius, 0), &player->capsules[i],
                                       error));
    if (def->pushes)
        KM_TRY(km_create_player_body(player, error));
    return km_player_set_position(player, def->position, error);
}

km_status km_player_create(const km_player_def *given, km_player **player, km_error *error) {
    km_player_def def = km_player_def_default(NULL, NULL);
    KM_REQUIRE(player, "player: the place for the result", error);
    KM_TRY(km_read_def(&def, given, "player", error));
    KM_TRY(check_def(&def, error));
    const km_allocator *allocator = def.scene ? &def.scene->allocator : &def.world->allocator;
    km_player *made = KM_NEW(allocator, km_player);
    if (!made)
        return KM_NO_MEMORY(error, "player");
    made->allocator = *allocator;
    made->def = def;
    made->motion.up = def.up;
    made->settings = mover_settings_of(&def);
    km_status status = set_up(made, error);
    if (status == KM_OK)
        *player = made;
    else
        km_player_destroy(made);
    return status;
}

void km_player_destroy(km_player *player) {
    if (!player)
        return;
    const km_allocator allocator = player->allocator;
    if (player->def.pushes)
        km_body_destroy(player->def.world, player->state.body, NULL);
    for (int i = 0; i < 2; i++) {
        km_shape_release(player->capsules[i]);
        km_free(&allocator, player->platforms[i].items);
        km_free(&allocator, player->events[i].items);
        km_free(&allocator, player->sensors[i].items);
    }
    km_obstacles_free(&player->cache, &allocator);
    km_free(&allocator, player);
}

km_status km_player_move(km_player *player, km_vec3 velocity, double seconds, km_error *error) {
    KM_REQUIRE(player, "player", error);
    KM_TRY(km_check_vector(velocity, KM_MAX_SPEED, "player: velocity", error));
    KM_TRY(km_check_range(seconds, 0, KM_MAX_FRAME, "player: seconds", error));
    KM_TRY(km_player_advance(player, player->motion, d3_from(velocity),
                             mind(seconds, KM_MOVER_MAX_SECONDS), true, error));
    if (player->def.scene) {
        player->def.scene->cache.player_moved = true;
        km_age_trees(player->def.scene);
    }
    return KM_OK;
}

km_status km_player_set_position(km_player *player, km_position position, km_error *error) {
    KM_REQUIRE(player, "player", error);
    KM_TRY(km_check_position(position, "player: position", error));
    km_player_motion motion = {
        .position = position, .up = player->motion.up, .crouching = player->motion.crouching};
    return km_player_advance(player, motion, DVEC3_ZERO, 0, false, error);
}

km_status km_player_set_momentum(km_player *player, km_vec3 momentum, km_error *error) {
    KM_REQUIRE(player, "player", error);
    KM_TRY(km_check_vector(momentum, KM_MAX_SPEED, "player: momentum", error));
    player->motion.momentum = d3_from(momentum);
    player->motion.inherited_velocity = DVEC3_ZERO;
    player->state.momentum = momentum;
    return KM_OK;
}

km_status km_player_jump(km_player *player, float speed, km_error *error) {
    KM_REQUIRE(player, "player", error);
    KM_TRY(km_check_range(speed, 0, KM_MAX_SPEED, "player: speed", error));
    km_player_motion *motion = &player->motion;
    if (!motion->ground_contact.found)
        return KM_OK;
    const km_upright upright = km_upright_for(motion->up);
    dvec3 momentum = upright_from_world(&upright, motion->momentum);
    momentum.y = speed;
    motion->momentum = upright_to_world(&upright, momentum);
    player->state.momentum = v3_from(d3_add(motion->momentum, motion->inherited_velocity));
    return KM_OK;
}

km_status km_player_drop_through(km_player *player, km_error *error) {
    KM_REQUIRE(player, "player", error);
    player->motion.wants_to_drop = true;
    return KM_OK;
}

km_status km_player_set_up(km_player *player, km_vec3 up, km_error *error) {
    KM_REQUIRE(player, "player", error);
    KM_TRY(read_up(&up, error));
    km_player_motion *motion = &player->motion;
    const km_shape *capsule = player->capsules[motion->crouching];
    const float pivot =
        capsule->convex_radius + capsule->half_length * maxf(-v3_dot(up, motion->up), 0);
    player->state.position = motion->position =
        bounds_clamp(bounds_pad((km_bounds){DVEC3_ZERO, DVEC3_ZERO}, KM_MAX_POSITION),
                     d3_offset(motion->position, v3_scale(v3_sub(motion->up, up), pivot)));
    player->state.up = motion->up = up;
    motion->ground_contact.found &=
        d3_dot(motion->ground_contact.normal, d3_from(up)) >= player->settings.max_slope_cosine;
    return KM_OK;
}

km_status km_player_set_crouching(km_player *player, bool crouching, km_error *error) {
    KM_REQUIRE(player, "player", error);
    player->wants_to_crouch = crouching;
    return KM_OK;
}

km_status km_player_set_gravity(km_player *player, float gravity, km_error *error) {
    KM_REQUIRE(player, "player", error);
    KM_TRY(km_check_range(gravity, 0, KM_MAX_GRAVITY, "player: gravity", error));
    player->def.gravity = gravity;
    return KM_OK;
}

float km_player_get_gravity(const km_player *player) { return player ? player->def.gravity : 0; }

km_position km_player_get_position(const km_player *player) {
    return player ? player->state.position : DVEC3_ZERO;
}

km_status km_player_get_state(const km_player *player, km_player_state *state, km_error *error) {
    KM_REQUIRE(player, "player", error);
    return km_write_def(&player->state, state, "player state", error);
}

km_status km_player_get_touch(const km_player *player, uint32_t index, km_player_touch *touch,
                              km_error *error) {
    KM_REQUIRE(player, "player", error);
    if (index >= player->state.touch_count)
        return KM_INVALID(error, "player: there is no touch %u; it has %u", index,
                          player->state.touch_count);
    return km_write_def(&player->touches[index], touch, "player: touch", error);
}

km_events km_player_get_events(const km_player *player) {
    if (!player)
        return (km_events){NULL, 0, sizeof(km_event)};
    return (km_events){player->events[0].items, player->events[0].count, sizeof(km_event)};
}
