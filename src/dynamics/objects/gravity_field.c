// Gravity fields. Each kind but the directional one pulls towards the nearest point of its source.
#include "dynamics/objects/gravity_field.h"

km_status km_check_gravity_field(km_gravity_field *f, km_error *error) {
    if (f->kind == KM_GRAVITY_NONE)
        return KM_OK;
    KM_TRY(km_check_range(f->kind, 0, KM_GRAVITY_SHAPED, "gravity: kind", error));
    KM_TRY(
        km_check_range(f->strength, -KM_MAX_GRAVITY, KM_MAX_GRAVITY, "gravity: strength", error));
    KM_TRY(km_check_range(f->unit_distance, 0, KM_MAX_SIZE, "gravity: unit_distance", error));
    KM_TRY(km_check_vector(f->offset, KM_MAX_SIZE, "gravity: offset", error));
    KM_TRY(km_check_rotation(&f->rotation, "gravity: rotation", error));
    KM_TRY(km_check_vector(f->direction, KM_MAX_SIZE, "gravity: direction", error));
    for (int axis = 0; axis < 3; axis++)
        KM_TRY(km_check_range(v3_at(f->size, axis), 0, KM_MAX_SIZE, "gravity: size", error));
    KM_TRY(km_check_range(f->radius, 0, KM_MAX_SIZE, "gravity: radius", error));
    KM_TRY(km_check_range(f->rounding, 0, KM_MAX_SIZE, "gravity: rounding", error));
    KM_TRY(km_check_range(f->point_count, f->kind == KM_GRAVITY_LINE ? 2 : 0, KM_MAX_GRAVITY_POINTS,
                          "gravity: point_count", error));
    for (uint32_t i = 0; i < f->point_count; i++)
        KM_TRY(km_check_vector(f->points[i], KM_MAX_SIZE, "gravity: points", error));
    return KM_OK;
}

// Each of these gives the vector from a point to the nearest point of a source.

static vec3 to_ball(vec3 point, float radius) { return v3_sub(v3_limit(point, radius), point); }

static vec3 to_disc(vec3 point, float radius) {
    return v3_sub(v3_limit(v3(point.x, 0, point.z), radius), point);
}

// On the circle's axis all of it is equally near, and its pulls across the axis cancel.
static vec3 to_circle(vec3 point, float radius) {
    return v3_sub(v3_scale(v3_normalize_or(v3(point.x, 0, point.z), VEC3_ZERO), radius), point);
}

static vec3 to_line(vec3 point, const vec3 *points, uint32_t count) {
    vec3 nearest = v3_sub(points[0], point);
    for (uint32_t i = 1; i < count; i++) {
        const vec3 start = v3_sub(points[i - 1], point), along = v3_sub(points[i], points[i - 1]);
        const float t = -v3_dot(start, along) / maxf(v3_length_sq(along), FLT_MIN);
        const vec3 way = v3_add_scaled(start, along, clampf(t, 0, 1));
        nearest = v3_length_sq(way) < v3_length_sq(nearest) ? way : nearest;
    }
    return nearest;
}

static vec3 to_solid(vec3 point, const km_gravity_field *f) {
    const vec3 half = v3_scale(f->size, 0.5f);
    const vec3 from_box = v3_sub(point, v3_min(v3_max(point, v3_neg(half)), half));
    return to_ball(v3_neg(to_disc(from_box, f->radius)), f->rounding);
}

static vec3 to_source(vec3 point, const km_gravity_field *f) {
    switch (f->kind) {
    case KM_GRAVITY_DISC:
        return to_disc(point, f->radius);
    case KM_GRAVITY_TORUS:
        return to_circle(point, f->radius);
    case KM_GRAVITY_LINE:
        return to_line(point, f->points, f->point_count);
    case KM_GRAVITY_SHAPED:
        return to_solid(point, f);
    default:
        return v3_neg(point);
    }
}

vec3 km_gravity_field_at(const km_gravity_field *f, vec3 point) {
    const bool uniform = f->kind == KM_GRAVITY_DIRECTIONAL;
    const vec3 way =
        uniform ? f->direction : to_source(quat_unrotate(f->rotation, v3_sub(point, f->offset)), f);
    float strength = f->strength;
    if (!uniform && f->unit_distance > 0)
        strength *= squaref(f->unit_distance) / maxf(v3_length_sq(way), squaref(KM_MIN_SIZE));
    return v3_scale(quat_rotate(f->rotation, v3_normalize_or(way, VEC3_ZERO)),
                    clampf(strength, -KM_MAX_GRAVITY, KM_MAX_GRAVITY));
}
