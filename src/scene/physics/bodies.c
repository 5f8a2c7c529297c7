// Deciding which objects get bodies, and adding and removing those as one transaction.
#include "scene/physics/bodies.h"

#include "scene/graph/attributes.h"
#include "scene/graph/joint_bindings.h"
#include "scene/graph/object_warnings.h"
#include "scene/graph/objects.h"
#include "scene/graph/playing_pose.h"
#include "scene/graph/rest_transforms.h"
#include "scene/markup/extras.h"
#include "scene/physics/assets.h"
#include "scene/physics/body_creation.h"
#include "scene/physics/body_lookup.h"
#include "scene/physics/joints.h"
#include "scene/physics/ragdoll_modes.h"
#include "scene/physics/ragdolls.h"
#include "scene/physics/validate.h"
#include "scene/physics/world_link.h"

// Points the scene at a world, unless it has bodies in another.
static km_status use_world(km_scene *scene, km_world *world, km_error *error) {
    KM_REQUIRE(scene, "scene", error);
    KM_REQUIRE(world, "world", error);
    if (scene->body_count > 0 && scene->world != world)
        return KM_INVALID(error, "scene: it has bodies in another world; remove those first");
    km_scene_set_world(scene, world);
    return KM_OK;
}

void km_destroy_bodies(km_scene *scene, km_object_record *object) {
    for (uint32_t instance = 0; object->bodies && instance < object_instance_count(object);
         instance++) {
        if (object->bodies[instance].id == 0)
            continue;
        km_body_binding *binding = scene_body_binding(scene, object->bodies[instance]);
        if (binding)
            binding->body = (km_body){0};
        km_body_destroy(scene->world, object->bodies[instance], NULL); // the user may have, already
        KM_ASSERT(scene->body_count > 0);
        scene->body_count--;
    }
    km_free(&scene->allocator, object->bodies);
    object->bodies = NULL;
    object->owns_children = false;
}

static void warn_of_skipping(km_scene *scene, const km_object_record *object, uint32_t instance,
                             const km_error *cause) {
    char which[32] = "";
    if (object->instances)
        km_format(which, sizeof(which), ", instance %u,", instance);
    km_warnings_add(&scene->warnings, &scene->allocator, KM_WARNING_BODY_SKIPPED,
                    "%s%s gets no body: %s", km_label_of(object).text, which, cause->message);
}

static km_status make_ragdoll(km_scene *scene, uint32_t index, const km_markup *markup,
                              km_error *error) {
    const km_status status = km_make_ragdoll(scene, index, markup, error);
    if (status == KM_INVALID_ARGUMENT)
        warn_of_skipping(scene, scene_object(scene, index), 0, error);
    if (status != KM_OK)
        km_add_context(error, "object \"%.200s\"", scene_object(scene, index)->name);
    return scene->warnings.lost && status == KM_INVALID_ARGUMENT ? KM_NO_MEMORY(error, "warnings")
                                                                 : status;
}

static bool has_ragdoll(const km_scene *scene, const km_object_record *object) {
    return object->ragdoll && km_ragdoll_has_bodies(scene, object->ragdoll);
}

// Undoes make_bodies.
static void unmake_bodies(km_scene *scene, km_object_record *object) {
    km_remove_ragdoll_bodies(scene, object->ragdoll);
    km_destroy_bodies(scene, object);
}

// Finishes make_bodies, once the call that it is part of cannot fail. It takes over `given_markup`,
// which may be NULL.
static void commit_bodies(km_scene *scene, uint32_t index, km_markup *given_markup) {
    km_object_record *object = scene_object(scene, index);
    km_free(&scene->allocator, object->given_markup);
    object->given_markup = given_markup;
    if (has_ragdoll(scene, object))
        km_commit_ragdoll(scene, object->ragdoll);
    else if (object->bodies)
        km_record_rest_transforms(object);
    if (given_markup) {
        km_set_markup_attributes(&object->own, given_markup);
        km_propagate_attributes(scene, index);
    }
}

