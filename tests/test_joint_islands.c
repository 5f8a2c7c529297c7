// Many joints together: arms, beams, chains, bridges, hubs and ragdolls, at any size and mass
// ratio.
#include "support/models.h"

static const km_body the_world = {0};

static km_body add_box(km_world *world, vec3 size, dvec3 at, float mass) {
    return add_body(world, KM_DYNAMIC, box_shape(size.x, size.y, size.z),
                    (spec){.at = at, .mass = mass});
}

static km_body add_ball(km_world *world, float radius, dvec3 at, float mass) {
    return add_body(world, KM_DYNAMIC, sphere_shape(radius), (spec){.at = at, .mass = mass});
}

static km_joint add_joint(km_world *world, km_joint_def def) {
    km_joint joint;
    OK(km_joint_create(world, &def, &joint, &error));
    return joint;
}

static km_joint join(km_world *world, km_joint_kind kind, km_body a, km_body b, dvec3 anchor) {
    return add_joint(world, km_joint_def_default(kind, a, b, anchor));
}

static km_joint_def hinge(km_body a, km_body b, dvec3 anchor, km_joint_axis turn) {
    km_joint_def def = km_joint_def_default(KM_JOINT_HINGE, a, b, anchor);
    def.axis = v3(0, 0, 1);
    def.axes[KM_AXIS_TURN_X] = turn;
    return def;
}

static km_joint_axis range(float min, float max) {
    return (km_joint_axis){min, max, {FLT_MAX, 0, false}, {0, 0, 0, 0, {0, FLT_MAX, false}}};
}

static km_joint_axis driven(km_motor motor) {
    km_joint_axis axis = range(-FLT_MAX, FLT_MAX);
    axis.motor = motor;
    return axis;
}

static float coordinate(const km_world *world, km_joint joint, km_axis axis) {
    km_joint_state state = km_joint_state_default();
    OK(km_joint_get_state(world, joint, &state, &error));
    return state.positions[axis];
}

// The lowest that a body gets, and the highest.
typedef struct excursion {
    double low, high;
} excursion;

static excursion heights_over(km_world *world, km_body body, double seconds) {
    excursion seen = {DBL_MAX, -DBL_MAX};
    for (int step = 0; step < seconds * 60; step++) {
        run_for(world, 1 / 60.0);
        seen.low = fmin(seen.low, position_of(world, body).y);
        seen.high = fmax(seen.high, position_of(world, body).y);
    }
    return seen;
}

// Level links of 5 kg on hinges, with a load welded to the last. Returns the load.
static km_body add_arm(km_world *world, int links, float length, float load, km_joint_axis turn) {
    km_body last = the_world;
    for (int i = 0; i < links; i++) {
        km_body link =
            add_box(world, v3_scale(v3(1, 0.1f, 0.1f), length), d3((i + 0.5) * length, 0, 0), 5);
        add_joint(world, hinge(last, link, d3((double)i * length, 0, 0), turn));
        last = link;
    }
    km_body end = add_box(world, v3_splat(0.3f * length), d3((links + 0.15) * length, 0, 0), load);
    join(world, KM_JOINT_FIXED, last, end, d3((double)links * length, 0, 0));
    return end;
}

static const struct {
    int links;
    float length, load;
} arms[] = {{3, 1, 50}, {3, 1, 5000}, {8, 0.02f, 50}, {2, 50, 500}, {20, 0.3f, 5}};

TEST(an_arm_rests_on_its_stops) {
    for (size_t i = 0; i < KM_COUNT_OF(arms); i++) {
        km_world *world = new_world(false);
        km_body load = add_arm(world, arms[i].links, arms[i].length, arms[i].load, range(0, 1));
        const excursion seen = heights_over(world, load, 3);
        const double reach = (double)arms[i].links * arms[i].length;
        BELOW(seen.high / reach, 1e-4);
        BELOW(-seen.low / reach, 0.02);
        km_world_destroy(world);
    }
}

TEST(an_arm_that_falls_on_its_stops_stays_there) {
    for (size_t i = 0; i < KM_COUNT_OF(arms); i++) {
        km_world *world = new_world(true);
        km_body load =
            add_arm(world, arms[i].links, arms[i].length, arms[i].load, range(-0.05f, 1));
        BELOW(heights_over(world, load, 5).high, 0);
        BELOW(!km_body_is_sleeping(world, load), 0.5);
        km_world_destroy(world);
    }
}

