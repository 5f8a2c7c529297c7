// Shows that the oracle catches a violation of each law, planted in a world that keeps them all.
// Then runs some seeds that are hard on one mechanism each.
#include "laws.h"

#include <string.h>

enum { BALL = 1, SECOND = 2 };

static body_plan loose_body(km_shape_kind kind, vec3 position) {
    body_plan body = {.type = KM_DYNAMIC, .position = position, .rotation = QUAT_IDENTITY};
    body.mass = 1;
    body.friction = 0.5f;
    body.collider_count = 1;
    body.colliders[0] = (collider_plan){kind, v3_splat(0.5f), VEC3_ZERO, QUAT_IDENTITY, 0};
    return body;
}

// A ball rolls along a plane at 2 m/s, with a box at rest 3 m to one side.
static scenario rolling_ball(void) {
    scenario plan = {.layout = LAYOUT_TOSS, .seed = 1, .size = 1, .gravity = {0, (float)-G, 0}};
    plan.time_step = 1.0 / 60;
    plan.body_count = 3;
    plan.bodies[ROOM] = loose_body(KM_SHAPE_PLANE, VEC3_ZERO);
    plan.bodies[ROOM].type = KM_STATIC;
    plan.bodies[ROOM].colliders[0].half = v3(100, 0, 100);
    plan.bodies[BALL] = loose_body(KM_SHAPE_SPHERE, v3(0, 0.5f, 0));
    plan.bodies[BALL].velocity = (km_velocity){{2, 0, 0}, {0, 0, -4}};
    plan.bodies[SECOND] = loose_body(KM_SHAPE_BOX, v3(0, 0.5f, 3));
    return plan;
}

static void move_ball(const simulation *run, vec3 by) {
    km_pose pose;
    OK(km_body_get_pose(run->world, run->bodies[BALL], &pose, &error));
    pose.position = d3_offset(pose.position, by);
    OK(km_body_set_pose(run->world, run->bodies[BALL], pose, &error));
}

static void push_ball(const simulation *run, float speed) {
    vec3 impulse = v3(speed * run->masses[BALL].mass, 0, 0);
    OK(km_body_apply_impulse(run->world, run->bodies[BALL], impulse, NULL, &error));
}

static void expect_caught(verdict (*check)(const scenario *), const scenario *plan,
                          void (*fault)(simulation *), const char *symptom) {
    assert_int_equal(check(plan).outcome, HELD);
    after_each_step = fault;
    verdict result = check(plan);
    after_each_step = NULL;
    assert_int_equal(result.outcome, BROKEN);
    assert_string_equal(result.symptom, symptom);
}

static void speed_up(simulation *run) { push_ball(run, 0.002f); }

TEST(a_gain_of_energy_is_caught) {
    scenario plan = rolling_ball();
    expect_caught(check_energy, &plan, speed_up, "gains energy");
}

static void shake(simulation *run) { push_ball(run, run->step % 2 ? 0.1f : -0.1f); }

static void tilt_once_asleep(simulation *run) {
    if (run->now[BALL].sleeping)
        OK(km_world_set_gravity(run->world, v3(0.1f, (float)-G, 0), &error));
}

TEST(jitter_and_a_force_that_sleep_hides_are_caught) {
    scenario plan = rolling_ball();
    add_friction_and_damping(&plan);
    expect_caught(check_rest, &plan, shake, "never sleeps");
    expect_caught(check_rest, &plan, tilt_once_asleep, "sleeps too soon");
}

static void hold_back(simulation *run) { move_ball(run, v3(-0.01f, 0, 0)); }

static void pull_aside(simulation *run) {
    if (run->step == 10)
        move_ball(run, v3(0, 0, -0.2f));
}

TEST(lost_time_and_an_open_joint_are_caught) {
    scenario plan = rolling_ball();
    expect_caught(check_time, &plan, hold_back, "loses time");
    plan.joints[plan.joint_count++] = (joint_plan){
        .kind = KM_JOINT_BALL, .bodies = {SECOND, BALL}, .anchors = {{0, 0.5f, 2}, {0, 0.5f, 2}}};
    expect_caught(check_time, &plan, pull_aside, "opens a joint");
}

static void drop_through_floor(simulation *run) { move_ball(run, v3(0, -2, 0)); }

static void jump_past_box(simulation *run) {
    if (run->step == 1)
        move_ball(run, v3(0, 0, 6));
}

static void jump_into_box(simulation *run) {
    if (run->step == 1)
        move_ball(run, v3(0, 0, 2.7f));
}

TEST(passing_through_is_caught) {
    scenario plan = rolling_ball();
    expect_caught(check_solidity, &plan, drop_through_floor, "leaves the room");
    expect_caught(check_solidity, &plan, jump_past_box, "passes through");
    expect_caught(check_solidity, &plan, jump_into_box, "sinks into a body");
    plan.bodies[SECOND].type = KM_STATIC;
    plan.bodies[SECOND].sensor = true;
    expect_caught(check_solidity, &plan, jump_past_box, "slips past a sensor");
}

