#include "rules/commands.h"

#include <string.h>

#include "base/path.h"
#include "base/shell.h"
#include "kb/frameworks.h"

gv_strings gv_one_word(gv_arena *arena, const char *word) {
    gv_strings words = {0};
    GV_PUSH(arena, words, word);
    return words;
}

static gv_shell shell_of(const gv_facts *facts) {
    return gv_on_windows(facts) ? GV_SHELL_POWERSHELL : GV_SHELL_POSIX;
}

const char *gv_command_word(gv_arena *arena, const gv_facts *facts, const char *text) {
    return gv_shell_quote(arena, shell_of(facts), gv_path_native(arena, text));
}

static void add_words(gv_arena *arena, gv_strings *words, gv_strings more) {
    GV_EACH (word, more)
        GV_PUSH(arena, *words, *word);
}

// An environment that uv made has no pip, unless it was asked for. uv also serves any other venv without one.
static bool uses_uv(const gv_python *python) {
    return python && (python->kind == GV_PYTHON_UV || python->kind == GV_PYTHON_VENV) &&
           !gv_python_distribution(python, "pip");
}

static gv_strings pip(const gv_case *state, const char *verb) {
    gv_arena *arena = state->arena;
    const gv_python *python = state->facts->python;
    bool uv = uses_uv(python);
    gv_strings words =
        gv_words(arena, gv_format(arena, uv ? "uv pip %s --python python" : "python -m pip %s", verb), " ");
    words.at[uv ? words.count - 1 : 0] = python ? gv_path_native(arena, python->interpreter)
                                         : gv_on_windows(state->facts) ? "python"
                                                                       : "python3";
    return words;
}

const char *gv_command_ensurepip(gv_arena *arena, const gv_facts *facts) {
    gv_strings words = gv_words(arena, "python -m ensurepip", " ");
    words.at[0] = gv_path_native(arena, facts->python->interpreter);
    return gv_shell_command(arena, shell_of(facts), words);
}

static gv_action with_packages(const gv_case *state, gv_action action) {
    gv_arena *arena = state->arena;
    add_words(arena, &action.words, action.items);
    const char *source = gv_index_is_page(action.options.index) ? "--find-links" : "--index-url";
    const char *switches[] = {action.options.upgrade && !action.by_conda ? "--upgrade" : NULL,
                              action.options.force ? "--force-reinstall" : NULL,
                              action.options.no_deps && !action.by_conda ? "--no-deps" : NULL,
                              action.options.index ? source : NULL, action.options.index};
    for (size_t i = 0; i < GV_COUNT(switches); i++)
        if (switches[i])
            GV_PUSH(arena, action.words, switches[i]);
    action.command = gv_shell_command(arena, shell_of(state->facts), action.words);
    return action;
}

gv_action gv_act_install(const gv_case *state, gv_strings requirements, gv_install_options options) {
    return with_packages(state, (gv_action){GV_ACT_INSTALL, .items = requirements,
                                            .words = pip(state, "install"), .options = options});
}

gv_action gv_act_uninstall(const gv_case *state, gv_strings requirements) {
    gv_action action = {GV_ACT_UNINSTALL,
                        .words = pip(state, uses_uv(state->facts->python) ? "uninstall" : "uninstall -y")};
    GV_EACH (requirement, requirements)
        gv_strings_add(state->arena, &action.items, gv_copy_until(state->arena, *requirement, "="));
    // A package in the user's or the system's folder serves other environments too.
    GV_EACH (name, action.items) {
        const gv_distribution *installed = gv_python_distribution(state->facts->python, *name);
        if (installed && !gv_path_within(installed->site, state->facts->python->prefix))
            action.kind = GV_ACT_MANUAL;
    }
    return with_packages(state, action);
}

// A reinstall touches only the packages that it names, and conda-forge keeps the files of some in another:
// those of cudnn in libcudnn, and those of cuda-cudart in cuda-cudart_linux-64.
static gv_strings with_split_packages(const gv_case *state, gv_strings specifications) {
    gv_arena *arena = state->arena;
    gv_strings all = {0};
    GV_EACH (specification, specifications) {
        gv_strings_add(arena, &all, *specification);
        const char *name = gv_copy_until(arena, *specification, "=<>");
        const char *versions = *specification + strlen(name);
        const char *holders = gv_format(arena, "lib%s-%d.* %s_[lw]in*-*", name,
                                        gv_number(versions + strspn(versions, "=>")), name);
        GV_EACH (record, state->facts->python->conda_records) {
            if (!gv_glob_any(holders, gv_path_name(*record)))
                continue;
            gv_strings words = gv_split(arena, gv_path_name(*record), "-");
            words.count -= 2; // the version and the build
            gv_strings_add(arena, &all, gv_format(arena, "%s%s", gv_join(arena, words, "-"), versions));
        }
    }
    return all;
}

gv_action gv_act_conda(const gv_case *state, gv_strings specifications, gv_install_options options) {
    enum { PREFIX = 3 };
    specifications = with_split_packages(state, specifications);
    gv_strings words = gv_words(state->arena,
                                options.upgrade ? "conda update -p prefix -c conda-forge"
                                                : "conda install -p prefix -c conda-forge",
                                " ");
    words.at[PREFIX] = gv_path_native(state->arena, state->facts->python->prefix);
    return with_packages(state, (gv_action){GV_ACT_INSTALL, .items = specifications, .words = words,
                                            .by_conda = true, .options = options});
}

