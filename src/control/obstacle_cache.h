// The character controller's collision queries: sweeps, contacts and overlaps of its capsule.
//
// They run against a cache of the convex leaves near the capsule, which is filled once for a move
// and again only if the capsule leaves it. A dense mesh is not cached, but searched by each query.
// Every `position` is that of the capsule's lowest point, in the player's own space.
// A call that runs out of memory sets `search.out_of_memory` and carries on with what it has.
#ifndef KM_CONTROL_OBSTACLE_CACHE_H
#define KM_CONTROL_OBSTACLE_CACHE_H

#include "control/dense_mesh.h"
#include "control/upright.h"

// One cached convex leaf.
typedef struct km_obstacle {
    km_convex_leaf leaf;
    km_bounds box;

    // A slab that holds the leaf, for culling: low ≤ normal · p ≤ high. The normal may be zero. A
    // triangle starts with its own plane, and then takes the separating plane of each distance
    // query, which culls better since the capsule has not gone far.
    dvec3 normal;
    double low, high;

    // The last distance query, which is often repeated: its result, and the capsule's centre and
    // shape. The shape is NULL until there has been one.
    km_gap gap;
    dvec3 gap_center;
    const km_shape *gap_shape;

    uint32_t id; // of the query target that the leaf is part of
    bool yields; // that target is too light to push the player
    bool is_one_way;
    vec3 top; // of a one-way platform
} km_obstacle;

typedef struct km_obstacle_cache {
    km_search search;
    km_upright upright;
    km_query_shape capsule;
    bool has_body;   // the player pushes, so it is one of a crowd, and bodies may press into it a
                     // little
    bool in_crowd;   // the capsule overlaps another player's
    bool is_passing; // it is part-way through a one-way platform
    float yielding_mass; // kg; lighter dynamic bodies block the player, but do not push it
    uint32_t ground_id;  // the target underfoot, which never yields, or KM_NONE
    km_bounds covered;   // every leaf in this box is in `obstacles` or `dense_meshes`
    km_keys target_ids;  // scratch space for km_search_ids
    KM_ARRAY(km_obstacle) obstacles;
    uint32_t first_swept; // the obstacle that a sweep tests first
    KM_ARRAY(km_dense_mesh) dense_meshes;

    // Sweeps pass through the targets with these ids, or with `invert_filter` through all others.
    // Whoever adds to the filter calls obstacles_clear_filter afterwards.
    km_indices filter;
    bool invert_filter;
} km_obstacle_cache;

// Where a sweep ended, or where the capsule touches or overlaps something.
typedef struct km_mover_hit {
    bool found;
    double fraction;   // of the sweep that was free
    km_gap gap;        // its normal points at the capsule
    uint32_t id;       // of the query target
    bool is_solid;     // for an overlap: the leaf has an inside, as a triangle does not
    uint32_t triangle; // as in a km_hit
} km_mover_hit;

// The most contacts that are kept at one position, and the most planes and iterations in a slide.
enum { KM_MAX_MOVER_HITS = 8 };

// The box round the capsule.
km_bounds km_obstacles_capsule_box(const km_obstacle_cache *cache, dvec3 position);

// Refills the cache, unless it already holds every leaf in `box`.
void km_obstacles_cover(km_obstacle_cache *cache, dvec3 position, km_bounds box);

// Sweeps the capsule, and advances `position` to the first hit or by all of `translation`.
km_mover_hit km_obstacles_sweep(km_obstacle_cache *cache, dvec3 *position, dvec3 translation);

// Finds what the capsule touches or overlaps, one contact for each normal, and returns how many.
// Those with a gap over `max_gap`, which is at most twice KM_QUERY_TOLERANCE, may be left out.
uint32_t km_obstacles_contacts(km_obstacle_cache *cache, dvec3 position, double max_gap,
                               km_mover_hit contacts[KM_MAX_MOVER_HITS]);

// The capsule's deepest overlap, leaving out bodies that yield.
km_mover_hit km_obstacles_deepest_overlap(km_obstacle_cache *cache, dvec3 position);

// The unit vector to a point beside the capsule from the nearest surface, or zero if none is close.
dvec3 km_obstacles_surface_normal(const km_obstacle_cache *cache, dvec3 point);

// How deep the capsule may be in a one-way platform that holds it. The ground may tilt or rise into
// the capsule a good way.
static inline float one_way_allowance(const km_obstacle_cache *cache, uint32_t id) {
    return id == cache->ground_id
               ? (float)KM_DEPENETRATION_DEEP * cache->capsule.shape->convex_radius
               : (float)(KM_MOVER_ONE_WAY_TOLERANCES * KM_QUERY_TOLERANCE);
}

// km_upright_target, for the cache's search.
static inline bool obstacles_target(km_obstacle_cache *cache, uint32_t id, km_seen_target *seen) {
    return km_upright_target(&cache->upright, &cache->search, id, seen);
}

// Adds a target to the filter, unless it is there already.
void km_obstacles_filter_add(km_obstacle_cache *cache, uint32_t id);

// Adds to the filter each target that the capsule is in so deep that its centre may have to pass
// through on the way out.
void km_obstacles_filter_deep_overlaps(km_obstacle_cache *cache, dvec3 position);

// Forgets all that is cached. Each move starts with this, as the targets may have changed.
static inline void obstacles_clear(km_obstacle_cache *cache) {
    cache->covered = BOUNDS_EMPTY;
    cache->dense_meshes.count = 0;
    cache->in_crowd = false;
}

static inline void obstacles_clear_filter(km_obstacle_cache *cache) {
    cache->filter.count = 0;
    cache->invert_filter = false;
}

// The dynamic body that a target is part of, or NULL.
km_body_record *km_obstacles_dynamic_body(const km_obstacle_cache *cache, uint32_t id);

// Whether a target is part of a dynamic body that is lighter than `yielding_mass`, or is
// another of a crowd.
bool km_obstacles_target_yields(const km_obstacle_cache *cache, uint32_t id);

// Whether a target is a closed mesh, wound outwards, with the capsule's centre inside it.
bool km_obstacles_target_encloses(km_obstacle_cache *cache, uint32_t id, dvec3 position);

void km_obstacles_free(km_obstacle_cache *cache, const km_allocator *allocator);

// From the capsule's lowest point to its centre.
static inline double capsule_half_height(const km_query_shape *capsule) {
    return (double)capsule->shape->half_length + capsule->shape->convex_radius;
}

static inline dvec3 raised(dvec3 point, double height) {
    return d3(point.x, point.y + height, point.z);
}

#endif
