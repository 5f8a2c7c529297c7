// Gravity volumes against closed forms, and their sleep, snapshots and checks.
#include "support/scenes.h"

#include "kinemesh/snapshot.h"

#define SURFACE_GRAVITY 10
#define RADIUS 5

static km_collider_def volume_def(void) {
    km_collider_def def = km_collider_def_default(sphere_shape(100));
    def.gravity.kind = KM_GRAVITY_POINT;
    def.gravity.strength = SURFACE_GRAVITY;
    def.gravity.unit_distance = RADIUS;
    return def;
}

static km_collider add_volume(km_world *world, km_body body) {
    km_collider_def def = volume_def();
    km_collider collider;
    OK(km_collider_create(world, body, &def, &collider, &error));
    km_shape_release(def.shape);
    return collider;
}

// Space, with a planet at the origin that has no gravity yet.
static km_world *new_space(km_body *planet) {
    km_world *world = new_world(true);
    OK(km_world_set_gravity(world, VEC3_ZERO, &error));
    *planet = add_body(world, KM_STATIC, sphere_shape(RADIUS), (spec){0});
    return world;
}

static km_body add_moon(km_world *world, float distance) {
    const float speed = sqrtf(SURFACE_GRAVITY * RADIUS * RADIUS / distance);
    return add_body(world, KM_DYNAMIC, sphere_shape(0.5f),
                    (spec){.at = {distance, 0, 0}, .velocity = {0, 0, speed}});
}

TEST(a_circular_orbit_keeps_its_radius_and_keplers_period) {
    km_body planet;
    km_world *world = new_space(&planet);
    add_volume(world, planet);
    const km_body moon = add_moon(world, 10);
    const double period = 2 * KM_PI * sqrt(1000.0 / (SURFACE_GRAVITY * RADIUS * RADIUS));
    int turns = 0, steps = 0;
    for (double last = 0; turns < 20 && steps < 20000; steps++) {
        OK(km_world_step(world, &error));
        const dvec3 at = position_of(world, moon);
        NEAR(d3_length(at), 10, 0.02);
        turns += last < 0 && at.z >= 0;
        last = at.z;
    }
    NEAR(steps / 60.0 / turns, period, 1e-3 * period);
    km_world_destroy(world);
}

TEST(what_lands_on_a_planet_sleeps_until_its_gravity_changes) {
    km_body planet, bodies[KM_SHAPE_HULL + 1];
    km_world *world = new_space(&planet);
    EACH_CONVEX (kind) {
        const vec3 at = v3_axis((int)kind % 3, kind < 3 ? 6 : -6);
        bodies[kind] = add_body(world, KM_DYNAMIC, convex_shape(kind, 0.5f),
                                (spec){.at = d3_from(at), .rolling_resistance = 0.05f});
    }
    run_for(world, 2);
    assert_true(km_body_is_sleeping(world, bodies[0]));
    const km_collider volume = add_volume(world, planet);
    run_for(world, 120);
    EACH_CONVEX (kind) {
        BELOW(d3_length(position_of(world, bodies[kind])), RADIUS + 0.6);
        assert_true(km_body_is_sleeping(world, bodies[kind]));
    }
    km_collider_def def = km_collider_def_default(NULL);
    OK(km_collider_get_def(world, volume, &def, &error));
    def.gravity.strength = -SURFACE_GRAVITY;
    OK(km_collider_set_def(world, volume, &def, &error));
    run_for(world, 1);
    BELOW(RADIUS + 3, d3_length(position_of(world, bodies[0])));
    OK(km_collider_destroy(world, volume, &error));
    const vec3 velocity = velocity_of(world, bodies[0]);
    run_for(world, 1);
    NEAR3(velocity_of(world, bodies[0]), velocity.x, velocity.y, velocity.z, 1e-5);
    km_world_destroy(world);
}

TEST(a_snapshot_brings_a_volume_back) {
    km_body planet;
    km_world *world = new_space(&planet);
    const km_collider volume = add_volume(world, planet);
    const km_body moon = add_moon(world, 10);
    run_for(world, 1);
    km_snapshot *snapshot;
    const km_snapshot_def def = km_snapshot_def_default(NULL, world);
    OK(km_snapshot_create(NULL, &snapshot, &error));
    OK(km_snapshot_save(snapshot, &def, &error));
    run_for(world, 1);
    const dvec3 end = position_of(world, moon);
    OK(km_collider_destroy(world, volume, &error));
    run_for(world, 1);
    OK(km_snapshot_restore(snapshot, &def, &error));
    run_for(world, 1);
    assert_true(d3_equals(position_of(world, moon), end));
    km_snapshot_destroy(snapshot);
    km_world_destroy(world);
}

TEST(a_wrong_field_is_refused) {
    km_body planet;
    km_world *world = new_space(&planet);
    km_collider_def def = volume_def();
    def.gravity.kind = KM_GRAVITY_LINE;
    def.gravity.point_count = KM_MAX_GRAVITY_POINTS + 1;
    assert_int_equal(km_collider_create(world, planet, &def, NULL, &error), KM_INVALID_ARGUMENT);
    assert_non_null(strstr(error.message, "gravity: point_count"));
    km_shape_release(def.shape);
    km_world_destroy(world);
}

RUN(CASE(a_circular_orbit_keeps_its_radius_and_keplers_period),
    CASE(what_lands_on_a_planet_sleeps_until_its_gravity_changes),
    CASE(a_snapshot_brings_a_volume_back), CASE(a_wrong_field_is_refused))
