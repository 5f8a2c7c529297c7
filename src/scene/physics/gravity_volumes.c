// Fits the source of a gravity field to its object's scale.
#include "scene/physics/gravity_volumes.h"

#include "base/tuning.h"
#include "scene/graph/object_warnings.h"

static bool lengths_agree(double a, double b) {
    return fabs(a - b) <= KM_FIT_UNSCALED_TOLERANCE * maxd(a, b);
}

// Whether a stretch, whose axes are `scale` long, takes a source out of round or out of square.
static bool distorts(const km_gravity_field *field, dmat3 stretch, dvec3 scale) {
    const bool is_solid = field->kind == KM_GRAVITY_SHAPED, has_disc = field->radius > 0,
               has_ball = is_solid && field->rounding > 0;
    const double shear = fabs(stretch.y.x) + fabs(stretch.z.x) + fabs(stretch.z.y);
    return ((has_disc || has_ball) && !lengths_agree(scale.x, scale.z)) ||
           (has_ball && !lengths_agree(scale.x, scale.y)) ||
           ((is_solid || has_disc) && shear > KM_FIT_UNSCALED_TOLERANCE * d3_length(scale));
}

km_gravity_field km_place_gravity(km_scene *scene, const km_object_record *object,
                                  km_gravity_field field, const affine *transform) {
    if (field.kind == KM_GRAVITY_NONE)
        return field;
    dmat3 stretch = DMAT3_IDENTITY;
    km_split_rotation(transform->linear, &field.rotation, &stretch);
    const dvec3 scale = {d3_length(stretch.x), d3_length(stretch.y), d3_length(stretch.z)};
    if (distorts(&field, stretch, scale))
        km_warnings_add(
            &scene->warnings, &scene->allocator, KM_WARNING_COLLIDER_CHANGED,
            "%s: its scale would distort the source of physics.gravity, so that keeps its shape",
            km_label_of(object).text);
    field.offset = v3_from(transform->translation);
    field.direction =
        v3_normalize_or(v3_from(dmat3_apply(stretch, d3_from(field.direction))), VEC3_ZERO);
    field.size = v3_mul(field.size, v3_from(scale));
    field.radius *= (float)((scale.x + scale.z) / 2);
    field.rounding *= (float)((scale.x + scale.y + scale.z) / 3);
    for (uint32_t i = 0; i < field.point_count; i++)
        field.points[i] = v3_from(dmat3_apply(stretch, d3_from(field.points[i])));
    if (field.kind == KM_GRAVITY_LINE && field.point_count == 0) {
        km_warnings_add(
            &scene->warnings, &scene->allocator, KM_WARNING_INVALID_MARKUP,
            "%s: physics.gravity is a line with no points, so it pulls towards its origin",
            km_label_of(object).text);
        field.kind = KM_GRAVITY_POINT;
    }
    return field;
}
