// Linear blend skinning and morphing, and bounds for them that need no vertex.
//
// A skinned vertex is a weighted mean of where its bones would each put it. So it is inside the box
// round its bones' own boxes, each of which holds the vertices that the bone has any weight on.
#include "scene/graph/posing.h"

#include "base/hot.h"
#include "base/threads.h"
#include "base/tuning.h"
#include "geometry/bvh/triangle_tree_build.h"
#include "geometry/bvh/triangle_tree_refit.h"
#include "scene/graph/meshes.h"
#include "scene/graph/top_level_tree.h"
#include "scene/graph/tree_cache.h"

static void lock(atomic_flag *flag) {
    for (uint32_t spins = 0; atomic_flag_test_and_set_explicit(flag, memory_order_acquire); spins++)
        km_spin_wait(spins);
}

static void unlock(atomic_flag *flag) { atomic_flag_clear_explicit(flag, memory_order_release); }

KM_INLINE quad apply_linear(const quad columns[3], vec3 v) {
    return quad_add_mul(
        quad_add_mul(quad_mul(columns[0], quad_splat(v.x)), columns[1], quad_splat(v.y)),
        columns[2], quad_splat(v.z));
}

KM_INLINE vec3 skin_vertex(const km_skin_weights *skin, const km_bone_matrix *matrices,
                           uint32_t index, vec3 v) {
    quad sum = quad_splat(0);
    for (uint32_t i = skin->starts.items[index]; i < skin->starts.items[index + 1]; i++) {
        const km_influence influence = skin->influences.items[i];
        const quad *columns = matrices[influence.bone].columns;
        sum = quad_add_mul(sum, quad_add(apply_linear(columns, v), columns[3]),
                           quad_splat(influence.weight));
    }
    return v3_of(sum);
}

// The first of a morph target's offsets that is for this vertex or a later one.
static const km_morph_offset *first_offset_from(const km_morph_target *target, uint32_t vertex) {
    uint32_t low = 0, high = target->count;
    while (low < high) {
        const uint32_t middle = low + (high - low) / 2;
        if (target->offsets[middle].vertex < vertex)
            low = middle + 1;
        else
            high = middle;
    }
    return target->offsets + low;
}

// Poses the vertices from `first` up to `end`.
static void pose_range(const km_mesh_record *mesh, const km_deformer *deformer, uint32_t first,
                       uint32_t end, vec3 *posed) {
    const km_vec3_array *rest =
        deformer->own_vertices.count > 0 ? &deformer->own_vertices : &mesh->soup.vertices;
    memcpy(posed, rest->items + first, (end - first) * sizeof(vec3));
    for (uint32_t i = 0; i < mesh->morph_targets.count; i++) {
        const km_morph_target *target = &mesh->morph_targets.items[i];
        const float weight = deformer->morph_weights.items[i] - target->weight;
        if (weight == 0)
            continue;
        for (const km_morph_offset *at = first_offset_from(target, first);
             at < target->offsets + target->count && at->vertex < end; at++)
            posed[at->vertex - first] =
                v3_add_scaled(posed[at->vertex - first], at->offset, weight);
    }
    for (uint32_t i = first; i < end && deformer->matrices.count > 0; i++)
        posed[i - first] = skin_vertex(&mesh->skin, deformer->matrices.items, i, posed[i - first]);
}

static void visit_vertices(const km_mesh_record *mesh, const km_deformer *deformer,
                           void (*visit)(void *context, vec3 vertex), void *context) {
    vec3 posed[256];
    for (uint32_t first = 0, count; first < mesh->soup.vertices.count; first += count) {
        count = minu(mesh->soup.vertices.count - first, KM_COUNT_OF(posed));
        pose_range(mesh, deformer, first, first + count, posed);
        for (uint32_t i = 0; i < count; i++)
            visit(context, posed[i]);
    }
}

void km_visit_posed_vertices(const km_scene *scene, const km_deformer *deformer,
                             void (*visit)(void *context, vec3 vertex), void *context) {
    bound_stale_deformers(scene);
    visit_vertices(deformer_mesh(scene, deformer), deformer, visit, context);
}

