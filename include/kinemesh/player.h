// A player: a character controller with an upright capsule, which walks on a scene's drawn meshes,
// a world's colliders, or both. Every move is swept, so it never tunnels at any speed. Lengths are
// in metres. Up, down and height are along the player's own up, which is +Y unless it is set.
//
// Each frame, update the scene or world and then move the player. A move counts as a change to
// both, so no query may run at the same time.
#ifndef KINEMESH_PLAYER_H
#define KINEMESH_PLAYER_H

#include "events.h"
#include "query.h"

typedef struct km_player km_player;

typedef struct km_player_def {
    uint32_t size;
    // What the player collides with. Either may be NULL. Both must outlive the player, as must the
    // world that holds the scene's bodies. Given both, it collides with the scene's meshes and with
    // the colliders that were not made from them. Sensors and pushing need a world.
    km_scene *scene;
    km_world *world;
    km_position position; // of the capsule's lowest point
    float radius;         // default 0.3
    float height;         // overall, so at least twice the radius; default 1.8
    float crouch_height;  // default 0: 60% of the height, but at least twice the radius
    float step_height;    // the highest step that it walks up or down; default 0.45
    float max_slope;      // radians, up to 89°; steeper ground is a wall; default 45°
    float gravity;        // m/s², downwards; default 9.81
    // The default sets every bit of both masks, which collides with everything whatever its filter.
    km_filter filter;
    // Of the scene's objects, collide only with this one and its descendants. Default zero: all.
    km_object within;
    float mass; // kg; a lighter body never pushes the player; default 80
    // If true, a kinematic capsule follows the player and blocks bodies, and the player pushes the
    // bodies that it walks into. Default false: the player has no effect on bodies.
    bool pushes;
    float push_force; // N, the most that it pushes a body with; default 500
    // The player passes through what this refuses, such as its own avatar, and sensors that it
    // refuses give no events.
    km_custom_filter custom_filter;
    km_vec3 up; // of any length but zero; default +Y
    // If true, it `pushes`, and its capsule is a dynamic body of its `mass`. It weighs on what it
    // stands on, and what hits it throws it. Default false.
    bool physical;
} km_player_def;

static inline km_player_def km_player_def_default(km_scene *scene, km_world *world) {
    km_player_def def = {sizeof(km_player_def),
                         scene,
                         world,
                         {0, 0, 0},
                         0.3f,
                         1.8f,
                         0,
                         0.45f,
                         0.78539816f,
                         9.81f,
                         {UINT32_MAX, UINT32_MAX},
                         {0},
                         80,
                         false,
                         500,
                         {NULL, NULL},
                         {0, 1, 0},
                         false};
    return def;
}

// The player as its last move left it.
typedef struct km_player_state {
    uint32_t size;
    km_position position; // of the capsule's lowest point
    km_vec3 velocity;     // m/s in world space: how far it really went, over the move's time
    km_vec3 momentum;     // see km_player_set_momentum
    float height;
    bool crouching; // stays true until there is room to stand
    bool grounded;
    bool hit_wall, hit_ceiling;
    bool squeezed; // it was crushed, or deep inside something, with no short way out
    km_body body;  // the capsule, or zero without `pushes`

    // What the player stands on, identified as in a km_hit. All are zero unless it is grounded.
    km_object ground_object;
    uint32_t ground_instance;
    km_body ground_body;
    km_collider ground_collider;
    km_position ground_point;
    km_vec3 ground_normal;
    km_vec3 ground_velocity;
    float ground_turn; // radians that the ground turned about up; add it to your heading

    km_collider fluid;        // the one that it is deepest in, or zero
    float fluid_depth;        // metres from that fluid's surface down to the player's feet
    km_vec3 fluid_velocity;   // m/s
    uint32_t ground_material; // see km_shape_create_with_materials
    uint32_t touch_count;     // see km_player_get_touch
    km_vec3 up;               // of unit length
} km_player_state;

