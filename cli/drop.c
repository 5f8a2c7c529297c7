// --drop adds ordinary objects with ordinary markup, so they are recognised, simulated and baked
// like any others.
#include "cli.h"

#include "drop_sites.h"
#include "picture/vectors.h"

#include <math.h>
#include <stdlib.h>

enum { STEPS = 32, MOST_RINGS = STEPS / 2 + 2, KINDS = 5 };

typedef struct point {
    double x, y;
} point;

// An outline of (radius, height) from bottom to top, to be turned about Y. All fit in a unit ball.
typedef struct profile {
    point points[MOST_RINGS];
    uint32_t count, sides;
} profile;

// By repeated turning, since the C library's sine is not the same everywhere and the hash would
// show it.
static point on_circle(uint32_t step) {
    const point turn = {0.98078528040323043, 0.19509032201612825};
    point p = {1, 0};
    while (step-- > 0)
        p = (point){p.x * turn.x - p.y * turn.y, p.x * turn.y + p.y * turn.x};
    return p;
}

static profile capsule_profile(double radius) {
    profile p = {.sides = STEPS};
    for (uint32_t step = 0; step <= STEPS / 2; step++) {
        point arc = on_circle(step);
        if (step <= STEPS / 4)
            p.points[p.count++] = (point){radius * arc.y, -radius * arc.x - (1 - radius)};
        if (step > STEPS / 4 || (step == STEPS / 4 && radius < 1))
            p.points[p.count++] =
                (point){step == STEPS / 2 ? 0 : radius * arc.y, -radius * arc.x + (1 - radius)};
    }
    return p;
}

static profile profile_of(int kind) {
    static const profile box = {{{0, -0.57}, {0.81, -0.57}, {0.81, 0.57}, {0, 0.57}}, 4, 4};
    static const profile cylinder = {{{0, -0.6}, {0.75, -0.6}, {0.75, 0.6}, {0, 0.6}}, 4, STEPS};
    static const profile gem = {{{0, -0.8}, {0.9, 0.1}, {0.55, 0.6}, {0, 0.6}}, 4, 8};
    const profile kinds[KINDS] = {box, capsule_profile(1), gem, cylinder, capsule_profile(0.5)};
    return kinds[kind];
}

static km_status add_lathed_mesh(stage *s, const profile *p, km_mesh *mesh) {
    km_vec3 vertices[MOST_RINGS * STEPS];
    uint16_t indices[6 * MOST_RINGS * STEPS];
    km_geometry geometry = km_geometry_default();
    for (uint32_t ring = 0; ring < p->count; ring++)
        for (uint32_t side = 0; side < p->sides; side++) {
            point out = on_circle(side * STEPS / p->sides), at = p->points[ring];
            vertices[geometry.vertex_count++] =
                (km_vec3){(float)(at.x * out.y), (float)at.y, (float)(at.x * out.x)};
            uint32_t a = ring * p->sides + side, b = ring * p->sides + (side + 1) % p->sides;
            const uint32_t corners[6] = {a, b, b + p->sides, a, b + p->sides, a + p->sides};
            for (uint32_t i = 0; i < 6 && ring + 1 < p->count; i++)
                if (p->points[ring + i / 3].x > 0)
                    indices[geometry.index_count++] = (uint16_t)corners[i];
        }
    geometry.positions = vertices;
    geometry.indices = indices;
    geometry.index_format = KM_INDEX_UINT16;
    km_mesh_def def = km_mesh_def_default(&geometry, 1);
    return km_scene_add_mesh(s->scene, &def, mesh, &s->error);
}

static km_matrix random_placement(km_position at, double scale, uint64_t *random) {
    double x = next_random(random) - 0.5, y = next_random(random) - 0.5;
    double z = next_random(random) - 0.5, w = next_random(random) + 0.1;
    double s = 2 * scale / (x * x + y * y + z * z + w * w);
    return (km_matrix){{scale - s * (y * y + z * z), s * (x * y + w * z), s * (x * z - w * y), 0,
                        s * (x * y - w * z), scale - s * (x * x + z * z), s * (y * z + w * x), 0,
                        s * (x * z + w * y), s * (y * z - w * x), scale - s * (x * x + y * y), 0,
                        at.x, at.y, at.z, 1}};
}

static bool add_objects(stage *s, const km_position *sites, double radius, km_matrix *instances) {
    // A little rolling resistance lets the round ones come to rest.
    const km_value fields[] = {km_value_string("type", "dynamic"),
                               km_value_number("rollingResistance", 0.05)};
    const km_value physics = km_value_object(NULL, fields, 2);
    uint64_t random = 2;
    uint32_t number = 0;
    for (uint32_t kind = 0; kind < KINDS && kind < s->options->drop_count; kind++) {
        km_object_def def = km_object_def_default();
        def.name = "drop";
        def.number = number;
        def.instances = instances;
        for (uint32_t i = kind; i < s->options->drop_count; i += KINDS)
            instances[def.instance_count++] = random_placement(sites[i], radius, &random);
        number += def.instance_count;
        profile p = profile_of((int)kind);
        km_object object;
        if (add_lathed_mesh(s, &p, &def.mesh) != KM_OK ||
            km_scene_add_object(s->scene, &def, &object, &s->error) != KM_OK ||
            km_scene_add_body(s->scene, s->world, object, &physics, &s->error) != KM_OK)
            return fail(s, s->error.message);
    }
    return true;
}

static km_bounds bounds_of_bodies(const stage *s) {
    km_bounds all = {{0, 0, 0}, {0, 0, 0}}, one;
    for (size_t i = 0; i < s->entry_count; i++) {
        km_body_get_bounds(s->world, s->entries[i].body, &one, NULL);
        all = i == 0 ? one : bounds_of_both(all, one);
    }
    return all;
}

bool drop_bodies(stage *s) {
    uint32_t count = s->options->drop_count;
    km_position *sites = calloc(count, sizeof(*sites));
    km_matrix *instances = calloc(count / KINDS + 1, sizeof(*instances));
    bool done;
    if (!sites || !instances) {
        done = fail(s, "out of memory");
    } else {
        double radius = find_drop_sites(s->world, bounds_of_bodies(s), count, sites);
        done = radius > 0 ? add_objects(s, sites, radius, instances)
                          : warn(s, "--drop found too little level, solid surface to drop on, so "
                                    "nothing was dropped; "
                                    "--scenery makes every unmarked mesh solid.");
    }
    free(sites);
    free(instances);
    return done;
}
