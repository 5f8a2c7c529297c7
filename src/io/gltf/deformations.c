// Gathers the per-vertex attributes of a mesh's primitives into one array for the whole mesh.
#include "io/gltf/deformations.h"

#include "io/gltf/accessors.h"
#include "io/gltf/draco.h"
#include "io/gltf/fields.h"
#include "io/gltf/optional.h"
#include "kinemesh/skin.h"

// Numbers that a file's morph targets and skin weights may take to read. A small file can name one
// accessor many times.
#define MAX_DEFORMATION_NUMBERS UINT64_C(1000000000)

enum { SET_SIZE = 4, MAX_SETS = KM_MAX_VERTEX_INFLUENCES / SET_SIZE };

typedef struct reader {
    km_gltf *gltf;
    const km_gltf_mesh *mesh;
    km_scene *scene;
    uint32_t vertex_count;
    // The last accessor read, which the next primitive often shares.
    uint32_t last_accessor, last_width;
    km_accessor_data last;
    km_error *error;
} reader;

static km_status spend(const reader *r, uint64_t numbers) {
    r->gltf->deformation_numbers += numbers;
    if (r->gltf->deformation_numbers > MAX_DEFORMATION_NUMBERS)
        return KM_FAIL(r->error, KM_LIMIT_PASSED,
                       "the file's morph targets and skins pass the limit of %g numbers",
                       (double)MAX_DEFORMATION_NUMBERS);
    return KM_OK;
}

// Leaves an attribute of a part in `last`. Draco has the primitive's own, and never its targets'.
static km_status read_attribute(reader *r, const km_gltf_part *part, const json_t *attributes,
                                const char *name, uint32_t width) {
    const json_t *draco = gltf_extension(part->primitive, "KHR_draco_mesh_compression");
    const bool compressed = part->from_draco &&
                            attributes == json_object_get(part->primitive, "attributes") &&
                            json_object_get(json_object_get(draco, "attributes"), name);
    uint32_t accessor = 0;
    KM_TRY(km_gltf_index(attributes, name, true, &accessor, r->error));
    if (compressed || accessor != r->last_accessor || width != r->last_width) {
        km_free(r->gltf->allocator, r->last.floats);
        r->last = (km_accessor_data){.count = 0};
        r->last_accessor = KM_NONE;
        KM_TRY(compressed
                   ? km_gltf_read_draco_attribute(r->gltf, part->primitive, name, width, &r->last,
                                                  r->error)
                   : km_gltf_read_optional_floats(r->gltf, accessor, width, &r->last, r->error));
        KM_TRY(spend(r, (uint64_t)r->last.count * width));
        r->last_accessor = compressed ? KM_NONE : accessor;
        r->last_width = width;
    }
    if (r->last.count != part->stored_count)
        return KM_BAD(r->error, "accessor %u has %u elements for %u vertices", accessor,
                      r->last.count, part->stored_count);
    return KM_OK;
}

// Copies an attribute to every `stride` numbers of `to`, for the parts that have it. `target` is a
// morph target's index, or KM_NONE for the primitives' own attributes.
static km_status gather(reader *r, uint32_t target, const char *name, uint32_t width, float *to,
                        size_t stride) {
    KM_TRY(spend(r, (uint64_t)r->vertex_count * width + r->mesh->parts.count));
    for (uint32_t i = 0; i < r->mesh->parts.count; to += r->mesh->parts.items[i++].count * stride) {
        const km_gltf_part *part = &r->mesh->parts.items[i];
        const json_t *attributes =
            target == KM_NONE ? json_object_get(part->primitive, "attributes")
                              : json_array_get(json_object_get(part->primitive, "targets"), target);
        if (!json_object_get(attributes, name))
            continue;
        KM_TRY_IN(read_attribute(r, part, attributes, name, width), r->error, "%s", name);
        for (size_t vertex = 0; vertex < part->count; vertex++)
            memcpy(to + vertex * stride, r->last.floats + (part->first + vertex) * width,
                   width * sizeof(float));
    }
    return KM_OK;
}

static km_status read_target(reader *r, uint32_t target) {
    vec3 *offsets = km_allocate_zeroed(r->gltf->allocator, r->vertex_count, sizeof(vec3));
    if (!offsets)
        return KM_NO_MEMORY(r->error, "morph target");
    km_status status = gather(r, target, "POSITION", 3, (float *)offsets, 3);
    if (status == KM_OK)
        status = km_scene_add_morph_target(
            r->scene, r->mesh->handle, offsets, r->vertex_count,
            (float)json_number_value(json_array_get(r->mesh->weights, target)), r->error);
    km_free(r->gltf->allocator, offsets);
    return status;
}

