// Switching a ragdoll between limp, powered and animated, and blending it back to its playing pose.
#include "scene/physics/ragdoll_modes.h"

#include "base/tuning.h"
#include "dynamics/world.h"
#include "scene/graph/object_warnings.h"
#include "scene/graph/playing_pose.h"
#include "scene/graph/transforms.h"
#include "scene/physics/following.h"
#include "scene/physics/ragdoll_joints.h"

bool km_ragdoll_has_bodies(const km_scene *scene, const km_ragdoll *ragdoll) {
    for (uint32_t i = 0; i < ragdoll->limbs.count; i++) {
        const km_object_record *object =
            ragdoll_bone_object(scene, ragdoll, ragdoll->limbs.items[i].bone);
        if (object && object->bodies)
            return true;
    }
    return false;
}

static bool is_blending(const km_ragdoll_control *control) {
    return control->mode == KM_RAGDOLL_ANIMATED && control->blend_elapsed < control->blend_time;
}

// A powered ragdoll's merged bones, such as fingers, go on with the animation.
void km_update_held_bones(const km_scene *scene, const km_ragdoll *ragdoll) {
    const km_ragdoll_control *control = &ragdoll->control;
    const bool active = km_ragdoll_has_bodies(scene, ragdoll) &&
                        (control->mode != KM_RAGDOLL_ANIMATED || is_blending(control));
    for (uint32_t i = 0; i < ragdoll->bones.count; i++) {
        const km_object_record *object = ragdoll_bone_object(scene, ragdoll, i);
        const km_limb *limb = &ragdoll->limbs.items[ragdoll->bones.items[i].limb];
        if (object && object->playing->ragdoll == ragdoll)
            object->playing->held =
                active && (limb->bone == i || control->mode != KM_RAGDOLL_POWERED) &&
                !(limb->keeps_type &&
                  km_type_of_body(scene, limb_body(scene, ragdoll, limb)) != KM_DYNAMIC);
    }
}

static bool is_top_bone(const km_ragdoll *ragdoll, uint32_t bone) {
    const km_limb *limb = &ragdoll->limbs.items[ragdoll->bones.items[bone].limb];
    return limb->bone == bone && limb->is_top;
}

static affine blend(const affine *from, const affine *to, float fraction) {
    quat start, end;
    dmat3 stretch;
    if (fraction >= 1 || !km_split_rotation(to->linear, &end, &stretch) ||
        !km_rotation_under(from->linear, stretch, &start))
        return *to;
    return affine_of_pose(
        (km_pose){
            d3_add_scaled(from->translation, d3_sub(to->translation, from->translation), fraction),
            km_quat_slerp(start, end, fraction)},
        stretch);
}

// Poses the held bones part of the way from where the blend started to the playing pose.
static void pose_blend(km_scene *scene, const km_ragdoll *ragdoll, float fraction, bool teleports) {
    for (uint32_t i = 0; i < ragdoll->bones.count; i++) {
        km_object_record *object = ragdoll_bone_object(scene, ragdoll, i);
        affine start = ragdoll->bones.items[i].blend_start, from_world;
        if (!object || !object_is_held(object))
            continue;
        if (is_top_bone(ragdoll, i) &&
            km_affine_inverse(&scene_object(scene, object->parent)->world, &from_world))
            start = affine_mul(&from_world, &start);
        object->local = blend(&start, &object->playing->local, fraction);
    }
    for (uint32_t i = 0; i < ragdoll->bones.count; i++) {
        if (!is_top_bone(ragdoll, i) || !ragdoll_bone_object(scene, ragdoll, i))
            continue;
        km_propagate_animation(scene, handle_index(ragdoll->bones.items[i].object.id));
        if (teleports)
            km_teleport_bodies(scene, handle_index(ragdoll->bones.items[i].object.id));
    }
}

void km_drive_ragdolls(km_scene *scene, double seconds) {
    for (uint32_t i = 0; i < scene->ragdolls.count && scene->world; i++) {
        const km_ragdoll *ragdoll = scene->ragdolls.items[i];
        const km_ragdoll_control *control = &ragdoll->control;
        if (control->mode == KM_RAGDOLL_POWERED) {
            km_aim_ragdoll_motors(scene, ragdoll);
        } else if (is_blending(control)) {
            const float t =
                (float)mind((control->blend_elapsed + seconds) / control->blend_time, 1);
            pose_blend(scene, ragdoll, t * t * (3 - 2 * t), false);
        }
    }
}

