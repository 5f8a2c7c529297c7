// Rigid bodies and their colliders. Vectors are in world space unless noted.
//
// A handle is a value: copy and compare it freely. Zero is never valid, and a handle that is stale
// or from another world gets KM_INVALID_HANDLE. Changing a body wakes it and the bodies that it
// touches.
#ifndef KINEMESH_BODY_H
#define KINEMESH_BODY_H

#include "shape.h"
#include "world.h"

typedef struct km_body {
    uint64_t id;
} km_body;

typedef struct km_collider {
    uint64_t id;
} km_collider;

typedef enum km_body_type {
    KM_STATIC,    // never moves by itself
    KM_KINEMATIC, // keeps the velocity that it is given, and pushes dynamic bodies aside
    KM_DYNAMIC    // moved by gravity, forces and contact
} km_body_type;

// World axes that a dynamic body may not move along or turn about.
enum {
    KM_LOCK_X = 1,
    KM_LOCK_Y = 2,
    KM_LOCK_Z = 4,
    KM_LOCK_TURN_X = 8,
    KM_LOCK_TURN_Y = 16,
    KM_LOCK_TURN_Z = 32,
    KM_LOCK_TURN = KM_LOCK_TURN_X | KM_LOCK_TURN_Y | KM_LOCK_TURN_Z
};

// How two colliders' friction or restitution values are combined. If the two ask for different
// modes, the one later in this list is used.
typedef enum km_combine {
    KM_COMBINE_DEFAULT,
    KM_COMBINE_MULTIPLY,
    KM_COMBINE_MAXIMUM,
    KM_COMBINE_MINIMUM,
    KM_COMBINE_AVERAGE
} km_combine;

typedef struct km_material {
    float friction;           // default 0.5; a pair uses the geometric mean
    float restitution;        // default 0; a pair uses the larger; above 1 is allowed
    float rolling_resistance; // default 0; a pair uses the larger; torque ≤ this × load × radius
    float static_friction;    // used while not sliding, if more than `friction`; default 0
    km_combine friction_combine, restitution_combine;
} km_material;

// Two colliders collide only if each is in a group that the other collides with.
typedef struct km_filter {
    uint32_t groups;        // default 1
    uint32_t collides_with; // default all
} km_filter;

// What a gravity field pulls towards, in the field's own space.
typedef enum km_gravity_kind {
    KM_GRAVITY_NONE,
    KM_GRAVITY_DIRECTIONAL, // nothing: it pulls along `direction` everywhere
    KM_GRAVITY_POINT,       // the origin
    KM_GRAVITY_DISC,        // a filled circle of `radius` in the XZ plane
    KM_GRAVITY_TORUS,       // the edge of that circle
    KM_GRAVITY_LINE,        // the segments that join `points`
    KM_GRAVITY_SHAPED       // a box of `size`, grown by that disc and then by a ball of `rounding`
} km_gravity_kind;

#define KM_MAX_GRAVITY_POINTS 8

// The gravity in a volume. A dynamic body adds up the fields of the volumes that it overlaps, from
// the highest priority down, and then the world's gravity. Colliders of one body that have equal
// fields are one volume. Lengths are in metres, and the defaults are zero unless they are given.
typedef struct km_gravity_field {
    km_gravity_kind kind;
    float strength; // m/s²; a negative one pushes away
    // Above 0, the field has `strength` at this distance and follows the inverse square law.
    float unit_distance;
    km_vec3 offset;    // of the field's space, in the body's
    km_quat rotation;  // likewise; default the identity
    km_vec3 direction; // of any length; default -Y
    km_vec3 size;
    float radius, rounding;
    km_vec3 points[KM_MAX_GRAVITY_POINTS];
    uint32_t point_count; // at least 2 for a line
    int32_t priority;
    bool replace; // discards what the volumes before it have added
    bool stop;    // leaves out the volumes after it, and the world's gravity
} km_gravity_field;

static inline km_gravity_field km_gravity_field_default(void) {
    km_gravity_field field = {
        KM_GRAVITY_NONE, 0, 0, {0, 0, 0}, {0, 0, 0, 1}, {0, -1, 0}, {0, 0, 0}, 0, 0,
        {{0, 0, 0}},     0, 0, false,     false};
    return field;
}

typedef struct km_collider_def {
    uint32_t size;
    km_shape *shape;  // the collider keeps its own reference
    km_vec3 offset;   // in the body's space
    km_quat rotation; // in the body's space
    float density;    // kg/m³; default 1000
    km_material material;
    km_filter filter;
    bool sensor; // reports overlaps and pushes nothing
    void *user;

    // The rest default to zero. Their vectors are in the body's space.
    km_vec3 surface_velocity; // m/s at which friction carries things along it, as on a belt
    // The way that a one-way platform's top faces. It is solid only to what comes down on that.
    km_vec3 one_way;
    // kg/m³. Above 0 it is a sensor that is full of fluid, which lifts and drags what is in it.
    float fluid_density;
    km_vec3 flow;    // the fluid's velocity, in m/s
    bool has_inside; // its mesh is closed, so what is wholly within it overlaps it too
    bool hooked;     // its contacts go through the world's km_contact_hook
    // With any kind but KM_GRAVITY_NONE, the default, it is a sensor that is a gravity volume.
    km_gravity_field gravity;
} km_collider_def;

