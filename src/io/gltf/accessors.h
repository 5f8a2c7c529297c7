// Reading a glTF's accessors as packed floats or indices.
#ifndef KM_IO_GLTF_ACCESSORS_H
#define KM_IO_GLTF_ACCESSORS_H

#include "io/gltf/document.h"

// The caller frees the array, even after a failure.
typedef struct km_accessor_data {
    union {
        float *floats; // `width` to an element
        uint32_t *indices;
    };
    uint32_t count; // of elements
} km_accessor_data;

// Reads an accessor whose elements must have `width` components, from 1 to 4, or 16 for a matrix.
km_status km_gltf_read_floats(km_gltf *gltf, uint32_t accessor, uint32_t width,
                              km_accessor_data *data, km_error *error);

// Reads an accessor of unsigned scalars.
km_status km_gltf_read_indices(km_gltf *gltf, uint32_t accessor, km_accessor_data *data,
                               km_error *error);

#endif
