// Builds a triangle BVH from the top down by the SAH. The subtrees under the root are built in
// parallel, and then packed into one allocation.
#include "geometry/bvh/triangle_tree_build.h"

#include "base/hot.h"
#include "base/tuning.h"
#include "geometry/bvh/ray_kernel.h"
#include "geometry/bvh/subtree_builder.h"
#include "geometry/bvh/triangle_tree_validate.h"

enum { MAX_CLUSTER_VERTICES = 3 * KM_CLUSTER_SIZE, TABLE_SIZE = 256 };

km_quantized_boxes km_quantize_boxes(aabb whole, const km_item_range *parts, uint32_t count) {
    km_quantized_boxes boxes = {.origin = {whole.min.x, whole.min.y, whole.min.z},
                                .used = (uint8_t)((1 << count) - 1)};
    for (int axis = 0; axis < 3; axis++) {
        float min_step = maxf(v3_at(aabb_size(whole), axis) / 254, 1e-15f);
        boxes.exponent[axis] = (uint8_t)((float_bits(min_step) >> 23) + 1);
    }
    for (uint32_t slot = 0; slot < count; slot++) {
        aabb box = quad_aabb_to_aabb(parts[slot].box);
        for (int axis = 0; axis < 3; axis++) {
            float high = quantize(&boxes, axis, v3_at(box.max, axis));
            boxes.sides[axis][0][slot] = (uint8_t)quantize(&boxes, axis, v3_at(box.min, axis));
            boxes.sides[axis][1][slot] = (uint8_t)((int)high + ((float)(int)high < high));
        }
    }
    return boxes;
}

// A hash table of a cluster's vertices by position, so that a mesh that shares no vertices makes a
// tree no larger. Vertices with different keys are kept apart even so.
typedef struct vertex_table {
    uint32_t keys[MAX_CLUSTER_VERTICES];
    vec3 *vertices;
    uint8_t count;
    uint8_t slots[TABLE_SIZE]; // each a vertex's index plus one, or 0 if empty
} vertex_table;

// Finds or adds a vertex, and returns its index in the cluster.
static uint8_t vertex_index(vertex_table *table, vec3 v, uint32_t key) {
    uint32_t hash = float_bits(v.x) * 0x9E3779B1u + float_bits(v.y) * 0x85EBCA6Bu +
                    float_bits(v.z) * 0xC2B2AE35u;
    uint8_t slot = (uint8_t)(hash >> 24);
    for (; table->slots[slot]; slot++) {
        vec3 other = table->vertices[table->slots[slot] - 1];
        if (other.x == v.x && other.y == v.y && other.z == v.z &&
            table->keys[table->slots[slot] - 1] == key)
            return (uint8_t)(table->slots[slot] - 1);
    }
    KM_ASSERT(table->count < MAX_CLUSTER_VERTICES);
    table->vertices[table->count] = v;
    table->keys[table->count] = key;
    table->slots[slot] = ++table->count;
    return (uint8_t)(table->count - 1);
}

// Appends a cluster of the range's triangles, and sets `leaf` to it. False if there is no memory.
static bool build_cluster(km_subtree_builder *b, km_item_range whole, uint32_t *leaf) {
    const size_t max_size = sizeof(km_cluster) + KM_CLUSTER_SIZE * (3 + sizeof(uint32_t)) +
                            (MAX_CLUSTER_VERTICES + 3) * sizeof(vec3);
    if (!KM_RESERVE_MORE(b->allocator, b->clusters, max_size / sizeof(km_cluster_unit) + 1) ||
        !KM_RESERVE_MORE(b->allocator, b->leaves, 1))
        return false;
    km_item_range leaves[KM_NODE_WIDTH];
    km_split_into_leaves(b->items, whole, leaves);
    km_cluster *cluster = (km_cluster *)&b->clusters.items[b->clusters.count];
    *cluster = (km_cluster){
        km_quantize_boxes(quad_aabb_to_aabb(whole.box), leaves, leaves_for(whole.count)),
        b->triangle_count, b->leaves.count, (uint16_t)whole.count, 0};
    memset(cluster->corners, 0, sizeof(cluster->corners[0]) * KM_CLUSTER_SIZE);

    uint32_t *sources = (uint32_t *)cluster_sources(cluster);
    vertex_table table = {.vertices = (vec3 *)cluster_vertices(cluster)};
    for (uint32_t i = 0; i < whole.count; i++) {
        vec3 corners[3];
        sources[i] = tree_item_id(&b->items[whole.first + i]);
        soup_corners(b->soup, sources[i], corners);
        for (int k = 0; k < 3; k++)
            cluster->corners[i][k] =
                vertex_index(&table, corners[k],
                             b->for_refitting ? b->soup->triangles.items[sources[i]].index[k] : 0);
    }
    cluster->vertex_count = table.count;
    memset(table.vertices + table.count, 0, sizeof(km_cluster_unit));

    KM_PUSH(b->leaves) = *leaf = KM_TREE_LEAF | b->clusters.count;
    size_t size = (size_t)((char *)(table.vertices + table.count) - (char *)cluster);
    b->clusters.count += (uint32_t)((size - 1) / sizeof(km_cluster_unit) + 1);
    b->triangle_count += whole.count;
    return true;
}

