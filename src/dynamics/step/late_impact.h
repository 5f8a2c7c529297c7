// Finishing a step from an impact that the solver did not see.
#ifndef KM_DYNAMICS_STEP_LATE_IMPACT_H
#define KM_DYNAMICS_STEP_LATE_IMPACT_H

#include "dynamics/world.h"

// Whether a body has a joint that is not idle.
bool km_is_jointed(const km_world *world, const km_body_record *body);

// Whether bodies go no further than their impacts in a round, which is counted from 0.
static inline bool km_round_stops(int round) {
    return round >= KM_CCD_MAX_ROUNDS - KM_CCD_STOPPING_ROUNDS;
}

// Gives the bodies of an impact new motions for the rest of the step, moves them to the end of
// those, and lists them in `redirected`.
void km_resolve_late_impact(km_world *world, const km_late_impact *late, int round);

#endif
