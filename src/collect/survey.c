#include "collect/survey.h"

#include "base/path.h"
#include "collect/identify.h"
#include "collect/toolkits.h"
#include "collect/trials.h"
#include "collect/wheel_target.h"
#include "collect/windows/imports.h"
#include "collect/windows/python.h"
#include "kb/frameworks.h"
#include "loader/search.h"

static gv_recipe recipe_for(const char *framework) {
    const struct {
        const char *name;
        gv_recipe (*make)(void);
    } recipes[] = {{"torch", gv_recipe_torch},
                   {"onnxruntime", gv_recipe_onnxruntime},
                   {"paddle", gv_recipe_paddle},
                   {"tensorrt", gv_recipe_tensorrt},
                   {"tensorflow", gv_recipe_tensorflow},
                   {"jax", gv_recipe_jax},
                   {"cupy", gv_recipe_cupy},
                   {"ctranslate2", gv_recipe_ctranslate2}};
    for (size_t i = 0; i < GV_COUNT(recipes); i++)
        if (gv_equal(recipes[i].name, framework))
            return recipes[i].make();
    return gv_recipe_program();
}

static gv_subject *new_subject(gv_context *context, const char *name, gv_recipe recipe) {
    gv_subject *subject = GV_NEW(context->arena, gv_subject);
    *subject = (gv_subject){context, GV_NEW(context->arena, gv_framework), recipe};
    subject->facts->name = name;
    subject->facts->for_windows = context->vfs->windows;
    return subject;
}

// A name that is no framework's can only be a package that extends torch.
static const char *framework_named(gv_context *context, const char *name) {
    const gv_frameworks_row *row = gv_kb_framework(context->arena, name);
    return row ? gv_cell_text(row->framework) : "torch";
}

static void add_subject(gv_survey *survey, const char *name, gv_import_wishes imports, bool exclusive) {
    gv_context *context = survey->stage.context;
    GV_EACH (known, survey->stage.subjects)
        if (gv_equal((*known)->facts->name, name))
            return;
    gv_subject *subject = new_subject(context, name, recipe_for(name));
    GV_EACH (wish, imports) {
        GV_PUSH(context->arena, subject->named, wish->name);
        // "--import torch" means torch with all that extends it. A script, or a list with a part, is exact.
        if (exclusive && (survey->imports_from_script || !gv_kb_framework(context->arena, wish->name)))
            subject->parts_are_named = true;
        if (gv_equal(framework_named(context, wish->name), name)) {
            subject->late = subject->facts->named ? subject->late : wish->late;
            subject->facts->named = true;
            subject->preloads.cuda = subject->preloads.cuda || wish->preloads.cuda;
            subject->preloads.cudnn = subject->preloads.cudnn || wish->preloads.cudnn;
            subject->wants_tensorrt = subject->wants_tensorrt || wish->tensorrt;
        }
    }
    if (subject->recipe.find(subject)) {
        gv_subject_find_lacks(subject);
        if (context->vfs->windows)
            gv_doubt_on_windows(subject);
        GV_PUSH(context->arena, survey->stage.subjects, subject);
    } else if (subject->facts->named) {
        gv_strings_add(context->arena, &survey->facts.absent, name);
    }
}

static gv_phrase check_part_names(gv_survey *survey, gv_import_wishes imports) {
    gv_context *context = survey->stage.context;
    GV_EACH (wish, imports) {
        if (gv_kb_framework(context->arena, wish->name) || gv_python_package(context, wish->name))
            continue;
        bool found = false;
        GV_EACH (subject, survey->stage.subjects)
            found = found || gv_framework_part((*subject)->facts, wish->name);
        if (gv_glob_any("torchvision torchaudio", wish->name))
            gv_strings_add(context->arena, &survey->facts.absent, wish->name);
        else if (!found)
            return GV_SAY(context->arena, import_unknown, .name = wish->name);
    }
    return (gv_phrase){0};
}

// cuDNN and NCCL use one folder and the same file names for every CUDA major.
static void find_wheel_conflict(gv_context *context, gv_facts *facts, const char *library) {
    gv_conflict conflict = {.library = library};
    const gv_distribution *first = NULL;
    GV_EACH (wheel, context->python->distributions) {
        if (!gv_starts(wheel->name, gv_format(context->arena, "nvidia-%s-cu", library)))
            continue;
        first = first ? first : wheel;
        if (gv_equal(wheel->site, first->site) && gv_number(wheel->version) == gv_number(first->version))
            GV_PUSH(context->arena, conflict.rivals,
                    gv_format(context->arena, "%s==%s", wheel->name, wheel->version));
    }
    if (!first || conflict.rivals.count < 2)
        return;
    conflict.folder = gv_format(context->arena, "%s/nvidia/%s", first->site, library);
    GV_PUSH(context->arena, facts->wheel_conflicts, conflict);
}

