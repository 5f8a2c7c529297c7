// The base colours of a glTF's meshes. Whatever is wrong with them is left out, since none of it
// bears on physics.
#ifndef KM_IO_GLTF_COATS_H
#define KM_IO_GLTF_COATS_H

#include "io/gltf/document.h"
#include "kinemesh/paint.h"

// One primitive's.
typedef struct km_coat {
    uint32_t end; // the number in its mesh of the triangle after its last
    km_topology topology;
    km_color factor;
    bool opaque;
    const uint8_t *pixels;
    float uv_offset[2], uv_scale[2];
    km_accessor_data indices, uvs, colors; // each may be empty
    uint32_t color_width;
} km_coat;

typedef struct km_coats {
    km_gltf *gltf;
    km_image_decoder *decode;
    void *user;
    bool out_of_memory;
    KM_ARRAY(km_coat) coats;
    km_indices firsts;                    // each mesh's first coat, and then the end
    KM_ARRAY(km_accessor_data) accessors; // those that have been read
    KM_ARRAY(uint8_t *) images;
} km_coats;

// It starts with its first three fields. False if there is no memory.
bool km_read_coats(km_coats *coats);
void km_free_coats(km_coats *coats);

km_color km_coat_color(const km_coats *coats, uint32_t mesh, uint32_t triangle, float u, float v);

#endif
