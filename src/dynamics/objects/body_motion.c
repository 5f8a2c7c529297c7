// The API for a body's pose, velocity, forces, impulses and sleep.
#include "dynamics/world.h"

#include "base/hot.h"
#include "dynamics/objects/body.h"
#include "dynamics/objects/body_mass.h"
#include "dynamics/objects/contact.h"
#include "dynamics/objects/kinematic_target.h"
#include "dynamics/objects/proxy.h"
#include "dynamics/objects/sleep.h"

km_status km_body_get_pose(const km_world *world, km_body handle, km_pose *pose, km_error *error) {
    km_body_record *body;
    KM_TRY(km_find_body(world, handle, &body, error));
    KM_REQUIRE(pose, "body: the place for the pose", error);
    *pose = body_pose(body);
    return KM_OK;
}

km_status km_body_get_drawn_pose(const km_world *world, km_body handle, km_pose *pose,
                                 km_error *error) {
    KM_TRY(km_body_get_pose(world, handle, pose, error));
    const km_body_record *body = world_body(world, handle_index(handle.id));
    if (!world->interpolating || !body_is_awake(body))
        return KM_OK;
    double t = world->unspent_time / world->time_step;
    dvec3 center =
        d3_add_scaled(body->previous_center, d3_sub(body->center, body->previous_center), t);
    pose->rotation = km_quat_nlerp(body->previous_rotation, body->rotation, (float)t);
    pose->position = body_origin_at(body, center, pose->rotation);
    return KM_OK;
}

km_status km_body_set_pose(km_world *world, km_body handle, km_pose pose, km_error *error) {
    km_body_record *body;
    KM_TRY(km_find_body(world, handle, &body, error));
    KM_TRY(km_check_pose(&pose, error));
    if (body->target != KM_NONE)
        body->velocity = (km_velocity){VEC3_ZERO, VEC3_ZERO};
    km_cancel_kinematic_target(world, body);
    body_place(body, pose);
    km_refresh_contacts(world, body);
    km_place_colliders(world, body, VEC3_ZERO);
    return KM_OK;
}

km_status km_body_get_velocity(const km_world *world, km_body handle, km_velocity *velocity,
                               km_error *error) {
    km_body_record *body;
    KM_TRY(km_find_body(world, handle, &body, error));
    KM_REQUIRE(velocity, "body: the place for the velocity", error);
    *velocity = body->velocity;
    return KM_OK;
}

km_status km_body_set_velocity(km_world *world, km_body handle, km_velocity velocity,
                               km_error *error) {
    km_body_record *body;
    KM_TRY(km_find_body(world, handle, &body, error));
    KM_TRY(km_check_velocity(velocity, error));
    if (body->type == KM_STATIC)
        return KM_INVALID(error, "body: a static body has no velocity; make it kinematic first");
    km_cancel_kinematic_target(world, body);
    body->velocity = km_limit_velocity(world, body, velocity);
    km_wake(world, body);
    return KM_OK;
}

typedef enum load_kind { FORCE, IMPULSE } load_kind;

static km_status apply_load(km_world *world, km_body handle, load_kind kind, vec3 linear,
                            vec3 angular, const km_position *point, const char *what,
                            km_error *error) {
    km_body_record *body;
    KM_TRY(km_find_body(world, handle, &body, error));
    KM_TRY(km_check_vector(v3_add(linear, angular), KM_MAX_QUANTITY, what, error));
    if (point) {
        KM_TRY(km_check_position(*point, "body: point", error));
        angular = v3_cross(d3_between(body->center, *point), linear);
    }
    if (body->type != KM_DYNAMIC || body->disabled ||
        v3_length_sq(linear) + v3_length_sq(angular) == 0)
        return KM_OK;

    km_wake(world, body);
    if (kind == FORCE) {
        body->force = v3_limit(v3_add(body->force, linear), KM_MAX_QUANTITY);
        body->torque = v3_limit(v3_add(body->torque, angular), KM_MAX_QUANTITY);
    } else {
        km_refresh_radii(world, body);
        km_velocity change = km_body_velocity_from(body, linear, angular);
        body->velocity = km_body_limit_velocity(
            body, (km_velocity){v3_add(body->velocity.linear, change.linear),
                                v3_add(body->velocity.angular, change.angular)});
    }
    return KM_OK;
}

km_status km_body_apply_force(km_world *world, km_body body, km_vec3 force,
                              const km_position *point, km_error *error) {
    return apply_load(world, body, FORCE, force, VEC3_ZERO, point, "body: force", error);
}

km_status km_body_apply_torque(km_world *world, km_body body, km_vec3 torque, km_error *error) {
    return apply_load(world, body, FORCE, VEC3_ZERO, torque, NULL, "body: torque", error);
}

km_status km_body_apply_impulse(km_world *world, km_body body, km_vec3 impulse,
                                const km_position *point, km_error *error) {
    return apply_load(world, body, IMPULSE, impulse, VEC3_ZERO, point, "body: impulse", error);
}

km_status km_body_apply_angular_impulse(km_world *world, km_body body, km_vec3 impulse,
                                        km_error *error) {
    return apply_load(world, body, IMPULSE, VEC3_ZERO, impulse, NULL, "body: angular impulse",
                      error);
}

bool km_body_is_sleeping(const km_world *world, km_body handle) {
    km_body_record *body;
    return km_find_body(world, handle, &body, NULL) == KM_OK && body->type != KM_STATIC &&
           !body_is_awake(body);
}

km_status km_body_wake(km_world *world, km_body handle, km_error *error) {
    km_body_record *body;
    KM_TRY(km_find_body(world, handle, &body, error));
    km_wake(world, body);
    return KM_OK;
}
