// Shapes: immutable, counted by reference, and shared freely between colliders, worlds and threads.
//
// A km_shape_create_* call hands over one reference. A collider takes its own, so the caller may
// release a shape as soon as it has been used. All input is copied.
#ifndef KINEMESH_SHAPE_H
#define KINEMESH_SHAPE_H

#include "tasks.h"

typedef struct km_shape km_shape;

typedef enum km_shape_kind {
    // Convex shapes, which any body can carry.
    KM_SHAPE_SPHERE,
    KM_SHAPE_CAPSULE,
    KM_SHAPE_BOX,
    KM_SHAPE_CYLINDER,
    KM_SHAPE_CONE,
    KM_SHAPE_HULL,
    // Surfaces, which only static and kinematic bodies can carry.
    KM_SHAPE_MESH,
    KM_SHAPE_HEIGHTFIELD,
    KM_SHAPE_PLANE,
    KM_SHAPE_VOXELS // see voxels.h
} km_shape_kind;

// The format of each of a position's three numbers. The normalised ones stand for -1 to 1, or 0 to
// 1.
typedef enum km_position_format {
    KM_POSITION_FLOAT,
    KM_POSITION_HALF,
    KM_POSITION_SNORM8,
    KM_POSITION_UNORM8,
    KM_POSITION_SNORM16,
    KM_POSITION_UNORM16
} km_position_format;

typedef enum km_index_format { KM_INDEX_NONE, KM_INDEX_UINT16, KM_INDEX_UINT32 } km_index_format;

typedef enum km_topology { KM_TRIANGLE_LIST, KM_TRIANGLE_STRIP, KM_TRIANGLE_FAN } km_topology;

// Triangles as a renderer keeps them. The buffers need no alignment.
typedef struct km_geometry {
    uint32_t size;
    const void *positions;
    uint32_t vertex_count;
    uint32_t stride;                    // bytes from one vertex to the next; 0 when they are packed
    uint32_t offset;                    // bytes from the start of a vertex to its position
    km_position_format position_format; // default KM_POSITION_FLOAT
    const void *indices;                // NULL with KM_INDEX_NONE
    uint32_t index_count;
    km_index_format index_format; // default KM_INDEX_NONE: the vertices in order
    km_topology topology;         // default KM_TRIANGLE_LIST
} km_geometry;

static inline km_geometry km_geometry_default(void) {
    km_geometry geometry = {
        sizeof(km_geometry), NULL, 0, 0, 0, KM_POSITION_FLOAT, NULL, 0, KM_INDEX_NONE,
        KM_TRIANGLE_LIST};
    return geometry;
}

// A grid of heights, centred on the origin in x and z. Columns run along +X and rows along +Z.
typedef struct km_heightfield_def {
    uint32_t size;
    const float *heights;   // rows × columns, a row at a time
    uint32_t rows, columns; // samples, at least 2 each
    float cell_x, cell_z;   // metres between samples; default 1
    float thickness;        // how far it is solid under its lowest sample; default 1 m
} km_heightfield_def;

static inline km_heightfield_def km_heightfield_def_default(void) {
    km_heightfield_def def = {sizeof(km_heightfield_def), NULL, 0, 0, 1, 1, 1};
    return def;
}

enum { KM_MAX_PARTS = 256 };

typedef struct km_decompose_def {
    uint32_t size;
    const km_geometry *geometry;
    // Metres that a part may stand off the mesh, and at least 0.1% of its size; default 0: 1.5%.
    float tolerance;
    uint32_t max_parts; // a limit that wins over the tolerance; default 32
} km_decompose_def;

static inline km_decompose_def km_decompose_def_default(const km_geometry *geometry) {
    km_decompose_def def = {sizeof(km_decompose_def), geometry, 0, 32};
    return def;
}

// One triangle of a mesh or heightfield, in the shape's space.
typedef struct km_triangle {
    km_vec3 corners[3];
    uint32_t source;       // its number in the geometry that was given
    uint32_t active_edges; // bit i: the edge from corner i to the next may push
} km_triangle;

