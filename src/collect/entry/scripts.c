// The shells that a start command opens, and the files that they read.
#include <string.h>

#include "base/path.h"
#include "collect/entry/follower.h"
#include "parse/shell_words.h"
#include "parse/wrappers.h"

enum { SCRIPT_LIMIT = 1 << 18, LONGEST_FIRST_LINE = 256 };

bool gv_entry_needs(const gv_entry_shell *sh, const char *word) {
    return !gv_entry_is_uncertain(sh) && !sh->tolerant && gv_word_is_known(word) &&
           (*word == '/' || !sh->lost);
}

void gv_entry_check_line_ends(gv_entry_follower *f, const gv_entry_shell *sh, const char *path) {
    gv_bytes head = gv_vfs_head(f->context->vfs, path, LONGEST_FIRST_LINE);
    const uint8_t *end = head.size ? memchr(head.data, '\n', head.size) : NULL;
    if (end && end > head.data && end[-1] == '\r' && gv_entry_needs(sh, path))
        f->found.obstacle = GV_SAY(f->context->arena, entry_line_ends, .path = path);
}

void gv_entry_run_text(gv_entry_follower *f, gv_entry_shell *sh, const char *text, const char *name) {
    const gv_sh *tree = text && strlen(text) < SCRIPT_LIMIT && sh->depth < GV_ENTRY_DEPTH_LIMIT
                            ? gv_shell_script_parse(f->context->arena, text, 1)
                            : NULL;
    sh->depth++;
    if (tree) {
        gv_entry_run_body(f, sh, tree);
    } else {
        sh->blind = true;
        f->found.unfollowed = name;
        if (gv_contains(text, "LD_LIBRARY_PATH="))
            gv_entry_set(f, sh, "LD_LIBRARY_PATH", GV_UNKNOWN_PART, true);
        if (gv_contains(text, GV_ENTRY_DEVICES "="))
            gv_entry_set(f, sh, GV_ENTRY_DEVICES, GV_UNKNOWN_PART, true);
        if (gv_contains(text, "exec \"$@\"") && sh->depth <= GV_ENTRY_DEPTH_LIMIT)
            gv_entry_run_words(f, sh, sh->arguments, true);
    }
    sh->depth--;
}

// Unless the shell is interactive, a .bashrc ends at the line with which Debian's and Ubuntu's test for that.
// The scripts left out only define conda's functions, or try the compat driver of an NGC image.
static void run_file(gv_entry_follower *f, gv_entry_shell *sh, const char *path) {
    static const char *const guards[] = {"\n[ -z \"$PS1\" ] && return", "\ncase $- in"};
    gv_arena *arena = f->context->arena;
    const char *text = gv_entry_step(f) ? gv_vfs_text(f->context->vfs, path) : NULL;
    if (!text || gv_glob_any("*/profile.d/conda.sh */profile.d/mamba.sh /etc/shinit_v2", path))
        return;
    char *kept = gv_format(arena, "\n%s", text);
    for (size_t i = 0; i < GV_COUNT(guards) && !sh->interactive; i++) {
        char *guard = strstr(kept, guards[i]);
        if (guard)
            *guard = '\0';
    }
    gv_entry_run_text(f, sh, kept, path);
}

static void run_folder(gv_entry_follower *f, gv_entry_shell *sh, const char *folder) {
    gv_strings scripts = gv_vfs_match(f->context->vfs, folder, "*.sh");
    GV_EACH (script, scripts)
        run_file(f, sh, *script);
}

void gv_entry_activate(gv_entry_follower *f, gv_entry_shell *sh, const char *prefix) {
    gv_context *context = f->context;
    bool conda = gv_vfs_exists(context->vfs, gv_context_path(context, prefix, "conda-meta"));
    const char *path = gv_variable(sh->variables, "PATH");
    gv_entry_set(f, sh, "PATH", gv_format(context->arena, "%s/bin:%s", prefix, path ? path : ""), true);
    if (!conda)
        gv_entry_unset(f, sh, "PYTHONHOME");
    gv_entry_set(f, sh, conda ? "CONDA_PREFIX" : "VIRTUAL_ENV", prefix, true);
    run_folder(f, sh, gv_context_path(context, prefix, "etc/conda/activate.d"));
}

// conda's own environment is the one that holds condabin. micromamba's is named by a variable.
void gv_entry_activate_named(gv_entry_follower *f, gv_entry_shell *sh, const char *name) {
    GV_EACH (prefix, f->environments) {
        bool is_base = gv_equal(*prefix, gv_variable(sh->variables, "MAMBA_ROOT_PREFIX")) ||
                       gv_vfs_exists(f->context->vfs, gv_context_path(f->context, *prefix, "condabin"));
        if (gv_equal(*prefix, gv_entry_path(f, sh, name)) || (is_base && gv_equal(name, "base")) ||
            gv_ends(*prefix, gv_format(f->context->arena, "/envs/%s", name))) {
            gv_entry_activate(f, sh, *prefix);
            return;
        }
    }
}

