// The broad phase that all queries share. A km_search is a validated km_query: the top-level trees
// to traverse, of a scene and a world alike, and the filter on the targets that they hold.
#ifndef KM_QUERY_SEARCH_H
#define KM_QUERY_SEARCH_H

#include "dynamics/world.h"
#include "kinemesh/query.h"
#include "scene/graph/top_level_tree.h"
#include "space/query_target.h"

// A target's id is the index of a scene's instance, or that of a world's collider with this bit.
#define KM_COLLIDER_BIT 0x80000000u

typedef struct km_search_tree {
    const km_dynamic_tree *tree;
    uint32_t id_bit; // KM_COLLIDER_BIT for a world's tree, and 0 for a scene's
    bool moving;     // it is not a static layer
} km_search_tree;

typedef struct km_search {
    km_query query;
    const km_allocator *allocator;
    const km_top_level_tree *top_level; // NULL with no scene
    km_search_tree trees[KM_TOP_LEVEL_LAYERS + KM_LAYER_COUNT];
    uint32_t tree_count;
    uint32_t skipped_flags;   // instances with any of these flags are filtered out
    uint32_t own_groups;      // a target must collide with one of these, unless all bits are set
    bool has_slow_filters;    // the query lists objects or bodies, or has a frustum or a callback
    bool honours_bounds_only; // an object with KM_OBJECT_BOUNDS_ONLY stands in as its box
    bool only_sensors;
    bool out_of_memory; // an allocation has failed, so the results are incomplete
} km_search;

// Collects the convex leaves of one target after another.
typedef struct km_search_collector {
    km_leaf_collector leaves;
    uint32_t id; // of the target that the leaves now come from
} km_search_collector;

extern const km_hit km_no_hit;

// Validates a caller's query and sets up its search, which owns no memory. The first search of a
// scene builds the scene's top-level tree, and so can run out of memory.
km_status km_begin_search(km_search *search, const km_query *given, km_error *error);

// The status that a query returns once its search is over.
static inline km_status search_status(const km_search *search, km_error *error) {
    return search->out_of_memory ? KM_NO_MEMORY(error, "query") : KM_OK;
}

// Whether a target passes all of the query's filters.
bool km_search_accepts(const km_search *search, uint32_t id);

// Gets a target's geometry, building a drawn mesh's BVH if it has none yet. Returns false if the
// target is filtered out, or if there is no memory, which sets `out_of_memory`.
bool km_search_target(km_search *search, uint32_t id, km_query_target *target);

// Replaces `ids` with the sorted ids of the targets whose boxes overlap `box`, unfiltered.
void km_search_ids(km_search *search, km_bounds box, bool only_moving, km_keys *ids);

// Gives the collector each convex leaf that may be in a region, from targets that pass the filters.
void km_search_leaves(km_search *search, const km_region *region, km_search_collector *collector);

// Marks a hit as found, and fills in the target's object, instance, body and collider.
void km_search_identify(const km_search *search, uint32_t id, km_hit *hit);

// The slow path of search_finish_hit.
void km_search_name_bone(const km_search *search, km_hit *hit);

// Fills in a hit's material and bone, once it is identified and has its place on a triangle.
static inline void search_finish_hit(const km_search *search, km_hit *hit) {
    hit->material = 0;
    if (hit->collider.id != 0 && hit->triangle != KM_NO_TRIANGLE)
        hit->material = material_of_triangle(
            world_collider(search->query.world, handle_index(hit->collider.id))->shape,
            hit->triangle);
    if (search->query.scene && search->query.scene->bone_count > 0)
        km_search_name_bone(search, hit);
}

// Copies a hit into the caller's array, whose stride is less if it was built with an older km_hit.
static inline void search_write_hit(const km_search *search, const km_hit *hit, km_hit *hits,
                                    size_t index) {
    if (search->query.hit_size == sizeof(km_hit))
        hits[index] = *hit;
    else
        memcpy((char *)hits + index * search->query.hit_size, hit, search->query.hit_size);
}

#endif
