// The solver's memory, and the order in which its regions are run.
#include "dynamics/solver/solver.h"

#include "base/hot.h"
#include "dynamics/solver/validate.h"

#include <stdatomic.h>

static const km_kernel *choose_kernel(km_simd simd) {
#ifdef KM_HAVE_AVX2
    if (simd == KM_SIMD_WIDEST && cpu_has_avx2())
        return km_kernel_avx2();
#endif
    (void)simd;
    return km_kernel_128();
}

void km_solver_init(km_solver *solver, km_simd simd, float time_step) {
    *solver = (km_solver){
        .kernel = choose_kernel(simd), .time_step = time_step, .substep = time_step / KM_SUBSTEPS};
}

void km_solver_free(km_solver *solver, const km_allocator *allocator) {
    void *const arrays[] = {solver->bodies.items,
                            solver->schedules.items,
                            solver->entries.items,
                            solver->joints.items,
                            solver->constraints.items,
                            solver->regions.items,
                            solver->members.items,
                            solver->contact_order.items,
                            solver->joint_order.items,
                            solver->spinners.items,
                            solver->bucket_order.items,
                            solver->contact_batches.items,
                            solver->contact_rows.items,
                            solver->constraint_keys.items,
                            solver->constraint_batches.items,
                            solver->composites.bodies.items,
                            solver->composites.sides.items,
                            solver->turns.items,
                            solver->joint_lanes.items};
    for (size_t i = 0; i < KM_COUNT_OF(arrays); i++)
        km_free(allocator, arrays[i]);
    km_joint_forest_free(&solver->forests[0], allocator);
    km_joint_forest_free(&solver->forests[1], allocator);
}

// At worst each joint has a batch to itself, and each packet has one more for its roots.
static bool reserve_joints(km_solver *solver, const km_allocator *allocator,
                           km_solver_bounds most) {
    const uint64_t count = most.joints;
    const uint64_t bytes =
        count * solver->kernel->node_batch_bytes(1, most.joint_rows) +
        (count / KM_BATCH_SIZE + KM_PACKET_KINDS) * solver->kernel->node_batch_bytes(0, 0);
    return KM_RESERVE(allocator, solver->joints, count) &&
           KM_RESERVE(allocator, solver->joint_order, count) &&
           km_joint_forest_reserve(&solver->forests[0], allocator, most.joints) &&
           km_joint_forest_reserve(&solver->forests[1], allocator, most.joints) &&
           KM_RESERVE(allocator, solver->composites.bodies, 2 * count) &&
           KM_RESERVE(allocator, solver->composites.sides, 2 * count) &&
           KM_RESERVE(allocator, solver->turns, most.bodies + 1) &&
           KM_RESERVE(allocator, solver->joint_lanes, bytes / KM_CACHE_LINE + 1);
}

// Each colour may end in a batch that is not full.
static uint32_t most_batches(uint32_t manifolds, uint32_t overflow) {
    return minu(manifolds / KM_BATCH_SIZE + 2 * KM_COLORS + overflow, manifolds);
}

bool km_solver_reserve(km_solver *solver, const km_allocator *allocator, km_solver_bounds most) {
    solver->bodies.count = solver->entries.count = solver->joints.count = 0;
    solver->constraints.count = solver->regions.count = solver->spinners.count = 0;
    solver->batches_per_thread = most_batches(minu(most.manifolds, KM_MAX_SMALL_REGION), 0);
    const uint32_t batch_count = maxu(most_batches(most.manifolds, most.overflow),
                                      most.threads * solver->batches_per_thread);
    return KM_RESERVE(allocator, solver->bodies, most.bodies + 1) &&
           KM_RESERVE(allocator, solver->schedules, most.bodies + 1) &&
           KM_RESERVE(allocator, solver->regions, most.bodies) &&
           KM_RESERVE(allocator, solver->members, most.bodies) &&
           KM_RESERVE(allocator, solver->spinners, most.bodies) &&
           KM_RESERVE(allocator, solver->entries, most.manifolds) &&
           KM_RESERVE(allocator, solver->contact_order, most.manifolds) &&
           KM_RESERVE(allocator, solver->bucket_order, most.manifolds) &&
           KM_RESERVE(allocator, solver->constraints, most.wheels) &&
           KM_RESERVE(allocator, solver->constraint_keys, most.wheels) &&
           KM_RESERVE(allocator, solver->constraint_batches, most.wheels) &&
           (most.joints == 0 || reserve_joints(solver, allocator, most)) &&
           KM_RESERVE(allocator, solver->contact_batches, batch_count) &&
           KM_RESERVE(allocator, solver->contact_rows,
                      (uint64_t)batch_count * solver->kernel->bytes_per_batch);
}