static void update_matrices(const km_scene *scene, km_deformer *deformer) {
    affine from_world;
    if (deformer->bones &&
        km_affine_inverse(&scene_object(scene, deformer->object)->world, &from_world))
        for (uint32_t i = 0; i < deformer->bone_count; i++) {
            const km_bone *bone = &deformer->bones[i];
            if (bone->object == KM_NONE)
                continue;
            affine matrix =
                affine_mul(&scene_object(scene, bone->object)->world, &bone->inverse_bind);
            matrix = affine_mul(&from_world, &matrix);
            deformer->matrices.items[i] = bone_matrix_of(&matrix);
        }
    for (uint32_t i = deformer->bone_count; i < deformer->matrices.count; i++)
        deformer->matrices.items[i] = deformer->matrices.items[0];
}

// How far the morph weights can have moved a vertex along each axis.
static vec3 morph_reach(const km_mesh_record *mesh, const km_deformer *deformer) {
    vec3 reach = VEC3_ZERO;
    for (uint32_t i = 0; i < mesh->morph_targets.count; i++) {
        const km_morph_target *target = &mesh->morph_targets.items[i];
        reach = v3_add_scaled(reach, target->reach,
                              fabsf(deformer->morph_weights.items[i] - target->weight));
    }
    return reach;
}

static aabb loose_bounds(const km_mesh_record *mesh, const km_deformer *deformer) {
    const vec3 reach = morph_reach(mesh, deformer);
    if (deformer->matrices.count == 0)
        return (aabb){v3_sub(mesh->bounds.min, reach), v3_add(mesh->bounds.max, reach)};
    aabb bounds = AABB_EMPTY;
    for (uint32_t i = 0; i < mesh->skin.bone_boxes.count; i++) {
        const aabb box = mesh->skin.bone_boxes.items[i];
        if (box.min.x > box.max.x)
            continue;
        const quad *columns = deformer->matrices.items[i].columns;
        const quad magnitudes[3] = {quad_abs(columns[0]), quad_abs(columns[1]),
                                    quad_abs(columns[2])};
        const quad center = quad_add(apply_linear(columns, aabb_center(box)), columns[3]),
                   half = apply_linear(magnitudes, v3_add_scaled(reach, aabb_size(box), 0.5f));
        const aabb moved = aabb_around(v3_of(center), v3_of(half));
        if (vertex_is_in_range(moved.min) && vertex_is_in_range(moved.max))
            bounds = aabb_union(bounds, moved);
    }
    return bounds;
}

static void include_vertex(void *bounds, vec3 vertex) {
    if (vertex_is_in_range(vertex))
        *(aabb *)bounds = aabb_include(*(aabb *)bounds, vertex);
}

// The bones' boxes say nothing of an object's own vertices, and are too loose to stand in for it.
static void bound(const km_scene *scene, km_deformer *deformer) {
    const km_mesh_record *mesh = deformer_mesh(scene, deformer);
    aabb bounds = AABB_EMPTY;
    update_matrices(scene, deformer);
    if (deformer->own_vertices.count > 0 ||
        scene_object(scene, deformer->object)->attributes.flags & KM_OBJECT_BOUNDS_ONLY)
        visit_vertices(mesh, deformer, include_vertex, &bounds);
    else
        bounds = loose_bounds(mesh, deformer);
    if (!(bounds.min.x <= bounds.max.x))
        bounds = (aabb){VEC3_ZERO, VEC3_ZERO};
    const float furthest = v3_largest(v3_max(v3_abs(bounds.min), v3_abs(bounds.max)));
    deformer->posed.bounds = aabb_pad(bounds, KM_POSED_BOUNDS_SLACK * furthest);
    deformer->posed.radius = v3_length(aabb_size(deformer->posed.bounds)) / 2;
    atomic_store_explicit(&deformer->stage, KM_POSED_BOUNDS, memory_order_relaxed);
}

void km_bound_stale_deformers(const km_scene *given) {
    km_scene *scene = (km_scene *)given;
    lock(&scene->deformer_lock);
    const uint32_t count = atomic_load_explicit(&scene->stale_deformers, memory_order_relaxed);
    for (uint32_t i = 0; i < count; i++) {
        bound(scene, scene->deformers.items[i]);
        km_top_level_update(scene, scene->deformers.items[i]->object, KM_NONE, true);
    }
    atomic_store_explicit(&scene->stale_deformers, 0, memory_order_release);
    unlock(&scene->deformer_lock);
}

static bool are_in_range(const km_vec3_array *vertices) {
    bool in_range = true;
    for (uint32_t i = 0; i < vertices->count; i++)
        in_range &= vertex_is_in_range(v3_scale(vertices->items[i], 3));
    return in_range;
}

