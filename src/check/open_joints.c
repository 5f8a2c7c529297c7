// Measures how far each joint is past its rigid limits, and for how long.
#include "check/open_joints.h"

// How far a joint is beyond its rigid limits, in metres and in radians.
static void measure_opening(const km_checker *c, uint32_t joint, float *distance, float *angle) {
    const km_joint_def def = joint_def_of(c, joint);
    km_joint_state state = km_joint_state_default();
    km_joint_get_state(c->world, joint_handle(c->world, joint), &state, NULL);
    *distance = *angle = 0;
    for (int i = 0; i < KM_AXIS_COUNT; i++) {
        const km_joint_axis *axis = &def.axes[i];
        float *worst = i <= KM_AXIS_Z || i == KM_AXIS_DISTANCE ? distance : angle;
        if (axis->spring.stiffness >= FLT_MAX)
            *worst =
                maxf(*worst, maxf(state.positions[i] - axis->max, axis->min - state.positions[i]));
    }
}

void km_report_open_joints(km_checker *c) {
    for (uint32_t joint = 0; joint < c->world->joints.count; joint++) {
        if (!is_live_joint(c, joint))
            continue;
        const uint32_t *bodies = world_joint(c->world, joint)->bodies,
                       side = is_dynamic(c, bodies[1]), other = bodies[1 - side];
        if (!is_dynamic(c, bodies[side]))
            continue;
        float distance, angle;
        measure_opening(c, joint, &distance, &angle);
        const bool is_apart =
            distance > maxf(KM_CHECK_OPEN_FRACTION * v3_largest(size_at_start(c, bodies[side])),
                            KM_CHECK_MIN_GAP);
        if (is_apart || angle > KM_CHECK_OPEN_ANGLE)
            c->open_seconds[joint] += (float)km_world_get_time_step(c->world);
        if (c->open_seconds[joint] > KM_CHECK_OPEN_SECONDS)
            km_report(c, KM_PROBLEM_STRETCHED, bodies[side],
                      "Its joint to %s is pulled %.3g %s past its limits. Look for a kinematic "
                      "body, a wall or another joint that works against it, and for limits that "
                      "leave out where it starts.",
                      other == KM_NONE ? "the world" : km_name_of_body(c, other).text,
                      is_apart ? distance : angle, is_apart ? "m" : "radians");
    }
}
