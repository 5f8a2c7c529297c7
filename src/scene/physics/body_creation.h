// Making one body from its object's markup and fitted colliders.
#ifndef KM_SCENE_PHYSICS_BODY_CREATION_H
#define KM_SCENE_PHYSICS_BODY_CREATION_H

#include "scene/physics/body_parts.h"

// Makes the body of one instance of an object, and binds it. The object's `bodies` must be
// allocated, and `error` must not be NULL. KM_INVALID_ARGUMENT means that it cannot be a body.
km_status km_make_body(km_scene *scene, uint32_t object, uint32_t instance, const km_markup *markup,
                       km_error *error);

// The same for a bone, with one collider that has been fitted in its body's
// space. The body takes its own reference to the shape.
km_status km_make_limb_body(km_scene *scene, uint32_t object, const km_markup *markup,
                            const km_fit *limb, km_error *error);

// Gives a body, if it is dynamic, the mass properties that km_make_body would with these moments.
km_status km_set_fitted_mass(km_scene *scene, const km_body_binding *binding,
                             const km_markup *markup, const km_moments *moments, km_error *error);

// Notes why a collider has its shape. The scene's `explanations` must reach to its index.
void km_record_explanation(km_scene *scene, km_collider collider, const km_fitted_collider *fitted);

#endif
