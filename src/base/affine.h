// Affine transforms in double precision, which may scale, shear and mirror.
#ifndef KM_BASE_AFFINE_H
#define KM_BASE_AFFINE_H

#include "base/dmath.h"

typedef struct affine {
    dmat3 linear;
    dvec3 translation;
} affine;

#define AFFINE_IDENTITY ((affine){DMAT3_IDENTITY, DVEC3_ZERO})

// QR decomposition: splits a matrix into `rotation` times `stretch`, an upper triangular matrix
// that holds the scale and shear, with any mirroring as one negative scale. False if the matrix is
// singular or not finite.
bool km_split_rotation(dmat3 linear, quat *rotation, dmat3 *stretch);

// The rotation of scaled axes, or the identity if they have none. A mirror counts as a rotation
// times -1, which carries spins as they are, and directions reversed.
quat km_rotation_of_axes(dmat3 axes);

// Inverts a transform. False if it is singular or not finite.
bool km_affine_inverse(const affine *a, affine *inverse);

static inline dvec3 affine_apply(const affine *a, dvec3 point) {
    return d3_add(dmat3_apply(a->linear, point), a->translation);
}

static inline bool affine_equals(const affine *a, const affine *b) {
    return d3_equals(a->translation, b->translation) && d3_equals(a->linear.x, b->linear.x) &&
           d3_equals(a->linear.y, b->linear.y) && d3_equals(a->linear.z, b->linear.z);
}

// The transform that applies b, then a.
static inline affine affine_mul(const affine *a, const affine *b) {
    return (affine){dmat3_mul(a->linear, b->linear), affine_apply(a, b->translation)};
}

// The transform that applies `stretch`, then the pose.
static inline affine affine_of_pose(km_pose pose, dmat3 stretch) {
    return (affine){dmat3_mul(km_dmat3_from_quat(pose.rotation), stretch), pose.position};
}

static inline affine affine_from_matrix(const km_matrix *matrix) {
    const double *m = matrix->m;
    return (affine){{{m[0], m[1], m[2]}, {m[4], m[5], m[6]}, {m[8], m[9], m[10]}},
                    {m[12], m[13], m[14]}};
}

static inline km_matrix matrix_from_affine(const affine *a) {
    dvec3 x = a->linear.x, y = a->linear.y, z = a->linear.z, t = a->translation;
    return (km_matrix){{x.x, x.y, x.z, 0, y.x, y.y, y.z, 0, z.x, z.y, z.z, 0, t.x, t.y, t.z, 1}};
}

#endif
