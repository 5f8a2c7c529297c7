// Exports colliders: each becomes a node under its body's, with a KHR implicit shape or a mesh, a
// physics material and a collision filter.
#include "io/export/colliders.h"

#include "base/assert.h"
#include "geometry/mesh/weld.h"
#include "geometry/shapes/shape.h"
#include "geometry/shapes/shape_type.h"
#include "io/export/gravity.h"

#include <stdio.h>

// A primitive as one of KHR_implicit_shapes. A cone is a cylinder with two radii.
static json_t *implicit_shape(const km_shape *shape) {
    const double radius = shape->convex_radius;
    vec3 half = shape->half_extents;
    switch (shape->kind) {
    case KM_SHAPE_SPHERE:
        return json_pack("{ss s{sf}}", "type", "sphere", "sphere", "radius", radius);
    case KM_SHAPE_CAPSULE:
        return json_pack("{ss s{sf sf sf}}", "type", "capsule", "capsule", "height",
                         2.0 * shape->half_length, "radiusBottom", radius, "radiusTop", radius);
    case KM_SHAPE_BOX:
        return json_pack("{ss s{s[fff]}}", "type", "box", "box", "size", 2.0 * half.x, 2.0 * half.y,
                         2.0 * half.z);
    case KM_SHAPE_PLANE:
        return json_pack("{ss s{}}", "type", "plane", "plane");
    case KM_SHAPE_CYLINDER:
    case KM_SHAPE_CONE:
        return json_pack("{ss s{sf sf sf}}", "type", "cylinder", "cylinder", "height",
                         2.0 * shape->frustum.half_height, "radiusBottom",
                         shape->frustum.bottom_radius, "radiusTop", shape->frustum.top_radius);
    default:
        KM_ASSERT(!"every primitive has an implicit shape");
        return NULL;
    }
}

// Gathers a shape's triangles into a soup.
typedef struct collector {
    km_writer *writer;
    km_soup soup;
} collector;

static void collect(collector *c, const vec3 corners[3]) {
    km_soup *soup = &c->soup;
    c->writer->failed |= !KM_RESERVE_MORE(c->writer->allocator, soup->vertices, 3) ||
                         !KM_RESERVE_MORE(c->writer->allocator, soup->triangles, 1);
    if (c->writer->failed)
        return;
    uint32_t first = soup->vertices.count;
    KM_PUSH(soup->triangles) = (km_triangle_indices){{first, first + 1, first + 2}};
    for (int k = 0; k < 3; k++)
        KM_PUSH(soup->vertices) = corners[k];
}

static void collect_surface_triangle(void *context, const km_surface_triangle *triangle) {
    collect(context, triangle->corners);
}

static void collect_hull(collector *c, const km_hull *hull) {
    for (const km_hull_face *face = hull->faces; face < hull->faces + hull->face_count; face++)
        for (uint32_t i = 2; i < face->count; i++)
            collect(c, (const vec3[]){hull_face_corner(hull, face, 0),
                                      hull_face_corner(hull, face, i - 1),
                                      hull_face_corner(hull, face, i)});
}

// Writes a hull, mesh, heightfield or block map as a welded glTF mesh. Returns its index, or
// KM_NONE if it has no triangles.
static uint32_t write_mesh(km_writer *w, const km_shape *shape) {
    collector c = {.writer = w};
    km_triangle triangle;
    if (shape->kind == KM_SHAPE_HULL)
        collect_hull(&c, &shape->hull);
    else if (shape->kind == KM_SHAPE_VOXELS)
        km_surface_visit(shape, shape->bounds, NULL, collect_surface_triangle, &c);
    for (uint32_t i = 0; km_shape_get_triangle(shape, i, &triangle, NULL) == KM_OK; i++)
        collect(&c, triangle.corners);
    w->failed |= !km_soup_weld(&c.soup, NULL, w->allocator);
    km_geometry geometry = km_soup_geometry(&c.soup);
    uint32_t mesh = geometry.index_count == 0
                        ? KM_NONE
                        : km_writer_add(w, w->root, "meshes",
                                        json_pack("{s[o]}", "primitives",
                                                  km_write_primitive(w, &geometry, NULL)));
    km_soup_free(&c.soup, w->allocator);
    return mesh;
}

// A collider's `geometry`, or NULL for an empty block map. Each shape's mesh is written once.
static json_t *geometry_of(km_exporter *e, const km_shape *shape) {
    if (kind_is_primitive(shape->kind))
        return json_pack("{so}", "shape",
                         km_export_intern(e, e->shapes, "shapes", implicit_shape(shape)));
    char key[32];
    (void)snprintf(key, sizeof(key), "%p", (const void *)shape);
    if (!json_object_get(e->written, key))
        km_writer_set(&e->tree.writer, e->written, key,
                      json_integer(write_mesh(&e->tree.writer, shape)));
    json_int_t mesh = json_integer_value(json_object_get(e->written, key));
    return mesh == KM_NONE
               ? NULL
               : json_pack("{sI sb}", "mesh", mesh, "convexHull", shape->kind == KM_SHAPE_HULL);
}

