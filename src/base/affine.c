// The QR decomposition and the inverse of affine transforms.
#include "base/affine.h"

#include "base/tuning.h"

bool km_split_rotation(dmat3 linear, quat *rotation, dmat3 *stretch) {
    double determinant = dmat3_determinant(linear);
    double max_determinant = d3_length(linear.x) * d3_length(linear.y) * d3_length(linear.z);
    if (!(fabs(determinant) > KM_SINGULAR_TRANSFORM_RATIO * max_determinant &&
          max_determinant < 1e100 && max_determinant > 1e-100))
        return false;

    // Gram-Schmidt. Any one axis can take the mirroring, and the axis that points most backwards
    // leaves the smallest rotation.
    dvec3 x = d3_normalize(linear.x), y = d3_normalize(linear.y), z = d3_normalize(linear.z);
    if (determinant < 0 && x.x <= y.y && x.x <= z.z)
        x = d3_scale(x, -1);
    else if (determinant < 0 && y.y <= z.z)
        y = d3_scale(y, -1);
    y = d3_normalize(d3_add_scaled(y, x, -d3_dot(x, y)));
    z = d3_cross(x, y);

    *rotation = km_quat_from_dmat3((dmat3){x, y, z});
    *stretch = (dmat3){{d3_dot(x, linear.x), 0, 0},
                       {d3_dot(x, linear.y), d3_dot(y, linear.y), 0},
                       {d3_dot(x, linear.z), d3_dot(y, linear.z), d3_dot(z, linear.z)}};
    return true;
}

bool km_affine_inverse(const affine *a, affine *inverse) {
    dmat3 m = a->linear;
    double determinant = dmat3_determinant(m);
    if (!(fabs(determinant) > 1e-150 && fabs(determinant) < 1e150))
        return false;
    dmat3 rows = {d3_cross(m.y, m.z), d3_cross(m.z, m.x), d3_cross(m.x, m.y)};
    inverse->linear = dmat3_add_scaled(DMAT3_ZERO, dmat3_transpose(rows), 1 / determinant);
    inverse->translation = d3_scale(dmat3_apply(inverse->linear, a->translation), -1);
    return true;
}

quat km_rotation_of_axes(dmat3 axes) {
    const double sign = dmat3_determinant(axes) < 0 ? -1 : 1;
    quat rotation;
    dmat3 stretch;
    return km_split_rotation(dmat3_mul(axes, dmat3_diagonal(d3(sign, sign, sign))), &rotation,
                             &stretch)
               ? rotation
               : QUAT_IDENTITY;
}
