#include "render/document.h"

#include <limits.h>

#include "base/hostlist.h"
#include "base/path.h"
#include "base/redact.h"
#include "base/utf8.h"
#include "kb/tables.h"
#include "model/comparison.h"
#include "render/headline.h"
#include "render/layers.h"

const char *gv_document_clean(const gv_document *document, const char *text) {
    gv_arena *arena = document->page.arena;
    const gv_style *style = &document->page.style;
    text = gv_redact_names(arena, gv_redact_secrets(arena, text), NULL, style->host);
    GV_EACH (user, style->users)
        text = gv_redact_names(arena, text, *user, NULL);
    return text ? gv_utf8_printable(arena, text) : NULL;
}

const char *gv_document_say(const gv_document *document, gv_phrase phrase) {
    return phrase.message ? gv_document_clean(document, gv_page_text(&document->page, phrase)) : NULL;
}

const char *gv_document_state(const gv_document *document, gv_mark mark) {
    gv_arena *arena = document->page.arena;
    const gv_phrase states[] = {GV_SAY(arena, document_state_none),    GV_SAY(arena, document_state_ok),
                                GV_SAY(arena, document_state_note),    GV_SAY(arena, document_state_unknown),
                                GV_SAY(arena, document_state_warning), GV_SAY(arena, document_state_error)};
    return gv_page_text(&document->page, states[mark]);
}

static void add_sentence(const gv_document *document, gv_strings *list, gv_phrase phrase) {
    if (phrase.message)
        GV_PUSH(document->page.arena, *list, gv_document_say(document, phrase));
}

static gv_document_step step_of(const gv_document *document, gv_phrase label, const gv_fix *fix) {
    gv_document_step step = {
        gv_document_say(document, label),
        gv_document_clean(document, gv_page_text(&document->page, fix->summary)),
        .afterwards =
            gv_document_say(document, gv_phrase_join(document->page.arena, fix->caveat, fix->afterwards))};
    GV_EACH (command, fix->commands)
        GV_PUSH(document->page.arena, step.commands, gv_document_clean(document, *command));
    return step;
}

static gv_strings remarks_of(const gv_document *document, const gv_finding *finding) {
    gv_arena *arena = document->page.arena;
    gv_strings remarks = {0};
    gv_strings remedies = {0};
    gv_strings codes = {0};
    GV_EACH (remedy, finding->futile)
        add_sentence(document, &remedies, *remedy);
    GV_EACH (code, finding->alternatives)
        GV_PUSH(arena, codes, gv_code_name((gv_code)*code));
    if (remedies.count)
        add_sentence(
            document, &remarks,
            GV_SAY(arena, will_not_help,
                   .remedies = gv_join(arena, remedies,
                                       gv_page_text(&document->page, GV_SAY(arena, stack_semicolon)))));
    if (codes.count)
        add_sentence(document, &remarks, GV_SAY(arena, could_also_be, .codes = gv_join(arena, codes, ", ")));
    const char *reference = gv_finding_reference(arena, finding);
    if (reference)
        add_sentence(document, &remarks, GV_SAY(arena, primary_source, .address = reference));
    return remarks;
}

static gv_document_finding finding_of(const gv_document *document, const gv_finding *finding) {
    gv_arena *arena = document->page.arena;
    gv_mark mark = gv_finding_mark(finding);
    gv_document_finding entry = {mark,
                                 gv_document_state(document, mark),
                                 gv_code_name(finding->code),
                                 gv_document_clean(document, gv_page_text(&document->page, finding->message)),
                                 .remarks = remarks_of(document, finding),
                                 .source = finding};
    // A line of a log is numbered where the evidence quotes it.
    if (finding->file && finding->line && !gv_equal(finding->file, document->log))
        entry.location = gv_document_say(
            document, GV_SAY(arena, document_location,
                             .place = gv_format(arena, "%s:%d", finding->file, finding->line)));
    GV_EACH (evidence, finding->evidence)
        add_sentence(document, &entry.evidence, *evidence);
    GV_EACH (fix, finding->fixes) {
        gv_phrase label =
            fix == finding->fixes.at ? GV_SAY(arena, label_fix) : GV_SAY(arena, label_other_fix);
        GV_PUSH(arena, entry.steps, step_of(document, label, fix));
    }
    if (finding->next.summary.message || finding->next.commands.count)
        GV_PUSH(arena, entry.steps, step_of(document, GV_SAY(arena, label_next), &finding->next));
    return entry;
}

