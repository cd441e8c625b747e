#include "repair/vet.h"

#include "base/path.h"
#include "repair/casualties.h"
#include "repair/predict.h"
#include "repair/replan.h"
#include "rules/commands.h"
#include "rules/judge.h"

#define CURED_BY_BUILDS                                                                                      \
    "driver-too-old library-major-mismatch gpu-arch-unsupported ptx-too-new cpu-build-installed "            \
    "cudnn-version-mismatch library-missing executable-stack numpy-abi-mismatch"

typedef struct {
    gv_arena *arena;
    const gv_report *report; // with every framework of the environment
    gv_demands demands;
    bool no_vendor_index;
} vetting;

typedef enum { UNKNOWABLE, FAILS, PASSES } trial_result;

static bool share_framework(const gv_finding *a, const gv_finding *b) {
    GV_EACH (name, a->frameworks)
        if (gv_strings_has(b->frameworks, *name))
            return true;
    return !a->frameworks.count && !b->frameworks.count;
}

// An error afterwards is excused by one of its kind before, or by its framework having been broken by
// another.
static bool is_excused(const gv_report *before, const gv_finding *mended, const gv_finding *error) {
    GV_EACH (old, before->findings)
        if (*old != mended && (*old)->severity == GV_ERROR && share_framework(*old, error) &&
            ((*old)->code == error->code || !share_framework(mended, error)))
            return true;
    return false;
}

// Such as a second missing package, which has a fix of its own.
static bool is_another(gv_arena *arena, const gv_report *before, const gv_finding *mended,
                       const gv_finding *left) {
    GV_EACH (old, before->findings)
        if (gv_phrase_same(arena, (*old)->message, left->message))
            return !gv_phrase_same(arena, mended->message, left->message);
    return false;
}

static bool is_better(gv_arena *arena, const gv_report *before, const gv_finding *mended,
                      const gv_report *after) {
    GV_EACH (left, after->findings) {
        if ((*left)->code == mended->code && (*left)->severity <= mended->severity &&
            share_framework(*left, mended) && !is_another(arena, before, mended, *left))
            return false;
        if ((*left)->severity == GV_ERROR && !is_excused(before, mended, *left))
            return false;
    }
    return true;
}

// The environment as it would be after some actions.
typedef struct {
    gv_inventory inventory;
    gv_report report;
    bool better;
} forecast;

static forecast foresee(const vetting *state, const gv_finding *finding, gv_actions actions) {
    forecast after = {gv_inventory_after(state->arena, state->report->facts, actions)};
    if (after.inventory.understood) {
        after.report = gv_judge(state->arena, gv_predict(&after.inventory));
        after.better = is_better(state->arena, state->report, finding, &after.report);
    }
    return after;
}

// Whether another finding tells how the framework gets its libraries, and will still hold after the fix.
static bool is_told_elsewhere(const vetting *state, const forecast *after, const gv_finding *mended,
                              const char *framework) {
    GV_EACH (build, after->inventory.builds)
        if (gv_equal((*build)->framework, framework))
            return false;
    GV_EACH (other, state->report->findings)
        if (*other != mended && gv_strings_has((*other)->frameworks, framework) &&
            gv_glob_any("library-* import-order-dependent", gv_code_name((*other)->code)))
            return true;
    return false;
}

// The folders of wheels that a framework would then have and not find, unless another loads them for it.
static gv_strings folders_unreached(const vetting *state, const forecast *after, const gv_finding *mended) {
    gv_arena *arena = state->arena;
    gv_strings folders = {0};
    GV_EACH (judgement, after->report.judgements) {
        const char *name = judgement->framework->name;
        if (judgement->run->after || !gv_strings_has(mended->frameworks, name) ||
            (after->better && is_told_elsewhere(state, after, mended, name)))
            continue;
        GV_EACH (problem, judgement->framework->run.problems)
            if (problem->kind == GV_PROBLEM_MISSING && !problem->part &&
                gv_problem_copy(problem, GV_COPY_GOOD))
                gv_strings_add(arena, &folders,
                               gv_path_folder(arena, gv_problem_copy(problem, GV_COPY_GOOD)->is.path));
    }
    return folders;
}

static bool relies_on_preload(const forecast *after) {
    GV_EACH (judgement, after->report.judgements)
        if (judgement->condition.message && !judgement->run->after)
            return true;
    return false;
}

