// Builds a triangle BVH from the top down by the SAH. The subtrees under the root are built in
// parallel, or a slice at a time, and then packed into one allocation.
#include "geometry/bvh/triangle_tree_build.h"

#include "base/tuning.h"
#include "geometry/bvh/ray_kernel.h"
#include "geometry/bvh/triangle_tree_validate.h"

enum { MAX_CLUSTER_VERTICES = 3 * KM_CLUSTER_SIZE, TABLE_SIZE = 256 };

// Clusters vary in size, and each takes a whole number of these.
typedef struct cluster_unit {
    _Alignas(KM_CLUSTER_ALIGNMENT) char bytes[KM_CLUSTER_ALIGNMENT];
} cluster_unit;

// One subtree while it is built, with links that are relative to its own arrays.
typedef struct builder {
    const km_soup *soup;
    const km_allocator *allocator;
    km_tree_item *items;
    KM_ARRAY(km_triangle_node) nodes;
    KM_ARRAY(cluster_unit) clusters;
    km_indices leaves;
    uint32_t triangle_count;
    bool for_refitting;
} builder;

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
static bool build_cluster(builder *b, km_item_range whole, uint32_t *leaf) {
    const size_t max_size = sizeof(km_cluster) + KM_CLUSTER_SIZE * (3 + sizeof(uint32_t)) +
                            (MAX_CLUSTER_VERTICES + 3) * sizeof(vec3);
    if (!KM_RESERVE_MORE(b->allocator, b->clusters, max_size / sizeof(cluster_unit) + 1) ||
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
    memset(table.vertices + table.count, 0, sizeof(cluster_unit));

    KM_PUSH(b->leaves) = *leaf = KM_TREE_LEAF | b->clusters.count;
    size_t size = (size_t)((char *)(table.vertices + table.count) - (char *)cluster);
    b->clusters.count += (uint32_t)((size - 1) / sizeof(cluster_unit) + 1);
    b->triangle_count += whole.count;
    return true;
}

// A node whose items are being shared out among its children.
typedef struct partition {
    km_item_range whole, parts[KM_NODE_WIDTH];
    int count, depth;
} partition;

static partition partition_of(km_item_range whole, int depth) {
    return (partition){whole, {whole}, 1, depth};
}

// Splits one more of a node's parts, and returns how many items that had, or 0 if none is to be
// split. Splitting evenly to the end would leave the lowest nodes with two or three clusters each.
// So a part that one node can hold stays whole, unless there are slots here for all of its
// clusters.
static uint32_t split_next(builder *b, partition *p) {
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

static void split_all(builder *b, partition *p) {
    while (split_next(b, p) > 0)
        continue;
}

// Fills in node `index` from its finished partition, and gives each child that is too large for a
// cluster a node. Siblings are stored together, since a traversal that wants one often wants
// another.
static bool open_node(builder *b, uint32_t index, const partition *p) {
    if (!KM_RESERVE_MORE(b->allocator, b->nodes, KM_NODE_WIDTH))
        return false;
    km_triangle_node *node = &b->nodes.items[index];
    *node = (km_triangle_node){
        km_quantize_boxes(quad_aabb_to_aabb(p->whole.box), p->parts, (uint32_t)p->count), {0}};
    for (int slot = 0; slot < p->count; slot++)
        node->child[slot] = p->parts[slot].count > KM_CLUSTER_SIZE ? b->nodes.count++ : KM_NONE;
    return true;
}

static bool build_node(builder *b, uint32_t index, km_item_range whole, int depth);

static bool build_child(builder *b, uint32_t index, const partition *p, int slot) {
    uint32_t *child = &b->nodes.items[index].child[slot];
    return *child == KM_NONE ? build_cluster(b, p->parts[slot], child)
                             : build_node(b, *child, p->parts[slot], p->depth + 1);
}

// Builds the subtree over a range into node `index`; false if there is no memory.
static bool build_node(builder *b, uint32_t index, km_item_range whole, int depth) {
    partition p = partition_of(whole, depth);
    split_all(b, &p);
    bool built = open_node(b, index, &p);
    for (int slot = 0; built && slot < p.count; slot++)
        built = build_child(b, index, &p, slot);
    return built;
}

// Appends an item for each usable triangle from `first` up to `end`, and returns their new count.
static uint32_t list_usable_triangles(const builder *b, uint32_t first, uint32_t end,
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
    if (__builtin_cpu_supports("avx2"))
        return km_cast_ray_avx2;
#endif
    return km_cast_ray_128;
}

static void free_builder(const builder *b) {
    km_free(b->allocator, b->nodes.items);
    km_free(b->allocator, b->clusters.items);
    km_free(b->allocator, b->leaves.items);
}

// The root's children, each with its own builder so that threads can build them at once.
typedef struct subtrees {
    partition root;
    builder builders[KM_NODE_WIDTH];
    uint32_t roots[KM_NODE_WIDTH]; // KM_NONE if there was no memory
} subtrees;

static subtrees subtrees_over(const builder *b, uint32_t item_count) {
    subtrees s = {.root = partition_of(km_item_range_of(b->items, 0, item_count), 0)};
    s.root.count = item_count > 0;
    for (int i = 0; i < KM_NODE_WIDTH; i++)
        s.builders[i] = *b;
    return s;
}

static bool reserve_subtree(builder *b, km_item_range range) {
    return KM_RESERVE(b->allocator, b->clusters, range.count / 2 + 64) &&
           KM_EXTEND(b->allocator, b->nodes, 1);
}

static void build_subtrees(void *context, uint32_t first, uint32_t end) {
    subtrees *s = context;
    for (uint32_t i = first; i < end; i++) {
        builder *b = &s->builders[i];
        km_item_range range = s->root.parts[i];
        bool leaf = range.count <= KM_CLUSTER_SIZE;
        bool built = leaf ? build_cluster(b, range, &s->roots[i])
                          : reserve_subtree(b, range) && build_node(b, 0, range, 1);
        s->roots[i] = built ? s->roots[i] : KM_NONE;
    }
}

static void free_subtrees(const subtrees *s) {
    for (int i = 0; i < KM_NODE_WIDTH; i++)
        free_builder(&s->builders[i]);
}

// Where a subtree starts in each of the packed tree's arrays.
typedef struct cursor {
    uint32_t node, unit, leaf, triangle;
} cursor;

static const cursor FIRST_SUBTREE = {.node = 1};

// Converts a child from its subtree's numbering to the packed tree's.
static uint32_t relocate(uint32_t child, cursor at) {
    return child + (tree_is_leaf(child) ? at.unit : at.node);
}

static cursor advance(cursor at, const builder *b) {
    return (cursor){at.node + b->nodes.count, at.unit + b->clusters.count,
                    at.leaf + b->leaves.count, at.triangle + b->triangle_count};
}

// Copies the subtree in one of the root's slots, and returns where the next starts.
static cursor copy_subtree(km_triangle_tree *tree, const subtrees *s, int index, cursor at) {
    const builder *b = &s->builders[index];
    tree->nodes[0].child[index] = relocate(s->roots[index], at);
    for (uint32_t i = 0; i < b->nodes.count; i++) {
        km_triangle_node *node = &tree->nodes[at.node + i];
        *node = b->nodes.items[i];
        for (int slot = 0; node->boxes.used >> slot & 1; slot++)
            node->child[slot] = relocate(node->child[slot], at);
    }
    memcpy((cluster_unit *)tree->clusters + at.unit, b->clusters.items,
           b->clusters.count * sizeof(cluster_unit));
    for (uint32_t i = 0; i < b->leaves.count; i++) {
        uint32_t leaf = ((uint32_t *)tree->leaves)[at.leaf + i] = relocate(b->leaves.items[i], at);
        km_cluster *cluster = (km_cluster *)tree_cluster(tree, leaf);
        cluster->first += at.triangle;
        cluster->number += at.leaf;
    }
    return advance(at, b);
}

// Allocates a tree with its root, and room for the subtrees end to end. NULL if there is no memory,
// now or for any subtree.
static km_triangle_tree *allocate_tree(const subtrees *s, const km_allocator *allocator) {
    const partition *root = &s->root;
    const aabb bounds =
        root->count > 0 ? quad_aabb_to_aabb(root->whole.box) : (aabb){VEC3_ZERO, VEC3_ZERO};
    cursor end = FIRST_SUBTREE;
    for (int i = 0; i < root->count; i++) {
        if (s->roots[i] == KM_NONE)
            return NULL;
        end = advance(end, &s->builders[i]);
    }
    size_t nodes_size = end.node * sizeof(km_triangle_node),
           clusters_size = end.unit * sizeof(cluster_unit);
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
    builder root = {soup, allocator, KM_ALLOCATE(allocator, km_tree_item, soup->triangles.count),
                    .for_refitting = for_refitting};
    if (!root.items)
        return NULL;
    subtrees s = subtrees_over(&root, list_usable_triangles(&root, 0, soup->triangles.count, 0));
    split_all(&root, &s.root);
    km_run_parallel_for(s.root.whole.count >= KM_LARGE_TREE ? tasks : NULL, (uint32_t)s.root.count,
                        1, build_subtrees, &s);
    km_triangle_tree *tree = allocate_tree(&s, allocator);
    cursor at = FIRST_SUBTREE;
    for (int i = 0; tree && i < s.root.count; i++)
        at = copy_subtree(tree, &s, i, at);
    free_subtrees(&s);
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

// A node of a subtree that a job has begun: it is being split, or its children are being built.
typedef struct open_partition {
    partition partition;
    uint32_t node;
    int next_slot; // -1 while it is being split
} open_partition;

struct km_tree_job {
    km_soup soup; // a copy of the caller's, whose arrays it borrows
    builder root;
    uint32_t listed, item_count; // the triangles looked at, and those of them that are usable
    subtrees subtrees;
    int built, copied; // how many subtrees are
    KM_ARRAY(open_partition) stack;
    km_triangle_tree *tree;
    cursor at;
    bool failed;
};

km_tree_job *km_tree_job_create(const km_soup *soup, const km_allocator *allocator) {
    km_tree_job *job = KM_NEW(allocator, km_tree_job);
    if (!job)
        return NULL;
    job->soup = *soup;
    job->root = (builder){&job->soup, allocator,
                          KM_ALLOCATE(allocator, km_tree_item, soup->triangles.count),
                          .for_refitting = false};
    job->subtrees = subtrees_over(&job->root, 0);
    job->at = FIRST_SUBTREE;
    job->failed = !job->root.items;
    return job;
}

void km_tree_job_destroy(km_tree_job *job) {
    if (!job)
        return;
    const km_allocator *allocator = job->root.allocator;
    free_subtrees(&job->subtrees);
    km_free(allocator, job->root.items);
    km_free(allocator, job->stack.items);
    km_free(allocator, job->tree);
    km_free(allocator, job);
}

// Each of these does one piece of a job, and returns its cost in passes over an item.

static uint32_t list_some(km_tree_job *job) {
    const uint32_t total = job->soup.triangles.count, first = job->listed;
    job->listed = minu(first + KM_TREE_JOB_PIECE, total);
    job->item_count = list_usable_triangles(&job->root, first, job->listed, job->item_count);
    if (job->listed < total)
        return KM_TREE_JOB_PIECE;
    job->subtrees = subtrees_over(&job->root, job->item_count);
    return total;
}

static uint32_t push_node(km_tree_job *job, uint32_t node, km_item_range range, int depth) {
    job->failed |= !KM_RESERVE_MORE(job->root.allocator, job->stack, 1);
    if (!job->failed)
        KM_PUSH(job->stack) = (open_partition){partition_of(range, depth), node, -1};
    return 0;
}

static uint32_t begin_subtree(km_tree_job *job) {
    const km_item_range range = job->subtrees.root.parts[job->built];
    if (range.count > KM_TREE_JOB_PIECE) {
        job->failed = !reserve_subtree(&job->subtrees.builders[job->built], range);
        return push_node(job, 0, range, 1);
    }
    build_subtrees(&job->subtrees, (uint32_t)job->built, (uint32_t)job->built + 1);
    job->built++;
    return range.count * KM_TREE_JOB_PASSES;
}

static uint32_t continue_subtree(km_tree_job *job) {
    builder *b = &job->subtrees.builders[job->built];
    open_partition *top = &job->stack.items[job->stack.count - 1];
    const partition *p = &top->partition;
    if (top->next_slot < 0) {
        const uint32_t split = split_next(b, &top->partition);
        if (split == 0) {
            job->failed = !open_node(b, top->node, p);
            top->next_slot = 0;
        }
        return split;
    }
    if (top->next_slot == p->count) {
        job->built += --job->stack.count == 0;
        return 0;
    }
    const int slot = top->next_slot++;
    if (p->parts[slot].count > KM_TREE_JOB_PIECE)
        return push_node(job, b->nodes.items[top->node].child[slot], p->parts[slot], p->depth + 1);
    job->failed = !build_child(b, top->node, p, slot);
    return p->parts[slot].count * KM_TREE_JOB_PASSES;
}

static uint32_t pack_some(km_tree_job *job) {
    if (!job->tree) {
        km_free(job->root.allocator, job->root.items);
        job->root.items = NULL;
        job->tree = allocate_tree(&job->subtrees, job->root.allocator);
        job->failed = !job->tree;
        return 0;
    }
    job->at = copy_subtree(job->tree, &job->subtrees, job->copied, job->at);
    return job->subtrees.root.parts[job->copied++].count;
}

static uint32_t do_piece(km_tree_job *job) {
    if (job->listed < job->soup.triangles.count)
        return list_some(job);
    if (job->stack.count > 0)
        return continue_subtree(job);
    const uint32_t split = job->built == 0 ? split_next(&job->root, &job->subtrees.root) : 0;
    if (split > 0)
        return split;
    return job->built < job->subtrees.root.count ? begin_subtree(job) : pack_some(job);
}

bool km_tree_job_continue(km_tree_job *job, int64_t *work, km_triangle_tree **tree) {
    *tree = NULL;
    while (!job->failed && !(job->tree && job->copied == job->subtrees.root.count)) {
        if (*work <= 0)
            return false;
        *work -= do_piece(job) / KM_TREE_JOB_PASSES;
    }
    if (!job->failed) {
        KM_VALIDATE(km_validate_triangle_tree(job->tree, &job->soup));
        KM_SWAP(*tree, job->tree);
    }
    return true;
}
