// A ray for each pixel and one more for its shadow, and then four more wherever there is an edge.
#include "picture.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_LAYERS = 8, MOST_LIGHTS = 64, EDGE_CONTRAST = 20 };

typedef struct job {
    const picture_subject *subject;
    const lens *lens;
    image *picture;
    const uint8_t *rough; // the first pass, during the second
    km_query query;
    atomic_int next_row;
} job;

// Just off the surface, by what a float can tell at that distance.
static vector leaving(const km_hit *hit, double side) {
    return along(hit->point, widen(hit->normal), side * 1e-4 * (1 + hit->distance / 10));
}

// Leaves and glass are passed through where they are more clear than not.
static bool first_surface(const job *j, km_ray ray, km_hit *hit, km_color *color) {
    for (int layer = 0; layer < MOST_LAYERS; layer++) {
        if (km_query_closest_hit(&j->query, &ray, hit, NULL) != KM_OK || !hit->found)
            return false;
        *color = km_paint_get_color(j->subject->paint, hit->object, hit->triangle, hit->u, hit->v);
        if (color->a >= 0.5f)
            return true;
        ray.origin = leaving(hit, -1);
    }
    return false;
}

static vector lamplight(const km_level *level, const km_hit *hit) {
    vector sum = {0, 0, 0};
    const km_light *lamp;
    for (uint32_t i = 0; i < MOST_LIGHTS && (lamp = km_level_get_light(level, i)); i++) {
        vector way = between(hit->point, lamp->position);
        double reach = clamp(1 - length_of(way) / lamp->radius, 0, 1);
        bool in_cone = lamp->cone == 0 || -dot(unit(way), widen(lamp->direction)) > cos(lamp->cone);
        if (in_cone)
            sum = along(sum, rgb_of(lamp->color),
                        lamp->intensity * reach * reach *
                            fmax(dot(unit(way), widen(hit->normal)), 0));
    }
    return sum;
}

static vector shade(const job *j, double x, double y, float *depth) {
    const km_look *look = &j->subject->look;
    const km_ray ray = ray_through(j->lens, x, y);
    km_hit hit, blocker;
    km_color color, ignored;
    *depth = INFINITY;
    if (!first_surface(j, ray, &hit, &color))
        return sky_towards(look, widen(ray.direction));
    *depth = (float)seen_by(j->lens, hit.point).z;

    vector light =
        blend(rgb_of(look->ambient_below), rgb_of(look->ambient_above), (hit.normal.y + 1) / 2);
    double facing = dot(widen(hit.normal), widen(look->sun_direction));
    if (facing > 0 && !first_surface(j, km_ray_default(leaving(&hit, 1), look->sun_direction),
                                     &blocker, &ignored))
        light = along(light, rgb_of(look->sun_color), 0.8 * facing);
    light = along(light, lamplight(km_file_get_level(j->subject->stage->file), &hit), 1);
    // Shapes in shadow would otherwise be flat.
    light = scaled(light, 0.8 - 0.25 * dot(widen(hit.normal), widen(ray.direction)));

    vector lit = {color.r * sqrt(fmax(light.x, 0)), color.g * sqrt(fmax(light.y, 0)),
                  color.b * sqrt(fmax(light.z, 0))};
    double distance = length_of(between(ray.origin, hit.point)) - j->lens->clear;
    double fog = look->fog_end > 0
                     ? (distance - look->fog_start) / fmax(look->fog_end - look->fog_start, 1e-9)
                     : 0;
    return blend(lit, rgb_of(look->fog_color), clamp(fog, 0, 1));
}

static bool is_on_an_edge(const job *j, int x, int y) {
    const int width = j->picture->width, steps[] = {-(x > 0), x + 1 < width, y > 0 ? -width : 0,
                                                    y + 1 < j->picture->height ? width : 0};
    const uint8_t *pixel = j->rough + 3 * ((size_t)y * width + x);
    for (int i = 0; i < 4; i++) {
        const uint8_t *other = pixel + 3 * (ptrdiff_t)steps[i];
        if (abs(pixel[0] - other[0]) + abs(pixel[1] - other[1]) + abs(pixel[2] - other[2]) >
            EDGE_CONTRAST)
            return true;
    }
    return false;
}

static void shade_pixel(const job *j, int x, int y) {
    static const double spots[4][2] = {
        {0.375, 0.125}, {0.875, 0.375}, {0.625, 0.875}, {0.125, 0.625}};
    const size_t at = (size_t)y * j->picture->width + x;
    vector color = {0, 0, 0};
    float depth;
    if (!j->rough)
        color = shade(j, x + 0.5, y + 0.5, &j->picture->depths[at]);
    else if (!is_on_an_edge(j, x, y))
        return;
    for (int i = 0; j->rough && i < 4; i++)
        color = along(color, shade(j, x + spots[i][0], y + spots[i][1], &depth), 0.25);
    const double parts[] = {color.x, color.y, color.z};
    for (int i = 0; i < 3; i++)
        j->picture->pixels[3 * at + i] = (uint8_t)lround(255 * clamp(parts[i], 0, 1));
}

static void shade_rows(void *context) {
    job *j = context;
    for (int y; (y = atomic_fetch_add(&j->next_row, 1)) < j->picture->height;)
        for (int x = 0; x < j->picture->width; x++)
            shade_pixel(j, x, y);
}

bool shade_image(const picture_subject *subject, const lens *l, image *picture) {
    const km_tasks *tasks = km_pool_get_tasks(subject->stage->pool);
    const size_t size = 3 * (size_t)picture->width * picture->height;
    job j = {subject, l, picture, NULL, km_query_default(subject->stage->scene, NULL), 0};
    uint8_t *rough = malloc(size);
    if (!rough)
        return false;
    tasks->run(tasks->user, shade_rows, &j, tasks->thread_count);
    j.rough = memcpy(rough, picture->pixels, size);
    j.next_row = 0;
    tasks->run(tasks->user, shade_rows, &j, tasks->thread_count);
    free(rough);
    return true;
}
