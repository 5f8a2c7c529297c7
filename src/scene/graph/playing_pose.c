// Making playing poses, and converting between transforms and their parts.
#include "scene/graph/playing_pose.h"

km_playing_pose *km_get_playing_pose(km_scene *scene, km_object_record *object) {
    if (object->playing)
        return object->playing;
    if (!KM_RESERVE(&scene->allocator, scene->posed_objects, scene->playing_poses + 1) ||
        !(object->playing = KM_NEW(&scene->allocator, km_playing_pose)))
        return NULL;
    object->playing->local = object->local;
    scene->playing_poses++;
    return object->playing;
}

void km_free_playing_pose(km_scene *scene, km_object_record *object) {
    scene->playing_poses -= object->playing != NULL;
    km_free(&scene->allocator, object->playing);
    object->playing = NULL;
}

affine km_affine_of_trs(const km_trs *trs) {
    return affine_of_pose((km_pose){trs->translation, trs->rotation}, dmat3_diagonal(trs->scale));
}

km_trs km_trs_of_affine(const affine *transform) {
    const dmat3 m = transform->linear;
    km_trs trs = {
        transform->translation, QUAT_IDENTITY, {d3_length(m.x), d3_length(m.y), d3_length(m.z)}};
    dmat3 stretch;
    if (km_split_rotation(m, &trs.rotation, &stretch))
        trs.scale = d3(stretch.x.x, stretch.y.y, stretch.z.z);
    return trs;
}

km_trs km_playing_trs(const km_object_record *object) {
    const km_playing_pose *playing = object->playing;
    return playing && playing->has_trs
               ? playing->trs
               : km_trs_of_affine(playing ? &playing->local : &object->local);
}

affine km_playing_world_transform(const km_scene *scene, const km_object_record *object) {
    affine world = AFFINE_IDENTITY;
    for (; object->parent != KM_NONE; object = scene_object(scene, object->parent))
        world =
            affine_mul(object_is_held(object) ? &object->playing->local : &object->local, &world);
    return world;
}

bool km_rotation_under(dmat3 linear, dmat3 stretch, quat *rotation) {
    affine inverse;
    return km_affine_inverse(&(affine){stretch, DVEC3_ZERO}, &inverse) &&
           km_split_rotation(dmat3_mul(linear, inverse.linear), rotation, &stretch);
}
