// Building the top-level tree, and refitting it as objects are added, moved and removed.
#include "scene/graph/top_level_tree.h"

#include "base/tuning.h"
#include "scene/graph/deformer.h"
#include "scene/graph/objects.h"

// The scene's top-level tree; NULL if no query has built it yet.
static km_top_level_tree *current_tree(const km_scene *scene) {
    return atomic_load_explicit(&scene->top_level, memory_order_acquire);
}

// Inverts an instance's transform. A mesh that is scaled flat is still drawn, so it is first given
// a trace of thickness. False if it is collapsed further, or out of range.
static bool invert_transform(affine *drawn, affine *inverse) {
    dmat3 m = drawn->linear,
          cofactors = {d3_cross(m.y, m.z), d3_cross(m.z, m.x), d3_cross(m.x, m.y)};
    double area = d3_length(cofactors.x) + d3_length(cofactors.y) + d3_length(cofactors.z);
    double length = d3_length(m.x) + d3_length(m.y) + d3_length(m.z),
           thickness = KM_INSTANCE_MIN_THICKNESS * length;
    if (!(area > KM_INSTANCE_MIN_AREA * length * length && length > KM_INSTANCE_MIN_SCALE &&
          length < KM_INSTANCE_MAX_SCALE))
        return false;
    if (fabs(dmat3_determinant(m)) < thickness * area / 8)
        drawn->linear = dmat3_add_scaled(m, cofactors, thickness / area);
    dvec3 at = drawn->translation;
    return fabs(at.x) + fabs(at.y) + fabs(at.z) <= 3 * KM_MAX_POSITION &&
           km_affine_inverse(drawn, inverse);
}

// The record that has the instance's bounds.
static const km_mesh_record *drawn_mesh(const km_scene *scene, const km_instance *instance) {
    const km_deformer *deformer = instance_deformer(scene, instance);
    return deformer ? &deformer->posed : &scene->meshes.items[instance->mesh];
}

km_bounds km_instance_bounds(const km_scene *scene, const km_instance *instance) {
    aabb own = drawn_mesh(scene, instance)->bounds;
    dvec3 center =
        affine_apply(&instance->to_world, d3_scale(d3_offset(d3_from(own.min), own.max), 0.5));
    vec3 half = dmat3_half_extents(instance->to_world.linear, v3_scale(aabb_size(own), 0.5f));
    return (km_bounds){d3_offset(center, v3_neg(half)), d3_offset(center, half)};
}

// An instance's box is the smaller, on each axis, of the bounds of its mesh's box and sphere. A
// rotated box is loose round a roundish mesh, and a sphere round a long one.
aabb km_instance_box(const km_scene *scene, const km_instance *instance) {
    const km_mesh_record *mesh = drawn_mesh(scene, instance);
    dmat3 rows = dmat3_transpose(instance->to_world.linear);
    vec3 sphere = v3_from(
        d3_scale(d3(d3_length(rows.x), d3_length(rows.y), d3_length(rows.z)), mesh->radius));
    vec3 half =
        dmat3_half_extents(instance->to_world.linear, v3_scale(aabb_size(mesh->bounds), 0.5f));
    if (!(instance->attributes.flags & KM_OBJECT_BOUNDS_ONLY))
        half = v3_min(half, sphere);
    vec3 slack = dmat3_half_extents(instance->to_world.linear,
                                    v3_of(slab_padding(quad_splat(0), &mesh->bounds)));
    return aabb_at(aabb_pad(aabb_around(VEC3_ZERO, half), v3_largest(slack)),
                   affine_apply(&instance->to_world, d3_from(aabb_center(mesh->bounds))));
}

// A sphere round the instance. A transform M stretches no direction by more than the root of the
// largest absolute row sum of MᵀM (Gershgorin's bound).
static km_bounding_sphere bounding_sphere(const km_scene *scene, const km_instance *instance,
                                          aabb tight) {
    dmat3 square = dmat3_mul(dmat3_transpose(instance->to_world.linear), instance->to_world.linear);
    float radius = drawn_mesh(scene, instance)->radius *
                   sqrtf(v3_largest(dmat3_half_extents(square, v3_splat(1))));
    float slack = KM_INSTANCE_SPHERE_SLACK *
                  (v3_largest(v3_abs(tight.min)) + v3_largest(v3_abs(tight.max)) + radius);
    slack += v3_largest(dmat3_half_extents(
        instance->to_world.linear,
        v3_of(slab_padding(quad_splat(0), &drawn_mesh(scene, instance)->bounds))));
    return (km_bounding_sphere){
        aabb_center(tight),
        instance->attributes.flags & KM_OBJECT_BOUNDS_ONLY ? FLT_MAX : radius + slack};
}

