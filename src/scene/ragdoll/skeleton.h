// The bones of the skins at and under an object, and the choice of limbs among them.
#ifndef KM_SCENE_RAGDOLL_SKELETON_H
#define KM_SCENE_RAGDOLL_SKELETON_H

#include "scene/graph/deformer.h"
#include "scene/ragdoll/ragdoll.h"

typedef struct km_skeleton_bone {
    uint32_t object;
    uint32_t parent;      // the nearest bone above it, or KM_NONE
    const km_bone *bound; // in the first skin that has it
    double area;          // m² of skin that it carries itself
    double carried;       // with that of the bones which are merged into it
    double below;         // with that of all the bones under it
    uint32_t heaviest_child;
    bool is_limb;
    uint32_t limb; // KM_NONE for a bone that is above them all
} km_skeleton_bone;

// What is known of a limb while its ragdoll is planned.
typedef struct km_limb_plan {
    const km_skeleton_bone *bone;
    km_pose pose;
    dmat3 stretch;        // the bone's scale and mirroring, which the pose leaves out
    km_vec3_array points; // of its skin, in its space
    vec3 center;          // of their bounds
} km_limb_plan;

// Starts out zeroed but for its scene.
typedef struct km_skeleton {
    km_scene *scene;
    km_indices skins;                 // the skinned objects
    KM_ARRAY(km_skeleton_bone) bones; // parents first
    km_table bone_of_object;
    KM_ARRAY(km_limb_plan) limbs; // in step with the ragdoll's
} km_skeleton;

// Finds the skeleton, and fills in the ragdoll's bones and the tree of its limbs.
// KM_INVALID_ARGUMENT means that the object cannot be a ragdoll.
km_status km_choose_limbs(km_skeleton *skeleton, uint32_t top, km_ragdoll *ragdoll,
                          km_error *error);
void km_free_skeleton(km_skeleton *skeleton);

// The bone that a skin's influence is for, or NULL if its object has been removed.
km_skeleton_bone *km_influencing_bone(const km_skeleton *skeleton, const km_deformer *skin,
                                      km_influence influence);

#endif
