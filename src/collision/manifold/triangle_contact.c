// Collides a convex shape with one triangle, and corrects the normals of internal edges.
//
// The least penetration of a lone triangle is often through an edge that is really flat ground. An
// edge's normal is accepted only at an active edge, where the surface does fall away, and only
// within the wedge between the two faces' normals. Otherwise the face's normal is used, since
// dropping the contact would let a sunken body fall through.
#include "collision/manifold/triangle_contact.h"

#include "base/hot.h"
#include "collision/manifold/patch_reduce.h"

static bool has_active_edges(const km_oriented_triangle *oriented) {
    const uint8_t *active_edges = oriented->active_edges.side[oriented->side];
    return (active_edges[0] | active_edges[1] | active_edges[2]) != 0;
}

// Whether the triangle may push along a normal that is not its face's. The normal must lie in the
// wedge of an active edge that has the triangle's support point in that direction, and that the
// shape's own point is near.
static bool may_push_along(const km_oriented_triangle *oriented, const km_separation *found,
                           const km_tolerances *tolerances) {
    const vec3 normal = found->normal;
    const vec3 *corners = oriented->triangle.corners;
    float along_front = v3_dot(normal, oriented->front);
    int side = fabsf(along_front) < KM_SIDE_MIN_SINE ? oriented->side : along_front < 0;
    if (oriented->held && side != oriented->side)
        return false;
    if (side != oriented->side && fabsf(along_front) > KM_FAR_FACE_COSINE)
        return true; // the other face: the shape reaches round a border

    float furthest = v3_dot(triangle_support(corners, normal), normal);
    for (int edge = 0; edge < 3; edge++) {
        vec3 from = corners[edge], to = corners[(edge + 1) % 3];
        uint8_t activity = oriented->active_edges.side[side][edge];
        if (activity == 0 || maxf(v3_dot(from, normal), v3_dot(to, normal)) <
                                 furthest - tolerances->coplanar_tolerance)
            continue;
        const vec3 along = v3_sub(to, from), start = v3_sub(from, found->point);
        if (v3_length(v3_add_scaled(start, along, closest_on_segment(start, along))) >
            fabsf(found->distance) + oriented->triangle.convex_radius +
                tolerances->speculative_distance)
            continue;
        float outwards =
            v3_dot(normal, v3_normalize_or(v3_cross(v3_sub(to, from), oriented->front), VEC3_ZERO));
        float wedge_sine = (float)activity / KM_EDGE_FULLY_ACTIVE + KM_EDGE_WEDGE_SLACK;
        if (outwards > -KM_EDGE_WEDGE_SLACK &&
            squaref(outwards) <= squaref(wedge_sine) * (squaref(outwards) + squaref(along_front)))
            return true;
    }
    return false;
}

static void set_point(km_patch *patch, vec3 normal, bool on_face, km_contact_point point) {
    patch->normal = normal;
    patch->on_face = on_face;
    patch->count = 1;
    patch->points[0] = point;
}

// The contact of a sphere, from the closest point on the triangle.
static bool collide_sphere(km_triangle_contact *contact, const km_oriented_triangle *oriented,
                           const km_convex *sphere, const km_tolerances *tolerances) {
    bool inside;
    vec3 normal = side_normal(oriented);
    vec3 offset = v3_sub(sphere->position, km_closest_on_triangle(oriented->triangle.corners,
                                                                  sphere->position, &inside));
    float separation = oriented->face_separation;
    bool on_face = true;
    contact->quality = KM_QUALITY_EXACT;
    if (!inside) {
        separation = v3_length(offset) - sphere->convex_radius - oriented->triangle.convex_radius;
        if (separation > tolerances->speculative_distance)
            return false;
        vec3 away = v3_normalize_or(offset, normal);
        float alignment = v3_dot(away, normal);
        if (alignment < KM_SPHERE_ON_FACE_COSINE) {
            on_face =
                !has_active_edges(oriented) ||
                !may_push_along(oriented,
                                &(km_separation){.normal = away,
                                                 .distance = separation,
                                                 .point = v3_add_scaled(sphere->position, away,
                                                                        -sphere->convex_radius)},
                                tolerances);
            if (on_face && alignment < KM_BORROWED_NORMAL_COSINE)
                return false;
            normal = on_face ? normal : away;
            contact->quality = on_face ? KM_QUALITY_APPROXIMATE : KM_QUALITY_EXACT;
        }
    }
    set_point(&contact->patch, normal, on_face,
              (km_contact_point){v3_add_scaled(sphere->position, normal, -sphere->convex_radius),
                                 separation});
    return true;
}

// Keeps the face's patch, which `contact` holds, when the search found a normal that the triangle
// may not push along. False if that leaves no contact.
static bool fall_back_on_face(km_triangle_contact *contact, const km_convex *shape,
                              const km_separation *found, const km_tolerances *tolerances) {
    km_patch *patch = &contact->patch;
    float alignment = v3_dot(found->normal, patch->normal);
    if (found->distance > 0 && alignment < 0)
        return false;
    // Beyond the face's edge the shape may dip far below its plane without being in anything.
    for (uint32_t i = 0; i < patch->count; i++)
        patch->points[i].separation = maxf(patch->points[i].separation, found->distance);
    contact->quality = patch->count > 0 ? KM_QUALITY_PARTIAL : KM_QUALITY_APPROXIMATE;

    // The points of a round shape are then at an edge, where a face's slant would drive it along.
    patch->on_face &= patch->count == 0 || !shape_is_round(shape->shape);
    // A round shape on a gentle ridge touches the ridge itself, and is over neither face.
    if (shape_is_round(shape->shape) && alignment > KM_BORROWED_NORMAL_COSINE)
        km_ensure_deepest_point(patch, shape, found, tolerances);
    return patch->count > 0;
}

