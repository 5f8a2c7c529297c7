// A triangle soup: float vertices and 32-bit indices, the one layout that the rest of the library
// reads. Callers' geometry is converted to it from any format.
#ifndef KM_GEOMETRY_MESH_SOUP_H
#define KM_GEOMETRY_MESH_SOUP_H

#include "base/affine.h"
#include "base/memory.h"
#include "kinemesh/shape.h"

enum { KM_MAX_TRIANGLES = 100000000, KM_MAX_VERTICES = 3 * KM_MAX_TRIANGLES };

// The vertex indices of a triangle's corners.
typedef struct km_triangle_indices {
    uint32_t index[3];
} km_triangle_indices;

// Whether a triangle is degenerate through using one vertex twice.
static inline bool indices_are_degenerate(km_triangle_indices c) {
    return c.index[0] == c.index[1] || c.index[1] == c.index[2] || c.index[2] == c.index[0];
}

// The number of triangles that so many indices make.
static inline uint32_t topology_triangle_count(km_topology topology, uint32_t corners) {
    return topology == KM_TRIANGLE_LIST ? corners / 3 : maxu(corners, 2) - 2;
}

// The positions in the index buffer of triangle i's corners.
static inline km_triangle_indices topology_corners(km_topology topology, uint32_t i) {
    if (topology == KM_TRIANGLE_STRIP)
        return (km_triangle_indices){{i, i + 1 + i % 2, i + 2 - i % 2}};
    if (topology == KM_TRIANGLE_FAN)
        return (km_triangle_indices){{i + 1, i + 2, 0}};
    return (km_triangle_indices){{3 * i, 3 * i + 1, 3 * i + 2}};
}

typedef KM_ARRAY(vec3) km_vec3_array;

// A soup starts out zeroed, and owns both arrays.
typedef struct km_soup {
    km_vec3_array vertices;
    KM_ARRAY(km_triangle_indices) triangles;
} km_soup;

// Appends a caller's geometry, after checking its layout and indices but not its values.
km_status km_soup_add(km_soup *soup, const km_allocator *allocator, const km_geometry *given,
                      km_error *error);

// Appends only the vertices of a caller's geometry, and ignores its indices.
km_status km_soup_add_vertices(km_soup *soup, const km_allocator *allocator,
                               const km_geometry *given, km_error *error);

// Appends another soup, keeping its triangles facing the same way if the transform mirrors.
km_status km_soup_add_transformed(km_soup *soup, const km_allocator *allocator,
                                  const km_soup *other, const affine *transform, km_error *error);

// Checks that every vertex is finite and within ±KM_MAX_SIZE.
km_status km_soup_check_values(const km_soup *soup, km_error *error);

// Removes the vertices that no triangle uses, and renumbers the rest. If any goes, and
// `sources` is not NULL, that gets the old number of each that is left. False if there is no
// memory.
bool km_soup_drop_unused_vertices(km_soup *soup, const km_allocator *allocator,
                                  km_indices *sources);

// A view of the soup as public geometry, valid for as long as the soup is unchanged.
km_geometry km_soup_geometry(const km_soup *soup);

static inline void soup_corners(const km_soup *soup, uint32_t triangle, vec3 corners[3]) {
    KM_ASSERT(triangle < soup->triangles.count);
    for (int k = 0; k < 3; k++)
        corners[k] = soup->vertices.items[soup->triangles.items[triangle].index[k]];
}

// Frees the triangle array's unused capacity. False if there is no memory.
bool km_soup_shrink(km_soup *soup, const km_allocator *allocator);

// Mixes the vertices and indices into `hash`.
uint64_t km_soup_hash(const km_soup *soup, uint64_t hash);

aabb km_soup_bounds(const km_soup *soup);
void km_soup_free(km_soup *soup, const km_allocator *allocator);

#endif
