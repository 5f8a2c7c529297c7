#include "geometry/mesh.h"

#include "base/check.h"
#include "geometry/edges.h"
#include "geometry/shape.h"

enum { LEAF_SIZE = 4 };

// What building needs and the finished mesh does not.
typedef struct workspace {
    km_soup soup;
    km_folds *folds;
    bool *repeats;
    km_tree_item *items;
    km_tree_node *nodes;
} workspace;

// A triangle too thin to have a normal is given a repeated corner, which later stages skip.
static void collapse_slivers(km_soup *soup) {
    for (uint32_t i = 0; i < soup->triangles.count; i++) {
        vec3 corners[3];
        soup_corners(soup, i, corners);
        float size = v3_largest(aabb_size(triangle_bounds(corners)));
        float area = v3_largest(v3_abs(triangle_area_vector(corners)));
        if (area <= maxf(FLT_EPSILON * size * size, 1e-14f))
            soup->triangles.items[i] = (km_corners){{0, 0, 0}};
    }
}

static uint32_t gather_items(workspace *work, aabb *bounds) {
    uint32_t count = 0;
    *bounds = AABB_EMPTY;
    for (uint32_t i = 0; i < work->soup.triangles.count; i++) {
        if (work->repeats[i] || corners_repeat(work->soup.triangles.items[i]))
            continue;
        vec3 corners[3];
        soup_corners(&work->soup, i, corners);
        aabb box = triangle_bounds(corners);
        work->items[count++] = tree_item(box, i);
        *bounds = aabb_union(*bounds, box);
    }
    return count;
}

static bool store_in_tree_order(km_triangle_mesh *mesh, const km_allocator *allocator,
                                const workspace *work, uint32_t node_count) {
    uint32_t vertex_count = work->soup.vertices.count, count = mesh->triangle_count;
    mesh->nodes = KM_ALLOCATE(allocator, km_tree_node, node_count);
    mesh->vertices = KM_ALLOCATE(allocator, vec3, vertex_count + 1);
    mesh->triangles = KM_ALLOCATE(allocator, km_corners, count);
    mesh->folds = KM_ALLOCATE(allocator, km_folds, count);
    mesh->sources = KM_ALLOCATE(allocator, uint32_t, count);
    if (!mesh->nodes || !mesh->vertices || !mesh->triangles || !mesh->folds || !mesh->sources)
        return false;

    memcpy(mesh->nodes, work->nodes, node_count * sizeof(km_tree_node));
    memcpy(mesh->vertices, work->soup.vertices.items, vertex_count * sizeof(vec3));
    mesh->vertices[vertex_count] = VEC3_ZERO;
    for (uint32_t i = 0; i < count; i++) {
        uint32_t source = tree_item_id(&work->items[i]);
        mesh->sources[i] = source;
        mesh->triangles[i] = work->soup.triangles.items[source];
        mesh->folds[i] = work->folds[source];
    }
    return true;
}

static km_status build(km_shape *shape, workspace *work, const km_geometry *geometry,
                       km_error *error) {
    const km_allocator *allocator = &shape->allocator;
    KM_TRY(km_soup_add(&work->soup, allocator, geometry, error));
    KM_TRY(km_soup_check_values(&work->soup, error));
    if (!km_soup_weld(&work->soup, allocator))
        return KM_NO_MEMORY(error, "welding");
    collapse_slivers(&work->soup);

    uint32_t given = work->soup.triangles.count;
    work->folds = KM_ALLOCATE(allocator, km_folds, given);
    work->repeats = KM_ALLOCATE(allocator, bool, given);
    if (!work->folds || !work->repeats ||
        !km_find_folds(&work->soup, allocator, work->folds, work->repeats))
        return KM_NO_MEMORY(error, "edges");

    work->items = KM_ALLOCATE(allocator, km_tree_item, given);
    work->nodes = KM_ALLOCATE(allocator, km_tree_node, tree_most_nodes(given, LEAF_SIZE));
    if (!work->items || !work->nodes)
        return KM_NO_MEMORY(error, "tree");
    uint32_t count = gather_items(work, &shape->bounds);
    if (count == 0)
        return KM_INVALID(error, "none of its %u triangles has any area", given);
    shape->mesh.triangle_count = count;
    shape->mesh.scale = 1;
    uint32_t node_count = km_tree_build(work->nodes, work->items, count, LEAF_SIZE);
    if (!store_in_tree_order(&shape->mesh, allocator, work, node_count))
        return KM_NO_MEMORY(error, "tree");
    return KM_OK;
}

km_status km_shape_create_mesh(const km_allocator *allocator, const km_geometry *geometry,
                               float margin, km_shape **shape, km_error *error) {
    KM_TRY(km_check_range(margin, 0, KM_MAX_SIZE, "mesh: margin", error));
    KM_TRY(km_shape_begin(allocator, KM_SHAPE_MESH, shape, error));
    km_shape *made = *shape;

    workspace work = {0};
    km_status status = build(made, &work, geometry, error);
    km_soup_free(&work.soup, &made->allocator);
    km_free(&made->allocator, work.folds);
    km_free(&made->allocator, work.repeats);
    km_free(&made->allocator, work.items);
    km_free(&made->allocator, work.nodes);

    made->rounding = margin;
    made->bounds = aabb_pad(made->bounds, margin);
    return km_shape_finish(status, shape, error);
}

static bool triangle_may_touch(const km_triangle_mesh *mesh, uint32_t index, quad min, quad max) {
    const uint32_t *at = mesh->triangles[index].index;
    quad a = quad_load(&mesh->vertices[at[0]]), b = quad_load(&mesh->vertices[at[1]]),
         c = quad_load(&mesh->vertices[at[2]]);
    quad overlaps = quad_and(quad_less_equal(quad_min(quad_min(a, b), c), max),
                             quad_less_equal(min, quad_max(quad_max(a, b), c)));
    return (quad_bits(overlaps) & 7) == 7;
}

void km_mesh_visit(const km_triangle_mesh *mesh, aabb box, km_facet_visitor *visit, void *context) {
    box = aabb_scale(box, 1 / mesh->scale);
    quad min = quad_set(box.min.x, box.min.y, box.min.z, 0),
         max = quad_set(box.max.x, box.max.y, box.max.z, 0);
    km_tree_walk walk;
    tree_walk_begin(&walk, mesh->nodes, 0, box);
    for (uint32_t leaf = tree_walk_next(&walk); leaf != KM_NONE; leaf = tree_walk_next(&walk))
        for (uint32_t i = tree_leaf_first(leaf); i < tree_leaf_first(leaf) + tree_leaf_count(leaf);
             i++)
            if (triangle_may_touch(mesh, i, min, max)) {
                km_facet facet = mesh_facet(mesh, i);
                visit(context, &facet);
            }
}

void km_mesh_free(km_triangle_mesh *mesh, const km_allocator *allocator) {
    km_free(allocator, mesh->nodes);
    km_free(allocator, mesh->vertices);
    km_free(allocator, mesh->triangles);
    km_free(allocator, mesh->folds);
    km_free(allocator, mesh->sources);
}
