// Building a .glb from a document that was read, or from nothing.
#ifndef KM_IO_GLTF_WRITER_H
#define KM_IO_GLTF_WRITER_H

#include "base/affine.h"
#include "io/gltf/document.h"

// Running out of memory sets `failed`, after which the calls do nothing, so it is checked just
// once.
typedef struct km_writer {
    const km_allocator *allocator;
    json_t *root;
    KM_ARRAY(unsigned char) binary;
    bool failed;
} km_writer;

// Starts from a copy of the document, with its buffers and images moved into the binary chunk and
// only the scene that is shown.
void km_writer_begin(km_writer *writer, const km_gltf *source);
km_status km_writer_save(km_writer *writer, const char *path, km_error *error);
void km_writer_free(km_writer *writer);

// These take over the reference to the value, which may be NULL from a failure.
void km_writer_set(km_writer *writer, json_t *object, const char *key, json_t *value);
// Appends to a list of the object's, making it if need be, and returns the index.
uint32_t km_writer_add(km_writer *writer, json_t *object, const char *list, json_t *value);

// Adds to the binary chunk, and returns where the bytes start.
uint32_t km_writer_append(km_writer *writer, const void *bytes, size_t size);
uint32_t km_writer_add_view(km_writer *writer, uint32_t offset, size_t size);

// Of floats, or with a width of 0, of indices. The elements are `stride` bytes apart.
uint32_t km_writer_add_accessor(km_writer *writer, const void *first, size_t stride, uint32_t count,
                                uint32_t width);

// Gives a node a pose and a stretch, and returns the node that holds the pose. A node cannot shear,
// so for that it is put under two new ones.
uint32_t km_writer_place(km_writer *writer, uint32_t node, km_pose pose, dmat3 stretch);

static inline json_t *writer_item(const km_writer *writer, const char *list, uint32_t index) {
    return json_array_get(json_object_get(writer->root, list), index);
}

#endif
