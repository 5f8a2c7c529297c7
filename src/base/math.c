// Trigonometry and conversions between rotations, by series, since the C library's results differ
// between platforms.
#include "base/math.h"

#include "base/hot.h"

void km_sincos(double angle, double *sine, double *cosine) {
    double quarters = floor(angle * (2 / KM_PI) + 0.5);
    double x = angle - quarters * (KM_PI / 2);
    double xx = x * x;

    // Taylor series, good to 1e-11 within ±π/4.
    double s = 1 - xx * (1.0 / 110);
    s = 1 - xx * (1.0 / 72) * s;
    s = 1 - xx * (1.0 / 42) * s;
    s = 1 - xx * (1.0 / 20) * s;
    s = x * (1 - xx * (1.0 / 6) * s);
    double c = 1 - xx * (1.0 / 132);
    c = 1 - xx * (1.0 / 90) * c;
    c = 1 - xx * (1.0 / 56) * c;
    c = 1 - xx * (1.0 / 30) * c;
    c = 1 - xx * (1.0 / 12) * c;
    c = 1 - xx * 0.5 * c;

    int quadrant = isfinite(quarters) ? (int)(quarters - 4 * floor(quarters * 0.25)) : 0;
    const double by_quadrant[4] = {s, c, -s, -c};
    *sine = by_quadrant[quadrant];
    *cosine = by_quadrant[(quadrant + 1) % 4];
}

quat km_quat_from_rotation_vector(vec3 v) {
    float angle_sq = v3_length_sq(v);
    if (angle_sq < 0.09f) { // under 0.3 radians, a short Taylor series is enough
        float s = 0.5f - angle_sq * (1.0f / 48 - angle_sq * (1.0f / 3840));
        float c = 1 - angle_sq * (1.0f / 8 - angle_sq * (1.0f / 384));
        return (quat){v.x * s, v.y * s, v.z * s, c};
    }
    float angle = sqrtf(angle_sq);
    double sine, cosine;
    km_sincos(0.5 * angle, &sine, &cosine);
    float s = (float)sine / angle;
    return (quat){v.x * s, v.y * s, v.z * s, (float)cosine};
}

vec3 km_rotation_vector_of(quat q) {
    // Half-angle formulas give the tangent of a quarter, an eighth or a sixteenth of the angle,
    // whichever is small enough for the series of the arctangent.
    double sine = v3_length(quat_vector(q)), tangent = sine / (1 + fabsf(q.w)), parts = 4;
    for (int i = 0; i < 2 && tangent > 0.1; i++) {
        tangent /= 1 + sqrt(1 + tangent * tangent);
        parts *= 2;
    }
    double tt = tangent * tangent;
    double angle =
        parts * tangent * (1 - tt * (1.0 / 3 - tt * (1.0 / 5 - tt * (1.0 / 7 - tt * (1.0 / 9)))));
    return sine > 0 ? v3_scale(quat_vector(q), (float)((q.w < 0 ? -angle : angle) / sine))
                    : VEC3_ZERO;
}

quat km_quat_from_mat3(mat3 m) {
    // Shepperd's method. Each form is the quaternion times one of its components, so take a form
    // whose component is far from zero.
    float trace = m.x.x + m.y.y + m.z.z;
    quat q;
    if (trace > 0)
        q = (quat){m.y.z - m.z.y, m.z.x - m.x.z, m.x.y - m.y.x, 1 + trace};
    else if (m.x.x >= m.y.y && m.x.x >= m.z.z)
        q = (quat){1 + 2 * m.x.x - trace, m.x.y + m.y.x, m.x.z + m.z.x, m.y.z - m.z.y};
    else if (m.y.y >= m.z.z)
        q = (quat){m.x.y + m.y.x, 1 + 2 * m.y.y - trace, m.y.z + m.z.y, m.z.x - m.x.z};
    else
        q = (quat){m.x.z + m.z.x, m.y.z + m.z.y, 1 + 2 * m.z.z - trace, m.x.y - m.y.x};
    return quat_normalize(q);
}

quat km_quat_nlerp(quat a, quat b, float t) {
    float from_a = quat_dot(a, b) < 0 ? t - 1 : 1 - t;
    return quat_normalize((quat){a.x * from_a + b.x * t, a.y * from_a + b.y * t,
                                 a.z * from_a + b.z * t, a.w * from_a + b.w * t});
}

quat km_quat_slerp(quat a, quat b, float t) {
    const vec3 whole = km_rotation_vector_of(quat_mul(quat_inverse(a), b));
    return quat_normalize(quat_mul(a, km_quat_from_rotation_vector(v3_scale(whole, t))));
}
