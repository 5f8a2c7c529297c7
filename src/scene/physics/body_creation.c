// Creates a fitted body in the world, gives it its mass, and binds it to its object.
#include "scene/physics/body_creation.h"

#include "base/tuning.h"
#include "scene/physics/following.h"

// Gives a body the mass properties of its meshes, with the markup's own over them, and then its
// velocity, which moving its centre changes.
static km_status set_mass(km_scene *scene, const km_body_binding *binding, const km_markup *markup,
                          const km_moments *moments, km_velocity velocity, km_error *error) {
    km_mass mass;
    KM_TRY(km_body_get_mass(scene->world, binding->body, &mass, error));
    if (moments->mass > 0) {
        double total = markup->mass > 0 ? markup->mass : moments->mass;
        km_moments scaled = {0};
        km_moments_add(&scaled, moments, clampd(total, KM_MIN_MASS, KM_MAX_MASS) / moments->mass);
        mass = km_moments_to_mass(&scaled);
    }
    if (markup->center.x != KM_MARKUP_UNSET)
        mass.center = v3_from(dmat3_apply(binding->stretch, d3_from(markup->center)));
    if (markup->inertia.x != KM_MARKUP_UNSET) {
        mass.moments = markup->inertia;
        mass.axes = dmat3_determinant(binding->stretch) < 0
                        ? quat_mul(km_rotation_of_axes(binding->stretch), markup->inertia_axes)
                        : markup->inertia_axes;
    }
    // Overlapping or self-crossing meshes can add up to no real solid; the body then keeps the mass
    // that its colliders give it.
    const km_status status = km_body_set_mass(scene->world, binding->body, &mass, NULL);
    if (status != KM_OK)
        return status == KM_OUT_OF_MEMORY ? KM_NO_MEMORY(error, "body: mass") : KM_OK;
    return km_body_set_velocity(scene->world, binding->body, velocity, error);
}

km_status km_set_fitted_mass(km_scene *scene, const km_body_binding *binding,
                             const km_markup *markup, const km_moments *moments, km_error *error) {
    km_body_def def = km_body_def_default();
    KM_TRY(km_body_get_def(scene->world, binding->body, &def, error));
    return def.type == KM_DYNAMIC ? set_mass(scene, binding, markup, moments, def.velocity, error)
                                  : KM_OK;
}

void km_record_explanation(km_scene *scene, km_collider collider,
                           const km_fitted_collider *fitted) {
    scene->explanations.items[handle_index(collider.id)] = (km_explanation){
        collider, fitted->reason, fitted->fit_number, fitted->fit_size, fitted->def.shape->hash};
}

// Records a new body's binding, and the reason for each of its colliders.
static km_status bind_body(km_scene *scene, km_body_binding binding,
                           const km_fitted_colliders *fitted, km_error *error) {
    km_collider collider = km_body_get_first_collider(scene->world, binding.body);
    for (uint32_t i = 0; i < fitted->count;
         i++, collider = km_collider_get_next(scene->world, collider)) {
        if (!KM_EXTEND(&scene->allocator, scene->explanations, handle_index(collider.id) + 1))
            return KM_NO_MEMORY(error, "body");
        km_record_explanation(scene, collider, &fitted->items[i]);
    }
    uint32_t index = handle_index(binding.body.id);
    if (!KM_EXTEND(&scene->allocator, scene->body_bindings, index + 1) ||
        !KM_RESERVE(&scene->allocator, scene->dirty_bindings, scene->body_bindings.count))
        return KM_NO_MEMORY(error, "body");
    KM_ASSERT(binding.instance < object_instance_count(scene_object(scene, binding.object)));
    binding.listed = scene->body_bindings.items[index].listed;
    scene->body_bindings.items[index] = binding;
    scene_object(scene, binding.object)->bodies[binding.instance] = binding.body;
    scene->body_count++;
    return KM_OK;
}

static km_status create_body(km_scene *scene, km_body_def def, const km_fitted_colliders *fitted,
                             km_body *body, km_error *error) {
    km_collider_def *colliders = KM_ALLOCATE(&scene->allocator, km_collider_def, fitted->count);
    if (!colliders)
        return KM_NO_MEMORY(error, "colliders");
    for (uint32_t i = 0; i < fitted->count; i++)
        colliders[i] = fitted->items[i].def;
    def.colliders = colliders;
    def.collider_count = fitted->count;
    km_status status = km_body_create(scene->world, &def, body, error);
    km_free(&scene->allocator, colliders);
    return status;
}

// Keeps a kinematic body from colliding with the dynamic body that carries it, which it would
// otherwise push along without end.
static km_status spare_carrier(km_scene *scene, const km_body_binding *binding, km_error *error) {
    const km_body carrier = km_carrier_of(scene, binding->object);
    return carrier.id
               ? km_body_set_pair_collides(scene->world, binding->body, carrier, false, error)
               : KM_OK;
}

static km_body_def def_from_markup(const km_object_record *object, uint32_t instance,
                                   const km_markup *markup, km_pose pose) {
    km_body_def def = km_body_def_default();
    def.pose = pose;
    def.type = markup_type(markup);
    def.velocity = markup->velocity;
    if (markup->local_velocity)
        def.velocity =
            km_velocity_in_world(def.velocity, instance_world_transform(object, instance).linear);
    def.mass = markup->mass;
    def.damping = markup->damping;
    def.gravity_scale = markup->gravity_scale;
    def.locks = markup->position_locks * KM_LOCK_X | markup->rotation_locks * KM_LOCK_TURN_X;
    def.bullet = markup->bullet;
    def.user = object->user;
    return def;
}

// Creates and binds a body. A kinematic limb gets its mass too, since it may go limp.
static km_status make_fitted_body(km_scene *scene, uint32_t object, uint32_t instance,
                                  const km_markup *markup, const km_body_fit *fit, bool is_limb,
                                  km_error *error) {
    const km_body_def def =
        def_from_markup(scene_object(scene, object), instance, markup, fit->pose);
    km_body_binding binding = {.object = object,
                               .instance = instance,
                               .stretch = fit->source.stretch,
                               .source = fit->source};
    KM_TRY(create_body(scene, def, &fit->colliders, &binding.body, error));
    km_status status = KM_OK;
    if (def.type == KM_DYNAMIC || (is_limb && def.type == KM_KINEMATIC))
        status = set_mass(scene, &binding, markup, &fit->moments, def.velocity, error);
    if (status == KM_OK && def.type == KM_KINEMATIC)
        status = spare_carrier(scene, &binding, error);
    if (status == KM_OK)
        status = bind_body(scene, binding, &fit->colliders, error);
    if (status != KM_OK)
        km_body_destroy(scene->world, binding.body, NULL);
    return status;
}

km_status km_make_body(km_scene *scene, uint32_t object, uint32_t instance, const km_markup *markup,
                       km_error *error) {
    km_body_fit fit = {0};
    km_status status = km_fit_body(scene, object, instance, markup, &fit, error);
    if (status == KM_OK)
        status = make_fitted_body(scene, object, instance, markup, &fit, false, error);
    km_release_fitted_colliders(&fit.colliders, &scene->allocator);
    return status;
}

km_status km_make_limb_body(km_scene *scene, uint32_t object, const km_markup *markup,
                            const km_fit *limb, km_error *error) {
    km_body_fit fit = {0};
    km_status status = km_fit_limb_body(scene, object, markup, limb, &fit, error);
    if (status == KM_OK)
        status = make_fitted_body(scene, object, 0, markup, &fit, true, error);
    km_release_fitted_colliders(&fit.colliders, &scene->allocator);
    return status;
}
