// Reads a glTF mesh's triangle primitives, plain or Draco-compressed, and applies their morph
// targets.
#include "io/gltf/meshes.h"

#include "io/gltf/accessors.h"
#include "io/gltf/deformations.h"
#include "io/gltf/draco.h"
#include "io/gltf/fields.h"
#include "io/gltf/primitives.h"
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

typedef struct triangle_counter {
    const json_t *accessors;
    double total;
    uint32_t accessor; // the last that was counted
} triangle_counter;

static km_status count_triangles(void *context, const km_gltf_primitive *primitive) {
    triangle_counter *counter = context;
    const json_t *accessor = json_array_get(counter->accessors, primitive->corners);
    counter->accessor = primitive->corners;
    counter->total += json_number_value(json_object_get(accessor, "count")) /
                      (primitive->topology == KM_TRIANGLE_LIST ? 3 : 1);
    return counter->total > KM_SCENE_MAX_STORED_TRIANGLES ? KM_LIMIT_PASSED : KM_OK;
}

km_status km_gltf_check_triangle_count(const km_gltf *gltf, km_error *error) {
    const json_t *meshes = json_object_get(gltf->root, "meshes");
    triangle_counter counter = {.accessors = json_object_get(gltf->root, "accessors")};
    for (size_t i = 0; i < json_array_size(meshes); i++) {
        // A malformed mesh is refused only when a node uses it.
        km_gltf_visit_primitives(gltf, json_array_get(meshes, i), count_triangles, &counter, NULL);
        if (counter.total > KM_SCENE_MAX_STORED_TRIANGLES)
            return KM_FAIL(error, KM_LIMIT_PASSED,
                           "mesh %zu: accessor %u takes the file past the limit of %d triangles", i,
                           counter.accessor, KM_SCENE_MAX_STORED_TRIANGLES);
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
// last primitive's.
static km_status read_buffers(reader *r, const km_gltf_primitive *p, km_accessor_data *positions,
                              km_accessor_data *indices) {
    if (p->draco) {
        const km_draco_request request = {"POSITION", 3, positions};
        KM_TRY_IN(km_gltf_read_draco(r->gltf, p->json, &request, 1, indices, r->error), r->error,
                  "KHR_draco_mesh_compression");
        return KM_OK;
    }
    if (p->positions != r->last_accessor || json_object_get(p->json, "targets"))
        KM_TRY_IN(km_gltf_read_floats(r->gltf, p->positions, 3, positions, r->error), r->error,
                  "POSITION");
    if (p->indices != KM_NONE)
        KM_TRY_IN(km_gltf_read_indices(r->gltf, p->indices, indices, r->error), r->error,
                  "indices");
    return KM_OK;
}

// Checks a primitive's indices, and adds it to the mesh's parts.
static km_status add_part(reader *r, km_accessor_data positions, km_accessor_data indices,
                          km_topology topology) {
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
    geometry.topology = topology;
    KM_PUSH(r->parts) = geometry;
    return KM_OK;
}

static km_status read_primitive(void *context, const km_gltf_primitive *p) {
    reader *r = context;
    const json_t *targets = json_object_get(p->json, "targets");
    km_accessor_data positions = {0}, indices = {0};
    km_status status = read_buffers(r, p, &positions, &indices);
    KM_PUSH(r->blocks) = positions.floats;
    KM_PUSH(r->blocks) = indices.indices;
    KM_TRY(status);
    if (positions.floats) {
        r->last_positions = positions;
        r->last_accessor = targets ? KM_NONE : p->positions;
    }
    for (size_t i = 0; i < json_array_size(targets); i++)
        KM_TRY_IN(morph(r, json_array_get(targets, i),
                        (float)json_number_value(json_array_get(r->mesh.weights, i)), positions),
                  r->error, "targets[%zu]", i);
    KM_TRY(add_part(r, r->last_positions, indices, p->topology));
    const km_geometry *part = &r->parts.items[r->parts.count - 1];
    KM_PUSH(r->mesh.parts) = (km_gltf_part){
        p->json, p->draco != NULL, r->last_positions.count,
        (uint32_t)((const vec3 *)part->positions - (const vec3 *)r->last_positions.floats),
        part->vertex_count};
    return KM_OK;
}

static km_status read_mesh(reader *r, const json_t *json, km_scene *scene, km_mesh *mesh) {
    const size_t count = json_array_size(json_object_get(json, "primitives"));
    if (!KM_RESERVE(r->gltf->allocator, r->parts, count) ||
        !KM_RESERVE(r->gltf->allocator, r->mesh.parts, count) ||
        !KM_RESERVE(r->gltf->allocator, r->blocks, 2 * count + 1))
        return KM_NO_MEMORY(r->error, "primitives");
    KM_TRY(km_gltf_visit_primitives(r->gltf, json, read_primitive, r, r->error));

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
