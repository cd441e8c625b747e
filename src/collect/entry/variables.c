// The variables of a start script, and which of them are in doubt.
#include "base/allowance.h"
#include "base/path.h"
#include "collect/entry/follower.h"
#include "parse/shell_words.h"
#include "parse/wrappers.h"

#define LOADER_VARIABLES "LD_LIBRARY_PATH LD_PRELOAD"

bool gv_entry_is_uncertain(const gv_entry_shell *sh) {
    return sh->uncertain || sh->returned == GV_UNKNOWN;
}

// The first GPU is as good as all of them.
static bool changes_nothing(const gv_entry_shell *sh, const char *name, const char *value) {
    const char *old = gv_variable(sh->variables, name);
    return gv_equal(old, value) ||
           (gv_equal(name, GV_ENTRY_DEVICES) && gv_equal(old ? old : "0", value ? value : "0"));
}

static void note_assigned(gv_entry_follower *f, const char *name) {
    if (gv_glob_any(GV_ENTRY_WATCHED, name))
        gv_strings_add(f->context->arena, &f->found.assigned, name);
}

void gv_entry_set(gv_entry_follower *f, gv_entry_shell *sh, const char *name, const char *value,
                  bool exports) {
    gv_arena *arena = f->context->arena;
    if (gv_variable(f->settled, name) || gv_allowance_is_spent(arena))
        return;
    if (value)
        note_assigned(f, name);
    bool doubtful = value && (gv_entry_is_uncertain(sh) || !gv_word_is_known(value));
    if (doubtful && gv_glob_any(LOADER_VARIABLES, name))
        f->found.unsure = name;
    else if (value && !(doubtful && changes_nothing(sh, name, value)))
        sh->variables = gv_variables_with(arena, sh->variables, name,
                                          doubtful && !gv_equal(name, "PATH") ? GV_UNKNOWN_PART : value);
    if ((exports || sh->exports_all) && !gv_strings_has(sh->exported, name)) {
        GV_UNSHARE(arena, sh->exported);
        GV_PUSH(arena, sh->exported, name);
    }
}

void gv_entry_unset(gv_entry_follower *f, gv_entry_shell *sh, const char *name) {
    note_assigned(f, name);
    if (gv_allowance_is_spent(f->context->arena) || !gv_variable(sh->variables, name) ||
        gv_variable(f->settled, name))
        return;
    if (gv_entry_is_uncertain(sh)) {
        if (!changes_nothing(sh, name, NULL))
            gv_entry_set(f, sh, name, "", false);
        return;
    }
    sh->variables = gv_variables_without(f->context->arena, sh->variables, name);
}

void gv_entry_assign(gv_entry_follower *f, gv_entry_shell *sh, const char *word, bool exports) {
    bool any_name = !gv_word_is_known(word) && !gv_is_assignment(word);
    sh->blind = sh->blind || any_name;
    if (exports && any_name && gv_starts(word, GV_UNKNOWN_PART) && !gv_contains(word, "="))
        gv_entry_set(f, sh, GV_ENTRY_DEVICES, GV_UNKNOWN_PART, true);
    gv_entry_set(f, sh, gv_copy_until(f->context->arena, word, "="), gv_after(word, "="), exports);
}

gv_variables gv_entry_exported(gv_arena *arena, const gv_entry_shell *sh, bool unknown_too) {
    gv_variables variables = {0};
    GV_EACH (name, sh->exported) {
        const char *value = gv_variable(sh->variables, *name);
        if (gv_word_is_known(value) || (value && (unknown_too || gv_equal(*name, "PATH"))))
            GV_PUSH(arena, variables.entries, gv_format(arena, "%s=%s", *name, value));
    }
    return variables;
}

void gv_entry_adopt(gv_entry_follower *f, const gv_entry_shell *sh) {
    f->context->variables = gv_entry_exported(f->context->arena, sh, false);
    f->context->vfs->working_folder = sh->folder;
}

const char *gv_entry_path(const gv_entry_follower *f, const gv_entry_shell *sh, const char *word) {
    return gv_vfs_display(f->context->vfs, gv_path_join(f->context->arena, sh->folder, word));
}

bool gv_entry_run_setter(gv_entry_follower *f, gv_entry_shell *sh, const char *name, gv_strings rest) {
    bool exports = gv_equal(name, "export") || gv_strings_has(rest, "-x");
    if (!gv_glob_any("export declare typeset local readonly unset read getopts", name))
        return false;
    GV_EACH (word, rest) {
        if (gv_equal(name, "unset"))
            gv_entry_unset(f, sh, *word);
        else if (gv_glob_any("read getopts", name))
            gv_entry_set(f, sh, *word, GV_UNKNOWN_PART, false);
        else
            gv_entry_assign(f, sh, *word, exports);
    }
    return true;
}
