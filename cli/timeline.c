// Stepping through time, with a trace, progress, and a clean end on an interrupt.
#include "cli.h"

#include <math.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

typedef struct progress {
    double next; // when to show it
    bool shown;
} progress;

static volatile sig_atomic_t interruption;

static void note_interruption(int signal_number) { interruption = signal_number; }

double now_ms(void) {
    struct timespec time;
    (void)clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec * 1e3 + (double)time.tv_nsec / 1e6;
}

uint64_t step_count(const options *o) { return (uint64_t)llround(o->seconds * o->rate); }

static bool is_same_file(const char *a, const char *b) {
    struct stat first, second;
    if (!a || !b)
        return false;
    return strcmp(a, b) == 0 ||
           (stat(a, &first) == 0 && stat(b, &second) == 0 && S_ISREG(first.st_mode) &&
            first.st_dev == second.st_dev && first.st_ino == second.st_ino);
}

// Finds out now, not after a long run, if a file cannot be written.
bool check_outputs(stage *s) {
    const options *o = s->options;
    if (is_same_file(o->path, o->output_path) || is_same_file(o->path, o->trace_path))
        return fail(s, "it would be overwritten by the output; choose another name");
    if (is_same_file(o->output_path, o->trace_path))
        return fail(s, "-o and --trace name the same file");
    struct stat about;
    if (o->output_path && (stat(o->output_path, &about) != 0 || !S_ISFIFO(about.st_mode))) {
        km_output *trial;
        if (km_output_open(o->output_path, NULL, &trial, &s->error) != KM_OK)
            return false;
        km_output_abandon(trial);
    }
    return true;
}

static bool open_outputs(stage *s, km_output **trace) {
    const options *o = s->options;
    if (!check_outputs(s))
        return false;
    return !o->trace_path || km_output_open(o->trace_path, NULL, trace, &s->error) == KM_OK;
}

static bool write_trace_line(stage *s, km_output *trace, uint64_t step, json_t *fields) {
    json_t *line = json_pack("{sf}", "time", (double)step / s->options->rate);
    char *text = json_object_update_new(line, fields) == 0 ? json_dumps(line, JSON_STYLE) : NULL;
    json_decref(line);
    if (!text)
        return fail(s, "out of memory");
    bool written = km_output_write(trace, text, strlen(text), &s->error) == KM_OK &&
                   km_output_write(trace, "\n", 1, &s->error) == KM_OK;
    free(text);
    return written;
}

static void show_progress(progress *p, const options *o, uint64_t step) {
    if (now_ms() < p->next)
        return;
    *p = (progress){now_ms() + 100, true};
    (void)fprintf(stderr, "\rSimulating: %3.0f%% (%.1f s of %g)",
                  100.0 * (double)step / (double)step_count(o), (double)step / o->rate, o->seconds);
}

static bool take_steps(stage *s, const timeline *t, km_output *trace) {
    progress p = {isatty(STDERR_FILENO) ? now_ms() + 500 : INFINITY, false};
    bool going = true;
    for (uint64_t step = 1; step <= step_count(s->options) && going && !interruption; step++) {
        going = t->step(t->context) &&
                (!trace || write_trace_line(s, trace, step, t->describe(t->context)));
        show_progress(&p, s->options, step);
    }
    if (p.shown)
        (void)fputs("\r\x1b[K", stderr);
    return going && !interruption;
}

// An interrupted run clears its unfinished files away, then dies of the signal as it would have.
bool play(stage *s, const timeline *t) {
    km_output *trace = NULL;
    (void)signal(SIGINT, note_interruption);
    (void)signal(SIGTERM, note_interruption);
    bool done =
        open_outputs(s, &trace) && take_steps(s, t, trace) && (!t->finish || t->finish(t->context));
    if (done && trace)
        done = km_output_finish(trace, &s->error) == KM_OK;
    else
        km_output_abandon(trace);
    (void)signal(SIGINT, SIG_DFL);
    (void)signal(SIGTERM, SIG_DFL);
    if (interruption)
        (void)raise(interruption);
    return done;
}
