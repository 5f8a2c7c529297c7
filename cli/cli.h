// What the files of the command line share. They use only the public headers.
#ifndef KINEMESH_CLI_H
#define KINEMESH_CLI_H

#include <kinemesh/io.h>
#include <kinemesh/kinemesh.h>

#include <jansson.h>
#include <stdio.h>

enum { EXIT_DONE = 0, EXIT_REFUSED = 1, EXIT_USAGE = 2 };

// Metres from the origin that a place may be.
#define FURTHEST 1e9

typedef struct stage stage;
typedef bool verb(stage *s);

// A --type or --prefab.
typedef struct registration {
    char *name, *path; // one block, which `name` owns
    bool prefab;
} registration;

// The strings are owned.
typedef struct options {
    verb *verb; // NULL for `view`
    char *path, *output_path, *trace_path, *rays_path;
    bool help, version, json, scenery, strict, no_sleep, only_colliders, push, profile,
        allow_outside_files;
    bool no_colliders, contacts;
    double rate, seconds, start_time, field_of_view;
    uint32_t threads, drop_count;
    km_position from, to, direction, velocity;
    km_position size; // in x and y
    double radius, max_distance, height, step, slope;
    registration *registrations;
    size_t registration_count;
} options;

// A body, by what the user knows it as.
typedef struct entry {
    const char *name;
    uint32_t instance;
    bool numbered; // it is one of several instances
    km_body body;
    km_body_type type;
} entry;

// A file with its bodies in a world.
struct stage {
    const options *options;
    km_pool *pool;
    km_file *file;
    km_scene *scene;
    km_world *world;
    json_t *warnings;
    entry *entries;
    size_t entry_count;
    km_error error;
};

extern const char help[];

// options.c. False, with the exit status, if there is nothing more to do.
bool parse_options(int argc, const char **argv, options *parsed, int *exit_status);
void free_options(options *parsed);

// stage.c. Those that return false have put the cause in the stage's error.
extern const char no_bodies_hint[];
bool open_stage(stage *s);
bool list_bodies(stage *s);
entry entry_of(const stage *s, km_object object, uint32_t instance);
void close_stage(stage *s);
bool warn(stage *s, const char *message);
// Passes on, and clears, those that the scene has.
bool take_warnings(stage *s);
bool fail(stage *s, const char *message);
// Takes over the report, adds the warnings, and prints it.
bool print_json(stage *s, json_t *report);

// The verbs.
verb inspect, run, ray, walk, export_scene, render;
// It opens its own stages, and returns the exit status.
int view(const options *o, const char **argv);

// timeline.c
typedef struct timeline {
    void *context;
    bool (*step)(void *context);
    json_t *(*describe)(void *context); // the fields of a line of the trace
    bool (*finish)(void *context);      // may be NULL
} timeline;

bool check_outputs(stage *s);
bool play(stage *s, const timeline *t);
uint64_t step_count(const options *o);
double now_ms(void);

// ray_file.c
typedef struct ray_list {
    km_ray *rays; // the caller frees them, whatever happens
    uint32_t count, room;
} ray_list;

bool read_rays(const char *path, ray_list *list, km_error *error);
// Returns what is wrong with it, or NULL.
const char *make_ray(km_position origin, km_position direction, km_ray *ray);

// drop.c
bool drop_bodies(stage *s);

// values.c
json_t *vector_json(km_vec3 v);
json_t *position_json(km_position p);
json_t *quaternion_json(km_quat q);
json_t *bounds_json(km_bounds bounds);

#define JSON_STYLE (JSON_COMPACT | JSON_ENSURE_ASCII | JSON_REAL_PRECISION(12))

// text.c

// With control characters escaped, so that a name cannot give the terminal orders. Returns how many
// characters that is; a NULL stream only counts.
size_t print_text(FILE *stream, const char *text);
void print_message(const char *path, const char *kind, const char *message);

// `rows` is a list of lists of strings, the first of them the headings.
void print_table(const json_t *rows);
json_t *name_cell(const entry *e);
json_t *triple_cell(double x, double y, double z);

#endif
