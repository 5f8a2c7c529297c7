// What reading and writing files needs of the operating system. Paths are UTF-8 on Windows too, and
// a call that fails sets errno.
#ifndef KM_IO_FILE_SYSTEM_H
#define KM_IO_FILE_SYSTEM_H

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

// The room for a path and its terminator, in bytes.
enum { KM_PATH_SIZE = 4096 };

typedef enum km_path_kind { KM_PATH_FILE, KM_PATH_FOLDER, KM_PATH_DEVICE_OR_PIPE } km_path_kind;

typedef struct km_path_info {
    km_path_kind kind;
    uint64_t size;
    bool is_unlinked; // a file that is still open somewhere, but is in no folder
} km_path_info;

bool km_path_examine(const char *path, km_path_info *info);

// Each opens a binary stream, or returns NULL. Creating fails with EEXIST if the path is taken.
FILE *km_path_open_to_read(const char *path);
FILE *km_path_open_to_write(const char *path);
FILE *km_path_create(const char *path);

// Follows a path's symbolic links to a file, which need not exist.
bool km_path_follow_links(const char *path, char target[KM_PATH_SIZE]);

// Renames a file, replacing any that has the new name.
bool km_path_replace(const char *from, const char *to);

void km_path_remove(const char *path);

#endif
