#include "cli.h"

#include <signal.h>

int main(int argc, const char **argv) {
    options parsed = {0};
    int status = EXIT_DONE;
    if (parse_options(argc, argv, &parsed, &status)) {
        // A full disk must be an error that cleans up, not a signal that leaves half a file.
        (void)signal(SIGXFSZ, SIG_IGN);
        stage s = {.options = &parsed};
        if (!open_stage(&s) || !parsed.verb(&s)) {
            print_message(NULL, "error", s.error.message);
            status = EXIT_REFUSED;
        }
        close_stage(&s);
    }
    free_options(&parsed);
    if (fflush(stdout) != 0 || ferror(stdout)) {
        print_message(NULL, "error", "standard output cannot be written");
        return EXIT_REFUSED;
    }
    return status;
}
