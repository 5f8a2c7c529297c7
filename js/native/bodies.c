// Glue for bodies and their colliders.
#include "glue.h"

// A field's offset as JavaScript counts it.
#define BODY_FIELD(name) (offsetof(body_def_record, name) / sizeof(double))

static km_collider_def collider_def_from(km_shape *shape, slot collider,
                                         const collider_def_record *record) {
    km_collider_def def = km_collider_def_default(shape);
    unpack_collider_def(&def, record);
    def.user = user_of(collider);
    return def;
}

// The colliders of the next body to be made, in the scratch memory.
static km_collider_def *staged;

bool glue_stage_colliders(uint32_t count) {
    return (staged = scratch(count, sizeof(km_collider_def))) != NULL;
}

void glue_stage_collider(uint32_t index, km_shape *shape, slot collider,
                         const collider_def_record *def) {
    staged[index] = collider_def_from(shape, collider, def);
}

km_status glue_body_create(km_world *world, slot body, uint32_t collider_count,
                           const body_def_record *record) {
    km_body_def def = km_body_def_default();
    unpack_body_def(&def, record);
    def.colliders = staged;
    def.collider_count = collider_count;
    def.user = user_of(body);
    km_body made;
    if (km_body_create(world, &def, &made, &error) != KM_OK)
        return error.status;
    handles[body] = made.id;
    for (km_collider c = km_body_get_first_collider(world, made); c.id;
         c = km_collider_get_next(world, c))
        handles[slot_of(km_collider_get_user(world, c))] = c.id;
    return KM_OK;
}

void glue_body_destroy(km_world *world, slot body) { km_body_destroy(world, body_at(body), NULL); }

void glue_body_read(const km_world *world, slot body, body_def_record *record) {
    km_body_def def = km_body_def_default();
    km_mass mass = {0};
    km_body_get_def(world, body_at(body), &def, NULL);
    km_body_get_mass(world, body_at(body), &mass, NULL);
    def.mass = mass.mass;
    pack_body_def(record, &def);
}

km_status glue_body_write(km_world *world, km_scene *scene, slot body, uint32_t field,
                          const body_def_record *record) {
    km_body handle = body_at(body);
    km_body_def def;
    unpack_body_def(&def, record);
    const bool is_fitted = km_scene_get_body_object(scene, handle, NULL).id != 0;
    switch (field) {
    case BODY_FIELD(type):
        return is_fitted ? km_scene_set_body_type(scene, handle, def.type, &error)
                         : km_body_set_type(world, handle, def.type, &error);
    case BODY_FIELD(pose.position):
    case BODY_FIELD(pose.rotation):
        return is_fitted ? km_scene_set_body_pose(scene, handle, def.pose, &error)
                         : km_body_set_pose(world, handle, def.pose, &error);
    case BODY_FIELD(velocity):
    case BODY_FIELD(angular_velocity):
        return km_body_set_velocity(world, handle, def.velocity, &error);
    case BODY_FIELD(gravity_scale):
        return km_body_set_gravity_scale(world, handle, def.gravity_scale, &error);
    case BODY_FIELD(locks):
        return km_body_set_locks(world, handle, def.locks, &error);
    case BODY_FIELD(bullet):
        return km_body_set_bullet(world, handle, def.bullet, &error);
    case BODY_FIELD(sleep_speed):
    case BODY_FIELD(sleep_time):
        return km_body_set_sleep_threshold(world, handle, def.sleep_threshold, &error);
    case BODY_FIELD(disabled):
        return km_body_set_enabled(world, handle, !def.disabled, &error);
    default: // linear or angular damping
        return km_body_set_damping(world, handle, def.damping, &error);
    }
}

void glue_body_mass(const km_world *world, slot body, mass_properties_record *record) {
    km_mass mass = {0};
    km_body_get_mass(world, body_at(body), &mass, NULL);
    pack_mass_properties(record, &mass);
}

bool glue_body_is_sleeping(const km_world *world, slot body) {
    return km_body_is_sleeping(world, body_at(body));
}

void glue_body_wake(km_world *world, slot body) { km_body_wake(world, body_at(body), NULL); }

km_status glue_body_move_to(km_world *world, slot body, const pose_record *target) {
    return km_body_move_to(world, body_at(body), pose_from(target), &error);
}

km_status glue_body_pair_collides(km_world *world, slot a, slot b, bool collides) {
    return km_body_set_pair_collides(world, body_at(a), body_at(b), collides, &error);
}

km_status glue_body_apply_load(km_world *world, slot body, bool is_impulse, bool is_angular,
                               bool has_point, const load_record *load) {
    km_vec3 vector = vec3_from(&load->vector);
    km_position point = position_from(&load->point);
    if (is_angular)
        return (is_impulse ? km_body_apply_angular_impulse
                           : km_body_apply_torque)(world, body_at(body), vector, &error);
    return (is_impulse ? km_body_apply_impulse : km_body_apply_force)(
        world, body_at(body), vector, has_point ? &point : NULL, &error);
}

km_status glue_collider_create(km_world *world, slot body, km_shape *shape, slot collider,
                               const collider_def_record *record) {
    km_collider_def def = collider_def_from(shape, collider, record);
    km_collider made = {0};
    km_status status = km_collider_create(world, body_at(body), &def, &made, &error);
    handles[collider] = made.id;
    return status;
}

void glue_collider_destroy(km_world *world, slot collider) {
    km_collider_destroy(world, collider_at(collider), NULL);
}

km_shape *glue_collider_read(const km_world *world, slot collider, collider_def_record *record) {
    km_collider_def def = km_collider_def_default(NULL);
    km_collider_get_def(world, collider_at(collider), &def, NULL);
    pack_collider_def(record, &def);
    return def.shape;
}

km_status glue_collider_write(km_world *world, slot collider, const collider_def_record *record) {
    km_collider_def def = km_collider_def_default(NULL);
    km_collider_get_def(world, collider_at(collider), &def, NULL);
    unpack_collider_def(&def, record);
    return km_collider_set_def(world, collider_at(collider), &def, &error);
}

km_status glue_collider_set_shape(km_world *world, slot collider, km_shape *shape) {
    km_collider_def def = km_collider_def_default(NULL);
    km_collider_get_def(world, collider_at(collider), &def, NULL);
    def.shape = shape;
    return km_collider_set_def(world, collider_at(collider), &def, &error);
}

double glue_collider_next(const km_world *world, slot body, double previous) {
    km_collider next = previous > 0 ? km_collider_get_next(world, (km_collider){(uint64_t)previous})
                                    : km_body_get_first_collider(world, body_at(body));
    return id_of_handle(next.id);
}
