#include "glue.h"

#include <string.h>

#ifdef __wasm32__
// JavaScript writes these straight into memory.
_Static_assert(sizeof(km_value) == 32 && offsetof(km_value, string) == 16 &&
                   offsetof(km_value, number) == 24,
               "js/src/values.ts");
#endif

static km_matrix matrix_in(void) {
    km_matrix matrix;
    memcpy(&matrix, io, sizeof(matrix));
    return matrix;
}

slot object_slot(const km_scene *scene, km_object object) {
    km_object_def def = km_object_def_default();
    return object.id && km_scene_get_object(scene, object, &def, NULL) == KM_OK ? slot_of(def.user)
                                                                                : 0;
}

EXPORT km_scene *sceneCreate(void) {
    km_scene *scene = NULL;
    km_scene_create(NULL, &scene, &error);
    return scene;
}

EXPORT km_status meshAdd(km_scene *scene, slot s, const float *positions, uint32_t vertex_count,
                         const uint32_t *indices, uint32_t index_count, km_shape *voxels) {
    km_geometry geometry = geometry_of(positions, vertex_count, indices, index_count);
    km_mesh_def def = km_mesh_def_default(&geometry, voxels ? 0 : 1);
    def.voxels = voxels;
    km_mesh mesh = {0};
    km_status status = km_scene_add_mesh(scene, &def, &mesh, &error);
    handles[s] = mesh.id;
    return status;
}

EXPORT void meshRemove(km_scene *scene, slot s) {
    km_scene_remove_mesh(scene, (km_mesh){handles[s]}, NULL);
}

// In: its transform.
EXPORT km_status objectAdd(km_scene *scene, slot s, slot parent, const char *name) {
    km_object_def def = km_object_def_default();
    km_object object = {0};
    def.name = name;
    def.parent = object_at(parent);
    def.transform = matrix_in();
    def.user = user_of(s);
    km_status status = km_scene_add_object(scene, &def, &object, &error);
    handles[s] = object.id;
    return status;
}

EXPORT km_status objectSetContent(km_scene *scene, slot s, slot mesh, const km_matrix *instances,
                                  uint32_t instance_count, const km_value *extras, bool hidden,
                                  uint32_t tags) {
    km_object_def def = km_object_def_default();
    def.mesh = (km_mesh){handles[mesh]};
    def.instances = instances;
    def.instance_count = instance_count;
    def.extras = extras;
    def.flags = hidden ? KM_OBJECT_HIDDEN : 0;
    def.tags = tags;
    return km_scene_set_content(scene, object_at(s), &def, &error);
}

EXPORT void objectSetHidden(km_scene *scene, slot s, bool hidden) {
    km_object_def def = km_object_def_default();
    km_scene_get_object(scene, object_at(s), &def, NULL);
    km_scene_set_flags(scene, object_at(s),
                       (def.flags & ~(uint32_t)KM_OBJECT_HIDDEN) | (hidden ? KM_OBJECT_HIDDEN : 0),
                       NULL);
}

// In: the transform of the object, or of an instance from 0.
EXPORT km_status objectSetTransform(km_scene *scene, slot s, int instance) {
    km_matrix matrix = matrix_in();
    return instance < 0 ? km_scene_set_transform(scene, object_at(s), &matrix, &error)
                        : km_scene_set_instance_transform(scene, object_at(s), (uint32_t)instance,
                                                          &matrix, &error);
}

EXPORT km_status objectSetParent(km_scene *scene, slot s, slot parent) {
    return km_scene_set_parent(scene, object_at(s), object_at(parent), &error);
}
EXPORT void objectRemove(km_scene *scene, slot s) {
    km_scene_remove_object(scene, object_at(s), NULL);
}
EXPORT void objectRemoveBody(km_scene *scene, slot s) {
    km_scene_remove_body(scene, object_at(s), NULL);
}

EXPORT km_status objectAddBodies(km_scene *scene, km_world *world, slot s, bool scenery,
                                 bool strict) {
    km_bodies_def def = {sizeof(def), scenery, strict, object_at(s)};
    return km_scene_add_bodies(scene, world, &def, &error);
}

EXPORT km_status objectAddBody(km_scene *scene, km_world *world, slot s, const km_value *physics) {
    return km_scene_add_body(scene, world, object_at(s), physics, &error);
}

// Gives a slot to the body of an object or instance, if there is one.
EXPORT bool objectAdoptBody(const km_scene *scene, km_world *world, slot object, uint32_t instance,
                            slot s) {
    handles[s] = km_scene_get_body(scene, object_at(object), instance).id;
    return km_body_set_user(world, body_at(s), user_of(s), NULL) == KM_OK;
}

EXPORT const char *colliderExplain(const km_scene *scene, slot s) {
    static char text[256];
    return km_scene_explain_collider(scene, (km_collider){handles[s]}, text, sizeof(text), NULL) ==
                   KM_OK
               ? text
               : "";
}

// NULL after the last, when they are all cleared.
EXPORT const char *sceneWarning(km_scene *scene, uint32_t index) {
    const char *warning = km_scene_get_warning(scene, index);
    if (!warning)
        km_scene_clear_warnings(scene);
    return warning;
}

EXPORT km_status scenePrepare(const km_scene *scene, slot s) {
    return km_scene_prepare(scene, object_at(s), &error);
}
EXPORT size_t sceneCacheSize(const km_scene *scene) { return km_scene_get_cache_size(scene); }
EXPORT size_t sceneCacheLimit(const km_scene *scene) { return km_scene_get_cache_limit(scene); }
EXPORT void sceneSetCacheLimit(km_scene *scene, size_t bytes) {
    km_scene_set_cache_limit(scene, bytes);
}