void km_advance_ragdolls(km_scene *scene, double seconds) {
    for (uint32_t i = 0; i < scene->ragdolls.count; i++) {
        km_ragdoll *ragdoll = scene->ragdolls.items[i];
        if (!is_blending(&ragdoll->control))
            continue;
        ragdoll->control.blend_elapsed += seconds;
        if (!is_blending(&ragdoll->control))
            km_update_held_bones(scene, ragdoll);
    }
}

static km_status find_ragdoll(const km_scene *scene, km_object handle, km_ragdoll **ragdoll,
                              km_error *error) {
    uint32_t index;
    KM_TRY(km_find_object(scene, handle, &index, error));
    *ragdoll = scene_object(scene, index)->ragdoll;
    if (!*ragdoll || !km_ragdoll_has_bodies(scene, *ragdoll))
        return KM_INVALID(error, "%s has no ragdoll", km_label_of(scene_object(scene, index)).text);
    return KM_OK;
}

// A kinematic body's velocity is that of its origin, and a dynamic one's that of its centre of
// mass.
static void set_limb_types(km_scene *scene, const km_ragdoll *ragdoll, km_body_type type) {
    for (uint32_t i = 0; i < ragdoll->limbs.count; i++) {
        km_body_binding *binding =
            scene_body_binding(scene, limb_body(scene, ragdoll, &ragdoll->limbs.items[i]));
        if (!binding || ragdoll->limbs.items[i].keeps_type)
            continue;
        const km_body_record *body = world_body(scene->world, handle_index(binding->body.id)),
                             before = *body;
        km_body_set_type(scene->world, binding->body, type, NULL);
        km_velocity velocity = {body_velocity_at(&before, body->center), before.velocity.angular};
        km_body_set_velocity(scene->world, binding->body,
                             type == KM_DYNAMIC ? velocity : (km_velocity){VEC3_ZERO, VEC3_ZERO},
                             NULL);
        binding->dirty = binding->follows_object = false;
    }
}

// Reserves what changing the limbs' types needs, so that all change or none.
static bool reserve_for_type(km_scene *scene, const km_ragdoll *ragdoll, km_body_type type) {
    km_world *world = scene->world;
    uint32_t count = 0;
    for (uint32_t i = 0; i < ragdoll->limbs.count; i++) {
        const km_body body = limb_body(scene, ragdoll, &ragdoll->limbs.items[i]);
        count += body.id == 0 ? 0 : world_body(world, handle_index(body.id))->collider_count;
    }
    return km_space_reserve(&world->space, &world->allocator,
                            type == KM_DYNAMIC ? KM_LAYER_DYNAMIC : KM_LAYER_KINEMATIC, count,
                            world->colliders.count);
}

static void start_blend(km_scene *scene, km_ragdoll *ragdoll, double seconds) {
    for (uint32_t i = 0; i < ragdoll->bones.count; i++) {
        const km_object_record *object = ragdoll_bone_object(scene, ragdoll, i);
        if (object)
            ragdoll->bones.items[i].blend_start =
                is_top_bone(ragdoll, i) ? object->world : object->local;
    }
    ragdoll->control = (km_ragdoll_control){KM_RAGDOLL_ANIMATED, seconds, 0};
    if (seconds == 0)
        pose_blend(scene, ragdoll, 1, true);
}

