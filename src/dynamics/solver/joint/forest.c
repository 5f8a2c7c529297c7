// Gathers joints into nodes, chooses a spanning forest, and orders its elimination.
//
// Eliminating a tree from its leaves makes no fill, so the cost is linear in the joints, however
// many meet at one body.
#include "dynamics/solver/joint/forest.h"

#include "base/hot.h"
#include "dynamics/solver/joint/packets.h"

bool km_joint_forest_reserve(km_joint_forest *forest, const km_allocator *allocator,
                             uint32_t joint_count) {
    const uint64_t ends = 2 * (uint64_t)joint_count;
    const uint32_t packet_count = joint_count / KM_BATCH_SIZE + KM_PACKET_KINDS;
    return KM_RESERVE(allocator, forest->links, joint_count) &&
           KM_RESERVE(allocator, forest->vertices, ends) &&
           KM_RESERVE(allocator, forest->nodes, joint_count) &&
           KM_RESERVE(allocator, forest->order, joint_count) &&
           KM_RESERVE(allocator, forest->batches, joint_count + packet_count) &&
           KM_RESERVE(allocator, forest->packets, packet_count) &&
           KM_RESERVE(allocator, forest->queue, ends) &&
           KM_RESERVE(allocator, forest->islands, joint_count) &&
           KM_RESERVE(allocator, forest->keys, joint_count);
}

void km_joint_forest_free(km_joint_forest *forest, const km_allocator *allocator) {
    km_free(allocator, forest->links.items);
    km_free(allocator, forest->vertices.items);
    km_free(allocator, forest->nodes.items);
    km_free(allocator, forest->order.items);
    km_free(allocator, forest->batches.items);
    km_free(allocator, forest->packets.items);
    km_free(allocator, forest->queue.items);
    km_free(allocator, forest->islands.items);
    km_free(allocator, forest->keys.items);
}

static bool is_fixed(const km_joint_forest *forest, uint32_t vertex) {
    return forest->vertices.items[vertex].fixed;
}

static uint32_t add_vertex(km_solver *solver, km_joint_forest *forest, const km_joint_link *link,
                           int end) {
    km_solver_body *body = &solver->bodies.items[link->bodies[end]];
    if (body->joint_vertex < KM_UNNUMBERED_VERTEX)
        return body->joint_vertex;
    const uint32_t index = forest->vertices.count;
    KM_PUSH(forest->vertices) = (km_joint_vertex){.body = link->bodies[end],
                                                  .first_edge = KM_NONE,
                                                  .set = index,
                                                  .first_node = KM_NONE,
                                                  .fixed = link->fixed[end]};
    if (!link->fixed[end])
        body->joint_vertex = index;
    return index;
}

// A node between two bodies with room for one more joint. The search is from the body with fewer
// nodes, which keeps a hub linear.
static km_joint_node *node_between(km_joint_forest *forest, uint32_t a, uint32_t b,
                                   uint32_t row_count) {
    km_joint_vertex *vertices = forest->vertices.items;
    const uint32_t from = vertices[a].degree < vertices[b].degree ? a : b, to = a ^ b ^ from;
    for (uint32_t edge = vertices[from].first_edge; edge != KM_NONE;) {
        km_joint_node *node = &forest->nodes.items[edge / 2];
        if (node->vertices[1 - edge % 2] == to) {
            if (node->joint_count < KM_NODE_JOINTS && node->row_count + row_count <= KM_NODE_ROWS)
                return node;
            break;
        }
        edge = node->next[edge % 2];
    }
    const uint32_t index = forest->nodes.count;
    KM_PUSH(forest->nodes) = (km_joint_node){
        .vertices = {a, b}, .next = {vertices[a].first_edge, vertices[b].first_edge}};
    vertices[a].first_edge = 2 * index;
    vertices[b].first_edge = 2 * index + 1;
    vertices[a].degree++;
    vertices[b].degree++;
    return &forest->nodes.items[index];
}

static void add_link(km_solver *solver, km_joint_forest *forest, const km_joint_link *link) {
    const km_axis_masks masks = link->masks;
    const uint32_t a = add_vertex(solver, forest, link, 0);
    const uint32_t b = add_vertex(solver, forest, link, 1);
    km_joint_node *node = node_between(forest, a, b, joint_row_count(masks));
    node->joints[node->joint_count++] = forest->links.count;
    node->row_count += joint_row_count(masks);
    node->rigid |= masks.locked || (masks.limited & ~masks.soft);
    forest->weighed |= link->weighed;
    KM_PUSH(forest->links) = *link;
}

