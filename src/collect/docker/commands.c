// What each command of a RUN does to the image. One that is not named here changes nothing that matters.
#include <string.h>

#include "base/path.h"
#include "collect/docker/stage.h"
#include "parse/wrappers.h"

#define NVIDIA_FILES "*cudnn* *cuda* *nvinfer* *tensorrt* *cublas* *nccl* *nvidia*"

// Scripts that install a tool, and no package of Python's or library of NVIDIA's.
#define TOOL_SCRIPTS                                                                                         \
    "*astral.sh/* *rustup* *nodesource* *nvm.sh* *nvm-sh* *micro.mamba* *git-lfs* *bun.sh* *pyenv*"

static gv_truth opaque(gv_docker_shell *shell, gv_word_list words) {
    if (!shell->starting)
        gv_docker_cannot_follow(shell, words);
    return GV_YES;
}

static const char *line_of(gv_docker_shell *shell, gv_word_list words) {
    return gv_lower(shell->arena, gv_join(shell->arena, gv_word_texts(shell->arena, words), " "));
}

static gv_truth succeed(gv_docker_shell *shell, gv_word_list words) {
    (void)shell;
    return gv_equal(words.at[0].text, "false") ? GV_NO : GV_YES;
}

static gv_truth ask(gv_docker_shell *shell, gv_word_list words) {
    (void)shell;
    (void)words;
    return GV_UNKNOWN;
}

static gv_truth leave(gv_docker_shell *shell, gv_word_list words) {
    (void)words;
    shell->exited = true;
    return GV_YES;
}

static gv_truth change_folder(gv_docker_shell *shell, gv_word_list words) {
    bool returns = words.count < 2 || gv_equal(words.at[1].text, "-");
    shell->folder =
        gv_docker_path(shell->arena, shell->folder, returns ? shell->stage->folder : words.at[1].text);
    gv_docker_set(shell, "PWD", shell->folder);
    return GV_YES;
}

static gv_truth declare(gv_docker_shell *shell, gv_word_list words) {
    gv_word_list names = gv_words_after(words, 1);
    GV_EACH (name, names)
        if (gv_contains(name->text, "=") || gv_equal(words.at[0].text, "unset"))
            gv_docker_set(shell, gv_copy_until(shell->arena, name->text, "="), gv_after(name->text, "="));
    return GV_YES;
}

// Such as `sudo -E`, `env A=1` or `tini --`, before the command itself.
static gv_truth wrap(gv_docker_shell *shell, gv_word_list words) {
    gv_docker_shell inner = *shell;
    gv_strings texts = gv_word_texts(shell->arena, words);
    gv_strings command;
    if (gv_equal(gv_word_at(words, 1), "-v"))
        return GV_UNKNOWN;
    if (!gv_unwrap(texts, &command))
        command = gv_past_options(gv_strings_from(texts, 1), "-u -g --user --group");
    for (; command.count && gv_is_assignment(command.at[0]); command = gv_strings_from(command, 1))
        gv_docker_set(&inner, gv_copy_until(shell->arena, command.at[0], "="), gv_after(command.at[0], "="));
    return command.count ? gv_docker_run(&inner, gv_words_after(words, words.count - command.count)) : GV_YES;
}

static gv_truth read_profile(gv_docker_shell *shell) {
    GV_EACH (line, shell->stage->profile)
        gv_docker_run_text(shell, (gv_word){*line, shell->line});
    return GV_YES;
}

