// Markup's defaults, and its directions in the world's axes.
#include "scene/markup/markup.h"

#include "base/affine.h"
#include "dynamics/world.h"

void km_free_markup_lists(km_markup_lists *lists, const km_allocator *allocator) {
    km_warnings_free(&lists->faults, allocator);
    km_free(allocator, lists->joints.items);
    *lists = (km_markup_lists){0};
}

km_markup km_markup_default(void) {
    km_collider_def collider = km_collider_def_default(NULL);
    km_gravity_field gravity = km_gravity_field_default();
    gravity.strength = v3_length(km_world_def_default().gravity);
    return (km_markup){.gravity = gravity,
                       .type = KM_MARKUP_AUTO,
                       .collider = KM_MARKUP_AUTO,
                       .stand_in = KM_MARKUP_AUTO,
                       .density = collider.density,
                       .center.x = KM_MARKUP_UNSET,
                       .inertia.x = KM_MARKUP_UNSET,
                       .inertia_axes = QUAT_IDENTITY,
                       .material = collider.material,
                       .filter = collider.filter,
                       .gravity_scale = 1};
}

km_collider_effects km_markup_effects(const km_markup *markup, dmat3 axes) {
    const mat3 unscaled = {v3_from(d3_normalize(axes.x)), v3_from(d3_normalize(axes.y)),
                           v3_from(d3_normalize(axes.z))};
    return (km_collider_effects){
        v3_limit(mat3_apply(&unscaled, markup->surface_velocity), KM_MAX_SPEED),
        markup->one_way ? v3_normalize_or(mat3_apply(&unscaled, markup->one_way_top), unscaled.y)
                        : VEC3_ZERO,
        v3_limit(mat3_apply(&unscaled, markup->flow), KM_MAX_SPEED), markup->fluid};
}

km_velocity km_velocity_in_world(km_velocity local, dmat3 axes) {
    const float sign = dmat3_determinant(axes) < 0 ? -1 : 1;
    const quat rotation = km_rotation_of_axes(axes);
    return (km_velocity){quat_rotate(rotation, v3_scale(local.linear, sign)),
                         quat_rotate(rotation, local.angular)};
}
