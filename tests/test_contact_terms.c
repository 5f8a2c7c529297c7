// What changes the terms of a contact: belts, one-way platforms, triangles' materials and the hook.
#include "support/scenes.h"

static km_body add_slab(km_world *world, spec s) {
    s.at.y -= 0.1;
    return add_body(world, KM_STATIC, box_shape(100, 0.2f, 100), s);
}

static void set_belt(km_world *world, km_body body, vec3 velocity) {
    const km_collider collider = km_body_get_first_collider(world, body);
    km_collider_def def = km_collider_def_default(NULL);
    OK(km_collider_get_def(world, collider, &def, &error));
    def.surface_velocity = velocity;
    OK(km_collider_set_def(world, collider, &def, &error));
}

TEST(a_belt_brings_a_crate_up_to_speed_at_the_rate_of_friction) {
    km_world *world = new_world(true);
    add_slab(world, (spec){.belt = {3, 7, 0}, .rotation = turn(v3(0, 1, 0), 90)});
    const km_body crate =
        add_body(world, KM_DYNAMIC, box_shape(1, 0.4f, 1), (spec){.at = {0, 0.2, 0}});
    run_for(world, 0.5);
    NEAR3(velocity_of(world, crate), 0, 0, -0.5 * G * 0.5, 0.05);
    run_for(world, 3 / (0.5 * G) - 0.5 + 0.04);
    NEAR3(velocity_of(world, crate), 0, 0, -3, 0.001);
    km_world_destroy(world);
}

TEST(a_ball_on_a_belt_rolls_at_two_sevenths_of_its_speed) {
    km_world *world = new_world(true);
    add_slab(world, (spec){.belt = {3.5f, 0, 0}});
    const km_body ball = add_body(world, KM_DYNAMIC, sphere_shape(0.5f), (spec){.at = {0, 0.5, 0}});
    run_for(world, 2);
    NEAR(velocity_of(world, ball).x, 1, 0.01);
    km_world_destroy(world);
}

TEST(a_load_that_is_held_back_stays_awake_only_while_its_belt_runs) {
    km_world *world = new_world(true);
    const km_body belt = add_slab(world, (spec){0}),
                  crate =
                      add_body(world, KM_DYNAMIC, box_shape(1, 0.4f, 1), (spec){.at = {0, 0.2, 0}});
    add_body(world, KM_STATIC, box_shape(1, 1, 4), (spec){.at = {2, 0.5, 0}});
    for (int runs = 0; runs < 3; runs++) {
        set_belt(world, belt, v3((float)(runs % 2), 0, 0));
        run_for(world, 4);
        assert_int_equal(km_body_is_sleeping(world, crate), runs % 2 == 0);
        NEAR(position_of(world, crate).x, runs > 0, 0.005);
    }
    km_world_destroy(world);
}

TEST(a_tread_drives_its_own_body) {
    km_world *world = new_world(true);
    add_slab(world, (spec){0});
    const km_body tank = add_body(world, KM_DYNAMIC, box_shape(2, 0.4f, 2),
                                  (spec){.at = {0, 0.2, 0}, .belt = {-1, 0, 0}});
    run_for(world, 1);
    NEAR3(velocity_of(world, tank), 1, 0, 0, 0.001);
    km_world_destroy(world);
}

// Its top is at y = 2: a box, a sheet, or a closed mesh.
static km_world *under_a_platform(int kind) {
    km_world *world = new_world(true);
    add_slab(world, (spec){0});
    if (kind == 0)
        add_slab(world, (spec){.at = {0, 2, 0}, .one_way = true});
    else if (kind == 1)
        add_body(world, KM_STATIC, mesh_shape(model_sheet(20, 20, 40, 40, NULL)),
                 (spec){.at = {0, 2, 0}, .one_way = true});
    else
        add_body(world, KM_STATIC, mesh_shape(model_box(20, 1, 20)),
                 (spec){.at = {0, 1.5, 0}, .one_way = true, .has_inside = true});
    return world;
}

