// Making, changing and destroying joints.
#include "dynamics/world.h"

static km_status find_joint(const km_world *world, km_joint handle, km_joint_record **joint,
                            km_error *error) {
    KM_REQUIRE(world, "world", error);
    uint32_t index = handle_index(handle.id);
    if (index >= world->joints.count || world_joint(world, index)->generation == 0 ||
        joint_handle(world, index).id != handle.id)
        return KM_FAIL(error, KM_INVALID_HANDLE,
                       "joint: the handle is zero, destroyed, or from another world");
    *joint = world_joint(world, index);
    return KM_OK;
}

bool km_joint_exists(const km_world *world, km_joint handle) {
    km_joint_record *joint;
    return find_joint(world, handle, &joint, NULL) == KM_OK;
}

km_joint km_world_get_next_joint(const km_world *world, km_joint joint) {
    for (uint32_t i = joint.id ? handle_index(joint.id) + 1 : 0; world && i < world->joints.count;
         i++)
        if (world_joint(world, i)->generation != 0)
            return joint_handle(world, i);
    return (km_joint){0};
}

km_status km_check_spring(km_spring spring, km_error *error) {
    KM_TRY(km_check_range(spring.stiffness, 0, INFINITY, "stiffness", error));
    return km_check_range(spring.damping, 0, INFINITY, "damping", error);
}

static km_status check_motor(km_motor motor, km_error *error) {
    KM_TRY(km_check_range(motor.max_force, 0, INFINITY, "motor: max_force", error));
    KM_TRY(km_check_range(motor.max_acceleration, 0, KM_MAX_QUANTITY, "motor: max_acceleration",
                          error));
    KM_TRY(km_check_range(motor.speed, -KM_MAX_SPEED, KM_MAX_SPEED, "motor: speed", error));
    KM_TRY(km_check_range(motor.position, -KM_MAX_SIZE, KM_MAX_SIZE, "motor: position", error));
    return km_check_spring(motor.spring, error);
}

// Neither a distance nor a swing can be less than nothing.
static km_status read_axis(const km_world *world, km_joint_record *joint, km_axis axis,
                           km_error *error) {
    km_joint_axis *range = &joint->axes[axis];
    if (axis == KM_AXIS_DISTANCE) {
        float length = km_measure_joint(world, joint, axis);
        range->min = range->min == KM_LENGTH_AS_MADE ? length : range->min;
        range->max = range->max == KM_LENGTH_AS_MADE ? length : range->max;
    }
    KM_TRY(km_check_range(range->min, -INFINITY, KM_MAX_SIZE, "min", error));
    KM_TRY(km_check_range(range->max, maxf(range->min, axis < KM_AXIS_DISTANCE ? -KM_MAX_SIZE : 0),
                          INFINITY, "max", error));
    KM_TRY(km_check_spring(range->spring, error));
    range->min =
        axis >= KM_AXIS_DISTANCE && range->min <= 0 ? -FLT_MAX : maxf(range->min, -FLT_MAX);
    range->max = minf(range->max, FLT_MAX);
    return check_motor(range->motor, error);
}

// A distance or swing of nothing has no direction, so it is held on each of its axes.
static void spread_lock(km_joint_record *joint, km_axis axis, uint32_t axes) {
    km_joint_axis *whole = &joint->axes[axis];
    if (whole->max > 0)
        return;
    for (; axes; axes &= axes - 1) {
        km_joint_axis *part = &joint->axes[first_lane(axes)];
        *part = (km_joint_axis){0, 0, whole->spring, part->motor};
    }
    whole->max = FLT_MAX;
}

static uint8_t with_bit(uint8_t bits, uint32_t axis, bool set) {
    return (uint8_t)((bits & ~(1u << axis)) | (uint32_t)set << axis);
}

