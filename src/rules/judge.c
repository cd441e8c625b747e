#include "rules/judge.h"

#include "kb/frameworks.h"
#include "rules/commands.h"
#include "rules/orders.h"
#include "rules/running.h"
#include "rules/trials.h"
#include "rules/windows.h"

gv_case gv_judge_run(const gv_case *machine, const gv_framework *framework, const gv_run *run) {
    gv_case state = {machine->arena,           machine->facts,   machine->gpus, machine->machine_failed,
                     machine->outdated_driver, machine->planned, framework,     run};
    if (gv_windows_python_is_foreign(&state))
        return state;
    if (framework->gpu_build != GV_NO) {
        gv_rule_driver_library(&state);
        gv_rule_driver_age(&state);
        gv_rule_absent_libraries(&state);
        gv_rule_cudnn(&state);
        gv_rule_faulty_libraries(&state);
        gv_rule_parts(&state);
    }
    if (framework->gpu_build == GV_YES)
        gv_rule_gpu_code(&state);
    if (framework->name) {
        gv_rule_packages(&state);
        gv_rule_python(&state);
    }
    return state;
}

static void add_doubts(gv_case *state) {
    const gv_framework *framework = state->framework;
    // A file that is unreadable or damaged has been reported as that, and explains what else is unknown.
    bool explained = (gv_findings_find(state->findings, GV_COULD_NOT_TELL) && framework->folder) ||
                     gv_findings_find(state->findings, GV_LIBRARY_CORRUPT);
    GV_EACH (doubt, framework->doubts)
        if (!explained)
            gv_case_doubt(state, *doubt);
    if (framework->name && framework->gpu_build == GV_UNKNOWN && !state->findings.count)
        gv_case_doubt(state, framework->is_program
                                 ? GV_SAY(state->arena, program_without_cuda, .program = framework->name)
                                 : GV_SAY(state->arena, build_unknown, .framework = framework->name));
}

static bool dies_without_driver(const gv_case *state) {
    const gv_machine *machine = &state->facts->machine;
    if (machine->has_cuda != GV_NO || machine->platform == GV_WINDOWS ||
        !gv_kb_crashes_without_driver(state->framework->name, state->framework->version))
        return false;
    GV_EACH (problem, state->run->problems)
        if (!problem->part && problem->loss != GV_LOSES_FEATURE && !gv_starts(problem->name, "libcuda.so"))
            return false;
    return true;
}

// The first thing to go wrong decides: an import that crashes comes before a fall back to the CPU, and
// that before a kernel that would have failed.
static gv_outcome outcome_of(const gv_case *machine, const gv_case *state, bool conditional) {
    if (gv_findings_find(machine->findings, GV_CONTAINER_REQUIREMENT_UNMET))
        return GV_CRASHES;
    bool crashes_later = false;
    bool falls_back = machine->machine_failed || gv_findings_count(machine->findings, GV_ERROR) ||
                      (state->framework->gpu_build == GV_NO && !gv_uses_directml(state->framework));
    gv_outcome without_gpu = state->framework->gpu_build == GV_NO ? GV_ON_CPU
                             : dies_without_driver(state)
                                 ? GV_CRASHES
                                 : gv_outcome_without_gpu(state->arena, state->framework);
    GV_EACH (finding, state->findings) {
        if ((*finding)->severity != GV_ERROR)
            continue;
        bool needs_device =
            (*finding)->code >= GV_CUDNN_VERSION_MISMATCH || (*finding)->code == GV_DRIVER_SYMLINK_MISSING;
        if ((*finding)->outcome == GV_CRASHES && !needs_device)
            return GV_CRASHES;
        crashes_later = crashes_later || (*finding)->outcome == GV_CRASHES;
        falls_back = falls_back || (*finding)->outcome == GV_ON_CPU;
    }
    if (falls_back || crashes_later)
        return falls_back ? without_gpu : GV_CRASHES;
    if (gv_findings_find(state->findings, GV_COULD_NOT_TELL) ||
        gv_findings_find(machine->findings, GV_COULD_NOT_TELL))
        return GV_ON_UNKNOWN;
    return conditional ? GV_ON_CONDITION : GV_ON_GPU;
}

static void judge_framework(gv_case *machine, const gv_framework *framework, gv_report *report) {
    gv_case state = gv_judge_run(machine, framework, &framework->run);
    gv_phrase condition = gv_weigh_orders(machine, &state);
    if (state.run == &framework->run)
        gv_offer_trials(machine, &state);
    add_doubts(&state);
    gv_windows_judge_unseen(&state);
    gv_rule_process_framework(machine, &state);
    machine->planned = state.planned;
    GV_EACH (finding, state.findings)
        GV_PUSH(state.arena, report->findings, *finding);
    GV_PUSH(state.arena, report->judgements,
            (gv_judgement){framework, state.run, outcome_of(machine, &state, condition.message), condition,
                           state.wants_search});
}

