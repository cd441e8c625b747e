// What every unit test needs: cmocka, an arena, and a folder that is deleted afterwards.
#pragma once

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "base/bytes.h"
#include "base/str.h"

// A test's state is its arena.
int arena_setup(void **state);
int arena_teardown(void **state);
#define TEST(function) cmocka_unit_test_setup_teardown(function, arena_setup, arena_teardown)

// Unlike cmocka's own comparison, these fail on NULL instead of crashing.
#define assert_text(actual, expected) assert_string_equal(or_null(actual), expected)
#define assert_list(arena, list, expected) assert_string_equal(gv_join(arena, list, "|"), expected)
const char *or_null(const char *text);

// A string literal's bytes, inner NULs included.
#define BYTES(literal) ((gv_bytes){(const uint8_t *)(literal), sizeof(literal) - 1})

// An empty folder that lasts as long as the arena.
const char *scratch_folder(gv_arena *arena);

// These make the missing folders on the way, and return the full path.
const char *make_file(gv_arena *arena, const char *folder, const char *name, gv_bytes content);
const char *make_link(gv_arena *arena, const char *folder, const char *name, const char *target);

gv_bytes read_file(gv_arena *arena, const char *path);
