#include "parse/elf_symbols.h"

enum { BIND_LOCAL = 0, BIND_GLOBAL = 1, VERSION_HIDDEN = 0x8000, FIRST_OWN_VERSION = 2 };

typedef struct {
    uint32_t name;
    int bind;
    bool defined;
    uint64_t value, size;
} symbol;

static uint64_t symbol_size(const gv_elf *elf) {
    return elf->wide ? 24 : 16;
}

static inline symbol symbol_at(const gv_elf *elf, uint32_t index) {
    gv_bytes entry = gv_bytes_slice(elf->symbols, index * symbol_size(elf), symbol_size(elf));
    if (elf->wide)
        return (symbol){gv_u32(entry, 0), gv_u8(entry, 4) >> 4, gv_u16(entry, 6) != 0, gv_u64(entry, 8),
                        gv_u64(entry, 16)};
    return (symbol){gv_u32(entry, 0), gv_u8(entry, 12) >> 4, gv_u16(entry, 14) != 0, gv_u32(entry, 4),
                    gv_u32(entry, 8)};
}

static const gv_symbol_version *version_of(const gv_elf *elf, uint32_t index) {
    size_t number = gv_u16(elf->symbol_versions, index * 2ULL) & (VERSION_HIDDEN - 1);
    bool named = number >= FIRST_OWN_VERSION && number < elf->versions.count && elf->versions.at[number].name;
    return named ? &elf->versions.at[number] : NULL;
}

// Names in C++ often fill more than a line of the cache.
static void expect_name(const gv_elf *elf, uint32_t index) {
    uint64_t name = gv_u32(elf->symbols, index * symbol_size(elf));
    gv_bytes_expect(elf->strings, name);
    gv_bytes_expect(elf->strings, name + 64);
}

// The rules of check_match in glibc's elf/dl-lookup.c.
static bool matches(const gv_elf *elf, uint32_t index, const gv_import *import) {
    symbol found = symbol_at(elf, index);
    if (!found.defined || found.bind == BIND_LOCAL ||
        !gv_equal(gv_bytes_string(elf->strings, found.name), import->name))
        return false;
    unsigned number = gv_u16(elf->symbol_versions, index * 2ULL);
    const gv_symbol_version *version = version_of(elf, index);
    if (!import->version)
        return !(number & VERSION_HIDDEN) || (number & (VERSION_HIDDEN - 1)) <= FIRST_OWN_VERSION;
    return version ? gv_equal(version->name, import->version->name) : !(number & VERSION_HIDDEN);
}

// A GNU hash table: a Bloom filter, the first symbol of each bucket, and the hash of each symbol.
typedef struct {
    gv_bytes filter, heads, chain;
    uint32_t buckets, first, filter_mask, filter_shift;
    unsigned word_bits; // as a power of two
} gnu_table;

static gnu_table gnu_table_of(const gv_elf *elf) {
    gv_bytes bytes = elf->gnu_hash;
    uint32_t filter_words = gv_u32(bytes, 8);
    gnu_table table = {.buckets = gv_u32(bytes, 0),
                       .first = gv_u32(bytes, 4),
                       .filter_mask = filter_words - 1,
                       .filter_shift = gv_u32(bytes, 12) & 31,
                       .word_bits = elf->wide ? 6 : 5};
    table.filter = gv_bytes_slice(bytes, 16, (uint64_t)filter_words << (table.word_bits - 3));
    table.heads = gv_bytes_from(bytes, 16 + table.filter.size);
    table.chain = gv_bytes_from(table.heads, table.buckets * 4ULL);
    return table;
}

static bool is_whole(const gnu_table *table) {
    return table->buckets && table->filter.data && table->chain.data;
}

static inline bool passes_filter(const gnu_table *table, uint32_t hash) {
    uint32_t mask = (1U << table->word_bits) - 1;
    uint64_t at = (uint64_t)((hash >> table->word_bits) & table->filter_mask) << (table->word_bits - 3);
    uint64_t word = table->word_bits == 6 ? gv_u64(table->filter, at) : gv_u32(table->filter, at);
    return (word >> (hash & mask)) & (word >> ((hash >> table->filter_shift) & mask)) & 1;
}

