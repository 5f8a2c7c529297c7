// A box, a hull or a half-space of fluid is bounded by its own faces. Any other shape is bounded by
// the tangent planes straight above and below.
#include "dynamics/step/fluid_planes.h"

#include "geometry/shapes/volume.h"

// A sphere in the fluid's space, and the planes so far.
typedef struct plane_search {
    dvec3 center;
    float radius;
    bool is_dry;
    km_fluid_planes *planes;
} plane_search;

// `depth` is the centre's under the plane. In a full list, the plane that cuts least gives way.
static void add_plane(plane_search *s, vec3 normal, double depth) {
    km_fluid_planes *planes = s->planes;
    s->is_dry |= depth <= -s->radius;
    if (fabs(depth) >= s->radius)
        return;
    km_fluid_plane *place = &planes->items[0];
    if (planes->count < KM_MAX_FLUID_PLANES) {
        place += planes->count++;
    } else {
        for (uint32_t i = 1; i < planes->count; i++)
            place = planes->items[i].offset > place->offset ? &planes->items[i] : place;
        if (place->offset <= depth)
            return;
    }
    *place = (km_fluid_plane){normal, (float)depth};
}

static void add_face(plane_search *s, vec3 normal, float offset) {
    add_plane(s, normal, offset - d3_dot(d3_from(normal), s->center));
}

// Rays up and down from a point `drop` metres under the centre.
typedef struct sounding {
    vec3 up;
    float drop;
    bool is_inside;
    km_ray_hit hits[2]; // above and below
} sounding;

static sounding sound(const plane_search *s, const km_shape *fluid, vec3 up, float drop) {
    const dvec3 from = d3_offset(s->center, v3_scale(up, -drop));
    return (sounding){
        up,
        drop,
        km_shape_contains(fluid, from),
        {km_shape_first_hit(fluid, from, up), km_shape_first_hit(fluid, from, v3_neg(up))}};
}

static void add_tangent(plane_search *s, const sounding *at, int way) {
    const km_ray_hit *hit = &at->hits[way];
    const bool is_top = (way == 0) == at->is_inside;
    vec3 normal = v3_normalize_or(hit->normal, at->up);
    normal = (v3_dot(normal, at->up) > 0) == is_top ? normal : v3_neg(normal);
    if (hit->distance < FLT_MAX)
        add_plane(s, normal,
                  v3_dot(normal, at->up) *
                      ((way == 0 ? hit->distance : -hit->distance) - at->drop));
}

// A point that is right on the surface may count as on either side, so one lower down stands in.
static void add_tangents(plane_search *s, const km_shape *fluid, vec3 up) {
    const float clearance = KM_FLUID_SOUNDING_CLEARANCE * s->radius;
    sounding at = sound(s, fluid, up, 0);
    if (minf(at.hits[0].distance, at.hits[1].distance) < clearance)
        at = sound(s, fluid, up, 2 * clearance);
    const int nearer = at.hits[1].distance <= at.hits[0].distance;
    s->is_dry = !at.is_inside && at.hits[nearer].distance == FLT_MAX;
    add_tangent(s, &at, nearer);
    if (at.is_inside)
        add_tangent(s, &at, 1 - nearer);
}

bool km_find_fluid_planes(const km_posed_shape *fluid, dvec3 center, float radius, vec3 up,
                          km_fluid_planes *planes) {
    const km_shape *shape = fluid->shape;
    plane_search s = {pose_to_local(&fluid->pose, center), radius, false, planes};
    planes->count = 0;
    if (shape_is_half_space(shape))
        add_face(&s, v3(0, 1, 0), 0);
    else if (shape->traits.core == KM_CORE_BOX)
        for (int face = 0; face < 6; face++)
            add_face(&s, v3_axis(face / 2, face % 2 ? 1.0f : -1.0f),
                     v3_at(shape->half_extents, face / 2));
    else if (shape->traits.core == KM_CORE_HULL)
        for (uint32_t face = 0; face < shape->hull.face_count; face++)
            add_face(&s, shape->hull.faces[face].normal, hull_face_offset(&shape->hull, face));
    else
        add_tangents(&s, shape, quat_unrotate(fluid->pose.rotation, up));

    for (uint32_t i = 0; i < planes->count; i++) {
        km_fluid_plane *plane = &planes->items[i];
        plane->normal = quat_rotate(fluid->pose.rotation, plane->normal);
        if (i > 0 && v3_dot(plane[-1].normal, up) > v3_dot(plane->normal, up))
            KM_SWAP(plane[-1], plane[0]);
    }
    return !s.is_dry;
}
