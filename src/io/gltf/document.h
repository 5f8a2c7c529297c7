// A glTF 2.0 document: its JSON and its buffers. Opening one checks its version and extensions.
#ifndef KM_IO_GLTF_DOCUMENT_H
#define KM_IO_GLTF_DOCUMENT_H

#include "base/math.h"
#include "io/json.h"
#include "kinemesh/scene.h"

// The types of a .glb's chunks.
enum { KM_GLB_JSON = 0x4E4F534A, KM_GLB_BIN = 0x004E4942 };

// An accessor's `componentType`.
enum {
    KM_GLTF_BYTE = 5120,
    KM_GLTF_UNSIGNED_BYTE = 5121,
    KM_GLTF_SHORT = 5122,
    KM_GLTF_UNSIGNED_SHORT = 5123,
    KM_GLTF_UNSIGNED_INT = 5125,
    KM_GLTF_FLOAT = 5126
};

// A primitive's `mode`, in the order of km_topology. The lower modes are points and lines.
enum { KM_GLTF_TRIANGLES = 4, KM_GLTF_TRIANGLE_STRIP = 5, KM_GLTF_TRIANGLE_FAN = 6 };

// The node that an object was made from.
typedef struct km_gltf_origin {
    km_object object;
    uint32_t node;
} km_gltf_origin;

typedef struct km_gltf {
    const km_allocator *allocator;
    char *folder;          // where side files are: empty, or ending in a slash
    bool may_leave_folder; // side files may be outside it
    km_bytes file;         // its data is kept only for a .glb
    km_bytes binary_chunk; // within `file`
    json_t *root;
    json_t *quoted_root; // for writing, if it has large integers: see large_integers.h
    // Running totals, held to their limits.
    uint64_t bytes_read, unstored_elements, deformation_numbers;
    KM_ARRAY(km_bytes) buffers;  // one that is only a fallback for compressed views has no data
    KM_ARRAY(km_bytes) unpacked; // by buffer view: its bytes, once it has been decompressed
    uint32_t scene;              // the index of the scene that is loaded, or KM_NONE
    KM_ARRAY(km_gltf_origin) origins; // by object index
    bool has_gravity;
    km_vec3 gravity; // the world's, in m/s²
} km_gltf;

// Starts an empty document whose side files are beside `path`. Free it even after a failure.
km_status km_gltf_begin(km_gltf *gltf, const km_allocator *allocator, const char *path,
                        km_error *error);
void km_gltf_free(km_gltf *gltf);

// Checks the JSON that was parsed from `text`, and loads its buffers. Takes over the reference to
// `root`, even on failure.
km_status km_gltf_open(km_gltf *gltf, json_t *root, km_bytes text, km_error *error);

// Splits the .glb in `gltf->file` into its chunks, and opens it.
km_status km_gltf_parse_binary(km_gltf *gltf, km_error *error);

// An extension's object on a node, buffer or the like, or NULL.
static inline json_t *gltf_extension(const json_t *object, const char *name) {
    return json_object_get(json_object_get(object, "extensions"), name);
}

// The meshopt extension under either name. The Khronos one is the vendor's, renamed.
static inline json_t *gltf_meshopt(const json_t *object) {
    json_t *extension = gltf_extension(object, "EXT_meshopt_compression");
    return extension ? extension : gltf_extension(object, "KHR_meshopt_compression");
}

#endif
