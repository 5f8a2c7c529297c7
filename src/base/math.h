// Single-precision vectors, quaternions, matrices and axis-aligned boxes. They use only +, -, ×, ÷
// and square roots, in a fixed order, so that every target gives the same bits.
#ifndef KM_BASE_MATH_H
#define KM_BASE_MATH_H

#include "kinemesh/base.h"

#include <float.h>
#include <math.h>
#include <string.h>

#define KM_PI 3.14159265358979323846
#define KM_NONE UINT32_MAX // an index that refers to nothing

typedef km_vec3 vec3;
typedef km_quat quat;

// A 3 × 3 matrix, by columns: where the X, Y and Z axes end up.
typedef struct mat3 {
    vec3 x, y, z;
} mat3;

typedef struct aabb {
    vec3 min, max;
} aabb;

typedef struct km_bounding_sphere {
    vec3 center;
    float radius;
} km_bounding_sphere;

#define VEC3_ZERO ((vec3){0, 0, 0})
#define QUAT_IDENTITY ((quat){0, 0, 0, 1})
#define MAT3_IDENTITY ((mat3){{1, 0, 0}, {0, 1, 0}, {0, 0, 1}})
#define AABB_EMPTY ((aabb){{FLT_MAX, FLT_MAX, FLT_MAX}, {-FLT_MAX, -FLT_MAX, -FLT_MAX}})

// The sine and cosine of an angle in radians. Unlike the C library's, they are the same on every
// platform.
void km_sincos(double angle, double *sine, double *cosine);

// The rotation by |v| radians about v.
quat km_quat_from_rotation_vector(vec3 v);

// A rotation's axis times its angle in radians, the shorter way round.
vec3 km_rotation_vector_of(quat q);

// The quaternion of a matrix, which must be a rotation.
quat km_quat_from_mat3(mat3 m);

// Normalised linear interpolation from a to b, the shorter way round. Its speed is nearly constant
// over the rotation of one step.
quat km_quat_nlerp(quat a, quat b, float t);
// The same at a constant rate.
quat km_quat_slerp(quat a, quat b, float t);

static inline float minf(float a, float b) { return a < b ? a : b; }
static inline float maxf(float a, float b) { return a > b ? a : b; }
static inline float clampf(float x, float low, float high) { return minf(maxf(x, low), high); }
static inline float squaref(float x) { return x * x; }
static inline uint32_t float_bits(float x) {
    uint32_t bits;
    memcpy(&bits, &x, sizeof(bits));
    return bits;
}

static inline float float_of_bits(uint32_t bits) {
    float x;
    memcpy(&x, &bits, sizeof(x));
    return x;
}

static inline uint32_t minu(uint32_t a, uint32_t b) { return a < b ? a : b; }
static inline uint32_t maxu(uint32_t a, uint32_t b) { return a > b ? a : b; }

static inline uint32_t count_bits(uint32_t x) {
    x -= x >> 1 & 0x55555555u;
    x = (x & 0x33333333u) + (x >> 2 & 0x33333333u);
    return ((x + (x >> 4)) & 0x0F0F0F0Fu) * 0x01010101u >> 24;
}

static inline vec3 v3(float x, float y, float z) { return (vec3){x, y, z}; }
static inline vec3 v3_splat(float s) { return (vec3){s, s, s}; }
static inline vec3 v3_add(vec3 a, vec3 b) { return v3(a.x + b.x, a.y + b.y, a.z + b.z); }
static inline vec3 v3_sub(vec3 a, vec3 b) { return v3(a.x - b.x, a.y - b.y, a.z - b.z); }
static inline vec3 v3_mul(vec3 a, vec3 b) { return v3(a.x * b.x, a.y * b.y, a.z * b.z); }
static inline vec3 v3_scale(vec3 a, float s) { return v3(a.x * s, a.y * s, a.z * s); }
static inline vec3 v3_neg(vec3 a) { return v3(-a.x, -a.y, -a.z); }
static inline vec3 v3_abs(vec3 a) { return v3(fabsf(a.x), fabsf(a.y), fabsf(a.z)); }
static inline float v3_dot(vec3 a, vec3 b) { return a.x * b.x + a.y * b.y + a.z * b.z; }
static inline float v3_length_sq(vec3 a) { return v3_dot(a, a); }
static inline float v3_length(vec3 a) { return sqrtf(v3_dot(a, a)); }
static inline float v3_largest(vec3 a) { return maxf(a.x, maxf(a.y, a.z)); }
static inline float v3_smallest(vec3 a) { return minf(a.x, minf(a.y, a.z)); }

