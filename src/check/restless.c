// Tells bodies that bounce or tremble for ever from those that have a reason to move.
#include "check/restless.h"

#include "check/groups.h"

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

static bool may_sleep(const km_checker *c, uint32_t body) {
    km_body_def def = km_body_def_default();
    km_body_get_def(c->world, body_handle(c->world, body), &def, NULL);
    return c->world->sleep && def.sleep_threshold.time == 0 &&
           km_world_get_sleep_threshold(c->world).time == 0;
}

void km_report_restless(km_checker *c) {
    for (uint32_t body = 0; body < c->world->bodies.count; body++)
        if (is_dynamic(c, body))
            km_group_of(c, body)->is_driven |=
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
        else if (km_group_of(c, body)->is_held && !km_group_of(c, body)->is_driven)
            km_report(c, KM_PROBLEM_RESTLESS, body,
                      "It trembles in place, and so never sleeps. Look for something that wedges "
                      "it, or a far heavier body on it; or give it linearDamping and "
                      "angularDamping.");
    }
}
