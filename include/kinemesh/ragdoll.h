// Ragdolls. An object marked `ragdoll: true` gets no body of its own. Each large bone of the skins
// at or under it becomes a limb: a body, which km_scene_get_body gives for the bone's object,
// jointed to the limb above. km_scene_remove_body on the marked object removes them all.
//
// Animations and km_scene_set_transform give the bones a playing pose. The mode says whether the
// limbs follow that, are pulled towards it, or ignore it. Every call takes the marked object.
#ifndef KINEMESH_RAGDOLL_H
#define KINEMESH_RAGDOLL_H

#include "scene.h"

enum { KM_MAX_LIMBS = 256 }; // in a ragdoll

typedef enum km_ragdoll_mode {
    KM_RAGDOLL_LIMP,    // dynamic, and ignoring the playing pose; the default
    KM_RAGDOLL_POWERED, // dynamic, with motors that drive each limb towards the playing pose
    KM_RAGDOLL_ANIMATED // kinematic hitboxes that follow it; the default with `type: "kinematic"`
} km_ragdoll_mode;

typedef struct km_ragdoll_state {
    uint32_t size;
    km_ragdoll_mode mode;
    float blend; // how far it has come back to the playing pose, from 0 to 1
    uint32_t bone_count;
} km_ragdoll_state;

static inline km_ragdoll_state km_ragdoll_state_default(void) {
    km_ragdoll_state state = {sizeof(km_ragdoll_state), KM_RAGDOLL_LIMP, 0, 0};
    return state;
}

// Like every call here, it fails with KM_INVALID_ARGUMENT if the object has no ragdoll.
KM_API km_status km_ragdoll_get_state(const km_scene *scene, km_object ragdoll,
                                      km_ragdoll_state *state, km_error *error);

// One of the bones that it moves, or zero past the last. They are its limbs and the bones that are
// merged into those, parents first, so the first is its root limb.
KM_API km_object km_ragdoll_get_bone(const km_scene *scene, km_object ragdoll, uint32_t index);

// The joint between a limb and the one above, or zero. The root has one, to the world, only while
// it is powered. Its frames, limits and motors are set afresh whenever the ragdoll stops being
// KM_RAGDOLL_ANIMATED.
KM_API km_joint km_ragdoll_get_joint(const km_scene *scene, km_object ragdoll, km_object bone);

// Limbs keep their velocities as they become dynamic, and the pose that they have gives no push. On
// becoming KM_RAGDOLL_ANIMATED they blend to the playing pose over `seconds`, or with 0 are
// teleported. The other modes ignore that.
KM_API km_status km_ragdoll_set_mode(km_scene *scene, km_object ragdoll, km_ragdoll_mode mode,
                                     double seconds, km_error *error);

// Sets how hard a powered limb is driven, from 0, limp, to 1, the default. The root limb's strength
// holds it to its place in the world. A merged bone stands for its limb, and zero for every limb.
KM_API km_status km_ragdoll_set_strength(km_scene *scene, km_object ragdoll, km_object bone,
                                         float strength, km_error *error);
// 0 for what is not one of its bones.
KM_API float km_ragdoll_get_strength(const km_scene *scene, km_object ragdoll, km_object bone);

#endif
