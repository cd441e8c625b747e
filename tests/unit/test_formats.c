// The smaller binary decoders: fatbins, ld.so.cache, engines and constants in machine code.
#include "support.h"

#include "formats.h"
#include "parse/constants.h"
#include "parse/elf.h"
#include "parse/engine.h"
#include "parse/fatbin.h"
#include "parse/ldcache.h"

static gv_gpu_code code_in(gv_arena *arena, gv_bytes bytes) {
    gv_gpu_code code = {0};
    gv_fatbin_read(arena, gv_bytes_source(&bytes), 0, bytes.size, &code);
    return code;
}

static void fatbin_targets_are_sorted_and_named(void **state) {
    gv_buf section = {.arena = *state};
    add_fatbin(&section, "ptx90 120 90a 80");
    gv_buf_repeat(&section, 0, 24);
    add_fatbin(&section, "100f 90 80 ptx100f");
    gv_gpu_code code = code_in(*state, bytes_of(&section));
    assert_false(code.damaged);
    assert_list(*state, gv_target_names(*state, code.all, false), "sm_80|sm_90|sm_90a|sm_100f|sm_120");
    assert_list(*state, gv_target_names(*state, code.all, true), "compute_90|compute_100f");
    assert_int_equal(code.all.at[code.all.count - 1].isa, 85);
}

static void special_kernels_do_not_outvote_general_ones(void **state) {
    gv_buf section = {.arena = *state};
    for (int i = 0; i < 10; i++) {
        add_fatbin(&section, "90a");
        add_fatbin(&section, "90a");
        add_fatbin(&section, "70 80 90a");
    }
    add_fatbin(&section, "70 80 89 90a 121a");
    gv_gpu_code code = code_in(*state, bytes_of(&section));
    assert_list(*state, gv_target_names(*state, code.general, false), "sm_70|sm_80|sm_90a");
}

static void a_fatbin_cut_short_is_damaged(void **state) {
    gv_buf section = {.arena = *state};
    add_fatbin(&section, "80 90");
    for (size_t size = 16; size < section.length; size++)
        assert_true(code_in(*state, gv_bytes_slice(bytes_of(&section), 0, size)).damaged);
    assert_true(code_in(*state, BYTES("this is no container")).damaged);
}

static gv_strings cached(gv_arena *arena, gv_bytes bytes, const char *name) {
    gv_ldcache cache = gv_ldcache_parse(bytes);
    gv_ldcache_entry entry;
    gv_strings found = {0};
    for (size_t position = 0; gv_ldcache_next(&cache, name, &position, &entry);)
        GV_PUSH(arena, found,
                gv_format(arena, "%s %x%s", entry.path, entry.flags, entry.restricted ? " only" : ""));
    return found;
}

static void each_cache_format_gives_every_entry_of_a_name(void **state) {
    static const cache_row rows[] = {{"libcuda.so.1", "/v3", 0x303, 1ULL << 62},
                                     {"libcuda.so.1", "/i386", 0x3, 0},
                                     {"libcuda.so", "/link", 0x303, 0}};
    for (cache_format format = CACHE_OLD; format <= CACHE_COMBINED; format++) {
        gv_bytes bytes = make_ldcache(*state, format, rows, GV_COUNT(rows));
        assert_list(*state, cached(*state, bytes, "libcuda.so.1"),
                    format == CACHE_OLD ? "/v3 303|/i386 3" : "/v3 303 only|/i386 3");
        assert_list(*state, cached(*state, bytes, "libcuda.so"), "/link 303");
        assert_list(*state, cached(*state, bytes, "libcuda"), "");
    }
    assert_int_equal(gv_ldcache_parse(BYTES("not a cache")).count, 0);
}

static void an_engine_names_its_builder(void **state) {
    gv_version builder;
    assert_true(gv_engine_parse(make_engine(*state, NULL), &builder));
    assert_text(gv_version_text(*state, builder), "10.9.2");
    assert_true(gv_engine_parse(make_engine(*state, "{\"task\": \"detect\"}"), &builder));
    assert_text(gv_version_text(*state, builder), "10.9.2");
    assert_true(gv_engine_parse(BYTES("ptrt"), &builder));
    assert_int_equal(builder.count, 0);
    assert_false(gv_engine_parse(BYTES("\177ELF"), &builder));
}

static gv_strings decimals(gv_arena *arena, gv_ints values) {
    gv_strings texts = {0};
    GV_EACH (value, values)
        GV_PUSH(arena, texts, gv_decimal(arena, *value));
    return texts;
}

static bool is_cuda_12(int value) {
    return value / 1000 == 12;
}

static void constants_are_found_in_x86_code(void **state) {
    // mov eax, 91002; mov dword [rdi], 12040; mov dword [rsp+8], 12080; ret
    gv_bytes code = BYTES("\xB8\x7A\x63\x01\0\xC7\x07\x08\x2F\0\0\xC7\x44\x24\x08\x30\x2F\0\0\xC3");
    assert_list(*state, decimals(*state, gv_constants_loaded(*state, GV_MACHINE_X86_64, code)),
                "91002|12040|12080");
    assert_list(*state, decimals(*state, gv_constants_stored(*state, GV_MACHINE_X86_64, code, is_cuda_12)),
                "12040");
    assert_int_equal(gv_constants_loaded(*state, GV_MACHINE_PPC64, code).count, 0);
}

static void constants_are_found_in_arm_code(void **state) {
    // mov w1, 12040; str w1, [x0]; mov w0, 0x637A; movk w0, 1, lsl 16
    gv_bytes code = BYTES("\x01\xE1\x85\x52\x01\0\0\xB9\x40\x6F\x8C\x52\x20\0\xA0\x72");
    assert_list(*state, decimals(*state, gv_constants_loaded(*state, GV_MACHINE_AARCH64, code)),
                "12040|91002");
    assert_list(*state, decimals(*state, gv_constants_stored(*state, GV_MACHINE_AARCH64, code, is_cuda_12)),
                "12040");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(fatbin_targets_are_sorted_and_named), TEST(special_kernels_do_not_outvote_general_ones),
        TEST(a_fatbin_cut_short_is_damaged),       TEST(each_cache_format_gives_every_entry_of_a_name),
        TEST(an_engine_names_its_builder),         TEST(constants_are_found_in_x86_code),
        TEST(constants_are_found_in_arm_code),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
