// A scene's weak reference to its world, and what the scene forgets when that world is destroyed.
#include "scene/physics/world_link.h"

#include "dynamics/world.h"
#include "scene/graph/objects.h"
#include "scene/physics/bodies.h"
#include "scene/physics/ragdoll_modes.h"
#include "scene/physics/validate.h"

// Called by the world as it is destroyed, so it must not touch the world. Objects stay where they
// are.
static void forget_world(void *holder) {
    km_scene *scene = holder;
    KM_VALIDATE(km_validate_scene(scene));
    km_scene_set_world(scene, NULL);
    scene->body_count = 0;
    scene->body_bindings.count = 0;
    scene->dirty_bindings.count = 0;
    for (uint32_t index = KM_ROOT; index != KM_NONE;
         index = km_next_object(scene, index, KM_ROOT, true)) {
        km_object_record *object = scene_object(scene, index);
        if (object->bodies)
            km_forget_bodies(scene, index);
        object->rest_transforms.count = 0;
        object->skipped = false;
    }
    for (uint32_t i = 0; i < scene->joint_bindings.count; i++)
        scene_joint_binding(scene, i)->state = (km_joint_binding_state){0};
    for (uint32_t i = 0; i < scene->ragdolls.count; i++)
        km_update_held_bones(scene, scene->ragdolls.items[i]);
}

void km_scene_set_world(km_scene *scene, km_world *world) {
    if (scene->world == world)
        return;
    for (uint32_t i = 0; i < scene->joint_bindings.count; i++)
        scene_joint_binding(scene, i)->joint = (km_joint){0};
    for (uint32_t i = 0; i < scene->explanations.count; i++)
        scene->explanations.items[i].collider = (km_collider){0};
    scene->world = world;
    if (world)
        weak_ref_attach(&scene->world_ref, &world->referrers, forget_world, scene);
    else
        weak_ref_detach(&scene->world_ref);
}
