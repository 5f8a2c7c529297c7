// Judges how bodies have moved. They are judged in groups, since a body does not fall while its
// joints lead to the world, and does not sleep while anything that it touches moves.
#include "check/motion.h"

static bool is_live_joint(const km_checker *c, uint32_t joint) {
    return world_has_joint(c->world, joint) && !world_joint(c->world, joint)->idle;
}

static km_joint_def def_of(const km_checker *c, uint32_t joint) {
    km_joint_def def = km_joint_def_default(KM_JOINT_FIXED, (km_body){0}, (km_body){0}, DVEC3_ZERO);
    km_joint_get_def(c->world, joint_handle(c->world, joint), &def, NULL);
    return def;
}

// How far a joint is beyond its rigid limits, in metres and in radians.
static void measure_opening(const km_checker *c, uint32_t joint, float *distance, float *angle) {
    const km_joint_def def = def_of(c, joint);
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

static void note_bounces(km_checker *c, const km_contact *contact) {
    KM_EACH_MANIFOLD (index, c->world, contact) {
        const km_manifold *manifold = world_manifold(c->world, index);
        for (int side = 0; side < 2; side++)
            c->bodies[contact->bodies[side]].bounces |=
                manifold->restitution >= 1 && manifold->result.impulse > 0;
    }
}

void km_watch_bodies(km_checker *c, bool is_settling) {
    for (uint32_t index = 0; index < c->world->contacts.count; index++)
        if (world_has_contact(c->world, index))
            note_bounces(c, world_contact(c->world, index));
    for (uint32_t index = 0; index < c->world->bodies.count; index++) {
        if (!is_dynamic(c, index))
            continue;
        km_checked_body *body = &c->bodies[index];
        const km_pose pose = body_pose(world_body(c->world, index));
        body->settled = is_settling ? body->settled : pose;
        const vec3 half_turn =
            quat_vector(quat_mul(pose.rotation, quat_inverse(body->settled.rotation)));
        body->wander =
            maxf(body->wander, v3_length(d3_between(body->settled.position, pose.position)) +
                                   v3_length(half_turn) * v3_largest(size_at_start(c, index)));
        body->has_slept |=
            is_settling && km_body_is_sleeping(c->world, body_handle(c->world, index));
    }
}

static km_checked_body *group_of(const km_checker *c, uint32_t body) {
    while (c->bodies[body].group != body)
        body = c->bodies[body].group = c->bodies[c->bodies[body].group].group;
    return &c->bodies[body];
}

static bool is_moving_by_itself(const km_checker *c, uint32_t body) {
    km_velocity velocity = {VEC3_ZERO, VEC3_ZERO};
    km_body_get_velocity(c->world, body_handle(c->world, body), &velocity, NULL);
    return !is_dynamic(c, body) &&
           v3_length_sq(velocity.linear) + v3_length_sq(velocity.angular) > 0;
}

// Puts a pair's dynamic bodies in one group, and returns that. NULL if it has none.
static km_checked_body *join(const km_checker *c, const uint32_t bodies[2]) {
    const uint32_t side = is_dynamic(c, bodies[1]), other = bodies[1 - side];
    if (!is_dynamic(c, bodies[side]))
        return NULL;
    km_checked_body *group = group_of(c, bodies[side]);
    if (is_dynamic(c, other)) {
        km_checked_body *joined = group_of(c, other);
        joined->group = group->group;
        group->is_held |= joined->is_held;
        group->is_driven |= joined->is_driven;
    }
    group->is_driven |= is_moving_by_itself(c, other);
    return group;
}

static void group_by_joints(const km_checker *c) {
    for (uint32_t joint = 0; joint < c->world->joints.count; joint++) {
        const uint32_t *bodies = world_joint(c->world, joint)->bodies;
        km_checked_body *group = is_live_joint(c, joint) ? join(c, bodies) : NULL;
        if (!group)
            continue;
        const km_joint_def def = def_of(c, joint);
        group->is_held |= !is_dynamic(c, bodies[0]) || !is_dynamic(c, bodies[1]);
        for (int i = 0; i < KM_AXIS_COUNT; i++)
            group->is_driven |= def.axes[i].motor.speed != 0;
    }
}

static km_bounds bounds_of(const km_checker *c, uint32_t body) {
    km_bounds bounds = c->bodies[body].start;
    km_body_get_bounds(c->world, body_handle(c->world, body), &bounds, NULL);
    return bounds;
}

// How far a box reaches along a direction.
static double reach(km_bounds box, vec3 along) {
    return maxd(box.min.x * along.x, box.max.x * along.x) +
           maxd(box.min.y * along.y, box.max.y * along.y) +
           maxd(box.min.z * along.z, box.max.z * along.z);
}

// A body has fallen once it is wholly past where it started, and past all that could hold it.
static void note_falls(const km_checker *c) {
    const vec3 down = v3_normalize_or(km_world_get_gravity(c->world), VEC3_ZERO);
    double lowest = -DBL_MAX;
    for (uint32_t body = 0; body < c->world->bodies.count; body++)
        if (world_has_body(c->world, body) &&
            (!is_dynamic(c, body) || group_of(c, body)->is_held ||
             world_body(c->world, body)->locks & (KM_LOCK_X | KM_LOCK_Y | KM_LOCK_Z) ||
             km_body_is_sleeping(c->world, body_handle(c->world, body))))
            lowest =
                maxd(lowest,
                     reach(is_dynamic(c, body) ? c->bodies[body].start : bounds_of(c, body), down));
    for (uint32_t body = 0; body < c->world->bodies.count; body++)
        c->bodies[body].falls =
            is_dynamic(c, body) && !group_of(c, body)->is_held &&
            v3_dot(down_for(c, body), down) > 0 &&
            -reach(bounds_of(c, body), v3_neg(down)) >
                maxd(lowest, reach(c->bodies[body].start, down)) + KM_CHECK_FALL;
}

// Joins the bodies that touch, and holds only the groups that touch anything.
static void group_by_contacts(const km_checker *c) {
    for (uint32_t body = 0; body < c->world->bodies.count; body++)
        c->bodies[body].is_held = false;
    for (uint32_t index = 0; index < c->world->contacts.count; index++) {
        const km_contact *contact = world_contact(c->world, index);
        if (!world_has_contact(c->world, index))
            continue;
        KM_EACH_MANIFOLD (at, c->world, contact) {
            const km_manifold *manifold = world_manifold(c->world, at);
            km_checked_body *group =
                manifold_touches(manifold, contact->reported) ? join(c, contact->bodies) : NULL;
            if (group) {
                group->is_held = true;
                group->is_driven |= manifold_is_on_belt(manifold);
            }
        }
    }
}

static bool may_sleep(const km_checker *c, uint32_t body) {
    km_body_def def = km_body_def_default();
    km_body_get_def(c->world, body_handle(c->world, body), &def, NULL);
    return c->world->sleep && def.sleep_threshold.time == 0 &&
           km_world_get_sleep_threshold(c->world).time == 0;
}

static void report_restless(km_checker *c) {
    group_by_contacts(c);
    for (uint32_t body = 0; body < c->world->bodies.count; body++)
        if (is_dynamic(c, body))
            group_of(c, body)->is_driven |=
                !may_sleep(c, body) ||
                c->bodies[body].wander > KM_CHECK_TREMBLE * v3_largest(size_at_start(c, body));
    for (uint32_t body = 0; body < c->world->bodies.count; body++) {
        const km_checked_body *checked = &c->bodies[body];
        if (!is_dynamic(c, body) || checked->has_slept || checked->falls)
            continue;
        if (checked->bounces)
            km_report(c, KM_PROBLEM_RESTLESS, body,
                      "It bounces for ever, and so never sleeps. Give it, and what it lands on, a "
                      "restitution below 1.");
        else if (group_of(c, body)->is_held && !group_of(c, body)->is_driven)
            km_report(c, KM_PROBLEM_RESTLESS, body,
                      "It trembles in place, and so never sleeps. Look for something that wedges "
                      "it, or a far heavier body on it; or give it linearDamping and "
                      "angularDamping.");
    }
}

void km_judge_motion(km_checker *c, bool had_time_to_sleep) {
    group_by_joints(c);
    note_falls(c);
    if (had_time_to_sleep)
        report_restless(c);
}

void km_report_falls(km_checker *c) {
    for (uint32_t body = 0; body < c->world->bodies.count; body++) {
        if (!c->bodies[body].falls)
            continue;
        const km_body handle = body_handle(c->world, body);
        const km_ray ray = km_ray_default(world_body(c->world, body)->center, down_for(c, body));
        km_query query = km_query_default(c->scene, c->world);
        km_hit below = {.found = false};
        query.skipped_bodies = &handle;
        query.skipped_body_count = 1;
        km_query_closest_hit(&query, &ray, &below, NULL);
        if (!below.found)
            km_report(c, KM_PROBLEM_FALLS, body,
                      "It falls out of the scene, since nothing is below it. Move it over a floor, "
                      "or take away its mass.");
        else if (below.body.id == 0)
            km_report(c, KM_PROBLEM_FALLS, body,
                      "It falls through \"%.100s\", which has no body. Give that an empty "
                      "`physics`, or make all scenery solid.",
                      scene_object(c->scene, handle_index(below.object.id))->name);
        else
            km_report(c, KM_PROBLEM_FALLS, body,
                      "It falls out of the scene, though it starts over %s. If it slides or "
                      "bounces off, add a wall. If it passes through, look at `sensor`, "
                      "collisionGroups and collidesWith.",
                      km_name_of_body(c, handle_index(below.body.id)).text);
    }
}
