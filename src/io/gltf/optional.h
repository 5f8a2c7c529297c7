// Reading the parts of a glTF that its scene can do without: animations, skins and morph targets.
// A fault in one is a warning, and the rest loads.
#ifndef KM_IO_GLTF_OPTIONAL_H
#define KM_IO_GLTF_OPTIONAL_H

#include "base/text.h"
#include "io/gltf/accessors.h"

// Like km_gltf_read_floats, but it takes nothing from the limit that the meshes share.
km_status km_gltf_read_optional_floats(km_gltf *gltf, uint32_t accessor, uint32_t width,
                                       km_accessor_data *data, km_error *error);

// Warns that the part which `format` names is left out, for the reason in `cause`. Returns
// KM_OUT_OF_MEMORY if that is the reason, or if there is no room for the warning.
km_status km_warn_of_optional(km_scene *scene, km_warning_code code, const km_error *cause,
                              const char *format, ...) KM_PRINTF(4);

#endif
