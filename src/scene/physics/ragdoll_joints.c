// A limb's joint is centred on the bind pose, and widened to hold the pose that it starts in.
#include "scene/physics/ragdoll_joints.h"

#include "base/tuning.h"
#include "collision/manifold/collide.h"
#include "dynamics/world.h"
#include "scene/graph/playing_pose.h"
#include "scene/ragdoll/anatomy.h"

static const km_body_record *record_of(const km_scene *scene, km_body body) {
    return world_body(scene->world, handle_index(body.id));
}

// The part of a rotation that is about one axis, by swing-twist decomposition.
static quat twist_about(quat q, int axis) {
    const vec3 along = v3_axis(axis, v3_at(quat_vector(q), axis));
    const quat twist = {along.x, along.y, along.z, q.w};
    return quat_dot(twist, twist) > 1e-12f ? quat_normalize(twist) : QUAT_IDENTITY;
}

static float angle_about(quat q, int axis) {
    return v3_at(km_rotation_vector_of(twist_about(q, axis)), axis);
}

static void set_range(km_joint_axis *axis, float min, float max, float now) {
    axis->min = minf(min, now - KM_RAGDOLL_LIMIT_MARGIN);
    axis->max = maxf(max, now + KM_RAGDOLL_LIMIT_MARGIN);
}

static km_motor friction_of(const km_limb *limb) {
    km_motor motor = km_motor_at_speed(0);
    motor.max_force = limb->friction;
    return motor;
}

// Any swing that the joint cannot have is taken into the parent's frame.
static km_joint_def joint_def_of(const km_scene *scene, const km_limb *limb, km_body above,
                                 km_body own) {
    const bool hinges = role_is_hinge(limb->role);
    km_joint_def def =
        km_joint_def_default(hinges ? KM_JOINT_HINGE : KM_JOINT_BALL, above, own, DVEC3_ZERO);
    const km_pose parent = body_pose(record_of(scene, above)),
                  child = body_pose(record_of(scene, own));
    mat3 axes = {.x = hinges ? limb->bend_axis : limb->axis};
    v3_basis(axes.x, &axes.y, &axes.z);
    const quat frame = km_quat_from_mat3(axes), rest = quat_mul(limb->rest, frame);
    const quat turn =
        quat_mul(quat_inverse(quat_mul(parent.rotation, rest)), quat_mul(child.rotation, frame));
    const vec3 swing = km_rotation_vector_of(quat_mul(turn, quat_inverse(twist_about(turn, 0))));
    const float angle = v3_length(swing), kept = hinges ? 0 : minf(angle, KM_RAGDOLL_MAX_SWING);
    const quat excess =
        km_quat_from_rotation_vector(v3_scale(swing, angle > kept ? 1 - kept / angle : 0));

    def.local_frames = true;
    def.frames[0] = (km_pose){pose_to_local(&parent, child.position), quat_mul(rest, excess)};
    def.frames[1].rotation = frame;
    const km_cone_limits cone = km_limits_of_role(limb->role);
    if (hinges) {
        km_joint_axis *bend = &def.axes[KM_AXIS_TURN_X];
        const float now = angle_about(turn, 0);
        bend->min = minf(-limb->rest_bend, now) + KM_RAGDOLL_LEAST_BEND;
        bend->max = maxf(KM_RAGDOLL_MAX_BEND - limb->rest_bend, now + KM_RAGDOLL_LIMIT_MARGIN);
    } else {
        set_range(&def.axes[KM_AXIS_TURN_X], -cone.twist, cone.twist, angle_about(turn, 0));
        def.axes[KM_AXIS_SWING].min = 0;
        def.axes[KM_AXIS_SWING].max = maxf(cone.swing, kept + KM_RAGDOLL_LIMIT_MARGIN);
    }
    for (int axis = 0; axis < (hinges ? 1 : 3); axis++)
        def.axes[KM_AXIS_TURN_X + axis].motor = friction_of(limb);
    return def;
}

static km_status fit_joint(km_scene *scene, const km_ragdoll *ragdoll, km_limb *limb,
                           km_error *error) {
    const km_body above = limb_body(scene, ragdoll, &ragdoll->limbs.items[limb->parent]),
                  own = limb_body(scene, ragdoll, limb);
    if (above.id == 0 || own.id == 0)
        return KM_OK;
    km_joint_def def = joint_def_of(scene, limb, above, own), old = def;
    if (limb->joint.id == 0)
        return km_joint_create(scene->world, &def, &limb->joint, error);
    // A joint that the user has destroyed stays so, as for a limb that has been cut off.
    if (km_joint_get_def(scene->world, limb->joint, &old, NULL) != KM_OK)
        return KM_OK;
    def.break_force = old.break_force;
    def.break_torque = old.break_torque;
    def.user = old.user;
    km_joint_state state = km_joint_state_default();
    km_joint_get_state(scene->world, limb->joint, &state, NULL);
    return state.broken ? KM_OK : km_joint_set_def(scene->world, limb->joint, &def, error);
}

static bool overlap(const km_world *world, const km_body_record *a, const km_body_record *b) {
    if (a->first_collider == KM_NONE || b->first_collider == KM_NONE)
        return false;
    const km_proxy *first = world_proxy(world, a->first_collider),
                   *second = world_proxy(world, b->first_collider);
    if (!aabb_overlaps(first->box, second->box) || !shape_is_convex(second->posed.shape))
        return false;
    km_collide_result result = {.count = 0};
    km_collide(&first->posed, &second->posed, 0, &result);
    return result.count > 0 &&
           patch_separation(&result.patches[0]) <
               KM_LIMB_OVERLAP_FRACTION * minf(a->inner_radius, b->inner_radius);
}

