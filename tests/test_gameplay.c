// The small things that games need: contacts, disabling, explosions, sleep thresholds and triggers.
#include "support/scenes.h"
#include "support/snapshots.h"

static km_world *with_floor(void) {
    km_world *world = new_world(true);
    add_body(world, KM_STATIC, plane_shape(), (spec){0});
    return world;
}

TEST(a_bodys_contacts_bear_the_weights_above_them) {
    km_world *world = with_floor();
    const km_body lower = add_body(world, KM_DYNAMIC, box_shape(2, 1, 2),
                                   (spec){.at = {0, 0.5, 0}, .mass = 30}),
                  upper = add_body(world, KM_DYNAMIC, box_shape(1, 1, 1),
                                   (spec){.at = {0.4, 1.5, 0}, .mass = 10});
    run_for(world, 3);
    km_body_contact contacts[3] = {km_body_contact_default()};
    uint32_t count;
    OK(km_body_get_contacts(world, lower, NULL, 0, &count, &error));
    assert_int_equal(count, 2);
    OK(km_body_get_contacts(world, lower, contacts, 3, &count, &error));
    const int top = contacts[1].body.id == upper.id;
    NEAR(contacts[top].impulse * 60, 10 * G, 0.5);
    NEAR(contacts[1 - top].impulse * 60, 40 * G, 2);
    NEAR3(contacts[top].normal, 0, -1, 0, 1e-3);
    NEAR3(contacts[1 - top].point, 0.1, 0, 0, 0.01);
    contacts[0].size = 0;
    REFUSED(km_body_get_contacts(world, lower, contacts, 3, &count, &error), KM_INVALID_ARGUMENT,
            "size");
    km_world_destroy(world);
}

TEST(a_disabled_body_holds_nothing_and_comes_back_with_its_joints) {
    km_world *world = with_floor();
    const km_body shelf =
                      add_body(world, KM_STATIC, box_shape(2, 0.2f, 2), (spec){.at = {0, 3, 0}}),
                  crate =
                      add_body(world, KM_DYNAMIC, box_shape(1, 1, 1), (spec){.at = {0, 3.6, 0}}),
                  bob = add_body(world, KM_DYNAMIC, sphere_shape(0.2f), (spec){.at = {5, 2, 0}});
    const km_joint_def def = km_joint_def_default(KM_JOINT_FIXED, shelf, bob, d3(5, 2, 0));
    km_joint joint;
    OK(km_joint_create(world, &def, &joint, &error));
    run_for(world, 2);
    OK(km_body_set_enabled(world, shelf, false, &error));
    const km_query query = km_query_default(NULL, world);
    const km_ray ray = km_ray_default(d3(0.9, 5, 0), v3(0, -1, 0));
    km_hit hit;
    OK(km_query_closest_hit(&query, &ray, &hit, &error));
    NEAR(hit.point.y, 0, 1e-5);
    run_for(world, 2);
    NEAR(position_of(world, crate).y, 0.5, 0.005);
    NEAR(position_of(world, bob).y, 0.2, 0.005);
    km_joint_state state_now = {.size = sizeof(state_now)};
    OK(km_joint_get_state(world, joint, &state_now, &error));
    assert_false(state_now.broken);
    NEAR3(state_now.force, 0, 0, 0, 0);

    OK(km_body_set_enabled(world, shelf, true, &error));
    OK(km_body_set_pose(world, crate, (km_pose){{0, 4, 0}, QUAT_IDENTITY}, &error));
    run_for(world, 3);
    NEAR(position_of(world, crate).y, 3.6, 0.005);
    NEAR3(position_of(world, bob), 5, 2, 0, 0.005);
    km_world_destroy(world);
}