km_partition km_partition_of(km_item_range whole, int depth) {
    return (km_partition){whole, {whole}, 1, depth};
}

uint32_t km_split_next_part(km_subtree_builder *b, km_partition *p) {
    int chosen =
        p->count < KM_NODE_WIDTH
            ? km_range_to_split(p->parts, p->count, KM_NODE_WIDTH * KM_CLUSTER_SIZE, UINT32_MAX)
            : -1;
    if (chosen < 0)
        chosen = km_range_to_split(p->parts, p->count, KM_CLUSTER_SIZE,
                                   (uint32_t)(KM_NODE_WIDTH + 1 - p->count) * KM_CLUSTER_SIZE);
    if (chosen < 0)
        return 0;
    KM_ASSERT(p->count < KM_NODE_WIDTH);
    km_item_range halves[2];
    km_split_range(b->items, p->parts[chosen], KM_CLUSTER_SIZE, p->depth, halves);
    p->parts[chosen] = halves[0];
    p->parts[p->count++] = halves[1];
    return halves[0].count + halves[1].count;
}

static void split_all(km_subtree_builder *b, km_partition *p) {
    while (km_split_next_part(b, p) > 0)
        continue;
}

bool km_open_tree_node(km_subtree_builder *b, uint32_t index, const km_partition *p) {
    if (!KM_RESERVE_MORE(b->allocator, b->nodes, KM_NODE_WIDTH))
        return false;
    km_triangle_node *node = &b->nodes.items[index];
    *node = (km_triangle_node){
        km_quantize_boxes(quad_aabb_to_aabb(p->whole.box), p->parts, (uint32_t)p->count), {0}};
    for (int slot = 0; slot < p->count; slot++)
        node->child[slot] = p->parts[slot].count > KM_CLUSTER_SIZE ? b->nodes.count++ : KM_NONE;
    return true;
}

static bool build_node(km_subtree_builder *b, uint32_t index, km_item_range whole, int depth);

bool km_build_tree_child(km_subtree_builder *b, uint32_t index, const km_partition *p, int slot) {
    uint32_t *child = &b->nodes.items[index].child[slot];
    return *child == KM_NONE ? build_cluster(b, p->parts[slot], child)
                             : build_node(b, *child, p->parts[slot], p->depth + 1);
}

// Builds the subtree over a range into node `index`; false if there is no memory.
static bool build_node(km_subtree_builder *b, uint32_t index, km_item_range whole, int depth) {
    km_partition p = km_partition_of(whole, depth);
    split_all(b, &p);
    bool built = km_open_tree_node(b, index, &p);
    for (int slot = 0; built && slot < p.count; slot++)
        built = km_build_tree_child(b, index, &p, slot);
    return built;
}

uint32_t km_list_usable_triangles(const km_subtree_builder *b, uint32_t first, uint32_t end,
                                  uint32_t count) {
    for (uint32_t i = first; i < end; i++) {
        vec3 corners[3];
        soup_corners(b->soup, i, corners);
        if (triangle_is_usable(b->soup->triangles.items[i], corners))
            b->items[count++] = tree_item(triangle_bounds(corners), i);
    }
    return count;
}

static km_ray_kernel *widest_kernel(void) {
#ifdef KM_HAVE_AVX2
    if (cpu_has_avx2())
        return km_cast_ray_avx2;
#endif
    return km_cast_ray_128;
}

static void free_builder(const km_subtree_builder *b) {
    km_free(b->allocator, b->nodes.items);
    km_free(b->allocator, b->clusters.items);
    km_free(b->allocator, b->leaves.items);
}

km_subtrees km_subtrees_over(const km_subtree_builder *b, uint32_t item_count) {
    km_subtrees s = {.root = km_partition_of(km_item_range_of(b->items, 0, item_count), 0)};
    s.root.count = item_count > 0;
    for (int i = 0; i < KM_NODE_WIDTH; i++)
        s.builders[i] = *b;
    return s;
}

bool km_reserve_subtree(km_subtree_builder *b, km_item_range range) {
    return KM_RESERVE(b->allocator, b->clusters, range.count / 2 + 64) &&
           KM_EXTEND(b->allocator, b->nodes, 1);
}

void km_build_subtrees(void *context, uint32_t first, uint32_t end) {
    km_subtrees *s = context;
    for (uint32_t i = first; i < end; i++) {
        km_subtree_builder *b = &s->builders[i];
        km_item_range range = s->root.parts[i];
        bool leaf = range.count <= KM_CLUSTER_SIZE;
        bool built = leaf ? build_cluster(b, range, &s->roots[i])
                          : km_reserve_subtree(b, range) && build_node(b, 0, range, 1);
        s->roots[i] = built ? s->roots[i] : KM_NONE;
    }
}

