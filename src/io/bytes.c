// Reads regular files into memory, within the limit on size, and recognises Git LFS pointers.
#include "io/bytes.h"

#include "io/file_system.h"
#include "kinemesh/io.h"

#include <errno.h>

static km_status cannot_read(km_error *error) {
    return KM_FAIL(error, KM_FILE_ACCESS, "%s", errno == ENOENT ? "not found" : strerror(errno));
}

km_status km_read_file(const char *path, uint64_t max_size, const km_allocator *allocator,
                       km_bytes *bytes, km_error *error) {
    km_path_info info;
    if (!km_path_examine(path, &info))
        return cannot_read(error);
    // A pipe or a device might never end.
    if (info.kind != KM_PATH_FILE)
        return KM_FAIL(error, KM_FILE_ACCESS, "it is %s, not a file",
                       info.kind == KM_PATH_FOLDER ? "a folder" : "a device or pipe");
    uint64_t size = info.size < max_size ? info.size : max_size;
    if (size > KM_MAX_FILE_SIZE)
        return KM_FAIL(error, KM_LIMIT_PASSED, "it is larger than the limit of 4 GiB");

    FILE *file = km_path_open_to_read(path);
    if (!file)
        return cannot_read(error);
    km_bytes read = {KM_ALLOCATE(allocator, unsigned char, (size_t)size), (size_t)size};
    km_status status = read.data ? KM_OK : KM_NO_MEMORY(error, "reading");
    if (read.data && fread(read.data, 1, read.size, file) != read.size)
        status =
            ferror(file) ? cannot_read(error) : KM_BAD(error, "it was truncated while being read");
    (void)fclose(file);
    if (status == KM_OK)
        *bytes = read;
    else
        km_free(allocator, read.data);
    return status;
}

km_status km_check_not_lfs(km_bytes bytes, km_error *error) {
    if (bytes_start_with(bytes, "version https://git-lfs."))
        return KM_BAD(error, "it is a Git LFS pointer, not the file itself; run `git lfs pull`");
    return KM_OK;
}
