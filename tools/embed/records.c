// The TOML tables of data/patterns/ and data/topics.toml, one row for each. docs/catalogue.md has the keys.
#include "embed.h"

#define PATTERN_FIELDS                                                                                       \
    "id anchor regex code or role handler library weight when framework message fix command topic"
#define TOPIC_FIELDS                                                                                         \
    "id aliases about fix command avoid next next_command windows_fix windows_next reference tracker"
#define MESSAGE_FIELDS "message fix about avoid next windows_fix windows_next"
#define UNEMBEDDED_FIELDS "source log miss"

static const char *value_of(setting_list record, const char *key) {
    GV_EACH (line, record)
        if (gv_equal(line->key, key))
            return line->value;
    return NULL;
}

static void check_codes(output *out, const setting *first, const char *codes) {
    gv_strings names = gv_words(out->arena, codes, " ");
    GV_EACH (name, names)
        if (!gv_strings_has(out->codes, *name))
            refuse(first->file, first->table, gv_format(out->arena, "%s is not a finding code", *name));
}

static void check_pattern(output *out, setting_list record) {
    gv_arena *arena = out->arena;
    const setting *first = record.at;
    const char *role = value_of(record, "role");
    const char *handler = value_of(record, "handler");
    if (!value_of(record, "anchor") || !value_of(record, "log"))
        refuse(first->file, first->table, "needs an anchor and a log");
    if (role ? !gv_glob_any("harmless unrelated alarm fact", role)
             : !value_of(record, "code") && !gv_equal(handler, "status"))
        refuse(first->file, first->table, "needs a code or a known role");
    if (handler ? !gv_glob_any("library status memory", handler)
                : !value_of(record, "message.en") && !gv_glob_any("alarm fact", role))
        refuse(first->file, first->table, "needs a message or a known handler");
    check_codes(out, first, value_of(record, "code"));
    check_codes(out, first, value_of(record, "or"));
    GV_EACH (line, record) {
        gv_strings names = gv_ends(line->key, ".en") ? placeholders(arena, line->value) : (gv_strings){0};
        GV_EACH (name, names)
            if (!gv_contains(value_of(record, "regex"), gv_format(arena, "<%s>", *name)) &&
                !gv_strings_has(gv_words(arena, value_of(record, "when"), " "), *name))
                refuse(first->file, first->table,
                       gv_format(arena, "{%s} is neither a group nor a required fact", *name));
    }
}

static const char *embed_record(output *out, const char *name, gv_strings fields, setting_list record) {
    gv_arena *arena = out->arena;
    gv_strings cells = {0};
    if (!record.at->table || (gv_equal(name, "patterns") && !value_of(record, "source")))
        refuse(record.at->file, record.at->table ? record.at->table : record.at->key,
               "a row needs its source");
    GV_EACH (line, record)
        if (!gv_strings_has(fields, gv_copy_until(arena, line->key, ".")) &&
            !gv_glob_any(UNEMBEDDED_FIELDS, line->key))
            refuse(line->file, line->table, gv_format(arena, "%s is not a known key", line->key));
    GV_EACH (field, fields) {
        const char *cell = field == fields.at ? intern(out, record.at->table) : "0";
        GV_EACH (line, record) {
            if (!gv_equal(gv_copy_until(arena, line->key, "."), *field))
                continue;
            cell = gv_glob_any(MESSAGE_FIELDS, *field)
                       ? add_message(out, line->file,
                                     gv_format(arena, "%s of %s in %s", *field, line->table, name),
                                     gv_after(line->key, "."), line->value, false)
                       : intern(out, line->value);
        }
        GV_PUSH(arena, cells, cell);
    }
    return gv_join(arena, cells, ", ");
}

void embed_records(output *out, const char *name, setting_list settings) {
    bool patterns = gv_equal(name, "patterns");
    gv_strings fields = gv_words(out->arena, patterns ? PATTERN_FIELDS : TOPIC_FIELDS, " ");
    gv_strings rows = {0};
    gv_strings ids = {0};
    for (size_t start = 0, end = 0; start < settings.count; start = end) {
        while (end < settings.count && settings.at[end].table == settings.at[start].table)
            end++;
        setting_list record = {settings.at + start, end - start, 0};
        GV_PUSH(out->arena, rows, embed_record(out, name, fields, record));
        if (gv_strings_has(ids, record.at->table))
            refuse(record.at->file, record.at->table, "is defined twice");
        GV_PUSH(out->arena, ids, record.at->table);
        if (patterns)
            check_pattern(out, record);
    }
    if (rows.count)
        emit_table(out, (table_layout){name, fields}, rows);
}
