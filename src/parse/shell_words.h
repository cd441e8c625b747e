// What a shell, or a Dockerfile, makes of a word: its variables replaced and its quotes removed.
#pragma once

#include "base/variables.h"

// Stands in a word for a part that only running something could give.
#define GV_UNKNOWN_PART "\x1A"

enum { GV_LONGEST_WORD = 16384 }; // a longer one is unknown

typedef struct {
    gv_arena *arena;
    gv_variables variables;
    // The output of a command, or NULL when it is unknown. Without this, `$(...)` is plain text.
    const char *(*output_of)(void *subject, const char *script);
    void *subject;
    void (*assign)(void *subject, const char *name, const char *value); // for ${NAME:=VALUE}; may be NULL
} gv_expansion;

static inline bool gv_word_is_known(const char *text) {
    return text && !gv_contains(text, GV_UNKNOWN_PART);
}

// With `$(...)` for each unknown part.
const char *gv_word_shown(gv_arena *arena, const char *text);

// As one word, like the value of an assignment.
const char *gv_expand_whole(const gv_expansion *how, const char *word);

// NAME=VALUE, with the whole of the new value, for NAME=WORD and for bash's NAME+=WORD and NAME=(WORDS).
const char *gv_expand_assignment(const gv_expansion *how, const char *word);

// Cut where an unquoted variable has white space. File names are not matched.
gv_strings gv_expand_fields(const gv_expansion *how, const char *word);
