// Calming islands that shake from one step to the next.
#ifndef KM_DYNAMICS_STEP_RATTLING_H
#define KM_DYNAMICS_STEP_RATTLING_H

#include "dynamics/world.h"

// Shortens the solved motion of each island that is rattling in place.
void km_calm_rattles(km_world *world);

#endif
