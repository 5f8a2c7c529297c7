// Refitting a triangle BVH to vertices that have moved.
#ifndef KM_GEOMETRY_BVH_TRIANGLE_TREE_REFIT_H
#define KM_GEOMETRY_BVH_TRIANGLE_TREE_REFIT_H

#include "geometry/bvh/triangle_tree.h"

// Copies in the soup's vertices, and recomputes every box. The tree must have come from
// km_triangle_tree_build_for_refitting with the same triangles, and every vertex be in range.
void km_triangle_tree_refit(km_triangle_tree *tree, const km_soup *soup);

#endif
