#include "collect/launch.h"

#include <string.h>

#include "base/buf.h"
#include "base/path.h"
#include "collect/windows/python.h"
#include "parse/python.h"
#include "parse/python_lines.h"

enum { HEAD = 8 << 10 };

static const char *head_of(gv_context *context, const char *path) {
    gv_bytes head = gv_vfs_head(context->vfs, path, HEAD);
    return head.size ? gv_copy_n(context->arena, (const char *)head.data, head.size) : "";
}

static bool is_named_python(const char *path) {
    return path && gv_glob_any("python python[23] python[23].[0-9]* [Pp]ython.[Ee][Xx][Ee] pythonw.exe",
                               gv_path_name(path));
}

// What stands for the program's environment, if the program is a Python under any name.
static const char *as_python(gv_context *context, const char *program) {
    if (!program || is_named_python(program))
        return program;
    const char *real = gv_vfs_real(context->vfs, program);
    if (!is_named_python(real))
        return NULL;
    const char *prefix = gv_context_path(context, gv_path_folder(context->arena, program), "..");
    return gv_vfs_exists(context->vfs, gv_context_path(context, prefix, "pyvenv.cfg")) ? prefix : real;
}

// Reads the words that follow a Python, and returns its script. There is none after -c, -m or "-".
static const char *read_python_arguments(gv_arena *arena, gv_strings words, gv_launch *launch) {
    for (size_t i = 1; i < words.count; i++) {
        const char *word = words.at[i];
        if (gv_equal(word, "--"))
            return i + 1 < words.count ? words.at[i + 1] : NULL;
        if (*word != '-' || !word[1])
            return *word == '-' ? NULL : word;
        if (word[1] == '-') {
            i += gv_equal(word, "--check-hash-based-pycs");
            continue;
        }
        // Letters can be joined, up to the first that takes a value.
        const char *flags = gv_copy_until(arena, word, "cmWX");
        const char *valued = word + strlen(flags);
        if (strpbrk(flags, "EI")) {
            GV_PUSH(arena, launch->settings, "PYTHONPATH=");
            GV_PUSH(arena, launch->settings, "PYTHONHOME=");
        }
        if (strpbrk(flags, "sI"))
            GV_PUSH(arena, launch->settings, "PYTHONNOUSERSITE=1");
        if (*valued == 'm')
            launch->module = valued[1] ? valued + 1 : i + 1 < words.count ? words.at[i + 1] : NULL;
        if (*valued == 'c' || *valued == 'm')
            return NULL;
        i += *valued && !valued[1];
    }
    return NULL;
}

// Where a path is too long for "#!" or has a space, pip and uv write a line that both sh and Python can read:
//     '''exec' "/srv/my app/bin/python" "$0" "$@"
static const char *interpreter_behind_shell(gv_context *context, const char *program, const char *head) {
    gv_arena *arena = context->arena;
    const char *line = gv_copy_until(arena, gv_after(head, "\n'''exec' "), "\n");
    if (!gv_ends(line, " \"$0\" \"$@\""))
        return NULL;
    const char *word = gv_copy_n(arena, line, strlen(line) - strlen(" \"$0\" \"$@\""));
    const char *real = gv_vfs_real(context->vfs, program);
    if (gv_starts(word, "\"$(dirname") && real)
        return gv_context_path(context, gv_path_folder(arena, real),
                               gv_join(arena, gv_words(arena, gv_path_name(word), "'\""), ""));
    gv_buf path = {.arena = arena};
    char quote = '\0';
    for (const char *at = word; *at; at++) {
        if (quote ? *at == quote : *at == '"' || *at == '\'')
            quote = (char)(quote ? '\0' : *at);
        else
            gv_buf_add_n(&path, at, 1);
    }
    return gv_buf_text(&path);
}

// The words that the "#!" line runs, past any env.
static gv_strings interpreter_words(gv_context *context, const char *program, const char *head) {
    gv_arena *arena = context->arena;
    gv_strings words = {0};
    const char *hidden = interpreter_behind_shell(context, program, head);
    if (hidden) {
        GV_PUSH(arena, words, hidden);
        return words;
    }
    words = gv_words(arena, gv_copy_until(arena, head + strlen("#!"), "\n"), " \t");
    if (!words.count || !gv_equal(gv_path_name(words.at[0]), "env"))
        return words;
    size_t skipped = words.count > 1 && gv_equal(words.at[1], "-S") ? 2 : 1;
    words = (gv_strings){words.at + skipped, words.count - skipped, words.count - skipped};
    if (words.count)
        words.at[0] = gv_context_which(context, words.at[0]);
    return words;
}

// A console script such as torchrun goes on to run other code, so its own imports say nothing. Neither does a
// folder, an archive or a pipe.
static bool is_source(gv_context *context, const char *path) {
    gv_stat info = {0};
    return gv_ends(path, ".py") && gv_vfs_stat(context->vfs, path, &info) == GV_IO_OK &&
           info.kind == GV_KIND_FILE;
}

gv_launch gv_recognise_launch(gv_context *context, const char *program, gv_strings words) {
    gv_launch launch = {as_python(context, program)};
    const char *head = launch.interpreter ? "" : head_of(context, program);
    const char *script = program;
    const char *folder = program ? gv_path_folder(context->arena, program) : NULL;
    bool windows = context->vfs->windows;
    if (launch.interpreter) {
        script = launch.given = read_python_arguments(context->arena, words, &launch);
    } else if (gv_starts(head, "#!")) {
        words = interpreter_words(context, program, head);
        launch.interpreter = words.count ? as_python(context, words.at[0]) : NULL;
        if (launch.interpreter)
            read_python_arguments(context->arena, words, &launch);
    } else if (windows && gv_equal_blind(gv_path_name(folder), "Scripts") &&
               gv_windows_prefix(context, folder)) {
        launch.interpreter = gv_windows_prefix(context, folder); // a console script, behind its launcher
    } else if (gv_starts(head, windows ? "MZ" : "\177ELF")) {
        launch.binary = program;
    }
    script = windows ? gv_path_from_windows(context->arena, script) : script;
    launch.script = launch.interpreter && is_source(context, script) ? script : NULL;
    return launch;
}

// A script's own modules are looked for beside it, and those of a package's module lie elsewhere.
static bool imports_own_code(gv_context *context, const char *path) {
    gv_arena *arena = context->arena;
    const char *text = gv_vfs_text(context->vfs, path);
    gv_python_lines lines = gv_python_split(arena, gv_python_code(arena, text ? text : ""));
    GV_EACH (line, lines) {
        gv_strings modules = gv_python_imports(arena, line->text);
        GV_EACH (module, modules)
            if (gv_vfs_exists(context->vfs, *module) ||
                is_source(context, gv_format(arena, "%s.py", *module)))
                return true;
    }
    return gv_contains(text, "from .");
}

const char *gv_module_source(gv_context *context, const char *module) {
    gv_arena *arena = context->arena;
    gv_strings names = gv_words(arena, module, ".");
    const char *stem = ".";
    GV_EACH (name, names) {
        stem = gv_path_join(arena, stem, *name);
        if (gv_contains(gv_vfs_text(context->vfs, gv_path_join(arena, stem, "__init__.py")), "import"))
            return NULL;
    }
    const char *of_package = gv_path_join(arena, stem, "__main__.py");
    bool is_package = is_source(context, of_package);
    const char *path = is_package ? of_package : gv_format(arena, "%s.py", stem);
    bool nested = is_package || names.count > 1;
    return is_source(context, path) && !(nested && imports_own_code(context, path)) ? path : NULL;
}
