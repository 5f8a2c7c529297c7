// A handle is a slot's index, the generation that the slot was given when it was filled, and its
// owner's tag. Generations come from one counter that only goes up, and are never zero.
#ifndef KM_BASE_HANDLE_H
#define KM_BASE_HANDLE_H

#include "base/hash.h"

enum { KM_HANDLE_FIELD_BITS = 25, KM_MAX_HANDLES = 1 << KM_HANDLE_FIELD_BITS };

typedef struct km_handle_source {
    uint32_t tag, last_generation;
} km_handle_source;

// With no global counter, the owner's address is what tells it from others.
static inline km_handle_source handle_source_for(const void *owner) {
    return (km_handle_source){(uint32_t)hash_slot((uintptr_t)owner, 1 << 14), 0};
}

static inline uint32_t handle_next_generation(km_handle_source *source) {
    source->last_generation = source->last_generation % (KM_MAX_HANDLES - 1) + 1;
    return source->last_generation;
}

static inline uint64_t handle_make(km_handle_source source, uint32_t index, uint32_t generation) {
    return ((uint64_t)source.tag << KM_HANDLE_FIELD_BITS | generation) << KM_HANDLE_FIELD_BITS |
           index;
}

static inline uint32_t handle_index(uint64_t handle) { return (uint32_t)handle % KM_MAX_HANDLES; }

static inline uint32_t handle_generation(uint64_t handle) {
    return handle_index(handle >> KM_HANDLE_FIELD_BITS);
}

#endif