static void sort_axes(km_joint_record *joint) {
    km_joint_form *form = &joint->form;
    for (uint32_t axis = 0; axis < KM_AXIS_COUNT; axis++) {
        const km_joint_axis *range = &joint->axes[axis];
        km_axis_memory *memory = &joint->memory[axis];
        bool soft = range->spring.stiffness < FLT_MAX, locked = range->min == range->max && !soft;
        bool limited = !locked && (range->min > -FLT_MAX || range->max < FLT_MAX);
        bool driven = !locked && range->motor.max_force + range->motor.max_acceleration > 0;
        form->locked = with_bit(form->locked, axis, locked);
        form->limited = with_bit(form->limited, axis, limited);
        form->driven = with_bit(form->driven, axis, driven);
        form->soft = with_bit(form->soft, axis, soft);
        form->limits_per_mass = with_bit(form->limits_per_mass, axis, range->spring.per_mass);
        form->motors_per_mass = with_bit(form->motors_per_mass, axis, range->motor.spring.per_mass);
        memory->limit_impulse = limited ? memory->limit_impulse : 0;
        memory->motor_impulse = driven ? memory->motor_impulse : 0;
    }
    for (km_axis axis = KM_AXIS_TURN_X; axis <= KM_AXIS_TURN_Z; axis++)
        if (axis != hinge_axis(*form))
            joint->memory[axis].angle =
                (clampf(joint->axes[axis].min, -4, 4) + clampf(joint->axes[axis].max, -4, 4)) / 2;
}

static km_pose pose_of_side(const km_world *world, const km_joint_record *joint, int side) {
    return joint->bodies[side] == KM_NONE ? (km_pose){DVEC3_ZERO, QUAT_IDENTITY}
                                          : body_pose(world_body(world, joint->bodies[side]));
}

static km_status read_frames(const km_world *world, km_joint_record *joint, const km_joint_def *def,
                             km_error *error) {
    KM_TRY(km_check_vector(def->axis, KM_MAX_QUANTITY, "axis", error));
    mat3 axes = {.x = v3_normalize_or(def->axis, VEC3_ZERO)};
    v3_basis(axes.x, &axes.y, &axes.z);
    for (int side = 0; side < 2; side++) {
        km_pose frame = def->frames[side], body = pose_of_side(world, joint, side);
        KM_TRY(km_check_position(frame.position, "anchor", error));
        KM_TRY(km_check_rotation(&frame.rotation, "frame: rotation", error));
        if (v3_length_sq(axes.x) > 0)
            frame.rotation = km_quat_from_mat3(axes);
        if (!def->local_frames)
            frame = (km_pose){pose_to_local(&body, frame.position),
                              quat_mul(quat_inverse(body.rotation), frame.rotation)};
        if (joint->bodies[side] != KM_NONE)
            KM_TRY(km_check_vector(v3_from(frame.position), KM_MAX_SIZE, "anchor, from its body,",
                                   error));
        joint->frames[side] = frame;
    }
    return KM_OK;
}

km_status km_set_up_joint(const km_world *world, km_joint_record *joint, const km_joint_def *def,
                          km_error *error) {
    static const char *const names[] = {"x",      "y",      "z",        "turn_x",
                                        "turn_y", "turn_z", "distance", "swing"};
    if (joint->bodies[0] == joint->bodies[1])
        return KM_INVALID(error, "it needs two different bodies, or one and the world");
    KM_TRY(read_frames(world, joint, def, error));
    KM_TRY(km_check_range(def->distance_axes, 1, 7, "distance_axes", error));
    if (def->swing_axes > 7 || (def->swing_axes & (def->swing_axes - 1)) == 0)
        return KM_INVALID(error, "swing_axes must have two or three of the lowest three bits");
    KM_TRY(km_check_range(def->break_force, 0, INFINITY, "break_force", error));
    KM_TRY(km_check_range(def->break_torque, 0, INFINITY, "break_torque", error));
    memcpy(joint->axes, def->axes, sizeof(joint->axes));
    joint->form.distance_axes = (uint8_t)def->distance_axes;
    joint->form.swing_axes = (uint8_t)def->swing_axes;
    joint->break_force = def->break_force;
    joint->break_torque = def->break_torque;
    joint->collide = def->collide;
    joint->broken = false;
    joint->user = def->user;
    for (km_axis axis = KM_AXIS_X; axis < KM_AXIS_COUNT; axis++)
        if (read_axis(world, joint, axis, error) != KM_OK) {
            km_add_context(error, "%s", names[axis]);
            return KM_INVALID_ARGUMENT;
        }
    spread_lock(joint, KM_AXIS_DISTANCE, def->distance_axes);
    spread_lock(joint, KM_AXIS_SWING, def->swing_axes << KM_AXIS_TURN_X);
    sort_axes(joint);
    return KM_OK;
}

