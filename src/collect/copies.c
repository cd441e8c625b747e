#include "collect/copies.h"

#include "base/library_name.h"
#include "base/path.h"
#include "collect/identify.h"
#include "collect/library_index.h"
#include "collect/packages.h"
#include "collect/toolkits.h"
#include "kb/libraries.h"
#include "kb/windows.h"
#include "parse/binary.h"
#include "parse/elf_symbols.h"

enum { COPY_LIMIT = 8 };

static bool holds_cudnn_parts(gv_context *context, const char *folder, int major) {
    const char *parts = gv_cudnn_file(context->arena, "*", major, context->vfs->windows);
    return gv_vfs_match(context->vfs, folder, gv_format(context->arena, "%s*", parts)).count != 0;
}

// From version 8 on, cuDNN's own file only forwards to its parts. Some wheels carry it without them.
static bool is_lone_cudnn_front(gv_context *context, const char *path) {
    gv_arena *arena = context->arena;
    const char *soname = gv_identify(context, path)->soname;
    const char *name = soname ? soname : gv_path_name(path);
    int major = gv_library_is("libcudnn.so*", name) ? gv_soname_major(name) : 0;
    const char *real = major >= 8 ? gv_vfs_real(context->vfs, path) : NULL;
    return real && !holds_cudnn_parts(context, gv_path_folder(arena, path), major) &&
           !holds_cudnn_parts(context, gv_path_folder(arena, real), major);
}

static const gv_elf *usable_library(gv_context *context, const char *path) {
    const gv_elf *elf = gv_context_sound_binary(context, path);
    if (!elf || gv_identify_damage(context->arena, elf, context->system).message ||
        gv_contains(path, "/stubs/"))
        return NULL;
    gv_driver_kind driver = gv_identify(context, path)->driver;
    // A copy that auditwheel renamed can serve only the wheel that holds it.
    bool renamed =
        elf->soname && !elf->pe && !gv_starts(elf->soname, gv_soname_stem(context->arena, elf->soname));
    return driver == GV_DRIVER_STUB || renamed || is_lone_cudnn_front(context, path) ? NULL : elf;
}

static bool is_for_other_cuda(const gv_framework *framework, const gv_identity *library) {
    return gv_equal(library->library, "cudnn") && library->cuda.count && framework->cuda.count &&
           library->cuda.part[0] != framework->cuda.part[0];
}

// A part of cuDNN is of use only beside parts of its own version.
static bool is_stray_part(const gv_run *run, const gv_identity *library) {
    GV_EACH (loaded, run->libraries)
        if (gv_library_is("libcudnn_*", library->soname) && gv_library_is("libcudnn_*", loaded->is.soname) &&
            loaded->is.version && library->version)
            return !gv_equal(loaded->is.version, library->version);
    return false;
}

static bool has_what_is_lacking(const gv_problem *problem, const gv_elf *elf) {
    if (problem->kind == GV_PROBLEM_SYMBOL)
        return gv_binary_defines(elf, problem->symbol, problem->version);
    return problem->kind != GV_PROBLEM_VERSION || gv_elf_defines_version(elf, problem->version);
}

static bool classify(gv_context *context, const gv_framework *framework, const gv_run *run,
                     const gv_problem *problem, gv_other_copy *copy) {
    const char *name = gv_path_name(problem->name);
    const char *wanted = problem->wanted ? problem->wanted : name;
    const char *file_name = gv_path_name(copy->is.path);
    const char *soname = copy->is.soname ? copy->is.soname : file_name;
    const gv_elf *elf = gv_context_binary(context, copy->is.path, NULL);
    bool numbered = gv_soname_major(wanted) >= 0 && gv_soname_major(soname) >= 0;
    bool same_major = (!numbered || gv_soname_major(wanted) == gv_soname_major(soname)) &&
                      !is_for_other_cuda(framework, &copy->is);
    copy->kind = GV_COPY_OTHER_MAJOR;
    // Windows has no names without a version, and so no links to mend.
    if (elf->pe && !gv_equal_blind(file_name, name) && (same_major || !copy->is.library))
        return false;
    // The driver's installer puts PhysX on PATH, with a runtime of CUDA 6.5 that is meant for nothing else.
    if (elf->pe && !same_major && gv_contains(gv_lower(context->arena, copy->is.path), "/physx/"))
        return false;
    if (same_major && (elf->pe || gv_equal(file_name, name)))
        copy->kind = GV_COPY_GOOD;
    else if (same_major && (gv_equal(soname, wanted) || gv_soname_major(wanted) < 0))
        copy->kind = GV_COPY_VERSIONED;
    if (problem->kind == GV_PROBLEM_SYMBOL || problem->kind == GV_PROBLEM_VERSION)
        return copy->kind == GV_COPY_GOOD && has_what_is_lacking(problem, elf);
    return !is_stray_part(run, &copy->is) &&
           (copy->kind != GV_COPY_OTHER_MAJOR || gv_equal_blind(file_name, soname));
}

static bool is_listed(gv_context *context, const gv_problem *problem, const gv_other_copy *copy) {
    GV_EACH (known, problem->copies)
        if (known->kind == copy->kind && gv_context_binary(context, known->is.path, NULL) ==
                                             gv_context_binary(context, copy->is.path, NULL))
            return true;
    return false;
}

