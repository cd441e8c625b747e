// `gpuvet check IMAGE`: one check for the entry point and for each environment, joined into one report.
#include "cli/image.h"
#include "collect/container.h"
#include "collect/entry_point.h"
#include "rules/image_fixes.h"
#include "rules/judge.h"
#include "vfs/tree.h"

enum { ENVIRONMENT_LIMIT = 64, START_LIMIT = 64 };

typedef struct {
    gv_context *context;
    const gv_options *options;
    gv_entry_point entry;
    gv_start start; // the one that counts
    GV_VEC(gv_report) parts;
    gv_phrases doubts;
} image_check;

static gv_report check_as(const image_check *check, const gv_start *start, const char *target,
                          const char *interpreter) {
    gv_arena *arena = check->context->arena;
    gv_options options = *check->options;
    options.operand = target;
    options.interpreter = interpreter;
    options.repairing = true; // no repair can be under way in an image
    options.settings = start->variables.entries;
    gv_variables variables = start->variables;
    // Without a target, the first Python on PATH will do, whatever environment is said to be active.
    if (!target)
        variables = gv_variables_with(arena, gv_variables_with(arena, variables, "VIRTUAL_ENV", ""),
                                      "CONDA_PREFIX", "");
    gv_context *context = gv_context_like(check->context, variables);
    context->vfs->working_folder = target ? start->working_folder : "/";
    return gv_command_check(context, &options);
}

static gv_report check_part(const image_check *check, const char *target, const char *interpreter) {
    return check_as(check, &check->start, target, interpreter);
}

// Whether it is a GPU program, or a script that imports a framework.
static bool wants_gpu(const gv_report *part) {
    if (part->failure.message)
        return false;
    GV_EACH (framework, part->facts->frameworks)
        if (part->facts->python ? (*framework)->named : (*framework)->gpu_build == GV_YES)
            return true;
    return part->facts->absent.count != 0;
}

static const char *target_of(const gv_start *start) {
    return start->launch.script ? start->launch.script : start->launch.binary;
}

static gv_report check_start(const image_check *check, const gv_start *start) {
    return target_of(start) ? check_as(check, start, target_of(start), start->launch.interpreter)
                            : (gv_report){0};
}

static bool misses_gpu(const gv_start *start, const gv_report *part) {
    return target_of(start) && wants_gpu(part) &&
           (start->devices_unsure || gv_findings_count(part->findings, GV_ERROR));
}

// The last program counts, unless it fails and may not be started at all. Any other that would miss the GPU
// may be a mere preparation, and is taken for one if the GPUs are hidden from it and not from the last.
static void choose_start(image_check *check) {
    gv_arena *arena = check->context->arena;
    const gv_start *starts = check->entry.starts.at;
    size_t count = check->entry.starts.count;
    bool chosen = false;
    bool last_wants_gpu = false;
    check->start = starts[count - 1];
    if (count > START_LIMIT)
        GV_PUSH(arena, check->doubts,
                GV_SAY(arena, image_many_starts, .limit = gv_decimal(arena, START_LIMIT)));
    for (size_t i = count; count > 1 && count <= START_LIMIT && i-- > 0;) {
        gv_report part = check_start(check, &starts[i]);
        bool misses = misses_gpu(&starts[i], &part);
        if (!chosen && (!misses || !starts[i].uncertain || i == 0)) {
            chosen = true;
            check->start = starts[i];
            last_wants_gpu = !starts[i].launch.script || wants_gpu(&part);
        } else if (misses && !(last_wants_gpu && !starts[i].uncertain &&
                               gv_findings_find(part.findings, GV_DEVICE_HIDDEN))) {
            GV_PUSH(arena, check->doubts, GV_SAY(arena, image_other_start, .path = target_of(&starts[i])));
        }
    }
}

// A venv may show the system's packages, and an environment may be reached by several of its files.
static bool is_judged(const image_check *check, const gv_framework *framework) {
    gv_vfs *vfs = check->context->vfs;
    GV_EACH (part, check->parts)
        GV_EACH (known, part->facts->frameworks)
            if (gv_equal((*known)->name, framework->name) &&
                (!framework->folder || !(*known)->folder ||
                 gv_equal(gv_vfs_real(vfs, (*known)->folder), gv_vfs_real(vfs, framework->folder))))
                return true;
    return false;
}

