// Fits a bounding primitive by trying the orientations that a convex hull suggests (its faces, its
// edges and its principal axes) and keeping the one of least volume. What differs by kind of
// primitive is in `fit_methods`, near the end.
#include "geometry/fit/enclose.h"

#include "base/check.h"
#include "base/tuning.h"

// Candidates are three coordinate axes, three principal axes, two furthest points and the faces.
enum { MAX_AXES = 8 + KM_ENCLOSE_FACES_TRIED };

typedef struct interval {
    double low, high;
} interval;

typedef struct axis_list {
    dvec3 items[MAX_AXES];
    int count;
} axis_list;

// A solid of revolution: its radius, and the interval of its axis that sets its length.
typedef struct axial_fit {
    interval heights;
    double radius;
} axial_fit;

typedef struct fitter fitter;

// How one kind of primitive is fitted and made.
typedef struct fit_method {
    km_primitive (*fit)(const fitter *f);
    double (*volume)(dvec3 half); // NULL if there are no orientations to compare
    // For fit_revolved: sizes the primitive about an axis, round which `circle` bounds the points.
    axial_fit (*fit_axial)(const fitter *f, km_points points, dvec3 axis, km_dsphere circle);
    bool ends_differ; // so each axis is tried both ways round
    km_status (*create)(const km_allocator *allocator, vec3 half, km_shape **shape,
                        km_error *error);
} fit_method;

// The hull's few vertices choose the orientation, and `all` the points then set the size.
struct fitter {
    km_shape_kind kind;
    const fit_method *method;
    const km_shape *hull;
    km_points vertices, all;
    bool tight_apex;
};

static interval project_onto(km_points points, dvec3 axis) {
    interval s = {DBL_MAX, -DBL_MAX};
    for (uint32_t i = 0; i < points.count; i++) {
        double along = d3_dot(d3_from(points.items[i]), axis);
        s = (interval){mind(s.low, along), maxd(s.high, along)};
    }
    return s;
}

// Candidate orientations

// Picks the faces to take directions from, and returns how many. They are the face with the most
// corners, which on a cylinder or cone is a cap; the largest polygon; and the hull's first faces,
// which have its largest triangles.
static uint32_t candidate_faces(const km_hull *hull,
                                const km_hull_face *faces[KM_ENCLOSE_FACES_TRIED]) {
    faces[0] = faces[1] = &hull->faces[0];
    for (uint32_t i = 1; i < hull->face_count; i++) {
        const km_hull_face *face = &hull->faces[i];
        faces[0] = face->count > faces[0]->count ? face : faces[0];
        faces[1] =
            face->count > 3 && km_hull_face_area(hull, face) > km_hull_face_area(hull, faces[1])
                ? face
                : faces[1];
    }
    uint32_t count = minu(hull->face_count, KM_ENCLOSE_FACES_TRIED);
    for (uint32_t i = 2; i < count; i++)
        faces[i] = &hull->faces[i - 2];
    return count;
}

static dmat3 principal_axes(const km_shape *hull) {
    return km_dmat3_from_quat(km_moments_to_mass(&hull->moments).axes);
}

// Adds a direction to the list, unless it is zero or the list has its line already.
static void add_axis(axis_list *list, dvec3 axis) {
    axis = d3_normalize(axis);
    for (int i = 0; i < list->count; i++)
        if (fabs(d3_dot(list->items[i], axis)) > KM_ENCLOSE_SAME_AXIS_COSINE)
            return;
    KM_ASSERT(list->count < MAX_AXES);
    if (d3_dot(axis, axis) > 0)
        list->items[list->count++] = axis;
}

// The offset from `center` to the furthest point: a capsule's pole, or the apex of a tall cone.
static dvec3 furthest_offset(km_points points, dvec3 center) {
    dvec3 best = DVEC3_ZERO;
    for (uint32_t i = 0; i < points.count; i++) {
        dvec3 offset = d3_sub(d3_from(points.items[i]), center);
        best = d3_dot(offset, offset) > d3_dot(best, best) ? offset : best;
    }
    return best;
}

