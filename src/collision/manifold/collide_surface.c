// Collides a convex shape with a mesh, a field or a half-space: gathers a contact from each
// triangle near the shape, then merges them into patches.
//
// The work is in the surface's axes and relative to the shape's position, where triangles need only
// be shifted and floats are most precise.
#include "collision/manifold/collide_surface.h"

#include "base/hot.h"
#include "collision/distance/feature.h"
#include "collision/manifold/patch_reduce.h"
#include "collision/manifold/triangle_gaps.h"
#include "collision/manifold/triangle_merge.h"
#include "geometry/shapes/field.h"
#include "geometry/shapes/heightfield_triangles.h"

// The side of a face that the shape touched last step.
typedef struct held_side {
    vec3 normal;
    float center_height; // of the shape's centre over that face now
} held_side;

// A triangle on its way to a contact.
typedef struct candidate {
    km_oriented_triangle oriented;
    km_triangle_contact contact;
    km_search search;
    uint32_t index;
} candidate;

// A triangle that falls back on its face. Most of these are hidden by an exact contact, so they are
// clipped last.
typedef struct fallback {
    km_oriented_triangle oriented;
    km_separation found;
    uint32_t index;
} fallback;

// Triangles in the surface's space, which wait to have their gaps bounded together.
typedef struct triangle_group {
    km_four_triangles four;
    km_active_edges active_edges[4];
    uint32_t indices[4], count;
} triangle_group;

typedef struct gatherer {
    const km_shape *surface;
    dvec3 origin; // the shape's position in the surface's space
    km_convex shape;
    vec3 center;
    km_tolerances tolerances;
    triangle_group group;
    float reach;                        // see km_collide_range
    float gap;                          // no triangle so far is nearer than this
    candidate waiting[KM_SEARCH_BATCH]; // for their searches
    uint32_t waiting_count;
    fallback fallbacks[KM_MAX_TRIANGLE_CONTACTS];
    uint32_t fallback_count;
    held_side held_sides[KM_MAX_PATCHES];
    uint32_t held_count, count;
    km_triangle_contact contacts[KM_MAX_TRIANGLE_CONTACTS];
} gatherer;

static vec3 front_normal(const km_surface_triangle *triangle) {
    return v3_normalize_or(triangle_area_vector(triangle->corners), v3(0, 1, 0));
}

static void recall_held_sides(gatherer *g, const km_collide_result *last, quat rotation) {
    KM_ASSERT(last->count <= KM_MAX_PATCHES);
    for (uint32_t i = 0; i < last->count; i++) {
        if (!last->patches[i].on_face)
            continue;
        vec3 corner = km_surface_get_triangle(g->surface, last->patches[i].triangle).corners[0];
        vec3 normal = quat_unrotate(rotation, last->patches[i].normal);
        float height = v3_dot(v3_sub(g->center, d3_between(g->origin, d3_from(corner))), normal);
        g->held_sides[g->held_count++] = (held_side){normal, height};
    }
}

// Chooses the side of a two-sided triangle that the shape is on. The shape's centre decides at
// first touch. After that the side is held, so that a thin or crushed body whose centre dips
// through is pushed back, and not out of the far side.
static void choose_side(const gatherer *g, km_oriented_triangle *oriented, float center_height) {
    oriented->side = center_height < 0;
    for (uint32_t i = 0; i < g->held_count && !oriented->held; i++) {
        float alignment = v3_dot(g->held_sides[i].normal, oriented->front);
        float height = alignment < 0 ? -center_height : center_height;
        oriented->held = fabsf(alignment) > KM_HELD_SIDE_COSINE &&
                         fabsf(height - g->held_sides[i].center_height) <
                             g->shape.shape->inner_radius * KM_HELD_SIDE_FRACTION;
        oriented->side = oriented->held ? alignment < 0 : oriented->side;
    }
}

static void merge_contacts(gatherer *g) {
    g->count = km_merge_triangle_contacts(g->contacts, g->count, &g->shape,
                                          g->surface->convex_radius, &g->tolerances);
}

