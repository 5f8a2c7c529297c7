// Reading the morph targets and skin weights of a glTF's meshes.
#ifndef KM_IO_GLTF_DEFORMATIONS_H
#define KM_IO_GLTF_DEFORMATIONS_H

#include "io/gltf/document.h"

// Where one part of a scene's mesh came from.
typedef struct km_gltf_part {
    const json_t *primitive;
    bool from_draco;
    uint32_t stored_count; // of the primitive's vertices
    uint32_t first, count; // those that the part has
} km_gltf_part;

typedef struct km_gltf_mesh {
    uint32_t index;
    const json_t *json;
    const json_t *weights; // of the morph targets that its vertices have already; may be NULL
    KM_ARRAY(km_gltf_part) parts;
    km_mesh handle;
} km_gltf_mesh;

// Gives a mesh that has just been added its morph targets and skin weights. What is wrong with them
// is a warning, and the only failure is running out of memory.
km_status km_gltf_read_deformations(km_gltf *gltf, const km_gltf_mesh *mesh, km_scene *scene,
                                    km_error *error);

#endif
