#include "cli.h"

#include <inttypes.h>
#include <math.h>

typedef struct runner {
    stage *stage;
    km_recording *recording;
    double total_ms, slowest_ms;
} runner;

static json_t *states_json(const stage *s) {
    json_t *list = json_array();
    for (const entry *e = s->entries; e < s->entries + s->entry_count; e++) {
        km_body_def state = km_body_def_default();
        if (e->type == KM_STATIC || km_body_get_def(s->world, e->body, &state, NULL) != KM_OK)
            continue;
        json_t *item = json_pack(
            "{ss sI so so so so sb}", "name", e->name, "instance", (json_int_t)e->instance,
            "position", position_json(state.pose.position), "quaternion",
            quaternion_json(state.pose.rotation), "velocity", vector_json(state.velocity.linear),
            "angularVelocity", vector_json(state.velocity.angular), "sleeping",
            km_body_is_sleeping(s->world, e->body));
        if (json_array_append_new(list, item) != 0) {
            json_decref(list);
            return NULL;
        }
    }
    return list;
}

static json_t *describe(void *context) {
    return json_pack("{so}", "bodies", states_json(((runner *)context)->stage));
}

static bool take_step(void *context) {
    runner *r = context;
    stage *s = r->stage;
    double start = now_ms();
    if (km_world_step(s->world, &s->error) != KM_OK)
        return fail(s, s->error.message);
    double ms = now_ms() - start;
    r->total_ms += ms;
    r->slowest_ms = fmax(r->slowest_ms, ms);
    return !r->recording || km_recording_add_frame(r->recording, &s->error) == KM_OK ||
           fail(s, s->error.message);
}

static bool bake(void *context) {
    const runner *r = context;
    return !r->recording || km_recording_write(r->recording, r->stage->options->output_path,
                                               &r->stage->error) == KM_OK;
}

static void print_states(const stage *s) {
    json_t *rows = json_pack("[[ssss]]", "Body", "Position (m)", "Velocity (m/s)", "State");
    for (const entry *e = s->entries; e < s->entries + s->entry_count; e++) {
        km_body_def state = km_body_def_default();
        if (e->type == KM_STATIC || km_body_get_def(s->world, e->body, &state, NULL) != KM_OK)
            continue;
        km_position p = state.pose.position;
        km_vec3 v = state.velocity.linear;
        json_array_append_new(
            rows, json_pack("[ooos]", name_cell(e), triple_cell(p.x, p.y, p.z),
                            triple_cell(v.x, v.y, v.z),
                            km_body_is_sleeping(s->world, e->body) ? "asleep" : "awake"));
    }
    if (json_array_size(rows) > 1)
        print_table(rows);
    else
        puts("No body moves. Give an object a mass, or add --drop 100.");
    json_decref(rows);
}

static json_t *profile_json(const stage *s, uint64_t steps) {
    km_profile p = km_profile_default();
    km_world_get_profile(s->world, &p, NULL);
    double ms = steps > 0 ? 1000 / (double)steps : 0;
    return json_pack("{s{sf sf sf sf sf sf} s{si si si si si si si sI}}", "stageMs", "pairs",
                     ms * p.pairs_time, "contacts", ms * p.contacts_time, "solver",
                     ms * p.solver_time, "motion", ms * p.motion_time, "continuous",
                     ms * p.continuous_time, "other", ms * p.other_time, "counts", "bodies",
                     p.bodies, "awakeBodies", p.awake_bodies, "colliders", p.colliders, "joints",
                     p.joints, "pairs", p.pairs, "activePairs", p.active_pairs, "contacts",
                     p.contacts, "bytes", (json_int_t)p.bytes);
}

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

static bool report(const runner *r) {
    stage *s = r->stage;
    uint64_t steps = step_count(s->options);
    char hash[17];
    (void)snprintf(hash, sizeof(hash), "%016" PRIx64, km_world_get_hash(s->world));
    double mean_ms = steps > 0 ? r->total_ms / (double)steps : 0;
    json_t *profile = s->options->profile ? profile_json(s, steps) : NULL;
    if (s->options->json)
        return print_json(s,
                          json_pack("{sI ss s{sf sf} so* so}", "steps", (json_int_t)steps, "hash",
                                    hash, "stepMs", "mean", mean_ms, "max", r->slowest_ms,
                                    "profile", profile, "bodies", states_json(s)));
    print_states(s);
    printf("\nSteps: %" PRIu64 ", of %.3f ms on average and %.3f ms at most (%s)\nHash:  %s\n",
           steps, mean_ms, r->slowest_ms, km_world_get_simd_name(s->world), hash);
    if (profile)
        print_profile(profile);
    return true;
}

bool run(stage *s) {
    if (s->entry_count == 0 && !warn(s, no_bodies_hint))
        return false;
    if (s->options->drop_count > 0 && !(drop_bodies(s) && list_bodies(s)))
        return false;

    runner r = {.stage = s};
    if (s->options->output_path &&
        km_recording_create(s->file, s->world, &r.recording, &s->error) != KM_OK)
        return fail(s, s->error.message);
    bool done = take_warnings(s) && play(s, &(timeline){&r, take_step, describe, bake});
    km_recording_destroy(r.recording);
    return done && report(&r);
}