// The installers of Miniconda and its kin make a base environment, of a Python that their name may tell.
static bool installs_conda(gv_docker_shell *shell, gv_word_list words) {
    gv_arguments arguments = gv_arguments_parse(shell->arena, words, "-p");
    const char *line = line_of(shell, words);
    if (!gv_glob_any("*conda* *forge*", line) || !gv_arguments_have(&arguments, "-b"))
        return false;
    const char *prefix = gv_arguments_last(&arguments, "-p");
    int minor = gv_number(gv_after(line, "-py3"));
    shell->stage->conda = prefix ? gv_docker_path(shell->arena, shell->folder, prefix)
                                 : gv_path_join(shell->arena, shell->stage->home,
                                                gv_contains(line, "forge") ? "miniforge3" : "miniconda3");
    if (gv_contains(line, "forge"))
        GV_PUSH(shell->arena, shell->stage->channels, "conda-forge");
    gv_docker_environment(
        shell->stage, (gv_environment){shell->stage->conda, GV_PYTHON_CONDA, {{3, minor}, minor ? 2 : 0}});
    return true;
}

static gv_truth run_script(gv_docker_shell *shell, gv_word_list words) {
    if (shell->starting)
        gv_docker_start_script(shell, words);
    else if (!installs_conda(shell, words) && !gv_glob_any(TOOL_SCRIPTS, line_of(shell, words)))
        gv_docker_cannot_follow(shell, words);
    return GV_YES;
}

// Debian's and Ubuntu's sh is dash. A Dockerfile that speaks of either may have put bash in its place.
static bool is_dash(const gv_docker_stage *stage, const char *program) {
    const char *text = gv_vfs_text(stage->build->context->vfs, stage->build->file);
    return gv_equal(gv_path_name(program), "sh") && gv_glob_any("debian ubuntu", stage->base.distribution) &&
           text && !gv_glob_any("*dash* *bash?/bin/sh* *bash?/usr/bin/sh* *bash?sh*", text);
}

static gv_truth run_shell(gv_docker_shell *shell, gv_word_list words) {
    gv_docker_shell inner = *shell;
    inner.is_dash =
        gv_contains(gv_word_at(words, words.count - 1), "source") && is_dash(shell->stage, words.at[0].text);
    bool given = false;
    size_t at = 1;
    for (; gv_starts(gv_word_at(words, at), "-"); at++) {
        const char *option = words.at[at].text;
        bool letters = option[1] != '-';
        given = given || (letters && strchr(option, 'c'));
        if (gv_equal(option, "--login") || (letters && strpbrk(option, "li")))
            read_profile(&inner);
        at += letters && gv_ends(option, "o");
    }
    if (at >= words.count)
        return GV_YES;
    return given ? gv_docker_run_text(&inner, words.at[at]) : run_script(&inner, gv_words_after(words, at));
}

static gv_truth source(gv_docker_shell *shell, gv_word_list words) {
    const char *file = gv_word_at(words, 1);
    if (file && shell->is_dash && !shell->uncertain && gv_equal(words.at[0].text, "source"))
        gv_docker_gap(shell, GV_SAY(shell->arena, docker_source_in_dash,
                                    .path = gv_quoted(shell->arena, gv_word_shown(shell->arena, file))));
    if (!file ||
        gv_glob_any("*/conda.sh */mamba.sh */os-release */.cargo/env */.local/bin/env */nvm.sh", file))
        return GV_YES;
    if (gv_glob_any("*bashrc *profile", file))
        return read_profile(shell);
    if (!gv_equal(gv_path_name(file), "activate"))
        return run_script(shell, gv_words_after(words, 1));
    if (words.count > 2)
        return gv_docker_conda(shell,
                               gv_shell_split(shell->arena,
                                              gv_format(shell->arena, "conda activate %s", words.at[2].text),
                                              shell->line));
    gv_docker_activate(shell,
                       gv_docker_path(shell->arena, shell->folder, gv_format(shell->arena, "%s/../..", file)),
                       "VIRTUAL_ENV");
    return GV_YES;
}

static gv_truth echo(gv_docker_shell *shell, gv_word_list words) {
    gv_arena *arena = shell->arena;
    const char *text = gv_join(arena, gv_word_texts(arena, gv_words_after(words, 1)), " ");
    if (gv_glob_any("*bashrc *profile */profile.d/*", shell->output) &&
        gv_glob_any("*activate* export?*PATH=*", text) && !gv_contains(text, "bashrc"))
        GV_PUSH(arena, shell->stage->profile, text);
    // The folder is the loader's once ldconfig has run, as it is bound to.
    if (gv_starts(shell->output, "/etc/ld.so.conf"))
        GV_PUSH(arena, shell->stage->image.loader_folders, text);
    return GV_YES;
}

