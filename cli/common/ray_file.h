// Rays from the flags and from the files that --rays names.
#ifndef KINEMESH_CLI_COMMON_RAY_FILE_H
#define KINEMESH_CLI_COMMON_RAY_FILE_H

#include <kinemesh/kinemesh.h>

#include <stdio.h>

typedef struct ray_list {
    km_ray *rays;
    uint32_t count, capacity;
} ray_list;

// Appends a file's rays to the list; "-" is standard input. The caller frees `list->rays`, even
// after a failure.
bool read_rays(const char *path, ray_list *list, km_error *error);

// The same for an open stream. `name` stands for it in errors.
bool read_ray_stream(FILE *file, const char *name, ray_list *list, km_error *error);

// Makes a ray from a direction of any length. Returns what is wrong with the input, or NULL.
const char *make_ray(km_position origin, km_position direction, km_ray *ray);

#endif
