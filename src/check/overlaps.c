// Finds overlaps from the first step's contacts, so that filters and joints count as they do there.
// Where a hull touches and the mesh that it was fitted to does not, the fault is the hull's.
#include "check/overlaps.h"

static const char decompose_advice[] = "Set its physics.collider to \"decompose\"";

static uint32_t body_of(const km_checker *c, uint32_t collider) {
    return world_collider(c->world, collider)->body;
}

static vec3 size_of(const km_checker *c, uint32_t collider) {
    return aabb_size(world_collider(c->world, collider)->shape->bounds);
}

// How far a collider may stand off a flat mesh, having been given a thickness.
static float padding_of(const km_checker *c, uint32_t collider) {
    const km_shape *shape = world_collider(c->world, collider)->shape;
    const double most =
        mind(2 * KM_FLAT_HULL_THICKNESS_FRACTION * shape->outer_radius, KM_FLAT_HULL_MAX_THICKNESS);
    return shape_is_convex(shape) && shape->inner_radius <= most ? shape->inner_radius : 0;
}

// How deep a pair may start: a little of the thinner collider that moves.
static float allowed_depth(const km_checker *c, const uint32_t colliders[2]) {
    float thickness = FLT_MAX;
    for (int side = 0; side < 2; side++)
        if (is_dynamic(c, body_of(c, colliders[side])))
            thickness = minf(thickness, v3_smallest(size_of(c, colliders[side])));
    return maxf(KM_CHECK_OVERLAP_FRACTION * thickness, KM_CHECK_MIN_GAP) +
           padding_of(c, colliders[0]) + padding_of(c, colliders[1]);
}

static bool is_solid_contact(const km_checker *c, uint32_t index) {
    return world_has_contact(c->world, index) && !world_contact(c->world, index)->sensor &&
           !world_contact(c->world, index)->passing;
}

void km_note_overlaps(km_checker *c) {
    for (uint32_t index = 0; index < c->world->contacts.count; index++) {
        if (!is_solid_contact(c, index))
            continue;
        const km_contact *contact = world_contact(c->world, index);
        km_start_overlap overlap = {{contact->colliders[0], contact->colliders[1]}, 0};
        KM_EACH_MANIFOLD (at, c->world, contact) {
            const km_manifold *manifold = world_manifold(c->world, at);
            for (uint32_t i = 0; i < manifold->count && manifold->impact_time == 0; i++)
                overlap.depth = maxf(overlap.depth, -manifold->points[i].separation);
        }
        if (overlap.depth <= allowed_depth(c, overlap.colliders))
            continue;
        if (KM_RESERVE_MORE(&c->scene->allocator, c->overlaps, 1))
            KM_PUSH(c->overlaps) = overlap;
        else
            c->problems->arena.failed = true;
    }
}

static bool is_own_mesh(void *body, km_object object, void *user, km_body other) {
    (void)object;
    (void)user;
    return other.id == ((const km_body *)body)->id;
}

// Whether a collider is a hull that may hold more than its mesh. If so, `query` meets only the
// meshes of its body, which it keeps in `body`.
static bool is_loose_hull(const km_checker *c, uint32_t collider, km_body *body, km_query *query) {
    if (!scene_made_collider(c->scene, collider_handle(c->world, collider)) ||
        world_collider(c->world, collider)->shape->kind != KM_SHAPE_HULL)
        return false;
    const km_reason_kind reason = c->scene->explanations.items[collider].reason.kind;
    *body = body_handle(c->world, body_of(c, collider));
    *query = km_query_default(c->scene, NULL);
    query->hidden = true;
    query->custom_filter = (km_custom_filter){is_own_mesh, body};
    return reason == KM_REASON_CONCAVE || reason == KM_REASON_OPEN || reason == KM_REASON_ROOM ||
           reason == KM_REASON_ASKED;
}

static bool has_mesh_within(const km_checker *c, const km_query *query, dvec3 point,
                            float distance) {
    km_hit hit = {.found = false};
    note_query(c, km_query_closest_point(query, point, distance, &hit, NULL));
    return hit.found;
}

// Whether a point is in the solid of a closed mesh, by whether a ray leaves it an odd number of
// times.
static bool is_in_solid(const km_checker *c, const km_query *query, dvec3 point) {
    const km_ray ray = km_ray_default(point, v3(0.48f, 0.64f, 0.6f));
    uint32_t crossings = 0;
    km_hit first;
    note_query(c, km_query_all_hits(query, &ray, 1, &first, 1, &crossings, NULL));
    return crossings % 2;
}

