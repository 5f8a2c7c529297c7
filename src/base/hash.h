// Hashing, for tables and for comparing worlds.
#ifndef KM_BASE_HASH_H
#define KM_BASE_HASH_H

#include <stdint.h>
#include <string.h>

static inline uint64_t hash_mix(uint64_t hash, uint64_t value) {
    hash = (hash ^ value) * UINT64_C(0x9E3779B97F4A7C15);
    return hash ^ (hash >> 29);
}

// Adding zero makes -0 hash as 0, which it equals.
static inline uint64_t hash_float(uint64_t hash, float value) {
    uint32_t bits;
    value += 0.0f;
    memcpy(&bits, &value, sizeof(bits));
    return hash_mix(hash, bits);
}

static inline uint64_t hash_double(uint64_t hash, double value) {
    uint64_t bits;
    value += 0.0;
    memcpy(&bits, &value, sizeof(bits));
    return hash_mix(hash, bits);
}

// The number of slots, a power of two, that keeps an open table of `count` items half empty.
static inline size_t hash_table_size(size_t count) {
    size_t size = 16;
    while (size < 2 * count)
        size *= 2;
    return size;
}

static inline size_t hash_slot(uint64_t hash, size_t table_size) {
    return (size_t)(hash_mix(hash, 0) >> 32) & (table_size - 1);
}

#endif
