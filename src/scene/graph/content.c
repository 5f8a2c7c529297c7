// An object's content, which is its mesh, instances, flags and markup: reading it, replacing it,
// and counting it against the scene's limits.
#include "scene/graph/content.h"

#include "scene/graph/attributes.h"
#include "scene/graph/deformer.h"
#include "scene/graph/joint_bindings.h"
#include "scene/graph/meshes.h"
#include "scene/graph/object_warnings.h"
#include "scene/graph/objects.h"
#include "scene/graph/top_level_tree.h"
#include "scene/graph/tree_cache.h"
#include "scene/markup/extras.h"

static uint64_t drawn_triangles(const km_scene *scene, const km_object_record *object,
                                uint32_t instance_count) {
    return object->mesh == KM_NONE
               ? 0
               : (uint64_t)instance_count * scene->meshes.items[object->mesh].soup.triangles.count;
}

// Checks the scene's totals as they would be with `object` in, and `replaced` out if there is one.
static km_status check_limits(const km_scene *scene, const km_object_record *object,
                              uint32_t instance_count, const km_object_record *replaced,
                              km_error *error) {
    if (scene->instance_count + object->instance_count - (replaced ? replaced->instance_count : 0) >
        KM_SCENE_MAX_INSTANCES)
        return KM_FAIL(error, KM_LIMIT_PASSED, "a scene's limit is %d instances",
                       KM_SCENE_MAX_INSTANCES);
    uint64_t freed =
        replaced ? drawn_triangles(scene, replaced, object_instance_count(replaced)) : 0;
    if (scene->drawn_triangles + drawn_triangles(scene, object, instance_count) - freed >
        KM_SCENE_MAX_DRAWN_TRIANGLES)
        return KM_FAIL(error, KM_LIMIT_PASSED, "a scene's limit is %d drawn triangles",
                       KM_SCENE_MAX_DRAWN_TRIANGLES);
    return KM_OK;
}

// Reads the object's markup and its own attributes. With no `physics`, it takes its mesh's.
static void read_markup(km_scene *scene, km_object_record *object, const km_object_def *def,
                        km_markup_lists *lists) {
    object->markup = km_markup_default();
    km_read_extras(&object->markup, def->extras, lists, &scene->allocator);
    km_warn_of_faults(scene, object, &lists->faults);
    object->own = (km_attributes){.flags = merge_object_flags(def->flags, object->markup.flags),
                                  .tags = def->tags};
    const km_mesh_record *mesh =
        object->mesh == KM_NONE ? NULL : &scene->meshes.items[object->mesh];
    if (mesh)
        object->own.flags = merge_object_flags(mesh->markup.flags, object->own.flags);
    if (mesh && !object->markup.present && !object->markup.part &&
        object->markup.stand_in == KM_MARKUP_AUTO && !(def->flags & KM_OBJECT_COLLISION_ONLY)) {
        const km_markup_lists *shared = &mesh->markup_lists;
        object->markup = mesh->markup;
        km_warn_of_faults(scene, object, &shared->faults);
        scene->warnings.lost |= !KM_RESERVE(&scene->allocator, lists->joints, shared->joints.count);
        for (uint32_t i = 0; i < shared->joints.count && !scene->warnings.lost; i++)
            KM_PUSH(lists->joints) = shared->joints.items[i];
    }
    km_set_markup_attributes(&object->own, &object->markup);
}

km_status km_read_content(km_scene *scene, km_object_record *object, const km_object_def *def,
                          const km_object_record *replaced, km_markup_lists *lists,
                          km_error *error) {
    object->mesh = KM_NONE;
    object->instances = NULL;
    object->instance_count = def->instance_count;
    if (def->mesh.id != 0)
        KM_TRY(km_find_mesh(scene, def->mesh, &object->mesh, error));
    KM_TRY(km_check_object_flags(def->flags, error));
    if (def->instance_count > 0)
        KM_REQUIRE(def->instances, "instances", error);
    KM_TRY(check_limits(scene, object, def->instances ? def->instance_count : 1, replaced, error));
    if (def->instances) {
        object->instances = KM_ALLOCATE(&scene->allocator, km_matrix, def->instance_count);
        if (!object->instances)
            return KM_NO_MEMORY(error, "instances");
        memcpy(object->instances, def->instances, def->instance_count * sizeof(km_matrix));
    }
    read_markup(scene, object, def, lists);
    return scene->warnings.lost || !km_reserve_joint_bindings(scene, lists->joints.count)
               ? KM_NO_MEMORY(error, "markup")
               : KM_OK;
}