// Clips a face's patch again, for the points that are within reach.
static void extend_patch(const gatherer *g, const km_convex *triangle, km_patch *patch) {
    km_tolerances tolerances = g->tolerances;
    tolerances.speculative_distance += g->reach;
    km_patch extended;
    km_patch_from_axis(&extended, triangle, &g->shape, patch->normal, &tolerances);
    if (extended.count > patch->count &&
        fabsf(patch_separation(&extended) - patch_separation(patch)) <=
            tolerances.coplanar_tolerance)
        *patch = extended;
}

// The place for the next contact. The caller raises `count` to keep it.
static km_triangle_contact *next_contact(gatherer *g) {
    if (g->count == KM_MAX_TRIANGLE_CONTACTS)
        merge_contacts(g);
    KM_ASSERT(g->count < KM_MAX_TRIANGLE_CONTACTS);
    return &g->contacts[g->count];
}

static void add_contact(gatherer *g, const candidate *c) {
    km_triangle_contact *contact = next_contact(g);
    g->count++;
    *contact = c->contact;
    if (g->reach > 0 && g->shape.core != KM_CORE_POINT && contact->quality == KM_QUALITY_EXACT &&
        contact->patch.on_face)
        extend_patch(g, &c->oriented.triangle, &contact->patch);
    contact->patch.triangle = c->index;
}

static void add_fallbacks(gatherer *g) {
    if (g->fallback_count == 0)
        return;
    km_hiding_planes planes;
    km_find_hiding_planes(&planes, g->contacts, g->count, g->surface->convex_radius,
                          &g->tolerances);
    for (const fallback *f = g->fallbacks; f < g->fallbacks + g->fallback_count; f++) {
        if (km_planes_hide_face(&planes, &f->oriented))
            continue;
        km_triangle_contact *contact = next_contact(g);
        g->count +=
            km_fall_back_on_face(contact, &f->oriented, &g->shape, &f->found, &g->tolerances);
        contact->patch.triangle = f->index;
    }
    g->fallback_count = 0;
}

static void run_searches(gatherer *g) {
    km_search *searches[KM_SEARCH_BATCH];
    if (g->waiting_count == 0)
        return;
    for (uint32_t i = 0; i < g->waiting_count; i++)
        searches[i] = &g->waiting[i].search;
    km_run_searches(searches, g->waiting_count);
    for (candidate *c = g->waiting; c < g->waiting + g->waiting_count; c++) {
        const km_separation *found = search_result(&c->search);
        g->gap = minf(g->gap, found->distance);
        const km_triangle_verdict verdict =
            km_finish_triangle(&c->contact, &c->oriented, &g->shape, found, &g->tolerances);
        if (verdict == KM_TRIANGLE_TOUCHES)
            add_contact(g, c);
        if (verdict == KM_TRIANGLE_FALLS_BACK)
            g->fallbacks[g->fallback_count++] = (fallback){c->oriented, *found, c->index};
        if (g->fallback_count == KM_COUNT_OF(g->fallbacks))
            add_fallbacks(g);
    }
    g->waiting_count = 0;
}

// Adds the contact with one triangle. A field's triangles collide only from the front.
static void collide_triangle(gatherer *g, const km_surface_triangle *triangle) {
    candidate *c = &g->waiting[g->waiting_count];
    km_oriented_triangle *oriented = &c->oriented;
    oriented->triangle = convex_of_surface_triangle(triangle, g->surface->convex_radius, g->origin);
    oriented->front = front_normal(triangle);
    oriented->active_edges = triangle->active_edges;
    oriented->side = 0;
    oriented->held = !shape_is_mesh(g->surface);
    float center_height = v3_dot(v3_sub(g->center, oriented->triangle.corners[0]), oriented->front);
    if (shape_is_mesh(g->surface)) {
        choose_side(g, oriented, center_height);
    } else if (center_height < 0) {
        g->gap = 0;
        return;
    }

    c->index = triangle->index;
    const km_triangle_verdict verdict =
        km_collide_triangle(&c->contact, oriented, &g->shape, &g->tolerances);
    if (verdict == KM_TRIANGLE_NEEDS_SEARCH) {
        km_triangle_search(&c->search, oriented, &g->shape, &g->tolerances);
        if (++g->waiting_count == KM_SEARCH_BATCH)
            run_searches(g);
        return;
    }
    g->gap = minf(g->gap, oriented->face_separation);
    if (verdict == KM_TRIANGLE_TOUCHES)
        add_contact(g, c);
}

