// Turns an OBJ object's faces, whose vertices are doubles, into a mesh of floats near its own
// origin.
#include "io/obj_mesh.h"

#include "base/affine.h"
#include "base/error.h"
#include "base/sort.h"
#include "base/tuning.h"
#include "io/triangulate.h"

// An object keeps the unused vertices between its own, up to this many vertices for each corner.
// With no bound, groups that share one list of vertices would take quadratic memory.
enum { MAX_VERTICES_PER_CORNER = 16 };

// Zero, unless the faces lie far off compared with their size. Then it is their centre, as whole
// numbers that a float holds, so that a viewer of the baked file places the object exactly too.
static dvec3 choose_origin(const km_obj_mesh *m) {
    km_bounds bounds = BOUNDS_EMPTY;
    for (uint32_t i = 0; i < m->corners.count; i++)
        bounds = bounds_include(bounds, m->vertices.items[m->corners.items[i]]);
    const double distance = d3_length(bounds_clamp(bounds, d3(0, 0, 0)));
    if (distance <= maxd(KM_FAR_FROM_ORIGIN, d3_length(d3_sub(bounds.max, bounds.min))))
        return d3(0, 0, 0);
    const vec3 center = v3_from(bounds_center(bounds));
    return d3(floorf(center.x), floorf(center.y), floorf(center.z));
}

static void choose_vertex(km_obj_mesh *m, uint32_t vertex) {
    if (m->places.items[vertex] == 0 && !isnan(m->vertices.items[vertex].x)) {
        m->places.items[vertex] = 1;
        KM_PUSH(m->chosen) = vertex;
    }
}

// Lists the object's vertices in the file's order. A translated object has only those that its
// faces use, since a stray one may be anywhere.
static void choose_vertices(km_obj_mesh *m, bool translated) {
    uint32_t low = UINT32_MAX, high = 0;
    m->chosen.count = 0;
    for (uint32_t i = 0; i < m->corners.count; i++) {
        low = minu(low, m->corners.items[i]);
        high = maxu(high, m->corners.items[i]);
    }
    if (!translated && (high - low) / MAX_VERTICES_PER_CORNER < m->corners.count) {
        for (uint32_t vertex = low; vertex <= high; vertex++)
            choose_vertex(m, vertex);
        return;
    }
    for (uint32_t i = 0; i < m->corners.count; i++)
        choose_vertex(m, m->corners.items[i]);
    km_sort_keys(m->chosen.items, m->chosen.count);
}

// Fills `positions` with the chosen vertices, and makes the corners refer to those.
static void make_local(km_obj_mesh *m, dvec3 origin) {
    m->positions.count = 0;
    for (uint32_t i = 0; i < m->chosen.count; i++) {
        KM_PUSH(m->positions) = d3_between(origin, m->vertices.items[m->chosen.items[i]]);
        m->places.items[m->chosen.items[i]] = i + 1;
    }
    for (uint32_t i = 0; i < m->corners.count; i++)
        m->corners.items[i] = m->places.items[m->corners.items[i]] - 1;
    for (uint32_t i = 0; i < m->chosen.count; i++)
        m->places.items[m->chosen.items[i]] = 0;
}

// Fills `triangles`, and clears the faces.
static km_geometry triangulate_faces(km_obj_mesh *m) {
    m->triangles.count = 0;
    for (uint32_t i = 0, first = 0; i < m->face_sizes.count; first += m->face_sizes.items[i++])
        km_triangulate(m->positions.items, m->corners.items + first, m->face_sizes.items[i],
                       &m->triangles);
    m->corners.count = m->face_sizes.count = 0;
    km_geometry geometry = km_geometry_default();
    geometry.positions = m->positions.items;
    geometry.vertex_count = m->positions.count;
    geometry.indices = m->triangles.items;
    geometry.index_count = m->triangles.count;
    geometry.index_format = KM_INDEX_UINT32;
    return geometry;
}

km_status km_obj_mesh_finish(km_obj_mesh *m, const char *name, km_scene *scene, km_error *error) {
    if (m->face_sizes.count == 0)
        return KM_OK;
    const uint32_t vertex_count = m->vertices.count,
                   triangle_count = m->corners.count - 2 * m->face_sizes.count;
    if (!KM_EXTEND(m->allocator, m->places, vertex_count) ||
        !KM_RESERVE(m->allocator, m->chosen, vertex_count) ||
        !KM_RESERVE(m->allocator, m->positions, vertex_count) ||
        !KM_RESERVE(m->allocator, m->triangles, 3 * (uint64_t)triangle_count))
        return KM_NO_MEMORY(error, "faces");
    const affine transform = {DMAT3_IDENTITY, choose_origin(m)};
    choose_vertices(m, d3_length(transform.translation) > 0);
    make_local(m, transform.translation);

    const km_geometry geometry = triangulate_faces(m);
    const km_mesh_def mesh = km_mesh_def_default(&geometry, 1);
    km_object_def object = km_object_def_default();
    object.name = name;
    object.transform = matrix_from_affine(&transform);
    KM_TRY(km_scene_add_mesh(scene, &mesh, &object.mesh, error));
    return km_scene_add_object(scene, &object, NULL, error);
}

void km_obj_mesh_free(km_obj_mesh *m) {
    void *blocks[] = {m->vertices.items, m->corners.items,   m->face_sizes.items, m->chosen.items,
                      m->places.items,   m->positions.items, m->triangles.items};
    for (size_t i = 0; i < KM_COUNT_OF(blocks); i++)
        km_free(m->allocator, blocks[i]);
}