// Sizes are in metres. Primitives are centred on their bounds, with their axis along Y. A cone's
// apex is at +Y.
KM_API km_status km_shape_create_sphere(const km_allocator *allocator, float radius,
                                        km_shape **shape, km_error *error);
KM_API km_status km_shape_create_box(const km_allocator *allocator, km_vec3 half_extents,
                                     km_shape **shape, km_error *error);
// `length` is between the centres of the two ends, and may be 0.
KM_API km_status km_shape_create_capsule(const km_allocator *allocator, float radius, float length,
                                         km_shape **shape, km_error *error);
KM_API km_status km_shape_create_cylinder(const km_allocator *allocator, float radius, float height,
                                          km_shape **shape, km_error *error);
KM_API km_status km_shape_create_cone(const km_allocator *allocator, float radius, float height,
                                      km_shape **shape, km_error *error);

// The convex hull of the geometry's vertices; its indices are ignored. Exact up to 256 corners,
// and within 1% of its size beyond. A flat cloud gets a thin hull; a line or a point is an error.
KM_API km_status km_shape_create_hull(const km_allocator *allocator, const km_geometry *points,
                                      km_shape **shape, km_error *error);

// Makes convex hulls that together stand for a concave mesh, which may be open or untidy. `parts`
// has room for `max_parts`. `reached` may be NULL, and gets how far the worst part stands off the
// mesh.
KM_API km_status km_shape_decompose(const km_allocator *allocator, const km_decompose_def *def,
                                    km_shape **parts, uint32_t *count, float *reached,
                                    km_error *error);

// Triangles that are solid on both sides, however they are wound. Vertices are welded by position;
// degenerate and repeated triangles are dropped. `margin` thickens each side, and is usually 0.
KM_API km_status km_shape_create_mesh(const km_allocator *allocator, const km_geometry *geometry,
                                      float margin, km_shape **shape, km_error *error);

// The same on a task system's threads, which gives the same shape. `tasks` may be NULL.
KM_API km_status km_shape_create_mesh_with_tasks(const km_allocator *allocator,
                                                 const km_geometry *geometry, float margin,
                                                 const km_tasks *tasks, km_shape **shape,
                                                 km_error *error);

// Ground that is solid below its surface, so that what sinks in is pushed back up.
KM_API km_status km_shape_create_heightfield(const km_allocator *allocator,
                                             const km_heightfield_def *def, km_shape **shape,
                                             km_error *error);

// All of space below y = 0. Its collider's pose places and tilts it.
KM_API km_status km_shape_create_plane(const km_allocator *allocator, km_shape **shape,
                                       km_error *error);

// A copy of a convex shape or a mesh, uniformly scaled about its origin. It shares the hull or tree
// of the original, so it is quick to make and small to keep.
KM_API km_status km_shape_create_scaled(km_shape *original, float scale, km_shape **shape,
                                        km_error *error);

// Retaining adds a reference and returns its argument. Releasing drops one, and frees the shape
// with the last. Both accept NULL.
KM_API km_shape *km_shape_retain(km_shape *shape);
KM_API void km_shape_release(km_shape *shape);

// What kind of shape it is.
KM_API km_shape_kind km_shape_get_kind(const km_shape *shape);

// "sphere", "capsule", "box", "cylinder", "cone", "convex", "mesh", "heightfield", "plane" or
// "voxels".
KM_API const char *km_shape_kind_name(km_shape_kind kind);

// The volume in cubic metres; 0 for a surface.
KM_API float km_shape_get_volume(const km_shape *shape);

// Writes up to `room` of a hull's corners, and returns how many it has. Other shapes have none.
KM_API uint32_t km_shape_get_corners(const km_shape *shape, km_vec3 *corners, uint32_t room);

// The triangles of a mesh or heightfield. Other shapes have none.
KM_API uint32_t km_shape_get_triangle_count(const km_shape *shape);
KM_API km_status km_shape_get_triangle(const km_shape *shape, uint32_t index, km_triangle *triangle,
                                       km_error *error);

// A heightfield's surface at (x, z) of its own space. A point off the grid is an error.
KM_API km_status km_shape_get_height(const km_shape *shape, float x, float z, float *height,
                                     km_error *error);

#endif
