// Decodes primitives with Draco, for KHR_draco_mesh_compression.
#include "io/gltf/draco.h"

#ifdef KM_HAVE_DRACO
#include "io/gltf/buffers.h"
#include "io/gltf/draco_shim.h"
#include "io/gltf/fields.h"

// A compressed primitive that has been decoded, and one of its attributes.
typedef struct decoded {
    km_draco_mesh *mesh;
    uint32_t vertex_count, triangle_count, attribute;
    bool normalized;
} decoded;

// The caller frees the mesh if this succeeds.
static km_status decode(km_gltf *gltf, const json_t *primitive, const char *name, decoded *d,
                        km_error *error) {
    const json_t *extension = gltf_extension(primitive, "KHR_draco_mesh_compression");
    uint32_t view = 0, accessor_index = 0;
    uint64_t stride;
    km_bytes packed;
    json_t *accessor;
    KM_TRY(km_gltf_index(extension, "bufferView", true, &view, error));
    KM_TRY(
        km_gltf_index(json_object_get(extension, "attributes"), name, true, &d->attribute, error));
    KM_TRY(km_gltf_index(json_object_get(primitive, "attributes"), name, true, &accessor_index,
                         error));
    KM_TRY(km_gltf_item(gltf, "accessors", accessor_index, &accessor, error));
    KM_TRY(km_gltf_view(gltf, view, &packed, &stride, error));
    d->normalized = json_is_true(json_object_get(accessor, "normalized"));
    d->mesh = km_draco_decode(packed.data, packed.size, &d->vertex_count, &d->triangle_count);
    return d->mesh ? KM_OK : KM_BAD(error, "the data in bufferView %u is damaged", view);
}

static km_status copy_attribute(const km_gltf *gltf, const decoded *d, uint32_t width,
                                km_accessor_data *data, km_error *error) {
    data->count = d->vertex_count;
    data->floats = km_allocate(gltf->allocator, d->vertex_count, width * sizeof(float));
    if (!data->floats)
        return KM_NO_MEMORY(error, "unpacking");
    if (!km_draco_copy_attribute(d->mesh, d->attribute, d->normalized, width, data->floats))
        return KM_BAD(error, "attribute %u is not a list of %s", d->attribute,
                      width == 3 ? "positions" : "four numbers for each vertex");
    return KM_OK;
}

km_status km_gltf_read_draco_attribute(km_gltf *gltf, const json_t *primitive, const char *name,
                                       uint32_t width, km_accessor_data *data, km_error *error) {
    decoded d = {0};
    KM_TRY(decode(gltf, primitive, name, &d, error));
    const km_status status = copy_attribute(gltf, &d, width, data, error);
    km_draco_free(d.mesh);
    return status;
}

static km_status copy_indices(const km_gltf *gltf, const decoded *d, km_accessor_data *indices,
                              km_error *error) {
    if (d->triangle_count > KM_SCENE_MAX_STORED_TRIANGLES)
        return KM_FAIL(error, KM_LIMIT_PASSED, "more triangles than the limit of %d",
                       KM_SCENE_MAX_STORED_TRIANGLES);
    indices->count = 3 * d->triangle_count;
    indices->indices = KM_ALLOCATE(gltf->allocator, uint32_t, indices->count);
    if (!indices->indices)
        return KM_NO_MEMORY(error, "unpacking");
    km_draco_copy_indices(d->mesh, indices->indices);
    return KM_OK;
}

km_status km_gltf_read_draco(km_gltf *gltf, const json_t *primitive, km_accessor_data *positions,
                             km_accessor_data *indices, km_error *error) {
    decoded d = {0};
    KM_TRY(decode(gltf, primitive, "POSITION", &d, error));
    km_status status = copy_indices(gltf, &d, indices, error);
    if (status == KM_OK)
        status = copy_attribute(gltf, &d, 3, positions, error);
    km_draco_free(d.mesh);
    return status;
}

#else

km_status km_gltf_read_draco_attribute(km_gltf *gltf, const json_t *primitive, const char *name,
                                       uint32_t width, km_accessor_data *data, km_error *error) {
    (void)gltf;
    (void)primitive;
    (void)name;
    (void)width;
    (void)data;
    return KM_FAIL(error, KM_UNSUPPORTED,
                   "this build has no Draco; install libdraco-dev and build again");
}

km_status km_gltf_read_draco(km_gltf *gltf, const json_t *primitive, km_accessor_data *positions,
                             km_accessor_data *indices, km_error *error) {
    (void)indices;
    return km_gltf_read_draco_attribute(gltf, primitive, "POSITION", 3, positions, error);
}

#endif
