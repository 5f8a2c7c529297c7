// Measures and limits the energy of a few bodies whose poses are corrected after the solver.
#include "dynamics/step/energy.h"

#include "base/hot.h"

km_energy km_energy_of(const km_world *world, const uint32_t *bodies, uint32_t count) {
    km_energy sum = {0, 0};
    for (uint32_t i = 0; i < count; i++) {
        const km_body_record *body = world_body(world, bodies[i]);
        km_velocity v = body->velocity;
        sum.kinetic += (body->mass.mass * v3_length_sq(v.linear) +
                        v3_dot(v.angular, km_body_apply_inertia(body, v.angular))) /
                       2;
        sum.potential -=
            body->mass.mass * body->gravity_scale *
            v3_dot(gravity_at_body(world, body), d3_between(body->previous_center, body->center));
    }
    return sum;
}

void km_limit_energy(km_world *world, const uint32_t *bodies, uint32_t count, km_energy before) {
    km_energy now = km_energy_of(world, bodies, count);
    float allowed = maxf(before.kinetic + (before.potential - now.potential), 0);
    for (uint32_t i = 0; i < count && allowed < now.kinetic; i++) {
        km_velocity *v = &world_body(world, bodies[i])->velocity;
        float scale = sqrtf(allowed / now.kinetic);
        *v = (km_velocity){v3_scale(v->linear, scale), v3_scale(v->angular, scale)};
    }
}

void km_displace_body(km_body_record *body, vec3 translation, vec3 rotation) {
    quat turn = km_quat_from_rotation_vector(rotation);
    body->center = d3_offset(body->center, translation);
    body->rotation = quat_normalize(quat_mul(turn, body->rotation));
    body->origin = body_origin_at(body, body->center, body->rotation);
    body->velocity.angular = quat_rotate(turn, body->velocity.angular);
}
