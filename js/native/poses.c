// Glue that reads bodies' poses and their objects' transforms back after a step.
#include "glue.h"

static void read_transform(const km_scene *scene, km_object object, uint32_t instance,
                           matrix_record *transform) {
    if (object.id == 0)
        return;
    km_object_def def = km_object_def_default();
    if (km_scene_get_object(scene, object, &def, NULL) == KM_OK)
        pack_matrix(transform, def.instances ? &def.instances[instance] : &def.transform);
}

static void read_pose(const km_world *world, const km_scene *scene, km_body body,
                      body_pose_record *record) {
    km_pose pose;
    uint32_t instance;
    record->body = slot_of(km_body_get_user(world, body));
    if (km_body_get_drawn_pose(world, body, &pose, NULL) != KM_OK)
        return;
    pack_pose(&record->pose, &pose);
    km_object object = km_scene_get_body_object(scene, body, &instance);
    read_transform(scene, object, instance, &record->transform);
}

void glue_object_transform(const km_scene *scene, slot object, uint32_t instance,
                           matrix_record *transform) {
    read_transform(scene, object_at(object), instance, transform);
}

void glue_object_world_transform(const km_scene *scene, slot object, matrix_record *transform) {
    km_matrix world = km_object_def_default().transform;
    if (object)
        km_scene_get_world_transform(scene, object_at(object), &world, NULL);
    pack_matrix(transform, &world);
}

void glue_body_pose(const km_world *world, const km_scene *scene, slot body,
                    body_pose_record *pose) {
    read_pose(world, scene, body_at(body), pose);
}

int glue_world_poses(const km_world *world, const km_scene *scene) {
    uint32_t count;
    const km_body *moved = km_world_get_moved_bodies(world, &count);
    body_pose_record *poses = scratch(count, sizeof(body_pose_record));
    for (uint32_t i = 0; poses && i < count; i++)
        read_pose(world, scene, moved[i], &poses[i]);
    return poses ? (int)count : -1;
}
