// The snapshot API: the header and its checksum, and the order of work in a save and a restore.
#include "snapshot/snapshot.h"

#include "dynamics/validate.h"
#include "snapshot/references.h"
#include "snapshot/sections.h"
#include "snapshot/state/animation.h"
#include "snapshot/state/block_maps.h"
#include "snapshot/state/contacts.h"
#include "snapshot/state/install_objects.h"
#include "snapshot/state/objects.h"
#include "snapshot/state/players.h"
#include "snapshot/state/refit.h"
#include "snapshot/state/staging_world.h"
#include "snapshot/state/world.h"

// The version of the header and of the list of sections. Each section has its own version too.
enum { VERSION = 1 };

typedef struct header {
    char magic[4];
    uint32_t version;
    uint64_t size, checksum; // the size of the whole, and the checksum of all after the header
} header;

static const char magic[4] = {'K', 'M', 'S', 'S'};

km_status km_snapshot_create(const km_allocator *given, km_snapshot **snapshot, km_error *error) {
    km_allocator allocator;
    KM_REQUIRE(snapshot, "snapshot: the place for the result", error);
    KM_TRY(km_choose_allocator(given, &allocator, error));
    km_snapshot *made = KM_NEW(&allocator, km_snapshot);
    if (!made)
        return KM_NO_MEMORY(error, "snapshot");
    made->allocator = allocator;
    *snapshot = made;
    return KM_OK;
}

static void empty(km_snapshot *snapshot) {
    km_release_shapes(&snapshot->shapes);
    snapshot->bytes.count = snapshot->users.count = 0;
}

void km_snapshot_destroy(km_snapshot *snapshot) {
    if (!snapshot)
        return;
    const km_allocator allocator = snapshot->allocator;
    empty(snapshot);
    km_free(&allocator, snapshot->bytes.items);
    km_free(&allocator, (void *)snapshot->shapes.items);
    km_free(&allocator, (void *)snapshot->users.items);
    km_free(&allocator, snapshot);
}

static uint64_t checksum_of(const void *bytes, size_t size) {
    return hash_bytes(size, (const char *)bytes + sizeof(header), size - sizeof(header));
}

// The checksum is computed here and not on saving, since a local restore never needs it.
const void *km_snapshot_get_bytes(km_snapshot *snapshot, size_t *size) {
    size_t count = snapshot ? snapshot->bytes.count : 0;
    if (size)
        *size = count;
    if (count == 0)
        return NULL;
    if (!snapshot->sealed) {
        header head = {{0}, VERSION, count, checksum_of(snapshot->bytes.items, count)};
        memcpy(head.magic, magic, sizeof(magic));
        memcpy(snapshot->bytes.items, &head, sizeof(head));
        snapshot->sealed = true;
    }
    return snapshot->bytes.items;
}

static km_status check_header(const void *bytes, size_t size, km_error *error) {
    header head;
    if (size >= sizeof(magic) && memcmp(bytes, magic, sizeof(magic)) != 0)
        return KM_FAIL(error, KM_BAD_FILE, "snapshot: these bytes are no snapshot");
    if (size < sizeof(head))
        return KM_FAIL(error, KM_BAD_FILE, "snapshot: it is truncated");
    memcpy(&head, bytes, sizeof(head));
    if (head.version != VERSION)
        return KM_FAIL(error, KM_UNSUPPORTED,
                       "snapshot: it is of version %u; this release reads %d", head.version,
                       VERSION);
    if (size != head.size)
        return KM_FAIL(error, KM_BAD_FILE, "snapshot: it is %s",
                       size < head.size ? "truncated" : "longer than it says");
    if (checksum_of(bytes, size) != head.checksum)
        return KM_FAIL(error, KM_BAD_FILE, "snapshot: it is damaged; its checksum is wrong");
    return KM_OK;
}

km_status km_snapshot_set_bytes(km_snapshot *snapshot, const void *bytes, size_t size,
                                km_error *error) {
    KM_REQUIRE(snapshot, "snapshot", error);
    KM_REQUIRE(bytes, "snapshot: bytes", error);
    KM_TRY(check_header(bytes, size, error));
    if (!KM_RESERVE(&snapshot->allocator, snapshot->bytes, size))
        return KM_NO_MEMORY(error, "snapshot");
    empty(snapshot);
    memmove(snapshot->bytes.items, bytes, size);
    snapshot->bytes.count = (uint32_t)size;
    snapshot->sealed = true;
    snapshot->local = false;
    return KM_OK;
}

static km_status read_def(km_snapshot_def *def, const km_snapshot_def *given, bool restoring,
                          km_error *error) {
    *def = km_snapshot_def_default(NULL, NULL);
    KM_TRY(km_read_def(def, given, "snapshot: definition", error));
    if (def->player_count > 0)
        KM_REQUIRE(def->players, "snapshot: players", error);
    if (def->shape_count > 0)
        KM_REQUIRE(def->shapes, "snapshot: shapes", error);
    if (def->scene && def->scene->body_count > 0 && def->scene->world != def->world)
        return KM_INVALID(error, "snapshot: scene has its bodies in another world");
    for (uint32_t i = 0; i < def->player_count; i++) {
        const km_player *player = def->players[i];
        if (player ? player->def.world && player->def.world != def->world : !restoring)
            return KM_INVALID(error, "snapshot: players[%u] is %s", i,
                              player ? "of another world" : "NULL");
    }
    return KM_OK;
}

