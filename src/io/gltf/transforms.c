// Reads a glTF node's local transform, and its instances' from EXT_mesh_gpu_instancing.
#include "io/gltf/transforms.h"

#include "base/affine.h"
#include "io/gltf/accessors.h"
#include "io/gltf/fields.h"
#include "scene/graph/playing_pose.h"

// Translation, rotation and scale.
typedef struct trs {
    double parts[3][4];
} trs;

#define TRS_IDENTITY ((trs){{{0, 0, 0}, {0, 0, 0, 1}, {1, 1, 1}}})

static const uint32_t widths[3] = {3, 4, 3};

static km_trs parts_of(const trs *given) {
    const double *t = given->parts[0], *r = given->parts[1], *s = given->parts[2];
    return (km_trs){{t[0], t[1], t[2]},
                    {(float)r[0], (float)r[1], (float)r[2], (float)r[3]},
                    {s[0], s[1], s[2]}};
}

static km_matrix matrix_of(km_trs parts) {
    const affine transform = km_affine_of_trs(&parts);
    return matrix_from_affine(&transform);
}

km_status km_gltf_read_trs(const json_t *node, km_trs *parts, km_error *error) {
    static const char *const keys[3] = {"translation", "rotation", "scale"};
    trs given = TRS_IDENTITY;
    for (int i = 0; i < 3; i++)
        KM_TRY(km_gltf_numbers(node, keys[i], widths[i], given.parts[i], error));
    *parts = parts_of(&given);
    return KM_OK;
}

km_status km_gltf_read_transform(const json_t *node, km_matrix *transform, km_error *error) {
    km_trs parts;
    KM_TRY(km_gltf_read_trs(node, &parts, error));
    *transform = matrix_of(parts);
    return km_gltf_numbers(node, "matrix", 16, transform->m, error);
}

// Takes the count from whichever attribute comes first. All have the same count, and there may be
// none but an application's custom ones.
static km_status count_instances(const km_gltf *gltf, json_t *attributes, uint32_t *count,
                                 km_error *error) {
    uint32_t index = 0;
    uint64_t number;
    json_t *accessor;
    const char *first = json_object_iter_key(json_object_iter(attributes));
    if (!first)
        return KM_BAD(error, "attributes is missing or empty");
    KM_TRY(km_gltf_index(attributes, first, true, &index, error));
    KM_TRY(km_gltf_item(gltf, "accessors", index, &accessor, error));
    KM_TRY(km_gltf_integer(json_object_get(accessor, "count"), "the count of instances",
                           KM_SCENE_MAX_INSTANCES, &number, error));
    *count = (uint32_t)number;
    return KM_OK;
}

static km_status read_instances(km_gltf *gltf, json_t *attributes, km_accessor_data columns[3],
                                km_matrix **instances, uint32_t *count, km_error *error) {
    static const char *const keys[3] = {"TRANSLATION", "ROTATION", "SCALE"};
    KM_TRY(count_instances(gltf, attributes, count, error));
    for (int i = 0; i < 3; i++) {
        uint32_t accessor = KM_NONE;
        KM_TRY(km_gltf_index(attributes, keys[i], false, &accessor, error));
        if (accessor == KM_NONE)
            continue;
        KM_TRY_IN(km_gltf_read_floats(gltf, accessor, widths[i], &columns[i], error), error, "%s",
                  keys[i]);
        if (columns[i].count != *count)
            return KM_BAD(error, "%s: accessor %u has %u elements for %u instances", keys[i],
                          accessor, columns[i].count, *count);
    }
    *instances = KM_ALLOCATE(gltf->allocator, km_matrix, *count);
    if (!*instances)
        return KM_NO_MEMORY(error, "instances");
    for (size_t instance = 0; instance < *count; instance++) {
        trs given = TRS_IDENTITY;
        for (int i = 0; i < 3; i++)
            for (size_t k = 0; columns[i].floats && k < widths[i]; k++)
                given.parts[i][k] = columns[i].floats[instance * widths[i] + k];
        (*instances)[instance] = matrix_of(parts_of(&given));
    }
    return KM_OK;
}

km_status km_gltf_read_instances(km_gltf *gltf, const json_t *node, km_matrix **instances,
                                 uint32_t *count, km_error *error) {
    const json_t *extension = gltf_extension(node, "EXT_mesh_gpu_instancing");
    if (!extension || !json_object_get(node, "mesh"))
        return KM_OK;
    km_accessor_data columns[3] = {{.count = 0}};
    km_status status = read_instances(gltf, json_object_get(extension, "attributes"), columns,
                                      instances, count, error);
    for (int i = 0; i < 3; i++)
        km_free(gltf->allocator, columns[i].floats);
    if (status != KM_OK)
        km_add_context(error, "EXT_mesh_gpu_instancing");
    return status;
}
