// `kinemesh check`.
#ifndef KINEMESH_CLI_COMMANDS_CHECK_H
#define KINEMESH_CLI_COMMANDS_CHECK_H

#include "../common/simulation.h"

// Runs the scene, and lists its problems. Under --strict it fails if there is any.
bool check_command(simulation *sim);

#endif