static bool is_news(const image_check *check, const gv_facts *facts) {
    GV_EACH (part, check->parts)
        if (part->facts->python && gv_equal(part->facts->python->prefix, facts->python->prefix) &&
            gv_equal(part->facts->python->abi, facts->python->abi))
            return false;
    GV_EACH (framework, facts->frameworks)
        if (!is_judged(check, *framework))
            return true;
    return facts->python->stranded != NULL;
}

static void add_environment(image_check *check, const char *target, const char *interpreter) {
    gv_report part = check_part(check, target, interpreter);
    // A name in --import may well be absent from all but one environment.
    if (part.failure.message && !check->options->imports.count)
        GV_PUSH(check->context->arena, check->doubts, part.failure);
    else if (!part.failure.message && part.facts->python &&
             (is_news(check, part.facts) || (interpreter && part.facts->absent.count)))
        GV_PUSH(check->context->arena, check->parts, part);
}

// A program that shows no CUDA is only a launcher where the image has frameworks, and otherwise all there is.
static void add_program(image_check *check, const char *path) {
    gv_report part = check_part(check, path, NULL);
    if (part.failure.message || !part.facts->frameworks.count)
        return;
    const gv_framework *program = part.facts->frameworks.at[0];
    if (!check->parts.count || program->gpu_build == GV_YES || program->run.problems.count)
        GV_PUSH(check->context->arena, check->parts, part);
}

// An image that holds only CUDA is judged by its runtime.
static void add_runtime(image_check *check) {
    const char *runtime = gv_container_runtime(check->context);
    if (runtime && !check->options->imports.count)
        add_program(check, runtime);
}

static void add_parts(image_check *check, gv_strings environments) {
    gv_arena *arena = check->context->arena;
    const gv_launch *launch = &check->start.launch;
    if (launch->interpreter)
        add_environment(check, launch->script ? launch->script : launch->interpreter,
                        launch->script ? launch->interpreter : NULL);
    bool starts_bare = launch->interpreter && !check->parts.count;
    for (size_t i = 0; i < environments.count && i < ENVIRONMENT_LIMIT; i++)
        add_environment(check, environments.at[i], NULL);
    if (starts_bare && check->parts.count)
        GV_PUSH(arena, check->doubts,
                GV_SAY(arena, image_entry_elsewhere, .python = launch->interpreter,
                       .place = check->parts.at[0].facts->python->prefix));
    if (check->entry.absent)
        GV_PUSH(arena, check->doubts, GV_SAY(arena, image_entry_absent, .command = check->entry.absent));
    if (check->entry.obstacle.message)
        GV_PUSH(arena, check->doubts, check->entry.obstacle);
    if (environments.count > ENVIRONMENT_LIMIT)
        GV_PUSH(arena, check->doubts,
                GV_SAY(arena, image_many_environments, .limit = gv_decimal(arena, ENVIRONMENT_LIMIT)));
    if (launch->binary && !check->options->imports.count)
        add_program(check, launch->binary);
    if (check->parts.count)
        return;
    gv_strings strays = gv_container_frameworks(check->context);
    if (strays.count && !check->options->imports.count)
        GV_PUSH(arena, check->doubts, GV_SAY(arena, image_stray_framework, .path = strays.at[0]));
    if (check->entry.unfollowed)
        GV_PUSH(arena, check->doubts,
                GV_SAY(arena, image_entry_unfollowed, .command = check->entry.unfollowed));
    if (!check->doubts.count)
        add_runtime(check);
    if (!check->parts.count)
        GV_PUSH(arena, check->parts, check_part(check, launch->interpreter, NULL));
}

static bool has_gpu_build(const image_check *check) {
    GV_EACH (part, check->parts)
        GV_EACH (framework, part->facts->frameworks)
            if ((*framework)->gpu_build == GV_YES)
                return true;
    return false;
}

static void doubt_devices(const image_check *check, gv_report *part) {
    gv_arena *arena = check->context->arena;
    if (part == check->parts.at)
        gv_finding_add(arena, &part->findings, GV_COULD_NOT_TELL, GV_NOTE,
                       GV_SAY(arena, image_variable_unsure, .variable = "CUDA_VISIBLE_DEVICES"));
    GV_EACH (judgement, part->judgements)
        if (judgement->outcome < GV_ON_UNKNOWN)
            judgement->outcome = GV_ON_UNKNOWN;
}

