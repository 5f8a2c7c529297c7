// Prefetching: asking for memory before it is needed.
//
// WebAssembly has no prefetch instruction, so it reads a byte. A read holds up what follows it, so
// callers there prefetch KM_PREFETCH_BURST items at a time, which wait together.
#ifndef KM_BASE_PREFETCH_H
#define KM_BASE_PREFETCH_H

#include "base/simd/quad.h"
#include "base/tuning.h"

#include <stddef.h>

KM_INLINE void prefetch(const void *address) {
#ifdef __wasm__
    volatile char seen = *(const char *)address;
    (void)seen;
#else
    cpu_prefetch(address);
#endif
}

// Prefetches a range of bytes. The size may be a guess that runs past the end of the allocation.
KM_INLINE void prefetch_bytes(const void *from, size_t size) {
#ifdef __wasm__
    if (((uint64_t)(uintptr_t)from + size) >> 16 >= memory_pages())
        return;
#endif
    KM_UNROLL
    for (size_t line = 0; line < size; line += 64)
        prefetch((const char *)from + line);
}

#endif