static void add_copies(gv_context *context, const gv_framework *framework, const gv_run *run,
                       gv_problem *problem) {
    const gv_elf *culprit =
        problem->file.is.path ? gv_context_binary(context, problem->file.is.path, NULL) : NULL;
    gv_strings paths = gv_library_index_find(context, gv_path_name(problem->name));
    size_t of_kind[GV_COPY_VERSIONED + 1] = {0};
    GV_EACH (path, paths) {
        const gv_elf *elf = usable_library(context, *path);
        if (!elf || elf == culprit)
            continue;
        gv_other_copy copy = {.is = *gv_identify(context, *path)};
        if (!classify(context, framework, run, problem, &copy) || is_listed(context, problem, &copy) ||
            of_kind[copy.kind]++ >= COPY_LIMIT)
            continue;
        copy.owner = of_kind[copy.kind] == 1 ? gv_python_owner(context, *path) : NULL;
        copy.listed_for_cache = gv_library_index_configured(context, gv_path_folder(context->arena, *path));
        GV_PUSH(context->arena, problem->copies, copy);
    }
}

// Of the libraries that might have had a symbol, the culprit is the one of which another copy has it.
static void settle_suspects(gv_context *context, const gv_framework *framework, const gv_run *run,
                            gv_problem *problem) {
    GV_EACH (suspect, problem->suspects) {
        gv_problem guess = *problem;
        guess.name = suspect->name;
        guess.file = *suspect;
        add_copies(context, framework, run, &guess);
        if (guess.copies.count) {
            *problem = guess;
            return;
        }
    }
}

static const gv_problem *earlier_on_same_file(const gv_run *run, const gv_problem *problem) {
    GV_EACH (earlier, run->problems)
        if (earlier < problem && gv_equal(earlier->file.is.path, problem->file.is.path))
            return earlier;
    return NULL;
}

static const char *dead_link_named(gv_context *context, const char *name) {
    gv_strings paths = gv_usual_library_folders(context);
    GV_EACH (folder, paths)
        *folder = gv_context_path(context, *folder, name);
    const char *cached = gv_system_cached(context->system, name);
    if (cached)
        GV_PUSH(context->arena, paths, cached);
    GV_EACH (path, paths)
        if (gv_vfs_link(context->vfs, *path) && !gv_vfs_exists(context->vfs, *path))
            return *path;
    return NULL;
}

// With the drive in view and only PATH unknown, a DLL may be on it if a copy lies outside Python's packages.
// A script may add any folder.
static bool may_lie_unseen(gv_context *context, const gv_problem *problem) {
    bool script_may_add = problem->path_ignored ? context->adds_dll_folders : context->sets_path;
    if (script_may_add && problem->kind == GV_PROBLEM_MISSING && gv_problem_copy(problem, GV_COPY_GOOD))
        return true;
    bool possible = !context->vfs->root || gv_variable(context->variables, "PATH");
    GV_EACH (copy, problem->copies)
        possible = possible || (copy->kind == GV_COPY_GOOD && !gv_contains(copy->is.path, "/site-packages/"));
    return problem->unseen && possible;
}

void gv_find_copies(gv_context *context, const gv_framework *framework, gv_run *run) {
    GV_EACH (problem, run->problems) {
        if (!problem->name)
            settle_suspects(context, framework, run, problem);
        else if (problem->kind != GV_PROBLEM_STACK && !gv_kb_dll_is_systems(problem->name) &&
                 (!gv_path_is_absolute(problem->name) || problem->file.is.library))
            add_copies(context, framework, run, problem);
        if (problem->kind == GV_PROBLEM_MISSING && problem->name && !context->vfs->windows &&
            problem->name[0] != '/')
            problem->dead_link = dead_link_named(context, problem->name);
        problem->unseen = may_lie_unseen(context, problem);
        const gv_sonames_row *supplier = gv_kb_supplier(
            gv_path_name(problem->wanted ? problem->wanted : problem->name), framework->cuda.part[0]);
        if (supplier && supplier->wheel && context->python)
            problem->pin =
                gv_python_requires(context, gv_python_distribution(context->python, framework->distribution),
                                   gv_cell_text(supplier->wheel), true, NULL);
        const gv_problem *earlier = earlier_on_same_file(run, problem);
        const char *path = problem->file.is.path                ? problem->file.is.path
                           : gv_path_is_absolute(problem->name) ? problem->name
                                                                : NULL;
        problem->file.owner = earlier ? earlier->file.owner : gv_python_owner(context, path);
    }
}

const char *gv_find_better_cudnn(gv_context *context, const gv_framework *framework, const gv_run *run) {
    const gv_choice *front = gv_run_library(run, "cudnn");
    const gv_choice *core = gv_run_cudnn_core(run);
    gv_strings paths = core ? gv_library_index_find(context, core->is.soname) : (gv_strings){0};
    GV_EACH (path, paths) {
        const gv_identity *copy = usable_library(context, *path) ? gv_identify(context, *path) : NULL;
        if (copy && gv_equal(gv_path_name(*path), core->is.soname) && !is_for_other_cuda(framework, copy) &&
            gv_version_compare(gv_version_parse(copy->version), gv_version_cut(framework->cudnn, 2)) >= 0 &&
            (!gv_equal(copy->version, core->is.version) || is_for_other_cuda(framework, &core->is) ||
             !gv_equal(front->is.version, copy->version)))
            return gv_path_folder(context->arena, *path);
    }
    return NULL;
}
