#include "collect/entry_point.h"

#include <string.h>

#include "base/allowance.h"
#include "base/path.h"
#include "collect/entry/follower.h"
#include "parse/shell_words.h"
#include "parse/wrappers.h"

#define CONDAS "conda mamba micromamba"
#define PROJECT_TOOLS "uv poetry pdm pipenv"
#define IDLERS "sleep tail cat true echo nvidia-smi"
#define BUILTINS                                                                                             \
    "alias break continue deactivate disown fg hash jobs kill let printf pwd shopt trap type ulimit umask "  \
    "wait"

enum { WORK_MEGABYTES = 256 };

static void note_installer(gv_entry_follower *f, const gv_entry_shell *sh, const char *name) {
    f->found.installer = name;
    f->found.always_installs = f->found.always_installs || !gv_entry_is_uncertain(sh);
}

static bool installs(const char *name, gv_strings rest) {
    bool is_installer = gv_glob_any("pip pip3* " CONDAS " " PROJECT_TOOLS, name) ||
                        (gv_starts(name, "python") && rest.count > 1 && gv_equal(rest.at[1], "pip"));
    return is_installer && !gv_strings_has(rest, "run") &&
           (gv_strings_has(rest, "install") || gv_strings_has(rest, "sync") ||
            gv_strings_has(rest, "create"));
}

static void set_arguments(gv_entry_shell *sh, gv_strings arguments) {
    sh->blind = sh->blind || gv_entry_is_uncertain(sh);
    sh->arguments = gv_entry_is_uncertain(sh) ? sh->arguments : arguments;
}

// Returns whether the command was one that changes the shell itself.
static bool run_builtin(gv_entry_follower *f, gv_entry_shell *sh, const char *name, gv_strings rest) {
    const char *first = rest.count ? rest.at[0] : NULL;
    if (gv_equal(name, "set") && gv_equal(first, "--")) {
        set_arguments(sh, gv_strings_from(rest, 1));
    } else if (gv_equal(name, "shift")) {
        set_arguments(sh, gv_strings_from(sh->arguments, gv_is_number(first) ? (size_t)gv_number(first) : 1));
    } else if (gv_equal(name, "set")) {
        if (gv_glob("[-+]*a*", first) || gv_strings_has(rest, "allexport"))
            sh->exports_all = gv_starts(first, "-");
    } else if (gv_glob_any("cd pushd", name) && first) {
        sh->lost = gv_entry_is_uncertain(sh) || !gv_word_is_known(first) || (sh->lost && *first != '/');
        sh->folder = gv_word_is_known(first) ? gv_entry_path(f, sh, first) : sh->folder;
    } else if (gv_equal(name, "popd")) {
        sh->lost = true;
    } else if (gv_equal(name, "return")) {
        sh->returned = gv_entry_is_uncertain(sh) ? GV_UNKNOWN : GV_YES;
    } else if (gv_equal(name, "exit")) {
        // One that comes before any program asks for something that `docker run` is to give.
        sh->ended = !gv_entry_is_uncertain(sh) && f->found.starts.count;
    } else if (gv_equal(name, "eval")) {
        const char *text = gv_join(f->context->arena, rest, " ");
        if (gv_word_is_known(text))
            gv_entry_run_text(f, sh, text, name);
    } else if (gv_glob_any("source .", name) && first) {
        gv_entry_source(f, sh, rest);
    } else if (gv_glob_any(CONDAS, name) && gv_equal(first, "activate")) {
        gv_entry_activate_named(f, sh, rest.count > 1 ? rest.at[1] : "base");
    } else {
        return gv_entry_run_setter(f, sh, name, rest);
    }
    return true;
}

// `conda run`, `uv run` and their kin. Returns the command that they run.
static gv_strings enter_environment(gv_entry_follower *f, gv_entry_shell *sh, const char *name,
                                    gv_strings rest) {
    static const char valued[] =
        "-n --name -p --prefix --cwd --extra --group --with --project --directory --python";
    gv_strings command = gv_past_options(rest, valued);
    for (size_t i = 0; gv_glob_any(CONDAS, name) && i + 1 + command.count < rest.count; i++)
        if (gv_glob_any("-n --name -p --prefix", rest.at[i]))
            gv_entry_activate_named(f, sh, rest.at[i + 1]);
    const char *named =
        gv_equal(name, "uv") ? gv_variable_filled(sh->variables, "UV_PROJECT_ENVIRONMENT") : NULL;
    const char *own = gv_entry_path(f, sh, named ? named : ".venv");
    if (!gv_glob_any(CONDAS, name) && gv_vfs_exists(f->context->vfs, gv_context_path(f->context, own, "bin")))
        gv_entry_activate(f, sh, own);
    else if (gv_equal(name, "uv"))
        f->found.installer = name; // it makes the environment that it lacks
    if (!command.count || !gv_ends(command.at[0], ".py"))
        return command;
    gv_strings words = gv_words(f->context->arena, "python", " ");
    GV_PUSH(f->context->arena, words, command.at[0]);
    return words;
}

