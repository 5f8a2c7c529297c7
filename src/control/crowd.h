// Players among players. Each is swept against where the others are now, so none walks into another
// and none is pushed. Those that start inside each other part on the level.
#ifndef KM_CONTROL_CROWD_H
#define KM_CONTROL_CROWD_H

#include "control/player.h"

// Moves the mover out of the players that it overlaps, at up to KM_CROWD_PARTING_SPEED, or with no
// `seconds` at once. Returns what is left of `velocity`, which leads into none of them.
dvec3 km_part_from_crowd(const km_player *player, km_mover *mover, dvec3 velocity, double seconds);

// Gives as much of the ground's `carry` as other players allow, and has sweeps pass through them
// until the filter is cleared. They may be about to ride as far, so only one that is overlapped
// already blocks.
dvec3 km_carry_through_crowd(km_mover *mover, dvec3 carry);

#endif
