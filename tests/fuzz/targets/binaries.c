// ELF and PE files, GPU code, engines and the loader's cache.
#include <string.h>

#include "base/str.h"
#include "bundle.h"
#include "cli/commands.h"
#include "collect/identify.h"
#include "collect/pe_code.h"
#include "parse/constants.h"
#include "parse/digest.h"
#include "parse/elf_symbols.h"
#include "parse/elf_symtab.h"
#include "parse/engine.h"
#include "parse/fatbin.h"
#include "parse/ldcache.h"
#include "parse/pe.h"
#include "parse/pe_symbols.h"
#include "parse/pe_version.h"
#include "reports.h"
#include "targets.h"

static void require_inside(gv_bytes whole, gv_bytes part) {
    REQUIRE(!part.size ||
            (part.data >= whole.data && gv_bytes_hold(whole, (uint64_t)(part.data - whole.data), part.size)));
}

static void require_text_inside(gv_bytes whole, const char *text) {
    if (text && *text)
        require_inside(whole, (gv_bytes){(const uint8_t *)text, strlen(text) + 1});
}

static void read_elf(gv_arena *arena, gv_bytes input) {
    enum { IMPORTS_TRIED = 16 };
    const gv_elf *elf = gv_elf_parse(arena, input);
    require_text_inside(input, elf->soname);
    require_text_inside(input, elf->runpath ? elf->runpath : elf->rpath);
    GV_EACH (name, elf->needed)
        require_text_inside(input, *name);
    require_inside(input, gv_elf_tiny_function(elf, "cuInit"));
    gv_elf_defines_version(elf, "GLIBC_2.17");
    const uint8_t *bindings = gv_elf_bindings(arena, elf);
    gv_import import;
    for (uint32_t index = 1, limit = gv_elf_import_limit(elf); index < limit && index < IMPORTS_TRIED;
         index++) {
        if (!gv_elf_import(elf, index, &import))
            continue;
        require_text_inside(input, import.name);
        require_inside(input, gv_elf_symbol_bytes(elf, import.name));
        REQUIRE(bindings[index] <= GV_BOUND_AT_LOAD);
        gv_elf_drop_satisfied(elf, &(gv_import_batch){1, {import}});
    }
    gv_bytes code = gv_elf_section(elf, ".text");
    require_inside(input, code);
    REQUIRE(gv_constants_loaded(arena, elf->machine, code).count <= code.size);
    if (elf->state == GV_ELF_SOUND)
        gv_identify_static_runtime(arena, elf);
}

// What the sieve drops must make no difference to the reader, unless the code is damaged.
static void read_gpu_code(gv_arena *arena, gv_bytes input) {
    enum { PIECE = 4096 };
    gv_gpu_code whole = {0};
    gv_fatbin_read(arena, gv_bytes_source(&input), 0, input.size, &whole);
    uint8_t *kept = gv_alloc(arena, input.size);
    gv_fatbin_sieve sieve = {0};
    for (size_t at = 0, run; at < input.size; at += run) {
        size_t room = PIECE - at % PIECE < input.size - at ? PIECE - at % PIECE : input.size - at;
        bool needed = true;
        run = gv_fatbin_sift(&sieve, at, gv_bytes_slice(input, at, room), &needed);
        REQUIRE(run && run <= room);
        if (needed)
            memcpy(kept + at, input.data + at, run);
    }
    gv_gpu_code sifted = {0};
    gv_fatbin_read(arena, gv_bytes_source(&(gv_bytes){kept, input.size}), 0, input.size, &sifted);
    REQUIRE(whole.damaged || whole.general.count <= whole.all.count);
    REQUIRE(whole.damaged || sifted.damaged || sifted.all.count == whole.all.count);
}

static void read_cache(gv_bytes input) {
    gv_ldcache cache = gv_ldcache_parse(input);
    gv_ldcache_entry entry;
    for (size_t position = 0; gv_ldcache_next(&cache, "libcuda.so.1", &position, &entry);)
        require_text_inside(input, entry.path);
}

// The commands map the file, and the sanitizers do not guard the end of a mapping, so they come second.
static const char *run_command(gv_arena *arena, const char *path, gv_bytes input) {
    bundle files = {0};
    bundle_add(arena, &files, path, input);
    gv_context *context = bundle_context(arena, files);
    gv_options options = options_for_host(arena, input.size);
    options.operand = path;
    size_t choice = 0;
    for (size_t at = 0; at < input.size && at < 1024; at++)
        choice += input.data[at];
    gv_report report = choice % 7 == 0   ? gv_command_check(context, &options)
                       : choice % 7 == 1 ? gv_command_libs(context, &options)
                                         : gv_command_inspect(context, &options);
    return outcome_of(arena, report, choice);
}

const char *fuzz_binary(gv_arena *arena, gv_bytes input) {
    gv_version builder;
    REQUIRE(gv_engine_parse(input, &builder) || !builder.count);
    REQUIRE(strlen(gv_record_digest(arena, gv_bytes_slice(input, 0, input.size % 128))) == 50);
    read_elf(arena, input);
    read_gpu_code(arena, input);
    read_cache(input);
    return run_command(arena, "/lib/libinput.so.1", input);
}

static void read_functions(const gv_pe *pe) {
    enum { IMPORTS_TRIED = 16 };
    gv_pe_symbol symbol;
    GV_EACH (table, pe->tables) {
        for (uint32_t i = 0; i < IMPORTS_TRIED && gv_pe_import_at(pe, table, i, &symbol); i++) {
            require_text_inside(pe->bytes, symbol.name);
            require_text_inside(pe->bytes, gv_pe_find_export(pe, symbol).forward);
        }
    }
    require_text_inside(pe->bytes, gv_pe_export_name(pe));
    require_inside(pe->bytes, gv_pe_symbol_bytes(pe, "cudaRuntimeGetVersion"));
}

const char *fuzz_pe(gv_arena *arena, gv_bytes input) {
    const gv_pe *pe = gv_pe_parse(arena, input);
    GV_EACH (name, pe->imports)
        require_text_inside(input, *name);
    GV_EACH (name, pe->delayed)
        require_text_inside(input, *name);
    require_inside(input, gv_pe_section(pe, ".nv_fatbin"));
    if (pe->state != GV_PE_SOUND)
        return "refused";
    read_functions(pe);
    gv_pe_file_version(pe);
    gv_pe_version_text(arena, pe, "FileDescription");
    gv_gpu_code_of_pe(arena, pe);
    return run_command(arena, "C:/Windows/System32/cudart64_12.dll", input);
}
