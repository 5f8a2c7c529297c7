// The player, a kinematic character controller: what a km_player holds between moves.
#ifndef KM_CONTROL_PLAYER_H
#define KM_CONTROL_PLAYER_H

#include "control/mover.h"
#include "kinemesh/player.h"

// A point fixed to a query target, which shows at the next move how far the target has gone.
typedef struct km_anchor {
    uint32_t id;        // of the query target
    uint32_t instance;  // of the object, if the target is drawn
    uint64_t handle;    // of the object or collider, since ids are reused; 0 if it is gone
    dvec3 local, world; // the point in the target's space, and where that was when it was fixed
} km_anchor;

typedef KM_ARRAY(km_anchor) km_anchors;

// All that one move hands on to the next. A move works on a copy, so one that fails changes
// nothing. It is kept in the world's space, and the copy is turned into the player's own.
typedef struct km_player_motion {
    dvec3 position; // of the capsule's lowest point
    dvec3 momentum; // m/s, from jumping, falling or being launched
    // m/s, inherited from the ground that the player has left. It is kept apart from the momentum
    // so that after a jump in a moving cabin, the walls stop the player in the cabin's frame.
    dvec3 inherited_velocity;
    km_ground_contact ground_contact;
    km_anchor ground_anchor;  // on the ground, at the player's position
    km_anchor heading_anchor; // a metre to the side of that, to measure the ground's turn
    vec3 up;                  // of unit length
    // Of a physical player: its capsule's velocity and its ground's, as the last move left them.
    vec3 body_velocity, footing_velocity;
    bool crouching;
    bool wants_to_drop; // through the one-way platform underfoot
} km_player_motion;

struct km_player {
    km_allocator allocator;
    km_player_def def;
    km_mover_settings settings;
    km_shape *capsules[2]; // standing and crouching
    bool wants_to_crouch;
    km_player_motion motion;
    km_player_state state;
    km_player_touch touches[1 + KM_MAX_WALLS + KM_MAX_GRAZES];
    km_obstacle_cache cache;

    // Double buffers: [0] is from the last move, and the next move fills [1] and then swaps them.
    km_anchors platforms[2]; // on the nearby targets that may move, other than the ground
    km_event_array events[2];
    km_event_array sensors[2]; // the sensors that the player is in, as their enter events
};

#endif
