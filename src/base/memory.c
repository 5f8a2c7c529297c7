// Cache-aligned allocation on top of any allocator, and the growth of dynamic arrays.
#include "base/memory.h"

#include "base/error.h"

#include <stdlib.h>

// Sits just before each aligned block, and holds the address and size to give back to the
// allocator.
typedef struct header {
    void *start;
    size_t size;
} header;

static void *system_allocate(void *user, size_t size) {
    (void)user;
    return malloc(size);
}

static void system_release(void *user, void *memory, size_t size) {
    (void)user;
    (void)size;
    free(memory);
}

km_status km_choose_allocator(const km_allocator *given, km_allocator *chosen, km_error *error) {
    if (given && !(given->allocate && given->release))
        return KM_INVALID(error, "allocator: it needs both allocate and release");
    *chosen = given ? *given : (km_allocator){system_allocate, system_release, NULL};
    return KM_OK;
}

enum { OVERHEAD = sizeof(header) + KM_CACHE_LINE };

// The bytes to ask an allocator for, or 0 if they are too many. An empty block has one more, or
// its aligned part could be just past its end, and a leak checker would take it for lost.
static size_t block_size(size_t count, size_t item_size) {
    const size_t overhead = OVERHEAD + (size_t)(count == 0);
    return count > (SIZE_MAX / 2 - OVERHEAD) / item_size ? 0 : count * item_size + overhead;
}

static char *aligned_part(char *start) {
    return start + OVERHEAD - (uintptr_t)(start + OVERHEAD) % KM_CACHE_LINE;
}

static void *write_header(char *start, size_t size) {
    memcpy(aligned_part(start) - sizeof(header), &(header){start, size}, sizeof(header));
    return aligned_part(start);
}

static header read_header(const void *memory) {
    header block;
    memcpy(&block, (const char *)memory - sizeof(header), sizeof(header));
    return block;
}

void *km_allocate(const km_allocator *allocator, size_t count, size_t item_size) {
    const size_t size = block_size(count, item_size);
    char *start = size > 0 ? allocator->allocate(allocator->user, size) : NULL;
    return start ? write_header(start, size) : NULL;
}

void *km_allocate_zeroed(const km_allocator *allocator, size_t count, size_t item_size) {
    void *memory = km_allocate(allocator, count, item_size);
    return memory ? memset(memory, 0, count * item_size) : NULL;
}

void km_free(const km_allocator *allocator, void *memory) {
    if (!memory)
        return;
    const header block = read_header(memory);
    allocator->release(allocator->user, block.start, block.size);
}

// Grows a block from malloc. The system moves a large block's pages, so it is never held twice.
static void *system_grow(void *memory, size_t used, size_t size) {
    char *old_start = read_header(memory).start;
    const size_t offset = (size_t)((char *)memory - old_start);
    char *start = size > 0 ? realloc(old_start, size) : NULL;
    if (!start)
        return NULL;
    if (aligned_part(start) != start + offset)
        memmove(aligned_part(start), start + offset, used);
    return write_header(start, size);
}

// Gives a block room for `capacity` items, and keeps its first `count`. NULL leaves it as it was.
static void *reallocate(const km_allocator *allocator, void *old, size_t count, size_t capacity,
                        size_t item_size) {
    if (count > 0 && allocator->allocate == system_allocate)
        return system_grow(old, count * item_size, block_size(capacity, item_size));
    void *grown = km_allocate(allocator, capacity, item_size);
    if (!grown)
        return NULL;
    if (count > 0)
        memcpy(grown, old, count * item_size);
    km_free(allocator, old);
    return grown;
}

bool km_grow(const km_allocator *allocator, void *items_field, uint32_t *capacity, uint32_t count,
             uint64_t wanted, size_t item_size) {
    if (wanted >= UINT32_MAX)
        return false;
    // Growing by half again makes appending take constant time on average.
    uint64_t new_capacity = wanted + (wanted < UINT32_MAX / 2 ? wanted / 2 + 8 : 0);
    void *old;
    memcpy((void *)&old, items_field, sizeof(old));
    void *grown = reallocate(allocator, old, count, (size_t)new_capacity, item_size);
    if (!grown)
        return false;
    memcpy(items_field, (void *)&grown, sizeof(grown));
    *capacity = (uint32_t)new_capacity;
    return true;
}
