// A triangle of a mesh or heightfield, with what contact needs to know about its neighbours.
#ifndef KM_GEOMETRY_FACET_H
#define KM_GEOMETRY_FACET_H

#include "base/math.h"

// How far the surface falls away beyond each edge, seen from the front (the side that the corners
// wind anticlockwise on) and from the back. It is the sine of the fold in 255ths: 0 where the edge
// is flat or hollow and must never push, 255 at a border or a fold of 90° or more.
typedef struct km_folds {
    uint8_t side[2][3];
} km_folds;

enum { KM_FOLD_FULL = 255 };

typedef struct km_facet {
    vec3 corners[3];
    km_folds folds;
    uint32_t index; // for km_surface_facet
} km_facet;

typedef void km_facet_visitor(void *context, const km_facet *facet);

// From the cosine of the angle that the surface falls away by. Under 5° counts as flat.
static inline uint8_t fold_from_cosine(float cosine) {
    const float cosine_of_5_degrees = 0.9961948f;
    if (cosine > cosine_of_5_degrees)
        return 0;
    return cosine <= 0 ? KM_FOLD_FULL : (uint8_t)(254.5f * sqrtf(1 - cosine * cosine) + 1);
}

static inline bool facet_edge_is_active(const km_facet *facet, int edge) {
    return facet->folds.side[0][edge] || facet->folds.side[1][edge];
}

static inline aabb triangle_bounds(const vec3 corners[3]) {
    return aabb_include(aabb_include((aabb){corners[0], corners[0]}, corners[1]), corners[2]);
}

// Twice the area, along the front normal.
static inline vec3 triangle_area_vector(const vec3 corners[3]) {
    return v3_cross(v3_sub(corners[1], corners[0]), v3_sub(corners[2], corners[0]));
}

// The fraction of the way from `from` along `along` that is nearest to the origin.
static inline float nearest_fraction(vec3 from, vec3 along) {
    return clampf(-v3_dot(from, along) / maxf(v3_length_sq(along), 1e-30f), 0, 1);
}

// `inside` says whether the point is over the face, not beyond an edge.
vec3 km_nearest_on_triangle(const vec3 corners[3], vec3 point, bool *inside);

#endif
