// Choosing a mesh's collider. The mesh is welded and given a convex hull, and then tried against
// each primitive. If none matches, it keeps its hull or its triangles.
#include "scene/fit/fit.h"

#include "base/check.h"
#include "base/tuning.h"
#include "geometry/fit/decompose.h"
#include "geometry/mesh/weld.h"
#include "scene/fit/fit_surface.h"
#include "scene/fit/mesh_analysis.h"
#include "scene/markup/markup.h"

// The state of one fit.
typedef struct fitter {
    km_soup *soup;
    const km_allocator *allocator;
    km_mesh_analysis analysis;
    bool made_convex;
    km_shape *hull;  // NULL if the mesh needs none or has none
    float best_fill; // the largest fraction of any round shape so far that the hull fills
    km_error *error;
} fitter;

static km_points vertices_of(const fitter *f) {
    return (km_points){f->soup->vertices.items, f->soup->vertices.count};
}

static km_status fit_primitive(const fitter *f, const km_primitive *primitive, km_fit *fit) {
    fit->offset = primitive->center;
    fit->rotation = km_quat_from_dmat3(primitive->axes);
    return km_primitive_shape(primitive, f->allocator, &fit->shape, f->error);
}

static double hull_area(const km_hull *hull) {
    double area = 0;
    for (uint32_t i = 0; i < hull->face_count; i++)
        area += km_hull_face_area(hull, &hull->faces[i]);
    return area;
}

// Whether the triangles go all the way round the hull, even if their seams do not share vertices.
static bool covers_its_hull(const fitter *f) {
    return f->analysis.watertight ||
           (!f->analysis.has_duplicates &&
            fabs(f->analysis.area / hull_area(&f->hull->hull) - 1) < KM_FIT_AREA_TOLERANCE);
}

// Whether the mesh is wound inwards, so that things belong inside it.
static bool is_room(const fitter *f) {
    return f->analysis.solid.mass <
           (f->analysis.closed ? 0 : -KM_FIT_ROOM_FILL * f->hull->moments.mass);
}

// Whether the hull could be this primitive, by cheap tests that spare most meshes the search for a
// pose.
static bool might_be(const fitter *f, km_shape_kind kind) {
    const km_hull *hull = &f->hull->hull;
    if (kind == KM_SHAPE_BOX)
        return hull->vertex_count >= 8 && !hull->reduced;
    vec3 moments = km_moments_to_mass(&f->hull->moments).moments;
    float lower = moments.x / moments.y, upper = moments.y / moments.z;
    return hull->vertex_count > 8 &&
           (kind == KM_SHAPE_SPHERE ? lower * upper : maxf(lower, upper)) > KM_FIT_MIN_MOMENT_RATIO;
}

// Gives `fit` the enclosing primitive of this kind if the mesh matches it. If not, `fit` has no
// shape, and its reason may record a near miss.
static km_status try_primitive(fitter *f, km_shape_kind kind, km_fit *fit) {
    km_primitive primitive = km_enclose(kind, f->hull, vertices_of(f), true);
    vec3 half = v3_from(primitive.half);
    km_fit trial = {0};
    km_status status = fit_primitive(f, &primitive, &trial);
    if (status != KM_OK)
        return status == KM_OUT_OF_MEMORY ? status : KM_OK; // too small or large to be one

    bool box = kind == KM_SHAPE_BOX;
    float unit = box ? v3_smallest(half) / KM_FIT_BOX_SMALLEST_DIVISOR +
                           v3_largest(half) / KM_FIT_BOX_LARGEST_DIVISOR
                     : half.x,
          error = FLT_MAX;
    if (f->hull->moments.mass >
        (box ? KM_FIT_MIN_BOX_FILL : KM_FIT_MIN_ROUND_FILL) * trial.shape->moments.mass)
        error = km_surface_gap(f->soup, &trial, KM_FIT_TOLERANCE * unit) / unit;
    if (error <= KM_FIT_TOLERANCE && (kind == KM_SHAPE_CYLINDER || kind == KM_SHAPE_CONE))
        error = maxf(error, km_rim_gap(f->soup, &primitive) / unit);

    if (error <= KM_FIT_TOLERANCE) {
        trial.reason = (km_reason){KM_REASON_RECOGNISED, kind, error};
        *fit = trial;
        return KM_OK;
    }
    // The nearest miss is the round shape that the hull fills best. Its gap is measured in full,
    // for the explanation.
    float fill = (float)(f->hull->moments.mass / trial.shape->moments.mass);
    if (!box && fill > maxf(f->best_fill, KM_FIT_NEAR_MISS_FILL)) {
        f->best_fill = fill;
        error = maxf(error, km_surface_gap(f->soup, &trial, FLT_MAX) / unit);
        if (error < KM_FIT_NEAR_MISS_ERROR)
            fit->reason = (km_reason){KM_REASON_NEARLY_ROUND, kind, error};
    }
    km_shape_release(trial.shape);
    return KM_OK;
}

