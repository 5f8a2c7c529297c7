// The player among others and among effects: crowds, weight, touches, up, belts, platforms and
// water.
#include "base/tuning.h"
#include "control/player.h"

#include "support/player_fixture.h"

// A marked box, which the player meets as a drawn mesh or as a collider.
static km_object add_marked(player_fixture *p, dvec3 at, dvec3 size, const char *physics) {
    const km_object object =
        add_prop(p->stage, (prop){.mesh = p->cube, .at = at, .scale = size, .physics = physics});
    if (p->colliders)
        add_bodies(p->stage);
    return object;
}

static km_player_touch touch_of(const player_fixture *p, uint32_t index) {
    km_player_touch touch = km_player_touch_default();
    OK(km_player_get_touch(p->player, index, &touch, &error));
    return touch;
}

enum { CROWD = 40 };

// Every player makes for the origin. The world is stepped in one frame of `frames_per_step`.
static void press_together(double spacing, bool physical, int frames_per_step) {
    player_fixture p = new_player_fixture(true, false);
    km_player *players[CROWD];
    p.def.pushes = true;
    p.def.physical = physical;
    for (int i = 0; i < CROWD; i++) {
        p.def.position = d3_scale(d3(cos(2.4 * i), 0, sin(2.4 * i)), spacing * sqrt(i + 4));
        OK(km_player_create(&p.def, &players[i], &error));
    }
    const double dt = 1.0 / 60 / frames_per_step;
    for (int frame = 0; frame < 240 * frames_per_step; frame++) {
        OK(km_world_update(p.stage.world, dt, &error));
        for (int i = 0; i < CROWD; i++) {
            const dvec3 from = km_player_get_position(players[i]);
            const dvec3 wish = d3_scale(d3_normalize(d3(from.x, 0, from.z)), spacing > 0 ? -3 : 0);
            OK(km_player_move(players[i], v3_from(wish), dt, &error));
            NEAR(km_player_get_position(players[i]).y, 0, 0.001);
            BELOW(d3_length(d3_sub(km_player_get_position(players[i]), from)), 3.01 * dt);
        }
    }
    for (int i = 0; i < CROWD; i++)
        for (int k = 0; k < i; k++)
            BELOW(0.56, d3_length(d3_sub(km_player_get_position(players[i]),
                                         km_player_get_position(players[k]))));
    for (int i = 0; i < CROWD; i++)
        km_player_destroy(players[i]);
    free_player_fixture(&p);
}

TEST(a_crowd_stays_on_the_floor_and_apart_and_is_no_faster_than_it_walks) {
    press_together(1, false, 1);
    press_together(1, false, 2);
    press_together(1, true, 1);
}

TEST(players_that_start_at_one_point_part_on_the_level) {
    press_together(0, false, 1);
    press_together(0, true, 1);
}

// A row of players, a metre apart from the origin along X.
static void add_row(player_fixture *p, bool physical, km_player **players, int count) {
    p->def.pushes = true;
    p->def.physical = physical;
    for (int i = 0; i < count; i++) {
        p->def.position = d3(i, 1, 0);
        OK(km_player_create(&p->def, &players[i], &error));
    }
}

TEST(on_moving_ground_a_player_stops_at_another_and_does_not_push_it) {
    const float speeds[] = {0.1f, 1, -1, 8, -8};
    for (size_t i = 0; i < 2 * KM_COUNT_OF(speeds); i++) {
        player_fixture p = new_player_fixture(true, false);
        const km_body deck = add_body(p.stage.world, KM_KINEMATIC, box_shape(20, 0.2f, 20),
                                      (spec){.at = {0, 0.9, 0}, .velocity = {speeds[i / 2], 0, 0}});
        km_player *players[2];
        add_row(&p, i % 2, players, 2);
        for (int frame = 0; frame < 180; frame++) {
            OK(km_world_step(p.stage.world, &error));
            for (int k = 0; k < 2; k++)
                OK(km_player_move(players[k], v3((float)-k, 0, 0), 1.0 / 60, &error));
        }
        const double origin = position_of(p.stage.world, deck).x;
        NEAR(km_player_get_position(players[0]).x - origin, 0, 0.01);
        NEAR(km_player_get_position(players[1]).x - origin, 0.6, 0.01 + fabsf(speeds[i / 2]) / 60);
        for (int k = 0; k < 2; k++)
            km_player_destroy(players[k]);
        free_player_fixture(&p);
    }
}

