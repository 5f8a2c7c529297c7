// Copying a tree of objects within a scene or from another: first the objects, and then what joins
// them, which is their joints and skins.
#include "scene/graph/attributes.h"
#include "scene/graph/deformer.h"
#include "scene/graph/joint_bindings.h"
#include "scene/graph/object_warnings.h"
#include "scene/graph/objects.h"
#include "scene/graph/shared_meshes.h"

// The two scenes may be one, so no pointer to a record is kept while something is added.
typedef struct copier {
    km_scene *scene;
    const km_scene *source;
    km_indices originals;
    km_table copies; // their handles, by the original's index
    km_error *error;
} copier;

// Zero for an object that is not copied.
static km_object copy_of(const copier *c, uint32_t original) {
    const uint64_t *found =
        original == KM_ROOT || original == KM_NONE ? NULL : km_table_find(&c->copies, original);
    return (km_object){found ? *found : 0};
}

static km_status copy_object(copier *c, uint32_t original, km_object parent, const affine *local) {
    const km_object_record from = *scene_object(c->source, original);
    km_object_def def = km_object_def_default();
    km_object made;
    KM_TRY(km_scene_get_object(c->source, object_handle(c->source, original), &def, c->error));
    def.parent = parent;
    def.transform = matrix_from_affine(local ? local : &from.local);
    if (from.mesh != KM_NONE && c->source != c->scene)
        KM_TRY(km_scene_copy_mesh(c->scene, c->source, from.mesh, &def.mesh, c->error));
    KM_TRY(km_scene_add_object(c->scene, &def, &made, c->error));
    km_table_set(&c->copies, original, made.id);

    km_object_record *object = scene_object(c->scene, handle_index(made.id));
    object->markup = from.markup;
    km_set_markup_attributes(&object->own, &object->markup);
    km_propagate_attributes(c->scene, handle_index(made.id));
    km_set_marked_joints(c->scene, handle_index(made.id), &(km_markup_lists){0});
    return KM_OK;
}

static void warn_of_loss(const copier *c, uint32_t original, km_warning_code code,
                         const char *what) {
    km_warnings_add(&c->scene->warnings, &c->scene->allocator, code,
                    "%s is copied without its %s that is not copied",
                    km_label_of(scene_object(c->source, original)).text, what);
}

static km_status copy_joints(const copier *c, uint32_t original) {
    const uint32_t own = handle_index(copy_of(c, original).id);
    for (uint32_t index = scene_object(c->source, original)->joints[0].first; index != KM_NONE;
         index = scene_joint_binding(c->source, index)->next[0]) {
        const km_joint_binding binding = *scene_joint_binding(c->source, index);
        const km_object other = copy_of(c, handle_index(binding.objects[1].id));
        if (!km_reserve_joint_bindings(c->scene, 1))
            return KM_NO_MEMORY(c->error, "joint");
        if (other.id != 0 || binding.place.marked)
            km_add_joint_binding(c->scene, own, other.id ? handle_index(other.id) : own,
                                 &binding.def, &binding.place);
        else
            warn_of_loss(c, original, KM_WARNING_JOINT_SKIPPED, "joint to an object");
    }
    return KM_OK;
}

static km_status copy_skin(const copier *c, uint32_t original, const km_deformer *deformer) {
    km_object *bones = KM_ALLOCATE(&c->scene->allocator, km_object, deformer->bone_count);
    km_matrix *binds = KM_ALLOCATE(&c->scene->allocator, km_matrix, deformer->bone_count);
    km_status status = bones && binds ? KM_OK : KM_NO_MEMORY(c->error, "skin");
    bool is_whole = true;
    for (uint32_t i = 0; bones && binds && i < deformer->bone_count; i++) {
        bones[i] = copy_of(c, deformer->bones[i].object);
        binds[i] = matrix_from_affine(&deformer->bones[i].inverse_bind);
        is_whole &= bones[i].id != 0;
    }
    km_skin_def def = km_skin_def_default(bones, deformer->bone_count);
    def.inverse_binds = binds;
    if (!is_whole)
        warn_of_loss(c, original, KM_WARNING_INVALID_SKIN, "skin, which has a bone");
    else if (status == KM_OK)
        status = km_scene_set_skin(c->scene, copy_of(c, original), &def, c->error);
    km_free(&c->scene->allocator, bones);
    km_free(&c->scene->allocator, binds);
    return status;
}

static km_status copy_links(const copier *c, uint32_t original) {
    const km_deformer *deformer = scene_object(c->source, original)->deformer;
    KM_TRY(copy_joints(c, original));
    if (deformer && deformer->morph_weights.count > 0)
        KM_TRY(km_scene_set_morph_weights(c->scene, copy_of(c, original),
                                          deformer->morph_weights.items,
                                          deformer->morph_weights.count, c->error));
    return deformer && deformer->bones ? copy_skin(c, original, deformer) : KM_OK;
}

static km_status copy_tree(copier *c, uint32_t top, km_object parent, km_pose pose) {
    for (uint32_t at = top; at != KM_NONE; at = km_next_object(c->source, at, top, true)) {
        if (!KM_RESERVE_MORE(&c->scene->allocator, c->originals, 1))
            return KM_NO_MEMORY(c->error, "copy");
        KM_PUSH(c->originals) = at;
    }
    if (!km_table_reserve(&c->copies, &c->scene->allocator, c->originals.count))
        return KM_NO_MEMORY(c->error, "copy");
    const affine placed = affine_of_pose(pose, scene_object(c->source, top)->world.linear);
    KM_TRY(copy_object(c, top, parent, &placed));
    for (const uint32_t *at = c->originals.items + 1; at < c->originals.items + c->originals.count;
         at++)
        KM_TRY(copy_object(c, *at, copy_of(c, scene_object(c->source, *at)->parent), NULL));
    for (uint32_t i = 0; i < c->originals.count; i++)
        KM_TRY(copy_links(c, c->originals.items[i]));
    return c->scene->warnings.lost ? KM_NO_MEMORY(c->error, "warnings") : KM_OK;
}

km_status km_scene_copy_object(km_scene *scene, const km_scene *source, km_object object,
                               km_object parent, km_pose pose, km_object *copy, km_error *error) {
    uint32_t top;
    KM_REQUIRE(scene, "scene", error);
    KM_TRY_IN(km_find_object(source, object, &top, error), error, "copy: source");
    KM_TRY(km_check_position(pose.position, "copy: position", error));
    KM_TRY(km_check_rotation(&pose.rotation, "copy: rotation", error));
    copier c = {.scene = scene, .source = source, .error = error};
    const uint32_t warning_count = km_scene_get_warning_count(scene);
    const km_status status = copy_tree(&c, top, parent, pose);
    if (status != KM_OK) {
        km_scene_remove_object(scene, copy_of(&c, top), NULL);
        km_warnings_truncate(&scene->warnings, warning_count);
    } else if (copy) {
        *copy = copy_of(&c, top);
    }
    km_free(&scene->allocator, c.originals.items);
    km_free(&scene->allocator, c.copies.items);
    return status;
}
