// Writing a scene's objects as nodes: the file's own where they came from one, and else new.
#ifndef KM_IO_GLTF_TREE_WRITER_H
#define KM_IO_GLTF_TREE_WRITER_H

#include "io/gltf/mesh_writer.h"

typedef struct km_tree_writer {
    km_writer writer;
    const km_file *file;
    // Whether each of an object's instances needs a node to itself.
    bool (*splits)(struct km_tree_writer *tree, km_object object);
    // Sees each copy's node before it is placed. True if it has placed the node itself.
    bool (*visit)(struct km_tree_writer *tree, uint32_t node, km_object object, uint32_t instance);
    km_mesh_writer meshes;
    km_indices nodes; // under each object's index
} km_tree_writer;

// The caller has filled in the file and the two calls.
void km_tree_writer_begin(km_tree_writer *tree);
void km_tree_writer_add_objects(km_tree_writer *tree);
// Frees it too.
km_status km_tree_writer_save(km_tree_writer *tree, const char *path, km_error *error);

// Puts a node under a parent, or with KM_NONE at the root. With no matrix it stays as it is.
void km_tree_writer_attach(km_tree_writer *tree, uint32_t node, uint32_t parent,
                           const km_matrix *matrix);

static inline json_t *tree_node(const km_tree_writer *tree, uint32_t index) {
    return writer_item(&tree->writer, "nodes", index);
}

#endif
