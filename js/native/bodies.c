// Bodies and colliders. Their definitions go through `io`, in the order of these two lists.
#include "glue.h"

enum {
    TYPE,
    POSE,
    VELOCITY = POSE + 7,
    SPIN = VELOCITY + 3,
    MASS = SPIN + 3,
    LINEAR_DAMPING,
    ANGULAR_DAMPING,
    GRAVITY_SCALE,
    LOCKS,
    BULLET
};
enum {
    OFFSET,
    ROTATION = 3,
    DENSITY = 7,
    FRICTION,
    RESTITUTION,
    ROLLING_RESISTANCE,
    GROUPS,
    COLLIDES_WITH,
    SENSOR,
    STATIC_FRICTION,
    FRICTION_COMBINE,
    RESTITUTION_COMBINE,
    KIND
};

static km_collider_def collider_def(km_shape *shape, slot s, const double *in) {
    km_collider_def def = km_collider_def_default(shape);
    def.offset = vector_at(in + OFFSET);
    def.rotation = rotation_at(in + ROTATION);
    def.density = (float)in[DENSITY];
    def.material = (km_material){(float)in[FRICTION],
                                 (float)in[RESTITUTION],
                                 (float)in[ROLLING_RESISTANCE],
                                 (float)in[STATIC_FRICTION],
                                 (km_combine)in[FRICTION_COMBINE],
                                 (km_combine)in[RESTITUTION_COMBINE]};
    def.filter = (km_filter){(uint32_t)in[GROUPS], (uint32_t)in[COLLIDES_WITH]};
    def.sensor = in[SENSOR] != 0;
    def.user = user_of(s);
    return def;
}

// The colliders of the body that is to be made next.
static km_collider_def *staged;

EXPORT bool stageColliders(uint32_t count) {
    return (staged = scratch(count, sizeof(km_collider_def))) != NULL;
}
EXPORT void stageCollider(uint32_t index, km_shape *shape, slot s) {
    staged[index] = collider_def(shape, s, io);
}

EXPORT km_status bodyCreate(km_world *world, slot s, uint32_t collider_count) {
    km_body_def def = km_body_def_default();
    def.type = (km_body_type)io[TYPE];
    def.pose = pose_at(io + POSE);
    def.velocity = (km_velocity){vector_at(io + VELOCITY), vector_at(io + SPIN)};
    def.colliders = staged;
    def.collider_count = collider_count;
    def.mass = (float)io[MASS];
    def.damping = (km_damping){(float)io[LINEAR_DAMPING], (float)io[ANGULAR_DAMPING]};
    def.gravity_scale = (float)io[GRAVITY_SCALE];
    def.locks = (uint32_t)io[LOCKS];
    def.bullet = io[BULLET] != 0;
    def.user = user_of(s);
    km_body body;
    if (km_body_create(world, &def, &body, &error) != KM_OK)
        return error.status;
    handles[s] = body.id;
    for (km_collider c = km_body_get_first_collider(world, body); c.id;
         c = km_collider_get_next(world, c))
        handles[slot_of(km_collider_get_user(world, c))] = c.id;
    return KM_OK;
}

// Out: its definition, with the mass that it really has.
EXPORT void bodyRead(const km_world *world, slot s) {
    km_body_def def = km_body_def_default();
    km_mass mass = {0};
    km_body_get_def(world, body_at(s), &def, NULL);
    km_body_get_mass(world, body_at(s), &mass, NULL);
    io[TYPE] = def.type;
    put_vector(put_vector(put_pose(io + POSE, def.pose), def.velocity.linear),
               def.velocity.angular);
    io[MASS] = mass.mass;
    io[LINEAR_DAMPING] = def.damping.linear;
    io[ANGULAR_DAMPING] = def.damping.angular;
    io[GRAVITY_SCALE] = def.gravity_scale;
    io[LOCKS] = def.locks;
    io[BULLET] = def.bullet;
}

