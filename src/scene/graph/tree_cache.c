// The cache of meshes' triangle trees (BLAS): building them on first need or in parallel ahead of
// it, and evicting those that are long unused.
#include "scene/graph/tree_cache.h"

#include "base/sort.h"
#include "base/tuning.h"
#include "geometry/bvh/triangle_tree_build.h"
#include "scene/graph/objects.h"
#include "scene/graph/posing.h"
#include "scene/graph/top_level_tree.h"

// Threads that race each build their own, and all but the first throw theirs away.
const km_triangle_tree *km_build_mesh_tree(const km_scene *scene, km_mesh_record *mesh,
                                           const km_tasks *tasks) {
    km_triangle_tree *first = NULL,
                     *built = km_triangle_tree_build(&mesh->soup, tasks, &scene->allocator);
    if (!built)
        return NULL;
    if (!atomic_compare_exchange_strong(&mesh->tree, &first, built)) {
        km_free(&scene->allocator, built);
        return first;
    }
    atomic_fetch_add(&((km_scene *)scene)->cache.size, built->size);
    return built;
}

void km_drop_mesh_tree(km_scene *scene, km_mesh_record *mesh) {
    km_triangle_tree *tree = atomic_exchange(&mesh->tree, NULL);
    if (tree)
        atomic_fetch_sub(&scene->cache.size, tree->size);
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

km_status km_scene_set_tasks(km_scene *scene, const km_tasks *tasks, km_error *error) {
    KM_REQUIRE(scene, "scene", error);
    return km_choose_tasks(tasks, &scene->tasks, error);
}

typedef struct build_job {
    const km_scene *scene;
    km_keys meshes; // sorted indices, with repeats
} build_job;

static void build_trees(void *context, uint32_t first, uint32_t end) {
    const build_job *job = context;
    for (uint32_t i = first; i < end; i++)
        if (i == 0 || job->meshes.items[i] != job->meshes.items[i - 1])
            mesh_tree(job->scene, key_low(job->meshes.items[i]));
}

// Builds the trees of a sub-tree's meshes. The workers share each large tree, and take small ones
// whole. Failures are ignored, since the caller tries again for any tree that is missing.
static void build_in_parallel(const km_scene *scene, uint32_t top) {
    build_job job = {scene, {0}};
    for (uint32_t at = top; at != KM_NONE; at = km_next_object(scene, at, top, true)) {
        uint32_t index = scene_object(scene, at)->mesh;
        km_mesh_record *mesh = index == KM_NONE ? NULL : &scene->meshes.items[index];
        if (!mesh || mesh->tree || mesh->voxels || scene_object(scene, at)->deformer)
            continue;
        if (mesh->soup.triangles.count >= KM_LARGE_TREE)
            km_build_mesh_tree(scene, mesh, &scene->tasks);
        else if (KM_RESERVE_MORE(&scene->allocator, job.meshes, 1))
            KM_PUSH(job.meshes) = index;
    }
    km_sort_keys(job.meshes.items, job.meshes.count);
    km_run_parallel_for(&scene->tasks, job.meshes.count, 1, build_trees, &job);
    km_free(&scene->allocator, job.meshes.items);
}

km_status km_scene_prepare(const km_scene *scene, km_object handle, km_error *error) {
    uint32_t top = KM_ROOT;
    KM_REQUIRE(scene, "scene", error);
    if (handle.id != 0)
        KM_TRY(km_find_object(scene, handle, &top, error));
    bound_stale_deformers(scene);
    if (!km_get_top_level_tree(scene))
        return KM_NO_MEMORY(error, "scene: preparing");
    if (scene->tasks.thread_count > 1)
        build_in_parallel(scene, top);
    for (uint32_t at = top; at != KM_NONE; at = km_next_object(scene, at, top, true)) {
        const km_object_record *object = scene_object(scene, at);
        if (object->mesh != KM_NONE && !scene->meshes.items[object->mesh].voxels &&
            !(object->deformer ? km_posed_tree(scene, object->deformer)
                               : mesh_tree(scene, object->mesh)))
            return KM_FAIL(error, KM_OUT_OF_MEMORY, "object \"%.200s\": preparing: out of memory",
                           object->name);
    }
    return KM_OK;
}

size_t km_scene_get_cache_size(const km_scene *scene) { return scene ? scene->cache.size : 0; }

size_t km_scene_get_cache_limit(const km_scene *scene) { return scene ? scene->cache.limit : 0; }

void km_scene_set_cache_limit(km_scene *scene, size_t bytes) {
    if (scene)
        scene->cache.limit = bytes;
}
