// The steps of building a triangle BVH, which a whole build and a build in slices both take.
#ifndef KM_GEOMETRY_BVH_SUBTREE_BUILDER_H
#define KM_GEOMETRY_BVH_SUBTREE_BUILDER_H

#include "geometry/bvh/triangle_tree.h"

// Clusters vary in size, and each takes a whole number of these.
typedef struct km_cluster_unit {
    _Alignas(KM_CLUSTER_ALIGNMENT) char bytes[KM_CLUSTER_ALIGNMENT];
} km_cluster_unit;

// One subtree while it is built, with links that are relative to its own arrays.
typedef struct km_subtree_builder {
    const km_soup *soup;
    const km_allocator *allocator;
    km_tree_item *items;
    KM_ARRAY(km_triangle_node) nodes;
    KM_ARRAY(km_cluster_unit) clusters;
    km_indices leaves;
    uint32_t triangle_count;
    bool for_refitting;
} km_subtree_builder;

// A node whose items are being shared out among its children.
typedef struct km_partition {
    km_item_range whole, parts[KM_NODE_WIDTH];
    int count, depth;
} km_partition;

// The root's children, each with its own builder so that threads can build them at once.
typedef struct km_subtrees {
    km_partition root;
    km_subtree_builder builders[KM_NODE_WIDTH];
    uint32_t roots[KM_NODE_WIDTH]; // KM_NONE if there was no memory
} km_subtrees;

// Where a subtree starts in each of the packed tree's arrays.
typedef struct km_subtree_start {
    uint32_t node, unit, leaf, triangle;
} km_subtree_start;

#define KM_FIRST_SUBTREE ((km_subtree_start){.node = 1})

km_partition km_partition_of(km_item_range whole, int depth);

// Splits one more of a node's parts, and returns how many items that had, or 0 if none is to be
// split. Splitting evenly to the end would leave the lowest nodes with two or three clusters each.
// So a part that one node can hold stays whole, unless there are slots here for all of its
// clusters.
uint32_t km_split_next_part(km_subtree_builder *b, km_partition *p);

// Fills in node `index` from its finished partition, and gives each child that is too large for a
// cluster a node. Siblings are stored together, since a traversal that wants one often wants
// another.
bool km_open_tree_node(km_subtree_builder *b, uint32_t index, const km_partition *p);

// Builds a child of an opened node, whole; false if there is no memory.
bool km_build_tree_child(km_subtree_builder *b, uint32_t index, const km_partition *p, int slot);

// Appends an item for each usable triangle from `first` up to `end`, and returns their new count.
uint32_t km_list_usable_triangles(const km_subtree_builder *b, uint32_t first, uint32_t end,
                                  uint32_t count);

// Subtrees that are yet to be split from the root, over the builder's first items.
km_subtrees km_subtrees_over(const km_subtree_builder *b, uint32_t item_count);

// Makes room for a subtree's clusters, and its first node; false if there is no memory.
bool km_reserve_subtree(km_subtree_builder *b, km_item_range range);

// Builds a range of the subtrees, whole. `context` is the km_subtrees.
void km_build_subtrees(void *context, uint32_t first, uint32_t end);

void km_free_subtrees(const km_subtrees *s);

// Copies the subtree in one of the root's slots, and returns where the next starts.
km_subtree_start km_copy_subtree(km_triangle_tree *tree, const km_subtrees *s, int index,
                                 km_subtree_start at);

// Allocates a tree with its root, and room for the subtrees end to end. NULL if there is no memory,
// now or for any subtree.
km_triangle_tree *km_allocate_tree(const km_subtrees *s, const km_allocator *allocator);

#endif