static inline float v3_at(vec3 a, int axis) {
    if (axis == 0)
        return a.x;
    return axis == 1 ? a.y : a.z;
}

static inline int v3_largest_axis(vec3 a) {
    if (a.x >= a.y && a.x >= a.z)
        return 0;
    return a.y >= a.z ? 1 : 2;
}

// A vector along a coordinate axis.
static inline vec3 v3_axis(int axis, float length) {
    return v3(axis == 0 ? length : 0, axis == 1 ? length : 0, axis == 2 ? length : 0);
}

// Returns a + b s.
static inline vec3 v3_add_scaled(vec3 a, vec3 b, float s) { return v3_add(a, v3_scale(b, s)); }
static inline vec3 v3_lerp(vec3 a, vec3 b, float t) { return v3_add_scaled(a, v3_sub(b, a), t); }

static inline vec3 v3_min(vec3 a, vec3 b) {
    return v3(minf(a.x, b.x), minf(a.y, b.y), minf(a.z, b.z));
}

static inline vec3 v3_max(vec3 a, vec3 b) {
    return v3(maxf(a.x, b.x), maxf(a.y, b.y), maxf(a.z, b.z));
}

static inline vec3 v3_cross(vec3 a, vec3 b) {
    return v3(a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x);
}

// The unit vector along `a`, or `fallback` if `a` is too short to have a direction.
static inline vec3 v3_normalize_or(vec3 a, vec3 fallback) {
    float length_sq = v3_length_sq(a);
    return length_sq > 1e-30f ? v3_scale(a, 1 / sqrtf(length_sq)) : fallback;
}

// Finds two unit vectors that make (u, v, n) right-handed, by the branchless form of Duff et al.
static inline void v3_basis(vec3 n, vec3 *u, vec3 *v) {
    float sign = n.z < 0 ? -1.0f : 1.0f;
    float a = -1 / (sign + n.z);
    float b = n.x * n.y * a;
    *u = v3(1 + sign * n.x * n.x * a, sign * b, -sign * n.x);
    *v = v3(b, sign + n.y * n.y * a, -n.y);
}

static inline vec3 quat_vector(quat q) { return v3(q.x, q.y, q.z); }
static inline quat quat_inverse(quat q) { return (quat){-q.x, -q.y, -q.z, q.w}; }
static inline float quat_dot(quat a, quat b) {
    return a.x * b.x + a.y * b.y + a.z * b.z + a.w * b.w;
}

// The rotation that applies b, then a.
static inline quat quat_mul(quat a, quat b) {
    return (quat){a.w * b.x + a.x * b.w + a.y * b.z - a.z * b.y,
                  a.w * b.y + a.y * b.w + a.z * b.x - a.x * b.z,
                  a.w * b.z + a.z * b.w + a.x * b.y - a.y * b.x,
                  a.w * b.w - a.x * b.x - a.y * b.y - a.z * b.z};
}

static inline quat quat_normalize(quat q) {
    float s = 1 / sqrtf(quat_dot(q, q));
    return (quat){q.x * s, q.y * s, q.z * s, q.w * s};
}

static inline vec3 quat_rotate(quat q, vec3 v) {
    vec3 t = v3_scale(v3_cross(quat_vector(q), v), 2);
    return v3_add(v3_add_scaled(v, t, q.w), v3_cross(quat_vector(q), t));
}

static inline vec3 quat_unrotate(quat q, vec3 v) { return quat_rotate(quat_inverse(q), v); }

