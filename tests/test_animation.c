// Keyframes against their closed forms, playback, and the bodies that animations move.
#include "support/figures.h"

#define NUMBERS(...) \
    (const float[]){__VA_ARGS__}, sizeof((const float[]){__VA_ARGS__}) / sizeof(float)

static km_animation animate(stage s, km_channel_def def) {
    km_animation animation;
    def.size = sizeof(def);
    OK(km_scene_add_animation(s.scene, "move", &animation, &error));
    OK(km_animation_add_channel(s.scene, animation, &def, &error));
    return animation;
}

// Two metres up in two seconds.
static km_animation add_rise(stage s, km_object object) {
    return animate(s, (km_channel_def){0, object, KM_CHANNEL_TRANSLATION, KM_INTERPOLATE_LINEAR,
                                       NUMBERS(0, 2), NUMBERS(0, 0, 0, 0, 2, 0)});
}

static km_object add_slab(stage s, prop p) {
    p.mesh = add_mesh(s, model_moved(model_box(4, 0.2f, 4), v3(0, -0.1f, 0), QUAT_IDENTITY));
    return add_prop(s, p);
}

static void step_for(stage s, double seconds) {
    for (long step = lround(seconds * 60); step > 0; step--)
        OK(km_scene_step(s.scene, &error));
}

static affine transform_at(stage s, km_animation animation, km_object object, double seconds) {
    OK(km_animation_seek(s.scene, animation, seconds, &error));
    return world_transform(s, object);
}

static km_animation_state state_of(stage s, km_animation animation) {
    km_animation_state now = km_animation_state_default();
    OK(km_animation_get_state(s.scene, animation, &now, &error));
    return now;
}

TEST(the_three_interpolations_match_their_formulas) {
    stage s = new_stage();
    const km_object o = add_prop(s, (prop){0});
    // y = t³ between 1 and 3, whose slopes there are 3 and 27.
    const km_animation cubic = animate(
        s, (km_channel_def){0, o, KM_CHANNEL_TRANSLATION, KM_INTERPOLATE_CUBIC, NUMBERS(1, 3),
                            NUMBERS(9, 9, 9, 0, 1, 0, 0, 3, 0, 0, 27, 0, 0, 27, 0, 9, 9, 9)});
    NEAR3(transform_at(s, cubic, o, 1.5).translation, 0, 3.375, 0, 1e-6);
    NEAR(transform_at(s, cubic, o, 0.5).translation.y, 1, 0);
    NEAR(transform_at(s, cubic, o, 9).translation.y, 27, 0);

    const km_animation stepped =
        animate(s, (km_channel_def){0, o, KM_CHANNEL_SCALE, KM_INTERPOLATE_STEP,
                                    NUMBERS(0, 0.1f, 1), NUMBERS(1, 1, 1, 2, 2, 2, 3, 3, 3)});
    NEAR(transform_at(s, stepped, o, 0.099).linear.x.x, 1, 0);
    NEAR(transform_at(s, stepped, o, 0.1).linear.x.x, 2, 0);

    // The second key is 120° about Y, given the long way round.
    const km_animation turning =
        animate(s, (km_channel_def){0, o, KM_CHANNEL_ROTATION, KM_INTERPOLATE_LINEAR, NUMBERS(0, 4),
                                    NUMBERS(0, 0, 0, 1, 0, -0.8660254f, 0, -0.5f)});
    NEAR3(transform_at(s, turning, o, 1).linear.x, 2 * cos(KM_PI / 6), 0, -1, 1e-5);
    NEAR(world_transform(s, o).translation.y, 27, 0);
    free_stage(s);
}

TEST(a_channel_keeps_the_mirror_on_the_axis_that_it_was_given_on) {
    stage s = new_stage();
    const km_object o = add_prop(s, (prop){0});
    OK(km_scene_set_trs(s.scene, o, (km_trs){{0, 0, 0}, {0, 1, 0, 0}, {1, 1, -1}}, &error));
    const km_animation unturned =
        animate(s, (km_channel_def){0, o, KM_CHANNEL_ROTATION, KM_INTERPOLATE_LINEAR, NUMBERS(0),
                                    NUMBERS(0, 0, 0, 1)});
    NEAR(transform_at(s, unturned, o, 0).linear.z.z, -1, 0);
    free_stage(s);
}