TEST(players_that_a_belt_carries_to_a_wall_queue_there) {
    for (int physical = 0; physical < 2; physical++) {
        player_fixture p = new_player_fixture(true, false);
        add_marked(&p, d3(0, 0.9, 0), d3(40, 0.2, 4), "{surfaceVelocity: [-3, 0, 0]}");
        add_marked(&p, d3(-1.5, 2, 0), d3(1, 4, 4), "{}");
        km_player *players[8];
        add_row(&p, physical, players, 8);
        for (int frame = 0; frame < 240; frame++) {
            OK(km_world_step(p.stage.world, &error));
            for (int k = 0; k < 8; k++)
                OK(km_player_move(players[k], VEC3_ZERO, 1.0 / 60, &error));
        }
        for (int k = 1; k < 8; k++)
            NEAR(km_player_get_position(players[k]).x - km_player_get_position(players[k - 1]).x,
                 0.6, 0.02);
        for (int k = 0; k < 8; k++)
            km_player_destroy(players[k]);
        free_player_fixture(&p);
    }
}

// Otherwise a peer that restores a snapshot would not move the player in the same way.
TEST(whether_a_platform_is_in_range_does_not_depend_on_where_it_has_been) {
    player_fixture p = new_player_fixture(false, false);
    const km_object platform = add_marked(&p, d3(2, 1, 0), d3(1, 1, 1), NULL);
    start_at(&p, 0, 0, 0);
    for (int step = -20; step < 20; step++) {
        const double gap = KM_PLATFORM_RANGE + 0.01 * (step + 0.5);
        OK(km_scene_set_position(p.stage.scene, platform, d3(0.3 + gap + 0.5, 1, 0), &error));
        OK(km_player_move(p.player, VEC3_ZERO, 1.0 / 60, &error));
        assert_int_equal(p.player->platforms[0].count, step < 0);
    }
    free_player_fixture(&p);
}

static player_fixture new_physical_fixture(void) {
    player_fixture p = new_player_fixture(true, false);
    p.def.physical = true;
    return p;
}

TEST(a_physical_player_weighs_on_what_it_stands_on_at_any_frame_rate) {
    const int rates[] = {30, 60, 144};
    for (size_t i = 0; i < KM_COUNT_OF(rates); i++) {
        player_fixture p = new_physical_fixture();
        p.rate = rates[i];
        add_body(p.stage.world, KM_STATIC, box_shape(40, 4, 40),
                 (spec){.at = {0, 2, 0}, .fluid = 1000});
        const km_body raft = add_body(p.stage.world, KM_DYNAMIC, box_shape(2, 0.4f, 2),
                                      (spec){.at = {0, 4.18, 0}, .mass = 80});
        start_at(&p, 0, 4.38, 0);
        walk_for(&p, 15, 0, 0);
        NEAR3(position_of(p.stage.world, raft), 0, 4.2 - 160 / 4000.0, 0, 0.003);
        NEAR3(p.state.position, 0, 4.36, 0, 0.003);
        assert_true(km_body_is_sleeping(p.stage.world, raft));
        free_player_fixture(&p);
    }
}

TEST(a_physical_player_that_lands_or_stands_on_a_light_crate_stays_there_and_both_sleep) {
    const float masses[] = {0.2f, 1, 5, 50};
    for (size_t i = 0; i < 2 * KM_COUNT_OF(masses); i++) {
        player_fixture p = new_physical_fixture();
        const km_body crate = add_body(p.stage.world, KM_DYNAMIC, box_shape(0.8f, 0.8f, 0.8f),
                                       (spec){.at = {0, 0.4, 0}, .mass = masses[i / 2]});
        start_at(&p, 0.25, i % 2 ? 1.5 : 0.8, 0);
        walk_for(&p, 8, 0, 0);
        NEAR3(p.state.position, 0.25, 0.8, 0, i % 2 ? 0.1 : 0.01);
        assert_true(km_body_is_sleeping(p.stage.world, crate));
        free_player_fixture(&p);
    }
}

TEST(a_physical_player_drops_through_a_dynamic_one_way_platform) {
    player_fixture p = new_physical_fixture();
    add_marked(&p, d3(0, 2.45, 0), d3(4, 0.1, 4), "{oneWay: true, mass: 500, joint: fixed}");
    start_at(&p, 0, 2.5, 0);
    walk_for(&p, 0.3, 0, 0);
    OK(km_player_drop_through(p.player, &error));
    walk_for(&p, 0.8, 0, 0);
    NEAR3(p.state.position, 0, 0, 0, 0.002);
    free_player_fixture(&p);
}

