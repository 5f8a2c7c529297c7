// The little of Draco's C++ interface that we use.
#ifndef KM_IO_GLTF_DRACO_SHIM_H
#define KM_IO_GLTF_DRACO_SHIM_H

#include "kinemesh/base.h"

typedef struct km_draco_mesh km_draco_mesh;

// NULL if the data is damaged or there is no memory.
KM_API km_draco_mesh *km_draco_decode(const unsigned char *data, size_t size,
                                      uint32_t *vertex_count, uint32_t *triangle_count);

// False if there is no such attribute of three numbers.
KM_API bool km_draco_copy(const km_draco_mesh *mesh, uint32_t attribute, bool normalized,
                          float *positions, uint32_t *indices);

KM_API void km_draco_free(km_draco_mesh *mesh);

#endif