// A torch from its maker's index has a version like 2.8.0+cu126, which the default index does not have.
static const char *own_index(const gv_case *state, const char *owner) {
    const char *tag = gv_after(owner, "+cu");
    if (gv_starts(owner, "torch") && gv_is_number(tag))
        return gv_format(state->arena, "https://download.pytorch.org/whl/cu%s", tag);
    const gv_framework *framework = state->framework;
    GV_ROWS (row, builds)
        if (framework && row->index && gv_cell_is(row->framework, framework->name) &&
            !gv_equal(framework->name, "torch") &&
            gv_equal(owner, gv_format(state->arena, "%s==%s", framework->distribution,
                                      gv_cell_text(row->version))) &&
            gv_cell_is(row->platform, gv_kb_platform(framework->for_windows)) &&
            gv_kb_same_cuda(framework->name, gv_cell_version(row->cuda), framework->cuda))
            return gv_cell_text(row->index);
    return NULL;
}

gv_action gv_act_reinstall(const gv_case *state, const char *owner) {
    gv_strings words = gv_one_word(state->arena, owner);
    gv_install_options options = GV_AGAIN;
    if (!gv_contains(owner, "=="))
        return gv_act_conda(state, words, options);
    options.index = own_index(state, owner);
    return gv_act_install(state, words, options);
}

gv_action gv_act_set(const gv_case *state, const char *variable, const char *value) {
    value = gv_path_native(state->arena, value);
    return (gv_action){GV_ACT_SET,
                       gv_shell_set(state->arena, shell_of(state->facts), variable, *value ? value : NULL),
                       variable, value};
}

gv_action gv_act_prepend(const gv_case *state, gv_strings folders) {
    bool windows = gv_on_windows(state->facts);
    const char *variable = windows ? "PATH" : "LD_LIBRARY_PATH";
    gv_strings written = {0};
    GV_EACH (folder, folders)
        GV_PUSH(state->arena, written, gv_path_native(state->arena, *folder));
    return (gv_action){GV_ACT_PREPEND,
                       gv_shell_prepend(state->arena, shell_of(state->facts), windows, variable, written),
                       variable, .items = folders};
}

// PATH is long and is the whole machine's, so its command names only what changes.
gv_action gv_act_library_path(const gv_case *state, const gv_run *trial) {
    gv_arena *arena = state->arena;
    if (!gv_on_windows(state->facts))
        return gv_act_set(state, "LD_LIBRARY_PATH", trial->library_path);
    gv_strings steps = {0};
    GV_EACH (entry, trial->removed)
        GV_PUSH(arena, steps,
                gv_format(arena, "$env:PATH = ($env:PATH.Split(';') -ne %s) -join ';'",
                          gv_powershell_string(arena, *entry)));
    if (trial->added.count)
        GV_PUSH(arena, steps, gv_act_prepend(state, trial->added).command);
    return (gv_action){GV_ACT_SET, gv_join(arena, steps, "; "), "PATH", trial->library_path};
}

static gv_action on_file(const gv_case *state, gv_action action, const char *command) {
    const gv_python *python = state->facts->python;
    bool own = python && python->kind != GV_PYTHON_SYSTEM && gv_path_within(action.name, python->prefix);
    action.kind = own ? action.kind : GV_ACT_MANUAL;
    bool plain = own || gv_on_windows(state->facts) || gv_starts(action.name, "/home/");
    action.command = gv_format(state->arena, "%s%s %s", plain ? "" : "sudo ", command,
                               gv_command_word(state->arena, state->facts, action.name));
    return action;
}

gv_action gv_act_link(const gv_case *state, const char *target, const char *path) {
    return on_file(state, (gv_action){GV_ACT_LINK, .name = path, .value = target},
                   gv_format(state->arena, "ln -sf %s", gv_shell_word(state->arena, target)));
}

gv_action gv_act_unlink(const gv_case *state, const char *path) {
    return on_file(state, (gv_action){GV_ACT_UNLINK, .name = path},
                   gv_on_windows(state->facts) ? "Remove-Item -LiteralPath" : "rm");
}

const char *gv_command_system(const gv_case *state, const char *apt_package, const char *dnf_package) {
    const char *distribution = state->facts->machine.distribution;
    if (gv_on_windows(state->facts))
        return NULL;
    if (gv_glob_any("rhel centos rocky almalinux fedora amzn ol", distribution))
        return dnf_package
                   ? gv_format(state->arena, "sudo dnf install %s", gv_shell_word(state->arena, dnf_package))
                   : NULL;
    bool apt = !distribution || gv_glob_any("debian ubuntu linuxmint pop", distribution);
    return apt && apt_package
               ? gv_format(state->arena, "sudo apt-get install %s", gv_shell_word(state->arena, apt_package))
               : NULL;
}

void gv_fix_describe_machine(gv_case *state, gv_finding *finding) {
    gv_arena *arena = state->arena;
    const gv_facts *facts = state->facts;
    const char *given[][2] = {{"", facts->target}, {"--root ", facts->root}, {"--import ", facts->imports}};
    const char *command = "gpuvet check";
    for (size_t i = 0; i < GV_COUNT(given); i++)
        if (given[i][1])
            command =
                gv_format(arena, "%s %s%s", command, given[i][0], gv_command_word(arena, facts, given[i][1]));
    gv_finding_fix(arena, finding, GV_SAY(arena, fix_describe_machine),
                   gv_format(arena, "%s --driver 580 --gpu 'RTX 4090'", command));
}
