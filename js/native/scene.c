// Glue for the native scene that mirrors a three.js scene: its meshes, objects, bodies and trees.
#include "glue.h"

km_scene *glue_scene_create(void) {
    km_scene *scene = NULL;
    km_scene_create(NULL, &scene, &error);
    return scene;
}

km_status glue_scene_step(km_scene *scene) { return km_scene_step(scene, &error); }

km_status glue_scene_update(km_scene *scene, const scalar_record *seconds) {
    return km_scene_update(scene, seconds->value, &error);
}

int glue_scene_begin_update(km_scene *scene, const scalar_record *seconds) {
    uint32_t steps;
    return km_scene_begin_update(scene, seconds->value, &steps, &error) == KM_OK ? (int)steps : -1;
}

km_status glue_scene_end_update(km_scene *scene) { return km_scene_end_update(scene, &error); }

bool glue_scene_warning(km_scene *scene, uint32_t index, warning_record *warning) {
    if (fill_warning(warning, km_scene_get_warning(scene, index),
                     km_scene_get_warning_code(scene, index)))
        return true;
    km_scene_clear_warnings(scene);
    return false;
}

km_status glue_scene_prepare(const km_scene *scene, slot object) {
    return km_scene_prepare(scene, object_at(object), &error);
}

int glue_scene_prepare_slice(km_scene *scene, slot object, uint32_t triangles) {
    bool done;
    return km_scene_prepare_slice(scene, object_at(object), triangles, &done, &error) == KM_OK
               ? done
               : -1;
}

void glue_scene_age_trees(km_scene *scene) { km_scene_age_trees(scene); }

size_t glue_scene_cache_size(const km_scene *scene) { return km_scene_get_cache_size(scene); }
size_t glue_scene_cache_limit(const km_scene *scene) { return km_scene_get_cache_limit(scene); }

void glue_scene_set_cache_limit(km_scene *scene, size_t bytes) {
    km_scene_set_cache_limit(scene, bytes);
}

km_status glue_mesh_add(km_scene *scene, slot mesh, const float *positions, uint32_t vertex_count,
                        const uint32_t *indices, uint32_t index_count, km_shape *voxels,
                        bool convex) {
    km_geometry geometry = geometry_of(positions, vertex_count, indices, index_count);
    km_mesh_def def = km_mesh_def_default(&geometry, voxels ? 0 : 1);
    def.voxels = voxels;
    def.convex = convex;
    km_mesh made = {0};
    km_status status = km_scene_add_mesh(scene, &def, &made, &error);
    handles[mesh] = made.id;
    return status;
}

void glue_mesh_share_tree(km_scene *scene, slot mesh, km_scene *other, slot other_mesh) {
    km_scene_share_tree(scene, (km_mesh){handles[mesh]}, other, (km_mesh){handles[other_mesh]},
                        NULL);
}

void glue_mesh_remove(km_scene *scene, slot mesh) {
    km_scene_remove_mesh(scene, (km_mesh){handles[mesh]}, NULL);
}

km_status glue_object_add(km_scene *scene, slot object, slot parent, const char *name,
                          const char *alias, uint32_t batch_id, const matrix_record *transform) {
    km_object_def def = km_object_def_default();
    km_object made = {0};
    def.name = name;
    def.alias = alias;
    def.parent = object_at(parent);
    unpack_matrix(&def.transform, transform);
    def.user = user_of(object);
    km_status status = km_scene_add_object(scene, &def, &made, &error);
    handles[object] = made.id;
    traits[object] = (object_traits){scene, batch_id, 1, 0};
    return status;
}

void glue_object_remove(km_scene *scene, slot object) {
    km_scene_remove_object(scene, object_at(object), NULL);
}

km_status glue_object_set_content(km_scene *scene, slot object, slot mesh,
                                  const km_matrix *instances, uint32_t instance_count,
                                  const km_value *extras, uint32_t flags, uint32_t tags) {
    km_object_def def = km_object_def_default();
    def.mesh = (km_mesh){handles[mesh]};
    def.instances = instances;
    def.instance_count = instance_count;
    def.extras = extras;
    def.flags = flags;
    def.tags = tags;
    return km_scene_set_content(scene, object_at(object), &def, &error);
}

void glue_object_set_filter(slot object, uint32_t layers, uint32_t passes) {
    traits[object].layers = layers;
    traits[object].passes = passes;
    rays_pass_any |= passes & PASSER_RAYS;
}

void glue_object_set_hidden(km_scene *scene, slot object, bool hidden) {
    km_object_def def = km_object_def_default();
    km_scene_get_object(scene, object_at(object), &def, NULL);
    km_scene_set_flags(scene, object_at(object),
                       (def.flags & ~(uint32_t)KM_OBJECT_HIDDEN) | (hidden ? KM_OBJECT_HIDDEN : 0),
                       NULL);
}

km_status glue_object_set_parent(km_scene *scene, slot object, slot parent) {
    return km_scene_set_parent(scene, object_at(object), object_at(parent), &error);
}

km_status glue_object_set_transform(km_scene *scene, slot object, int instance,
                                    const matrix_record *transform) {
    km_matrix matrix;
    unpack_matrix(&matrix, transform);
    return instance < 0 ? km_scene_set_transform(scene, object_at(object), &matrix, &error)
                        : km_scene_set_instance_transform(scene, object_at(object),
                                                          (uint32_t)instance, &matrix, &error);
}

km_status glue_object_add_bodies(km_scene *scene, km_world *world, slot object, bool scenery,
                                 bool strict) {
    km_bodies_def def = km_bodies_def_default();
    def.scenery = scenery;
    def.strict = strict;
    def.within = object_at(object);
    return km_scene_add_bodies(scene, world, &def, &error);
}

km_status glue_object_add_body(km_scene *scene, km_world *world, slot object,
                               const km_value *physics) {
    return km_scene_add_body(scene, world, object_at(object), physics, &error);
}

slot glue_object_asset(const km_scene *scene, slot object) {
    return object_slot(scene, km_scene_get_asset(scene, object_at(object)));
}

bool glue_object_was_skipped(const km_scene *scene, slot object) {
    return km_scene_was_skipped(scene, object_at(object));
}

void glue_object_remove_body(km_scene *scene, slot object) {
    km_scene_remove_body(scene, object_at(object), NULL);
}

bool glue_object_adopt_body(const km_scene *scene, km_world *world, slot object, uint32_t instance,
                            slot body) {
    handles[body] = km_scene_get_body(scene, object_at(object), instance).id;
    return km_body_set_user(world, body_at(body), user_of(body), NULL) == KM_OK;
}

void glue_body_object(const km_scene *scene, slot body, body_object_record *owner) {
    uint32_t instance;
    const slot object =
        object_slot(scene, km_scene_get_body_object(scene, body_at(body), &instance));
    owner->object = object;
    owner->instance = instance + traits[object].batch_id;
}

bool glue_body_is_rescaled(const km_scene *scene, slot body) {
    return km_scene_is_body_rescaled(scene, body_at(body));
}

km_status glue_body_refit(km_scene *scene, slot body) {
    return km_scene_refit_body(scene, body_at(body), &error);
}

const char *glue_collider_explain(const km_scene *scene, slot collider) {
    static char text[256];
    km_status status =
        km_scene_explain_collider(scene, collider_at(collider), text, sizeof(text), NULL);
    return status == KM_OK ? text : "";
}
