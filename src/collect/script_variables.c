#include "collect/script_variables.h"

#include <string.h>

#include "parse/python.h"

#define LAUNCHES "*os.exec[lv]* *os.spawn* *os.system(* *subprocess.*(*"

typedef struct {
    bool found;
    const char *value; // NULL when it is computed, or the variable is removed
    bool yields;
} setting;

static setting setting_in(gv_arena *arena, const char *line, const char *name) {
    if (!gv_contains(line, name))
        return (setting){0};
    const char *text = gv_join(arena, gv_words(arena, line, " \t"), "");
    const char *place = strstr(text, name);
    const char *before = gv_copy_n(arena, text, (size_t)(place - text));
    const char *rest = place + strlen(name);
    bool yields = gv_glob("*environ.setdefault(?", before);
    if (gv_glob_any("*environ.pop(? *delos.environ[[]? *unsetenv(?", before))
        return (setting){true};
    bool by_index =
        gv_glob("*environ[[]?", before) && gv_glob_any("?]=* ?]+=*", rest) && !gv_glob("?]==*", rest);
    bool by_call = (yields || gv_glob("*putenv(?", before)) && gv_glob("?,*", rest);
    if (!by_index && !by_call)
        return (setting){0};
    const char *value = rest + strcspn(rest, "=,") + 1;
    const char *end = gv_python_skip_literal(value);
    bool is_literal = end > value + 1 && (!*end || strchr(");", *end)) && !gv_glob("?]+*", rest);
    return (setting){true, is_literal ? gv_copy_n(arena, value + 1, (size_t)(end - value) - 2) : NULL,
                     yields};
}

// CUDA reads the variable once, when it is first used.
static bool may_start_cuda(gv_arena *arena, const gv_python_line *line) {
    return !(line->blocks & GV_IN_FUNCTION) && !gv_contains(line->text, "environ") &&
           gv_glob_any("*cuda*(* *(*cuda* *(*gpu* *session(* *devices(*", gv_lower(arena, line->text));
}

// A value that is computed, or set on a condition, is the choice of whoever runs the script.
static void read_devices(gv_arena *arena, const char *code, gv_python_lines lines, gv_script *script) {
    bool started = false;
    const char *place = NULL;
    GV_EACH (line, lines) {
        setting set = setting_in(arena, line->text, "CUDA_VISIBLE_DEVICES");
        bool sure = !started && !(line->blocks & GV_IN_FUNCTION);
        if (!set.found) {
            started = started || may_start_cuda(arena, line);
        } else if (!set.value || (line->blocks & (GV_IN_BRANCH | GV_IN_TYPE_CHECKING))) {
            script->devices.unsure = true;
        } else if (!script->devices.value || (sure && !set.yields)) {
            script->devices = (gv_script_devices){set.value, 0, set.yields, .unsure = !sure};
            place = line->start;
        }
    }
    script->devices.line = place ? gv_python_line_number(code, place) : 0;
}

void gv_read_script_variables(gv_arena *arena, const char *code, gv_python_lines lines, gv_script *script) {
    if (gv_contains(code, "CUDA_VISIBLE_DEVICES"))
        read_devices(arena, code, lines, script);
    bool sets_path = false;
    GV_EACH (line, lines) {
        sets_path = sets_path || setting_in(arena, line->text, "LD_LIBRARY_PATH").found;
        script->relaunches = script->relaunches || (sets_path && gv_glob_any(LAUNCHES, line->text));
    }
}
