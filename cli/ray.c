#include "cli.h"

#include <stdlib.h>

static bool cast(stage *s, const km_ray *rays, uint32_t count, km_hit *hits) {
    km_query query = km_query_default(s->scene, NULL);
    query.only_colliders = s->options->only_colliders;
    query.tasks = km_pool_get_tasks(s->pool);
    // So many will need most of the trees, and threads that raced to one would each build it.
    if (count > 1000 && km_scene_prepare(s->scene, (km_object){0}, &s->error) != KM_OK)
        return false;
    if (s->options->radius == 0)
        return km_query_closest_hits(&query, rays, count, hits, &s->error) == KM_OK;
    km_shape *ball = NULL;
    km_status status = km_shape_create_sphere(NULL, (float)s->options->radius, &ball, &s->error);
    for (uint32_t i = 0; i < count && status == KM_OK; i++) {
        status = km_query_sweep(&query, ball, (km_quat){0, 0, 0, 1}, &rays[i], &hits[i], &s->error);
        // From an overlap the normal is the way out, which may be the way that the ray goes.
        km_vec3 n = hits[i].normal, d = rays[i].direction;
        if (n.x * d.x + n.y * d.y + n.z * d.z > 0)
            hits[i].normal = (km_vec3){0 - n.x, 0 - n.y, 0 - n.z};
    }
    km_shape_release(ball);
    return status == KM_OK;
}

static json_t *hit_json(const stage *s, const km_hit *hit) {
    if (!hit->found)
        return json_null();
    entry e = entry_of(s, hit->object, hit->instance);
    bool on_triangle = hit->triangle != KM_NO_TRIANGLE;
    return json_pack(
        "{ss sI so sf so so so}", "name", e.name, "instance", (json_int_t)e.instance, "triangle",
        on_triangle ? json_integer(hit->triangle) : json_null(), "distance", hit->distance, "point",
        position_json(hit->point), "normal", vector_json(hit->normal), "barycentric",
        on_triangle ? vector_json((km_vec3){1 - hit->u - hit->v, hit->u, hit->v}) : json_null());
}

// A hit at a time, since a million of them as one JSON value would take a gigabyte.
static bool print_hits_json(stage *s, const km_hit *hits, uint32_t count) {
    (void)fputs("{\"hits\":[", stdout);
    for (uint32_t i = 0; i < count; i++) {
        json_t *item = hit_json(s, &hits[i]);
        if (!item)
            return fail(s, "out of memory");
        (void)fputs(i > 0 ? "," : "", stdout);
        json_dumpf(item, stdout, JSON_STYLE | JSON_ENCODE_ANY);
        json_decref(item);
    }
    (void)fputs("],\"warnings\":", stdout);
    json_dumpf(s->warnings, stdout, JSON_STYLE);
    (void)puts("}");
    return true;
}

static bool print_hits(const stage *s, const km_hit *hits, uint32_t count) {
    json_t *rows =
        json_pack("[[sssss]]", "Object", "Triangle", "Distance (m)", "Point (m)", "Normal");
    for (const km_hit *hit = hits; hit < hits + count; hit++) {
        entry e = entry_of(s, hit->object, hit->instance);
        json_array_append_new(
            rows, !hit->found
                      ? json_pack("[s]", "(no hit)")
                      : json_pack("[ooooo]", name_cell(&e),
                                  hit->triangle == KM_NO_TRIANGLE
                                      ? json_string("bounds")
                                      : json_sprintf("%u", (unsigned)hit->triangle),
                                  json_sprintf("%8.3f", hit->distance),
                                  triple_cell(hit->point.x, hit->point.y, hit->point.z),
                                  triple_cell(hit->normal.x, hit->normal.y, hit->normal.z)));
    }
    print_table(rows);
    json_decref(rows);
    return true;
}

bool ray(stage *s) {
    const options *o = s->options;
    ray_list list = {0};
    km_ray single;
    make_ray(o->from, o->direction, &single);
    bool done = !o->rays_path || read_rays(o->rays_path, &list, &s->error);
    km_ray *rays = o->rays_path ? list.rays : &single;
    uint32_t count = o->rays_path ? list.count : 1;
    for (uint32_t i = 0; i < count; i++)
        rays[i].max_distance = (float)o->max_distance;

    km_hit *hits = calloc((size_t)count + 1, sizeof(km_hit));
    if (done && (!hits || !cast(s, rays, count, hits)))
        done = fail(s, hits ? s->error.message : "out of memory");
    else if (done)
        done = o->json ? print_hits_json(s, hits, count) : print_hits(s, hits, count);
    free(hits);
    free(list.rays);
    return done;
}