TEST(a_seesaw_tips_to_the_greater_moment) {
    const float counterweights[] = {60, 100};
    for (int i = 0; i < 2; i++) {
        player_fixture p = new_physical_fixture();
        km_world *world = p.stage.world;
        const km_body plank = add_body(world, KM_DYNAMIC, box_shape(4, 0.1f, 1),
                                       (spec){.at = {0, 0.5, 0}, .mass = 20});
        km_joint_def hinge =
            km_joint_def_default(KM_JOINT_HINGE, (km_body){0}, plank, d3(0, 0.5, 0));
        hinge.axis = v3(0, 0, 1);
        OK(km_joint_create(world, &hinge, NULL, &error));
        add_body(world, KM_DYNAMIC, box_shape(0.5f, 0.2f, 0.5f),
                 (spec){.at = {-1.5, 0.65, 0}, .mass = counterweights[i]});
        start_at(&p, 1.5, 0.55, 0);
        walk_for(&p, 4, 0, 0);
        NEAR(p.state.position.y, i == 0 ? 0.21 : 0.89, 0.03);
        free_player_fixture(&p);
    }
}

TEST(a_truck_throws_a_physical_player_and_loses_only_the_momentum_that_it_gives) {
    player_fixture p = new_physical_fixture();
    const km_body truck = add_body(
        p.stage.world, KM_DYNAMIC, box_shape(3, 1.6f, 2),
        (spec){.at = {-4, 1, 0}, .mass = 1200, .velocity = {15, 0, 0}, .weightless = true});
    start_at(&p, 0, 0, 0);
    walk_for(&p, 0.2, 0, 0);
    NEAR(velocity_of(p.stage.world, truck).x, 15 * 1200 / 1280.0, 0.1);
    NEAR(p.state.momentum.x, 15 * 1200 / 1280.0, 0.6);
    OK(km_body_destroy(p.stage.world, truck, &error));
    const double from = p.state.position.x, speed = p.state.momentum.x;
    walk_for(&p, 3, 0, 0);
    NEAR3(p.state.position, from + speed * speed / (2 * 0.8 * G), 0, 0, 0.2);
    free_player_fixture(&p);
}

TEST(a_physical_player_walks_and_jumps_as_any_other_and_an_explosion_throws_it) {
    player_fixture p = new_physical_fixture();
    add_block(&p, d3(2, 0, -5), d3(9, 0.3, 5));
    add_block(&p, d3(6, 0, -5), d3(7, 9, 5));
    start_at(&p, 0, 0, 0);
    walk_for(&p, 3, 3, 0);
    NEAR3(p.state.position, 5.7, 0.3, 0, 0.002);
    OK(km_player_jump(p.player, 5, &error));
    walk_for(&p, 1.5, 0, 0);
    NEAR(p.highest, 0.3 + 25 / (2 * G), 0.01);
    NEAR3(p.state.position, 5.7, 0.3, 0, 0.002);
    const km_explosion blast = km_explosion_default(d3(5.7, 0, 1), 5, 800);
    OK(km_world_explode(p.stage.world, &blast, &error));
    walk_for(&p, 0.3, 0, 0);
    assert_true(!p.state.grounded && p.state.position.z < -1);
    free_player_fixture(&p);
}

TEST(a_move_reports_its_ground_its_walls_and_its_ceiling) {
    EACH_GROUND {
        player_fixture p = new_player_fixture(colliders, false);
        const km_object wall = add_block(&p, d3(1, 0, -5), d3(2, 3, 5));
        add_block(&p, d3(-5, 1.85, -5), d3(1, 3, 5));
        start_at(&p, 0, 0, 0);
        walk_for(&p, 1, 2, 0);
        assert_int_equal(p.state.touch_count, 2);
        NEAR3(touch_of(&p, 0).normal, 0, 1, 0, 1e-4);
        NEAR3(touch_of(&p, 1).normal, -1, 0, 0, 1e-3);
        NEAR(touch_of(&p, 1).point.x, 1, 1e-3);
        assert_true(touch_of(&p, 1).object.id == wall.id &&
                    (touch_of(&p, 1).body.id != 0) == colliders);
        OK(km_player_jump(p.player, 5, &error));
        walk_for(&p, 1 / 60.0, 0, 0);
        assert_int_equal(p.state.touch_count, 1);
        NEAR3(touch_of(&p, 0).normal, 0, -1, 0, 1e-3);
        REFUSED(km_player_get_touch(p.player, 1, &(km_player_touch){0}, &error),
                KM_INVALID_ARGUMENT, "no touch 1");
        free_player_fixture(&p);
    }
}

