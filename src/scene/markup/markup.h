// What an object's `physics` markup says. docs/markup.md describes the fields.
#ifndef KM_SCENE_MARKUP_MARKUP_H
#define KM_SCENE_MARKUP_MARKUP_H

#include "base/math.h"
#include "dynamics/records/body.h"
#include "geometry/shapes/shape_type.h"
#include "kinemesh/scene.h"
#include "scene/markup/warnings.h"

// The value of `type` or `collider` when the markup leaves the choice to the scene.
#define KM_MARKUP_AUTO UINT32_MAX

// The values of `collider` that are not kinds of shape.
enum { KM_MARKUP_DECOMPOSE = KM_SHAPE_KIND_COUNT, KM_MARKUP_NONE };

// The x of `center` or `inertia` when it is to be computed from the meshes.
#define KM_MARKUP_UNSET FLT_MAX

typedef struct km_markup {
    uint32_t flags;    // KM_OBJECT_* bits, from the fields beside `physics`
    bool present;      // whether there is a `physics` that makes a body
    bool part;         // the object adds colliders to the body above, and makes none itself
    uint32_t type;     // a km_body_type, or KM_MARKUP_AUTO
    uint32_t collider; // a km_shape_kind, or KM_MARKUP_AUTO, _DECOMPOSE or _NONE
    float mass, density, margin, tolerance;
    vec3 center, inertia;
    quat inertia_axes;
    km_material material;
    km_filter filter;
    bool sensor, bullet, exact, local_velocity, ragdoll;
    bool one_way, has_inside;
    bool has_joints;   // `joint` was given, if only as none
    uint32_t stand_in; // the shape that `collisionOnly` names, or KM_MARKUP_AUTO
    vec3 surface_velocity, one_way_top, flow;
    float fluid;
    km_gravity_field gravity; // in the object's space
    km_velocity velocity;
    km_damping damping;
    float gravity_scale;
    uint32_t position_locks, rotation_locks; // a bit for each axis
    uint64_t given; // a bit for each field that has been read, in the order of their table
} km_markup;

// Where a joint that markup asks for goes.
typedef struct km_joint_place {
    bool marked;          // false for one that km_scene_add_joint asked for, which has no more
    bool starts_at_other; // frame A is at the other object's origin
    char to[256];         // that object's name; empty for the world
} km_joint_place;

// Its frames are in the space of the marked object, which is end B.
typedef struct km_marked_joint {
    km_joint_def def;
    km_joint_place place;
} km_marked_joint;

// What reading markup gives that has no fixed size. Starts out zeroed.
typedef struct km_markup_lists {
    km_warnings faults; // they lack the object's name; `lost` says that memory ran out
    KM_ARRAY(km_marked_joint) joints;
} km_markup_lists;

void km_free_markup_lists(km_markup_lists *lists, const km_allocator *allocator);

km_markup km_markup_default(void);

// The markup's belt, one-way platform and fluid, for an object with these axes, which may be
// scaled.
km_collider_effects km_markup_effects(const km_markup *markup, dmat3 axes);

// Turns a velocity from such axes to the world's. A mirror reverses a spin too.
km_velocity km_velocity_in_world(km_velocity local, dmat3 axes);

// The markup's word for a kind of gravity field.
static inline const char *gravity_kind_name(km_gravity_kind kind) {
    static const char *const names[] = {"none",  "directional", "point", "disc",
                                        "torus", "line",        "shaped"};
    return (size_t)kind < KM_COUNT_OF(names) ? names[kind] : NULL;
}

static inline bool markup_is_sensor(const km_markup *markup) {
    return markup->sensor || markup->fluid > 0 || markup->gravity.kind != KM_GRAVITY_NONE;
}

// The type that the markup names, or else dynamic for a mass or a ragdoll, and static for neither.
static inline km_body_type markup_type(const km_markup *markup) {
    if (markup->type != KM_MARKUP_AUTO)
        return (km_body_type)markup->type;
    return markup->mass > 0 || markup->ragdoll ? KM_DYNAMIC : KM_STATIC;
}

#endif