static uint64_t head_offset(const gnu_table *table, uint32_t hash) {
    return hash % table->buckets * 4ULL;
}

static uint64_t chain_offset(const gnu_table *table, uint32_t index) {
    return ((uint64_t)index - table->first) * 4;
}

// The first symbol with that hash, from `index` to the end of its bucket; 0 when there is none.
static uint32_t next_candidate(const gnu_table *table, uint32_t index, uint32_t hash) {
    for (; index && gv_bytes_hold(table->chain, chain_offset(table, index), 4); index++) {
        uint32_t entry = gv_u32(table->chain, chain_offset(table, index));
        if ((entry | 1) == (hash | 1))
            return index;
        if (entry & 1)
            break;
    }
    return 0;
}

static uint32_t first_match(const gv_elf *elf, const gnu_table *table, uint32_t candidate,
                            const gv_import *import) {
    while (candidate && !matches(elf, candidate, import)) {
        bool last = gv_u32(table->chain, chain_offset(table, candidate)) & 1;
        candidate = last ? 0 : next_candidate(table, candidate + 1, import->hash);
    }
    return candidate;
}

static uint32_t find_gnu(const gv_elf *elf, const gv_import *import) {
    gnu_table table = gnu_table_of(elf);
    if (!is_whole(&table) || !passes_filter(&table, import->hash))
        return 0;
    uint32_t head = gv_u32(table.heads, head_offset(&table, import->hash));
    return first_match(elf, &table, next_candidate(&table, head, import->hash), import);
}

// A lookup is five reads, each at a place that the one before gives, and each likely to miss the processor's
// caches. So one step is taken for all the imports before the next, and their waits overlap.
static void mark_gnu(const gv_elf *elf, const gv_import_batch *batch, bool *found) {
    gnu_table table = gnu_table_of(elf);
    struct {
        const gv_import *import;
        uint32_t index;
    } likely[GV_IMPORT_BATCH];
    size_t count = 0;
    if (!is_whole(&table))
        return;
    for (size_t i = 0; i < batch->count; i++) {
        likely[count].import = &batch->at[i];
        count += passes_filter(&table, batch->at[i].hash);
    }
    for (size_t i = 0; i < count; i++) {
        likely[i].index = gv_u32(table.heads, head_offset(&table, likely[i].import->hash));
        gv_bytes_expect(table.chain, chain_offset(&table, likely[i].index));
    }
    for (size_t i = 0; i < count; i++) {
        likely[i].index = next_candidate(&table, likely[i].index, likely[i].import->hash);
        gv_bytes_expect(elf->symbols, likely[i].index * symbol_size(elf));
        gv_bytes_expect(elf->symbol_versions, likely[i].index * 2ULL);
    }
    for (size_t i = 0; i < count; i++)
        expect_name(elf, likely[i].index);
    for (size_t i = 0; i < count; i++)
        found[likely[i].import - batch->at] = first_match(elf, &table, likely[i].index, likely[i].import);
}

static uint32_t find_sysv(const gv_elf *elf, const gv_import *import) {
    gv_bytes table = elf->sysv_hash;
    uint32_t buckets = gv_u32(table, 0);
    if (!buckets)
        return 0;
    uint32_t hash = 0;
    for (const char *at = import->name; *at; at++) {
        hash = (hash << 4) + (unsigned char)*at;
        hash = (hash ^ ((hash & 0xF0000000) >> 24)) & 0x0FFFFFFF;
    }
    uint32_t index = gv_u32(table, 8 + hash % buckets * 4ULL);
    // A damaged chain may run in a circle.
    for (int steps = 0; index && steps < 10000; steps++) {
        if (matches(elf, index, import))
            return index;
        index = gv_u32(table, 8 + ((uint64_t)buckets + index) * 4);
    }
    return 0;
}

static uint32_t find(const gv_elf *elf, const gv_import *import) {
    return elf->gnu_hash.size ? find_gnu(elf, import) : find_sysv(elf, import);
}

static uint64_t relocation_size(const gv_elf *elf) {
    return (elf->wide ? 8ULL : 4ULL) * (elf->relocations_have_addends ? 3 : 2);
}