TEST(a_limit_that_starts_broken_leaves_no_speed) {
    km_world *world = new_world(false);
    km_body door = add_body(world, KM_DYNAMIC, box_shape(1, 0.1f, 2),
                            (spec){.at = {0.5, 0, 0}, .mass = 20, .weightless = true});
    km_joint joint = add_joint(world, hinge(the_world, door, DVEC3_ZERO, range(0.5f, 2)));
    run_for(world, 1);
    NEAR(coordinate(world, joint, KM_AXIS_TURN_X), 0.5, 0.005);
    NEAR(spin_of(world, door).z, 0, 0.002);
    km_world_destroy(world);
}

TEST(motors_hold_all_that_is_attached) {
    for (size_t i = 0; i < KM_COUNT_OF(arms); i++) {
        km_world *world = new_world(false);
        km_body load = add_arm(world, arms[i].links, arms[i].length, arms[i].load,
                               driven(km_motor_to_position(0)));
        run_for(world, 2);
        // Each motor lets the load sink by about g / ω², which is 1 cm at 5 Hz.
        BELOW(-position_of(world, load).y / arms[i].links, 0.015);
        km_world_destroy(world);

        world = new_world(false);
        load = add_arm(world, arms[i].links, arms[i].length, arms[i].load,
                       driven(km_motor_at_speed(0)));
        run_for(world, 2);
        BELOW(fabs(position_of(world, load).y) / arms[i].links / arms[i].length, 0.002);
        km_world_destroy(world);
    }
}

TEST(a_motor_gives_no_more_than_its_force_and_stops_at_a_limit) {
    km_joint_axis turn = range(-1, 1);
    turn.motor = km_motor_at_speed(4);
    for (int weak = 0; weak < 2; weak++) {
        km_world *world = new_world(false);
        OK(km_world_set_gravity(world, VEC3_ZERO, &error));
        turn.motor.max_force = weak ? 1000 : FLT_MAX;
        km_body load = add_arm(world, 1, 1, 1000, turn);
        run_for(world, 0.5);
        NEAR(spin_of(world, load).z, weak ? 0.5 * 1000 / 1339.2 : 0, 0.005);
        run_for(world, 2);
        NEAR(position_of(world, load).y, 1.15 * sin(1), 0.005);
        km_world_destroy(world);
    }
}

TEST(a_welded_beam_is_straight_at_any_length) {
    for (int links = 2; links <= 54; links *= 3) {
        km_world *world = new_world(false);
        km_body tip = add_arm(world, links, 1, 5, range(0, 0));
        BELOW(-heights_over(world, tip, 1).low / links, 0.004);
        km_world_destroy(world);
    }
}

TEST(a_welded_beam_comes_to_rest_under_any_load) {
    for (int load = 1; load <= 1000; load *= 10) {
        km_world *world = new_world(true);
        km_body tip = the_world;
        for (int i = 0; i < 20; i++) {
            const km_body link = add_box(world, v3(0.5f, 0.1f, 0.1f), d3(0.5 * i + 0.25, 0, 0),
                                         i == 19 ? (float)load : 1);
            join(world, KM_JOINT_FIXED, tip, link, d3(0.5 * i, 0, 0));
            tip = link;
        }
        run_for(world, 6);
        assert_true(km_body_is_sleeping(world, tip));
        NEAR(position_of(world, tip).y, 0, 0.02);
        km_world_destroy(world);
    }
}

