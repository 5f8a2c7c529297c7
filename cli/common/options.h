// The parsed command line: the verb, the file and every flag.
#ifndef KINEMESH_CLI_COMMON_OPTIONS_H
#define KINEMESH_CLI_COMMON_OPTIONS_H

#include <kinemesh/base.h>

enum { EXIT_DONE = 0, EXIT_REFUSED = 1, EXIT_USAGE = 2 };

// The largest coordinate that the library accepts in a position, in metres.
#define MAX_COORDINATE 1e9

typedef enum verb {
    VERB_INSPECT,
    VERB_RUN,
    VERB_RAY,
    VERB_WALK,
    VERB_CHECK,
    VERB_EXPORT,
    VERB_RENDER,
    VERB_VIEW,
    VERB_COUNT
} verb;

// A --type or --prefab flag.
typedef struct type_registration {
    char *name, *path; // one allocation, which `name` owns
    bool prefab;
} type_registration;

// Each field holds a flag, in the flag's own units. The struct owns its strings.
typedef struct options {
    verb verb;
    char *path, *output_path, *trace_path, *rays_path;
    bool help, version, json, scenery, strict, no_sleep, only_colliders, push, physical, profile,
        allow_outside_files;
    bool no_colliders, contacts, conventions;
    double scale, rate, seconds, start_time, field_of_view;
    uint32_t threads, drop_count;                       // 0 threads: the library's default
    km_position from, to, direction, velocity, gravity; // x is NaN if the flag was not given
    km_position size;                                   // of the picture, in x and y
    double radius, max_distance, height, step, slope;
    type_registration *registrations;
    size_t registration_count;
    char **played; // each --play
    size_t played_count;
} options;

// Returns false, with the exit status, if there is no verb to run: it has then printed the help,
// the version or a usage error. Call free_options in either case.
bool parse_options(int argc, const char **argv, options *parsed, int *exit_status);
void free_options(options *parsed);

#endif
