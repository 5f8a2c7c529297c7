// Fitting a body's colliders again, after its object has been rescaled or reshaped or for it to be
// dynamic. The body keeps its handle, joints and velocity.
#include "dynamics/objects/body.h"
#include "dynamics/objects/collider.h"
#include "scene/graph/object_warnings.h"
#include "scene/graph/playing_pose.h"
#include "scene/physics/body_creation.h"
#include "scene/physics/following.h"
#include "scene/physics/validate.h"

typedef struct refitting {
    km_scene *scene;
    km_body_binding *binding;
    km_markup markup;
    km_fit_source source;
    km_moments moments;
    km_fitted_colliders fitted;
    // The body's colliders that the scene made, and after them any that are added for `fitted`.
    KM_ARRAY(km_collider) colliders;
    uint32_t old_count;
    km_error error;
} refitting;

static km_status find_binding(const km_scene *scene, km_body body, km_body_binding **binding,
                              km_error *error) {
    KM_REQUIRE(scene, "scene", error);
    *binding = scene_body_binding(scene, body);
    if (!*binding || !km_body_exists(scene->world, body))
        return KM_FAIL(error, KM_INVALID_HANDLE, "body: this scene did not make it");
    return KM_OK;
}

static bool is_limb(const km_scene *scene, const km_body_binding *binding) {
    const km_playing_pose *playing = scene_object(scene, binding->object)->playing;
    return playing && playing->ragdoll;
}

static km_status read_stretch(const km_scene *scene, const km_body_binding *binding, dmat3 *stretch,
                              km_error *error) {
    quat rotation;
    const km_object_record *object = scene_object(scene, binding->object);
    return km_split_object_axes(instance_world_transform(object, binding->instance).linear,
                                &rotation, stretch, error);
}

bool km_scene_is_body_rescaled(const km_scene *scene, km_body body) {
    km_body_binding *binding;
    dmat3 stretch;
    return find_binding(scene, body, &binding, NULL) == KM_OK && !is_limb(scene, binding) &&
           read_stretch(scene, binding, &stretch, NULL) == KM_OK &&
           !km_stretches_agree(binding->source.stretch, stretch);
}

static km_status fit_again(refitting *r, km_body_type type) {
    const km_object_record *object = scene_object(r->scene, r->binding->object);
    if (is_limb(r->scene, r->binding))
        return KM_INVALID(&r->error, "it is a ragdoll's limb");
    KM_TRY(read_stretch(r->scene, r->binding, &r->source.stretch, &r->error));
    r->markup = object->given_markup ? *object->given_markup : object->markup;
    r->markup.present |= object->owns_children;
    r->markup.type = type;
    KM_TRY(km_fit_instance(r->scene, r->binding->object, r->binding->instance, &r->markup,
                           &r->source, &r->fitted, &r->moments, &r->error));
    for (uint32_t i = 0; i < r->fitted.count; i++) {
        km_collider_def checked;
        KM_TRY(km_read_collider_def(&checked, &r->fitted.items[i].def, type, &r->error));
    }
    return KM_OK;
}

// Lists the colliders that the scene made, and checks that the game's own suit the type.
static km_status list_old_colliders(refitting *r, km_body_type type) {
    const km_world *world = r->scene->world;
    KM_EACH_COLLIDER (index, world, world_body(world, handle_index(r->binding->body.id))) {
        if (!scene_made_collider(r->scene, collider_handle(world, index))) {
            KM_TRY(km_check_shape_for_type(world_collider(world, index)->shape, type, &r->error));
            continue;
        }
        if (!KM_RESERVE_MORE(&r->scene->allocator, r->colliders, 1))
            return KM_NO_MEMORY(&r->error, "colliders");
        KM_PUSH(r->colliders) = collider_handle(world, index);
        r->old_count++;
    }
    return KM_OK;
}

static km_status add_missing_colliders(refitting *r) {
    km_scene *scene = r->scene;
    if (!KM_RESERVE(&scene->allocator, r->colliders, r->fitted.count))
        return KM_NO_MEMORY(&r->error, "colliders");
    while (r->colliders.count < r->fitted.count) {
        km_collider made;
        KM_TRY(km_collider_create(scene->world, r->binding->body,
                                  &r->fitted.items[r->colliders.count].def, &made, &r->error));
        KM_PUSH(r->colliders) = made;
        if (!KM_EXTEND(&scene->allocator, scene->explanations, handle_index(made.id) + 1))
            return KM_NO_MEMORY(&r->error, "colliders");
    }
    return KM_OK;
}

