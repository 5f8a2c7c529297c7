// Ragdolls of generated people and animals: what is chosen, how they fall, and their modes.
#include "support/figures.h"

#include "base/tuning.h"

static const char limp[] = "{ragdoll: true, mass: 70}",
                  hitboxes[] = "{ragdoll: true, mass: 70, type: kinematic}";

static stage stage_with_floor(void) {
    stage s = new_stage();
    add_body(s.world, KM_STATIC, plane_shape(), (spec){0});
    return s;
}

static figure add_ragdoll(stage s, figure_spec wanted) {
    const figure f = add_figure(s, wanted);
    add_bodies(s);
    return f;
}

static void step_for(stage s, double seconds) {
    for (long step = lround(seconds * 60); step > 0; step--)
        OK(km_scene_step(s.scene, &error));
}

static km_body limb(stage s, const figure *f, const char *name) {
    return body_of(s, bone_named(f, name));
}

static float mass_of(stage s, km_body body) {
    km_mass mass = {0};
    km_body_get_mass(s.world, body, &mass, NULL);
    return mass.mass;
}

static bool is_explained_by(stage s, km_body body, const char *words) {
    char why[256];
    OK(km_scene_explain_collider(s.scene, km_body_get_first_collider(s.world, body), why,
                                 sizeof(why), &error));
    assert_true(strlen(why) < sizeof(why) - 1);
    return strstr(why, words) != NULL;
}

// The radians by which any joint is past a limit, and with `gap` the metres that any is open.
static float worst_joint(stage s, const figure *f, float *gap) {
    float worst = 0;
    *gap = 0;
    for (uint32_t i = 0; i < f->bone_count; i++) {
        const km_joint joint = km_ragdoll_get_joint(s.scene, f->armature, f->bones[i]);
        km_joint_def def =
            km_joint_def_default(KM_JOINT_BALL, (km_body){0}, (km_body){0}, DVEC3_ZERO);
        km_joint_state now = km_joint_state_default();
        if (km_joint_get_def(s.world, joint, &def, NULL) != KM_OK)
            continue;
        OK(km_joint_get_state(s.world, joint, &now, &error));
        for (int axis = 0; axis < KM_AXIS_COUNT; axis++) {
            const float beyond = maxf(def.axes[axis].min - now.positions[axis],
                                      now.positions[axis] - def.axes[axis].max);
            float *most = axis <= KM_AXIS_Z ? gap : &worst;
            *most = maxf(*most, beyond);
        }
    }
    return worst;
}

static bool sleeps(stage s, const figure *f) {
    return km_body_is_sleeping(s.world, body_of(s, km_ragdoll_get_bone(s.scene, f->armature, 0)));
}

static double angle_of(stage s, km_object bone) {
    km_object_def def = km_object_def_default();
    OK(km_scene_get_object(s.scene, bone, &def, &error));
    return v3_length(km_rotation_vector_of(
               km_quat_from_dmat3(affine_from_matrix(&def.transform).linear))) *
           180 / KM_PI;
}