static inline km_collider_def km_collider_def_default(km_shape *shape) {
    km_collider_def def = {sizeof(km_collider_def),
                           shape,
                           {0, 0, 0},
                           {0, 0, 0, 1},
                           1000,
                           {0.5f, 0, 0, 0, KM_COMBINE_DEFAULT, KM_COMBINE_DEFAULT},
                           {1, UINT32_MAX},
                           false,
                           NULL,
                           {0, 0, 0},
                           {0, 0, 0},
                           0,
                           {0, 0, 0},
                           false,
                           false,
                           km_gravity_field_default()};
    return def;
}

// Materials for the triangles of a mesh or a heightfield.
typedef struct km_triangle_materials {
    uint32_t size;
    const km_material *materials;
    uint32_t material_count; // from 1 to 256
    const uint8_t *indices;  // into `materials`, for each triangle as a km_hit numbers them
    uint32_t index_count;    // triangles beyond these have material 0
} km_triangle_materials;

static inline km_triangle_materials km_triangle_materials_default(void) {
    km_triangle_materials def = {sizeof(km_triangle_materials), NULL, 0, NULL, 0};
    return def;
}

// A copy of a mesh or heightfield whose triangles have materials, which replace that of a collider.
// It shares the original's triangles, and cannot be scaled.
KM_API km_status km_shape_create_with_materials(km_shape *original,
                                                const km_triangle_materials *materials,
                                                km_shape **shape, km_error *error);

// Mass properties, in the body's space.
typedef struct km_mass {
    float mass; // kg
    km_vec3 center;
    km_vec3 moments; // principal moments of inertia, kg m², ascending when read back
    km_quat axes;    // rotates X, Y and Z onto the principal axes
} km_mass;

// The velocity of the centre of mass.
typedef struct km_velocity {
    km_vec3 linear;  // m/s
    km_vec3 angular; // rad/s
} km_velocity;

typedef struct km_damping {
    float linear, angular; // per second: speed falls as exp(-damping × time); default 0
} km_damping;

typedef struct km_body_def {
    uint32_t size;
    km_body_type type; // default KM_DYNAMIC
    km_pose pose;
    km_velocity velocity; // ignored by a static body
    const km_collider_def *colliders;
    uint32_t collider_count;
    float mass; // kg, spread by the colliders' densities; default 0: computed from those
    km_damping damping;
    float gravity_scale; // default 1
    uint32_t locks;      // KM_LOCK_* bits; default none
    bool bullet;         // kept and reported, but has no effect: every body is swept
    void *user;
    km_sleep_threshold sleep_threshold; // a field that is 0, as by default, is the world's
    bool disabled;                      // see km_body_set_enabled
} km_body_def;

static inline km_body_def km_body_def_default(void) {
    km_body_def def = {sizeof(km_body_def),
                       KM_DYNAMIC,
                       {{0, 0, 0}, {0, 0, 0, 1}},
                       {{0, 0, 0}, {0, 0, 0}},
                       NULL,
                       0,
                       0,
                       {0, 0},
                       1,
                       0,
                       false,
                       NULL,
                       {0, 0},
                       false};
    return def;
}

// Creates a body and its colliders. `body` may be NULL. A dynamic body that gets no mass from its
// definition or its colliders moves like a 1 kg ball.
KM_API km_status km_body_create(km_world *world, const km_body_def *def, km_body *body,
                                km_error *error);
// Destroys the body with its colliders, joints and vehicle.
KM_API km_status km_body_destroy(km_world *world, km_body body, km_error *error);
// False for a handle that is zero, stale or from another world.
KM_API bool km_body_exists(const km_world *world, km_body body);

// Iterates over the bodies. Pass a zero handle to get the first; zero comes back after the last.
KM_API km_body km_world_get_next_body(const km_world *world, km_body body);

// Pose and motion.

// The pose after the last step.
KM_API km_status km_body_get_pose(const km_world *world, km_body body, km_pose *pose,
                                  km_error *error);
// The pose to draw, interpolated between the last two steps by km_world_update's leftover time.
KM_API km_status km_body_get_drawn_pose(const km_world *world, km_body body, km_pose *pose,
                                        km_error *error);
// Teleports the body: nothing on the way is hit, and nothing is interpolated.
KM_API km_status km_body_set_pose(km_world *world, km_body body, km_pose pose, km_error *error);

// Moves a kinematic body to a pose over the next step, or the next update that takes a step, and
// stops it there. It pushes and carries bodies on the way. Setting its pose or velocity cancels the
// move.
KM_API km_status km_body_move_to(km_world *world, km_body body, km_pose pose, km_error *error);

