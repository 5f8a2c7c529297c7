// Steps a simulation for --seconds, writing the trace, showing progress on a terminal, and cleaning
// up after an interrupt.
#include "step_loop.h"

#include "json_values.h"
#include "outputs.h"
#include "report.h"
#include "system.h"

#include <math.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum {
    PROGRESS_DELAY_MS = 500, // a shorter run shows no progress
    PROGRESS_INTERVAL_MS = 100
};

typedef struct progress {
    double next; // when to update it, by now_ms
    int width;   // of the text that is shown
} progress;

static volatile sig_atomic_t interruption; // the signal received, or 0

static void record_interruption(int signal_number) { interruption = signal_number; }

uint64_t step_count(const options *o) { return (uint64_t)llround(o->seconds * o->rate); }

static bool open_outputs(simulation *sim, km_output **trace) {
    const options *o = sim->options;
    if (!check_outputs(sim))
        return false;
    return !o->trace_path || km_output_open(o->trace_path, NULL, trace, &sim->error) == KM_OK;
}

static bool write_trace_line(simulation *sim, km_output *trace, uint64_t step, json_t *fields) {
    json_t *line = json_pack("{sf}", "time", (double)step / sim->options->rate);
    char *text = json_object_update_new(line, fields) == 0 ? json_dumps(line, JSON_STYLE) : NULL;
    json_decref(line);
    if (!text)
        return fail(sim, "out of memory");
    bool written = km_output_write(trace, text, strlen(text), &sim->error) == KM_OK &&
                   km_output_write(trace, "\n", 1, &sim->error) == KM_OK;
    free(text);
    return written;
}

static void show_progress(progress *p, const options *o, uint64_t step) {
    if (now_ms() < p->next)
        return;
    p->next = now_ms() + PROGRESS_INTERVAL_MS;
    p->width =
        fprintf(stderr, "\rSimulating: %3.0f%% (%.1f s of %g)",
                100.0 * (double)step / (double)step_count(o), (double)step / o->rate, o->seconds);
}

static bool take_steps(simulation *sim, const step_hooks *hooks, km_output *trace) {
    progress p = {isatty(STDERR_FILENO) ? now_ms() + PROGRESS_DELAY_MS : INFINITY, 0};
    bool ok = true;
    for (uint64_t step = 1; step <= step_count(sim->options) && ok && !interruption; step++) {
        ok = hooks->step(hooks->context) &&
             (!trace || write_trace_line(sim, trace, step, hooks->describe(hooks->context)));
        show_progress(&p, sim->options, step);
    }
    if (p.width > 0)
        (void)fprintf(stderr, "\r%*s\r", p.width, "");
    return ok && !interruption;
}

bool run_steps(simulation *sim, const step_hooks *hooks) {
    km_output *trace = NULL;
    (void)signal(SIGINT, record_interruption);
    (void)signal(SIGTERM, record_interruption);
    bool done = open_outputs(sim, &trace) && take_steps(sim, hooks, trace) &&
                (!hooks->finish || hooks->finish(hooks->context)) && check_outputs_differ(sim);
    if (done && trace)
        done = km_output_finish(trace, &sim->error) == KM_OK;
    else
        km_output_abandon(trace);
    (void)signal(SIGINT, SIG_DFL);
    (void)signal(SIGTERM, SIG_DFL);
    if (interruption)
        (void)raise(interruption);
    return done;
}
