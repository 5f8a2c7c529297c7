// Sweeps a player's capsule through a world's sensors, and makes enter and exit events by comparing
// those that it ends in with those that it was in before.
#include "control/sensors.h"

#include "geometry/shapes/volume.h"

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

// Whether a point of the world is wholly inside a sensor's closed mesh.
static bool encloses(const km_world *world, uint32_t sensor, dvec3 point) {
    const km_posed_shape *posed = &world_proxy(world, sensor)->posed;
    return world_collider(world, sensor)->features & KM_COLLIDER_HAS_INSIDE &&
           shape_is_mesh(posed->shape) &&
           km_shape_contains(posed->shape, pose_to_local(&posed->pose, point));
}

// Makes a sensor the state's fluid, if it is one and the feet are deeper in it than in the last.
// The depth is sounded from a little above the feet, since a fluid often ends at the floor.
static void sound_fluid(const km_player *player, uint32_t sensor, dvec3 position,
                        km_player_state *state) {
    const km_world *world = player->def.world;
    const km_upright *upright = &player->cache.upright;
    const km_posed_shape *posed = &world_proxy(world, sensor)->posed;
    const km_collider_effects effects = world_effects(world, sensor);
    const float lift = KM_FLUID_SOUNDING_CLEARANCE * player->def.radius;
    const dvec3 point = upright_to_world(upright, raised(position, lift)),
                local = pose_to_local(&posed->pose, point);
    if (effects.fluid_density == 0 || !km_shape_contains(posed->shape, local))
        return;
    const vec3 up = quat_unrotate(posed->pose.rotation, v3_from(upright->axes.y));
    const float depth =
        minf(km_shape_first_hit(posed->shape, local, up).distance, KM_MAX_SIZE) + lift;
    if (depth <= state->fluid_depth)
        return;
    state->fluid = collider_handle(world, sensor);
    state->fluid_depth = depth;
    state->fluid_velocity =
        v3_add(effects.flow,
               body_velocity_at(world_body(world, world_collider(world, sensor)->body), point));
}

void km_find_sensor_events(km_player *player, dvec3 from, dvec3 to, km_player_state *state) {
    km_obstacle_cache *cache = &player->cache;
    km_world *world = player->def.world;
    km_event_array *events = &player->events[1], *before = &player->sensors[0],
                   *now = &player->sensors[1];
    events->count = now->count = 0;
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
    km_upright_ids(&cache->upright, &search, box, false, &cache->target_ids);
    cache->search.out_of_memory |= search.out_of_memory;
    for (uint32_t i = 0; i < cache->target_ids.count; i++) {
        uint32_t id = key_low(cache->target_ids.items[i]);
        sensor_test test = {{.add_leaf = test_leaf}, &cache->capsule, raised(from, half_height),
                            raised(to, half_height), false,           false};
        km_seen_target seen;
        if (!km_upright_target(&cache->upright, &search, id, &seen))
            continue;
        km_target_find_leaves(&seen.target, &region, &test.collector);
        if (!test.inside &&
            encloses(world, id & ~KM_COLLIDER_BIT, upright_to_world(&cache->upright, test.to)))
            test.inside = test.touched = true;
        if (test.inside)
            sound_fluid(player, id & ~KM_COLLIDER_BIT, to, state);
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
