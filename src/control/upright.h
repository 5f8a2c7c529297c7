// The player's own space, in which up is +Y. It is the world, turned about the origin. A move works
// wholly in this space, and sees its targets through it.
#ifndef KM_CONTROL_UPRIGHT_H
#define KM_CONTROL_UPRIGHT_H

#include "query/search.h"

typedef struct km_upright {
    bool is_turned; // if not, nothing is rounded on the way in or out
    quat rotation;  // from the player's space to the world
    dmat3 axes;     // the same
} km_upright;

// A query target in the player's space, with what it borrows.
typedef struct km_seen_target {
    km_query_target target;
    km_posed_shape posed;
    affine to_world, from_world;
} km_seen_target;

// `up` is of unit length.
km_upright km_upright_for(vec3 up);

static inline dvec3 upright_from_world(const km_upright *upright, dvec3 v) {
    return upright->is_turned ? dmat3_apply_transpose(upright->axes, v) : v;
}

static inline dvec3 upright_to_world(const km_upright *upright, dvec3 v) {
    return upright->is_turned ? dmat3_apply(upright->axes, v) : v;
}

// A collider's pose in the world as players see it. Another player's capsule is where that player
// is now, though the world has yet to step it there.
km_pose km_seen_pose(const km_world *world, uint32_t collider);

// km_search_ids and km_search_target, in the player's space.
void km_upright_ids(const km_upright *upright, km_search *search, km_bounds box, bool only_moving,
                    km_keys *ids);
bool km_upright_target(const km_upright *upright, km_search *search, uint32_t id,
                       km_seen_target *seen);

#endif
