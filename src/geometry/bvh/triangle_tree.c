// Queries on a triangle BVH other than rays: lookup by index, overlap with a box and a sphere, and
// nearest-first traversal.
#include "geometry/bvh/triangle_tree.h"

#include "base/hot.h"
#include "base/simd/lanes.h"
#include "base/tuning.h"

km_tree_triangle km_triangle_tree_get(const km_triangle_tree *tree, uint32_t index) {
    KM_ASSERT(index < tree->triangle_count);
    uint32_t low = 0;
    for (uint32_t high = tree->cluster_count; high - low > 1;) {
        uint32_t middle = low + (high - low) / 2;
        *(tree_cluster(tree, tree->leaves[middle])->first <= index ? &low : &high) = middle;
    }
    const km_cluster *cluster = tree_cluster(tree, tree->leaves[low]);
    return cluster_triangle(cluster, index - cluster->first);
}

// Rounds each lane down to a byte.
KM_INLINE void round_to_bytes(int32_t whole[4], quad steps) {
    quad_truncate(whole, quad_min(quad_max(steps, quad_splat(0)), quad_splat(UINT8_MAX)));
}

#ifdef KM_VECTOR

typedef uint8_t sixteen_bytes KM_VECTOR(16);
typedef uint32_t four_ints KM_VECTOR(16);
typedef uint64_t two_words KM_VECTOR(16);

// Rounds each lane down to a byte, and fills the lane with copies of that.
KM_INLINE four_ints repeated_bytes(quad steps) {
    int32_t whole[4];
    round_to_bytes(whole, steps);
    four_ints bytes;
    memcpy(&bytes, whole, sizeof(bytes));
    bytes |= bytes << 8;
    return bytes | bytes << 16;
}

// Returns a bit for each of eight boxes that overlaps a box, which is measured in their steps.
KM_INLINE unsigned overlapping_steps(const km_quantized_boxes *boxes, quad min, quad max) {
    const uint64_t each_byte = 0x0101010101010101;
    // Inverting the high sides makes both tests the same way round.
    const four_ints low = ~repeated_bytes(min), high = repeated_bytes(max);
    two_words within = {UINT64_MAX, UINT64_MAX};
    KM_UNROLL
    for (int axis = 0; axis < 3; axis++) {
        const four_ints limits = {high[axis], high[axis], low[axis], low[axis]};
        two_words sides;
        memcpy(&sides, boxes->sides[axis], sizeof(sides));
        within &= (two_words)((sixteen_bytes)(sides ^ (two_words){0, UINT64_MAX}) <=
                              (sixteen_bytes)limits);
    }
    // Keeps a different bit of each byte, and sums the bytes into one by multiplying.
    return (unsigned)((within[0] & within[1] & 0x8040201008040201) * each_byte >> 56);
}

#else

// Gives the same bits without vectors of bytes, four boxes at a time.
KM_INLINE unsigned overlapping_steps(const km_quantized_boxes *boxes, quad min, quad max) {
    int32_t low[4], high[4];
    round_to_bytes(low, min);
    round_to_bytes(high, max);
    unsigned within = UINT8_MAX;
    for (int axis = 0; axis < 3; axis++) {
        const quad from = quad_splat((float)low[axis]), to = quad_splat((float)high[axis]);
        unsigned bits = 0;
        for (int i = 0; i < 8; i += 4) {
            const quad lows = quad_from_bytes(&boxes->sides[axis][0][i]),
                       highs = quad_from_bytes(&boxes->sides[axis][1][i]);
            bits |= quad_bits(quad_and(quad_less_equal(lows, to), quad_less_equal(from, highs)))
                    << i;
        }
        within &= bits;
    }
    return within;
}

#endif

// Returns a bit for each of eight boxes that overlaps a box. It quantises that box, rounding down,
// and compares bytes. That is a third of the work of decoding the eight, and lets through a few
// that only come near.
KM_INLINE unsigned overlapping_boxes(const km_quantized_boxes *boxes, quad min, quad max) {
    const quad origin = quad_load(boxes);
    const quad inverse_step =
        quad_set(quantized_inverse_step(boxes, 0), quantized_inverse_step(boxes, 1),
                 quantized_inverse_step(boxes, 2), 0);
    return overlapping_steps(boxes, quad_mul(quad_sub(min, origin), inverse_step),
                             quad_mul(quad_sub(max, origin), inverse_step)) &
           boxes->used;
}