TEST(large_bones_are_limbs_and_small_ones_merge) {
    stage s = new_stage();
    const figure f = add_ragdoll(s, (figure_spec){.armature = {.physics = limp}});
    float total = 0;
    for (uint32_t i = 0; i < f.bone_count; i++) {
        const bool is_small = strstr(f.names[i], "finger") || strstr(f.names[i], "thumb") ||
                              strstr(f.names[i], "collar") || strstr(f.names[i], "root");
        assert_int_equal(body_of(s, f.bones[i]).id == 0, is_small);
        total += mass_of(s, body_of(s, f.bones[i]));
    }
    NEAR(total, 70, 1e-3);
    assert_int_equal(body_of(s, f.armature).id, 0);
    NEAR(mass_of(s, limb(s, &f, "left thigh")) / mass_of(s, limb(s, &f, "left shin")),
         (0.38 + 0.1) * 75 * 75 / ((0.38 + 0.067) * 50 * 50), 0.1);
    NEAR3(position_of(s.world, limb(s, &f, "right forearm")), -0.48, 1.47, 0, 1e-6);
    assert_int_equal(km_shape_get_kind(first_collider(s, limb(s, &f, "left shin")).shape),
                     KM_SHAPE_CAPSULE);
    static const char *const reasons[][2] = {
        {"hips", "root"},         {"spine", "spine"},           {"head", "neck"},
        {"left arm", "shoulder"}, {"left forearm", "faces +Z"}, {"left hand", "2 smaller"},
        {"right thigh", "hip"},   {"right shin", "faces +Z"},   {"right foot", "ankle"}};
    for (size_t i = 0; i < KM_COUNT_OF(reasons); i++)
        assert_true(is_explained_by(s, limb(s, &f, reasons[i][0]), reasons[i][1]));
    assert_int_equal(km_scene_get_warning_count(s.scene), 0);
    free_stage(s);
}

// Pins the limb above, pushes the limb's far end along Z, and returns how far that goes.
static double bend_under_push(figure_kind kind, const char *above, const char *name,
                              float direction) {
    stage s = new_stage();
    OK(km_world_set_gravity(s.world, VEC3_ZERO, &error));
    const figure f =
        add_ragdoll(s, (figure_spec){kind, {.physics = limp}, above, "{type: static}"});
    const km_body body = limb(s, &f, name);
    for (int step = 0; step < 30; step++) {
        OK(km_body_apply_force(s.world, body, v3(0, 0, 40 * direction), NULL, &error));
        OK(km_scene_step(s.scene, &error));
    }
    const double degrees = angle_of(s, bone_named(&f, name));
    free_stage(s);
    return degrees;
}

TEST(knees_bend_back_and_elbows_forward) {
    assert_true(bend_under_push(BIPED, "left thigh", "left shin", -1) > 45);
    BELOW(bend_under_push(BIPED, "left thigh", "left shin", 1), 3);
    assert_true(bend_under_push(BIPED, "right arm", "right forearm", 1) > 45);
    BELOW(bend_under_push(BIPED, "right arm", "right forearm", -1), 3);
    // An animal's are bent already, and straighten but no more.
    assert_true(bend_under_push(QUADRUPED, "left arm", "left forearm", 1) > 45);
    NEAR(bend_under_push(QUADRUPED, "left arm", "left forearm", -1), 31, 4);
}

static figure add_random_ragdoll(stage s, int trial, double size) {
    const figure f = add_figure(
        s, (figure_spec){.kind = trial % 2 ? QUADRUPED : BIPED,
                         .armature = {.physics = "{ragdoll: true}",
                                      .at = {0, 2.2 * size, 0},
                                      .scale = {trial % 3 == 0 ? -size : size, size, size},
                                      .rotation = random_rotation()}});
    pose_at_random(s, &f, trial % 4 < 2 ? 0.3f : 1.2f);
    add_bodies(s);
    return f;
}

TEST(any_pose_at_any_scale_gives_no_push) {
    seed(1);
    for (int trial = 0; trial < 24; trial++) {
        const double size = 0.03 * pow(1000, uniform(0, 1));
        stage s = new_stage();
        OK(km_world_set_gravity(s.world, VEC3_ZERO, &error));
        const figure f = add_random_ragdoll(s, trial, size);
        step_for(s, 0.25);
        for (uint32_t i = 0; i < f.bone_count; i++)
            if (body_of(s, f.bones[i]).id != 0)
                BELOW(v3_length(velocity_of(s.world, body_of(s, f.bones[i]))) / size +
                          v3_length(spin_of(s.world, body_of(s, f.bones[i]))),
                      2e-3);
        free_stage(s);
    }
}

