// The tree of objects.
#include "scene/scene.h"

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

static uint64_t drawn_triangles(const km_scene *scene, uint32_t mesh, uint32_t copies) {
    return mesh == KM_NONE ? 0 : (uint64_t)copies * scene->meshes.items[mesh].soup.triangles.count;
}

static km_status check_limits(const km_scene *scene, const km_object_record *object,
                              uint32_t copies, km_error *error) {
    if (KM_POOL_USED(scene->objects) > KM_SCENE_MAX_OBJECTS)
        return KM_FAIL(error, KM_LIMIT_PASSED, "a scene's limit is %d objects",
                       KM_SCENE_MAX_OBJECTS);
    if (object->depth > KM_SCENE_MAX_DEPTH)
        return KM_FAIL(error, KM_LIMIT_PASSED, "it is nested deeper than the limit of %d",
                       KM_SCENE_MAX_DEPTH);
    if (scene->instance_count + object->instance_count > KM_SCENE_MAX_INSTANCES)
        return KM_FAIL(error, KM_LIMIT_PASSED, "a scene's limit is %d instances",
                       KM_SCENE_MAX_INSTANCES);
    if (scene->drawn_triangles + drawn_triangles(scene, object->mesh, copies) >
        KM_SCENE_MAX_DRAWN_TRIANGLES)
        return KM_FAIL(error, KM_LIMIT_PASSED, "a scene's limit is %d drawn triangles",
                       KM_SCENE_MAX_DRAWN_TRIANGLES);
    return KM_OK;
}

// Where one says that it collides and the other that it does not, the later wins.
static uint32_t add_flags(uint32_t flags, uint32_t later) {
    const uint32_t either = KM_OBJECT_COLLIDER | KM_OBJECT_NO_COLLIDER;
    return (later & either ? flags & ~either : flags) | later;
}

static void read_markup(km_scene *scene, km_object_record *object, const km_object_def *def) {
    km_notes faults = {0};
    object->markup = km_markup_default();
    km_read_extras(&object->markup, def->extras, &faults, &scene->allocator);
    km_warn_of(scene, object->name, &faults);
    km_notes_free(&faults, &scene->allocator);
    object->own =
        (km_traits){.flags = add_flags(def->flags, object->markup.flags), .tags = def->tags};
    if (object->mesh != KM_NONE) {
        const km_mesh_record *mesh = &scene->meshes.items[object->mesh];
        object->own.flags = add_flags(mesh->markup.flags, object->own.flags);
        if (!object->markup.present) {
            object->markup = mesh->markup;
            km_warn_of(scene, object->name, &mesh->faults);
        }
    }
    km_mark_traits(&object->own, &object->markup);
    object->traits = km_inherit_traits(scene, object);
}

static km_status read_object(km_scene *scene, km_object_record *object, const km_object_def *def,
                             km_error *error) {
    if (def->parent.id != 0)
        KM_TRY(km_find_object(scene, def->parent, &object->parent, error));
    if (def->mesh.id != 0)
        KM_TRY(km_find_mesh(scene, def->mesh, &object->mesh, error));
    KM_TRY(km_check_flags(def->flags, error));
    if (def->instance_count > 0)
        KM_REQUIRE(def->instances, "instances", error);
    object->depth = scene_object(scene, object->parent)->depth + 1;
    object->instance_count = def->instance_count;
    KM_TRY(check_limits(scene, object, def->instances ? def->instance_count : 1, error));

    size_t name_size = strlen(def->name) + 1;
    object->name = KM_ALLOCATE(&scene->allocator, char, name_size);
    if (def->instances)
        object->instances = KM_ALLOCATE(&scene->allocator, km_matrix, def->instance_count);
    if (!object->name || (def->instances && !object->instances) ||
        !KM_POOL_RESERVE(&scene->allocator, scene->objects, 1))
        return KM_NO_MEMORY(error, "adding it");
    memcpy(object->name, def->name, name_size);
    if (def->instances)
        memcpy(object->instances, def->instances, def->instance_count * sizeof(km_matrix));
    read_markup(scene, object, def);
    return scene->warnings.lost ? KM_NO_MEMORY(error, "warnings") : KM_OK;
}