static uint32_t relocation_symbol(const gv_elf *elf, gv_bytes table, uint64_t at) {
    return elf->wide ? gv_u32(table, at + 12) : gv_u32(table, at + 4) >> 8;
}

static uint32_t relocated_limit(const gv_elf *elf, gv_bytes table, uint32_t limit) {
    for (uint64_t at = 0; at < table.size; at += relocation_size(elf))
        if (relocation_symbol(elf, table, at) >= limit)
            limit = relocation_symbol(elf, table, at) + 1;
    return limit;
}

// Linkers put a library's imports before the hashed part of the table. A program also has some inside it,
// and a table that hashes nothing says nothing: there the relocations tell how far imports reach.
uint32_t gv_elf_import_limit(const gv_elf *elf) {
    uint32_t limit = elf->gnu_hash.size ? gv_u32(elf->gnu_hash, 4) : gv_u32(elf->sysv_hash, 4);
    if (limit <= 1 || (elf->gnu_hash.size && (elf->program || elf->interpreter)))
        limit = relocated_limit(elf, elf->plt_relocations, relocated_limit(elf, elf->relocations, limit));
    uint64_t present = elf->symbols.size / symbol_size(elf);
    return limit < present ? limit : (uint32_t)present;
}

bool gv_elf_import(const gv_elf *elf, uint32_t index, gv_import *import) {
    symbol entry = symbol_at(elf, index);
    expect_name(elf, index + 8); // callers go through the table in order
    if (entry.bind != BIND_GLOBAL)
        return false;
    const gv_symbol_version *version = version_of(elf, index);
    if (version && !version->file)
        version = NULL;
    // A program's copy of a library's variable is defined, and is still fetched from the library.
    const char *name = !entry.defined || version ? gv_bytes_string(elf->strings, entry.name) : NULL;
    if (!name)
        return false;
    *import = (gv_import){index, gv_hash(name), name, version};
    return true;
}

static void mark_bound(const gv_elf *elf, gv_bytes table, gv_binding binding, uint8_t *bindings,
                       uint32_t limit) {
    for (uint64_t at = 0; at < table.size; at += relocation_size(elf))
        if (relocation_symbol(elf, table, at) < limit)
            bindings[relocation_symbol(elf, table, at)] = (uint8_t)binding;
}

const uint8_t *gv_elf_bindings(gv_arena *arena, const gv_elf *elf) {
    uint32_t limit = gv_elf_import_limit(elf);
    uint8_t *bindings = gv_alloc(arena, limit);
    mark_bound(elf, elf->plt_relocations, elf->bind_now ? GV_BOUND_AT_LOAD : GV_BOUND_AT_CALL, bindings,
               limit);
    mark_bound(elf, elf->relocations, GV_BOUND_AT_LOAD, bindings, limit);
    return bindings;
}

void gv_elf_drop_satisfied(const gv_elf *elf, gv_import_batch *batch) {
    bool found[GV_IMPORT_BATCH] = {0};
    if (elf->gnu_hash.size)
        mark_gnu(elf, batch, found);
    else
        for (size_t i = 0; i < batch->count; i++)
            found[i] = find_sysv(elf, &batch->at[i]);
    size_t kept = 0;
    for (size_t i = 0; i < batch->count; i++) {
        batch->at[kept] = batch->at[i];
        kept += !found[i];
    }
    batch->count = kept;
}

bool gv_elf_defines(const gv_elf *elf, const char *symbol_name, const char *version) {
    gv_symbol_version wanted = {.name = version};
    return find(elf, &(gv_import){0, gv_hash(symbol_name), symbol_name, version ? &wanted : NULL}) != 0;
}

bool gv_elf_defines_version(const gv_elf *elf, const char *version) {
    GV_EACH (entry, elf->versions)
        if (!entry->file && gv_equal(entry->name, version))
            return true;
    return false;
}

gv_bytes gv_elf_symbol_bytes(const gv_elf *elf, const char *symbol_name) {
    uint32_t index = find(elf, &(gv_import){0, gv_hash(symbol_name), symbol_name, NULL});
    if (!index)
        return (gv_bytes){0};
    symbol found = symbol_at(elf, index);
    return gv_bytes_slice(gv_elf_at(elf, found.value), 0, found.size);
}
