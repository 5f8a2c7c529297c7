// Runs the separation search, and runs it again where its first answer may be a local minimum.
#include "collision/distance/separation_search.h"

#include "base/hot.h"

static void descend(km_descent *const descents[], uint32_t count) {
#ifdef KM_HAVE_AVX2
    if (cpu_has_avx2()) {
        km_descend_avx2(descents, count);
        return;
    }
#endif
    km_descend_128(descents, count);
}

// Finds the best of some candidate normals, for the search to start again from.
typedef struct seed_search {
    const km_convex *a, *b;
    vec3 normal;
    float distance;
} seed_search;

// `distance` is between the cores.
static void keep_seed(seed_search *best, vec3 normal, float distance) {
    if (distance > best->distance) {
        best->normal = normal;
        best->distance = distance;
    }
}

static void try_seed(seed_search *best, vec3 normal) {
    vec3 between = v3_sub(convex_support(best->b, v3_neg(normal)), convex_support(best->a, normal));
    keep_seed(best, normal, v3_dot(between, normal));
}

static void try_axis(seed_search *best, vec3 normal) {
    try_seed(best, normal);
    try_seed(best, v3_neg(normal));
}

// Tries a shape's face normals, or else its axes, and a frustum's side towards the other shape.
// `sign` turns the shape's outward normals into normals from A to B.
static void try_faces(seed_search *best, const km_convex *shape, const km_convex *other,
                      float sign) {
    if (shape->core == KM_CORE_TRIANGLE) {
        try_axis(best, v3_normalize_or(triangle_area_vector(shape->corners), best->normal));
    } else if (shape->core == KM_CORE_HULL) {
        const km_hull *hull = &shape->shape->hull;
        for (uint32_t i = 0; i < hull->face_count; i++) {
            vec3 outwards = mat3_apply(&shape->axes, hull->faces[i].normal);
            vec3 nearest = v3_sub(convex_support(other, v3_neg(outwards)), shape->position);
            keep_seed(best, v3_scale(outwards, sign),
                      v3_dot(nearest, outwards) - hull_face_offset(hull, i));
        }
    } else {
        try_axis(best, shape->axes.x);
        try_axis(best, shape->axes.y);
        try_axis(best, shape->axes.z);
    }
    if (shape->core == KM_CORE_FRUSTUM) {
        vec3 toward =
            mat3_apply_transpose(&shape->axes, v3_sub(convex_center(other), shape->position));
        vec3 radial = v3_normalize_or(v3(toward.x, 0, toward.z), v3(1, 0, 0));
        vec3 side = frustum_side_normal(shape->shape->frustum, radial);
        try_seed(best, mat3_apply(&shape->axes, v3_scale(side, sign)));
    }
}

// Every face of a box is a local minimum of the depth, so a deep answer may be the wrong face. So
// may a shallow one that is far from the guess.
static bool is_doubtful(const km_search *search) {
    const km_descent *descent = &search->descent;
    const bool near_guess =
        v3_dot(descent->found.normal, descent->direction) > KM_SEARCH_GOOD_GUESS_COSINE;
    return descent->found.distance < -(near_guess ? search->trusted_depth : descent->precision);
}

// Searches again from each pair's best face, and keeps the shallower answer.
static void restart_from_best_faces(km_descent *const descents[], uint32_t count) {
    km_descent others[KM_SEARCH_BATCH], *restarts[KM_SEARCH_BATCH] = {0};
    for (uint32_t i = 0; i < count; i++) {
        const km_descent *descent = descents[i];
        seed_search seed = {descent->a, descent->b, descent->direction, -FLT_MAX};
        try_faces(&seed, descent->a, descent->b, 1);
        try_faces(&seed, descent->b, descent->a, -1);
        others[i] = *descent;
        others[i].direction = seed.normal;
        restarts[i] = &others[i];
    }
    descend(restarts, count);
    for (uint32_t i = 0; i < count; i++)
        if (others[i].found.distance > descents[i]->found.distance + descents[i]->precision)
            descents[i]->found = others[i].found;
}

void km_run_searches(km_search *const searches[], uint32_t count) {
    km_descent *descents[KM_SEARCH_BATCH];
    KM_ASSERT(count >= 1 && count <= KM_SEARCH_BATCH);

    for (uint32_t i = 0; i < KM_SEARCH_BATCH; i++)
        descents[i] = &searches[minu(i, count - 1)]->descent;
    descend(descents, count);
    uint32_t doubtful = 0;
    for (uint32_t i = 0; i < count; i++)
        if (is_doubtful(searches[i]))
            descents[doubtful++] = &searches[i]->descent;
    if (doubtful > 0)
        restart_from_best_faces(descents, doubtful);
    for (uint32_t i = 0; i < count; i++) {
        km_descent *descent = &searches[i]->descent;
        km_separation *found = &descent->found;
        found->distance -= descent->a->convex_radius + descent->b->convex_radius;
        found->point = v3_add_scaled(found->point, found->normal, -descent->b->convex_radius);
    }
}

km_separation km_separate_by_search(const km_convex *a, const km_convex *b, vec3 guess,
                                    float max_distance, const km_tolerances *tolerances) {
    km_search search;
    search_init(&search, a, b, guess, max_distance, tolerances);
    km_run_searches((km_search *const[]){&search}, 1);
    return *search_result(&search);
}
