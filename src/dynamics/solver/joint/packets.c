// Sorts a forest's islands by their form, and each packet's nodes by level and by their rows. Like
// islands, such as a crowd of ragdolls, so end up side by side, each keeping to one lane.
#include "dynamics/solver/joint/packets.h"

#include "base/hash.h"
#include "base/hot.h"
#include "base/sort.h"

// A node's sort key is whether it is in a tree, its level, a hash of its rows, and its place.
enum { PLACE_BITS = 26, HASH_BITS = 11, LEVEL_BITS = 26 };

// An island's is the iterations that its loops get, a hash of its form, and its vertex.
enum { FORM_BITS = 26 };

static uint64_t rows_of(const km_joint_forest *forest, const km_joint_node *node, uint32_t joint) {
    const km_joint_link *link = &forest->links.items[node->joints[joint]];
    km_axis_masks masks = link->masks;
    uint64_t bits;
    masks.swing_axes |= link->pinned ? 8 : 0;
    memcpy(&bits, &masks, sizeof(bits));
    return bits;
}

static uint64_t hash_rows(const km_joint_forest *forest, const km_joint_node *node, uint64_t hash) {
    for (uint32_t joint = 0; joint < node->joint_count; joint++)
        hash = hash_mix(hash, rows_of(forest, node, joint));
    return hash;
}

static bool can_share_batch(const km_joint_forest *forest, const km_joint_node *a,
                            const km_joint_node *b) {
    bool same =
        a->level == b->level && a->in_tree == b->in_tree && a->joint_count == b->joint_count;
    for (uint32_t joint = 0; same && joint < a->joint_count; joint++)
        same = rows_of(forest, a, joint) == rows_of(forest, b, joint);
    return same;
}

// A loop node's level is the lowest colour that is free at both its bodies, or else one of its own.
static void color_loop(km_joint_forest *forest, uint32_t index) {
    km_joint_node *node = &forest->nodes.items[index];
    node->level = take_color(&forest->vertices.items[node->vertices[0]].colors,
                             &forest->vertices.items[node->vertices[1]].colors);
    node->level += node->level == KM_COLORS ? index : 0;
}

static void list_in_island(km_joint_forest *forest, uint32_t index) {
    km_joint_node *node = &forest->nodes.items[index];
    km_joint_vertex *vertices = forest->vertices.items,
                    *island = &vertices[joint_island_of(vertices, node->vertices[0])];
    node->next_in_island = island->first_node;
    island->first_node = index;
}

// The iterations that an island's loops get: enough to be exact if they have few rows, and
// otherwise a power of two that is within the budget.
static uint32_t loop_iterations(const km_joint_forest *forest, uint32_t island) {
    uint32_t rows = 0, nodes = 0, index = forest->vertices.items[island].first_node;
    for (; index != KM_NONE; index = forest->nodes.items[index].next_in_island, nodes++)
        rows += forest->nodes.items[index].in_tree ? 0 : forest->nodes.items[index].row_count;
    if (2 * rows <= KM_EXACT_LOOP_ITERATIONS)
        return rows > 0 ? KM_EXACT_LOOP_ITERATIONS : 0;
    uint32_t iterations = KM_EXACT_LOOP_ITERATIONS / 2;
    while ((uint64_t)iterations * nodes > KM_LOOP_BUDGET)
        iterations /= 2;
    return iterations;
}

static uint32_t iterations_in_key(uint64_t island_key) {
    return (uint32_t)(island_key >> 32) >> FORM_BITS;
}

static void sort_islands(km_joint_forest *forest) {
    for (uint32_t i = forest->nodes.count; i-- > 0;)
        if (!forest->nodes.items[i].in_tree) {
            color_loop(forest, i);
            list_in_island(forest, i);
        }
    for (uint32_t i = forest->order.count; i-- > 0;)
        list_in_island(forest, forest->order.items[i]);
    forest->islands.count = 0;
    for (uint32_t vertex = 0; vertex < forest->vertices.count; vertex++) {
        uint64_t hash = 0;
        uint32_t index = forest->vertices.items[vertex].first_node;
        if (index == KM_NONE)
            continue;
        for (; index != KM_NONE; index = forest->nodes.items[index].next_in_island)
            hash = hash_rows(forest, &forest->nodes.items[index],
                             hash_mix(hash, forest->nodes.items[index].level));
        KM_PUSH(forest->islands) = key_of(loop_iterations(forest, vertex) << FORM_BITS |
                                              (uint32_t)(hash >> (64 - FORM_BITS)),
                                          vertex);
    }
    km_sort_keys(forest->islands.items, forest->islands.count);
}

// Deals some islands' nodes into the queue in turn, and sorts keys for them. Gives each one's root.
static void sort_nodes(km_joint_forest *forest, const uint64_t *islands, uint32_t count,
                       uint32_t roots[KM_BATCH_SIZE]) {
    uint32_t next[KM_BATCH_SIZE];
    for (uint32_t i = 0; i < count; i++)
        next[i] = forest->vertices.items[key_low(islands[i])].first_node;
    forest->queue.count = forest->keys.count = 0;
    for (uint32_t left = count; left > 0;)
        for (uint32_t i = 0; i < count; i++) {
            if (next[i] == KM_NONE)
                continue;
            km_joint_node *node = &forest->nodes.items[next[i]];
            node->island = (uint8_t)i;
            const uint64_t stage = (uint64_t)node->in_tree << LEVEL_BITS | node->level;
            const uint64_t rows = hash_slot(hash_rows(forest, node, 0), 1 << HASH_BITS);
            KM_PUSH(forest->keys) = (stage << HASH_BITS | rows) << PLACE_BITS | forest->queue.count;
            KM_PUSH(forest->queue) = next[i];
            if (node->in_tree)
                roots[i] = node->vertices[KM_PARENT];
            next[i] = node->next_in_island;
            left -= next[i] == KM_NONE;
        }
    km_sort_keys(forest->keys.items, forest->keys.count);
}