static void add_link(gv_docker_shell *shell, const char *target, const char *link) {
    gv_docker_stage *stage = shell->stage;
    const char *path = gv_docker_path(shell->arena, shell->folder, link);
    if (gv_glob_any("*/lib */lib64 */bin */*-gnu", path) || gv_ends(link, "/") || gv_equal(link, "."))
        path = gv_path_join(shell->arena, path, gv_path_name(target));
    if (gv_glob_any("python* pip*", gv_path_name(path)))
        stage->programs = gv_variables_with(shell->arena, stage->programs, gv_path_name(path), target);
    else if (gv_glob("lib*.so*", gv_path_name(path)))
        GV_PUSH(shell->arena, stage->image.links, path);
    else if (gv_glob_any(NVIDIA_FILES, target))
        stage->image.path_unknown = true;
}

static gv_truth link(gv_docker_shell *shell, gv_word_list words) {
    gv_word_list paths = gv_arguments_parse(shell->arena, words, "").operands;
    for (size_t i = 0; i + 1 < paths.count; i++)
        add_link(shell, paths.at[i].text, paths.at[paths.count - 1].text);
    return GV_YES;
}

static gv_truth choose_alternative(gv_docker_shell *shell, gv_word_list words) {
    if (gv_equal(gv_word_at(words, 1), "--install") && words.count > 4)
        add_link(shell, words.at[4].text, words.at[2].text);
    return GV_YES;
}

static gv_truth install_system(gv_docker_shell *shell, gv_word_list words) {
    gv_docker_stage *stage = shell->stage;
    gv_arguments arguments = gv_arguments_parse(shell->arena, words, "-o -t --setopt --enablerepo");
    gv_word_list packages = gv_words_after(arguments.operands, 1);
    bool removes = gv_glob_any("remove purge erase", gv_word_at(arguments.operands, 0));
    if (!removes && !gv_equal(gv_word_at(arguments.operands, 0), "install"))
        return GV_YES;
    bool unknown = false;
    GV_EACH (package, packages) {
        gv_system_content content = gv_kb_system_content(shell->arena, package->text, &stage->base);
        unknown = unknown || content.unknown || (content.libraries.count && (removes || shell->uncertain)) ||
                  (!gv_word_is_known(package->text) && gv_glob_any(NVIDIA_FILES, package->text));
        if (removes)
            continue;
        GV_EACH (library, content.libraries)
            gv_shipped_add(shell->arena, &stage->image.libraries, *library);
        stage->has_nvcc = stage->has_nvcc || content.has_nvcc;
        if (gv_starts(package->text, "python3"))
            GV_PUSH(shell->arena, stage->pythons, package->text);
    }
    return unknown ? opaque(shell, words) : GV_YES;
}

static gv_truth unpack(gv_docker_shell *shell, gv_word_list words) {
    const char *line = line_of(shell, words);
    return gv_glob_any(NVIDIA_FILES, line) && !gv_contains(line, "keyring") ? opaque(shell, words) : GV_YES;
}

static gv_truth copy(gv_docker_shell *shell, gv_word_list words) {
    gv_word_list paths = gv_arguments_parse(shell->arena, words, "").operands;
    const char *target = gv_word_at(paths, paths.count - 1);
    for (size_t i = 0; i + 1 < paths.count; i++)
        gv_docker_copy(shell->stage, shell->stage,
                       gv_docker_path(shell->arena, shell->folder, paths.at[i].text),
                       gv_docker_path(shell->arena, shell->folder, target),
                       paths.count > 2 || gv_ends(target, "/") || gv_equal(target, "."));
    if (gv_glob_any("*libcu* *libnv* *nvidia/*lib*", line_of(shell, words)))
        shell->stage->image.path_unknown = true;
    return GV_YES;
}

