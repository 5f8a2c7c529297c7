// Turns the faults of a glTF's optional parts into warnings.
#include "io/gltf/optional.h"

#include "scene/scene.h"

km_status km_gltf_read_optional_floats(km_gltf *gltf, uint32_t accessor, uint32_t width,
                                       km_accessor_data *data, km_error *error) {
    const uint64_t unstored = gltf->unstored_elements;
    gltf->unstored_elements = 0;
    const km_status status = km_gltf_read_floats(gltf, accessor, width, data, error);
    gltf->unstored_elements = unstored;
    return status;
}

km_status km_warn_of_optional(km_scene *scene, km_warning_code code, const km_error *cause,
                              const char *format, ...) {
    if (cause->status == KM_OUT_OF_MEMORY)
        return KM_OUT_OF_MEMORY;
    char part[256];
    va_list arguments;
    va_start(arguments, format);
    km_format_list(part, sizeof(part), format, arguments);
    va_end(arguments);
    km_warnings_add(&scene->warnings, &scene->allocator, code, "%s is left out: %s", part,
                    cause->message);
    return scene->warnings.lost ? KM_OUT_OF_MEMORY : KM_OK;
}
