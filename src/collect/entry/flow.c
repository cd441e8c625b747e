// The way through a start script: its words, tests, branches and functions.
#include "base/allowance.h"
#include "base/path.h"
#include "collect/entry/follower.h"
#include "collect/shell_test.h"
#include "parse/shell_words.h"
#include "parse/wrappers.h"

static gv_truth run_tree(gv_entry_follower *f, gv_entry_shell *sh, const gv_sh *tree);

bool gv_entry_step(gv_entry_follower *f) {
    return ++f->steps <= GV_ENTRY_STEP_LIMIT && !gv_allowance_is_spent(f->context->arena);
}

gv_truth gv_entry_run_body(gv_entry_follower *f, gv_entry_shell *sh, const gv_sh *tree) {
    bool was_uncertain = sh->uncertain;
    gv_truth returned = sh->returned;
    sh->uncertain = gv_entry_is_uncertain(sh);
    sh->returned = GV_NO;
    gv_truth result = run_tree(f, sh, tree);
    result = sh->returned == GV_NO ? result : GV_UNKNOWN;
    sh->uncertain = was_uncertain;
    sh->returned = returned;
    return result;
}

const gv_sh *gv_entry_function(const gv_entry_shell *sh, const char *name) {
    const gv_sh *body = NULL;
    GV_EACH (function, sh->functions)
        body = gv_equal((*function)->words.at[0].text, name) ? (*function)->parts.at[0] : body;
    return body;
}

gv_truth gv_entry_call(gv_entry_follower *f, gv_entry_shell *sh, const gv_sh *body, gv_strings arguments) {
    gv_strings own = sh->arguments;
    sh->arguments = arguments;
    gv_truth result = ++sh->depth > GV_ENTRY_DEPTH_LIMIT ? GV_UNKNOWN : gv_entry_run_body(f, sh, body);
    sh->depth--;
    sh->arguments = own;
    return result;
}

typedef struct {
    gv_entry_follower *f;
    gv_entry_shell *sh;
} place;

// Only the ways in which a script finds its own folder, or prints a file of variables, are known.
static const char *output_of(void *subject, const char *script) {
    const place *at = subject;
    bool own_folder =
        gv_glob_any("dirname*$0* dirname*BASH_SOURCE* cd*dirname*$0*pwd* cd*dirname*BASH_SOURCE*pwd*",
                    script) &&
        !gv_contains(script, "..") && !gv_contains(gv_after(script, "dirname"), "dirname");
    return own_folder && gv_starts(at->sh->script, "/")
               ? gv_path_folder(at->f->context->arena, at->sh->script)
               : gv_entry_printed_variables(at->f, at->sh, script);
}

static void assign(void *subject, const char *name, const char *value) {
    place *at = subject;
    gv_entry_set(at->f, at->sh, name, value, false);
}

// What the image lacks may be mounted, so nothing is known to be absent.
static gv_truth test_file(const void *subject, char kind, const char *path) {
    const place *at = subject;
    gv_stat info = {0};
    if (!*path || at->sh->lost ||
        gv_vfs_stat(at->f->context->vfs, gv_entry_path(at->f, at->sh, path), &info) != GV_IO_OK)
        return GV_UNKNOWN;
    bool holds = kind == 'd'   ? info.kind == GV_KIND_FOLDER
                 : kind == 'f' ? info.kind == GV_KIND_FILE
                 : kind == 'x' ? info.executable
                               : kind != 's' || info.size;
    return holds ? GV_YES : GV_UNKNOWN;
}

// With what the shell and the container's runtime set.
static gv_expansion expansion_at(place *at) {
    enum { POSITIONS = 9 };
    gv_arena *arena = at->f->context->arena;
    const gv_entry_shell *sh = at->sh;
    gv_variables variables = gv_variables_with(arena, sh->variables, "PWD", sh->folder);
    gv_strings unknown = gv_words(
        arena, "0 BASH_SOURCE EUID UID HOSTNAME OSTYPE PPID RANDOM OPTARG NVIDIA_VISIBLE_DEVICES", " ");
    GV_EACH (name, unknown)
        GV_PUSH(arena, variables.entries, gv_format(arena, "%s=" GV_UNKNOWN_PART, *name));
    for (size_t i = 0; i < sh->arguments.count && i < POSITIONS; i++)
        GV_PUSH(arena, variables.entries, gv_format(arena, "%zu=%s", i + 1, sh->arguments.at[i]));
    GV_PUSH(arena, variables.entries, gv_format(arena, "@=%s", gv_join(arena, sh->arguments, " ")));
    return (gv_expansion){arena, variables, output_of, at, assign};
}

