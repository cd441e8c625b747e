// Follows POSIX, "Shell Command Language", 2.6, with the substrings and replacements of bash and BuildKit.
#include "parse/shell_words.h"

#include <string.h>

#include "base/allowance.h"
#include "base/buf.h"
#include "parse/shell_script.h"

enum { LONGEST_SUBJECT = 256 }; // of a pattern, whose every place is tried

#define ELEMENT_END "\x1F" // stands between the elements of an array

typedef struct {
    const gv_expansion *how;
    int depth;
    bool splits;
    gv_strings fields;
    gv_buf field;
    bool started;
} expander;

static const char *expand_within(const gv_expansion *how, const char *word, int depth);

static void add(expander *e, const char *text, size_t length) {
    if (e->field.length + length > GV_LONGEST_WORD)
        gv_buf_add(&e->field, e->field.length > GV_LONGEST_WORD ? "" : GV_UNKNOWN_PART);
    else
        gv_buf_add_n(&e->field, text, length);
    e->started = true;
}

static void end_field(expander *e) {
    if (e->started)
        GV_PUSH(e->how->arena, e->fields, gv_buf_text(&e->field));
    e->field = (gv_buf){.arena = e->how->arena};
    e->started = false;
}

static void add_value(expander *e, const char *value, bool quoted) {
    while (value && *value) {
        size_t length = strcspn(value, quoted || !e->splits ? ELEMENT_END : ELEMENT_END " \t\n");
        if (length)
            add(e, value, length);
        else if (e->splits)
            end_field(e);
        else
            add(e, " ", 1);
        value += length ? length : 1;
    }
}

static size_t name_length(const char *text) {
    size_t length = 0;
    while (gv_is_alnum(text[length]) || text[length] == '_')
        length++;
    return length;
}

static const char *trimmed(gv_arena *arena, const char *value, const char *pattern, bool front, bool most) {
    size_t length = strlen(value);
    for (size_t i = 0; i <= length; i++) {
        size_t cut = most ? length - i : i;
        if (gv_glob(pattern, gv_copy_n(arena, front ? value : value + length - cut, cut)))
            return front ? value + cut : gv_copy_n(arena, value, length - cut);
    }
    return value;
}

static const char *replaced(const expander *e, const char *value, const char *rule) {
    gv_arena *arena = e->how->arena;
    bool all = *rule == '/';
    const char *old = expand_within(e->how, gv_copy_until(arena, rule + all, "/"), e->depth + 1);
    const char *rest = gv_after(rule + all, "/");
    const char *fresh = rest ? expand_within(e->how, rest, e->depth + 1) : "";
    if (!*old || strpbrk(old, "*?[") || strlen(fresh) > LONGEST_SUBJECT)
        return GV_UNKNOWN_PART;
    gv_buf text = {.arena = arena};
    for (bool more = true; more && strstr(value, old); more = all) {
        gv_buf_add_n(&text, value, (size_t)(strstr(value, old) - value));
        gv_buf_add(&text, fresh);
        value = gv_after(value, old);
    }
    gv_buf_add(&text, value);
    return gv_buf_text(&text);
}

static const char *substring(gv_arena *arena, const char *value, const char *range) {
    size_t length = strlen(value);
    size_t start = (size_t)gv_number(range) < length ? (size_t)gv_number(range) : length;
    const char *count = gv_after(range, ":");
    if (!gv_is_digit(*range) || (count && !gv_is_number(count)))
        return GV_UNKNOWN_PART;
    return gv_copy_n(arena, value + start, strnlen(value + start, count ? (size_t)gv_number(count) : length));
}

// What stands between the braces of ${...}.
static const char *parameter(const expander *e, const char *text) {
    gv_arena *arena = e->how->arena;
    const char *name = gv_copy_n(arena, text, name_length(text));
    const char *value = gv_variable(e->how->variables, name);
    const char *rule = text + name_length(text);
    if (!*rule || (rule != text && gv_glob("[[][@*]]", rule)))
        return value;
    if (rule == text)
        return GV_UNKNOWN_PART;
    bool colon = *rule == ':';
    bool is_set = value && (*value || !colon);
    if (rule[colon] && strchr("-=+?", rule[colon])) {
        if ((rule[colon] == '+') != is_set || rule[colon] == '?')
            return value;
        value = expand_within(e->how, rule + colon + 1, e->depth + 1);
        if (rule[colon] == '=' && e->how->assign)
            e->how->assign(e->how->subject, name, value);
        return value;
    }
    value = value ? value : "";
    if (!gv_word_is_known(value) || strlen(value) > LONGEST_SUBJECT)
        return GV_UNKNOWN_PART;
    if (*rule == '#' || *rule == '%')
        return trimmed(arena, value, expand_within(e->how, rule + 1 + (rule[1] == *rule), e->depth + 1),
                       *rule == '#', rule[1] == *rule);
    if (*rule == '/')
        return replaced(e, value, rule + 1);
    return colon ? substring(arena, value, rule + 1) : GV_UNKNOWN_PART;
}