km_status km_fit_ragdoll_joints(km_scene *scene, km_ragdoll *ragdoll, km_error *error) {
    for (uint32_t i = 1; i < ragdoll->limbs.count; i++) {
        km_limb *limb = &ragdoll->limbs.items[i];
        const km_body own = limb_body(scene, ragdoll, limb);
        KM_TRY(fit_joint(scene, ragdoll, limb, error));
        for (uint32_t k = 0; k < i && own.id != 0; k++) {
            const km_body other = limb_body(scene, ragdoll, &ragdoll->limbs.items[k]);
            if (other.id != 0 && k != limb->parent)
                KM_TRY(km_body_set_pair_collides(
                    scene->world, other, own,
                    !overlap(scene->world, record_of(scene, other), record_of(scene, own)), error));
        }
    }
    return KM_OK;
}

km_status km_add_root_joint(km_scene *scene, km_ragdoll *ragdoll, km_error *error) {
    km_limb *root = &ragdoll->limbs.items[0];
    const km_body body = limb_body(scene, ragdoll, root);
    if (body.id == 0 || km_joint_exists(scene->world, root->joint))
        return KM_OK;
    km_joint_def def = km_joint_def_default(KM_JOINT_SIX_AXIS, (km_body){0}, body, DVEC3_ZERO);
    def.local_frames = true;
    def.frames[0] = body_pose(record_of(scene, body));
    return km_joint_create(scene->world, &def, &root->joint, error);
}

// Where the playing pose would have a limb's body. False if it has no body, or is scaled flat.
static bool playing_pose_of(const km_scene *scene, const km_ragdoll *ragdoll, const km_limb *limb,
                            km_pose *pose) {
    const km_body_binding *binding = scene_body_binding(scene, limb_body(scene, ragdoll, limb));
    if (!binding)
        return false;
    const affine world = km_playing_world_transform(scene, scene_object(scene, binding->object));
    pose->position = world.translation;
    return km_rotation_under(world.linear, binding->stretch, &pose->rotation);
}

// The strength scales the stiffness.
static km_motor drive_to(const km_limb *limb, float position) {
    km_motor motor = km_motor_to_position(position);
    motor.spring = km_spring_at(KM_RAGDOLL_DRIVE_HERTZ * sqrtf(limb->strength), 1);
    return motor;
}

static bool motors_differ(km_motor a, km_motor b) {
    return a.position != b.position || a.max_force != b.max_force ||
           a.spring.stiffness != b.spring.stiffness;
}

static void aim_root(km_scene *scene, const km_limb *root, km_joint_def def, km_pose target) {
    const km_motor motor =
        root->strength > 0 ? drive_to(root, 0) : friction_of(&(km_limb){.friction = 0});
    const bool moved =
        root->strength > 0 &&
        (d3_length(d3_sub(target.position, def.frames[0].position)) > 0 ||
         v3_length(quat_vector(quat_mul(target.rotation, quat_inverse(def.frames[0].rotation)))) >
             KM_UNTOUCHED_ROTATION);
    if (!moved && !motors_differ(motor, def.axes[KM_AXIS_X].motor))
        return;
    def.frames[0] = target;
    for (km_axis axis = KM_AXIS_X; axis <= KM_AXIS_TURN_Z; axis++)
        def.axes[axis].motor = motor;
    km_joint_set_def(scene->world, root->joint, &def, NULL);
}

// `relative` is the limb's rotation in its parent's space, or NULL for no drive.
static void aim_limb(km_scene *scene, const km_limb *limb, const km_joint_def *def,
                     const quat *relative) {
    const quat turn = relative ? quat_mul(quat_inverse(def->frames[0].rotation),
                                          quat_mul(*relative, def->frames[1].rotation))
                               : QUAT_IDENTITY;
    for (int i = 0; i < (role_is_hinge(limb->role) ? 1 : 3); i++) {
        const km_joint_axis *axis = &def->axes[KM_AXIS_TURN_X + i];
        const km_motor motor =
            relative ? drive_to(limb, clampf(angle_about(turn, i), axis->min, axis->max))
                     : friction_of(limb);
        if (motors_differ(motor, axis->motor))
            km_joint_set_motor(scene->world, limb->joint, (km_axis)(KM_AXIS_TURN_X + i), motor,
                               NULL);
    }
}

void km_aim_ragdoll_motors(km_scene *scene, const km_ragdoll *ragdoll) {
    km_pose targets[KM_MAX_LIMBS];
    bool has_target[KM_MAX_LIMBS];
    for (uint32_t i = 0; i < ragdoll->limbs.count; i++) {
        const km_limb *limb = &ragdoll->limbs.items[i];
        km_joint_def def =
            km_joint_def_default(KM_JOINT_BALL, (km_body){0}, (km_body){0}, DVEC3_ZERO);
        has_target[i] = ragdoll->control.mode == KM_RAGDOLL_POWERED &&
                        playing_pose_of(scene, ragdoll, limb, &targets[i]);
        if (km_joint_get_def(scene->world, limb->joint, &def, NULL) != KM_OK)
            continue;
        if (i == 0 && has_target[0]) {
            aim_root(scene, limb, def, targets[0]);
        } else if (i > 0 && has_target[i] && has_target[limb->parent] && limb->strength > 0) {
            const quat relative =
                quat_mul(quat_inverse(targets[limb->parent].rotation), targets[i].rotation);
            aim_limb(scene, limb, &def, &relative);
        } else if (i > 0) {
            aim_limb(scene, limb, &def, NULL);
        }
    }
}
