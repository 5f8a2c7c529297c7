// Building a .glb in memory: its JSON, its binary chunk and its accessors.
#ifndef KM_IO_GLTF_WRITER_H
#define KM_IO_GLTF_WRITER_H

#include "base/affine.h"
#include "io/gltf/document.h"

// Running out of memory sets `failed`, and every call is safe after that, so it is checked only on
// saving. km_writer_begin, in embed.h, starts one.
typedef struct km_writer {
    const km_allocator *allocator;
    json_t *root;
    KM_ARRAY(unsigned char) binary;
    bool has_quoted_integers; // see large_integers.h
    bool failed;
} km_writer;

// Writes the .glb, whole or not at all.
km_status km_writer_save(km_writer *writer, const char *path, km_error *error);
void km_writer_free(km_writer *writer);

// Sets a field. This and km_writer_add take over the reference to the value, and count a NULL one
// as running out of memory.
void km_writer_set(km_writer *writer, json_t *object, const char *key, json_t *value);
// Appends to one of an object's lists, which is created if need be, and returns the item's index.
uint32_t km_writer_add(km_writer *writer, json_t *object, const char *list, json_t *value);

// Appends to the binary chunk, and returns the offset of the bytes.
uint32_t km_writer_append(km_writer *writer, const void *bytes, size_t size);
// Adds a buffer view of a range of the binary chunk, and returns its index.
uint32_t km_writer_add_view(km_writer *writer, uint32_t offset, size_t size);

// Adds an accessor with its data, and returns its index. Each element is `width` floats, or with a
// width of 0 one 32-bit index, and they are `stride` bytes apart.
uint32_t km_writer_add_accessor(km_writer *writer, const void *first, size_t stride, uint32_t count,
                                uint32_t width);

// The same for scalars that come `run_length` together, as morph weights do.
uint32_t km_writer_add_scalar_runs(km_writer *writer, const float *first, size_t stride,
                                   uint32_t count, uint32_t run_length);

// Gives a node a pose, after a stretch: a symmetric matrix of scale and shear. A glTF node cannot
// shear, so a sheared one is put under two new nodes. Returns the node that holds the pose.
uint32_t km_writer_set_transform(km_writer *writer, uint32_t node, km_pose pose, dmat3 stretch);

// An item of one of the top-level lists, or NULL.
static inline json_t *writer_item(const km_writer *writer, const char *list, uint32_t index) {
    return json_array_get(json_object_get(writer->root, list), index);
}

#endif
