// A world holds bodies and simulates them. Only one thread may change it at a time. While none
// does, any number may call the functions that take it as const.
#ifndef KINEMESH_WORLD_H
#define KINEMESH_WORLD_H

#include "tasks.h"

typedef struct km_world km_world;

// Which SIMD instructions the solver uses. Every choice gives identical results.
typedef enum km_simd {
    KM_SIMD_WIDEST, // AVX2 where the processor has it
    KM_SIMD_128     // SSE2, NEON or wasm SIMD
} km_simd;

enum { KM_MAX_HANDLE_TAG = 16383 };

typedef struct km_world_def {
    uint32_t size;
    const km_allocator *allocator;
    km_vec3 gravity;       // m/s²; default (0, -9.81, 0)
    double time_step;      // seconds, from 1e-5 to 1; default 1/60
    uint32_t max_steps;    // most steps that one km_world_update takes; default 4
    float hit_speed;       // m/s; a slower impact gives no KM_CONTACT_HIT; default 1
    bool sleep;            // bodies at rest for half a second go to sleep; default true
    km_simd simd;          // default KM_SIMD_WIDEST
    const km_tasks *tasks; // threads for its steps; default NULL
    // From 1 to KM_MAX_HANDLE_TAG. Worlds with the same tag that are given the same calls return
    // the same handles, on any machine and after any rollback. Default 0: the world takes a fresh
    // tag, so that other worlds refuse its handles.
    uint32_t handle_tag;
} km_world_def;

static inline km_world_def km_world_def_default(void) {
    km_world_def def = {
        sizeof(km_world_def), NULL, {0, -9.81f, 0}, 1.0 / 60, 4, 1, true, KM_SIMD_WIDEST, NULL, 0};
    return def;
}

// Creates an empty world. A NULL definition means the defaults.
KM_API km_status km_world_create(const km_world_def *def, km_world **world, km_error *error);

// Frees the world with all that it holds. Accepts NULL.
KM_API void km_world_destroy(km_world *world);

// Advances by one time step. It allocates only when there are more contacts than ever before, and
// if that fails, nothing has moved. The same holds for KM_LIMIT_PASSED, which means that hundreds
// of bodies are in one place.
KM_API km_status km_world_step(km_world *world, km_error *error);

// Call once a frame with the seconds that have passed. Takes the whole steps that fit and keeps the
// remainder, which km_body_get_drawn_pose interpolates by. Time beyond `max_steps` is dropped, so
// a slow machine sees slow motion and never falls further behind. If a step fails, the steps before
// it are kept.
KM_API km_status km_world_update(km_world *world, double seconds, km_error *error);

// Clamps a frame's seconds to what km_world_update would simulate. Use the result for players and
// the game's own animation too, or on a slow machine they outrun the world.
KM_API double km_world_limit_frame(const km_world *world, double seconds);

// Gravity in m/s². Setting it wakes every body.
KM_API km_status km_world_set_gravity(km_world *world, km_vec3 gravity, km_error *error);
KM_API km_vec3 km_world_get_gravity(const km_world *world);

// When a body sleeps. Bodies that touch or are jointed sleep once all of them may.
typedef struct km_sleep_threshold {
    // m/s. A body whose surface is slower than this is at rest. With 0, the default, rest is told
    // from slow motion by how far the body goes.
    float speed;
    float time; // seconds at rest before it sleeps, or INFINITY for never; 0 for the default, 0.5
} km_sleep_threshold;

// Sets the threshold of the bodies that have none of their own, and wakes every body.
KM_API km_status km_world_set_sleep_threshold(km_world *world, km_sleep_threshold threshold,
                                              km_error *error);
KM_API km_sleep_threshold km_world_get_sleep_threshold(const km_world *world);

// The seconds that one step simulates.
KM_API double km_world_get_time_step(const km_world *world);

// Steps taken since the world was made.
KM_API uint64_t km_world_get_step_count(const km_world *world);

// A hash of every body's pose, velocity and sleep state. The same calls give the same hash on every
// platform.
KM_API uint64_t km_world_get_hash(const km_world *world);

// The solver's instruction set: "avx2", "sse2", "neon", "wasm" or "scalar".
KM_API const char *km_world_get_simd_name(const km_world *world);

#endif
