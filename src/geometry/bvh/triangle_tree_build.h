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

// Quantises the parts' boxes within `whole`, rounding outwards.
km_quantized_boxes km_quantize_boxes(aabb whole, const km_item_range *parts, uint32_t count);

#endif