// Returns a bit for each of a cluster's triangles whose bounds overlap a box.
KM_INLINE uint32_t overlapping_triangles(const km_cluster *cluster, quad min, quad max) {
    const vec3 *vertices = cluster_vertices(cluster);
    uint32_t found = 0;
    for (unsigned leaves = overlapping_boxes(&cluster->boxes, min, max); leaves;
         leaves &= leaves - 1) {
        int first = KM_LEAF_SIZE * first_lane(leaves);
        KM_UNROLL
        for (int i = 0; i < KM_LEAF_SIZE; i++) {
            const uint8_t *at = cluster->corners[first + i];
            quad a = quad_load(&vertices[at[0]]), b = quad_load(&vertices[at[1]]),
                 c = quad_load(&vertices[at[2]]);
            quad overlaps = quad_and(quad_less_equal(quad_min(quad_min(a, b), c), max),
                                     quad_less_equal(min, quad_max(quad_max(a, b), c)));
            found |= (uint32_t)((quad_bits(overlaps) & 7) == 7) << (first + i);
        }
    }
    return found & UINT32_MAX >> (KM_CLUSTER_SIZE - cluster->count);
}

// Returns a bit for each of four triangles that is surely outside a sphere. The lower bound on
// distance combines the centre's height over the plane with its distance beyond the furthest edge.
// Slivers are never culled, since their planes are inexact.
static unsigned outside_sphere(const km_cluster *cluster, uint32_t first,
                               const km_bounding_sphere *sphere) {
    const vec3 *vertices = cluster_vertices(cluster);
    lanes3 corners[3], edges[3];
    KM_UNROLL
    for (int k = 0; k < 3; k++) {
        quad rows[4];
        for (uint32_t i = 0; i < 4; i++)
            rows[i] =
                quad_sub(quad_load(&vertices[cluster->corners[first + i][k]]), quad_load(sphere));
        quad_transpose(rows);
        corners[k] = (lanes3){rows[0], rows[1], rows[2]};
    }
    for (int k = 0; k < 3; k++)
        edges[k] = lanes3_sub(corners[(k + 1) % 3], corners[k]);
    lanes3 area = lanes3_cross(edges[0], edges[1]);
    quad area_sq = lanes3_dot(area, area), inverse_area_sq = lanes_inverse_or_zero(area_sq),
         edge_distance_sq = quad_splat(0), longest_sq = edge_distance_sq;
    KM_UNROLL
    for (int k = 0; k < 3; k++) {
        quad out = quad_min(lanes3_dot(lanes3_cross(corners[k], edges[k]), area), quad_splat(0)),
             length_sq = lanes3_dot(edges[k], edges[k]);
        edge_distance_sq = quad_max(quad_div(quad_mul(quad_mul(out, inverse_area_sq), out),
                                             quad_max(length_sq, quad_splat(1e-30f))),
                                    edge_distance_sq);
        longest_sq = quad_max(longest_sq, length_sq);
    }
    quad height = lanes3_dot(corners[0], area),
         distance_sq = quad_add_mul(edge_distance_sq, quad_mul(height, inverse_area_sq), height);
    quad limit = quad_add_mul(quad_splat(KM_SPHERE_CULL_RADIUS_SQ_SCALE * squaref(sphere->radius)),
                              longest_sq, quad_splat(KM_SPHERE_CULL_EDGE_SQ_SCALE));
    return quad_bits(quad_and(
        quad_less(limit, distance_sq),
        quad_less(
            quad_mul(quad_mul(longest_sq, quad_splat(KM_SPHERE_CULL_SLIVER_RATIO_SQ)), longest_sq),
            area_sq)));
}

