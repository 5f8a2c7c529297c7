// What a km_world holds, and the calls between the files that work on it.
#ifndef KM_DYNAMICS_WORLD_H
#define KM_DYNAMICS_WORLD_H

#include "base/check.h"
#include "base/crew.h"
#include "base/handle.h"
#include "base/pool.h"
#include "dynamics/body.h"
#include "dynamics/contact.h"
#include "dynamics/solver/solver.h"
#include "kinemesh/events.h"
#include "kinemesh/profile.h"
#include "space/space.h"

typedef KM_ARRAY(km_event) km_event_array;

// An awake body, in the forest that finds islands.
typedef struct km_island_node {
    uint32_t parent, body;
    bool restless;
} km_island_node;

// Where a kinematic body is to be after the next step or update.
typedef struct km_target {
    km_pose pose;
    uint32_t body;
    uint64_t given_at; // the step count then
} km_target;

struct km_world {
    km_allocator allocator;
    km_tasks tasks;
    km_crew *crew; // during a step
    km_profile times;
    double lap_start;
    km_handle_source handles;
    bool shares_handles;  // it was given a tag
    km_world *understudy; // where a snapshot is read before it takes this one's place, or NULL
    vec3 gravity;
    double time_step;
    double unspent_time; // what km_world_update has left over
    bool interpolating;  // the last call was km_world_update, not km_world_step
    uint32_t max_steps;
    float hit_speed;
    bool sleep;
    uint64_t step_count;
    uint32_t crowding;     // see km_solver_reserve
    uint32_t moving_count; // bodies that are not static

    KM_POOL(km_body_record) bodies;
    KM_POOL(km_collider_record) colliders;
    KM_POOL(km_contact) contacts;
    KM_POOL(km_manifold) manifolds;
    KM_POOL(km_joint_record) joints;
    KM_POOL(km_vehicle_record) vehicles;
    KM_POOL(km_wheel_record) wheels;
    km_space space;
    KM_ARRAY(uint64_t) exceptions; // sorted keys of pairs of bodies that do not collide
    KM_ARRAY(km_target) targets;
    uint32_t first_block_map; // a list of colliders

    // Each of these always has room for all that it could hold, so waking and moving never fail.
    km_indices awake;        // bodies
    km_indices active;       // contacts that may have an awake body
    km_indices to_pair;      // colliders whose box has changed
    km_event_array ends;     // events that are waiting for the next step to publish them
    uint32_t reported_count; // contacts that are owed an end event
    uint32_t overlap_count;  // active sensor contacts that overlap

    km_solver solver;
    KM_ARRAY(uint64_t) new_pairs;
    KM_ARRAY(km_note) notes;     // one for each active contact, as far as the narrow phase saw them
    km_keys to_wake;             // bodies
    KM_ARRAY(uint64_t) on_seams; // touching contacts with scenery, keyed by their collider B
    KM_ARRAY(km_island_node) islands;
    KM_ARRAY(uint64_t) threatened; // bodies
    km_event_array events;
    KM_ARRAY(km_body) moved;
};

static inline km_body_record *world_body(const km_world *world, uint32_t index) {
    return &world->bodies.items[index];
}

static inline km_collider_record *world_collider(const km_world *world, uint32_t index) {
    return &world->colliders.items[index];
}

static inline km_contact *world_contact(const km_world *world, uint32_t index) {
    return &world->contacts.items[index];
}

static inline km_manifold *world_manifold(const km_world *world, uint32_t index) {
    return &world->manifolds.items[index];
}

static inline km_joint_record *world_joint(const km_world *world, uint32_t index) {
    return &world->joints.items[index];
}

static inline km_space_item *world_item(const km_world *world, uint32_t collider) {
    return &world->space.items.items[collider];
}

static inline uint32_t body_index(const km_world *world, const km_body_record *body) {
    return (uint32_t)(body - world->bodies.items);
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
        return KM_LAYER_STILL;
    return type == KM_KINEMATIC ? KM_LAYER_DRIVEN : KM_LAYER_FREE;
}

#define KM_EACH_COLLIDER(index, world, body)                          \
    for (uint32_t index = (body)->first_collider; (index) != KM_NONE; \
         (index) = world_collider(world, index)->next)

#define KM_EACH_LINK(link, world, body)                            \
    for (uint32_t link = (body)->first_contact; (link) != KM_NONE; \
         (link) = world_contact(world, link_contact(link))->next[link_side(link)])

#define KM_EACH_MANIFOLD(index, world, contact)                          \
    for (uint32_t index = (contact)->first_manifold; (index) != KM_NONE; \
         (index) = world_manifold(world, index)->next)

#define KM_EACH_JOINT(link, world, body)                         \
    for (uint32_t link = (body)->first_joint; (link) != KM_NONE; \
         (link) = world_joint(world, (link) / 2)->next[(link) % 2])

#define KM_EACH_WHEEL(index, world, vehicle)                          \
    for (uint32_t index = (vehicle)->first_wheel; (index) != KM_NONE; \
         (index) = (world)->wheels.items[index].next)

// world.c
#define KM_MAX_GRAVITY 1e6f

// step.c: what km_world_update will do with this much time.
#define KM_MAX_FRAME 1e9
typedef struct km_frame {
    uint32_t steps;
    double unspent_time;
} km_frame;
km_frame km_plan_frame(const km_world *world, double seconds);

// body.c
km_status km_find_body(const km_world *world, km_body handle, km_body_record **body,
                       km_error *error);
km_status km_check_velocity(km_velocity velocity, km_error *error);
km_status km_check_pose(km_pose *pose, km_error *error);

// body_settings.c
km_status km_check_settings(const km_body_def *def, km_error *error);

