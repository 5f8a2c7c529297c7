// Moving objects and instances, and propagating world transforms down the tree. Their bodies are
// only marked dirty here, and follow at the next update.
#include "scene/graph/transforms.h"

#include "dynamics/world.h"
#include "scene/graph/deformer.h"
#include "scene/graph/objects.h"
#include "scene/graph/playing_pose.h"
#include "scene/graph/top_level_tree.h"

void km_mark_body_dirty(km_scene *scene, km_body body) {
    km_body_binding *binding = scene_body_binding(scene, body);
    if (!binding)
        return;
    KM_ASSERT(binding->listed || scene->dirty_bindings.count < scene->dirty_bindings.capacity);
    if (!binding->listed)
        KM_PUSH(scene->dirty_bindings) = handle_index(body.id);
    binding->listed = binding->dirty = true;
}

static km_status check_transform(const km_matrix *transform, km_error *error) {
    KM_REQUIRE(transform, "object: transform", error);
    for (int i = 0; i < 15; i++)
        if (i % 4 != 3)
            KM_TRY(km_check_range(transform->m[i], -KM_MAX_POSITION, KM_MAX_POSITION,
                                  "object: a part of the transform", error));
    return KM_OK;
}

// A ragdoll's bone takes the transform only as its playing pose.
static void set_local_transform(km_scene *scene, uint32_t index, const affine *local) {
    km_object_record *object = scene_object(scene, index);
    if (object->playing) {
        object->playing->has_trs &= affine_equals(local, &object->playing->local);
        object->playing->local = *local;
    }
    if (object_is_held(object) || affine_equals(local, &object->local))
        return;
    object->local = *local;
    km_propagate_transform(scene, index);
}

km_status km_scene_set_transform(km_scene *scene, km_object handle, const km_matrix *transform,
                                 km_error *error) {
    uint32_t index;
    KM_TRY(km_find_object(scene, handle, &index, error));
    KM_TRY(check_transform(transform, error));
    const affine local = affine_from_matrix(transform);
    set_local_transform(scene, index, &local);
    return KM_OK;
}

km_status km_scene_set_trs(km_scene *scene, km_object handle, km_trs trs, km_error *error) {
    uint32_t index;
    quat unit = trs.rotation;
    KM_TRY(km_find_object(scene, handle, &index, error));
    KM_TRY(km_check_position(trs.translation, "object: translation", error));
    KM_TRY(km_check_rotation(&unit, "object: rotation", error));
    KM_TRY(km_check_position(trs.scale, "object: scale", error));
    km_playing_pose *playing = km_get_playing_pose(scene, scene_object(scene, index));
    if (!playing)
        return KM_NO_MEMORY(error, "object");
    const affine local = km_affine_of_trs(&trs);
    set_local_transform(scene, index, &local);
    playing->trs = trs;
    playing->has_trs = true;
    return KM_OK;
}

km_status km_scene_get_trs(const km_scene *scene, km_object handle, km_trs *trs, km_error *error) {
    uint32_t index;
    KM_TRY(km_find_object(scene, handle, &index, error));
    KM_REQUIRE(trs, "object: the place for the parts", error);
    *trs = km_playing_trs(scene_object(scene, index));
    return KM_OK;
}

km_status km_scene_set_position(km_scene *scene, km_object handle, km_position position,
                                km_error *error) {
    uint32_t index;
    KM_TRY(km_find_object(scene, handle, &index, error));
    KM_TRY(km_check_position(position, "object: position", error));
    const km_object_record *object = scene_object(scene, index);
    km_matrix transform = matrix_from_affine(&(affine){
        object_is_held(object) ? object->playing->local.linear : object->local.linear, position});
    return km_scene_set_transform(scene, handle, &transform, error);
}

km_body_type km_type_of_body(const km_scene *scene, km_body body) {
    return km_body_exists(scene->world, body)
               ? world_body(scene->world, handle_index(body.id))->type
               : KM_STATIC;
}

bool km_has_dynamic_body(const km_scene *scene, const km_object_record *object, uint32_t instance) {
    return object->bodies && km_type_of_body(scene, object->bodies[instance]) == KM_DYNAMIC;
}

void km_note_object_moved(km_scene *scene, uint32_t index) {
    km_top_level_update(scene, index, KM_NONE, true);
    mark_skins_stale(scene, scene_object(scene, index));
}

// Sets a local transform so that its world transform under `above` is `world`.
static void keep_in_place(affine *local, const affine *above, const affine *world) {
    affine from_world;
    if (km_affine_inverse(above, &from_world))
        *local = affine_mul(&from_world, world);
}

// Takes an object's instances along from where it was, but with `leaves_dynamic` not the dynamic.
static void move_bodies_along(km_scene *scene, km_object_record *object, const affine *before,
                              bool leaves_dynamic) {
    for (uint32_t instance = 0; object->bodies && instance < object_instance_count(object);
         instance++) {
        if (!leaves_dynamic || !km_has_dynamic_body(scene, object, instance)) {
            km_mark_body_dirty(scene, object->bodies[instance]);
            continue;
        }
        affine local = instance_local_transform(object, instance);
        const affine world = affine_mul(before, &local);
        keep_in_place(&local, &object->world, &world);
        object->instances[instance] = matrix_from_affine(&local);
    }
}

static void propagate(km_scene *scene, uint32_t top, bool leaves_dynamic) {
    bool moves;
    for (uint32_t index = top; index != KM_NONE; index = km_next_object(scene, index, top, moves)) {
        km_object_record *object = scene_object(scene, index);
        const affine *above = &scene_object(scene, object->parent)->world, before = object->world;
        moves = !(leaves_dynamic || object_is_held(object)) || object->instances ||
                !km_has_dynamic_body(scene, object, 0);
        if (!moves) {
            keep_in_place(&object->local, above, &before);
            continue;
        }
        object->world = affine_mul(above, &object->local);
        move_bodies_along(scene, object, &before, leaves_dynamic);
        km_note_object_moved(scene, index);
    }
}

void km_propagate_transform(km_scene *scene, uint32_t top) { propagate(scene, top, false); }

void km_propagate_animation(km_scene *scene, uint32_t top) { propagate(scene, top, true); }

km_status km_scene_set_instance_transform(km_scene *scene, km_object handle, uint32_t instance,
                                          const km_matrix *transform, km_error *error) {
    uint32_t index;
    KM_TRY(km_find_object(scene, handle, &index, error));
    KM_TRY(check_transform(transform, error));
    km_object_record *object = scene_object(scene, index);
    if (instance >= object->instance_count)
        return KM_INVALID(error, "object \"%.200s\": there is no instance %u; it has %u",
                          object->name, instance, object->instance_count);
    object->instances[instance] = *transform;
    km_top_level_update(scene, index, instance, true);
    if (object->bodies)
        km_mark_body_dirty(scene, object->bodies[instance]);
    return KM_OK;
}

void km_update_children(km_scene *scene, uint32_t top) {
    for (uint32_t index = top; index != KM_NONE; index = km_next_object(scene, index, top, true)) {
        km_object_record *object = scene_object(scene, index);
        if (!object->bodies || object->instances)
            object->world = affine_mul(&scene_object(scene, object->parent)->world, &object->local);
        km_note_object_moved(scene, index);
    }
}