static void label_rows_of(km_node_batch *batch, uint32_t joint, uint32_t axes, km_row_kind kind) {
    for (; axes; axes &= axes - 1)
        batch->rows[batch->row_count++] =
            (km_row_label){(uint8_t)joint, (uint8_t)first_lane(axes), (uint8_t)kind,
                           axis_is_angular((km_axis)first_lane(axes))};
}

static void label_rows(km_node_batch *batch) {
    enum { XYZ = 7 };
    const km_axis_masks *masks = batch->masks;
    for (uint32_t joint = 0; joint < batch->joint_count; joint++)
        label_rows_of(batch, joint, batch->pinned[joint] ? XYZ : 0, KM_EQUALITY_ROW);
    batch->pin_count = batch->row_count;
    for (uint32_t joint = 0; joint < batch->joint_count; joint++)
        label_rows_of(batch, joint, masks[joint].locked ^ (batch->pinned[joint] ? XYZ : 0),
                      KM_EQUALITY_ROW);
    batch->equality_count = batch->row_count;
    for (uint32_t joint = 0; joint < batch->joint_count; joint++)
        for (uint32_t axis = 1; axis < 1 << KM_AXIS_COUNT; axis *= 2) {
            label_rows_of(batch, joint, masks[joint].motorized & axis, KM_MOTOR_ROW);
            label_rows_of(batch, joint, masks[joint].limited & axis, KM_LIMIT_ROW);
        }
    for (uint32_t joint = 0; joint < batch->joint_count; joint++)
        for (int i = 0; i < KM_SWAY_ROWS && holds_distance(masks[joint]); i++)
            label_rows_of(batch, joint, 1 << KM_AXIS_DISTANCE, KM_SWAY_ROW);
}

static uint32_t sorted_node(const km_joint_forest *forest, uint32_t at) {
    return forest->queue.items[forest->keys.items[at] % (1 << PLACE_BITS)];
}

// Makes a batch of the sorted nodes from `at` on, and returns how many it took.
static uint32_t add_node_batch(km_joint_forest *forest, uint32_t at) {
    const km_joint_node *nodes = forest->nodes.items, *first = &nodes[sorted_node(forest, at)];
    uint32_t count = 1;
    while (count < KM_BATCH_SIZE && at + count < forest->keys.count &&
           can_share_batch(forest, &nodes[sorted_node(forest, at + count)], first))
        count++;
    km_node_batch *batch = &KM_PUSH(forest->batches);
    *batch = (km_node_batch){.count = count, .joint_count = first->joint_count};
    for (uint32_t joint = 0; joint < first->joint_count; joint++) {
        batch->masks[joint] = forest->links.items[first->joints[joint]].masks;
        batch->pinned[joint] = forest->links.items[first->joints[joint]].pinned;
    }
    label_rows(batch);
    KM_ASSERT(batch->row_count == first->row_count);
    for (uint32_t lane = 0; lane < KM_BATCH_SIZE; lane++) {
        batch->nodes[lane] = sorted_node(forest, at + minu(lane, count - 1));
        const km_joint_node *node = &nodes[batch->nodes[lane]];
        batch->children[lane] = node->vertices[KM_CHILD];
        batch->islands[lane] = node->island;
        for (uint32_t joint = 0; joint < node->joint_count; joint++)
            batch->weighed |= forest->links.items[node->joints[joint]].weighed;
    }
    return count;
}

static void add_packet(km_joint_forest *forest, const uint64_t *islands, uint32_t count) {
    km_node_batch roots = {.count = count};
    km_joint_packet packet = {.first_loop = forest->batches.count,
                              .loop_iterations = iterations_in_key(islands[0])};
    uint32_t at = 0;
    sort_nodes(forest, islands, count, roots.children);
    while (!forest->nodes.items[sorted_node(forest, at)].in_tree)
        at += add_node_batch(forest, at);
    packet.first_branch = forest->batches.count;
    while (at < forest->keys.count)
        at += add_node_batch(forest, at);
    packet.roots = forest->batches.count;
    for (uint32_t lane = count; lane < KM_BATCH_SIZE; lane++)
        roots.children[lane] = roots.children[count - 1];
    KM_PUSH(forest->batches) = roots;
    KM_PUSH(forest->packets) = packet;

    for (uint32_t i = packet.first_branch; i <= packet.roots; i++)
        for (uint32_t lane = 0; lane < forest->batches.items[i].count; lane++)
            forest->vertices.items[forest->batches.items[i].children[lane]].slot =
                i * KM_BATCH_SIZE + lane;
}

void km_pack_joint_forest(km_joint_forest *forest, const km_kernel *kernel) {
    forest->batches.count = forest->packets.count = 0;
    sort_islands(forest);
    const uint64_t *islands = forest->islands.items;
    for (uint32_t first = 0, end = 0; first < forest->islands.count; first = end) {
        while (end < minu(first + KM_BATCH_SIZE, forest->islands.count) &&
               iterations_in_key(islands[end]) == iterations_in_key(islands[first]))
            end++;
        add_packet(forest, islands + first, end - first);
    }
    size_t offset = 0;
    for (uint32_t i = 0; i < forest->batches.count; i++) {
        km_node_batch *batch = &forest->batches.items[i];
        batch->offset = offset;
        offset += kernel->node_batch_bytes(batch->joint_count, batch->row_count);
    }
}
