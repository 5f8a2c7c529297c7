// Fills the cache of convex leaves round a player, leaving out what the player passes through.
#include "control/obstacle_cache.h"

#include "base/assert.h"
#include "control/targets.h"

// Collects one target's leaves into the cache.
typedef struct cache_filler {
    km_leaf_collector collector; // first, so that the callback can cast it to the whole
    km_obstacle_cache *cache;
    uint32_t id;
    bool yields;
    bool may_be_dense;
    vec3 top; // zero unless it is a one-way platform
} cache_filler;

static km_bounds leaf_bounds(const km_convex_leaf *leaf) {
    if (leaf->kind == KM_LEAF_TRIANGLE) {
        km_bounds box = {leaf->corners[0], leaf->corners[0]};
        return bounds_pad(bounds_include(bounds_include(box, leaf->corners[1]), leaf->corners[2]),
                          leaf->convex_radius);
    }
    if (leaf->kind == KM_LEAF_HALF_SPACE)
        return (km_bounds){BOUNDS_EMPTY.max, BOUNDS_EMPTY.min};
    mat3 rotation = mat3_from_quat(leaf->convex.pose.rotation);
    aabb box = km_shape_bounds(leaf->convex.shape, &rotation);
    return (km_bounds){d3_offset(leaf->convex.pose.position, box.min),
                       d3_offset(leaf->convex.pose.position, box.max)};
}

static void cache_leaf(km_leaf_collector *collector, const km_convex_leaf *leaf) {
    const cache_filler *filler = (cache_filler *)collector;
    km_obstacle_cache *cache = filler->cache;
    km_bounds box = leaf_bounds(leaf);
    if (!bounds_overlap(box, cache->covered))
        return;
    collector->is_full =
        filler->may_be_dense && cache->obstacles.count >= KM_MOVER_MAX_CACHED_LEAVES;
    if (collector->is_full)
        return;
    if (!KM_RESERVE_MORE(cache->search.allocator, cache->obstacles, 1)) {
        cache->search.out_of_memory = true;
        return;
    }
    km_obstacle *obstacle = &KM_PUSH(cache->obstacles);
    obstacle->leaf = *leaf;
    obstacle->box = box;
    obstacle->normal = DVEC3_ZERO;
    obstacle->low = -DBL_MAX;
    obstacle->high = DBL_MAX;
    obstacle->gap_shape = NULL;
    obstacle->id = filler->id;
    obstacle->yields = filler->yields;
    obstacle->is_one_way = v3_length_sq(filler->top) > 0;
    obstacle->top = filler->top;
    if (leaf->kind == KM_LEAF_TRIANGLE) {
        obstacle->normal = d3_normalize(corners_area_vector(leaf->corners));
        obstacle->low = d3_dot(leaf->corners[0], obstacle->normal) - leaf->convex_radius;
        obstacle->high = d3_dot(leaf->corners[0], obstacle->normal) + leaf->convex_radius;
    }
}

km_body_record *km_obstacles_dynamic_body(const km_obstacle_cache *cache, uint32_t id) {
    km_body_record *body = km_target_body(&cache->search, id);
    return body && body->type == KM_DYNAMIC ? body : NULL;
}

static bool body_yields(const km_obstacle_cache *cache, const km_body_record *body) {
    return body && ((body->is_player && cache->has_body) ||
                    (body->type == KM_DYNAMIC && body->mass.mass < cache->yielding_mass));
}

bool km_obstacles_target_yields(const km_obstacle_cache *cache, uint32_t id) {
    return body_yields(cache, km_target_body(&cache->search, id));
}

bool km_obstacles_target_encloses(km_obstacle_cache *cache, uint32_t id, dvec3 position) {
    km_seen_target seen;
    return obstacles_target(cache, id, &seen) &&
           km_target_encloses(&seen.target, raised(position, capsule_half_height(&cache->capsule)));
}

// The gap below which the capsule is passing through a yielding body. Such a body is left out of
// the cache, so that it cannot trap the player.
static double passing_gap(const km_obstacle_cache *cache) {
    return cache->has_body ? -cache->capsule.shape->convex_radius / KM_MOVER_SOFT_CONTACT_DIVISOR
                           : -2 * KM_QUERY_TOLERANCE;
}

// The capsule's least gap to the obstacles from `first_obstacle` on.
static double least_gap(const km_obstacle_cache *cache, uint32_t first_obstacle, dvec3 center) {
    double least = DBL_MAX;
    for (uint32_t i = first_obstacle; i < cache->obstacles.count; i++)
        least = mind(
            least, km_leaf_gap(&cache->obstacles.items[i].leaf, &cache->capsule, center).distance);
    return least;
}

// Whether the capsule is part-way through a one-way platform, whose obstacles start at `first`.
static bool is_part_way_through(const km_obstacle_cache *cache, const km_query_target *target,
                                uint32_t id, uint32_t first, dvec3 center) {
    return id != cache->ground_id &&
           (least_gap(cache, first, center) < -one_way_allowance(cache, id) ||
            (target_has_tree(target) && km_target_encloses(target, center)));
}

