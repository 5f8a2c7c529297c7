// Checks that the output files can be written, and would destroy neither the input nor each other.
#include "outputs.h"

#include "report.h"
#include "system.h"

#include <string.h>

// Whether two paths, either of which may be NULL, are equal or lead to one regular file.
static bool is_same_file(const char *a, const char *b) {
    return a && b && (strcmp(a, b) == 0 || lead_to_one_file(a, b));
}

bool check_outputs_differ(simulation *sim) {
    return !is_same_file(sim->options->output_path, sim->options->trace_path) ||
           fail(sim, "-o and --trace name the same file");
}

bool check_outputs(simulation *sim) {
    const options *o = sim->options;
    if (is_same_file(o->path, o->output_path) || is_same_file(o->path, o->trace_path))
        return fail(sim, "it would be overwritten by the output; choose another name");
    if (!check_outputs_differ(sim))
        return false;
    // A named pipe is not tried, since its reader would take the trial for the whole output.
    if (o->output_path && !is_named_pipe(o->output_path)) {
        km_output *trial;
        if (km_output_open(o->output_path, NULL, &trial, &sim->error) != KM_OK)
            return false;
        km_output_abandon(trial);
    }
    return true;
}
