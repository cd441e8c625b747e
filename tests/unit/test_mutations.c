// Feeds damaged copies of sound files to each decoder. The sanitizers catch stray reads, and the assertions
// catch results that point outside the input. The seed is fixed, so a failure repeats.
#include "support.h"

#include <string.h>

#include "formats.h"
#include "parse/constants.h"
#include "parse/elf_symbols.h"
#include "parse/elf_symtab.h"
#include "parse/engine.h"
#include "parse/fatbin.h"
#include "parse/ldcache.h"
#include "parse/pe.h"
#include "parse/python.h"
#include "parse/requirements.h"
#include "parse/text.h"

enum { ROUNDS = 6000 };

// Marsaglia's xorshift.
static uint64_t next_random(uint64_t *seed) {
    *seed ^= *seed << 13;
    *seed ^= *seed >> 7;
    *seed ^= *seed << 17;
    return *seed;
}

// The copy has no slack, so that a read one byte past its end is seen.
static gv_bytes mutate(gv_arena *arena, gv_bytes sound, uint64_t *seed) {
    static const uint64_t edges[] = {0, 1, 0x7FFF, 0xFFFF, INT32_MAX, UINT32_MAX, INT64_MAX, UINT64_MAX - 15};
    size_t size = next_random(seed) % 5 ? sound.size : 1 + next_random(seed) % sound.size;
    uint8_t *data = memcpy(gv_alloc(arena, size), sound.data, size);
    for (uint64_t changes = next_random(seed) % (2 + size / 256); changes > 0; changes--) {
        size_t at = next_random(seed) % size;
        size_t width = (size_t)1 << next_random(seed) % 4;
        if (width == 1)
            data[at] ^= (uint8_t)(1 << next_random(seed) % 8);
        else if (at / width * width + width <= size)
            memcpy(data + at / width * width, &edges[next_random(seed) % GV_COUNT(edges)], width);
    }
    return (gv_bytes){data, size};
}

// `accepts` decodes the bytes. Mutations that were all accepted, or all refused, would prove little.
static void torment(gv_bytes sound, bool (*accepts)(gv_arena *, gv_bytes)) {
    uint64_t seed = 0x9E3779B97F4A7C15;
    int accepted = 0;
    for (int round = 0; round < ROUNDS; round++) {
        gv_arena *arena = gv_arena_new();
        accepted += accepts(arena, mutate(arena, sound, &seed));
        gv_arena_free(arena);
    }
    assert_in_range(accepted, ROUNDS / 20, ROUNDS - ROUNDS / 20);
}

static void assert_inside(gv_bytes whole, gv_bytes part) {
    if (part.size)
        assert_true(part.data >= whole.data &&
                    gv_bytes_hold(whole, (uint64_t)(part.data - whole.data), part.size));
}

static void assert_string_inside(gv_bytes whole, const char *text) {
    if (text && *text)
        assert_inside(whole, (gv_bytes){(const uint8_t *)text, strlen(text) + 1});
}

static bool accepts_elf(gv_arena *arena, gv_bytes bytes) {
    const gv_elf *elf = gv_elf_parse(arena, bytes);
    assert_string_inside(bytes, elf->soname);
    assert_string_inside(bytes, elf->rpath);
    assert_string_inside(bytes, elf->runpath);
    GV_EACH (name, elf->needed)
        assert_string_inside(bytes, *name);
    GV_EACH (version, elf->versions)
        assert_string_inside(bytes, version->name);
    assert_inside(bytes, gv_elf_section(elf, ".sample"));
    assert_inside(bytes, gv_elf_tiny_function(elf, "sample_retired"));
    const uint8_t *bindings = gv_elf_bindings(arena, elf);
    gv_import import;
    for (uint32_t index = 1, limit = gv_elf_import_limit(elf); index < limit; index++) {
        if (!gv_elf_import(elf, index, &import))
            continue;
        assert_string_inside(bytes, import.name);
        assert_in_range(bindings[index], GV_BOUND_NEVER, GV_BOUND_AT_LOAD);
        assert_inside(bytes, gv_elf_symbol_bytes(elf, import.name));
    }
    gv_bytes code = gv_elf_symbol_bytes(elf, "sample_new");
    assert_inside(bytes, code);
    assert_true(gv_constants_loaded(arena, elf->machine, code).count <= code.size);
    return elf->state == GV_ELF_SOUND && gv_elf_defines(elf, "sample_new", "SAMPLE_2");
}

