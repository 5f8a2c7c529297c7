// Finding objects by name. Of all the objects of one name, that which shares the deepest ancestor
// with a given object is the one just before or just after it in pre-order.
#include "scene/graph/names.h"

#include "base/hash.h"
#include "base/sort.h"
#include "scene/graph/objects.h"

static uint32_t hash_of(const char *name) { return (uint32_t)hash_bytes(1, name, strlen(name)); }

static bool is_named(const km_object_record *object, const char *name) {
    return strcmp(object->name, name) == 0 || (*name && strcmp(object_alias(object), name) == 0);
}

km_object km_scene_find_object(const km_scene *scene, const char *name, km_object after) {
    km_object object = name ? km_scene_get_next_object(scene, after) : (km_object){0};
    while (object.id && !is_named(scene_object(scene, handle_index(object.id)), name))
        object = km_scene_get_next_object(scene, object);
    return object;
}

static bool build(const km_scene *scene, km_name_index *index) {
    index->order.count = index->keys.count = 0;
    if (!index->places &&
        !(index->places = KM_ALLOCATE(&scene->allocator, uint32_t, scene->objects.count)))
        return false;
    for (uint32_t at = index->top; at != KM_NONE;
         at = km_next_object(scene, at, index->top, true)) {
        const km_object_record *object = scene_object(scene, at);
        if (!KM_RESERVE_MORE(&scene->allocator, index->order, 1) ||
            !KM_RESERVE_MORE(&scene->allocator, index->keys, 2))
            return false;
        const uint32_t place = index->places[at] = index->order.count;
        KM_PUSH(index->order) = at;
        if (at != KM_ROOT)
            KM_PUSH(index->keys) = key_of(hash_of(object->name), place);
        if (at != KM_ROOT && *object_alias(object))
            KM_PUSH(index->keys) = key_of(hash_of(object_alias(object)), place);
    }
    km_sort_keys(index->keys.items, index->keys.count);
    return true;
}

// The first object of the name, other than `from`, going through the keys from `at` by `step`.
static uint32_t first_named(const km_scene *scene, const km_name_index *index, size_t at, int step,
                            uint32_t from, const char *name) {
    const uint32_t hash = hash_of(name);
    for (; at < index->keys.count && key_high(index->keys.items[at]) == hash; at += (size_t)step) {
        const uint32_t object = index->order.items[key_low(index->keys.items[at])];
        if (object != from && is_named(scene_object(scene, object), name))
            return object;
    }
    return KM_NONE;
}

static uint32_t common_depth(const km_scene *scene, uint32_t a, uint32_t b) {
    while (a != b)
        if (scene_object(scene, a)->depth > scene_object(scene, b)->depth)
            a = scene_object(scene, a)->parent;
        else
            b = scene_object(scene, b)->parent;
    return scene_object(scene, a)->depth;
}

// Whether `a` is nearer than `b`: by the ancestor that it shares, then by its depth, then in space.
static bool is_nearer(const km_scene *scene, uint32_t from, uint32_t a, uint32_t b) {
    const km_object_record *first = scene_object(scene, a), *second = scene_object(scene, b);
    const uint32_t shared[2] = {common_depth(scene, from, a), common_depth(scene, from, b)};
    const dvec3 origin = scene_object(scene, from)->world.translation;
    if (shared[0] != shared[1])
        return shared[0] > shared[1];
    if (first->depth != second->depth)
        return first->depth < second->depth;
    return d3_length(d3_sub(first->world.translation, origin)) <
           d3_length(d3_sub(second->world.translation, origin));
}

bool km_find_nearest_named(const km_scene *scene, km_name_index *index, uint32_t from,
                           const char *name, uint32_t *found) {
    *found = scene_object(scene, from)->parent;
    if (*found != KM_ROOT && *found != KM_NONE && is_named(scene_object(scene, *found), name))
        return true;
    if (index->order.count == 0 && !build(scene, index))
        return false;
    for (;;) {
        const size_t at = km_lower_bound(index->keys.items, index->keys.count,
                                         key_of(hash_of(name), index->places[from]));
        const uint32_t before = first_named(scene, index, at - 1, -1, from, name),
                       after = first_named(scene, index, at, 1, from, name);
        *found = before == KM_NONE || (after != KM_NONE && is_nearer(scene, from, after, before))
                     ? after
                     : before;
        if (*found != KM_NONE || index->top == KM_ROOT)
            return true;
        index->top = scene_object(scene, index->top)->parent;
        if (!build(scene, index))
            return false;
    }
}

void km_free_name_index(km_name_index *index, const km_allocator *allocator) {
    km_free(allocator, index->order.items);
    km_free(allocator, index->keys.items);
    km_free(allocator, index->places);
}