// The container toolkit runs a plain ldconfig itself, so only new folders make a difference.
static bool changes_cache(gv_arena *arena, gv_strings words, const char *output) {
    if (gv_contains(output, "/ld.so.conf"))
        return true;
    const char *name = words.count ? gv_path_name(words.at[0]) : NULL;
    return gv_equal(name, "ldconfig")
               ? gv_past_options(gv_strings_from(words, 1), "").count != 0
               : gv_glob_any("tee cp mv ln", name) && gv_contains(gv_join(arena, words, " "), "/ld.so.conf");
}

static gv_truth run_command(gv_entry_follower *f, gv_entry_shell *sh, const gv_sh *command) {
    gv_word_list written = command->words;
    gv_arena *arena = f->context->arena;
    place at = {f, sh};
    gv_expansion how = expansion_at(&at);
    gv_strings words = {0};
    bool only_assigns = true;
    GV_EACH (word, written)
        only_assigns = only_assigns && gv_is_assignment(word->text);
    GV_EACH (word, written) {
        if (gv_allowance_is_spent(arena))
            return GV_UNKNOWN;
        gv_strings fields = {0};
        if (only_assigns) {
            gv_entry_assign(f, sh, gv_expand_assignment(&how, word->text), false);
            how = expansion_at(&at);
        } else if (gv_is_assignment(word->text)) {
            GV_PUSH(arena, fields, gv_expand_assignment(&how, word->text));
        } else if (gv_equal(written.at[0].text, "[[")) {
            GV_PUSH(arena, fields, gv_expand_whole(&how, word->text));
        } else {
            fields = gv_glob_any("\"$@\" $@ \"${@}\"", word->text) ? sh->arguments
                                                                   : gv_expand_fields(&how, word->text);
        }
        GV_EACH (field, fields)
            GV_PUSH(arena, words, *field);
    }
    if (changes_cache(arena, words, command->output) && !gv_variable(f->settled, "LD_LIBRARY_PATH"))
        f->found.unsure = GV_ENTRY_CACHE;
    if (words.count && sh->is_dash && gv_equal(words.at[0], "[["))
        return GV_NO; // not found
    if (words.count && gv_glob_any("test [[] [[][[]", words.at[0]))
        return sh->blind ? GV_UNKNOWN : gv_shell_test(words, (gv_file_tests){test_file, &at});
    return gv_entry_run_words(f, sh, words, false);
}

static bool is_test(const gv_entry_shell *sh, const gv_sh *tree) {
    if (tree->kind == GV_SH_PIPELINE && tree->parts.count)
        return tree->negated || is_test(sh, tree->parts.at[tree->parts.count - 1]);
    if (tree->kind != GV_SH_COMMAND || !tree->words.count)
        return tree->kind == GV_SH_SUBSHELL; // as bash's `((...))` is read
    const char *name = tree->words.at[0].text;
    return gv_starts(name, "[") || gv_glob_any("test grep command which type nvidia-smi", name) ||
           gv_entry_function(sh, name);
}

static gv_truth run_part(gv_entry_follower *f, gv_entry_shell *sh, const gv_sh *part, bool sure,
                         bool tolerant) {
    bool was_uncertain = sh->uncertain;
    bool was_tolerant = sh->tolerant;
    sh->uncertain = was_uncertain || !sure;
    sh->tolerant = was_tolerant || tolerant;
    gv_truth result = run_tree(f, sh, part);
    sh->uncertain = was_uncertain;
    sh->tolerant = was_tolerant;
    return result;
}

