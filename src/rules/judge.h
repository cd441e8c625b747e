// From facts to findings. The reports are not yet settled: see gv_report_settle.
#pragma once

#include "model/report.h"

gv_report gv_judge(gv_arena *arena, const gv_facts *facts);

// For when the loader's search is changed in a way that is not known: takes back what was said of that
// search.
void gv_doubt_loading(gv_arena *arena, gv_report *report, gv_phrase why);

// For `libs`: the problems of one start, with no regard to any machine.
gv_report gv_judge_start(gv_arena *arena, const gv_facts *facts, const gv_framework *start);

// For `inspect`.
gv_report gv_judge_file(gv_arena *arena, const gv_inspection *file);
