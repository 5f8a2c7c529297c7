// The glTF physics extensions, read for three.js's loader.
#include "glue.h"

#include <string.h>

EXPORT km_rig *rigRead(const km_value *document) {
    km_rig *rig = NULL;
    km_rig_read(document, NULL, &rig, &error);
    return rig;
}

EXPORT void rigDestroy(km_rig *rig) { km_rig_destroy(rig); }
EXPORT const char *rigWarning(const km_rig *rig, uint32_t index) {
    return km_rig_get_warning(rig, index);
}

// Returns its markup. Out: its count of parts.
EXPORT const km_value *rigNode(const km_rig *rig, uint32_t node) {
    io[0] = km_rig_get_node(rig, node)->part_count;
    return km_rig_get_node(rig, node)->physics;
}

// Returns its markup. Out: its transform, its mesh or -1, and its model's two buffers with their
// counts.
EXPORT const km_value *rigPart(const km_rig *rig, uint32_t node, uint32_t index) {
    const km_rig_part *part = km_rig_get_node(rig, node)->parts[index];
    km_geometry model = part->model ? *part->model : km_geometry_default();
    memcpy(io, &part->transform, sizeof(km_matrix));
    io[16] = (int32_t)part->mesh;
    io[17] = (double)(uintptr_t)model.positions;
    io[18] = model.vertex_count;
    io[19] = (double)(uintptr_t)model.indices;
    io[20] = model.index_count;
    return part->physics;
}

// Returns the connected node, or -1. Out: the joint's definition.
EXPORT int rigJoint(const km_rig *rig, uint32_t index) {
    const km_rig_node *node = km_rig_get_node(rig, index);
    if (node->joint)
        put_joint_def(io, node->joint);
    return node->joint ? (int)node->connected_node : -1;
}
