#ifndef KM_IO_FILE_H
#define KM_IO_FILE_H

#include "io/gltf/document.h"
#include "kinemesh/io.h"

struct km_file {
    km_allocator allocator;
    km_scene *scene;
    km_gltf gltf;    // with no root if the file is not a glTF
    km_level *level; // NULL if it is not a level
};

// level_file.c. The content decides, and the name only where that cannot.
bool km_looks_like_level(const json_t *root, const char *path);
km_status km_read_level(km_file *file, json_t *root, const km_types *types, km_error *error);

// Whether some line of the text gives a vertex.
bool km_looks_like_obj(km_bytes text);

// `name` is for faces that come before any `o` or `g`.
km_status km_read_obj(km_bytes text, const char *name, km_scene *scene,
                      const km_allocator *allocator, km_error *error);

// Adds the triangles of a polygon, which need not be convex. `corners` is overwritten.
void km_triangulate(const km_vec3 *vertices, uint32_t *corners, uint32_t count,
                    km_indices *triangles);

#endif