TEST(they_fall_within_their_limits_and_sleep) {
    seed(2);
    for (int trial = 0; trial < 12; trial++) {
        const double size = 0.05 * pow(400, uniform(0, 1));
        stage s = stage_with_floor();
        const figure f = add_random_ragdoll(s, trial, size);
        float gap, worst = 0, widest = 0;
        int step = 0;
        for (; step < 60 * 10 * fmax(sqrt(size), 1) && !sleeps(s, &f); step++) {
            OK(km_scene_step(s.scene, &error));
            worst = maxf(worst, worst_joint(s, &f, &gap));
            widest = maxf(widest, gap);
        }
        BELOW(worst, 0.1);
        BELOW(widest, 0.015 * size);
        assert_true(sleeps(s, &f));
        km_bounds skin;
        assert_true(km_scene_get_bounds(s.scene, &skin));
        NEAR(skin.min.y / size, 0, 0.06);
        BELOW(skin.max.y / size, 1.1);
        free_stage(s);
    }
}

TEST(one_that_is_put_down_standing_straight_does_not_stay_up) {
    for (int trial = 0; trial < 3; trial++) {
        const double size = pow(10, trial - 1);
        stage s = stage_with_floor();
        add_figure(s, (figure_spec){
                          .armature = {.physics = "{ragdoll: true}", .scale = {size, size, size}}});
        add_bodies(s);
        step_for(s, 6 * sqrt(size));
        km_bounds skin;
        assert_true(km_scene_get_bounds(s.scene, &skin));
        BELOW(skin.max.y / size, 0.9);
        free_stage(s);
    }
}

TEST(a_bones_own_markup_overrides_what_was_chosen) {
    stage s = new_stage();
    figure f = add_ragdoll(s, (figure_spec){BIPED,
                                            {.physics = "{ragdoll: true, mass: 70, friction: 0.9}"},
                                            "head",
                                            "{mass: 20, collider: box}"});
    NEAR(mass_of(s, limb(s, &f, "head")), 20, 1e-4);
    assert_int_equal(km_shape_get_kind(first_collider(s, limb(s, &f, "head")).shape), KM_SHAPE_BOX);
    NEAR(first_collider(s, limb(s, &f, "head")).material.friction, 0.9, 1e-6);
    float total = 0;
    for (uint32_t i = 0; i < f.bone_count; i++)
        total += mass_of(s, body_of(s, f.bones[i]));
    NEAR(total, 70, 1e-3);

    f = add_ragdoll(s, (figure_spec){BIPED, {.physics = limp}, "left finger", "{}"});
    assert_int_not_equal(limb(s, &f, "left finger").id, 0);
    assert_int_equal(km_scene_get_warning_count(s.scene), 0);
    free_stage(s);
}

TEST(it_starts_as_one_rigid_thing) {
    stage s = new_stage();
    const figure f = add_ragdoll(
        s, (figure_spec){
               .armature = {
                   .physics = "{ragdoll: true, velocity: [1, 0, 0], angularVelocity: [0, 2, 0]}"}});
    NEAR3(velocity_of(s.world, limb(s, &f, "head")), 1, 0, 0, 0.02);
    NEAR3(velocity_of(s.world, limb(s, &f, "left forearm")), 1, 0, -2 * 0.605, 0.02);
    free_stage(s);
}

TEST(an_object_with_no_skin_gets_a_warning) {
    stage s = new_stage();
    const km_object rock = add_prop(
        s, (prop){.name = "rock", .mesh = add_mesh(s, model_box(1, 1, 1)), .physics = limp});
    add_bodies(s);
    assert_true(warned(s, "\"rock\" gets no body", "physics.ragdoll needs a skin"));
    REFUSED(km_ragdoll_set_mode(s.scene, rock, KM_RAGDOLL_POWERED, 0, &error), KM_INVALID_ARGUMENT,
            "\"rock\" has no ragdoll");
    free_stage(s);
}

