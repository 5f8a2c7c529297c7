// Chooses how much of a scene to frame. It samples the triangles evenly by count, so that a huge
// ground or sky made of a few of them counts for little.
#include "framing.h"

#include "../common/vectors.h"

#include <stdlib.h>

enum {
    MAX_SAMPLES = 8192,
    MIN_SAMPLES = 2000,    // with fewer, percentiles say too little and the whole scene is framed
    OUTLIER_DIVISOR = 100, // 1 sample in this many is dropped from each end of each axis
    DWARFING_RATIO = 8     // the whole is framed unless it is this many times the size of the bulk
};

typedef struct sampler {
    double coordinates[3][MAX_SAMPLES];
    size_t count;
    double spacing, next; // in triangles: between samples, and until the next
} sampler;

static vector transformed(const km_matrix *matrix, vector v) {
    const double *m = matrix->m;
    return (vector){m[0] * v.x + m[4] * v.y + m[8] * v.z + m[12],
                    m[1] * v.x + m[5] * v.y + m[9] * v.z + m[13],
                    m[2] * v.x + m[6] * v.y + m[10] * v.z + m[14]};
}

// Samples one corner of every `spacing`th triangle of an object's instances, in the world.
static void sample_object(sampler *samples, const km_scene *scene, km_object object) {
    km_object_def def = km_object_def_default();
    km_geometry mesh = km_geometry_default();
    km_matrix world;
    km_scene_get_object(scene, object, &def, NULL);
    km_scene_get_posed_mesh(scene, object, &mesh, NULL);
    km_scene_get_world_transform(scene, object, &world, NULL);
    const size_t per_instance = mesh.index_count / 3,
                 all = per_instance * (def.instances ? def.instance_count : 1);
    while (samples->next < (double)all && samples->count < MAX_SAMPLES) {
        const size_t at = (size_t)samples->next;
        vector point =
            widen(((const km_vec3 *)
                       mesh.positions)[((const uint32_t *)mesh.indices)[3 * (at % per_instance)]]);
        point = transformed(
            &world, def.instances ? transformed(&def.instances[at / per_instance], point) : point);
        samples->coordinates[0][samples->count] = point.x;
        samples->coordinates[1][samples->count] = point.y;
        samples->coordinates[2][samples->count] = point.z;
        samples->count += isfinite(point.x + point.y + point.z);
        samples->next += samples->spacing;
    }
    samples->next -= (double)all;
}

static int ascending(const void *a, const void *b) {
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

// The box from the 1st to the 99th percentile of the triangles, or `otherwise` for a scene with
// few.
static km_bounds bulk_of(const km_scene *scene, km_bounds otherwise) {
    sampler *samples = calloc(1, sizeof(sampler));
    if (!samples)
        return otherwise;
    samples->spacing = fmax((double)km_scene_get_triangle_count(scene) / MAX_SAMPLES, 1);
    for (km_object object = {0}; (object = km_scene_get_next_object(scene, object)).id;)
        sample_object(samples, scene, object);
    for (int axis = 0; axis < 3; axis++)
        qsort(samples->coordinates[axis], samples->count, sizeof(double), ascending);
    const size_t low = samples->count / OUTLIER_DIVISOR, high = samples->count - 1 - low;
    km_bounds bulk =
        samples->count < MIN_SAMPLES
            ? otherwise
            : (km_bounds){{samples->coordinates[0][low], samples->coordinates[1][low],
                           samples->coordinates[2][low]},
                          {samples->coordinates[0][high], samples->coordinates[1][high],
                           samples->coordinates[2][high]}};
    free(samples);
    return bulk;
}

// The length of the box's diagonal.
static double diagonal_of(km_bounds box) { return length_of(between(box.min, box.max)); }

km_bounds scene_extent(const simulation *sim) {
    km_bounds all = {{-1, -1, -1}, {1, 1, 1}}, one;
    bool any = km_scene_get_bounds(sim->scene, &all);
    for (size_t i = 0; i < sim->body_count; i++) {
        km_body_get_bounds(sim->world, sim->bodies[i].body, &one, NULL);
        if (diagonal_of(one) < MAX_COORDINATE) {
            all = any ? bounds_union(all, one) : one;
            any = true;
        }
    }
    return all;
}

km_bounds extent_to_frame(const simulation *sim, km_bounds whole) {
    km_bounds bulk = bulk_of(sim->scene, whole);
    if (diagonal_of(whole) < DWARFING_RATIO * diagonal_of(bulk) || diagonal_of(bulk) == 0)
        return whole;
    // The bulk, with a margin of 15% on each side.
    return (km_bounds){lerp(bulk.min, bulk.max, -0.15), lerp(bulk.min, bulk.max, 1.15)};
}
