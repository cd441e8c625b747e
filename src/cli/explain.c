#include <string.h>

#include "base/path.h"
#include "cli/commands.h"
#include "collect/files.h"
#include "collect/log.h"
#include "collect/toolkits.h"
#include "explain/explain.h"
#include "os/console.h"
#include "os/stream.h"

// A missing file should be reported as that, and not be taken for a message that gpuvet does not know.
static bool looks_like_path(const char *text) {
    return (!gv_contains(text, " ") &&
            (gv_contains(text, "/") || (GV_HOST_IS_WINDOWS && gv_contains(text, "\\")))) ||
           (!gv_contains(text, ": ") && gv_glob_any("*.log *.log.? *.txt *.out *.err", text));
}

static gv_phrase read_log(gv_context *context, const char *operand, gv_explanation *explanation,
                          gv_log *log) {
    gv_arena *arena = context->arena;
    const char *path = operand && !gv_equal(operand, "-") ? operand : NULL;
    if (!operand && gv_os_input_is_terminal())
        return GV_SAY(arena, usage_needs_log);
    gv_file file;
    gv_io opened = gv_os_open_stream(path, &file);
    if (path && opened == GV_IO_ABSENT && !looks_like_path(path)) {
        gv_collect_log_text(arena, gv_is_number(path) ? gv_format(arena, "CUDA error %s", path) : path, log);
        return (gv_phrase){0};
    }
    // The log is the caller's file, also with --root.
    gv_context *here = gv_context_new(arena, NULL, context->variables);
    if (opened != GV_IO_OK)
        return gv_say_unreadable(here, path ? path : "-", opened);
    explanation->log = path;
    bool read = gv_collect_log(arena, &file, log);
    gv_os_close(&file);
    return read ? (gv_phrase){0} : gv_say_unreadable(here, path ? path : "-", GV_IO_FAILED);
}

// The environment of a file that the log names, if that very file is on this machine.
static const char *named_environment(gv_context *context, const gv_log *log) {
    GV_EACH (fact, log->facts.entries) {
        const char *path = gv_starts(*fact, "package_file=") ? gv_after(*fact, "=") : NULL;
        const char *marker = context->vfs->windows ? "/lib/site-packages/" : "/lib/python3";
        path = context->vfs->windows ? gv_path_from_windows(context->arena, path) : path;
        const char *searched = context->vfs->windows ? gv_lower(context->arena, path) : path;
        const char *inside = gv_after(searched, marker);
        if (!inside || !gv_vfs_exists(context->vfs, path))
            continue;
        const char *prefix = gv_copy_n(context->arena, path, (size_t)(inside - searched) - strlen(marker));
        return gv_glob_any("/usr /usr/local */.local", prefix) ? "/usr/bin/python3" : prefix;
    }
    return NULL;
}

static gv_report check(const gv_context *context, gv_options options) {
    gv_context *fresh = gv_context_new(context->arena, context->vfs->root, context->variables);
    if (context->vfs->windows)
        gv_context_use_windows(fresh);
    gv_report report = gv_command_check(fresh, &options);
    gv_report_settle(context->arena, &report, (gv_ints){0}, false);
    return report;
}

static void say_where_debugger_is(gv_context *context, const gv_report *report) {
    gv_finding *finding = gv_explain_wants_debugger(context->arena, report);
    if (!finding)
        return;
    const char *debugger = gv_context_which(context, "cuda-gdb");
    gv_strings prefixes = gv_toolkit_prefixes(context);
    GV_EACH (prefix, prefixes) {
        const char *path = gv_context_path(context, *prefix, "bin/cuda-gdb");
        debugger = !debugger && gv_vfs_exists(context->vfs, path) ? path : debugger;
    }
    GV_PUSH(context->arena, finding->evidence,
            debugger ? GV_SAY(context->arena, debugger_here, .path = debugger)
                     : GV_SAY(context->arena, debugger_absent));
}

// What works on a condition failed in the log, so the second look is at the framework alone.
static gv_phrase examine(gv_context *context, const gv_options *options, const gv_log *log,
                         gv_report *report) {
    // An unknown failure inside one framework must not be laid at the door of another.
    gv_finding *doubt = gv_findings_find(report->findings, GV_COULD_NOT_TELL);
    if (doubt && !doubt->frameworks.count && gv_variable(log->facts, "framework"))
        GV_PUSH(context->arena, doubt->frameworks, gv_variable(log->facts, "framework"));
    gv_options checking = *options;
    checking.operand = options->environment ? options->environment : named_environment(context, log);
    bool certain = checking.operand || options->pid;
    gv_report first = check(context, checking);
    if (first.failure.message)
        return options->environment || options->pid ? first.failure : (gv_phrase){0};
    bool relevant = first.facts->frameworks.count || options->environment || options->pid;
    if (relevant && gv_explain_confirm(context->arena, report, &first, certain))
        return (gv_phrase){0};
    GV_EACH (judgement, first.judgements) {
        if (!judgement->condition.message || options->imports.count)
            continue;
        gv_import_wish alone = {judgement->framework->name};
        checking.imports = (gv_import_wishes){&alone, 1, 1};
        gv_report second = check(context, checking);
        if (!second.failure.message && gv_explain_confirm(context->arena, report, &second, certain))
            return (gv_phrase){0};
    }
    gv_explain_rule_out(context->arena, report, &first, certain);
    if (!gv_log_is_from_windows(log))
        say_where_debugger_is(context, report);
    return (gv_phrase){0};
}

static bool shows_failure(const gv_report *report) {
    return gv_findings_count(report->findings, GV_ERROR) ||
           gv_findings_find(report->findings, GV_COULD_NOT_TELL);
}

static gv_report explain(gv_arena *arena, const gv_options *options, gv_log *log,
                         gv_explanation *explanation) {
    if (options->description.platform_given)
        gv_log_assume_platform(arena, log, options->description.platform);
    return gv_explain_log(arena, log, explanation);
}

gv_report gv_explain_output(gv_context *context, const gv_options *options, const char *output) {
    gv_log log = {0};
    gv_collect_output(context->arena, output, &log);
    gv_report report = explain(context->arena, options, &log, GV_NEW(context->arena, gv_explanation));
    if (!options->log_only && shows_failure(&report))
        examine(context, options, &log, &report);
    return report;
}

gv_report gv_command_explain(gv_context *context, const gv_options *options) {
    gv_arena *arena = context->arena;
    gv_report report = {0};
    gv_stat info = {0};
    bool is_file = options->operand && gv_os_stat(options->operand, true, &info) == GV_IO_OK &&
                   info.kind != GV_KIND_FOLDER;
    if (options->operand && !is_file && gv_explain_topic(arena, options->operand, &report))
        return report;
    gv_explanation *explanation = GV_NEW(arena, gv_explanation);
    gv_log log = {0};
    gv_phrase failure = read_log(context, options->operand, explanation, &log);
    if (!failure.message)
        report = explain(arena, options, &log, explanation);
    if (!failure.message && shows_failure(&report) && !options->log_only && !log.binary)
        failure = examine(context, options, &log, &report);
    return failure.message ? (gv_report){.failure = failure} : report;
}
