// Choosing and making the collider for a mesh. docs/colliders.md gives the rules.
#ifndef KM_SCENE_FIT_FIT_H
#define KM_SCENE_FIT_FIT_H

#include "geometry/fit/enclose.h"
#include "kinemesh/tasks.h"

// Why a mesh got its collider. Snapshots store the numbers.
typedef enum km_reason_kind {
    KM_REASON_ASKED,
    KM_REASON_RECOGNISED,
    KM_REASON_CONVEX_SOLID,
    KM_REASON_FLAT,
    KM_REASON_NEARLY_ROUND, // convex, with the primitive that it came nearest to
    KM_REASON_OPEN,
    KM_REASON_ROOM,
    KM_REASON_CONCAVE,
    KM_REASON_MANY_CORNERS,
    KM_REASON_BLOCKS,
    KM_REASON_DISTORTED, // from the primitive that it was to be exactly
    KM_REASON_DECOMPOSED,
    KM_REASON_EMPTY // there is no mesh, and the primitive spans ±1 in the object's space
} km_reason_kind;

typedef struct km_reason {
    km_reason_kind kind;
    km_shape_kind nearest; // the primitive that the reason is about, if any
    float error;           // as a fraction of the radius, or of a decomposed mesh's size
} km_reason;

// What the markup asks of a fit.
typedef struct km_fit_request {
    uint32_t collider; // as in km_markup
    bool dynamic, exact;
    float margin;          // metres: a triangle mesh's margin, or a decomposition's tolerance
    const km_tasks *tasks; // for building a triangle mesh; may be NULL, and never changes the fit
    bool convex;           // as in km_mesh_def
} km_fit_request;

// A fitted shape, with its pose and mass properties in the mesh's space.
typedef struct km_fit {
    km_shape *shape; // an owned reference; a decomposition's other hulls follow by `next_part`
    dvec3 offset;
    quat rotation;
    km_moments moments; // at density 1: the mesh's if it is closed, else the shape's
    km_reason reason;
    bool watertight; // the mesh has no boundary edge, and so has an inside
    bool thickened;  // the shape was given a thickness in metres, so it cannot be scaled
} km_fit;

// Fits a collider to a mesh, which it may weld in place. The caller releases the fit's shape.
// KM_INVALID_ARGUMENT means that the mesh cannot have such a collider.
km_status km_fit_collider(km_soup *soup, km_fit_request request, const km_allocator *allocator,
                          km_fit *fit, km_error *error);

#endif
