#include "cli.h"

#include <signal.h>

static int perform(const options *o) {
    stage s = {.options = o};
    bool done = open_stage(&s) && o->verb(&s);
    if (!done)
        print_message(NULL, "error", s.error.message);
    close_stage(&s);
    return done ? EXIT_DONE : EXIT_REFUSED;
}

int main(int argc, const char **argv) {
    options parsed = {0};
    int status = EXIT_DONE;
    if (parse_options(argc, argv, &parsed, &status)) {
        // A full disk must be an error that cleans up, not a signal that leaves half a file.
        (void)signal(SIGXFSZ, SIG_IGN);
        status = parsed.verb ? perform(&parsed) : view(&parsed, argv);
    }
    free_options(&parsed);
    if (fflush(stdout) != 0 || ferror(stdout)) {
        print_message(NULL, "error", "standard output cannot be written");
        return EXIT_REFUSED;
    }
    return status;
}
