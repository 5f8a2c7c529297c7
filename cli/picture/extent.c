// How much of a scene is worth framing.
#include "picture.h"

#include <stdlib.h>

enum { SAMPLES = 8192 };

typedef struct sampler {
    double coordinates[3][SAMPLES];
    size_t count;
    double spacing, next; // in triangles
} sampler;

static vector transformed(const km_matrix *matrix, vector v) {
    const double *m = matrix->m;
    return (vector){m[0] * v.x + m[4] * v.y + m[8] * v.z + m[12],
                    m[1] * v.x + m[5] * v.y + m[9] * v.z + m[13],
                    m[2] * v.x + m[6] * v.y + m[10] * v.z + m[14]};
}

static void sample_object(sampler *s, const km_scene *scene, km_object object) {
    km_object_def def = km_object_def_default();
    km_geometry mesh = km_geometry_default();
    km_matrix world;
    km_scene_get_object(scene, object, &def, NULL);
    km_scene_get_mesh(scene, def.mesh, &mesh, NULL);
    km_scene_get_world_transform(scene, object, &world, NULL);
    const size_t each = mesh.index_count / 3, all = each * (def.instances ? def.instance_count : 1);
    while (s->next < (double)all && s->count < SAMPLES) {
        const size_t at = (size_t)s->next;
        vector point = widen(
            ((const km_vec3 *)mesh.positions)[((const uint32_t *)mesh.indices)[3 * (at % each)]]);
        point = transformed(&world,
                            def.instances ? transformed(&def.instances[at / each], point) : point);
        s->coordinates[0][s->count] = point.x;
        s->coordinates[1][s->count] = point.y;
        s->coordinates[2][s->count] = point.z;
        s->count += isfinite(point.x + point.y + point.z);
        s->next += s->spacing;
    }
    s->next -= (double)all;
}

static int ascending(const void *a, const void *b) {
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

// Round all but a few of its triangles.
static km_bounds bulk_of(const km_scene *scene, km_bounds otherwise) {
    sampler *s = calloc(1, sizeof(sampler));
    if (!s)
        return otherwise;
    s->spacing = fmax((double)km_scene_get_triangle_count(scene) / SAMPLES, 1);
    for (km_object object = {0}; (object = km_scene_get_next_object(scene, object)).id;)
        sample_object(s, scene, object);
    for (int axis = 0; axis < 3; axis++)
        qsort(s->coordinates[axis], s->count, sizeof(double), ascending);
    const size_t low = s->count / 100, high = s->count - 1 - low;
    km_bounds bulk =
        s->count < 2000
            ? otherwise
            : (km_bounds){
                  {s->coordinates[0][low], s->coordinates[1][low], s->coordinates[2][low]},
                  {s->coordinates[0][high], s->coordinates[1][high], s->coordinates[2][high]}};
    free(s);
    return bulk;
}

static double size_of(km_bounds box) { return length_of(between(box.min, box.max)); }

km_bounds whole_extent(const stage *s) {
    km_bounds all = {{-1, -1, -1}, {1, 1, 1}}, one;
    bool any = km_scene_get_bounds(s->scene, &all);
    for (size_t i = 0; i < s->entry_count; i++) {
        km_body_get_bounds(s->world, s->entries[i].body, &one, NULL);
        if (size_of(one) < FURTHEST) {
            all = any ? bounds_of_both(all, one) : one;
            any = true;
        }
    }
    return all;
}

km_bounds extent_to_frame(const stage *s, km_bounds whole) {
    km_bounds bulk = bulk_of(s->scene, whole);
    if (size_of(whole) < 8 * size_of(bulk) || size_of(bulk) == 0)
        return whole;
    return (km_bounds){blend(bulk.min, bulk.max, -0.15), blend(bulk.min, bulk.max, 1.15)};
}