// Makes a body for each instance of an object, and warns of each that cannot have one. Returns
// KM_INVALID_ARGUMENT if none can.
static km_status make_bodies(km_scene *scene, uint32_t index, km_markup markup, km_error *error) {
    km_object_record *object = scene_object(scene, index);
    KM_ASSERT(!object->bodies);
    if (markup.ragdoll)
        return make_ragdoll(scene, index, &markup, error);
    if (!km_reserve_rest_transforms(scene, object) ||
        !(object->bodies = km_allocate_zeroed(&scene->allocator, object_instance_count(object),
                                              sizeof(km_body))))
        return KM_NO_MEMORY(error, "bodies");

    uint32_t count_before = scene->body_count;
    km_status status = KM_OK;
    for (uint32_t instance = 0; instance < object_instance_count(object) &&
                                (status == KM_OK || status == KM_INVALID_ARGUMENT);
         instance++) {
        status = km_make_body(scene, index, instance, &markup, error);
        if (status == KM_INVALID_ARGUMENT)
            warn_of_skipping(scene, object, instance, error);
    }
    if (status == KM_INVALID_ARGUMENT && scene->body_count > count_before)
        status = KM_OK;
    if (scene->warnings.lost)
        status = KM_NO_MEMORY(error, "warnings");
    if (status != KM_OK) {
        km_destroy_bodies(scene, object);
        km_add_context(error, "object \"%.200s\"", object->name);
    }
    return status;
}

// Whether km_scene_add_bodies should try to give the object a body.
static bool wants_body(const km_scene *scene, const km_object_record *object, bool scenery) {
    if (object->bodies || object->skipped || has_ragdoll(scene, object))
        return false;
    return km_is_marked_as_body(scene, object) ||
           (scenery && object_has_surface(scene, object) &&
            !(object->attributes.flags & KM_OBJECT_NO_BODY) &&
            !km_belongs_to_ancestor(scene, object));
}

// An object that km_scene_add_bodies has tried to give bodies.
typedef struct attempt {
    uint32_t object;
    km_markup *markup; // owned; NULL unless it is an asset, with its instance's fields
} attempt;

typedef KM_ARRAY(attempt) attempts;

// Makes either the ragdolls or the other bodies at and under `top`.
static km_status add_some(km_scene *scene, uint32_t top, bool ragdolls, bool scenery,
                          attempts *tried, km_error *error) {
    for (uint32_t index = top; index != KM_NONE; index = km_next_object(scene, index, top, true)) {
        km_object_record *object = scene_object(scene, index);
        if (object->markup.ragdoll != ragdolls || !wants_body(scene, object, scenery) ||
            km_innermost_asset(scene, index) != index)
            continue;
        km_markup markup = object->markup, *kept = NULL;
        if (!KM_RESERVE_MORE(&scene->allocator, *tried, 1) ||
            (km_apply_instance_markup(scene, index, &markup) &&
             !(kept = KM_NEW(&scene->allocator, km_markup))))
            return KM_NO_MEMORY(error, "bodies");
        if (kept)
            *kept = markup;
        KM_PUSH(*tried) = (attempt){index, kept};
        km_status status = make_bodies(scene, index, markup, error);
        object->skipped = status == KM_INVALID_ARGUMENT;
        if (!object->skipped)
            KM_TRY(status);
    }
    return KM_OK;
}

// Makes the bodies and then the joints that `def` asks for. It records the objects and bindings
// that it changes in `tried` and `joints`, for the caller to roll back on failure. Ragdolls come
// first, since a bone's own markup is for its limb.
static km_status add_all(km_scene *scene, const km_bodies_def *def, attempts *tried,
                         km_joint_undo_log *joints, km_error *error) {
    uint32_t top = KM_ROOT;
    if (def->within.id != 0)
        KM_TRY(km_find_object(scene, def->within, &top, error));
    KM_TRY(add_some(scene, top, true, def->scenery, tried, error));
    KM_TRY(add_some(scene, top, false, def->scenery, tried, error));
    KM_TRY(km_make_joints_within(scene, top, joints, error));
    uint32_t warning_count = km_scene_get_warning_count(scene);
    if (def->strict && warning_count > 0)
        return KM_INVALID(error, "strict allows no warnings, and there are %u, starting with: %s",
                          warning_count, warning_text(&scene->warnings, 0));
    return KM_OK;
}

static km_status copy_error(const km_error *cause, km_error *error) {
    if (error)
        *error = *cause;
    return cause->status;
}

// Undoes add_all, newest body first.
static void roll_back(km_scene *scene, const attempts *tried, const km_joint_undo_log *joints) {
    km_roll_back_joints(scene, joints);
    for (uint32_t i = tried->count; i-- > 0;) {
        km_object_record *object = scene_object(scene, tried->items[i].object);
        km_free(&scene->allocator, tried->items[i].markup);
        unmake_bodies(scene, object);
        object->skipped = false;
    }
}

