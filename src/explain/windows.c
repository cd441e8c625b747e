// Advice for a log that was written on Windows.
#include "base/shell.h"
#include "explain/clue.h"
#include "explain/explain.h"

// These faults are Linux's own, so a log with one is from WSL, a container or a remote shell.
#define LINUX_CODES                                                                                          \
    "container-* wsl-* fabric-* compat-* driver-stub-loaded executable-stack *-symlink-missing"

// What names a file, tool or part of Linux. A `?` stands for a space.
#define LINUX_THINGS                                                                                         \
    "*.so *.so[.,:;')]* */usr/* */dev/* */etc/* */proc/* *LD_LIBRARY_PATH* *LD_PRELOAD* *sudo?* *dmesg* "    \
    "*apt-get* *apt?install* *ldconfig* *modprobe* *systemctl* *glibc* *GLIBC* *libstdc++* *initramfs* "     \
    "*dkms* *DKMS* *nouveau* *nvidia_uvm* *NVRM* *gcc* *g++* *cuda-gdb* *patchelf* *nvidia-bug-report* "     \
    "*kernel?log* *kernel?module* *On?Linux* *.run?driver*"

static bool speaks_of_linux(const char *text) {
    return gv_glob_any(LINUX_THINGS, text) || gv_contains(text, ".so ");
}

bool gv_log_is_from_windows(const gv_log *log) {
    return gv_variable(log->facts, "windows") && !gv_variable(log->facts, "wsl") &&
           !gv_variable(log->facts, "container");
}

void gv_log_assume_platform(gv_arena *arena, gv_log *log, gv_platform platform) {
    bool shown = gv_variable(log->facts, "windows") || gv_variable(log->facts, "wsl") ||
                 gv_variable(log->facts, "jetson");
    bool has_posix_paths = gv_starts(gv_variable(log->facts, "package_file"), "/");
    if (!shown && platform == GV_WSL)
        GV_PUSH(arena, log->facts.entries, "wsl=");
    else if (!shown && platform == GV_WINDOWS && !has_posix_paths)
        GV_PUSH(arena, log->facts.entries, "windows=");
}

bool gv_clue_is_from_windows(const gv_clue *clue) {
    const char *line = clue->seen->quote;
    return gv_log_is_from_windows(&(gv_log){.facts = clue->values}) &&
           !gv_glob_any(LINUX_CODES, gv_code_name(clue->code)) &&
           (gv_contains(line, ".dll") || gv_contains(line, ":\\") || !speaks_of_linux(line));
}

// Windows PowerShell 5 has no `&&`.
static const char *for_powershell(gv_arena *arena, const char *command) {
    const char *setting = gv_starts(command, "export ") ? gv_after(command, " ") : NULL;
    if (setting)
        return gv_shell_set(arena, GV_SHELL_POWERSHELL, gv_copy_until(arena, setting, "="),
                            gv_after(setting, "="));
    gv_strings words = gv_split(arena, command, " ");
    GV_EACH (word, words)
        *word = gv_equal(*word, "&&") ? ";" : *word;
    return gv_join(arena, words, " ");
}

// The values are left out, since they are the user's and may hold any word.
static bool is_for_linux(gv_arena *arena, gv_phrase advice) {
    advice.values = gv_alloc(arena, gv_phrase_names(arena, advice).count * sizeof *advice.values);
    return speaks_of_linux(gv_phrase_text(arena, GV_ENGLISH, advice));
}

static bool runs_on_windows(gv_strings commands) {
    GV_EACH (command, commands)
        if (speaks_of_linux(*command))
            return false;
    return true;
}

static void drop_linux_advice(gv_arena *arena, gv_finding *finding) {
    GV_KEEP(fix, finding->fixes, !is_for_linux(arena, fix->summary) && runs_on_windows(fix->commands));
    GV_KEEP(remedy, finding->futile, !is_for_linux(arena, *remedy));
    if (!runs_on_windows(finding->next.commands))
        finding->next = (gv_fix){finding->next.summary, .afterwards = finding->next.afterwards};
}

void gv_advise_for_windows(gv_arena *arena, gv_finding *finding, const char *narrower) {
    gv_topics_row advice = gv_advice_for(finding, narrower);
    const gv_variables none = {0};
    gv_phrase general = gv_phrase_of(arena, advice.fix, none);
    drop_linux_advice(arena, finding);
    GV_KEEP(fix, finding->fixes, !advice.windows_fix || !gv_phrase_same(arena, fix->summary, general));
    if (advice.fix && finding->severity == GV_ERROR && !finding->fixes.count)
        gv_finding_fix(arena, finding,
                       advice.windows_fix ? gv_phrase_of(arena, advice.windows_fix, none) : general, NULL);
    if (advice.windows_next)
        finding->next.summary = gv_phrase_of(arena, advice.windows_next, none);
    GV_EACH (fix, finding->fixes)
        GV_EACH (command, fix->commands)
            *command = for_powershell(arena, *command);
}
