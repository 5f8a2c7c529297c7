// Cuts a convex shape into tetrahedra about its centre, and clips each by one plane after another.
//
// A round shape stands in as a polyhedron of the same volume. That is symmetric about the vertical
// plane through its axis, so a floating log gets no torque from its facets.
#include "geometry/shapes/submersion.h"

#include "base/tuning.h"

typedef struct clipper {
    const km_fluid_plane *planes;
    uint32_t count;
    float whole; // the volume before clipping
    km_submersion sum;
} clipper;

// A tetrahedron that is under the planes before `plane`.
typedef struct piece {
    vec3 corners[4];
    uint32_t plane;
} piece;

// Clipping puts at most three pieces in the place of one.
typedef struct piece_stack {
    piece items[2 * KM_MAX_FLUID_PLANES + 1];
    uint32_t count;
} piece_stack;

static void add_area(km_area_moments *sum, vec3 at, float area) {
    const vec3 weighted = v3_scale(at, area);
    sum->area += area;
    sum->first = v3_add(sum->first, weighted);
    sum->second = (mat3){v3_add_scaled(sum->second.x, weighted, at.x),
                         v3_add_scaled(sum->second.y, weighted, at.y),
                         v3_add_scaled(sum->second.z, weighted, at.z)};
}

// The midpoints of a triangle's edges integrate a quadratic exactly.
static void add_section(km_area_moments *sum, const vec3 corners[3]) {
    const float third = v3_length(triangle_area_vector(corners)) / 6;
    for (int i = 0; i < 3; i++)
        add_area(sum, v3_lerp(corners[i], corners[(i + 1) % 3], 0.5f), third);
}

static float volume_of(const vec3 p[4]) {
    return fabsf(v3_dot(triangle_area_vector(p), v3_sub(p[3], p[0]))) / 6;
}

// Pushes each run of four corners. A prism's are those of one end, and then those of the other.
static void push_strip(piece_stack *stack, uint32_t plane, const vec3 *corners, int count) {
    for (const vec3 *p = corners; p + 4 <= corners + count; p++)
        stack->items[stack->count++] = (piece){{p[0], p[1], p[2], p[3]}, plane};
}

static void clip(clipper *c, const piece *whole, piece_stack *stack) {
    const km_fluid_plane plane = c->planes[whole->plane];
    const uint32_t next = whole->plane + 1;
    vec3 p[4] = {{0, 0, 0}}, cuts[4] = {{0, 0, 0}};
    float heights[4] = {0};
    int under = 0, cut_count = 0;
    for (int i = 0, over = 4; i < 4; i++) {
        const float height = v3_dot(plane.normal, whole->corners[i]) - plane.offset;
        const int place = height < 0 ? under++ : --over;
        p[place] = whole->corners[i];
        heights[place] = height;
    }
    for (int i = 0; i < under; i++)
        for (int k = under; k < 4; k++)
            cuts[cut_count++] = v3_lerp(p[i], p[k], heights[i] / (heights[i] - heights[k]));
    for (int i = 0; i + 3 <= cut_count && next == c->count; i++)
        add_section(&c->sum.waterplane, cuts + i);
    if (under == 1)
        push_strip(stack, next, (const vec3[]){p[0], cuts[0], cuts[1], cuts[2]}, 4);
    else if (under == 2)
        push_strip(stack, next, (const vec3[]){p[0], cuts[0], cuts[1], p[1], cuts[2], cuts[3]}, 6);
    else if (under == 3)
        push_strip(stack, next, (const vec3[]){p[0], p[1], p[2], cuts[0], cuts[1], cuts[2]}, 6);
    else if (under == 4)
        push_strip(stack, next, p, 4);
}

// Adds the tetrahedron between the centre and a triangle of the surface.
static void add_triangle(clipper *c, vec3 first, vec3 second, vec3 third) {
    piece_stack stack;
    stack.items[0] = (piece){{first, second, third, VEC3_ZERO}, 0};
    c->whole += volume_of(stack.items[0].corners);
    for (stack.count = 1; stack.count > 0;) {
        const piece top = stack.items[--stack.count];
        if (top.plane < c->count) {
            clip(c, &top, &stack);
            continue;
        }
        const float volume = volume_of(top.corners);
        c->sum.volume += volume;
        for (int i = 0; i < 4; i++)
            c->sum.first = v3_add_scaled(c->sum.first, top.corners[i], volume / 4);
    }
}

static void add_quad(clipper *c, const vec3 corners[4]) {
    add_triangle(c, corners[0], corners[1], corners[2]);
    add_triangle(c, corners[0], corners[2], corners[3]);
}

static void add_box(clipper *c, vec3 half) {
    for (int face = 0; face < 6; face++) {
        const vec3 middle = v3_mul(v3_axis(face / 2, face % 2 ? 1.0f : -1.0f), half),
                   u = v3_mul(v3_axis((face / 2 + 1) % 3, 1), half),
                   v = v3_mul(v3_axis((face / 2 + 2) % 3, 1), half);
        add_quad(c, (const vec3[]){v3_add(middle, v3_add(u, v)), v3_add(middle, v3_sub(u, v)),
                                   v3_sub(middle, v3_add(u, v)), v3_sub(middle, v3_sub(u, v))});
    }
}

