#include "explain/explain.h"

#include <string.h>

#include "base/buf.h"
#include "base/redact.h"
#include "explain/clue.h"
#include "kb/gpus.h"
#include "kb/topics.h"

// Below SYMPTOM a message usually follows from something else; from SURE on it needs no alternatives.
enum { SYMPTOM = 40, SURE = 70, OTHER_LINES = 3, HARMLESS_SHOWN = 6 };

gv_ints gv_codes_parse(gv_arena *arena, const char *names) {
    gv_ints codes = {0};
    gv_strings words = gv_words(arena, names, " ");
    gv_code code;
    GV_EACH (word, words)
        if (gv_code_parse(*word, &code))
            GV_PUSH(arena, codes, (int)code);
    return codes;
}

gv_strings gv_fact_values(gv_arena *arena, const gv_log *log, const char *name) {
    gv_strings values = {0};
    GV_EACH (entry, log->facts.entries)
        if (gv_starts(*entry, name) && (*entry)[strlen(name)] == '=')
            GV_PUSH(arena, values, *entry + strlen(name) + 1);
    return values;
}

static bool applies(gv_arena *arena, const gv_log *log, const gv_patterns_row *pattern) {
    gv_strings conditions = gv_words(arena, gv_cell_text(pattern->when), " ");
    GV_EACH (condition, conditions)
        if ((gv_variable(log->facts, *condition + (**condition == '!')) != NULL) == (**condition == '!'))
            return false;
    return true;
}

static bool is_dismissal(const gv_clue *clue) {
    return clue->code == GV_HARMLESS_MESSAGE || clue->code == GV_NOT_GPU_RELATED;
}

// A bare sign of failure becomes a clue with the code could-not-tell.
static bool make_clue(gv_arena *arena, const gv_log *log, const gv_sighting *seen, gv_clue *clue) {
    const gv_patterns_row *pattern = seen->pattern;
    *clue = (gv_clue){seen,
                      GV_COULD_NOT_TELL,
                      gv_codes_parse(arena, gv_cell_text(pattern->or)),
                      gv_cell_number(pattern->weight),
                      .values = log->facts,
                      .topic = gv_cell_or_null(pattern->topic)};
    GV_UNSHARE(arena, clue->values.entries);
    GV_EACH (group, seen->groups.entries)
        GV_PUSH(arena, clue->values.entries, *group);
    clue->message = gv_phrase_of(arena, pattern->message, clue->values);
    if (gv_cell_is(pattern->handler, "status"))
        return gv_decode_status(arena, log, clue);
    if (gv_cell_is(pattern->role, "harmless"))
        clue->code = GV_HARMLESS_MESSAGE;
    else if (gv_cell_is(pattern->role, "unrelated"))
        clue->code = GV_NOT_GPU_RELATED;
    else if (pattern->code)
        return gv_code_parse(gv_cell_text(pattern->code), &clue->code);
    return true;
}

static bool is_shielded(gv_clues clues, const gv_clue *clue) {
    GV_EACH (other, clues) {
        bool same_line =
            (clue->seen->line >= other->seen->line && clue->seen->line <= other->seen->last_line) ||
            clue->seen->shape == other->seen->shape;
        if (other != clue && is_dismissal(other) && same_line &&
            (clue->code == GV_COULD_NOT_TELL || other->weight > clue->weight))
            return true;
    }
    return false;
}

static gv_clues gather(gv_arena *arena, const gv_log *log) {
    gv_clues all = {0};
    gv_clues standing = {0};
    GV_EACH (seen, log->sightings) {
        gv_clue clue;
        if (applies(arena, log, seen->pattern) && make_clue(arena, log, seen, &clue))
            GV_PUSH(arena, all, clue);
    }
    GV_EACH (clue, all)
        if (!is_shielded(all, clue))
            GV_PUSH(arena, standing, *clue);
    return standing;
}

static bool is_fault(const gv_clue *clue) {
    return !is_dismissal(clue) && clue->code != GV_COULD_NOT_TELL;
}

