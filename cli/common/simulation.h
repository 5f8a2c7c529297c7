// What every verb starts from: a loaded file, with its bodies in a world.
//
// Throughout the command line, a function that takes a simulation and returns false has put the
// cause in its `error`.
#ifndef KINEMESH_CLI_COMMON_SIMULATION_H
#define KINEMESH_CLI_COMMON_SIMULATION_H

#include "options.h"

#include <kinemesh/io.h>
#include <kinemesh/kinemesh.h>

#include <jansson.h>

// A body, with the name and instance number by which the user knows it.
typedef struct named_body {
    const char *name; // owned by the scene
    uint32_t instance;
    bool numbered; // one of several instances, so tables show the number
    km_body body;
    km_body_type type;
} named_body;

typedef struct simulation {
    const options *options;
    km_pool *pool;
    km_file *file;
    km_scene *scene; // owned by the file
    km_world *world;
    json_t *warnings, *warning_codes; // two lists of strings, in step
    json_t *notes;
    named_body *bodies; // in the order of the scene's objects
    size_t body_count;
    bool animated; // an animation has been started
    km_error error;
} simulation;

// Loads the file and makes its bodies. `sim` starts zeroed but for its options, and must be closed
// even after a failure.
bool open_simulation(simulation *sim);
void close_simulation(simulation *sim);

// Rebuilds `bodies` from the scene, after bodies have been added.
bool list_bodies(simulation *sim);

// Names one instance of an object. Its `body` is zero if it has none.
named_body named_body_of(const simulation *sim, km_object object, uint32_t instance);

// A new table cell, such as "crate" or "crate[3]".
json_t *name_cell(const named_body *named);

// "static", "kinematic" or "dynamic".
const char *body_type_name(km_body_type type);

#endif
