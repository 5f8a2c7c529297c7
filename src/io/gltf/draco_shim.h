// A C interface to the part of Draco's C++ decoder that we use.
#ifndef KM_IO_GLTF_DRACO_SHIM_H
#define KM_IO_GLTF_DRACO_SHIM_H

#include "kinemesh/base.h"

typedef struct km_draco_mesh km_draco_mesh;

// Decodes a mesh, for the caller to free. NULL if the data is damaged or there is no memory.
KM_API km_draco_mesh *km_draco_decode(const unsigned char *data, size_t size,
                                      uint32_t *vertex_count, uint32_t *triangle_count);

// Copies out `width` floats for each vertex. False if the mesh has no such attribute of that width.
KM_API bool km_draco_copy_attribute(const km_draco_mesh *mesh, uint32_t attribute, bool normalized,
                                    uint32_t width, float *numbers);
// Copies out three indices for each triangle.
KM_API void km_draco_copy_indices(const km_draco_mesh *mesh, uint32_t *indices);

KM_API void km_draco_free(km_draco_mesh *mesh);

#endif
