// Rays against triangles by the watertight test of Woop, Benthin and Wald: corners are sheared so
// that the ray runs down an axis, and triangles that share an edge then compute the same number for
// it. No ray passes between them.
#include "geometry/ray.h"

typedef struct caster {
    quad origin;
    quad shear_u, shear_v, scale;
    int u, v, along; // axes
    vec3 direction;
    km_shape_hit *hit;
    bool found;
} caster;

static caster make_caster(vec3 origin, vec3 direction, km_shape_hit *hit) {
    int along = v3_largest_axis(v3_abs(direction)), u = (along + 1) % 3, v = (along + 2) % 3;
    float scale = 1 / v3_at(direction, along);
    return (caster){quad_set(origin.x, origin.y, origin.z, 0),
                    quad_splat(v3_at(direction, u) * scale),
                    quad_splat(v3_at(direction, v) * scale),
                    quad_splat(scale),
                    u,
                    v,
                    along,
                    direction,
                    hit,
                    false};
}

// Tests four triangles, given as corners[corner][triangle], and returns a bit for each that is hit.
KM_INLINE unsigned test_triangles(const caster *c, quad corners[3][4], float distances[4]) {
    quad u[3], v[3], depth[3];
    for (int k = 0; k < 3; k++) {
        quad *p = corners[k];
        for (int i = 0; i < 4; i++)
            p[i] = quad_sub(p[i], c->origin);
        quad_transpose(p);
        u[k] = quad_sub(p[c->u], quad_mul(c->shear_u, p[c->along]));
        v[k] = quad_sub(p[c->v], quad_mul(c->shear_v, p[c->along]));
        depth[k] = p[c->along];
    }
    quad zero = quad_splat(0), total = zero, sum = zero;
    quad lowest = quad_splat(FLT_MAX), highest = quad_splat(-FLT_MAX);
    for (int k = 0; k < 3; k++) {
        int i = (k + 1) % 3, j = (k + 2) % 3;
        quad weight = quad_sub(quad_mul(u[i], v[j]), quad_mul(v[i], u[j]));
        lowest = quad_min(lowest, weight);
        highest = quad_max(highest, weight);
        total = quad_add(total, weight);
        sum = quad_add_mul(sum, weight, depth[k]);
    }
    // A triangle seen edge on gives 0 / 0, which fails the comparisons below.
    quad distance = quad_div(quad_mul(sum, c->scale), total);
    quad inside = quad_or(quad_less_equal(zero, lowest), quad_less_equal(highest, zero));
    quad in_reach = quad_and(quad_less_equal(zero, distance),
                             quad_less_equal(distance, quad_splat(c->hit->distance)));
    quad_store(distances, distance);
    return quad_bits(quad_and(inside, in_reach));
}

// Ties go to the lower number, so that the order of the search does not show.
static void record(caster *c, float distance, const vec3 corners[3], uint32_t triangle) {
    if (distance > c->hit->distance ||
        (c->found && distance == c->hit->distance && triangle > c->hit->triangle))
        return;
    vec3 normal = v3_normalize_or(triangle_area_vector(corners), c->direction);
    *c->hit = (km_shape_hit){distance + 0.0f,
                             v3_dot(normal, c->direction) > 0 ? v3_neg(normal) : normal, triangle};
    c->found = true;
}

static void cast_at_mesh(caster *c, const km_triangle_mesh *mesh, vec3 origin, float slack) {
    km_tree_cast cast;
    km_tree_cast_begin(&cast, mesh->nodes, 0, origin, c->direction, slack);
    for (uint32_t leaf = km_tree_cast_next(&cast, c->hit->distance); leaf != KM_NONE;
         leaf = km_tree_cast_next(&cast, c->hit->distance)) {
        uint32_t first = tree_leaf_first(leaf), count = tree_leaf_count(leaf);
        quad corners[3][4];
        for (uint32_t i = 0; i < 4; i++)
            for (int k = 0; k < 3; k++)
                corners[k][i] = quad_load(
                    &mesh->vertices[mesh->triangles[first + minu(i, count - 1)].index[k]]);
        float distances[4];
        unsigned hits = test_triangles(c, corners, distances) & ((1u << count) - 1);
        for (; hits; hits &= hits - 1) {
            uint32_t index = first + (uint32_t)first_lane(hits);
            km_facet facet = mesh_facet(mesh, index);
            record(c, distances[index - first], facet.corners, mesh->sources[index]);
        }
    }
}

static void cast_at_facet(void *context, const km_facet *facet) {
    caster *c = context;
    quad corners[3][4];
    for (int k = 0; k < 3; k++)
        for (int i = 0; i < 4; i++)
            corners[k][i] =
                quad_set(facet->corners[k].x, facet->corners[k].y, facet->corners[k].z, 0);
    float distances[4];
    if (test_triangles(c, corners, distances))
        record(c, distances[0], facet->corners, facet->index);
}

// Walks the ray across the grid about a cell at a time, until the nearest hit is behind it.
static void cast_at_heightfield(caster *c, const km_shape *shape, vec3 origin, float slack) {
    const km_heightfield *field = &shape->heightfield;
    aabb bounds = aabb_pad(shape->bounds, slack);
    double enter = 0, leave = c->hit->distance;
    for (int axis = 0; axis < 3; axis++) {
        double along = v3_at(c->direction, axis);
        along = fabs(along) < 1e-20 ? 1e-20 : along;
        double low = ((double)v3_at(bounds.min, axis) - v3_at(origin, axis)) / along;
        double high = ((double)v3_at(bounds.max, axis) - v3_at(origin, axis)) / along;
        enter = maxd(enter, mind(low, high));
        leave = mind(leave, maxd(low, high));
    }
    if (enter > leave)
        return;

    double cells_per_metre =
        maxf(fabsf(c->direction.x) / field->cell_x, fabsf(c->direction.z) / field->cell_z);
    uint32_t steps =
        (uint32_t)mind((leave - enter) * cells_per_metre, field->rows + field->columns) + 1;
    double stride = (leave - enter) / steps;
    for (uint32_t i = 0; i < steps && enter + i * stride <= c->hit->distance; i++) {
        dvec3 direction = d3_from(c->direction);
        vec3 from = v3_from(d3_add_scaled(d3_from(origin), direction, enter + i * stride));
        aabb box =
            aabb_pad(aabb_sweep((aabb){from, from}, v3_from(d3_scale(direction, stride))), slack);
        km_heightfield_visit(field, box, cast_at_facet, c);
        km_heightfield_visit_base(field, box, cast_at_facet, c);
    }
}

bool km_surface_cast_ray(const km_shape *shape, vec3 origin, vec3 direction, km_shape_hit *hit) {
    // The triangle test rounds corners by this much at most, so boxes must allow for it.
    float slack = 4 * FLT_EPSILON *
                  (v3_length(v3_sub(origin, shape->center)) + shape->outer_radius +
                   v3_largest(v3_abs(origin)));
    if (shape->kind == KM_SHAPE_HEIGHTFIELD) {
        caster c = make_caster(origin, direction, hit);
        cast_at_heightfield(&c, shape, origin, slack);
        return c.found;
    }
    // Shrinking the direction with the origin leaves distances as they are.
    float shrink = 1 / shape->mesh.scale;
    origin = v3_scale(origin, shrink);
    caster c = make_caster(origin, v3_scale(direction, shrink), hit);
    cast_at_mesh(&c, &shape->mesh, origin, slack * shrink);
    return c.found;
}
