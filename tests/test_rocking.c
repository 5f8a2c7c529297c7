// Nothing rocks for ever: not on more points than a patch can hold, and not on a rim.
#include "support/models.h"

static float ridges(float x, float z) {
    return (float)(0.5 * sin(2 * KM_PI * x / 5) * sin(2 * KM_PI * z / 10));
}

static bool sleeps_within(km_world *world, km_body body, double seconds) {
    for (int step = 0; step < seconds * 60 && !km_body_is_sleeping(world, body); step++)
        OK(km_world_step(world, &error));
    return km_body_is_sleeping(world, body);
}

TEST(sticks_come_to_rest_across_ridges) {
    km_world *world = new_world(true);
    add_body(world, KM_STATIC, mesh_shape(model_sheet(40, 40, 40, 40, ridges)),
             (spec){.friction = 0.6f});
    seed(1);
    for (int trial = 0; trial < 400; trial++) {
        vec3 at = random_vector(8);
        km_body stick =
            add_body(world, KM_DYNAMIC, box_shape(0.04f, 0.4f, 0.08f),
                     (spec){.at = {at.x, 2, at.z}, .spin = random_vector(5), .friction = 0.6f});
        assert_true(sleeps_within(world, stick, 20));
        OK(km_body_destroy(world, stick, &error));
    }
    km_world_destroy(world);
}

// A drum as a scan gives it: its ends are many faces, each a little out of level.
static km_shape *noisy_drum(float radius, float noise) {
    model *m = model_empty();
    for (m->vertex_count = 0; m->vertex_count < 150; m->vertex_count++) {
        float angle = uniform(0, 2 * (float)KM_PI), out = radius * sqrtf(uniform(0, 1));
        float height = (m->vertex_count % 3 ? -radius : radius) / 2 + uniform(-noise, noise);
        m->vertices[m->vertex_count] = v3(out * cosf(angle), height, out * sinf(angle));
    }
    return hull_shape(m);
}

TEST(hulls_with_nearly_flat_bottoms_come_to_rest) {
    km_shape *floors[] = {plane_shape(), box_shape(20, 0.002f, 20),
                          mesh_shape(model_sheet(20, 20, 40, 40, NULL))};
    seed(2);
    for (size_t i = 0; i < KM_COUNT_OF(floors); i++) {
        km_world *world = new_world(true);
        add_body(world, KM_STATIC, floors[i], (spec){0});
        for (int trial = 0; trial < 36; trial++) {
            float radius = 0.02f * powf(4, (float)(trial % 4));
            km_shape *shape = noisy_drum(radius, radius * 3e-4f * powf(8, (float)(trial % 3)));
            km_body drum = add_body(
                world, KM_DYNAMIC, shape,
                (spec){.at = {0, 0.8 * radius, 0}, .rotation = turn(random_direction(), 8)});
            assert_true(sleeps_within(world, drum, 10));
            OK(km_body_destroy(world, drum, &error));
        }
        km_world_destroy(world);
    }
}

// Starts a shape tilted, with its lowest point on a plane, and expects a little damping to stop it.
static void expect_to_settle(km_shape *shape, spec start) {
    km_world *world = new_world(true);
    add_body(world, KM_STATIC, plane_shape(), (spec){0});
    km_body body = add_body(world, KM_DYNAMIC, shape, start);
    km_bounds bounds;
    OK(km_body_get_bounds(world, body, &bounds, &error));
    OK(km_body_set_pose(world, body, (km_pose){{0, -bounds.min.y, 0}, start.rotation}, &error));
    OK(km_body_set_damping(world, body, (km_damping){0.3f, 0.3f}, &error));
    assert_true(sleeps_within(world, body, 60));
    km_world_destroy(world);
}

// Each goes round on a contact point that travels along its rim.
TEST(wobbling_cylinders_and_rolling_cones_run_down) {
    for (int i = 0; i < 4; i++) {
        float radius = 0.004f * powf(7, (float)i), rate = sqrtf((float)G / radius);
        km_shape *cylinder, *cone;
        OK(km_shape_create_cylinder(NULL, radius, 2.5f * radius, &cylinder, &error));
        OK(km_shape_create_cone(NULL, radius, 2 * radius, &cone, &error));
        expect_to_settle(cylinder, (spec){.rotation = turn(v3(1, 0, 0), 10),
                                          .velocity = {-0.4f * rate * radius, 0, 0},
                                          .spin = {0, 0, 0.3f * rate}});
        expect_to_settle(cone,
                         (spec){.rotation = turn(v3(1, 0, 0), 116.6), .spin = {0, 0, 2 * rate}});
    }
}

static float shallow_valley(float x, float z) {
    (void)z;
    return 0.03f * fabsf(x);
}

// Its cap spans the valley, and is nearly level with each side.
TEST(a_cylinder_stands_still_across_a_shallow_valley) {
    seed(4);
    for (int trial = 0; trial < 12; trial++) {
        float size = 0.02f * powf(3, (float)(trial % 3));
        km_world *world = new_world(true);
        add_body(world, KM_STATIC, mesh_shape(model_sheet(4, 4, 2, 2, shallow_valley)), (spec){0});
        km_body body =
            add_body(world, KM_DYNAMIC, convex_shape(KM_SHAPE_CYLINDER, size),
                     (spec){.at = {0, 0.6 * size, 0.3}, .rotation = turn(random_direction(), 5)});
        assert_true(sleeps_within(world, body, 10));
        km_world_destroy(world);
    }
}

static float dimples(float x, float z) { return 0.08f * (cosf(3 * x) + cosf(3 * z)); }

// Each overshoots the creases of the hollow a little, and is lifted for free.
TEST(round_bodies_stop_rocking_in_a_hollow) {
    static const km_shape_kind kinds[] = {KM_SHAPE_SPHERE, KM_SHAPE_CAPSULE, KM_SHAPE_CYLINDER};
    km_world *world = new_world(true);
    add_body(world, KM_STATIC, mesh_shape(model_sheet(8, 8, 24, 24, dimples)), (spec){0});
    seed(5);
    for (int trial = 0; trial < 27; trial++) {
        const int scale = trial / 9;
        float size = 0.01f * powf(5, (float)scale);
        vec3 at = random_vector(0.2f);
        km_body body = add_body(world, KM_DYNAMIC, convex_shape(kinds[trial % 3], size),
                                (spec){.at = {1.05 + at.x, size, 1.05 + at.z},
                                       .rotation = turn(random_direction(), 80)});
        OK(km_body_set_damping(world, body, (km_damping){0.5f, 0.5f}, &error));
        assert_true(sleeps_within(world, body, 60));
        OK(km_body_destroy(world, body, &error));
    }
    km_world_destroy(world);
}

RUN(CASE(round_bodies_stop_rocking_in_a_hollow),
    CASE(a_cylinder_stands_still_across_a_shallow_valley),
    CASE(wobbling_cylinders_and_rolling_cones_run_down), CASE(sticks_come_to_rest_across_ridges),
    CASE(hulls_with_nearly_flat_bottoms_come_to_rest))
