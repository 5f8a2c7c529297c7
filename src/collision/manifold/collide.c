// The narrow phase's entry point, and its path for two convex shapes: find the separating axis,
// take the feature of each shape that faces along it, and clip the two features to a patch.
#include "collision/manifold/collide.h"

#include "base/hot.h"
#include "collision/distance/separation_boxes.h"
#include "collision/distance/separation_search.h"
#include "collision/manifold/collide_surface.h"
#include "collision/manifold/patch_clip.h"
#include "collision/manifold/patch_reduce.h"

void km_patch_from_axis(km_patch *patch, const km_convex *a, const km_convex *b, vec3 normal,
                        const km_tolerances *tolerances) {
    km_feature on_a, on_b;
    km_convex_feature(a, normal, &on_a);
    km_convex_feature(b, v3_neg(normal), &on_b);
    patch->normal = normal;
    patch->on_face = v3_dot(on_a.normal, normal) > KM_ON_FACE_COSINE;
    km_clip_features(patch, a, &on_a, b, &on_b, tolerances);
}

// Whether a face's normal is near `outwards`, and separates the shapes by at least `distance`.
static bool face_separates(const km_convex *shape, const km_feature *face, const km_convex *other,
                           vec3 outwards, float distance) {
    if (v3_dot(face->normal, outwards) < KM_FACE_SNAP_COSINE)
        return false;
    vec3 nearest = convex_support(other, v3_neg(face->normal));
    return v3_dot(v3_sub(nearest, face->points[0]), face->normal) - shape->convex_radius -
               other->convex_radius >=
           distance;
}

// A searched normal is only nearly right, and a resting body would follow its noise. So a face's
// normal replaces it wherever one can, and A's face is tried first, so that the choice does not
// flicker.
void km_patch_from_separation(km_patch *patch, const km_convex *a, const km_convex *b,
                              const km_separation *found, const km_tolerances *tolerances) {
    km_feature on_a, on_b;
    vec3 normal = found->normal;
    km_convex_feature(a, normal, &on_a);
    float good_enough = found->distance - tolerances->coplanar_tolerance * KM_FACE_BIAS_FRACTION;
    patch->on_face = face_separates(a, &on_a, b, normal, good_enough);
    if (patch->on_face)
        normal = on_a.normal;
    km_convex_feature(b, v3_neg(normal), &on_b);
    if (!patch->on_face && face_separates(b, &on_b, a, v3_neg(normal), good_enough)) {
        normal = v3_neg(on_b.normal);
        if (a->core == KM_CORE_FRUSTUM)
            km_convex_feature(a, normal, &on_a);
    }
    patch->normal = normal;
    km_clip_features(patch, a, &on_a, b, &on_b, tolerances);
    km_ensure_deepest_point(patch, b, found, tolerances);
}

// The one-point patch of a pair that has a sphere in it.
static void patch_at_point(km_patch *patch, const km_convex *a, const km_separation *found) {
    km_feature on_a;
    on_a.normal = VEC3_ZERO;
    if (!shape_is_swept_sphere(a->shape))
        km_convex_feature(a, found->normal, &on_a);
    patch->on_face = v3_dot(on_a.normal, found->normal) > KM_ON_FACE_COSINE;
    patch->normal = patch->on_face ? on_a.normal : found->normal;
    patch->count = 1;
    patch->points[0] = (km_contact_point){found->point, found->distance};
}

// The best separating axis of two boxes that are apart need not join their closest points, as when
// a corner nears an edge. Clipping along it then misses those points, and a search finds them.
static void patch_between_boxes(km_patch *patch, const km_convex *a, const km_convex *b,
                                const km_separation *found, const km_tolerances *tolerances) {
    km_patch_from_axis(patch, a, b, found->normal, tolerances);
    if (patch->count > 0)
        return;
    const km_separation searched =
        km_separate(a, b, found->normal, tolerances->speculative_distance, tolerances);
    if (searched.distance <= tolerances->speculative_distance)
        km_patch_from_separation(patch, a, b, &searched, tolerances);
}

// Two convex shapes, relative to B's position.
typedef struct convex_pair {
    km_convex a, b;
    km_tolerances tolerances;
    vec3 guess;
    km_search search;
} convex_pair;

KM_INLINE void place_pair(convex_pair *pair, const km_posed_shape *a, const km_posed_shape *b,
                          vec3 axis) {
    pair->tolerances = tolerances_between(a->shape, b->shape);
    pair->a = convex_of_posed(a, b->pose.position);
    pair->b = convex_of(b->shape, mat3_from_quat(b->pose.rotation), VEC3_ZERO);
    pair->guess = v3_length_sq(axis) > 0
                      ? axis
                      : v3_normalize_or(v3_sub(convex_center(&pair->b), convex_center(&pair->a)),
                                        v3(0, 1, 0));
}

