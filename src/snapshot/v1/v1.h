// Version 1 of each section, as release 0.1.0 wrote it. These layouts are frozen.
//
// Each function both reads and writes. The struct fields that they name may be renamed or
// converted, but not one byte of the format may change. Counts and enum ranges are spelt out here
// for that reason, and not taken from the engine's own constants.
#ifndef KM_SNAPSHOT_V1_V1_H
#define KM_SNAPSHOT_V1_V1_H

#include "snapshot/snapshot.h"

enum {
    KM_V1_LAST_SHAPE_KIND = 9,
    KM_V1_LAST_BODY_TYPE = 2,
    KM_V1_LAST_COMBINE_RULE = 4,
    KM_V1_LAST_EVENT_KIND = 4,
    KM_V1_LAST_FIT_REASON = 12,
    KM_V1_JOINT_AXES = 8,
    KM_V1_MANIFOLD_POINTS = 4,
    KM_V1_MAX_MANIFOLDS = 8,
    KM_V1_MAX_WHEELS = 1024
};

// The sections: BLKS, WRLD, CNTS, OBJS and PLYS.
void km_v1_block_maps(km_transfer *t);
void km_v1_world(km_transfer *t);
void km_v1_contacts(km_transfer *t);
void km_v1_objects(km_transfer *t);
void km_v1_players(km_transfer *t);
void km_v1_animation(km_transfer *t);

// The parts of WRLD.
void km_v1_bodies(km_transfer *t);
void km_v1_colliders(km_transfer *t);
void km_v1_joints(km_transfer *t);
void km_v1_vehicles(km_transfer *t);

void km_v1_pose(km_archive *a, km_pose *pose);

// A list of 64-bit keys.
void km_v1_keys(km_archive *a, km_keys *keys);

// A list of events without their points: pending end events, or the sensors that a player is in.
void km_v1_events(km_transfer *t, km_event_array *events);

// A slot pool is a count and its slots, and then its free list. A slot is a generation, followed by
// a record unless that is 0. This transfers the generation, and returns whether a record follows.
static inline bool archive_slot(km_archive *a, uint32_t *generation) {
    *generation = archive_word(a, *generation);
    return archive_require(a, *generation < KM_MAX_HANDLES, "generation") && *generation != 0;
}

// A slot pool's free list. `is_free` is a test on a record's field that holds for a free slot.
#define ARCHIVE_FREE_LIST(a, pool, live_count, is_free)                                           \
    do {                                                                                          \
        archive_enter(a, NULL, 0);                                                                \
        km_archive_list(a, &(pool).free_list, (pool).count, "the list of free slots");            \
        archive_require(a, KM_SLOTS_USED(pool) == (live_count) && (pool).count <= KM_MAX_HANDLES, \
                        "the list of free slots");                                                \
        for (uint32_t at = 0; archive_ok(a) && at < (pool).free_list.count; at++)                 \
            archive_require(a, (pool).items[(pool).free_list.items[at]].is_free,                  \
                            "the list of free slots");                                            \
    } while (0)

#endif
