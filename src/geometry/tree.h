// A tree of boxes, four to a node and stored by axis so that all four are tested at once. Meshes
// keep their triangles in one, and spaces their shapes.
#ifndef KM_GEOMETRY_TREE_H
#define KM_GEOMETRY_TREE_H

#include "base/math.h"
#include "base/simd/quad.h"

enum {
    KM_TREE_MAX_ITEMS = 1 << 28,
    // Three siblings wait at each level, and no tree is deeper than 80.
    KM_TREE_STACK = 256
};

// A child is a node's index, a leaf, or KM_NONE with an empty box. Used slots come first.
typedef struct km_tree_node {
    float min[3][4], max[3][4];
    uint32_t child[4];
    uint32_t parent; // KM_NONE at the root
    uint32_t count;
    uint32_t padding[2];
} km_tree_node;

// What the builder sorts. The fourth float of each row rides along through SIMD arithmetic, so the
// id carries a bit that keeps it from being a denormal, which is slow.
typedef struct km_tree_item {
    vec3 min;
    uint32_t tagged_id;
    vec3 max;
    float zero;
} km_tree_item;

#define KM_TREE_LEAF 0x80000000u
#define KM_TREE_ID_TAG 0x40000000u

static inline km_tree_item tree_item(aabb box, uint32_t id) {
    return (km_tree_item){box.min, id | KM_TREE_ID_TAG, box.max, 0};
}

static inline uint32_t tree_item_id(const km_tree_item *item) {
    return item->tagged_id & ~KM_TREE_ID_TAG;
}

// A leaf is a run of one to four items.
static inline uint32_t tree_leaf(uint32_t first, uint32_t count) {
    return KM_TREE_LEAF | first << 2 | (count - 1);
}
static inline bool tree_is_leaf(uint32_t child) { return (child & KM_TREE_LEAF) != 0; }
static inline uint32_t tree_leaf_first(uint32_t leaf) { return (leaf & ~KM_TREE_LEAF) >> 2; }
static inline uint32_t tree_leaf_count(uint32_t leaf) { return (leaf & 3) + 1; }

static inline aabb tree_get_box(const km_tree_node *node, uint32_t slot) {
    return (aabb){{node->min[0][slot], node->min[1][slot], node->min[2][slot]},
                  {node->max[0][slot], node->max[1][slot], node->max[2][slot]}};
}

static inline void tree_set_box(km_tree_node *node, uint32_t slot, aabb box) {
    for (int axis = 0; axis < 3; axis++) {
        node->min[axis][slot] = v3_at(box.min, axis);
        node->max[axis][slot] = v3_at(box.max, axis);
    }
}

void km_tree_clear_node(km_tree_node *node, uint32_t parent);

// Enough nodes for any tree over `count` items with leaves of 1, or of 4.
static inline uint32_t tree_most_nodes(uint32_t count, uint32_t leaf_size) {
    return (leaf_size == 1 ? count : count / 3) + 1;
}

// Builds by binned surface area, with the root at node 0, and returns the number of nodes. Leaves
// refer to `items` as they are left.
uint32_t km_tree_build(km_tree_node *nodes, km_tree_item *items, uint32_t count,
                       uint32_t leaf_size);

// A walk over the leaves whose boxes overlap a box.
typedef struct km_tree_walk {
    const km_tree_node *nodes;
    quad min[3], max[3];
    uint32_t count;
    uint32_t stack[KM_TREE_STACK];
} km_tree_walk;

static inline void tree_walk_begin(km_tree_walk *walk, const km_tree_node *nodes, uint32_t root,
                                   aabb box) {
    walk->nodes = nodes;
    for (int axis = 0; axis < 3; axis++) {
        walk->min[axis] = quad_splat(v3_at(box.min, axis));
        walk->max[axis] = quad_splat(v3_at(box.max, axis));
    }
    walk->stack[0] = root;
    walk->count = root != KM_NONE;
}

KM_INLINE quad tree_overlap_on(const km_tree_walk *walk, const km_tree_node *node, int axis) {
    return quad_and(quad_less_equal(quad_load(node->min[axis]), walk->max[axis]),
                    quad_less_equal(walk->min[axis], quad_load(node->max[axis])));
}

// The next leaf, or KM_NONE.
KM_INLINE uint32_t tree_walk_next(km_tree_walk *walk) {
    uint32_t count = walk->count;
    while (count > 0) {
        uint32_t child = walk->stack[--count];
        if (tree_is_leaf(child)) {
            walk->count = count;
            return child;
        }
        const km_tree_node *node = &walk->nodes[child];
        unsigned hits = quad_bits(
            quad_and(quad_and(tree_overlap_on(walk, node, 0), tree_overlap_on(walk, node, 1)),
                     tree_overlap_on(walk, node, 2)));
        for (int slot = 0; slot < 4; slot++) {
            walk->stack[count] = node->child[slot];
            count += hits >> slot & 1;
        }
    }
    walk->count = 0;
    return KM_NONE;
}

// A walk over the leaves that a ray passes through, nearer ones first.
typedef struct km_tree_cast {
    const km_tree_node *nodes;
    quad near_origin[3], far_origin[3], inverse[3];
    bool backwards[3];
    uint32_t count;
    struct {
        uint32_t child;
        float distance;
    } stack[KM_TREE_STACK];
} km_tree_cast;

// Boxes count as `slack` larger, for an origin that was rounded on its way here.
void km_tree_cast_begin(km_tree_cast *cast, const km_tree_node *nodes, uint32_t root, vec3 origin,
                        vec3 direction, float slack);

// The next leaf that starts within `reach`, or KM_NONE.
uint32_t km_tree_cast_next(km_tree_cast *cast, float reach);

#endif