void km_triangle_tree_visit_clusters(const km_triangle_tree *tree, aabb box,
                                     km_cluster_visitor *visit, void *context) {
    const quad min = quad_of(box.min), max = quad_of(box.max);
    uint32_t stack[KM_TREE_STACK], count = 0;
    for (uint32_t child = 0;;) {
        if (tree_is_leaf(child)) {
            const km_cluster *cluster = prefetch_cluster(tree, child);
            const uint32_t hits = overlapping_triangles(cluster, min, max);
            if (hits && !visit(context, cluster, hits))
                return;
        } else {
            const km_triangle_node *node = &tree->nodes[child];
            unsigned hits = overlapping_boxes(&node->boxes, min, max);
            for (; hits & (hits - 1); hits &= hits - 1) {
                KM_ASSERT(count < KM_TREE_STACK);
                stack[count++] = node->child[first_lane(hits)];
            }
            if (hits) {
                child = node->child[first_lane(hits)];
                continue;
            }
        }
        if (count == 0)
            return;
        child = stack[--count];
    }
}

// Passes a cluster's triangles on, one at a time.
typedef struct triangle_visit {
    const km_bounding_sphere *sphere; // or NULL
    const bool *stop;                 // or NULL
    km_triangle_visitor *visit;
    void *context;
} triangle_visit;

static bool visit_triangles(void *context, const km_cluster *cluster, uint32_t hits) {
    const triangle_visit *v = context;
    for (uint32_t left = v->sphere ? hits : 0, first; left; left &= ~(15u << first)) {
        first = (uint32_t)first_lane(left) / KM_LEAF_SIZE * KM_LEAF_SIZE;
        hits &= ~(outside_sphere(cluster, first, v->sphere) << first);
    }
    for (; hits; hits &= hits - 1) {
        km_tree_triangle triangle = cluster_triangle(cluster, (uint32_t)first_lane(hits));
        v->visit(v->context, &triangle);
    }
    return !(v->stop && *v->stop);
}

void km_triangle_tree_visit(const km_triangle_tree *tree, aabb box,
                            const km_bounding_sphere *sphere, km_triangle_visitor *visit,
                            void *context) {
    km_triangle_tree_visit_clusters(tree, box, visit_triangles,
                                    &(triangle_visit){sphere, NULL, visit, context});
}

void km_triangle_tree_visit_until(const km_triangle_tree *tree, aabb box, const bool *stop,
                                  km_triangle_visitor *visit, void *context) {
    if (!*stop)
        km_triangle_tree_visit_clusters(tree, box, visit_triangles,
                                        &(triangle_visit){NULL, stop, visit, context});
}

// Decodes eight boxes, and tests them as traversal_test_boxes does.
static unsigned entered_boxes(const km_quantized_boxes *boxes, const km_traversal *traversal,
                              float max_distance, float entries[KM_NODE_WIDTH]) {
    unsigned hits = 0;
    for (int first = 0; first < KM_NODE_WIDTH; first += 4) {
        km_four_boxes four;
        for (int axis = 0; axis < 3; axis++)
            for (int side = 0; side < 2; side++)
                quad_store(four.sides[side][axis],
                           quad_add_mul(quad_splat(boxes->origin[axis]),
                                        quad_from_bytes(boxes->sides[axis][side] + first),
                                        quad_splat(quantized_step(boxes, axis))));
        hits |= traversal_test_boxes(traversal, &four, max_distance, entries + first) << first;
    }
    return hits & boxes->used;
}

void km_triangle_tree_traverse(const km_triangle_tree *tree, const km_traversal *traversal,
                               const float *max_distance, km_triangle_visitor *visit,
                               void *context) {
    km_traversal_stack stack;
    stack.count = 0;
    for (uint32_t child = 0; child != KM_NONE;) {
        float entries[KM_NODE_WIDTH];
        if (!tree_is_leaf(child)) {
            unsigned hits =
                entered_boxes(&tree->nodes[child].boxes, traversal, *max_distance, entries);
            child = traversal_stack_descend(&stack, hits, tree->nodes[child].child, entries,
                                            *max_distance);
            continue;
        }
        const km_cluster *cluster = prefetch_cluster(tree, child);
        for (unsigned hits = entered_boxes(&cluster->boxes, traversal, *max_distance, entries);
             hits; hits &= hits - 1) {
            uint32_t slot = (uint32_t)first_lane(hits),
                     end = minu(KM_LEAF_SIZE * (slot + 1), cluster->count);
            for (uint32_t i = KM_LEAF_SIZE * slot; i < end && entries[slot] <= *max_distance; i++) {
                km_tree_triangle triangle = cluster_triangle(cluster, i);
                visit(context, &triangle);
            }
        }
        child = traversal_stack_pop(&stack, *max_distance);
    }
}
