// Each call that makes a shape returns NULL on failure.
#include "glue.h"

km_geometry geometry_of(const float *positions, uint32_t vertex_count, const uint32_t *indices,
                        uint32_t index_count) {
    km_geometry geometry = km_geometry_default();
    geometry.positions = positions;
    geometry.vertex_count = vertex_count;
    geometry.indices = indices;
    geometry.index_count = index_count;
    geometry.index_format = indices ? KM_INDEX_UINT32 : KM_INDEX_NONE;
    return geometry;
}

EXPORT km_shape *shapePrimitive(km_shape_kind kind, float a, float b, float c) {
    km_shape *shape = NULL;
    if (kind == KM_SHAPE_SPHERE)
        km_shape_create_sphere(NULL, a, &shape, &error);
    else if (kind == KM_SHAPE_CAPSULE)
        km_shape_create_capsule(NULL, a, b, &shape, &error);
    else if (kind == KM_SHAPE_BOX)
        km_shape_create_box(NULL, (km_vec3){a, b, c}, &shape, &error);
    else if (kind == KM_SHAPE_CYLINDER)
        km_shape_create_cylinder(NULL, a, b, &shape, &error);
    else if (kind == KM_SHAPE_CONE)
        km_shape_create_cone(NULL, a, b, &shape, &error);
    else
        km_shape_create_plane(NULL, &shape, &error);
    return shape;
}

EXPORT km_shape *shapeHull(const float *positions, uint32_t vertex_count) {
    km_geometry geometry = geometry_of(positions, vertex_count, NULL, 0);
    km_shape *shape = NULL;
    km_shape_create_hull(NULL, &geometry, &shape, &error);
    return shape;
}

EXPORT km_shape *shapeMesh(const float *positions, uint32_t vertex_count, const uint32_t *indices,
                           uint32_t index_count, float margin) {
    km_geometry geometry = geometry_of(positions, vertex_count, indices, index_count);
    km_shape *shape = NULL;
    km_shape_create_mesh(NULL, &geometry, margin, &shape, &error);
    return shape;
}

EXPORT km_shape *shapeHeightfield(const float *heights, uint32_t rows, uint32_t columns,
                                  float cell_x, float cell_z, float thickness) {
    km_heightfield_def def = {sizeof(def), heights, rows, columns, cell_x, cell_z, thickness};
    km_shape *shape = NULL;
    km_shape_create_heightfield(NULL, &def, &shape, &error);
    return shape;
}

EXPORT void shapeRelease(km_shape *shape) { km_shape_release(shape); }
EXPORT uint32_t shapeTriangleCount(const km_shape *shape) {
    return km_shape_get_triangle_count(shape);
}

// Out: nine numbers for its corners, its source and its active edges.
EXPORT void shapeTriangle(const km_shape *shape, uint32_t index) {
    km_triangle triangle = {0};
    km_shape_get_triangle(shape, index, &triangle, NULL);
    double *at = io;
    for (int k = 0; k < 3; k++)
        at = put_vector(at, triangle.corners[k]);
    at[0] = triangle.source;
    at[1] = triangle.active_edges;
}

EXPORT km_status shapeHeight(const km_shape *shape, float x, float z) {
    float height = 0;
    km_status status = km_shape_get_height(shape, x, z, &height, &error);
    io[0] = height;
    return status;
}

// Fills the scratch memory with each part's count of corners and then those, as floats. Returns how
// many parts, or -1.
EXPORT int shapeDecompose(const float *positions, uint32_t vertex_count, const uint32_t *indices,
                          uint32_t index_count, float tolerance, uint32_t max_parts) {
    enum { MOST_CORNERS = 256 };
    km_geometry geometry = geometry_of(positions, vertex_count, indices, index_count);
    km_decompose_def def = {sizeof(def), &geometry, tolerance, max_parts};
    km_shape *parts[KM_MAX_PARTS];
    uint32_t count;
    if (km_shape_decompose(NULL, &def, parts, &count, NULL, &error) != KM_OK)
        return -1;
    float *out = scratch(count, (1 + 3 * MOST_CORNERS) * sizeof(float)), *at = out;
    for (uint32_t i = 0; i < count; i++) {
        if (out) {
            uint32_t corners = km_shape_get_corners(parts[i], (km_vec3 *)(at + 1), MOST_CORNERS);
            *at = (float)corners;
            at += 1 + 3 * corners;
        }
        km_shape_release(parts[i]);
    }
    return out ? (int)count : -1;
}
