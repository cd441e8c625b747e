// The lines of Python code, each with what the blocks around it say about whether it runs.
#pragma once

#include "base/str.h"

typedef enum {
    GV_IN_FUNCTION = 1,
    GV_IN_BRANCH = 2, // other than the test for __main__
    GV_IN_TRY = 4,
    GV_IN_TYPE_CHECKING = 8,
} gv_block;

typedef struct {
    const char *start; // within the code
    const char *text;
    unsigned blocks; // gv_block flags, the line's own included
} gv_python_line;

typedef GV_VEC(gv_python_line) gv_python_lines;

// `code` is what gv_python_code returns. Blank lines are left out.
gv_python_lines gv_python_split(gv_arena *arena, const char *code);

// From 1, for a place within the code.
int gv_python_line_number(const char *code, const char *place);
