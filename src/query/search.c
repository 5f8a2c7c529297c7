// Validating a query, filtering its targets, and traversing the top-level trees for them.
#include "query/search.h"

#include "base/assert.h"
#include "base/tuning.h"
#include "query/camera.h"
#include "scene/graph/objects.h"
#include "scene/graph/posing.h"
#include "scene/graph/tree_cache.h"
#include "scene/physics/body_lookup.h"

const km_hit km_no_hit = {.found = false};

static km_status check_slow_filters(const km_query *query, km_error *error) {
    if (query->object_count > 0)
        KM_REQUIRE(query->objects, "query: objects", error);
    if (query->skipped_body_count > 0)
        KM_REQUIRE(query->skipped_bodies, "query: skipped_bodies", error);
    if (query->objects && !query->scene)
        return KM_INVALID(error, "query: it lists objects, but has no scene");
    for (uint32_t i = 0, index; i < query->object_count; i++)
        if (km_find_object(query->scene, query->objects[i], &index, error) != KM_OK) {
            km_add_context(error, "query: objects[%u]", i);
            return KM_INVALID_HANDLE;
        }
    return query->frustum ? km_check_projection(query->frustum, "query: frustum", error) : KM_OK;
}

static void add_trees(km_search *search, const km_dynamic_tree *trees, int count, uint32_t id_bit) {
    KM_ASSERT(search->tree_count + (uint32_t)count <= KM_COUNT_OF(search->trees));
    for (int layer = 0; layer < count; layer++)
        if (trees[layer].count > 0)
            search->trees[search->tree_count++] =
                (km_search_tree){&trees[layer], id_bit, layer != KM_LAYER_STATIC};
}

km_status km_begin_search(km_search *search, const km_query *given, km_error *error) {
    km_query *query = &search->query;
    if (given && given->size == sizeof(km_query)) {
        *query = *given;
    } else {
        *query = km_query_default(NULL, NULL);
        KM_TRY(km_read_def(query, given, "query", error));
    }
    if (!query->scene && !query->world)
        return KM_INVALID(error, "query: it has neither a scene nor a world");
    if (query->hit_size == 0 || query->hit_size > sizeof(km_hit))
        return KM_INVALID(error, "query: hit_size is %u; start from km_query_default",
                          query->hit_size);
    search->has_slow_filters = query->objects || query->object_count || query->skipped_body_count ||
                               query->frustum || query->custom_filter.accepts;
    if (search->has_slow_filters)
        KM_TRY(check_slow_filters(query, error));

    search->skipped_flags = (query->hidden ? 0u : KM_OBJECT_HIDDEN) |
                            (query->only_colliders ? KM_OBJECT_NO_COLLIDER | KM_ATTRIBUTE_SENSOR
                                                   : KM_OBJECT_COLLISION_ONLY);
    search->own_groups = UINT32_MAX;
    search->tree_count = 0;
    search->allocator = query->scene ? &query->scene->allocator : &query->world->allocator;
    search->honours_bounds_only = search->only_sensors = search->out_of_memory = false;
    if (query->scene)
        bound_stale_deformers(query->scene);
    search->top_level = query->scene ? km_get_top_level_tree(query->scene) : NULL;
    if (query->scene && !search->top_level)
        return KM_NO_MEMORY(error, "query");
    if (search->top_level)
        add_trees(search, search->top_level->trees, KM_TOP_LEVEL_LAYERS, 0);
    if (query->world)
        add_trees(search, query->world->space.trees, KM_LAYER_COUNT, KM_COLLIDER_BIT);
    return KM_OK;
}

// Whether an object or one of its ancestors is in the query's `objects`.
static bool is_under_listed_object(const km_query *query, km_object handle) {
    for (uint32_t at = handle_index(handle.id); at != KM_ROOT;
         at = scene_object(query->scene, at)->parent)
        for (uint32_t i = 0; i < query->object_count; i++)
            if (handle_index(query->objects[i].id) == at)
                return true;
    return false;
}

static bool is_skipped_body(const km_query *query, km_body body) {
    for (uint32_t i = 0; body.id != 0 && i < query->skipped_body_count; i++)
        if (query->skipped_bodies[i].id == body.id)
            return true;
    return false;
}

