// Building the BVH of a triangle soup over several calls.
#ifndef KM_GEOMETRY_BVH_TRIANGLE_TREE_JOB_H
#define KM_GEOMETRY_BVH_TRIANGLE_TREE_JOB_H

#include "geometry/bvh/triangle_tree.h"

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

#endif