// Copies an instance's transform and attributes from its object, and gives its box. False if it
// draws nothing.
static bool refresh_instance(const km_scene *scene, km_instance *instance, aabb *tight) {
    const km_object_record *object = scene_object(scene, handle_index(instance->object.id));
    instance->attributes = object->attributes;
    instance->attributes.flags |= object->deformer ? KM_ATTRIBUTE_DEFORMED : 0;
    instance->to_world = instance_world_transform(object, instance->instance);
    if (!invert_transform(&instance->to_world, &instance->from_world))
        return false;
    *tight = km_instance_box(scene, instance);
    return v3_largest(aabb_size(*tight)) < KM_INSTANCE_MAX_SIZE;
}

// Picks the tree for an instance. The static tree always has room for every instance, so it takes
// one that the moving tree has no memory for.
static uint32_t choose_layer(const km_scene *scene, km_top_level_tree *top_level, bool moves) {
    return moves && km_dynamic_tree_reserve(&top_level->trees[KM_LAYER_KINEMATIC],
                                            &scene->allocator, 1, top_level->instances.count)
               ? KM_LAYER_KINEMATIC
               : KM_LAYER_STATIC;
}

static void remove_from_layer(km_top_level_tree *top_level, uint32_t id) {
    km_instance *instance = &top_level->instances.items[id];
    if (instance->layer != KM_NONE)
        km_dynamic_tree_remove(&top_level->trees[instance->layer], id);
    instance->layer = KM_NONE;
}

// Brings one instance up to date, and moves or reinserts its leaf if it has left its box.
static void update_instance(const km_scene *scene, km_top_level_tree *top_level, uint32_t id,
                            bool moved) {
    km_instance *instance = &top_level->instances.items[id];
    aabb tight;
    if (!refresh_instance(scene, instance, &tight)) {
        remove_from_layer(top_level, id);
        return;
    }
    top_level->spheres.items[id] = bounding_sphere(scene, instance, tight);
    bool moves = moved || instance->layer == KM_LAYER_KINEMATIC ||
                 instance->attributes.flags & KM_ATTRIBUTE_MOVES;
    bool stays = instance->layer == (moves ? KM_LAYER_KINEMATIC : KM_LAYER_STATIC);
    if (stays && aabb_contains(instance->box, tight))
        return;
    instance->box =
        moves ? aabb_pad(tight, minf(v3_largest(aabb_size(tight)) / KM_INSTANCE_PADDING_DIVISOR,
                                     KM_INSTANCE_MAX_PADDING))
              : tight;
    if (stays) {
        km_dynamic_tree_move(&top_level->trees[instance->layer], id, instance->box);
        return;
    }
    remove_from_layer(top_level, id);
    instance->layer = choose_layer(scene, top_level, moves);
    km_dynamic_tree_insert(&top_level->trees[instance->layer], id, instance->box);
}

static void rebuild_if_worn(km_top_level_tree *top_level) {
    for (int layer = 0; layer < KM_TOP_LEVEL_LAYERS; layer++)
        km_dynamic_tree_rebuild_if_worn(&top_level->trees[layer]);
}

static bool reserve_instances(const km_scene *scene, km_top_level_tree *top_level, uint32_t at,
                              uint32_t count, uint32_t **ids) {
    const km_allocator *allocator = &scene->allocator;
    uint32_t total = KM_SLOTS_USED(top_level->instances) + count;
    km_dynamic_tree *static_tree = &top_level->trees[KM_LAYER_STATIC];
    *ids = NULL;
    if (!KM_EXTEND(allocator, top_level->ids, at + 1) ||
        !KM_SLOTS_RESERVE(allocator, top_level->instances, count) ||
        !KM_EXTEND(allocator, top_level->spheres, total) ||
        !km_dynamic_tree_reserve(static_tree, allocator, total - static_tree->count,
                                 maxu(top_level->instances.count, total)))
        return false;
    *ids = count > 0 ? KM_ALLOCATE(allocator, uint32_t, count) : NULL;
    return count == 0 || *ids;
}