static uint32_t link_object(km_scene *scene, km_object_record object) {
    uint32_t index = KM_POOL_TAKE(scene->objects);
    km_object_record *parent = scene_object(scene, object.parent);
    object.generation = handle_next_generation(&scene->handles);
    object.world = affine_mul(&parent->world, &object.local);
    object.previous = parent->last_child;
    *(object.previous == KM_NONE ? &parent->first_child
                                 : &scene_object(scene, object.previous)->next) = index;
    parent->last_child = index;
    *scene_object(scene, index) = object;

    scene->instance_count += object.instance_count;
    scene->drawn_triangles += drawn_triangles(scene, object.mesh, object_copies(&object));
    if (object.mesh != KM_NONE)
        scene->meshes.items[object.mesh].user_count++;
    return index;
}

km_status km_scene_add_object(km_scene *scene, const km_object_def *given, km_object *handle,
                              km_error *error) {
    km_object_def def = km_object_def_default();
    KM_REQUIRE(scene, "scene", error);
    KM_TRY(km_read_def(&def, given, "object", error));
    def.name = def.name ? def.name : "";

    km_object_record object = {.parent = KM_ROOT,
                               .first_child = KM_NONE,
                               .last_child = KM_NONE,
                               .next = KM_NONE,
                               .mesh = KM_NONE,
                               .local = affine_from_matrix(&def.transform),
                               .user = def.user};
    uint32_t warning_count = km_scene_get_warning_count(scene);
    km_status status = read_object(scene, &object, &def, error);
    if (status != KM_OK) {
        km_add_context(error, "object \"%.200s\"", def.name);
        km_notes_truncate(&scene->warnings, warning_count);
        km_free(&scene->allocator, object.name);
        km_free(&scene->allocator, object.instances);
        return status;
    }
    uint32_t index = link_object(scene, object);
    if (!km_index_add(scene, index)) {
        km_scene_remove_object(scene, object_handle(scene, index), NULL);
        km_notes_truncate(&scene->warnings, warning_count);
        return KM_FAIL(error, KM_OUT_OF_MEMORY, "object \"%.200s\": out of memory", def.name);
    }
    if (handle)
        *handle = object_handle(scene, index);
    return KM_OK;
}

// It keeps its links, so a walk can go on from it.
static void free_object(km_scene *scene, uint32_t index) {
    km_object_record *object = scene_object(scene, index);
    km_destroy_bodies(scene, object);
    km_index_remove(scene, index);
    scene->instance_count -= object->instance_count;
    scene->drawn_triangles -= drawn_triangles(scene, object->mesh, object_copies(object));
    if (object->mesh != KM_NONE && --scene->meshes.items[object->mesh].user_count == 0)
        km_drop_mesh_tree(scene, &scene->meshes.items[object->mesh]);
    km_free(&scene->allocator, object->name);
    km_free(&scene->allocator, object->instances);
    object->name = NULL;
    object->instances = NULL;
    object->generation = 0;
    KM_POOL_GIVE(scene->objects, index);
}

km_status km_scene_remove_object(km_scene *scene, km_object handle, km_error *error) {
    uint32_t top;
    KM_TRY(km_find_object(scene, handle, &top, error));
    for (uint32_t index = top; index != KM_NONE; index = km_next_object(scene, index, top, true))
        free_object(scene, index);
    const km_object_record *object = scene_object(scene, top);
    km_object_record *parent = scene_object(scene, object->parent);
    *(object->previous == KM_NONE ? &parent->first_child
                                  : &scene_object(scene, object->previous)->next) = object->next;
    *(object->next == KM_NONE ? &parent->last_child
                              : &scene_object(scene, object->next)->previous) = object->previous;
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
                         .tags = object->own.tags};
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

uint64_t km_scene_get_triangle_count(const km_scene *scene) {
    return scene ? scene->drawn_triangles : 0;
}

bool km_scene_get_bounds(const km_scene *scene, km_bounds *result) {
    km_bounds bounds = BOUNDS_EMPTY;
    for (uint32_t index = 1; scene && index < scene->objects.count; index++) {
        const km_object_record *object = scene_object(scene, index);
        if (object->generation == 0 || object->mesh == KM_NONE)
            continue;
        const km_soup *soup = &scene->meshes.items[object->mesh].soup;
        for (uint32_t copy = 0; copy < object_copies(object); copy++) {
            affine transform = copy_transform(object, copy);
            for (uint32_t i = 0; i < soup->vertices.count; i++) {
                dvec3 point = affine_apply(&transform, d3_from(soup->vertices.items[i]));
                if (isfinite(point.x + point.y + point.z))
                    bounds = bounds_include(bounds, point);
            }
        }
    }
    if (bounds.min.x > bounds.max.x)
        return false;
    if (result)
        *result = bounds;
    return true;
}
