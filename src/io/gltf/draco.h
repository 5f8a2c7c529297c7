// Primitives compressed with KHR_draco_mesh_compression.
#ifndef KM_IO_GLTF_DRACO_H
#define KM_IO_GLTF_DRACO_H

#include "io/gltf/accessors.h"

// Decodes a primitive's positions and triangle list. The caller frees both, even after a failure.
// Fails with KM_UNSUPPORTED in a build without Draco.
km_status km_gltf_read_draco(km_gltf *gltf, const json_t *primitive, km_accessor_data *positions,
                             km_accessor_data *indices, km_error *error);

// The same for any one attribute, of `width` numbers a vertex.
km_status km_gltf_read_draco_attribute(km_gltf *gltf, const json_t *primitive, const char *name,
                                       uint32_t width, km_accessor_data *data, km_error *error);

#endif
