// A physical player. Its capsule is a dynamic body, so the solver has it bear on the ground and
// trade momentum with what hits it. Each move reads what the world did to the capsule, and then
// puts that back where the player is. Everything here is in the world's space.
#ifndef KM_CONTROL_WEIGHT_H
#define KM_CONTROL_WEIGHT_H

#include "control/player.h"

// Begins a move by taking the blows that the capsule has had since the last. On the ground they are
// added to the momentum. In the air they wait until the move's end, since the player has yet to go
// where the capsule met them: it then returns true, with the velocity that they leave.
bool km_take_blows(const km_player *player, km_player_motion *motion, dvec3 *velocity);

// Makes the momentum of a player that has just landed relative to its ground. `inherited` is the
// inherited velocity that it had in the air.
void km_land_physically(const km_player *player, km_player_motion *motion, dvec3 inherited);

// Ends a move by giving the capsule the player's pose, velocity and weight.
void km_hand_over_weight(const km_player *player, const km_mover *mover, km_player_motion *motion,
                         km_pose pose);

#endif
