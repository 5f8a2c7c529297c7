// Removes ghost contacts with triangles, and groups the rest by normal into patches.
//
// A resting body sinks slightly into the floor, and so touches things that it could never reach,
// such as the wall under a table's edge or the next tile's rim. Those ghost contacts are known by
// lying behind the plane of a real contact.
#include "collision/manifold/triangle_merge.h"

#include "base/hot.h"
#include "base/simd/quad.h"
#include "collision/manifold/patch_reduce.h"

typedef struct ghost_test {
    float convex_radius; // of the surface
    float coplanar_tolerance;
} ghost_test;

static float hiding_level(const ghost_test *test, const km_triangle_contact *real) {
    const vec3 up = real->patch.normal;
    return v3_dot(point_on_a(real->patch.points[0], up), up) + test->coplanar_tolerance;
}

// Whether one contact's triangle is wholly behind the plane of another contact.
static bool lies_behind(const ghost_test *test, const km_triangle_contact *ghost,
                        const km_triangle_contact *real) {
    vec3 up = real->patch.normal;
    float level = hiding_level(test, real);
    if (v3_dot(triangle_support(ghost->corners, up), up) + test->convex_radius <= level)
        return true;

    // An edge in the plane of a face is a seam, even if its triangle rises from there.
    if (!real->patch.on_face || ghost->patch.on_face)
        return false;
    for (uint32_t i = 0; i < ghost->patch.count; i++)
        if (v3_dot(point_on_a(ghost->patch.points[i], ghost->patch.normal), up) > level)
            return false;
    return true;
}

static bool could_hide(const ghost_test *test, const km_triangle_contact *real,
                       const km_triangle_contact *ghost) {
    // A shape that is clear of one face has not sunk through it to another: it reaches round.
    if (real->quality < ghost->quality ||
        (real->separation > 0 && ghost->separation < -test->coplanar_tolerance))
        return false;
    bool superseded = ghost->quality == KM_QUALITY_APPROXIMATE && real->quality == KM_QUALITY_EXACT;
    if (!superseded && !normals_disagree(real->patch.normal, real->patch.on_face,
                                         ghost->patch.normal, ghost->patch.on_face))
        return false;
    return lies_behind(test, ghost, real);
}

// Whether one contact hides another. At a convex corner each face is behind the other, and the
// shallower contact is the real one.
static bool hides(const ghost_test *test, const km_triangle_contact *real,
                  const km_triangle_contact *ghost) {
    return could_hide(test, real, ghost) &&
           (real->separation >= ghost->separation || !could_hide(test, ghost, real));
}

KM_INLINE quad heights_over(const km_four_planes *planes, vec3 point) {
    const quad height = quad_add_mul(quad_mul(quad_load(planes->normals[0]), quad_splat(point.x)),
                                     quad_load(planes->normals[1]), quad_splat(point.y));
    return quad_add_mul(height, quad_load(planes->normals[2]), quad_splat(point.z));
}

// A bit for each of four planes that has all of some points behind it.
KM_INLINE unsigned planes_over(const km_four_planes *planes, const vec3 *points, uint32_t count,
                               float radius) {
    quad highest = heights_over(planes, points[0]);
    for (uint32_t i = 1; i < count; i++)
        highest = quad_max(highest, heights_over(planes, points[i]));
    return quad_bits(
        quad_less_equal(quad_add(highest, quad_splat(radius)), quad_load(planes->levels)));
}

// A bit for each of four planes whose normal is far enough from a patch's to hide it.
KM_INLINE unsigned planes_disagreeing(const km_four_planes *planes, vec3 normal, bool on_face) {
    const quad limits = on_face ? quad_splat(KM_GHOST_COSINE) : quad_load(planes->edge_cosines);
    return quad_bits(quad_less_equal(heights_over(planes, normal), limits));
}

// Tests four planes at a time, and leaves the few that pass to `hides`.
static bool is_hidden(const ghost_test *test, const km_triangle_contact *contacts,
                      const km_four_planes *planes, uint64_t candidates,
                      const km_triangle_contact *ghost) {
    const vec3 seam = point_on_a(ghost->patch.points[0], ghost->patch.normal);
    const unsigned supersedable = ghost->quality == KM_QUALITY_APPROXIMATE ? 15 : 0;
    const unsigned on_edge = ghost->patch.on_face ? 0 : 15;
    for (; candidates; candidates >>= 4, contacts += 4, planes++) {
        unsigned over = planes_over(planes, ghost->corners, 3, test->convex_radius) |
                        (planes_over(planes, &seam, 1, 0) & on_edge & planes->faces);
        over &=
            planes_disagreeing(planes, ghost->patch.normal, ghost->patch.on_face) | supersedable;
        over &= planes->at_least[ghost->quality];
        for (over &= (unsigned)candidates; over; over &= over - 1)
            if (hides(test, &contacts[first_lane(over)], ghost))
                return true;
    }
    return false;
}

_Static_assert(KM_MAX_TRIANGLE_CONTACTS <= 64, "each contact has a bit");

KM_INLINE void set_plane(km_four_planes *planes, uint32_t at, const ghost_test *test,
                         const km_triangle_contact *contact) {
    const km_patch *patch = &contact->patch;
    km_four_planes *four = &planes[at / 4];
    const uint32_t lane = at % 4;
    if (lane == 0)
        *four = (km_four_planes){.faces = 0};
    for (int axis = 0; axis < 3; axis++)
        four->normals[axis][lane] = v3_at(patch->normal, axis);
    four->levels[lane] = hiding_level(test, contact);
    four->edge_cosines[lane] = ghost_cosine(patch->on_face, false);
    four->faces |= (uint8_t)(patch->on_face << lane);
    for (unsigned quality = 0; quality <= KM_QUALITY_EXACT; quality++)
        four->at_least[quality] |= (uint8_t)((contact->quality >= quality) << lane);
}

