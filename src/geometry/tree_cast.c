#include "geometry/tree.h"

void km_tree_cast_begin(km_tree_cast *cast, const km_tree_node *nodes, uint32_t root, vec3 origin,
                        vec3 direction, float slack) {
    cast->nodes = nodes;
    for (int axis = 0; axis < 3; axis++) {
        float along = v3_at(direction, axis);
        // A zero would make 0 × ∞ of a ray that lies in a box's face.
        if (fabsf(along) < 1e-20f)
            along = 1e-20f;
        float ahead = along < 0 ? -slack : slack;
        cast->backwards[axis] = along < 0;
        cast->near_origin[axis] = quad_splat(v3_at(origin, axis) + ahead);
        cast->far_origin[axis] = quad_splat(v3_at(origin, axis) - ahead);
        cast->inverse[axis] = quad_splat(1 / along);
    }
    cast->stack[0].child = root;
    cast->stack[0].distance = 0;
    cast->count = root != KM_NONE;
}

static unsigned cross_boxes(const km_tree_cast *cast, const km_tree_node *node, float reach,
                            float entries[4]) {
    quad enter = quad_splat(0), leave = quad_splat(reach);
    for (int axis = 0; axis < 3; axis++) {
        bool backwards = cast->backwards[axis];
        quad near = quad_load(backwards ? node->max[axis] : node->min[axis]);
        quad far = quad_load(backwards ? node->min[axis] : node->max[axis]);
        near = quad_mul(quad_sub(near, cast->near_origin[axis]), cast->inverse[axis]);
        far = quad_mul(quad_sub(far, cast->far_origin[axis]), cast->inverse[axis]);
        enter = quad_max(enter, near);
        leave = quad_min(leave, far);
    }
    // Allows for the rounding above and in the triangle test, so that no grazed box is lost.
    enter = quad_mul(enter, quad_splat(1 - 8 * FLT_EPSILON));
    quad_store(entries, enter);
    return quad_bits(quad_less_equal(enter, leave));
}

uint32_t km_tree_cast_next(km_tree_cast *cast, float reach) {
    while (cast->count > 0) {
        uint32_t base = --cast->count;
        uint32_t child = cast->stack[base].child;
        if (cast->stack[base].distance > reach)
            continue;
        if (tree_is_leaf(child))
            return child;

        const km_tree_node *node = &cast->nodes[child];
        float entries[4];
        for (unsigned hits = cross_boxes(cast, node, reach, entries); hits; hits &= hits - 1) {
            int slot = first_lane(hits);
            uint32_t at = cast->count++;
            for (; at > base && cast->stack[at - 1].distance < entries[slot]; at--)
                cast->stack[at] = cast->stack[at - 1];
            cast->stack[at].child = node->child[slot];
            cast->stack[at].distance = entries[slot];
        }
    }
    return KM_NONE;
}