static bool passes_custom_filter(const km_query *query, km_object object, km_body body) {
    const km_custom_filter *filter = &query->custom_filter;
    if (!filter->accepts)
        return true;
    void *user = object.id ? scene_object(query->scene, handle_index(object.id))->user : NULL;
    return filter->accepts(filter->context, object, user, body);
}

static bool passes_groups(const km_search *search, km_filter filter) {
    return (search->query.groups == UINT32_MAX || filter.groups & search->query.groups) &&
           (search->own_groups == UINT32_MAX || filter.collides_with & search->own_groups);
}

static km_body body_of_mesh(const km_scene *scene, const km_instance *instance) {
    return scene->body_count > 0
               ? km_body_of_instance(scene, handle_index(instance->object.id), instance->instance)
               : (km_body){0};
}

static bool accepts_instance(const km_search *search, const km_instance *instance) {
    const km_query *query = &search->query;
    if (instance->attributes.flags & search->skipped_flags ||
        instance->attributes.tags & query->skipped_tags ||
        !passes_groups(search, instance->attributes.filter))
        return false;
    if (!search->has_slow_filters)
        return true;
    if (query->objects && !is_under_listed_object(query, instance->object))
        return false;
    const km_body body = body_of_mesh(query->scene, instance);
    return !is_skipped_body(query, body) &&
           (!query->frustum ||
            km_frustum_overlaps(query->frustum, km_instance_bounds(query->scene, instance))) &&
           passes_custom_filter(query, instance->object, body);
}

// Whether a query passes over a collider, since the scene made it. That of an empty has no mesh to
// stand for it, and is met as a collision-only mesh would be.
static bool is_left_to_scene(const km_query *query, uint32_t index) {
    const km_scene *scene = query->scene;
    if (!scene_made_collider(scene, collider_handle(query->world, index)))
        return false;
    if (!query->only_colliders || scene->explanations.items[index].reason.kind != KM_REASON_EMPTY)
        return true;
    const km_body_binding *binding = scene_body_binding(
        scene, body_handle(query->world, world_collider(query->world, index)->body));
    return !binding ||
           scene_object(scene, binding->object)->attributes.flags & KM_OBJECT_NO_COLLIDER;
}

static bool accepts_collider(const km_search *search, uint32_t index) {
    const km_query *query = &search->query;
    const km_collider_record *collider = world_collider(query->world, index);
    if ((collider->sensor ? !query->sensors : search->only_sensors) ||
        collider->features & KM_COLLIDER_DISABLED)
        return false;
    if (!passes_groups(search, collider->filter) ||
        (query->scene && is_left_to_scene(query, index)))
        return false;
    if (!search->has_slow_filters)
        return true;
    const aabb box = world_proxy(query->world, index)->box;
    const km_body body = body_handle(query->world, collider->body);
    return !is_skipped_body(query, body) &&
           (!query->frustum ||
            km_frustum_overlaps(query->frustum, (km_bounds){d3_from(box.min), d3_from(box.max)})) &&
           passes_custom_filter(query, km_scene_get_body_object(query->scene, body, NULL), body);
}

bool km_search_accepts(const km_search *search, uint32_t id) {
    KM_ASSERT(id & KM_COLLIDER_BIT ? search->query.world != NULL : search->top_level != NULL);
    return id & KM_COLLIDER_BIT ? accepts_collider(search, id & ~KM_COLLIDER_BIT)
                                : accepts_instance(search, &search->top_level->instances.items[id]);
}

bool km_search_target(km_search *search, uint32_t id, km_query_target *target) {
    if (!(id & KM_COLLIDER_BIT))
        prefetch(&search->top_level->instances.items[id]);
    if (!km_search_accepts(search, id))
        return false;
    if (id & KM_COLLIDER_BIT) {
        target->kind = KM_TARGET_COLLIDER;
        target->collider = &world_proxy(search->query.world, id & ~KM_COLLIDER_BIT)->posed;
        return true;
    }
    const km_instance *instance = &search->top_level->instances.items[id];
    if (search->honours_bounds_only && instance->attributes.flags & KM_OBJECT_BOUNDS_ONLY) {
        target->kind = KM_TARGET_BOX;
        target->box = km_instance_bounds(search->query.scene, instance);
        return true;
    }
    target->to_world = &instance->to_world;
    target->from_world = &instance->from_world;
    target->blocks = search->query.scene->meshes.items[instance->mesh].voxels;
    if (target->blocks) {
        target->kind = KM_TARGET_BLOCKS;
        target->face_set = search->query.only_colliders ? KM_FACES_SOLID : KM_FACES_DRAWN;
        return true;
    }
    target->kind = KM_TARGET_DRAWN;
    km_deformer *deformer = instance_deformer(search->query.scene, instance);
    target->tree = deformer ? km_posed_tree(search->query.scene, deformer)
                            : mesh_tree(search->query.scene, instance->mesh);
    search->out_of_memory |= !target->tree;
    if (target->tree)
        prefetch_bytes(target->tree, KM_QUERY_PREFETCH_BYTES);
    return target->tree != NULL;
}