// Makes and inserts the instances of the object at `at`. Takes over `ids`.
static void add_instances(const km_scene *scene, km_top_level_tree *top_level, uint32_t at,
                          uint32_t *ids) {
    const km_object_record *object = scene_object(scene, at);
    KM_ASSERT(at < top_level->ids.count && !top_level->ids.items[at]);
    top_level->ids.items[at] = ids;
    for (uint32_t i = 0; ids && i < object_instance_count(object); i++) {
        ids[i] = KM_SLOT_ACQUIRE(top_level->instances);
        top_level->instances.items[ids[i]] = (km_instance){.object = object_handle(scene, at),
                                                           .instance = i,
                                                           .mesh = object->mesh,
                                                           .layer = KM_NONE};
        update_instance(scene, top_level, ids[i], false);
    }
}

// How many instances an object has in the tree: none if its mesh has nothing to hit.
static uint32_t queryable_instance_count(const km_scene *scene, const km_object_record *object) {
    return object->mesh != KM_NONE && scene->meshes.items[object->mesh].radius > 0
               ? object_instance_count(object)
               : 0;
}

bool km_top_level_reserve(km_scene *scene, uint32_t object, const km_object_record *record,
                          uint32_t **ids) {
    *ids = NULL;
    return !current_tree(scene) || reserve_instances(scene, current_tree(scene), object,
                                                     queryable_instance_count(scene, record), ids);
}

void km_top_level_add(km_scene *scene, uint32_t object, uint32_t *ids) {
    km_top_level_tree *top_level = current_tree(scene);
    if (!top_level)
        return;
    add_instances(scene, top_level, object, ids);
    rebuild_if_worn(top_level);
}

void km_top_level_remove(km_scene *scene, uint32_t object) {
    km_top_level_tree *top_level = current_tree(scene);
    if (!top_level || object >= top_level->ids.count || !top_level->ids.items[object])
        return;
    uint32_t *ids = top_level->ids.items[object];
    for (uint32_t i = 0; i < object_instance_count(scene_object(scene, object)); i++) {
        remove_from_layer(top_level, ids[i]);
        KM_SLOT_RELEASE(top_level->instances, ids[i]);
    }
    km_free(&scene->allocator, ids);
    top_level->ids.items[object] = NULL;
}

void km_top_level_update(km_scene *scene, uint32_t object, uint32_t instance, bool moved) {
    km_top_level_tree *top_level = current_tree(scene);
    if (!top_level || !top_level->ids.items[object])
        return;
    KM_ASSERT(instance == KM_NONE || instance < object_instance_count(scene_object(scene, object)));
    uint32_t end =
        instance == KM_NONE ? object_instance_count(scene_object(scene, object)) : instance + 1;
    for (uint32_t i = instance == KM_NONE ? 0 : instance; i < end; i++)
        update_instance(scene, top_level, top_level->ids.items[object][i], moved);
    rebuild_if_worn(top_level);
}

void km_top_level_destroy(km_top_level_tree *top_level, const km_allocator *allocator) {
    if (!top_level)
        return;
    for (uint32_t i = 0; i < top_level->ids.count; i++)
        km_free(allocator, top_level->ids.items[i]);
    km_free(allocator, (void *)top_level->ids.items);
    km_free(allocator, top_level->spheres.items);
    KM_SLOTS_FREE(allocator, top_level->instances);
    for (int layer = 0; layer < KM_TOP_LEVEL_LAYERS; layer++)
        km_dynamic_tree_free(&top_level->trees[layer], allocator);
    km_free(allocator, top_level);
}

static km_top_level_tree *build_top_level(const km_scene *scene) {
    km_top_level_tree *top_level = KM_NEW(&scene->allocator, km_top_level_tree);
    if (!top_level)
        return NULL;
    for (int layer = 0; layer < KM_TOP_LEVEL_LAYERS; layer++)
        top_level->trees[layer] = KM_DYNAMIC_TREE_EMPTY;
    for (uint32_t at = KM_ROOT, *ids; at != KM_NONE;
         at = km_next_object(scene, at, KM_ROOT, true)) {
        if (!reserve_instances(scene, top_level, at,
                               queryable_instance_count(scene, scene_object(scene, at)), &ids)) {
            km_top_level_destroy(top_level, &scene->allocator);
            return NULL;
        }
        add_instances(scene, top_level, at, ids);
    }
    rebuild_if_worn(top_level);
    return top_level;
}

// Threads that race each build their own, and all but the first throw theirs away.
const km_top_level_tree *km_get_top_level_tree(const km_scene *scene) {
    km_top_level_tree *first = current_tree(scene);
    if (first)
        return first;
    km_top_level_tree *built = build_top_level(scene);
    if (!built || atomic_compare_exchange_strong(&((km_scene *)scene)->top_level, &first, built))
        return built;
    km_top_level_destroy(built, &scene->allocator);
    return first;
}
