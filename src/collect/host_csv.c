// nvidia-smi --query-gpu. The header or the command names the columns; without either, their shapes do.
#include <string.h>

#include "collect/host_text.h"
#include "kb/gpus.h"
#include "parse/text.h"

enum { LONGEST_LINE = 1000, LONGEST_GAP = 2 };

static const struct {
    char field[8], titles[32], shapes[96];
} columns[] = {
    {"name", "name gpu_name", "NVIDIA?* GeForce* Tesla* Quadro* TITAN* GRID* [A-Z][1-9]*-* Graphics?Device"},
    {"driver", "driver_version kmd_version", "[1-9][0-9][0-9].[0-9][0-9] [1-9][0-9][0-9].[0-9]*[0-9]"},
    {"sm", "compute_cap", "[1-9].[0-9] 1[0-9].[0-9]"},
    {"device", "pci.device_id", "0x????10[Dd][Ee]"},
    {"uuid", "uuid gpu_uuid", "GPU-*"},
    {"bus", "pci.bus_id gpu_bus_id", "0000*:??:??.?"},
    {"index", "index", "[0-9] [1-9][0-9]"},
};

static gv_strings cells_of(gv_arena *arena, const char *line) {
    gv_strings cells = gv_split(arena, line, ",;");
    GV_EACH (cell, cells)
        *cell = gv_text_cell(arena, *cell);
    return cells;
}

static bool is_header(gv_strings cells) {
    bool known = false;
    GV_EACH (cell, cells) {
        if (!gv_glob("[a-z]*", *cell) || (gv_contains(*cell, " ") && !gv_ends(*cell, "]")))
            return false;
        for (size_t i = 0; i < GV_COUNT(columns); i++)
            known = known || gv_glob_any(columns[i].titles, *cell);
    }
    return known;
}

static bool has_shape(size_t column, const char *cell) {
    bool numeric = !cell[strspn(cell, "0123456789.")];
    return gv_glob_any(columns[column].shapes, cell) &&
           (numeric || !gv_glob_any("driver sm", columns[column].field));
}

// Without titles, a number is taken only where nothing else could be meant: 300.00 is a power limit.
static const char *cell_of(size_t column, gv_strings header, gv_strings cells) {
    const char *found = NULL;
    for (size_t i = 0; i < cells.count; i++) {
        if (!has_shape(column, cells.at[i]) ||
            (header.count ? !gv_glob_any(columns[column].titles, header.at[i])
                          : gv_glob("???.00", cells.at[i])))
            continue;
        if (found)
            return NULL;
        found = cells.at[i];
    }
    return !header.count && gv_equal(columns[column].field, "index") ? NULL : found;
}

static gv_variables fields_of(gv_arena *arena, gv_strings header, gv_strings cells) {
    gv_variables fields = {0};
    for (size_t i = 0; i < GV_COUNT(columns); i++) {
        const char *cell = cell_of(i, header, cells);
        if (cell)
            GV_PUSH(arena, fields.entries,
                    gv_format(arena, "%s=%s", columns[i].field, gv_starts(cell, "0x") ? cell + 2 : cell));
    }
    // Prose names GPUs too.
    const char *name = gv_variable(fields, "name");
    bool is_product =
        name && !strpbrk(name, ":|=") && gv_words(arena, name, " ").count <= 8 &&
        (gv_variable(fields, "sm") || gv_variable(fields, "uuid") || gv_kb_gpu_by_name(arena, name));
    return header.count || is_product ? fields : (gv_variables){0};
}

const char *gv_host_with_commas(gv_arena *arena, const char *text) {
    const char *first = gv_copy_until(arena, text + strspn(text, "\n"), "\n");
    bool is_table =
        strchr(first, '\t') && is_header(cells_of(arena, gv_join(arena, gv_split(arena, first, "\t"), ",")));
    return is_table ? gv_join(arena, gv_split(arena, text, "\t"), ",") : text;
}

// For a GPU that does not answer, nvidia-smi writes such cells as [Unknown Error] and [N/A].
static bool is_blank_row(gv_strings header, gv_strings cells) {
    GV_EACH (cell, cells)
        if (!gv_glob("[[]*]", *cell))
            return false;
    return header.count;
}

// A warning or a damaged row does not end a list, since the GPUs on its other side would be lost.
void gv_host_read_csv(gv_arena *arena, const char *text, gv_description *host) {
    gv_strings header = {0};
    gv_strings seen = {0};
    gv_gpus block = {0};
    size_t gap = 0; // lines since the last row
    for (; text; text = gv_after(text, "\n")) {
        size_t length = strcspn(text, "\n");
        if (!length || length > LONGEST_LINE)
            continue;
        const char *line = gv_copy_n(arena, text, length);
        const char *asked = gv_after(line, "--query-gpu");
        gv_strings cells =
            cells_of(arena, asked ? gv_copy_until(arena, asked + strspn(asked, "= \"'"), " \"'") : line);
        bool titles = is_header(cells);
        // After a gap, a line of one cell may be any prose.
        gv_strings own = cells.count == header.count && (!gap || cells.count > 1) ? header : (gv_strings){0};
        gv_variables fields = titles ? (gv_variables){0} : fields_of(arena, own, cells);
        if (fields.entries.count || is_blank_row(own, cells)) {
            gv_host_add_gpu(arena, &block, &seen, fields);
            host->gpus = gv_host_fuller(host->gpus, block);
            host->driver = host->driver ? host->driver : gv_variable(fields, "driver");
            gap = 0;
        } else if (titles || ++gap > LONGEST_GAP) {
            header = titles ? cells : (gv_strings){0};
            block = (gv_gpus){0};
            seen = (gv_strings){0};
            gap = 0;
        }
    }
}
