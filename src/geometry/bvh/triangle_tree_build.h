// Building the BVH of a triangle soup.
#ifndef KM_GEOMETRY_BVH_TRIANGLE_TREE_BUILD_H
#define KM_GEOMETRY_BVH_TRIANGLE_TREE_BUILD_H

#include "base/workers.h"
#include "geometry/bvh/triangle_tree.h"
#include "geometry/mesh/soup.h"

// Builds a tree, which the caller frees with km_free; NULL if there is no memory. Triangles that
// repeat a vertex, or have one that is NaN or outside any world, are left out. `tasks` may be NULL,
// and any number of threads gives the same tree.
km_triangle_tree *km_triangle_tree_build(const km_soup *soup, const km_tasks *tasks,
                                         const km_allocator *allocator);

// The same, keeping vertices apart that are in one place now, since they may part.
km_triangle_tree *km_triangle_tree_build_for_refitting(const km_soup *soup,
                                                       const km_allocator *allocator);

// A build that is done a slice at a time, and gives the same tree as km_triangle_tree_build. The
// soup's arrays and the allocator must last, unchanged, as long as it does.
typedef struct km_tree_job km_tree_job;

// NULL if there is no memory.
km_tree_job *km_tree_job_create(const km_soup *soup, const km_allocator *allocator);
// Accepts NULL.
void km_tree_job_destroy(km_tree_job *job);

// Works until it has spent `*work`, which counts triangles built. Returns true once it is over,
// with
// `*tree` the caller's, or NULL if there was no memory.
bool km_tree_job_continue(km_tree_job *job, int64_t *work, km_triangle_tree **tree);

// Quantises the parts' boxes within `whole`, rounding outwards.
km_quantized_boxes km_quantize_boxes(aabb whole, const km_item_range *parts, uint32_t count);

#endif
