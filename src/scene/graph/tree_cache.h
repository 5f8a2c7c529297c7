// The triangle trees (BLAS) of a scene's meshes, which are built on first need and evicted when
// long unused.
#ifndef KM_SCENE_GRAPH_TREE_CACHE_H
#define KM_SCENE_GRAPH_TREE_CACHE_H

#include "scene/scene.h"

// Publishes a tree that has been built for a mesh, and returns the tree that the mesh then has. It
// takes `built` over, and returns NULL if that is NULL.
const km_triangle_tree *km_give_mesh_tree(const km_scene *scene, km_mesh_record *mesh,
                                          km_triangle_tree *built);

// Publishes the tree of a mesh's collider or twin, and returns it; NULL if there is none.
const km_triangle_tree *km_borrow_mesh_tree(const km_scene *scene, km_mesh_record *mesh);

// Borrows or builds a mesh's tree and publishes it atomically; NULL if there is no memory. Several
// threads may call this at once. `tasks` may be NULL.
const km_triangle_tree *km_build_mesh_tree(const km_scene *scene, km_mesh_record *mesh,
                                           const km_tasks *tasks);

// Lets go of a mesh's tree, whole or part built. No query may be running.
void km_drop_mesh_tree(km_scene *scene, km_mesh_record *mesh);

// Advances the cache's clock by one move, and does a share of any sweep for unused trees. No query
// may be running.
void km_age_trees(km_scene *scene);

// Storing only on a change keeps threads from contending for the cache line.
static inline void mark_tree_used(const km_scene *scene, km_mesh_record *mesh) {
    if (atomic_load_explicit(&mesh->last_used, memory_order_relaxed) != scene->cache.moves)
        atomic_store_explicit(&mesh->last_used, scene->cache.moves, memory_order_relaxed);
}

// A mesh's tree, which it builds if need be and marks as used; NULL if there is no memory. Several
// threads may call this at once.
static inline const km_triangle_tree *mesh_tree(const km_scene *scene, uint32_t index) {
    km_mesh_record *mesh = &scene->meshes.items[index];
    mark_tree_used(scene, mesh);
    const km_triangle_tree *tree = atomic_load_explicit(&mesh->tree, memory_order_acquire);
    return tree ? tree : km_build_mesh_tree(scene, mesh, NULL);
}

#endif
