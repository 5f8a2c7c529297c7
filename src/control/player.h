// What a km_player holds, and the calls between the files that work on it.
#ifndef KM_CONTROL_PLAYER_H
#define KM_CONTROL_PLAYER_H

#include "control/walker.h"
#include "kinemesh/player.h"

// A point that is fixed to a thing, to see at the next move how far that has gone.
typedef struct km_marker {
    uint32_t id, instance;
    uint64_t handle; // of the object or collider, since ids are used again; 0 if it is gone
    dvec3 local, world;
} km_marker;

typedef KM_ARRAY(km_marker) km_markers;

// All that one move hands on to the next. A move works on a copy, so one that fails changes
// nothing.
typedef struct km_player_motion {
    dvec3 position, momentum;
    // The velocity of the ground that it has left. In a cabin that goes on with it, that is the
    // frame in which walls stop its momentum.
    dvec3 drift;
    km_footing footing;
    km_marker underfoot, beside; // on the ground, the second a metre along +X
    bool crouching;
} km_player_motion;

struct km_player {
    km_allocator allocator;
    km_player_def def;
    km_gait gait;
    km_shape *capsules[2]; // standing and crouching
    bool wants_to_crouch;
    km_player_motion motion;
    km_player_state state;
    km_nearby nearby;

    // Each pair is the last move's, and room for the next one's.
    km_markers movers[2];
    km_event_array events[2];
    km_event_array sensors[2]; // those that it is in, as their enter events
};

// player_move.c. Without `continuing`, it has just been put there.
km_status km_player_advance(km_player *player, km_player_motion motion, dvec3 velocity,
                            double seconds, bool continuing, km_error *error);

// ride.c

// Goes with the ground and is pushed by what has moved. Fills in the ground's velocity and turn.
// Returns false, without having gone by its drift, if that is no longer a frame worth keeping.
bool km_ride(const km_player *player, km_walker *walker, double seconds, km_player_state *state);
bool km_marker_is_lost(const km_player *player, const km_marker *marker);
// Marks the ground and what may move nearby.
void km_set_markers(km_player *player, km_player_motion *motion);

// player_world.c

km_status km_make_follower(km_player *player, km_error *error);
// Fills in the second of `events` and of `sensors`.
void km_sense(km_player *player, dvec3 from, dvec3 to);
// False if there is no memory, and then nothing has changed.
bool km_lead_follower(km_player *player, const km_player_motion *motion, bool continuing);
void km_shove(km_player *player, const km_walker *walker, dvec3 velocity, double seconds);

#endif
