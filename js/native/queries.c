// Glue for ray casts, shape casts, overlaps and closest points. glue_query_begin stores the filter,
// and the calls after it return their hits in the scratch memory.
#include "glue.h"

#include <string.h>

// Hits and rays are converted in place, between the C API's structs and the larger records.
_Static_assert(sizeof(km_hit) <= sizeof(hit_record), "a hit must fit in its record");
_Static_assert(sizeof(km_ray) <= sizeof(ray_record), "a ray must fit in its record");

static km_query query;
static km_matrix query_frustum;
static uint32_t query_layers;

// `layers` points to those that the ray is for, or is NULL for any object.
static bool stops_ray(void *layers, km_object object, void *user, km_body body) {
    (void)object;
    (void)body;
    const object_traits *own = &traits[slot_of(user)];
    return !(own->passes & PASSER_RAYS) && (!layers || own->layers & *(const uint32_t *)layers);
}

void glue_query_begin(const km_scene *scene, const km_world *world, double *slots, uint32_t count,
                      uint32_t groups, uint32_t skipped_tags, uint32_t layers, uint32_t flags,
                      const matrix_record *frustum) {
    for (uint32_t i = 0; i < count; i++)
        memcpy(&slots[i], &handles[(slot)slots[i]], sizeof(uint64_t));
    const void *listed = slots;
    query = km_query_default(scene, world);
    query.groups = groups;
    query.skipped_tags = skipped_tags;
    query.objects = scene ? listed : NULL;
    query.object_count = scene ? count : 0;
    query.skipped_bodies = listed;
    query.skipped_body_count = scene ? 0 : count;
    query.only_colliders = flags & QUERY_FLAG_ONLY_COLLIDERS;
    query.hidden = flags & QUERY_FLAG_HIDDEN;
    query.sensors = flags & QUERY_FLAG_SENSORS;
    query_layers = layers;
    if (scene && (rays_pass_any || flags & QUERY_FLAG_LAYERS))
        query.custom_filter =
            (km_custom_filter){stops_ray, flags & QUERY_FLAG_LAYERS ? &query_layers : NULL};
    if (flags & QUERY_FLAG_FRUSTUM) {
        unpack_matrix(&query_frustum, frustum);
        query.frustum = &query_frustum;
    }
}

static km_hit *reserve_hits(uint32_t count) { return scratch(count, sizeof(hit_record)); }

// Rewrites an array of km_hit as records, from the end so that none is overwritten before it is
// read. Returns their count, or -1 if the query failed.
static int pack_hits(km_status status, void *hits, uint32_t count) {
    for (uint32_t i = count; status == KM_OK && i-- > 0;) {
        km_hit hit;
        memcpy(&hit, (const km_hit *)hits + i, sizeof(hit));
        hit_record *record = (hit_record *)hits + i;
        pack_hit(record, &hit);
        const slot object = query.scene ? object_slot(query.scene, hit.object) : 0;
        record->target =
            query.scene ? object : slot_of(km_collider_get_user(query.world, hit.collider));
        record->instance += object ? traits[object].batch_id : 0;
    }
    return status == KM_OK ? (int)count : -1;
}

int glue_query_cast(cast_mode mode, const ray_record *record) {
    km_ray ray;
    unpack_ray(&ray, record);
    for (uint32_t capacity = 16, count = 1;; capacity = count) {
        km_hit *hits = reserve_hits(capacity);
        if (!hits)
            return -1;
        km_status status;
        if (mode == CAST_MODE_ALL)
            status = km_query_all_hits(&query, &ray, 1, hits, capacity, &count, &error);
        else if (mode == CAST_MODE_ANY)
            status = km_query_any_hit(&query, &ray, hits, &error);
        else
            status = km_query_closest_hit(&query, &ray, hits, &error);
        if (status != KM_OK || count <= capacity)
            return pack_hits(status, hits, count);
    }
}

int glue_query_cast_many(ray_record *rays, uint32_t count) {
    km_hit *hits = reserve_hits(count);
    if (!hits)
        return -1;
    for (uint32_t i = 0; i < count; i++) {
        km_ray ray;
        unpack_ray(&ray, &rays[i]);
        memcpy((km_ray *)rays + i, &ray, sizeof(ray));
    }
    return pack_hits(km_query_closest_hits(&query, (const km_ray *)rays, count, hits, &error), hits,
                     count);
}

int glue_query_sweep(const km_shape *shape, const sweep_record *sweep) {
    km_ray ray;
    km_quat rotation;
    unpack_ray(&ray, &sweep->ray);
    unpack_quat(&rotation, &sweep->rotation);
    km_hit *hit = reserve_hits(1);
    return hit ? pack_hits(km_query_sweep(&query, shape, rotation, &ray, hit, &error), hit, 1) : -1;
}

int glue_query_overlaps(const km_shape *shape, const pose_record *pose) {
    for (uint32_t capacity = 64, count;; capacity = count) {
        km_hit *hits = reserve_hits(capacity);
        if (!hits || km_query_overlaps(&query, shape, pose_from(pose), hits, capacity, &count,
                                       &error) != KM_OK)
            return -1;
        if (count <= capacity)
            return pack_hits(KM_OK, hits, count);
    }
}

int glue_query_closest_point(const point_query_record *point) {
    km_hit *hit = reserve_hits(1);
    if (!hit)
        return -1;
    km_status status = km_query_closest_point(&query, position_from(&point->point),
                                              (float)point->max_distance, hit, &error);
    return pack_hits(status, hit, 1);
}

km_status glue_ray_from_camera(double x, double y, const camera_record *camera,
                               ray_record *record) {
    km_matrix transform, projection;
    km_ray ray = {0};
    unpack_matrix(&transform, &camera->transform);
    unpack_matrix(&projection, &camera->projection);
    km_status status = km_ray_from_camera(&transform, &projection, x, y, &ray, &error);
    pack_ray(record, &ray);
    return status;
}
