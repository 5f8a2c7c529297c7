// Law 7: the same bits with either width of lanes, with threads, and after a rewind.
#include "laws.h"

// Only a step with many bodies is shared between threads. So one scenario in this many is run as
// that many copies, which pass through each other.
enum { CROWD_INTERVAL = 16, CROWD_COPIES = 32, THREADS = 3, STEPS = 40 };

static verdict step_together(simulation *a, simulation *b, int steps, const char *symptom) {
    for (int i = 0; i < steps; i++) {
        step_simulation(a);
        step_simulation(b);
        if (km_world_get_hash(a->world) != km_world_get_hash(b->world))
            return broken(symptom, "at step %d", a->step);
    }
    return (verdict){.outcome = HELD};
}

// Runs ahead and comes back, which must leave no trace.
static void run_ahead_and_rewind(const simulation *run) {
    km_snapshot *snapshot;
    km_snapshot_def def = km_snapshot_def_default(NULL, run->world);
    OK(km_snapshot_create(NULL, &snapshot, &error));
    OK(km_snapshot_save(snapshot, &def, &error));
    for (int i = 0; i < STEPS / 4; i++)
        OK(km_world_step(run->world, &error));
    OK(km_snapshot_restore(snapshot, &def, &error));
    km_snapshot_destroy(snapshot);
}

// The other laws are for passive solids, so this one alone is checked with effects. They go on the
// room of one scenario in this many.
enum { EFFECTS_INTERVAL = 3 };

static void add_effects(const simulation *run) {
    const scenario *plan = run->plan;
    const float speed = plan->size / natural_time(plan);
    seed(plan->seed);
    for (km_collider c = km_body_get_first_collider(run->world, run->bodies[ROOM]); c.id;
         c = km_collider_get_next(run->world, c)) {
        km_collider_def def = km_collider_def_default(NULL);
        OK(km_collider_get_def(run->world, c, &def, &error));
        def.surface_velocity = random_vector(speed);
        def.one_way.y = uniform(0, 1) < 0.5f;
        OK(km_collider_set_def(run->world, c, &def, &error));
    }
    km_shape *sea;
    OK(km_shape_create_plane(NULL, &sea, &error));
    km_collider_def def = km_collider_def_default(sea);
    def.offset.y = plan->bodies[plan->body_count - 1].position.y;
    def.filter.groups = UINT32_MAX;
    def.fluid_density = uniform(100, 3000);
    def.flow = random_vector(speed);
    OK(km_collider_create(run->world, run->bodies[ROOM], &def, NULL, &error));
    km_shape_release(sea);
}

verdict check_bits(const scenario *plan) {
    bool crowded = plan->seed % CROWD_INTERVAL == 0;
    km_world_def def = km_world_def_default();
    km_pool *pool = NULL;
    if (crowded)
        OK(km_pool_create(NULL, THREADS, &pool, &error));
    def.simd = crowded ? KM_SIMD_WIDEST : KM_SIMD_128;
    def.tasks = km_pool_get_tasks(pool);

    simulation plain, varied;
    start_simulation(&plain, plan, NULL);
    start_simulation(&varied, plan, &def);
    if (plan->seed % EFFECTS_INTERVAL == 0) {
        add_effects(&plain);
        add_effects(&varied);
    }
    for (int group = 1; group < CROWD_COPIES && crowded; group++) {
        add_copy(&plain, group);
        add_copy(&varied, group);
    }
    verdict result =
        step_together(&plain, &varied, STEPS, crowded ? "differs by threads" : "differs by lanes");
    if (result.outcome == HELD && !crowded) {
        run_ahead_and_rewind(&varied);
        result = step_together(&plain, &varied, STEPS, "differs after a rewind");
    }
    end_simulation(&plain);
    end_simulation(&varied);
    km_pool_destroy(pool);
    return result;
}