static km_status read_joint(const km_world *world, km_joint_record *joint,
                            const km_joint_def *given, km_error *error) {
    km_joint_def def =
        km_joint_def_default(KM_JOINT_SIX_AXIS, (km_body){0}, (km_body){0}, DVEC3_ZERO);
    KM_TRY(km_read_def(&def, given, "joint", error));
    km_status status = KM_OK;
    for (int side = 0; side < 2 && status == KM_OK; side++) {
        km_body_record *body = NULL;
        status =
            def.bodies[side].id != 0 ? km_find_body(world, def.bodies[side], &body, error) : KM_OK;
        uint32_t index = body ? body_index(world, body) : KM_NONE;
        if (status == KM_OK && joint->generation != 0 && index != joint->bodies[side])
            status = KM_INVALID(error, "its bodies cannot be changed");
        joint->bodies[side] = index;
    }
    if (status == KM_OK)
        status = km_set_up_joint(world, joint, &def, error);
    if (status != KM_OK)
        km_add_context(error, "joint");
    return status;
}

void km_stir_joint(km_world *world, const km_joint_record *joint, bool refilter) {
    km_body_record *freer = NULL;
    for (int side = 0; side < 2; side++) {
        km_body_record *body =
            joint->bodies[side] == KM_NONE ? NULL : world_body(world, joint->bodies[side]);
        refilter = refilter && body;
        if (body && (!freer || body->type > freer->type))
            freer = body;
        if (body)
            km_wake(world, body);
    }
    if (refilter)
        km_refilter_contacts(world, freer);
}

km_status km_joint_create(km_world *world, const km_joint_def *def, km_joint *handle,
                          km_error *error) {
    KM_REQUIRE(world, "world", error);
    km_joint_record joint = {0};
    KM_TRY(read_joint(world, &joint, def, error));
    if (KM_POOL_USED(world->joints) == KM_MAX_HANDLES ||
        !KM_POOL_RESERVE(&world->allocator, world->joints, 1))
        return KM_NO_MEMORY(error, "joint");
    uint32_t index = KM_POOL_TAKE(world->joints);
    joint.generation = handle_next_generation(&world->handles);
    for (uint32_t side = 0; side < 2; side++) {
        if (joint.bodies[side] == KM_NONE)
            continue;
        joint.next[side] = world_body(world, joint.bodies[side])->first_joint;
        world_body(world, joint.bodies[side])->first_joint = 2 * index + side;
    }
    *world_joint(world, index) = joint;
    km_stir_joint(world, &joint, !joint.collide);
    if (handle)
        *handle = joint_handle(world, index);
    return KM_OK;
}

void km_free_joint(km_world *world, uint32_t index) {
    km_joint_record *joint = world_joint(world, index);
    for (uint32_t side = 0; side < 2; side++) {
        if (joint->bodies[side] == KM_NONE)
            continue;
        uint32_t *link = &world_body(world, joint->bodies[side])->first_joint;
        while (*link != 2 * index + side)
            link = &world_joint(world, *link / 2)->next[*link % 2];
        *link = joint->next[side];
    }
    joint->generation = 0;
    KM_POOL_GIVE(world->joints, index);
    km_stir_joint(world, joint, !joint->collide);
}

