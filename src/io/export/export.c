// Exports a scene as a .glb with KHR_physics_rigid_bodies: strips the source's own physics, and
// then writes the world's bodies, joints and collision filters.
#include "io/export/exporter.h"

#include "base/check.h"
#include "io/export/bodies.h"
#include "io/export/colliders.h"
#include "io/export/gravity.h"
#include "io/export/joints.h"
#include "io/export/losses.h"
#include "io/gltf/physics.h"
#include "io/gltf/uri.h"

// Removes the unwanted keys of an object's `extensions` or `extras`, and that section if it is then
// empty.
static void remove_keys(json_t *object, const char *section, bool (*unwanted)(const char *)) {
    json_t *fields = json_object_get(object, section);
    for (void *at = json_object_iter(fields), *next; at; at = next) {
        next = json_object_iter_next(fields, at);
        if (unwanted(json_object_iter_key(at)))
            json_object_del(fields, json_object_iter_key(at));
    }
    if (json_is_object(fields) && json_object_size(fields) == 0)
        json_object_del(object, section);
}

// Removes the source's markup and physics extensions. The world now holds what they said, and they
// must not apply a second time.
static void strip_physics(km_writer *w) {
    static const char *const lists[] = {"nodes", "meshes", "extensionsUsed", "extensionsRequired"};
    remove_keys(w->root, "extensions", is_read_physics_extension);
    for (size_t k = 0; k < KM_COUNT_OF(lists); k++) {
        json_t *list = json_object_get(w->root, lists[k]);
        for (size_t i = json_array_size(list); i-- > 0;) {
            remove_keys(json_array_get(list, i), "extensions", is_read_physics_extension);
            remove_keys(json_array_get(list, i), "extras", km_is_physics_key);
            if (is_read_physics_extension(json_string_value(json_array_get(list, i))))
                json_array_remove(list, i);
        }
        if (json_array_size(list) == 0)
            json_object_del(w->root, lists[k]);
    }
}

// Lists an extension as used, and adds its root object unless that is empty. Takes over the
// reference.
static void declare(km_writer *w, const char *name, json_t *extension) {
    km_writer_add(w, w->root, "extensionsUsed", json_string(name));
    if (json_object_size(extension) > 0)
        km_writer_set(w, km_export_section(w, w->root, "extensions"), name, json_incref(extension));
    json_decref(extension);
}

km_status km_file_export(const km_file *file, const km_world *world, const char *path,
                         km_error *error) {
    KM_REQUIRE(file, "export: file", error);
    KM_REQUIRE(world, "export: world", error);
    KM_REQUIRE(path, "export: path", error);
    KM_TRY(km_gltf_warn_of_outside_images(&file->gltf, file->scene, error));
    km_exporter e = {
        .tree = {.file = file, .needs_own_nodes = km_export_has_bodies, .visit = km_export_body},
        .world = world,
        .bodies = json_object(),
        .shapes = json_object(),
        .written = json_object()};
    km_tree_writer_begin(&e.tree);
    strip_physics(&e.tree.writer);
    km_tree_writer_add_objects(&e.tree);
    for (km_joint joint = {0}; (joint = km_world_get_next_joint(world, joint)).id;)
        km_export_joint(&e, joint);
    km_export_filters(&e);
    km_export_warn_of_losses(&e);
    declare(&e.tree.writer, KM_KHR_BODIES, e.bodies);
    declare(&e.tree.writer, KM_KHR_SHAPES, e.shapes);
    json_t *gravity = km_export_world_gravity(&e);
    if (gravity)
        declare(&e.tree.writer, KM_OMI_GRAVITY, gravity);
    json_decref(e.written);
    km_free(&file->allocator, e.nodes.items);
    km_free(&file->allocator, e.filters.items);
    return km_tree_writer_save(&e.tree, path, error);
}
