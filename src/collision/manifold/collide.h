// The narrow phase for one pair: two posed shapes in, their contact patches out.
#ifndef KM_COLLISION_MANIFOLD_COLLIDE_H
#define KM_COLLISION_MANIFOLD_COLLIDE_H

#include "collision/manifold/patch.h"

enum { KM_MAX_PATCHES = 8 };

typedef struct km_posed_shape {
    const km_shape *shape;
    km_pose pose;
} km_posed_shape;

// A pair's contact patches, in the world's axes and relative to B's position. Going in, it holds
// the same pair's last result, of which only `axis`, `count` and each patch's normal, triangle and
// `on_face` are read. A new pair starts with `axis` and `count` zero.
typedef struct km_collide_result {
    vec3 axis; // the cached separating axis, from A to B, or zero
    float gap; // with no patches, the shapes are at least this far apart
    uint32_t count;
    km_patch patches[KM_MAX_PATCHES];
} km_collide_result;

// How far beyond touching a collision looks.
typedef struct km_collide_range {
    // Metres beyond the speculative distance up to which a patch keeps its points.
    float reach;
    // Against triangles: the metres up to which the gap is measured while there are no patches.
    float lookout;
    // Against triangles: the fraction of the speculative distance to do without.
    float economy;
    // The fraction of the coplanar tolerance to do without.
    float fineness;
} km_collide_range;

static inline void refine_tolerances(km_tolerances *tolerances, km_collide_range range) {
    tolerances->coplanar_tolerance =
        maxf(tolerances->coplanar_tolerance * (1 - range.fineness), tolerances->precision);
}

// A pair to collide. A is any shape, and B a convex one.
typedef struct km_collision {
    const km_posed_shape *a, *b;
    km_collide_range range;
    km_collide_result result;
} km_collision;

enum { KM_COLLISION_BATCH = 16 };

// Collides up to KM_COLLISION_BATCH pairs. Their searches run side by side, across SIMD lanes.
void km_collide_batch(km_collision *collisions, uint32_t count);

// Collides one pair, keeping the points up to `reach` metres beyond the speculative distance.
void km_collide(const km_posed_shape *a, const km_posed_shape *b, float reach,
                km_collide_result *result);

// Makes the patch of two convexes along a normal that is exact. It may come out empty.
void km_patch_from_axis(km_patch *patch, const km_convex *a, const km_convex *b, vec3 normal,
                        const km_tolerances *tolerances);

// Makes the patch of two convexes from a separation that was searched for, with a face's normal in
// place of the searched one where that serves. It has at least one point.
void km_patch_from_separation(km_patch *patch, const km_convex *a, const km_convex *b,
                              const km_separation *found, const km_tolerances *tolerances);

// How far the face of A that a patch touches rises above the plane through `origin` with the normal
// `up`. A half-space gives FLT_MAX.
float km_contact_face_height(const km_posed_shape *a, vec3 patch_normal, uint32_t triangle,
                             dvec3 origin, vec3 up);

// Whether a pair is convex, and has no closed form.
static inline bool collision_needs_search(const km_shape *a, const km_shape *b) {
    const km_core first = a->traits.core, second = b->traits.core;
    return shape_is_convex(a) && first != KM_CORE_POINT && second != KM_CORE_POINT &&
           !(first == second && (first == KM_CORE_SEGMENT || first == KM_CORE_BOX));
}

// The tolerances of a pair. A surface has no size to go by, so B's size serves for both.
static inline km_tolerances tolerances_between(const km_shape *a, const km_shape *b) {
    float size_a = shape_is_convex(a) ? a->outer_radius : b->outer_radius;
    return tolerances_for(minf(size_a, b->outer_radius), maxf(size_a, b->outer_radius));
}

// A posed convex shape in the world's axes, relative to `origin`.
static inline km_convex convex_of_posed(const km_posed_shape *posed, dvec3 origin) {
    return convex_of(posed->shape, mat3_from_quat(posed->pose.rotation),
                     d3_between(origin, posed->pose.position));
}

// A surface's triangle relative to a point of the surface's space, which keeps its corners precise
// near that point.
static inline km_convex convex_of_surface_triangle(const km_surface_triangle *triangle,
                                                   float convex_radius, dvec3 origin) {
    const vec3 corners[3] = {d3_between(origin, d3_from(triangle->corners[0])),
                             d3_between(origin, d3_from(triangle->corners[1])),
                             d3_between(origin, d3_from(triangle->corners[2]))};
    return convex_of_triangle(corners, convex_radius);
}

#endif
