#include "scene/index.h"

static km_index *index_of(const km_scene *scene) {
    return atomic_load_explicit(&scene->index, memory_order_acquire);
}

// A mesh that is scaled flat is still drawn. A trace of thickness gives its transform an inverse.
static bool invert_drawn(affine *drawn, affine *inverse) {
    dmat3 m = drawn->linear,
          cofactors = {d3_cross(m.y, m.z), d3_cross(m.z, m.x), d3_cross(m.x, m.y)};
    double area = d3_length(cofactors.x) + d3_length(cofactors.y) + d3_length(cofactors.z);
    double length = d3_length(m.x) + d3_length(m.y) + d3_length(m.z), trace = 1e-10 * length;
    if (!(area > 1e-12 * length * length && length > 1e-20 && length < 1e20))
        return false;
    if (fabs(dmat3_determinant(m)) < trace * area / 8)
        drawn->linear = dmat3_add_scaled(m, cofactors, trace / area);
    dvec3 at = drawn->translation;
    return fabs(at.x) + fabs(at.y) + fabs(at.z) <= 3 * KM_MAX_POSITION &&
           km_affine_inverse(drawn, inverse);
}

km_bounds km_copy_bounds(const km_scene *scene, const km_copy *copy) {
    aabb own = scene->meshes.items[copy->mesh].bounds;
    dvec3 center =
        affine_apply(&copy->to_world, d3_scale(d3_offset(d3_from(own.min), own.max), 0.5));
    vec3 half = dmat3_reach(copy->to_world.linear, v3_scale(aabb_size(own), 0.5f));
    return (km_bounds){d3_offset(center, v3_neg(half)), d3_offset(center, half)};
}

// A turned box is loose round a roundish mesh, and a ball round a long one.
static aabb needed_box(const km_scene *scene, const km_copy *copy) {
    const km_mesh_record *mesh = &scene->meshes.items[copy->mesh];
    dmat3 rows = dmat3_transpose(copy->to_world.linear);
    vec3 ball = v3_from(
        d3_scale(d3(d3_length(rows.x), d3_length(rows.y), d3_length(rows.z)), mesh->radius));
    vec3 half = dmat3_reach(copy->to_world.linear, v3_scale(aabb_size(mesh->bounds), 0.5f));
    if (!(copy->traits.flags & KM_OBJECT_BOUNDS_ONLY))
        half = v3_min(half, ball);
    vec3 slack = dmat3_reach(copy->to_world.linear, v3_of(slack_for(quad_splat(0), &mesh->bounds)));
    return aabb_at(aabb_pad(aabb_around(VEC3_ZERO, half), v3_largest(slack)),
                   affine_apply(&copy->to_world, d3_from(aabb_center(mesh->bounds))));
}

// No direction is stretched by more than the root of a row's sum in MᵀM.
static km_ball ball_round(const km_scene *scene, const km_copy *copy, aabb needed) {
    dmat3 square = dmat3_mul(dmat3_transpose(copy->to_world.linear), copy->to_world.linear);
    float radius = scene->meshes.items[copy->mesh].radius *
                   sqrtf(v3_largest(dmat3_reach(square, v3_splat(1))));
    float slack =
        1e-5f * (v3_largest(v3_abs(needed.min)) + v3_largest(v3_abs(needed.max)) + radius);
    slack += v3_largest(
        dmat3_reach(copy->to_world.linear,
                    v3_of(slack_for(quad_splat(0), &scene->meshes.items[copy->mesh].bounds))));
    return (km_ball){aabb_center(needed),
                     copy->traits.flags & KM_OBJECT_BOUNDS_ONLY ? FLT_MAX : radius + slack};
}

// False if it draws nothing.
static bool read_copy(const km_scene *scene, km_copy *copy, aabb *needed) {
    const km_object_record *object = scene_object(scene, handle_index(copy->object.id));
    copy->traits = object->traits;
    copy->to_world = copy_transform(object, copy->instance);
    if (!invert_drawn(&copy->to_world, &copy->from_world))
        return false;
    *needed = needed_box(scene, copy);
    return v3_largest(aabb_size(*needed)) < 1e12f;
}

// The still tree always has room for every copy, so it takes one that the other cannot.
static uint32_t choose_layer(const km_scene *scene, km_index *index, bool moves) {
    return moves && km_dynamic_tree_reserve(&index->trees[KM_LAYER_DRIVEN], &scene->allocator, 1,
                                            index->copies.count)
               ? KM_LAYER_DRIVEN
               : KM_LAYER_STILL;
}

static void take_out(km_index *index, uint32_t id) {
    km_copy *copy = &index->copies.items[id];
    if (copy->layer != KM_NONE)
        km_dynamic_tree_remove(&index->trees[copy->layer], id);
    copy->layer = KM_NONE;
}

static void place_copy(const km_scene *scene, km_index *index, uint32_t id, bool moved) {
    km_copy *copy = &index->copies.items[id];
    aabb needed;
    if (!read_copy(scene, copy, &needed)) {
        take_out(index, id);
        return;
    }
    index->balls.items[id] = ball_round(scene, copy, needed);
    bool moves = moved || copy->layer == KM_LAYER_DRIVEN || copy->traits.flags & KM_TRAIT_MOVES;
    bool stays = copy->layer == (moves ? KM_LAYER_DRIVEN : KM_LAYER_STILL);
    if (stays && aabb_contains(copy->box, needed))
        return;
    copy->box = moves ? aabb_pad(needed, minf(v3_largest(aabb_size(needed)) / 10, 0.25f)) : needed;
    if (stays) {
        km_dynamic_tree_move(&index->trees[copy->layer], id, copy->box);
        return;
    }
    take_out(index, id);
    copy->layer = choose_layer(scene, index, moves);
    km_dynamic_tree_insert(&index->trees[copy->layer], id, copy->box);
}

