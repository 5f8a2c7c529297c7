// Translating a collider's shape, mesh or node into parts. Each implicit shape becomes a mesh that
// is fitted exactly, so that a node may scale it in any way.
#include "rig/shapes.h"

#include "base/affine.h"
#include "base/tuning.h"
#include "kinemesh/scene.h"
#include "rig/implicit_shapes.h"
#include "rig/materials.h"
#include "scene/graph/tessellate.h"

// Appends a part to the current node. NULL if there is no memory.
static km_rig_part *add_part(km_rig_reader *r, affine transform, uint32_t mesh) {
    km_arena *arena = &r->rig->arena;
    km_rig_part *part = KM_ARENA_ALLOCATE(arena, km_rig_part, 1);
    arena->failed |= arena->total > INT32_MAX || !KM_RESERVE_MORE(&arena->allocator, r->parts, 1);
    if (arena->failed)
        return NULL;
    *part = (km_rig_part){NULL, matrix_from_affine(&transform), NULL, mesh};
    KM_PUSH(r->parts) = part;
    return part;
}

static bool tessellate(km_soup *soup, const km_allocator *allocator, km_implicit_shape f) {
    if (f.round_ends)
        return km_tessellate_capsule(soup, allocator, f.bottom, f.top, f.height);
    if (f.size.x == 0)
        return km_tessellate_frustum(soup, allocator, f.bottom, f.top, f.height,
                                     KM_ROUND_MESH_SIDES);
    return f.size.y > 0 ? km_tessellate_box(soup, allocator, f.size)
                        : km_tessellate_quad(soup, allocator, f.size);
}

// Tessellates a shape into the rig's arena.
static const km_geometry *make_model(km_arena *arena, km_implicit_shape f) {
    km_soup soup = {0};
    arena->failed |= !tessellate(&soup, &arena->allocator, f);
    km_geometry *model = KM_ARENA_ALLOCATE(arena, km_geometry, 1);
    vec3 *vertices = KM_ARENA_ALLOCATE(arena, vec3, soup.vertices.count);
    km_triangle_indices *triangles =
        KM_ARENA_ALLOCATE(arena, km_triangle_indices, soup.triangles.count);
    if (!arena->failed) {
        *model = km_soup_geometry(&soup);
        model->positions =
            memcpy(vertices, soup.vertices.items, soup.vertices.count * sizeof(vec3));
        model->indices = memcpy(triangles, soup.triangles.items,
                                soup.triangles.count * sizeof(km_triangle_indices));
    }
    km_soup_free(&soup, &arena->allocator);
    return model;
}

static uint32_t mesh_of(km_rig_reader *r, const km_value *object) {
    return km_rig_index(r, object, "mesh",
                        value_count(km_value_field(r->document, "meshes"), KM_VALUE_ARRAY));
}

// Adds a part for the mesh that `object` names. Returns its collider's keyword, or NULL if it adds
// none.
static const char *add_mesh(km_rig_reader *r, const km_value *object, bool convex) {
    uint32_t mesh = mesh_of(r, object);
    if (mesh == KM_NONE || !add_part(r, AFFINE_IDENTITY, mesh))
        return NULL;
    return convex ? "convex" : "mesh";
}

// Adds a part for the shape that `geometry` names. Returns its collider's keyword, or NULL if it
// adds none.
static const char *add_shape(km_rig_reader *r, const km_value *geometry) {
    const km_value *shapes = km_rig_list(r, r->dialect.shapes, "shapes"),
                   *shape = km_rig_item(r, geometry, "shape", shapes);
    const km_value *dimensions = km_rig_dimensions_of(shape);
    const bool convex = field_is(shape, "type", "convex") || field_is(shape, "type", "hull");
    if (convex || field_is(shape, "type", "trimesh") || field_is(shape, "type", "mesh")) {
        if (!km_value_field(dimensions, "mesh"))
            km_rig_warn(r, KM_WARNING_COLLIDER_SKIPPED,
                        "its shape names no mesh, so it is left out");
        return add_mesh(r, dimensions,
                        convex || field_is_true(geometry, "convexHull") ||
                            field_is_true(extension_of(shape, r->dialect.bodies), "convexHull"));
    }
    km_implicit_shape f = km_rig_read_implicit_shape(r, shape);
    float largest = maxf(maxf(f.bottom, f.top), f.size.x * f.size.z);
    if (!f.collider || minf(minf(v3_smallest(f.size), f.height), minf(f.bottom, f.top)) < 0 ||
        largest == 0) {
        if (shape)
            km_rig_warn(
                r, KM_WARNING_COLLIDER_SKIPPED,
                "its shape is of no known type, or its size is not positive, so it is left out");
        return NULL;
    }
    if (strcmp(f.collider, "convex") == 0)
        km_rig_warn(r, KM_WARNING_COLLIDER_CHANGED, "its shape tapers, so it gets a hull");
    const km_geometry **model = &r->models[shape - shapes->items];
    km_rig_part *part = add_part(r, AFFINE_IDENTITY, KM_NO_MESH);
    if (part)
        part->model = *model = *model ? *model : make_model(&r->rig->arena, f);
    return part ? f.collider : NULL;
}