static inline mat3 mat3_from_quat(quat q) {
    float xx = q.x * q.x, yy = q.y * q.y, zz = q.z * q.z;
    float xy = q.x * q.y, xz = q.x * q.z, yz = q.y * q.z;
    float wx = q.w * q.x, wy = q.w * q.y, wz = q.w * q.z;
    return (mat3){{1 - 2 * (yy + zz), 2 * (xy + wz), 2 * (xz - wy)},
                  {2 * (xy - wz), 1 - 2 * (xx + zz), 2 * (yz + wx)},
                  {2 * (xz + wy), 2 * (yz - wx), 1 - 2 * (xx + yy)}};
}

static inline vec3 mat3_apply(const mat3 *m, vec3 v) {
    return v3_add_scaled(v3_add_scaled(v3_scale(m->x, v.x), m->y, v.y), m->z, v.z);
}

// Multiplies by the transpose, which undoes a rotation.
static inline vec3 mat3_apply_transpose(const mat3 *m, vec3 v) {
    return v3(v3_dot(m->x, v), v3_dot(m->y, v), v3_dot(m->z, v));
}

static inline mat3 mat3_abs(const mat3 *m) {
    return (mat3){v3_abs(m->x), v3_abs(m->y), v3_abs(m->z)};
}

static inline aabb aabb_around(vec3 center, vec3 half) {
    return (aabb){v3_sub(center, half), v3_add(center, half)};
}

static inline vec3 aabb_center(aabb a) { return v3_scale(v3_add(a.min, a.max), 0.5f); }
static inline vec3 aabb_size(aabb a) { return v3_sub(a.max, a.min); }
static inline aabb aabb_include(aabb a, vec3 p) {
    return (aabb){v3_min(a.min, p), v3_max(a.max, p)};
}
static inline aabb aabb_of_points(const vec3 *points, uint32_t count) {
    aabb bounds = AABB_EMPTY;
    for (uint32_t i = 0; i < count; i++)
        bounds = aabb_include(bounds, points[i]);
    return bounds;
}
static inline aabb aabb_union(aabb a, aabb b) {
    return (aabb){v3_min(a.min, b.min), v3_max(a.max, b.max)};
}
static inline aabb aabb_pad(aabb a, float by) {
    return (aabb){v3_sub(a.min, v3_splat(by)), v3_add(a.max, v3_splat(by))};
}

static inline aabb aabb_scale(aabb a, float s) {
    return (aabb){v3_scale(a.min, s), v3_scale(a.max, s)};
}

// The bounds of a box swept along a translation.
static inline aabb aabb_sweep(aabb a, vec3 by) {
    return (aabb){v3_add(a.min, v3_min(by, VEC3_ZERO)), v3_add(a.max, v3_max(by, VEC3_ZERO))};
}

// The bounds of a box rotated about the origin.
static inline aabb aabb_rotate(aabb a, const mat3 *rotation) {
    mat3 magnitudes = mat3_abs(rotation);
    return aabb_around(mat3_apply(rotation, aabb_center(a)),
                       mat3_apply(&magnitudes, v3_scale(aabb_size(a), 0.5f)));
}

// Half a box's surface area, which is all that comparisons need.
static inline float aabb_area(aabb a) {
    vec3 size = aabb_size(a);
    return size.x * size.y + size.y * size.z + size.z * size.x;
}

static inline bool aabb_overlaps(aabb a, aabb b) {
    return a.min.x <= b.max.x && b.min.x <= a.max.x && a.min.y <= b.max.y && b.min.y <= a.max.y &&
           a.min.z <= b.max.z && b.min.z <= a.max.z;
}

static inline bool aabb_contains(aabb outer, aabb inner) {
    return outer.min.x <= inner.min.x && outer.min.y <= inner.min.y && outer.min.z <= inner.min.z &&
           inner.max.x <= outer.max.x && inner.max.y <= outer.max.y && inner.max.z <= outer.max.z;
}

static inline bool aabb_equals(aabb a, aabb b) {
    return aabb_contains(a, b) && aabb_contains(b, a);
}

#endif
