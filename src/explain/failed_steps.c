// The cause of each step of `gpuvet verify` that failed: one that `check` found, one that the step's output
// names, or else the failure itself.
#include "explain/clue.h"
#include "explain/explain.h"
#include "explain/proof.h"

enum { OUT_OF_MEMORY = 2, DEVICE_UNAVAILABLE = 46, NO_JIT_COMPILER = 221, PROHIBITED = 2, EXCLUSIVE = 3 };

static const char *label_of(gv_arena *arena, const gv_step *step) {
    const char *name = step->framework ? step->name : step->on_windows ? "nvcuda.dll" : "libcuda";
    return step->gpu == GV_NO_DEVICE ? name : gv_format(arena, "%s (GPU %d)", name, step->gpu);
}

static gv_phrase say_failure(gv_arena *arena, const gv_step *step) {
    const char *label = label_of(arena, step);
    const char *stage = step->stage ? step->stage : "exec";
    if (step->result == GV_STEP_HUNG)
        return GV_SAY(arena, step_hung, .step = label, .stage = stage,
                      .seconds = gv_decimal(arena, step->seconds));
    if (step->result == GV_STEP_CRASHED)
        return GV_SAY(arena, step_crashed, .step = label, .stage = stage, .signal = step->detail);
    if (step->result == GV_STEP_ON_CPU)
        return GV_SAY(arena, step_on_cpu, .step = step->name, .place = step->place ? step->place : "CPU");
    if (step->result != GV_STEP_WRONG)
        return GV_SAY(arena, step_failed, .step = label, .stage = stage, .error = gv_step_brief(arena, step));
    return step->framework ? GV_SAY(arena, step_wrong, .step = label, .stage = stage, .error = step->detail)
                           : GV_SAY(arena, step_wrong_words, .step = label, .words = step->detail);
}

static gv_finding *failure_itself(gv_arena *arena, const gv_step *step) {
    gv_finding *finding = GV_NEW(arena, gv_finding);
    *finding = (gv_finding){step->result == GV_STEP_HUNG     ? GV_GPU_HANG
                            : step->result == GV_STEP_WRONG  ? GV_WRONG_RESULT
                            : step->result == GV_STEP_ON_CPU ? GV_GPU_NOT_USED
                                                             : GV_GPU_WORK_FAILED,
                            GV_ERROR, say_failure(arena, step)};
    gv_add_advice(arena, finding, NULL);
    return finding;
}

// The error of a check that accounts for the step: one of its framework, or one of the machine or the driver.
static gv_finding *predicted_cause(const gv_report *report, const gv_step *step) {
    GV_EACH (finding, report->findings)
        if ((*finding)->severity == GV_ERROR &&
            (step->framework ? gv_strings_has((*finding)->frameworks, step->name)
                             : step->gpu == GV_NO_DEVICE && (*finding)->code <= GV_DRIVER_LIBRARY_MISSING))
            return *finding;
    return NULL;
}

// A log is a program's to `explain`. Here the program is gpuvet's own, and whether the GPU can be reached is
// known, so some of its guesses can be ruled out.
static bool is_credible(const gv_finding *logged, const gv_step *step, bool kernel_ran) {
    bool about_output = step->result != GV_STEP_WRONG && step->result != GV_STEP_HUNG;
    bool guess = logged->vague && kernel_ran && logged->code <= GV_DEVICE_HIDDEN;
    return about_output && !guess && logged->code != GV_PROGRAM_ERROR && logged->code != GV_CPU_FALLBACK;
}

static gv_finding *logged_cause(gv_arena *arena, const gv_step *step, bool kernel_ran) {
    gv_report explained = gv_explain_log(arena, &step->log, GV_NEW(arena, gv_explanation));
    gv_finding *logged = gv_findings_count(explained.findings, GV_ERROR) ? explained.findings.at[0] : NULL;
    if (!logged || !is_credible(logged, step, kernel_ran))
        return NULL;
    logged->line = 0;
    logged->frameworks.count = 0;
    // A driver's log is the one line that the failure's own sentence repeats.
    logged->evidence.count = step->framework ? logged->evidence.count : 0;
    GV_PUSH(arena, logged->evidence, say_failure(arena, step));
    return logged;
}

gv_finding *gv_outdated_driver(gv_arena *arena, const gv_report *report, const gv_framework *framework) {
    gv_version level = report->proof->cuda;
    if (!framework || report->facts->machine.driver.version || !level.count ||
        framework->cuda.part[0] <= level.part[0])
        return NULL;
    gv_finding *finding = GV_NEW(arena, gv_finding);
    *finding = (gv_finding){GV_DRIVER_TOO_OLD, GV_ERROR,
                            GV_SAY(arena, step_driver_too_old, .framework = framework->name,
                                   .cuda = gv_decimal(arena, framework->cuda.part[0]),
                                   .level = gv_version_text(arena, level))};
    gv_add_advice(arena, finding, NULL);
    return finding;
}

