// Atomic file output: bytes go to a temporary file beside the target, which is renamed over it at
// the end. The target of a symbolic link is the file that it leads to.
#include "kinemesh/io.h"

#include "base/check.h"
#include "base/memory.h"
#include "io/file_system.h"

#include <errno.h>

// How many names of the form PATH.N.part are tried, since other writers or crashes may have left
// some.
enum { MAX_TEMPORARY_NAMES = 1000 };

struct km_output {
    km_allocator allocator;
    FILE *stream;
    bool has_temporary; // false when writing directly
    char target[KM_PATH_SIZE], temporary[KM_PATH_SIZE + sizeof(".1000.part")];
    char path[]; // as it was given
};

static km_status cannot_write(const km_output *output, km_error *error) {
    return KM_FAIL(error, KM_FILE_ACCESS, "%.400s: cannot be written: %s", output->path,
                   strerror(errno));
}

// Opens a new temporary file, or else the path itself if it leads to a device, a pipe or an open
// file that has no name. On failure the stream stays NULL, with errno set.
static void open_stream(km_output *output) {
    km_path_info info;
    const bool exists = km_path_examine(output->path, &info);
    if (exists && (info.kind != KM_PATH_FILE || info.is_unlinked)) {
        output->stream = km_path_open_to_write(output->path);
        return;
    }
    if ((!exists && errno != ENOENT) || !km_path_follow_links(output->path, output->target))
        return;
    // Exclusive creation never takes over an existing file, which may be another writer's.
    for (int attempt = 0;
         attempt < MAX_TEMPORARY_NAMES && !output->stream && (attempt == 0 || errno == EEXIST);
         attempt++) {
        km_format(output->temporary, sizeof(output->temporary), "%s.%d.part", output->target,
                  attempt);
        output->stream = km_path_create(output->temporary);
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
    if (complete && (!output->has_temporary || km_path_replace(output->temporary, output->target)))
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
        km_path_remove(output->temporary);
    const km_allocator allocator = output->allocator;
    km_free(&allocator, output);
}
