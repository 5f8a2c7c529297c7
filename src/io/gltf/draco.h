// Primitives compressed with KHR_draco_mesh_compression.
#ifndef KM_IO_GLTF_DRACO_H
#define KM_IO_GLTF_DRACO_H

#include "io/gltf/accessors.h"

// An attribute to decode, of `width` numbers a vertex, and the place for it.
typedef struct km_draco_request {
    const char *name;
    uint32_t width;
    km_accessor_data *data;
} km_draco_request;

// Decodes a primitive once, and copies out its triangle list, unless `indices` is NULL, and then
// each attribute. The caller frees them even after a failure, which leaves those that were not
// copied with a count of 0. Fails with KM_UNSUPPORTED in a build without Draco.
km_status km_gltf_read_draco(km_gltf *gltf, const json_t *primitive,
                             const km_draco_request *requests, uint32_t request_count,
                             km_accessor_data *indices, km_error *error);

// The same for one attribute alone.
km_status km_gltf_read_draco_attribute(km_gltf *gltf, const json_t *primitive, const char *name,
                                       uint32_t width, km_accessor_data *data, km_error *error);

#endif
