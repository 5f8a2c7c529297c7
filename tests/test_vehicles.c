// Raycast vehicles against textbook physics: suspension, braking, driving, steering and moving
// ground.
#include "support/models.h"

#define MASS 1000
#define RIDE_HEIGHT (0.35 + 0.3 - G / (9 * KM_PI * KM_PI))

typedef struct car {
    km_world *world;
    km_body body;
    km_vehicle vehicle;
} car;

static car add_car(km_world *world, spec s) {
    km_wheel_def wheels[4];
    for (int i = 0; i < 4; i++)
        wheels[i] = km_wheel_def_default(v3(i % 2 ? 0.9f : -0.9f, 0, i < 2 ? -1.4f : 1.4f));
    s.mass = MASS;
    car c = {world, add_body(world, KM_DYNAMIC, box_shape(1.8f, 0.4f, 4), s), {0}};
    km_vehicle_def def = km_vehicle_def_default(c.body, wheels, 4);
    OK(km_vehicle_create(world, &def, &c.vehicle, &error));
    return c;
}

static car on_flat_ground(vec3 velocity) {
    km_world *world = new_world(true);
    add_body(world, KM_STATIC, mesh_shape(model_sheet(400, 400, 50, 50, NULL)), (spec){0});
    return add_car(world, (spec){.at = {0, RIDE_HEIGHT, 0}, .velocity = velocity});
}

static void control(car c, float steering, float drive, float brake) {
    for (uint32_t i = 0; i < 4; i++)
        OK(km_vehicle_control_wheel(c.world, c.vehicle, i, i < 2 ? steering : 0, drive, brake,
                                    &error));
}

static km_wheel_state wheel_of(car c, uint32_t number) {
    km_wheel_state wheel = km_wheel_state_default();
    OK(km_vehicle_get_wheel_state(c.world, c.vehicle, number, &wheel, &error));
    return wheel;
}

TEST(a_car_lands_on_its_bump_stops_and_settles_at_its_ride_height) {
    car c = on_flat_ground(v3(0, -15, 0));
    add_body(c.world, KM_STATIC, box_shape(9, 0.4f, 9), (spec){.sensor = true});
    for (int step = 0; step < 240; step++) {
        run_for(c.world, 1 / 60.0);
        BELOW(0.33, position_of(c.world, c.body).y);
    }
    NEAR3(position_of(c.world, c.body), 0, RIDE_HEIGHT, 0, 0.003);
    NEAR(wheel_of(c, 3).load, MASS * G / 4, 25);
    NEAR(wheel_of(c, 3).position.y, 0.35 - RIDE_HEIGHT, 0.003);
    assert_true(km_body_is_sleeping(c.world, c.body));
    km_world_destroy(c.world);
}

TEST(a_car_brakes_by_its_brakes_or_by_its_grip) {
    const float brakes[] = {350, FLT_MAX}, slowing[] = {4, (float)G};
    for (int i = 0; i < 2; i++) {
        car c = on_flat_ground(v3(0, 0, -20));
        control(c, 0, 0, brakes[i]);
        run_for(c.world, 1);
        assert_true(wheel_of(c, 0).sliding == i && (wheel_of(c, 0).spin == 0) == i);
        run_for(c.world, 6);
        NEAR3(position_of(c.world, c.body), 0, RIDE_HEIGHT, -400 / (2 * slowing[i]), 0.15);
        km_world_destroy(c.world);
    }
}

TEST(a_car_drives_by_its_torque_and_steers_round_its_circle) {
    car c = on_flat_ground(VEC3_ZERO);
    control(c, 0, 175, 0);
    run_for(c.world, 2);
    NEAR3(velocity_of(c.world, c.body), 0, 0, -4, 0.01);
    NEAR(wheel_of(c, 0).spin, 4 / 0.35, 0.1);
    control(c, 0.1f, 0, 0);
    run_for(c.world, 2);
    // Front wheels that stay parallel scrub a little.
    NEAR(v3_length(velocity_of(c.world, c.body)) / spin_of(c.world, c.body).y, 2.8 / tan(0.1), 1.2);
    km_world_destroy(c.world);
}

TEST(a_braked_car_does_not_creep_on_a_slope) {
    for (int heading = 0; heading < 180; heading += 45) {
        km_world *world = new_world(false);
        quat slope = turn(v3(1, 0, 0), 15);
        add_body(world, KM_STATIC, plane_shape(), (spec){.rotation = slope});
        car c = add_car(world, (spec){.at = {0, 0.6, 0},
                                      .rotation = quat_mul(slope, turn(v3(0, 1, 0), heading))});
        control(c, 0, 0, 1000);
        run_for(world, 4);
        dvec3 parked = position_of(world, c.body);
        run_for(world, 30);
        NEAR3(position_of(world, c.body), parked.x, parked.y, parked.z, 1e-3);
        km_world_destroy(world);
    }
}

TEST(a_car_pushes_back_on_a_raft_and_rides_a_platform) {
    km_world *world = new_world(true);
    add_body(world, KM_STATIC, plane_shape(), (spec){.at = {0, -1, 0}, .friction = -1});
    km_body raft = add_body(world, KM_DYNAMIC, box_shape(9, 1, 40),
                            (spec){.at = {0, -0.5, 0}, .mass = 2 * MASS});
    car c = add_car(world, (spec){.at = {0, RIDE_HEIGHT, 0}});
    run_for(world, 2);
    control(c, 0, 175, 0);
    run_for(world, 1);
    NEAR(velocity_of(world, raft).z, 1, 0.01);
    control(c, 0, 0, 1000);
    OK(km_body_set_type(world, raft, KM_KINEMATIC, &error));
    OK(km_body_set_velocity(world, raft, (km_velocity){{1, 0.5f, 0}, {0, 0, 0}}, &error));
    run_for(world, 4);
    NEAR3(velocity_of(world, c.body), 1, 0.5, 0, 0.01);
    km_world_destroy(world);
}

