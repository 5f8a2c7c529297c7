// Moves bodies through one step against their contacts: soft constraints in substeps, after Erin
// Catto's "Solver2D". docs/architecture.md has the mathematics.
//
// Each substep is one pass that pushes overlaps out, and only the last is followed by a pass that
// takes the push's energy back. Relaxing after every substep lost: for the same work there are half
// as many substeps, and the stiffness that is stable goes as the square of their number.
#ifndef KM_DYNAMICS_SOLVER_SOLVER_H
#define KM_DYNAMICS_SOLVER_SOLVER_H

#include "base/crew.h"
#include "dynamics/body.h"
#include "dynamics/contact.h"
#include "dynamics/solver/ties.h"

enum { KM_SUBSTEPS = 8 };

// Angular parts are scaled by the root of the inertia, so that a constraint needs one vector for
// each body both to read its spin and to change it.
typedef struct km_row {
    vec3 linear;
    float dynamic; // in a velocity, 1 if impulses turn it; else 0
    vec3 angular;
    float padding;
} km_row;

typedef struct km_solver_body {
    km_row velocity;
    km_row motion; // so far this step
    km_row push;   // what gravity and forces add in a substep
    km_row
        carried; // what contacts added in the last substep, or were found to add in the last step
    struct {
        vec3 angular;
        float linear;
    } response[3];      // km_response, a column at a time
    uint32_t colors[3]; // those that it has in each group: other bodies, scenery and ties
    uint32_t first_tie; // a link, among those that have locks
} km_solver_body;

// A spring and damper, as the numbers that a substep multiplies by.
typedef struct km_softness {
    float push_rate, mass_scale, impulse_scale;
} km_softness;

typedef struct km_job {
    km_manifold *manifold;
    uint32_t rows[2];
    uint32_t bucket;
} km_job;

// No dynamic body is in a batch twice. Spare lanes repeat the last.
typedef struct km_batch {
    void *manifolds[KM_BATCH];
    void *bodies[2][KM_BATCH];
    uint32_t count;
    uint32_t point_count; // 1, 2 or 4: enough for any lane
    bool on_scenery;      // no lane's A is dynamic
    bool a_is_static;     // nor moving
} km_batch;

struct km_solver;

// The same source, compiled for one instruction set.
typedef struct km_kernel {
    const char *name;
    size_t bytes_per_batch;
    void (*solve)(struct km_solver *solver);
    float (*measure)(km_tie *joint, km_axis axis); // in its stance
} km_kernel;

const km_kernel *km_kernel_128(void);
const km_kernel *km_kernel_avx2(void);

enum {
    KM_COLORS = 32,
    KM_SIZES = 3, // manifolds of one point, two, and more
    KM_BUCKETS = 2 * (KM_COLORS + 1) * KM_SIZES
};

// Runs of batches that may be solved in any order, unless they are an overflow's.
typedef struct km_colors {
    struct {
        uint32_t first, count;
        bool overflow;
    } runs[2 * (KM_COLORS + 1)];
    uint32_t count;
} km_colors;

static inline void colors_add_batch(km_colors *colors, uint32_t batch, bool new_color,
                                    bool overflow) {
    if (new_color) {
        colors->runs[colors->count].first = batch;
        colors->runs[colors->count].count = 0;
        colors->runs[colors->count++].overflow = overflow;
    }
    colors->runs[colors->count - 1].count++;
}

typedef struct km_solver {
    const km_kernel *kernel;
    float substep;
    km_softness softness[2]; // between dynamic bodies, and on scenery
    km_softness tie_softness;

    KM_ARRAY(km_solver_body) bodies; // row 0 stands for all that is static or asleep
    KM_ARRAY(km_job) jobs;
    KM_ARRAY(km_tie) ties;
    km_keys tie_keys;
    KM_ARRAY(km_tie_batch) tie_batches;
    KM_ARRAY(km_lock) locks;
    km_indices order, run;
    KM_ARRAY(km_batch) batches;
    KM_ARRAY(char) constraints; // the kernel's own
    uint32_t bucket_counts[KM_BUCKETS];
    km_colors contact_colors, tie_colors;
    km_crew *crew;
} km_solver;

void km_solver_init(km_solver *solver, km_simd simd, float time_step);
void km_solver_free(km_solver *solver, const km_allocator *allocator);

// A step is: reserve, begin, fill in the bodies, add each manifold and tie, run. `crowding` is the
// sum of solver_crowding over the dynamic bodies.
bool km_solver_reserve(km_solver *solver, const km_allocator *allocator, uint32_t body_count,
                       uint32_t manifold_count, uint32_t crowding, uint32_t tie_count);
void km_solver_begin(km_solver *solver, uint32_t body_count);
void km_solver_add(km_solver *solver, km_manifold *manifold, uint32_t point_count, uint32_t row_a,
                   uint32_t row_b, bool a_is_dynamic);
// It has its bodies and colour, and the caller fills in the rest.
km_tie *km_solver_add_tie(km_solver *solver, uint32_t row_a, uint32_t row_b);
void km_solver_run(km_solver *solver, km_crew *crew);

// Colours run out only at a body that holds half of them, so this bounds how many of a body's
// manifolds need a batch to themselves.
static inline uint32_t solver_crowding(uint32_t manifold_count) {
    return maxu(manifold_count, KM_COLORS / 2) - KM_COLORS / 2;
}

// KM_NONE wraps round to row 0.
static inline uint32_t solver_row_of(uint32_t awake_index) { return awake_index + 1; }

static inline void solver_body_init(km_solver_body *body, const km_response *response, vec3 linear,
                                    vec3 scaled_angular, bool dynamic) {
    const km_row zero = {.dynamic = 0};
    body->velocity = (km_row){linear, dynamic ? 1.0f : 0.0f, scaled_angular, 0};
    body->motion = body->push = body->carried = zero;
    body->response[0].angular = response->angular.x;
    body->response[1].angular = response->angular.y;
    body->response[2].angular = response->angular.z;
    for (int axis = 0; axis < 3; axis++)
        body->response[axis].linear = v3_at(response->linear, axis);
    body->colors[0] = body->colors[1] = body->colors[2] = 0;
    body->first_tie = KM_NONE;
}

static inline vec3 solver_body_unscale(const km_solver_body *body, vec3 scaled) {
    mat3 angular = {body->response[0].angular, body->response[1].angular,
                    body->response[2].angular};
    return mat3_apply(&angular, scaled);
}

static inline vec3 solver_inverse_mass(const km_solver_body *body) {
    return v3(body->response[0].linear, body->response[1].linear, body->response[2].linear);
}

static inline bool solver_body_in_contact(const km_solver_body *body) {
    return (body->colors[0] | body->colors[1] | body->colors[2]) != 0;
}

#endif
