// How a player that `pushes` moves dynamic bodies: with a capsule that follows it, and
// with impulses on the bodies that it walks into.
#ifndef KM_CONTROL_PUSHING_H
#define KM_CONTROL_PUSHING_H

#include "control/player.h"

// Makes the capsule, as the state's `body`.
km_status km_create_player_body(km_player *player, km_error *error);

// Sends the capsule to where a move has ended, or teleports it there if
// the move is not `continuing`. Returns false, having changed nothing, if there is no memory.
bool km_move_player_body(km_player *player, const km_mover *mover, km_player_motion *motion,
                         bool continuing);

// Pushes each dynamic body among the mover's walls towards the player's `velocity` in the world,
// with no more than the player's `push_force`.
void km_push_bodies(km_player *player, const km_mover *mover, dvec3 velocity, double seconds);

#endif