static void join(const image_check *check, gv_report *whole, gv_report *part) {
    gv_arena *arena = check->context->arena;
    const char *place = part->facts->python ? part->facts->python->prefix : part->facts->target;
    bool is_entry = part == check->parts.at && part->facts->script.path;
    if (check->entry.unsure)
        gv_doubt_loading(arena, part,
                         gv_equal(check->entry.unsure, GV_ENTRY_CACHE)
                             ? GV_SAY(arena, image_cache_unsure)
                             : GV_SAY(arena, image_variable_unsure, .variable = check->entry.unsure));
    if (check->start.devices_unsure)
        doubt_devices(check, part);
    if (part->findings.count)
        gv_fixes_for_image(arena, part, gv_container_installers(check->context, part->facts->python),
                           check->entry.assigned);
    GV_EACH (finding, part->findings) {
        if ((*finding)->code == GV_CPU_BUILD_INSTALLED && check->parts.count > 1 && has_gpu_build(check) &&
            !is_entry && !check->options->imports.count)
            (*finding)->severity = GV_WARNING;
        if (check->parts.count > 1 && (*finding)->frameworks.count)
            GV_PUSH(arena, (*finding)->evidence, GV_SAY(arena, image_finding_in, .place = place));
        GV_PUSH(arena, whole->findings, *finding);
    }
    GV_EACH (judgement, part->judgements) {
        judgement->place.value = check->parts.count > 1 ? place : NULL;
        GV_PUSH(arena, whole->judgements, *judgement);
    }
}

// What the command installs as it starts may be the framework that the image lacks, or may replace one.
static void doubt_installing(image_check *check, gv_report *whole) {
    gv_arena *arena = check->context->arena;
    if (!check->entry.installer || (!check->entry.always_installs && has_gpu_build(check)))
        return;
    GV_KEEP(finding, whole->findings, (*finding)->code != GV_FRAMEWORK_MISSING);
    GV_PUSH(arena, check->doubts, GV_SAY(arena, image_installs, .installer = check->entry.installer));
}

// A pass has to rest on something that was judged.
static void doubt_coverage(image_check *check, const gv_report *whole) {
    gv_arena *arena = check->context->arena;
    if (check->doubts.count || gv_findings_count(whole->findings, GV_ERROR))
        return;
    if (!check->parts.at[0].facts->frameworks.count && check->parts.count == 1)
        GV_PUSH(arena, check->doubts, GV_SAY(arena, image_nothing_to_judge));
}

static void doubt_host(image_check *check, gv_report *whole) {
    gv_arena *arena = check->context->arena;
    const gv_description *host = &check->options->description;
    const char *processor = check->context->container->processor;
    if (host->processor && processor && !gv_equal(host->processor, processor))
        GV_PUSH(arena, check->doubts,
                GV_SAY(arena, image_other_processor, .image = processor, .host = host->processor));
    if (host->name || host->driver || host->cuda.count || host->gpus.count)
        return;
    // One sentence stands for all that follows from it.
    GV_KEEP(finding, whole->findings,
            !gv_phrase_is((*finding)->message, gv_message_driver_unknown) &&
                !gv_phrase_is((*finding)->message, gv_message_requirement_unsure_driver) &&
                !gv_phrase_is((*finding)->message, gv_message_gpus_unknown));
    GV_PUSH(arena, check->doubts, GV_SAY(arena, image_without_host));
}

gv_report gv_check_image(gv_context *context, const gv_options *options) {
    gv_arena *arena = context->arena;
    image_check check = {
        context, options,
        .start = {.variables = context->variables, .working_folder = context->vfs->working_folder}};
    if (options->operand) {
        GV_PUSH(arena, check.parts, check_part(&check, options->operand, NULL));
    } else {
        gv_strings environments = gv_container_environments(context);
        check.entry = gv_follow_entry_point(context, environments, (gv_variables){options->settings});
        choose_start(&check);
        add_parts(&check, environments);
    }
    if (check.parts.at[0].failure.message)
        return check.parts.at[0];
    gv_report whole = {.facts = check.parts.at[0].facts, .visible = check.parts.at[0].visible};
    GV_EACH (part, check.parts)
        join(&check, &whole, part);
    doubt_installing(&check, &whole);
    gv_strings missed = gv_tree_missed(context->vfs->tree);
    GV_EACH (path, missed)
        GV_PUSH(arena, check.doubts, GV_SAY(arena, image_file_not_kept, .path = *path));
    if (!options->operand)
        doubt_coverage(&check, &whole);
    doubt_host(&check, &whole);
    GV_EACH (doubt, check.doubts)
        gv_finding_add(arena, &whole.findings, GV_COULD_NOT_TELL, GV_NOTE, *doubt);
    return whole;
}