static axis_list candidate_axes(const km_shape *hull, km_points points) {
    axis_list list = {{{0, 1, 0}, {1, 0, 0}, {0, 0, 1}}, 3};
    const km_hull_face *faces[KM_ENCLOSE_FACES_TRIED];
    uint32_t face_count = candidate_faces(&hull->hull, faces);
    for (uint32_t i = 0; i < face_count; i++)
        add_axis(&list, d3_from(faces[i]->normal));
    add_axis(&list, furthest_offset(points, km_min_sphere(points, DVEC3_ZERO).center));
    add_axis(&list, furthest_offset(points, d3_from(hull->center)));
    dmat3 principal = principal_axes(hull);
    add_axis(&list, principal.x);
    add_axis(&list, principal.y);
    add_axis(&list, principal.z);
    return list;
}

static void keep_smaller(const fitter *f, km_primitive *best, km_primitive trial) {
    if (f->method->volume(trial.half) < KM_ENCLOSE_IMPROVEMENT * f->method->volume(best->half))
        *best = trial;
}

// Chooses the upright fit if the best is loose anyway and not much smaller.
static km_primitive prefer_upright(const fitter *f, km_primitive best, km_primitive upright) {
    double volume = f->method->volume(best.half);
    bool loose = f->hull->moments.mass < KM_ENCLOSE_LOOSE_FILL * volume;
    bool similar = f->method->volume(upright.half) < KM_ENCLOSE_UPRIGHT_PREFERENCE * volume;
    return loose && similar ? upright : best;
}

// Spheres and boxes

static km_primitive fit_sphere(const fitter *f) {
    km_dsphere sphere = km_min_sphere(f->all, DVEC3_ZERO);
    return (km_primitive){f->kind, sphere.center, DMAT3_IDENTITY,
                          d3(sphere.radius, sphere.radius, sphere.radius)};
}

static km_primitive oriented_box(km_points points, dmat3 axes) {
    interval x = project_onto(points, axes.x), y = project_onto(points, axes.y),
             z = project_onto(points, axes.z);
    dvec3 low = d3(x.low, y.low, z.low), high = d3(x.high, y.high, z.high);
    return (km_primitive){KM_SHAPE_BOX, dmat3_apply(axes, d3_scale(d3_add(low, high), 0.5)), axes,
                          d3_scale(d3_sub(high, low), 0.5)};
}

// The frame with Y along a face's normal, and X along the edge that starts at one of its corners.
static dmat3 edge_frame(const km_hull *hull, const km_hull_face *face, uint32_t corner) {
    dvec3 edge = d3_from(v3_sub(hull_face_corner(hull, face, (corner + 1) % face->count),
                                hull_face_corner(hull, face, corner)));
    dvec3 y = d3_normalize(d3_from(face->normal)), z = d3_normalize(d3_cross(edge, y));
    return (dmat3){d3_cross(y, z), y, z};
}

static km_primitive fit_box(const fitter *f) {
    const km_hull *hull = &f->hull->hull;
    km_primitive best = oriented_box(f->vertices, DMAT3_IDENTITY);
    const km_hull_face *faces[KM_ENCLOSE_FACES_TRIED];
    uint32_t face_count = candidate_faces(hull, faces);
    for (uint32_t i = 0; i < face_count; i++)
        for (uint32_t corner = 0; corner < minu(faces[i]->count, KM_ENCLOSE_EDGES_TRIED); corner++)
            keep_smaller(f, &best, oriented_box(f->vertices, edge_frame(hull, faces[i], corner)));
    keep_smaller(f, &best, oriented_box(f->vertices, principal_axes(f->hull)));
    return prefer_upright(f, oriented_box(f->all, best.axes), oriented_box(f->all, DMAT3_IDENTITY));
}

// Solids of revolution: capsules, cylinders and cones

// A point's height along an axis, and its distance from that axis.
typedef struct cylindrical {
    double height, radius;
} cylindrical;

static cylindrical to_cylindrical(vec3 point, dvec3 axis, dvec3 on_axis) {
    double height = d3_dot(d3_from(point), axis);
    return (cylindrical){height,
                         d3_length(d3_sub(d3_add_scaled(d3_from(point), axis, -height), on_axis))};
}

