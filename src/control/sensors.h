// A player's sensor events.
#ifndef KM_CONTROL_SENSORS_H
#define KM_CONTROL_SENSORS_H

#include "control/player.h"

// Fills in `events[1]` and `sensors[1]` for a capsule whose lowest point went straight from `from`
// to `to`. With no memory, it sets `out_of_memory` in the search of the player's obstacle cache.
// It also fills in the state's fluid.
void km_find_sensor_events(km_player *player, dvec3 from, dvec3 to, km_player_state *state);

#endif