static void add_hull(clipper *c, const km_hull *hull, vec3 center) {
    for (const km_hull_face *face = hull->faces; face < hull->faces + hull->face_count; face++)
        for (uint32_t i = 2; i < face->count; i++)
            add_triangle(c, v3_sub(hull_face_corner(hull, face, 0), center),
                         v3_sub(hull_face_corner(hull, face, i - 1), center),
                         v3_sub(hull_face_corner(hull, face, i), center));
}

// A point of a round shape's profile, from the bottom up: its radius in x and its height in y.
static vec3 profile_point(const km_shape *shape, int number) {
    if (!shape_is_swept_sphere(shape)) {
        const km_frustum f = shape->frustum;
        const float radius = number < 2 ? f.bottom_radius : f.top_radius;
        return v3(number % 3 == 0 ? 0 : radius,
                  (number < 2 ? -1.0f : 1.0f) * f.half_height - shape->center.y, 0);
    }
    const bool upper = number > KM_SUBMERSION_CAP_BANDS;
    double sine, cosine;
    km_sincos(KM_PI / 2 * (number - upper) / KM_SUBMERSION_CAP_BANDS, &sine, &cosine);
    return v3(shape->convex_radius * (float)sine,
              (upper ? 1.0f : -1.0f) * shape->half_length - shape->convex_radius * (float)cosine,
              0);
}

static vec3 revolved(vec3 point, vec3 spoke) {
    return v3(spoke.x * point.x, point.y, spoke.z * point.x);
}

static void add_round(clipper *c, const km_shape *shape) {
    vec3 profile[2 * KM_SUBMERSION_CAP_BANDS + 2];
    const int count = shape_is_swept_sphere(shape) ? (int)KM_COUNT_OF(profile) : 4;
    for (int i = 0; i < count; i++)
        profile[i] = profile_point(shape, i);
    double sine, cosine;
    km_sincos(2 * KM_PI / KM_SUBMERSION_SEGMENTS, &sine, &cosine);
    const vec3 up = c->planes[c->count - 1].normal;
    // The polygon has the circle's area.
    vec3 spoke = v3_scale(v3_normalize_or(v3(up.x, 0, up.z), v3(1, 0, 0)),
                          (float)sqrt(2 * KM_PI / (KM_SUBMERSION_SEGMENTS * sine)));
    for (int segment = 0; segment < KM_SUBMERSION_SEGMENTS; segment++) {
        const vec3 next =
            v3_add_scaled(v3_scale(spoke, (float)cosine), v3(spoke.z, 0, -spoke.x), (float)sine);
        for (int i = 1; i < count; i++)
            add_quad(c, (const vec3[]){revolved(profile[i - 1], spoke), revolved(profile[i], spoke),
                                       revolved(profile[i], next), revolved(profile[i - 1], next)});
        spoke = next;
    }
}

// A spherical cap. Four points at the disc's radius over √2 have the disc's moments.
static km_submersion submerge_sphere(float radius, km_fluid_plane plane) {
    const float level = clampf(plane.offset, -radius, radius), depth = radius + level;
    const float disc_sq = (radius - level) * depth, disc = (float)KM_PI * disc_sq;
    km_submersion sum = {.volume = (float)KM_PI * depth * depth * (radius - depth / 3),
                         .first = v3_scale(plane.normal, -disc * disc_sq / 4)};
    vec3 spokes[2];
    v3_basis(plane.normal, &spokes[0], &spokes[1]);
    const float reach = sqrtf(disc_sq / 2);
    for (int i = 0; i < 4; i++)
        add_area(
            &sum.waterplane,
            v3_add_scaled(v3_scale(plane.normal, level), spokes[i % 2], i < 2 ? reach : -reach),
            disc / 4);
    return sum;
}

km_submersion km_submerge(const km_shape *shape, const km_fluid_plane *planes, uint32_t count) {
    KM_ASSERT(shape_is_convex(shape) && count <= KM_MAX_FLUID_PLANES);
    const float volume = (float)shape->moments.mass;
    if (count == 0)
        return (km_submersion){.volume = volume};
    if (count == 1 && shape->traits.core == KM_CORE_POINT)
        return submerge_sphere(shape->convex_radius, planes[0]);
    clipper c = {.planes = planes, .count = count};
    if (shape_is_round(shape))
        add_round(&c, shape);
    else if (shape->traits.core == KM_CORE_BOX)
        add_box(&c, shape->half_extents);
    else
        add_hull(&c, &shape->hull, shape->center);
    const float correction = volume / maxf(c.whole, FLT_MIN);
    c.sum.volume *= correction;
    c.sum.first = v3_scale(c.sum.first, correction);
    return c.sum;
}
