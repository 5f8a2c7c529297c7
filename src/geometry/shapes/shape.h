// km_shape, the immutable and reference-counted geometry of a collider, with the predicates and
// operations that work on any kind. Everything here is in the shape's own space, in metres.
#ifndef KM_GEOMETRY_SHAPES_SHAPE_H
#define KM_GEOMETRY_SHAPES_SHAPE_H

#include "geometry/hull/hull.h"
#include "geometry/mesh/moments.h"
#include "geometry/shapes/heightfield.h"
#include "geometry/shapes/mesh.h"
#include "geometry/shapes/primitive.h"
#include "geometry/shapes/shape_type.h"
#include "geometry/shapes/voxels.h"

#include <stdatomic.h>

// A cylinder along Y, or a cone when the top radius is 0.
typedef struct km_frustum {
    float bottom_radius, top_radius, half_height;
} km_frustum;

// The materials of a surface's triangles, in one allocation.
typedef struct km_material_table {
    const uint8_t *indices; // by the triangle's number in the caller's geometry
    uint32_t index_count, material_count;
    km_material materials[];
} km_material_table;

struct km_shape {
    km_shape_kind kind;
    km_shape_traits traits; // copied from the kind's row of the table
    // The shape is its core grown by this much: a sphere's or capsule's radius, or a mesh's margin.
    float convex_radius;
    union {
        float half_length; // of a capsule's segment; 0 for a sphere
        vec3 half_extents;
        km_frustum frustum;
        km_hull hull;
        km_triangle_mesh mesh;
        km_heightfield heightfield;
        km_voxels *voxels;
    };
    vec3 center;        // of its volume, or of a surface's bounds
    float inner_radius; // of a sphere about the centre that is all inside; 0 for a surface
    float outer_radius; // of a sphere about the centre that holds it all
    aabb bounds;
    vec3 sizes;          // that a primitive was made from; see km_primitive_type
    uint64_t hash;       // of what it was made from. Snapshots store it, so it cannot change
    km_moments moments;  // at density 1; zero for a surface
    km_shape *original;  // whose arrays a scaled copy borrows, holding a reference; else NULL
    km_shape *next_part; // in a convex decomposition, held by a reference; else NULL
    km_material_table *materials; // owned; NULL unless its triangles have their own
    km_allocator allocator;
    atomic_uint references;
};

// Starts a km_shape_create_* call: allocates a zeroed shape of the kind, with one reference.
km_status km_shape_begin(const km_allocator *allocator, km_shape_kind kind, km_shape **shape,
                         km_error *error);

// Ends that call, and returns `status`. On success it derives a surface's centre and outer radius
// from its bounds. On failure it frees the shape, sets `*shape` to NULL and names it in the error.
km_status km_shape_finish(km_status status, km_shape **shape, km_error *error);

// A bare shape is a temporary on the stack, for distance queries and casts. It has only its core,
// convex radius and outer radius: no bounds, mass or reference count.
static inline km_shape bare_shape(km_shape_kind kind) {
    return (km_shape){.kind = kind, .traits = kind_type(kind)->traits};
}

static inline km_shape bare_sphere(float radius) {
    km_shape sphere = bare_shape(KM_SHAPE_SPHERE);
    sphere.convex_radius = sphere.outer_radius = radius;
    return sphere;
}

static inline km_shape bare_box(vec3 half_extents) {
    km_shape box = bare_shape(KM_SHAPE_BOX);
    box.half_extents = half_extents;
    box.outer_radius = v3_length(half_extents);
    return box;
}

// A bare sphere of radius 0.
extern const km_shape km_point_shape;

static inline const km_shape_type *shape_type(const km_shape *shape) {
    return kind_type(shape->kind);
}

static inline bool shape_is_convex(const km_shape *shape) {
    return shape->traits.family == KM_FAMILY_CONVEX;
}

static inline bool shape_is_mesh(const km_shape *shape) {
    return shape->traits.family == KM_FAMILY_MESH;
}

// Whether it is a heightfield or a block map; see field.h.
static inline bool shape_is_field(const km_shape *shape) {
    return shape->traits.family == KM_FAMILY_FIELD;
}

static inline bool shape_is_half_space(const km_shape *shape) {
    return shape->traits.family == KM_FAMILY_HALF_SPACE;
}

// Whether it is a mesh or a field, which the km_surface_* functions require.
static inline bool shape_has_triangles(const km_shape *shape) {
    return shape->traits.core == KM_CORE_TRIANGLE;
}

// Whether it is curved and symmetric about its Y axis, so that it can roll.
static inline bool shape_is_round(const km_shape *shape) { return shape->traits.round; }

// Whether its core is a point or a segment, as a sphere's and a capsule's are.
static inline bool shape_is_swept_sphere(const km_shape *shape) {
    return shape->traits.core == KM_CORE_POINT || shape->traits.core == KM_CORE_SEGMENT;
}

// The shape's block map; NULL for any other kind, or for no shape.
static inline km_voxels *shape_voxels(const km_shape *shape) {
    return shape && shape->kind == KM_SHAPE_VOXELS ? shape->voxels : NULL;
}

// The bounding box of the rotated shape, in constant time: exact for a convex primitive, and
// conservative for the others.
static inline aabb km_shape_bounds(const km_shape *shape, const mat3 *rotation) {
    return shape_type(shape)->bounds(shape, rotation);
}

// The exact bounding box of the rotated shape, which may take a look at every vertex.
static inline aabb km_shape_tight_bounds(const km_shape *shape, const mat3 *rotation) {
    return shape_type(shape)->tight_bounds(shape, rotation);
}

// Visits the triangles that may touch a box, leaving out a heightfield's walls and floor. A mesh
// also culls most of the triangles that are outside `ball`, which may be NULL.
static inline void km_surface_visit(const km_shape *shape, aabb box, const km_bounding_sphere *ball,
                                    km_surface_visitor *visit, void *context) {
    KM_ASSERT(shape_has_triangles(shape));
    shape_type(shape)->surface->visit(shape, box, ball, visit, context);
}

// Whether any number, such as one read from a snapshot, is the `index` of one of its triangles.
static inline bool km_surface_has_triangle(const km_shape *shape, uint32_t index) {
    KM_ASSERT(shape_has_triangles(shape));
    return shape_type(shape)->surface->has_triangle(shape, index);
}

// Looks up a triangle by the `index` that a visit gave it.
static inline km_surface_triangle km_surface_get_triangle(const km_shape *shape, uint32_t index) {
    KM_ASSERT(km_surface_has_triangle(shape, index));
    return shape_type(shape)->surface->get_triangle(shape, index);
}

#endif