static void find_other_pip(gv_context *context, gv_python *python) {
    const char *pip = gv_context_which(context, "pip");
    const char *first = gv_context_which(context, context->vfs->windows ? "python" : "python3");
    // It matters only when this environment is the one that the shell would use.
    if (pip && gv_path_within(first, python->prefix) && !gv_equal(python->prefix, "/usr") &&
        !gv_path_within(pip, python->prefix))
        python->other_pip = pip;
}

// PYTHONHOME replaces the standard library and, outside a venv, the packages too.
static void check_home(gv_context *context, gv_facts *facts) {
    const gv_python *python = facts->python;
    gv_vfs *vfs = context->vfs;
    const char *value = gv_variable_filled(context->variables, "PYTHONHOME");
    if (!value)
        return;
    const char *home = vfs->windows ? gv_path_from_windows(context->arena, value)
                                    : gv_copy_until(context->arena, value, ":");
    bool has_library = false;
    gv_strings places = gv_words(context->arena, "lib lib64", " ");
    GV_EACH (place, places)
        has_library =
            has_library || gv_vfs_exists(vfs, vfs->windows ? gv_context_path(context, home, "Lib/os.py")
                                                           : gv_format(context->arena, "%s/%s/python%s/os.py",
                                                                       home, *place, python->abi));
    bool is_venv = python->kind == GV_PYTHON_VENV || python->kind == GV_PYTHON_UV;
    if (is_venv ? !has_library : !gv_equal(gv_vfs_real(vfs, home), gv_vfs_real(vfs, python->prefix)))
        GV_PUSH(context->arena, facts->doubts, GV_SAY(context->arena, doubt_python_home, .value = value));
}

static gv_phrase cast_python(gv_survey *survey, gv_import_wishes imports, bool exclusive) {
    gv_context *context = survey->stage.context;
    gv_facts *facts = &survey->facts;
    GV_EACH (folder, facts->python->unreadable)
        GV_PUSH(context->arena, facts->doubts, GV_SAY(context->arena, doubt_folder, .path = *folder));
    if (!facts->python->abi) {
        if (facts->python->kind != GV_PYTHON_CONDA)
            GV_PUSH(context->arena, facts->doubts,
                    GV_SAY(context->arena, doubt_python_version, .path = facts->python->prefix));
        return (gv_phrase){0};
    }
    check_home(context, facts);
    GV_EACH (wish, imports)
        add_subject(survey, framework_named(context, wish->name), imports, exclusive);
    if (!exclusive)
        GV_ROWS (row, frameworks)
            add_subject(survey, gv_cell_text(row->framework), imports, false);
    facts->order_given = survey->stage.ordered = exclusive;
    find_wheel_conflict(context, facts, "cudnn");
    find_wheel_conflict(context, facts, "nccl");
    find_other_pip(context, facts->python);
    return check_part_names(survey, imports);
}

// Stands in for a program that cannot be read, so that the rest can still be examined.
static const gv_elf *blank_program(gv_context *context) {
    gv_elf *elf = GV_NEW(context->arena, gv_elf);
    *elf = (gv_elf){.wide = context->system->wide,
                    .machine = context->system->machine,
                    .loadable = true,
                    .dynamic = true};
    return elf;
}

// Where the base of a venv is on a machine that cannot be seen, it is taken to be sound.
static void choose_windows_program(gv_survey *survey, const gv_target_file *target) {
    gv_context *context = survey->stage.context;
    const char *path = target->program  ? target->path
                       : target->python ? gv_windows_python_program(context, target->python->prefix)
                                        : NULL;
    const gv_elf *program = gv_context_sound_binary(context, path);
    gv_context_choose_loader(context, program);
    context->python_unseen = target->program ? gv_ends(path, ".pyd") : !program;
    survey->stage.program = path ? path : "C:/";
    survey->stage.elf = program ? program : blank_program(context);
    survey->program_unusable = path && !program && (context->vfs->root || gv_vfs_reaches(context->vfs, path));
    survey->facts.processor = gv_elf_machine_name(context->system->machine);
}

static void choose_program(gv_survey *survey, const gv_target_file *target) {
    gv_context *context = survey->stage.context;
    const char *path = target->program ? target->path : target->python ? target->python->interpreter : NULL;
    const gv_elf *elf = gv_context_sound_binary(context, path);
    if (elf && !elf->loadable)
        elf = NULL;
    gv_context_choose_loader(context, elf);
    // A file for a processor whose loader is not here cannot start.
    if (elf && !context->system->interpreter && elf->machine != context->processor.elf_machine &&
        !context->vfs->root) {
        gv_context_choose_loader(context, NULL);
        elf = NULL;
    }
    if (!path && !context->system->interpreter)
        gv_context_adopt_capture(context);
    survey->stage.program = path ? path : "/";
    survey->stage.elf = elf ? elf : blank_program(context);
    survey->program_unusable = path && !elf;
    survey->facts.processor = gv_elf_machine_name(context->system->machine);
    survey->facts.glibc = context->system->glibc;
    if (context->system->foreign_libc)
        GV_PUSH(context->arena, survey->facts.doubts, GV_SAY(context->arena, doubt_musl, .path = path));
}

