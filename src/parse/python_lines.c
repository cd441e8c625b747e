#include "parse/python_lines.h"

#include <string.h>

static unsigned block_opened_by(const char *text) {
    if (gv_glob_any("def[\t-!]* async[\t-!]def[\t-!]*", text))
        return GV_IN_FUNCTION;
    if (gv_glob_any("if?TYPE_CHECKING:* if?typing.TYPE_CHECKING:* if?False:*", text))
        return GV_IN_TYPE_CHECKING;
    if (gv_glob_any("if[\t-(]* elif[\t-(]* else:*", text))
        return gv_contains(text, "__main__") ? 0 : GV_IN_BRANCH;
    if (gv_glob_any("except[\t-(:]*", text))
        return GV_IN_TRY | GV_IN_BRANCH;
    return gv_glob_any("try:* with*suppress(*", text) ? GV_IN_TRY : 0;
}

gv_python_lines gv_python_split(gv_arena *arena, const char *code) {
    typedef struct {
        size_t indent;
        unsigned blocks;
    } level;
    GV_VEC(level) open = {0};
    gv_python_lines lines = {0};
    for (const char *start = code; start; start = gv_after(start, "\n")) {
        size_t indent = strspn(start, " \t");
        const char *text = gv_copy_until(arena, start + indent, "\n");
        if (!*text)
            continue;
        // A closing bracket at the margin ends a signature, not the function.
        while (open.count && open.at[open.count - 1].indent >= indent && !strchr(")]}", *text))
            open.count--;
        unsigned blocks = (open.count ? open.at[open.count - 1].blocks : 0) | block_opened_by(text);
        GV_PUSH(arena, open, (level){indent, blocks});
        GV_PUSH(arena, lines, (gv_python_line){start, text, blocks});
    }
    return lines;
}

int gv_python_line_number(const char *code, const char *place) {
    int line = 1;
    for (const char *at = code; at < place; at++)
        line += *at == '\n';
    return line;
}
