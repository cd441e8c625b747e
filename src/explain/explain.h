// From what a log holds to its one root cause. The reports are not yet settled: see gv_report_settle.
#pragma once

#include "model/log.h"
#include "model/report.h"

// The first finding is the cause, if there is an error.
gv_report gv_explain_log(gv_arena *arena, const gv_log *log, gv_explanation *explanation);

// Whether the log shows Windows, and neither WSL nor a container.
bool gv_log_is_from_windows(const gv_log *log);

// Takes the log to be from that platform, unless it shows its own.
void gv_log_assume_platform(gv_arena *arena, gv_log *log, gv_platform platform);

// Explains a finding code or a layer of the stack. Returns false when the word is neither.
bool gv_explain_topic(gv_arena *arena, const char *word, gv_report *report);

// For a check that confirmed nothing: adds what it rules out, and the hardware faults that it saw.
void gv_explain_rule_out(gv_arena *arena, gv_report *report, const gv_report *check, bool certain);

// The finding whose next step is a debugger, or NULL.
gv_finding *gv_explain_wants_debugger(gv_arena *arena, const gv_report *report);

// Replaces the log's likeliest cause with the finding of a check that shows the same fault, and returns
// whether there was one. With `certain`, the log is known to come from that environment, so where the log is
// vague any error of the check will do.
bool gv_explain_confirm(gv_arena *arena, gv_report *report, const gv_report *check, bool certain);
