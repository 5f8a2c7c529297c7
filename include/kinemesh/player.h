// A player: an upright capsule that walks over all that a scene draws, or a world's colliders, or
// both. It is swept and never just placed, so no speed takes it through anything. Up is +Y.
//
// Each frame, update the scene or world and then move the player. A move counts as a change to
// both, so no query may run beside it.
#ifndef KINEMESH_PLAYER_H
#define KINEMESH_PLAYER_H

#include "events.h"
#include "scene.h"

typedef struct km_player km_player;

typedef struct km_player_def {
    uint32_t size;
    // Either may be NULL, and both must outlive it, as must the scene's world. With both, it meets
    // the scene's meshes and the colliders that were not made from them. Sensors and pushing need a
    // world.
    km_scene *scene;
    km_world *world;
    km_position position; // of the capsule's lowest point
    float radius;         // default 0.3
    float height;         // in all, so at least twice the radius; default 1.8
    float crouch_height;  // default 0: 60% of the height, or twice the radius if that is more
    float step_height;    // the most that it steps up, or follows the ground down; default 0.45
    float max_slope;      // radians, up to 89°; steeper ground is a wall; default 45°
    float gravity;        // m/s², downwards; default 9.81
    km_filter filter;     // default all and all, which meets everything, whatever its own filter
    km_object within; // of the scene, it meets only this and what is under it; default zero: all
    float mass;       // kg; a lighter body never pushes it; default 80
    // A kinematic capsule follows it, which bodies cannot pass, and it shoves those that it walks
    // into. Default false: bodies do not feel it.
    bool pushes;
    float push_force; // N, the most that it shoves with; default 500
} km_player_def;

static inline km_player_def km_player_def_default(km_scene *scene, km_world *world) {
    km_player_def def = {
        sizeof(km_player_def),    scene, world, {0, 0, 0}, 0.3f, 1.8f, 0, 0.45f, 0.78539816f, 9.81f,
        {UINT32_MAX, UINT32_MAX}, {0},   80,    false,     500};
    return def;
}

// After the last move.
typedef struct km_player_state {
    uint32_t size;
    km_position position; // of the capsule's lowest point
    km_vec3 velocity;     // how it really went, in the world
    km_vec3 momentum;     // see km_player_set_momentum
    float height;
    bool crouching; // it may be waiting for room to stand
    bool grounded;
    bool hit_wall, hit_ceiling;
    bool squeezed; // it was in an overlap with no short way out
    km_body body;  // the kinematic capsule, if it pushes

    // These are zero unless it is grounded, and are named as in a km_hit.
    km_object ground_object;
    uint32_t ground_instance;
    km_body ground_body;
    km_collider ground_collider;
    km_position ground_point;
    km_vec3 ground_normal;
    km_vec3 ground_velocity;
    float ground_turn; // radians about +Y that the ground took it round by, to add to its heading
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
                             0};
    return state;
}

// It starts as km_player_set_position leaves it, and uses the scene's allocator, else the world's.
KM_API km_status km_player_create(const km_player_def *def, km_player **player, km_error *error);
// Destroys its capsule too. Accepts NULL.
KM_API void km_player_destroy(km_player *player);

// One frame, of which no more than a second counts. `velocity` is relative to the ground, in the
// world's axes. Its x and z are held up and down slopes and in the air; its y is for ladders and
// flying, and is usually 0.
KM_API km_status km_player_move(km_player *player, km_vec3 velocity, double seconds,
                                km_error *error);

// Leaves the ground at the next move, at `speed` m/s upwards from it. In the air it does nothing.
KM_API km_status km_player_jump(km_player *player, float speed, km_error *error);

// Momentum is the velocity that it has besides that of its moves: from jumping, falling, or ground
// that it has left. Walls and ceilings take from it, and landing ends it.
KM_API km_status km_player_set_momentum(km_player *player, km_vec3 momentum, km_error *error);

// Its feet stay where they are. It crouches at the next move, and stands at the first with
// headroom.
KM_API km_status km_player_set_crouching(km_player *player, bool crouching, km_error *error);
KM_API km_status km_player_set_gravity(km_player *player, float gravity, km_error *error);
KM_API float km_player_get_gravity(const km_player *player);

// Teleports it with no momentum, then gets it out of any overlap and finds whether it is grounded.
KM_API km_status km_player_set_position(km_player *player, km_position position, km_error *error);

// Of its lowest point.
KM_API km_position km_player_get_position(const km_player *player);

// Fills in all that `state->size` has room for.
KM_API km_status km_player_get_state(const km_player *player, km_player_state *state,
                                     km_error *error);

// A KM_SENSOR_ENTER or KM_SENSOR_EXIT for each sensor that the last move or teleport took it into
// or out of, and both for one that it went right through. The sensor is first, and second is its
// capsule, or zero. The list lasts until the next.
KM_API km_events km_player_get_events(const km_player *player);

#endif
