// Sweeps a player's capsule through a world's sensors, and makes enter and exit events by comparing
// those that it ends in with those that it was in before.
#include "control/sensors.h"

// Tests the capsule's path against the leaves of one sensor.
typedef struct sensor_test {
    km_leaf_collector collector; // first, so that the callback can cast it to the whole
    const km_query_shape *capsule;
    dvec3 from, to; // the capsule's centre
    bool touched;   // anywhere along the path
    bool inside;    // at its end
} sensor_test;

static void test_leaf(km_leaf_collector *collector, const km_convex_leaf *leaf) {
    sensor_test *test = (sensor_test *)collector;
    dvec3 path = d3_sub(test->to, test->from);
    km_gap end = km_leaf_gap(leaf, test->capsule, test->to),
           start = km_leaf_gap(leaf, test->capsule, test->from);
    km_shape_cast_hit hit;
    test->inside |= gap_overlaps(&end);
    test->touched |=
        test->inside || km_leaf_shape_cast(leaf, test->capsule, test->from, d3_normalize(path),
                                           d3_length(path), start, &hit);
}

static bool has_sensor(const km_event_array *events, km_collider sensor) {
    for (uint32_t i = 0; i < events->count; i++)
        if (events->items[i].colliders[0].id == sensor.id)
            return true;
    return false;
}

static void add_event(km_player *player, km_event_array *list, km_event event, km_event_kind kind) {
    event.kind = kind;
    if (KM_RESERVE_MORE(&player->allocator, *list, 1))
        KM_PUSH(*list) = event;
    else
        player->cache.search.out_of_memory = true;
}

void km_find_sensor_events(km_player *player, dvec3 from, dvec3 to) {
    km_obstacle_cache *cache = &player->cache;
    km_world *world = player->def.world;
    km_event_array *events = &player->events[1], *before = &player->sensors[0],
                   *now = &player->sensors[1];
    events->count = now->count = 0;
    if (!world)
        return;
    km_search search;
    km_query query = km_query_default(NULL, world);
    query.groups = player->def.filter.collides_with;
    query.sensors = true;
    query.custom_filter = player->def.custom_filter;
    km_begin_search(&search, &query, NULL);
    search.only_sensors = true;
    search.own_groups = player->def.filter.groups;
    search.allocator = &player->allocator;

    km_bounds box = bounds_sweep(km_obstacles_capsule_box(cache, from), d3_sub(to, from));
    double half_height = capsule_half_height(&cache->capsule);
    const km_region region = overlap_region(box, raised(to, half_height));
    km_search_ids(&search, box, false, &cache->target_ids);
    cache->search.out_of_memory |= search.out_of_memory;
    for (uint32_t i = 0; i < cache->target_ids.count; i++) {
        uint32_t id = key_low(cache->target_ids.items[i]);
        sensor_test test = {{.add_leaf = test_leaf}, &cache->capsule, raised(from, half_height),
                            raised(to, half_height), false,           false};
        km_query_target target;
        if (!km_search_target(&search, id, &target))
            continue;
        km_target_find_leaves(&target, &region, &test.collector);
        km_hit sensor;
        km_search_identify(&search, id, &sensor);
        km_event event = {
            .bodies = {sensor.body, player->state.body},
            .colliders = {sensor.collider, km_body_get_first_collider(world, player->state.body)}};
        if (test.inside)
            add_event(player, now, event, KM_SENSOR_ENTER);
        if (!test.touched || has_sensor(before, sensor.collider))
            continue;
        add_event(player, events, event, KM_SENSOR_ENTER);
        if (!test.inside)
            add_event(player, events, event, KM_SENSOR_EXIT);
    }
    for (uint32_t i = 0; i < before->count; i++)
        if (!has_sensor(now, before->items[i].colliders[0]))
            add_event(player, events, before->items[i], KM_SENSOR_EXIT);
}
