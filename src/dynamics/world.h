// The world's struct, with accessors and iterators over its records.
//
// Records live in slot pools and refer to each other by index. objects/ creates and changes them,
// and step/ advances them.
#ifndef KM_DYNAMICS_WORLD_H
#define KM_DYNAMICS_WORLD_H

#include "base/check.h"
#include "base/handle.h"
#include "base/slot_pool.h"
#include "base/table.h"
#include "base/weak_ref.h"
#include "base/workers.h"
#include "dynamics/records/body.h"
#include "dynamics/records/contact.h"
#include "dynamics/records/island.h"
#include "dynamics/records/motion.h"
#include "dynamics/solver/solver.h"
#include "kinemesh/contact.h"
#include "kinemesh/events.h"
#include "kinemesh/profile.h"
#include "space/space.h"

#define KM_MAX_GRAVITY 1e6f // m/s²

typedef KM_ARRAY(km_event) km_event_array;

// The pose that a kinematic body must reach by the end of the next step or update.
typedef struct km_kinematic_target {
    km_pose pose;
    uint32_t body;
    uint64_t given_at; // the step count when the target was set
} km_kinematic_target;

// A contact edge's neighbours in its collider's list, which has the order of its body's list.
typedef struct km_edge_links {
    uint32_t next, previous;
} km_edge_links;

// The limit that has made a step fail.
typedef struct km_passed_limit {
    const char *things; // what there were too many of; NULL if no limit was passed
    uint32_t count;
} km_passed_limit;

struct km_world {
    km_allocator allocator;
    km_tasks tasks;
    km_workers *workers; // set only during a step
    km_profile times;
    double lap_start;
    km_handle_source handles;
    bool shares_handles;     // the user gave it a handle tag
    km_world *staging_world; // a snapshot is read into this before it is installed; may be NULL
    km_weak_ref *referrers;  // the scenes that point to this world
    vec3 gravity;
    double time_step;
    double unspent_time; // seconds that km_world_update has left over
    bool interpolating;  // the last call was km_world_update, not km_world_step
    uint32_t max_steps;
    float hit_speed;
    bool sleep;
    km_sleep_threshold sleep_threshold;
    km_contact_hook contact_hook;
    uint32_t features; // each KM_COLLIDER_* bit that a collider has ever had
    uint64_t step_count;
    uint32_t overflow_bound;      // solver_overflow_bound, summed over the dynamic bodies
    uint32_t most_joint_rows;     // no joint has more rows than this
    uint32_t moving_count;        // bodies that are not static
    km_passed_limit passed_limit; // see step/crowding.h

    KM_SLOT_POOL(km_body_record) bodies;
    KM_SLOT_POOL(km_collider_record) colliders;
    KM_SLOT_POOL(km_contact) contacts;
    KM_SLOT_POOL(km_manifold) manifolds;
    KM_SLOT_POOL(km_joint_record) joints;
    KM_SLOT_POOL(km_vehicle_record) vehicles;
    KM_SLOT_POOL(km_wheel_record) wheels;
    km_space space;
    KM_ARRAY(km_edge_links) collider_links; // by contact edge
    KM_ARRAY(km_mass) fixed_masses;         // by body, as far as the last that has been given one
    KM_ARRAY(km_collider_effects) effects;  // by collider, likewise
    KM_ARRAY(km_gravity_field) gravity_fields; // by collider, likewise
    KM_ARRAY(vec3) local_gravities;            // by body; set only for those `in_gravity_volume`
    km_table ignored_pairs;                    // see objects/ignored_pairs.c
    KM_ARRAY(km_kinematic_target) targets;
    KM_ARRAY(km_block_watch) block_watches;   // by collider; set only for block maps
    uint32_t first_block_map, last_block_map; // a list of colliders, through those

    // These lists always have room for all that they could hold, so waking and moving never fail.
    KM_ARRAY(km_body_edits) edits; // see objects/edits.h
    km_indices awake;              // body indices
    km_indices active;             // contacts that may have an awake body
    km_indices move_buffer;        // colliders whose fat box has changed
    km_event_array pending_ends;   // end events for the next step to publish
    uint32_t reported_count;       // contacts that are owed an end event
    uint32_t overlap_count;        // active sensor contacts that overlap

    km_solver solver;
    km_keys new_pairs;
    KM_ARRAY(km_contact_update)
    contact_updates;       // the narrow phase's result for each contact in `active`
    km_keys to_wake;       // bodies that the narrow phase found disturbed
    km_keys seam_contacts; // (collider B, contact) keys to test for ghosts
    km_keys volume_order;  // the gravity volumes that one body is in
    KM_ARRAY(km_island) islands;
    km_indices island_of;        // for each solver body; a kinematic one has an island to itself
    KM_ARRAY(km_motion) motions; // by awake index; empty between steps
    KM_ARRAY(km_late_impact) late_impacts; // one for each body that is being swept
    km_keys impact_order;                  // (time, late impact) keys
    km_indices redirected;                 // bodies that late impacts have moved in this round
    km_event_array events;
    KM_ARRAY(km_body) moved;
};

static inline km_body_record *world_body(const km_world *world, uint32_t index) {
    KM_ASSERT(index < world->bodies.count);
    return &world->bodies.items[index];
}

// NULL for KM_NONE, which in a joint stands for the world.
static inline km_body_record *world_body_or_null(const km_world *world, uint32_t index) {
    return index == KM_NONE ? NULL : world_body(world, index);
}

static inline km_collider_record *world_collider(const km_world *world, uint32_t index) {
    KM_ASSERT(index < world->colliders.count);
    return &world->colliders.items[index];
}

