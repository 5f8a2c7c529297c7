// The constraint solver: soft constraints in substeps, after Erin Catto's "Solver2D".
// docs/solver.md has the mathematics.
//
// Each substep is one pass with position bias, and only the last is followed by a relax pass that
// takes the bias's energy back. Relaxing after every substep is worse: the same work buys half as
// many substeps, and the stiffness that is stable goes as the square of their number.
#ifndef KM_DYNAMICS_SOLVER_SOLVER_H
#define KM_DYNAMICS_SOLVER_SOLVER_H

#include "dynamics/solver/joint/composites.h"
#include "dynamics/solver/region.h"

// The entry points of kernel.h, as compiled for one instruction set.
typedef struct km_kernel {
    const char *name;
    size_t bytes_per_batch;
    size_t (*node_batch_bytes)(uint32_t joint_count, uint32_t row_count);
    void (*solve)(km_solver_region *region);
    float (*measure_coordinate)(const km_joint_record *joint, const km_joint_frames *frames,
                                km_axis axis, vec3 *gradient);
} km_kernel;

const km_kernel *km_kernel_128(void);
const km_kernel *km_kernel_avx2(void);

typedef struct km_solver {
    const km_kernel *kernel;
    float time_step, substep; // seconds; the latter at the usual pace

    // What the step hands over.
    KM_ARRAY(km_solver_body) bodies;      // index 0 stands for all that is static or asleep
    KM_ARRAY(km_body_schedule) schedules; // one for each body
    km_manifold *manifolds;               // the world's, which entries name by index
    KM_ARRAY(km_contact_entry) entries;
    KM_ARRAY(km_joint_entry) joints;
    KM_ARRAY(km_constraint) constraints; // wheels, all in the shared region of the usual pace

    // The same, in the order of the regions.
    KM_ARRAY(km_region_plan) regions;
    km_indices members, contact_order, joint_order;
    KM_ARRAY(km_spinner) spinners;

    km_indices bucket_order; // `contact_order`, with each region's sorted by bucket
    KM_ARRAY(km_contact_batch) contact_batches;
    KM_ARRAY(char) contact_rows;
    uint32_t batches_per_thread; // of those two, for small regions
    km_keys constraint_keys;
    KM_ARRAY(km_constraint_batch) constraint_batches;
    km_colors constraint_colors;
    km_joint_forest forests[2]; // of the usual pace, and of the last other one
    km_composites composites;
    KM_ARRAY(quat) turns; // each jointed body's rotation so far this step, by its index
    KM_ARRAY(struct { char bytes[KM_CACHE_LINE]; }) joint_lanes; // in the kernel's own layout
} km_solver;

void km_solver_init(km_solver *solver, km_simd simd, float time_step);
void km_solver_free(km_solver *solver, const km_allocator *allocator);

// The most that a step can hand to the solver.
typedef struct km_solver_bounds {
    uint32_t bodies, manifolds, joints, wheels;
    uint32_t overflow;   // solver_overflow_bound, summed over the dynamic bodies
    uint32_t joint_rows; // of any one joint
    uint32_t threads;
} km_solver_bounds;

// To solve a step: reserve, begin, fill in the bodies, list the contacts, joints and wheels, plan
// the regions, and run.
bool km_solver_reserve(km_solver *solver, const km_allocator *allocator, km_solver_bounds most);
void km_solver_begin(km_solver *solver, uint32_t body_count, km_manifold *manifolds);
// Adds a joint between two solver bodies. The caller fills in its frames and size.
void km_solver_add_joint(km_solver *solver, km_joint_record *joint, uint32_t index_a,
                         uint32_t index_b);
// Adds a coloured constraint between two solver bodies. The caller fills in the rest of it.
km_constraint *km_solver_add_constraint(km_solver *solver, uint32_t index_a, uint32_t index_b);
void km_solver_run(km_solver *solver, km_workers *workers, uint32_t thread_count);

static inline km_joint_entry *region_joint(const km_solver_region *region, uint32_t index) {
    const km_solver *solver = region->solver;
    return &solver->joints.items[solver->joint_order.items[region->plan.joints.first + index]];
}

static inline km_body_schedule *region_schedule(const km_solver_region *region, const void *body) {
    return &region->solver->schedules.items[(const km_solver_body *)body - region->bodies];
}

#endif