static gv_phrase log_headline(gv_arena *arena, const gv_report *report) {
    if (report->verdict == GV_UNDECIDED)
        return gv_findings_find(report->findings, GV_NOT_GPU_RELATED) ? GV_SAY(arena, explained_unrelated)
                                                                      : GV_SAY(arena, explained_unknown);
    if (report->verdict != GV_BROKEN)
        return report->waived.count ? GV_SAY(arena, headline_waived) : GV_SAY(arena, explained_harmless);
    const gv_finding *first = report->findings.at[0];
    return first->alternatives.count ? GV_SAY(arena, document_likeliest, .code = gv_code_name(first->code))
                                     : GV_SAY(arena, document_cause, .code = gv_code_name(first->code));
}

static void open_explanation(gv_document *document, const gv_report *report) {
    gv_arena *arena = document->page.arena;
    const gv_explanation *explanation = report->explanation;
    document->command = "gpuvet explain";
    document->log = explanation->log;
    if (explanation->topic) {
        document->mark = GV_MARK_NOTE;
        document->headline = gv_document_clean(document, explanation->topic);
        if (!report->findings.count)
            add_sentence(document, &document->lead, explanation->about);
        return;
    }
    document->headline = gv_document_say(document, log_headline(arena, report));
    if (explanation->log)
        add_sentence(document, &document->lead, GV_SAY(arena, document_read, .log = explanation->log));
    if (!report->facts)
        add_sentence(document, &document->lead, GV_SAY(arena, document_log_alone));
}

static void take_answer(gv_document *document, gv_page *page) {
    document->answer = gv_words(page->arena, gv_buf_text(&page->out), "\n");
    GV_EACH (line, document->answer)
        *line = gv_document_clean(document, *line);
}

// A tree and a list of fields read best as the terminal shows them.
static void open_file(gv_document *document, const gv_report *report) {
    gv_arena *arena = document->page.arena;
    gv_page page = {arena, document->page.style, {.arena = arena}};
    const char *path = report->libraries ? report->libraries->file : report->inspection->identity.path;
    const char *file = gv_path_name(path);
    document->command = report->libraries ? "gpuvet libs" : "gpuvet inspect";
    document->headline = gv_document_say(
        document, report->verdict == GV_BROKEN      ? GV_SAY(arena, document_file_broken, .file = file)
                  : report->verdict == GV_UNDECIDED ? GV_SAY(arena, document_file_unknown, .file = file)
                  : report->libraries               ? GV_SAY(arena, document_libraries, .file = file)
                                                    : GV_SAY(arena, document_inspection, .file = file));
    if (report->libraries)
        gv_page_libraries(&page, report->libraries);
    else
        gv_page_inspection(&page, report->inspection);
    take_answer(document, &page);
}

static bool is_tabular(const gv_report *report) {
    return report->plan || report->matrix || report->repair || report->bench || report->tuning;
}

static void open_tables(gv_document *document, const gv_report *report) {
    gv_arena *arena = document->page.arena;
    gv_page page = {arena, document->page.style, {.arena = arena}};
    gv_phrase headline = {0};
    if (report->plan) {
        document->command = "gpuvet plan";
        headline =
            report->verdict == GV_BROKEN ? GV_SAY(arena, document_no_plan) : GV_SAY(arena, document_plan);
        gv_page_plan(&page, report);
    } else if (report->repair) {
        document->command = "gpuvet fix";
        headline = GV_SAY(arena, document_repair);
        gv_page_repair(&page, report);
    } else if (report->bench || report->tuning) {
        document->command = report->bench ? "gpuvet bench" : "gpuvet tune";
        headline = gv_measurements_headline(arena, report);
        gv_page_measurements(&page, report);
    } else if (report->matrix) {
        document->command = "gpuvet matrix";
        headline = GV_SAY(arena, document_matrix);
        gv_page_matrix(&page, report);
    } else {
        const gv_report *first = report->hosts.at;
        document->command = first->explanation ? "gpuvet explain"
                            : first->libraries ? "gpuvet libs"
                                               : "gpuvet check";
        document->log = first->explanation ? first->explanation->log : NULL;
        headline = gv_hosts_headline(arena, report);
        gv_page_host_rows(&page, report);
    }
    document->headline = gv_document_say(document, headline);
    take_answer(document, &page);
}

static void add_host_findings(gv_document *document, const char *name, const gv_report *host) {
    gv_arena *arena = document->page.arena;
    GV_EACH (finding, host->findings) {
        gv_document_finding entry = finding_of(document, *finding);
        entry.host = gv_document_clean(document, name);
        entry.message =
            gv_document_say(document, GV_SAY(arena, document_on_host, .host = name,
                                             .message = gv_page_text(&document->page, (*finding)->message)));
        GV_PUSH(arena, document->findings, entry);
    }
}

