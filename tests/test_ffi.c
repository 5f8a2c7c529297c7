// The exported equivalents of the inline functions, with callers' structs of every size.
#include "support/models.h"

#include "kinemesh/ffi.h"

TEST(a_definition_is_written_as_far_as_the_callers_size_and_no_further) {
    const km_body_def defaults = km_body_def_default();
    const size_t size = offsetof(km_body_def, locks);
    km_body_def def;
    memset(&def, 0x55, sizeof(def));
    OK(km_body_def_init(&def, size));
    assert_true(def.size == size && def.type == defaults.type && def.gravity_scale == 1);
    assert_int_equal(def.locks, 0x55555555);

    km_world *world = new_world(true);
    km_body body;
    OK(km_body_create(world, &def, &body, &error));
    run_for(world, 1);
    NEAR3(velocity_of(world, body), 0, -G, 0, 1e-3);
    km_world_destroy(world);
}

TEST(a_size_that_cannot_be_is_refused_with_nothing_written) {
    km_body_def defs[2] = {{.size = 7}};
    km_ray ray = {.max_distance = 7};
    assert_int_equal(km_body_def_init(defs, sizeof(defs)), KM_INVALID_ARGUMENT);
    assert_int_equal(km_body_def_init(defs, 4), KM_INVALID_ARGUMENT);
    assert_int_equal(km_body_def_init(NULL, sizeof(defs[0])), KM_INVALID_ARGUMENT);
    assert_int_equal(km_ray_init(&ray, sizeof(ray) - 4, DVEC3_ZERO, v3(0, 1, 0)),
                     KM_INVALID_ARGUMENT);
    assert_true(defs[0].size == 7 && ray.max_distance == 7);
}

TEST(hits_and_events_keep_to_the_callers_sizes) {
    km_world *world = new_world(true);
    const km_body floor = add_body(world, KM_STATIC, plane_shape(), (spec){0});
    add_body(world, KM_DYNAMIC, sphere_shape(1), (spec){.at = {5, 1, 0}});
    OK(km_world_step(world, &error));

    km_query query;
    km_ray ray;
    km_hit hit = {.triangle = 7};
    OK(km_query_init(&query, sizeof(query), offsetof(km_hit, triangle), NULL, world));
    OK(km_ray_init(&ray, sizeof(ray), d3(0, 3, 0), v3(0, -1, 0)));
    OK(km_query_closest_hit(&query, &ray, &hit, &error));
    assert_true(hit.body.id == floor.id && hit.distance == 3 && hit.triangle == 7);

    const km_events events = km_world_get_events(world);
    km_event event = {.impulse = 7};
    OK(km_event_get(&event, offsetof(km_event, impulse), events, 0));
    assert_true(event.kind == KM_CONTACT_BEGIN && event.impulse == 7);
    assert_int_equal(km_event_get(&event, sizeof(event), events, events.count),
                     KM_INVALID_ARGUMENT);
    km_world_destroy(world);
}

RUN(CASE(a_definition_is_written_as_far_as_the_callers_size_and_no_further),
    CASE(a_size_that_cannot_be_is_refused_with_nothing_written),
    CASE(hits_and_events_keep_to_the_callers_sizes))