static inline km_player_state km_player_state_default(void) {
    km_player_state state = {sizeof(km_player_state),
                             {0, 0, 0},
                             {0, 0, 0},
                             {0, 0, 0},
                             0,
                             false,
                             false,
                             false,
                             false,
                             false,
                             {0},
                             {0},
                             0,
                             {0},
                             {0},
                             {0, 0, 0},
                             {0, 0, 0},
                             {0, 0, 0},
                             0,
                             {0},
                             0,
                             {0, 0, 0},
                             0,
                             0,
                             {0, 1, 0}};
    return state;
}

// Something that the player stood on, ran into or was pushed by, identified as in a km_hit.
typedef struct km_player_touch {
    uint32_t size;
    uint32_t instance;
    km_object object;
    km_body body;
    km_collider collider;
    km_position point;
    km_vec3 normal; // towards the player
} km_player_touch;

static inline km_player_touch km_player_touch_default(void) {
    km_player_touch touch = {sizeof(km_player_touch), 0, {0}, {0}, {0}, {0, 0, 0}, {0, 0, 0}};
    return touch;
}

// Creates a player, and places it as km_player_set_position does. It uses the scene's allocator, or
// with no scene the world's.
KM_API km_status km_player_create(const km_player_def *def, km_player **player, km_error *error);
// Destroys the player and its capsule. Accepts NULL.
KM_API void km_player_destroy(km_player *player);

// Moves the player through one frame, dropping any time beyond a second. `velocity` is in m/s along
// the world's axes, relative to the ground. Its level part applies in full on slopes and in the
// air. Its upward part is for ladders, swimming and flying, and is usually 0.
KM_API km_status km_player_move(km_player *player, km_vec3 velocity, double seconds,
                                km_error *error);

// Jumps at the next move, at `speed` m/s upwards relative to the ground. Does nothing in the air.
KM_API km_status km_player_jump(km_player *player, float speed, km_error *error);

// Sets the velocity, in m/s, that is added to each move's own. Jumping, falling and leaving a
// moving platform also give momentum. Walls and ceilings absorb it, and landing clears it. A
// physical player skids to a stop instead.
KM_API km_status km_player_set_momentum(km_player *player, km_vec3 momentum, km_error *error);

// Drops through the one-way platform that the player stands on, if it does, at the next move.
KM_API km_status km_player_drop_through(km_player *player, km_error *error);

// Turns the player to a new up, of any length but zero, at once. It pivots on the lower end of its
// capsule, or in a turn of over 90° nearer the middle, so its position changes too.
KM_API km_status km_player_set_up(km_player *player, km_vec3 up, km_error *error);

// The player crouches at the next move, or stands at the first move with headroom. Its feet stay
// where they are.
KM_API km_status km_player_set_crouching(km_player *player, bool crouching, km_error *error);
// The player's own gravity, in m/s² downwards.
KM_API km_status km_player_set_gravity(km_player *player, float gravity, km_error *error);
KM_API float km_player_get_gravity(const km_player *player);

// Teleports the player and clears its momentum, then moves it out of any overlap and checks for
// ground.
KM_API km_status km_player_set_position(km_player *player, km_position position, km_error *error);

// The position of the capsule's lowest point.
KM_API km_position km_player_get_position(const km_player *player);

// Fills in `state`, which must start from km_player_state_default.
KM_API km_status km_player_get_state(const km_player *player, km_player_state *state,
                                     km_error *error);

// Fills in `touch`, which must start from km_player_touch_default, with one of the state's
// `touch_count` things that the last move touched. The ground is first. A restore clears them.
KM_API km_status km_player_get_touch(const km_player *player, uint32_t index,
                                     km_player_touch *touch, km_error *error);

// A KM_SENSOR_ENTER or KM_SENSOR_EXIT for each sensor that the player entered or left in its last
// move or teleport, and both for one that it went right through. Index 0 of an event is the sensor,
// and index 1 is the player's capsule or zero. The list is valid until the next move or
// teleport.
KM_API km_events km_player_get_events(const km_player *player);

#endif
