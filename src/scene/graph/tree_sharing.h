// One triangle tree for the same triangles: a mesh uses that of its collider, or that of a twin,
// which is an equal mesh in another scene.
#ifndef KM_SCENE_GRAPH_TREE_SHARING_H
#define KM_SCENE_GRAPH_TREE_SHARING_H

#include "scene/scene.h"

// The tree that a mesh's collider or one of its twins has, or NULL.
km_triangle_tree *km_find_shared_tree(const km_mesh_record *mesh);

// Whether a tree that a mesh has let go of is its collider's, or is in use by a twin.
bool km_tree_has_other_holder(const km_mesh_record *mesh, const km_triangle_tree *tree);

// Has a mesh and its twins use the tree of a shape that was fitted to it, if that has its
// triangles.
void km_offer_collider_tree(km_scene *scene, uint32_t mesh, km_shape *shape);

// Takes a mesh out of its ring of twins, and releases its collider's shape. It must have no tree.
void km_stop_sharing_tree(km_scene *scene, uint32_t mesh);

#endif
