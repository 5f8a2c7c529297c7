// What a km_rig holds: a glTF's physics extensions, translated node by node into markup, collision
// meshes and joints.
#ifndef KM_RIG_RIG_H
#define KM_RIG_RIG_H

#include "base/value.h"
#include "kinemesh/rig.h"
#include "scene/markup/warnings.h"

struct km_rig {
    km_arena arena;     // holds all that the nodes point to
    km_rig_node *nodes; // one for each of the document's
    uint32_t node_count;
    bool has_gravity;
    km_vec3 gravity; // the document's
    km_warnings warnings;
};

#endif