TEST(hitboxes_follow_the_animation_and_go_limp_with_its_velocities) {
    stage s = new_stage();
    OK(km_world_set_gravity(s.world, VEC3_ZERO, &error));
    const figure f = add_ragdoll(s, (figure_spec){.armature = {.physics = hitboxes}});
    OK(km_animation_play(s.scene, add_swing(s, bone_named(&f, "left arm"), v3(0, 0, 1), 60),
                         &error));
    step_for(s, 0.25);
    const km_body hand = limb(s, &f, "left hand");
    NEAR3(position_of(s.world, hand), 0.2 + 0.56 * cos(KM_PI / 6), 1.47 + 0.28, 0, 1e-4);

    const km_query query = km_query_default(s.scene, s.world);
    const km_ray ray =
        km_ray_default(d3(0.2 + 0.42 * cos(KM_PI / 6), 1.47 + 0.21, 2), v3(0, 0, -1));
    km_hit hit;
    OK(km_query_closest_hit(&query, &ray, &hit, &error));
    assert_int_equal(hit.bone.id, bone_named(&f, "left forearm").id);
    assert_int_equal(hit.body.id, limb(s, &f, "left forearm").id);

    OK(km_ragdoll_set_mode(s.scene, f.armature, KM_RAGDOLL_LIMP, 0, &error));
    const double rate = 2 * KM_PI / 3, lever = 0.63;
    NEAR3(spin_of(s.world, hand), 0, 0, rate, 1e-3);
    NEAR3(velocity_of(s.world, hand), -rate * lever / 2, rate * lever * cos(KM_PI / 6), 0, 0.06);
    NEAR3(velocity_of(s.world, limb(s, &f, "head")), 0, 0, 0, 1e-6);
    float gap;
    BELOW(worst_joint(s, &f, &gap), KM_RAGDOLL_LEAST_BEND + 1e-4);
    BELOW(gap, 1e-5);
    free_stage(s);
}

TEST(a_powered_ragdoll_keeps_to_the_pose_by_each_bones_strength) {
    stage s = stage_with_floor();
    const figure f =
        add_ragdoll(s, (figure_spec){.armature = {.physics = hitboxes, .at = {0, 0.05, 0}}});
    OK(km_animation_play(s.scene, add_swing(s, bone_named(&f, "left arm"), v3(0, 0, 1), 40),
                         &error));
    OK(km_ragdoll_set_mode(s.scene, f.armature, KM_RAGDOLL_POWERED, 0, &error));
    OK(km_ragdoll_set_strength(s.scene, f.armature, bone_named(&f, "right arm"), 0, &error));
    OK(km_body_apply_impulse(s.world, limb(s, &f, "chest"), v3(0, 0, -60), NULL, &error));
    step_for(s, 2.5);
    NEAR(angle_of(s, bone_named(&f, "left arm")), 40, 5);
    BELOW(angle_of(s, bone_named(&f, "left forearm")), 3);
    assert_true(angle_of(s, bone_named(&f, "right arm")) > 45);
    NEAR3(position_of(s.world, limb(s, &f, "head")), 0, 1.63, 0, 0.03);

    // The armature walks on, and the root's strength takes the body along.
    OK(km_scene_set_position(s.scene, f.armature, d3(0, 0.05, 0.5), &error));
    NEAR(position_of(s.world, limb(s, &f, "hips")).z, 0, 0.01);
    step_for(s, 1);
    NEAR(position_of(s.world, limb(s, &f, "hips")).z, 0.5, 0.01);

    OK(km_ragdoll_set_strength(s.scene, f.armature, (km_object){0}, 0, &error));
    step_for(s, 3);
    BELOW(position_of(s.world, limb(s, &f, "hips")).y, 0.6);
    REFUSED(km_ragdoll_set_strength(s.scene, f.armature, f.skin, 1, &error), KM_INVALID_ARGUMENT,
            "not one of its own");
    free_stage(s);
}

