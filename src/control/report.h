// What a move tells the game: the player's state, and what it touched.
#ifndef KM_CONTROL_REPORT_H
#define KM_CONTROL_REPORT_H

#include "control/player.h"

// Fills in the state's pose and ground from a motion, which is in the world's space.
void km_report_motion(const km_player *player, const km_player_motion *motion,
                      km_player_state *state);

// Lists the player's touches from its state's ground, and from the mover that has just finished.
void km_report_touches(km_player *player, const km_mover *mover);

#endif
