// Checking a scene: each kind of problem is found and named, and sound scenes get no complaint.
#include "support/figures.h"

#include "kinemesh/check.h"

static stage floored_stage(void) {
    const stage s = new_stage();
    add_prop(s, (prop){"floor", .mesh = add_mesh(s, model_box(60, 2, 60)), .at = {0, -1, 0},
                       .physics = ""});
    return s;
}

static km_mesh add_cube(stage s, float side) { return add_mesh(s, model_box(side, side, side)); }

// An open box, 2 m wide and 1 m high, whose walls and bottom are 10 cm thick.
static km_mesh add_tub(stage s) {
    model *tub = model_moved(model_box(1.8f, 0.1f, 1.8f), v3(0, 0.05f, 0), QUAT_IDENTITY);
    for (int i = 0; i < 4; i++) {
        const quat about_y = turn(v3(0, 1, 0), 90.0 * i);
        model_joined(tub, model_moved(model_box(0.1f, 1, 1.79f),
                                      quat_rotate(about_y, v3(0.951f, 0.5f, 0)), about_y));
    }
    return add_mesh(s, tub);
}

// Checks the scene and frees it. `want` has "kind name;" for each problem, and the first message
// must hold `words`.
static void expect(stage s, const char *want, const char *words) {
    km_problems *problems;
    char got[512] = "";
    add_bodies(s);
    const uint64_t hash = km_world_get_hash(s.world);
    OK(km_scene_check(s.scene, 5, &problems, &error));
    const km_problem *problem;
    for (uint32_t i = 0; (problem = km_problems_get(problems, i)); i++) {
        km_object_def def = km_object_def_default();
        km_scene_get_object(s.scene, problem->object, &def, NULL);
        (void)snprintf(got + strlen(got), sizeof(got) - strlen(got), "%s %s;",
                       km_problem_kind_name(problem->kind), def.name);
    }
    assert_string_equal(got, want);
    assert_true(!*want || strstr(km_problems_get(problems, 0)->message, words));
    assert_true(km_world_get_hash(s.world) == hash && km_world_get_step_count(s.world) == 0);
    km_problems_destroy(problems);
    free_stage(s);
}

TEST(things_that_rest_swing_spin_ride_and_float_are_sound) {
    const stage s = floored_stage();
    const km_mesh cube = add_cube(s, 1), ball = add_mesh(s, model_sphere(0.5f, 32, 16));
    for (int i = 0; i < 5; i++)
        add_prop(s, (prop){.mesh = cube, .at = {0, 0.49 + 0.99 * i, 0}, .physics = "mass: 5"});
    add_prop(s, (prop){.mesh = ball, .at = {3, 2, 0}, .physics = "mass: 1, restitution: 0.8"});
    add_prop(s,
             (prop){.mesh = ball, .at = {-5, 0.5, 0}, .physics = "mass: 1, velocity: [0, 0, 1]"});
    add_prop(s, (prop){.mesh = ball,
                       .at = {50, 0, 0},
                       .physics = "mass: 1, joint: {type: distance, anchor: [9, 0, 0]}"});
    add_prop(s, (prop){.mesh = cube,
                       .at = {6, 3, 0},
                       .physics = "mass: 1, joint: {type: hinge, motor: {speed: 0.001}}"});
    add_prop(s, (prop){.mesh = cube,
                       .at = {9, 1, 0},
                       .physics = "type: kinematic, velocity: [0, 0.001, 0]"});
    add_prop(s, (prop){.mesh = cube, .at = {9, 2, 0}, .physics = "mass: 1"});
    add_prop(
        s, (prop){.mesh = cube, .at = {-50, -9, 0}, .scale = {9, 9, 9}, .physics = "fluid: 1000"});
    add_prop(s, (prop){.mesh = cube, .at = {-50, -4, 0}, .physics = "mass: 400"});
    add_prop(s, (prop){.mesh = cube, .at = {0, 0.5, 0}, .physics = "sensor: true"});
    add_prop(s, (prop){.mesh = add_tub(s), .at = {15, 0, 0}, .physics = "mass: 9"});
    add_prop(s,
             (prop){.mesh = cube, .at = {15, 1.1, 0}, .scale = {3, 0.2, 1}, .physics = "mass: 1"});
    add_prop(
        s, (prop){.mesh = add_tub(s), .at = {20, 0, 0}, .physics = "mass: 9, collider: decompose"});
    add_prop(s, (prop){.mesh = add_cube(s, 0.3f), .at = {20, 2, 0}, .physics = "mass: 1"});
    add_figure(
        s, (figure_spec){.armature = {.at = {0, 0.05, 9}, .physics = "ragdoll: true, mass: 70"}});
    expect(s, "", "");
}