// A GPU that others fill or hold, or a driver that only frameworks can use, while GPU work was proved.
static bool is_tolerable(const gv_proof *proof, const gv_step *step) {
    if (step->framework || step->result != GV_STEP_FAILED)
        return false;
    bool busy = step->status == OUT_OF_MEMORY || step->status == DEVICE_UNAVAILABLE;
    bool only_ours = step->status == NO_JIT_COMPILER || gv_equal(step->stage, "dlopen");
    return (busy || only_ours) && gv_proof_has_work(proof, NULL);
}

static void add_compute_mode(gv_arena *arena, const gv_device *device, const gv_step *step,
                             gv_finding *finding) {
    int mode = device ? gv_number(gv_variable(device->attributes, "compute_mode")) : 0;
    if (step->framework || !gv_equal(step->stage, "cuDevicePrimaryCtxRetain") ||
        step->result != GV_STEP_FAILED || step->status == OUT_OF_MEMORY || mode < PROHIBITED)
        return;
    const char *gpu = gv_decimal(arena, step->gpu);
    *finding = (gv_finding){GV_DEVICE_INACCESSIBLE, GV_ERROR,
                            mode == EXCLUSIVE ? GV_SAY(arena, step_gpu_held, .gpu = gpu)
                                              : GV_SAY(arena, step_gpu_prohibited, .gpu = gpu)};
    GV_PUSH(arena, finding->evidence, say_failure(arena, step));
    if (mode == EXCLUSIVE)
        gv_finding_fix(arena, finding, GV_SAY(arena, fix_wait_for_gpu), "nvidia-smi");
    // nvidia-smi numbers GPUs in its own way, and takes a bus as well.
    gv_finding_fix(arena, finding, GV_SAY(arena, fix_compute_mode),
                   device->bus ? gv_format(arena, "%snvidia-smi -i %s -c DEFAULT",
                                           step->on_windows ? "" : "sudo ", device->bus)
                               : NULL);
}

// `below` is the cause of the failure of the driver's step that this one rests on.
static gv_finding *explain_step(gv_arena *arena, gv_report *report, const gv_step *step, gv_finding *below) {
    gv_finding *known = predicted_cause(report, step);
    gv_finding *outdated = gv_outdated_driver(arena, report, step->framework);
    if (outdated)
        GV_PUSH(arena, outdated->evidence, say_failure(arena, step));
    gv_finding *logged = outdated ? outdated : logged_cause(arena, step, step->framework && !below);
    bool stands_apart = outdated || (logged && !logged->vague && logged->code > GV_DRIVER_TOO_OLD &&
                                     logged->code != GV_OUT_OF_MEMORY);
    known = known || stands_apart ? known : below;
    if (known) {
        GV_PUSH(arena, known->evidence, say_failure(arena, step));
        return known;
    }
    gv_finding *finding = logged ? logged : failure_itself(arena, step);
    add_compute_mode(arena, gv_proof_device(report->proof, step->gpu), step, finding);
    if (step->on_windows && gv_contains(gv_join(arena, finding->next.commands, " "), "dmesg"))
        finding->next = (gv_fix){GV_SAY(arena, next_event_log)};
    if (step->framework)
        GV_PUSH(arena, finding->frameworks, step->name);
    finding->severity = is_tolerable(report->proof, step) ? GV_WARNING : GV_ERROR;
    finding->subject = label_of(arena, step);
    GV_PUSH(arena, report->findings, finding);
    return finding;
}

void gv_explain_failed_steps(gv_arena *arena, gv_report *report) {
    const gv_proof *proof = report->proof;
    // For each GPU, and before them for the listing: the error of the driver's step.
    gv_finding **faults = gv_alloc(arena, (proof->devices.count + 1) * sizeof(gv_finding *));
    GV_EACH (entry, proof->steps) {
        const gv_step *step = *entry;
        gv_finding **fault = &faults[step->gpu + 1];
        if (step->result == GV_STEP_UNSTARTED)
            gv_finding_add(
                arena, &report->findings, GV_COULD_NOT_TELL, GV_NOTE,
                GV_SAY(arena, step_unstarted, .step = label_of(arena, step), .reason = step->detail));
        if (!gv_step_failed(step))
            continue;
        gv_finding *cause = explain_step(arena, report, step, step->framework ? *fault : NULL);
        if (!step->framework && cause->severity == GV_ERROR)
            *fault = cause;
    }
}
