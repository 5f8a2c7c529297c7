// `kinemesh run`: simulates a scene, reports where its bodies end up, and may bake their motion
// into a .glb.
#include "run.h"

#include "../common/drop.h"
#include "../common/json_values.h"
#include "../common/report.h"
#include "../common/step_loop.h"
#include "../common/system.h"
#include "../common/text.h"

#include <inttypes.h>
#include <math.h>

typedef struct run_state {
    simulation *sim;
    km_recording *recording; // NULL without -o
    double total_ms, slowest_ms;
} run_state;

// The state of every body that is not static, or NULL if there is no memory.
static json_t *states_json(const simulation *sim) {
    json_t *list = json_array();
    for (const named_body *named = sim->bodies; named < sim->bodies + sim->body_count; named++) {
        km_body_def state = km_body_def_default();
        if (named->type == KM_STATIC ||
            km_body_get_def(sim->world, named->body, &state, NULL) != KM_OK)
            continue;
        json_t *item = json_pack(
            "{ss sI so so so so sb}", "name", named->name, "instance", (json_int_t)named->instance,
            "position", position_json(state.pose.position), "quaternion",
            quaternion_json(state.pose.rotation), "velocity", vector_json(state.velocity.linear),
            "angularVelocity", vector_json(state.velocity.angular), "sleeping",
            km_body_is_sleeping(sim->world, named->body));
        if (json_array_append_new(list, item) != 0) {
            json_decref(list);
            return NULL;
        }
    }
    return list;
}

static json_t *describe(void *context) {
    return json_pack("{so}", "bodies", states_json(((run_state *)context)->sim));
}

static bool take_step(void *context) {
    run_state *r = context;
    simulation *sim = r->sim;
    double start = now_ms();
    // Objects need follow their bodies only for an animation's sake.
    if ((sim->animated ? km_scene_step(sim->scene, &sim->error)
                       : km_world_step(sim->world, &sim->error)) != KM_OK)
        return fail(sim, sim->error.message);
    double ms = now_ms() - start;
    r->total_ms += ms;
    r->slowest_ms = fmax(r->slowest_ms, ms);
    return !r->recording || km_recording_add_frame(r->recording, &sim->error) == KM_OK ||
           fail(sim, sim->error.message);
}

static bool bake(void *context) {
    const run_state *r = context;
    return !r->recording ||
           km_recording_write(r->recording, r->sim->options->output_path, &r->sim->error) == KM_OK;
}

static void print_states(const simulation *sim) {
    json_t *rows = json_pack("[[ssss]]", "Body", "Position (m)", "Velocity (m/s)", "State");
    for (const named_body *named = sim->bodies; named < sim->bodies + sim->body_count; named++) {
        km_body_def state = km_body_def_default();
        if (named->type == KM_STATIC ||
            km_body_get_def(sim->world, named->body, &state, NULL) != KM_OK)
            continue;
        km_position p = state.pose.position;
        km_vec3 v = state.velocity.linear;
        json_array_append_new(
            rows, json_pack("[ooos]", name_cell(named), vector_cell(p.x, p.y, p.z),
                            vector_cell(v.x, v.y, v.z),
                            km_body_is_sleeping(sim->world, named->body) ? "asleep" : "awake"));
    }
    if (json_array_size(rows) > 1)
        print_table(rows);
    else
        puts("No body moves. Give an object a mass, or add --drop 100.");
    json_decref(rows);
}

static json_t *profile_json(const simulation *sim, uint64_t steps) {
    km_profile p = km_profile_default();
    km_world_get_profile(sim->world, &p, NULL);
    double ms = steps > 0 ? 1000 / (double)steps : 0;
    return json_pack("{s{sf sf sf sf sf sf} s{si si si si si si si sI}}", "stageMs", "pairs",
                     ms * p.pairs_time, "contacts", ms * p.contacts_time, "solver",
                     ms * p.solver_time, "motion", ms * p.motion_time, "continuous",
                     ms * p.continuous_time, "other", ms * p.other_time, "counts", "bodies",
                     p.bodies, "awakeBodies", p.awake_bodies, "colliders", p.colliders, "joints",
                     p.joints, "pairs", p.pairs, "activePairs", p.active_pairs, "contacts",
                     p.contacts, "bytes", (json_int_t)p.bytes);
}

// Takes over the reference to the profile.
static void print_profile(json_t *profile) {
    const char *name;
    json_t *value;
    puts("\nMilliseconds a step");
    json_object_foreach (json_object_get(profile, "stageMs"), name, value)
        printf("  %-12s %12.3f\n", name, json_number_value(value));
    puts("At the end");
    json_object_foreach (json_object_get(profile, "counts"), name, value)
        printf("  %-12s %12.0f\n", name, json_number_value(value));
    json_decref(profile);
}

static bool report(const run_state *r) {
    simulation *sim = r->sim;
    uint64_t steps = step_count(sim->options);
    char hash[17];
    (void)snprintf(hash, sizeof(hash), "%016" PRIx64, km_world_get_hash(sim->world));
    double mean_ms = steps > 0 ? r->total_ms / (double)steps : 0;
    json_t *profile = sim->options->profile ? profile_json(sim, steps) : NULL;
    if (sim->options->json)
        return print_report(sim,
                            json_pack("{sI ss s{sf sf} so* so}", "steps", (json_int_t)steps, "hash",
                                      hash, "stepMs", "mean", mean_ms, "max", r->slowest_ms,
                                      "profile", profile, "bodies", states_json(sim)));
    print_states(sim);
    printf("\nSteps: %" PRIu64 ", of %.3f ms on average and %.3f ms at most (%s)\nHash:  %s\n",
           steps, mean_ms, r->slowest_ms, km_world_get_simd_name(sim->world), hash);
    if (profile)
        print_profile(profile);
    return true;
}

bool run_command(simulation *sim) {
    if (sim->body_count == 0 && !warn(sim, KM_WARNING_NO_BODIES, no_bodies_hint))
        return false;
    if (sim->options->drop_count > 0 && !(drop_bodies(sim) && list_bodies(sim)))
        return false;

    run_state r = {.sim = sim};
    if (sim->options->output_path &&
        km_recording_create(sim->file, sim->world, &r.recording, &sim->error) != KM_OK)
        return fail(sim, sim->error.message);
    bool fits =
        !r.recording ||
        km_recording_check_room(r.recording, step_count(sim->options), &sim->error) == KM_OK ||
        fail(sim, sim->error.message);
    bool done = fits && report_scene_warnings(sim) &&
                run_steps(sim, &(step_hooks){&r, take_step, describe, bake});
    km_recording_destroy(r.recording);
    return done && report(&r);
}
