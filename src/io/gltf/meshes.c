// Reads a glTF mesh's triangle primitives, plain or Draco-compressed, and applies their morph
// targets. Points and lines are skipped.
#include "io/gltf/meshes.h"

#include "io/gltf/accessors.h"
#include "io/gltf/deformations.h"
#include "io/gltf/draco.h"
#include "io/gltf/fields.h"
#include "io/vertex_range.h"

typedef struct reader {
    km_gltf *gltf;
    km_gltf_mesh mesh;
    KM_ARRAY(km_geometry) parts;
    KM_ARRAY(void *) blocks; // allocations that the parts point into, freed at the end
    // The last positions read, which the next primitive often shares.
    uint32_t last_accessor;
    km_accessor_data last_positions;
    km_error *error;
} reader;

// An accessor's `count`, or 0 if the index is bad.
static double element_count(const km_gltf *gltf, const json_t *accessor_index) {
    double index = json_number_value(accessor_index);
    const json_t *accessors = json_object_get(gltf->root, "accessors");
    if (!json_is_number(accessor_index) ||
        !(index >= 0 && index < (double)json_array_size(accessors)))
        return 0;
    return json_number_value(json_object_get(json_array_get(accessors, (size_t)index), "count"));
}

km_status km_gltf_check_triangle_count(const km_gltf *gltf, km_error *error) {
    const json_t *meshes = json_object_get(gltf->root, "meshes");
    double total = 0;
    for (size_t i = 0; i < json_array_size(meshes); i++) {
        const json_t *primitives = json_object_get(json_array_get(meshes, i), "primitives");
        for (size_t k = 0; k < json_array_size(primitives); k++) {
            const json_t *primitive = json_array_get(primitives, k),
                         *mode = json_object_get(primitive, "mode");
            const json_t *corners = json_object_get(primitive, "indices");
            corners = corners
                          ? corners
                          : json_object_get(json_object_get(primitive, "attributes"), "POSITION");
            double kind = mode ? json_number_value(mode) : KM_GLTF_TRIANGLES;
            total += kind < KM_GLTF_TRIANGLES
                         ? 0
                         : element_count(gltf, corners) / (kind == KM_GLTF_TRIANGLES ? 3 : 1);
            if (total > KM_SCENE_MAX_STORED_TRIANGLES)
                return KM_FAIL(
                    error, KM_LIMIT_PASSED,
                    "mesh %zu: accessor %g takes the file past the limit of %d triangles", i,
                    json_number_value(corners), KM_SCENE_MAX_STORED_TRIANGLES);
        }
    }
    return KM_OK;
}

// Adds one morph target's weighted displacements to the positions.
static km_status morph(const reader *r, const json_t *target, float weight,
                       km_accessor_data positions) {
    uint32_t accessor = KM_NONE;
    KM_TRY(km_gltf_index(target, "POSITION", false, &accessor, r->error));
    if (accessor == KM_NONE || weight == 0 || !positions.floats)
        return KM_OK;
    km_accessor_data displacements = {0};
    km_status status = km_gltf_read_floats(r->gltf, accessor, 3, &displacements, r->error);
    if (status == KM_OK && displacements.count != positions.count)
        status = KM_BAD(r->error, "accessor %u has %u elements for %u vertices", accessor,
                        displacements.count, positions.count);
    for (size_t i = 0; status == KM_OK && i < 3 * (size_t)positions.count; i++)
        positions.floats[i] += weight * displacements.floats[i];
    km_free(r->gltf->allocator, displacements.floats);
    return status;
}

// Reads a primitive's positions and indices. The positions stay empty if they are the same as the
// last primitive's. `*from_draco` says whether they were compressed.
static km_status read_buffers(reader *r, const json_t *primitive, uint32_t accessor,
                              km_accessor_data *positions, km_accessor_data *indices,
                              bool *from_draco) {
    const json_t *draco = gltf_extension(primitive, "KHR_draco_mesh_compression");
    json_t *accessor_json;
    KM_TRY_IN(km_gltf_item(r->gltf, "accessors", accessor, &accessor_json, r->error), r->error,
              "POSITION");
    // A compressed primitive may come with a plain copy, for readers that lack the extension.
    *from_draco = draco && !json_object_get(accessor_json, "bufferView");
    if (*from_draco) {
        KM_TRY_IN(km_gltf_read_draco(r->gltf, primitive, positions, indices, r->error), r->error,
                  "KHR_draco_mesh_compression");
        return KM_OK;
    }
    uint32_t index_accessor = KM_NONE;
    KM_TRY(km_gltf_index(primitive, "indices", false, &index_accessor, r->error));
    if (accessor != r->last_accessor || json_object_get(primitive, "targets"))
        KM_TRY_IN(km_gltf_read_floats(r->gltf, accessor, 3, positions, r->error), r->error,
                  "POSITION");
    if (index_accessor != KM_NONE)
        KM_TRY_IN(km_gltf_read_indices(r->gltf, index_accessor, indices, r->error), r->error,
                  "indices");
    return KM_OK;
}

