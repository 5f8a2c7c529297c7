// Playing a scene's animations as --play asks, and running it to --at.
#ifndef KINEMESH_CLI_COMMON_PLAYBACK_H
#define KINEMESH_CLI_COMMON_PLAYBACK_H

#include "simulation.h"

// Plays those that are named, or with no --play those that move a kinematic body.
bool start_animations(simulation *sim);

// Steps the scene for --at.
bool run_to_start_time(simulation *sim);

// Each animation's name, duration, and whether it repeats and is playing. NULL if there is no
// memory.
json_t *animations_json(const simulation *sim);

#endif