TEST(what_clears_a_one_way_platform_lands_on_it_and_what_does_not_falls_back) {
    const float rises[] = {1.3f, 1.7f, 1.9f, 1.97f, 2.03f, 3, 60};
    for (int platform = 0; platform < 3; platform++)
        EACH_CONVEX (kind)
            for (size_t i = 0; i < KM_COUNT_OF(rises); i++) {
                km_world *world = under_a_platform(platform);
                const float speed = sqrtf(2 * (float)G * rises[i]);
                const km_body body =
                    add_body(world, KM_DYNAMIC, convex_shape(kind, 0.4f),
                             (spec){.at = {0.1, 0.2, 0.2}, .velocity = {0, speed, 0}});
                OK(km_body_set_locks(world, body, KM_LOCK_TURN, &error));
                run_for(world, 2 * speed / G + 0.5);
                NEAR(position_of(world, body).y, rises[i] > 2 ? 2.2 : 0.2, 0.005);
                km_world_destroy(world);
            }
}

TEST(a_one_way_platform_stops_a_bullet_from_above_and_none_from_below_or_beside) {
    const vec3 velocities[] = {{0, -300, 0}, {0, 300, 0}, {300, 0, 0}};
    const dvec3 starts[] = {{0, 9, 0}, {0, 0.3, 0}, {-57, 1.95, 0}};
    for (size_t i = 0; i < KM_COUNT_OF(starts); i++) {
        km_world *world = under_a_platform(0);
        const km_body ball =
            add_body(world, KM_DYNAMIC, sphere_shape(0.05f),
                     (spec){.at = starts[i], .velocity = velocities[i], .weightless = true});
        run_for(world, 0.5);
        NEAR(v3_length(velocity_of(world, ball)), i == 0 ? 0 : 300, 0.01);
        BELOW(1.9, position_of(world, ball).y);
        km_world_destroy(world);
    }
}

TEST(a_ball_that_is_struck_within_a_step_obeys_a_one_way_platform) {
    for (int way = -1; way <= 1; way += 2) {
        km_world *world = new_world(true);
        add_slab(world, (spec){.at = {0, 0.1, 0}, .one_way = true});
        const km_body ball = add_body(world, KM_DYNAMIC, sphere_shape(0.1f),
                                      (spec){.at = {0, -0.6 * way, 0}, .weightless = true});
        add_body(world, KM_DYNAMIC, sphere_shape(0.1f),
                 (spec){.at = {0, -1 * way, 0},
                        .velocity = {0, 200.0f * (float)way, 0},
                        .weightless = true});
        run_for(world, 0.2);
        BELOW(way > 0 ? 15 : 0.15, position_of(world, ball).y);
        km_world_destroy(world);
    }
}

TEST(a_compound_that_is_part_way_through_goes_on_through) {
    km_world *world = under_a_platform(0);
    const km_body tee =
        add_body(world, KM_DYNAMIC, box_shape(0.6f, 2, 0.6f), (spec){.at = {0, 1.5, 0}});
    km_collider_def bar = km_collider_def_default(box_shape(1, 0.1f, 1));
    bar.offset.y = 0.7f;
    OK(km_collider_create(world, tee, &bar, NULL, &error));
    km_shape_release(bar.shape);
    run_for(world, 2);
    NEAR(position_of(world, tee).y, 1, 0.005);
    km_world_destroy(world);
}

TEST(a_one_way_platform_bears_a_heavy_stack_which_sleeps) {
    km_world *world = under_a_platform(0);
    km_body top;
    for (int i = 0; i < 4; i++)
        top = add_body(world, KM_DYNAMIC, box_shape(1, 1, 1),
                       (spec){.at = {0, 2.5 + i, 0}, .mass = i < 3 ? 1 : 200});
    run_for(world, 5);
    NEAR3(position_of(world, top), 0, 5.5, 0, 0.01);
    assert_true(km_body_is_sleeping(world, top));
    km_world_destroy(world);
}

// A floor of 40 m by 40 that is ice where x is negative, and is rough elsewhere.
static km_shape *half_icy(bool is_heightfield) {
    static const float heights[25] = {0};
    const km_heightfield_def field = {sizeof(field), heights, 5, 5, 10, 10, 1};
    km_shape *plain = NULL, *shape;
    if (is_heightfield)
        OK(km_shape_create_heightfield(NULL, &field, &plain, &error));
    else
        plain = mesh_shape(model_sheet(40, 40, 4, 4, NULL));
    uint8_t indices[32];
    for (uint32_t i = 0; i < 32; i++) {
        km_triangle t;
        OK(km_shape_get_triangle(plain, i, &t, &error));
        indices[t.source] = t.corners[0].x + t.corners[1].x + t.corners[2].x > 0;
    }
    const km_material materials[] = {{.friction = 0}, {.friction = 2}};
    km_triangle_materials def = {sizeof(def), materials, 1, indices, 32};
    REFUSED(km_shape_create_with_materials(plain, &def, &shape, &error), KM_INVALID_ARGUMENT,
            "has material 1");
    def.material_count = 2;
    OK(km_shape_create_with_materials(plain, &def, &shape, &error));
    km_shape_release(plain);
    return shape;
}

