// A small ray tracer on the library's own queries. The first pass casts a primary ray and a shadow
// ray for each pixel; the second supersamples, four times, the pixels that lie on an edge.
#include "ray_tracer.h"

#include "palette.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

enum {
    MAX_LAYERS = 8,    // transparent surfaces that a ray passes through before it counts as a miss
    MAX_LIGHTS = 64,   // of a level's lamps; each costs time at every pixel
    EDGE_CONTRAST = 20 // neighbours whose RGB bytes differ by more in all are supersampled
};

typedef struct trace_job {
    const drawable_scene *drawable;
    const pinhole *view;
    image *picture;
    const uint8_t *first_pass; // a copy of the first pass's pixels; NULL during that pass
    km_query query;
    atomic_int next_row;
} trace_job;

// A point just in front of a hit's surface (`side` 1) or behind it (-1), from which a new ray will
// not hit that surface again. The offset grows with distance, as float error does.
static vector offset_origin(const km_hit *hit, double side) {
    return add_scaled(hit->point, widen(hit->normal), side * 1e-4 * (1 + hit->distance / 10));
}

// Finds the first surface that passes the alpha test, so that rays go through leaves and glass. It
// sets `is_wet` if the ray crosses a fluid's surface on the way.
static bool first_surface(const trace_job *j, km_ray ray, km_hit *hit, km_color *color,
                          bool *is_wet) {
    for (int layer = 0; layer < MAX_LAYERS; layer++) {
        if (km_query_closest_hit(&j->query, &ray, hit, NULL) != KM_OK || !hit->found)
            return false;
        *color = km_paint_get_color(j->drawable->paint, hit->object, hit->triangle, hit->u, hit->v);
        const bool is_fluid = km_scene_get_fluid_density(j->query.scene, hit->object) > 0;
        *is_wet |= is_fluid;
        if (color->a >= 0.5f && !is_fluid)
            return true;
        ray.origin = offset_origin(hit, -1);
    }
    return false;
}

// The diffuse light from a level's point and spot lights, which cast no shadows.
static vector lamplight(const km_level *level, const km_hit *hit) {
    vector sum = {0, 0, 0};
    const km_light *lamp;
    for (uint32_t i = 0; i < MAX_LIGHTS && (lamp = km_level_get_light(level, i)); i++) {
        vector direction = between(hit->point, lamp->position);
        double falloff = clamp(1 - length_of(direction) / lamp->radius, 0, 1);
        bool in_cone = lamp->cone == 0 ||
                       -dot(normalized(direction), widen(lamp->direction)) > cos(lamp->cone);
        if (in_cone)
            sum = add_scaled(sum, rgb_of(lamp->color),
                             lamp->intensity * falloff * falloff *
                                 fmax(dot(normalized(direction), widen(hit->normal)), 0));
    }
    return sum;
}

// The colour and depth at a point of the picture: hemisphere light, the sun with its shadow, lamps
// and fog.
static vector shade_solids(const trace_job *j, double x, double y, float *depth, bool *is_wet) {
    const km_look *look = &j->drawable->look;
    const km_ray ray = ray_through(j->view, x, y);
    km_hit hit, blocker;
    km_color color, ignored;
    *depth = INFINITY;
    if (!first_surface(j, ray, &hit, &color, is_wet))
        return sky_color(look, widen(ray.direction));
    *depth = (float)to_view_space(j->view, hit.point).z;

    vector light =
        lerp(rgb_of(look->ambient_below), rgb_of(look->ambient_above), (hit.normal.y + 1) / 2);
    double facing = dot(widen(hit.normal), widen(look->sun_direction));
    if (facing > 0 && !first_surface(j, km_ray_default(offset_origin(&hit, 1), look->sun_direction),
                                     &blocker, &ignored, &(bool){false}))
        light = add_scaled(light, rgb_of(look->sun_color), 0.8 * facing);
    light = add_scaled(light, lamplight(km_file_get_level(j->drawable->sim->file), &hit), 1);
    // A little headlight, since shapes in shadow would otherwise look flat.
    light = scaled(light, 0.8 - 0.25 * dot(widen(hit.normal), widen(ray.direction)));

    vector lit = {color.r * sqrt(fmax(light.x, 0)), color.g * sqrt(fmax(light.y, 0)),
                  color.b * sqrt(fmax(light.z, 0))};
    double distance = length_of(between(ray.origin, hit.point)) - j->view->fog_offset;
    double fog = look->fog_end > 0
                     ? (distance - look->fog_start) / fmax(look->fog_end - look->fog_start, 1e-9)
                     : 0;
    return lerp(lit, rgb_of(look->fog_color), clamp(fog, 0, 1));
}

static vector shade(const trace_job *j, double x, double y, float *depth) {
    bool is_wet = false;
    const vector color = shade_solids(j, x, y, depth, &is_wet);
    return is_wet ? lerp(color, rgb_of(FLUID_COLOR), FLUID_COLOR.a) : color;
}

static bool is_on_an_edge(const trace_job *j, int x, int y) {
    const int width = j->picture->width, steps[] = {-(x > 0), x + 1 < width, y > 0 ? -width : 0,
                                                    y + 1 < j->picture->height ? width : 0};
    const uint8_t *pixel = j->first_pass + 3 * ((size_t)y * width + x);
    for (int i = 0; i < 4; i++) {
        const uint8_t *other = pixel + 3 * (ptrdiff_t)steps[i];
        if (abs(pixel[0] - other[0]) + abs(pixel[1] - other[1]) + abs(pixel[2] - other[2]) >
            EDGE_CONTRAST)
            return true;
    }
    return false;
}

static void shade_pixel(const trace_job *j, int x, int y) {
    // A rotated grid of sample positions within the pixel.
    static const double offsets[4][2] = {
        {0.375, 0.125}, {0.875, 0.375}, {0.625, 0.875}, {0.125, 0.625}};
    const size_t at = (size_t)y * j->picture->width + x;
    vector color = {0, 0, 0};
    float depth;
    if (!j->first_pass)
        color = shade(j, x + 0.5, y + 0.5, &j->picture->depths[at]);
    else if (!is_on_an_edge(j, x, y))
        return;
    for (int i = 0; j->first_pass && i < 4; i++)
        color = add_scaled(color, shade(j, x + offsets[i][0], y + offsets[i][1], &depth), 0.25);
    const double parts[] = {color.x, color.y, color.z};
    for (int i = 0; i < 3; i++)
        j->picture->pixels[3 * at + i] = (uint8_t)lround(255 * clamp(parts[i], 0, 1));
}

// One thread's work: takes rows until none are left.
static void shade_rows(void *context) {
    trace_job *j = context;
    for (int y; (y = atomic_fetch_add(&j->next_row, 1)) < j->picture->height;)
        for (int x = 0; x < j->picture->width; x++)
            shade_pixel(j, x, y);
}

bool trace_image(const drawable_scene *drawable, const pinhole *view, image *picture) {
    const km_tasks *tasks = km_pool_get_tasks(drawable->sim->pool);
    const size_t size = 3 * (size_t)picture->width * picture->height;
    trace_job j = {drawable, view, picture, NULL, km_query_default(drawable->sim->scene, NULL), 0};
    uint8_t *first_pass = malloc(size);
    if (!first_pass)
        return false;
    tasks->run(tasks->user, shade_rows, &j, tasks->thread_count);
    j.first_pass = memcpy(first_pass, picture->pixels, size);
    j.next_row = 0;
    tasks->run(tasks->user, shade_rows, &j, tasks->thread_count);
    free(first_pass);
    return true;
}