void km_solver_begin(km_solver *solver, uint32_t body_count, km_manifold *manifolds) {
    solver->manifolds = manifolds;
    solver->bodies.count = body_count + 1;
    solver->bodies.items[0] = (km_solver_body){.joint_vertex = KM_NONE};
    solver->schedules.items[0] = (km_body_schedule){0};
}

void km_solver_add_joint(km_solver *solver, km_joint_record *joint, uint32_t index_a,
                         uint32_t index_b) {
    km_joint_entry *entry = &KM_PUSH(solver->joints);
    entry->joint = joint;
    entry->watched = joint->running || minf(joint->break_force, joint->break_torque) < FLT_MAX;
    entry->works = joint->running || joint->elastic;
    entry->link = (km_joint_link){.bodies = {index_a, index_b},
                                  .masks = joint->masks,
                                  .pinned = joint->pinned,
                                  .weighed = joint->weighed};
    for (int end = 0; end < 2; end++) {
        const uint32_t index = entry->link.bodies[end];
        entry->link.fixed[end] = solver->schedules.items[index].mass == 0;
        solver->bodies.items[index].joint_vertex =
            entry->link.fixed[end] ? KM_NONE : KM_UNNUMBERED_VERTEX;
    }
}

km_constraint *km_solver_add_constraint(km_solver *solver, uint32_t index_a, uint32_t index_b) {
    km_solver_body *a = &solver->bodies.items[index_a], *b = &solver->bodies.items[index_b];
    km_constraint *constraint = &KM_PUSH(solver->constraints);
    *constraint =
        (km_constraint){.bodies = {a, b},
                        .color = take_color(&(a->velocity.dynamic != 0 ? a : b)->colors[2],
                                            &(b->velocity.dynamic != 0 ? b : a)->colors[2])};
    return constraint;
}

static void solve_region(km_solver *solver, km_region_plan plan, uint32_t first_batch,
                         km_workers *workers) {
    km_solver_region region;
    km_open_region(&region, solver, plan, first_batch, workers);
    KM_VALIDATE(km_validate_constraint_graph(&region));
    solver->kernel->solve(&region);
}

typedef struct region_queue {
    km_solver *solver;
    atomic_uint next;
} region_queue;

// Each item of this loop is one thread's batches, which it uses for region after region.
static void solve_small_regions(void *context, uint32_t first, uint32_t end) {
    region_queue *queue = context;
    km_solver *solver = queue->solver;
    (void)end;
    for (uint32_t i; (i = atomic_fetch_add(&queue->next, 1)) < solver->regions.count;)
        if (!solver->regions.items[i].shared)
            solve_region(solver, solver->regions.items[i], first * solver->batches_per_thread,
                         NULL);
}

void km_solver_run(km_solver *solver, km_workers *workers, uint32_t thread_count) {
    region_queue queue = {solver, 0};
    km_parallel_for(workers, minu(thread_count, solver->regions.count), 1, solve_small_regions,
                    &queue);
    for (uint32_t i = 0; i < solver->regions.count; i++)
        if (solver->regions.items[i].shared)
            solve_region(solver, solver->regions.items[i], 0, workers);
}