// Whether a mesh that the capsule is passing through may still bear it, on a lower tier. With its
// feet in the solid, the next surface down would be the underside.
static bool may_have_tier_below(const km_obstacle_cache *cache, const km_query_target *target,
                                dvec3 center) {
    return target_has_tree(target) &&
           !km_target_encloses(target,
                               raised(center, KM_MOVER_ONE_WAY_TOLERANCES * KM_QUERY_TOLERANCE -
                                                  capsule_half_height(&cache->capsule)));
}

static void add_dense_mesh(km_obstacle_cache *cache, km_dense_mesh mesh, dvec3 center) {
    const km_gap passing = {.distance = passing_gap(cache)};
    if (mesh.yields && km_dense_mesh_least_gap(&mesh, &cache->capsule, center, passing).distance <
                           passing.distance)
        return;
    if (KM_RESERVE_MORE(cache->search.allocator, cache->dense_meshes, 1))
        KM_PUSH(cache->dense_meshes) = mesh;
    else
        cache->search.out_of_memory = true;
}

static void cache_target(km_obstacle_cache *cache, uint32_t id, const km_region *region) {
    km_seen_target seen;
    const km_body_record *body = km_target_body(&cache->search, id);
    if ((body && body->disabled) || !obstacles_target(cache, id, &seen))
        return;
    const vec3 top = km_target_effects(&cache->search, id).one_way;
    const bool is_one_way = v3_length_sq(top) > 0;
    cache_filler filler = {{.add_leaf = cache_leaf},
                           cache,
                           id,
                           id != cache->ground_id && body_yields(cache, body),
                           target_has_tree(&seen.target) && !is_one_way,
                           v3_from(upright_from_world(&cache->upright, d3_from(top)))};
    const uint32_t first = cache->obstacles.count;
    const dvec3 center = region->inner_point;
    km_target_find_leaves(&seen.target, region, &filler.collector);
    if (filler.collector.is_full) {
        add_dense_mesh(cache, km_dense_mesh_of(&seen.target, id, filler.yields), center);
        cache->obstacles.count = first;
    } else if (is_one_way && is_part_way_through(cache, &seen.target, id, first, center)) {
        cache->is_passing = true;
        if (!may_have_tier_below(cache, &seen.target, center))
            cache->obstacles.count = first;
    } else if (body && filler.yields) {
        const double gap = least_gap(cache, first, center);
        cache->in_crowd |= body->is_player && gap < -2 * KM_QUERY_TOLERANCE;
        cache->obstacles.count = gap < passing_gap(cache) ? first : cache->obstacles.count;
    }
}

static bool is_dense(const km_obstacle_cache *cache, uint32_t id) {
    for (uint32_t i = 0; i < cache->dense_meshes.count; i++)
        if (cache->dense_meshes.items[i].id == id)
            return true;
    return false;
}

// Keeps the dense meshes that are among `target_ids`, so that a refill need not count their
// triangles again.
static void keep_near_dense_meshes(km_obstacle_cache *cache) {
    uint32_t kept = 0;
    for (uint32_t i = 0; i < cache->dense_meshes.count; i++)
        for (uint32_t k = 0; k < cache->target_ids.count; k++)
            if (cache->dense_meshes.items[i].id == key_low(cache->target_ids.items[k])) {
                cache->dense_meshes.items[kept++] = cache->dense_meshes.items[i];
                break;
            }
    cache->dense_meshes.count = kept;
}

// Whether a leaf is a triangle that lies straight above or below a point.
static bool is_in_line_with(const km_convex_leaf *leaf, dvec3 point) {
    if (leaf->kind != KM_LEAF_TRIANGLE)
        return false;
    int turns = 0;
    for (int k = 0; k < 3; k++)
        turns +=
            d3_cross(d3_sub(leaf->corners[k], point), d3_sub(leaf->corners[(k + 1) % 3], point)).y >
            0;
    return turns % 3 == 0;
}

// Has sweeps start with the triangle underfoot. It ends a downward sweep soonest, which culls the
// others.
static void put_ground_first(km_obstacle_cache *cache, dvec3 position) {
    for (uint32_t i = 0; i < cache->obstacles.count; i++)
        if (cache->obstacles.items[i].box.min.y <= position.y &&
            is_in_line_with(&cache->obstacles.items[i].leaf, position)) {
            cache->first_swept = i;
            return;
        }
    cache->first_swept = 0;
}

void km_obstacles_cover(km_obstacle_cache *cache, dvec3 position, km_bounds box) {
    if (bounds_contain(cache->covered, box))
        return;
    cache->covered = box =
        bounds_pad(box, cache->capsule.shape->convex_radius / KM_MOVER_CACHE_PADDING_DIVISOR);
    cache->obstacles.count = 0;
    const km_region region =
        overlap_region(box, raised(position, capsule_half_height(&cache->capsule)));
    cache->is_passing = false;
    km_upright_ids(&cache->upright, &cache->search, box, false, &cache->target_ids);
    keep_near_dense_meshes(cache);
    for (uint32_t i = 0; i < cache->target_ids.count; i++)
        if (!is_dense(cache, key_low(cache->target_ids.items[i])))
            cache_target(cache, key_low(cache->target_ids.items[i]), &region);
    put_ground_first(cache, position);
}
