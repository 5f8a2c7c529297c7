// Making and freeing deformers, linking their bones to objects, and listing those that are stale.
#include "scene/graph/deformer.h"

#include "scene/graph/tree_cache.h"

// The stale deformers are kept at the front of the scene's list.
static void move_to_place(km_scene *scene, km_deformer *deformer, uint32_t place) {
    km_deformer *other = scene->deformers.items[place];
    scene->deformers.items[other->place = deformer->place] = other;
    scene->deformers.items[deformer->place = place] = deformer;
}

void km_mark_deformer_stale(km_scene *scene, km_deformer *deformer) {
    const uint32_t stale = atomic_load_explicit(&scene->stale_deformers, memory_order_relaxed);
    if (deformer->place < stale)
        return;
    move_to_place(scene, deformer, stale);
    atomic_store_explicit(&scene->stale_deformers, stale + 1, memory_order_relaxed);
}

km_deformer *km_get_deformer(km_scene *scene, uint32_t index) {
    km_object_record *object = scene_object(scene, index);
    if (object->deformer)
        return object->deformer;
    const km_mesh_record *mesh = &scene->meshes.items[object->mesh];
    km_deformer *made = KM_NEW(&scene->allocator, km_deformer);
    if (!made || !KM_RESERVE_MORE(&scene->allocator, scene->deformers, 1) ||
        !KM_RESERVE(&scene->allocator, made->morph_weights, mesh->morph_targets.count)) {
        km_free(&scene->allocator, made);
        return NULL;
    }
    for (uint32_t i = 0; i < mesh->morph_targets.count; i++)
        KM_PUSH(made->morph_weights) = mesh->morph_targets.items[i].weight;
    made->posed.soup.triangles = mesh->soup.triangles;
    made->posed.bounds = mesh->bounds;
    made->posed.radius = mesh->radius;
    atomic_flag_clear(&made->lock);
    made->object = index;
    made->place = scene->deformers.count;
    KM_PUSH(scene->deformers) = object->deformer = made;
    km_mark_deformer_stale(scene, made);
    return made;
}

void km_link_skin(km_scene *scene, km_deformer *deformer) {
    for (uint32_t i = 0; deformer->bones && i < deformer->bone_count; i++) {
        km_bone *bone = &deformer->bones[i],
                **first = &scene_object(scene, bone->object)->first_bone;
        bone->deformer = deformer;
        bone->previous = NULL;
        bone->next = *first;
        if (bone->next)
            bone->next->previous = bone;
        *first = bone;
    }
    scene->bone_count += deformer->bone_count;
}

static void unlink_bone(km_scene *scene, km_bone *bone) {
    *(bone->previous ? &bone->previous->next : &scene_object(scene, bone->object)->first_bone) =
        bone->next;
    if (bone->next)
        bone->next->previous = bone->previous;
    bone->object = KM_NONE;
}

void km_remove_skin(km_scene *scene, km_deformer *deformer) {
    for (uint32_t i = 0; deformer->bones && i < deformer->bone_count; i++)
        if (deformer->bones[i].object != KM_NONE)
            unlink_bone(scene, &deformer->bones[i]);
    km_free(&scene->allocator, deformer->bones);
    scene->bone_count -= deformer->bone_count;
    deformer->bones = NULL;
    deformer->bone_count = deformer->matrices.count = 0;
}

// The bone's matrix is brought up to date first, since nothing will set it again.
void km_release_bone_object(km_scene *scene, uint32_t index) {
    const km_object_record *object = scene_object(scene, index);
    while (object->first_bone) {
        km_bone *bone = object->first_bone;
        km_deformer *deformer = bone->deformer;
        affine from_world, to_world = affine_mul(&object->world, &bone->inverse_bind);
        if (km_affine_inverse(&scene_object(scene, deformer->object)->world, &from_world)) {
            const affine matrix = affine_mul(&from_world, &to_world);
            deformer->matrices.items[bone - deformer->bones] = bone_matrix_of(&matrix);
        }
        unlink_bone(scene, bone);
    }
}

void km_destroy_deformer(km_scene *scene, uint32_t index) {
    km_deformer *deformer = scene_object(scene, index)->deformer;
    if (!deformer)
        return;
    if (deformer->place < scene->stale_deformers)
        move_to_place(scene, deformer, --scene->stale_deformers);
    move_to_place(scene, deformer, --scene->deformers.count);
    km_remove_skin(scene, deformer);
    km_drop_mesh_tree(scene, &deformer->posed);
    void *blocks[] = {deformer->posed.soup.vertices.items, deformer->own_vertices.items,
                      deformer->morph_weights.items, deformer->matrices.items, deformer};
    for (size_t i = 0; i < KM_COUNT_OF(blocks); i++)
        km_free(&scene->allocator, blocks[i]);
    scene_object(scene, index)->deformer = NULL;
}