// Most contacts of any other convex are shallow and on a face. The rest need a search, since an
// edge may be the shallower axis.
static bool clip_to_face(km_triangle_contact *contact, const km_oriented_triangle *oriented,
                         const km_convex *shape, const km_tolerances *tolerances) {
    km_patch *patch = &contact->patch;
    km_patch_from_axis(patch, &oriented->triangle, shape, side_normal(oriented), tolerances);
    const float deepest = patch_separation(patch);
    const bool exact = deepest <= oriented->face_separation +
                                      tolerances->coplanar_tolerance * KM_FACE_BIAS_FRACTION;
    contact->quality = exact ? KM_QUALITY_EXACT : KM_QUALITY_PARTIAL;
    return deepest > -tolerances->speculative_distance * KM_SHALLOW_CONTACT_FRACTION &&
           (exact || (!has_active_edges(oriented) && !shape_is_round(shape->shape)));
}

// Whether clipping can wait for the search, which mostly makes it needless: the shape's lowest
// point is beyond an edge, and that edge could push.
static bool will_need_search(const km_oriented_triangle *oriented, const km_convex *shape,
                             vec3 lowest) {
    const vec3 *corners = oriented->triangle.corners;
    if (!has_active_edges(oriented) && !shape_is_round(shape->shape))
        return false;
    for (int from = 2, to = 0; to < 3; from = to++)
        if (v3_dot(v3_cross(v3_sub(corners[to], corners[from]), v3_sub(lowest, corners[from])),
                   oriented->front) < 0)
            return true;
    return false;
}

static bool finish_contact(km_triangle_contact *contact, const km_oriented_triangle *oriented) {
    memcpy(contact->corners, oriented->triangle.corners, sizeof(contact->corners));
    contact->separation = patch_separation(&contact->patch);
    return contact->patch.count > 0;
}

static km_triangle_verdict verdict_of(bool touches) {
    return touches ? KM_TRIANGLE_TOUCHES : KM_TRIANGLE_MISSES;
}

km_triangle_verdict km_collide_triangle(km_triangle_contact *contact,
                                        km_oriented_triangle *oriented, const km_convex *shape,
                                        const km_tolerances *tolerances) {
    const km_convex *triangle = &oriented->triangle;
    const vec3 normal = side_normal(oriented), lowest = convex_support(shape, v3_neg(normal));
    oriented->face_separation = v3_dot(v3_sub(lowest, triangle->corners[0]), normal) -
                                shape->convex_radius - triangle->convex_radius;
    if (oriented->face_separation > tolerances->speculative_distance)
        return KM_TRIANGLE_MISSES;
    if (shape->core == KM_CORE_POINT) {
        if (!collide_sphere(contact, oriented, shape, tolerances))
            return KM_TRIANGLE_MISSES;
    } else if (will_need_search(oriented, shape, lowest)) {
        contact->patch.count = KM_NONE;
        return KM_TRIANGLE_NEEDS_SEARCH;
    } else if (!clip_to_face(contact, oriented, shape, tolerances)) {
        return KM_TRIANGLE_NEEDS_SEARCH;
    }
    return verdict_of(finish_contact(contact, oriented));
}

void km_triangle_search(km_search *search, const km_oriented_triangle *oriented,
                        const km_convex *shape, const km_tolerances *tolerances) {
    search_init(search, &oriented->triangle, shape, side_normal(oriented),
                tolerances->speculative_distance, tolerances);
}

km_triangle_verdict km_finish_triangle(km_triangle_contact *contact,
                                       const km_oriented_triangle *oriented, const km_convex *shape,
                                       const km_separation *found,
                                       const km_tolerances *tolerances) {
    km_patch *patch = &contact->patch;
    if (found->distance > tolerances->speculative_distance)
        return KM_TRIANGLE_MISSES;
    const bool edge_is_shallower =
        oriented->face_separation <
        found->distance - tolerances->coplanar_tolerance * KM_FACE_BIAS_FRACTION;
    if (patch->count == KM_NONE && !edge_is_shallower)
        clip_to_face(contact, oriented, shape, tolerances);
    if (edge_is_shallower || patch->count == 0) {
        if (!may_push_along(oriented, found, tolerances))
            return patch->count == KM_NONE
                       ? KM_TRIANGLE_FALLS_BACK
                       : verdict_of(fall_back_on_face(contact, shape, found, tolerances) &&
                                    finish_contact(contact, oriented));
        km_patch_from_separation(patch, &oriented->triangle, shape, found, tolerances);
    }
    km_ensure_deepest_point(patch, shape, found, tolerances);
    contact->quality = KM_QUALITY_EXACT;
    return verdict_of(finish_contact(contact, oriented));
}

bool km_fall_back_on_face(km_triangle_contact *contact, const km_oriented_triangle *oriented,
                          const km_convex *shape, const km_separation *found,
                          const km_tolerances *tolerances) {
    clip_to_face(contact, oriented, shape, tolerances);
    return fall_back_on_face(contact, shape, found, tolerances) &&
           finish_contact(contact, oriented);
}