km_status km_scene_add_bodies(km_scene *scene, km_world *world, const km_bodies_def *given,
                              km_error *error) {
    km_bodies_def def = km_bodies_def_default();
    if (given)
        KM_TRY(km_read_def(&def, given, "bodies", error));
    KM_TRY(use_world(scene, world, error));

    attempts tried = {0};
    km_joint_undo_log joints = {0};
    km_error cause;
    const uint32_t warning_count = km_scene_get_warning_count(scene);
    const bool done = add_all(scene, &def, &tried, &joints, &cause) == KM_OK;
    if (done) {
        for (uint32_t i = 0; i < tried.count; i++)
            commit_bodies(scene, tried.items[i].object, tried.items[i].markup);
    } else {
        roll_back(scene, &tried, &joints);
        km_warnings_truncate(&scene->warnings, warning_count);
    }
    km_free(&scene->allocator, tried.items);
    km_free(&scene->allocator, joints.items);
    KM_VALIDATE(def.within.id == 0 ? km_validate_scene(scene) : km_validate_small_scene(scene));
    return done ? KM_OK : copy_error(&cause, error);
}

// Makes an object's bodies and then their joints, or on failure neither. With `lists`, its joints
// replace those of the object's markup.
static km_status make_bodies_and_joints(km_scene *scene, uint32_t index, km_markup markup,
                                        const km_markup_lists *lists, km_error *error) {
    if (lists && !km_reserve_joint_bindings(scene, lists->joints.count))
        return KM_NO_MEMORY(error, "joint");
    KM_TRY(make_bodies(scene, index, markup, error));
    if (lists)
        km_set_marked_joints(scene, index, lists);
    km_joint_undo_log joints = {0};
    km_status status = km_make_joints_of_body(scene, index, &joints, error);
    if (status != KM_OK) {
        km_roll_back_joints(scene, &joints);
        unmake_bodies(scene, scene_object(scene, index));
    }
    km_free(&scene->allocator, joints.items);
    return status;
}

km_status km_scene_add_body(km_scene *scene, km_world *world, km_object handle,
                            const km_value *physics, km_error *error) {
    uint32_t index;
    KM_TRY(km_find_object(scene, handle, &index, error));
    KM_TRY(use_world(scene, world, error));
    km_object_record *object = scene_object(scene, index);
    for (uint32_t instance = 0; object->bodies && instance < object_instance_count(object);
         instance++)
        if (km_body_exists(world, object->bodies[instance]))
            return KM_OK;
    if (has_ragdoll(scene, object))
        return KM_OK;
    km_destroy_bodies(scene, object); // forgets any that the user destroyed by hand

    uint32_t warning_count = km_scene_get_warning_count(scene);
    km_markup markup = object->markup;
    km_markup_lists lists = {0};
    const bool differs = km_apply_instance_markup(scene, index, &markup) || physics;
    markup.has_joints = false;
    if (physics)
        km_read_physics(&markup, physics, &lists, &scene->allocator);
    km_warn_of_faults(scene, object, &lists.faults);
    markup.present = true;

    km_error cause;
    km_markup *kept = differs ? KM_NEW(&scene->allocator, km_markup) : NULL;
    const km_status status =
        differs && !kept ? KM_NO_MEMORY(&cause, "body")
                         : make_bodies_and_joints(scene, index, markup,
                                                  markup.has_joints ? &lists : NULL, &cause);
    km_free_markup_lists(&lists, &scene->allocator);
    if (status != KM_OK) {
        km_free(&scene->allocator, kept);
        km_warnings_truncate(&scene->warnings, warning_count);
        return copy_error(&cause, error);
    }
    if (kept)
        *kept = markup;
    commit_bodies(scene, index, kept);
    object->owns_children = true;
    object->skipped = false;
    km_set_markup_attributes(&object->own, &markup);
    km_propagate_attributes(scene, index);
    KM_VALIDATE(km_validate_small_scene(scene));
    return KM_OK;
}

void km_forget_bodies(km_scene *scene, uint32_t index) {
    km_object_record *object = scene_object(scene, index);
    km_free(&scene->allocator, object->bodies);
    object->bodies = NULL;
    object->owns_children = false;
    km_set_markup_attributes(&object->own, &object->markup);
    km_propagate_attributes(scene, index);
}

km_status km_scene_remove_body(km_scene *scene, km_object handle, km_error *error) {
    uint32_t index;
    KM_TRY(km_find_object(scene, handle, &index, error));
    unmake_bodies(scene, scene_object(scene, index));
    km_forget_bodies(scene, index);
    const km_playing_pose *playing = scene_object(scene, index)->playing;
    if (playing && playing->ragdoll)
        km_update_held_bones(scene, playing->ragdoll);
    KM_VALIDATE(km_validate_small_scene(scene));
    return KM_OK;
}