static void destroy_colliders_from(refitting *r, uint32_t first) {
    while (r->colliders.count > first)
        km_collider_destroy(r->scene->world, r->colliders.items[--r->colliders.count], NULL);
}

// The source of a gravity field is geometry, and follows the fit as the collider's shape does. A
// field that the game has made another kind stays as it is.
static void refit_gravity(km_gravity_field *field, const km_gravity_field *fitted) {
    if (field->kind != fitted->kind || field->kind == KM_GRAVITY_DIRECTIONAL)
        return;
    field->offset = fitted->offset;
    field->rotation = fitted->rotation;
    field->size = fitted->size;
    field->radius = fitted->radius;
    field->rounding = fitted->rounding;
    field->point_count = fitted->point_count;
    memcpy(field->points, fitted->points, sizeof(field->points));
}

// A collider that stays with the same mesh keeps what the game has set on it.
static void reshape_colliders(refitting *r) {
    const bool same_parts =
        r->old_count == r->fitted.count && r->source.names_hash == r->binding->source.names_hash;
    for (uint32_t i = 0; i < r->fitted.count; i++) {
        const km_collider collider = r->colliders.items[i];
        const km_collider_def *fitted = &r->fitted.items[i].def;
        km_collider_def def = *fitted;
        if (same_parts)
            km_collider_get_def(r->scene->world, collider, &def, NULL);
        def.shape = fitted->shape;
        def.has_inside = fitted->has_inside;
        def.offset = fitted->offset;
        def.rotation = fitted->rotation;
        refit_gravity(&def.gravity, &fitted->gravity);
        def.user = km_collider_get_user(r->scene->world, collider);
        km_refit_collider(r->scene->world, collider, &def);
        km_record_explanation(r->scene, collider, &r->fitted.items[i]);
    }
    destroy_colliders_from(r, r->fitted.count);
    r->binding->source = r->source;
    r->binding->stretch = r->source.stretch;
}

static km_status refit(refitting *r, km_body_type type) {
    km_world *world = r->scene->world;
    KM_TRY(fit_again(r, type));
    KM_TRY(list_old_colliders(r, type));
    if (add_missing_colliders(r) != KM_OK) {
        destroy_colliders_from(r, r->old_count);
        return r->error.status;
    }
    km_follow_at_once(r->scene, r->binding);
    reshape_colliders(r);
    KM_TRY(km_body_set_type(world, r->binding->body, type, &r->error));
    return km_set_fitted_mass(r->scene, r->binding, &r->markup, &r->moments, &r->error);
}

static km_status refit_as(km_scene *scene, km_body_binding *binding, km_body_type type,
                          km_error *error) {
    refitting r = {.scene = scene, .binding = binding};
    const km_status status = refit(&r, type);
    if (status != KM_OK && error) {
        *error = r.error;
        km_add_context(error, "%s", km_label_of(scene_object(scene, binding->object)).text);
    }
    km_release_fitted_colliders(&r.fitted, &scene->allocator);
    km_free(&scene->allocator, r.colliders.items);
    KM_VALIDATE(km_validate_small_scene(scene));
    return status;
}

km_status km_scene_refit_body(km_scene *scene, km_body body, km_error *error) {
    km_body_binding *binding;
    KM_TRY(find_binding(scene, body, &binding, error));
    return refit_as(scene, binding, world_body(scene->world, handle_index(body.id))->type, error);
}

// Whether the scene gave the body a collider that a body of this type cannot have.
static bool has_unsuitable_fit(const km_scene *scene, km_body body, km_body_type type) {
    const km_world *world = scene->world;
    KM_EACH_COLLIDER (index, world, world_body(world, handle_index(body.id)))
        if (scene_made_collider(scene, collider_handle(world, index)) &&
            km_check_shape_for_type(world_collider(world, index)->shape, type, NULL) != KM_OK)
            return true;
    return false;
}

km_status km_scene_set_body_type(km_scene *scene, km_body body, km_body_type type,
                                 km_error *error) {
    km_body_binding *binding;
    KM_TRY(find_binding(scene, body, &binding, error));
    return has_unsuitable_fit(scene, body, type)
               ? refit_as(scene, binding, type, error)
               : km_body_set_type(scene->world, body, type, error);
}