// Of equals the earlier wins, since causes come before their consequences. On one line, a pattern that was
// written for the message wins over a general one.
static bool outranks(const gv_clue *a, const gv_clue *b) {
    if (a->weight != b->weight || a->seen->line != b->seen->line)
        return a->weight != b->weight ? a->weight > b->weight : a->seen->line < b->seen->line;
    return (a->seen->pattern->when != 0) + (a->seen->pattern->framework != 0) >
           (b->seen->pattern->when != 0) + (b->seen->pattern->framework != 0);
}

static const gv_clue *root_cause(gv_clues clues) {
    const gv_clue *best = NULL;
    bool explained_otherwise = false;
    GV_EACH (clue, clues) {
        if (is_fault(clue) && (!best || outranks(clue, best)))
            best = clue;
        explained_otherwise = explained_otherwise || clue->code == GV_NOT_GPU_RELATED;
    }
    return best && best->weight < SYMPTOM && explained_otherwise ? NULL : best;
}

static gv_phrase say_line(gv_arena *arena, const gv_sighting *seen) {
    return GV_SAY(arena, log_line, .line = gv_decimal(arena, seen->line), .text = seen->quote);
}

// A message that is printed over several lines often has its figures in the later ones.
static void add_rest_of_message(gv_arena *arena, const gv_sighting *seen, gv_finding *finding) {
    enum { LONGEST = 200 };
    gv_buf rest = {.arena = arena};
    const char *previous = gv_trim(arena, gv_copy_until(arena, seen->text, "\n"));
    for (const char *at = strchr(seen->text, '\n'); at; at = strchr(at + 1, '\n')) {
        const char *line = gv_trim(arena, gv_copy_until(arena, at + 1, "\n"));
        line = gv_starts(line, "NVRM: ") ? gv_after(line, "NVRM: ") : line;
        size_t word = strspn(line, "abcdefghijklmnopqrstuvwxyz");
        bool continues = gv_ends(previous, ":") || gv_ends(previous, ",") || (word && line[word] == ' ');
        bool is_code = gv_starts(line, "at ") || gv_starts(line, "return ") || gv_starts(line, "raise ");
        if (!*line || !continues || is_code || gv_ends(previous, ".") || strlen(line) > LONGEST)
            break;
        gv_buf_add(&rest, " ");
        gv_buf_add(&rest, line);
        previous = line;
    }
    const char *text = gv_trim(arena, gv_buf_text(&rest));
    if (*text)
        GV_PUSH(arena, finding->evidence,
                GV_SAY(arena, log_line_rest, .text = gv_redact_secrets(arena, text)));
}

static bool promote(gv_finding *finding, gv_code code) {
    GV_EACH (alternative, finding->alternatives) {
        if (*alternative == (int)code) {
            *alternative = (int)finding->code;
            finding->code = code;
            finding->fixes.count = 0;
            return true;
        }
    }
    return finding->code == code;
}

// Something else in the log may settle which of the alternatives it is.
static void settle_by_facts(gv_arena *arena, const gv_log *log, gv_finding *finding) {
    const char *devices = gv_variable(log->facts, "visible_devices");
    const struct {
        bool shown;
        gv_code code;
        gv_phrase evidence;
    } deciders[] = {
        {gv_variable(log->facts, "no_nvidia_pci") != NULL, GV_NO_GPU, GV_SAY(arena, shown_no_gpu)},
        {gv_variable(log->facts, "run_without_gpus") != NULL, GV_CONTAINER_GPU_NOT_PASSED,
         GV_SAY(arena, shown_no_gpus_option)},
        {devices && !gv_starts(devices, "0"), GV_DEVICE_HIDDEN,
         GV_SAY(arena, shown_visible_devices, .value = devices)},
        {gv_variable(log->facts, "both_onnxruntimes") != NULL, GV_PACKAGE_CONFLICT,
         GV_SAY(arena, shown_both_onnxruntimes)},
    };
    for (size_t i = 0; i < GV_COUNT(deciders); i++) {
        if (deciders[i].shown && promote(finding, deciders[i].code)) {
            GV_PUSH(arena, finding->evidence, deciders[i].evidence);
            finding->alternatives.count = 0;
            return;
        }
    }
}