void km_free_subtrees(const km_subtrees *s) {
    for (int i = 0; i < KM_NODE_WIDTH; i++)
        free_builder(&s->builders[i]);
}

// Converts a child from its subtree's numbering to the packed tree's.
static uint32_t relocate(uint32_t child, km_subtree_start at) {
    return child + (tree_is_leaf(child) ? at.unit : at.node);
}

static km_subtree_start advance(km_subtree_start at, const km_subtree_builder *b) {
    return (km_subtree_start){at.node + b->nodes.count, at.unit + b->clusters.count,
                              at.leaf + b->leaves.count, at.triangle + b->triangle_count};
}

km_subtree_start km_copy_subtree(km_triangle_tree *tree, const km_subtrees *s, int index,
                                 km_subtree_start at) {
    const km_subtree_builder *b = &s->builders[index];
    tree->nodes[0].child[index] = relocate(s->roots[index], at);
    for (uint32_t i = 0; i < b->nodes.count; i++) {
        km_triangle_node *node = &tree->nodes[at.node + i];
        *node = b->nodes.items[i];
        for (int slot = 0; node->boxes.used >> slot & 1; slot++)
            node->child[slot] = relocate(node->child[slot], at);
    }
    memcpy((km_cluster_unit *)tree->clusters + at.unit, b->clusters.items,
           b->clusters.count * sizeof(km_cluster_unit));
    for (uint32_t i = 0; i < b->leaves.count; i++) {
        uint32_t leaf = ((uint32_t *)tree->leaves)[at.leaf + i] = relocate(b->leaves.items[i], at);
        km_cluster *cluster = (km_cluster *)tree_cluster(tree, leaf);
        cluster->first += at.triangle;
        cluster->number += at.leaf;
    }
    return advance(at, b);
}

km_triangle_tree *km_allocate_tree(const km_subtrees *s, const km_allocator *allocator) {
    const km_partition *root = &s->root;
    const aabb bounds =
        root->count > 0 ? quad_aabb_to_aabb(root->whole.box) : (aabb){VEC3_ZERO, VEC3_ZERO};
    km_subtree_start end = KM_FIRST_SUBTREE;
    for (int i = 0; i < root->count; i++) {
        if (s->roots[i] == KM_NONE)
            return NULL;
        end = advance(end, &s->builders[i]);
    }
    size_t nodes_size = end.node * sizeof(km_triangle_node),
           clusters_size = end.unit * sizeof(km_cluster_unit);
    size_t size =
        sizeof(km_triangle_tree) + nodes_size + clusters_size + end.leaf * sizeof(uint32_t);
    km_triangle_tree *tree = km_allocate(allocator, size, 1);
    if (!tree)
        return NULL;
    char *clusters = (char *)tree->nodes + nodes_size;
    *tree = (km_triangle_tree){widest_kernel(),
                               clusters,
                               size,
                               bounds,
                               end.triangle,
                               end.leaf,
                               (const uint32_t *)(clusters + clusters_size)};
    tree->nodes[0] =
        (km_triangle_node){km_quantize_boxes(bounds, root->parts, (uint32_t)root->count), {0}};
    return tree;
}

static km_triangle_tree *build(const km_soup *soup, const km_tasks *tasks,
                               const km_allocator *allocator, bool for_refitting) {
    km_subtree_builder root = {soup, allocator,
                               KM_ALLOCATE(allocator, km_tree_item, soup->triangles.count),
                               .for_refitting = for_refitting};
    if (!root.items)
        return NULL;
    km_subtrees s =
        km_subtrees_over(&root, km_list_usable_triangles(&root, 0, soup->triangles.count, 0));
    split_all(&root, &s.root);
    km_run_parallel_for(s.root.whole.count >= KM_LARGE_TREE ? tasks : NULL, (uint32_t)s.root.count,
                        1, km_build_subtrees, &s);
    km_triangle_tree *tree = km_allocate_tree(&s, allocator);
    km_subtree_start at = KM_FIRST_SUBTREE;
    for (int i = 0; tree && i < s.root.count; i++)
        at = km_copy_subtree(tree, &s, i, at);
    km_free_subtrees(&s);
    km_free(allocator, root.items);
    if (tree)
        KM_VALIDATE(km_validate_triangle_tree(tree, soup));
    return tree;
}

km_triangle_tree *km_triangle_tree_build(const km_soup *soup, const km_tasks *tasks,
                                         const km_allocator *allocator) {
    return build(soup, tasks, allocator, false);
}

km_triangle_tree *km_triangle_tree_build_for_refitting(const km_soup *soup,
                                                       const km_allocator *allocator) {
    return build(soup, NULL, allocator, true);
}
