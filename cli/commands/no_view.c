// Refuses `kinemesh view` on Windows, for which the viewer is not built.
#include "view.h"

#include "../common/text.h"

int view_command(const options *o, const char **argv) {
    (void)argv;
    print_message(o->path, "error",
                  "there is no viewer on Windows; use `kinemesh render` for a picture");
    return EXIT_REFUSED;
}
