#include "geometry/triangle_tree.h"

#include "base/check.h"
#include "geometry/edges.h"
#include "geometry/facet.h"

typedef struct builder {
    km_tree_item *items;
    KM_ARRAY(km_triangle_node) nodes;
    const km_allocator *allocator;
} builder;

// Splitting evenly to the end would leave the lowest nodes with two or three leaves each. So a part
// that fits in one node stays whole, unless there are slots here for all of its leaves.
static int share_out(builder *b, km_range whole, int depth, km_range parts[KM_NODE_WIDTH]) {
    int count = 1, chosen;
    parts[0] = whole;
    while (count < KM_NODE_WIDTH &&
           (chosen = km_range_to_split(parts, count, KM_FEW_ITEMS + 1, UINT32_MAX)) >= 0) {
        km_range halves[2];
        km_split(b->items, parts[chosen], depth, halves);
        parts[chosen] = halves[0];
        parts[count++] = halves[1];
    }
    while ((chosen = km_range_to_split(parts, count, KM_LEAF_SIZE + 1,
                                       (uint32_t)(KM_NODE_WIDTH + 1 - count) * KM_LEAF_SIZE)) >=
           0) {
        km_range part = parts[chosen];
        parts[chosen] = parts[--count];
        km_split_into_leaves(b->items, part, parts + count);
        count += (int)leaves_for(part.count);
    }
    return count;
}

static km_triangle_node node_over(aabb whole, const km_range *parts, int count) {
    km_triangle_node node = {.corner = {whole.min.x, whole.min.y, whole.min.z},
                             .used = (uint8_t)((1 << count) - 1)};
    for (int axis = 0; axis < 3; axis++) {
        float least_step = maxf(v3_at(aabb_size(whole), axis) / 254, 1e-15f);
        node.exponent[axis] = (uint8_t)((float_bits(least_step) >> 23) + 1);
    }
    for (int slot = 0; slot < count; slot++) {
        aabb box = extent_box(parts[slot].box);
        for (int axis = 0; axis < 3; axis++) {
            float high = node_steps_to(&node, axis, v3_at(box.max, axis));
            node.sides[axis][0][slot] = (uint8_t)node_steps_to(&node, axis, v3_at(box.min, axis));
            node.sides[axis][1][slot] = (uint8_t)((int)high + ((float)(int)high < high));
        }
    }
    return node;
}

// Siblings are next to each other, since a walk that wants one often wants another.
static bool build_node(builder *b, uint32_t index, km_range whole, int depth) {
    km_range parts[KM_NODE_WIDTH];
    int count = share_out(b, whole, depth, parts);
    if (!KM_RESERVE_MORE(b->allocator, b->nodes, KM_NODE_WIDTH))
        return false;
    km_triangle_node node = node_over(extent_box(whole.box), parts, count);
    for (int slot = 0; slot < count; slot++)
        node.child[slot] = parts[slot].count > KM_LEAF_SIZE
                               ? b->nodes.count++
                               : tree_leaf(parts[slot].first, parts[slot].count);
    b->nodes.items[index] = node;
    for (int slot = 0; slot < count; slot++)
        if (!tree_is_leaf(node.child[slot]) &&
            !build_node(b, node.child[slot], parts[slot], depth + 1))
            return false;
    return true;
}

static uint32_t list_triangles(const km_soup *soup, km_tree_item *items) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < soup->triangles.count; i++) {
        vec3 corners[3];
        soup_corners(soup, i, corners);
        vec3 sum = v3_add(v3_add(v3_abs(corners[0]), v3_abs(corners[1])), v3_abs(corners[2]));
        if (!corners_repeat(soup->triangles.items[i]) &&
            sum.x + sum.y + sum.z <= 9 * (float)KM_MAX_POSITION)
            items[count++] = tree_item(triangle_bounds(corners), i);
    }
    return count;
}

static km_ray_kernel *widest_kernel(void) {
#ifdef KM_HAVE_AVX2
    if (__builtin_cpu_supports("avx2"))
        return km_cast_ray_avx2;
#endif
    return km_cast_ray_128;
}

static km_triangle_tree *pack(const builder *b, const km_soup *soup, km_range all) {
    km_triangle_tree *tree =
        km_allocate(b->allocator, triangle_tree_size(b->nodes.count, all.count), 1);
    if (!tree)
        return NULL;
    km_tree_triangle *triangles = (km_tree_triangle *)(tree->nodes + b->nodes.count);
    *tree = (km_triangle_tree){
        widest_kernel(), soup->vertices.items,
        triangles,       all.count > 0 ? extent_box(all.box) : (aabb){VEC3_ZERO, VEC3_ZERO},
        all.count,       b->nodes.count};
    memcpy(tree->nodes, b->nodes.items, b->nodes.count * sizeof(km_triangle_node));
    for (uint32_t i = 0; i < all.count; i++) {
        uint32_t source = tree_item_id(&b->items[i]);
        const uint32_t *at = soup->triangles.items[source].index;
        triangles[i] = (km_tree_triangle){{at[0], at[1], at[2]}, source};
    }
    memset(triangles + all.count, 0, KM_LEAF_SIZE * sizeof(km_tree_triangle));
    return tree;
}

km_triangle_tree *km_triangle_tree_build(const km_soup *soup, const km_allocator *allocator) {
    builder b = {KM_ALLOCATE(allocator, km_tree_item, soup->triangles.count),
                 .allocator = allocator};
    km_triangle_tree *tree = NULL;
    if (b.items && KM_RESERVE(allocator, b.nodes, soup->triangles.count / 24 + 1)) {
        km_range all = km_range_of(b.items, 0, list_triangles(soup, b.items));
        KM_PUSH(b.nodes) = (km_triangle_node){.exponent = {127, 127, 127}};
        if (all.count == 0 || build_node(&b, 0, all, 0))
            tree = pack(&b, soup, all);
    }
    km_free(allocator, b.items);
    km_free(allocator, b.nodes.items);
    return tree;
}

static unsigned cross_node(const km_triangle_node *node, const km_course *course, float reach,
                           float entries[KM_NODE_WIDTH]) {
    unsigned hits = 0;
    for (int first = 0; first < KM_NODE_WIDTH; first += 4) {
        quad sides[2][3];
        for (int axis = 0; axis < 3; axis++)
            for (int side = 0; side < 2; side++)
                sides[side][axis] = quad_add_mul(quad_splat(node->corner[axis]),
                                                 quad_from_bytes(node->sides[axis][side] + first),
                                                 quad_splat(node_step(node, axis)));
        hits |= course_cross(course, sides[0], sides[1], reach, entries + first) << first;
    }
    return hits & node->used;
}

void km_triangle_tree_follow(const km_triangle_tree *tree, const km_course *course,
                             const float *reach, void (*visit)(void *context, uint32_t index),
                             void *context) {
    km_waiting waiting;
    waiting.count = 0;
    for (uint32_t child = 0; child != KM_NONE;) {
        if (tree_is_leaf(child)) {
            for (uint32_t i = 0; i < tree_leaf_count(child); i++)
                visit(context, tree_leaf_first(child) + i);
            child = waiting_take(&waiting, *reach);
        } else {
            float entries[KM_NODE_WIDTH];
            unsigned hits = cross_node(&tree->nodes[child], course, *reach, entries);
            child = waiting_choose(&waiting, hits, tree->nodes[child].child, entries, *reach);
        }
    }
}