TEST(playback_holds_repeats_stops_and_goes_backwards) {
    stage s = new_stage();
    const km_object o = add_prop(s, (prop){0}), arm = add_prop(s, (prop){0});
    const km_animation rise = add_rise(s, o), swing = add_swing(s, arm, v3(0, 0, 1), 90);
    assert_int_equal(km_scene_find_animation(s.scene, "swing").id, swing.id);
    step_for(s, 1);
    NEAR(world_transform(s, o).translation.y, 0, 0);
    OK(km_animation_play(s.scene, rise, &error));
    OK(km_animation_play(s.scene, swing, &error));
    step_for(s, 3.5);
    NEAR(world_transform(s, o).translation.y, 2, 0);
    assert_false(state_of(s, rise).playing);
    NEAR(state_of(s, swing).time, 0.5, 1e-9);

    OK(km_animation_set_speed(s.scene, rise, -2, &error));
    OK(km_animation_play(s.scene, rise, &error));
    OK(km_scene_update(s.scene, 0.25, &error));
    OK(km_animation_stop(s.scene, rise, &error));
    step_for(s, 1);
    NEAR(world_transform(s, o).translation.y, 1.5, 1e-6);
    OK(km_animation_set_repeats(s.scene, rise, true, &error));
    OK(km_animation_play(s.scene, rise, &error));
    step_for(s, 1);
    NEAR(world_transform(s, o).translation.y, 1.5, 1e-6);

    OK(km_scene_remove_object(s.scene, o, &error));
    step_for(s, 0.1);
    OK(km_scene_remove_animation(s.scene, rise, &error));
    REFUSED(km_animation_play(s.scene, rise, &error), KM_INVALID_HANDLE, "animation");
    assert_int_equal(km_scene_get_next_animation(s.scene, (km_animation){0}).id, swing.id);
    free_stage(s);
}

TEST(a_lift_has_its_keyframes_velocity_at_any_frame_rate_and_carries) {
    static const double frames[] = {1 / 60.0, 1 / 144.0, 1 / 25.0};
    for (size_t i = 0; i < KM_COUNT_OF(frames); i++) {
        stage s = new_stage();
        const km_object shaft = add_prop(s, (prop){0}),
                        lift = add_slab(s, (prop){.parent = shaft, .physics = "{type: kinematic}"});
        add_bodies(s);
        const km_body crate =
            add_body(s.world, KM_DYNAMIC, box_shape(1, 1, 1), (spec){.at = {0, 0.5, 0}});
        const km_animation rise = add_rise(s, shaft);
        assert_true(km_animation_moves_kinematic_body(s.scene, rise));
        OK(km_animation_play(s.scene, rise, &error));
        for (int frame = 0; frame * frames[i] < 5; frame++) {
            OK(km_scene_update(s.scene, frames[i], &error));
            if (frame * frames[i] > 0.2 && frame * frames[i] < 1.9)
                NEAR(velocity_of(s.world, body_of(s, lift)).y, 1, 0.02);
        }
        NEAR(position_of(s.world, crate).y, 2.5, 0.01);
        assert_true(km_body_is_sleeping(s.world, crate));
        free_stage(s);
    }
}

TEST(seeking_teleports_and_throws_nothing) {
    stage s = new_stage();
    const km_object lift = add_slab(s, (prop){.physics = "{type: kinematic}"});
    add_bodies(s);
    const km_body crate = add_body(s.world, KM_DYNAMIC, box_shape(0.5f, 0.5f, 0.5f),
                                   (spec){.at = {0, 0.8, 0}, .weightless = true});
    OK(km_animation_seek(s.scene, add_rise(s, lift), 2, &error));
    NEAR(position_of(s.world, body_of(s, lift)).y, 2, 1e-9);
    step_for(s, 0.5);
    NEAR3(position_of(s.world, crate), 0, 0.8, 0, 1e-6);
    free_stage(s);
}

TEST(a_step_key_teleports_and_throws_nothing) {
    stage s = new_stage();
    const km_object lift = add_slab(s, (prop){.physics = "{type: kinematic}"});
    add_bodies(s);
    const km_body crate =
        add_body(s.world, KM_DYNAMIC, box_shape(0.5f, 0.5f, 0.5f), (spec){.at = {0, 0.25, 0}});
    const km_animation hop =
        animate(s, (km_channel_def){0, lift, KM_CHANNEL_TRANSLATION, KM_INTERPOLATE_STEP,
                                    NUMBERS(0, 0.1f), NUMBERS(0, 0, 0, 0, 0.15f, 0)});
    OK(km_animation_play(s.scene, hop, &error));
    for (int step = 0; step < 60; step++) {
        OK(km_scene_step(s.scene, &error));
        BELOW(position_of(s.world, crate).y, 0.45);
    }
    NEAR(position_of(s.world, body_of(s, lift)).y, 0.15, 1e-6);
    NEAR(position_of(s.world, crate).y, 0.4, 0.002);
    free_stage(s);
}

TEST(a_dynamic_body_is_left_to_the_physics) {
    stage s = new_stage();
    const km_matrix instance = matrix_of((prop){.at = {20, 0, 0}});
    const km_object parent = add_prop(s, (prop){0}),
                    own = add_slab(s, (prop){.physics = "{mass: 1}"}),
                    child = add_slab(
                        s, (prop){.parent = parent, .physics = "{mass: 1}", .at = {10, 0, 0}}),
                    many = add_slab(s, (prop){.parent = parent,
                                              .physics = "{mass: 1}",
                                              .instances = &instance,
                                              .instance_count = 1});
    add_bodies(s);
    const km_animation rise = add_rise(s, parent);
    assert_false(km_animation_moves_kinematic_body(s.scene, rise));
    OK(km_animation_play(s.scene, rise, &error));
    OK(km_animation_play(s.scene, add_rise(s, own), &error));
    step_for(s, 1);
    NEAR(world_transform(s, own).translation.y, -G / 2, 0.02);
    NEAR(world_transform(s, child).translation.y, -G / 2, 0.02);
    NEAR(position_of(s.world, body_of(s, many)).y, -G / 2, 0.02);
    free_stage(s);
}

