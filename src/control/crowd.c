// Parts a player from the others that it overlaps.
#include "control/crowd.h"

#include "control/slide.h"
#include "control/targets.h"

// Players at one point each take a way of their own, a golden angle from the last one's.
static dvec3 own_direction(const km_player *player) {
    double sine, cosine;
    km_sincos(2.399963229728653 * handle_index(player->state.body.id), &sine, &cosine);
    return d3(cosine, 0, sine);
}

// Adds the target at an index among the cache's to the filter, if it is another player. Returns how
// deep the mover is in that, and the level offset from it.
static double pass_through_player(km_mover *mover, uint32_t index, dvec3 *offset) {
    km_obstacle_cache *cache = mover->cache;
    const uint32_t id = key_low(cache->target_ids.items[index]);
    const km_body_record *body = km_target_body(&cache->search, id);
    km_seen_target seen;
    if (!(id & KM_COLLIDER_BIT) || !body->is_player || id == cache->ground_id ||
        !obstacles_target(cache, id, &seen) || !shape_is_convex(seen.posed.shape))
        return 0;
    km_obstacles_filter_add(cache, id);
    const dvec3 center = raised(mover->position, capsule_half_height(&cache->capsule));
    const km_gap gap =
        km_leaf_gap(&(km_convex_leaf){KM_LEAF_CONVEX, KM_NONE, 0, .convex = seen.posed},
                    &cache->capsule, center);
    *offset = horizontal(d3_sub(center, seen.posed.pose.position));
    return gap_overlaps(&gap) ? -gap.distance : 0;
}

dvec3 km_carry_through_crowd(km_mover *mover, dvec3 carry) {
    km_obstacle_cache *cache = mover->cache;
    km_obstacles_cover(cache, mover->position,
                       bounds_sweep(km_obstacles_capsule_box(cache, mover->position), carry));
    dvec3 normals[KM_MAX_MOVER_HITS], offset = DVEC3_ZERO;
    uint32_t count = 0;
    for (uint32_t i = 0; i < cache->target_ids.count; i++)
        if (pass_through_player(mover, i, &offset) > d3_length(carry) / 2 &&
            count < KM_MAX_MOVER_HITS)
            normals[count++] = d3_normalize(offset);
    return km_clip_to_planes(carry, normals, count);
}

// In parting, the mover may press into others, which then part in their turn. Otherwise a ring of
// players that stand still would shut in those that overlap. An overlap of no more than the ground
// has moved may be with a player that has yet to ride, and is left.
dvec3 km_part_from_crowd(const km_player *player, km_mover *mover, dvec3 velocity, double seconds) {
    km_obstacle_cache *cache = mover->cache;
    dvec3 normals[KM_MAX_MOVER_HITS], way_out = DVEC3_ZERO, offset = DVEC3_ZERO;
    uint32_t count = 0;
    for (uint32_t i = 0; i < cache->target_ids.count; i++) {
        const double depth = pass_through_player(mover, i, &offset);
        if (depth == 0)
            continue;
        const dvec3 normal =
            d3_length(offset) > KM_QUERY_TOLERANCE ? d3_normalize(offset) : own_direction(player);
        way_out = d3_add_scaled(way_out, normal, maxd(depth - mover->carried, 0));
        if (count < KM_MAX_MOVER_HITS)
            normals[count++] = normal;
    }
    const dvec3 parting =
        seconds > 0 ? d3_from(v3_limit(v3_from(way_out), (float)(KM_CROWD_PARTING_SPEED * seconds)))
                    : way_out;
    km_walk(mover, parting, false);
    obstacles_clear_filter(cache);
    if (seconds == 0)
        return velocity;
    const dvec3 level = horizontal(velocity);
    const double left = maxd(d3_length(level) - d3_length(parting) / seconds, 0);
    return raised(d3_from(v3_limit(v3_from(km_clip_to_planes(level, normals, count)), (float)left)),
                  velocity.y);
}
