// Adds the KHR and OMI physics extensions to a scene, as the core's km_rig translates them: markup,
// collision-only objects for their shapes, and joints.
#include "io/gltf/physics.h"

#include "io/gltf/meshes.h"
#include "rig/extensions.h"
#include "scene/graph/object_warnings.h"
#include "scene/graph/shared_meshes.h"
#include "scene/markup/lenient.h"
#include "scene/scene.h"

// How deep the document is converted: down to the numbers in the extras of an exported motor.
enum { RIG_DEPTH = 12 };

static bool has_physics_extension(const json_t *object) {
    json_t *extensions = json_object_get(object, "extensions");
    void *at = json_object_iter(extensions);
    while (at && !is_physics_extension(json_object_iter_key(at)))
        at = json_object_iter_next(extensions, at);
    return at != NULL;
}

static bool uses_physics(const json_t *root) {
    const json_t *nodes = json_object_get(root, "nodes");
    for (size_t i = 0; i < json_array_size(nodes); i++)
        if (has_physics_extension(json_array_get(nodes, i)))
            return true;
    return has_physics_extension(root);
}

km_status km_gltf_read_rig(km_gltf *gltf, km_scene *scene, km_rig **rig, km_error *error) {
    km_value *document;
    if (!uses_physics(gltf->root))
        return KM_OK;
    KM_TRY(km_convert_json(gltf->root, RIG_DEPTH, gltf->allocator, &document, error));
    km_status status = km_rig_read(document, gltf->allocator, rig, error);
    km_free(gltf->allocator, document);
    gltf->has_gravity = km_rig_get_gravity(*rig, &gltf->gravity);
    for (uint32_t i = 0; km_rig_get_warning(*rig, i); i++)
        km_warnings_add(&scene->warnings, &scene->allocator, km_rig_get_warning_code(*rig, i), "%s",
                        km_rig_get_warning(*rig, i));
    return scene->warnings.lost ? KM_NO_MEMORY(error, "warnings") : status;
}

bool km_is_physics_key(const char *key) {
    return km_lenient_equals(key, "physics") || km_lenient_after_prefix(key, "physics");
}

km_value km_gltf_replace_physics(const km_value *extras, const km_value *physics,
                                 km_value buffer[KM_KEPT_EXTRAS]) {
    static const char *const kept[KM_KEPT_EXTRAS - 1] = {"collider", "collisionOnly",
                                                         "raycastBoundsOnly"};
    uint32_t count = 0;
    buffer[count] = *physics;
    buffer[count++].key = "physics";
    for (uint32_t i = 0; extras && extras->kind == KM_VALUE_OBJECT && i < extras->count; i++)
        for (size_t k = 0; k < KM_COUNT_OF(kept) && count < KM_KEPT_EXTRAS; k++)
            if (km_lenient_equals(extras->items[i].key, kept[k]))
                buffer[count++] = extras->items[i];
    return km_value_object(NULL, buffer, count);
}

// A part's mesh: one generated for an implicit shape, one of the document's, or none.
static km_status find_mesh(km_gltf *gltf, km_scene *scene, const km_rig_part *part, km_mesh *meshes,
                           km_mesh *mesh, km_error *error) {
    if (part->model) {
        const km_soup soup = {
            {(vec3 *)part->model->positions, part->model->vertex_count, 0},
            {(km_triangle_indices *)part->model->indices, part->model->index_count / 3, 0}};
        return km_scene_share_mesh(scene, &soup, mesh, error);
    }
    if (part->mesh == KM_NO_MESH)
        return KM_OK;
    if (meshes[part->mesh].id == 0)
        KM_TRY(km_gltf_read_mesh(gltf, part->mesh, NULL, scene, &meshes[part->mesh], error));
    *mesh = meshes[part->mesh];
    return KM_OK;
}

km_status km_gltf_add_parts(km_gltf *gltf, km_scene *scene, const km_rig_node *node,
                            km_object object, km_mesh *meshes, km_error *error) {
    km_object_def owner = km_object_def_default();
    km_object group = object, made;
    KM_TRY(km_scene_get_object(scene, object, &owner, error));
    for (uint32_t i = 0; i < node->part_count; i++) {
        const km_rig_part *part = node->parts[i];
        km_value buffer[KM_KEPT_EXTRAS], extras = {0};
        if (part->physics)
            extras = km_gltf_replace_physics(NULL, part->physics, buffer);
        km_object_def def = km_object_def_default();
        def.name = owner.name;
        def.number = owner.number;
        def.parent = part->physics ? object : group;
        def.transform = part->transform;
        def.extras = &extras;
        def.flags = KM_OBJECT_COLLISION_ONLY;
        KM_TRY(find_mesh(gltf, scene, part, meshes, &def.mesh, error));
        KM_TRY(km_scene_add_object(scene, &def, &made, error));
        group = part->physics ? made : group;
    }
    return KM_OK;
}

km_status km_gltf_add_joint(km_scene *scene, const km_rig_node *node, km_object a, km_object b,
                            km_error *error) {
    if (b.id != 0)
        return km_scene_add_joint(scene, a, b, node->joint, error);
    km_warnings_add(&scene->warnings, &scene->allocator, KM_WARNING_JOINT_SKIPPED,
                    "%s gets no joint: connectedNode %u is not in the scene",
                    km_label_of(scene_object(scene, handle_index(a.id))).text,
                    node->connected_node);
    return scene->warnings.lost ? KM_NO_MEMORY(error, "warnings") : KM_OK;
}
