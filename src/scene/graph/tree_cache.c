// The cache of meshes' triangle trees (BLAS): building them on first need, and evicting those that
// are long unused.
#include "scene/graph/tree_cache.h"

#include "base/tuning.h"
#include "geometry/bvh/triangle_tree_build.h"
#include "geometry/bvh/triangle_tree_job.h"
#include "scene/graph/deformer.h"
#include "scene/graph/tree_sharing.h"

// Threads that race each bring their own tree, and all but the first take the first's.
static km_triangle_tree *publish(const km_scene *scene, km_mesh_record *mesh,
                                 km_triangle_tree *tree) {
    km_triangle_tree *first = NULL;
    if (!atomic_compare_exchange_strong(&mesh->tree, &first, tree))
        return first;
    atomic_fetch_add(&((km_scene *)scene)->cache.size, tree->size);
    return tree;
}

const km_triangle_tree *km_give_mesh_tree(const km_scene *scene, km_mesh_record *mesh,
                                          km_triangle_tree *built) {
    const km_triangle_tree *kept = built ? publish(scene, mesh, built) : NULL;
    if (kept != built)
        km_free(&scene->allocator, built);
    return kept;
}

const km_triangle_tree *km_borrow_mesh_tree(const km_scene *scene, km_mesh_record *mesh) {
    km_triangle_tree *shared = km_find_shared_tree(mesh);
    return shared ? publish(scene, mesh, shared) : NULL;
}

const km_triangle_tree *km_build_mesh_tree(const km_scene *scene, km_mesh_record *mesh,
                                           const km_tasks *tasks) {
    const km_triangle_tree *borrowed = km_borrow_mesh_tree(scene, mesh);
    return borrowed
               ? borrowed
               : km_give_mesh_tree(scene, mesh,
                                   km_triangle_tree_build(&mesh->soup, tasks, &scene->allocator));
}

void km_drop_mesh_tree(km_scene *scene, km_mesh_record *mesh) {
    km_preparation *preparation = &scene->cache.preparation;
    if (preparation->job && mesh == &scene->meshes.items[preparation->mesh]) {
        km_tree_job_destroy(preparation->job);
        preparation->job = NULL;
    }
    km_triangle_tree *tree = atomic_exchange(&mesh->tree, NULL);
    if (!tree)
        return;
    atomic_fetch_sub(&scene->cache.size, tree->size);
    if (!km_tree_has_other_holder(mesh, tree))
        km_free(&scene->allocator, tree);
}

void km_age_trees(km_scene *scene) {
    km_tree_cache *cache = &scene->cache;
    if (++cache->moves % KM_TREE_SWEEP_INTERVAL == 0 && cache->unswept == 0 &&
        cache->size > cache->limit)
        cache->unswept = scene->meshes.count + scene->deformers.count;
    cache->unswept = minu(cache->unswept, scene->meshes.count + scene->deformers.count);
    for (int i = 0; i < KM_TREE_SWEEP_PACE && cache->unswept > 0; i++) {
        const uint32_t at = --cache->unswept;
        km_mesh_record *mesh = at < scene->meshes.count
                                   ? &scene->meshes.items[at]
                                   : &scene->deformers.items[at - scene->meshes.count]->posed;
        if (mesh->tree && cache->moves - mesh->last_used >= KM_TREE_EXPIRY)
            km_drop_mesh_tree(scene, mesh);
    }
}

void km_scene_age_trees(km_scene *scene) {
    if (!scene)
        return;
    if (!scene->cache.player_moved)
        km_age_trees(scene);
    scene->cache.player_moved = false;
}

size_t km_scene_get_cache_size(const km_scene *scene) { return scene ? scene->cache.size : 0; }

size_t km_scene_get_cache_limit(const km_scene *scene) { return scene ? scene->cache.limit : 0; }

void km_scene_set_cache_limit(km_scene *scene, size_t bytes) {
    if (scene)
        scene->cache.limit = bytes;
}