static axial_fit fit_cylinder(const fitter *f, km_points points, dvec3 axis, km_dsphere circle) {
    (void)f;
    return (axial_fit){project_onto(points, axis), circle.radius};
}

// Finds the shortest segment whose caps still hold every point.
static axial_fit fit_capsule(const fitter *f, km_points points, dvec3 axis, km_dsphere circle) {
    (void)f;
    interval s = {DBL_MAX, -DBL_MAX};
    for (uint32_t i = 0; i < points.count; i++) {
        cylindrical p = to_cylindrical(points.items[i], axis, circle.center);
        double cap = sqrt(maxd(circle.radius * circle.radius - p.radius * p.radius, 0));
        s = (interval){mind(s.low, p.height + cap), maxd(s.high, p.height - cap)};
    }
    double middle = (s.low + s.high) / 2;
    return (axial_fit){s.low < s.high ? s : (interval){middle, middle}, circle.radius};
}

// The least radius that holds the points, for a cone with its base and apex at `heights`.
static double cone_radius(km_points points, dvec3 axis, km_dsphere circle, interval heights) {
    double tolerance = KM_ENCLOSE_APEX_TOLERANCE * maxd(circle.radius, heights.high - heights.low);
    double radius = circle.radius;
    for (uint32_t i = 0; i < points.count; i++) {
        cylindrical p = to_cylindrical(points.items[i], axis, circle.center);
        double taper = (heights.high - p.height) / (heights.high - heights.low);
        radius = maxd(radius, (p.radius - tolerance) / maxd(taper, 1e-9));
    }
    return radius;
}

// The height of the apex that gives the least volume, by ternary search.
static double best_apex(km_points points, dvec3 axis, km_dsphere circle, interval heights) {
    interval apex = {heights.high,
                     heights.high + KM_ENCLOSE_APEX_RANGE * (heights.high - heights.low)};
    for (int iteration = 0; iteration < KM_ENCLOSE_APEX_ITERATIONS; iteration++) {
        double third = (apex.high - apex.low) / 3, volumes[2];
        for (int i = 0; i < 2; i++) {
            interval trial = {heights.low, apex.low + (i + 1) * third};
            double radius = cone_radius(points, axis, circle, trial);
            volumes[i] = radius * radius * (trial.high - trial.low);
        }
        apex = volumes[0] <= volumes[1] ? (interval){apex.low, apex.high - third}
                                        : (interval){apex.low + third, apex.high};
    }
    return apex.low;
}

static axial_fit fit_cone(const fitter *f, km_points points, dvec3 axis, km_dsphere circle) {
    interval heights = project_onto(points, axis);
    if (!f->tight_apex)
        heights.high = best_apex(points, axis, circle, heights);
    return (axial_fit){heights, cone_radius(points, axis, circle, heights)};
}

static km_primitive fit_about_axis(const fitter *f, km_points points, dvec3 axis) {
    km_dsphere circle = km_min_sphere(points, axis);
    axial_fit fit = f->method->fit_axial(f, points, axis, circle);
    interval heights = fit.heights;
    dvec3 z = d3_normalize(d3_cross(fabs(axis.x) < 0.9 ? d3(1, 0, 0) : d3(0, -1, 0), axis));
    return (km_primitive){f->kind,
                          d3_add_scaled(circle.center, axis, (heights.low + heights.high) / 2),
                          {d3_cross(axis, z), axis, z},
                          {fit.radius, (heights.high - heights.low) / 2, fit.radius}};
}

static km_primitive fit_revolved(const fitter *f) {
    axis_list axes = candidate_axes(f->hull, f->all);
    km_primitive best = fit_about_axis(f, f->vertices, axes.items[0]);
    for (int i = 0; i < axes.count; i++) {
        if (i > 0)
            keep_smaller(f, &best, fit_about_axis(f, f->vertices, axes.items[i]));
        if (f->method->ends_differ)
            keep_smaller(f, &best, fit_about_axis(f, f->vertices, d3_scale(axes.items[i], -1)));
    }
    return prefer_upright(f, fit_about_axis(f, f->all, best.axes.y),
                          fit_about_axis(f, f->all, d3(0, 1, 0)));
}