// Changes one entry of the list, and leaves the others as they are.
EXPORT km_status bodyWrite(km_world *world, km_scene *scene, slot s, int field) {
    km_body body = body_at(s);
    switch (field) {
    case TYPE:
        return km_body_set_type(world, body, (km_body_type)io[TYPE], &error);
    case POSE:
        return km_scene_get_body_object(scene, body, NULL).id
                   ? km_scene_set_body_pose(scene, body, pose_at(io + POSE), &error)
                   : km_body_set_pose(world, body, pose_at(io + POSE), &error);
    case VELOCITY:
    case SPIN:
        return km_body_set_velocity(
            world, body, (km_velocity){vector_at(io + VELOCITY), vector_at(io + SPIN)}, &error);
    case GRAVITY_SCALE:
        return km_body_set_gravity_scale(world, body, (float)io[GRAVITY_SCALE], &error);
    case LOCKS:
        return km_body_set_locks(world, body, (uint32_t)io[LOCKS], &error);
    case BULLET:
        return km_body_set_bullet(world, body, io[BULLET] != 0, &error);
    default:
        return km_body_set_damping(
            world, body, (km_damping){(float)io[LINEAR_DAMPING], (float)io[ANGULAR_DAMPING]},
            &error);
    }
}

EXPORT void bodyDestroy(km_world *world, slot s) { km_body_destroy(world, body_at(s), NULL); }
EXPORT bool bodyIsSleeping(const km_world *world, slot s) {
    return km_body_is_sleeping(world, body_at(s));
}
EXPORT void bodyWake(km_world *world, slot s) { km_body_wake(world, body_at(s), NULL); }
EXPORT km_status bodyMoveTo(km_world *world, slot s) {
    return km_body_move_to(world, body_at(s), pose_at(io), &error);
}

EXPORT km_status bodyPairCollides(km_world *world, slot a, slot b, bool collides) {
    return km_body_set_pair_collides(world, body_at(a), body_at(b), collides, &error);
}

// In: a vector, and a point if it has one.
EXPORT km_status bodyPush(km_world *world, slot s, bool at_once, bool turning, bool has_point) {
    km_position point = position_at(io + 3);
    if (turning)
        return (at_once ? km_body_apply_angular_impulse
                        : km_body_apply_torque)(world, body_at(s), vector_at(io), &error);
    return (at_once ? km_body_apply_impulse : km_body_apply_force)(
        world, body_at(s), vector_at(io), has_point ? &point : NULL, &error);
}

// Out: its centre in its own space, and its principal moments.
EXPORT void bodyMass(const km_world *world, slot s) {
    km_mass mass = {0};
    km_body_get_mass(world, body_at(s), &mass, NULL);
    put_vector(put_vector(io, mass.center), mass.moments);
}

EXPORT km_status colliderCreate(km_world *world, slot body, km_shape *shape, slot s) {
    km_collider_def def = collider_def(shape, s, io);
    km_collider collider = {0};
    km_status status = km_collider_create(world, body_at(body), &def, &collider, &error);
    handles[s] = collider.id;
    return status;
}

EXPORT void colliderDestroy(km_world *world, slot s) {
    km_collider_destroy(world, (km_collider){handles[s]}, NULL);
}

EXPORT km_status colliderWrite(km_world *world, slot s) {
    km_collider_def def = km_collider_def_default(NULL);
    km_collider_get_def(world, (km_collider){handles[s]}, &def, NULL);
    def = collider_def(def.shape, s, io);
    return km_collider_set_def(world, (km_collider){handles[s]}, &def, &error);
}

// Out: its definition and its kind. Returns its shape.
EXPORT km_shape *colliderRead(const km_world *world, slot s) {
    km_collider_def def = km_collider_def_default(NULL);
    km_collider_get_def(world, (km_collider){handles[s]}, &def, NULL);
    put_pose(io, (km_pose){{def.offset.x, def.offset.y, def.offset.z}, def.rotation});
    io[DENSITY] = def.density;
    put_vector(io + FRICTION, (km_vec3){def.material.friction, def.material.restitution,
                                        def.material.rolling_resistance});
    io[GROUPS] = def.filter.groups;
    io[COLLIDES_WITH] = def.filter.collides_with;
    io[SENSOR] = def.sensor;
    io[STATIC_FRICTION] = def.material.static_friction;
    io[FRICTION_COMBINE] = def.material.friction_combine;
    io[RESTITUTION_COMBINE] = def.material.restitution_combine;
    io[KIND] = km_shape_get_kind(def.shape);
    return def.shape;
}

// The key of the collider after another, or of a body's first, or 0.
EXPORT double colliderNext(const km_world *world, slot body, double previous) {
    return key_of_handle((previous > 0
                              ? km_collider_get_next(world, (km_collider){(uint64_t)previous})
                              : km_body_get_first_collider(world, body_at(body)))
                             .id);
}