TEST(a_target_drags_a_jointed_thing_as_it_does_one_body) {
    const float masses[] = {0.4f, 70, 400};
    for (size_t i = 0; i < KM_COUNT_OF(masses); i++) {
        km_world *world = new_world(false);
        km_body hand = add_ball(world, 0.05f, DVEC3_ZERO, 0.4f);
        km_body trunk = add_box(world, v3(0.4f, 1, 0.3f), d3(0, -0.6, 0), masses[i]);
        km_body single = add_ball(world, 0.05f, d3(5, 0, 0), 1);
        OK(km_body_set_damping(world, trunk, (km_damping){0, 20}, &error));
        join(world, KM_JOINT_BALL, hand, trunk, d3(0, -0.05, 0));
        km_joint targets[2] = {join(world, KM_JOINT_TARGET, the_world, hand, DVEC3_ZERO),
                               join(world, KM_JOINT_TARGET, the_world, single, d3(5, 0, 0))};
        for (int k = 0; k < 2; k++)
            OK(km_joint_set_target(world, targets[k], d3(5 * k, 3, 0), &error));
        double worst = 0;
        for (int step = 0; step < 6; step++) {
            run_for(world, 1 / 60.0);
            worst = fmax(worst, fabs(position_of(world, hand).y - position_of(world, single).y));
        }
        BELOW(worst, 0.02 * 3);
        OK(km_joint_set_target(world, targets[0], d3(1, 3, 0), &error));
        run_for(world, 6);
        NEAR(position_of(world, hand).x, 1, 0.02);
        NEAR(position_of(world, hand).y, 3, 0.02);
        km_world_destroy(world);
    }
}

// A level rope of 1 kg links with a load on its end swings down. Its links are joined by ball
// joints, or are beads joined by distance limits.
static void swing_rope(int links, float length, float load, bool beads) {
    km_world *world = new_world(false);
    km_body last = the_world;
    for (int i = 0; i < links; i++) {
        const dvec3 start = d3((double)i * length, 0, 0),
                    at = d3((i + (beads ? 1 : 0.5)) * length, 0, 0);
        km_body link = add_ball(world, 0.2f * length, at, i == links - 1 ? load : 1);
        km_joint_def def =
            km_joint_def_default(beads ? KM_JOINT_DISTANCE : KM_JOINT_BALL, last, link, start);
        if (beads) {
            def.frames[1].position = at;
            def.axes[KM_AXIS_DISTANCE].min = 0;
        }
        add_joint(world, def);
        last = link;
    }
    const double reach = d3_length(position_of(world, last));
    double longest = 0, highest = -reach;
    for (int step = 0; step < 300; step++) {
        run_for(world, 1 / 60.0);
        longest = fmax(longest, d3_length(position_of(world, last)));
        highest = fmax(highest, position_of(world, last).y);
    }
    BELOW(longest / reach - 1, 0.01);
    if (load > (float)links)
        BELOW(highest / reach, 0.01);
    km_world_destroy(world);
}

TEST(ropes_carry_a_thousand_times_a_link) {
    for (int beads = 0; beads < 2; beads++) {
        swing_rope(3, 0.3f, 1000, beads);
        swing_rope(20, 0.1f, 1000, beads);
        swing_rope(20, 0.01f, 1000, beads);
        swing_rope(10, 10, 1000, beads);
        swing_rope(40, 0.1f, 1, beads);
    }
}

TEST(a_hub_holds_hundreds_of_joints) {
    km_world *world = new_world(true);
    km_body hub = add_ball(world, 0.1f, DVEC3_ZERO, 1);
    join(world, KM_JOINT_BALL, the_world, hub, d3(0, 1, 0));
    for (int i = 0; i < 200; i++) {
        const dvec3 at = {10 * cos(i * KM_PI / 100), -1, 10 * sin(i * KM_PI / 100)};
        join(world, KM_JOINT_FIXED, hub, add_ball(world, 0.1f, at, 5), DVEC3_ZERO);
    }
    run_for(world, 1);
    NEAR(position_of(world, hub).y, 0, 0.001);
    BELOW(!km_body_is_sleeping(world, hub), 0.5);
    km_world_destroy(world);
}

TEST(a_damped_bridge_comes_to_rest) {
    for (int planks = 5; planks <= 80; planks *= 4) {
        km_world *world = new_world(true);
        km_body last = the_world, middle = the_world;
        for (int i = 0; i <= planks; i++) {
            km_body plank = the_world;
            if (i < planks) {
                plank = add_box(world, v3(0.25f, 0.1f, 1), d3(0.25 * i + 0.125, 0, 0), 1.25f);
                OK(km_body_set_damping(world, plank, (km_damping){1, 1}, &error));
            }
            for (int side = -1; side <= 1; side += 2)
                join(world, KM_JOINT_BALL, last, plank, d3(0.25 * i, 0, 0.5 * side));
            middle = i == planks / 2 ? plank : middle;
            last = plank;
        }
        run_for(world, 10);
        BELOW(!km_body_is_sleeping(world, middle), 0.5);
        BELOW(-position_of(world, middle).y / (0.25 * planks), 0.02);
        km_world_destroy(world);
    }
}