static void open_comparison(gv_document *document, const gv_comparison *comparison) {
    gv_arena *arena = document->page.arena;
    gv_page page = {arena, document->page.style, {.arena = arena}};
    document->command = "gpuvet compare";
    document->headline = gv_document_say(document, gv_comparison_headline(arena, comparison));
    gv_page_comparison_rows(&page, comparison, false);
    take_answer(document, &page);
    GV_EACH (group, comparison->groups)
        if (!comparison->failing_only || (*group)->report.verdict == GV_BROKEN)
            add_host_findings(document, gv_hostlist_fold(arena, (*group)->members), &(*group)->report);
    GV_EACH (doubt, comparison->doubts)
        GV_PUSH(arena, document->findings, finding_of(document, *doubt));
}

static void open_proof(gv_document *document, const gv_report *report) {
    gv_arena *arena = document->page.arena;
    gv_page page = {arena, document->page.style, {.arena = arena}};
    document->command = "gpuvet verify";
    document->headline = gv_document_say(document, gv_proof_headline(&page, report));
    gv_page_proof_rows(&page, report->proof);
    take_answer(document, &page);
}

static void open_document(gv_document *document, const gv_report *report) {
    if (report->failure.message) {
        document->command = "gpuvet";
        document->headline = gv_document_say(document, GV_SAY(document->page.arena, document_failed));
        add_sentence(document, &document->lead, report->failure);
    } else if (report->comparison) {
        open_comparison(document, report->comparison);
    } else if (is_tabular(report) || report->hosts.count) {
        open_tables(document, report);
    } else if (report->proof) {
        open_proof(document, report);
    } else if (report->explanation) {
        open_explanation(document, report);
    } else if (report->libraries || report->inspection) {
        open_file(document, report);
    } else {
        document->command = "gpuvet check";
        document->headline = gv_document_say(document, gv_check_headline(&document->page, report));
    }
}

gv_document *gv_document_of(gv_arena *arena, const gv_report *report, gv_style style) {
    gv_document *document = GV_NEW(arena, gv_document);
    style.colour = false;
    style.columns = INT_MAX;
    document->page = (gv_page){arena, style, {.arena = arena}};
    document->mark = gv_verdict_mark(report->verdict);
    open_document(document, report);
    bool tabular = is_tabular(report);
    if (report->facts && !tabular) {
        gv_phrases examined = gv_check_examined(&document->page, report);
        GV_EACH (sentence, examined)
            add_sentence(document, &document->lead, *sentence);
        gv_document_add_environment(document, report);
    }
    if ((report->facts && !tabular) || (report->explanation && !report->explanation->topic))
        gv_document_add_stack(document, report);
    if (report->hosts.count && !tabular) {
        GV_EACH (host, report->hosts)
            add_host_findings(document, host->host->name, host);
    } else if (!report->comparison) {
        GV_EACH (finding, report->findings)
            GV_PUSH(arena, document->findings, finding_of(document, *finding));
    }
    gv_strings waived = {0};
    GV_EACH (finding, report->waived) {
        GV_PUSH(arena, document->waived, finding_of(document, *finding));
        gv_strings_add(arena, &waived, gv_code_name((*finding)->code));
    }
    if (waived.count)
        add_sentence(document, &document->lead,
                     GV_SAY(arena, findings_waived, .codes = gv_join(arena, waived, ", ")));
    document->footer = gv_document_say(
        document, GV_SAY(arena, document_footer, .version = GV_VERSION, .date = gv_data_date()));
    return document;
}

static void add_lines(gv_arena *arena, gv_strings *lines, const char *indent, gv_strings more) {
    GV_EACH (line, more)
        GV_PUSH(arena, *lines, gv_format(arena, "%s%s", indent, *line));
}

gv_strings gv_document_opening(const gv_document *document) {
    gv_arena *arena = document->page.arena;
    gv_strings lines = {0};
    GV_PUSH(arena, lines, document->headline);
    add_lines(arena, &lines, "", document->lead);
    add_lines(arena, &lines, "", document->answer);
    return lines;
}

void gv_document_add_details(gv_arena *arena, gv_strings *lines, const gv_document_finding *finding) {
    add_lines(arena, lines, "  ", finding->evidence);
    GV_EACH (step, finding->steps) {
        GV_PUSH(arena, *lines, gv_format(arena, "%s %s", step->label, step->summary));
        add_lines(arena, lines, "  ", step->commands);
        if (step->afterwards)
            GV_PUSH(arena, *lines, step->afterwards);
    }
    add_lines(arena, lines, "", finding->remarks);
}
