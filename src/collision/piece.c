#include "collision/piece.h"

enum { MAX_ADVANCES = 32 };

static const km_shape point_shape = {.kind = KM_SHAPE_SPHERE};
const km_probe km_point_probe = {&point_shape, {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};

static bool is_over_triangle(const dvec3 corners[3], dvec3 area, dvec3 point) {
    for (int i = 0; i < 3; i++)
        if (d3_dot(d3_cross(d3_sub(corners[i], point), d3_sub(corners[(i + 1) % 3], corners[i])),
                   area) < 0)
            return false;
    return true;
}

// The segment runs `half` each way along a unit axis from the origin.
static km_gap segment_from_edges(const dvec3 corners[3], dvec3 axis, double half, dvec3 fallback) {
    dvec3 between = DVEC3_ZERO, nearest = corners[0];
    double least = DBL_MAX;
    for (int i = 0; i < 3; i++) {
        dvec3 from = corners[i], along = d3_sub(corners[(i + 1) % 3], from);
        double length_sq = maxd(d3_dot(along, along), 1e-60), rise = d3_dot(along, axis);
        double height = d3_dot(from, axis), lead = d3_dot(from, along),
               across = length_sq - rise * rise;
        // Where the lines are nearest, then each clamped to its segment in turn.
        double s = across > 1e-12 * length_sq ? (height * length_sq - lead * rise) / across : 0;
        double t = clampd((clampd(s, -half, half) * rise - lead) / length_sq, 0, 1);
        dvec3 on_edge = d3_add_scaled(from, along, t);
        dvec3 offset = d3_sub(d3_scale(axis, clampd(height + t * rise, -half, half)), on_edge);
        if (d3_dot(offset, offset) < least) {
            least = d3_dot(offset, offset);
            between = offset;
            nearest = on_edge;
        }
    }
    double distance = sqrt(least);
    return (km_gap){distance, distance > 1e-10 ? d3_scale(between, 1 / distance) : fallback,
                    nearest, 0};
}

// One that passes through the triangle is as deep as its shorter part.
static km_gap segment_from_triangle(const dvec3 corners[3], dvec3 axis, double half) {
    dvec3 area = corners_area_vector(corners);
    double size = d3_length(area);
    if (size == 0)
        return segment_from_edges(corners, axis, half, d3(0, 1, 0));
    dvec3 normal = d3_scale(area, (d3_dot(corners[0], area) > 0 ? -1 : 1) / size);
    double middle = -d3_dot(corners[0], normal), tilt = d3_dot(axis, normal);
    double lowest = middle - half * fabs(tilt);
    dvec3 foot = lowest < 0
                     ? d3_scale(axis, -middle / tilt)
                     : d3_add_scaled(d3_scale(axis, tilt > 0 ? -half : half), normal, -lowest);
    if (is_over_triangle(corners, area, foot))
        return (km_gap){lowest, normal, foot, 0};
    return segment_from_edges(corners, axis, half, normal);
}

static km_gap gap_by_search(const km_convex *piece, float piece_reach, const km_probe *probe,
                            vec3 guess) {
    km_convex convex = convex_of(probe->shape, probe->axes, VEC3_ZERO);
    float size = probe->shape->outer_radius;
    km_tolerances tolerances = tolerances_for(minf(size, piece_reach), maxf(size, piece_reach));
    km_separation found = km_separate(piece, &convex, guess, FLT_MAX, &tolerances);
    return (km_gap){found.distance, d3_from(found.normal),
                    d3_from(v3_add_scaled(found.point, found.normal, -found.distance)),
                    8 * tolerances.precision};
}

static km_gap gap_to_triangle(const km_piece *piece, const km_probe *probe, dvec3 position) {
    const km_shape *shape = probe->shape;
    const dvec3 corners[3] = {d3_sub(piece->corners[0], position),
                              d3_sub(piece->corners[1], position),
                              d3_sub(piece->corners[2], position)};
    if (shape->kind <= KM_SHAPE_CAPSULE) {
        km_gap gap = segment_from_triangle(corners, d3_from(probe->axes.y), shape->half_length);
        gap.distance -= (double)shape->rounding + piece->rounding;
        gap.point = d3_add_scaled(gap.point, gap.normal, piece->rounding);
        return gap;
    }
    const vec3 rounded[3] = {v3_from(corners[0]), v3_from(corners[1]), v3_from(corners[2])};
    km_convex triangle = convex_of_triangle(rounded, piece->rounding);
    aabb box = triangle_bounds(rounded);
    return gap_by_search(&triangle, v3_length(v3_max(v3_abs(box.min), v3_abs(box.max))), probe,
                         v3_from(segment_from_triangle(corners, d3(0, 1, 0), 0).normal));
}

static km_gap gap_to_half_space(const km_piece *piece, const km_probe *probe, dvec3 position) {
    km_convex convex = convex_of(probe->shape, probe->axes, VEC3_ZERO);
    dvec3 normal = piece->plane.normal;
    dvec3 lowest = d3_from(convex_support(&convex, v3_neg(v3_from(normal))));
    double height = d3_dot(d3_add(d3_sub(position, piece->plane.point), lowest), normal);
    return (km_gap){height - convex.rounding, normal, d3_add_scaled(lowest, normal, -height), 0};
}

km_gap km_piece_gap(const km_piece *piece, const km_probe *probe, dvec3 position) {
    km_gap gap;
    if (piece->kind == KM_PIECE_TRIANGLE) {
        gap = gap_to_triangle(piece, probe, position);
    } else if (piece->kind == KM_PIECE_HALF_SPACE) {
        gap = gap_to_half_space(piece, probe, position);
    } else {
        km_convex convex = convex_about(&piece->convex, position);
        vec3 center = convex_center(&convex);
        gap = gap_by_search(&convex, maxf(v3_length(center), convex.shape->outer_radius), probe,
                            v3_normalize_or(v3_neg(center), v3(0, 1, 0)));
    }
    gap.point = d3_add(gap.point, position);
    gap.tolerance = maxd(gap.tolerance, probe_tolerance(probe));
    return gap;
}

// The gap is a convex function of the distance gone, so Newton's method never overshoots. It aims a
// little inside the piece, where a graze cannot get to, and then backs up to the surface.
bool km_piece_meet(const km_piece *piece, const km_probe *probe, dvec3 from, dvec3 direction,
                   double reach, km_gap start, km_meeting *meeting) {
    km_gap gap = start;
    double gone = 0;
    for (int i = 0;; i++) {
        double closing = -d3_dot(gap.normal, direction);
        double inside = mind(-0.75 * gap.tolerance, start.distance - gap.tolerance / 16);
        if (gap.distance <= inside || i == MAX_ADVANCES) {
            double back = mind(gap.distance, 0) / maxd(closing, 1e-3);
            *meeting = (km_meeting){maxd(gone + back, 0), gone, gap};
            return true;
        }
        if (closing <= 0 || gap.distance - closing * (reach - gone) > inside)
            return false;
        gone = mind(gone + (gap.distance - inside + gap.tolerance / 8) / closing, reach);
        gap = km_piece_gap(piece, probe, d3_add_scaled(from, direction, gone));
    }
}

void km_piece_weights(const km_piece *piece, dvec3 point, float *u, float *v) {
    *u = *v = 0;
    if (piece->kind != KM_PIECE_TRIANGLE)
        return;
    const dvec3 *corners = piece->corners;
    dvec3 area = corners_area_vector(corners);
    double size_sq = maxd(d3_dot(area, area), 1e-100);
    *u = (float)clampd(d3_dot(corners_area_vector((dvec3[]){corners[0], point, corners[2]}), area) /
                           size_sq,
                       0, 1);
    *v = (float)clampd(d3_dot(corners_area_vector((dvec3[]){corners[0], corners[1], point}), area) /
                           size_sq,
                       0, 1);
}
