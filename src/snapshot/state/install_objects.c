// Binds a scene's objects to their restored bodies, and moves them to where they were saved.
#include "snapshot/state/install_objects.h"

#include "base/sort.h"
#include "scene/graph/attributes.h"
#include "scene/graph/rest_transforms.h"
#include "scene/graph/transforms.h"
#include "scene/physics/bodies.h"
#include "scene/physics/world_link.h"
#include "snapshot/state/objects.h"

// Sets an instance's local transform. Its world transform is `drawn`, or with NULL follows its
// parent.
static void set_local_transform(km_scene *scene, uint32_t index, uint32_t instance,
                                const affine *own, const affine *drawn) {
    km_object_record *object = scene_object(scene, index);
    affine now = instance_local_transform(object, instance);
    if (!drawn && affine_equals(&now, own))
        return;
    if (object->instances) {
        object->instances[instance] = matrix_from_affine(own);
        km_top_level_update(scene, index, instance, true);
        return;
    }
    object->local = *own;
    object->world = drawn ? *drawn : affine_mul(&scene_object(scene, object->parent)->world, own);
    km_update_children(scene, index);
}

// Puts an instance where it was in the world. Its local transform keeps its saved bits unless its
// parent has moved since. False if it was there already.
static bool restore_transform(km_scene *scene, uint32_t index, uint32_t instance,
                              const km_saved_instance *saved) {
    const km_object_record *object = scene_object(scene, index);
    const affine *above =
        object->instances ? &object->world : &scene_object(scene, object->parent)->world;
    affine own = instance_local_transform(object, instance),
           drawn = instance_world_transform(object, instance), inverse;
    if (affine_equals(&own, &saved->relative) && affine_equals(&drawn, &saved->drawn))
        return false;
    own = saved->relative;
    drawn = affine_mul(above, &own);
    double mismatch = d3_length(
        d3_sub(affine_apply(&drawn, d3(1, 2, 3)), affine_apply(&saved->drawn, d3(1, 2, 3))));
    if (mismatch > 1e-9 * (1 + d3_length(drawn.translation)) && km_affine_inverse(above, &inverse))
        own = affine_mul(&inverse, &saved->drawn);
    set_local_transform(scene, index, instance, &own, &saved->drawn);
    return true;
}

// Undoes the bodies of an object that got its first after the save, and all that they did to it.
static void reset_object(km_scene *scene, uint32_t index) {
    km_object_record *object = scene_object(scene, index);
    km_forget_bodies(scene, index);
    for (uint32_t instance = 0;
         instance < minu(object->rest_transforms.count, object_instance_count(object)); instance++)
        set_local_transform(scene, index, instance, &object->rest_transforms.items[instance], NULL);
    object->rest_transforms.count = 0;
}

static void install_object(km_transfer *t, km_saved_object *saved) {
    km_scene *scene = t->def.scene;
    km_world *world = t->def.world;
    km_object_record *object = scene_object(scene, saved->index);
    km_record_rest_transforms(object);
    if (saved->has_bodies == !object->bodies) {
        km_body *unwanted = object->bodies;
        object->bodies = saved->spare_bodies;
        saved->spare_bodies = unwanted;
    }
    object->owns_children = saved->owns_children;
    object->own.flags =
        (object->own.flags & KM_OBJECT_FLAGS) | (saved->own.flags & ~(uint32_t)KM_OBJECT_FLAGS);
    object->own.filter = saved->own.filter;
    km_propagate_attributes(scene, saved->index);
    for (uint32_t i = 0; i < saved->instance_count; i++) {
        km_saved_instance *instance = &t->instances.items[saved->first_instance + i];
        km_body handle = instance->binding.body;
        if (object->bodies)
            object->bodies[i] = handle;
        if (handle.id == 0) {
            set_local_transform(scene, saved->index, i, &instance->relative, NULL);
            continue;
        }
        instance->binding.object = saved->index;
        instance->binding.instance = i;
        scene->body_bindings.items[handle_index(handle.id)] = instance->binding;
        scene->body_count++;
        km_body_record *body = world_body(world, handle_index(handle.id));
        if (restore_transform(scene, saved->index, i, instance) && !body->listed_as_moved) {
            body->listed_as_moved = true;
            KM_PUSH(world->moved) = handle;
        }
    }
}

// A binding that was added after the save goes back to having no joint.
static void install_joint(const km_transfer *t, km_joint_binding *binding) {
    const km_keys *keys = &t->joints_by_serial;
    const size_t at = km_lower_bound(keys->items, keys->count, key_of(binding->serial, 0));
    const bool is_saved = binding->objects[0].id != 0 && at < keys->count &&
                          key_high(keys->items[at]) == binding->serial;
    const km_saved_joint saved =
        is_saved ? t->joints.items[key_low(keys->items[at])] : (km_saved_joint){0};
    binding->joint = saved.joint;
    binding->state = saved.state;
}

static void install_links(km_transfer *t) {
    km_scene *scene = t->def.scene;
    for (uint32_t i = 0; i < scene->explanations.count; i++)
        scene->explanations.items[i].collider.id = 0;
    for (uint32_t i = 0; i < t->explanations.count; i++) {
        km_explanation explanation = t->explanations.items[i];
        if (!scene_body_binding(scene, km_collider_get_body(scene->world, explanation.collider)))
            continue;
        const uint32_t collider = handle_index(explanation.collider.id);
        explanation.shape_hash = world_collider(scene->world, collider)->shape->hash;
        scene->explanations.items[collider] = explanation;
    }
    for (uint32_t i = 0; i < scene->joint_bindings.count; i++)
        install_joint(t, scene_joint_binding(scene, i));
    scene->dirty_bindings.count = 0;
    for (uint32_t i = 0; i < t->dirty_bindings.count; i++)
        scene->body_bindings.items[KM_PUSH(scene->dirty_bindings) = t->dirty_bindings.items[i]]
            .listed = true;
}

void km_install_objects(km_transfer *t) {
    km_scene *scene = t->def.scene;
    if (!scene)
        return;
    if (t->objects.count > 0)
        km_scene_set_world(scene, t->def.world);
    scene->body_count = 0;
    for (uint32_t i = 0; i < scene->body_bindings.count; i++)
        scene->body_bindings.items[i] = (km_body_binding){.body = {0}};
    for (uint32_t i = 0; i < t->objects.count; i++)
        archive_mark(&t->archive, t->objects.items[i].index);
    for (uint32_t i = 0; i < scene->objects.count; i++)
        if (has_had_bodies(scene_object(scene, i)) && archive_mark(&t->archive, i))
            reset_object(scene, i);
    for (uint32_t i = 0; i < t->objects.count; i++)
        if (t->objects.items[i].index != KM_NONE)
            install_object(t, &t->objects.items[i]);
    install_links(t);
}
