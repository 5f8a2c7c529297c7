// Reading a glTF's skins.
#ifndef KM_IO_GLTF_SKINS_H
#define KM_IO_GLTF_SKINS_H

#include "io/gltf/document.h"

// Skins the objects whose nodes ask for it. `objects` has each node's, or zero for one that is not
// in the scene. A skin that is wrong is a warning, and the only failure is running out of memory.
km_status km_gltf_read_skins(km_gltf *gltf, km_scene *scene, const km_object *objects,
                             km_error *error);

#endif
