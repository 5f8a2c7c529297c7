// Finds the primitives of a glTF mesh that draw triangles, and where each keeps its data. Points
// and lines are skipped.
#include "io/gltf/primitives.h"

#include "io/gltf/fields.h"

static km_status visit_primitive(const km_gltf *gltf, const json_t *json,
                                 km_gltf_primitive_visitor *visit, void *context, km_error *error) {
    km_gltf_primitive p = {.json = json,
                           .attributes = json_object_get(json, "attributes"),
                           .topology = KM_TRIANGLE_LIST,
                           .positions = KM_NONE,
                           .indices = KM_NONE};
    uint32_t mode = KM_GLTF_TRIANGLES;
    if (!json_is_object(p.attributes))
        return KM_BAD(error, "attributes is missing");
    KM_TRY(km_gltf_index(json, "mode", false, &mode, error));
    KM_TRY(km_gltf_index(p.attributes, "POSITION", false, &p.positions, error));
    if (mode > KM_GLTF_TRIANGLE_FAN)
        return KM_BAD(error, "mode %u is not one that glTF has", mode);
    if (mode < KM_GLTF_TRIANGLES || p.positions == KM_NONE)
        return KM_OK;

    json_t *accessor;
    KM_TRY_IN(km_gltf_item(gltf, "accessors", p.positions, &accessor, error), error, "POSITION");
    // A compressed primitive may come with a plain copy, for readers that lack the extension.
    if (!json_object_get(accessor, "bufferView"))
        p.draco = gltf_extension(json, "KHR_draco_mesh_compression");
    if (!p.draco) {
        p.topology = (km_topology)(KM_TRIANGLE_LIST + mode - KM_GLTF_TRIANGLES);
        KM_TRY(km_gltf_index(json, "indices", false, &p.indices, error));
    }
    p.corners = p.positions;
    km_gltf_index(json, "indices", false, &p.corners, NULL);
    return visit(context, &p);
}

km_status km_gltf_visit_primitives(const km_gltf *gltf, const json_t *mesh,
                                   km_gltf_primitive_visitor *visit, void *context,
                                   km_error *error) {
    json_t *primitives;
    KM_TRY(km_gltf_list(mesh, "primitives", &primitives, error));
    for (size_t i = 0; i < json_array_size(primitives); i++)
        KM_TRY_IN(visit_primitive(gltf, json_array_get(primitives, i), visit, context, error),
                  error, "primitive %zu", i);
    return KM_OK;
}