// The text between an opening mark of that length and the closing one.
static const char *inside(gv_arena *arena, const char *text, size_t mark, size_t span) {
    return gv_copy_n(arena, text + mark, span > mark ? span - mark - 1 : 0);
}

// Returns how much of the text was used; 0 when no substitution starts here.
static size_t substitute(expander *e, const char *text, bool quoted) {
    const gv_expansion *how = e->how;
    size_t span = gv_shell_span(text);
    if (gv_starts(text, "${")) {
        add_value(e, parameter(e, inside(how->arena, text, 2, span)), quoted);
    } else if (how->output_of && (*text == '`' || gv_starts(text, "$("))) {
        const char *output =
            how->output_of(how->subject, inside(how->arena, text, *text == '`' ? 1 : 2, span));
        add_value(e, output ? output : GV_UNKNOWN_PART, quoted);
    } else if (*text == '$' && name_length(text + 1)) {
        span = 1 + name_length(text + 1);
        add_value(e, gv_variable(how->variables, gv_copy_n(how->arena, text + 1, span - 1)), quoted);
    } else if (*text == '$' && text[1] && strchr("@*?#$!", text[1])) {
        span = 2;
        const char *words = strchr("@*", text[1]) ? gv_variable(how->variables, "@") : GV_UNKNOWN_PART;
        add_value(e, words, false);
    } else {
        return 0;
    }
    return span;
}

static void expand(expander *e, const char *text) {
    bool quoted = false;
    if (e->how->output_of && (gv_equal(text, "~") || gv_starts(text, "~/"))) {
        add_value(e, gv_variable(e->how->variables, "HOME"), true);
        text++;
    }
    while (*text && !gv_allowance_is_spent(e->how->arena)) {
        size_t used = *text == '$' || *text == '`' ? substitute(e, text, quoted) : 0;
        if (used) {
            text += used;
        } else if (*text == '"') {
            quoted = !quoted;
            add(e, text++, 0);
        } else if (*text == '\'' && !quoted) {
            size_t length = strcspn(text + 1, "'");
            add(e, text + 1, length);
            text += 1 + length + (text[length + 1] != 0);
        } else {
            text += *text == '\\' && text[1] && (!quoted || strchr("$`\"\\", text[1]));
            add(e, text++, 1);
        }
    }
    end_field(e);
}

static const char *expand_within(const gv_expansion *how, const char *word, int depth) {
    if (depth > GV_SHELL_DEPTH)
        return GV_UNKNOWN_PART;
    expander e = {how, depth, .field = {.arena = how->arena}};
    expand(&e, word);
    return e.fields.count ? e.fields.at[0] : "";
}

const char *gv_expand_whole(const gv_expansion *how, const char *word) {
    return expand_within(how, word, 0);
}

gv_strings gv_expand_fields(const gv_expansion *how, const char *word) {
    expander e = {how, .splits = true, .field = {.arena = how->arena}};
    expand(&e, word);
    bool is_empty_array = gv_glob("\"${*[[]@]}\"", word) && e.fields.count == 1 && !*e.fields.at[0];
    return is_empty_array ? (gv_strings){0} : e.fields;
}

// `text` is what stands between the brackets.
static const char *array_of(const gv_expansion *how, const char *text) {
    gv_word_list words = gv_shell_split(how->arena, text, 1);
    gv_strings elements = {0};
    int remark = 0; // its line
    GV_EACH (word, words) {
        remark = *word->text == '#' ? word->line : remark;
        gv_strings fields = word->line == remark ? (gv_strings){0} : gv_expand_fields(how, word->text);
        GV_EACH (field, fields)
            GV_PUSH(how->arena, elements, *field);
    }
    return gv_join(how->arena, elements, ELEMENT_END);
}

const char *gv_expand_assignment(const gv_expansion *how, const char *word) {
    gv_arena *arena = how->arena;
    const char *name = gv_copy_n(arena, word, name_length(word));
    const char *text = gv_after(word, "=");
    const char *old = word[strlen(name)] == '+' ? gv_variable_filled(how->variables, name) : NULL;
    bool is_array = gv_glob("(*)", text);
    const char *value =
        is_array ? array_of(how, inside(arena, text, 1, strlen(text))) : gv_expand_whole(how, text);
    value = old ? gv_format(arena, "%s%s%s", old, is_array ? ELEMENT_END : "", value) : value;
    return gv_format(arena, "%s=%s", name, strlen(value) > GV_LONGEST_WORD ? GV_UNKNOWN_PART : value);
}

const char *gv_word_shown(gv_arena *arena, const char *text) {
    return gv_join(arena, gv_split(arena, text, GV_UNKNOWN_PART), "$(...)");
}
