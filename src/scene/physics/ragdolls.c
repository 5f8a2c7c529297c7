// Turns a planned skeleton into bodies: each limb's markup, its share of the mass and its velocity.
#include "scene/physics/ragdolls.h"

#include "base/tuning.h"
#include "scene/graph/attributes.h"
#include "scene/graph/object_warnings.h"
#include "scene/graph/playing_pose.h"
#include "scene/graph/rest_transforms.h"
#include "scene/markup/fields.h"
#include "scene/physics/bodies.h"
#include "scene/physics/body_creation.h"
#include "scene/physics/ragdoll_joints.h"
#include "scene/physics/ragdoll_modes.h"
#include "scene/ragdoll/anatomy.h"
#include "scene/ragdoll/limb_shapes.h"

typedef struct limb_body_plan {
    km_markup markup;
    km_fit fit;
    bool has_own_mass;
    dvec3 center; // of mass, in the world
} limb_body_plan;

typedef struct ragdoll_builder {
    km_skeleton skeleton;
    km_ragdoll *ragdoll;
    const km_object_record *object;
    const km_markup *markup;
    KM_ARRAY(limb_body_plan) bodies; // in step with the limbs
} ragdoll_builder;

// The marked object's fields but for those of a single body, with the bone's own over them.
static void choose_markup(const ragdoll_builder *b, km_limb *limb, limb_body_plan *plan) {
    const km_object_record *bone = ragdoll_bone_object(b->skeleton.scene, b->ragdoll, limb->bone);
    const km_markup defaults = km_markup_default();
    plan->markup = defaults;
    plan->markup.material.rolling_resistance = KM_LIMB_ROLLING_RESISTANCE;
    km_lay_markup_over(&plan->markup, b->markup);
    plan->markup.type = markup_type(b->markup) == KM_DYNAMIC ? KM_DYNAMIC : KM_KINEMATIC;
    plan->markup.center = defaults.center;
    plan->markup.inertia = defaults.inertia;
    plan->markup.present = true;
    if (bone != b->object && bone->markup.present) {
        km_lay_markup_over(&plan->markup, &bone->markup);
        limb->keeps_type = bone->markup.type != KM_MARKUP_AUTO;
        plan->has_own_mass = bone->markup.mass > 0;
    }
}

static km_status fit_limbs(ragdoll_builder *b, km_error *error) {
    const km_scene *scene = b->skeleton.scene;
    if (!KM_EXTEND(&scene->allocator, b->bodies, b->ragdoll->limbs.count))
        return KM_NO_MEMORY(error, "ragdoll");
    for (uint32_t i = 0; i < b->bodies.count; i++) {
        const km_limb_plan *limb = &b->skeleton.limbs.items[i];
        limb_body_plan *plan = &b->bodies.items[i];
        choose_markup(b, &b->ragdoll->limbs.items[i], plan);
        KM_TRY_IN(km_fit_limb(limb, plan->markup.collider, &scene->allocator, &plan->fit, error),
                  error, "its bone, %s", km_label_of(scene_object(scene, limb->bone->object)).text);
        plan->fit.reason.kind =
            plan->markup.collider == plan->fit.shape->kind ? KM_REASON_ASKED : KM_REASON_RECOGNISED;
        plan->center =
            pose_compose(limb->pose,
                         v3_from(d3_scale(plan->fit.moments.first, 1 / plan->fit.moments.mass)),
                         QUAT_IDENTITY)
                .position;
    }
    return KM_OK;
}

// What the bones' own masses leave of the whole is shared among the rest by volume and density.
static void share_mass(ragdoll_builder *b) {
    double left = b->markup->mass, natural = 0;
    for (const limb_body_plan *plan = b->bodies.items; plan < b->bodies.items + b->bodies.count;
         plan++) {
        left -= plan->has_own_mass ? plan->markup.mass : 0;
        natural += plan->has_own_mass ? 0 : plan->markup.density * plan->fit.moments.mass;
    }
    for (limb_body_plan *plan = b->bodies.items; plan < b->bodies.items + b->bodies.count; plan++)
        if (!plan->has_own_mass)
            plan->markup.mass = (float)clampd(plan->markup.density * plan->fit.moments.mass *
                                                  (left > 0 ? left / natural : 1),
                                              KM_MIN_MASS, KM_MAX_MASS);
}

