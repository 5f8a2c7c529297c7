// Saving and restoring a world and its players. What follows a restore has the bits that followed
// the save. docs/snapshots.md gives the format.
//
// Handles that were valid at the save are valid again, and those made since are void. In a world
// with a handle_tag, the same calls then give those same handles again.
#ifndef KINEMESH_SNAPSHOT_H
#define KINEMESH_SNAPSHOT_H

#include "player.h"

typedef struct km_snapshot km_snapshot;

// What to save, or to restore into. It must have the same parts both times.
typedef struct km_snapshot_def {
    uint32_t size;
    km_world *world; // may be NULL if no player has one
    // Needed if the world has bodies from it. Objects that have ever had a body or been animated
    // go back to where they were, as do playback and ragdolls' modes. The rest are the game's to
    // put back first, and none is added or removed. Default NULL.
    km_scene *scene;
    km_player *const *players; // in restoring, NULL skips one; default none
    uint32_t player_count;
    // For restoring from bytes: any hull, mesh, heightfield or block map that the world may no
    // longer have, or not yet. Default none.
    km_shape *const *shapes;
    uint32_t shape_count;
} km_snapshot_def;

static inline km_snapshot_def km_snapshot_def_default(km_scene *scene, km_world *world) {
    km_snapshot_def def = {sizeof(km_snapshot_def), world, scene, NULL, 0, NULL, 0};
    return def;
}

// A new snapshot is empty. Destroying accepts NULL, and may come before or after the world's.
KM_API km_status km_snapshot_create(const km_allocator *allocator, km_snapshot **snapshot,
                                    km_error *error);
KM_API void km_snapshot_destroy(km_snapshot *snapshot);

// Replaces what the snapshot holds, reusing its memory. Beside its bytes it keeps user pointers and
// a reference to each shape. If there is no memory, it is left empty.
KM_API km_status km_snapshot_save(km_snapshot *snapshot, const km_snapshot_def *def,
                                  km_error *error);

// Puts the world, the scene's bodies and the players back as they were saved. Damage is
// KM_BAD_FILE, a later release's version KM_UNSUPPORTED, and a world, scene or player that does not
// fit KM_INVALID_ARGUMENT. Afterwards there are no events, and the moved bodies are those that are
// awake or were moved.
KM_API km_status km_snapshot_restore(const km_snapshot *snapshot, const km_snapshot_def *def,
                                     km_error *error);

// The bytes are the same on every platform, and last until it is next changed. NULL if it is empty.
KM_API const void *km_snapshot_get_bytes(km_snapshot *snapshot, size_t *size);

// Copies a snapshot's bytes in, after checking their version and checksum. Restoring then finds
// each shape by its source data, or by the object that it was fitted to. Whatever is in the world
// already keeps its user pointer, and the rest get NULL.
KM_API km_status km_snapshot_set_bytes(km_snapshot *snapshot, const void *bytes, size_t size,
                                       km_error *error);

#endif
