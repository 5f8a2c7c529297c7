// Fluids against hydrostatics: displaced volumes, draughts, periods, stability, drag and sleep.
#include "support/scenes.h"

#include "geometry/shapes/submersion.h"
#include "geometry/shapes/volume.h"

#define WATER 1000

// Its surface is at y = 0.
static km_body add_pool(km_world *world, vec3 flow) {
    return add_body(world, KM_STATIC, box_shape(200, 20, 200),
                    (spec){.at = {0, -10, 0}, .fluid = WATER, .flow = flow});
}

static km_world *new_pool(bool sleep) {
    km_world *world = new_world(sleep);
    add_pool(world, VEC3_ZERO);
    return world;
}

static double tilt_of(const km_world *world, km_body body) {
    return acos(clampf(quat_rotate(pose_of(world, body).rotation, v3(0, 1, 0)).y, -1, 1));
}

TEST(the_part_under_some_planes_is_what_sampling_finds) {
    seed(1);
    EACH_CONVEX (kind) {
        km_shape *shape = convex_shape(kind, 1);
        for (uint32_t count = 1; count <= 3; count++) {
            km_fluid_plane planes[3];
            for (uint32_t i = 0; i < count; i++)
                planes[i] = (km_fluid_plane){random_direction(), uniform(0, 0.25f)};
            const int samples = 20000;
            const vec3 size = aabb_size(shape->bounds);
            const float cell = size.x * size.y * size.z / (float)samples,
                        whole = (float)shape->moments.mass;
            km_submersion sampled = {0};
            for (int n = 0; n < samples; n++) {
                const vec3 point = v3_add(aabb_center(shape->bounds),
                                          v3_mul(random_vector(0.5f), size)),
                           arm = v3_sub(point, shape->center);
                bool under = km_shape_contains(shape, d3_from(point));
                for (uint32_t i = 0; i < count; i++)
                    under &= v3_dot(planes[i].normal, arm) < planes[i].offset;
                sampled.volume += under ? cell : 0;
                sampled.first = v3_add_scaled(sampled.first, arm, under ? cell : 0);
            }
            const km_submersion part = km_submerge(shape, planes, count);
            NEAR(part.volume, sampled.volume, 0.025 * whole);
            NEAR3(part.first, sampled.first.x, sampled.first.y, sampled.first.z, 0.01 * whole);
        }
        km_shape_release(shape);
    }
}

TEST(a_raft_floats_at_the_draught_of_its_density_and_sleeps_at_any_size) {
    const float sizes[] = {0.01f, 1, 10}, densities[] = {1, 100, 600, 950};
    for (size_t i = 0; i < KM_COUNT_OF(sizes); i++)
        for (size_t k = 0; k < KM_COUNT_OF(densities); k++) {
            const float size = sizes[i];
            km_world *world = new_pool(true);
            const km_body raft = add_body(world, KM_DYNAMIC, box_shape(4 * size, size, 4 * size),
                                          (spec){.at = {0, -size / 4, 0},
                                                 .rotation = turn(v3(1, 0, 2), 10),
                                                 .density = densities[k]});
            run_for(world, 20 + 25 * sqrtf(size));
            NEAR(position_of(world, raft).y / size, 0.5 - densities[k] / WATER, 0.01);
            BELOW(tilt_of(world, raft), 0.01);
            assert_true(km_body_is_sleeping(world, raft));
            km_world_destroy(world);
        }
}

TEST(every_shape_displaces_its_own_weight_and_sleeps) {
    seed(2);
    EACH_CONVEX (kind) {
        km_world *world = new_pool(true);
        km_shape *shape = convex_shape(kind, 1);
        const km_body body =
            add_body(world, KM_DYNAMIC, km_shape_retain(shape),
                     (spec){.at = {0, 2, 0}, .rotation = random_rotation(), .density = 300});
        run_for(world, 60);
        const km_pose pose = pose_compose(pose_of(world, body), shape->center, QUAT_IDENTITY);
        const km_fluid_plane surface = {quat_unrotate(pose.rotation, v3(0, 1, 0)),
                                        (float)-pose.position.y};
        NEAR(km_submerge(shape, &surface, 1).volume / shape->moments.mass, 0.3, 0.01);
        assert_true(km_body_is_sleeping(world, body));
        km_shape_release(shape);
        km_world_destroy(world);
    }
}