// A load hangs from a hook by three chains, which close two loops that the ground is not part of.
TEST(chains_in_a_loop_share_a_load) {
    const float loads[] = {1, 30, 1000};
    for (size_t k = 0; k < KM_COUNT_OF(loads); k++) {
        km_world *world = new_world(true);
        km_body hook = add_box(world, v3(2, 0.1f, 2), DVEC3_ZERO, 10);
        km_body load = add_box(world, v3(2, 0.1f, 2), d3(0, -2.2, 0), loads[k]);
        join(world, KM_JOINT_BALL, the_world, hook, d3(0, 1, 0));
        for (int chain = 0; chain < 3; chain++) {
            const double x = cos(chain * 2 * KM_PI / 3), z = sin(chain * 2 * KM_PI / 3);
            km_body last = hook;
            for (int i = 0; i <= 4; i++) {
                km_body link = i < 4 ? add_ball(world, 0.1f, d3(x, -0.35 - 0.5 * i, z), 1) : load;
                OK(km_body_set_damping(world, link, (km_damping){1, 1}, &error));
                join(world, KM_JOINT_BALL, last, link, d3(x, -0.1 - 0.5 * i, z));
                last = link;
            }
        }
        BELOW(-2.2 - heights_over(world, load, 8).low, 0.04);
        BELOW(!km_body_is_sleeping(world, load), 0.5);
        km_world_destroy(world);
    }
}

// Two heavy weights fly apart, tied by two chains of light links that make a ring.
TEST(a_ring_of_light_links_stays_shut_when_jerked) {
    const dvec3 corners[] = {{-1, 0, 0}, {-0.4, 0.5, 0}, {0.4, 0.5, 0},
                             {1, 0, 0},  {0.4, -0.5, 0}, {-0.4, -0.5, 0}};
    enum { COUNT = KM_COUNT_OF(corners) };
    km_world *world = new_world(false);
    km_body bodies[COUNT];
    km_joint joints[COUNT];
    for (int i = 0; i < COUNT; i++)
        bodies[i] = add_ball(world, 0.2f, corners[i], i % 3 == 0 ? 500 : 1);
    for (int i = 0; i < COUNT; i++) {
        const dvec3 a = corners[i], b = corners[(i + 1) % COUNT];
        joints[i] = join(world, KM_JOINT_BALL, bodies[i], bodies[(i + 1) % COUNT],
                         d3((a.x + b.x) / 2, (a.y + b.y) / 2, 0));
    }
    OK(km_body_set_velocity(world, bodies[3], (km_velocity){{20, 0, 0}, {0, 0, 0}}, &error));
    for (int step = 0; step < 60; step++) {
        run_for(world, 1 / 60.0);
        for (int i = 0; i < COUNT; i++)
            for (km_axis axis = KM_AXIS_X; axis <= KM_AXIS_Z; axis++)
                NEAR(coordinate(world, joints[i], axis), 0, 0.01);
    }
    km_world_destroy(world);
}

typedef struct doll {
    km_body limbs[11];
    km_joint joints[11];
} doll;

