// The records behind km_body and km_collider.
#ifndef KM_DYNAMICS_RECORDS_BODY_H
#define KM_DYNAMICS_RECORDS_BODY_H

#include "base/assert.h"
#include "base/check.h"
#include "base/tuning.h"
#include "geometry/shapes/materials.h"
#include "kinemesh/body.h"

// The speed limit in m/s, for a body's centre and for its surface as it rotates.
#define KM_MAX_SPEED 1e4f

// Metres of radius beyond which a body may spin as fast as one of this size.
#define KM_MAX_SPIN_RADIUS 100

typedef struct km_body_record {
    // The fields that the narrow phase reads come first, in one cache line.
    dvec3 center; // of mass
    quat rotation;
    uint32_t awake_index; // in the world's list; KM_NONE while asleep, and for a static body
    km_body_type type;
    uint32_t generation;    // 0 while the slot is free
    uint32_t first_contact; // a contact edge: see km_contact
    uint32_t first_collider, last_collider;

    km_velocity velocity;
    vec3 force, torque;
    dvec3 origin;
    dvec3 previous_center; // before the last step, for interpolation and CCD
    quat previous_rotation;
    vec3 step_rotation; // the rotation vector of the last step

    km_mass mass;       // all zero but the axes unless the body is dynamic
    float inner_radius; // the smallest inner radius among its colliders
    float outer_radius; // of a sphere about the centre that holds every collider
    float swing_radius; // metres that its outline can move in a rotation of one radian
    km_damping damping;
    float gravity_scale;
    uint32_t locks;
    uint32_t manifold_count; // over all its contacts; dynamic bodies only
    float energy_credit;     // J/kg that the solver may give it; negative for a debt
    float sleep_time;
    km_velocity stroke;     // metres and radians that it has moved without stopping or turning back
    km_velocity excursion;  // all that it has moved, fading over the time that it takes to sleep
    float substep_demand;   // the substeps that the load on its contacts asks for
    uint32_t next_sleeper;  // the next body in its sleeping island's ring, or itself
    uint32_t target;        // its index among the kinematic targets, or KM_NONE
    uint32_t first_joint;   // a joint edge: see km_joint_record
    uint32_t vehicle;       // or KM_NONE
    uint32_t first_ignored; // the first body that it is told not to collide with, or KM_NONE
    uint32_t edits;         // its index among the world's `edits`, or KM_NONE
    uint32_t collider_count;
    km_sleep_threshold sleep_threshold;
    bool bullet;
    bool disabled;
    bool is_player;         // it is a player's capsule
    bool immersed;          // a fluid bears on it in this step
    bool in_gravity_volume; // as of the last step that it was awake
    bool in_contact;        // it had a manifold or a constraint in the last step
    bool listed_as_moved;
    bool proxy_dirty; // a collider's fat box has changed, and the tree is not updated yet

    // Mass as the user gave it. It is kept for every body type, since the type can change.
    bool mass_is_fixed; // it is in the world's `fixed_masses`
    float total_mass;   // kg; 0 leaves it to the colliders' densities
    void *user;
} km_body_record;

// What has been done to a body since the last step, and so need not be done again.
typedef struct km_body_edits {
    uint32_t body;
    bool woke_jointed, refreshed_contacts, refiltered_colliders;
    bool radii_are_stale;           // they are recomputed before the next step
    struct km_mass_sums *mass_sums; // its colliders' moments; owned, and may be NULL
} km_body_edits;

// What sets a collider apart from a plain solid or sensor.
enum {
    KM_COLLIDER_BELT = 1,
    KM_COLLIDER_ONE_WAY = 2,
    KM_COLLIDER_FLUID = 4,
    KM_COLLIDER_HOOKED = 8,
    KM_COLLIDER_HAS_INSIDE = 16,
    KM_COLLIDER_DISABLED = 32, // with its body
    KM_COLLIDER_GRAVITY = 64,
    // Those of a sensor that acts on what is in it.
    KM_COLLIDER_MEDIUM = KM_COLLIDER_FLUID | KM_COLLIDER_GRAVITY,
    // Those that come with km_collider_effects.
    KM_COLLIDER_EFFECTS = KM_COLLIDER_BELT | KM_COLLIDER_ONE_WAY | KM_COLLIDER_FLUID,
    // Those that may let a solid through.
    KM_COLLIDER_SELECTIVE = KM_COLLIDER_ONE_WAY | KM_COLLIDER_HOOKED,
    // Those that decide on each patch anew in every step.
    KM_COLLIDER_SETS_TERMS = KM_COLLIDER_SELECTIVE | KM_COLLIDER_BELT
};

// The fields of km_collider_def that few colliders use.
typedef struct km_collider_effects {
    vec3 surface_velocity, one_way, flow;
    float fluid_density;
} km_collider_effects;