// What is edited, downloaded or cloned is no longer what the context holds.
static gv_truth rewrite(gv_docker_shell *shell, gv_word_list words) {
    gv_arguments arguments = gv_arguments_parse(shell->arena, words, "-e -f --expression");
    if (gv_equal(words.at[0].text, "sed") && !gv_arguments_have(&arguments, "-i --in-place"))
        return GV_YES;
    GV_EACH (path, arguments.operands)
        if (gv_docker_find(shell->stage, gv_docker_path(shell->arena, shell->folder, path->text)))
            gv_docker_make(shell, path->text, (gv_installations){0});
    return GV_YES;
}

static gv_truth pip(gv_docker_shell *shell, gv_word_list words) {
    gv_docker_pip(shell, words.at[0].text, words);
    return GV_YES;
}

// They install whatever they are fed.
static gv_truth feed(gv_docker_shell *shell, gv_word_list words) {
    return gv_glob_any("*pip*install* *conda*install* *uv?add*", line_of(shell, words)) ? opaque(shell, words)
                                                                                        : GV_YES;
}

static gv_truth other_installer(gv_docker_shell *shell, gv_word_list words) {
    return gv_glob_any("install sync add", gv_word_at(words, 1)) ? opaque(shell, words) : GV_YES;
}

static gv_truth run_program(gv_docker_shell *shell, gv_word_list words) {
    const struct {
        const char *names;
        gv_truth (*run)(gv_docker_shell *, gv_word_list);
    } commands[] = {
        {"true false :", succeed},
        {"[[] [[][[] test", gv_docker_test},
        {"grep which type hash id getent diff cmp nvidia-smi", ask},
        {"exit", leave},
        {"cd pushd popd", change_folder},
        {"export local declare readonly unset", declare},
        {"sudo _entrypoint.sh", wrap},
        {"sh bash dash zsh", run_shell},
        {"source .", source},
        {"echo", echo},
        {"ln", link},
        {"update-alternatives alternatives", choose_alternative},
        {"apt apt-get aptitude dnf yum microdnf zypper", install_system},
        {"dpkg rpm tar unzip", unpack},
        {"cp mv", copy},
        {"sed tee", rewrite},
        {"pip pip[0-9]*", pip},
        {"python python[0-9] python[0-9].*[0-9] virtualenv", gv_docker_run_python},
        {"uv", gv_docker_uv},
        {"poetry", gv_docker_poetry},
        {"conda mamba micromamba", gv_docker_conda},
        {"xargs eval find", feed},
        {"pipenv pdm pixi rye hatch mim spack pip-sync", other_installer},
        {"make *" GV_UNKNOWN_PART "*", opaque},
        {"*.sh *.bash *.run", run_script},
    };
    const char *program = words.at[0].text;
    if (gv_unwrap(gv_word_texts(shell->arena, words), &(gv_strings){0}))
        return wrap(shell, words);
    for (size_t i = 0; i < GV_COUNT(commands); i++)
        if (gv_glob_any(commands[i].names, gv_path_name(program)))
            return commands[i].run(shell, words);
    if (shell->starting && gv_ends(program, ".py"))
        gv_docker_start_python(shell, program, NULL);
    else if (gv_starts(program, "./") ||
             gv_docker_find(shell->stage, gv_docker_path(shell->arena, shell->folder, program)))
        return strchr(program, '/') ? run_script(shell, words) : GV_YES;
    else if (shell->starting)
        gv_docker_start_python(shell, NULL, NULL);
    return GV_YES;
}

// Wrappers such as `sudo` and `conda run` lead back here.
gv_truth gv_docker_run(gv_docker_shell *shell, gv_word_list words) {
    shell->depth++;
    gv_truth result = gv_docker_may_go_on(shell) ? run_program(shell, words) : GV_YES;
    shell->depth--;
    return result;
}
