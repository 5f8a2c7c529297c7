// The file system, on POSIX.
#define _POSIX_C_SOURCE 200809L // NOLINT(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp)

#include "io/file_system.h"

#include <errno.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

// The longest chain of symbolic links, as on Linux.
enum { MAX_LINKS = 40 };

bool km_path_examine(const char *path, km_path_info *info) {
    struct stat found;
    if (stat(path, &found) != 0)
        return false;
    const km_path_kind other = S_ISDIR(found.st_mode) ? KM_PATH_FOLDER : KM_PATH_DEVICE_OR_PIPE;
    *info = (km_path_info){S_ISREG(found.st_mode) ? KM_PATH_FILE : other, (uint64_t)found.st_size,
                           found.st_nlink == 0};
    return true;
}

FILE *km_path_open_to_read(const char *path) { return fopen(path, "rb"); }
FILE *km_path_open_to_write(const char *path) { return fopen(path, "wb"); }
FILE *km_path_create(const char *path) { return fopen(path, "wbx"); }

bool km_path_follow_links(const char *path, char target[KM_PATH_SIZE]) {
    char link[KM_PATH_SIZE];
    const char *name = path;
    size_t length = strlen(name);
    target[0] = '\0';
    for (int links = 0; links <= MAX_LINKS; links++) {
        const char *slash = strrchr(target, '/');
        const size_t folder = slash && name[0] != '/' ? (size_t)(slash + 1 - target) : 0;
        if (folder + length >= KM_PATH_SIZE)
            break;
        memcpy(target + folder, name, length);
        target[folder + length] = '\0';
        const ssize_t read = readlink(target, link, sizeof(link));
        if (read <= 0)
            return true;
        name = link;
        length = (size_t)read;
    }
    errno = ENAMETOOLONG;
    return false;
}

bool km_path_replace(const char *from, const char *to) { return rename(from, to) == 0; }
void km_path_remove(const char *path) { (void)remove(path); }