TEST(a_sleeping_car_falls_when_its_ground_is_moved) {
    km_world *world = new_world(true);
    km_body ground = add_body(world, KM_STATIC, box_shape(9, 1, 9), (spec){.at = {0, -0.5, 0}});
    car c = add_car(world, (spec){.at = {0, RIDE_HEIGHT, 0}});
    run_for(world, 2);
    OK(km_body_set_pose(world, ground, (km_pose){{0, -1.5, 0}, QUAT_IDENTITY}, &error));
    run_for(world, 3);
    NEAR(position_of(world, c.body).y, RIDE_HEIGHT - 1, 0.005);
    REFUSED(km_vehicle_control_wheel(world, c.vehicle, 4, 0, 0, 0, &error), KM_INVALID_ARGUMENT,
            "no wheel 4");
    REFUSED(km_vehicle_control_wheel(world, c.vehicle, 1, 0, NAN, 0, &error), KM_INVALID_ARGUMENT,
            "wheel 1: drive");
    OK(km_body_destroy(world, c.body, &error));
    assert_false(km_vehicle_exists(world, c.vehicle));
    km_world_destroy(world);
}

static void set_width(car c, float width) {
    for (uint32_t i = 0; i < 4; i++) {
        km_wheel_def def = km_wheel_def_default(VEC3_ZERO);
        OK(km_vehicle_get_wheel_def(c.world, c.vehicle, i, &def, &error));
        def.width = width;
        OK(km_vehicle_set_wheel_def(c.world, c.vehicle, i, &def, &error));
    }
}

TEST(a_wheel_with_a_width_rolls_round_a_kerb_and_rests_as_a_ray_does) {
    for (int is_mesh = 0; is_mesh < 2; is_mesh++) {
        car c = on_flat_ground(VEC3_ZERO);
        add_body(c.world, KM_STATIC,
                 is_mesh ? mesh_shape(model_box(20, 0.15f, 40)) : box_shape(20, 0.15f, 40),
                 (spec){.at = {0, 0.075, -23}});
        set_width(c, 0.25f);
        for (int step = 0; step < 420; step++) {
            control(c, 0, velocity_of(c.world, c.body).z > -1 ? 400 : 0, 0);
            run_for(c.world, 1 / 60.0);
            const dvec3 hub =
                pose_compose(pose_of(c.world, c.body), wheel_of(c, 0).position, QUAT_IDENTITY)
                    .position;
            BELOW(0.34, hypot(hub.y - 0.15, maxd(hub.z + 3, 0)));
        }
        control(c, 0, 0, 2000);
        run_for(c.world, 5);
        NEAR(position_of(c.world, c.body).y, RIDE_HEIGHT + 0.15, 0.003);
        assert_true(km_body_is_sleeping(c.world, c.body));
        km_world_destroy(c.world);
    }
}

TEST(a_belt_carries_a_braked_car_and_spins_the_wheels_of_a_free_one) {
    for (int braked = 0; braked < 2; braked++) {
        km_world *world = new_world(true);
        add_body(world, KM_STATIC, plane_shape(), (spec){.belt = {0, 0, 0.7f}});
        const car c = add_car(world, (spec){.at = {0, RIDE_HEIGHT, 0}});
        control(c, 0, 0, braked ? 2000 : 0);
        run_for(world, 4);
        NEAR(velocity_of(world, c.body).z, braked ? 0.7 : 0, 0.005);
        NEAR(wheel_of(c, 0).spin, braked ? 0 : 2, 0.02);
        km_world_destroy(world);
    }
}

TEST(wheels_land_on_a_one_way_platform_only_from_above) {
    const float rises[] = {1.5f, 1.8f, 2.4f};
    for (size_t i = 0; i < 2 * KM_COUNT_OF(rises); i++) {
        const float rise = rises[i / 2];
        const car c = on_flat_ground(v3(0, sqrtf(2 * (float)G * rise), 0));
        set_width(c, i % 2 ? 0.25f : 0);
        // The body is narrower than the gap between the two rails, so only the wheels meet them.
        for (int side = -1; side <= 1; side += 2)
            add_body(c.world, KM_STATIC, box_shape(1, 0.1f, 9),
                     (spec){.at = {1.35 * side, 1.95, 0}, .one_way = true});
        km_collider_def def = km_collider_def_default(box_shape(1, 0.4f, 4));
        OK(km_collider_set_def(c.world, km_body_get_first_collider(c.world, c.body), &def, &error));
        km_shape_release(def.shape);
        run_for(c.world, 5);
        NEAR(position_of(c.world, c.body).y, RIDE_HEIGHT + (rise > 2 ? 2 : 0), 0.005);
        km_world_destroy(c.world);
    }
}

RUN(CASE(a_wheel_with_a_width_rolls_round_a_kerb_and_rests_as_a_ray_does),
    CASE(a_belt_carries_a_braked_car_and_spins_the_wheels_of_a_free_one),
    CASE(wheels_land_on_a_one_way_platform_only_from_above),
    CASE(a_car_lands_on_its_bump_stops_and_settles_at_its_ride_height),
    CASE(a_car_brakes_by_its_brakes_or_by_its_grip),
    CASE(a_car_drives_by_its_torque_and_steers_round_its_circle),
    CASE(a_braked_car_does_not_creep_on_a_slope),
    CASE(a_car_pushes_back_on_a_raft_and_rides_a_platform),
    CASE(a_sleeping_car_falls_when_its_ground_is_moved))