static void tidy(km_index *index) {
    for (int layer = 0; layer < KM_INDEX_LAYERS; layer++)
        km_dynamic_tree_tidy(&index->trees[layer]);
}

static bool reserve_copies(const km_scene *scene, km_index *index, uint32_t at, uint32_t count,
                           uint32_t **ids) {
    const km_allocator *allocator = &scene->allocator;
    uint32_t total = KM_POOL_USED(index->copies) + count;
    km_dynamic_tree *still = &index->trees[KM_LAYER_STILL];
    *ids = NULL;
    if (!KM_EXTEND(allocator, index->ids, at + 1) ||
        !KM_POOL_RESERVE(allocator, index->copies, count) ||
        !KM_EXTEND(allocator, index->balls, total) ||
        !km_dynamic_tree_reserve(still, allocator, total - still->count,
                                 maxu(index->copies.count, total)))
        return false;
    *ids = count > 0 ? KM_ALLOCATE(allocator, uint32_t, count) : NULL;
    return count == 0 || *ids;
}

// Takes over `ids`.
static void add_copies(const km_scene *scene, km_index *index, uint32_t at, uint32_t *ids) {
    const km_object_record *object = scene_object(scene, at);
    index->ids.items[at] = ids;
    for (uint32_t instance = 0; ids && instance < object_copies(object); instance++) {
        ids[instance] = KM_POOL_TAKE(index->copies);
        index->copies.items[ids[instance]] = (km_copy){.object = object_handle(scene, at),
                                                       .instance = instance,
                                                       .mesh = object->mesh,
                                                       .layer = KM_NONE};
        place_copy(scene, index, ids[instance], false);
    }
}

static uint32_t copies_to_index(const km_scene *scene, const km_object_record *object) {
    return object->mesh != KM_NONE && scene->meshes.items[object->mesh].radius > 0
               ? object_copies(object)
               : 0;
}

bool km_index_reserve(km_scene *scene, uint32_t at, const km_object_record *object,
                      uint32_t **ids) {
    *ids = NULL;
    return !index_of(scene) ||
           reserve_copies(scene, index_of(scene), at, copies_to_index(scene, object), ids);
}

void km_index_add(km_scene *scene, uint32_t object, uint32_t *ids) {
    km_index *index = index_of(scene);
    if (!index)
        return;
    add_copies(scene, index, object, ids);
    tidy(index);
}

void km_index_remove(km_scene *scene, uint32_t object) {
    km_index *index = index_of(scene);
    if (!index || object >= index->ids.count || !index->ids.items[object])
        return;
    uint32_t *ids = index->ids.items[object];
    for (uint32_t instance = 0; instance < object_copies(scene_object(scene, object)); instance++) {
        take_out(index, ids[instance]);
        KM_POOL_GIVE(index->copies, ids[instance]);
    }
    km_free(&scene->allocator, ids);
    index->ids.items[object] = NULL;
}

void km_index_update(km_scene *scene, uint32_t object, uint32_t instance, bool moved) {
    km_index *index = index_of(scene);
    if (!index || !index->ids.items[object])
        return;
    uint32_t end = instance == KM_NONE ? object_copies(scene_object(scene, object)) : instance + 1;
    for (uint32_t i = instance == KM_NONE ? 0 : instance; i < end; i++)
        place_copy(scene, index, index->ids.items[object][i], moved);
    tidy(index);
}

void km_index_destroy(km_index *index, const km_allocator *allocator) {
    if (!index)
        return;
    for (uint32_t i = 0; i < index->ids.count; i++)
        km_free(allocator, index->ids.items[i]);
    km_free(allocator, (void *)index->ids.items);
    km_free(allocator, index->balls.items);
    KM_POOL_FREE(allocator, index->copies);
    for (int layer = 0; layer < KM_INDEX_LAYERS; layer++)
        km_dynamic_tree_free(&index->trees[layer], allocator);
    km_free(allocator, index);
}

static km_index *build_index(const km_scene *scene) {
    km_index *index = KM_NEW(&scene->allocator, km_index);
    if (!index)
        return NULL;
    for (int layer = 0; layer < KM_INDEX_LAYERS; layer++)
        index->trees[layer] = KM_DYNAMIC_TREE_EMPTY;
    for (uint32_t at = KM_ROOT, *ids; at != KM_NONE;
         at = km_next_object(scene, at, KM_ROOT, true)) {
        if (!reserve_copies(scene, index, at, copies_to_index(scene, scene_object(scene, at)),
                            &ids)) {
            km_index_destroy(index, &scene->allocator);
            return NULL;
        }
        add_copies(scene, index, at, ids);
    }
    tidy(index);
    return index;
}

// Threads that race each build their own, and all but the first throw theirs away.
const km_index *km_get_index(const km_scene *scene) {
    km_index *first = index_of(scene);
    if (first)
        return first;
    km_index *built = build_index(scene);
    if (!built || atomic_compare_exchange_strong(&((km_scene *)scene)->index, &first, built))
        return built;
    km_index_destroy(built, &scene->allocator);
    return first;
}