// The one rule of one-way platforms: whether one with this top holds something at a contact whose
// normal points away from the platform. What is sunk deeper than `allowed` is part-way through.
static inline bool one_way_holds(vec3 top, vec3 normal, float separation, float allowed) {
    return v3_dot(normal, top) >= KM_ONE_WAY_COSINE * v3_length(top) && separation >= -allowed;
}

// A collider. Its pose in the world and its fat box are in its proxy, under the same index.
typedef struct km_collider_record {
    uint32_t body;
    uint32_t next; // the body's next collider, or KM_NONE
    // The fat box as of the last broad phase. A contact exists exactly where two of these overlap.
    // A static collider's may stay empty until its first contact.
    aabb paired_box;
    km_filter filter;
    bool sensor;
    bool in_move_buffer;
    bool refiltered;     // the filter has changed since then, so contacts may be missing
    uint8_t features;    // KM_COLLIDER_* bits
    uint32_t generation; // 0 while the slot is free
    vec3 offset;
    quat rotation;
    float density;
    km_shape *shape;
    km_material material;
    void *user;
    uint32_t previous;      // the body's previous collider, or KM_NONE
    uint32_t first_contact; // a contact edge, in a list through the world's `collider_links`
} km_collider_record;

// What is kept for a collider whose shape is a block map.
typedef struct km_block_watch {
    uint32_t next, previous; // colliders, in a list that is sorted by index
    uint64_t version;        // the map's version when its contacts were last refreshed
} km_block_watch;

// Clamps a vector's length. Each component is clamped first, which turns NaN into a number.
static inline vec3 v3_limit(vec3 v, float most) {
    if (v3_length_sq(v) <= most * most)
        return v;
    v = v3_min(v3_max(v, v3_splat(-KM_MAX_QUANTITY)), v3_splat(KM_MAX_QUANTITY));
    return v3_scale(v, most / v3_length(v));
}

static inline bool body_is_awake(const km_body_record *body) {
    return body->awake_index != KM_NONE;
}

// Gives a body all the energy credit that it may have, for an overlap that it may have been put in.
static inline void body_grant_credit(km_body_record *body) { body->energy_credit = KM_MAX_SPEED; }

static inline bool body_has_velocity(const km_body_record *body) {
    return v3_length_sq(body->velocity.linear) + v3_length_sq(body->velocity.angular) > 0;
}

// The outer radius, or a stand-in for a body with no colliders.
static inline float body_radius(const km_body_record *body) {
    return body->outer_radius > 0 ? body->outer_radius : KM_BARE_BODY_RADIUS;
}

static inline vec3 body_velocity_at(const km_body_record *body, dvec3 point) {
    return v3_add(body->velocity.linear,
                  v3_cross(body->velocity.angular, d3_between(body->center, point)));
}

static inline dvec3 body_origin_at(const km_body_record *body, dvec3 center, quat rotation) {
    return d3_offset(center, v3_neg(quat_rotate(rotation, body->mass.center)));
}

static inline km_pose body_pose(const km_body_record *body) {
    return (km_pose){body->origin, body->rotation};
}

static inline km_pose collider_pose(const km_body_record *body,
                                    const km_collider_record *collider) {
    return pose_compose(body_pose(body), collider->offset, collider->rotation);
}

// A collider's material, by its number in the table of the shape's triangles.
static inline const km_material *collider_material(const km_collider_record *c, uint32_t number) {
    const km_material_table *table = c->shape->materials;
    return table && number < table->material_count ? &table->materials[number] : &c->material;
}

// Teleports the body: its previous pose becomes the new one too, so nothing is swept or blended.
static inline void body_place(km_body_record *body, km_pose pose) {
    body->origin = pose.position;
    body->step_rotation = VEC3_ZERO;
    body->previous_rotation = body->rotation = pose.rotation;
    body->previous_center = body->center =
        d3_offset(pose.position, quat_rotate(pose.rotation, body->mass.center));
}

// A mask with 1 on each of three axes whose bit is clear, and 0 where it is set.
static inline vec3 unlocked_axes(uint32_t bits) {
    return v3(bits & 1 ? 0 : 1, bits & 2 ? 0 : 1, bits & 4 ? 0 : 1);
}

// A dynamic body's inverse mass and inertia in the world's axes, with its locks applied. An impulse
// p adds linear × p to the velocity, axis by axis. `angular` is a square root of the inverse
// inertia, so an angular impulse L adds angular angularᵀ L.
typedef struct km_inverse_mass {
    vec3 linear;
    mat3 angular;
} km_inverse_mass;

km_inverse_mass km_body_inverse_mass(const km_body_record *body);

// The body's inertia times a vector, in the world's axes.
vec3 km_body_apply_inertia(const km_body_record *body, vec3 angular);

// The velocity that these impulses would give a dynamic body at rest.
km_velocity km_body_velocity_from(const km_body_record *body, vec3 impulse, vec3 angular_impulse);

// Applies a body's locks and KM_MAX_SPEED to a velocity. Even infinity comes back finite.
km_velocity km_body_limit_velocity(const km_body_record *body, km_velocity velocity);

#endif
