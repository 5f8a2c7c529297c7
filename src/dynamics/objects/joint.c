// Creating, changing and destroying joints.
#include "dynamics/objects/joint.h"
#include "dynamics/objects/body.h"
#include "dynamics/objects/contact.h"
#include "dynamics/objects/joint_def.h"
#include "dynamics/objects/joint_frames.h"
#include "dynamics/objects/sleep.h"

static km_status find_joint(const km_world *world, km_joint handle, km_joint_record **joint,
                            km_error *error) {
    KM_REQUIRE(world, "world", error);
    uint32_t index = handle_index(handle.id);
    if (!world_has_joint(world, index) || joint_handle(world, index).id != handle.id)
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

static km_status read_joint(km_world *world, km_joint_record *joint, const km_joint_def *given,
                            km_error *error) {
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

void km_wake_joint(km_world *world, const km_joint_record *joint, bool refilter) {
    km_body_record *a = world_body_or_null(world, joint->bodies[0]);
    km_body_record *b = world_body_or_null(world, joint->bodies[1]);
    if (a)
        km_wake(world, a);
    if (b)
        km_wake(world, b);
    if (refilter && a && b)
        km_refilter_pair(world, a, b, joint->generation == 0 || joint->collide || joint->broken);
}

km_status km_joint_create(km_world *world, const km_joint_def *def, km_joint *handle,
                          km_error *error) {
    KM_REQUIRE(world, "world", error);
    km_joint_record joint = {0};
    KM_TRY(read_joint(world, &joint, def, error));
    if (KM_SLOTS_USED(world->joints) == KM_MAX_HANDLES ||
        !KM_SLOTS_RESERVE(&world->allocator, world->joints, 1))
        return KM_NO_MEMORY(error, "joint");
    uint32_t index = KM_SLOT_ACQUIRE(world->joints);
    joint.generation = handle_next_generation(&world->handles);
    for (uint32_t side = 0; side < 2; side++) {
        if (joint.bodies[side] == KM_NONE)
            continue;
        const uint32_t edge = 2 * index + side,
                       next = world_body(world, joint.bodies[side])->first_joint;
        joint.next[side] = next;
        joint.previous[side] = KM_NONE;
        if (next != KM_NONE)
            world_joint(world, edge_joint(next))->previous[edge_side(next)] = edge;
        world_body(world, joint.bodies[side])->first_joint = edge;
    }
    *world_joint(world, index) = joint;
    km_wake_joint(world, &joint, !joint.collide);
    if (handle)
        *handle = joint_handle(world, index);
    return KM_OK;
}

void km_free_joint(km_world *world, uint32_t index) {
    km_joint_record *joint = world_joint(world, index);
    for (uint32_t side = 0; side < 2; side++) {
        if (joint->bodies[side] == KM_NONE)
            continue;
        const uint32_t previous = joint->previous[side], next = joint->next[side];
        if (previous == KM_NONE)
            world_body(world, joint->bodies[side])->first_joint = next;
        else
            world_joint(world, edge_joint(previous))->next[edge_side(previous)] = next;
        if (next != KM_NONE)
            world_joint(world, edge_joint(next))->previous[edge_side(next)] = previous;
    }
    joint->generation = 0;
    KM_SLOT_RELEASE(world->joints, index);
    km_wake_joint(world, joint, !joint->collide);
}

km_status km_joint_destroy(km_world *world, km_joint handle, km_error *error) {
    km_joint_record *joint;
    KM_TRY(find_joint(world, handle, &joint, error));
    km_free_joint(world, handle_index(handle.id));
    return KM_OK;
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
    km_wake_joint(world, joint, refilter);
    return KM_OK;
}

km_status km_joint_get_state(const km_world *world, km_joint handle, km_joint_state *given,
                             km_error *error) {
    km_joint_record *joint;
    KM_TRY(find_joint(world, handle, &joint, error));
    km_joint_state state = {sizeof(state), {0}, joint->force, joint->torque, joint->broken};
    if (joint->idle && !joint->broken)
        state.force = state.torque = VEC3_ZERO;
    for (km_axis axis = KM_AXIS_X; axis < KM_AXIS_COUNT; axis++)
        state.positions[axis] = km_joint_coordinate(world, joint, axis);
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
        km_check_motor(motor, error) != KM_OK) {
        km_add_context(error, "joint");
        return KM_INVALID_ARGUMENT;
    }
    joint->axes[axis].motor = motor;
    km_update_axis_masks(world, joint);
    km_wake_joint(world, joint, false);
    return KM_OK;
}

km_status km_joint_set_target(km_world *world, km_joint handle, km_position target,
                              km_error *error) {
    km_joint_record *joint;
    KM_TRY(find_joint(world, handle, &joint, error));
    KM_TRY(km_check_position(target, "joint: target", error));
    km_pose body = km_joint_body_pose(world, joint, 0);
    if (joint->bodies[0] != KM_NONE) {
        target = pose_to_local(&body, target);
        KM_TRY(
            km_check_vector(v3_from(target), KM_MAX_SIZE, "joint: target, from its body,", error));
    }
    joint->frames[0].position = target;
    km_wake_joint(world, joint, false);
    return KM_OK;
}
