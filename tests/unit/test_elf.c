#include "support.h"

#include <string.h>

#include "parse/elf_symbols.h"
#include "parse/elf_symtab.h"

static const gv_elf *sample(gv_arena *arena, const char *path) {
    const gv_elf *elf = gv_elf_parse(arena, read_file(arena, path));
    assert_int_equal(elf->state, GV_ELF_SOUND);
    return elf;
}

static gv_elf_state state_with_byte(gv_arena *arena, size_t offset, uint8_t value) {
    gv_bytes bytes = read_file(arena, SAMPLE_GNU);
    ((uint8_t *)bytes.data)[offset] = value;
    return gv_elf_parse(arena, bytes)->state;
}

static void the_dynamic_section_is_read(void **state) {
    const gv_elf *gnu = sample(*state, SAMPLE_GNU);
    assert_true(gnu->loadable && gnu->dynamic && !gnu->program);
    assert_text(gnu->soname, "libsample-gnu.so");
    assert_true(gv_strings_has(gnu->needed, "libc.so.6"));
    assert_text(gnu->runpath, "/opt/new");
    assert_null(gnu->rpath);
    assert_false(gnu->executable_stack || gnu->no_default_folders || gnu->bind_now);

    const gv_elf *sysv = sample(*state, SAMPLE_SYSV);
    assert_text(sysv->rpath, "/opt/old");
    assert_null(sysv->runpath);
    assert_true(sysv->executable_stack && sysv->no_default_folders);
}

static void a_program_is_told_from_a_library(void **state) {
    const gv_elf *self = sample(*state, "/proc/self/exe");
    assert_true(self->program);
    assert_true(gv_contains(self->interpreter, "/ld"));
}

static void check_definitions(const gv_elf *elf) {
    assert_true(gv_elf_defines(elf, "sample_new", NULL));
    assert_true(gv_elf_defines(elf, "sample_new", "SAMPLE_2"));
    assert_false(gv_elf_defines(elf, "sample_new", "SAMPLE_1"));
    assert_true(gv_elf_defines(elf, "sample_hidden", "SAMPLE_2"));
    assert_false(gv_elf_defines(elf, "sample_hidden", NULL));
    assert_false(gv_elf_defines(elf, "sample_retired", NULL));
    assert_false(gv_elf_defines(elf, "needed_function", NULL));
    assert_true(gv_elf_defines_version(elf, "SAMPLE_1"));
    assert_false(gv_elf_defines_version(elf, "SAMPLE_3"));
    assert_int_equal(gv_elf_symbol_bytes(elf, "sample_bytes").size, 4);
    assert_int_equal(gv_u32(gv_elf_symbol_bytes(elf, "sample_bytes"), 0), 0x020A09);
}

static void definitions_are_found_through_either_hash_table(void **state) {
    assert_int_equal(sample(*state, SAMPLE_GNU)->sysv_hash.size, 0);
    assert_int_equal(sample(*state, SAMPLE_SYSV)->gnu_hash.size, 0);
    check_definitions(sample(*state, SAMPLE_GNU));
    check_definitions(sample(*state, SAMPLE_SYSV));
}

static gv_strings imports_of(gv_arena *arena, const gv_elf *elf) {
    static const char *const bindings[] = {"never", "call", "load"};
    gv_strings found = {0};
    gv_import import;
    for (uint32_t index = 1; index < gv_elf_import_limit(elf); index++)
        if (gv_elf_import(elf, index, &import))
            GV_PUSH(arena, found,
                    gv_format(arena, "%s %s %s", import.name, bindings[gv_elf_bindings(arena, elf)[index]],
                              import.version ? import.version->file : "-"));
    gv_strings_sort(found);
    return found;
}

static void imports_leave_out_weak_symbols(void **state) {
    const char *expected = "needed_function call -|needed_variable load -|puts call libc.so.6";
    assert_list(*state, imports_of(*state, sample(*state, SAMPLE_GNU)), expected);
    assert_list(*state, imports_of(*state, sample(*state, SAMPLE_SYSV)), expected);
}

static void sections_are_found_by_name(void **state) {
    const gv_elf *elf = sample(*state, SAMPLE_GNU);
    assert_text(gv_bytes_string(gv_elf_section(elf, ".sample"), 0), "in a section");
    assert_null(gv_elf_section(elf, ".bss").data);
    assert_null(gv_elf_section(elf, ".nv_fatbin").data);
}

static void a_local_function_is_found_unless_the_file_is_stripped(void **state) {
    assert_non_null(gv_elf_tiny_function(sample(*state, SAMPLE_SYSV), "sample_retired").data);
    assert_null(gv_elf_tiny_function(sample(*state, SAMPLE_SYSV), "sample_bytes").data);
    assert_null(gv_elf_tiny_function(sample(*state, SAMPLE_GNU), "sample_retired").data);
}

static void a_cut_matters_only_inside_the_segments(void **state) {
    const gv_elf *whole = sample(*state, SAMPLE_GNU);
    for (size_t size = strlen("\177ELF"); size < whole->extent; size++)
        assert_int_equal(gv_elf_parse(*state, gv_bytes_slice(whole->bytes, 0, size))->state,
                         GV_ELF_TRUNCATED);
    const gv_elf *cut = gv_elf_parse(*state, gv_bytes_slice(whole->bytes, 0, whole->extent));
    assert_int_equal(cut->state, GV_ELF_SOUND);
    assert_true(gv_elf_lacks_sections(cut));
    assert_false(gv_elf_lacks_sections(whole));
}

static void other_files_are_named_for_what_they_are(void **state) {
    assert_int_equal(gv_elf_parse(*state, (gv_bytes){0})->state, GV_ELF_EMPTY);
    assert_int_equal(gv_elf_parse(*state, BYTES("INPUT(libc.so.6)"))->state, GV_ELF_NOT_ELF);
    assert_int_equal(state_with_byte(*state, 5, 2), GV_ELF_BIG_ENDIAN);
    assert_int_equal(state_with_byte(*state, 4, 3), GV_ELF_MALFORMED);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(the_dynamic_section_is_read),
        TEST(a_program_is_told_from_a_library),
        TEST(definitions_are_found_through_either_hash_table),
        TEST(imports_leave_out_weak_symbols),
        TEST(sections_are_found_by_name),
        TEST(a_local_function_is_found_unless_the_file_is_stripped),
        TEST(a_cut_matters_only_inside_the_segments),
        TEST(other_files_are_named_for_what_they_are),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