TEST(a_level_that_is_turned_with_the_player_gives_the_same_walk) {
    seed(3);
    for (int trial = 0; trial < 12; trial++) {
        const quat q = trial < 2 ? turn(v3(0, 0, 1), 180) : random_rotation();
        player_fixture p = new_player_fixture(trial % 2, true);
        for (int i = 0; i < 5; i++)
            add_rotated_block(
                &p, d3_from(quat_rotate(q, v3((float)i, i < 4 ? 0.3f * (float)i - 2 : 2, 0))),
                d3(1, 4, 9), q);
        p.def.up = quat_rotate(q, v3(0, 5, 0));
        p.def.pushes = trial % 4 == 3;
        start_at(&p, 0, 0, 0);
        for (int frame = 0; frame < 200; frame++) {
            if (frame == 120)
                OK(km_player_jump(p.player, 4, &error));
            OK(km_player_move(p.player, quat_rotate(q, v3(2, 0, 0.5f)), 1 / 60.0, &error));
        }
        OK(km_player_get_state(p.player, &p.state, &error));
        NEAR3(quat_unrotate(q, v3_from(p.state.position)), 3.2, 0.9, 200 / 120.0, 0.01);
        NEAR3(quat_unrotate(q, p.state.ground_normal), 0, 1, 0, 1e-3);
        free_player_fixture(&p);
    }
}

TEST(a_player_walks_round_a_planet) {
    player_fixture p = new_player_fixture(true, true);
    add_body(p.stage.world, KM_STATIC, sphere_shape(10), (spec){0});
    start_at(&p, 0, 10, 0);
    for (int frame = 0; frame < 600; frame++) {
        const vec3 up = v3_from(d3_normalize(p.state.position));
        OK(km_player_set_up(p.player, up, &error));
        OK(km_player_move(p.player, v3_scale(v3(up.y, -up.x, 0), 2 * (float)KM_PI * 1.03f),
                          1 / 60.0, &error));
        OK(km_player_get_state(p.player, &p.state, &error));
        assert_true(p.state.grounded);
        NEAR(d3_length(p.state.position), 10, 0.002);
    }
    NEAR3(p.state.position, 0, 10, 0, 0.1);
    REFUSED(km_player_set_up(p.player, VEC3_ZERO, &error), KM_INVALID_ARGUMENT, "player: up");
    free_player_fixture(&p);
}

TEST(a_player_turns_onto_a_wall_and_then_over_onto_the_ceiling) {
    EACH_GROUND {
        player_fixture p = new_player_fixture(colliders, false);
        add_block(&p, d3(1, 0, -5), d3(2, 9, 5));
        add_block(&p, d3(-9, 0, -5), d3(-4, 9, 5));
        start_at(&p, 0, 0, 0);
        walk_for(&p, 1, 2, 0);
        OK(km_player_set_up(p.player, v3(-1, 0, 0), &error));
        OK(km_player_move(p.player, v3(0, 2, 0), 1, &error));
        NEAR3(km_player_get_position(p.player), 1, 2.3, 0, 0.002);
        OK(km_player_set_up(p.player, v3(1, 0, 0), &error));
        walk_for(&p, 2, 0, 0);
        NEAR3(p.state.position, -4, 2.3, 0, 0.002);
        free_player_fixture(&p);
    }
}

TEST(a_belt_carries_the_player_and_a_jump_keeps_its_speed) {
    EACH_GROUND {
        player_fixture p = new_player_fixture(colliders, true);
        add_marked(&p, d3(0, -0.5, 0), d3(40, 1, 4), "{surfaceVelocity: [2, 0, 0]}");
        start_at(&p, 0, 0, 0);
        walk_for(&p, 1, -0.5f, 0);
        NEAR3(p.state.position, 1.5, 0, 0, 0.001);
        NEAR3(p.state.ground_velocity, 2, 0, 0, 1e-5);
        OK(km_player_jump(p.player, 4, &error));
        walk_for(&p, 2, 0, 0);
        NEAR3(p.state.position, 5.5, 0, 0, 0.04);
        free_player_fixture(&p);
    }
}

