// An object's playing pose is the local transform that animations and the user have given it. It is
// the object's own too, except while a ragdoll holds the object or a dynamic body moves it.
#ifndef KM_SCENE_GRAPH_PLAYING_POSE_H
#define KM_SCENE_GRAPH_PLAYING_POSE_H

#include "kinemesh/animation.h"
#include "scene/scene.h"

struct km_playing_pose {
    affine local;
    km_trs trs;   // the parts of `local`
    bool has_trs; // false once `local` has been set as a matrix
    bool in_use;  // an animation or a ragdoll has posed it, so a snapshot puts it back
    bool listed;  // in the scene's `posed_objects`
    bool held;
    km_ragdoll *ragdoll; // that it is a bone of, or NULL
    uint32_t bone;       // its index in that
};

// The object's playing pose, which it makes if need be; NULL if there is no memory.
km_playing_pose *km_get_playing_pose(km_scene *scene, km_object_record *object);
void km_free_playing_pose(km_scene *scene, km_object_record *object);

affine km_affine_of_trs(const km_trs *trs);

// Splits a transform, dropping any shear. One that is collapsed is taken not to be turned.
km_trs km_trs_of_affine(const affine *transform);

// The parts of an object's playing pose, or of its local transform if it has none.
km_trs km_playing_trs(const km_object_record *object);

// Where the object would be in the world if it and all above it had their playing poses.
affine km_playing_world_transform(const km_scene *scene, const km_object_record *object);

// The rotation R for which `linear` is nearest to R times `stretch`. False if either is singular.
bool km_rotation_under(dmat3 linear, dmat3 stretch, quat *rotation);

static inline bool object_is_held(const km_object_record *object) {
    return object->playing && object->playing->held;
}

#endif
