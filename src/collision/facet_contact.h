// A convex shape against the triangles of a surface: each by itself, then all of them together.
#ifndef KM_COLLISION_FACET_CONTACT_H
#define KM_COLLISION_FACET_CONTACT_H

#include "collision/collide.h"

typedef enum km_trust {
    KM_TRUST_STAND_IN, // the nearest point, on an edge that may not push, lent the face's normal
    KM_TRUST_PARTIAL,  // the part of the shape that is over the face, though more is beyond it
    KM_TRUST_EXACT     // the patch's plane has the whole shape in front of it
} km_trust;

typedef struct km_facet_contact {
    km_patch patch;
    vec3 corners[3];
    float separation; // the least of its points'
    km_trust trust;
} km_facet_contact;

// A facet about the shape's position, and the side of it that the shape is taken to be on.
typedef struct km_facing {
    km_convex triangle;
    vec3 front;
    const km_folds *folds;
    int side;  // 0 the front, 1 the back
    bool held; // the other side may not be chosen, however the shape lies
} km_facing;

// False if they do not touch. Leaves the patch's triangle to the caller.
bool km_touch_facet(km_facet_contact *contact, const km_facing *facing, const km_convex *shape,
                    const km_tolerances *tolerances);

// Drops contacts that another's plane hides, merges those with one normal, and returns how many are
// left at the front, deepest first: at most KM_MAX_PATCHES.
uint32_t km_merge_facet_contacts(km_facet_contact *contacts, uint32_t count, const km_convex *shape,
                                 float rounding, const km_tolerances *tolerances);

enum { KM_MAX_FACET_CONTACTS = 64 };

// Whether two normals are far enough apart for one patch to be a ghost of the other. A face beside
// a face is more support. An edge beside one is a ghost at the slightest tilt, which a fast ball
// feels as a bump.
static inline bool normals_disagree(vec3 real, bool real_on_face, vec3 ghost, bool ghost_on_face) {
    return v3_dot(real, ghost) <= (real_on_face && !ghost_on_face ? 0.9999998f : 0.996f);
}

#endif