// The default for restitution is the maximum. KHR has no word for that of friction.
static json_t *material_of(const km_material *m) {
    static const char *const combines[] = {NULL, "multiply", "maximum", "minimum", "average"};
    return json_pack(
        "{sf sf sf ss* ss*}", "staticFriction", maxf(m->friction, m->static_friction),
        "dynamicFriction", m->friction, "restitution", m->restitution, "frictionCombine",
        combines[m->friction_combine], "restitutionCombine",
        combines[m->restitution_combine == KM_COMBINE_DEFAULT ? KM_COMBINE_MAXIMUM
                                                              : m->restitution_combine]);
}

// Gives a collider the index of its collision filter, and the exact masks as markup.
static void set_filter(km_exporter *e, json_t *collider, km_filter filter) {
    km_writer *w = &e->tree.writer;
    uint32_t index = 0;
    while (index < e->filters.count &&
           memcmp(&e->filters.items[index], &filter, sizeof(filter)) != 0)
        index++;
    w->failed |= !KM_EXTEND(w->allocator, e->filters, index + 1);
    if (w->failed)
        return;
    e->filters.items[index] = filter;
    km_writer_set(w, collider, "collisionFilter", json_integer(index));
    km_export_set_markup(e, collider, "collisionGroups", filter.groups, -1);
    km_export_set_markup(e, collider, "collidesWith", filter.collides_with, -1);
}

// The extension has no effects, so they go in markup, in the axes of the collider's node.
static void set_effects(km_exporter *e, json_t *collider, const km_collider_def *def) {
    km_writer *w = &e->tree.writer;
    const char *const keys[] = {"surfaceVelocity", "flow", "oneWayTop"};
    const vec3 vectors[] = {def->surface_velocity, def->flow, def->one_way};
    for (size_t i = 0; i < KM_COUNT_OF(keys); i++) {
        const vec3 v = quat_unrotate(def->rotation, vectors[i]);
        if (v3_length_sq(v) > 0)
            km_writer_set(w, km_export_markup_of(w, collider), keys[i],
                          json_pack("[fff]", v.x, v.y, v.z));
    }
    km_export_set_markup(e, collider, "hasInside", def->has_inside && def->fluid_density == 0, 0);
    km_export_set_markup(e, collider, "fluid", def->fluid_density, 0);
    km_export_set_markup(e, collider, "oneWay", v3_length_sq(def->one_way) > 0, 0);
}

void km_export_collider(km_exporter *e, km_body body, km_collider handle) {
    km_writer *w = &e->tree.writer;
    km_collider_def def = km_collider_def_default(NULL);
    km_collider_get_def(e->world, handle, &def, NULL);
    json_t *geometry = geometry_of(e, def.shape),
           *collider = geometry ? json_pack("{so}", "geometry", geometry) : NULL;
    if (!collider)
        return;
    if (!def.sensor)
        km_writer_set(
            w, collider, "physicsMaterial",
            km_export_intern(e, e->bodies, "physicsMaterials", material_of(&def.material)));
    // The default gives way to any mode that the other collider names, and the maximum does not.
    if (!def.sensor && def.material.restitution_combine == KM_COMBINE_DEFAULT)
        km_writer_set(w, km_export_markup_of(w, collider), "restitutionCombine",
                      json_string("default"));
    set_filter(e, collider, def.filter);
    set_effects(e, collider, &def);
    km_export_set_markup(e, collider, "rollingResistance", def.material.rolling_resistance, 0);
    if (def.shape->kind == KM_SHAPE_MESH)
        km_export_set_markup(e, collider, "margin", def.shape->convex_radius, 0);
    if (def.shape->kind == KM_SHAPE_HEIGHTFIELD)
        km_writer_set(w, json_object_get(json_object_get(collider, "extras"), "physics"),
                      "collider", json_string("heightfield"));
    json_t *extension = json_pack("{so}", def.sensor ? "trigger" : "collider", collider);
    if (def.gravity.kind != KM_GRAVITY_NONE)
        km_export_volume_node(e, body, &def, extension);
    else
        km_export_node(e, body, (km_pose){d3_from(def.offset), def.rotation}, extension);
}

// Each distinct filter becomes a collision system, which lists the systems that it does not collide
// with.
void km_export_filters(km_exporter *e) {
    km_writer *w = &e->tree.writer;
    for (uint32_t i = 0; i < e->filters.count; i++) {
        json_t *filter = json_pack("{s[o]}", "collisionSystems", json_sprintf("filter %u", i));
        for (uint32_t k = 0; k < e->filters.count; k++)
            if (!(e->filters.items[i].groups & e->filters.items[k].collides_with) ||
                !(e->filters.items[k].groups & e->filters.items[i].collides_with))
                km_writer_add(w, filter, "notCollideWithSystems", json_sprintf("filter %u", k));
        km_writer_add(w, e->bodies, "collisionFilters", filter);
    }
}