km_status km_ragdoll_set_mode(km_scene *scene, km_object handle, km_ragdoll_mode mode,
                              double seconds, km_error *error) {
    km_ragdoll *ragdoll;
    KM_TRY(find_ragdoll(scene, handle, &ragdoll, error));
    KM_TRY(km_check_range(mode, KM_RAGDOLL_LIMP, KM_RAGDOLL_ANIMATED, "ragdoll: mode", error));
    KM_TRY(km_check_range(seconds, 0, KM_MAX_COEFFICIENT, "ragdoll: seconds", error));
    const bool was_animated = ragdoll->control.mode == KM_RAGDOLL_ANIMATED,
               animates = mode == KM_RAGDOLL_ANIMATED;
    if (mode == ragdoll->control.mode && !is_blending(&ragdoll->control))
        return KM_OK;
    const km_body_type type = animates ? KM_KINEMATIC : KM_DYNAMIC;
    if (!reserve_for_type(scene, ragdoll, type))
        return KM_NO_MEMORY(error, "ragdoll");
    if (was_animated && !animates)
        KM_TRY_IN(km_fit_ragdoll_joints(scene, ragdoll, error), error, "ragdoll");
    if (mode == KM_RAGDOLL_POWERED)
        KM_TRY_IN(km_add_root_joint(scene, ragdoll, error), error, "ragdoll");
    else
        km_joint_destroy(scene->world, ragdoll->limbs.items[0].joint, NULL);

    if (was_animated != animates)
        set_limb_types(scene, ragdoll, type);
    if (animates)
        start_blend(scene, ragdoll, seconds);
    else
        ragdoll->control = (km_ragdoll_control){.mode = mode};
    km_update_held_bones(scene, ragdoll);
    km_aim_ragdoll_motors(scene, ragdoll);
    return KM_OK;
}

km_status km_ragdoll_get_state(const km_scene *scene, km_object handle, km_ragdoll_state *given,
                               km_error *error) {
    km_ragdoll *ragdoll;
    KM_TRY(find_ragdoll(scene, handle, &ragdoll, error));
    const km_ragdoll_control *control = &ragdoll->control;
    const km_ragdoll_state state = {sizeof(state), control->mode,
                                    is_blending(control)
                                        ? (float)(control->blend_elapsed / control->blend_time)
                                        : (float)(control->mode == KM_RAGDOLL_ANIMATED),
                                    ragdoll->bones.count};
    return km_write_def(&state, given, "ragdoll: state", error);
}

km_object km_ragdoll_get_bone(const km_scene *scene, km_object handle, uint32_t index) {
    km_ragdoll *ragdoll;
    const bool exists =
        find_ragdoll(scene, handle, &ragdoll, NULL) == KM_OK && index < ragdoll->bones.count;
    return exists ? ragdoll->bones.items[index].object : (km_object){0};
}

// The limb that a bone is or is merged into; NULL if it is not one of that ragdoll's.
static km_limb *find_limb(const km_scene *scene, km_object handle, km_object bone) {
    km_ragdoll *ragdoll;
    uint32_t index;
    if (find_ragdoll(scene, handle, &ragdoll, NULL) != KM_OK ||
        km_find_object(scene, bone, &index, NULL) != KM_OK)
        return NULL;
    const km_playing_pose *playing = scene_object(scene, index)->playing;
    return playing && playing->ragdoll == ragdoll
               ? &ragdoll->limbs.items[ragdoll->bones.items[playing->bone].limb]
               : NULL;
}

km_joint km_ragdoll_get_joint(const km_scene *scene, km_object handle, km_object bone) {
    const km_limb *limb = find_limb(scene, handle, bone);
    return limb && km_joint_exists(scene->world, limb->joint) ? limb->joint : (km_joint){0};
}

km_status km_ragdoll_set_strength(km_scene *scene, km_object handle, km_object bone, float strength,
                                  km_error *error) {
    km_ragdoll *ragdoll;
    KM_TRY(find_ragdoll(scene, handle, &ragdoll, error));
    KM_TRY(km_check_range(strength, 0, 1, "ragdoll: strength", error));
    km_limb *limb = find_limb(scene, handle, bone);
    if (bone.id != 0 && !limb)
        return KM_INVALID(error, "ragdoll: bone is not one of its own");
    for (uint32_t i = 0; i < ragdoll->limbs.count; i++)
        if (!limb || limb == &ragdoll->limbs.items[i])
            ragdoll->limbs.items[i].strength = strength;
    return KM_OK;
}

float km_ragdoll_get_strength(const km_scene *scene, km_object handle, km_object bone) {
    const km_limb *limb = find_limb(scene, handle, bone);
    return limb ? limb->strength : 0;
}