TEST(weights_are_animated_and_rewound) {
    stage s = new_stage();
    model *m = model_empty();
    model_add_triangle(m, v3(0, 0, 0), v3(0, 0, 2), v3(2, 0, 0));
    const km_mesh mesh = add_mesh(s, m);
    OK(km_scene_add_morph_target(s.scene, mesh, NULL, 3, 0, &error));
    OK(km_scene_add_morph_target(s.scene, mesh, (const vec3[]){{0, 1, 0}, {0, 1, 0}, {0, 1, 0}}, 3,
                                 0, &error));
    const km_object face = add_prop(s, (prop){.mesh = mesh}), idle = add_prop(s, (prop){0});
    const km_animation smile = animate(s, (km_channel_def){0, face, KM_CHANNEL_WEIGHTS,
                                                           KM_INTERPOLATE_LINEAR, NUMBERS(0, 1),
                                                           NUMBERS(0, 0, 9, 4)}),
                       rise = add_rise(s, face);
    add_rise(s, idle);
    OK(km_animation_play(s.scene, smile, &error));
    step_for(s, 0.25);

    const km_snapshot_def parts = km_snapshot_def_default(s.scene, NULL);
    km_snapshot *snapshot;
    km_bounds bounds;
    OK(km_snapshot_create(NULL, &snapshot, &error));
    OK(km_snapshot_save(snapshot, &parts, &error));
    OK(km_animation_play(s.scene, rise, &error));
    OK(km_scene_set_position(s.scene, idle, d3(7, 0, 0), &error));
    step_for(s, 1);
    assert_true(km_scene_get_bounds(s.scene, &bounds));
    NEAR(bounds.max.y, 5, 1e-5);

    OK(km_snapshot_restore(snapshot, &parts, &error));
    assert_true(km_scene_get_bounds(s.scene, &bounds));
    NEAR(bounds.max.y, 1, 1e-5);
    assert_true(state_of(s, smile).playing && !state_of(s, rise).playing);
    NEAR(world_transform(s, idle).translation.x, 7, 0);
    km_snapshot_destroy(snapshot);
    free_stage(s);
}

static void expect_refusal(km_channel_def def, const char *words) {
    stage s = new_stage();
    km_animation animation;
    def.size = sizeof(def);
    def.object = add_prop(s, (prop){.name = "door"});
    OK(km_scene_add_animation(s.scene, NULL, &animation, &error));
    REFUSED(km_animation_add_channel(s.scene, animation, &def, &error), KM_INVALID_ARGUMENT, words);
    assert_non_null(strstr(error.message, "\"door\""));
    NEAR(state_of(s, animation).duration, 0, 0);
    free_stage(s);
}

TEST(a_bad_channel_is_refused_by_name) {
    const km_channel_path path = KM_CHANNEL_TRANSLATION;
    const km_interpolation linear = KM_INTERPOLATE_LINEAR;
    expect_refusal((km_channel_def){0, {0}, path, linear, NUMBERS(2, 1), NUMBERS(0, 0, 0, 0, 0, 0)},
                   "out of order");
    expect_refusal((km_channel_def){0, {0}, path, linear, NUMBERS(NAN), NUMBERS(0, 0, 0)},
                   "time 0");
    expect_refusal(
        (km_channel_def){0, {0}, path, linear, NUMBERS(0, 1), NUMBERS(0, 0, 0, 0, INFINITY, 0)},
        "key 1");
    expect_refusal(
        (km_channel_def){0, {0}, path, KM_INTERPOLATE_CUBIC, NUMBERS(0), NUMBERS(0, 0, 0)},
        "each need 9");
    expect_refusal((km_channel_def){0, {0}, KM_CHANNEL_WEIGHTS, linear, NUMBERS(0), NUMBERS(0)},
                   "no morph targets");
}

RUN(CASE(the_three_interpolations_match_their_formulas),
    CASE(a_channel_keeps_the_mirror_on_the_axis_that_it_was_given_on),
    CASE(playback_holds_repeats_stops_and_goes_backwards),
    CASE(a_lift_has_its_keyframes_velocity_at_any_frame_rate_and_carries),
    CASE(seeking_teleports_and_throws_nothing), CASE(a_dynamic_body_is_left_to_the_physics),
    CASE(weights_are_animated_and_rewound), CASE(a_bad_channel_is_refused_by_name),
    CASE(a_step_key_teleports_and_throws_nothing))