static inline km_contact *world_contact(const km_world *world, uint32_t index) {
    KM_ASSERT(index < world->contacts.count);
    return &world->contacts.items[index];
}

static inline km_manifold *world_manifold(const km_world *world, uint32_t index) {
    KM_ASSERT(index < world->manifolds.count);
    return &world->manifolds.items[index];
}

static inline km_joint_record *world_joint(const km_world *world, uint32_t index) {
    KM_ASSERT(index < world->joints.count);
    return &world->joints.items[index];
}

static inline km_proxy *world_proxy(const km_world *world, uint32_t collider) {
    return &world->space.proxies.items[collider];
}

static inline km_block_watch *world_block_watch(const km_world *world, uint32_t collider) {
    KM_ASSERT(collider < world->block_watches.count);
    return &world->block_watches.items[collider];
}

// A collider's effects, with their vectors in the world's axes.
static inline km_collider_effects world_effects(const km_world *world, uint32_t index) {
    const km_collider_record *collider = world_collider(world, index);
    if (!(collider->features & KM_COLLIDER_EFFECTS))
        return (km_collider_effects){.fluid_density = 0};
    const km_collider_effects *own = &world->effects.items[index];
    const quat rotation = world_body(world, collider->body)->rotation;
    return (km_collider_effects){quat_rotate(rotation, own->surface_velocity),
                                 quat_rotate(rotation, own->one_way),
                                 quat_rotate(rotation, own->flow), own->fluid_density};
}

// The KM_COLLIDER_* bits of either of two colliders.
static inline uint32_t pair_features(const km_world *world, const uint32_t colliders[2]) {
    return world_collider(world, colliders[0])->features |
           world_collider(world, colliders[1])->features;
}

// Whether an index, which may be out of range, names a slot that is in use.

static inline bool world_has_body(const km_world *world, uint32_t index) {
    return index < world->bodies.count && world_body(world, index)->generation != 0;
}

static inline bool world_has_collider(const km_world *world, uint32_t index) {
    return index < world->colliders.count && world_collider(world, index)->generation != 0;
}

static inline bool world_has_contact(const km_world *world, uint32_t index) {
    return index < world->contacts.count && world_contact(world, index)->colliders[0] != KM_NONE;
}

static inline bool world_has_joint(const km_world *world, uint32_t index) {
    return index < world->joints.count && world_joint(world, index)->generation != 0;
}

static inline uint32_t body_index(const km_world *world, const km_body_record *body) {
    return (uint32_t)(body - world->bodies.items);
}

// The gravity where a body is, before its gravity scale.
static inline vec3 gravity_at_body(const km_world *world, const km_body_record *body) {
    return body->in_gravity_volume ? world->local_gravities.items[body_index(world, body)]
                                   : world->gravity;
}

static inline km_body body_handle(const km_world *world, uint32_t index) {
    if (index == KM_NONE)
        return (km_body){0};
    return (km_body){handle_make(world->handles, index, world_body(world, index)->generation)};
}

static inline km_joint joint_handle(const km_world *world, uint32_t index) {
    return (km_joint){handle_make(world->handles, index, world_joint(world, index)->generation)};
}

static inline km_collider collider_handle(const km_world *world, uint32_t index) {
    return (km_collider){
        handle_make(world->handles, index, world_collider(world, index)->generation)};
}

static inline km_layer layer_of(km_body_type type) {
    if (type == KM_STATIC)
        return KM_LAYER_STATIC;
    return type == KM_KINEMATIC ? KM_LAYER_KINEMATIC : KM_LAYER_DYNAMIC;
}

#define KM_EACH_COLLIDER(index, world, body)                          \
    for (uint32_t index = (body)->first_collider; (index) != KM_NONE; \
         (index) = world_collider(world, index)->next)

#define KM_EACH_CONTACT_EDGE(edge, world, body)                    \
    for (uint32_t edge = (body)->first_contact; (edge) != KM_NONE; \
         (edge) = world_contact(world, edge_contact(edge))->next[edge_side(edge)])

#define KM_EACH_COLLIDER_EDGE(edge, world, collider)                   \
    for (uint32_t edge = (collider)->first_contact; (edge) != KM_NONE; \
         (edge) = (world)->collider_links.items[edge].next)

#define KM_EACH_MANIFOLD(index, world, contact)                          \
    for (uint32_t index = (contact)->first_manifold; (index) != KM_NONE; \
         (index) = world_manifold(world, index)->next)

#define KM_EACH_JOINT_EDGE(edge, world, body)                    \
    for (uint32_t edge = (body)->first_joint; (edge) != KM_NONE; \
         (edge) = world_joint(world, edge_joint(edge))->next[edge_side(edge)])

#define KM_EACH_WHEEL(index, world, vehicle)                          \
    for (uint32_t index = (vehicle)->first_wheel; (index) != KM_NONE; \
         (index) = (world)->wheels.items[index].next)

static inline void update_idle(const km_world *world, km_joint_record *joint) {
    joint->idle = joint->broken;
    for (int side = 0; side < 2; side++)
        joint->idle |=
            joint->bodies[side] != KM_NONE && world_body(world, joint->bodies[side])->disabled;
}

// The body at the far end of a joint edge. NULL if that is the world, or the joint is idle.
static inline km_body_record *jointed_body(const km_world *world, uint32_t edge) {
    const km_joint_record *joint = world_joint(world, edge_joint(edge));
    return joint->idle ? NULL : world_body_or_null(world, joint->bodies[1 - edge_side(edge)]);
}

#endif
