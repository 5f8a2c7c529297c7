// The mover: a player's capsule in the middle of a move, which sliding, stepping, ground snapping
// and depenetration all work on. It is a plain value, so a manoeuvre can be tried on a copy.
#ifndef KM_CONTROL_MOVER_H
#define KM_CONTROL_MOVER_H

#include "control/obstacle_cache.h"

typedef struct km_mover_settings {
    double radius, step_height; // metres
    double max_slope_cosine;    // the least y of a walkable normal
    double max_slope_tangent;   // the steepest walkable rise over run
} km_mover_settings;

typedef struct km_ground_contact {
    bool found;
    dvec3 point;          // step heights are measured from here
    dvec3 normal;         // of the ground's surface
    dvec3 contact_normal; // of the capsule's contact, which differs from the surface's at an edge
    uint32_t id;          // of the query target
    bool mid_step;        // the capsule has left this ground, and is part of the way up a step
    uint32_t triangle;    // as in a km_hit
} km_ground_contact;

enum { KM_MAX_WALLS = 4, KM_MAX_GRAZES = 4 };

// Where the capsule slid along something that it did not walk into, such as a ceiling or a
// platform.
typedef struct km_graze {
    dvec3 point;
    vec3 normal;
    uint32_t id; // of the query target
} km_graze;

typedef struct km_mover {
    km_obstacle_cache *cache;
    const km_mover_settings *settings;
    dvec3 position; // of the capsule's lowest point
    km_ground_contact ground_contact;
    double carried;                   // metres that the ground has moved it by
    km_mover_hit walls[KM_MAX_WALLS]; // the first hit on each of the first targets walked into
    uint32_t wall_count;
    uint32_t graze_count;
    km_graze grazes[KM_MAX_GRAZES]; // likewise
} km_mover;

static inline bool is_walkable(const km_mover *mover, dvec3 normal) {
    return normal.y >= mover->settings->max_slope_cosine;
}

static inline dvec3 horizontal(dvec3 v) { return d3(v.x, 0, v.z); }

#endif
