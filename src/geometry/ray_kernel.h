// A ray through a tree of triangles, written once over the lane type and compiled for each width.
#ifndef KM_GEOMETRY_RAY_KERNEL_H
#define KM_GEOMETRY_RAY_KERNEL_H

#include "base/simd/lanes.h"
#include "geometry/ray_triangles.h"

typedef struct slabs {
    float front[3];  // the origin, moved on by the slack
    float rate[3];   // distance for each unit along an axis
    lanes leeway[3]; // how much later the slack makes it leave
    int near_side[3];
} slabs;

KM_INLINE slabs slabs_for(vec3 origin, vec3 direction, vec3 slack) {
    slabs s;
    KM_UNROLL
    for (int axis = 0; axis < 3; axis++) {
        s.rate[axis] = rate_along(v3_at(direction, axis));
        s.front[axis] = v3_at(origin, axis) + copysignf(v3_at(slack, axis), s.rate[axis]);
        s.leeway[axis] = lanes_splat(2 * v3_at(slack, axis) * fabsf(s.rate[axis]));
        s.near_side[axis] = s.rate[axis] < 0;
    }
    return s;
}

// The ray is brought into the node's steps, which costs less than taking its boxes out of them.
KM_INLINE unsigned cross_node(const slabs *s, const km_triangle_node *node, float reach,
                              float entries[KM_NODE_WIDTH]) {
    unsigned hits = 0;
    KM_UNROLL
    for (int first = 0; first < KM_NODE_WIDTH; first += KM_LANES) {
        lanes enter = lanes_zero(), leave = lanes_splat(reach);
        KM_UNROLL
        for (int axis = 0; axis < 3; axis++) {
            lanes start = lanes_splat((node->corner[axis] - s->front[axis]) * s->rate[axis]);
            lanes step = lanes_splat(node_step(node, axis) * s->rate[axis]);
            lanes near = lanes_from_bytes(node->sides[axis][s->near_side[axis]] + first);
            lanes far = lanes_from_bytes(node->sides[axis][1 - s->near_side[axis]] + first);
            enter = lanes_max(lanes_add_mul(start, near, step), enter);
            leave = lanes_min(lanes_add_mul(lanes_add(start, s->leeway[axis]), far, step), leave);
        }
        lanes_store(entries + first, enter);
        hits |= lanes_bits(lanes_less_equal(enter, leave)) << first;
    }
    return hits & node->used;
}

KM_INLINE void cross_leaf(const km_caster *c, const km_triangle_tree *tree, uint32_t leaf) {
    const km_tree_triangle *triangles = &tree->triangles[tree_leaf_first(leaf)];
    quad corners[3][4];
    KM_UNROLL
    for (int i = 0; i < 4; i++)
        for (int k = 0; k < 3; k++)
            corners[k][i] = quad_load(&tree->vertices[triangles[i].index[k]]);
    km_crossings found;
    unsigned hits = cross_triangles(c, corners, &found) & ((1u << tree_leaf_count(leaf)) - 1);
    for (; hits; hits &= hits - 1) {
        const km_tree_triangle *hit = &triangles[first_lane(hits)];
        const vec3 at[3] = {tree->vertices[hit->index[0]], tree->vertices[hit->index[1]],
                            tree->vertices[hit->index[2]]};
        report_crossing(c, &found, first_lane(hits), at, hit->source);
    }
}

KM_INLINE void cast_ray(const km_triangle_tree *tree, vec3 origin, vec3 direction,
                        km_ray_sink *sink) {
    const slabs s = slabs_for(origin, direction, slack_for(origin, tree->bounds));
    const km_caster caster = caster_for(origin, direction, sink);
    km_waiting waiting;
    waiting.count = 0;
    for (uint32_t child = 0; child != KM_NONE;) {
        if (tree_is_leaf(child)) {
            cross_leaf(&caster, tree, child);
            child = waiting_take(&waiting, sink->reach);
        } else {
            float entries[KM_NODE_WIDTH];
            unsigned hits = cross_node(&s, &tree->nodes[child], sink->reach, entries);
            child = waiting_choose(&waiting, hits, tree->nodes[child].child, entries, sink->reach);
        }
    }
}

#endif
