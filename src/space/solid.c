#include "space/solid.h"

typedef struct finder {
    const affine *to_world;
    const km_triangle_tree *tree;
    float rounding;
    km_piece_sink *sink;
} finder;

// A region in a solid's own space.
typedef struct local_region {
    vec3 center, half_extents;
} local_region;

static km_placed placed_box(km_bounds box, km_shape *shape) {
    vec3 half = bounds_half_extents(box);
    *shape =
        (km_shape){.kind = KM_SHAPE_BOX, .half_extents = half, .outer_radius = v3_length(half)};
    return (km_placed){shape, {bounds_center(box), QUAT_IDENTITY}};
}

static void cast_at_collider(const km_placed *placed, dvec3 origin, vec3 direction,
                             km_ray_sink *sink) {
    km_shape_cast_ray(placed->shape, pose_to_local(&placed->pose, origin),
                      quat_unrotate(placed->pose.rotation, direction), sink);
}

// It is met once: from outside, or at once from inside.
typedef struct box_sink {
    km_ray_sink sink, *outer;
} box_sink;

static void take_first(km_ray_sink *sink, const km_crossing *crossing) {
    sink->reach = -1;
    ((box_sink *)sink)->outer->take(((box_sink *)sink)->outer, crossing);
}

static void cast_at_box(km_bounds box, dvec3 origin, vec3 direction, km_ray_sink *sink) {
    if (bounds_contain(box, (km_bounds){origin, origin})) {
        sink->take(sink, &(km_crossing){0, direction, KM_NONE, 0, 0});
        return;
    }
    km_shape shape;
    km_placed placed = placed_box(box, &shape);
    box_sink once = {{sink->reach, take_first}, sink};
    cast_at_collider(&placed, origin, direction, &once.sink);
}

void km_solid_cast_ray(const km_solid *solid, dvec3 origin, vec3 direction, km_ray_sink *sink) {
    if (solid->kind == KM_SOLID_DRAWN)
        solid->tree->cast_ray(solid->tree, v3_from(affine_apply(solid->from_world, origin)),
                              v3_from(dmat3_apply(solid->from_world->linear, d3_from(direction))),
                              sink);
    else if (solid->kind == KM_SOLID_COLLIDER)
        cast_at_collider(solid->collider, origin, direction, sink);
    else
        cast_at_box(solid->box, origin, direction, sink);
}

vec3 km_solid_normal(const km_solid *solid, vec3 normal, vec3 direction) {
    dvec3 turned = d3_from(normal);
    if (solid->kind == KM_SOLID_DRAWN)
        turned = dmat3_unapply(solid->from_world->linear, turned);
    else if (solid->kind == KM_SOLID_COLLIDER)
        turned = d3_from(quat_rotate(solid->collider->pose.rotation, normal));
    double length = d3_length(turned);
    if (length == 0)
        return v3_neg(direction);
    // Adding zero turns -0 into 0.
    return v3_add(
        v3_from(d3_scale(turned, (d3_dot(turned, d3_from(direction)) > 0 ? -1 : 1) / length)),
        VEC3_ZERO);
}

km_course km_region_course(const km_region *region) {
    vec3 center = v3_from(region->center);
    vec3 half = v3_add_scaled(region->half_extents, v3_abs(center), 2 * FLT_EPSILON);
    return region->kind == KM_ALONG ? course_along(center, region->direction, half)
                                    : course_about(center, v3_splat(1), half);
}

static local_region region_in(const km_region *region, const affine *from_world, float rounding,
                              aabb bounds) {
    vec3 center = v3_from(affine_apply(from_world, region->center));
    vec3 half = dmat3_reach(from_world->linear, v3_add(region->half_extents, v3_splat(rounding)));
    return (local_region){center,
                          v3_add(v3_scale(half, 1 + 4 * FLT_EPSILON), slack_for(center, bounds))};
}

// The least that a unit along each axis can add to a length in the world. Shear makes it less than
// the axis's own scale, by Gershgorin's bound.
static vec3 least_rates(dmat3 m) {
    dvec3 x = d3_normalize(m.x), y = d3_normalize(m.y), z = d3_normalize(m.z);
    double xy = fabs(d3_dot(x, y)), yz = fabs(d3_dot(y, z)), zx = fabs(d3_dot(z, x));
    double share = sqrt(maxd(1 - maxd(xy + yz, maxd(yz + zx, zx + xy)), 0));
    return v3_from(d3_scale(d3(d3_length(m.x), d3_length(m.y), d3_length(m.z)), share));
}

static km_course course_in(const km_region *region, local_region local, const affine *to_world,
                           const affine *from_world) {
    if (region->kind == KM_ABOUT)
        return course_about(local.center, least_rates(to_world->linear), local.half_extents);
    return course_along(local.center,
                        v3_from(dmat3_apply(from_world->linear, d3_from(region->direction))),
                        local.half_extents);
}