// Checks a primitive's indices, and adds it to the mesh's parts.
static km_status add_part(reader *r, km_accessor_data positions, km_accessor_data indices,
                          uint32_t mode) {
    km_geometry geometry = km_geometry_default();
    geometry.positions = positions.floats;
    geometry.vertex_count = positions.count;
    for (uint32_t i = 0; i < indices.count; i++)
        if (indices.indices[i] >= positions.count)
            return KM_BAD(r->error, "index %u is %u, but there are only %u vertices", i,
                          indices.indices[i], positions.count);
    if (indices.indices)
        geometry =
            geometry_of_range((const vec3 *)positions.floats, indices.indices, indices.count);
    geometry.topology = (km_topology)(KM_TRIANGLE_LIST + mode - KM_GLTF_TRIANGLES);
    KM_PUSH(r->parts) = geometry;
    return KM_OK;
}

static km_status read_primitive(reader *r, const json_t *primitive) {
    uint32_t mode = KM_GLTF_TRIANGLES, accessor = KM_NONE;
    const json_t *attributes = json_object_get(primitive, "attributes"),
                 *targets = json_object_get(primitive, "targets");
    if (!json_is_object(attributes))
        return KM_BAD(r->error, "attributes is missing");
    KM_TRY(km_gltf_index(primitive, "mode", false, &mode, r->error));
    KM_TRY(km_gltf_index(attributes, "POSITION", false, &accessor, r->error));
    if (mode > KM_GLTF_TRIANGLE_FAN)
        return KM_BAD(r->error, "mode %u is not one that glTF has", mode);
    if (mode < KM_GLTF_TRIANGLES || accessor == KM_NONE)
        return KM_OK;

    km_accessor_data positions = {0}, indices = {0};
    bool from_draco = false; // Draco always gives a triangle list
    km_status status = read_buffers(r, primitive, accessor, &positions, &indices, &from_draco);
    KM_PUSH(r->blocks) = positions.floats;
    KM_PUSH(r->blocks) = indices.indices;
    KM_TRY(status);
    if (positions.floats) {
        r->last_positions = positions;
        r->last_accessor = targets ? KM_NONE : accessor;
    }
    for (size_t i = 0; i < json_array_size(targets); i++)
        KM_TRY_IN(morph(r, json_array_get(targets, i),
                        (float)json_number_value(json_array_get(r->mesh.weights, i)), positions),
                  r->error, "targets[%zu]", i);
    KM_TRY(add_part(r, r->last_positions, indices, from_draco ? KM_GLTF_TRIANGLES : mode));
    const km_geometry *part = &r->parts.items[r->parts.count - 1];
    KM_PUSH(r->mesh.parts) = (km_gltf_part){
        primitive, from_draco, r->last_positions.count,
        (uint32_t)((const vec3 *)part->positions - (const vec3 *)r->last_positions.floats),
        part->vertex_count};
    return KM_OK;
}

static km_status read_mesh(reader *r, const json_t *json, km_scene *scene, km_mesh *mesh) {
    json_t *primitives;
    KM_TRY(km_gltf_list(json, "primitives", &primitives, r->error));
    size_t count = json_array_size(primitives);
    if (!KM_RESERVE(r->gltf->allocator, r->parts, count) ||
        !KM_RESERVE(r->gltf->allocator, r->mesh.parts, count) ||
        !KM_RESERVE(r->gltf->allocator, r->blocks, 2 * count + 1))
        return KM_NO_MEMORY(r->error, "primitives");
    for (size_t i = 0; i < count; i++)
        KM_TRY_IN(read_primitive(r, json_array_get(primitives, i)), r->error, "primitive %zu", i);

    km_value *extras;
    KM_TRY(km_gltf_extras(r->gltf, json, &extras, r->error));
    KM_PUSH(r->blocks) = extras;
    km_mesh_def def = km_mesh_def_default(r->parts.items, r->parts.count);
    def.extras = extras;
    KM_TRY(km_scene_add_mesh(scene, &def, mesh, r->error));
    r->mesh.handle = *mesh;
    return km_gltf_read_deformations(r->gltf, &r->mesh, scene, r->error);
}

km_status km_gltf_read_mesh(km_gltf *gltf, uint32_t index, const json_t *weights, km_scene *scene,
                            km_mesh *mesh, km_error *error) {
    json_t *json;
    KM_TRY_IN(km_gltf_item(gltf, "meshes", index, &json, error), error, "mesh");
    reader r = {.gltf = gltf,
                .mesh = {.index = index,
                         .json = json,
                         .weights = weights ? weights : json_object_get(json, "weights")},
                .last_accessor = KM_NONE,
                .error = error};
    km_status status = read_mesh(&r, json, scene, mesh);
    for (uint32_t i = 0; i < r.blocks.count; i++)
        km_free(gltf->allocator, r.blocks.items[i]);
    km_free(gltf->allocator, (void *)r.blocks.items);
    km_free(gltf->allocator, r.parts.items);
    km_free(gltf->allocator, r.mesh.parts.items);
    if (status != KM_OK)
        km_add_context(error, "mesh %u", index);
    return status;
}
