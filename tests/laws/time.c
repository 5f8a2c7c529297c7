// Law 3: a body goes as far as its velocity says, and no joint opens.
#include "laws.h"

typedef struct odometer {
    float path, error;
} odometer;

static bool has_joints(const scenario *plan, int body) {
    for (int i = 0; i < plan->joint_count; i++)
        if (plan->joints[i].bodies[0] == body || plan->joints[i].bodies[1] == body)
            return true;
    return false;
}

// Within a step the velocity is unknown. It is taken to stay as near the mean of its two ends as
// they are to each other, give or take a step of gravity. A step with a hard impact is not judged:
// one that changes the velocity of any point of the body by a quarter. A limb can be jerked out and
// back within it, and only its spin then shows that.
static void measure_travel(const simulation *run, int body, odometer *travel) {
    const body_state *before = &run->before[body], *now = &run->now[body];
    float dt = (float)run->plan->time_step;
    vec3 mean = v3_lerp(before->velocity.linear, now->velocity.linear, 0.5f);
    float change = v3_length(v3_sub(now->velocity.linear, before->velocity.linear));
    travel->path += v3_length(mean) * dt;
    float spin_change = v3_length(v3_sub(now->velocity.angular, before->velocity.angular));
    float jerk =
        has_joints(run->plan, body) ? spin_change * body_size(&run->plan->bodies[body]) / 2 : 0;
    if (change + jerk > v3_length(mean) / 4)
        return;
    float missed = v3_length(v3_add_scaled(v3_sub(now->center, before->center), mean, -dt));
    travel->error += maxf(0, missed - (change + v3_length(run->plan->gravity) * dt) * dt);
}

static verdict check_joint(const simulation *run, int index) {
    const joint_plan *plan = &run->plan->joints[index];
    km_joint_def def =
        km_joint_def_default(plan->kind, (km_body){0}, (km_body){0}, (km_position){0, 0, 0});
    OK(km_joint_get_def(run->world, run->joints[index], &def, &error));
    km_joint_state state = joint_state(run, index);
    float size = body_size(&run->plan->bodies[plan->bodies[1]]);
    if (plan->bodies[0] != ROOM)
        size = maxf(size, body_size(&run->plan->bodies[plan->bodies[0]]));
    for (int axis = 0; axis < KM_AXIS_COUNT && plan->kind != KM_JOINT_SPRING; axis++) {
        float position = state.positions[axis];
        float beyond = maxf(def.axes[axis].min - position, position - def.axes[axis].max);
        bool linear = axis <= KM_AXIS_Z || axis == KM_AXIS_DISTANCE;
        bool locked = def.axes[axis].min == def.axes[axis].max;
        if (!(beyond <= (linear ? JOINT_GAP_TOLERANCE * size : JOINT_ANGLE_TOLERANCE)))
            return broken(locked ? "opens a joint" : "passes a limit",
                          "joint %d by %.3g %s on axis %d at step %d", index, beyond,
                          linear ? "m" : "rad", axis, run->step);
    }
    return (verdict){.outcome = HELD};
}

verdict check_time(const scenario *plan) {
    simulation run;
    start_simulation(&run, plan, NULL);
    verdict result = {.outcome = HELD};
    odometer travels[MAX_BODIES] = {0};
    for (int steps = steps_for(plan, 8); run.step < steps && result.outcome == HELD;) {
        step_simulation(&run);
        for (int i = 1; i < plan->body_count; i++)
            measure_travel(&run, i, &travels[i]);
        for (int i = 0; i < plan->joint_count && result.outcome == HELD; i++)
            result = check_joint(&run, i);
    }
    for (int i = 1; i < plan->body_count && result.outcome == HELD; i++)
        if (!(travels[i].error <=
              TRAVEL_TOLERANCE * (travels[i].path + body_size(&plan->bodies[i]))))
            result = broken("loses time", "body %d is out by %.3g m in a path of %.3g m", i,
                            travels[i].error, travels[i].path);
    end_simulation(&run);
    return result;
}
