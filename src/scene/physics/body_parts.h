// Fitting one body's colliders to the meshes at and under its object.
#ifndef KM_SCENE_PHYSICS_BODY_PARTS_H
#define KM_SCENE_PHYSICS_BODY_PARTS_H

#include "scene/scene.h"

typedef struct km_fitted_collider {
    km_collider_def def; // holds a reference to its shape
    km_reason reason;
    uint32_t fit_number, fit_size; // see km_explanation
} km_fitted_collider;

typedef KM_ARRAY(km_fitted_collider) km_fitted_colliders;

// All that fitting gives for one body. It starts out zeroed.
typedef struct km_body_fit {
    km_pose pose;
    km_fit_source source;
    km_fitted_colliders colliders;
    km_moments moments;
} km_body_fit;

// km_split_rotation, with the message for an object that is scaled flat.
km_status km_split_object_axes(dmat3 axes, quat *rotation, dmat3 *stretch, km_error *error);

// Whether two stretches differ by no more than rounding.
bool km_stretches_agree(dmat3 a, dmat3 b);

// Fits one instance of an object. Release the colliders whatever it returns. `error` must not be
// NULL.
km_status km_fit_body(km_scene *scene, uint32_t object, uint32_t instance, const km_markup *markup,
                      km_body_fit *fit, km_error *error);

// The same for a bone, whose one collider has been fitted in its body's space already. It takes its
// own reference to the shape.
km_status km_fit_limb_body(km_scene *scene, uint32_t object, const km_markup *markup,
                           const km_fit *limb, km_body_fit *fit, km_error *error);

// Fits one instance of an object as km_fit_body would if the instance had `source->stretch`, and
// fills in the rest of `source`. It gives no warning. Release the colliders
// whatever it returns. `moments` may be NULL, and `error` must not be.
km_status km_fit_instance(km_scene *scene, uint32_t object, uint32_t instance,
                          const km_markup *markup, km_fit_source *source,
                          km_fitted_colliders *colliders, km_moments *moments, km_error *error);

// Releases their shapes, and frees and zeroes the array.
void km_release_fitted_colliders(km_fitted_colliders *colliders, const km_allocator *allocator);

#endif
