// The walk of a glTF mesh's triangle primitives, which numbers the triangles alike for geometry and
// for colours.
#ifndef KM_IO_GLTF_PRIMITIVES_H
#define KM_IO_GLTF_PRIMITIVES_H

#include "io/gltf/document.h"

typedef struct km_gltf_primitive {
    const json_t *json, *attributes;
    const json_t *draco;  // the extension's object if it has to be decoded, and otherwise NULL
    km_topology topology; // Draco always gives a triangle list
    uint32_t positions;   // an accessor
    uint32_t indices;     // an accessor; KM_NONE if it has none, or if Draco has them
    uint32_t corners;     // the accessor whose count is the number of corners, Draco or not
} km_gltf_primitive;

typedef km_status km_gltf_primitive_visitor(void *context, const km_gltf_primitive *primitive);

// Visits the primitives that draw triangles, in order. Stops at a malformed one, or at a visit that
// fails, and names that primitive in the error.
km_status km_gltf_visit_primitives(const km_gltf *gltf, const json_t *mesh,
                                   km_gltf_primitive_visitor *visit, void *context,
                                   km_error *error);

#endif
