// Shapes and user pointers. A snapshot that was saved here keeps them beside its bytes. One that
// came as bytes has only a hash of each shape, or a primitive's sizes, and must find or make it.
#include "snapshot/snapshot.h"

void km_transfer_user(km_transfer *t, void **user, void *present) {
    km_snapshot *snapshot = t->snapshot;
    if (!archive_ok(&t->archive))
        return;
    if (t->archive.reading)
        *user = snapshot->local ? snapshot->users.items[t->next_user++] : present;
    else if (archive_has_memory(&t->archive,
                                KM_RESERVE_MORE(&snapshot->allocator, snapshot->users, 1)))
        KM_PUSH(snapshot->users) = *user;
}

void km_transfer_reference(km_transfer *t, km_shape **shape) {
    km_snapshot *snapshot = t->snapshot;
    if (t->archive.reading)
        *shape = snapshot->shapes.items[t->next_shape++];
    else if (archive_has_memory(&t->archive,
                                KM_RESERVE_MORE(&snapshot->allocator, snapshot->shapes, 1)))
        KM_PUSH(snapshot->shapes) = km_shape_retain(*shape);
}

void km_release_shapes(km_shapes *shapes) {
    while (shapes->count > 0)
        km_shape_release(shapes->items[--shapes->count]);
}

static bool is_shape(const km_shape *shape, km_shape_kind kind, uint64_t hash) {
    return shape && shape->hash == hash && shape->kind == kind;
}

static km_shape **place_of(const km_shapes *known, km_shape_kind kind, uint64_t hash) {
    size_t at = hash_slot(hash, known->count);
    while (known->items[at] && !is_shape(known->items[at], kind, hash))
        at = (at + 1) % known->count;
    return &known->items[at];
}

static void learn(km_shapes *known, km_shape *shape) {
    km_shape **place = shape ? place_of(known, shape->kind, shape->hash) : NULL;
    if (place && !*place)
        *place = km_shape_retain(shape);
}

// With room for every collider that is being read to bring a new one.
static bool learn_shapes(km_transfer *t) {
    const km_world *world = t->def.world;
    size_t size = hash_table_size((size_t)world->colliders.count + t->def.shape_count +
                                  t->world->colliders.count);
    if (!archive_has_memory(&t->archive, size < UINT32_MAX && KM_EXTEND(t->archive.allocator,
                                                                        t->known, (uint32_t)size)))
        return false;
    for (uint32_t i = 0; i < t->def.shape_count; i++)
        learn(&t->known, t->def.shapes[i]);
    for (uint32_t i = 0; i < world->colliders.count; i++)
        learn(&t->known, world_collider(world, i)->shape);
    return true;
}

static bool sizes_suit(km_shape_kind kind, vec3 sizes) {
    static const int counts[] = {1, 2, 3, 2, 2, [KM_SHAPE_PLANE] = 0};
    for (int i = 0; i < 3; i++) {
        bool may_be_zero = i >= counts[kind] || (kind == KM_SHAPE_CAPSULE && i == 1);
        float size = v3_at(sizes, i);
        if (!(size >= (may_be_zero ? 0 : 1e-18f) &&
              size <= (i < counts[kind] ? 2 * KM_MAX_SIZE : 0)))
            return false;
    }
    return true;
}

static km_shape *find_shape(km_transfer *t, km_shape_kind kind, uint64_t hash, vec3 sizes) {
    km_archive *a = &t->archive;
    if (t->known.count == 0 && !learn_shapes(t))
        return NULL;
    km_shape **place = place_of(&t->known, kind, hash);
    if (*place)
        return *place;
    if (!kind_is_primitive(kind)) {
        char text[128];
        km_format(text, sizeof(text),
                  "its %s shape is not in the world, and is not among the shapes that were given",
                  km_shape_kind_name(kind));
        km_archive_fail(a, KM_INVALID_ARGUMENT, text);
    } else if (archive_require(a, sizes_suit(kind, sizes), "shape")) {
        archive_has_memory(a, km_make_primitive(a->allocator, kind, sizes, place, NULL) == KM_OK);
    }
    return *place;
}

// Two block maps may be made alike and then edited, so they go by their place in that section.
static void transfer_map(km_transfer *t, km_shape **shape) {
    km_archive *a = &t->archive;
    uint32_t number = 0;
    while (!a->reading && t->maps.items[number].shape != *shape)
        number++;
    number = archive_word(a, number);
    if (a->reading && archive_require(a, number < t->maps.count, "shape"))
        *shape = km_shape_retain(t->maps.items[number].shape);
}

void km_transfer_shape(km_transfer *t, km_shape **shape, km_shape *present) {
    km_archive *a = &t->archive;
    km_shape *found = *shape;
    km_shape_kind kind = archive_byte(a, a->reading ? 0 : found->kind, KM_SHAPE_VOXELS, "shape");
    if (kind == KM_SHAPE_VOXELS) {
        transfer_map(t, shape);
        return;
    }
    uint64_t hash = a->reading ? 0 : found->hash;
    vec3 sizes = a->reading || !kind_is_primitive(kind) ? VEC3_ZERO : km_primitive_sizes(found);
    if (kind_is_primitive(kind))
        ARCHIVE(a, sizes);
    else
        ARCHIVE(a, hash);
    if (!archive_ok(a))
        return;

    if (t->snapshot->local) {
        km_transfer_reference(t, &found);
    } else {
        hash = kind_is_primitive(kind) ? primitive_hash(kind, sizes) : hash;
        found = is_shape(present, kind, hash) ? present : find_shape(t, kind, hash, sizes);
    }
    if (a->reading)
        *shape = km_shape_retain(found);
}
