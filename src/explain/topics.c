// What data/topics.toml says of each finding code and each layer of the stack.
#include "kb/topics.h"
#include "explain/clue.h"
#include "explain/explain.h"

static const gv_topics_row *topic_named(gv_arena *arena, const char *word) {
    word = gv_join(arena, gv_words(arena, gv_lower(arena, word), " _"), "-");
    if (gv_kb_topic(word))
        return gv_kb_topic(word);
    GV_ROWS (row, topics)
        if (gv_strings_has(gv_words(arena, gv_cell_text(row->aliases), " "), word))
            return row;
    return NULL;
}

void gv_add_tracker(gv_arena *arena, gv_finding *finding, const char *framework) {
    finding->next.afterwards = GV_SAY(arena, ask_at_tracker, .tracker = gv_kb_tracker(framework));
}

gv_topics_row gv_advice_for(const gv_finding *finding, const char *narrower) {
    const gv_topics_row *general = gv_kb_topic(gv_code_name(finding->code));
    const gv_topics_row *own = gv_kb_topic(narrower);
    gv_topics_row advice = general ? *general : (gv_topics_row){0};
    if (own && own->fix) {
        advice.fix = own->fix;
        advice.command = own->command;
        advice.windows_fix = own->windows_fix;
    }
    if (own && own->next) {
        advice.next = own->next;
        advice.next_command = own->next_command;
        advice.windows_next = own->windows_next;
    }
    return advice;
}

void gv_add_advice(gv_arena *arena, gv_finding *finding, const char *narrower) {
    gv_topics_row advice = gv_advice_for(finding, narrower);
    const gv_variables none = {0};
    if (!finding->fixes.count && advice.fix)
        gv_finding_fix(arena, finding, gv_phrase_of(arena, advice.fix, none),
                       gv_cell_or_null(advice.command));
    if (advice.avoid)
        GV_PUSH(arena, finding->futile, gv_phrase_of(arena, advice.avoid, none));
    finding->next = (gv_fix){gv_phrase_of(arena, advice.next, none)};
    if (advice.next_command)
        GV_PUSH(arena, finding->next.commands, gv_cell_text(advice.next_command));
    if (finding->code == GV_GPU_WORK_FAILED)
        gv_add_tracker(arena, finding, finding->frameworks.count ? finding->frameworks.at[0] : NULL);
}

bool gv_explain_topic(gv_arena *arena, const char *word, gv_report *report) {
    const gv_topics_row *topic = topic_named(arena, word);
    if (!topic)
        return false;
    gv_variables none = {0};
    gv_explanation *explanation = GV_NEW(arena, gv_explanation);
    *explanation =
        (gv_explanation){.topic = gv_cell_text(topic->id), .about = gv_phrase_of(arena, topic->about, none)};
    *report = (gv_report){.explanation = explanation};
    gv_code code;
    if (gv_code_parse(explanation->topic, &code))
        gv_add_advice(arena, gv_finding_add(arena, &report->findings, code, GV_NOTE, explanation->about),
                      NULL);
    return true;
}
