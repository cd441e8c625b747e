#include "rules/windows.h"

#include "base/path.h"
#include "base/search_path.h"
#include "kb/libraries.h"
#include "kb/windows.h"
#include "rules/commands.h"

bool gv_uses_directml(const gv_framework *framework) {
    return gv_equal(framework->distribution, "onnxruntime-directml") && !framework->hides &&
           !framework->conflict.rivals.count;
}

static void fix_driver(gv_case *state, gv_finding *finding) {
    gv_finding_fix(state->arena, finding, GV_SAY(state->arena, fix_install_windows_driver), NULL);
    gv_case_futile(state, finding, GV_SAY(state->arena, futile_toolkit));
}

void gv_windows_lacks_driver(gv_case *state) {
    gv_arena *arena = state->arena;
    gv_finding *finding =
        gv_case_error(state, GV_DRIVER_NOT_LOADED, GV_LOSES_GPU, GV_SAY(arena, windows_lacks_driver));
    state->machine_failed = true;
    gv_case_evidence(state, finding, GV_SAY(arena, windows_driver_files));
    fix_driver(state, finding);
    gv_fix_describe_machine(state, finding);
}

void gv_windows_judge_driver(gv_case *state, const gv_choice *library) {
    gv_arena *arena = state->arena;
    const char *driver = state->facts->machine.driver.version;
    bool stray = library->via != GV_VIA_SYSTEM;
    if (!library->is.version && stray)
        gv_case_doubt(state, GV_SAY(arena, driver_release_unknown, .path = library->is.path));
    if (!library->is.version || !driver || gv_equal(library->is.version, driver))
        return;
    gv_finding *finding = gv_case_error(state, GV_DRIVER_KERNEL_MISMATCH, GV_LOSES_GPU,
                                        GV_SAY(arena, windows_driver_differs, .path = library->is.path,
                                               .library = library->is.version, .driver = driver));
    finding->subject = finding->file = library->is.path;
    gv_case_evidence(state, finding, gv_say_route(arena, library));
    if (stray)
        gv_finding_act(arena, finding, GV_SAY(arena, fix_stray_driver, .path = library->is.path),
                       gv_act_unlink(state, library->is.path));
    else
        fix_driver(state, finding);
}

void gv_windows_lacks_driver_library(gv_case *state, const gv_problem *problem) {
    gv_finding *finding = gv_case_error(state, GV_DRIVER_LIBRARY_MISSING, problem->loss,
                                        GV_SAY(state->arena, windows_lacks_nvcuda));
    fix_driver(state, finding);
    gv_case_futile(state, finding, GV_SAY(state->arena, futile_download_dll));
}

static void fix_runtime(gv_case *state, gv_finding *finding) {
    const char *processor = state->facts->processor;
    const char *kind = gv_equal(processor, "i386") ? "x86" : gv_equal(processor, "aarch64") ? "arm64" : "x64";
    gv_finding_fix(state->arena, finding, GV_SAY(state->arena, fix_install_runtime),
                   gv_format(state->arena, "winget install --exact --id Microsoft.VCRedist.2015+.%s", kind));
    gv_case_futile(state, finding, GV_SAY(state->arena, futile_download_dll));
}

static gv_phrase supply_of(const gv_case *state, const char *name) {
    gv_arena *arena = state->arena;
    const char *library = gv_kb_library_key(name);
    int major = gv_kb_cuda_major_of(name) ? gv_kb_cuda_major_of(name) : state->framework->cuda.part[0];
    const char *cuda = major ? gv_decimal(arena, major) : NULL;
    if (gv_equal_blind(name, "zlibwapi.dll"))
        return GV_SAY(arena, fix_zlibwapi);
    switch (gv_kb_dll_kind(name)) {
    case GV_DLL_SYSTEM:
        return gv_starts_blind(name, "mf") ? GV_SAY(arena, fix_media_features)
                                           : GV_SAY(arena, fix_part_of_windows, .needs = name);
    case GV_DLL_DRIVER:
        return GV_SAY(arena, fix_install_windows_driver);
    case GV_DLL_DEBUG:
        return GV_SAY(arena, fix_debug_build);
    case GV_DLL_OPENMP:
        return GV_SAY(arena, fix_openmp, .needs = name);
    case GV_DLL_EARLIER:
        return GV_SAY(arena, fix_earlier_runtime,
                      .year = gv_contains(name, "100")   ? "2010"
                              : gv_contains(name, "110") ? "2012"
                                                         : "2013");
    default:
        break;
    }
    if (!library || !cuda)
        return GV_SAY(arena, fix_install_other, .needs = name);
    if (gv_glob_any("cudnn tensorrt", library))
        return GV_SAY(arena, fix_unpack_library, .library = gv_cell_text(gv_kb_library(library)->title),
                      .major = gv_decimal(arena, gv_soname_major(name) > 0 ? gv_soname_major(name) : 8),
                      .cuda = cuda);
    return GV_SAY(arena, fix_install_toolkit_on_windows, .cuda = cuda);
}