// Adds the step of showing the loader what the fix installs, where that is needed and does no harm.
static forecast complete_with_path(const vetting *state, const gv_finding *finding, gv_fix *fix,
                                   forecast plain) {
    gv_arena *arena = state->arena;
    gv_strings folders = folders_unreached(state, &plain, finding);
    if (!folders.count)
        return plain;
    gv_fix longer = *fix;
    gv_fix_add(arena, &longer, gv_act_prepend(&(gv_case){arena, state->report->facts}, folders));
    forecast after = foresee(state, finding, longer.actions);
    if (!after.better)
        return plain;
    *fix = longer;
    if (relies_on_preload(&plain) && !relies_on_preload(&after))
        fix->afterwards = gv_phrase_join(arena, fix->afterwards, GV_SAY(arena, fix_or_preload));
    return after;
}

// What only the program can do is a step of the fix too.
static void state_conditions(const vetting *state, const forecast *after, const gv_finding *finding,
                             gv_fix *fix) {
    gv_arena *arena = state->arena;
    GV_EACH (judgement, after->report.judgements) {
        const char *name = judgement->framework->name;
        const char *first = judgement->run->after;
        if (!judgement->condition.message || is_told_elsewhere(state, after, finding, name) ||
            (first && gv_phrase_is(fix->afterwards, gv_message_fix_then_import_torch)))
            continue;
        fix->afterwards =
            gv_phrase_join(arena, fix->afterwards,
                           first ? GV_SAY(arena, fix_then_import, .first = first, .framework = name)
                                 : GV_SAY(arena, fix_then_preload));
    }
}

static trial_result weigh_casualties(const vetting *state, const gv_inventory *inventory,
                                     const gv_finding *finding, gv_fix *fix) {
    gv_arena *arena = state->arena;
    gv_casualties found = gv_count_casualties(inventory, state->demands, finding);
    if (found.extensions.count)
        fix->caveat =
            GV_SAY(arena, fix_strands_extensions, .packages = gv_join(arena, found.extensions, ", "));
    else if (found.unmet.count)
        fix->caveat = GV_SAY(arena, fix_leaves_unmet, .packages = gv_join(arena, found.unmet, ", "));
    return found.fatal ? FAILS : found.extensions.count ? UNKNOWABLE : PASSES;
}

static trial_result try_fix(const vetting *state, const gv_finding *finding, gv_fix *fix) {
    forecast after = foresee(state, finding, fix->actions);
    if (!after.inventory.understood)
        return UNKNOWABLE;
    after = complete_with_path(state, finding, fix, after);
    if (!after.better)
        return FAILS;
    state_conditions(state, &after, finding, fix);
    return weigh_casualties(state, &after.inventory, finding, fix);
}

// The loader's variables are tried on the loader itself, and those of the compiler mend no framework.
static bool is_for_vetting(const gv_fix *fix) {
    GV_EACH (action, fix->actions)
        if (action->kind == GV_ACT_INSTALL ||
            (action->kind == GV_ACT_SET && gv_glob_any("JAX_* CUDA_DISABLE_*", action->name)))
            return !fix->checked;
    return false;
}

static bool uses_vendor(const gv_fix *fix) {
    GV_EACH (action, fix->actions)
        if (action->options.index)
            return true;
    return false;
}

static void keep_sound_fixes(const vetting *state, gv_finding *finding) {
    size_t kept = 0;
    GV_EACH (fix, finding->fixes) {
        trial_result result = is_for_vetting(fix) ? try_fix(state, finding, fix) : UNKNOWABLE;
        fix->checked = fix->checked || result == PASSES;
        if (result != FAILS && !(state->no_vendor_index && uses_vendor(fix)))
            finding->fixes.at[kept++] = *fix;
    }
    finding->fixes.count = kept;
}

static bool has_checked_fix(const gv_finding *finding, bool from_default_index) {
    GV_EACH (fix, finding->fixes)
        if ((fix->checked || fix->caveat.message) && !(from_default_index && uses_vendor(fix)))
            return true;
    return false;
}

static bool can_replan(const gv_facts *facts, const gv_finding *finding) {
    GV_EACH (framework, facts->frameworks)
        if ((*framework)->from_conda || (*framework)->hides)
            return false;
    return finding->severity == GV_ERROR && gv_glob_any(CURED_BY_BUILDS, gv_code_name(finding->code)) &&
           gv_equal(facts->processor, "x86_64") && facts->machine.driver.version && facts->machine.gpus.count;
}

