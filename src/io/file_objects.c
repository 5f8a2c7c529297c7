// What a loaded glTF says of its objects: their nodes, extras and materials.
#include "io/file.h"

#include "base/check.h"
#include "base/value.h"
#include "io/gltf/fields.h"
#include "io/gltf/primitives.h"
#include "scene/graph/objects.h"

km_object km_file_get_node_object(const km_file *file, uint32_t node) {
    uint32_t index;
    return file && node < file->node_objects.count &&
                   km_find_object(file->scene, file->node_objects.items[node], &index, NULL) ==
                       KM_OK
               ? file->node_objects.items[node]
               : (km_object){0};
}

uint32_t km_file_get_node_index(const km_file *file, km_object object) {
    const uint32_t index = handle_index(object.id);
    return file && object.id != 0 && index < file->gltf.origins.count &&
                   file->gltf.origins.items[index].object.id == object.id
               ? file->gltf.origins.items[index].node
               : KM_NO_INDEX;
}

// Checks the arguments, and converts the document the first time. Gives the object's node and its
// mesh, either of which may be KM_NONE.
static km_status look_up(km_file *file, km_object object, uint32_t *node, uint32_t *mesh,
                         km_error *error) {
    KM_REQUIRE(file, "file", error);
    KM_TRY(km_find_object(file->scene, object, node, error));
    *node = km_file_get_node_index(file, object);
    *mesh = KM_NONE;
    km_gltf_index(json_array_get(json_object_get(file->gltf.root, "nodes"), *node), "mesh", false,
                  mesh, NULL);
    return file->document || *node == KM_NONE
               ? KM_OK
               : km_convert_json(file->gltf.root, JSON_PARSER_MAX_DEPTH, &file->allocator,
                                 &file->document, error);
}

static const km_value *item_of(const km_file *file, const char *list, uint32_t index) {
    return km_value_item(km_value_field(file->document, list), index);
}

km_status km_file_get_extras(km_file *file, km_object object, const km_value **extras,
                             km_error *error) {
    uint32_t node, mesh;
    KM_REQUIRE(extras, "file: the place for the extras", error);
    KM_TRY(look_up(file, object, &node, &mesh, error));
    const km_value *own = km_value_field(item_of(file, "nodes", node), "extras");
    *extras = own ? own : km_value_field(item_of(file, "meshes", mesh), "extras");
    return KM_OK;
}

typedef struct material_search {
    const km_gltf *gltf;
    uint32_t triangle;
    km_file_material found; // until it has triangles, `first_triangle` counts those passed
} material_search;

static km_status visit_primitive(void *context, const km_gltf_primitive *primitive) {
    material_search *search = context;
    km_file_material *found = &search->found;
    const json_t *accessor =
        json_array_get(json_object_get(search->gltf->root, "accessors"), primitive->corners);
    uint32_t corners = 0;
    km_gltf_index(accessor, "count", false, &corners, NULL);
    const uint32_t count = topology_triangle_count(primitive->topology, corners);
    if (found->triangle_count > 0)
        return KM_OK;
    if (search->triangle - found->first_triangle >= count) {
        found->first_triangle += count;
        return KM_OK;
    }
    found->triangle_count = count;
    km_gltf_index(primitive->json, "material", false, &found->index, NULL);
    return KM_OK;
}

km_status km_file_get_material(km_file *file, km_object object, uint32_t triangle,
                               km_file_material *material, km_error *error) {
    uint32_t node, mesh;
    KM_TRY(look_up(file, object, &node, &mesh, error));
    material_search search = {&file->gltf, triangle, km_file_material_default()};
    if (mesh != KM_NONE)
        KM_TRY(km_gltf_visit_primitives(
            &file->gltf, json_array_get(json_object_get(file->gltf.root, "meshes"), mesh),
            visit_primitive, &search, error));
    km_file_material *found = &search.found;
    found->value = item_of(file, "materials", found->index);
    const km_value *name = km_value_field(found->value, "name");
    found->index = found->value ? found->index : KM_NO_INDEX;
    found->name = value_is(name, KM_VALUE_STRING) ? name->string : "";
    return km_write_def(found, material, "material", error);
}
