// Opens a glTF document: splits a .glb into chunks, and checks that the JSON is glTF 2.0 and
// requires no extension that we lack.
#include "io/gltf/document.h"

#include "io/encoding.h"
#include "io/gltf/buffers.h"
#include "io/gltf/fields.h"
#include "io/large_integers.h"

km_status km_gltf_begin(km_gltf *gltf, const km_allocator *allocator, const char *path,
                        km_error *error) {
    size_t length = strlen(path);
    while (length > 0 && path[length - 1] != '/' && path[length - 1] != '\\')
        length--;
    *gltf =
        (km_gltf){.allocator = allocator, .folder = km_allocate_zeroed(allocator, length + 1, 1)};
    if (!gltf->folder)
        return KM_NO_MEMORY(error, "path");
    memcpy(gltf->folder, path, length);
    return KM_OK;
}

void km_gltf_free(km_gltf *gltf) {
    for (uint32_t i = 0; i < gltf->buffers.count; i++)
        if (gltf->buffers.items[i].data != gltf->binary_chunk.data)
            km_free(gltf->allocator, gltf->buffers.items[i].data);
    for (uint32_t i = 0; i < gltf->unpacked.count; i++)
        km_free(gltf->allocator, gltf->unpacked.items[i].data);
    void *blocks[] = {gltf->folder, gltf->file.data, gltf->buffers.items, gltf->unpacked.items,
                      gltf->origins.items};
    for (size_t i = 0; i < KM_COUNT_OF(blocks); i++)
        km_free(gltf->allocator, blocks[i]);
    json_decref(gltf->root);
    json_decref(gltf->quoted_root);
}

static km_status check_version(const json_t *root, km_error *error) {
    const json_t *asset = json_object_get(root, "asset");
    const char *version = json_string_value(json_object_get(asset, "version"));
    const char *min_version = json_string_value(json_object_get(asset, "minVersion"));
    if (!version)
        return KM_BAD(error, "it is JSON but not glTF: there is no asset.version");
    if (strncmp(version, "2.", 2) != 0 && strcmp(version, "2") != 0)
        return KM_FAIL(error, KM_UNSUPPORTED, "it is glTF version %.20s; only 2.0 can be read",
                       version);
    if (min_version && strcmp(min_version, "2.0") != 0)
        return KM_FAIL(error, KM_UNSUPPORTED, "it needs glTF version %.20s; only 2.0 can be read",
                       min_version);
    return KM_OK;
}

// Whether a required extension is one that we read, one that changes only how things look, or
// one that only carries metadata. A listed name that ends in an underscore is a prefix.
static bool is_supported(const char *name) {
    static const char *const known[] = {"KHR_mesh_quantization",
                                        "EXT_mesh_gpu_instancing",
                                        "KHR_draco_mesh_compression",
                                        "EXT_meshopt_compression",
                                        "KHR_meshopt_compression",
                                        "KHR_physics_rigid_bodies",
                                        "KHR_implicit_shapes",
                                        "KHR_rigid_bodies",
                                        "KHR_collision_shapes",
                                        "OMI_physics_body",
                                        "OMI_physics_shape",
                                        "OMI_physics_joint",
                                        "OMI_physics_gravity",
                                        "KHR_materials_",
                                        "EXT_materials_",
                                        "ADOBE_materials_",
                                        "NV_materials_",
                                        "CESIUM_primitive_outline",
                                        "KHR_texture_",
                                        "EXT_texture_",
                                        "MSFT_texture_",
                                        "MSFT_packing_",
                                        "KHR_lights_",
                                        "EXT_lights_",
                                        "KHR_techniques_webgl",
                                        "KHR_blend",
                                        "KHR_animation_pointer",
                                        "KHR_node_visibility",
                                        "KHR_node_hoverability",
                                        "KHR_node_selectability",
                                        "KHR_xmp_json_ld",
                                        "KHR_xmp",
                                        "EXT_structural_metadata",
                                        "EXT_feature_metadata",
                                        "EXT_mesh_features",
                                        "EXT_instance_features",
                                        "EXT_mesh_manifold",
                                        "AGI_stk_metadata",
                                        "GRIFFEL_bim_data"};
    for (size_t i = 0; i < KM_COUNT_OF(known); i++) {
        size_t length = strlen(known[i]);
        if (strncmp(name, known[i], length + (known[i][length - 1] != '_')) == 0)
            return true;
    }
    return false;
}

static km_status check_extensions(const json_t *root, km_error *error) {
    json_t *required = NULL;
    KM_TRY(km_gltf_list(root, "extensionsRequired", &required, error));
    for (size_t i = 0; i < json_array_size(required); i++) {
        const char *name = json_string_value(json_array_get(required, i));
        if (!name)
            return KM_BAD(error, "extensionsRequired[%zu] is not a name", i);
        if (!is_supported(name))
            return KM_FAIL(error, KM_UNSUPPORTED,
                           "it requires the extension %.100s, which is not supported", name);
    }
    return KM_OK;
}

km_status km_gltf_open(km_gltf *gltf, json_t *root, km_bytes text, km_error *error) {
    gltf->root = root;
    gltf->bytes_read = gltf->file.size;
    KM_TRY(check_version(gltf->root, error));
    KM_TRY(check_extensions(gltf->root, error));
    KM_TRY(km_parse_quoting_large_integers(text, gltf->allocator, &gltf->quoted_root, error));
    return km_gltf_load_buffers(gltf, error);
}

// Checks the .glb's header, and finds its JSON chunk and its first binary chunk.
static km_status find_chunks(km_gltf *gltf, km_bytes *json, km_error *error) {
    const km_bytes file = gltf->file;
    if (file.size < 12)
        return KM_BAD(error, "it is truncated: %zu bytes is less than a GLB header", file.size);
    if (read_u32(file.data + 4) != 2)
        return KM_FAIL(error, KM_UNSUPPORTED, "it is GLB version %u; only 2 can be read",
                       read_u32(file.data + 4));
    size_t length = read_u32(file.data + 8);
    if (length > file.size)
        return KM_BAD(error, "it is truncated: the header promises %zu bytes and there are %zu",
                      length, file.size);

    for (size_t at = 12; at + 8 <= length;) {
        km_bytes chunk = {file.data + at + 8, read_u32(file.data + at)};
        uint32_t type = read_u32(file.data + at + 4);
        if (chunk.size > length - at - 8)
            return KM_BAD(error, "it is truncated: the chunk at byte %zu runs past the end", at);
        if (at == 12 && type == KM_GLB_JSON)
            *json = chunk;
        else if (type == KM_GLB_BIN && !gltf->binary_chunk.data)
            gltf->binary_chunk = chunk;
        at += 8 + chunk.size;
    }
    return json->data ? KM_OK : KM_BAD(error, "its first chunk is not JSON");
}

km_status km_gltf_parse_binary(km_gltf *gltf, km_error *error) {
    km_bytes json = {0}, text;
    KM_TRY(find_chunks(gltf, &json, error));
    // Some writers pad with zeroes where they should use spaces.
    while (json.size > 0 && json.data[json.size - 1] == 0)
        json.size--;
    KM_TRY(km_decode_text(json, gltf->allocator, &text, error));
    json_t *root;
    km_status status = km_parse_json(text, &root, error);
    if (status == KM_OK)
        status = km_gltf_open(gltf, root, text, error);
    km_free(gltf->allocator, text.data);
    return status;
}
