// Byte buffers: reading them from files, little-endian loads, and the error macros that all of the
// readers use.
#ifndef KM_IO_BYTES_H
#define KM_IO_BYTES_H

#include "base/error.h"
#include "base/memory.h"

typedef struct km_bytes {
    unsigned char *data;
    size_t size;
} km_bytes;

// Reads the first `max` bytes of a regular file, or all of it if it is shorter. The caller frees
// `bytes->data`. An error does not name the path.
km_status km_read_file(const char *path, uint64_t max_size, const km_allocator *allocator,
                       km_bytes *bytes, km_error *error);

// Refuses the stub that a checkout without Git LFS leaves in place of a file.
km_status km_check_not_lfs(km_bytes bytes, km_error *error);

// Fills in the error as a damaged file, and has that status as its value.
#define KM_BAD(error, ...) KM_FAIL(error, KM_BAD_FILE, __VA_ARGS__)

static inline bool bytes_start_with(km_bytes bytes, const char *prefix) {
    return bytes.size >= strlen(prefix) && memcmp(bytes.data, prefix, strlen(prefix)) == 0;
}

static inline uint32_t read_u16(const unsigned char *at) { return at[0] | (uint32_t)at[1] << 8; }
static inline uint32_t read_u32(const unsigned char *at) {
    return read_u16(at) | read_u16(at + 2) << 16;
}

#endif