// In m/s and rad/s, of its centre of mass. Zero for a static body.
KM_API km_status km_body_get_velocity(const km_world *world, km_body body, km_velocity *velocity,
                                      km_error *error);
// Fails for a static body.
KM_API km_status km_body_set_velocity(km_world *world, km_body body, km_velocity velocity,
                                      km_error *error);

// Forces (N, N m) act through the next km_world_step or km_world_update, and are then cleared.
// Impulses (N s, N m s) act at once. `point` is in world space; NULL means the centre of mass.
// Bodies that are not dynamic ignore all four.
KM_API km_status km_body_apply_force(km_world *world, km_body body, km_vec3 force,
                                     const km_position *point, km_error *error);
KM_API km_status km_body_apply_torque(km_world *world, km_body body, km_vec3 torque,
                                      km_error *error);
KM_API km_status km_body_apply_impulse(km_world *world, km_body body, km_vec3 impulse,
                                       const km_position *point, km_error *error);
KM_API km_status km_body_apply_angular_impulse(km_world *world, km_body body, km_vec3 impulse,
                                               km_error *error);

// False for a static body and for an invalid handle.
KM_API bool km_body_is_sleeping(const km_world *world, km_body body);
// Wakes the body, and all that it touches or is jointed to.
KM_API km_status km_body_wake(km_world *world, km_body body, km_error *error);

// Settings.

// Reads the body's settings into `def`, which must start from its defaults. For the colliders, only
// `collider_count` is filled in.
KM_API km_status km_body_get_def(const km_world *world, km_body body, km_body_def *def,
                                 km_error *error);
// Each of these changes the one field of km_body_def, and has its units.
KM_API km_status km_body_set_type(km_world *world, km_body body, km_body_type type,
                                  km_error *error);
KM_API km_status km_body_set_damping(km_world *world, km_body body, km_damping damping,
                                     km_error *error);
KM_API km_status km_body_set_gravity_scale(km_world *world, km_body body, float scale,
                                           km_error *error);
KM_API km_status km_body_set_locks(km_world *world, km_body body, uint32_t locks, km_error *error);
KM_API km_status km_body_set_bullet(km_world *world, km_body body, bool bullet, km_error *error);
KM_API km_status km_body_set_sleep_threshold(km_world *world, km_body body,
                                             km_sleep_threshold threshold, km_error *error);
// A disabled body stays where it is, as if asleep. Nothing collides with it, queries and players
// pass through its colliders, and its joints hold nothing. It keeps those, and its velocity.
KM_API km_status km_body_set_enabled(km_world *world, km_body body, bool enabled, km_error *error);
// Stores a pointer of the game's, which the world never follows or frees.
KM_API km_status km_body_set_user(km_world *world, km_body body, void *user, km_error *error);
// NULL for an invalid handle.
KM_API void *km_body_get_user(const km_world *world, km_body body);

// Turns collision between two bodies off, or back on, which is the default. Their filters must also
// allow it.
KM_API km_status km_body_set_pair_collides(km_world *world, km_body a, km_body b, bool collides,
                                           km_error *error);

// A body that is not dynamic reads back a mass and moments of 0.
KM_API km_status km_body_get_mass(const km_world *world, km_body body, km_mass *mass,
                                  km_error *error);
// Overrides the mass properties, which then stay the same as colliders are added and removed. NULL
// goes back to computing them from the colliders.
KM_API km_status km_body_set_mass(km_world *world, km_body body, const km_mass *mass,
                                  km_error *error);

// The tight world-space box round the body's colliders, or round its position if it has none.
KM_API km_status km_body_get_bounds(const km_world *world, km_body body, km_bounds *bounds,
                                    km_error *error);

// Colliders.

// Adds a collider to a body. `collider` may be NULL.
KM_API km_status km_collider_create(km_world *world, km_body body, const km_collider_def *def,
                                    km_collider *collider, km_error *error);
// Removes a collider from its body, and releases its shape.
KM_API km_status km_collider_destroy(km_world *world, km_collider collider, km_error *error);

// Iterate over a body's colliders in the order that they were made, or get a collider's body. All
// three return zero when there is none.
KM_API km_collider km_body_get_first_collider(const km_world *world, km_body body);
KM_API km_collider km_collider_get_next(const km_world *world, km_collider collider);
KM_API km_body km_collider_get_body(const km_world *world, km_collider collider);

// Reads the collider's settings into `def`, which must start from its defaults. The shape is
// borrowed from the collider.
KM_API km_status km_collider_get_def(const km_world *world, km_collider collider,
                                     km_collider_def *def, km_error *error);
// Changes anything about a collider, its shape included, keeping its handle.
KM_API km_status km_collider_set_def(km_world *world, km_collider collider,
                                     const km_collider_def *def, km_error *error);
// Stores a pointer of the game's, which the world never follows or frees.
KM_API km_status km_collider_set_user(km_world *world, km_collider collider, void *user,
                                      km_error *error);
// NULL for an invalid handle.
KM_API void *km_collider_get_user(const km_world *world, km_collider collider);

#endif