TEST(a_fallen_ragdoll_blends_back_without_a_jump) {
    stage s = stage_with_floor();
    const figure f = add_ragdoll(
        s, (figure_spec){.armature = {.physics = "{ragdoll: true, velocity: [1, 0, 1]}"}});
    const km_object head = bone_named(&f, "head");
    OK(km_animation_play(s.scene, add_swing(s, bone_named(&f, "left finger"), v3(0, 0, 1), 40),
                         &error));
    step_for(s, 3.25);
    BELOW(angle_of(s, bone_named(&f, "left finger")), 1e-3);
    BELOW(world_transform(s, head).translation.y, 1);

    OK(km_scene_set_position(s.scene, f.armature, d3(0.5, 0, 0.5), &error));
    dvec3 last = world_transform(s, head).translation;
    OK(km_ragdoll_set_mode(s.scene, f.armature, KM_RAGDOLL_ANIMATED, 1, &error));
    for (int step = 0; step < 61; step++) {
        OK(km_scene_step(s.scene, &error));
        BELOW(d3_length(d3_sub(world_transform(s, head).translation, last)),
              step == 0 ? 0.005 : 0.1);
        last = world_transform(s, head).translation;
    }
    NEAR3(last, 0.5, 1.58, 0.5, 1e-5);
    NEAR3(position_of(s.world, body_of(s, head)), 0.5, 1.58, 0.5, 1e-5);
    NEAR(angle_of(s, bone_named(&f, "left finger")), 40 * 16 / 30.0, 0.01);
    free_stage(s);
}

static void play_script(stage s, const figure *f, int from, int to) {
    static const km_ragdoll_mode modes[] = {KM_RAGDOLL_POWERED, KM_RAGDOLL_LIMP,
                                            KM_RAGDOLL_ANIMATED};
    for (int tick = from; tick < to; tick++) {
        if (tick % 20 == 10) {
            OK(km_ragdoll_set_mode(s.scene, f->armature, modes[tick / 20 % 3], 0.25, &error));
            OK(km_ragdoll_set_strength(s.scene, f->armature, bone_named(f, "spine"),
                                       1.0f / (float)tick, &error));
        }
        OK(km_scene_update(s.scene, 0.02, &error));
    }
}

static figure add_performer(stage s) {
    const figure f = add_ragdoll(s, (figure_spec){.armature = {.physics = hitboxes}});
    OK(km_animation_play(s.scene, add_swing(s, bone_named(&f, "left thigh"), v3(1, 0, 0), -50),
                         &error));
    OK(km_animation_play(s.scene, add_swing(s, bone_named(&f, "root"), v3(0, 1, 0), 30), &error));
    OK(km_animation_play(s.scene, add_swing(s, bone_named(&f, "left collar"), v3(0, 0, 1), 10),
                         &error));
    return f;
}

TEST(every_mode_rewinds_exactly_here_and_on_a_peer) {
    for (int moment = 5; moment < 70; moment += 10) {
        stage s = stage_with_floor(), peer = stage_with_floor();
        const figure f = add_performer(s), twin = add_performer(peer);
        const km_snapshot_def parts = km_snapshot_def_default(s.scene, s.world),
                              peers = km_snapshot_def_default(peer.scene, peer.world);
        km_snapshot *saved, *sent;
        OK(km_snapshot_create(NULL, &saved, &error));
        OK(km_snapshot_create(NULL, &sent, &error));
        play_script(s, &f, 0, moment);
        OK(km_snapshot_save(saved, &parts, &error));
        const uint64_t before = km_world_get_hash(s.world);
        play_script(s, &f, moment, moment + 35);
        const uint64_t after = km_world_get_hash(s.world);
        km_bounds skin, again;
        km_scene_get_bounds(s.scene, &skin);

        OK(km_snapshot_restore(saved, &parts, &error));
        assert_int_equal(km_world_get_hash(s.world), before);
        play_script(s, &f, moment, moment + 35);
        assert_int_equal(km_world_get_hash(s.world), after);

        size_t size;
        const void *bytes = km_snapshot_get_bytes(saved, &size);
        OK(km_snapshot_set_bytes(sent, bytes, size, &error));
        OK(km_snapshot_restore(sent, &peers, &error));
        play_script(peer, &twin, moment, moment + 35);
        assert_int_equal(km_world_get_hash(peer.world), after);
        km_scene_get_bounds(peer.scene, &again);
        assert_memory_equal(&skin, &again, sizeof(skin));
        km_snapshot_destroy(saved);
        km_snapshot_destroy(sent);
        free_stage(s);
        free_stage(peer);
    }
}