static km_status finish(km_transfer *t, km_error *error) {
    const km_allocator *allocator = t->archive.allocator;
    for (uint32_t i = 0; i < t->maps.count; i++) {
        km_free(allocator, t->maps.items[i].blocks.items);
        km_free(allocator, t->maps.items[i].chunks.items);
    }
    for (uint32_t i = 0; i < t->objects.count; i++)
        km_free(&t->def.scene->allocator, t->objects.items[i].spare_bodies);
    for (uint32_t i = 0; i < t->players.count; i++) {
        km_free(allocator, t->players.items[i].platforms.items);
        km_free(allocator, t->players.items[i].sensors.items);
    }
    km_release_shapes(&t->shape_table);
    void *arrays[] = {t->archive.marks.items,
                      (void *)t->shape_table.items,
                      t->maps.items,
                      t->objects.items,
                      t->instances.items,
                      t->explanations.items,
                      t->joints.items,
                      t->joints_by_serial.items,
                      t->dirty_bindings.items,
                      t->players.items,
                      t->missing_shapes.items,
                      t->begun_pairs.items,
                      t->owed_ends.items,
                      t->ignored_pairs.items,
                      t->animation.clips.items,
                      t->animation.poses.items,
                      t->animation.weights.items,
                      t->animation.ragdolls.items,
                      t->animation.limbs.items,
                      t->animation.blend_starts.items};
    for (size_t i = 0; i < KM_COUNT_OF(arrays); i++)
        km_free(allocator, arrays[i]);
    if (!archive_ok(&t->archive))
        km_add_context(error, "snapshot");
    return t->archive.status;
}

km_status km_snapshot_save(km_snapshot *snapshot, const km_snapshot_def *def, km_error *error) {
    km_transfer t = {.snapshot = snapshot};
    KM_REQUIRE(snapshot, "snapshot", error);
    KM_TRY(read_def(&t.def, def, false, error));
    empty(snapshot);
    km_buffer *bytes = &snapshot->bytes;
    if (!KM_RESERVE(&snapshot->allocator, *bytes, sizeof(header)))
        return KM_NO_MEMORY(error, "snapshot");
    snapshot->local = true;
    snapshot->sealed = false;
    t.world = t.def.world;
    t.archive = (km_archive){.at = bytes->items + sizeof(header),
                             .end = bytes->items + bytes->capacity,
                             .buffer = bytes,
                             .allocator = &snapshot->allocator,
                             .error = error};
    km_transfer_sections(&t);
    bytes->count = (uint32_t)(t.archive.at - bytes->items);
    if (!archive_ok(&t.archive))
        empty(snapshot);
    return finish(&t, error);
}

// Completes the staging world, whose colliders may lack shapes and whose contacts may be missing.
static void complete_world(km_transfer *t) {
    void (*const stages[])(km_transfer *) = {km_decide_on_contacts,  km_refit_missing_shapes,
                                             km_link_shapes,         km_stage_contacts,
                                             km_reserve_for_install, km_reserve_for_objects};
    for (size_t i = 0; archive_enter(&t->archive, NULL, 0) && i < KM_COUNT_OF(stages); i++)
        stages[i](t);
}

static void install(km_transfer *t) {
    km_install_block_maps(t);
    km_install_playback(t);
    if (t->def.world) {
        km_install_world(t);
        km_install_objects(t);
        km_install_ragdolls(t);
        km_find_dropped_contacts(t);
        KM_VALIDATE(km_validate_world(t->def.world));
    }
    km_install_players(t);
}

km_status km_snapshot_restore(const km_snapshot *snapshot, const km_snapshot_def *def,
                              km_error *error) {
    km_transfer t = {.snapshot = (km_snapshot *)snapshot};
    KM_REQUIRE(snapshot, "snapshot", error);
    KM_TRY(read_def(&t.def, def, true, error));
    if (snapshot->bytes.count == 0)
        return KM_INVALID(error, "snapshot: it is empty");
    km_archive *a = &t.archive;
    *a = (km_archive){.at = snapshot->bytes.items + sizeof(header),
                      .end = snapshot->bytes.items + snapshot->bytes.count,
                      .reading = true,
                      .untrusted = !snapshot->local,
                      .buffer = &t.snapshot->bytes,
                      .allocator = t.def.world ? &t.def.world->allocator : &snapshot->allocator,
                      .error = error};
    if (km_begin_staging(&t))
        km_transfer_sections(&t);
    if (archive_require(a, a->at == a->end, "its length") && t.def.world)
        complete_world(&t);
    if (archive_ok(a))
        install(&t);
    km_clear_staging(&t);
    return finish(&t, error);
}
