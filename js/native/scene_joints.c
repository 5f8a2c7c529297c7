// Glue for joints between a scene's objects.
//
// In C, a joint binding lasts as long as its two objects, and makes its joint again whenever their
// bodies are added. In JavaScript, only addScene makes a glTF extension's joint, from the markup of
// that moment, and it outlives any mirrored object that has no body. So each such binding is
// between two empty objects of its own, which stand under the real ends only while the joint is
// being made.
#include "glue.h"

#include <string.h>

static km_status add_end(km_scene *scene, const char *name, slot parent, km_object *end) {
    km_object_def def = km_object_def_default();
    def.name = name;
    def.parent = object_at(parent);
    return km_scene_add_object(scene, &def, end, &error);
}

km_status glue_scene_joint_add(km_scene *scene, km_world *world, slot holder, const char *name,
                               slot a, slot b, const joint_def_record *record) {
    km_joint_def def = joint_def_from(record);
    km_bodies_def scope = km_bodies_def_default();
    km_object end_a = {0}, end_b = {0};
    bool done = add_end(scene, name, a, &end_a) == KM_OK &&
                add_end(scene, name, b, &end_b) == KM_OK &&
                km_scene_add_joint(scene, end_a, end_b, &def, &error) == KM_OK;
    scope.within = end_a;
    // End A becomes the holder, at the top of the scene, so that removing it removes both ends.
    done = done && km_scene_add_bodies(scene, world, &scope, &error) == KM_OK &&
           km_scene_set_parent(scene, end_a, (km_object){0}, &error) == KM_OK &&
           km_scene_set_parent(scene, end_b, end_a, &error) == KM_OK;
    if (!done) {
        km_scene_remove_object(scene, end_b, NULL);
        km_scene_remove_object(scene, end_a, NULL);
        return error.status;
    }
    handles[holder] = end_a.id;
    return KM_OK;
}

double glue_scene_joint_get(const km_scene *scene, slot holder) {
    return id_of_handle(km_scene_get_joint(scene, object_at(holder)).id);
}

// The handles are rewritten as records in place, from the end.
int glue_object_joints(const km_scene *scene, const km_world *world, slot object, bool incoming) {
    const uint32_t count = km_scene_get_joints(scene, object_at(object), incoming, NULL, 0);
    void *memory = scratch(count + 1, sizeof(scene_joint_record));
    if (!memory)
        return -1;
    km_scene_get_joints(scene, object_at(object), incoming, memory, count);
    for (uint32_t i = count; i-- > 0;) {
        km_joint joint;
        memcpy(&joint, (const km_joint *)memory + i, sizeof(joint));
        ((scene_joint_record *)memory)[i] =
            (scene_joint_record){id_of_handle(joint.id), slot_of(km_joint_get_user(world, joint))};
    }
    return (int)count;
}