static void only_open_driver(gv_sim *sim, gv_subject *subject) {
    (void)subject;
    gv_open_driver(sim, NULL);
}

static void open_nothing(gv_sim *sim, gv_subject *subject) {
    (void)sim;
    (void)subject;
}

static void report_unusable_program(gv_survey *survey, const gv_target_file *target) {
    gv_context *context = survey->stage.context;
    const char *path = survey->stage.program;
    if (!target->program) {
        GV_PUSH(context->arena, survey->facts.doubts,
                gv_vfs_reaches(context->vfs, path)
                    ? GV_SAY(context->arena, doubt_interpreter, .path = path)
                    : GV_SAY(context->arena, doubt_interpreter_unseen, .path = path));
        return;
    }
    gv_framework *program = survey->stage.subjects.at[0]->facts;
    GV_PUSH(context->arena, program->run.problems,
            (gv_problem){GV_PROBLEM_CORRUPT, GV_LOSES_PROCESS, .name = path, .file.is.path = path,
                         .damage = gv_identify_damage(context->arena, target->program, context->system)});
}

static gv_truth finds(gv_sim *sim, const char *library) {
    gv_search search = {library};
    gv_fault outcome;
    return gv_search_run(&sim->process, &search, &outcome) ? GV_YES : GV_NO;
}

static void play(gv_survey *survey, const gv_target_file *target) {
    gv_context *context = survey->stage.context;
    gv_facts *facts = &survey->facts;
    GV_EACH (subject, survey->stage.subjects)
        GV_PUSH(context->arena, facts->frameworks, (*subject)->facts);
    if (!facts->frameworks.count) {
        gv_subject *bare = new_subject(context, NULL, (gv_recipe){NULL, open_nothing, only_open_driver});
        facts->bare = bare->facts;
        GV_PUSH(context->arena, survey->stage.subjects, bare);
    }
    if (context->system->foreign_libc)
        return;
    gv_sim first = gv_stage_play(&survey->stage);
    facts->ignored_preloads = first.process.ignored_preloads;
    facts->machine.has_cuda = finds(&first, context->described_cuda->soname);
    facts->machine.has_nvml = finds(&first, context->described_nvml->soname);
    if (survey->program_unusable && (facts->frameworks.count || facts->python->kind == GV_PYTHON_VENV ||
                                     facts->python->kind == GV_PYTHON_UV))
        report_unusable_program(survey, target);
}

gv_phrase gv_survey_start(gv_context *context, const char *path, const gv_description *description,
                          gv_import_wishes imports, gv_survey *survey) {
    gv_target_file target = {0};
    gv_phrase failure = gv_recognise_target(context, path, &target);
    return failure.message ? failure : gv_survey_target(context, &target, description, imports, survey);
}

gv_phrase gv_survey_target(gv_context *context, const gv_target_file *target,
                           const gv_description *description, gv_import_wishes imports, gv_survey *survey) {
    gv_phrase failure = {0};
    if (imports.count && !target->python)
        return GV_SAY(context->arena, import_without_python);
    *survey = (gv_survey){.facts = {target->path, context->vfs->root, .python = target->python,
                                    .script = target->script, .engine = target->engine,
                                    .variables = context->variables},
                          .stage = {context}};
    survey->facts.imports = gv_imports_text(context->arena, imports);
    context->python = target->python;
    context->judges_installed = true;
    if (context->container)
        survey->facts.container = *context->container;
    (context->vfs->windows ? choose_windows_program : choose_program)(survey, target);
    gv_collect_machine(context, description, &survey->facts.machine);
    gv_collect_toolkits(context, &survey->facts.toolkits);
    if (target->wheel) {
        GV_PUSH(context->arena, survey->facts.frameworks, gv_framework_of_wheel(context, target->wheel));
    } else if (target->program) {
        gv_subject *subject = new_subject(context, gv_path_name(target->path), gv_recipe_program());
        subject->recipe.find(subject);
        context->program_folder = gv_path_folder(context->arena, target->path);
        GV_PUSH(context->arena, survey->stage.subjects, subject);
    } else if (target->engine.path && !imports.count) {
        if (target->python && target->python->abi)
            add_subject(survey, "tensorrt", imports, false);
    } else if (target->python) {
        bool exclusive = imports.count || (target->imports.count && target->imports_complete);
        survey->imports_from_script = !imports.count;
        failure = cast_python(survey, imports.count ? imports : target->imports, exclusive);
    }
    if (!failure.message)
        play(survey, target);
    return failure;
}

void gv_survey_deepen(gv_survey *survey, const gv_framework *framework) {
    GV_EACH (subject, survey->stage.subjects)
        if ((*subject)->facts == framework && !framework->searched)
            gv_try_repairs(&survey->stage, *subject);
}
