// A scene's meshes: copying them in, measuring their bounds, and removing them.
#include "scene/graph/meshes.h"

#include "scene/graph/tree_sharing.h"
#include "scene/markup/extras.h"

void km_free_skin_weights(km_skin_weights *skin, const km_allocator *allocator) {
    km_free(allocator, skin->starts.items);
    km_free(allocator, skin->influences.items);
    km_free(allocator, skin->bone_boxes.items);
}

void km_free_mesh(km_mesh_record *mesh, const km_allocator *allocator) {
    for (uint32_t i = 0; i < mesh->morph_targets.count; i++)
        km_free(allocator, mesh->morph_targets.items[i].offsets);
    km_free(allocator, mesh->morph_targets.items);
    km_free(allocator, mesh->given_vertices.items);
    km_free_skin_weights(&mesh->skin, allocator);
    km_soup_free(&mesh->soup, allocator);
    km_free_markup_lists(&mesh->markup_lists, allocator);
    km_shape_release(mesh->voxels);
    *mesh = (km_mesh_record){.generation = 0};
}

km_status km_find_mesh(const km_scene *scene, km_mesh handle, uint32_t *index, km_error *error) {
    KM_REQUIRE(scene, "scene", error);
    *index = handle_index(handle.id);
    if (*index >= scene->meshes.count || scene->meshes.items[*index].generation == 0 ||
        mesh_handle(scene, *index).id != handle.id)
        return KM_FAIL(error, KM_INVALID_HANDLE,
                       "mesh: the handle is zero, removed, or from another scene");
    return KM_OK;
}

// Computes the mesh's bounding box and the radius of its bounding sphere.
static void measure_mesh(km_mesh_record *mesh) {
    const vec3 *vertices = mesh->soup.vertices.items;
    float radius_sq = 0;
    mesh->bounds = AABB_EMPTY;
    for (uint32_t i = 0; i < mesh->soup.vertices.count; i++)
        if (vertex_is_in_range(vertices[i]))
            mesh->bounds = aabb_include(mesh->bounds, vertices[i]);
    vec3 center = aabb_center(mesh->bounds);
    for (uint32_t i = 0; i < mesh->soup.vertices.count; i++)
        if (vertex_is_in_range(vertices[i]))
            radius_sq = maxf(v3_length_sq(v3_sub(vertices[i], center)), radius_sq);
    mesh->radius = sqrtf(radius_sq);
    if (mesh->voxels) {
        mesh->bounds = mesh->voxels->bounds;
        mesh->radius = mesh->voxels->outer_radius;
    }
}

// Fills in a record from a definition, and reserves its slot. On failure the caller frees the
// record.
static km_status read_mesh(km_scene *scene, km_mesh_record *mesh, const km_mesh_def *def,
                           km_error *error) {
    if (def->voxels && (def->part_count > 0 || !shape_voxels(def->voxels)))
        return KM_INVALID(error, "mesh: voxels must be a block map, and goes with no parts");
    mesh->voxels = km_shape_retain(def->voxels);
    mesh->convex = def->convex;
    for (uint32_t i = 0; i < def->part_count; i++) {
        km_status status =
            km_soup_add(&mesh->soup, &scene->allocator, def_at(def->parts, i), error);
        if (status != KM_OK) {
            km_add_context(error, "mesh: parts[%u]", i);
            return status;
        }
    }
    if (scene->stored_triangles + mesh->soup.triangles.count > KM_SCENE_MAX_STORED_TRIANGLES)
        return KM_FAIL(error, KM_LIMIT_PASSED,
                       "mesh: the scene would pass its limit of %d stored triangles",
                       KM_SCENE_MAX_STORED_TRIANGLES);
    km_read_extras(&mesh->markup, def->extras, &mesh->markup_lists, &scene->allocator);
    mesh->given_vertex_count = mesh->soup.vertices.count;
    if (mesh->markup_lists.faults.lost ||
        !km_soup_drop_unused_vertices(&mesh->soup, &scene->allocator, &mesh->given_vertices) ||
        !km_soup_shrink(&mesh->soup, &scene->allocator) ||
        !KM_SLOTS_RESERVE(&scene->allocator, scene->meshes, 1))
        return KM_NO_MEMORY(error, "mesh");
    measure_mesh(mesh);
    return KM_OK;
}

km_status km_scene_add_mesh(km_scene *scene, const km_mesh_def *given, km_mesh *handle,
                            km_error *error) {
    km_mesh_def def = km_mesh_def_default(NULL, 0);
    KM_REQUIRE(scene, "scene", error);
    KM_TRY(km_read_def(&def, given, "mesh", error));
    if (def.part_count > 0)
        KM_REQUIRE(def.parts, "mesh: parts", error);
    if (KM_SLOTS_USED(scene->meshes) == KM_SCENE_MAX_OBJECTS)
        return KM_FAIL(error, KM_LIMIT_PASSED, "mesh: a scene's limit is %d meshes",
                       KM_SCENE_MAX_OBJECTS);

    km_mesh_record mesh = {.markup = km_markup_default()};
    km_status status = read_mesh(scene, &mesh, &def, error);
    if (status != KM_OK) {
        km_free_mesh(&mesh, &scene->allocator);
        return status;
    }
    mesh.generation = handle_next_generation(&scene->handles);
    uint32_t index = KM_SLOT_ACQUIRE(scene->meshes);
    scene->meshes.items[index] = mesh;
    scene->stored_triangles += mesh.soup.triangles.count;
    if (handle)
        *handle = mesh_handle(scene, index);
    return KM_OK;
}

km_status km_scene_remove_mesh(km_scene *scene, km_mesh handle, km_error *error) {
    uint32_t index;
    KM_TRY(km_find_mesh(scene, handle, &index, error));
    km_mesh_record *mesh = &scene->meshes.items[index];
    if (mesh->user_count > 0)
        return KM_INVALID(error, "mesh: %u objects still draw it", mesh->user_count);
    scene->stored_triangles -= mesh->soup.triangles.count;
    km_stop_sharing_tree(scene, index);
    km_free_mesh(mesh, &scene->allocator);
    KM_SLOT_RELEASE(scene->meshes, index);
    km_fit_cache_trim(&scene->fits, &scene->allocator);
    return KM_OK;
}

km_status km_scene_get_mesh(const km_scene *scene, km_mesh handle, km_geometry *given,
                            km_error *error) {
    uint32_t index;
    KM_TRY(km_find_mesh(scene, handle, &index, error));
    km_geometry geometry = km_soup_geometry(&scene->meshes.items[index].soup);
    return km_write_def(&geometry, given, "geometry", error);
}

km_shape *km_scene_get_voxels(const km_scene *scene, km_mesh handle) {
    uint32_t index;
    return km_find_mesh(scene, handle, &index, NULL) == KM_OK ? scene->meshes.items[index].voxels
                                                              : NULL;
}