// A glTF node's local transform, from its matrix or its translation, rotation and scale.
static affine transform_of(const km_value *node) {
    double t[3] = {0, 0, 0}, q[4] = {0, 0, 0, 1}, s[3] = {1, 1, 1};
    km_matrix matrix;
    if (km_value_to_numbers(km_value_field(node, "matrix"), 16, matrix.m))
        return affine_from_matrix(&matrix);
    km_value_to_numbers(km_value_field(node, "translation"), 3, t);
    km_value_to_numbers(km_value_field(node, "rotation"), 4, q);
    km_value_to_numbers(km_value_field(node, "scale"), 3, s);
    dmat3 rotation = km_dmat3_from_quat((quat){(float)q[0], (float)q[1], (float)q[2], (float)q[3]});
    return (affine){dmat3_mul(rotation, dmat3_diagonal(d3(s[0], s[1], s[2]))), {t[0], t[1], t[2]}};
}

// Adds a part for each mesh at and under a node. No child is visited twice, even in a cycle.
static void add_meshes_under(km_rig_reader *r, const km_value *node, affine transform,
                             uint32_t depth) {
    const km_value *children = km_value_field(node, "children");
    uint32_t mesh = mesh_of(r, node);
    if (mesh != KM_NONE)
        add_part(r, transform, mesh);
    if (km_value_field(node, "skin") || km_value_field(node, "weights"))
        km_rig_warn(
            r, KM_WARNING_COLLIDER_CHANGED,
            "its geometry's node has a skin or weights, which the collider does not follow");
    for (uint32_t i = 0; depth < KM_SCENE_MAX_DEPTH && i < value_count(children, KM_VALUE_ARRAY);
         i++) {
        double index = children->items[i].number;
        if (!(index >= 0 && index < r->rig->node_count) || r->visits[(uint32_t)index] == r->visit)
            continue;
        r->visits[(uint32_t)index] = r->visit;
        affine local = transform_of(&r->nodes->items[(uint32_t)index]);
        add_meshes_under(r, &r->nodes->items[(uint32_t)index], affine_mul(&transform, &local),
                         depth + 1);
    }
}

// Adds an empty part for the node that `geometry` names, and one for each mesh at and under it.
// Returns their collider's keyword, or NULL if it adds none.
static const char *add_node(km_rig_reader *r, const km_value *geometry, bool convex) {
    const km_value *node = km_rig_item(r, geometry, "node", r->nodes);
    if (!node || !add_part(r, AFFINE_IDENTITY, KM_NO_MESH))
        return NULL;
    r->visit++;
    add_meshes_under(r, node, AFFINE_IDENTITY, 0);
    return convex ? "convex" : "mesh";
}

bool km_rig_read_parts(km_rig_reader *r, const km_value *collider, bool sensor) {
    const km_value *geometry = km_value_field(collider, "geometry");
    const uint32_t first = r->parts.count;
    const bool convex = field_is_true(geometry, "convexHull");
    const char *keyword;
    km_rig_check_fields(r, collider, sensor ? "trigger" : "collider",
                        sensor ? "geometry shape collisionFilter nodes "
                               : "geometry shape collisionFilter physicsMaterial ");
    km_rig_check_fields(r, geometry, "geometry", "shape node mesh convexHull ");
    if (km_value_field(geometry, "node"))
        keyword = add_node(r, geometry, convex);
    else if (km_value_field(geometry, "mesh"))
        keyword = add_mesh(r, geometry, convex);
    else
        keyword = add_shape(r, geometry ? geometry : collider);
    if (!keyword)
        return false;
    km_markup_builder part = {{km_value_number("part", 1), km_value_number("exact", 1),
                               km_value_number("sensor", sensor),
                               km_value_string("collider", keyword)},
                              4};
    km_rig_read_material_and_filter(r, collider, &part);
    r->parts.items[first]->physics = km_markup_finish(r, &part, collider);
    return true;
}