static gv_start start_of(gv_entry_follower *f, const gv_entry_shell *sh, const char *command,
                         gv_launch launch) {
    gv_entry_adopt(f, sh);
    gv_start start = {command, launch, f->context->variables, sh->folder,
                      gv_entry_is_uncertain(sh) || f->may_have_ended};
    GV_EACH (setting, launch.settings)
        GV_PUSH(f->context->arena, start.variables.entries, *setting);
    start.devices_unsure = gv_strings_has(sh->exported, GV_ENTRY_DEVICES) &&
                           gv_variable(sh->variables, GV_ENTRY_DEVICES) &&
                           !gv_variable(start.variables, GV_ENTRY_DEVICES);
    return start;
}

// The system's tools are only a script's preparations. Returns whether it was a script, which was followed.
static bool start(gv_entry_follower *f, gv_entry_shell *sh, const char *program, gv_strings words,
                  bool replaces) {
    gv_context *context = f->context;
    gv_launch launch = gv_recognise_launch(context, program, words);
    f->last_absent = NULL;
    if (!launch.interpreter && !replaces && gv_glob_any("/bin/* /sbin/* /usr/bin/* /usr/sbin/*", program)) {
        f->last_tool = start_of(f, sh, NULL, (gv_launch){0});
        return false;
    }
    if (!launch.interpreter && !launch.binary &&
        gv_entry_run_script(f, sh, program, gv_strings_from(words, 1)))
        return true;
    if (gv_bytes_start_with(gv_vfs_head(context->vfs, program, 2), "#!"))
        gv_entry_check_line_ends(f, sh, program);
    if (launch.module)
        launch.script = gv_module_source(context, launch.module);
    if (launch.script)
        launch.script = gv_entry_path(f, sh, launch.script);
    else if (launch.given && gv_entry_needs(sh, launch.given) && !gv_vfs_exists(context->vfs, launch.given))
        f->found.absent = gv_entry_path(f, sh, launch.given);
    gv_start started = start_of(f, sh, words.at[0], launch);
    GV_PUSH(context->arena, f->found.starts, started);
    return false;
}

static void run_program(gv_entry_follower *f, gv_entry_shell *sh, gv_strings words, bool replaces) {
    const char *word = words.at[0];
    gv_entry_adopt(f, sh);
    const char *program = strchr(word, '/') ? gv_entry_path(f, sh, word) : gv_context_which(f->context, word);
    if (program && gv_vfs_exists(f->context->vfs, program)) {
        if (start(f, sh, program, words, replaces))
            return;
    } else if (!gv_word_is_known(word)) {
        f->found.unfollowed = replaces ? f->context->container->command.at[0] : f->found.unfollowed;
        f->last_tool = start_of(f, sh, f->context->container->command.at[0], (gv_launch){0});
    } else if (!gv_entry_is_uncertain(sh) && (replaces || gv_starts(gv_path_name(word), "python"))) {
        f->found.absent = word;
    } else if (gv_entry_needs(sh, word)) {
        f->last_absent = word;
    }
    gv_entry_run_words(f, sh, gv_command_among(gv_strings_from(words, 1)), replaces);
}

static void apply_env_options(gv_entry_follower *f, gv_entry_shell *sh, gv_strings options) {
    for (size_t i = 0; i < options.count; i++) {
        const char *next = i + 1 < options.count ? options.at[i + 1] : NULL;
        if (gv_glob_any("-i - --ignore-environment", options.at[i])) {
            gv_strings names = sh->exported;
            f->found.assigned = gv_words(f->context->arena, GV_ENTRY_WATCHED, " ");
            GV_EACH (name, names)
                gv_entry_unset(f, sh, *name);
            gv_entry_set(f, sh, "PATH", "/bin:/usr/bin", true); // where execvp then looks
        } else if (next && gv_glob_any("-u --unset", options.at[i])) {
            gv_entry_unset(f, sh, next);
        } else if (next && gv_glob_any("-C --chdir", options.at[i])) {
            sh->folder = gv_entry_path(f, sh, next);
        }
    }
}