TEST(a_disabled_body_keeps_its_place_and_its_velocity) {
    km_world *world = with_floor();
    const km_body ball = add_body(world, KM_DYNAMIC, sphere_shape(0.2f),
                                  (spec){.at = {0, 9, 0}, .velocity = {2, 0, 0}});
    OK(km_body_set_enabled(world, ball, false, &error));
    OK(km_body_apply_impulse(world, ball, v3(0, 50, 0), NULL, &error));
    OK(km_body_wake(world, ball, &error));
    run_for(world, 1);
    NEAR3(position_of(world, ball), 0, 9, 0, 0);
    OK(km_body_set_enabled(world, ball, true, &error));
    run_for(world, 1);
    NEAR3(velocity_of(world, ball), 2, -G, 0, 1e-3);
    km_world_destroy(world);
}

TEST(an_explosion_pushes_by_silhouette_and_distance) {
    km_world *world = new_world(true);
    const km_body ball = add_body(world, KM_DYNAMIC, sphere_shape(0.5f),
                                  (spec){.at = {3, 0, 0}, .mass = 2}),
                  wall = add_body(world, KM_DYNAMIC, box_shape(2, 3, 1),
                                  (spec){.at = {0, 0, -5.5}, .mass = 10}),
                  far = add_body(world, KM_DYNAMIC, sphere_shape(0.5f), (spec){.at = {8, 8, 0}});
    km_explosion explosion = km_explosion_default(DVEC3_ZERO, 10, 100);
    OK(km_world_explode(world, &explosion, &error));
    NEAR3(velocity_of(world, ball), 100 * KM_PI / 4 * 0.75 / 2, 0, 0, 1e-3);
    NEAR3(velocity_of(world, wall), 0, 0, -100 * 6 * 0.5 / 10, 1e-3);
    NEAR3(velocity_of(world, far), 0, 0, 0, 0);
    explosion.radius = NAN;
    REFUSED(km_world_explode(world, &explosion, &error), KM_INVALID_ARGUMENT, "explosion: radius");
    km_world_destroy(world);
}

TEST(sleep_thresholds_of_a_body_win_over_the_worlds) {
    km_world *world = with_floor();
    km_body bodies[4];
    for (int i = 0; i < 4; i++)
        bodies[i] = add_body(world, KM_DYNAMIC, sphere_shape(0.5f),
                             (spec){.at = {0, 0.5, 3 * i}, .velocity = {i < 2 ? 0 : 0.1f, 0, 0}});
    OK(km_world_set_sleep_threshold(world, (km_sleep_threshold){0, 2}, &error));
    OK(km_body_set_sleep_threshold(world, bodies[1], (km_sleep_threshold){0, INFINITY}, &error));
    OK(km_body_set_sleep_threshold(world, bodies[2], (km_sleep_threshold){0.3f, 1}, &error));
    const bool asleep[2][4] = {{false, false, true, false}, {true, false, true, false}};
    for (int round = 0; round < 2; round++) {
        run_for(world, 1.5);
        for (int i = 0; i < 4; i++)
            assert_int_equal(km_body_is_sleeping(world, bodies[i]), asleep[round][i]);
    }
    REFUSED(km_body_set_sleep_threshold(world, bodies[0], (km_sleep_threshold){-1, 0}, &error),
            KM_INVALID_ARGUMENT, "body: sleep speed");
    km_world_destroy(world);
}

TEST(a_closed_trigger_has_an_inside_unless_it_asks_for_its_triangles) {
    const char *const markups[] = {"{sensor: true}", "{sensor: true, collider: mesh}"};
    for (int hollow = 0; hollow < 2; hollow++) {
        stage s = new_stage();
        add_prop(s,
                 (prop){.mesh = add_mesh(s, model_moved(model_l_shape(), VEC3_ZERO, QUAT_IDENTITY)),
                        .scale = {4, 4, 40},
                        .physics = markups[hollow]});
        add_bodies(s);
        add_body(s.world, KM_DYNAMIC, sphere_shape(0.3f),
                 (spec){.at = {-2, 2, 1}, .velocity = {4, 0, 0}, .weightless = true});
        km_player_def def = km_player_def_default(s.scene, s.world);
        def.position = d3(-2, 1, 2);
        def.gravity = 0;
        km_player *player;
        OK(km_player_create(&def, &player, &error));
        uint32_t of_ball = 0, of_player = 0;
        for (int step = 0; step < 210; step++) {
            OK(km_scene_step(s.scene, &error));
            OK(km_player_move(player, v3(4, 0, 0), 1 / 60.0, &error));
            of_ball += km_world_get_events(s.world).count;
            of_player += km_player_get_events(player).count;
        }
        assert_int_equal(of_ball, hollow ? 4 : 2);
        assert_int_equal(of_player, hollow ? 4 : 2);
        km_player_destroy(player);
        free_stage(s);
    }
}