// The caller holds the deformer's lock. False if there is no memory.
static bool pose_vertices(const km_scene *scene, km_deformer *deformer) {
    const km_mesh_record *mesh = deformer_mesh(scene, deformer);
    km_vec3_array *posed = &deformer->posed.soup.vertices;
    if (atomic_load_explicit(&deformer->stage, memory_order_relaxed) >= KM_POSED_VERTICES)
        return true;
    if (!KM_EXTEND(&scene->allocator, *posed, mesh->soup.vertices.count))
        return false;
    if (posed->count > 0)
        pose_range(mesh, deformer, 0, posed->count, posed->items);
    deformer->in_range = are_in_range(posed);
    atomic_store_explicit(&deformer->stage, KM_POSED_VERTICES, memory_order_relaxed);
    return true;
}

const km_soup *km_posed_soup(const km_scene *scene, const km_object_record *object) {
    km_deformer *deformer = object->deformer;
    if (!deformer)
        return &scene->meshes.items[object->mesh].soup;
    bound_stale_deformers(scene);
    lock(&deformer->lock);
    const bool posed = pose_vertices(scene, deformer);
    unlock(&deformer->lock);
    return posed ? &deformer->posed.soup : NULL;
}

// A tree is built for the rest pose, so that the order in which it gives triangles does not depend
// on when it was first needed. It leaves out those that are out of range, so such a pose gets its
// own.
static void update_tree(km_scene *scene, km_deformer *deformer) {
    km_mesh_record *posed = &deformer->posed;
    if (posed->tree && deformer->may_refit && deformer->in_range) {
        km_triangle_tree_refit(posed->tree, &posed->soup);
        return;
    }
    km_drop_mesh_tree(scene, posed);
    const km_soup *rest = &deformer_mesh(scene, deformer)->soup;
    const bool from_rest =
        deformer->in_range && deformer->own_vertices.count == 0 && are_in_range(&rest->vertices);
    km_triangle_tree *built =
        km_triangle_tree_build_for_refitting(from_rest ? rest : &posed->soup, &scene->allocator);
    if (built && from_rest)
        km_triangle_tree_refit(built, &posed->soup);
    deformer->may_refit = deformer->in_range;
    if (built)
        atomic_fetch_add(&scene->cache.size, built->size);
    posed->tree = built;
}

static bool has_fresh_tree(const km_deformer *deformer) {
    return atomic_load_explicit(&deformer->stage, memory_order_acquire) == KM_POSED_TREE &&
           deformer->posed.tree;
}

const km_triangle_tree *km_posed_tree(const km_scene *scene, km_deformer *deformer) {
    mark_tree_used(scene, &deformer->posed);
    if (has_fresh_tree(deformer))
        return deformer->posed.tree;
    lock(&deformer->lock);
    if (!has_fresh_tree(deformer) && pose_vertices(scene, deformer)) {
        update_tree((km_scene *)scene, deformer);
        atomic_store_explicit(&deformer->stage, KM_POSED_TREE, memory_order_release);
    }
    const km_triangle_tree *tree = has_fresh_tree(deformer) ? deformer->posed.tree : NULL;
    unlock(&deformer->lock);
    return tree;
}

uint32_t km_heaviest_bone(const km_scene *scene, const km_deformer *deformer, uint32_t triangle,
                          float u, float v) {
    const km_mesh_record *mesh = deformer_mesh(scene, deformer);
    const float shares[3] = {1 - u - v, u, v};
    km_influence sums[3 * KM_MAX_VERTEX_INFLUENCES], heaviest = {0, -1};
    uint32_t count = 0;
    for (int k = 0; k < 3; k++) {
        const uint32_t *starts =
            &mesh->skin.starts.items[mesh->soup.triangles.items[triangle].index[k]];
        for (uint32_t i = starts[0]; i < starts[1]; i++) {
            const km_influence influence = mesh->skin.influences.items[i];
            const uint32_t bone = influence.bone < deformer->bone_count ? influence.bone : 0;
            uint32_t at = 0;
            while (at < count && sums[at].bone != bone)
                at++;
            if (at == count)
                sums[count++] = (km_influence){bone, 0};
            sums[at].weight += shares[k] * influence.weight;
            heaviest = sums[at].weight > heaviest.weight ? sums[at] : heaviest;
        }
    }
    return heaviest.bone;
}