TEST(a_box_bobs_with_the_period_of_its_draught) {
    km_world *world = new_pool(false);
    const km_body box =
        add_body(world, KM_DYNAMIC, box_shape(3, 1, 3), (spec){.at = {0, 0.05, 0}, .density = 500});
    double crossings[5], last = 0.05;
    for (int step = 1, count = 0; count < 5; step++) {
        run_for(world, 1 / 60.0);
        const double now = position_of(world, box).y;
        if (now * last < 0)
            crossings[count++] = (step - now / (now - last)) / 60;
        last = now;
        BELOW(step, 600);
    }
    NEAR((crossings[4] - crossings[0]) / 2 / (2 * KM_PI * sqrt(0.5 / G)), 1, 0.02);
    km_world_destroy(world);
}

// A square bar floats flat below a density of 0.211, and on its edge from 0.281 to 0.719.
TEST(a_square_bar_turns_to_its_stable_side) {
    const float densities[] = {150, 500, 850}, degrees[] = {0, 45, 0};
    for (size_t i = 0; i < KM_COUNT_OF(densities); i++) {
        km_world *world = new_pool(true);
        const km_body bar =
            add_body(world, KM_DYNAMIC, box_shape(1, 1, 5),
                     (spec){.rotation = turn(v3(0, 0, 1), 12), .density = densities[i]});
        run_for(world, 60);
        NEAR(tilt_of(world, bar) * 180 / KM_PI, degrees[i], 1);
        km_world_destroy(world);
    }
}

TEST(a_ballasted_boat_rights_itself) {
    km_world *world = new_pool(true);
    const km_body boat = add_body(world, KM_DYNAMIC, hull_shape(model_box(1, 1, 4)),
                                  (spec){.rotation = turn(v3(0, 0, 1), 160)});
    OK(km_body_set_mass(world, boat,
                        &(km_mass){2000, {0, -0.4f, 0}, {2800, 2800, 330}, QUAT_IDENTITY}, &error));
    run_for(world, 40);
    BELOW(tilt_of(world, boat), 0.01);
    km_world_destroy(world);
}

TEST(a_light_raft_sinks_by_the_weight_of_its_load) {
    km_world *world = new_pool(true);
    const km_body raft =
        add_body(world, KM_DYNAMIC, box_shape(2, 0.4f, 2), (spec){.at = {0, 0.2, 0}, .mass = 4});
    add_body(world, KM_DYNAMIC, box_shape(0.5f, 0.5f, 0.5f),
             (spec){.at = {0, 0.65, 0}, .mass = 396});
    run_for(world, 30);
    NEAR(position_of(world, raft).y, 0.2 - 400.0 / (4 * WATER), 0.002);
    assert_true(km_body_is_sleeping(world, raft));
    km_world_destroy(world);
}

TEST(a_force_of_the_games_own_is_left_alone) {
    km_world *world = new_pool(true);
    const km_body raft = add_body(world, KM_DYNAMIC, box_shape(2, 1, 2), (spec){.density = 500});
    for (int frame = 0; frame < 600; frame++) {
        OK(km_body_apply_force(world, raft, v3(0, (float)(-400 * G), 0), NULL, &error));
        OK(km_world_update(world, 1 / 30.0, &error));
    }
    NEAR(position_of(world, raft).y, -0.1, 0.002);
    km_world_destroy(world);
}

TEST(a_fluid_of_any_shape_holds_a_raft_at_its_surface) {
    const float flat[4] = {0};
    km_heightfield_def field = {sizeof(field), flat, 2, 2, 20, 20, 5};
    km_shape *shapes[] = {plane_shape(),
                          hull_shape(model_box(20, 4, 20)),
                          mesh_shape(model_box(20, 4, 20)),
                          mesh_shape(model_flipped(model_box(20, 4, 20), 1)),
                          NULL,
                          NULL};
    OK(km_shape_create_cylinder(NULL, 10, 4, &shapes[4], &error));
    OK(km_shape_create_heightfield(NULL, &field, &shapes[5], &error));
    for (size_t i = 0; i < KM_COUNT_OF(shapes); i++) {
        km_world *world = new_world(true);
        add_body(world, KM_STATIC, shapes[i],
                 (spec){.at = {0, i % 5 == 0 ? 0 : -2, 0}, .fluid = WATER});
        const km_body deep = add_body(world, KM_DYNAMIC, box_shape(2, 0.4f, 2),
                                      (spec){.at = {3, -2, 0}, .density = 250}),
                      level = add_body(world, KM_DYNAMIC, box_shape(2, 0.4f, 2),
                                       (spec){.at = {-3, 0, 0}, .density = 500});
        run_for(world, 20);
        NEAR(position_of(world, deep).y, 0.1, 0.003);
        NEAR(position_of(world, level).y, 0, 0.003);
        km_world_destroy(world);
    }
}

