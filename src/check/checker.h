// The state of checking a scene, which is run once and then examined at its end and at its start.
#ifndef KM_CHECK_CHECKER_H
#define KM_CHECK_CHECKER_H

#include "base/arena.h"
#include "base/tuning.h"
#include "dynamics/world.h"
#include "kinemesh/check.h"
#include "kinemesh/query.h"
#include "scene/scene.h"

struct km_problems {
    km_arena arena; // holds the messages; running out of memory anywhere sets its `failed`
    KM_ARRAY(km_problem) list;
};

// Two colliders that overlap at the start.
typedef struct km_start_overlap {
    uint32_t colliders[2];
    float depth;
} km_start_overlap;

// What is known of one body.
typedef struct km_checked_body {
    km_bounds start;
    km_pose settled; // its pose when the last KM_CHECK_REST_SECONDS began
    float wander;    // metres that its surface has got from that
    bool has_slept;  // in that time
    bool bounces;    // it has had a contact that loses no energy
    bool falls;
    uint32_t group;    // the next body on the way to the one that stands for its group
    bool is_held;      // the group is jointed to what cannot fall, or by contacts touches anything
    bool is_driven;    // something keeps the group moving, or it is still on its way somewhere
    uint32_t reported; // a bit for each kind of problem
} km_checked_body;

typedef struct km_checker {
    km_scene *scene;
    km_world *world;
    km_problems *problems;
    km_checked_body *bodies; // by index
    float *open_seconds;     // by the index of a joint: how long it has been pulled open
    KM_ARRAY(km_start_overlap) overlaps;
} km_checker;

// A body's name in quotes, for a message.
typedef struct km_body_name {
    char text[128];
} km_body_name;

km_body_name km_name_of_body(const km_checker *c, uint32_t body);

// Adds a problem, unless the body has one of that kind. KM_NONE means the whole scene.
void km_report(km_checker *c, km_problem_kind kind, uint32_t body, const char *format, ...)
    KM_PRINTF(4);

// Fails the check if a query has run out of memory, since its answer then means nothing.
static inline void note_query(const km_checker *c, km_status status) {
    c->problems->arena.failed |= status == KM_OUT_OF_MEMORY;
}

static inline bool is_dynamic(const km_checker *c, uint32_t body) {
    return world_has_body(c->world, body) && world_body(c->world, body)->type == KM_DYNAMIC &&
           !world_body(c->world, body)->disabled;
}

static inline bool is_live_joint(const km_checker *c, uint32_t joint) {
    return world_has_joint(c->world, joint) && !world_joint(c->world, joint)->idle;
}

static inline km_joint_def joint_def_of(const km_checker *c, uint32_t joint) {
    km_joint_def def = km_joint_def_default(KM_JOINT_FIXED, (km_body){0}, (km_body){0}, DVEC3_ZERO);
    km_joint_get_def(c->world, joint_handle(c->world, joint), &def, NULL);
    return def;
}

static inline vec3 size_at_start(const km_checker *c, uint32_t body) {
    return v3_scale(bounds_half_extents(c->bodies[body].start), 2);
}

// The way that a body falls; zero if it does not.
static inline vec3 down_for(const km_checker *c, uint32_t body) {
    return v3_normalize_or(
        v3_scale(km_world_get_gravity(c->world), world_body(c->world, body)->gravity_scale),
        VEC3_ZERO);
}

#endif