static void give_triangle(const finder *f, vec3 a, vec3 b, vec3 c, uint32_t number) {
    km_piece piece = {KM_PIECE_TRIANGLE, number, f->rounding,
                      .corners = {affine_apply(f->to_world, d3_from(a)),
                                  affine_apply(f->to_world, d3_from(b)),
                                  affine_apply(f->to_world, d3_from(c))}};
    f->sink->take(f->sink, &piece);
}

static void give_from_tree(void *context, uint32_t index) {
    const finder *f = context;
    const km_tree_triangle *triangle = &f->tree->triangles[index];
    const vec3 *vertices = f->tree->vertices;
    give_triangle(f, vertices[triangle->index[0]], vertices[triangle->index[1]],
                  vertices[triangle->index[2]], triangle->source);
}

static void give_facet(void *context, const km_facet *facet) {
    give_triangle(context, facet->corners[0], facet->corners[1], facet->corners[2], facet->index);
}

static void find_in_tree(finder *f, const affine *from_world, const km_region *region) {
    local_region local = region_in(region, from_world, f->rounding, f->tree->bounds);
    if (region->kind != KM_WITHIN) {
        km_course course = course_in(region, local, f->to_world, from_world);
        km_triangle_tree_follow(f->tree, &course, &f->sink->reach, give_from_tree, f);
        return;
    }
    km_triangle_walk walk;
    triangle_walk_begin(&walk, f->tree, aabb_around(local.center, local.half_extents));
    for (uint32_t index; (index = triangle_walk_next(&walk)) != KM_NONE;)
        give_from_tree(f, index);
}

static void give_half_space(const finder *f, vec3 point, vec3 normal, uint32_t number) {
    km_piece piece = {KM_PIECE_HALF_SPACE, number, 0,
                      .plane = {affine_apply(f->to_world, d3_from(point)),
                                d3_normalize(dmat3_apply(f->to_world->linear, d3_from(normal)))}};
    f->sink->take(f->sink, &piece);
}

static void find_in_heightfield(finder *f, const km_shape *shape, const affine *from_world,
                                const km_region *region) {
    const km_heightfield *field = &shape->heightfield;
    local_region local = region_in(region, from_world, 0, shape->bounds);
    vec3 at = local.center;
    uint32_t over = km_heightfield_locate(field, at.x, at.z);
    if (over != KM_NONE && at.y > field->corner.y &&
        at.y < km_heightfield_height(field, over, at.x, at.z)) {
        km_facet facet = km_heightfield_facet(field, over);
        give_half_space(f, facet.corners[0], triangle_area_vector(facet.corners), over);
    }
    if (region->kind != KM_WITHIN) {
        km_course course = course_in(region, local, f->to_world, from_world);
        km_heightfield_follow(field, shape->bounds, &course, &f->sink->reach, give_facet, f);
        return;
    }
    km_heightfield_visit(field, aabb_around(at, local.half_extents), give_facet, f);
    km_heightfield_visit_base(field, aabb_around(at, local.half_extents), give_facet, f);
}

static void find_in_collider(const km_placed *placed, const km_region *region,
                             km_piece_sink *sink) {
    const km_shape *shape = placed->shape;
    if (shape_is_convex(shape)) {
        sink->take(sink, &(km_piece){KM_PIECE_CONVEX, KM_NONE, 0, .convex = *placed});
        return;
    }
    double scale = shape->kind == KM_SHAPE_MESH ? shape->mesh.scale : 1;
    affine to_world = affine_of_pose(placed->pose, dmat3_diagonal(d3(scale, scale, scale))),
           from_world;
    km_affine_inverse(&to_world, &from_world);
    finder f = {&to_world, NULL, shape->rounding, sink};
    if (shape->kind == KM_SHAPE_PLANE) {
        give_half_space(&f, VEC3_ZERO, v3(0, 1, 0), KM_NONE);
    } else if (shape->kind == KM_SHAPE_HEIGHTFIELD) {
        find_in_heightfield(&f, shape, &from_world, region);
    } else {
        f.tree = shape->mesh.tree;
        find_in_tree(&f, &from_world, region);
    }
}

void km_solid_find_pieces(const km_solid *solid, const km_region *region, km_piece_sink *sink) {
    if (solid->kind == KM_SOLID_DRAWN) {
        find_in_tree(&(finder){solid->to_world, solid->tree, 0, sink}, solid->from_world, region);
    } else if (solid->kind == KM_SOLID_COLLIDER) {
        find_in_collider(solid->collider, region, sink);
    } else {
        km_shape shape;
        km_placed placed = placed_box(solid->box, &shape);
        find_in_collider(&placed, region, sink);
    }
}