static bool are_boxes(const convex_pair *pair) {
    return pair->a.core == KM_CORE_BOX && pair->b.core == KM_CORE_BOX;
}

static km_separation separate_pair(const convex_pair *pair) {
    const km_tolerances *tolerances = &pair->tolerances;
    if (are_boxes(pair))
        return km_separate_boxes(&pair->a, &pair->b, tolerances->speculative_distance,
                                 tolerances->coplanar_tolerance * KM_FACE_BIAS_FRACTION);
    return km_separate(&pair->a, &pair->b, pair->guess, tolerances->speculative_distance,
                       tolerances);
}

static void finish_pair(const convex_pair *pair, const km_separation *found, float reach,
                        km_collide_result *result) {
    km_tolerances tolerances = pair->tolerances;
    result->axis = found->normal;
    result->gap = found->distance;
    result->count = 0;
    if (found->distance > tolerances.speculative_distance)
        return;

    tolerances.speculative_distance += reach;
    km_patch *patch = &result->patches[0];
    patch->triangle = 0;
    if (are_boxes(pair))
        patch_between_boxes(patch, &pair->a, &pair->b, found, &tolerances);
    else if (pair->a.core == KM_CORE_POINT || pair->b.core == KM_CORE_POINT)
        patch_at_point(patch, &pair->a, found);
    else
        km_patch_from_separation(patch, &pair->a, &pair->b, found, &tolerances);
    result->count = patch->count > 0;
}

static void collide_pair(const convex_pair *pair, float reach, km_collide_result *result) {
    const km_separation found = separate_pair(pair);
    finish_pair(pair, &found, reach, result);
}

void km_collide(const km_posed_shape *a, const km_posed_shape *b, float reach,
                km_collide_result *result) {
    KM_ASSERT(shape_is_convex(b->shape));
    if (!shape_is_convex(a->shape)) {
        km_collide_surface(a, b, (km_collide_range){.reach = reach}, result);
        return;
    }
    convex_pair pair;
    place_pair(&pair, a, b, result->axis);
    collide_pair(&pair, reach, result);
}

_Static_assert((unsigned)KM_COLLISION_BATCH <= KM_SEARCH_BATCH, "each pair may need a search");

void km_collide_batch(km_collision *collisions, uint32_t count) {
    convex_pair pairs[KM_COLLISION_BATCH];
    km_search *searches[KM_COLLISION_BATCH];
    km_collision *searched[KM_COLLISION_BATCH];
    uint32_t search_count = 0;
    KM_ASSERT(count <= KM_COLLISION_BATCH);
    for (km_collision *c = collisions; c < collisions + count; c++) {
        if (!shape_is_convex(c->a->shape)) {
            km_collide_surface(c->a, c->b, c->range, &c->result);
            continue;
        }
        convex_pair *pair = &pairs[search_count];
        place_pair(pair, c->a, c->b, c->result.axis);
        refine_tolerances(&pair->tolerances, c->range);
        if (!collision_needs_search(c->a->shape, c->b->shape)) {
            collide_pair(pair, c->range.reach, &c->result);
            continue;
        }
        search_init(&pair->search, &pair->a, &pair->b, pair->guess,
                    pair->tolerances.speculative_distance, &pair->tolerances);
        searches[search_count] = &pair->search;
        searched[search_count++] = c;
    }
    if (search_count > 0)
        km_run_searches(searches, search_count);
    for (uint32_t i = 0; i < search_count; i++)
        finish_pair(&pairs[i], search_result(searches[i]), searched[i]->range.reach,
                    &searched[i]->result);
}

float km_contact_face_height(const km_posed_shape *a, vec3 patch_normal, uint32_t triangle,
                             dvec3 origin, vec3 up) {
    if (shape_is_half_space(a->shape))
        return FLT_MAX;
    if (!shape_is_convex(a->shape)) {
        km_surface_triangle surface_triangle = km_surface_get_triangle(a->shape, triangle);
        km_convex face =
            convex_of_surface_triangle(&surface_triangle, 0, pose_to_local(&a->pose, origin));
        up = quat_unrotate(a->pose.rotation, up);
        return v3_dot(triangle_support(face.corners, up), up) + a->shape->convex_radius;
    }
    km_convex convex = convex_of_posed(a, origin);
    km_feature face;
    km_convex_feature(&convex, patch_normal, &face);
    float highest = -FLT_MAX;
    for (uint32_t i = 0; i < face.count; i++)
        highest = maxf(highest, v3_dot(face.points[i], up));
    return highest + convex.convex_radius;
}
