// What a Python script does to the variables that decide whether it reaches a GPU.
#pragma once

#include "model/facts.h"
#include "parse/python_lines.h"

// `code` is what gv_python_code returns, and `lines` are its lines.
void gv_read_script_variables(gv_arena *arena, const char *code, gv_python_lines lines, gv_script *script);
