// Status codes of NVIDIA's libraries, by name, number or error string.
#include <stdlib.h>
#include <string.h>

#include "explain/clue.h"
#include "kb/tables.h"

// How much of the status the row accounts for; 0 when it is not that status.
static size_t length_named(gv_arena *arena, const gv_statuses_row *row, const char *status) {
    if (gv_is_number(status))
        return gv_cell_is(row->number, status) ? strlen(status) : 0;
    gv_strings names = gv_words(arena, gv_lower(arena, gv_cell_text(row->names)), " ");
    gv_strings texts = gv_words(arena, gv_lower(arena, gv_cell_text(row->text)), "|");
    // Go's bindings leave the library out of the name.
    if (gv_strings_has(names, status) ||
        gv_strings_has(names, gv_format(arena, "%s_%s", gv_cell_text(row->library), status)))
        return strlen(status);
    // A log's error string may run on into the rest of its line.
    size_t longest = 0;
    GV_EACH (text, texts)
        if (gv_starts(status, *text) && !gv_is_alnum(*gv_after(status, *text)) && strlen(*text) > longest)
            longest = strlen(*text);
    return longest;
}

// One error string can begin with another, as "operation not permitted when stream is capturing" does.
static const gv_statuses_row *find_status(gv_arena *arena, const char *library, const char *status) {
    const gv_statuses_row *best = NULL;
    size_t longest = 0;
    GV_ROWS (row, statuses) {
        size_t length = gv_cell_is(row->library, library) ? length_named(arena, row, status) : 0;
        best = length > longest ? row : best;
        longest = length > longest ? length : longest;
    }
    return best;
}

static const char *in_decimal(gv_arena *arena, const char *status) {
    return gv_starts(status, "0x") ? gv_decimal(arena, strtoll(status, NULL, 16)) : status;
}

void gv_add_status_meanings(gv_arena *arena, const char *number, gv_finding *finding) {
    gv_strings libraries = {0};
    gv_strings names = {0};
    number = in_decimal(arena, gv_lower(arena, number));
    GV_ROWS (row, statuses) {
        if (!row->names || !gv_cell_is(row->number, number) ||
            gv_strings_has(libraries, gv_cell_text(row->library)))
            continue;
        GV_PUSH(arena, libraries, gv_cell_text(row->library));
        GV_PUSH(arena, names, gv_copy_until(arena, gv_cell_text(row->names), " "));
    }
    if (names.count)
        GV_PUSH(arena, finding->evidence,
                GV_SAY(arena, status_meanings, .number = number, .names = gv_join(arena, names, ", ")));
}

bool gv_decode_status(gv_arena *arena, const gv_log *log, gv_clue *clue) {
    const char *status = in_decimal(arena, gv_lower(arena, gv_variable(clue->seen->groups, "status")));
    const char *library = gv_lower(arena, gv_variable(clue->seen->groups, "library"));
    library = library ? library : gv_cell_text(clue->seen->pattern->library);
    const gv_statuses_row *row = find_status(arena, library, status);
    if (!row)
        return false;
    const char *name = gv_copy_until(arena, gv_cell_text(row->names), " ");
    int weight = gv_cell_number(row->weight);
    clue->weight = clue->weight && clue->weight < weight ? clue->weight : weight;
    clue->alternatives = gv_codes_parse(arena, gv_cell_text(row->or));
    clue->topic = gv_cell_or_null(row->topic);
    gv_phrase *meaning = GV_NEW(arena, gv_phrase);
    *meaning = gv_phrase_of(arena, row->meaning, clue->values);
    clue->message = *name ? GV_SAY(arena, status_named, .name = name, .number = gv_cell_text(row->number))
                          : GV_SAY(arena, status_xid, .number = gv_cell_text(row->number));
    clue->message.then = meaning;
    // A status that is no fault is worth explaining when asked about. In a log it proves nothing, since
    // failed assertions name the success that they expected.
    clue->code = GV_HARMLESS_MESSAGE;
    return row->code ? gv_code_parse(gv_cell_text(row->code), &clue->code) : log->is_question;
}