void gv_windows_fix_supply(gv_case *state, gv_finding *finding, gv_strings names) {
    bool runtime = false;
    GV_EACH (name, names) {
        if (gv_kb_dll_kind(*name) == GV_DLL_RUNTIME) {
            runtime = true;
            continue;
        }
        gv_phrase summary = supply_of(state, *name);
        bool said = false;
        GV_EACH (fix, finding->fixes)
            said = said || gv_phrase_same(state->arena, fix->summary, summary);
        if (!said)
            gv_finding_fix(state->arena, finding, summary, NULL);
    }
    if (runtime)
        fix_runtime(state, finding);
}

void gv_windows_tell_quotes(gv_case *state, gv_finding *finding, const gv_other_copy *copy) {
    gv_arena *arena = state->arena;
    gv_strings entries = gv_words(arena, gv_variable(state->facts->variables, "PATH"), ";");
    GV_EACH (entry, entries)
        if (copy && gv_contains(*entry, "\"") &&
            gv_path_same(gv_path_folder(arena, copy->is.path),
                         gv_path_tidy(arena, gv_search_path_windows(arena, *entry).at[0])))
            gv_case_evidence(state, finding, GV_SAY(arena, path_entry_quoted, .entry = *entry));
}

// Python takes forward slashes too, so only a quote needs escaping.
static const char *python_call(gv_arena *arena, const char *folder) {
    return gv_format(arena, "os.add_dll_directory('%s')",
                     gv_join(arena, gv_split(arena, folder, "'"), "\\'"));
}

void gv_windows_fix_reach(gv_case *state, gv_finding *finding, gv_strings folders) {
    gv_arena *arena = state->arena;
    const char *first = folders.at[0];
    const char *bin = gv_ends(first, "/x64") ? gv_path_folder(arena, first) : first;
    if (gv_equal(state->framework->name, "cupy") && gv_ends(bin, "/bin") &&
        !gv_contains(bin, "/site-packages/"))
        gv_finding_act(arena, finding, GV_SAY(arena, fix_cuda_path),
                       gv_act_set(state, "CUDA_PATH", gv_path_folder(arena, bin)));
    gv_strings calls = {0};
    GV_EACH (folder, folders)
        GV_PUSH(arena, calls, python_call(arena, *folder));
    gv_finding_fix(arena, finding,
                   GV_SAY(arena, fix_add_dll_directory, .framework = gv_case_name(state),
                          .calls = gv_join(arena, calls, "; ")),
                   NULL);
}

void gv_windows_runtime_too_old(gv_case *state, const gv_problem *problem, const char *needs) {
    gv_arena *arena = state->arena;
    const gv_python *python = state->facts->python;
    const char *path = problem->file.is.path;
    const char *needed_by = gv_path_name(problem->needed_by);
    gv_finding *finding = gv_case_error(
        state, GV_SYSTEM_LIBRARY_TOO_OLD, problem->symbol ? problem->loss : GV_LOSES_PROCESS,
        problem->symbol
            ? GV_SAY(arena, system_too_old, .needed_by = needed_by, .needs = needs, .path = path)
            : GV_SAY(arena, runtime_too_old, .needed_by = needed_by, .needs = needs, .path = path));
    finding->subject = finding->file = path;
    gv_case_evidence(state, finding, gv_say_route(arena, &problem->file));
    if (problem->file.via == GV_VIA_SYSTEM) {
        fix_runtime(state, finding);
        return;
    }
    if (python && python->kind == GV_PYTHON_CONDA && gv_path_within(path, python->prefix) &&
        !gv_path_within(path, python->site))
        gv_finding_act(arena, finding, GV_SAY(arena, fix_newer_cxx),
                       gv_act_conda(state, gv_one_word(arena, "vc14_runtime>=14.40"), GV_PLAINLY));
    else
        gv_finding_fix(arena, finding, GV_SAY(arena, fix_own_runtime, .path = path), NULL);
    gv_case_futile(state, finding, GV_SAY(arena, futile_runtime_alone));
}