km_status km_joint_destroy(km_world *world, km_joint handle, km_error *error) {
    km_joint_record *joint;
    KM_TRY(find_joint(world, handle, &joint, error));
    km_free_joint(world, handle_index(handle.id));
    return KM_OK;
}

km_joint_def km_joint_def_of(const km_world *world, const km_joint_record *j) {
    km_joint_def def = {
        .size = sizeof(def),
        .bodies = {body_handle(world, j->bodies[0]), body_handle(world, j->bodies[1])},
        .frames = {j->frames[0], j->frames[1]},
        .local_frames = true,
        .distance_axes = j->form.distance_axes,
        .swing_axes = j->form.swing_axes,
        .break_force = j->break_force,
        .break_torque = j->break_torque,
        .collide = j->collide,
        .user = j->user};
    memcpy(def.axes, j->axes, sizeof(def.axes));
    return def;
}

km_status km_joint_get_def(const km_world *world, km_joint handle, km_joint_def *given,
                           km_error *error) {
    km_joint_record *joint;
    KM_TRY(find_joint(world, handle, &joint, error));
    km_joint_def def = km_joint_def_of(world, joint);
    return km_write_def(&def, given, "joint", error);
}

km_status km_joint_set_def(km_world *world, km_joint handle, const km_joint_def *def,
                           km_error *error) {
    km_joint_record *joint;
    KM_TRY(find_joint(world, handle, &joint, error));
    km_joint_record changed = *joint;
    KM_TRY(read_joint(world, &changed, def, error));
    bool refilter = changed.collide != (joint->collide || joint->broken);
    *joint = changed;
    km_stir_joint(world, joint, refilter);
    return KM_OK;
}

km_status km_joint_get_state(const km_world *world, km_joint handle, km_joint_state *given,
                             km_error *error) {
    km_joint_record *joint;
    KM_TRY(find_joint(world, handle, &joint, error));
    km_joint_state state = {sizeof(state), {0}, joint->force, joint->torque, joint->broken};
    for (km_axis axis = KM_AXIS_X; axis < KM_AXIS_COUNT; axis++)
        state.positions[axis] = km_measure_joint(world, joint, axis);
    return km_write_def(&state, given, "joint: state", error);
}

km_status km_joint_set_user(km_world *world, km_joint handle, void *user, km_error *error) {
    km_joint_record *joint;
    KM_TRY(find_joint(world, handle, &joint, error));
    joint->user = user;
    return KM_OK;
}

void *km_joint_get_user(const km_world *world, km_joint handle) {
    km_joint_record *joint;
    return find_joint(world, handle, &joint, NULL) == KM_OK ? joint->user : NULL;
}

km_status km_joint_set_motor(km_world *world, km_joint handle, km_axis axis, km_motor motor,
                             km_error *error) {
    km_joint_record *joint;
    KM_TRY(find_joint(world, handle, &joint, error));
    if (km_check_range(axis, 0, KM_AXIS_COUNT - 1, "axis", error) != KM_OK ||
        check_motor(motor, error) != KM_OK) {
        km_add_context(error, "joint");
        return KM_INVALID_ARGUMENT;
    }
    joint->axes[axis].motor = motor;
    sort_axes(joint);
    km_stir_joint(world, joint, false);
    return KM_OK;
}

km_status km_joint_set_target(km_world *world, km_joint handle, km_position target,
                              km_error *error) {
    km_joint_record *joint;
    KM_TRY(find_joint(world, handle, &joint, error));
    KM_TRY(km_check_position(target, "joint: target", error));
    km_pose body = pose_of_side(world, joint, 0);
    if (joint->bodies[0] != KM_NONE) {
        target = pose_to_local(&body, target);
        KM_TRY(
            km_check_vector(v3_from(target), KM_MAX_SIZE, "joint: target, from its body,", error));
    }
    joint->frames[0].position = target;
    km_stir_joint(world, joint, false);
    return KM_OK;
}
