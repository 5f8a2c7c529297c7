// The glTF physics extensions, KHR and OMI, put in a scene's terms: markup, collision-only meshes
// for their shapes, and joints. km_file_load does this by itself; this is for a game that has its
// own loader.
#ifndef KINEMESH_RIG_H
#define KINEMESH_RIG_H

#include "joint.h"
#include "value.h"
#include "warning.h"

typedef struct km_rig km_rig;

#define KM_NO_MESH UINT32_MAX

// An object to add with KM_OBJECT_COLLISION_ONLY. A part that has `physics` goes under its node,
// and one that has none goes under the last part that had.
typedef struct km_rig_part {
    const km_value *physics;
    km_matrix transform;
    const km_geometry *model; // floats and 32-bit indices; NULL if it has a mesh or nothing
    uint32_t mesh;            // one of the document's, or KM_NO_MESH
} km_rig_part;

typedef struct km_rig_node {
    const km_value *physics; // to use in place of any in its extras, or NULL
    const km_rig_part *const *parts;
    uint32_t part_count;
    uint32_t number;           // for km_object_def
    const km_joint_def *joint; // for km_scene_add_joint, or NULL
    uint32_t connected_node;
} km_rig_node;

// Reads the extensions. `document` is the glTF's JSON, of which it needs `asset`, `nodes`,
// `extensions`, the `channels` of `animations`, and the length of `meshes`. Whatever is wrong
// there, or cannot be had exactly, is a warning.
KM_API km_status km_rig_read(const km_value *document, const km_allocator *allocator, km_rig **rig,
                             km_error *error);
// Accepts NULL.
KM_API void km_rig_destroy(km_rig *rig);

// Whether the document sets the world's gravity, with OMI_physics_gravity. If so, and `gravity` is
// not NULL, it is written there in m/s². Otherwise that is left alone.
KM_API bool km_rig_get_gravity(const km_rig *rig, km_vec3 *gravity);

// Each gives NULL after the last. What they point to is the rig's.
KM_API const km_rig_node *km_rig_get_node(const km_rig *rig, uint32_t index);
KM_API const char *km_rig_get_warning(const km_rig *rig, uint32_t index);
// KM_WARNING_NONE after the last.
KM_API km_warning_code km_rig_get_warning_code(const km_rig *rig, uint32_t index);

#endif
