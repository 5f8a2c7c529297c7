// Files as bytes, and bytes as text.
#ifndef KM_IO_BYTES_H
#define KM_IO_BYTES_H

#include "base/error.h"
#include "base/memory.h"

typedef struct km_bytes {
    unsigned char *data;
    size_t size;
} km_bytes;

// Reads the first `most` bytes of a regular file, or all of it if it is shorter. The caller frees
// them.
km_status km_read_file(const char *path, uint64_t most, const km_allocator *allocator,
                       km_bytes *bytes, km_error *error);

// A copy as UTF-8 with no byte-order mark, from that, UTF-16 or Windows-1252. The caller frees it.
km_status km_decode_text(km_bytes raw, const km_allocator *allocator, km_bytes *text,
                         km_error *error);

// Refuses the stub that a checkout without Git LFS leaves in place of a file.
km_status km_check_not_lfs(km_bytes bytes, km_error *error);

#define KM_BAD(error, ...) KM_FAIL(error, KM_BAD_FILE, __VA_ARGS__)

// Returns from the enclosing function if the call fails, saying where.
#define KM_TRY_IN(call, error, ...)             \
    do {                                        \
        km_status km_tried = (call);            \
        if (km_tried != KM_OK) {                \
            km_add_context(error, __VA_ARGS__); \
            return km_tried;                    \
        }                                       \
    } while (0)

static inline bool bytes_start_with(km_bytes bytes, const char *prefix) {
    return bytes.size >= strlen(prefix) && memcmp(bytes.data, prefix, strlen(prefix)) == 0;
}

static inline uint32_t read_u16(const unsigned char *at) { return at[0] | (uint32_t)at[1] << 8; }
static inline uint32_t read_u32(const unsigned char *at) {
    return read_u16(at) | read_u16(at + 2) << 16;
}

#endif