// A moving instance's padding depends on where it has been, which no snapshot holds.
static bool is_only_padding_in(const km_search *search, const km_search_tree *layer, uint32_t id,
                               aabb region) {
    return layer->moving && !layer->id_bit &&
           !aabb_overlaps(region, km_instance_box(search->query.scene,
                                                  &search->top_level->instances.items[id]));
}

void km_search_ids(km_search *search, km_bounds box, bool only_moving, km_keys *ids) {
    const aabb region =
        aabb_at(aabb_around(VEC3_ZERO, bounds_half_extents(box)), bounds_center(box));
    ids->count = 0;
    for (const km_search_tree *layer = search->trees; layer < search->trees + search->tree_count;
         layer++) {
        if (only_moving && !layer->moving)
            continue;
        km_tree_walk walk;
        tree_walk_begin(&walk, layer->tree->nodes.items, layer->tree->root, region);
        for (uint32_t id; space_walk_next(&walk, &id);) {
            if (is_only_padding_in(search, layer, id, region))
                continue;
            if (KM_RESERVE_MORE(search->allocator, *ids, 1))
                KM_PUSH(*ids) = id | layer->id_bit;
            else
                search->out_of_memory = true;
        }
    }
    km_sort_keys(ids->items, ids->count);
}

void km_search_leaves(km_search *search, const km_region *region, km_search_collector *collector) {
    const km_traversal traversal = km_region_traversal(region);
    for (const km_search_tree *layer = search->trees; layer < search->trees + search->tree_count;
         layer++) {
        km_traversal_stack stack;
        traversal_stack_init(&stack, layer->tree->root);
        for (uint32_t leaf;
             (leaf = tree_traverse_next(layer->tree->nodes.items, &traversal, &stack,
                                        collector->leaves.max_distance)) != KM_NONE;) {
            km_query_target target;
            collector->id = tree_leaf_id(leaf) | layer->id_bit;
            if (km_search_target(search, collector->id, &target))
                km_target_find_leaves(&target, region, &collector->leaves);
        }
    }
}

void km_search_identify(const km_search *search, uint32_t id, km_hit *hit) {
    const km_query *query = &search->query;
    hit->found = true;
    hit->bone = (km_object){0};
    hit->bone_index = 0;
    if (id & KM_COLLIDER_BIT) {
        hit->collider = collider_handle(query->world, id & ~KM_COLLIDER_BIT);
        hit->body =
            body_handle(query->world, world_collider(query->world, id & ~KM_COLLIDER_BIT)->body);
        hit->object = km_scene_get_body_object(query->scene, hit->body, &hit->instance);
        return;
    }
    const km_instance *instance = &search->top_level->instances.items[id];
    hit->object = instance->object;
    hit->instance = instance->instance;
    hit->collider = (km_collider){0};
    hit->body = body_of_mesh(query->scene, instance);
}

void km_search_name_bone(const km_search *search, km_hit *hit) {
    const km_scene *scene = search->query.scene;
    const km_deformer *deformer = scene_object(scene, handle_index(hit->object.id))->deformer;
    if (!deformer || deformer->bone_count == 0 || hit->collider.id != 0 ||
        hit->triangle == KM_NO_TRIANGLE)
        return;
    hit->bone_index = km_heaviest_bone(scene, deformer, hit->triangle, hit->u, hit->v);
    const uint32_t bone = deformer->bones ? deformer->bones[hit->bone_index].object : KM_NONE;
    hit->bone = object_handle(scene, bone);
    const km_body body = bone == KM_NONE ? (km_body){0} : km_body_of_instance(scene, bone, 0);
    hit->body = body.id != 0 ? body : hit->body;
}
