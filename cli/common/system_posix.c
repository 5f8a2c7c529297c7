// The operating system's part of the command line, on POSIX.
#include "system.h"

#include <signal.h>
#include <sys/stat.h>
#include <time.h>

// Passing the limit on file size must be an error that cleans up, not a signal that leaves half a
// file.
void prepare_process(void) { (void)signal(SIGXFSZ, SIG_IGN); }

double now_ms(void) {
    struct timespec time;
    (void)clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec * 1e3 + (double)time.tv_nsec / 1e6;
}

bool lead_to_one_file(const char *a, const char *b) {
    struct stat first, second;
    return stat(a, &first) == 0 && stat(b, &second) == 0 && S_ISREG(first.st_mode) &&
           first.st_dev == second.st_dev && first.st_ino == second.st_ino;
}

bool is_named_pipe(const char *path) {
    struct stat info;
    return stat(path, &info) == 0 && S_ISFIFO(info.st_mode);
}
