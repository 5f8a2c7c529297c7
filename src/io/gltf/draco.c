// Decodes primitives with Draco, for KHR_draco_mesh_compression.
#include "io/gltf/draco.h"

#ifdef KM_HAVE_DRACO
#include "io/gltf/buffers.h"
#include "io/gltf/draco_shim.h"
#include "io/gltf/fields.h"

// A compressed primitive that has been decoded.
typedef struct decoded {
    const json_t *primitive, *extension;
    km_draco_mesh *mesh;
    uint32_t vertex_count, triangle_count;
} decoded;

// The caller frees the mesh if this succeeds.
static km_status decode(km_gltf *gltf, decoded *d, km_error *error) {
    uint32_t view = 0;
    uint64_t stride;
    km_bytes packed;
    KM_TRY(km_gltf_index(d->extension, "bufferView", true, &view, error));
    KM_TRY(km_gltf_view(gltf, view, &packed, &stride, error));
    d->mesh = km_draco_decode(packed.data, packed.size, &d->vertex_count, &d->triangle_count);
    return d->mesh ? KM_OK : KM_BAD(error, "the data in bufferView %u is damaged", view);
}

static km_status copy_attribute(const km_gltf *gltf, const decoded *d, km_draco_request request,
                                km_error *error) {
    uint32_t attribute = 0, accessor_index = 0;
    json_t *accessor;
    KM_TRY(km_gltf_index(json_object_get(d->extension, "attributes"), request.name, true,
                         &attribute, error));
    KM_TRY(km_gltf_index(json_object_get(d->primitive, "attributes"), request.name, true,
                         &accessor_index, error));
    KM_TRY(km_gltf_item(gltf, "accessors", accessor_index, &accessor, error));
    const bool normalized = json_is_true(json_object_get(accessor, "normalized"));
    float *floats = request.data->floats =
        km_allocate(gltf->allocator, d->vertex_count, request.width * sizeof(float));
    if (!floats)
        return KM_NO_MEMORY(error, "unpacking");
    if (!km_draco_copy_attribute(d->mesh, attribute, normalized, request.width, floats))
        return KM_BAD(error,
                      "attribute %u does not have the %u numbers for each vertex that %s needs",
                      attribute, request.width, request.name);
    request.data->count = d->vertex_count;
    return KM_OK;
}

static km_status copy_indices(const km_gltf *gltf, const decoded *d, km_accessor_data *indices,
                              km_error *error) {
    if (d->triangle_count > KM_SCENE_MAX_STORED_TRIANGLES)
        return KM_FAIL(error, KM_LIMIT_PASSED, "more triangles than the limit of %d",
                       KM_SCENE_MAX_STORED_TRIANGLES);
    indices->indices = KM_ALLOCATE(gltf->allocator, uint32_t, 3 * (size_t)d->triangle_count);
    if (!indices->indices)
        return KM_NO_MEMORY(error, "unpacking");
    km_draco_copy_indices(d->mesh, indices->indices);
    indices->count = 3 * d->triangle_count;
    return KM_OK;
}

km_status km_gltf_read_draco(km_gltf *gltf, const json_t *primitive,
                             const km_draco_request *requests, uint32_t request_count,
                             km_accessor_data *indices, km_error *error) {
    decoded d = {.primitive = primitive,
                 .extension = gltf_extension(primitive, "KHR_draco_mesh_compression")};
    KM_TRY(decode(gltf, &d, error));
    km_status status = indices ? copy_indices(gltf, &d, indices, error) : KM_OK;
    for (uint32_t i = 0; i < request_count && status == KM_OK; i++)
        status = copy_attribute(gltf, &d, requests[i], error);
    km_draco_free(d.mesh);
    return status;
}

#else

km_status km_gltf_read_draco(km_gltf *gltf, const json_t *primitive,
                             const km_draco_request *requests, uint32_t request_count,
                             km_accessor_data *indices, km_error *error) {
    (void)gltf;
    (void)primitive;
    (void)requests;
    (void)request_count;
    (void)indices;
    return KM_FAIL(error, KM_UNSUPPORTED,
                   "this build has no Draco; install libdraco-dev and build again");
}

#endif

km_status km_gltf_read_draco_attribute(km_gltf *gltf, const json_t *primitive, const char *name,
                                       uint32_t width, km_accessor_data *data, km_error *error) {
    return km_gltf_read_draco(gltf, primitive, &(km_draco_request){name, width, data}, 1, NULL,
                              error);
}
