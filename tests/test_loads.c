// Contacts under load: stiff at once at any mass ratio and size, with no rebound and no sway.
#include "support/models.h"

static km_world *world_with_floor(bool sleep) {
    km_world *world = new_world(sleep);
    add_body(world, KM_STATIC, box_shape(400, 2, 400), (spec){.at = {0, -1, 0}});
    return world;
}

TEST(a_heavy_box_rests_on_a_light_one) {
    const float sizes[] = {0.05f, 0.3f, 1, 10}, ratios[] = {10, 100, 1000};
    for (int i = 0; i < 4 * 3; i++) {
        const float size = sizes[i / 3];
        km_world *world = world_with_floor(true);
        add_body(world, KM_DYNAMIC, box_shape(size, size, size),
                 (spec){.at = {0, size / 2, 0}, .mass = 1});
        km_body heavy = add_body(world, KM_DYNAMIC, box_shape(size, size, size),
                                 (spec){.at = {0, 1.5 * size, 0}, .mass = ratios[i % 3]});
        for (int step = 0; step < 360; step++) {
            OK(km_world_step(world, &error));
            NEAR3(position_of(world, heavy), 0, 1.5 * size, 0, 0.03 * size + 0.005);
        }
        NEAR(position_of(world, heavy).y, 1.5 * size, 0.02 * size);

        assert_true(km_body_is_sleeping(world, heavy));
        km_world_destroy(world);
    }
}

TEST(a_dropped_crate_does_not_swallow_a_book) {
    seed(1);
    for (int trial = 0; trial < 12; trial++) {
        km_world *world = world_with_floor(true);
        const float thickness = uniform(0.015f, 0.05f), drop = uniform(0, 0.6f);
        add_body(world, KM_DYNAMIC, box_shape(0.3f, thickness, 0.2f),
                 (spec){.at = {0, thickness / 2, 0}, .mass = 1});
        km_body crate =
            add_body(world, KM_DYNAMIC, box_shape(0.5f, 0.5f, 0.5f),
                     (spec){.at = {0, 0.25 + thickness + drop, 0}, .mass = uniform(20, 1000)});
        run_for(world, 5);
        NEAR(position_of(world, crate).y - 0.25, thickness, thickness / 8);
        km_world_destroy(world);
    }
}

TEST(a_stack_of_chips_stands) {
    const double thickness = 0.0033;
    for (int count = 10; count <= 80; count *= 2) {
        km_world *world = world_with_floor(true);
        km_body top = {0};
        for (int i = 0; i < count; i++) {
            km_shape *chip;
            OK(km_shape_create_cylinder(NULL, 0.0195f, (float)thickness, &chip, &error));
            top = add_body(world, KM_DYNAMIC, chip,
                           (spec){.at = {0, thickness * (i + 0.5), 0}, .mass = 0.01f});
        }
        run_for(world, 4);
        NEAR3(position_of(world, top), 0, thickness * (count - 0.5), 0, 0.03 * count * thickness);
        km_world_destroy(world);
    }
}

TEST(a_stack_of_thin_boards_stands_and_sleeps) {
    for (int count = 30; count <= 50; count += 10) {
        const double thickness = 0.0001 * (count - 20);
        km_world *world = world_with_floor(true);
        km_body top = {0};
        for (int i = 0; i < count; i++)
            top = add_body(world, KM_DYNAMIC, box_shape(0.3f, (float)thickness, 0.42f),
                           (spec){.at = {0, thickness * (i + 0.5), 0}, .mass = 0.1f});
        run_for(world, 4);
        NEAR3(position_of(world, top), 0, thickness * (count - 0.5), 0, 0.04 * count * thickness);
        assert_true(km_body_is_sleeping(world, top));
        km_world_destroy(world);
    }
}

TEST(a_pyramid_stands_still) {
    enum { BASE = 24 };
    km_world *world = world_with_floor(false);
    km_body top = {0};
    for (int row = 0; row < BASE; row++)
        for (int i = 0; i < BASE - row; i++)
            top = add_body(world, KM_DYNAMIC, box_shape(1, 1, 1),
                           (spec){.at = {i - (BASE - 1 - row) / 2.0, row + 0.5, 0}});
    run_for(world, 4);
    for (int step = 0; step < 60; step++) {
        OK(km_world_step(world, &error));
        BELOW(v3_length(velocity_of(world, top)), 0.005);
    }
    NEAR3(position_of(world, top), 0, BASE - 0.5, 0, 0.02);
    km_world_destroy(world);
}

// The extra substeps belong to the loaded island alone.
TEST(a_loaded_island_leaves_another_as_it_was) {
    dvec3 ends[2];
    for (int loaded = 0; loaded < 2; loaded++) {
        km_world *world = world_with_floor(false);
        km_body die = add_body(world, KM_DYNAMIC, box_shape(0.2f, 0.2f, 0.2f),
                               (spec){.at = {20, 1, 0}, .spin = {3, 4, 5}});
        for (int i = 0; i < 2 * loaded; i++)
            add_body(world, KM_DYNAMIC, box_shape(1, 1, 1),
                     (spec){.at = {0, i + 0.5, 0}, .mass = i ? 1000 : 1});
        run_for(world, 2);
        ends[loaded] = position_of(world, die);
        km_world_destroy(world);
    }
    NEAR3(ends[1], ends[0].x, ends[0].y, ends[0].z, 0);
}

RUN(CASE(a_heavy_box_rests_on_a_light_one), CASE(a_dropped_crate_does_not_swallow_a_book),
    CASE(a_stack_of_chips_stands), CASE(a_pyramid_stands_still),
    CASE(a_loaded_island_leaves_another_as_it_was), CASE(a_stack_of_thin_boards_stands_and_sleeps))