// A target that cannot be read keeps its place, and moves nothing. So do all after one past a
// limit.
static km_status read_targets(reader *r) {
    const json_t *primitives = json_object_get(r->mesh->json, "primitives");
    uint32_t count = 0;
    for (size_t i = 0; i < json_array_size(primitives); i++)
        count = maxu(count, (uint32_t)json_array_size(
                                json_object_get(json_array_get(primitives, i), "targets")));
    km_status status = KM_OK;
    for (uint32_t target = 0; target < minu(count, KM_MAX_MORPH_TARGETS); target++) {
        if (status != KM_LIMIT_PASSED && (status = read_target(r, target)) != KM_OK)
            KM_TRY(km_warn_of_optional(r->scene, KM_WARNING_INVALID_SKIN, r->error,
                                       "morph target %u of mesh %u", target, r->mesh->index));
        if (status != KM_OK)
            KM_TRY(km_scene_add_morph_target(r->scene, r->mesh->handle, NULL, r->vertex_count, 0,
                                             r->error));
    }
    return KM_OK;
}

typedef struct attribute_name {
    char text[24];
} attribute_name;

static attribute_name set_name(const char *kind, uint32_t set) {
    attribute_name name;
    km_format(name.text, sizeof(name.text), "%s_%u", kind, set);
    return name;
}

static bool has_set(const km_gltf_mesh *mesh, uint32_t set) {
    const attribute_name name = set_name("JOINTS", set);
    for (uint32_t i = 0; i < mesh->parts.count; i++)
        if (json_object_get(json_object_get(mesh->parts.items[i].primitive, "attributes"),
                            name.text))
            return true;
    return false;
}

// `numbers` holds first the joints and then the weights. An index that is no joint's stays so.
static km_status fill_skin_weights(reader *r, uint32_t sets, float *numbers, uint16_t *bones) {
    const uint32_t influences = sets * SET_SIZE;
    const size_t total = (size_t)r->vertex_count * influences;
    for (uint32_t set = 0; set < sets; set++)
        KM_TRY(gather(r, KM_NONE, set_name("JOINTS", set).text, SET_SIZE,
                      numbers + (size_t)set * SET_SIZE, influences));
    for (size_t i = 0; i < total; i++)
        bones[i] = numbers[i] >= 0 && numbers[i] < UINT16_MAX ? (uint16_t)numbers[i] : UINT16_MAX;
    memset(numbers, 0, total * sizeof(float));
    for (uint32_t set = 0; set < sets; set++)
        KM_TRY(gather(r, KM_NONE, set_name("WEIGHTS", set).text, SET_SIZE,
                      numbers + (size_t)set * SET_SIZE, influences));
    return km_scene_set_skin_weights(r->scene, r->mesh->handle, bones, numbers, influences,
                                     r->vertex_count, r->error);
}

static km_status read_skin_weights(reader *r) {
    uint32_t sets = 0;
    while (sets < MAX_SETS && has_set(r->mesh, sets))
        sets++;
    if (sets == 0)
        return KM_OK;
    float *numbers =
        km_allocate_zeroed(r->gltf->allocator, r->vertex_count, sizeof(float) * sets * SET_SIZE);
    uint16_t *bones =
        km_allocate(r->gltf->allocator, r->vertex_count, sizeof(uint16_t) * sets * SET_SIZE);
    const km_status status = numbers && bones ? fill_skin_weights(r, sets, numbers, bones)
                                              : KM_NO_MEMORY(r->error, "skin weights");
    km_free(r->gltf->allocator, numbers);
    km_free(r->gltf->allocator, bones);
    return status == KM_OK ? KM_OK
                           : km_warn_of_optional(r->scene, KM_WARNING_INVALID_SKIN, r->error,
                                                 "the skinning of mesh %u", r->mesh->index);
}

km_status km_gltf_read_deformations(km_gltf *gltf, const km_gltf_mesh *mesh, km_scene *scene,
                                    km_error *error) {
    km_error cause;
    reader r = {
        .gltf = gltf, .mesh = mesh, .scene = scene, .last_accessor = KM_NONE, .error = &cause};
    for (uint32_t i = 0; i < mesh->parts.count; i++)
        r.vertex_count += mesh->parts.items[i].count;
    const bool enough = read_targets(&r) == KM_OK && read_skin_weights(&r) == KM_OK;
    km_free(gltf->allocator, r.last.floats);
    return enough ? KM_OK : KM_NO_MEMORY(error, "morph targets and skin weights");
}
