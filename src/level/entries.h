// A level's lists of objects, decoded once each, and the names that they refer to.
#ifndef KM_LEVEL_ENTRIES_H
#define KM_LEVEL_ENTRIES_H

#include "level/level.h"

typedef struct km_entry km_entry;

typedef struct km_entry_list {
    km_entry *items; // NULL until it has been decoded
    uint32_t count;
} km_entry_list;

// A type of the registry's, a prefab of the level's, or a name that is neither.
typedef struct km_name {
    const char *text;
    km_type_kind kind;
    uint32_t type;   // among the level's, or KM_NONE
    uint32_t placed; // how many so far
    const km_value *objects;
    km_entry_list parts;
} km_name;

struct km_entry {
    km_name *name;
    km_placement placement;
};

// What is needed only while reading is in `scratch`.
typedef struct km_catalog {
    km_level *level;
    km_arena scratch;
    km_name **table;
    size_t count, capacity;
} km_catalog;

void km_open_catalog(km_catalog *catalog, km_level *level);

// `prefab` names whose list it is in warnings, and is NULL for the level's own.
km_entry_list km_decode_entries(km_catalog *catalog, const km_value *objects, const char *prefab);

#endif
