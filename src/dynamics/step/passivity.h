// Keeping the solver from doing net work on an island that nothing drives.
#ifndef KM_DYNAMICS_STEP_PASSIVITY_H
#define KM_DYNAMICS_STEP_PASSIVITY_H

#include "dynamics/world.h"

// Notes a dynamic body's energy, once it has been loaded into the solver.
void km_open_energy_account(const km_body_record *body, const km_solver_body *loaded,
                            km_body_schedule *schedule);

// Slows the solver's bodies in each island that it has given more energy than it lately took, and
// sets every island's credit.
void km_settle_energy_accounts(km_world *world);

#endif
