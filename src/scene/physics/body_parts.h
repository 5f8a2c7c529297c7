// Assembling one body from the meshes at and under its object.
#ifndef KM_SCENE_PHYSICS_BODY_PARTS_H
#define KM_SCENE_PHYSICS_BODY_PARTS_H

#include "scene/scene.h"

typedef struct km_fitted_collider {
    km_collider_def def; // holds a reference to its shape
    km_reason reason;
    uint32_t fit_number, fit_size; // see km_explanation
} km_fitted_collider;

typedef KM_ARRAY(km_fitted_collider) km_fitted_colliders;

// Whether two stretches differ by no more than rounding.
bool km_stretches_agree(dmat3 a, dmat3 b);

// Fits one instance of an object as km_make_body would if the instance had `source->stretch`, and
// fills in the rest of `source`. It makes no body and gives no warning. Release the colliders
// whatever it returns. `moments` may be NULL, and `error` must not be.
km_status km_fit_instance(km_scene *scene, uint32_t object, uint32_t instance,
                          const km_markup *markup, km_fit_source *source,
                          km_fitted_colliders *colliders, km_moments *moments, km_error *error);

// Gives a body, if it is dynamic, the mass properties that km_make_body would with these moments.
km_status km_set_fitted_mass(km_scene *scene, const km_body_binding *binding,
                             const km_markup *markup, const km_moments *moments, km_error *error);

// Notes why a collider has its shape. The scene's `explanations` must reach to its index.
void km_record_explanation(km_scene *scene, km_collider collider, const km_fitted_collider *fitted);

// Releases their shapes, and frees and zeroes the array.
void km_release_fitted_colliders(km_fitted_colliders *colliders, const km_allocator *allocator);

// Makes the body of one instance of an object, and binds it. The object's `bodies` must be
// allocated, and `error` must not be NULL. KM_INVALID_ARGUMENT means that it cannot be a body.
km_status km_make_body(km_scene *scene, uint32_t object, uint32_t instance, const km_markup *markup,
                       km_error *error);

// The same for an object with no instances, with one collider that has been fitted in its body's
// space. The body takes its own reference to the shape.
km_status km_make_body_from_fit(km_scene *scene, uint32_t object, const km_markup *markup,
                                const km_fit *fit, km_error *error);

#endif
