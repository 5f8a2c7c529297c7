// Reading the transforms of a glTF's nodes and of their instances.
#ifndef KM_IO_GLTF_TRANSFORMS_H
#define KM_IO_GLTF_TRANSFORMS_H

#include "io/gltf/document.h"
#include "kinemesh/animation.h"

// A node's translation, rotation and scale, whether or not it has a `matrix`.
km_status km_gltf_read_trs(const json_t *node, km_trs *parts, km_error *error);

// A node's local transform: its `matrix` if it has one, or else its translation, rotation and
// scale.
km_status km_gltf_read_transform(const json_t *node, km_matrix *transform, km_error *error);

// The transforms that EXT_mesh_gpu_instancing gives a node, for the caller to free. The results are
// left as they were if it has none.
km_status km_gltf_read_instances(km_gltf *gltf, const json_t *node, km_matrix **instances,
                                 uint32_t *count, km_error *error);

#endif
