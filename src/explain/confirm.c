// A log shows a symptom, and a check of its environment the cause.
#include "explain/explain.h"
#include "kb/frameworks.h"

// Faults that reach a log as a library that does not load, or loads and lacks something.
static bool shows_as_load_error(gv_code code) {
    return gv_glob_any(
        "library-* cudnn-version-mismatch system-library-too-old companion-mismatch package-conflict",
        gv_code_name(code));
}

// One load error passes for another only if something else ties the two, since logs come from elsewhere too.
static bool could_be(const gv_finding *logged, const gv_finding *checked, bool tied) {
    bool possible = logged->code == checked->code ||
                    (tied && shows_as_load_error(logged->code) && shows_as_load_error(checked->code));
    GV_EACH (alternative, logged->alternatives)
        possible = possible || *alternative == (int)checked->code;
    return possible;
}

static bool mentions(gv_arena *arena, const gv_finding *finding, const char *word) {
    bool found = gv_contains(gv_phrase_text(arena, GV_ENGLISH, finding->message), word);
    GV_EACH (evidence, finding->evidence)
        found = found || gv_contains(gv_phrase_text(arena, GV_ENGLISH, *evidence), word);
    return found;
}

static bool shows_segfault(const gv_explanation *explanation) {
    return gv_strings_has(explanation->matched, "alarms-segfault") ||
           gv_strings_has(explanation->matched, "alarms-sigsegv");
}

// Some faults kill a program before it prints anything: a mapped library that was cut short, and a runtime
// that calls into a driver that is not there.
static bool kills_as_logged(const gv_explanation *explanation, const gv_finding *checked) {
    bool bus_error = gv_strings_has(explanation->matched, "alarms-bus");
    bool segfault = shows_segfault(explanation);
    return (checked->code == GV_LIBRARY_CORRUPT && (bus_error || segfault)) ||
           (checked->code == GV_DRIVER_LIBRARY_MISSING && segfault);
}

// 0 for a finding that does not explain the log, and otherwise the more the better.
static int fit(gv_arena *arena, const gv_explanation *explanation, const gv_finding *logged,
               const gv_finding *checked, bool certain) {
    bool same_framework =
        logged->frameworks.count && gv_strings_has(checked->frameworks, logged->frameworks.at[0]);
    bool other_framework = logged->frameworks.count && checked->frameworks.count && !same_framework;
    bool same_library =
        logged->subject && mentions(arena, checked, gv_copy_until(arena, logged->subject, "."));
    if (checked->severity != GV_ERROR)
        return 0;
    if (could_be(logged, checked, certain || same_library || same_framework) &&
        (same_library || (!logged->subject && !other_framework) || (certain && !other_framework)))
        return 3 + same_library + same_framework;
    if (logged->code == GV_COULD_NOT_TELL && !other_framework && kills_as_logged(explanation, checked))
        return 2;
    bool programs_own = logged->code == GV_PROGRAM_ERROR || logged->code == GV_OUT_OF_MEMORY;
    if (!certain || programs_own || (!same_library && (!logged->vague || other_framework)))
        return 0;
    // That this machine has no GPU explains no failure that does not speak of one.
    return checked->frameworks.count ? 1 + !other_framework : 0;
}

static gv_finding *logged_failure(const gv_report *report) {
    return gv_findings_count(report->findings, GV_ERROR)
               ? report->findings.at[0]
               : gv_findings_find(report->findings, GV_COULD_NOT_TELL);
}

static bool dies_for_lack_of_gpu(const gv_report *check, const gv_finding *checked) {
    if (!gv_glob_any("no-gpu driver-not-loaded container-gpu-not-passed", gv_code_name(checked->code)))
        return false;
    GV_EACH (judgement, check->judgements)
        if (judgement->outcome == GV_CRASHES &&
            gv_kb_crashes_without_driver(judgement->framework->name, judgement->framework->version))
            return true;
    return false;
}

// A warning about a framework, such as an order of imports, leaves room for a crash.
static bool is_clean(const gv_report *check) {
    GV_EACH (finding, check->findings)
        if ((*finding)->severity == GV_WARNING && (*finding)->frameworks.count)
            return false;
    return check->verdict == GV_OK && check->facts->frameworks.count;
}

static void drop_alternatives(gv_arena *arena, gv_finding *logged, const char *target) {
    gv_strings dropped = {0};
    gv_ints left = {0};
    GV_EACH (code, logged->alternatives) {
        const char *name = gv_code_name((gv_code)*code);
        if (shows_as_load_error((gv_code)*code) || gv_glob_any("driver-* cpu-build-installed", name))
            GV_PUSH(arena, dropped, name);
        else
            GV_PUSH(arena, left, *code);
    }
    logged->alternatives = left;
    if (dropped.count)
        GV_PUSH(arena, logged->evidence,
                GV_SAY(arena, ruled_out, .target = target, .codes = gv_join(arena, dropped, ", ")));
}

void gv_explain_rule_out(gv_arena *arena, gv_report *report, const gv_report *check, bool certain) {
    gv_finding *logged = logged_failure(report);
    const gv_finding *hardware = gv_findings_find(check->findings, GV_GPU_HARDWARE_FAULT);
    if (logged && logged->vague && hardware) {
        gv_phrase said = GV_SAY(arena, hardware_fault_here);
        said.then = &hardware->message;
        GV_PUSH(arena, logged->evidence, said);
    }
    if (!logged || !is_clean(check))
        return;
    if (logged->code == GV_COULD_NOT_TELL && shows_segfault(report->explanation)) {
        GV_PUSH(arena, logged->evidence, GV_SAY(arena, not_implicated, .target = check->facts->target));
        logged->next = (gv_fix){GV_SAY(arena, next_for_crash), .afterwards = logged->next.afterwards};
    } else if (certain && (logged->code == GV_OUT_OF_MEMORY || logged->code == GV_PROGRAM_ERROR)) {
        drop_alternatives(arena, logged, check->facts->target);
    }
}

gv_finding *gv_explain_wants_debugger(gv_arena *arena, const gv_report *report) {
    gv_finding *logged = logged_failure(report);
    if (!logged || !logged->next.summary.message)
        return NULL;
    bool named = gv_contains(gv_phrase_text(arena, GV_ENGLISH, logged->next.summary), "cuda-gdb");
    return named || gv_phrase_is(logged->next.summary, gv_message_next_for_crash) ? logged : NULL;
}

bool gv_explain_confirm(gv_arena *arena, gv_report *report, const gv_report *check, bool certain) {
    gv_finding *logged = logged_failure(report);
    const gv_finding *best = NULL;
    int best_fit = 0;
    GV_EACH (checked, check->findings) {
        int how_well = logged ? fit(arena, report->explanation, logged, *checked, certain) : 0;
        if (!how_well && logged && logged->code == GV_COULD_NOT_TELL && shows_segfault(report->explanation))
            how_well = dies_for_lack_of_gpu(check, *checked);
        if (how_well > best_fit) {
            best = *checked;
            best_fit = how_well;
        }
    }
    if (!best)
        return false;
    gv_phrases quoted = logged->evidence;
    *logged = *best;
    logged->evidence = (gv_phrases){0};
    if (quoted.count)
        GV_PUSH(arena, logged->evidence, quoted.at[0]);
    GV_EACH (evidence, best->evidence)
        GV_PUSH(arena, logged->evidence, *evidence);
    report->facts = check->facts;
    report->judgements = check->judgements;
    report->visible = check->visible;
    return true;
}