void km_register_content(km_scene *scene, const km_object_record *object) {
    scene->instance_count += object->instance_count;
    scene->drawn_triangles += drawn_triangles(scene, object, object_instance_count(object));
    if (object->mesh != KM_NONE)
        scene->meshes.items[object->mesh].user_count++;
}

void km_free_content(km_scene *scene, km_object_record *object) {
    KM_ASSERT(object->mesh == KM_NONE || scene->meshes.items[object->mesh].user_count > 0);
    scene->instance_count -= object->instance_count;
    scene->drawn_triangles -= drawn_triangles(scene, object, object_instance_count(object));
    if (object->mesh != KM_NONE && --scene->meshes.items[object->mesh].user_count == 0)
        km_drop_mesh_tree(scene, &scene->meshes.items[object->mesh]);
    km_free(&scene->allocator, object->instances);
    object->instances = NULL;
}

// Reads new content into a copy of an object's record, and reserves all that swapping it in needs.
static km_status read_replacement(km_scene *scene, uint32_t index, km_object_record *replacement,
                                  const km_object_def *def, km_markup_lists *lists, uint32_t **ids,
                                  km_error *error) {
    const km_object_record *old = scene_object(scene, index);
    KM_TRY(km_read_content(scene, replacement, def, old, lists, error));
    if (old->bodies && (!replacement->instances != !old->instances ||
                        replacement->instance_count != old->instance_count))
        return KM_INVALID(error, "it has a body, so its number of instances cannot change");
    return km_top_level_reserve(scene, index, replacement, ids)
               ? KM_OK
               : KM_NO_MEMORY(error, "changing it");
}

km_status km_scene_set_content(km_scene *scene, km_object handle, const km_object_def *given,
                               km_error *error) {
    km_object_def def = km_object_def_default();
    uint32_t index, *ids, warning_count = km_scene_get_warning_count(scene);
    KM_TRY(km_find_object(scene, handle, &index, error));
    KM_TRY(km_read_def(&def, given, "object", error));
    km_object_record *object = scene_object(scene, index), replacement = *object;
    km_markup_lists lists = {0};
    km_status status = read_replacement(scene, index, &replacement, &def, &lists, &ids, error);
    if (status != KM_OK) {
        km_add_context(error, "object \"%.200s\"", object->name);
        km_warnings_truncate(&scene->warnings, warning_count);
        km_free(&scene->allocator, replacement.instances);
        km_free_markup_lists(&lists, &scene->allocator);
        return status;
    }
    // A body keeps the attributes that it was made with, and its instances stay where it put them.
    if (object->bodies) {
        replacement.own.filter = object->own.filter;
        replacement.own.flags = (replacement.own.flags & KM_OBJECT_FLAGS) |
                                (object->own.flags & ~(uint32_t)KM_OBJECT_FLAGS);
        if (replacement.instances)
            memcpy(replacement.instances, object->instances,
                   object->instance_count * sizeof(km_matrix));
    }
    replacement.skipped = false;
    km_top_level_remove(scene, index);
    if (object->deformer && (replacement.mesh != object->mesh ||
                             (replacement.instances && object->deformer->bone_count > 0))) {
        km_destroy_deformer(scene, index);
        replacement.deformer = NULL;
        replacement.first_bone = object->first_bone;
    }
    km_register_content(scene, &replacement);
    km_free_content(scene, object);
    *object = replacement;
    km_top_level_add(scene, index, ids);
    km_propagate_attributes(scene, index);
    km_set_marked_joints(scene, index, &lists);
    km_free_markup_lists(&lists, &scene->allocator);
    return KM_OK;
}
