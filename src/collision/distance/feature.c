// Finds the supporting face, edge or vertex of each kind of convex core.
#include "collision/distance/feature.h"

#include "base/hot.h"
#include "base/simd/quad.h"
#include "base/tuning.h"
#include "collision/distance/separation.h"

static void set_segment(km_feature *feature, vec3 from, vec3 to) {
    feature->count = 2;
    feature->points[0] = from;
    feature->points[1] = to;
}

static void box_feature(const km_convex *box, vec3 direction, km_feature *feature) {
    vec3 local = mat3_apply_transpose(&box->axes, direction), half = box->shape->half_extents;
    const vec3 axes[3] = {box->axes.x, box->axes.y, box->axes.z};
    int axis = v3_largest_axis(v3_abs(local)), next = (axis + 1) % 3, last = (axis + 2) % 3;
    float sign = v3_at(local, axis) < 0 ? -1.0f : 1.0f;
    feature->normal = v3_scale(axes[axis], sign);

    vec3 center = v3_add_scaled(box->position, feature->normal, v3_at(half, axis));
    vec3 u = v3_scale(axes[next], sign * v3_at(half, next));
    vec3 v = v3_scale(axes[last], v3_at(half, last));
    feature->count = 4;
    feature->points[0] = v3_add(center, v3_add(u, v));
    feature->points[1] = v3_sub(center, v3_sub(u, v));
    feature->points[2] = v3_sub(center, v3_add(u, v));
    feature->points[3] = v3_add(center, v3_sub(u, v));
}

// The cosines and sines of the samples on one half of a rim. A tilted cap's crowd round its lowest
// point, so that it cannot rock far before the next one touches.
static const float level_samples[3][2] = {
    {0.70710678f, 0.70710678f}, {0, 1}, {-0.70710678f, 0.70710678f}};
static const float tilted_samples[3][2] = {
    {0.93969262f, 0.34202014f}, {0.5f, 0.8660254f}, {-0.5f, 0.8660254f}};

// The cap at `height` on the frustum's axis, as eight rim points that start from `radial`.
static void disc_feature(const km_convex *frustum, float height, float radius, vec3 radial,
                         const float samples[3][2], km_feature *feature) {
    feature->normal = height > 0 ? frustum->axes.y : v3_neg(frustum->axes.y);
    feature->disc_radius = radius;
    feature->disc_center = v3_add_scaled(frustum->position, frustum->axes.y, height);

    vec3 u = v3_scale(mat3_apply(&frustum->axes, radial), radius), v = v3_cross(feature->normal, u);
    feature->count = 8;
    feature->points[0] = v3_add(feature->disc_center, u);
    feature->points[4] = v3_sub(feature->disc_center, u);
    for (int i = 0; i < 3; i++) {
        const vec3 middle = v3_add_scaled(feature->disc_center, u, samples[i][0]);
        feature->points[1 + i] = v3_add_scaled(middle, v, samples[i][1]);
        feature->points[7 - i] = v3_add_scaled(middle, v, -samples[i][1]);
    }
}

float km_level_cap_sine(const km_shape *frustum) {
    const float sagitta = 0.07612047f; // of a unit circle between two of eight samples
    float radius = maxf(frustum->frustum.top_radius, frustum->frustum.bottom_radius);
    return tolerances_for(radius, radius).coplanar_tolerance / (sagitta * radius);
}

// A cap or a line of the side, whichever faces the direction better.
static void frustum_feature(const km_convex *convex, vec3 direction, km_feature *feature) {
    km_frustum frustum = convex->shape->frustum;
    vec3 local = mat3_apply_transpose(&convex->axes, direction);
    vec3 radial = v3_normalize_or(v3(local.x, 0, local.z), v3(1, 0, 0));
    float cap_radius = local.y > 0 ? frustum.top_radius : frustum.bottom_radius;

    if (cap_radius > 0 && fabsf(local.y) > v3_dot(local, frustum_side_normal(frustum, radial))) {
        // A tilted cap needs a sample at its lowest point. A level one's samples stay fixed.
        bool level =
            squaref(local.x) + squaref(local.z) < squaref(km_level_cap_sine(convex->shape));
        disc_feature(convex, copysignf(frustum.half_height, local.y), cap_radius,
                     level ? v3(1, 0, 0) : radial, level ? level_samples : tilted_samples, feature);
        return;
    }
    vec3 up = v3(0, frustum.half_height, 0);
    set_segment(feature, convex_point(convex, v3_sub(v3_scale(radial, frustum.bottom_radius), up)),
                convex_point(convex, v3_add(v3_scale(radial, frustum.top_radius), up)));
}