// Tries the primitives in turn, and stops at the first that matches.
static km_status recognise(fitter *f, km_fit *fit) {
    static const km_shape_kind kinds[] = {KM_SHAPE_BOX, KM_SHAPE_SPHERE, KM_SHAPE_CYLINDER,
                                          KM_SHAPE_CONE, KM_SHAPE_CAPSULE};
    for (size_t i = 0; i < KM_COUNT_OF(kinds) && !fit->shape; i++)
        if (might_be(f, kinds[i]))
            KM_TRY(try_primitive(f, kinds[i], fit));
    return KM_OK;
}

// Gives `fit` a reason, and a shape if the mesh is a primitive.
static km_status classify(fitter *f, km_fit *fit) {
    if (f->hull->hull.flat) {
        fit->reason.kind = KM_REASON_FLAT;
    } else if (!covers_its_hull(f)) {
        fit->reason.kind = KM_REASON_OPEN;
    } else if (is_room(f)) {
        fit->reason.kind = KM_REASON_ROOM;
    } else {
        fit->reason.kind = KM_REASON_CONVEX_SOLID;
        if (!f->analysis.closed ||
            f->analysis.solid.mass > KM_FIT_MIN_HULL_FILL * f->hull->moments.mass)
            KM_TRY(recognise(f, fit));
        if (fit->shape)
            return KM_OK;
        km_fit as_hull = {.shape = f->hull, .rotation = QUAT_IDENTITY};
        float limit = (f->hull->hull.reduced || f->made_convex ? KM_FIT_REDUCED_CONVEX_TOLERANCE
                                                               : KM_FIT_CONVEX_TOLERANCE) *
                      f->hull->outer_radius;
        if (km_surface_gap(f->soup, &as_hull, limit) > limit)
            fit->reason.kind = KM_REASON_CONCAVE;
        else if (f->hull->hull.reduced && !f->made_convex)
            fit->reason.kind = KM_REASON_MANY_CORNERS;
    }
    return KM_OK;
}

// Fits the convex primitive or the decomposition that the markup names.
static km_status fit_as_asked(fitter *f, km_fit_request request, km_fit *fit) {
    if (request.collider == KM_MARKUP_DECOMPOSE) {
        float reached = 0;
        km_status status = km_decompose(
            f->soup, request.margin, request.margin > 0 ? KM_MAX_PARTS : KM_DECOMPOSE_DEFAULT_PARTS,
            f->allocator, &fit->shape, &reached, f->error);
        fit->reason = (km_reason){KM_REASON_DECOMPOSED, KM_SHAPE_HULL,
                                  reached / v3_largest(aabb_size(f->hull->bounds))};
        return status;
    }
    km_shape_kind kind = (km_shape_kind)request.collider;
    km_primitive primitive = km_enclose(kind, f->hull, vertices_of(f), request.exact);
    KM_TRY(fit_primitive(f, &primitive, fit));
    // An exact shape that the mesh does not fill has been distorted by scaling.
    if (!request.exact || f->hull->hull.flat ||
        fabs(f->analysis.solid.mass) >
            (kind == KM_SHAPE_BOX ? KM_FIT_EXACT_BOX_FILL : KM_FIT_EXACT_ROUND_FILL) *
                fit->shape->moments.mass)
        return KM_OK;
    km_shape_release(fit->shape);
    *fit = (km_fit){.shape = km_shape_retain(f->hull),
                    .rotation = QUAT_IDENTITY,
                    .reason = {KM_REASON_DISTORTED, kind, 0}};
    return KM_OK;
}

