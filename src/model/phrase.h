// A sentence to be said: a message of the *.toml files under src/, and the values of its placeholders.
#pragma once

#include "base/variables.h"
#include "embedded.h"

typedef enum { GV_ENGLISH, GV_CHINESE } gv_language;

// A sentence that is already written out, and the names of the values in it.
typedef struct {
    gv_strings names;
    const char *text[GV_CHINESE + 1];
} gv_wording;

// A zeroed phrase says nothing.
typedef struct gv_phrase {
    const gv_messages_row *message;
    const char **values;          // in the order of gv_phrase_names; NULL for one that is unknown
    const struct gv_phrase *then; // said straight after it, if there is one
    const gv_wording *wording;    // if set, it stands in for the message
} gv_phrase;

typedef GV_VEC(gv_phrase) gv_phrases;

// GV_SAY(arena, id, .name = value, ...). The compiler refuses a message or placeholder that does not exist.
#define GV_SAY(arena, ...) GV_SAY_(arena, __VA_ARGS__, )
#define GV_SAY_(arena, id, ...)                                                                              \
    gv_phrase_make(arena, gv_message_##id, &(gv_args_##id){.unused_ = NULL, __VA_ARGS__},                    \
                   sizeof(gv_args_##id))

gv_phrase gv_phrase_make(gv_arena *arena, int message, const void *arguments, size_t size);

// The message that a cell of data refers to, with its values from `values`. An empty cell says nothing.
gv_phrase gv_phrase_of(gv_arena *arena, gv_cell cell, gv_variables values);

// A phrase that depends on no message. Its values are NULL until the caller sets them.
gv_phrase gv_phrase_worded(gv_arena *arena, gv_wording wording);

gv_strings gv_phrase_names(gv_arena *arena, gv_phrase phrase);

// The place of a placeholder's value, or NULL when the message has no such placeholder.
const char **gv_phrase_value(gv_arena *arena, gv_phrase phrase, const char *name);

// The sentence with its values filled in, and not yet escaped for any output.
const char *gv_phrase_text(gv_arena *arena, gv_language language, gv_phrase phrase);

// One sentence and then the other. Either may say nothing.
gv_phrase gv_phrase_join(gv_arena *arena, gv_phrase first, gv_phrase second);

// Whether it says that message, such as gv_message_no_gpu.
bool gv_phrase_is(gv_phrase phrase, int message);

bool gv_phrase_same(gv_arena *arena, gv_phrase a, gv_phrase b);