void gv_entry_source(gv_entry_follower *f, gv_entry_shell *sh, gv_strings words) {
    gv_entry_adopt(f, sh);
    const char *on_path = strchr(words.at[0], '/') ? NULL : gv_context_which(f->context, words.at[0]);
    const char *path = on_path ? on_path : gv_entry_path(f, sh, words.at[0]);
    if (gv_ends(path, "/activate") && words.count > 1)
        gv_entry_activate_named(f, sh, words.at[1]);
    else if (gv_ends(path, "/bin/activate"))
        gv_entry_activate(f, sh, gv_path_folder(f->context->arena, gv_path_folder(f->context->arena, path)));
    else if (gv_vfs_exists(f->context->vfs, path))
        run_file(f, sh, path);
    else if (!gv_word_is_known(path))
        sh->blind = true;
    else if (gv_entry_needs(sh, words.at[0]) && !gv_glob_any("*/conda.sh */mamba.sh", path))
        f->found.absent = path;
}

// As the section INVOCATION of bash(1) has it. The loop of /etc/profile over its folder is not followed
// there.
static void run_start_files(gv_entry_follower *f, gv_entry_shell *sh, bool is_bash, bool logs_in) {
    gv_context *context = f->context;
    const char *home = gv_variable(sh->variables, "HOME");
    const char *names = logs_in ? (is_bash ? ".bash_profile .bash_login .profile" : ".profile")
                                : (is_bash && sh->interactive ? ".bashrc" : "");
    if (logs_in) {
        run_file(f, sh, "/etc/profile");
        run_folder(f, sh, "/etc/profile.d");
    }
    gv_strings own = home ? gv_words(context->arena, names, " ") : (gv_strings){0};
    while (own.count && !gv_vfs_exists(context->vfs, gv_context_path(context, home, own.at[0])))
        own = gv_strings_from(own, 1);
    if (own.count)
        run_file(f, sh, gv_context_path(context, home, own.at[0]));
    const char *named = gv_variable_filled(sh->variables, "BASH_ENV");
    if (named && is_bash && !sh->interactive)
        run_file(f, sh, gv_entry_path(f, sh, named));
}

static bool has_flag(gv_strings options, char letter) {
    GV_EACH (option, options)
        if (gv_glob("-[a-zA-Z]*", *option) && strchr(*option, letter))
            return true;
    return false;
}

static bool is_dash(gv_entry_follower *f, const char *shell) {
    const char *path = strchr(shell, '/') ? shell : gv_context_which(f->context, shell);
    return path && gv_ends(gv_vfs_real(f->context->vfs, path), "/dash");
}

// A new shell has only what was exported.
void gv_entry_run_shell(gv_entry_follower *f, gv_entry_shell *sh, gv_strings words) {
    gv_strings rest = gv_past_options(gv_strings_from(words, 1), "-o -[a-z]*o");
    gv_strings options = {words.at, words.count - rest.count};
    bool inline_text = has_flag(options, 'c');
    if (!rest.count)
        return;
    gv_arena *arena = f->context->arena;
    bool is_bash = gv_ends(words.at[0], "bash");
    sh->variables = gv_entry_exported(arena, sh, true);
    if (is_bash)
        sh->variables = gv_variables_with(arena, gv_variables_with(arena, sh->variables, "BASH", "/bin/bash"),
                                          "BASH_VERSION", GV_UNKNOWN_PART);
    sh->is_dash = is_dash(f, words.at[0]);
    sh->interactive = has_flag(options, 'i');
    sh->exports_all = has_flag(options, 'a');
    if (sh->interactive)
        sh->variables = gv_variables_with(arena, sh->variables, "PS1", "$ ");
    bool was_tolerant = sh->tolerant;
    sh->tolerant = true;
    run_start_files(f, sh, is_bash, has_flag(options, 'l') || gv_strings_has(options, "--login"));
    sh->tolerant = was_tolerant;
    const char *path = inline_text ? words.at[0] : gv_entry_path(f, sh, rest.at[0]);
    if (!inline_text && !gv_vfs_exists(f->context->vfs, path) && gv_entry_needs(sh, rest.at[0]))
        f->found.absent = path;
    if (!inline_text)
        gv_entry_check_line_ends(f, sh, path);
    sh->script = path;
    sh->arguments = gv_strings_from(rest, inline_text ? 2 : 1);
    gv_entry_run_text(f, sh, inline_text ? rest.at[0] : gv_vfs_text(f->context->vfs, path), path);
}

// A file without "#!" is one for sh.
bool gv_entry_run_script(gv_entry_follower *f, gv_entry_shell *sh, const char *path, gv_strings arguments) {
    gv_arena *arena = f->context->arena;
    const char *text = gv_vfs_text(f->context->vfs, path);
    gv_strings words =
        gv_words(arena, gv_starts(text, "#!") ? gv_copy_until(arena, text + 2, "\n") : "sh", " \t\r");
    while (words.count && !gv_glob_any(GV_ENTRY_SHELLS, gv_path_name(words.at[0])))
        words = gv_strings_from(words, 1);
    if (!words.count) {
        f->found.unfollowed = path;
        return false;
    }
    // For a file without "#!", bash stands in itself.
    if (!gv_starts(text, "#!") && !sh->is_dash && gv_variable(sh->variables, "BASH"))
        words.at[0] = "bash";
    GV_PUSH(arena, words, path);
    GV_EACH (argument, arguments)
        GV_PUSH(arena, words, *argument);
    gv_entry_run_shell(f, sh, words);
    return true;
}
