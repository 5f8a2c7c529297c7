// A loaded file: its scene, and what is kept of the source for baking, exporting and painting.
#ifndef KM_IO_FILE_H
#define KM_IO_FILE_H

#include "io/gltf/document.h"
#include "kinemesh/io.h"

struct km_file {
    km_allocator allocator;
    km_scene *scene;
    km_gltf gltf;                     // its `root` is NULL if the file is not a glTF
    km_level *level;                  // NULL if the file is not a level
    KM_ARRAY(km_object) node_objects; // by node
    km_value *document;               // the glTF's JSON, once something has been asked of it
};

#endif
