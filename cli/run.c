#include "cli.h"

#include <inttypes.h>
#include <math.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

typedef struct runner {
    stage *stage;
    km_recording *recording;
    km_output *trace;
    uint64_t steps;
    double total_ms, slowest_ms;
    double next_progress; // when to show it
    bool progress_shown;
} runner;

static volatile sig_atomic_t interruption;

static void note_interruption(int signal_number) { interruption = signal_number; }

static double now_ms(void) {
    struct timespec time;
    (void)clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec * 1e3 + (double)time.tv_nsec / 1e6;
}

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

static bool write_trace_line(const runner *r, uint64_t step) {
    stage *s = r->stage;
    json_t *line =
        json_pack("{sf so}", "time", (double)step / s->options->rate, "bodies", states_json(s));
    char *text = json_dumps(line, JSON_STYLE);
    json_decref(line);
    if (!text)
        return fail(s, "out of memory");
    bool written = km_output_write(r->trace, text, strlen(text), &s->error) == KM_OK &&
                   km_output_write(r->trace, "\n", 1, &s->error) == KM_OK;
    free(text);
    return written;
}

static void show_progress(runner *r, uint64_t step, double now) {
    if (now < r->next_progress)
        return;
    r->next_progress = now + 100;
    r->progress_shown = true;
    (void)fprintf(stderr, "\rSimulating: %3.0f%% (%.1f s of %g)",
                  100.0 * (double)step / (double)r->steps, (double)step / r->stage->options->rate,
                  r->stage->options->seconds);
}

static bool take_step(runner *r, uint64_t step) {
    stage *s = r->stage;
    double start = now_ms();
    if (km_world_step(s->world, &s->error) != KM_OK)
        return fail(s, s->error.message);
    double end = now_ms();
    r->total_ms += end - start;
    r->slowest_ms = fmax(r->slowest_ms, end - start);
    show_progress(r, step, end);
    if (r->recording && km_recording_add_frame(r->recording, &s->error) != KM_OK)
        return fail(s, s->error.message);
    return !r->trace || write_trace_line(r, step);
}

static bool is_same_file(const char *a, const char *b) {
    struct stat first, second;
    if (!a || !b)
        return false;
    return strcmp(a, b) == 0 ||
           (stat(a, &first) == 0 && stat(b, &second) == 0 && S_ISREG(first.st_mode) &&
            first.st_dev == second.st_dev && first.st_ino == second.st_ino);
}

// Finds out now, not after a long run, if a file cannot be written.
static bool open_outputs(runner *r) {
    stage *s = r->stage;
    const options *o = s->options;
    if (is_same_file(o->path, o->baked_path) || is_same_file(o->path, o->trace_path))
        return fail(s, "it would be overwritten by the output; choose another name");
    if (is_same_file(o->baked_path, o->trace_path))
        return fail(s, "-o and --trace name the same file");
    struct stat about;
    if (o->baked_path && (stat(o->baked_path, &about) != 0 || !S_ISFIFO(about.st_mode))) {
        km_output *trial;
        if (km_output_open(o->baked_path, NULL, &trial, &s->error) != KM_OK)
            return false;
        km_output_abandon(trial);
    }
    if (o->baked_path && km_recording_create(s->file, s->world, &r->recording, &s->error) != KM_OK)
        return fail(s, s->error.message);
    return !o->trace_path || km_output_open(o->trace_path, NULL, &r->trace, &s->error) == KM_OK;
}

static bool simulate(runner *r) {
    stage *s = r->stage;
    bool going = open_outputs(r);
    r->next_progress = isatty(STDERR_FILENO) ? now_ms() + 500 : INFINITY;
    for (uint64_t step = 1; step <= r->steps && going && !interruption; step++)
        going = take_step(r, step);
    if (r->progress_shown)
        (void)fputs("\r\x1b[K", stderr);
    if (!going || interruption ||
        (r->recording &&
         km_recording_write(r->recording, s->options->baked_path, &s->error) != KM_OK))
        return false;
    km_output *trace = r->trace;
    r->trace = NULL;
    return !trace || km_output_finish(trace, &s->error) == KM_OK;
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

static bool report(const runner *r) {
    stage *s = r->stage;
    char hash[17];
    (void)snprintf(hash, sizeof(hash), "%016" PRIx64, km_world_get_hash(s->world));
    double mean_ms = r->steps > 0 ? r->total_ms / (double)r->steps : 0;
    if (s->options->json)
        return print_json(s, json_pack("{sI ss s{sf sf} so}", "steps", (json_int_t)r->steps, "hash",
                                       hash, "stepMs", "mean", mean_ms, "max", r->slowest_ms,
                                       "bodies", states_json(s)));
    print_states(s);
    printf("\nSteps: %" PRIu64 ", of %.3f ms on average and %.3f ms at most (%s)\nHash:  %s\n",
           r->steps, mean_ms, r->slowest_ms, km_world_get_simd_name(s->world), hash);
    return true;
}

bool run(stage *s) {
    if (s->entry_count == 0 && !warn(s, no_bodies_hint))
        return false;
    if (s->options->drop_count > 0 && !(drop_bodies(s) && list_bodies(s)))
        return false;

    // An interrupted run clears its unfinished files away, then dies of the signal as it would
    // have.
    (void)signal(SIGINT, note_interruption);
    (void)signal(SIGTERM, note_interruption);
    runner r = {.stage = s, .steps = (uint64_t)llround(s->options->seconds * s->options->rate)};
    bool done = simulate(&r);
    km_output_abandon(r.trace);
    km_recording_destroy(r.recording);
    (void)signal(SIGINT, SIG_DFL);
    (void)signal(SIGTERM, SIG_DFL);
    if (interruption)
        (void)raise(interruption);
    return done && report(&r);
}
