// What moves slowly stays awake, and what has stopped sleeps, at every size.
#include "support/models.h"

static const float sizes[] = {0.002f, 0.1f, 1, 100};

// Runs for that long, and fails if the body sleeps in any step.
static void stays_awake(km_world *world, km_body body, double seconds) {
    for (int step = 0; step < seconds * 60; step++) {
        OK(km_world_step(world, &error));
        assert_false(km_body_is_sleeping(world, body));
    }
}

static km_body add_ball_on_slope(km_world *world, float size, double degrees, float speed) {
    quat slope = turn(v3(0, 0, -1), degrees);
    add_body(world, KM_STATIC, plane_shape(), (spec){.rotation = slope});
    return add_body(world, KM_DYNAMIC, sphere_shape(size / 2),
                    (spec){.at = d3_from(quat_rotate(slope, v3(0, size / 2, 0))),
                           .velocity = {speed, 0, 0},
                           .spin = {0, 0, -2 * speed / size}});
}

TEST(a_free_body_drifts_and_spins_however_slowly) {
    for (size_t i = 0; i < KM_COUNT_OF(sizes); i++) {
        const float size = sizes[i];
        km_world *world = new_world(true);
        km_body drifter = add_body(world, KM_DYNAMIC, box_shape(size, size, size),
                                   (spec){.velocity = {1e-5f * size, 0, 0}, .weightless = true});
        km_body spinner =
            add_body(world, KM_DYNAMIC, box_shape(size, size, size),
                     (spec){.at = {0, 500, 0}, .spin = {0, 1e-4f, 0}, .weightless = true});
        stays_awake(world, spinner, 20);
        NEAR(position_of(world, drifter).x / size, 2e-4, 1e-6);
        km_world_destroy(world);
    }
}

TEST(a_ball_rolls_on_slowly_over_level_ground) {
    for (size_t i = 0; i < KM_COUNT_OF(sizes); i++) {
        const float size = sizes[i];
        km_world *world = new_world(true);
        float speed = 0.002f * sqrtf(size);
        km_body ball = add_ball_on_slope(world, size, 0, speed);
        stays_awake(world, ball, 10);
        NEAR(position_of(world, ball).x / speed, 10, 0.5);
        km_world_destroy(world);
    }
}

TEST(a_ball_creeps_down_a_twentieth_of_a_degree) {
    for (size_t i = 0; i < KM_COUNT_OF(sizes); i++) {
        const float size = sizes[i];
        km_world *world = new_world(true);
        km_body ball = add_ball_on_slope(world, size, 0.05, 0);
        stays_awake(world, ball, 5);
        NEAR(velocity_of(world, ball).x, 5.0 / 7 * G * sin(0.05 * KM_PI / 180) * 5, 0.001);
        km_world_destroy(world);
    }
}

TEST(a_damped_body_goes_on_under_a_small_steady_force) {
    km_world *world = new_world(true);
    km_body body = add_body(world, KM_DYNAMIC, box_shape(1, 1, 1), (spec){0});
    OK(km_body_set_gravity_scale(world, body, 0.0005f, &error));
    OK(km_body_set_damping(world, body, (km_damping){2, 2}, &error));
    stays_awake(world, body, 10);
    NEAR(velocity_of(world, body).y, -0.0005 * G / 2, 1e-4);
    km_world_destroy(world);
}

// Its period is 14 s, and it never goes faster than 14 mm/s.
TEST(a_long_pendulum_swings_on) {
    km_world *world = new_world(true);
    km_body bob = add_body(world, KM_DYNAMIC, sphere_shape(0.25f), (spec){.at = {0.03, -50, 0}});
    km_joint_def def = km_joint_def_default(KM_JOINT_BALL, (km_body){0}, bob, DVEC3_ZERO);
    OK(km_joint_create(world, &def, NULL, &error));
    stays_awake(world, bob, 5 * KM_PI * sqrt(50 / G));
    NEAR(position_of(world, bob).x, -0.03, 0.005);
    km_world_destroy(world);
}

TEST(a_damped_ball_stops_and_then_sleeps) {
    for (size_t i = 0; i < KM_COUNT_OF(sizes); i++) {
        const float size = sizes[i];
        km_world *world = new_world(true);
        km_body ball = add_ball_on_slope(world, size, 0, sqrtf(size));
        OK(km_body_set_damping(world, ball, (km_damping){1, 1}, &error));
        run_for(world, 10);
        assert_true(km_body_is_sleeping(world, ball));
        NEAR(position_of(world, ball).x / sqrtf(size), 1, 0.02);
        km_world_destroy(world);
    }
}

TEST(a_vibration_too_small_to_see_sleeps) {
    km_world *world = new_world(true);
    km_body bob = add_body(world, KM_DYNAMIC, sphere_shape(0.25f),
                           (spec){.at = {0.001, -0.5, 0}, .velocity = {0, 0, 0.004f}});
    km_joint_def def = km_joint_def_default(KM_JOINT_BALL, (km_body){0}, bob, DVEC3_ZERO);
    OK(km_joint_create(world, &def, NULL, &error));
    run_for(world, 4);
    assert_true(km_body_is_sleeping(world, bob));
    km_world_destroy(world);
}

RUN(CASE(a_free_body_drifts_and_spins_however_slowly),
    CASE(a_ball_rolls_on_slowly_over_level_ground),
    CASE(a_ball_creeps_down_a_twentieth_of_a_degree),
    CASE(a_damped_body_goes_on_under_a_small_steady_force), CASE(a_long_pendulum_swings_on),
    CASE(a_damped_ball_stops_and_then_sleeps), CASE(a_vibration_too_small_to_see_sleeps))
