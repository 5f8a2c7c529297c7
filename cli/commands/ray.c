// `kinemesh ray`: casts rays or sweeps spheres at what a scene draws.
#include "ray.h"

#include "../common/json_values.h"
#include "../common/playback.h"
#include "../common/ray_file.h"
#include "../common/report.h"
#include "../common/text.h"

#include <stdlib.h>

// With more rays than this, every mesh's BVH is built first. So many rays will need most of them,
// and threads that reached an unbuilt one together would each build it.
enum { MAX_RAYS_WITH_LAZY_TREES = 1000 };

static bool cast(simulation *sim, const km_ray *rays, uint32_t count, km_hit *hits) {
    km_query query = km_query_default(sim->scene, sim->options->only_colliders ? sim->world : NULL);
    query.only_colliders = sim->options->only_colliders;
    query.tasks = km_pool_get_tasks(sim->pool);
    if (count > MAX_RAYS_WITH_LAZY_TREES &&
        km_scene_prepare(sim->scene, (km_object){0}, &sim->error) != KM_OK)
        return false;
    if (sim->options->radius == 0)
        return km_query_closest_hits(&query, rays, count, hits, &sim->error) == KM_OK;
    km_shape *sphere = NULL;
    km_status status =
        km_shape_create_sphere(NULL, (float)sim->options->radius, &sphere, &sim->error);
    for (uint32_t i = 0; i < count && status == KM_OK; i++) {
        status =
            km_query_sweep(&query, sphere, (km_quat){0, 0, 0, 1}, &rays[i], &hits[i], &sim->error);
        // A sweep that starts in overlap gives the direction of depenetration, which may point
        // along the ray. The reported normal always faces the ray.
        km_vec3 n = hits[i].normal, d = rays[i].direction;
        if (n.x * d.x + n.y * d.y + n.z * d.z > 0)
            hits[i].normal = (km_vec3){0 - n.x, 0 - n.y, 0 - n.z};
    }
    km_shape_release(sphere);
    return status == KM_OK;
}

static json_t *hit_json(const simulation *sim, const km_hit *hit) {
    if (!hit->found)
        return json_null();
    named_body named = named_body_of(sim, hit->object, hit->instance);
    bool on_triangle = hit->triangle != KM_NO_TRIANGLE;
    return json_pack(
        "{ss sI so sf so so so ss*}", "name", named.name, "instance", (json_int_t)named.instance,
        "triangle", on_triangle ? json_integer(hit->triangle) : json_null(), "distance",
        hit->distance, "point", position_json(hit->point), "normal", vector_json(hit->normal),
        "barycentric",
        on_triangle ? vector_json((km_vec3){1 - hit->u - hit->v, hit->u, hit->v}) : json_null(),
        "bone", hit->bone.id ? named_body_of(sim, hit->bone, 0).name : NULL);
}

// Prints one hit at a time, since a million of them as one JSON value would take a gigabyte.
static bool print_hits_json(simulation *sim, const km_hit *hits, uint32_t count) {
    (void)fputs("{\"hits\":[", stdout);
    for (uint32_t i = 0; i < count; i++) {
        json_t *item = hit_json(sim, &hits[i]);
        if (!item)
            return fail(sim, "out of memory");
        (void)fputs(i > 0 ? "," : "", stdout);
        json_dumpf(item, stdout, JSON_STYLE | JSON_ENCODE_ANY);
        json_decref(item);
    }
    (void)putchar(']');
    finish_streamed_report(sim);
    return true;
}

// The object's name, and on a skin its bone's.
static json_t *hit_name_cell(const simulation *sim, const km_hit *hit) {
    const named_body named = named_body_of(sim, hit->object, hit->instance);
    return hit->bone.id ? json_sprintf("%s (%s)", named.name, named_body_of(sim, hit->bone, 0).name)
                        : name_cell(&named);
}

static bool print_hits(const simulation *sim, const km_hit *hits, uint32_t count) {
    json_t *rows =
        json_pack("[[sssss]]", "Object", "Triangle", "Distance (m)", "Point (m)", "Normal");
    for (const km_hit *hit = hits; hit < hits + count; hit++) {
        json_array_append_new(
            rows, !hit->found
                      ? json_pack("[s]", "(no hit)")
                      : json_pack("[ooooo]", hit_name_cell(sim, hit),
                                  hit->triangle == KM_NO_TRIANGLE
                                      ? json_string("bounds")
                                      : json_sprintf("%u", (unsigned)hit->triangle),
                                  json_sprintf("%8.3f", hit->distance),
                                  vector_cell(hit->point.x, hit->point.y, hit->point.z),
                                  vector_cell(hit->normal.x, hit->normal.y, hit->normal.z)));
    }
    print_table(rows);
    json_decref(rows);
    return true;
}

bool ray_command(simulation *sim) {
    const options *o = sim->options;
    ray_list list = {0};
    km_ray single;
    make_ray(o->from, o->direction, &single);
    bool done =
        (!o->rays_path || read_rays(o->rays_path, &list, &sim->error)) && run_to_start_time(sim);
    km_ray *rays = o->rays_path ? list.rays : &single;
    uint32_t count = o->rays_path ? list.count : 1;
    for (uint32_t i = 0; i < count; i++)
        rays[i].max_distance = (float)o->max_distance;

    km_hit *hits = calloc((size_t)count + 1, sizeof(km_hit));
    if (done && (!hits || !cast(sim, rays, count, hits)))
        done = fail(sim, hits ? sim->error.message : "out of memory");
    else if (done)
        done = o->json ? print_hits_json(sim, hits, count) : print_hits(sim, hits, count);
    free(hits);
    free(list.rays);
    return done;
}
