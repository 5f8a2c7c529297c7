// The tree of objects: adding, finding, walking, reparenting and freeing them.
#include "scene/graph/objects.h"

#include "scene/graph/attributes.h"
#include "scene/graph/content.h"
#include "scene/graph/deformer.h"
#include "scene/graph/joint_bindings.h"
#include "scene/graph/playing_pose.h"
#include "scene/graph/top_level_tree.h"
#include "scene/graph/transforms.h"

km_status km_find_object(const km_scene *scene, km_object handle, uint32_t *index,
                         km_error *error) {
    KM_REQUIRE(scene, "scene", error);
    *index = handle_index(handle.id);
    if (*index >= scene->objects.count || scene_object(scene, *index)->generation == 0 ||
        object_handle(scene, *index).id != handle.id)
        return KM_FAIL(error, KM_INVALID_HANDLE,
                       "object: the handle is zero, removed, or from another scene");
    return KM_OK;
}

uint32_t km_next_object(const km_scene *scene, uint32_t index, uint32_t top, bool descend) {
    if (descend && scene_object(scene, index)->first_child != KM_NONE)
        return scene_object(scene, index)->first_child;
    for (; index != top; index = scene_object(scene, index)->parent)
        if (scene_object(scene, index)->next != KM_NONE)
            return scene_object(scene, index)->next;
    return KM_NONE;
}

km_object km_scene_get_next_object(const km_scene *scene, km_object handle) {
    uint32_t index = KM_ROOT;
    if (!scene || (handle.id != 0 && km_find_object(scene, handle, &index, NULL) != KM_OK))
        return (km_object){0};
    return object_handle(scene, km_next_object(scene, index, KM_ROOT, true));
}

static km_status check_depth(uint32_t depth, km_error *error) {
    if (depth > KM_SCENE_MAX_DEPTH)
        return KM_FAIL(error, KM_LIMIT_PASSED, "it is nested deeper than the limit of %d",
                       KM_SCENE_MAX_DEPTH);
    return KM_OK;
}

// Makes the object the last child of its `parent`.
static void link_to_parent(km_scene *scene, uint32_t index) {
    km_object_record *object = scene_object(scene, index),
                     *parent = scene_object(scene, object->parent);
    object->previous = parent->last_child;
    object->next = KM_NONE;
    *(object->previous == KM_NONE ? &parent->first_child
                                  : &scene_object(scene, object->previous)->next) = index;
    parent->last_child = index;
}

static void unlink_from_parent(km_scene *scene, const km_object_record *object) {
    km_object_record *parent = scene_object(scene, object->parent);
    *(object->previous == KM_NONE ? &parent->first_child
                                  : &scene_object(scene, object->previous)->next) = object->next;
    *(object->next == KM_NONE ? &parent->last_child
                              : &scene_object(scene, object->next)->previous) = object->previous;
}

// Fills in a new record from a definition, and reserves all that adding it needs. On failure the
// caller frees its name and instances, and in any case the lists.
static km_status read_object(km_scene *scene, km_object_record *object, const km_object_def *def,
                             km_markup_lists *lists, uint32_t **ids, km_error *error) {
    if (def->parent.id != 0)
        KM_TRY(km_find_object(scene, def->parent, &object->parent, error));
    if (KM_SLOTS_USED(scene->objects) > KM_SCENE_MAX_OBJECTS)
        return KM_FAIL(error, KM_LIMIT_PASSED, "a scene's limit is %d objects",
                       KM_SCENE_MAX_OBJECTS);
    object->depth = scene_object(scene, object->parent)->depth + 1;
    KM_TRY(check_depth(object->depth, error));

    const size_t name_size = strlen(def->name) + 1, alias_size = strlen(def->alias) + 1;
    object->name = KM_ALLOCATE(&scene->allocator, char, name_size + alias_size);
    if (!object->name || !KM_SLOTS_RESERVE(&scene->allocator, scene->objects, 1))
        return KM_NO_MEMORY(error, "adding it");
    memcpy(object->name, def->name, name_size);
    memcpy(object->name + name_size, def->alias, alias_size);
    KM_TRY(km_read_content(scene, object, def, NULL, lists, error));
    return km_top_level_reserve(scene, scene->objects.count, object, ids)
               ? KM_OK
               : KM_NO_MEMORY(error, "adding it");
}

