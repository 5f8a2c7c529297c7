// A glTF 2.0 document: its JSON, its buffers, and the calls that read them.
#ifndef KM_IO_GLTF_DOCUMENT_H
#define KM_IO_GLTF_DOCUMENT_H

#include "base/math.h"
#include "io/json.h"
#include "kinemesh/rig.h"
#include "kinemesh/scene.h"

enum {
    KM_GLB_JSON = 0x4E4F534A,
    KM_GLB_BIN = 0x004E4942,

    KM_GLTF_BYTE = 5120,
    KM_GLTF_UNSIGNED_BYTE = 5121,
    KM_GLTF_SHORT = 5122,
    KM_GLTF_UNSIGNED_SHORT = 5123,
    KM_GLTF_UNSIGNED_INT = 5125,
    KM_GLTF_FLOAT = 5126
};

typedef struct km_gltf_origin {
    km_object object;
    uint32_t node;
} km_gltf_origin;

typedef struct km_gltf {
    const km_allocator *allocator;
    char *folder; // with its slash, or empty
    bool may_leave_folder;
    km_bytes file, binary_chunk;
    json_t *root;
    uint64_t bytes_read, unstored_elements; // so far, against the limits
    KM_ARRAY(km_bytes) buffers;  // with no data for one that only stands in for compressed views
    KM_ARRAY(km_bytes) unpacked; // for each buffer view, if it is compressed and has been read
    uint32_t scene;              // the one that is shown, or KM_NONE
    KM_ARRAY(km_gltf_origin) origins; // under the index of each object's handle
} km_gltf;

// document.c
km_status km_gltf_begin(km_gltf *gltf, const km_allocator *allocator, const char *path,
                        km_error *error);
// Takes over the JSON.
km_status km_gltf_open(km_gltf *gltf, json_t *root, km_error *error);
km_status km_gltf_parse_binary(km_gltf *gltf, km_error *error);
void km_gltf_free(km_gltf *gltf);

// fields.c. A copy as deep as markup goes, in one block for the caller to free. NULL without
// extras.
km_status km_gltf_extras(const km_gltf *gltf, const json_t *object, km_value **extras,
                         km_error *error);
// A field that is missing leaves the result as it was, unless it is required.
km_status km_gltf_item(const km_gltf *gltf, const char *list, uint32_t index, json_t **item,
                       km_error *error);
km_status km_gltf_whole(const json_t *value, const char *key, uint64_t most, uint64_t *number,
                        km_error *error);
km_status km_gltf_size(const json_t *object, const char *key, bool required, uint64_t *size,
                       km_error *error);
km_status km_gltf_index(const json_t *object, const char *key, bool required, uint32_t *index,
                        km_error *error);
km_status km_gltf_numbers(const json_t *object, const char *key, size_t count, double *numbers,
                          km_error *error);
km_status km_gltf_list(const json_t *object, const char *key, json_t **list, km_error *error);

static inline json_t *gltf_extension(const json_t *object, const char *name) {
    return json_object_get(json_object_get(object, "extensions"), name);
}

// The Khronos extension is the vendor's under a new name.
static inline json_t *gltf_meshopt(const json_t *object) {
    json_t *extension = gltf_extension(object, "EXT_meshopt_compression");
    return extension ? extension : gltf_extension(object, "KHR_meshopt_compression");
}

// uri.c: the first `most` bytes of a data URI or a local file. The caller frees them.
km_status km_gltf_fetch(const km_gltf *gltf, const char *uri, uint64_t most, km_bytes *bytes,
                        km_error *error);

// Gives the scene a warning for each image that fetching would refuse as outside its folder.
km_status km_gltf_warn_of_images(const km_gltf *gltf, km_scene *scene, km_error *error);

// buffers.c
km_status km_gltf_load_buffers(km_gltf *gltf, km_error *error);
// The run of a buffer that an object's `buffer`, `byteOffset` and `byteLength` give.
km_status km_gltf_slice(const km_gltf *gltf, const json_t *object, km_bytes *bytes,
                        km_error *error);
// `stride` is 0 unless the view gives one.
km_status km_gltf_view(km_gltf *gltf, uint32_t index, km_bytes *bytes, uint64_t *stride,
                       km_error *error);

// meshopt.c: the caller frees the bytes.
km_status km_gltf_unpack_view(km_gltf *gltf, const json_t *extension, km_bytes *bytes,
                              km_error *error);

// accessors.c. The caller frees the numbers, even after a failure.
typedef struct km_accessor_data {
    union {
        float *floats; // `width` to an element
        uint32_t *indices;
    };
    uint32_t count; // of elements
} km_accessor_data;

km_status km_gltf_read_floats(km_gltf *gltf, uint32_t accessor, uint32_t width,
                              km_accessor_data *data, km_error *error);
km_status km_gltf_read_indices(km_gltf *gltf, uint32_t accessor, km_accessor_data *data,
                               km_error *error);

// draco.c
km_status km_gltf_read_draco(km_gltf *gltf, const json_t *primitive, const json_t *extension,
                             km_accessor_data *positions, km_accessor_data *indices,
                             km_error *error);

// meshes.c. `weights` is a node's own list, or NULL.
km_status km_gltf_check_triangle_count(const km_gltf *gltf, km_error *error);
km_status km_gltf_read_mesh(km_gltf *gltf, uint32_t index, const json_t *weights, km_scene *scene,
                            km_mesh *mesh, km_error *error);

// transforms.c. The caller frees the instances, which are NULL if the node has none.
km_status km_gltf_read_transform(const json_t *node, km_matrix *transform, km_error *error);
km_status km_gltf_read_instances(km_gltf *gltf, const json_t *node, km_matrix **instances,
                                 uint32_t *count, km_error *error);

// physics.c. The rig stays NULL for a document that has none of the extensions.
km_status km_gltf_read_rig(const km_gltf *gltf, km_scene *scene, km_rig **rig, km_error *error);
bool km_is_physics_key(const char *key);
enum { KM_KEPT_EXTRAS = 4 };
km_value km_gltf_replace_physics(const km_value *extras, const km_value *physics,
                                 km_value room[KM_KEPT_EXTRAS]);
// `meshes` has those of the document that have been read.
km_status km_gltf_add_parts(km_gltf *gltf, km_scene *scene, const km_rig_node *node,
                            km_object object, km_mesh *meshes, km_error *error);
km_status km_gltf_add_joint(km_scene *scene, const km_rig_node *node, km_object a, km_object b,
                            km_error *error);

// nodes.c
km_status km_gltf_read_scene(km_gltf *gltf, km_scene *scene, km_error *error);

#endif
