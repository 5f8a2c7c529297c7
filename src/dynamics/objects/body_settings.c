// The API for a body's type, damping, gravity scale, locks, sleep threshold and user pointer, and
// for disabling it.
#include "dynamics/objects/body_settings.h"
#include "dynamics/objects/body.h"
#include "dynamics/objects/body_mass.h"
#include "dynamics/objects/collider.h"
#include "dynamics/objects/contact.h"
#include "dynamics/objects/proxy.h"
#include "dynamics/objects/sleep.h"

km_status km_check_settings(const km_body_def *def, km_error *error) {
    KM_TRY(km_check_range(def->type, KM_STATIC, KM_DYNAMIC, "body: type", error));
    KM_TRY(km_check_range(def->damping.linear, 0, 1e9, "body: linear damping", error));
    KM_TRY(km_check_range(def->damping.angular, 0, 1e9, "body: angular damping", error));
    KM_TRY(km_check_range(def->gravity_scale, -1e6, 1e6, "body: gravity_scale", error));
    KM_TRY(km_check_sleep_threshold(def->sleep_threshold, "body", error));
    return km_check_range(def->locks, 0, 2 * KM_LOCK_TURN_Z - 1, "body: locks", error);
}

void km_store_settings(km_body_record *body, const km_body_def *def) {
    body->damping = def->damping;
    body->gravity_scale = def->gravity_scale;
    body->locks = def->locks;
    body->bullet = def->bullet;
    body->sleep_threshold = def->sleep_threshold;
    body->disabled = def->disabled;
}

static km_body_def def_of(const km_body_record *body) {
    return (km_body_def){.size = sizeof(km_body_def),
                         .type = body->type,
                         .pose = body_pose(body),
                         .velocity = body->velocity,
                         .mass = body->total_mass,
                         .damping = body->damping,
                         .gravity_scale = body->gravity_scale,
                         .locks = body->locks,
                         .bullet = body->bullet,
                         .user = body->user,
                         .sleep_threshold = body->sleep_threshold,
                         .disabled = body->disabled};
}

km_status km_body_get_def(const km_world *world, km_body handle, km_body_def *given,
                          km_error *error) {
    km_body_record *body;
    KM_TRY(km_find_body(world, handle, &body, error));
    km_body_def def = def_of(body);
    def.collider_count = body->collider_count;
    return km_write_def(&def, given, "body", error);
}

static km_status apply_settings(km_world *world, km_body_record *body, const km_body_def *def,
                                km_error *error) {
    KM_TRY(km_check_settings(def, error));
    km_store_settings(body, def);
    body->velocity = km_limit_velocity(world, body, body->velocity);
    km_wake(world, body);
    return KM_OK;
}

// Expands to a whole setter, which changes one field of a body's definition.
#define SET_FIELD(field, value)                        \
    km_body_record *body;                              \
    KM_TRY(km_find_body(world, handle, &body, error)); \
    km_body_def def = def_of(body);                    \
    def.field = value;                                 \
    return apply_settings(world, body, &def, error)

km_status km_body_set_damping(km_world *world, km_body handle, km_damping damping,
                              km_error *error) {
    SET_FIELD(damping, damping);
}

km_status km_body_set_gravity_scale(km_world *world, km_body handle, float scale, km_error *error) {
    SET_FIELD(gravity_scale, scale);
}

km_status km_body_set_locks(km_world *world, km_body handle, uint32_t locks, km_error *error) {
    SET_FIELD(locks, locks);
}

km_status km_body_set_bullet(km_world *world, km_body handle, bool bullet, km_error *error) {
    SET_FIELD(bullet, bullet);
}

km_status km_body_set_sleep_threshold(km_world *world, km_body handle, km_sleep_threshold threshold,
                                      km_error *error) {
    SET_FIELD(sleep_threshold, threshold);
}

km_status km_body_set_enabled(km_world *world, km_body handle, bool enabled, km_error *error) {
    km_body_record *body;
    KM_TRY(km_find_body(world, handle, &body, error));
    if (body->disabled != enabled)
        return KM_OK;
    km_wake_jointed(world, body);
    km_reset_contacts(world, body, KM_NONE);
    km_remove_from_awake(world, body);
    body->disabled = !enabled;
    body->force = body->torque = VEC3_ZERO;
    body_place(body, body_pose(body));
    KM_EACH_JOINT_EDGE (edge, world, body)
        update_idle(world, world_joint(world, edge_joint(edge)));
    KM_EACH_COLLIDER (index, world, body) {
        world_collider(world, index)->features ^= KM_COLLIDER_DISABLED;
        km_buffer_move(world, index);
    }
    km_wake(world, body);
    km_wake_jointed(world, body);
    return KM_OK;
}

km_status km_body_set_user(km_world *world, km_body handle, void *user, km_error *error) {
    km_body_record *body;
    KM_TRY(km_find_body(world, handle, &body, error));
    body->user = user;
    return KM_OK;
}

void *km_body_get_user(const km_world *world, km_body handle) {
    km_body_record *body;
    return km_find_body(world, handle, &body, NULL) == KM_OK ? body->user : NULL;
}

km_status km_body_set_type(km_world *world, km_body handle, km_body_type type, km_error *error) {
    km_body_record *body;
    KM_TRY(km_find_body(world, handle, &body, error));
    KM_TRY(km_check_range(type, KM_STATIC, KM_DYNAMIC, "body: type", error));
    if (type == body->type)
        return KM_OK;
    KM_EACH_COLLIDER (collider, world, body)
        KM_TRY(km_check_shape_for_type(world_collider(world, collider)->shape, type, error));
    if (!km_space_reserve(&world->space, &world->allocator, layer_of(type), body->collider_count,
                          world->colliders.count))
        return KM_NO_MEMORY(error, "body");

    km_reset_contacts(world, body, KM_NONE);
    km_remove_from_awake(world, body);
    world->moving_count -= body->type != KM_STATIC;
    world->moving_count += type != KM_STATIC;
    body->type = type;
    body->force = body->torque = VEC3_ZERO;
    km_update_mass(world, body);
    KM_EACH_COLLIDER (collider, world, body) {
        km_space_remove(&world->space, collider);
        km_create_proxy(world, collider);
    }
    km_wake(world, body);
    return KM_OK;
}