// Gives `fit` its shape and its reason.
static km_status choose(fitter *f, km_fit_request request, km_fit *fit) {
    km_geometry geometry = km_soup_geometry(f->soup);
    bool automatic = request.collider == KM_MARKUP_AUTO;
    bool needs_volume = automatic ? request.dynamic : request.collider != KM_SHAPE_MESH;
    fit->reason.kind = automatic ? KM_REASON_OPEN : KM_REASON_ASKED;
    if (needs_volume || (automatic && (f->analysis.watertight ||
                                       f->soup->triangles.count <= KM_FIT_MAX_OPEN_TRIANGLES))) {
        km_status status = km_shape_create_hull(f->allocator, &geometry, &f->hull, f->error);
        if (status == KM_OUT_OF_MEMORY || (status != KM_OK && needs_volume))
            return status;
    }
    if (kind_is_convex_primitive((km_shape_kind)request.collider) ||
        request.collider == KM_MARKUP_DECOMPOSE)
        return fit_as_asked(f, request, fit);
    if (automatic && f->hull)
        KM_TRY(classify(f, fit));
    if (fit->shape)
        return KM_OK;
    if (needs_volume || fit->reason.kind == KM_REASON_CONVEX_SOLID ||
        fit->reason.kind == KM_REASON_NEARLY_ROUND) {
        fit->shape = km_shape_retain(f->hull);
        return KM_OK;
    }
    return km_shape_create_mesh_with_tasks(f->allocator, &geometry, request.margin, request.tasks,
                                           &fit->shape, f->error);
}

km_status km_fit_collider(km_soup *soup, km_fit_request request, const km_allocator *allocator,
                          km_fit *fit, km_error *error) {
    fitter f = {
        .soup = soup, .allocator = allocator, .made_convex = request.convex, .error = error};
    KM_TRY(km_soup_check_values(soup, error));
    if (request.collider == KM_SHAPE_HEIGHTFIELD)
        return km_fit_heightfield(soup, allocator, fit, error);
    if (request.collider == KM_SHAPE_PLANE)
        return km_fit_plane(soup, allocator, fit, error);
    if (!km_soup_weld(soup, request.tasks, allocator) ||
        !km_analyse_mesh(soup, allocator, &f.analysis))
        return KM_NO_MEMORY(error, "collider");

    *fit = (km_fit){.rotation = QUAT_IDENTITY};
    km_status status = choose(&f, request, fit);
    bool holds_volume = f.analysis.closed && !request.exact && f.hull && !f.hull->hull.flat &&
                        fabs(f.analysis.solid.mass) > KM_FIT_MIN_VOLUME * f.hull->moments.mass;
    bool flat = f.hull && f.hull->hull.flat;
    km_shape_release(f.hull);
    KM_TRY(status);
    fit->watertight = f.analysis.watertight;
    fit->thickened = flat && shape_is_convex(fit->shape);
    if (holds_volume)
        km_moments_add(&fit->moments, &f.analysis.solid, f.analysis.solid.mass < 0 ? -1 : 1);
    for (const km_shape *part = fit->shape; part && !holds_volume; part = part->next_part) {
        km_moments placed =
            km_moments_transformed(&part->moments, km_dmat3_from_quat(fit->rotation), fit->offset);
        km_moments_add(&fit->moments, &placed, 1);
    }
    return KM_OK;
}