// steering.c
km_velocity km_velocity_towards(const km_body_record *body, km_pose target, double seconds);
void km_cancel_target(km_world *world, km_body_record *body);
// Sets off those that have this many steps to reach their target, and stops those that have.
void km_steer(km_world *world, uint32_t steps);

// exceptions.c
bool km_is_exception(const km_world *world, uint32_t body_a, uint32_t body_b);
void km_forget_exceptions(km_world *world, uint32_t body);

// body_mass.c: after its type, colliders or given mass have changed. Its origin stays put.
void km_update_mass(km_world *world, km_body_record *body);
// Only its radii, which that includes.
void km_measure_body(const km_world *world, km_body_record *body);

// collider.c
km_status km_check_shape_suits(const km_shape *shape, km_body_type type, km_error *error);
km_status km_read_collider_def(km_collider_def *def, const void *given, km_body_type type,
                               km_error *error);
km_status km_reserve_colliders(km_world *world, km_body_type type, uint32_t count, km_error *error);
uint32_t km_attach_collider(km_world *world, km_body_record *body, const km_collider_def *def);
void km_free_collider(km_world *world, uint32_t collider);
void km_enter_space(km_world *world, uint32_t collider);
// Moves the body's colliders to where it now is. `ahead` is how far it should go in a step.
// Threads may do that for different bodies at once. Filing, which one thread does afterwards,
// brings the trees into line. Placing is both.
void km_pose_colliders(km_world *world, km_body_record *body, vec3 ahead);
void km_file_colliders(km_world *world, km_body_record *body);
void km_place_colliders(km_world *world, km_body_record *body, vec3 ahead);

// contact.c
bool km_reserve_contacts(km_world *world, uint32_t more);
void km_create_contact(km_world *world, uint32_t collider_a, uint32_t collider_b);
void km_destroy_contact(km_world *world, uint32_t contact);
// Tells its bodies that a contact has gained or lost manifolds.
void km_count_manifolds(km_world *world, km_contact *contact, uint32_t count);
void km_activate_contact(km_world *world, uint32_t contact);
void km_deactivate_contact(km_world *world, km_contact *contact);
// Has it collided again, and wakes what touches there.
void km_refresh_contact(km_world *world, uint32_t contact);
// After a change to a body, each of these wakes it and what it touches. Refreshing has its pairs
// collided again. Refiltering also drops those that are now ruled out, and finds those now allowed.
// Resetting starts one of its colliders, or with KM_NONE all, afresh with no pairs.
void km_refresh_contacts(km_world *world, km_body_record *body);
void km_refilter_contacts(km_world *world, km_body_record *body);
void km_reset_contacts(km_world *world, km_body_record *body, uint32_t collider);

// block_edits.c. The first two do nothing for a collider that is no block map.
void km_watch_blocks(km_world *world, uint32_t collider);
void km_unwatch_blocks(km_world *world, uint32_t collider);
void km_notice_block_edits(km_world *world);

// joint.c
km_status km_check_spring(km_spring spring, km_error *error);
// All of a definition but its bodies, which the record has already.
km_status km_set_up_joint(const km_world *world, km_joint_record *joint, const km_joint_def *def,
                          km_error *error);
km_joint_def km_joint_def_of(const km_world *world, const km_joint_record *joint);
// Wakes its bodies, and can have their pairs looked at again.
void km_stir_joint(km_world *world, const km_joint_record *joint, bool refilter);
void km_free_joint(km_world *world, uint32_t joint);

// joint_step.c
km_stance km_joint_stance(const km_world *world, const km_joint_record *joint);
float km_measure_joint(const km_world *world, km_joint_record *joint, km_axis axis);
bool km_joint_forbids_contact(const km_world *world, uint32_t body_a, uint32_t body_b);
void km_wake_jointed(km_world *world, const km_body_record *body);
void km_wake_through_joints(km_world *world);
void km_add_joints(km_world *world);
void km_finish_joint(km_world *world, const km_tie *tie);

// vehicle.c and vehicle_step.c
km_status km_check_wheel(const km_wheel_def *def, quat *mount, km_error *error);
void km_free_vehicle(km_world *world, km_body_record *body);
// NULL if it has none, or that has been destroyed.
km_body_record *km_wheel_ground(const km_world *world, const km_wheel_record *wheel);
void km_find_wheel_grounds(km_world *world);
void km_add_wheels(km_world *world);
void km_finish_wheel(km_world *world, const km_tie *tie);

// broad_phase.c
void km_list_for_pairing(km_world *world, uint32_t collider);
bool km_may_collide(const km_world *world, uint32_t collider_a, uint32_t collider_b);
bool km_find_pairs(km_world *world);

// manifolds.c. Replacing takes from the pool only if there are more than before, and then there
// must be room. Those that it has no more use for are left for dropping.
void km_replace_manifolds(km_world *world, km_contact *contact, const km_touch *touch);
void km_drop_surplus(km_world *world, km_contact *contact);

// For a contact that has more friction at rest than sliding.
void km_choose_friction(km_world *world, const km_contact *contact);

// narrow_phase.c and seams.c
bool km_update_contacts(km_world *world);
void km_hide_seams(km_world *world);

// sleep.c
void km_wake(km_world *world, km_body_record *body);
void km_remove_from_awake(km_world *world, km_body_record *body);
void km_put_islands_to_sleep(km_world *world);

// integrate.c, overflow.c and continuous.c
void km_begin_motion(km_world *world);
void km_contain_overflow(km_world *world);
void km_finish_motion(km_world *world);
void km_file_awake(km_world *world);
void km_stop_tunnelling(km_world *world);

// events.c
bool km_reserve_events(km_world *world);
void km_report_end(km_world *world, km_contact *contact);
void km_report_contacts(km_world *world);
void km_report_moved(km_world *world);
void km_clear_reports(km_world *world);

#endif