// Whether one side of an overlap is a hull that the other would be clear of, if it had its hollow.
static bool is_in_hollow(const km_checker *c, const km_start_overlap *overlap, int side) {
    const uint32_t hull = overlap->colliders[side];
    const km_collider_record *other = world_collider(c->world, overlap->colliders[1 - side]);
    km_body body;
    km_query query;
    if (!is_loose_hull(c, hull, &body, &query) || !shape_is_convex(other->shape))
        return false;
    const km_pose pose =
        pose_compose(body_pose(world_body(c->world, other->body)), other->offset, other->rotation);
    km_hit deepest = {.found = false};
    uint32_t count = 0;
    note_query(c, km_query_overlaps(&query, other->shape, pose, &deepest, 1, &count, NULL));
    const dvec3 center = pose_compose(pose, other->shape->center, QUAT_IDENTITY).position;
    const km_reason_kind reason = c->scene->explanations.items[hull].reason.kind;
    return (count == 0 || -deepest.distance <= allowed_depth(c, overlap->colliders)) &&
           has_mesh_within(c, &query, center, FLT_MAX) &&
           (reason == KM_REASON_OPEN || reason == KM_REASON_ROOM ||
            !is_in_solid(c, &query, center));
}

static void report_overlap(km_checker *c, const km_start_overlap *overlap) {
    const uint32_t bodies[2] = {body_of(c, overlap->colliders[0]),
                                body_of(c, overlap->colliders[1])};
    for (int side = 0; side < 2; side++)
        if (is_in_hollow(c, overlap, side)) {
            km_report(c, KM_PROBLEM_FILLED, bodies[side],
                      "Its collider is one convex hull, which fills the hollow that %s is in. %s.",
                      km_name_of_body(c, bodies[1 - side]).text, decompose_advice);
            return;
        }
    for (int side = 0; side < 2; side++)
        if (is_dynamic(c, bodies[side]))
            km_report(c, KM_PROBLEM_OVERLAP, bodies[side],
                      "It starts %.3g m inside %s, and is pushed out. Move it clear, or keep the "
                      "two apart with collisionGroups and collidesWith.",
                      overlap->depth, km_name_of_body(c, bodies[1 - side]).text);
}

void km_report_overlaps(km_checker *c) {
    for (uint32_t i = 0; i < c->overlaps.count; i++)
        report_overlap(c, &c->overlaps.items[i]);
}

// The width of a hollow that a body would need, to be let in by gravity. A load may turn as it
// drops, and what a hollow comes down over does not. FLT_MAX if neither rests on the other.
static float width_to_enter(const km_checker *c, uint32_t body, uint32_t hollow, vec3 into_hollow) {
    const vec3 size = size_at_start(c, body);
    if (is_dynamic(c, body) && v3_dot(into_hollow, down_for(c, body)) >= KM_CHECK_LID_COSINE)
        return v3_smallest(size);
    if (is_dynamic(c, hollow) && -v3_dot(into_hollow, down_for(c, hollow)) >= KM_CHECK_LID_COSINE)
        return v3_largest(v3_sub(size, v3_mul(size, v3_abs(down_for(c, hollow)))));
    return FLT_MAX;
}

// Whether one side of a contact is a hull that rests against the other, where its mesh has room for
// that.
static bool is_false_lid(const km_checker *c, const km_contact *contact,
                         const km_manifold *manifold, int side) {
    const uint32_t hull = contact->colliders[side];
    km_body body;
    km_query query;
    if (c->bodies[contact->bodies[side]].reported >> KM_PROBLEM_FILLED & 1 ||
        !is_loose_hull(c, hull, &body, &query))
        return false;
    const float length = v3_largest(size_of(c, hull)),
                width = width_to_enter(c, contact->bodies[1 - side], contact->bodies[side],
                                       side ? manifold->normal : v3_neg(manifold->normal));
    if (!(width < length))
        return false;
    const float room = maxf(KM_CHECK_HOLLOW_OF_LOAD * width, KM_CHECK_HOLLOW_OF_HULL * length);
    const dvec3 center = world_body(c->world, contact->bodies[1])->center;
    for (uint32_t i = 0; i < manifold->count; i++)
        if (has_mesh_within(c, &query, d3_offset(center, manifold->points[i].position), room))
            return false;
    return has_mesh_within(c, &query, center, FLT_MAX);
}

void km_report_false_lids(km_checker *c) {
    for (uint32_t index = 0; index < c->world->contacts.count; index++) {
        const km_contact *contact = world_contact(c->world, index);
        if (!is_solid_contact(c, index) || contact->active_index == KM_NONE)
            continue;
        KM_EACH_MANIFOLD (at, c->world, contact) {
            const km_manifold *manifold = world_manifold(c->world, at);
            const bool rests =
                manifold->result.impulse > 0 && manifold->impact_time == 0 &&
                -manifold_separation(manifold) <= allowed_depth(c, contact->colliders);
            for (int side = 0; rests && side < 2; side++)
                if (is_false_lid(c, contact, manifold, side))
                    km_report(c, KM_PROBLEM_FILLED, contact->bodies[side],
                              "Its collider is one convex hull, which fills the hollow that %s "
                              "would fall into, or fit in. %s.",
                              km_name_of_body(c, contact->bodies[1 - side]).text, decompose_advice);
        }
    }
}
