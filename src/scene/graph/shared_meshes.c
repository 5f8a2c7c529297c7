// Finds generated and copied meshes by a hash of where they came from, and adds those that are new.
#include "scene/graph/shared_meshes.h"

#include "scene/graph/meshes.h"

static uint64_t hash_soup(const km_soup *soup) {
    uint64_t hash = soup->vertices.count;
    for (uint32_t i = 0; i < soup->triangles.count; i++)
        for (int k = 0; k < 3; k++) {
            vec3 corner = soup->vertices.items[soup->triangles.items[i].index[k]];
            hash = hash_floats(hash, &corner, 3);
        }
    return hash;
}

// Whether the scene has a mesh under this key. If not, it makes room for the key.
static bool find_shared(km_scene *scene, uint64_t key, km_mesh *mesh, bool *has_room) {
    const uint64_t *known = km_table_find(&scene->shared, key);
    uint32_t index;
    if (known && km_find_mesh(scene, (km_mesh){*known}, &index, NULL) == KM_OK) {
        mesh->id = *known;
        return true;
    }
    *has_room = km_table_reserve(&scene->shared, &scene->allocator, 1);
    return false;
}

km_status km_scene_share_mesh(km_scene *scene, const km_soup *soup, km_mesh *mesh,
                              km_error *error) {
    const uint64_t key = hash_soup(soup) | 1;
    bool has_room;
    if (find_shared(scene, key, mesh, &has_room))
        return KM_OK;
    if (!has_room)
        return KM_NO_MEMORY(error, "mesh");
    km_geometry geometry = km_soup_geometry(soup);
    km_mesh_def def = km_mesh_def_default(&geometry, 1);
    KM_TRY(km_scene_add_mesh(scene, &def, mesh, error));
    km_table_set(&scene->shared, key, mesh->id);
    return KM_OK;
}

#define COPY_ARRAY(allocator, to, from)          \
    ((from).count == 0 ||                        \
     (KM_RESERVE(allocator, to, (from).count) && \
      ((to).count = (from).count,                \
       memcpy((to).items, (from).items, (from).count * sizeof(*(to).items)))))

// Gives a mesh the skin weights and morph targets of another with the same vertices.
static bool copy_deformations(km_mesh_record *to, const km_mesh_record *from,
                              const km_allocator *allocator) {
    to->given_vertex_count = from->given_vertex_count;
    to->skin.first_unweighted = from->skin.first_unweighted;
    if (!COPY_ARRAY(allocator, to->given_vertices, from->given_vertices) ||
        !COPY_ARRAY(allocator, to->skin.starts, from->skin.starts) ||
        !COPY_ARRAY(allocator, to->skin.influences, from->skin.influences) ||
        !COPY_ARRAY(allocator, to->skin.bone_boxes, from->skin.bone_boxes) ||
        !KM_RESERVE(allocator, to->morph_targets, from->morph_targets.count))
        return false;
    for (uint32_t i = 0; i < from->morph_targets.count; i++) {
        km_morph_target target = from->morph_targets.items[i];
        km_morph_offset *offsets = KM_ALLOCATE(allocator, km_morph_offset, target.count);
        if (!offsets)
            return false;
        for (uint32_t k = 0; k < target.count; k++)
            offsets[k] = target.offsets[k];
        target.offsets = offsets;
        KM_PUSH(to->morph_targets) = target;
    }
    return true;
}

km_status km_scene_copy_mesh(km_scene *scene, const km_scene *source, uint32_t index, km_mesh *mesh,
                             km_error *error) {
    const km_mesh_record *from = &source->meshes.items[index];
    // Scenes that come and go may repeat a handle, so the key has the mesh's size in it too.
    const uint64_t key =
        hash_floats(hash_mix(mesh_handle(source, index).id, from->soup.triangles.count),
                    &from->bounds, 6) |
        1;
    bool has_room;
    if (find_shared(scene, key, mesh, &has_room))
        return KM_OK;
    if (!has_room)
        return KM_NO_MEMORY(error, "mesh");
    const km_geometry geometry = km_soup_geometry(&from->soup);
    km_mesh_def def = km_mesh_def_default(&geometry, from->soup.triangles.count > 0);
    def.voxels = from->voxels;
    def.convex = from->convex;
    KM_TRY(km_scene_add_mesh(scene, &def, mesh, error));
    if (!copy_deformations(&scene->meshes.items[handle_index(mesh->id)], from, &scene->allocator)) {
        km_scene_remove_mesh(scene, *mesh, NULL);
        return KM_NO_MEMORY(error, "mesh");
    }
    km_table_set(&scene->shared, key, mesh->id);
    return KM_OK;
}