TEST(triangles_have_materials_which_hits_contacts_and_players_report) {
    for (int is_heightfield = 0; is_heightfield < 2; is_heightfield++) {
        km_world *world = new_world(true);
        add_body(world, KM_STATIC, half_icy(is_heightfield), (spec){0});
        const km_body puck = add_body(world, KM_DYNAMIC, box_shape(0.2f, 0.04f, 0.2f),
                                      (spec){.at = {-15, 0.02, 1}, .velocity = {6, 0, 0}});
        run_for(world, 4);
        NEAR(position_of(world, puck).x, 36 / (2 * G), 0.25);
        km_body_contact contact = km_body_contact_default();
        uint32_t count;
        OK(km_body_get_contacts(world, puck, &contact, 1, &count, &error));
        assert_true(count == 1 && contact.material == 1);
        for (uint32_t material = 0; material < 2; material++) {
            const km_query query = km_query_default(NULL, world);
            const km_ray ray = km_ray_default(d3(material ? 5 : -5, 1, 5), v3(0, -1, 0));
            km_hit hit;
            OK(km_query_closest_hit(&query, &ray, &hit, &error));
            km_player_def def = km_player_def_default(NULL, world);
            def.position = hit.point;
            km_player *player;
            km_player_state state_now = km_player_state_default();
            OK(km_player_create(&def, &player, &error));
            OK(km_player_get_state(player, &state_now, &error));
            assert_true(hit.material == material && state_now.grounded &&
                        state_now.ground_material == material);
            km_player_destroy(player);
        }
        km_world_destroy(world);
    }
}

// Lets things through where x is negative, makes a belt where z is, and elsewhere a trampoline.
static bool by_place(void *context, km_contact_terms *terms) {
    (void)context;
    terms->surface_velocity = terms->point.z < 0 ? v3(0, NAN, -1) : VEC3_ZERO;
    terms->restitution = terms->point.z < 0 ? -5.0f : 1.0f;
    return terms->point.x > 0;
}

TEST(the_hook_can_veto_or_change_a_contact) {
    km_world *world = new_world(true);
    add_slab(world, (spec){.hooked = true});
    OK(km_world_set_contact_hook(world, (km_contact_hook){by_place, NULL}, &error));
    const km_body ghost = add_body(world, KM_DYNAMIC, sphere_shape(0.1f), (spec){.at = {-5, 1, 0}}),
                  bullet = add_body(world, KM_DYNAMIC, sphere_shape(0.1f),
                                    (spec){.at = {-9, 9, 0}, .velocity = {0, -200, 0}}),
                  crate = add_body(world, KM_DYNAMIC, box_shape(1, 0.4f, 1),
                                   (spec){.at = {5, 0.2, -5}}),
                  ball = add_body(world, KM_DYNAMIC, sphere_shape(0.1f),
                                  (spec){.at = {5, 0.1 + G / 8, 5}});
    run_for(world, 1);
    NEAR(velocity_of(world, ghost).y, -G, 0.001);
    NEAR(velocity_of(world, bullet).y, -200 - G, 0.01);
    NEAR3(velocity_of(world, crate), 0, 0, -1, 0.001);
    NEAR(position_of(world, ball).y, 0.1 + G / 8, 0.03);
    km_world_destroy(world);
}

RUN(CASE(a_belt_brings_a_crate_up_to_speed_at_the_rate_of_friction),
    CASE(a_ball_on_a_belt_rolls_at_two_sevenths_of_its_speed),
    CASE(a_load_that_is_held_back_stays_awake_only_while_its_belt_runs),
    CASE(a_tread_drives_its_own_body),
    CASE(what_clears_a_one_way_platform_lands_on_it_and_what_does_not_falls_back),
    CASE(a_one_way_platform_stops_a_bullet_from_above_and_none_from_below_or_beside),
    CASE(a_ball_that_is_struck_within_a_step_obeys_a_one_way_platform),
    CASE(a_compound_that_is_part_way_through_goes_on_through),
    CASE(a_one_way_platform_bears_a_heavy_stack_which_sleeps),
    CASE(triangles_have_materials_which_hits_contacts_and_players_report),
    CASE(the_hook_can_veto_or_change_a_contact))