static bool accepts_pe(gv_arena *arena, gv_bytes bytes) {
    const gv_pe *pe = gv_pe_parse(arena, bytes);
    GV_EACH (name, pe->imports)
        assert_string_inside(bytes, *name);
    GV_EACH (name, pe->delayed)
        assert_string_inside(bytes, *name);
    assert_inside(bytes, gv_pe_section(pe, ".nv_fatbin"));
    return pe->state == GV_PE_SOUND;
}

static bool accepts_fatbin(gv_arena *arena, gv_bytes bytes) {
    gv_gpu_code code = {0};
    gv_fatbin_read(arena, gv_bytes_source(&bytes), 0, bytes.size, &code);
    assert_true(code.general.count <= code.all.count);
    assert_true(code.all.count <= bytes.size / 48);
    return !code.damaged;
}

static bool accepts_ldcache(gv_arena *arena, gv_bytes bytes) {
    (void)arena;
    gv_ldcache cache = gv_ldcache_parse(bytes);
    gv_ldcache_entry entry;
    bool found = false;
    for (size_t position = 0; gv_ldcache_next(&cache, "libcuda.so.1", &position, &entry); found = true)
        assert_string_inside(bytes, entry.path);
    return found;
}

static bool accepts_engine(gv_arena *arena, gv_bytes bytes) {
    (void)arena;
    gv_version builder;
    bool engine = gv_engine_parse(bytes, &builder);
    assert_true(engine || !builder.count);
    return engine;
}

static bool accepts_python(gv_arena *arena, gv_bytes bytes) {
    const char *source = gv_text_decode(arena, bytes);
    const char *code = gv_python_code(arena, source);
    assert_int_equal(strlen(code), strlen(source));
    gv_strings literals = gv_python_literals(arena, source);
    GV_EACH (literal, literals)
        gv_specifier_allows(arena, gv_requirement_parse(arena, *literal).specifier, gv_version_parse("9.3"));
    return gv_python_string(arena, source, "cuda") && gv_python_imports(arena, code).count;
}

static void damaged_elf_files(void **state) {
    torment(read_file(*state, SAMPLE_GNU), accepts_elf);
    torment(read_file(*state, SAMPLE_SYSV), accepts_elf);
}

static void damaged_pe_files(void **state) {
    for (int wide = 0; wide < 2; wide++)
        torment(make_pe(*state, wide, "a.dll b.dll", "c.dll", BYTES("kernels")), accepts_pe);
}

static void damaged_fatbins(void **state) {
    gv_buf section = {.arena = *state};
    add_fatbin(&section, "80 90a ptx90");
    gv_buf_repeat(&section, 0, 8);
    add_fatbin(&section, "100f 120");
    torment(bytes_of(&section), accepts_fatbin);
}

static void damaged_loader_caches(void **state) {
    static const cache_row rows[] = {{"libc.so.6", "/lib/libc.so.6", 0x303, 0},
                                     {"libcuda.so.1", "/lib/libcuda.so.1", 0x303, 0}};
    for (cache_format format = CACHE_OLD; format <= CACHE_COMBINED; format++)
        torment(make_ldcache(*state, format, rows, GV_COUNT(rows)), accepts_ldcache);
}

static void damaged_engines(void **state) {
    torment(make_engine(*state, NULL), accepts_engine);
    torment(make_engine(*state, "{\"task\": \"detect\"}"), accepts_engine);
}

static void damaged_python_source(void **state) {
    (void)state;
    torment(BYTES("'''doc\\''''\r\nneeds = [\"a[b] (~=9.3, !=9.4.*); c\"] # '\nimport torch\ncuda = '12.8'"),
            accepts_python);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(damaged_elf_files), TEST(damaged_fatbins),       TEST(damaged_loader_caches),
        TEST(damaged_engines),   TEST(damaged_python_source), TEST(damaged_pe_files),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
