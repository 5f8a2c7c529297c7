// Building meshes' triangle trees ahead of the queries that need them: all at once and in parallel,
// or a slice at a time.
#include "base/sort.h"
#include "base/tuning.h"
#include "geometry/bvh/triangle_tree_job.h"
#include "scene/graph/objects.h"
#include "scene/graph/posing.h"
#include "scene/graph/top_level_tree.h"
#include "scene/graph/tree_cache.h"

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

// Finds the object that a handle names, or the root for zero, and builds the top-level tree.
static km_status begin_preparing(const km_scene *scene, km_object handle, uint32_t *top,
                                 km_error *error) {
    *top = KM_ROOT;
    KM_REQUIRE(scene, "scene", error);
    if (handle.id != 0)
        KM_TRY(km_find_object(scene, handle, top, error));
    bound_stale_deformers(scene);
    return km_get_top_level_tree(scene) ? KM_OK : KM_NO_MEMORY(error, "scene: preparing");
}

static bool needs_tree(const km_scene *scene, const km_object_record *object) {
    return object->mesh != KM_NONE && !scene->meshes.items[object->mesh].voxels;
}

static km_status fail_to_prepare(const km_object_record *object, km_error *error) {
    return KM_FAIL(error, KM_OUT_OF_MEMORY, "object \"%.200s\": preparing: out of memory",
                   object->name);
}

km_status km_scene_prepare(const km_scene *scene, km_object handle, km_error *error) {
    uint32_t top;
    KM_TRY(begin_preparing(scene, handle, &top, error));
    if (scene->tasks.thread_count > 1)
        build_in_parallel(scene, top);
    for (uint32_t at = top; at != KM_NONE; at = km_next_object(scene, at, top, true)) {
        const km_object_record *object = scene_object(scene, at);
        if (needs_tree(scene, object) && !(object->deformer ? km_posed_tree(scene, object->deformer)
                                                            : mesh_tree(scene, object->mesh)))
            return fail_to_prepare(object, error);
    }
    return KM_OK;
}

// Works on a mesh's tree, and takes what that costs from `work`. False if there is no memory.
static bool work_on_tree(km_scene *scene, uint32_t index, int64_t *work) {
    km_preparation *preparation = &scene->cache.preparation;
    km_mesh_record *mesh = &scene->meshes.items[index];
    mark_tree_used(scene, mesh);
    if (mesh->tree || km_borrow_mesh_tree(scene, mesh))
        return true;
    if (!preparation->job || preparation->mesh != index) {
        km_tree_job_destroy(preparation->job);
        preparation->job = km_tree_job_create(&mesh->soup, &scene->allocator);
        preparation->mesh = index;
    }
    km_triangle_tree *built = NULL;
    if (preparation->job && !km_tree_job_continue(preparation->job, work, &built))
        return true;
    km_tree_job_destroy(preparation->job);
    preparation->job = NULL;
    return km_give_mesh_tree(scene, mesh, built) != NULL;
}

// A posed mesh's tree is built whole, since its vertices may move between two slices.
static bool work_on_object(km_scene *scene, const km_object_record *object, int64_t *work) {
    if (!object->deformer)
        return work_on_tree(scene, object->mesh, work);
    *work -= scene->meshes.items[object->mesh].soup.triangles.count;
    return km_posed_tree(scene, object->deformer) != NULL;
}

// The object at which the last slice under `top` ended, if it is still there; or else `top`.
static uint32_t resume_at(const km_scene *scene, km_object handle, uint32_t top) {
    const km_preparation *preparation = &scene->cache.preparation;
    uint32_t next;
    if (preparation->top.id != handle.id ||
        km_find_object(scene, preparation->next, &next, NULL) != KM_OK)
        return top;
    uint32_t above = next;
    while (above != top && above != KM_ROOT)
        above = scene_object(scene, above)->parent;
    return above == top ? next : top;
}

km_status km_scene_prepare_slice(km_scene *scene, km_object handle, uint32_t triangles, bool *done,
                                 km_error *error) {
    uint32_t top;
    KM_REQUIRE(done, "preparing: the place for whether it is done", error);
    KM_TRY(begin_preparing(scene, handle, &top, error));
    km_preparation *preparation = &scene->cache.preparation;
    uint32_t at = resume_at(scene, handle, top);
    for (int64_t work = maxu(triangles, 1); at != KM_NONE && work > 0;) {
        const km_object_record *object = scene_object(scene, at);
        if (needs_tree(scene, object) && !work_on_object(scene, object, &work))
            return fail_to_prepare(object, error);
        if (!needs_tree(scene, object) || object->deformer ||
            scene->meshes.items[object->mesh].tree)
            at = km_next_object(scene, at, top, true);
    }
    preparation->top = handle;
    preparation->next = object_handle(scene, at);
    *done = at == KM_NONE;
    if (*done) {
        km_tree_job_destroy(preparation->job);
        preparation->job = NULL;
    }
    return KM_OK;
}
