// The `physics` markup, read from a tree of values. docs/markup.md describes the fields.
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
    vec3 surface_velocity, one_way_top, flow;
    float fluid;
    km_velocity velocity;
    km_damping damping;
    float gravity_scale;
    uint32_t position_locks, rotation_locks; // a bit for each axis
    uint64_t given; // a bit for each field that has been read, in the order of their table
} km_markup;

km_markup km_markup_default(void);

// Reads an object's custom properties over `markup`: `physics`, keys such as `physics.mass`, and
// the flags beside them. `extras` may be NULL. Each fault adds a warning that lacks the object's
// name.
void km_read_extras(km_markup *markup, const km_value *extras, km_warnings *faults,
                    const km_allocator *allocator);

// The same for the value of `physics` alone, which may be an object or text.
void km_read_physics(km_markup *markup, const km_value *physics, km_warnings *faults,
                     const km_allocator *allocator);

// Copies the fields that `over` was given onto `markup`.
void km_lay_markup_over(km_markup *markup, const km_markup *over);

// The markup's belt, one-way platform and fluid, for an object with these axes, which may be
// scaled.
km_collider_effects km_markup_effects(const km_markup *markup, dmat3 axes);

static inline bool markup_is_sensor(const km_markup *markup) {
    return markup->sensor || markup->fluid > 0;
}

// The type that the markup names, or else dynamic for a mass or a ragdoll, and static for neither.
static inline km_body_type markup_type(const km_markup *markup) {
    if (markup->type != KM_MARKUP_AUTO)
        return (km_body_type)markup->type;
    return markup->mass > 0 || markup->ragdoll ? KM_DYNAMIC : KM_STATIC;
}

#endif