TEST(the_player_jumps_up_through_one_way_tiles_and_drops_down_through_them) {
    const float rises[] = {1.2f, 1.9f, 1.98f, 2.02f, 4};
    EACH_GROUND
        for (size_t i = 0; i < KM_COUNT_OF(rises); i++) {
            player_fixture p = new_player_fixture(colliders, false);
            p.def.physical = colliders && i % 2;
            for (int tile = -1; tile <= 1; tile++)
                add_marked(&p, d3(tile, 1.9, 0), d3(1, 0.2, 4), "{oneWay: true}");
            start_at(&p, -3, 0, 0);
            walk_for(&p, 1, 3.4f, 0);
            OK(km_player_jump(p.player, sqrtf(2 * (float)G * rises[i]), &error));
            walk_for(&p, 2, 0, 0);
            NEAR3(p.state.position, 0.4, rises[i] > 2 ? 2 : 0, 0, 0.002);
            OK(km_player_drop_through(p.player, &error));
            walk_for(&p, 0.7, 0, 0);
            NEAR3(p.state.position, 0.4, 0, 0, 0.002);
            free_player_fixture(&p);
        }
}

TEST(a_one_way_mesh_bears_the_player_on_one_tier_while_its_head_is_in_the_next) {
    EACH_GROUND {
        player_fixture p = new_player_fixture(colliders, false);
        model *shelves = model_moved(model_box(4, 0.2f, 4), v3(0, 0.9f, 0), QUAT_IDENTITY);
        model_joined(shelves, model_moved(model_box(4, 0.2f, 4), v3(0, 2.4f, 0), QUAT_IDENTITY));
        add_prop(p.stage, (prop){.mesh = add_mesh(p.stage, shelves), .physics = "{oneWay: true}"});
        if (colliders)
            add_bodies(p.stage);
        start_at(&p, 0.4, 0, 0);
        const float rises[] = {0.9f, 1.2f, 1.4f, 1.6f}, tiers[] = {0, 1, 1, 2.5f, 1, 0};
        for (size_t i = 0; i < KM_COUNT_OF(tiers); i++) {
            OK(i < KM_COUNT_OF(rises)
                   ? km_player_jump(p.player, sqrtf(2 * (float)G * rises[i]), &error)
                   : km_player_drop_through(p.player, &error));
            walk_for(&p, 2, 0, 0);
            NEAR3(p.state.position, 0.4, tiers[i], 0, 0.002);
        }
        free_player_fixture(&p);
    }
}

TEST(the_player_wades_and_knows_how_deep) {
    player_fixture p = new_player_fixture(false, false);
    p.def.world = p.stage.world;
    add_marked(&p, d3(5, 0.6, 0), d3(4, 1.2, 4), "{fluid: 1000, flow: [0, 0, 1]}");
    add_bodies(p.stage);
    start_at(&p, 0, 0, 0);
    walk_for(&p, 1, 5, 0);
    NEAR3(p.state.position, 5, 0, 0, 0.001);
    NEAR(p.state.fluid_depth, 1.2, 0.001);
    NEAR3(p.state.fluid_velocity, 0, 0, 1, 0);
    walk_for(&p, 1, 5, 0);
    assert_true(p.state.fluid.id == 0 && p.state.fluid_depth == 0);
    free_player_fixture(&p);
}

RUN(CASE(a_crowd_stays_on_the_floor_and_apart_and_is_no_faster_than_it_walks),
    CASE(players_that_start_at_one_point_part_on_the_level),
    CASE(a_physical_player_weighs_on_what_it_stands_on_at_any_frame_rate),
    CASE(a_seesaw_tips_to_the_greater_moment),
    CASE(a_truck_throws_a_physical_player_and_loses_only_the_momentum_that_it_gives),
    CASE(a_physical_player_walks_and_jumps_as_any_other_and_an_explosion_throws_it),
    CASE(a_move_reports_its_ground_its_walls_and_its_ceiling),
    CASE(a_level_that_is_turned_with_the_player_gives_the_same_walk),
    CASE(a_player_walks_round_a_planet),
    CASE(a_player_turns_onto_a_wall_and_then_over_onto_the_ceiling),
    CASE(a_belt_carries_the_player_and_a_jump_keeps_its_speed),
    CASE(the_player_jumps_up_through_one_way_tiles_and_drops_down_through_them),
    CASE(the_player_wades_and_knows_how_deep),
    CASE(a_physical_player_that_lands_or_stands_on_a_light_crate_stays_there_and_both_sleep),
    CASE(a_one_way_mesh_bears_the_player_on_one_tier_while_its_head_is_in_the_next),
    CASE(on_moving_ground_a_player_stops_at_another_and_does_not_push_it),
    CASE(players_that_a_belt_carries_to_a_wall_queue_there),
    CASE(a_physical_player_drops_through_a_dynamic_one_way_platform),
    CASE(whether_a_platform_is_in_range_does_not_depend_on_where_it_has_been))