// Collides those of the group that may be within the speculative distance, and empties it.
static void collide_group(gatherer *g) {
    triangle_group *group = &g->group;
    const float margin = g->surface->convex_radius, near = g->tolerances.speculative_distance;
    const quad bounds =
        quad_sub(km_triangle_gaps(&group->four, &g->shape, g->origin, maxf(g->gap, near) + margin),
                 quad_splat(margin));
    const quad far = quad_less(quad_splat(near), bounds);
    float gaps[4];
    quad_store(gaps, quad_select(far, bounds, quad_splat(FLT_MAX)));
    g->gap = minf(g->gap, minf(minf(gaps[0], gaps[1]), minf(gaps[2], gaps[3])));
    for (unsigned left = ~quad_bits(far) & ((1u << group->count) - 1); left; left &= left - 1) {
        const int i = first_lane(left);
        km_surface_triangle triangle = {.active_edges = group->active_edges[i],
                                        .index = group->indices[i]};
        for (int k = 0; k < 3; k++)
            triangle.corners[k] = v3_of(group->four.corners[k][i]);
        collide_triangle(g, &triangle);
    }
    group->count = 0;
}

KM_INLINE void add_to_group(gatherer *g, const quad corners[3], const km_active_edges *active_edges,
                            uint32_t index) {
    triangle_group *group = &g->group;
    const uint32_t at = group->count++;
    KM_UNROLL
    for (int k = 0; k < 3; k++)
        group->four.corners[k][at] = corners[k];
    group->active_edges[at] = *active_edges;
    group->indices[at] = index;
    if (group->count == 4)
        collide_group(g);
}

// A short group repeats its last triangle.
static void finish_group(gatherer *g) {
    triangle_group *group = &g->group;
    if (group->count == 0)
        return;
    for (uint32_t i = 1; i < 4; i++)
        for (int k = 0; k < 3; k++)
            group->four.corners[k][i] = group->four.corners[k][minu(i, group->count - 1)];
    collide_group(g);
}

static void gather_triangle(void *context, const km_surface_triangle *triangle) {
    const vec3 *at = triangle->corners;
    add_to_group(context, (const quad[]){quad_of(at[0]), quad_of(at[1]), quad_of(at[2])},
                 &triangle->active_edges, triangle->index);
}

static bool gather_cluster(void *context, const km_cluster *cluster, uint32_t hits) {
    gatherer *g = context;
    const km_triangle_mesh *mesh = &g->surface->mesh;
    const vec3 *vertices = cluster_vertices(cluster);
    const quad scale = quad_set(mesh->scale, mesh->scale, mesh->scale, 0);
    for (; hits; hits &= hits - 1) {
        const uint32_t at = (uint32_t)first_lane(hits);
        quad corners[3];
        KM_UNROLL
        for (int k = 0; k < 3; k++)
            corners[k] = quad_mul(quad_load(&vertices[cluster->corners[at][k]]), scale);
        add_to_group(g, corners, &mesh->active_edges[cluster->first + at],
                     cluster_address(cluster, at));
    }
    return true;
}

// Makes the pair's only contact, against everything behind a plane. Returns the gap.
static float gather_half_space(gatherer *g, vec3 normal, float offset, uint32_t triangle) {
    km_feature feature;
    km_convex_feature_below(&g->shape, normal,
                            offset + g->tolerances.speculative_distance + g->reach, &feature);
    km_contact_point points[KM_MAX_HULL_VERTICES];
    uint32_t count = 0;
    float gap = FLT_MAX;
    for (uint32_t i = 0; i < feature.count; i++) {
        vec3 position = v3_add_scaled(feature.points[i], normal, -g->shape.convex_radius);
        points[count] = (km_contact_point){position, v3_dot(position, normal) - offset};
        gap = minf(gap, points[count].separation);
        count += points[count].separation <= g->tolerances.speculative_distance + g->reach;
    }
    km_patch *patch = &g->contacts[0].patch;
    *patch = (km_patch){.normal = normal, .triangle = triangle, .on_face = true};
    km_reduce_points(patch, points, count, &g->tolerances);
    g->count = gap <= g->tolerances.speculative_distance;
    return gap;
}

