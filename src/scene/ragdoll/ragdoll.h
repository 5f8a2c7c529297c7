// The record of a ragdoll: its bones, the limbs that were chosen from them, and its mode.
//
// A limb's space is its body's: the bone's place and rotation in the world, without its scale.
#ifndef KM_SCENE_RAGDOLL_RAGDOLL_H
#define KM_SCENE_RAGDOLL_RAGDOLL_H

#include "kinemesh/ragdoll.h"
#include "scene/graph/objects.h"

// What a limb's joint is taken for, from the limb's place in the skeleton.
typedef enum km_limb_role {
    KM_ROLE_ROOT,
    KM_ROLE_TRUNK,
    KM_ROLE_NECK_OR_TAIL,
    KM_ROLE_SHOULDER,
    KM_ROLE_HIP,
    KM_ROLE_BENT_HINGE,   // an elbow or knee that is bent at rest
    KM_ROLE_FACING_HINGE, // a straight one, in a model that stands as glTF has it
    KM_ROLE_LOOSE_MIDDLE, // a straight one in any other model
    KM_ROLE_WRIST_OR_ANKLE
} km_limb_role;

typedef struct km_ragdoll_bone {
    km_object object;
    uint32_t limb; // that it is, or is merged into
    // Where a blend starts from: in the world for the bone of a top limb, else in its parent.
    affine blend_start;
} km_ragdoll_bone;

typedef struct km_limb {
    uint32_t bone, parent; // the parent is an earlier limb, or KM_NONE for the root
    bool is_top;           // no limb is above it in the scene
    bool keeps_type;       // its own markup gives its body's type
    km_limb_role role;
    float share;           // of the skin's area
    uint32_t merged_count; // of smaller bones
    quat rest;             // its rotation in its parent's space, in the bind pose
    vec3 axis, bend_axis;  // unit vectors in its space: along it, and that a hinge bends about
    float rest_bend;       // radians by which a hinge is bent in the bind pose
    float friction;        // N m in its joint

    float strength;
    km_joint joint; // to its parent; the root's is to the world, and exists only while powered
} km_limb;

// What a snapshot holds of a ragdoll as a whole.
typedef struct km_ragdoll_control {
    km_ragdoll_mode mode;
    double blend_time, blend_elapsed; // seconds
} km_ragdoll_control;

// It outlasts its bodies, since a snapshot may bring those back.
struct km_ragdoll {
    km_object object;
    uint32_t place;                  // its index in the scene's `ragdolls`
    KM_ARRAY(km_ragdoll_bone) bones; // parents first
    KM_ARRAY(km_limb) limbs;
    km_ragdoll_control control;
};

// NULL if the bone's object has been removed.
static inline km_object_record *ragdoll_bone_object(const km_scene *scene,
                                                    const km_ragdoll *ragdoll, uint32_t bone) {
    uint32_t index;
    return km_find_object(scene, ragdoll->bones.items[bone].object, &index, NULL) == KM_OK
               ? scene_object(scene, index)
               : NULL;
}

// Zero if the limb has no body.
static inline km_body limb_body(const km_scene *scene, const km_ragdoll *ragdoll,
                                const km_limb *limb) {
    return km_scene_get_body(scene, ragdoll->bones.items[limb->bone].object, 0);
}

static inline bool role_is_hinge(km_limb_role role) {
    return role == KM_ROLE_BENT_HINGE || role == KM_ROLE_FACING_HINGE;
}

#endif