gv_truth gv_entry_run_words(gv_entry_follower *f, gv_entry_shell *outer, gv_strings words, bool replaces) {
    gv_entry_shell sh = *outer;
    // What is set for one command is as certain as that command.
    sh.uncertain = false;
    sh.returned = GV_NO;
    bool has_own_variables = words.count && gv_is_assignment(words.at[0]);
    for (; words.count && gv_is_assignment(words.at[0]); words = gv_strings_from(words, 1))
        gv_entry_assign(f, &sh, words.at[0], true);
    sh.uncertain = gv_entry_is_uncertain(outer);
    if (!words.count || !gv_entry_step(f))
        return GV_UNKNOWN;
    const char *name = gv_path_name(words.at[0]);
    gv_strings rest = gv_strings_from(words, 1);
    gv_strings command = {0};
    const gv_sh *body = gv_entry_function(outer, words.at[0]);
    if (body && !gv_glob_any(CONDAS, name))
        return gv_entry_call(f, has_own_variables ? &sh : outer, body, rest);
    if (gv_glob_any("true : false", name))
        return gv_equal(name, "false") ? GV_NO : GV_YES;
    if (sh.is_dash && gv_equal(words.at[0], "source")) {
        if (rest.count && !sh.uncertain && !sh.tolerant)
            f->found.obstacle = GV_SAY(f->context->arena, entry_source_in_dash,
                                       .path = gv_word_shown(f->context->arena, rest.at[0]));
        return GV_NO;
    }
    if (run_builtin(f, outer, words.at[0], rest) || gv_glob_any(IDLERS " " BUILTINS, name) ||
        (gv_equal(name, "command") && rest.count && gv_glob("-[vV]", rest.at[0])) ||
        ++sh.depth > GV_ENTRY_DEPTH_LIMIT)
        return GV_UNKNOWN;
    if (gv_unwrap(words, &command)) {
        bool execs = gv_equal(name, "exec") && command.count;
        if (gv_equal(name, "env"))
            apply_env_options(f, &sh, (gv_strings){rest.at, rest.count - command.count});
        gv_entry_run_words(f, &sh, command, replaces || execs);
        outer->ended = execs && !sh.uncertain;
        f->may_have_ended = f->may_have_ended || (execs && sh.uncertain);
    } else if (installs(name, rest)) {
        note_installer(f, &sh, name);
    } else if (gv_glob_any(CONDAS " " PROJECT_TOOLS, name) && rest.count && gv_equal(rest.at[0], "run")) {
        gv_entry_run_words(f, &sh, enter_environment(f, &sh, name, gv_strings_from(rest, 1)), replaces);
    } else if (gv_glob_any(GV_ENTRY_SHELLS, name)) {
        gv_entry_run_shell(f, &sh, words);
    } else {
        run_program(f, &sh, words, replaces);
    }
    return GV_UNKNOWN;
}

static gv_entry_point follow(const gv_context *image, gv_strings environments, gv_variables settled,
                             bool blind) {
    gv_start plain = {.variables = image->variables, .working_folder = image->vfs->working_folder};
    gv_entry_follower f = {gv_context_like(image, image->variables), environments, settled,
                           .last_tool = plain};
    gv_entry_shell sh = {image->variables, .folder = image->vfs->working_folder, .blind = blind,
                         .returned = GV_NO};
    GV_EACH (entry, image->variables.entries)
        gv_strings_add(image->arena, &sh.exported, gv_copy_until(image->arena, *entry, "="));
    gv_allowance allowance = gv_allowance_begin(image->arena, WORK_MEGABYTES);
    gv_entry_run_words(&f, &sh, image->container->command, true);
    bool gave_up = gv_allowance_end(allowance) || f.steps > GV_ENTRY_STEP_LIMIT;
    f.found.absent = f.found.absent ? f.found.absent : f.last_absent;
    if (gave_up)
        f.found =
            (gv_entry_point){.unfollowed = image->container->command.at[0], .unsure = "LD_LIBRARY_PATH"};
    if (!f.found.starts.count)
        GV_PUSH(image->arena, f.found.starts, gave_up ? plain : f.last_tool);
    return f.found;
}

// A script that starts nothing with the image's variables waits for others from `docker run`.
gv_entry_point gv_follow_entry_point(const gv_context *image, gv_strings environments, gv_variables settled) {
    gv_entry_point found = follow(image, environments, settled, false);
    if (found.starts.at[0].command || found.absent || found.unfollowed || found.obstacle.message)
        return found;
    gv_entry_point possible = follow(image, environments, settled, true);
    return possible.starts.at[0].command ? possible : found;
}
