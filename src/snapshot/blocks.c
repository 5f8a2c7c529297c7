// Block maps, as the blocks that differ from what each was made with.
#include "snapshot/snapshot.h"

#include "base/sort.h"

static bool is_listed(const km_transfer *t, uint32_t count, const km_shape *shape) {
    for (uint32_t i = 0; i < count; i++)
        if (t->maps.items[i].shape == shape)
            return true;
    return false;
}

// Every block map that is in reach, some more than once, and NULL for what is none. False at the
// end.
static bool next_candidate(const km_snapshot_def *def, size_t *next, km_shape **shape) {
    size_t colliders =
        def->world && def->world->first_block_map != KM_NONE ? def->world->colliders.count : 0;
    size_t meshes = def->scene ? def->scene->meshes.count : 0, at = (*next)++;
    if (at < colliders)
        *shape = world_collider(def->world, (uint32_t)at)->shape;
    else if ((at -= colliders) < meshes)
        *shape =
            def->scene->meshes.items[at].generation ? def->scene->meshes.items[at].voxels : NULL;
    else if ((at -= meshes) < def->shape_count)
        *shape = def->shapes[at];
    else
        return false;
    *shape = shape_voxels(*shape) ? *shape : NULL;
    return true;
}

static bool add_key(km_archive *a, km_keys *keys, uint32_t high, uint32_t low) {
    if (archive_has_memory(a, KM_RESERVE_MORE(a->allocator, *keys, 1)))
        KM_PUSH(*keys) = key_of(high, low);
    return archive_ok(a);
}

static void describe(km_transfer *t, km_saved_map *saved) {
    const km_voxels *map = saved->shape->voxels;
    for (uint32_t i = t->world ? t->world->first_block_map : KM_NONE; i != KM_NONE;
         i = world_collider(t->world, i)->next_block_map)
        if (world_collider(t->world, i)->shape == saved->shape)
            saved->unseen =
                maxu(saved->unseen,
                     (uint32_t)(map->version - world_collider(t->world, i)->blocks_version));
    for (uint32_t chunk = 0; map->version > 0 && chunk < chunk_count(map); chunk++) {
        const uint8_t *original = map->chunks[chunk].original;
        uint64_t since = map->version - map->chunks[chunk].version;
        if (since < saved->unseen)
            add_key(&t->archive, &saved->chunks, chunk, (uint32_t)since);
        for (uint32_t block = 0; original && block < KM_CHUNK_BLOCKS; block++) {
            int32_t cell[3];
            chunk_cell(map, chunk, block, cell);
            if (voxel_at(map, cell) != original[block])
                add_key(&t->archive, &saved->blocks, chunk * KM_CHUNK_BLOCKS + block,
                        voxel_at(map, cell));
        }
    }
}

static void list_maps(km_transfer *t) {
    km_snapshot_def def = t->def;
    km_shape *shape;
    def.shape_count = 0;
    for (size_t next = 0; next_candidate(&def, &next, &shape);) {
        if (!shape || is_listed(t, t->maps.count, shape))
            continue;
        if (!archive_has_memory(&t->archive, KM_RESERVE_MORE(t->archive.allocator, t->maps, 1)))
            return;
        KM_PUSH(t->maps) = (km_saved_map){.shape = shape};
        describe(t, &t->maps.items[t->maps.count - 1]);
    }
}

static km_shape *find_map(km_transfer *t, uint32_t number, uint64_t hash) {
    km_shape *shape;
    for (size_t next = 0; next_candidate(&t->def, &next, &shape);)
        if (shape && shape->hash == hash && !is_listed(t, number, shape))
            return shape;
    km_archive_fail(
        &t->archive, KM_INVALID_ARGUMENT,
        "it is not in the world or the scene, and is not among the shapes that were given");
    return NULL;
}

static void transfer_keys(km_archive *a, km_keys *keys) {
    ARCHIVE_LENGTH(a, *keys, sizeof(uint64_t));
    if (keys->count > 0)
        archive_bytes(a, keys->items, keys->count * sizeof(uint64_t));
}

static void make_ready(km_archive *a, const km_saved_map *saved) {
    km_voxels *map = saved->shape->voxels;
    for (uint32_t i = 0; i < saved->chunks.count; i++)
        archive_require(a,
                        key_high(saved->chunks.items[i]) < chunk_count(map) &&
                            key_low(saved->chunks.items[i]) < saved->unseen,
                        "a chunk");
    for (uint32_t i = 0; archive_ok(a) && i < saved->blocks.count; i++) {
        const uint64_t *key = &saved->blocks.items[i];
        uint32_t chunk = key_high(*key) / KM_CHUNK_BLOCKS;
        bool ascends = i == 0 || key_high(key[-1]) < key_high(*key);
        if (archive_require(a,
                            ascends && chunk < chunk_count(map) && key_low(*key) < KM_BLOCK_TYPES,
                            "a block"))
            archive_has_memory(a, km_keep_original(map, chunk, &saved->shape->allocator));
    }
}

void km_transfer_blocks(km_transfer *t) {
    km_archive *a = &t->archive;
    if (!a->reading)
        list_maps(t);
    ARCHIVE_LENGTH(a, t->maps, sizeof(uint64_t));
    for (uint32_t i = 0; i < t->maps.count && archive_enter(a, "block map", i); i++) {
        km_saved_map *saved = &t->maps.items[i];
        uint64_t hash = a->reading ? 0 : saved->shape->hash;
        ARCHIVE(a, hash);
        ARCHIVE(a, saved->unseen);
        transfer_keys(a, &saved->blocks);
        transfer_keys(a, &saved->chunks);
        if (archive_ok(a) && t->snapshot->local)
            km_transfer_reference(t, &saved->shape);
        else if (archive_ok(a))
            saved->shape = find_map(t, i, hash);
        if (a->reading && archive_ok(a) && saved->blocks.count + saved->chunks.count > 0)
            make_ready(a, saved);
    }
}

// Versions only go up, for those who draw the map. So what the world had yet to notice is put after
// all that this changes, as far apart as it was.
static void install(const km_saved_map *saved) {
    km_voxels *map = saved->shape->voxels;
    uint32_t next = 0;
    for (uint32_t chunk = 0;
         (map->version > 0 || next < saved->blocks.count) && chunk < chunk_count(map); chunk++)
        for (uint32_t block = 0; map->chunks[chunk].original && block < KM_CHUNK_BLOCKS; block++) {
            int32_t cell[3];
            uint8_t type = map->chunks[chunk].original[block];
            if (next < saved->blocks.count &&
                key_high(saved->blocks.items[next]) == chunk * KM_CHUNK_BLOCKS + block)
                type = (uint8_t)saved->blocks.items[next++];
            chunk_cell(map, chunk, block, cell);
            if (voxels_hold(map, cell))
                km_put_block(map, cell, type);
        }
    map->version += saved->unseen;
    for (uint32_t i = 0; i < saved->chunks.count; i++)
        map->chunks[key_high(saved->chunks.items[i])].version =
            map->version - key_low(saved->chunks.items[i]);
}

void km_install_blocks(km_transfer *t) {
    for (uint32_t i = 0; i < t->maps.count; i++)
        install(&t->maps.items[i]);
}
