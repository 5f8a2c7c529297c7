// A tree over triangles that never change, for mesh colliders and drawn meshes alike.
//
// Walking a large one is mostly waiting for memory, so nodes are wide and small: eight boxes, each
// side of which is a byte that counts steps from the node's corner.
#ifndef KM_GEOMETRY_TRIANGLE_TREE_H
#define KM_GEOMETRY_TRIANGLE_TREE_H

#include "geometry/course.h"
#include "geometry/soup.h"

enum { KM_NODE_WIDTH = 8 };

typedef struct km_triangle_node {
    float corner[3];
    uint8_t exponent[3]; // of each axis's step, which is a power of two, as a float stores it
    uint8_t used;        // a bit for each child
    uint8_t sides[3][2][KM_NODE_WIDTH]; // by axis, the low ones and then the high
    uint32_t child[KM_NODE_WIDTH];
} km_triangle_node;

typedef struct km_tree_triangle {
    uint32_t index[3];
    uint32_t source; // its number in the soup
} km_tree_triangle;

// Where a ray passes through a surface.
typedef struct km_crossing {
    float distance;    // in lengths of its direction
    vec3 normal;       // of any length, and either way round
    uint32_t triangle; // the source's number for it, or KM_NONE
    float u, v;        // the weights of the triangle's second and third corners
} km_crossing;

// Takes each crossing that is within reach, in no order, and may shorten the reach as it does.
typedef struct km_ray_sink {
    float reach;
    void (*take)(struct km_ray_sink *sink, const km_crossing *crossing);
} km_ray_sink;

typedef struct km_triangle_tree km_triangle_tree;
typedef void km_ray_kernel(const km_triangle_tree *tree, vec3 origin, vec3 direction,
                           km_ray_sink *sink);

// One block of memory, for km_free.
struct km_triangle_tree {
    km_ray_kernel *cast_ray;           // the widest that the processor has
    const vec3 *vertices;              // borrowed
    const km_tree_triangle *triangles; // in the order of the leaves
    aabb bounds;
    uint32_t triangle_count, node_count;
    _Alignas(64) km_triangle_node nodes[];
};

km_ray_kernel km_cast_ray_128, km_cast_ray_avx2;

// The soup must have its spare vertex. Triangles with a repeated corner, or with one that is no
// place in a world, are left out. NULL if there is no memory.
km_triangle_tree *km_triangle_tree_build(const km_soup *soup, const km_allocator *allocator);

// Calls back with each triangle that a course may come to within `reach`, nearer ones first. The
// visitor may shorten the reach.
void km_triangle_tree_follow(const km_triangle_tree *tree, const km_course *course,
                             const float *reach, void (*visit)(void *context, uint32_t index),
                             void *context);

// A ray loads whole leaves, so there are spare triangles at the end.
static inline size_t triangle_tree_size(uint32_t node_count, uint32_t triangle_count) {
    return sizeof(km_triangle_tree) + (size_t)node_count * sizeof(km_triangle_node) +
           ((size_t)triangle_count + KM_LEAF_SIZE) * sizeof(km_tree_triangle);
}

static inline float node_step(const km_triangle_node *node, int axis) {
    return float_of_bits((uint32_t)node->exponent[axis] << 23);
}

// Building and searching both measure with this, so they round alike and no touching box is lost.
static inline float node_steps_to(const km_triangle_node *node, int axis, float at) {
    return (at - node->corner[axis]) * float_of_bits((254u - node->exponent[axis]) << 23);
}

// A walk over the triangles whose boxes overlap a box.
typedef struct km_triangle_walk {
    const km_triangle_tree *tree;
    aabb box;
    uint32_t next, end; // in the leaf at hand
    uint32_t count;
    uint32_t stack[KM_TREE_STACK];
} km_triangle_walk;

static inline void triangle_walk_begin(km_triangle_walk *walk, const km_triangle_tree *tree,
                                       aabb box) {
    walk->tree = tree;
    walk->box = box;
    walk->next = walk->end = walk->stack[0] = 0;
    walk->count = 1;
}

KM_INLINE unsigned node_overlaps(const km_triangle_node *node, aabb box) {
    quad masks[2];
    KM_UNROLL
    for (int axis = 0; axis < 3; axis++) {
        quad low = quad_splat(node_steps_to(node, axis, v3_at(box.min, axis)));
        quad high = quad_splat(node_steps_to(node, axis, v3_at(box.max, axis)));
        KM_UNROLL
        for (int half = 0; half < 2; half++) {
            quad on_axis =
                quad_and(quad_less_equal(quad_from_bytes(node->sides[axis][0] + 4 * half), high),
                         quad_less_equal(low, quad_from_bytes(node->sides[axis][1] + 4 * half)));
            masks[half] = axis == 0 ? on_axis : quad_and(masks[half], on_axis);
        }
    }
    return (quad_bits(masks[0]) | quad_bits(masks[1]) << 4) & node->used;
}

KM_INLINE bool triangle_overlaps(const km_triangle_tree *tree, uint32_t index, aabb box) {
    const uint32_t *at = tree->triangles[index].index;
    quad a = quad_load(&tree->vertices[at[0]]), b = quad_load(&tree->vertices[at[1]]),
         c = quad_load(&tree->vertices[at[2]]);
    quad overlaps = quad_and(
        quad_less_equal(quad_min(quad_min(a, b), c), quad_set(box.max.x, box.max.y, box.max.z, 0)),
        quad_less_equal(quad_set(box.min.x, box.min.y, box.min.z, 0), quad_max(quad_max(a, b), c)));
    return (quad_bits(overlaps) & 7) == 7;
}

// The next triangle's index, or KM_NONE.
KM_INLINE uint32_t triangle_walk_next(km_triangle_walk *walk) {
    for (;;) {
        while (walk->next < walk->end)
            if (triangle_overlaps(walk->tree, walk->next++, walk->box))
                return walk->next - 1;
        if (walk->count == 0)
            return KM_NONE;
        uint32_t child = walk->stack[--walk->count];
        if (tree_is_leaf(child)) {
            walk->next = tree_leaf_first(child);
            walk->end = walk->next + tree_leaf_count(child);
            continue;
        }
        const km_triangle_node *node = &walk->tree->nodes[child];
        for (unsigned hits = node_overlaps(node, walk->box); hits; hits &= hits - 1)
            walk->stack[walk->count++] = node->child[first_lane(hits)];
    }
}

#endif