// The ragdoll starts as one rigid thing, which turns about its centre of mass.
static void share_velocity(ragdoll_builder *b) {
    dvec3 moment = DVEC3_ZERO;
    double mass = 0;
    for (const limb_body_plan *plan = b->bodies.items; plan < b->bodies.items + b->bodies.count;
         plan++) {
        moment = d3_add_scaled(moment, plan->center, plan->markup.mass);
        mass += plan->markup.mass;
    }
    for (limb_body_plan *plan = b->bodies.items; plan < b->bodies.items + b->bodies.count; plan++) {
        km_velocity *velocity = &plan->markup.velocity;
        if (plan->markup.local_velocity)
            *velocity = km_velocity_in_world(*velocity, b->object->world.linear);
        velocity->linear = v3_add(
            velocity->linear,
            v3_cross(velocity->angular, d3_between(d3_scale(moment, 1 / mass), plan->center)));
        plan->markup.local_velocity = false;
        if (plan->markup.type != KM_DYNAMIC)
            *velocity = (km_velocity){VEC3_ZERO, VEC3_ZERO};
    }
}

// A joint's friction goes by the torque of holding out all that hangs from it.
static void set_frictions(const ragdoll_builder *b) {
    km_limb *limbs = b->ragdoll->limbs.items;
    for (uint32_t i = 1; i < b->bodies.count; i++) {
        const limb_body_plan *plan = &b->bodies.items[i];
        for (uint32_t joint = i; joint != 0; joint = limbs[joint].parent) {
            const double lever =
                d3_length(d3_sub(plan->center, b->skeleton.limbs.items[joint].pose.position));
            limbs[joint].friction += (float)(KM_LIMB_FRICTION * plan->markup.mass *
                                             maxd(lever, plan->fit.shape->inner_radius));
        }
    }
}

// Gives each bone its playing pose, and the scene the ragdoll. False if there is no memory.
static bool register_ragdoll(km_scene *scene, km_object_record *object, km_ragdoll *ragdoll) {
    for (uint32_t i = 0; i < ragdoll->bones.count; i++)
        if (!km_get_playing_pose(scene, ragdoll_bone_object(scene, ragdoll, i)))
            return false;
    if (!KM_RESERVE_MORE(&scene->allocator, scene->ragdolls, 1))
        return false;
    km_free_ragdoll(scene, object);
    ragdoll->place = scene->ragdolls.count;
    KM_PUSH(scene->ragdolls) = object->ragdoll = ragdoll;
    for (uint32_t i = 0; i < ragdoll->bones.count; i++) {
        km_playing_pose *playing = ragdoll_bone_object(scene, ragdoll, i)->playing;
        playing->ragdoll = ragdoll;
        playing->bone = i;
        playing->in_use = true;
    }
    return true;
}

static km_status make_limbs(const ragdoll_builder *b, km_error *error) {
    km_scene *scene = b->skeleton.scene;
    for (uint32_t i = 0; i < b->bodies.count; i++) {
        const uint32_t index = b->skeleton.limbs.items[i].bone->object;
        km_object_record *bone = scene_object(scene, index);
        if (!km_reserve_rest_transforms(scene, bone) ||
            !(bone->bodies = KM_NEW(&scene->allocator, km_body)))
            return KM_NO_MEMORY(error, "ragdoll");
        KM_TRY_IN(km_make_limb_body(scene, index, &b->bodies.items[i].markup,
                                    &b->bodies.items[i].fit, error),
                  error, "its bone, %s", km_label_of(bone).text);
    }
    return km_fit_ragdoll_joints(scene, b->ragdoll, error);
}

static km_status plan_ragdoll(ragdoll_builder *b, uint32_t top, km_error *error) {
    KM_TRY(km_choose_limbs(&b->skeleton, top, b->ragdoll, error));
    if (!km_share_out_skin(&b->skeleton))
        return KM_NO_MEMORY(error, "ragdoll");
    km_assign_roles(&b->skeleton, b->ragdoll);
    KM_TRY(fit_limbs(b, error));
    share_mass(b);
    share_velocity(b);
    set_frictions(b);
    return KM_OK;
}