static doll add_doll(km_world *world, km_pose pose) {
    static const struct {
        int parent;
        vec3 from, to;
        float radius, mass, cone; // a cone of 0 makes a hinge
    } limbs[] = {{0, {0, 0.9f, 0}, {0, 1.15f, 0}, 0.12f, 12, 0},
                 {0, {0, 1.15f, 0}, {0, 1.5f, 0}, 0.14f, 22, 0.5f},
                 {1, {0, 1.5f, 0}, {0, 1.76f, 0}, 0.1f, 5, 0.6f},
                 {0, {0.1f, 0.9f, 0}, {0.1f, 0.48f, 0}, 0.07f, 8, 1},
                 {3, {0.1f, 0.48f, 0}, {0.1f, 0.02f, 0}, 0.055f, 4, 0},
                 {1, {0.18f, 1.42f, 0}, {0.48f, 1.42f, 0}, 0.05f, 2, 1.4f},
                 {5, {0.48f, 1.42f, 0}, {0.8f, 1.42f, 0}, 0.04f, 1.5f, 0}};
    doll d;
    for (int k = 0; k < 11; k++) {
        const int i = k < 7 ? k : k - 4;
        const vec3 mirror = {k < 7 ? 1 : -1, 1, 1};
        const vec3 from = v3_mul(limbs[i].from, mirror), to = v3_mul(limbs[i].to, mirror);
        const quat lie = km_quat_from_rotation_vector(v3(0, 0, i < 5 ? 0 : (float)KM_PI / 2));
        const km_pose at = pose_compose(pose, v3_lerp(from, to, 0.5f), lie);
        const float length = v3_length(v3_sub(to, from));
        km_shape *shape;
        OK(km_shape_create_capsule(NULL, limbs[i].radius, length - 2 * limbs[i].radius, &shape,
                                   &error));
        d.limbs[k] = add_body(world, KM_DYNAMIC, shape,
                              (spec){.at = at.position,
                                     .rotation = at.rotation,
                                     .velocity = {2, 0, 1},
                                     .mass = limbs[i].mass,
                                     .rolling_resistance = 0.02f});
        OK(km_body_set_damping(world, d.limbs[k], (km_damping){0.5f, 0.5f}, &error));
        if (k == 0)
            continue;
        km_joint_def def =
            km_joint_def_default(limbs[i].cone > 0 ? KM_JOINT_BALL : KM_JOINT_HINGE,
                                 d.limbs[limbs[i].parent + (k >= 7 && limbs[i].parent > 1 ? 4 : 0)],
                                 d.limbs[k], pose_compose(pose, from, QUAT_IDENTITY).position);
        const vec3 across = i < 5 ? v3(1, 0, 0) : v3(0, -mirror.x, 0);
        def.axis = quat_rotate(pose.rotation, limbs[i].cone > 0 ? v3_sub(to, from) : across);
        def.axes[KM_AXIS_TURN_X] = limbs[i].cone > 0 ? range(-0.4f, 0.4f) : range(0, 2.3f);
        def.axes[KM_AXIS_SWING].max = limbs[i].cone > 0 ? limbs[i].cone : FLT_MAX;
        d.joints[k] = add_joint(world, def);
    }
    return d;
}

TEST(falling_ragdolls_hold_together_and_come_to_rest) {
    km_world *world = new_world(true);
    doll dolls[8];
    add_body(world, KM_STATIC, box_shape(200, 2, 200), (spec){.at = {0, -1, 0}});
    for (int i = 0; i < 8; i++) {
        const vec3 axis = v3_normalize_or(v3(1, 0.3f * (float)i, 0.5f), VEC3_ZERO);
        dolls[i] = add_doll(
            world, (km_pose){d3(10 * i, 1.9, 0),
                             km_quat_from_rotation_vector(v3_scale(axis, 0.7f * (float)i))});
    }
    float widest = 0;
    for (int step = 0; step < 120; step++) {
        run_for(world, 1 / 60.0);
        for (int i = 0; i < 8 * 10; i++)
            widest =
                maxf(widest, coordinate(world, dolls[i / 10].joints[1 + i % 10], KM_AXIS_DISTANCE));
    }
    BELOW(widest, 0.005);
    run_for(world, 13);
    int awake = 0;
    for (int i = 0; i < 8; i++)
        awake += !km_body_is_sleeping(world, dolls[i].limbs[0]);
    BELOW(awake, 0.5);
    km_world_destroy(world);
}

// Its links turn several times in a step, which no affordable number of substeps follows.
TEST(a_small_whip_that_is_shot_stays_whole) {
    enum { LINKS = 12 };
    const float length = 0.01f;
    km_world *world = new_world(false);
    km_joint joints[LINKS];
    km_body last = the_world;
    for (int i = 0; i < LINKS; i++) {
        km_body link = add_ball(world, 0.2f * length, d3(0, -(i + 0.5) * length, 0), 0.001f);
        joints[i] = add_joint(
            world, km_joint_def_default(KM_JOINT_BALL, last, link, d3(0, -i * (double)length, 0)));
        last = link;
    }
    OK(km_body_set_velocity(world, last, (km_velocity){{5, 0, 2}, {0, 0, 0}}, &error));
    for (int step = 0; step < 30; step++) {
        run_for(world, 1 / 60.0);
        for (int i = 0; i < LINKS; i++)
            BELOW(coordinate(world, joints[i], KM_AXIS_DISTANCE), 0.02 * length);
    }
    km_world_destroy(world);
}