// The kinds of primitive

static double box_volume(dvec3 half) { return 8 * half.x * half.y * half.z; }
static double cylinder_volume(dvec3 half) { return KM_PI / 4 * box_volume(half); }
static double cone_volume(dvec3 half) { return KM_PI / 12 * box_volume(half); }

static double capsule_volume(dvec3 half) {
    return cylinder_volume(half) + 4 * KM_PI / 3 * half.x * half.x * half.x;
}

static km_status create_sphere(const km_allocator *allocator, vec3 half, km_shape **shape,
                               km_error *error) {
    return km_shape_create_sphere(allocator, half.x, shape, error);
}

static km_status create_box(const km_allocator *allocator, vec3 half, km_shape **shape,
                            km_error *error) {
    return km_shape_create_box(allocator, v3_max(half, v3_splat(KM_MIN_SIZE)), shape, error);
}

static km_status create_capsule(const km_allocator *allocator, vec3 half, km_shape **shape,
                                km_error *error) {
    return km_shape_create_capsule(allocator, half.x, 2 * half.y, shape, error);
}

static km_status create_cylinder(const km_allocator *allocator, vec3 half, km_shape **shape,
                                 km_error *error) {
    return km_shape_create_cylinder(allocator, half.x, 2 * half.y, shape, error);
}

static km_status create_cone(const km_allocator *allocator, vec3 half, km_shape **shape,
                             km_error *error) {
    return km_shape_create_cone(allocator, minf(half.x, KM_MAX_SIZE), 2 * half.y, shape, error);
}

static const fit_method fit_methods[KM_SHAPE_KIND_COUNT] = {
    [KM_SHAPE_SPHERE] = {fit_sphere, NULL, NULL, false, create_sphere},
    [KM_SHAPE_BOX] = {fit_box, box_volume, NULL, false, create_box},
    [KM_SHAPE_CAPSULE] = {fit_revolved, capsule_volume, fit_capsule, false, create_capsule},
    [KM_SHAPE_CYLINDER] = {fit_revolved, cylinder_volume, fit_cylinder, false, create_cylinder},
    [KM_SHAPE_CONE] = {fit_revolved, cone_volume, fit_cone, true, create_cone}};

static const fit_method *method_of(km_shape_kind kind) {
    KM_ASSERT(kind_exists(kind) && fit_methods[kind].fit);
    return &fit_methods[kind];
}

// Gives a half extent some thickness, if it has none but what rounding left.
static double thickened(double half, double largest) {
    return half > maxd(KM_ENCLOSE_MIN_THICKNESS * largest, KM_MIN_SIZE)
               ? half
               : mind(KM_FLAT_HULL_THICKNESS_FRACTION * largest, KM_FLAT_HULL_MAX_THICKNESS / 2);
}

km_primitive km_enclose(km_shape_kind kind, const km_shape *hull, km_points points,
                        bool tight_apex) {
    // The hull's vertices stand for all the points, unless it had to leave some out, or had to be
    // thicker than a shape with flat faces need be.
    const bool can_be_thin = kind == KM_SHAPE_BOX || kind == KM_SHAPE_CYLINDER,
               needs_points = hull->hull.flat ? can_be_thin : hull->hull.reduced;
    km_points vertices = {hull->hull.vertices, hull->hull.vertex_count};
    const fitter f = {kind,      method_of(kind), hull, vertices, needs_points ? points : vertices,
                      tight_apex};
    km_primitive fit = f.method->fit(&f);
    const double largest = v3_largest(aabb_size(hull->bounds)) / 2;
    if (hull->hull.flat && can_be_thin)
        fit.half = d3(thickened(fit.half.x, largest), thickened(fit.half.y, largest),
                      thickened(fit.half.z, largest));
    return fit;
}

km_status km_primitive_shape(const km_primitive *primitive, const km_allocator *allocator,
                             km_shape **shape, km_error *error) {
    return method_of(primitive->kind)->create(allocator, v3_from(primitive->half), shape, error);
}