// What follows `&&` is taken to run, unless a test stands before it.
static gv_truth run_chain(gv_entry_follower *f, gv_entry_shell *sh, const gv_sh *chain) {
    gv_truth result = GV_YES;
    bool branches = false;
    for (size_t i = 0; i < chain->parts.count; i++) {
        const gv_sh *part = chain->parts.at[i];
        gv_truth skips = part->after_failure ? GV_YES : GV_NO;
        if (result == skips)
            continue;
        gv_truth own = run_part(f, sh, part, result != GV_UNKNOWN || !(branches || part->after_failure),
                                i + 1 < chain->parts.count && chain->parts.at[i + 1]->after_failure);
        branches = branches || (own == GV_UNKNOWN && is_test(sh, part));
        result = result != GV_UNKNOWN || own == skips ? own : GV_UNKNOWN;
    }
    return result;
}

static void run_if(gv_entry_follower *f, gv_entry_shell *sh, const gv_sh *tree) {
    bool sure = true;
    gv_truth holds = GV_NO;
    for (size_t i = 0; i < tree->parts.count && holds != GV_YES; i += 2) {
        bool is_else = i + 1 == tree->parts.count;
        holds = is_else ? GV_YES : run_part(f, sh, tree->parts.at[i], sure, true);
        sure = sure && holds != GV_UNKNOWN;
        if (holds != GV_NO)
            run_part(f, sh, tree->parts.at[i + !is_else], sure, false);
    }
}

static void run_case(gv_entry_follower *f, gv_entry_shell *sh, const gv_sh *tree) {
    place at = {f, sh};
    gv_expansion how = expansion_at(&at);
    const char *subject = gv_expand_whole(&how, tree->words.at[0].text);
    bool sure = !sh->blind && gv_word_is_known(subject);
    GV_EACH (part, tree->parts) {
        bool matches = false;
        GV_EACH (word, (*part)->words) {
            const char *pattern = gv_expand_whole(&how, word->text);
            sure = sure && gv_word_is_known(pattern);
            matches = matches || gv_glob(pattern, subject);
        }
        if (matches || !sure)
            run_part(f, sh, *part, sure, false);
        if (matches && sure)
            return;
    }
}

// It is followed once, so that its tests may see other values later.
static void run_loop(gv_entry_follower *f, gv_entry_shell *sh, const gv_sh *tree) {
    bool was_blind = sh->blind;
    sh->blind = true;
    if (tree->kind == GV_SH_FOR)
        gv_entry_set(f, sh, tree->words.at[0].text, GV_UNKNOWN_PART, false);
    GV_EACH (part, tree->parts)
        run_part(f, sh, *part, false, false);
    sh->blind = was_blind;
}

// Every branch is followed that the variables and the files do not rule out.
static gv_truth run_tree(gv_entry_follower *f, gv_entry_shell *sh, const gv_sh *tree) {
    if (sh->ended || sh->returned == GV_YES || !gv_entry_step(f))
        return GV_UNKNOWN;
    gv_entry_shell copy = *sh;
    bool forks = tree->kind == GV_SH_SUBSHELL || (tree->kind == GV_SH_PIPELINE && tree->parts.count > 1);
    gv_truth result = GV_UNKNOWN;
    switch (tree->kind) {
    case GV_SH_COMMAND:
        return run_command(f, sh, tree);
    case GV_SH_CHAIN:
        return run_chain(f, sh, tree);
    case GV_SH_IF:
        run_if(f, sh, tree);
        break;
    case GV_SH_CASE:
        run_case(f, sh, tree);
        break;
    case GV_SH_FOR:
    case GV_SH_WHILE:
        run_loop(f, sh, tree);
        break;
    case GV_SH_FUNCTION:
        GV_UNSHARE(f->context->arena, sh->functions);
        GV_PUSH(f->context->arena, sh->functions, tree);
        break;
    case GV_SH_SEQUENCE:
    case GV_SH_SUBSHELL:
    case GV_SH_PIPELINE:
        GV_EACH (part, tree->parts)
            result = run_tree(f, forks ? &copy : sh, *part);
        break;
    }
    return tree->negated ? gv_truth_negated(result) : result;
}