// Puts a node in the forest, unless it would close a loop.
static void try_branch(km_joint_forest *forest, uint32_t index) {
    km_joint_vertex *vertices = forest->vertices.items;
    km_joint_node *node = &forest->nodes.items[index];
    const uint32_t a = joint_island_of(vertices, node->vertices[0]),
                   b = joint_island_of(vertices, node->vertices[1]);
    if (a == b)
        return;
    vertices[maxu(a, b)].set = minu(a, b);
    node->in_tree = true;
    for (int side = 0; side < 2; side++) {
        vertices[node->vertices[side]].branch_count++;
        vertices[node->vertices[side]].branches ^= index;
    }
}

static void reach(km_joint_forest *forest, uint32_t body) {
    forest->vertices.items[body].reached = true;
    KM_PUSH(forest->queue) = body;
}

// Grows the forest breadth first along rigid nodes, from the queue's bodies from `at` on.
static void grow(km_joint_forest *forest, uint32_t at) {
    const km_joint_vertex *vertices = forest->vertices.items;
    for (; at < forest->queue.count; at++)
        for (uint32_t edge = vertices[forest->queue.items[at]].first_edge; edge != KM_NONE;) {
            const km_joint_node *node = &forest->nodes.items[edge / 2];
            if (node->rigid && !vertices[node->vertices[1 - edge % 2]].reached) {
                reach(forest, node->vertices[1 - edge % 2]);
                try_branch(forest, edge / 2);
            }
            edge = node->next[edge % 2];
        }
}

// Weight goes to the ground by the shortest way, so those ways are taken first. They are then
// joined at their far ends, which completes spans, and springs come last.
static void span(km_joint_forest *forest) {
    const km_joint_vertex *vertices = forest->vertices.items;
    forest->queue.count = 0;
    for (uint32_t body = 0; body < forest->vertices.count; body++)
        if (is_fixed(forest, body))
            reach(forest, body);
    grow(forest, 0);
    for (uint32_t body = 0; body < forest->vertices.count; body++)
        if (!vertices[body].reached) {
            reach(forest, body);
            grow(forest, forest->queue.count - 1);
        }
    for (uint32_t at = forest->queue.count; at-- > 0;)
        for (uint32_t edge = vertices[forest->queue.items[at]].first_edge; edge != KM_NONE;) {
            const km_joint_node *node = &forest->nodes.items[edge / 2];
            if (node->rigid && !node->in_tree)
                try_branch(forest, edge / 2);
            edge = node->next[edge % 2];
        }
    for (uint32_t i = 0; i < forest->nodes.count; i++)
        if (!forest->nodes.items[i].rigid)
            try_branch(forest, i);
}

// Folds a leaf into the body at the other end of its last branch.
static void eliminate_leaf(km_joint_forest *forest, uint32_t leaf) {
    km_joint_vertex *child = &forest->vertices.items[leaf];
    km_joint_node *node = &forest->nodes.items[child->branches];
    node->vertices[KM_PARENT] = node->vertices[0] ^ node->vertices[1] ^ leaf;
    node->vertices[KM_CHILD] = leaf;
    km_joint_vertex *parent = &forest->vertices.items[node->vertices[KM_PARENT]];
    node->level = maxu(parent->level, child->level);
    parent->level = node->level + 1;
    parent->branches ^= child->branches;
    KM_PUSH(forest->order) = child->branches;
    if (--parent->branch_count == 1)
        KM_PUSH(forest->queue) = node->vertices[KM_PARENT];
}

// Fixed bodies go first, so that every parent is dynamic. A tree's root ends up in its middle,
// which halves the levels of a chain.
static void order_elimination(km_joint_forest *forest) {
    forest->queue.count = 0;
    for (int fixed = 1; fixed >= 0; fixed--)
        for (uint32_t body = 0; body < forest->vertices.count; body++)
            if (forest->vertices.items[body].branch_count == 1 && is_fixed(forest, body) == fixed)
                KM_PUSH(forest->queue) = body;
    for (uint32_t at = 0; at < forest->queue.count; at++)
        if (forest->vertices.items[forest->queue.items[at]].branch_count == 1)
            eliminate_leaf(forest, forest->queue.items[at]);
}

static bool is_current(const km_solver_region *region) {
    const km_joint_forest *forest = region->forest;
    bool same = forest->links.count == region->plan.joints.count;
    for (uint32_t i = 0; same && i < forest->links.count; i++)
        same = memcmp(&forest->links.items[i], &region_joint(region, i)->link,
                      sizeof(km_joint_link)) == 0;
    return same;
}

void km_update_joint_forest(km_solver_region *region) {
    km_joint_forest *forest = region->forest;
    if (is_current(region))
        return;
    forest->links.count = forest->vertices.count = forest->nodes.count = forest->order.count = 0;
    forest->weighed = false;
    for (uint32_t i = 0; i < region->plan.joints.count; i++)
        add_link(region->solver, forest, &region_joint(region, i)->link);
    span(forest);
    order_elimination(forest);
    km_pack_joint_forest(forest, region->solver->kernel);
}
