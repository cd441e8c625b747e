#include "model/phrase.h"

#include <string.h>

#include "base/buf.h"
#include "base/path.h"

gv_phrase gv_phrase_make(gv_arena *arena, int message, const void *arguments, size_t size) {
    const char **values = memcpy(gv_alloc(arena, size), arguments, size);
    return (gv_phrase){&gv_messages_table[message], values + 1};
}

gv_phrase gv_phrase_of(gv_arena *arena, gv_cell cell, gv_variables values) {
    gv_phrase phrase = {cell ? &gv_messages_table[cell - 1] : NULL, NULL};
    gv_strings names = gv_phrase_names(arena, phrase);
    phrase.values = gv_alloc(arena, names.count * sizeof(const char *));
    for (size_t i = 0; i < names.count; i++)
        phrase.values[i] = gv_variable(values, names.at[i]);
    return phrase;
}

gv_phrase gv_phrase_worded(gv_arena *arena, gv_wording wording) {
    gv_wording *own = GV_NEW(arena, gv_wording);
    *own = wording;
    // Any message will do to show that the phrase says something.
    return (gv_phrase){gv_messages_table, gv_alloc(arena, wording.names.count * sizeof(const char *)),
                       .wording = own};
}

gv_strings gv_phrase_names(gv_arena *arena, gv_phrase phrase) {
    if (phrase.wording)
        return phrase.wording->names;
    return gv_words(arena, phrase.message ? (const char *)gv_pool + phrase.message->names : NULL, " ");
}

const char **gv_phrase_value(gv_arena *arena, gv_phrase phrase, const char *name) {
    gv_strings names = gv_phrase_names(arena, phrase);
    for (size_t i = 0; i < names.count; i++)
        if (gv_equal(names.at[i], name))
            return &phrase.values[i];
    return NULL;
}

// Windows' paths get their backslashes back. What is quoted from the user stays as it was.
static const char *as_shown(gv_arena *arena, const char *name, const char *value) {
    return gv_path_is_windows(value) && !gv_glob_any("line text value", name)
               ? gv_path_to_windows(arena, value)
               : value;
}

const char *gv_phrase_text(gv_arena *arena, gv_language language, gv_phrase phrase) {
    gv_buf text = {.arena = arena};
    const char *rest = phrase.wording   ? phrase.wording->text[language]
                       : phrase.message ? (const char *)gv_pool + phrase.message->text[language]
                                        : "";
    for (const char *open; !phrase.wording && (open = strchr(rest, '{'));) {
        const char *name = gv_copy_until(arena, open + 1, "}");
        const char **value = gv_phrase_value(arena, phrase, name);
        gv_buf_add_n(&text, rest, (size_t)(open - rest));
        gv_buf_add(&text, value && *value ? as_shown(arena, name, *value) : "?");
        rest = open + strlen(name) + 2;
    }
    gv_buf_add(&text, rest);
    if (phrase.then && gv_ends(rest, "."))
        gv_buf_add(&text, " ");
    if (phrase.then)
        gv_buf_add(&text, gv_phrase_text(arena, language, *phrase.then));
    return gv_buf_text(&text);
}

gv_phrase gv_phrase_join(gv_arena *arena, gv_phrase first, gv_phrase second) {
    if (!first.message || !second.message)
        return first.message ? first : second;
    gv_phrase *rest = GV_NEW(arena, gv_phrase);
    *rest = first.then ? gv_phrase_join(arena, *first.then, second) : second;
    first.then = rest;
    return first;
}

bool gv_phrase_is(gv_phrase phrase, int message) {
    return phrase.message == &gv_messages_table[message];
}

bool gv_phrase_same(gv_arena *arena, gv_phrase a, gv_phrase b) {
    if (a.wording && b.wording && !a.then && !b.then)
        return gv_equal(a.wording->text[GV_ENGLISH], b.wording->text[GV_ENGLISH]);
    if (a.wording || b.wording)
        return gv_equal(gv_phrase_text(arena, GV_ENGLISH, a), gv_phrase_text(arena, GV_ENGLISH, b));
    if (a.message != b.message)
        return false;
    // Long lists are compared each with each, so nothing is written out.
    const char *names = a.message ? (const char *)gv_pool + a.message->names : "";
    for (size_t i = 0; *(names += strspn(names, " ")); names += strcspn(names, " "), i++)
        if (a.values[i] != b.values[i] && !gv_equal(a.values[i], b.values[i]))
            return false;
    return a.then && b.then ? gv_phrase_same(arena, *a.then, *b.then) : a.then == b.then;
}