// Depenetrates a shape whose centre is inside a field, where it may touch no triangle at all. The
// half-space behind one triangle pushes it out.
static void gather_buried(gatherer *g, uint32_t index) {
    km_surface_triangle triangle = km_surface_get_triangle(g->surface, index);
    vec3 normal = front_normal(&triangle);
    g->waiting_count = 0;
    g->gap = gather_half_space(
        g, normal, v3_dot(d3_between(g->origin, d3_from(triangle.corners[0])), normal), index);
}

static void gather_field(gatherer *g, aabb box) {
    uint32_t exit_triangle =
        field_exit_triangle(g->surface, v3_from(d3_offset(g->origin, g->center)));
    if (exit_triangle != KM_NONE)
        gather_buried(g, exit_triangle);
    else
        km_surface_visit(g->surface, box, NULL, gather_triangle, g);
}

// A heightfield's walls and floor count only for a centre that is beside or under the volume.
static void gather_heightfield(gatherer *g, aabb box) {
    const km_heightfield *field = &g->surface->heightfield;
    vec3 center = v3_from(d3_offset(g->origin, g->center));
    uint32_t over = km_heightfield_locate(field, center.x, center.z);
    if (over == KM_NONE || center.y < field->corner.y) {
        km_heightfield_visit_base(field, box, gather_triangle, g);
    } else if (center.y < km_heightfield_height(field, over, center.x, center.z) +
                              g->tolerances.coplanar_tolerance) {
        gather_buried(g, over);
        return;
    }
    km_heightfield_visit(field, box, gather_triangle, g);
}

// Gathers from the triangles within `gap` of the shape.
static void gather_triangles(gatherer *g) {
    const km_shape *shape = g->shape.shape;
    const aabb box = aabb_at(aabb_pad(km_shape_bounds(shape, &g->shape.axes), g->gap), g->origin);
    if (g->surface->kind == KM_SHAPE_HEIGHTFIELD) {
        gather_heightfield(g, box);
    } else if (shape_is_field(g->surface)) {
        gather_field(g, box);
    } else {
        km_triangle_tree_visit_clusters(
            g->surface->mesh.tree,
            mesh_box_in_tree(&g->surface->mesh, aabb_pad(box, g->surface->convex_radius)),
            gather_cluster, g);
    }
    finish_group(g);
    run_searches(g);
    add_fallbacks(g);
}

void km_collide_surface(const km_posed_shape *a, const km_posed_shape *b, km_collide_range range,
                        km_collide_result *result) {
    quat rotation = a->pose.rotation;
    gatherer g;
    g.surface = a->shape;
    g.origin = pose_to_local(&a->pose, b->pose.position);
    g.shape = convex_of(b->shape, MAT3_IDENTITY, VEC3_ZERO);
    if (g.shape.core != KM_CORE_POINT)
        g.shape.axes = mat3_from_quat(quat_mul(quat_inverse(rotation), b->pose.rotation));
    g.center = convex_center(&g.shape);
    g.tolerances = tolerances_between(a->shape, b->shape);
    refine_tolerances(&g.tolerances, range);
    g.reach = range.reach;
    g.held_count = g.count = g.fallback_count = g.waiting_count = g.group.count = 0;

    if (shape_is_half_space(a->shape)) {
        g.gap = gather_half_space(&g, v3(0, 1, 0), (float)-g.origin.y, 0);
        result->axis = quat_rotate(rotation, v3(0, 1, 0));
    } else {
        g.tolerances.speculative_distance *= 1 - range.economy;
        g.gap = maxf(g.tolerances.speculative_distance, range.lookout);
        if (shape_is_mesh(a->shape))
            recall_held_sides(&g, result, rotation);
        gather_triangles(&g);
    }
    merge_contacts(&g);

    result->gap = g.gap;
    KM_ASSERT(g.count <= KM_MAX_PATCHES);
    result->count = g.count;
    for (uint32_t i = 0; i < g.count; i++) {
        km_patch *patch = &result->patches[i];
        *patch = g.contacts[i].patch;
        patch->normal = quat_rotate(rotation, patch->normal);
        for (uint32_t k = 0; k < patch->count; k++)
            patch->points[k].position = quat_rotate(rotation, patch->points[k].position);
    }
}