static void judge_environment(gv_case *state) {
    gv_arena *arena = state->arena;
    const gv_facts *facts = state->facts;
    GV_EACH (conflict, facts->wheel_conflicts) {
        gv_finding *finding = gv_case_warning(
            state, GV_PACKAGE_CONFLICT,
            GV_SAY(arena, conflict_fragile, .packages = gv_join(arena, conflict->rivals, ", ")));
        finding->subject = finding->file = conflict->folder;
    }
    gv_rule_python_setup(state);
    GV_EACH (name, facts->absent) {
        if (facts->python->stranded)
            break;
        gv_finding *finding = gv_case_error(
            state, GV_FRAMEWORK_MISSING, GV_LOSES_PROCESS,
            GV_SAY(arena, framework_missing, .framework = *name, .environment = facts->python->prefix));
        gv_finding_fix(arena, finding, GV_SAY(arena, fix_framework_missing, .framework = *name), NULL);
    }
    GV_EACH (name, facts->ignored_preloads)
        gv_case_note(state, GV_LIBRARY_MISSING, GV_SAY(arena, preload_ignored, .name = *name));
}

// Half of a repair can leave an environment that has no framework at all, and so no fault.
static void doubt_unfinished_repair(gv_arena *arena, gv_report *report) {
    gv_finding *doubt = gv_finding_add(arena, &report->findings, GV_COULD_NOT_TELL, GV_NOTE,
                                       GV_SAY(arena, repair_unfinished));
    gv_finding_fix(arena, doubt, GV_SAY(arena, fix_undo_unfinished),
                   gv_format(arena, "gpuvet fix %s --undo",
                             gv_command_word(arena, report->facts, report->facts->python->prefix)));
}

static gv_case judge_machine(gv_arena *arena, const gv_facts *facts, gv_report *report) {
    gv_case state = {arena, facts};
    size_t count = facts->machine.gpus.count;
    report->visible.at = gv_alloc(arena, count);
    report->visible.count = count;
    gv_rule_machine(&state, report->visible.at);
    gv_rule_visible_devices(&state, report->visible.at);
    gv_rule_xids(&state, report->visible.at);
    gv_rule_process_devices(&state, report->visible.at);
    for (size_t i = 0; i < count; i++)
        if (report->visible.at[i])
            GV_PUSH(arena, state.gpus, facts->machine.gpus.at[i]);
    gv_rule_container(&state);
    GV_EACH (doubt, facts->doubts)
        gv_case_doubt(&state, *doubt);
    return state;
}

static bool rests_on_search(const gv_finding *finding) {
    return finding->code == GV_LIBRARY_NOT_ON_PATH || finding->code == GV_LIBRARY_SHADOWED ||
           finding->code == GV_IMPORT_ORDER_DEPENDENT;
}

void gv_doubt_loading(gv_arena *arena, gv_report *report, gv_phrase why) {
    GV_KEEP(finding, report->findings, !rests_on_search(*finding));
    gv_finding_add(arena, &report->findings, GV_COULD_NOT_TELL, GV_NOTE, why);
    GV_EACH (judgement, report->judgements)
        if (judgement->outcome < GV_ON_UNKNOWN || !gv_findings_count(report->findings, GV_ERROR))
            judgement->outcome = judgement->framework->gpu_build == GV_NO ? GV_ON_CPU : GV_ON_UNKNOWN;
}

static void doubt_relaunch(gv_arena *arena, gv_report *report) {
    bool matters = false;
    GV_EACH (finding, report->findings)
        matters = matters || rests_on_search(*finding);
    if (matters)
        gv_doubt_loading(arena, report, GV_SAY(arena, script_relaunches, .path = report->facts->script.path));
}

gv_report gv_judge(gv_arena *arena, const gv_facts *facts) {
    gv_report report = {.facts = facts};
    gv_case machine = judge_machine(arena, facts, &report);
    GV_EACH (finding, machine.findings)
        GV_PUSH(arena, report.findings, *finding);
    GV_EACH (framework, facts->frameworks)
        judge_framework(&machine, *framework, &report);
    if (facts->bare)
        judge_framework(&machine, facts->bare, &report);
    machine.findings = report.findings;
    judge_environment(&machine);
    gv_rule_engine(&machine);
    gv_rule_toolkits(&machine);
    gv_rule_process(&machine);
    report.findings = machine.findings;
    gv_align_driver_advice(arena, report.findings);
    if (facts->script.relaunches && facts->script.path && !facts->process)
        doubt_relaunch(arena, &report);
    if (facts->repair_unfinished)
        doubt_unfinished_repair(arena, &report);
    return report;
}

gv_report gv_judge_start(gv_arena *arena, const gv_facts *facts, const gv_framework *start) {
    gv_case state = {arena, facts, .framework = start, .run = &start->run, .covers_driver = true};
    gv_rule_absent_libraries(&state);
    gv_rule_faulty_libraries(&state);
    state.framework = NULL;
    GV_EACH (doubt, facts->doubts)
        gv_case_doubt(&state, *doubt);
    judge_environment(&state);
    return (gv_report){.findings = state.findings};
}

gv_report gv_judge_file(gv_arena *arena, const gv_inspection *file) {
    gv_case state = {arena};
    GV_VEC(const gv_inspection *) files = {0};
    GV_PUSH(arena, files, file);
    GV_EACH (member, file->members)
        GV_PUSH(arena, files, member);
    GV_EACH (one, files) {
        if (!(*one)->damage.message)
            continue;
        gv_finding *finding = gv_case_error(&state, GV_LIBRARY_CORRUPT, GV_LOSES_PROCESS,
                                            GV_SAY(arena, file_damaged, .path = (*one)->identity.path));
        finding->file = (*one)->identity.path;
        gv_case_evidence(&state, finding, (*one)->damage);
    }
    return (gv_report){.findings = state.findings, .inspection = file};
}