static void check_path(gv_case *state) {
    gv_arena *arena = state->arena;
    const gv_toolkits *tools = &state->facts->toolkits;
    if (!tools->home_has_nvcc || tools->nvcc || !gv_variable(state->facts->variables, "PATH"))
        return;
    gv_finding *note =
        gv_case_note(state, GV_TOOLKIT_MISMATCH,
                     GV_SAY(arena, home_off_path, .variable = tools->home_variable, .home = tools->home));
    gv_strings folders = gv_one_word(arena, gv_path_join(arena, tools->home, "bin"));
    if (gv_version_at_least(tools->home_version, "13"))
        GV_PUSH(arena, folders, gv_path_join(arena, tools->home, "bin/x64"));
    gv_finding_act(arena, note, GV_SAY(arena, fix_home_on_path), gv_act_prepend(state, folders));
}

// The toolset 14.39 has the compiler 19.39, whose _MSC_VER is 1939.
static const char *toolset(gv_arena *arena, int number) {
    return gv_format(arena, "14.%d", number - 1900);
}

void gv_windows_judge_toolkits(gv_case *state) {
    gv_arena *arena = state->arena;
    const gv_toolkits *tools = &state->facts->toolkits;
    const char *cuda = gv_version_text(arena, tools->nvcc_version);
    check_path(state);
    if (tools->compiler && !tools->compiler_path)
        gv_finding_fix(
            arena,
            gv_case_note(state, GV_HOST_COMPILER_UNSUPPORTED, GV_SAY(arena, msvc_missing, .cuda = cuda)),
            GV_SAY(arena, fix_install_msvc), NULL);
    if (!tools->compiler_limit || tools->compiler_major <= tools->compiler_limit)
        return;
    const char *limit = toolset(arena, tools->compiler_limit);
    gv_finding *finding =
        gv_case_warning(state, GV_HOST_COMPILER_UNSUPPORTED,
                        GV_SAY(arena, compiler_too_new, .cuda = cuda, .compiler = "MSVC", .limit = limit,
                               .version = toolset(arena, tools->compiler_major)));
    finding->file = tools->compiler_path;
    // nvcc reads NVCC_CCBIN only from 12.6 on.
    if (tools->suitable_compiler && gv_version_at_least(tools->nvcc_version, "12.6"))
        gv_finding_act(arena, finding, GV_SAY(arena, fix_compiler, .compiler = "MSVC", .limit = limit),
                       gv_act_set(state, "NVCC_CCBIN", tools->suitable_compiler));
    gv_finding_fix(arena, finding, GV_SAY(arena, fix_older_toolset, .limit = limit), NULL);
    gv_case_futile(state, finding, GV_SAY(arena, futile_edit_header));
}

bool gv_windows_python_is_foreign(gv_case *state) {
    gv_arena *arena = state->arena;
    const gv_facts *facts = state->facts;
    if (!gv_on_windows(facts) || !facts->python || gv_equal(facts->processor, "x86_64"))
        return false;
    GV_EACH (problem, state->run->problems) {
        const char **built = gv_phrase_value(arena, problem->damage, "built");
        if (!built || problem->part || !gv_path_within(problem->file.is.path, state->framework->folder))
            continue;
        const char *python = facts->python->interpreter;
        gv_finding *finding = gv_case_error(
            state, GV_LIBRARY_CORRUPT, GV_LOSES_PROCESS,
            gv_equal(facts->processor, "i386")
                ? GV_SAY(arena, python_is_32_bit, .path = python)
                : GV_SAY(arena, python_is_foreign, .path = python, .processor = facts->processor));
        finding->subject = finding->file = python;
        gv_case_evidence(state, finding,
                         GV_SAY(arena, package_built_for, .path = problem->file.is.path, .built = *built));
        gv_finding_fix(arena, finding, GV_SAY(arena, fix_64_bit_python), NULL);
        gv_case_futile(state, finding, GV_SAY(arena, futile_same_python));
        return true;
    }
    return false;
}