TEST(a_hinge_reads_as_shut_at_any_turn) {
    km_world *world = new_world(false);
    km_joint_axis turn = range(-FLT_MAX, FLT_MAX);
    turn.motor = km_motor_at_speed(1);
    km_body wheel = add_box(world, v3(1, 0.5f, 0.2f), d3(0.3, 0, 0.4), 5);
    km_joint joint = add_joint(world, hinge(the_world, wheel, DVEC3_ZERO, turn));
    for (int step = 0; step < 400; step++) {
        run_for(world, 1 / 60.0);
        NEAR(coordinate(world, joint, KM_AXIS_TURN_Y), 0, 1e-4);
        NEAR(coordinate(world, joint, KM_AXIS_TURN_Z), 0, 1e-4);
    }
    NEAR(coordinate(world, joint, KM_AXIS_TURN_X), 400 / 60.0, 0.01);
    km_world_destroy(world);
}

enum { MOST_KNOTS = 8 };

// Hangs a square net by two corners, with a load for its middle knot. Returns its joints' count.
static int hang_net(km_world *world, int side, float load, km_body knots[][MOST_KNOTS],
                    km_joint *joints) {
    int count = 0;
    for (int i = 0; i < side; i++)
        for (int j = 0; j < side; j++) {
            const double x = 0.25 * i, z = 0.25 * j;
            const km_body knot = knots[i][j] =
                add_ball(world, 0.05f, d3(x, 0, z), i == side / 2 && j == side / 2 ? load : 1);
            OK(km_body_set_damping(world, knot, (km_damping){1, 1}, &error));
            if (i > 0)
                joints[count++] =
                    join(world, KM_JOINT_BALL, knots[i - 1][j], knot, d3(x - 0.125, 0, z));
            if (j > 0)
                joints[count++] =
                    join(world, KM_JOINT_BALL, knots[i][j - 1], knot, d3(x, 0, z - 0.125));
            if (i == 0 && j % (side - 1) == 0)
                joints[count++] = join(world, KM_JOINT_BALL, the_world, knot, d3(x, 0, z));
        }
    return count;
}

TEST(a_loaded_net_stays_shut_and_sleeps) {
    for (int side = 3; side <= MOST_KNOTS; side += side - 1)
        for (int load = 1; load <= 30; load *= 30) {
            km_world *world = new_world(true);
            km_body knots[MOST_KNOTS][MOST_KNOTS];
            km_joint joints[2 * MOST_KNOTS * MOST_KNOTS];
            const int count = hang_net(world, side, (float)load, knots, joints);
            for (int step = 0; step < 1500 && !km_body_is_sleeping(world, knots[0][0]); step++) {
                OK(km_world_step(world, &error));
                for (int i = 0; i < count; i++)
                    assert_true(fabsf(coordinate(world, joints[i], KM_AXIS_Y)) < 0.005f);
            }
            assert_true(km_body_is_sleeping(world, knots[0][0]));
            km_world_destroy(world);
        }
}

RUN(CASE(a_loaded_net_stays_shut_and_sleeps), CASE(a_small_whip_that_is_shot_stays_whole),
    CASE(a_hinge_reads_as_shut_at_any_turn), CASE(an_arm_rests_on_its_stops),
    CASE(an_arm_that_falls_on_its_stops_stays_there),
    CASE(a_limit_that_starts_broken_leaves_no_speed), CASE(motors_hold_all_that_is_attached),
    CASE(a_motor_gives_no_more_than_its_force_and_stops_at_a_limit),
    CASE(a_welded_beam_is_straight_at_any_length),
    CASE(a_target_drags_a_jointed_thing_as_it_does_one_body),
    CASE(ropes_carry_a_thousand_times_a_link), CASE(a_hub_holds_hundreds_of_joints),
    CASE(a_damped_bridge_comes_to_rest), CASE(chains_in_a_loop_share_a_load),
    CASE(a_ring_of_light_links_stays_shut_when_jerked),
    CASE(falling_ragdolls_hold_together_and_come_to_rest),
    CASE(a_welded_beam_comes_to_rest_under_any_load))