static void free_record(const km_scene *scene, km_ragdoll *ragdoll) {
    km_free(&scene->allocator, ragdoll->bones.items);
    km_free(&scene->allocator, ragdoll->limbs.items);
    km_free(&scene->allocator, ragdoll);
}

km_status km_make_ragdoll(km_scene *scene, uint32_t top, const km_markup *markup, km_error *error) {
    km_object_record *object = scene_object(scene, top);
    ragdoll_builder b = {
        {.scene = scene}, KM_NEW(&scene->allocator, km_ragdoll), object, markup, {0}};
    if (!b.ragdoll)
        return KM_NO_MEMORY(error, "ragdoll");
    b.ragdoll->object = object_handle(scene, top);
    b.ragdoll->control.mode =
        markup_type(markup) == KM_DYNAMIC ? KM_RAGDOLL_LIMP : KM_RAGDOLL_ANIMATED;
    km_status status = plan_ragdoll(&b, top, error);
    if (status == KM_OK && !register_ragdoll(scene, object, b.ragdoll))
        status = KM_NO_MEMORY(error, "ragdoll");
    if (status != KM_OK) {
        free_record(scene, b.ragdoll);
    } else if ((status = make_limbs(&b, error)) != KM_OK) {
        km_remove_ragdoll_bodies(scene, b.ragdoll);
        km_free_ragdoll(scene, object);
    }
    for (uint32_t i = 0; i < b.bodies.count; i++)
        km_shape_release(b.bodies.items[i].fit.shape);
    km_free(&scene->allocator, b.bodies.items);
    km_free_skeleton(&b.skeleton);
    return status;
}

void km_commit_ragdoll(km_scene *scene, const km_ragdoll *ragdoll) {
    for (uint32_t i = 0; i < ragdoll->limbs.count; i++) {
        const km_limb *limb = &ragdoll->limbs.items[i];
        km_object_record *bone = ragdoll_bone_object(scene, ragdoll, limb->bone);
        km_collider_def collider = km_collider_def_default(NULL);
        km_collider_get_def(scene->world, km_body_get_first_collider(scene->world, bone->bodies[0]),
                            &collider, NULL);
        km_record_rest_transforms(bone);
        km_set_markup_attributes(&bone->own, &(km_markup){.present = true,
                                                          .type = KM_DYNAMIC,
                                                          .filter = collider.filter,
                                                          .sensor = collider.sensor});
        km_propagate_attributes(scene, handle_index(ragdoll->bones.items[limb->bone].object.id));
    }
    km_update_held_bones(scene, ragdoll);
}

void km_remove_ragdoll_bodies(km_scene *scene, const km_ragdoll *ragdoll) {
    for (uint32_t i = 0; ragdoll && i < ragdoll->limbs.count; i++) {
        const uint32_t bone = ragdoll->limbs.items[i].bone;
        km_object_record *object = ragdoll_bone_object(scene, ragdoll, bone);
        if (!object || object->playing->ragdoll != ragdoll)
            continue;
        km_destroy_bodies(scene, object);
        km_forget_bodies(scene, handle_index(ragdoll->bones.items[bone].object.id));
    }
    if (ragdoll)
        km_update_held_bones(scene, ragdoll);
}

void km_free_ragdoll(km_scene *scene, km_object_record *object) {
    km_ragdoll *ragdoll = object->ragdoll;
    if (!ragdoll)
        return;
    for (uint32_t i = 0; i < ragdoll->bones.count; i++) {
        const km_object_record *bone = ragdoll_bone_object(scene, ragdoll, i);
        if (bone && bone->playing->ragdoll == ragdoll) {
            bone->playing->ragdoll = NULL;
            bone->playing->held = false;
        }
    }
    km_ragdoll *last = scene->ragdolls.items[--scene->ragdolls.count];
    scene->ragdolls.items[last->place = ragdoll->place] = last;
    free_record(scene, ragdoll);
    object->ragdoll = NULL;
}
