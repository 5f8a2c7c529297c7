// Reading a glTF's animations.
#ifndef KM_IO_GLTF_ANIMATIONS_H
#define KM_IO_GLTF_ANIMATIONS_H

#include "io/gltf/document.h"

// Adds each animation to the scene, in order. `objects` has each node's, or zero for one that is
// not in the scene. A channel that is wrong is a warning, and the only failure is running out of
// memory.
km_status km_gltf_read_animations(km_gltf *gltf, km_scene *scene, const km_object *objects,
                                  km_error *error);

#endif