TEST(pools_side_by_side_act_as_one) {
    km_world *world = new_world(true);
    for (int side = -1; side <= 1; side += 2)
        add_body(world, KM_STATIC, box_shape(10, 4, 10),
                 (spec){.at = {5 * side, -2, 0}, .fluid = WATER});
    const km_body raft = add_body(world, KM_DYNAMIC, box_shape(2, 0.4f, 2),
                                  (spec){.at = {0.4, 0, 0}, .density = 250});
    run_for(world, 20);
    NEAR3(position_of(world, raft), 0.4, 0.1, 0, 0.003);
    km_world_destroy(world);
}

TEST(even_a_slow_current_carries_what_floats) {
    const float speeds[] = {2, 0.01f};
    for (size_t i = 0; i < KM_COUNT_OF(speeds); i++) {
        km_world *world = new_world(true);
        add_pool(world, v3(speeds[i], 0, 0));
        const km_body raft =
            add_body(world, KM_DYNAMIC, box_shape(2, 0.4f, 2), (spec){.density = 500});
        run_for(world, 20);
        NEAR3(velocity_of(world, raft), speeds[i], 0, 0, 0.01 * speeds[i]);
        km_world_destroy(world);
    }
}

TEST(what_sleeps_in_a_fluid_wakes_when_that_rises_changes_or_goes) {
    km_world *world = new_world(true);
    const km_body pool = add_pool(world, VEC3_ZERO),
                  raft = add_body(world, KM_DYNAMIC, box_shape(2, 0.4f, 2), (spec){.density = 500});
    run_for(world, 2);
    OK(km_body_set_pose(world, pool, (km_pose){{0, -9, 0}, QUAT_IDENTITY}, &error));
    run_for(world, 20);
    NEAR(position_of(world, raft).y, 1, 0.005);

    OK(km_body_set_type(world, pool, KM_KINEMATIC, &error));
    run_for(world, 3);
    assert_true(km_body_is_sleeping(world, raft));
    OK(km_body_set_velocity(world, pool, (km_velocity){{0, 0.1f, 0}, VEC3_ZERO}, &error));
    run_for(world, 10);
    NEAR(position_of(world, raft).y, 2, 0.005);

    OK(km_body_set_velocity(world, pool, (km_velocity){VEC3_ZERO, VEC3_ZERO}, &error));
    run_for(world, 20);
    assert_true(km_body_is_sleeping(world, raft));
    OK(km_body_destroy(world, pool, &error));
    run_for(world, 1);
    NEAR(velocity_of(world, raft).y, -G, 0.01);
    km_world_destroy(world);
}

TEST(markup_makes_a_fluid_and_warns_of_one_with_no_volume) {
    stage s = new_stage();
    const km_object pool = add_prop(s, (prop){.mesh = add_mesh(s, model_l_shape()),
                                              .rotation = turn(v3(0, 1, 0), 90),
                                              .scale = {3, 3, 3},
                                              .physics = "{fluid: 800, flow: [2, 0, 0]}"});
    add_prop(s, (prop){"puddle", .mesh = add_mesh(s, model_sheet(4, 4, 1, 1, NULL)),
                       .physics = "{fluid: 1000}"});
    add_prop(s, (prop){"void", .mesh = add_mesh(s, model_box(1, 1, 1)), .physics = "{fluid: -1}"});
    add_bodies(s);
    const km_collider_def def = first_collider(s, body_of(s, pool));
    assert_true(def.sensor && def.has_inside);
    NEAR(km_scene_get_fluid_density(s.scene, pool), 800, 0);
    NEAR3(def.flow, 2, 0, 0, 1e-6);
    assert_true(warned(s, "puddle", "needs a volume") && warned(s, "void", "physics.fluid"));
    free_stage(s);
}

RUN(CASE(the_part_under_some_planes_is_what_sampling_finds),
    CASE(a_raft_floats_at_the_draught_of_its_density_and_sleeps_at_any_size),
    CASE(every_shape_displaces_its_own_weight_and_sleeps),
    CASE(a_box_bobs_with_the_period_of_its_draught), CASE(a_square_bar_turns_to_its_stable_side),
    CASE(a_ballasted_boat_rights_itself), CASE(a_light_raft_sinks_by_the_weight_of_its_load),
    CASE(a_force_of_the_games_own_is_left_alone),
    CASE(a_fluid_of_any_shape_holds_a_raft_at_its_surface), CASE(pools_side_by_side_act_as_one),
    CASE(even_a_slow_current_carries_what_floats),
    CASE(what_sleeps_in_a_fluid_wakes_when_that_rises_changes_or_goes),
    CASE(markup_makes_a_fluid_and_warns_of_one_with_no_volume))
