// Finding the object of a name that is nearest in the tree to another.
#ifndef KM_SCENE_GRAPH_NAMES_H
#define KM_SCENE_GRAPH_NAMES_H

#include "scene/scene.h"

// The names at and under `top`, which is widened whenever a name is not found there. It starts out
// zeroed but for `top`, and holds until the tree changes.
typedef struct km_name_index {
    uint32_t top;
    km_indices order; // the objects, in pre-order
    km_keys keys;     // the hash of each name and alias, with its object's place in that
    uint32_t *places; // of each object, by its index
} km_name_index;

// Gives the nearest other object that has a name or alias, or KM_NONE. `from` must be at or under
// the index's top. False if there is no memory.
bool km_find_nearest_named(const km_scene *scene, km_name_index *index, uint32_t from,
                           const char *name, uint32_t *found);

void km_free_name_index(km_name_index *index, const km_allocator *allocator);

#endif
