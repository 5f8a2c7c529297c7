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

// In parting, the mover may press into others, which then part in their turn. Otherwise a ring of
// players that stand still would shut in those that overlap.
dvec3 km_part_from_crowd(const km_player *player, km_mover *mover, dvec3 velocity, double seconds) {
    km_obstacle_cache *cache = mover->cache;
    const dvec3 center = raised(mover->position, capsule_half_height(&cache->capsule));
    dvec3 normals[KM_MAX_MOVER_HITS], way_out = DVEC3_ZERO;
    uint32_t count = 0;
    for (uint32_t i = 0; i < cache->target_ids.count; i++) {
        const uint32_t id = key_low(cache->target_ids.items[i]);
        const km_body_record *body = km_target_body(&cache->search, id);
        km_seen_target seen;
        if (!(id & KM_COLLIDER_BIT) || !body->is_player || id == cache->ground_id ||
            !obstacles_target(cache, id, &seen) || !shape_is_convex(seen.posed.shape))
            continue;
        km_obstacles_filter_add(cache, id);
        const km_gap gap =
            km_leaf_gap(&(km_convex_leaf){KM_LEAF_CONVEX, KM_NONE, 0, .convex = seen.posed},
                        &cache->capsule, center);
        if (!gap_overlaps(&gap))
            continue;
        const dvec3 offset = horizontal(d3_sub(center, seen.posed.pose.position));
        const dvec3 normal =
            d3_length(offset) > KM_QUERY_TOLERANCE ? d3_normalize(offset) : own_direction(player);
        way_out = d3_add_scaled(way_out, normal, -gap.distance);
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
