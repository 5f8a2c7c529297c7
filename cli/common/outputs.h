// Checking the output files before any work is done.
#ifndef KINEMESH_CLI_COMMON_OUTPUTS_H
#define KINEMESH_CLI_COMMON_OUTPUTS_H

#include "simulation.h"

// Fails if -o or --trace would overwrite the input or each other, or if -o cannot be written, so
// that the user finds out before a long run.
bool check_outputs(simulation *sim);

// Fails if -o and --trace lead to one file. Two spellings of a new file show only once it is there.
bool check_outputs_differ(simulation *sim);

#endif