// A vendor's index may be out of reach, so a fix that needs one gets an alternative that does not.
static void add_planned_fixes(const vetting *state, gv_finding *finding) {
    for (int default_only = state->no_vendor_index; default_only <= 1; default_only++) {
        gv_fix fix = has_checked_fix(finding, default_only)
                         ? (gv_fix){0}
                         : gv_replan(state->arena, state->report->facts, finding, default_only);
        trial_result result = fix.actions.count ? try_fix(state, finding, &fix) : FAILS;
        fix.checked = result == PASSES;
        if (fix.checked || (result != FAILS && fix.caveat.message))
            GV_PUSH(state->arena, finding->fixes, fix);
    }
}

// A checked fix comes first, and of two the one that changes less. Advice keeps its order among the rest.
static int rank_of(const gv_fix *fix) {
    return fix->checked
               ? (int)gv_actions_reach(fix->lasting.count && gv_actions_reach(fix->actions) == GV_ACT_MANUAL
                                           ? fix->lasting
                                           : fix->actions)
               : GV_ACT_MANUAL + 1;
}

static void rank(gv_finding *finding) {
    gv_fix *fixes = finding->fixes.at;
    for (size_t i = 1; i < finding->fixes.count; i++) {
        for (size_t at = i; at > 0 && rank_of(&fixes[at]) < rank_of(&fixes[at - 1]); at--) {
            gv_fix moved = fixes[at];
            fixes[at] = fixes[at - 1];
            fixes[at - 1] = moved;
        }
    }
}

// uv serves a venv without pip, but one that uv did not make may be on a machine without it.
static void mention_ensurepip(gv_arena *arena, const gv_facts *facts, gv_finding *finding) {
    GV_EACH (fix, finding->fixes) {
        GV_EACH (action, fix->actions) {
            if (facts->python->kind != GV_PYTHON_VENV || !action->words.count ||
                !gv_equal(action->words.at[0], "uv"))
                continue;
            fix->afterwards =
                gv_phrase_join(arena, fix->afterwards,
                               GV_SAY(arena, fix_without_uv, .command = gv_command_ensurepip(arena, facts)));
            return;
        }
    }
}

bool gv_may_change_packages(const gv_report *report) {
    const gv_python *python = report->facts->python;
    if (!python || !python->site)
        return false;
    GV_EACH (finding, report->findings) {
        GV_EACH (fix, (*finding)->fixes)
            if (is_for_vetting(fix))
                return true;
        if (can_replan(report->facts, *finding))
            return true;
    }
    return false;
}

// Packages are shared by all programs of the environment, whatever this one imports.
static const gv_report *with_bystanders(gv_arena *arena, const gv_report *report, const gv_facts *whole) {
    gv_report *wider = GV_NEW(arena, gv_report);
    gv_facts *facts = GV_NEW(arena, gv_facts);
    *facts = *report->facts;
    *wider = (gv_report){.findings = report->findings, .facts = facts};
    GV_UNSHARE(arena, facts->frameworks);
    GV_UNSHARE(arena, wider->findings);
    gv_strings others = {0};
    GV_EACH (framework, whole->frameworks) {
        bool judged = false;
        GV_EACH (own, report->facts->frameworks)
            judged = judged || gv_equal((*own)->name, (*framework)->name);
        if (!judged) {
            GV_PUSH(arena, facts->frameworks, *framework);
            GV_PUSH(arena, others, (*framework)->name);
        }
    }
    facts->is_plan = true;
    gv_findings all = gv_judge(arena, facts).findings;
    GV_EACH (finding, all)
        if ((*finding)->frameworks.count && gv_strings_has(others, (*finding)->frameworks.at[0]))
            GV_PUSH(arena, wider->findings, *finding);
    return wider;
}

void gv_vet_fixes(gv_arena *arena, gv_report *report, bool no_vendor_index) {
    const gv_facts *facts = report->facts;
    if (!gv_may_change_packages(report))
        return;
    vetting state = {arena, facts->whole ? with_bystanders(arena, report, facts->whole) : report,
                     facts->demands, no_vendor_index};
    GV_EACH (entry, report->findings) {
        gv_finding *finding = *entry;
        bool had_fixes = finding->fixes.count != 0;
        keep_sound_fixes(&state, finding);
        if (can_replan(state.report->facts, finding))
            add_planned_fixes(&state, finding);
        if (had_fixes && !finding->fixes.count)
            gv_finding_fix(arena, finding, GV_SAY(arena, fix_none_checked), NULL);
        rank(finding);
        mention_ensurepip(arena, facts, finding);
    }
}
