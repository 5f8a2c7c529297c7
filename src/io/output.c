// Atomic file output: bytes go to a temporary file beside the target, which is renamed over it at
// the end. The target of a symbolic link is the file that it leads to.
#define _POSIX_C_SOURCE 200809L // NOLINT(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp)

#include "kinemesh/io.h"

#include "base/check.h"
#include "base/memory.h"

#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

// How many names of the form PATH.N.part are tried, since other writers or crashes may have left
// some.
enum { MAX_TEMPORARY_NAMES = 1000 };

// The longest chain of symbolic links, as on Linux.
enum { MAX_LINKS = 40 };

struct km_output {
    km_allocator allocator;
    FILE *stream;
    bool has_temporary; // false when writing directly
    char target[PATH_MAX], temporary[PATH_MAX + sizeof(".1000.part")];
    char path[]; // as it was given
};

static km_status cannot_write(const km_output *output, km_error *error) {
    return KM_FAIL(error, KM_FILE_ACCESS, "%.400s: cannot be written: %s", output->path,
                   strerror(errno));
}

// Follows the path's symbolic links into `target`, which need not exist. False, with errno set, if
// they are too long.
static bool find_target(km_output *output) {
    char link[PATH_MAX];
    const char *name = output->path;
    size_t length = strlen(name);
    for (int links = 0; links <= MAX_LINKS; links++) {
        const char *slash = strrchr(output->target, '/');
        const size_t folder = slash && name[0] != '/' ? (size_t)(slash + 1 - output->target) : 0;
        if (folder + length >= sizeof(output->target))
            break;
        memcpy(output->target + folder, name, length);
        output->target[folder + length] = '\0';
        const ssize_t read = readlink(output->target, link, sizeof(link));
        if (read <= 0)
            return true;
        name = link;
        length = (size_t)read;
    }
    errno = ENAMETOOLONG;
    return false;
}

// Opens a new temporary file, or else the path itself if it leads to a device, a pipe or an open
// file that has no name. On failure the stream stays NULL, with errno set.
static void open_stream(km_output *output) {
    struct stat info;
    const bool exists = stat(output->path, &info) == 0;
    if (exists && (!S_ISREG(info.st_mode) || info.st_nlink == 0)) {
        output->stream = fopen(output->path, "wb");
        return;
    }
    if ((!exists && errno != ENOENT) || !find_target(output))
        return;
    // Exclusive creation never takes over an existing file, which may be another writer's.
    for (int attempt = 0;
         attempt < MAX_TEMPORARY_NAMES && !output->stream && (attempt == 0 || errno == EEXIST);
         attempt++) {
        km_format(output->temporary, sizeof(output->temporary), "%s.%d.part", output->target,
                  attempt);
        output->stream = fopen(output->temporary, "wbx");
    }
    output->has_temporary = output->stream != NULL;
}

km_status km_output_open(const char *path, const km_allocator *given, km_output **output,
                         km_error *error) {
    km_allocator allocator;
    KM_REQUIRE(path, "output: path", error);
    KM_REQUIRE(output, "output: the place for the result", error);
    KM_TRY(km_choose_allocator(given, &allocator, error));
    size_t path_size = strlen(path) + 1;
    km_output *made = km_allocate_zeroed(&allocator, 1, sizeof(km_output) + path_size);
    if (!made)
        return KM_NO_MEMORY(error, "output");
    made->allocator = allocator;
    memcpy(made->path, path, path_size);
    open_stream(made);
    if (!made->stream) {
        km_status status = cannot_write(made, error);
        km_output_abandon(made);
        return status;
    }
    *output = made;
    return KM_OK;
}

km_status km_output_write(km_output *output, const void *bytes, size_t size, km_error *error) {
    KM_REQUIRE(output, "output", error);
    KM_REQUIRE(bytes || size == 0, "output: bytes", error);
    return size == 0 || fwrite(bytes, 1, size, output->stream) == size
               ? KM_OK
               : cannot_write(output, error);
}

km_status km_output_finish(km_output *output, km_error *error) {
    KM_REQUIRE(output, "output", error);
    bool complete = !ferror(output->stream);
    complete &= fclose(output->stream) == 0;
    output->stream = NULL;
    km_status status = KM_OK;
    if (complete && (!output->has_temporary || rename(output->temporary, output->target) == 0))
        output->has_temporary = false;
    else
        status = cannot_write(output, error);
    km_output_abandon(output);
    return status;
}

void km_output_abandon(km_output *output) {
    if (!output)
        return;
    if (output->stream)
        (void)fclose(output->stream);
    if (output->has_temporary)
        (void)remove(output->temporary);
    const km_allocator allocator = output->allocator;
    km_free(&allocator, output);
}