km_status km_scene_add_object(km_scene *scene, const km_object_def *given, km_object *handle,
                              km_error *error) {
    km_object_def def = km_object_def_default();
    KM_REQUIRE(scene, "scene", error);
    KM_TRY(km_read_def(&def, given, "object", error));
    def.name = def.name ? def.name : "";
    def.alias = def.alias ? def.alias : "";

    km_object_record object = {.parent = KM_ROOT,
                               .first_child = KM_NONE,
                               .last_child = KM_NONE,
                               .joints = {KM_JOINT_LIST_EMPTY, KM_JOINT_LIST_EMPTY},
                               .local = affine_from_matrix(&def.transform),
                               .number = def.number,
                               .user = def.user};
    uint32_t warning_count = km_scene_get_warning_count(scene), *ids;
    km_markup_lists lists = {0};
    km_status status = read_object(scene, &object, &def, &lists, &ids, error);
    if (status != KM_OK) {
        km_add_context(error, "object \"%.200s\"", def.name);
        km_warnings_truncate(&scene->warnings, warning_count);
        km_free(&scene->allocator, object.name);
        km_free(&scene->allocator, object.instances);
        km_free_markup_lists(&lists, &scene->allocator);
        return status;
    }
    uint32_t index = KM_SLOT_ACQUIRE(scene->objects);
    object.generation = handle_next_generation(&scene->handles);
    object.world = affine_mul(&scene_object(scene, object.parent)->world, &object.local);
    object.attributes = km_inherit_attributes(scene, &object);
    *scene_object(scene, index) = object;
    link_to_parent(scene, index);
    km_register_content(scene, &object);
    km_top_level_add(scene, index, ids);
    km_set_marked_joints(scene, index, &lists);
    km_free_markup_lists(&lists, &scene->allocator);
    if (handle)
        *handle = object_handle(scene, index);
    return KM_OK;
}

// Frees an object's slot and what it owns. The record keeps its links, so a walk can go on from it.
static void free_object(km_scene *scene, uint32_t index) {
    km_object_record *object = scene_object(scene, index);
    KM_ASSERT(!object->bodies && object->joints[0].first == KM_NONE &&
              object->joints[1].first == KM_NONE);
    km_top_level_remove(scene, index);
    km_release_bone_object(scene, index);
    km_destroy_deformer(scene, index);
    km_free_playing_pose(scene, object);
    km_free_content(scene, object);
    km_free(&scene->allocator, object->name);
    km_free(&scene->allocator, object->rest_transforms.items);
    km_free(&scene->allocator, object->given_markup);
    object->given_markup = NULL;
    object->name = NULL;
    object->rest_transforms.items = NULL;
    object->generation = 0;
    KM_SLOT_RELEASE(scene->objects, index);
}

void km_free_subtree(km_scene *scene, uint32_t top) {
    KM_ASSERT(top != KM_ROOT);
    for (uint32_t index = top; index != KM_NONE; index = km_next_object(scene, index, top, true))
        free_object(scene, index);
    unlink_from_parent(scene, scene_object(scene, top));
}

// Checks that moving a sub-tree under `parent` makes no cycle and passes no depth limit.
static km_status check_parent(const km_scene *scene, uint32_t top, uint32_t parent,
                              km_error *error) {
    uint32_t levels = scene_object(scene, parent)->depth + 1 - scene_object(scene, top)->depth;
    for (uint32_t index = top; index != KM_NONE; index = km_next_object(scene, index, top, true)) {
        if (index == parent)
            return KM_INVALID(error, "parent is itself, or is under it");
        KM_TRY(check_depth(scene_object(scene, index)->depth + levels, error));
    }
    return KM_OK;
}

km_status km_scene_set_parent(km_scene *scene, km_object handle, km_object parent_handle,
                              km_error *error) {
    uint32_t top, parent = KM_ROOT;
    KM_TRY(km_find_object(scene, handle, &top, error));
    if (parent_handle.id != 0)
        KM_TRY(km_find_object(scene, parent_handle, &parent, error));
    km_object_record *object = scene_object(scene, top);
    km_status status = check_parent(scene, top, parent, error);
    if (status != KM_OK)
        km_add_context(error, "object \"%.200s\"", object->name);
    if (status != KM_OK || parent == object->parent)
        return status;

    unlink_from_parent(scene, object);
    object->parent = parent;
    link_to_parent(scene, top);
    for (uint32_t index = top; index != KM_NONE; index = km_next_object(scene, index, top, true))
        scene_object(scene, index)->depth =
            scene_object(scene, scene_object(scene, index)->parent)->depth + 1;
    km_propagate_attributes(scene, top);
    const affine world = affine_mul(&scene_object(scene, parent)->world, &object->local);
    if (!affine_equals(&world, &object->world))
        km_propagate_transform(scene, top);
    return KM_OK;
}

km_status km_scene_get_object(const km_scene *scene, km_object handle, km_object_def *given,
                              km_error *error) {
    uint32_t index;
    KM_TRY(km_find_object(scene, handle, &index, error));
    const km_object_record *object = scene_object(scene, index);
    km_object_def def = {.size = sizeof(def),
                         .name = object->name,
                         .parent = object_handle(scene, object->parent),
                         .transform = matrix_from_affine(&object->local),
                         .mesh = mesh_handle(scene, object->mesh),
                         .instances = object->instances,
                         .instance_count = object->instance_count,
                         .user = object->user,
                         .flags = object->own.flags & KM_OBJECT_FLAGS,
                         .tags = object->own.tags,
                         .number = object->number,
                         .alias = object_alias(object)};
    return km_write_def(&def, given, "object", error);
}

km_status km_scene_get_world_transform(const km_scene *scene, km_object handle,
                                       km_matrix *transform, km_error *error) {
    uint32_t index;
    KM_TRY(km_find_object(scene, handle, &index, error));
    KM_REQUIRE(transform, "object: the place for the transform", error);
    *transform = matrix_from_affine(&scene_object(scene, index)->world);
    return KM_OK;
}
