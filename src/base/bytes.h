// Bounds-checked, little-endian access to borrowed bytes. A read outside them gives zero or nothing.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct {
    const uint8_t *data;
    size_t size;
} gv_bytes;

// Bytes too many to hold, read a piece at a time. `read` returns how many it delivered.
typedef struct {
    size_t (*read)(void *context, uint64_t offset, void *into, size_t size);
    void *context;
} gv_source;

static inline bool gv_bytes_hold(gv_bytes bytes, uint64_t offset, uint64_t size) {
    return bytes.data && offset <= bytes.size && size <= bytes.size - offset;
}

static inline gv_bytes gv_bytes_slice(gv_bytes bytes, uint64_t offset, uint64_t size) {
    return gv_bytes_hold(bytes, offset, size) ? (gv_bytes){bytes.data + offset, size} : (gv_bytes){0};
}

static inline gv_bytes gv_bytes_from(gv_bytes bytes, uint64_t offset) {
    return gv_bytes_slice(bytes, offset, bytes.size - offset);
}

static inline uint8_t gv_u8(gv_bytes bytes, uint64_t offset) {
    return gv_bytes_hold(bytes, offset, 1) ? bytes.data[offset] : 0;
}

static inline uint16_t gv_u16(gv_bytes bytes, uint64_t offset) {
    if (!gv_bytes_hold(bytes, offset, 2))
        return 0;
    const uint8_t *at = bytes.data + offset;
    return (uint16_t)(at[0] | at[1] << 8);
}

static inline uint32_t gv_u32(gv_bytes bytes, uint64_t offset) {
    if (!gv_bytes_hold(bytes, offset, 4))
        return 0;
    const uint8_t *at = bytes.data + offset;
    return at[0] | (uint32_t)at[1] << 8 | (uint32_t)at[2] << 16 | (uint32_t)at[3] << 24;
}

static inline uint64_t gv_u64(gv_bytes bytes, uint64_t offset) {
    if (!gv_bytes_hold(bytes, offset, 8))
        return 0;
    return gv_u32(bytes, offset) | (uint64_t)gv_u32(bytes, offset + 4) << 32;
}

// Has the processor fetch the place, which is about to be read.
static inline void gv_bytes_expect(gv_bytes bytes, uint64_t offset) {
    if (offset < bytes.size)
        __builtin_prefetch(bytes.data + offset);
}

// The string at the offset, or NULL unless it ends inside the bytes.
const char *gv_bytes_string(gv_bytes bytes, uint64_t offset);

// Reads from the bytes, which must outlive it.
gv_source gv_bytes_source(gv_bytes *bytes);

bool gv_bytes_start_with(gv_bytes bytes, const char *prefix);

// The bytes from the first `needle` on; no data when there is none.
gv_bytes gv_bytes_find(gv_bytes bytes, const char *needle);

// The NUL-terminated text that follows the first `marker`, or NULL.
const char *gv_bytes_after(gv_bytes bytes, const char *marker);
