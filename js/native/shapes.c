// Glue for making shapes and reading their triangles back. A call that makes a shape returns NULL
// on failure.
#include "glue.h"

#include <string.h>

km_shape *glue_shape_sphere(float radius) {
    km_shape *shape = NULL;
    km_shape_create_sphere(NULL, radius, &shape, &error);
    return shape;
}

km_shape *glue_shape_capsule(float radius, float length) {
    km_shape *shape = NULL;
    km_shape_create_capsule(NULL, radius, length, &shape, &error);
    return shape;
}

km_shape *glue_shape_box(float half_x, float half_y, float half_z) {
    km_shape *shape = NULL;
    km_shape_create_box(NULL, (km_vec3){half_x, half_y, half_z}, &shape, &error);
    return shape;
}

km_shape *glue_shape_cylinder(float radius, float height) {
    km_shape *shape = NULL;
    km_shape_create_cylinder(NULL, radius, height, &shape, &error);
    return shape;
}

km_shape *glue_shape_cone(float radius, float height) {
    km_shape *shape = NULL;
    km_shape_create_cone(NULL, radius, height, &shape, &error);
    return shape;
}

km_shape *glue_shape_plane(void) {
    km_shape *shape = NULL;
    km_shape_create_plane(NULL, &shape, &error);
    return shape;
}

km_shape *glue_shape_hull(const float *positions, uint32_t vertex_count) {
    km_geometry geometry = geometry_of(positions, vertex_count, NULL, 0);
    km_shape *shape = NULL;
    km_shape_create_hull(NULL, &geometry, &shape, &error);
    return shape;
}

km_shape *glue_shape_mesh(const float *positions, uint32_t vertex_count, const uint32_t *indices,
                          uint32_t index_count, float margin) {
    km_geometry geometry = geometry_of(positions, vertex_count, indices, index_count);
    km_shape *shape = NULL;
    km_shape_create_mesh(NULL, &geometry, margin, &shape, &error);
    return shape;
}

km_shape *glue_shape_heightfield(const float *heights, uint32_t rows, uint32_t columns,
                                 float cell_x, float cell_z, float thickness) {
    km_heightfield_def def = {sizeof(def), heights, rows, columns, cell_x, cell_z, thickness};
    km_shape *shape = NULL;
    km_shape_create_heightfield(NULL, &def, &shape, &error);
    return shape;
}

void glue_shape_release(km_shape *shape) { km_shape_release(shape); }
km_shape_kind glue_shape_kind(const km_shape *shape) { return km_shape_get_kind(shape); }

uint32_t glue_shape_triangle_count(const km_shape *shape) {
    return km_shape_get_triangle_count(shape);
}

void glue_shape_triangle(const km_shape *shape, uint32_t index, triangle_record *record) {
    km_triangle triangle = {0};
    km_shape_get_triangle(shape, index, &triangle, NULL);
    pack_triangle(record, &triangle);
}

km_status glue_shape_height(const km_shape *shape, float x, float z, scalar_record *record) {
    float height = 0;
    km_status status = km_shape_get_height(shape, x, z, &height, &error);
    record->value = height;
    return status;
}

// Fills the scratch memory with the vertices of the hulls. Returns their count, or -1.
static int pack_hull_vertices(km_shape *const *hulls, uint32_t hull_count) {
    enum { MAX_HULL_VERTICES = 256 };
    km_vec3 corners[MAX_HULL_VERTICES];
    uint32_t total = 0;
    for (uint32_t part = 0; part < hull_count; part++)
        total += km_shape_get_corners(hulls[part], corners, MAX_HULL_VERTICES);
    hull_vertex_record *vertex = scratch(total, sizeof(hull_vertex_record));
    if (!vertex)
        return -1;
    for (uint32_t part = 0; part < hull_count; part++) {
        uint32_t count = km_shape_get_corners(hulls[part], corners, MAX_HULL_VERTICES);
        for (uint32_t i = 0; i < count; i++, vertex++) {
            vertex->part = part;
            pack_vec3(&vertex->position, &corners[i]);
        }
    }
    return (int)total;
}

int glue_shape_decompose(const float *positions, uint32_t vertex_count, const uint32_t *indices,
                         uint32_t index_count, float tolerance, uint32_t max_parts) {
    km_geometry geometry = geometry_of(positions, vertex_count, indices, index_count);
    km_decompose_def def = {sizeof(def), &geometry, tolerance, max_parts};
    km_shape *hulls[KM_MAX_PARTS];
    uint32_t hull_count;
    if (km_shape_decompose(NULL, &def, hulls, &hull_count, NULL, &error) != KM_OK)
        return -1;
    int total = pack_hull_vertices(hulls, hull_count);
    for (uint32_t part = 0; part < hull_count; part++)
        km_shape_release(hulls[part]);
    return total;
}

km_shape *glue_shape_with_materials(km_shape *original, material_record *materials,
                                    uint32_t material_count, const uint8_t *indices,
                                    uint32_t index_count) {
    km_material *unpacked = (void *)materials;
    for (uint32_t i = 0; i < material_count; i++) {
        km_material material;
        unpack_material(&material, &materials[i]);
        memcpy(&unpacked[i], &material, sizeof(material));
    }
    const km_triangle_materials def = {sizeof(def), unpacked, material_count, indices, index_count};
    km_shape *shape = NULL;
    km_shape_create_with_materials(original, &def, &shape, &error);
    return shape;
}