static void play(km_world *world, km_player *player, int steps) {
    for (; steps > 0; steps--) {
        OK(km_world_step(world, &error));
        OK(km_player_move(player, v3(1, 0, 0), 1 / 60.0, &error));
    }
}

static km_world *new_playground(km_player **player) {
    km_world_def settings = km_world_def_default();
    settings.handle_tag = 7;
    km_world *world;
    OK(km_world_create(&settings, &world, &error));
    add_body(world, KM_STATIC, plane_shape(), (spec){.belt = {0, 0, 1}});
    km_player_def def = km_player_def_default(NULL, world);
    def.physical = true;
    OK(km_player_create(&def, player, &error));
    return world;
}

TEST(a_snapshots_bytes_hold_all_of_these) {
    km_player *players[2];
    km_world *worlds[2] = {new_playground(&players[0]), new_playground(&players[1])},
             *world = worlds[0];
    add_body(world, KM_STATIC, box_shape(20, 2, 20), (spec){.fluid = 900, .flow = {0.5f, 0, 0}});
    add_body(world, KM_STATIC, box_shape(20, 0.3f, 20), (spec){.at = {0, 3, 0}, .one_way = true});
    km_body last;
    for (int i = 0; i < 12; i++)
        last = add_body(
            world, KM_DYNAMIC, convex_shape((km_shape_kind)(i % 5), 0.5f),
            (spec){.at = {i - 6, 2, 1}, .velocity = {0, 3 + 0.4f * (float)i, 0}, .density = 400});
    OK(km_body_set_enabled(world, last, false, &error));
    OK(km_world_set_sleep_threshold(world, (km_sleep_threshold){0.01f, 0.2f}, &error));
    OK(km_player_set_up(players[0], v3(0.1f, 1, 0), &error));
    play(world, players[0], 20);

    km_snapshot_def defs[2];
    for (int i = 0; i < 2; i++) {
        defs[i] = km_snapshot_def_default(NULL, worlds[i]);
        defs[i].players = &players[i];
        defs[i].player_count = 1;
    }
    km_snapshot *saved, *sent;
    size_t size;
    OK(km_snapshot_create(NULL, &saved, &error));
    OK(km_snapshot_create(NULL, &sent, &error));
    OK(km_snapshot_save(saved, &defs[0], &error));
    const void *bytes = km_snapshot_get_bytes(saved, &size);
    OK(km_snapshot_set_bytes(sent, bytes, size, &error));
    OK(km_snapshot_restore(sent, &defs[1], &error));
    for (int i = 0; i < 2; i++)
        play(worlds[i], players[i], 120);
    assert_true(snapshot_hash(defs[0]) == snapshot_hash(defs[1]));
    km_snapshot_destroy(saved);
    km_snapshot_destroy(sent);
    for (int i = 0; i < 2; i++) {
        km_player_destroy(players[i]);
        km_world_destroy(worlds[i]);
    }
}

RUN(CASE(a_bodys_contacts_bear_the_weights_above_them),
    CASE(a_disabled_body_holds_nothing_and_comes_back_with_its_joints),
    CASE(a_disabled_body_keeps_its_place_and_its_velocity),
    CASE(an_explosion_pushes_by_silhouette_and_distance),
    CASE(sleep_thresholds_of_a_body_win_over_the_worlds),
    CASE(a_closed_trigger_has_an_inside_unless_it_asks_for_its_triangles),
    CASE(a_snapshots_bytes_hold_all_of_these))
