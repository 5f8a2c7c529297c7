// The base colours of a glTF's meshes: material factors, textures and vertex colours. Faulty colour
// data is ignored, since none of it bears on physics.
#ifndef KM_IO_GLTF_BASE_COLORS_H
#define KM_IO_GLTF_BASE_COLORS_H

#include "io/gltf/accessors.h"
#include "kinemesh/paint.h"

// The base colour of one primitive.
typedef struct km_base_color {
    uint32_t end; // one past its last triangle, counting through the mesh's primitives
    km_topology topology;
    km_color factor; // sRGB
    bool opaque;
    const uint8_t *pixels; // its texture, KM_IMAGE_SIDE² of RGBA, or NULL
    float uv_offset[2], uv_scale[2];
    km_accessor_data indices, uvs, colors; // each may be empty
    uint32_t color_width;                  // 3 or 4 floats to a vertex colour
} km_base_color;

typedef struct km_base_colors {
    km_gltf *gltf;
    km_image_decoder *decode;
    void *user;
    bool out_of_memory;
    KM_ARRAY(km_base_color) primitives;
    km_indices mesh_starts;               // each mesh's first primitive, and then the end
    KM_ARRAY(km_accessor_data) accessors; // a cache, by the accessor's index
    KM_ARRAY(void *) decoded;             // the arrays that came from Draco
    KM_ARRAY(uint8_t *) images;           // a cache, by the image's index
} km_base_colors;

// Reads every mesh's colours. The caller has set `gltf`, `decode` and `user`, and zeroed the rest.
// False if there is no memory; free it in either case.
bool km_read_base_colors(km_base_colors *colors);
void km_free_base_colors(km_base_colors *colors);

// The sRGB colour at barycentric coordinates (u, v) of a triangle of one of the document's meshes.
km_color km_sample_base_color(const km_base_colors *colors, uint32_t mesh, uint32_t triangle,
                              float u, float v);

#endif
