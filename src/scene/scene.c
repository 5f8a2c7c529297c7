// Creating and destroying a scene, and removing objects: the calls that involve both its graph and
// its physics.
#include "scene/scene.h"

#include "base/tuning.h"
#include "scene/animation/clips.h"
#include "scene/graph/deformer.h"
#include "scene/graph/meshes.h"
#include "scene/graph/objects.h"
#include "scene/graph/playing_pose.h"
#include "scene/graph/top_level_tree.h"
#include "scene/graph/tree_cache.h"
#include "scene/graph/tree_sharing.h"
#include "scene/physics/bodies.h"
#include "scene/physics/joints.h"
#include "scene/physics/ragdolls.h"
#include "scene/physics/validate.h"
#include "scene/physics/world_link.h"

km_status km_scene_create(const km_allocator *given, km_scene **scene, km_error *error) {
    km_allocator allocator;
    KM_REQUIRE(scene, "scene: the place for the result", error);
    KM_TRY(km_choose_allocator(given, &allocator, error));
    km_scene *made = KM_NEW(&allocator, km_scene);
    if (!made)
        return KM_NO_MEMORY(error, "scene");
    made->allocator = allocator;
    made->clip_handles = made->handles = handle_source_new();
    atomic_flag_clear(&made->deformer_lock);
    made->cache.limit = KM_TREE_CACHE_LIMIT;
    if (!KM_SLOTS_RESERVE(&allocator, made->objects, 1)) {
        km_scene_destroy(made);
        return KM_NO_MEMORY(error, "scene");
    }
    KM_PUSH(made->objects) =
        (km_object_record){.parent = KM_NONE,
                           .first_child = KM_NONE,
                           .last_child = KM_NONE,
                           .next = KM_NONE,
                           .previous = KM_NONE,
                           .mesh = KM_NONE,
                           .joints = {KM_JOINT_LIST_EMPTY, KM_JOINT_LIST_EMPTY},
                           .local = AFFINE_IDENTITY,
                           .world = AFFINE_IDENTITY,
                           .attributes.filter = km_markup_default().filter};
    *scene = made;
    return KM_OK;
}

// Frees the clips, ragdolls and deformers, while the objects and meshes that they refer to last.
static void free_animation(km_scene *scene) {
    for (uint32_t i = 0; i < scene->clips.count; i++)
        km_free_clip(scene, &scene->clips.items[i]);
    for (uint32_t i = 0; i < scene->objects.count; i++)
        km_free_ragdoll(scene, scene_object(scene, i));
    for (uint32_t i = 0; i < scene->objects.count; i++) {
        km_destroy_deformer(scene, i);
        km_free_playing_pose(scene, scene_object(scene, i));
    }
    KM_SLOTS_FREE(&scene->allocator, scene->clips);
    km_free(&scene->allocator, (void *)scene->ragdolls.items);
    km_free(&scene->allocator, (void *)scene->deformers.items);
    km_free(&scene->allocator, scene->posed_objects.items);
}

void km_scene_destroy(km_scene *scene) {
    if (!scene)
        return;
    const km_allocator allocator = scene->allocator;
    KM_VALIDATE(scene->objects.count > 0 ? km_validate_scene(scene) : NULL);
    km_scene_set_world(scene, NULL);
    free_animation(scene);
    km_top_level_destroy(scene->top_level, &allocator);
    for (uint32_t i = 0; i < scene->meshes.count; i++) {
        km_drop_mesh_tree(scene, &scene->meshes.items[i]);
        km_stop_sharing_tree(scene, i);
        km_free_mesh(&scene->meshes.items[i], &allocator);
    }
    for (uint32_t i = 0; i < scene->objects.count; i++) {
        km_free(&allocator, scene_object(scene, i)->name);
        km_free(&allocator, scene_object(scene, i)->instances);
        km_free(&allocator, scene_object(scene, i)->bodies);
        km_free(&allocator, scene_object(scene, i)->given_markup);
        km_free(&allocator, scene_object(scene, i)->rest_transforms.items);
    }
    KM_SLOTS_FREE(&allocator, scene->meshes);
    KM_SLOTS_FREE(&allocator, scene->objects);
    km_warnings_free(&scene->warnings, &allocator);
    km_fit_cache_free(&scene->fits, &allocator);
    km_free(&allocator, scene->shared.items);
    km_free(&allocator, scene->body_bindings.items);
    km_free(&allocator, scene->explanations.items);
    km_free(&allocator, scene->dirty_bindings.items);
    KM_SLOTS_FREE(&allocator, scene->joint_bindings);
    km_free(&allocator, scene);
}

km_status km_scene_remove_object(km_scene *scene, km_object handle, km_error *error) {
    uint32_t top;
    KM_TRY(km_find_object(scene, handle, &top, error));
    // Bodies go first, and take most joints with them.
    for (uint32_t index = top; index != KM_NONE; index = km_next_object(scene, index, top, true)) {
        km_remove_ragdoll_bodies(scene, scene_object(scene, index)->ragdoll);
        km_free_ragdoll(scene, scene_object(scene, index));
        km_destroy_bodies(scene, scene_object(scene, index));
    }
    for (uint32_t index = top; index != KM_NONE; index = km_next_object(scene, index, top, true))
        km_remove_joint_bindings(scene, index);
    km_free_subtree(scene, top);
    KM_VALIDATE(km_validate_small_scene(scene));
    return KM_OK;
}