TEST(its_bodies_go_with_it_and_it_outlives_any_part) {
    stage s = stage_with_floor();
    const figure f = add_ragdoll(s, (figure_spec){.armature = {.physics = limp}});
    const km_body head = limb(s, &f, "head");
    OK(km_scene_remove_body(s.scene, f.armature, &error));
    assert_false(km_body_exists(s.world, head));
    OK(km_scene_add_body(s.scene, s.world, f.armature, NULL, &error));
    OK(km_scene_remove_object(s.scene, bone_named(&f, "left forearm"), &error));
    OK(km_body_destroy(s.world, limb(s, &f, "right shin"), &error));
    for (km_ragdoll_mode mode = KM_RAGDOLL_ANIMATED + 1; mode-- > KM_RAGDOLL_LIMP;) {
        OK(km_ragdoll_set_mode(s.scene, f.armature, mode, 0.1, &error));
        step_for(s, 0.2);
    }
    const km_body hips = limb(s, &f, "hips");
    assert_true(km_body_exists(s.world, hips));
    OK(km_scene_remove_object(s.scene, f.armature, &error));
    assert_false(km_body_exists(s.world, hips));
    step_for(s, 0.1);
    free_stage(s);
}

TEST(making_one_without_memory_makes_nothing) {
    allocation_counts counts = {0};
    const km_allocator allocator = counting_allocator(&counts);
    stage s = {NULL, new_counted_world(true, &counts)};
    OK(km_scene_create(&allocator, &s.scene, &error));
    const figure f = add_figure(s, (figure_spec){QUADRUPED, {.physics = limp}, NULL, NULL});
    for (size_t request = 1;; request += 3) {
        counts.refuse = counts.requests + request;
        const km_status status = km_scene_add_bodies(s.scene, s.world, NULL, &error);
        if (status == KM_OK)
            break;
        assert_int_equal(status, KM_OUT_OF_MEMORY);
        assert_int_equal(km_world_get_next_body(s.world, (km_body){0}).id, 0);
    }
    counts.refuse = 0;
    assert_int_not_equal(limb(s, &f, "tail").id, 0);
    free_stage(s);
    assert_int_equal(counts.blocks, 0);
}

RUN(CASE(large_bones_are_limbs_and_small_ones_merge), CASE(knees_bend_back_and_elbows_forward),
    CASE(any_pose_at_any_scale_gives_no_push), CASE(they_fall_within_their_limits_and_sleep),
    CASE(a_bones_own_markup_overrides_what_was_chosen), CASE(it_starts_as_one_rigid_thing),
    CASE(an_object_with_no_skin_gets_a_warning),
    CASE(hitboxes_follow_the_animation_and_go_limp_with_its_velocities),
    CASE(a_powered_ragdoll_keeps_to_the_pose_by_each_bones_strength),
    CASE(a_fallen_ragdoll_blends_back_without_a_jump),
    CASE(every_mode_rewinds_exactly_here_and_on_a_peer),
    CASE(its_bodies_go_with_it_and_it_outlives_any_part),
    CASE(making_one_without_memory_makes_nothing),
    CASE(one_that_is_put_down_standing_straight_does_not_stay_up))
