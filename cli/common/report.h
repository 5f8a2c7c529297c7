// A verb's errors, warnings and JSON result.
#ifndef KINEMESH_CLI_COMMON_REPORT_H
#define KINEMESH_CLI_COMMON_REPORT_H

#include "simulation.h"

// Advice for a scene that has no bodies.
extern const char no_bodies_hint[];

// Sets the simulation's error to the message, after the file's path, and returns false. The message
// may be the error's own.
bool fail(simulation *sim, const char *message);

// Prints a warning and keeps it for the JSON result. Fails under --strict.
bool warn(simulation *sim, km_warning_code code, const char *message);

// Prints advice, which is never a refusal, and keeps it likewise. Takes over the reference to it.
void add_note(simulation *sim, json_t *text);

// Warns of each of the scene's warnings, and clears them from the scene.
bool report_scene_warnings(simulation *sim);

// Prints a JSON object with `warnings` added, and any `warningCodes` and `notes`. Takes over the
// reference to the object, which is NULL if making it ran out of memory.
bool print_report(simulation *sim, json_t *report);

// Adds the same fields and the closing brace to an object that the caller has been printing.
void finish_streamed_report(const simulation *sim);

#endif