static void creep_a_millimetre(simulation *run) { move_ball(run, v3(0, 0, -0.001f)); }

TEST(an_absolute_length_is_caught) {
    scenario plan = rolling_ball();
    expect_caught(check_scale, &plan, creep_a_millimetre, "differs by size");
}

static void push_if_heavy(simulation *run) {
    push_ball(run, run->masses[BALL].mass > 1.3f ? 0.1f : 0);
}

TEST(a_threshold_on_mass_is_caught) {
    scenario plan = rolling_ball();
    expect_caught(check_continuity, &plan, push_if_heavy, "jumps with mass");
}

static void nudge_every_other_world(simulation *run) {
    static unsigned calls;
    push_ball(run, calls++ % 2 ? 1e-6f : 0);
}

TEST(a_difference_in_the_last_bits_is_caught) {
    scenario plan = rolling_ball();
    expect_caught(check_bits, &plan, nudge_every_other_world, "differs by lanes");
}

TEST(a_failure_shrinks_to_its_cause) {
    scenario plan = rolling_ball();
    after_each_step = speed_up;
    verdict failure = shrink(&laws[0], &plan, check_energy(&plan));
    after_each_step = NULL;
    assert_int_equal(failure.outcome, BROKEN);
    assert_int_equal(plan.body_count, 2);
}

TEST(no_world_starts_in_an_overlap) {
    for (uint32_t number = 1; number <= 700; number++) {
        scenario plan = generate_scenario(number);
        assert_false(starts_in_overlap(&plan));
    }
}

static void expect_held(const char *name, uint32_t number) {
    const law *subject = laws;
    while (strcmp(subject->name, name) != 0)
        subject++;
    scenario plan = scenario_for(subject, number);
    assert_int_not_equal(subject->check(&plan).outcome, BROKEN);
}

TEST(a_hull_that_bounces_on_several_points_gains_no_energy) { expect_held("energy", 1481); }

TEST(a_blow_at_the_end_of_a_fine_step_does_not_warm_start_the_next) { expect_held("energy", 8620); }

TEST(crushed_bodies_and_limbs_are_pushed_out) {
    expect_held("solidity", 1387);
    expect_held("solidity", 838);
}

TEST(a_sinking_limb_does_not_hold_its_island_back) {
    expect_held("time", 1112);
    expect_held("time", 3996);
}

TEST(small_bodies_land_and_stack_as_large_ones_do) {
    expect_held("scale", 540);
    expect_held("scale", 2699);
    expect_held("scale", 8290);
}

TEST(calming_a_rattle_opens_no_joint) {
    expect_held("time", 55);
    expect_held("time", 2168);
}

TEST(a_face_that_a_plate_is_clear_of_hides_no_contact) { expect_held("solidity", 780); }

TEST(a_chain_of_late_impacts_is_taken_in_order) { expect_held("solidity", 6023); }

TEST(small_near_misses_and_near_hits_are_as_large_ones) {
    expect_held("scale", 7428);
    expect_held("scale", 2927);
}

TEST(a_slow_swing_under_a_vibration_stays_awake) {
    expect_held("rest", 75);
    expect_held("rest", 9204);
}

TEST(a_creep_that_rounding_drives_sleeps) { expect_held("rest", 9337); }

RUN(CASE(calming_a_rattle_opens_no_joint), CASE(a_face_that_a_plate_is_clear_of_hides_no_contact),
    CASE(a_chain_of_late_impacts_is_taken_in_order),
    CASE(small_near_misses_and_near_hits_are_as_large_ones),
    CASE(a_slow_swing_under_a_vibration_stays_awake), CASE(a_creep_that_rounding_drives_sleeps),
    CASE(a_gain_of_energy_is_caught), CASE(jitter_and_a_force_that_sleep_hides_are_caught),
    CASE(lost_time_and_an_open_joint_are_caught), CASE(passing_through_is_caught),
    CASE(an_absolute_length_is_caught), CASE(a_threshold_on_mass_is_caught),
    CASE(a_difference_in_the_last_bits_is_caught), CASE(a_failure_shrinks_to_its_cause),
    CASE(no_world_starts_in_an_overlap),
    CASE(a_hull_that_bounces_on_several_points_gains_no_energy),
    CASE(a_blow_at_the_end_of_a_fine_step_does_not_warm_start_the_next),
    CASE(crushed_bodies_and_limbs_are_pushed_out),
    CASE(a_sinking_limb_does_not_hold_its_island_back),
    CASE(small_bodies_land_and_stack_as_large_ones_do))