// What the data knows of the GPU that the log names.
static void add_gpu_knowledge(gv_arena *arena, const gv_clue *cause, gv_finding *finding) {
    const char *named = gv_variable_filled(cause->seen->groups, "sm");
    gv_gpu gpu = {0};
    named = named ? named : gv_variable_filled(cause->values, "gpu");
    if ((finding->code != GV_GPU_ARCH_UNSUPPORTED && finding->code != GV_NVCC_ARCH_UNSUPPORTED) || !named ||
        !gv_kb_parse_gpu(arena, named, &gpu))
        return;
    const gv_gpus_row *row = gv_kb_gpu(gpu.sm);
    if (row)
        GV_PUSH(arena, finding->evidence,
                row->last_cuda ? GV_SAY(arena, gpu_until, .sm = gv_cell_text(row->sm),
                                        .architecture = gv_cell_text(row->architecture),
                                        .cuda = gv_cell_text(row->last_cuda))
                               : GV_SAY(arena, gpu_since, .sm = gv_cell_text(row->sm),
                                        .architecture = gv_cell_text(row->architecture),
                                        .cuda = gv_cell_text(row->first_cuda)));
}

// The other failures in the log, of which the last is usually the one that the user saw.
static void add_consequences(gv_arena *arena, gv_clues clues, const gv_clue *cause, gv_finding *finding) {
    gv_ints lines = {0};
    GV_PUSH(arena, lines, (int)cause->seen->line);
    GV_EACH (clue, clues) {
        bool crash = gv_variable(clue->seen->groups, "crash") && clue->seen->line > cause->seen->line;
        bool known = false;
        GV_EACH (line, lines)
            known = known || *line == (int)clue->seen->line;
        if (known || (!is_fault(clue) && !crash) || lines.count > OTHER_LINES ||
            (clue->seen->pattern->handler && clue->seen->pattern->handler == cause->seen->pattern->handler &&
             clue->code == cause->code))
            continue;
        const char *line = gv_decimal(arena, clue->seen->line);
        bool separate = clue->weight >= SURE && clue->code != cause->code;
        GV_PUSH(arena, lines, (int)clue->seen->line);
        GV_PUSH(arena, finding->evidence,
                separate ? GV_SAY(arena, log_line_also, .line = line, .text = clue->seen->quote)
                         : GV_SAY(arena, log_line_follows, .line = line, .text = clue->seen->quote));
    }
}

static const char *framework_of(const gv_log *log, gv_clues clues, const gv_clue *cause) {
    const char *framework = gv_cell_or_null(cause->seen->pattern->framework);
    GV_EACH (clue, clues)
        if (!framework && is_fault(clue))
            framework = gv_cell_or_null(clue->seen->pattern->framework);
    return framework ? framework : gv_variable(log->facts, "framework");
}

static void add_cause(gv_arena *arena, const gv_log *log, gv_clues clues, const gv_clue *cause,
                      gv_report *report) {
    const gv_patterns_row *pattern = cause->seen->pattern;
    gv_finding *finding = gv_finding_add(arena, &report->findings, cause->code, GV_ERROR, cause->message);
    const char *framework = framework_of(log, clues, cause);
    finding->alternatives = cause->alternatives;
    finding->file = report->explanation->log;
    finding->line = (int)cause->seen->line;
    finding->vague = cause->weight < SURE;
    if (framework)
        GV_PUSH(arena, finding->frameworks, framework);
    GV_PUSH(arena, finding->evidence, say_line(arena, cause->seen));
    add_rest_of_message(arena, cause->seen, finding);
    if (pattern->fix)
        gv_finding_fix(arena, finding, gv_phrase_of(arena, pattern->fix, cause->values),
                       gv_cell_or_null(pattern->command));
    if (gv_cell_is(pattern->handler, "library"))
        gv_explain_libraries(arena, log, clues, cause, finding);
    else if (gv_cell_is(pattern->handler, "memory"))
        gv_explain_memory(arena, cause, finding);
    else if (cause->code == GV_NO_MATCHING_WHEEL)
        gv_explain_no_wheel(arena, cause, finding);
    settle_by_facts(arena, log, finding);
    add_gpu_knowledge(arena, cause, finding);
    add_consequences(arena, clues, cause, finding);
    const char *topic = finding->code == cause->code ? cause->topic : NULL;
    gv_add_advice(arena, finding, topic);
    if (gv_clue_is_from_windows(cause))
        gv_advise_for_windows(arena, finding, topic);
}

