// Union-find over the dynamic bodies.
#include "check/groups.h"

km_checked_body *km_group_of(const km_checker *c, uint32_t body) {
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
    km_checked_body *group = km_group_of(c, bodies[side]);
    if (is_dynamic(c, other)) {
        km_checked_body *joined = km_group_of(c, other);
        joined->group = group->group;
        group->is_held |= joined->is_held;
        group->is_driven |= joined->is_driven;
    }
    group->is_driven |= is_moving_by_itself(c, other);
    return group;
}

static bool is_held_along(const km_joint_axis *axis) {
    return (axis->min > -FLT_MAX && axis->max < FLT_MAX) || axis->motor.max_force > 0 ||
           axis->motor.max_acceleration > 0;
}

// Whether a joint keeps its bodies from going any distance apart.
static bool is_tether(const km_joint_def *def) {
    return def->axes[KM_AXIS_DISTANCE].max < FLT_MAX ||
           is_held_along(&def->axes[KM_AXIS_DISTANCE]) ||
           (is_held_along(&def->axes[KM_AXIS_X]) && is_held_along(&def->axes[KM_AXIS_Y]) &&
            is_held_along(&def->axes[KM_AXIS_Z]));
}

void km_group_by_joints(const km_checker *c) {
    for (uint32_t joint = 0; joint < c->world->joints.count; joint++) {
        const uint32_t *bodies = world_joint(c->world, joint)->bodies;
        km_checked_body *group = is_live_joint(c, joint) ? join(c, bodies) : NULL;
        if (!group)
            continue;
        const km_joint_def def = joint_def_of(c, joint);
        group->is_held |=
            (!is_dynamic(c, bodies[0]) || !is_dynamic(c, bodies[1])) && is_tether(&def);
        for (int i = 0; i < KM_AXIS_COUNT; i++)
            group->is_driven |= def.axes[i].motor.speed != 0;
    }
}

void km_group_by_contacts(const km_checker *c) {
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
