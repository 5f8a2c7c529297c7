// Glue for reading the glTF physics extensions, which GLTFPhysics does for three.js's loader.
#include "glue.h"

km_rig *glue_rig_read(const km_value *document) {
    km_rig *rig = NULL;
    km_rig_read(document, NULL, &rig, &error);
    return rig;
}

void glue_rig_destroy(km_rig *rig) { km_rig_destroy(rig); }

bool glue_rig_warning(const km_rig *rig, uint32_t index, warning_record *warning) {
    return fill_warning(warning, km_rig_get_warning(rig, index),
                        km_rig_get_warning_code(rig, index));
}

bool glue_rig_gravity(const km_rig *rig, vec3_record *record) {
    km_vec3 gravity = {0, 0, 0};
    const bool found = km_rig_get_gravity(rig, &gravity);
    pack_vec3(record, &gravity);
    return found;
}

void glue_rig_node(const km_rig *rig, uint32_t index, rig_node_record *record) {
    const km_rig_node *node = km_rig_get_node(rig, index);
    pack_rig_node(record, node);
    record->connected_node = node->joint ? (int32_t)node->connected_node : -1;
}

void glue_rig_part(const km_rig *rig, uint32_t node, uint32_t index, rig_part_record *record) {
    const km_rig_part *part = km_rig_get_node(rig, node)->parts[index];
    km_geometry model = part->model ? *part->model : km_geometry_default();
    pack_rig_part(record, part);
    pack_geometry(&record->model, &model);
}

void glue_rig_joint(const km_rig *rig, uint32_t node, joint_def_record *def) {
    pack_joint_def(def, km_rig_get_node(rig, node)->joint);
}
