// Contacts and manifolds. A contact is a pair of colliders whose fat boxes overlap, and it has a
// manifold for each patch where they touch or nearly do.
#ifndef KM_DYNAMICS_RECORDS_CONTACT_H
#define KM_DYNAMICS_RECORDS_CONTACT_H

#include "collision/manifold/collide.h"
#include "kinemesh/body.h"

// A contact patch with its material and cached impulses. It is laid out in groups of four floats,
// which the solver gathers across lanes. Vectors are in the world's axes.
typedef struct km_manifold {
    vec3 normal; // from A to B
    float friction;
    vec3 offset; // from A's centre to B's
    float restitution;
    // Impulses on B in one substep, which warm-start the next step.
    vec3 friction_impulse;
    float twist_impulse;
    vec3 rolling_impulse;
    float rolling_arm;       // metres: the torque that resists rolling is at most this × load
    vec3 anchor_drift;       // how far the points move about B's centre by mid-step
    float surface_speeds[2]; // at which friction carries B along the normal's v3_basis
    float impulses[KM_PATCH_POINTS];
    float separations[KM_PATCH_POINTS];       // current; KM_FAR_APART for an unused point
    km_contact_point points[KM_PATCH_POINTS]; // as last collided, relative to B's centre
    // The last solve's closing speed and total normal impulse, for events.
    struct {
        float closing_speed, impulse;
        float preload; // metres added to the penetration, to offset the sag under load
        float padding;
    } result;

    uint32_t count;
    uint32_t next; // the contact's next manifold, or KM_NONE
    uint32_t triangle;
    float impact_time; // the fraction of the step at which it was collided; 0 for most
    bool on_face;
    bool ghost; // at a seam between colliders, and left out of the solver
} km_manifold;

#define KM_FAR_APART 1e6f

static inline float manifold_separation(const km_manifold *manifold) {
    const float *s = manifold->separations;
    return minf(minf(s[0], s[1]), minf(s[2], s[3]));
}

static inline bool manifold_is_on_belt(const km_manifold *manifold) {
    return manifold->surface_speeds[0] != 0 || manifold->surface_speeds[1] != 0;
}

// Whether a manifold's shapes touch. A pair that has `begun` to may part a little and still do.
static inline bool manifold_touches(const km_manifold *manifold, bool begun) {
    return !manifold->ghost &&
           (manifold->result.impulse > 0 ||
            manifold_separation(manifold) <= (begun ? KM_CONTACT_END_DISTANCE : 0));
}

static inline void manifold_clear_impulses(km_manifold *manifold) {
    manifold->friction_impulse = manifold->rolling_impulse = VEC3_ZERO;
    manifold->twist_impulse = 0;
    memset(manifold->impulses, 0, sizeof(manifold->impulses));
    memset(&manifold->result, 0, sizeof(manifold->result));
}

// The recycling distance of a result that holds for one step only.
#define KM_NEVER_RECYCLE (-1.0f)

// Side 0 is A and side 1 is B. B is convex, and dynamic unless either is a sensor.
//
// A body's contacts form a doubly linked list of edges. An edge is 2 × contact + the body's side.
typedef struct km_contact {
    _Alignas(64) uint32_t bodies[2];
    uint32_t colliders[2]; // the first is KM_NONE while the slot is free
    uint32_t first_manifold, manifold_count;
    uint32_t active_index; // in the world's list, or KM_NONE

    // Contact recycling: the bodies' poses when the pair was last collided, and how far they may
    // move before it is collided again.
    quat rotations[2];
    vec3 offset;
    float recycling_distance;
    float lever_arms[2]; // metres that each side's surface moves in a rotation of one radian

    bool stale; // new, or changed from outside, so it may not be recycled
    bool sensor;
    bool overlapping;         // for a sensor: the shapes overlap
    bool reported;            // it has had its begin or enter event, and not yet its end
    bool may_have_seams;      // A may be one of several colliders that make up one surface
    bool has_static_friction; // friction is higher at rest than in sliding
    bool passing;             // a one-way platform or the hook has let the pair into each other
    vec3 axis;
    uint32_t surplus; // manifolds waiting to go back to the pool, during the narrow phase
    uint32_t next[2], previous[2];
    uint32_t swept_in; // the last step that swept the pair, counting from 1
} km_contact;

enum {
    KM_UPDATE_DISJOINT = 1, // the fat boxes no longer overlap
    KM_UPDATE_IDLE = 2,     // neither body is awake
    KM_UPDATE_GROWS = 4,    // it needs more manifolds, so one thread must update it again
    KM_UPDATE_SHRINKS = 8,  // it has surplus manifolds
    KM_UPDATE_WAKES_A = 16,
    KM_UPDATE_WAKES_B = 32,
    KM_UPDATE_ON_SEAM = 64,
    KM_UPDATE_OVERLAPS = 128,
    KM_UPDATE_NO_EVENT = 256,  // it gives no event in this step
    KM_UPDATE_SWEEPS_B = 512,  // B's solved motion must be checked
    KM_UPDATE_REPORTED = 1024, // it has manifolds, and has had its begin event
    KM_UPDATE_HITS = 2048      // a manifold was made at a predicted impact
};

// The parallel narrow phase's result for an active contact. The serial passes that follow read
// these, and so need not fetch most contacts at all.
typedef struct km_contact_update {
    uint32_t solver_bodies[2];
    uint32_t first_manifold;
    uint16_t flags;
    // Of its only manifold, if it cannot have seams and both its bodies are awake; else 0.
    uint16_t point_count;
} km_contact_update;

static inline uint32_t edge_contact(uint32_t edge) { return edge / 2; }
static inline uint32_t edge_side(uint32_t edge) { return edge % 2; }

#endif
