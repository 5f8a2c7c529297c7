// Writing the meshes of objects that came from no glTF: a level's in its own colours, and any other
// in a colour for each mesh.
#ifndef KM_IO_GLTF_MESH_WRITER_H
#define KM_IO_GLTF_MESH_WRITER_H

#include "io/file.h"
#include "io/gltf/writer.h"

typedef struct km_mesh_writer {
    km_writer *writer;
    const km_file *file;
    km_indices placements;
    json_t *written; // what can be used again, under keys of text
} km_mesh_writer;

km_mesh_writer km_mesh_writer_begin(km_writer *writer, const km_file *file);
// The index of the object's mesh, or KM_NONE if it draws none.
uint32_t km_mesh_writer_add(km_mesh_writer *meshes, km_object object);
void km_mesh_writer_free(km_mesh_writer *meshes);

// `colors` may be NULL, and are as far apart as the positions if those are not packed.
json_t *km_write_primitive(km_writer *writer, const km_geometry *geometry, const km_color *colors);

#endif