// Of the faces round the support vertex, the one that faces the direction best.
static void hull_feature(const km_convex *convex, vec3 direction, km_feature *feature) {
    const km_hull *hull = &convex->shape->hull;
    vec3 local = mat3_apply_transpose(&convex->axes, direction);
    uint32_t vertex = km_hull_support(hull, local), best = 0;
    float best_alignment = -FLT_MAX;
    for (uint32_t i = hull->first_vertex_face[vertex]; i < hull->first_vertex_face[vertex + 1];
         i++) {
        float alignment = v3_dot(hull->faces[hull->vertex_faces[i]].normal, local);
        best ^= (best ^ hull->vertex_faces[i]) & -(uint32_t)(alignment > best_alignment);
        best_alignment = maxf(alignment, best_alignment);
    }
    const km_hull_face *face = &hull->faces[best];
    feature->normal = mat3_apply(&convex->axes, face->normal);
    KM_ASSERT(face->count <= KM_COUNT_OF(feature->points));
    feature->count = face->count;
    for (uint32_t i = 0; i < face->count; i++)
        feature->points[i] = convex_point(convex, hull_face_corner(hull, face, i));
}

uint32_t km_hull_vertices_below(const km_convex *convex, vec3 up, float level,
                                vec3 vertices[KM_MAX_HULL_VERTICES]) {
    KM_ASSERT(convex->core == KM_CORE_HULL);
    const km_hull *hull = &convex->shape->hull;
    vec3 local = v3_scale(mat3_apply_transpose(&convex->axes, up), hull->scale);
    quad x = quad_splat(local.x), y = quad_splat(local.y), z = quad_splat(local.z);
    quad limit = quad_splat(level - v3_dot(convex->position, up));
    uint32_t count = 0;
    for (uint32_t first = 0; first < hull->vertex_count; first += 4) {
        const km_hull_block *block = &hull->blocks[first / 4];
        quad height = quad_mul(quad_load(block->x), x);
        height = quad_add_mul(quad_add_mul(height, quad_load(block->y), y), quad_load(block->z), z);
        for (uint32_t low = quad_bits(quad_less_equal(height, limit)); low; low &= low - 1)
            if (first + (uint32_t)first_lane(low) < hull->vertex_count)
                vertices[count++] =
                    convex_point(convex, hull_vertex(hull, first + (uint32_t)first_lane(low)));
    }
    return count;
}

// The face for a direction near the normal; else the edge opposite the corner that is least far
// along the direction.
static void triangle_feature(const vec3 corners[3], vec3 direction, km_feature *feature) {
    vec3 normal = v3_normalize_or(triangle_area_vector(corners), direction);
    float alignment = v3_dot(normal, direction);
    if (fabsf(alignment) > KM_TRIANGLE_FACE_COSINE) {
        bool front = alignment > 0;
        feature->normal = front ? normal : v3_neg(normal);
        feature->count = 3;
        feature->points[0] = corners[0];
        feature->points[1] = corners[front ? 1 : 2];
        feature->points[2] = corners[front ? 2 : 1];
        return;
    }
    int lowest =
        v3_largest_axis(v3_neg(v3(v3_dot(corners[0], direction), v3_dot(corners[1], direction),
                                  v3_dot(corners[2], direction))));
    set_segment(feature, corners[(lowest + 1) % 3], corners[(lowest + 2) % 3]);
}

void km_convex_feature(const km_convex *convex, vec3 direction, km_feature *feature) {
    feature->disc_radius = 0;
    feature->normal = VEC3_ZERO;
    switch (convex->core) {
    case KM_CORE_POINT:
        feature->count = 1;
        feature->points[0] = convex->position;
        break;
    case KM_CORE_SEGMENT: {
        vec3 half = v3_scale(convex->axes.y, convex->shape->half_length);
        set_segment(feature, v3_sub(convex->position, half), v3_add(convex->position, half));
        break;
    }
    case KM_CORE_BOX:
        box_feature(convex, direction, feature);
        break;
    case KM_CORE_FRUSTUM:
        frustum_feature(convex, direction, feature);
        break;
    case KM_CORE_HULL:
        hull_feature(convex, direction, feature);
        break;
    case KM_CORE_TRIANGLE:
        triangle_feature(convex->corners, direction, feature);
        break;
    case KM_CORE_NONE:
        KM_ASSERT(!"a half-space has no features");
        break;
    }
}

void km_convex_feature_below(const km_convex *convex, vec3 up, float level, km_feature *feature) {
    feature->disc_radius = 0;
    feature->normal = VEC3_ZERO;
    feature->count = convex->core == KM_CORE_HULL
                         ? km_hull_vertices_below(convex, up, level, feature->points)
                         : 0;
    if (feature->count == 0)
        km_convex_feature(convex, v3_neg(up), feature);
}
