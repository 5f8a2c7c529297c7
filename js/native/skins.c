// Glue for skins and morph targets.
#include "glue.h"

#include <string.h>

km_status glue_mesh_set_skin_weights(km_scene *scene, slot mesh, const uint16_t *bones,
                                     const float *weights, uint32_t vertex_count) {
    return km_scene_set_skin_weights(scene, (km_mesh){handles[mesh]}, bones, weights, 4,
                                     vertex_count, &error);
}

km_status glue_mesh_add_morph_target(km_scene *scene, slot mesh, const km_vec3 *offsets,
                                     uint32_t vertex_count) {
    return km_scene_add_morph_target(scene, (km_mesh){handles[mesh]}, offsets, vertex_count, 0,
                                     &error);
}

km_status glue_object_set_skin(km_scene *scene, slot object, double *bones,
                               const km_matrix *inverse_binds, uint32_t count) {
    for (uint32_t i = 0; bones && i < count; i++)
        memcpy(&bones[i], &handles[(slot)bones[i]], sizeof(uint64_t));
    km_skin_def def = km_skin_def_default((const void *)bones, count);
    def.inverse_binds = inverse_binds;
    return km_scene_set_skin(scene, object_at(object), count > 0 ? &def : NULL, &error);
}

km_status glue_object_set_bone_matrices(km_scene *scene, slot object, const km_matrix *matrices,
                                        uint32_t count) {
    return km_scene_set_bone_matrices(scene, object_at(object), matrices, count, &error);
}

km_status glue_object_set_morph_weights(km_scene *scene, slot object, const float *weights,
                                        uint32_t count) {
    return km_scene_set_morph_weights(scene, object_at(object), weights, count, &error);
}
