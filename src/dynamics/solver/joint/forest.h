// The order in which joints are solved: a spanning forest of the graph of bodies and joints,
// eliminated leaves first, and the joints that close its loops. It is kept until the joints change.
#ifndef KM_DYNAMICS_SOLVER_JOINT_FOREST_H
#define KM_DYNAMICS_SOLVER_JOINT_FOREST_H

#include "base/memory.h"
#include "base/tuning.h"
#include "dynamics/solver/constraint.h"
#include "dynamics/solver/joint/entry.h"

enum {
    KM_NODE_JOINTS = 4,                             // the most joints that are solved as one block
    KM_NODE_ROWS = 2 * KM_AXIS_COUNT + KM_SWAY_ROWS // enough for any one joint
};

// Islands that get different iterations on their loops are in different packets. Those counts are
// 0 and the powers of two up to KM_EXACT_LOOP_ITERATIONS.
enum { KM_PACKET_KINDS = 7 };
_Static_assert(1 << (KM_PACKET_KINDS - 2) == KM_EXACT_LOOP_ITERATIONS, "a kind for each count");

// A node's two sides. Eliminating the node folds the child into the parent.
enum { KM_PARENT, KM_CHILD };

// A body's place in the graph. Each joint to a fixed body has its own vertex for that, so the
// ground closes no loops.
typedef struct km_joint_vertex {
    uint32_t body;               // its index in the solver
    uint32_t first_edge, degree; // an edge is 2 × node + side
    uint32_t set;                // its parent in a union-find forest
    uint32_t branch_count;       // of the tree's nodes at it that are not yet eliminated
    uint32_t branches;           // the exclusive or of those nodes
    uint32_t level;              // the first at which it is free
    uint32_t colors;             // a bit for each colour of the loop nodes at it
    uint32_t slot;               // KM_BATCH_SIZE × the batch that holds it, plus its lane
    uint32_t first_node;         // in the vertex that stands for an island: a list of its nodes
    bool fixed, reached;
} km_joint_vertex;

// The joints between two bodies.
typedef struct km_joint_node {
    uint32_t vertices[2], next[2];
    uint32_t joints[KM_NODE_JOINTS];
    uint32_t joint_count, row_count;
    uint32_t level;
    uint32_t next_in_island;
    uint8_t island; // counted within its packet
    bool rigid;     // a lock or a hard limit makes each body carry the other
    bool in_tree;
} km_joint_node;

typedef enum km_row_kind { KM_EQUALITY_ROW, KM_MOTOR_ROW, KM_LIMIT_ROW, KM_SWAY_ROW } km_row_kind;

typedef struct km_row_label {
    uint8_t joint, axis, kind;
    bool angular;
} km_row_label;

// Nodes with the same rows that share no body, which the kernel solves together. A batch of a
// tree's nodes also holds their children, and the roots are in a batch that has no joints. Unused
// lanes repeat the last.
typedef struct km_node_batch {
    size_t offset; // bytes into the solver's `joint_lanes`
    uint32_t count, joint_count;
    // The rows that pin anchors together come first, in threes, and then the other equality rows.
    uint32_t row_count, pin_count, equality_count;
    km_axis_masks masks[KM_NODE_JOINTS];
    bool pinned[KM_NODE_JOINTS];
    bool weighed;
    km_row_label rows[KM_NODE_ROWS];
    uint32_t nodes[KM_BATCH_SIZE], children[KM_BATCH_SIZE];
    uint8_t islands[KM_BATCH_SIZE]; // each node's, counted within the packet
} km_node_batch;

// Up to KM_BATCH_SIZE islands, which one thread solves while they are in its cache. Its batches are
// those that close loops, those of the trees in the order of elimination, and that of the roots.
typedef struct km_joint_packet {
    uint32_t first_loop, first_branch, roots;
    uint32_t loop_iterations; // of conjugate gradients, at most
} km_joint_packet;

typedef struct km_joint_forest {
    KM_ARRAY(km_joint_link) links; // what it was built from
    KM_ARRAY(km_joint_vertex) vertices;
    KM_ARRAY(km_joint_node) nodes;
    km_indices order; // the tree's nodes, each after those of its child
    KM_ARRAY(km_node_batch) batches;
    KM_ARRAY(km_joint_packet) packets;
    bool weighed; // some link is
    km_indices queue;
    km_keys islands, keys;
} km_joint_forest;

bool km_joint_forest_reserve(km_joint_forest *forest, const km_allocator *allocator,
                             uint32_t joint_count);
void km_joint_forest_free(km_joint_forest *forest, const km_allocator *allocator);

struct km_solver_region;

// Builds a region's forest, unless its links are as they were.
void km_update_joint_forest(struct km_solver_region *region);

// The vertex that stands for a vertex's island.
static inline uint32_t joint_island_of(km_joint_vertex *vertices, uint32_t vertex) {
    while (vertices[vertex].set != vertex)
        vertex = vertices[vertex].set = vertices[vertices[vertex].set].set;
    return vertex;
}

// 1 if a node's child is its joint's B, and -1 if it is A.
static inline float joint_sign(const km_joint_forest *forest, const km_joint_node *node,
                               uint32_t joint) {
    const uint32_t parent = forest->vertices.items[node->vertices[KM_PARENT]].body;
    return forest->links.items[node->joints[joint]].bodies[0] == parent ? 1.0f : -1.0f;
}

#endif
