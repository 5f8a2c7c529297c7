// A query is set up by one call and asked by the next. Hits come back in the scratch memory, and
// each call returns how many there are, or -1.
#include "glue.h"

#include <string.h>

enum { ONLY_COLLIDERS = 1, HIDDEN = 2, SENSORS = 4, FRUSTUM = 8 };
enum { CLOSEST, ANY, ALL };

// Room for a hit in either form, so that it can be rewritten where it lies.
typedef union hit_room {
    km_hit hit;
    double numbers[12];
} hit_room;

static km_query query;
static km_matrix frustum;

// `list` holds the slots of a scene's objects to meet or a world's bodies to skip, one to each 64
// bits, and is turned into their handles. In: the frustum.
EXPORT void queryBegin(const km_scene *scene, const km_world *world, uint64_t *list, uint32_t count,
                       uint32_t groups, uint32_t skipped_tags, uint32_t options) {
    for (uint32_t i = 0; i < count; i++)
        list[i] = handles[(slot)list[i]];
    query = km_query_default(scene, world);
    query.groups = groups;
    query.skipped_tags = skipped_tags;
    query.objects = scene ? (const km_object *)list : NULL;
    query.object_count = scene ? count : 0;
    query.skipped_bodies = (const km_body *)list;
    query.skipped_body_count = scene ? 0 : count;
    query.only_colliders = options & ONLY_COLLIDERS;
    query.hidden = options & HIDDEN;
    query.sensors = options & SENSORS;
    memcpy(&frustum, io, sizeof(frustum));
    query.frustum = options & FRUSTUM ? &frustum : NULL;
}

// The slot of its object or collider, which is 0 for a miss; its instance, triangle, distance, u,
// v, point and normal. The last goes first, since each grows.
static int spell_out(km_status status, void *memory, uint32_t count) {
    for (uint32_t i = count; status == KM_OK && i-- > 0;) {
        km_hit hit = ((const km_hit *)memory)[i];
        double *at = ((hit_room *)memory)[i].numbers;
        at[0] = query.scene ? object_slot(query.scene, hit.object)
                            : slot_of(km_collider_get_user(query.world, hit.collider));
        at[1] = hit.instance;
        at[2] = hit.triangle == KM_NO_TRIANGLE ? -1.0 : hit.triangle;
        put_vector(
            put_position(put_vector(at + 3, (km_vec3){hit.distance, hit.u, hit.v}), hit.point),
            hit.normal);
    }
    return status == KM_OK ? (int)count : -1;
}

static km_ray ray_at(const double *at) {
    return (km_ray){position_at(at), vector_at(at + 3), (float)at[6]};
}

// In: the ray's origin, direction and reach, and then a rotation for the shape, if there is one.
EXPORT int queryCast(int mode, const km_shape *shape) {
    km_ray ray = ray_at(io);
    for (uint32_t room = 16, count = 1;; room = count) {
        km_hit *hits = scratch(room, sizeof(hit_room));
        if (!hits)
            return -1;
        km_status status;
        if (shape)
            status = km_query_sweep(&query, shape, rotation_at(io + 7), &ray, hits, &error);
        else if (mode == ALL)
            status = km_query_all_hits(&query, &ray, 1, hits, room, &count, &error);
        else
            status =
                (mode == ANY ? km_query_any_hit : km_query_closest_hit)(&query, &ray, hits, &error);
        if (status != KM_OK || count <= room)
            return spell_out(status, hits, count);
    }
}

// Seven numbers to a ray, which are packed where they lie.
EXPORT int queryCastMany(int mode, double *numbers, uint32_t count) {
    km_hit *hits = scratch(count, sizeof(hit_room));
    for (size_t i = 0; i < count; i++) {
        km_ray ray = ray_at(numbers + 7 * i);
        memcpy((km_ray *)numbers + i, &ray, sizeof(ray));
    }
    if (!hits)
        return -1;
    return spell_out((mode == ANY ? km_query_any_hits : km_query_closest_hits)(
                         &query, (const km_ray *)numbers, count, hits, &error),
                     hits, count);
}

// In: the shape's pose.
EXPORT int queryOverlaps(const km_shape *shape) {
    for (uint32_t room = 64, count;; room = count) {
        km_hit *hits = scratch(room, sizeof(hit_room));
        if (!hits ||
            km_query_overlaps(&query, shape, pose_at(io), hits, room, &count, &error) != KM_OK)
            return -1;
        if (count <= room)
            return spell_out(KM_OK, hits, count);
    }
}

// In: the point and how far to look.
EXPORT int queryClosestPoint(void) {
    km_hit *hit = scratch(1, sizeof(hit_room));
    return hit ? spell_out(
                     km_query_closest_point(&query, position_at(io), (float)io[3], hit, &error),
                     hit, 1)
               : -1;
}

// In: the camera's transform and projection. Out: an origin and a direction.
EXPORT km_status rayFromCamera(double x, double y) {
    km_matrix matrices[2];
    km_ray ray = {0};
    memcpy(matrices, io, sizeof(matrices));
    km_status status = km_ray_from_camera(&matrices[0], &matrices[1], x, y, &ray, &error);
    put_vector(put_position(io, ray.origin), ray.direction);
    return status;
}