TEST(a_body_that_starts_inside_another_is_told_how_deep) {
    const stage s = floored_stage();
    const km_mesh cube = add_cube(s, 1);
    add_prop(s, (prop){"sunk", .mesh = cube, .at = {0, 0.25, 0}, .physics = "mass: 1"});
    add_prop(s, (prop){.mesh = cube,
                       .at = {5, 0.5, 0},
                       .physics = "mass: 1, collisionGroups: 2, collidesWith: 1"});
    add_prop(s, (prop){.mesh = cube,
                       .at = {5, 0.5, 0},
                       .physics = "mass: 1, collisionGroups: 2, collidesWith: 1"});
    expect(s, "overlap sunk;", "0.25 m inside \"floor\"");
}

TEST(a_hull_is_blamed_for_what_starts_in_its_hollow_or_falls_on_it) {
    for (int i = 0; i < 2; i++) {
        const stage s = floored_stage();
        add_prop(s, (prop){"tub", .mesh = add_tub(s), .physics = "mass: 90"});
        add_prop(s, (prop){"soap", .mesh = add_cube(s, 0.3f), .at = {0.3, i ? 2 : 0.25, 0},
                           .physics = "mass: 1"});
        expect(s, "filled tub;", i ? "\"soap\" would fall into" : "\"soap\" is in");
    }
}

TEST(a_hull_is_blamed_for_coming_down_on_what_its_hollow_would_cover) {
    const stage s = floored_stage();
    add_prop(s, (prop){"tub", .mesh = add_tub(s), .at = {0, 2, 0},
                       .rotation = turn(v3(1, 0, 0), 180), .physics = "mass: 9"});
    add_prop(s, (prop){"peg", .mesh = add_cube(s, 0.5f), .at = {0, 0.25, 0}, .physics = ""});
    add_prop(s, (prop){.mesh = add_tub(s),
                       .at = {9, 2, 0},
                       .rotation = turn(v3(1, 0, 0), 180),
                       .physics = "mass: 9"});
    expect(s, "filled tub;", "\"peg\"");
}

TEST(the_thickness_that_a_flat_mesh_is_given_is_no_overlap) {
    const stage s = new_stage();
    add_prop(s, (prop){.mesh = add_mesh(s, model_box(20, 0, 20)), .physics = "collider: box"});
    add_prop(s, (prop){.mesh = add_cube(s, 0.1f), .at = {0, 0.05, 0}, .physics = "mass: 1"});
    add_prop(
        s,
        (prop){.mesh = add_mesh(s, model_box(1, 0, 1)), .at = {3, 0.001, 0}, .physics = "mass: 1"});
    add_prop(s,
             (prop){"sunk", .mesh = add_cube(s, 0.1f), .at = {-3, 0.04, 0}, .physics = "mass: 1"});
    expect(s, "overlap sunk;", "inside");
}

TEST(a_body_falls_unless_something_in_its_way_could_hold_it) {
    static const struct {
        double x;
        const char *below, *own, *want;
    } cases[] = {
        {0, "", "mass: 1", ""},
        {0, "fluid: 1000", "mass: 1", ""},
        {0, "sensor: true", "mass: 1", "falls crate;"},
        {50, "", "mass: 1", "falls crate;"},
        {70, "", "mass: 1, velocity: [10, 0, 0]", ""},
        {50, "", "mass: 1, joint: {type: slider, axis: [0, 1, 0]}", "falls crate;"},
        {50, "", "mass: 1, joint: {type: slider, axis: [0, 1, 0], min: -900, max: 0}", ""}};
    for (size_t i = 0; i < KM_COUNT_OF(cases); i++) {
        const stage s = new_stage();
        add_prop(s, (prop){.mesh = add_cube(s, 20),
                           .at = {cases[i].x, -250, 0},
                           .physics = cases[i].below});
        add_prop(s, (prop){"crate", .mesh = add_cube(s, 1), .physics = cases[i].own});
        expect(s, cases[i].want, "falls");
    }
}

TEST(a_fall_is_put_down_to_what_is_below) {
    static const char *const floors[] = {NULL, "sensor: true", ""},
                             *const words[] = {"\"floor\", which has no body",
                                               "starts over \"floor\"", "nothing is below"};
    for (int i = 0; i < 3; i++) {
        const stage s = new_stage();
        const km_mesh cube = add_cube(s, 1);
        add_prop(s, (prop){"floor", .mesh = cube, .physics = floors[i]});
        add_prop(s,
                 (prop){"crate", .mesh = cube, .at = {i == 2 ? 3 : 0, 2, 0}, .physics = "mass: 1"});
        expect(s, "falls crate;", words[i]);
    }
}

