// Posing deformed meshes, as late as can be. Several threads may make any of these calls at once.
#ifndef KM_SCENE_GRAPH_POSING_H
#define KM_SCENE_GRAPH_POSING_H

#include "scene/graph/deformer.h"

// The slow path of bound_stale_deformers.
void km_bound_stale_deformers(const km_scene *scene);

// Gives each stale deformer its bounds, and its place in the top-level tree. Every query starts
// with this.
static inline void bound_stale_deformers(const km_scene *scene) {
    if (atomic_load_explicit(&scene->stale_deformers, memory_order_acquire) > 0)
        km_bound_stale_deformers(scene);
}

// The triangles that an object with a mesh draws, in its own space; NULL if there is no memory.
const km_soup *km_posed_soup(const km_scene *scene, const km_object_record *object);

// A deformer's tree, which it builds or refits if need be; NULL if there is no memory. The deformer
// must not be stale.
const km_triangle_tree *km_posed_tree(const km_scene *scene, km_deformer *deformer);

// Calls `visit` with each posed vertex of a deformer, in its object's space. It needs no memory.
void km_visit_posed_vertices(const km_scene *scene, const km_deformer *deformer,
                             void (*visit)(void *context, vec3 vertex), void *context);

// The index of a skin's bone that has the most weight at a point of a triangle.
uint32_t km_heaviest_bone(const km_scene *scene, const km_deformer *deformer, uint32_t triangle,
                          float u, float v);

#endif
