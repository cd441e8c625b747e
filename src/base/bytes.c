#include "base/bytes.h"

#include <string.h>

const char *gv_bytes_string(gv_bytes bytes, uint64_t offset) {
    gv_bytes rest = gv_bytes_from(bytes, offset);
    // A table of strings ends with a NUL, and then nothing has to be searched.
    bool ends = rest.size && (!rest.data[rest.size - 1] || memchr(rest.data, 0, rest.size));
    return ends ? (const char *)rest.data : NULL;
}

static size_t read_memory(void *context, uint64_t offset, void *into, size_t size) {
    gv_bytes rest = gv_bytes_from(*(const gv_bytes *)context, offset);
    size = size < rest.size ? size : rest.size;
    if (size)
        memcpy(into, rest.data, size);
    return size;
}

gv_source gv_bytes_source(gv_bytes *bytes) {
    return (gv_source){read_memory, bytes};
}

bool gv_bytes_start_with(gv_bytes bytes, const char *prefix) {
    return gv_bytes_hold(bytes, 0, strlen(prefix)) && memcmp(bytes.data, prefix, strlen(prefix)) == 0;
}

#ifdef _WIN32
// Horspool's search, for a C library without memmem.
static const void *memmem(const uint8_t *text, size_t size, const char *needle, size_t length) {
    size_t shifts[UINT8_MAX + 1];
    for (size_t i = 0; i <= UINT8_MAX; i++)
        shifts[i] = length;
    for (size_t i = 0; i + 1 < length; i++)
        shifts[(uint8_t)needle[i]] = length - 1 - i;
    for (size_t end = length; length && end <= size; end += shifts[text[end - 1]])
        if (text[end - 1] == (uint8_t)needle[length - 1] && memcmp(text + end - length, needle, length) == 0)
            return text + end - length;
    return length ? NULL : text;
}
#endif

gv_bytes gv_bytes_find(gv_bytes bytes, const char *needle) {
    const uint8_t *found = bytes.data ? memmem(bytes.data, bytes.size, needle, strlen(needle)) : NULL;
    return found ? gv_bytes_from(bytes, (uint64_t)(found - bytes.data)) : (gv_bytes){0};
}

const char *gv_bytes_after(gv_bytes bytes, const char *marker) {
    return gv_bytes_string(gv_bytes_find(bytes, marker), strlen(marker));
}
