// What the command line needs of the operating system besides the C library.
#ifndef KINEMESH_CLI_COMMON_SYSTEM_H
#define KINEMESH_CLI_COMMON_SYSTEM_H

#include <stdbool.h>

// Sets up the standard streams and signals. `main` calls it first.
void prepare_process(void);

// Milliseconds on a monotonic clock.
double now_ms(void);

// Whether two paths lead to one regular file.
bool lead_to_one_file(const char *a, const char *b);

bool is_named_pipe(const char *path);

#endif