TEST(a_fall_is_put_down_to_the_body_itself_where_that_is_the_cause) {
    static const char *const markup[] = {"mass: 1, sensor: true", "mass: 1, gravityScale: -1"},
                             *const words[] = {"it is a sensor", "It rises"};
    for (int i = 0; i < 2; i++) {
        const stage s = floored_stage();
        const km_mesh cube = add_cube(s, 1);
        add_prop(s, (prop){"loose", .mesh = cube, .at = {0, 2, 0}, .physics = markup[i]});
        add_prop(s, (prop){"anchor", .mesh = cube, .at = {5, 0.5, 0}, .physics = "mass: 90"});
        add_prop(
            s,
            (prop){.mesh = cube,
                   .at = {5, 2, 0},
                   .physics =
                       "mass: 1, gravityScale: -1, joint: {type: distance, to: anchor, max: 6}"});
        expect(s, "falls loose;", words[i]);
    }
}

TEST(a_ragdoll_with_no_floor_is_not_said_to_start_over_itself) {
    const stage s = new_stage();
    km_problems *problems;
    add_figure(s, (figure_spec){.armature.physics = "ragdoll: true"});
    add_bodies(s);
    OK(km_scene_check(s.scene, 2, &problems, &error));
    assert_non_null(km_problems_get(problems, 5));
    for (uint32_t i = 0; km_problems_get(problems, i); i++)
        assert_non_null(strstr(km_problems_get(problems, i)->message, "nothing is below"));
    km_problems_destroy(problems);
    free_stage(s);
}

TEST(what_bounces_or_creeps_for_ever_never_sleeps) {
    stage s = floored_stage();
    add_prop(s, (prop){"ball", .mesh = add_mesh(s, model_sphere(0.5f, 32, 16)), .at = {0, 2, 0},
                       .physics = "mass: 1, restitution: 1"});
    expect(s, "restless ball;", "restitution below 1");
    s = floored_stage();
    add_prop(s, (prop){"puck", .mesh = add_cube(s, 1), .at = {0, 0.5, 0},
                       .physics = "mass: 1, friction: 0, velocity: [0.004, 0, 0]"});
    expect(s, "restless puck;", "never sleeps");
}

TEST(a_joint_that_is_fought_is_pulled_open) {
    const stage s = floored_stage();
    const km_mesh cube = add_cube(s, 1);
    add_prop(s, (prop){"tractor", .mesh = cube, .at = {2, 2, 0},
                       .physics = "type: kinematic, velocity: [1, 0, 0]"});
    add_prop(s, (prop){"post", .mesh = cube, .at = {0, 2, 0},
                       .physics = "mass: 1, joint: [fixed, {type: fixed, to: tractor}]"});
    expect(s, "stretched post;", "past its limits");
}

TEST(a_scene_in_other_units_is_told_its_scale) {
    static const struct {
        double size;
        const char *physics, *words;
    } cases[] = {{100, "type: dynamic", "by 0.01"},
                 {20, "mass: 1", "by 0.01"},
                 {20, "type: dynamic", NULL},
                 {0.01, "mass: 5", "by 100"},
                 {0.01, "type: dynamic", NULL}};
    for (size_t i = 0; i < KM_COUNT_OF(cases); i++) {
        const stage s = new_stage();
        const double size = cases[i].size;
        const km_object root = add_prop(s, (prop){.scale = {size, size, size}});
        add_prop(s,
                 (prop){.parent = root, .mesh = add_cube(s, 3), .at = {0, -2, 0}, .physics = ""});
        add_prop(s, (prop){.parent = root, .mesh = add_cube(s, 1), .physics = cases[i].physics});
        expect(s, cases[i].words ? "units ;" : "", cases[i].words);
    }
}

RUN(CASE(things_that_rest_swing_spin_ride_and_float_are_sound),
    CASE(a_body_that_starts_inside_another_is_told_how_deep),
    CASE(a_hull_is_blamed_for_what_starts_in_its_hollow_or_falls_on_it),
    CASE(a_fall_is_put_down_to_what_is_below),
    CASE(a_fall_is_put_down_to_the_body_itself_where_that_is_the_cause),
    CASE(a_ragdoll_with_no_floor_is_not_said_to_start_over_itself),
    CASE(what_bounces_or_creeps_for_ever_never_sleeps), CASE(a_joint_that_is_fought_is_pulled_open),
    CASE(a_scene_in_other_units_is_told_its_scale),
    CASE(a_hull_is_blamed_for_coming_down_on_what_its_hollow_would_cover),
    CASE(the_thickness_that_a_flat_mesh_is_given_is_no_overlap),
    CASE(a_body_falls_unless_something_in_its_way_could_hold_it))
