// The entry point of `kinemesh` and `kinemesh-view`: parses the command line and runs its verb. The
// command line uses only the public headers.
#include "commands/check.h"
#include "commands/export.h"
#include "commands/inspect.h"
#include "commands/ray.h"
#include "commands/render.h"
#include "commands/run.h"
#include "commands/view.h"
#include "commands/walk.h"
#include "common/system.h"
#include "common/text.h"

// Runs any verb but `view`, and returns the exit status.
static int run_verb(const options *o) {
    static bool (*const commands[VERB_COUNT])(simulation *) = {
        [VERB_INSPECT] = inspect_command, [VERB_RUN] = run_command,
        [VERB_RAY] = ray_command,         [VERB_WALK] = walk_command,
        [VERB_EXPORT] = export_command,   [VERB_RENDER] = render_command,
        [VERB_CHECK] = check_command};
    simulation sim = {.options = o};
    bool done = open_simulation(&sim) && commands[o->verb](&sim);
    if (!done)
        print_message(NULL, "error", sim.error.message);
    close_simulation(&sim);
    return done ? EXIT_DONE : EXIT_REFUSED;
}

int main(int argc, const char **argv) {
    options parsed = {0};
    int status = EXIT_DONE;
    prepare_process();
    if (parse_options(argc, argv, &parsed, &status))
        status = parsed.verb == VERB_VIEW ? view_command(&parsed, argv) : run_verb(&parsed);
    free_options(&parsed);
    if (fflush(stdout) != 0 || ferror(stdout)) {
        print_message(NULL, "error", "standard output cannot be written");
        return EXIT_REFUSED;
    }
    return status;
}