// Does what is_hidden does, for so few contacts that it does not pay to set out their planes.
static bool is_hidden_by_few(const ghost_test *test, const km_triangle_contact *contacts,
                             unsigned candidates, const km_triangle_contact *ghost) {
    for (; candidates; candidates &= candidates - 1)
        if (hides(test, &contacts[first_lane(candidates)], ghost))
            return true;
    return false;
}

// Writes to `order` the indices of the contacts of at least some quality that are not hidden,
// deepest first, and returns how many there are.
static uint32_t list_unhidden(const ghost_test *test, const km_triangle_contact *contacts,
                              uint32_t count, km_contact_quality least, uint8_t *order) {
    km_four_planes planes[KM_MAX_TRIANGLE_CONTACTS / 4];
    const bool few = count <= 4;
    for (uint32_t i = 0; i < count && !few; i++)
        set_plane(planes, i, test, &contacts[i]);
    uint64_t unhidden = UINT64_MAX >> (64 - maxu(count, 1));
    uint32_t kept = 0;
    for (uint32_t i = 0; i < count; i++) {
        const uint64_t others = unhidden & ~(UINT64_C(1) << i);
        if (contacts[i].quality < least ||
            (few ? is_hidden_by_few(test, contacts, (unsigned)others, &contacts[i])
                 : is_hidden(test, contacts, planes, others, &contacts[i]))) {
            unhidden = others;
            continue;
        }
        uint32_t at = kept++;
        for (; at > 0 && contacts[order[at - 1]].separation > contacts[i].separation; at--)
            order[at] = order[at - 1];
        order[at] = (uint8_t)i;
    }
    return kept;
}

void km_find_hiding_planes(km_hiding_planes *hiding, const km_triangle_contact *contacts,
                           uint32_t count, float convex_radius, const km_tolerances *tolerances) {
    const ghost_test test = {convex_radius, tolerances->coplanar_tolerance};
    uint8_t order[KM_MAX_TRIANGLE_CONTACTS];
    hiding->convex_radius = convex_radius;
    hiding->count = list_unhidden(&test, contacts, count, KM_QUALITY_EXACT, order);
    for (uint32_t i = 0; i < hiding->count; i++)
        set_plane(hiding->planes, i, &test, &contacts[order[i]]);
}

bool km_planes_hide_face(const km_hiding_planes *hiding, const km_oriented_triangle *oriented) {
    for (uint32_t first = 0; first < hiding->count; first += 4) {
        const km_four_planes *four = &hiding->planes[first / 4];
        if (planes_over(four, oriented->triangle.corners, 3, hiding->convex_radius) &
            planes_disagreeing(four, side_normal(oriented), true) &
            four->at_least[KM_QUALITY_EXACT])
            return true;
    }
    return false;
}

// The group whose normal is nearest, or `count` to start a new group if none is near enough and
// there is room.
static uint32_t group_for(const km_triangle_contact *groups, uint32_t count, vec3 normal) {
    uint32_t best = count;
    float best_alignment = count < KM_MAX_PATCHES ? KM_MERGE_COSINE : -2;
    for (uint32_t i = 0; i < count; i++) {
        float alignment = v3_dot(groups[i].patch.normal, normal);
        best = alignment > best_alignment ? i : best;
        best_alignment = maxf(alignment, best_alignment);
    }
    return best;
}

uint32_t km_merge_triangle_contacts(km_triangle_contact *contacts, uint32_t count,
                                    const km_convex *shape, float convex_radius,
                                    const km_tolerances *tolerances) {
    KM_ASSERT(count <= KM_MAX_TRIANGLE_CONTACTS);
    if (count <= 1)
        return count;
    uint8_t order[KM_MAX_TRIANGLE_CONTACTS], group_of[KM_MAX_TRIANGLE_CONTACTS];
    count = list_unhidden(&(ghost_test){convex_radius, tolerances->coplanar_tolerance}, contacts,
                          count, KM_QUALITY_APPROXIMATE, order);

    km_triangle_contact groups[KM_MAX_PATCHES];
    uint32_t group_count = 0;
    for (uint32_t i = 0; i < count; i++) {
        const km_triangle_contact *contact = &contacts[order[i]];
        group_of[i] = (uint8_t)group_for(groups, group_count, contact->patch.normal);
        km_triangle_contact *group = &groups[group_of[i]];
        if (group_of[i] == group_count) {
            *group = *contact;
            group_count++;
        } else if (contact->patch.on_face && !group->patch.on_face &&
                   shape->core != KM_CORE_POINT &&
                   contact->separation < group->separation + tolerances->coplanar_tolerance) {
            *group = *contact; // a face's normal is exact, where an edge's was searched for
        }
    }

    // Each group's points are reduced together. A sphere has only one point in any direction, so it
    // keeps the deepest.
    for (uint32_t group = 0; group < group_count && shape->core != KM_CORE_POINT; group++) {
        km_contact_point points[KM_MAX_TRIANGLE_CONTACTS * KM_PATCH_POINTS];
        uint32_t point_count = 0, members = 0;
        for (uint32_t i = 0; i < count; i++) {
            const km_patch *patch = &contacts[order[i]].patch;
            if (group_of[i] != group)
                continue;
            memcpy(points + point_count, patch->points, patch->count * sizeof(km_contact_point));
            point_count += patch->count;
            members++;
        }
        if (members > 1)
            km_reduce_points(&groups[group].patch, points, point_count, tolerances);
    }
    memcpy(contacts, groups, group_count * sizeof(*groups));
    return group_count;
}