// The line that shows the cause is not also called harmless.
static void add_dismissals(gv_arena *arena, gv_clues clues, const gv_clue *cause, gv_report *report) {
    size_t shown = 0;
    GV_EACH (clue, clues) {
        bool repeats = cause && clue->code == GV_HARMLESS_MESSAGE && clue->seen->line == cause->seen->line;
        GV_EACH (earlier, clues)
            repeats =
                repeats ||
                (earlier < clue && is_dismissal(earlier) &&
                 (earlier->seen->pattern == clue->seen->pattern || earlier->seen->line == clue->seen->line));
        if (!is_dismissal(clue) || repeats ||
            (clue->code == GV_HARMLESS_MESSAGE && shown++ >= HARMLESS_SHOWN))
            continue;
        gv_finding *note = gv_finding_add(arena, &report->findings, clue->code, GV_NOTE, clue->message);
        note->file = report->explanation->log;
        note->line = (int)clue->seen->line;
        GV_PUSH(arena, note->evidence, say_line(arena, clue->seen));
        if (clue->seen->pattern->fix)
            gv_finding_fix(arena, note, gv_phrase_of(arena, clue->seen->pattern->fix, clue->values),
                           gv_cell_or_null(clue->seen->pattern->command));
        if (gv_clue_is_from_windows(clue))
            gv_advise_for_windows(arena, note, NULL);
    }
}

// Harmless messages make a log harmless only if nothing else in it looks like a failure.
static void add_doubt(gv_arena *arena, const gv_log *log, gv_clues clues, gv_report *report) {
    const gv_clue *alarm = NULL;
    GV_EACH (clue, clues)
        if (clue->code == GV_COULD_NOT_TELL && (!alarm || !alarm->message.message))
            alarm = clue;
    if (gv_findings_find(report->findings, GV_NOT_GPU_RELATED) || (!alarm && report->findings.count))
        return;
    gv_phrase message = log->binary  ? GV_SAY(arena, log_binary)
                        : alarm      ? GV_SAY(arena, log_unknown_failure)
                        : log->lines ? GV_SAY(arena, log_nothing_known)
                                     : GV_SAY(arena, log_empty);
    if (alarm && alarm->message.message)
        message = alarm->message;
    gv_finding *doubt = gv_finding_add(arena, &report->findings, GV_COULD_NOT_TELL, GV_NOTE, message);
    doubt->vague = alarm != NULL;
    if (alarm)
        GV_PUSH(arena, doubt->evidence, say_line(arena, alarm->seen));
    const char *framework = alarm ? gv_variable(log->facts, "framework") : NULL;
    const gv_topics_row *topic = gv_kb_topic(framework);
    if (log->binary)
        doubt->next = (gv_fix){GV_SAY(arena, next_for_binary)};
    else if (topic && topic->next)
        doubt->next = (gv_fix){gv_phrase_of(arena, topic->next, log->facts)};
    else
        doubt->next = (gv_fix){GV_SAY(arena, next_for_unknown)};
    if (framework)
        gv_add_tracker(arena, doubt, framework);
    if (alarm && gv_variable_filled(alarm->seen->groups, "status"))
        gv_add_status_meanings(arena, gv_variable(alarm->seen->groups, "status"), doubt);
    GV_PUSH(arena, doubt->next.commands, log->binary ? "gpuvet inspect FILE" : "gpuvet check");
}

gv_report gv_explain_log(gv_arena *arena, const gv_log *log, gv_explanation *explanation) {
    gv_report report = {.explanation = explanation};
    gv_clues clues = gather(arena, log);
    const gv_clue *cause = root_cause(clues);
    explanation->lines = log->lines;
    explanation->matched = log->matched;
    if (cause)
        add_cause(arena, log, clues, cause, &report);
    add_dismissals(arena, clues, cause, &report);
    if (!cause)
        add_doubt(arena, log, clues, &report);
    return report;
}
