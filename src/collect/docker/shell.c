// Follows a shell script's control flow. What is not known to fail is taken to succeed, as in a build that
// ends.
#include "base/allowance.h"
#include "collect/docker/stage.h"
#include "collect/shell_test.h"
#include "parse/wrappers.h"

enum { MOST_COMMANDS = 20000, MOST_DEPTH = 8 * GV_SHELL_DEPTH };

void gv_docker_gap(gv_docker_shell *shell, gv_phrase what) {
    gv_docker_stage *stage = shell->stage;
    GV_PUSH(shell->arena, stage->image.gaps, (gv_gap){what, stage->build->file, shell->line});
}

void gv_docker_cannot_follow(gv_docker_shell *shell, gv_word_list words) {
    gv_arena *arena = shell->arena;
    const char *text = gv_word_shown(arena, gv_join(arena, gv_word_texts(arena, words), " "));
    gv_docker_gap(shell, GV_SAY(arena, docker_command_unfollowed, .command = gv_quoted(arena, text)));
}

gv_docker_shell gv_docker_shell_open(gv_docker_stage *stage, int line) {
    gv_arena *arena = stage->build->arena;
    gv_variables all = gv_variables_with(arena, stage->settings, "HOME", stage->home);
    GV_EACH (entry, stage->arguments.entries)
        GV_PUSH(arena, all.entries, *entry);
    GV_EACH (entry, stage->variables.entries)
        GV_PUSH(arena, all.entries, *entry);
    return (gv_docker_shell){stage, arena, gv_variables_with(arena, all, "PWD", stage->folder), stage->folder,
                             line};
}

void gv_docker_set(gv_docker_shell *shell, const char *name, const char *value) {
    gv_arena *arena = shell->arena;
    if (gv_allowance_is_spent(arena))
        return;
    shell->variables = gv_variables_without(arena, shell->variables, name);
    if (value)
        GV_PUSH(arena, shell->variables.entries,
                gv_format(arena, "%s=%s%s", name, value, shell->uncertain ? GV_UNKNOWN_PART : ""));
}

static const char *output_of(void *shell, const char *script) {
    return gv_docker_output(shell, script);
}

static void assign(void *shell, const char *name, const char *value) {
    gv_docker_set(shell, name, value);
}

gv_expansion gv_docker_expansion(gv_docker_shell *shell) {
    return (gv_expansion){shell->arena, shell->variables, output_of, shell, assign};
}

gv_word_list gv_docker_expand(gv_docker_shell *shell, gv_word_list words) {
    gv_expansion how = gv_docker_expansion(shell);
    gv_word_list fields = {0};
    bool declares = gv_glob_any("export local declare readonly [[][[]", gv_word_at(words, 0));
    GV_EACH (word, words) {
        const char *whole = !declares                      ? NULL
                            : gv_is_assignment(word->text) ? gv_expand_assignment(&how, word->text)
                                                           : gv_expand_whole(&how, word->text);
        gv_strings texts = whole ? (gv_strings){&whole, 1, 1} : gv_expand_fields(&how, word->text);
        GV_EACH (text, texts)
            GV_PUSH(shell->arena, fields, (gv_word){*text, word->line});
    }
    return fields;
}

static gv_truth run(gv_docker_shell *shell, const gv_sh *node);

static gv_truth run_unless_sure(gv_docker_shell *shell, const gv_sh *node, bool sure) {
    bool was = shell->uncertain;
    shell->uncertain = was || !sure;
    gv_truth result = run(shell, node);
    shell->exited = shell->exited && sure;
    shell->uncertain = was;
    return result;
}

static gv_truth run_words(gv_docker_shell *shell, const gv_sh *node, gv_word_list words) {
    GV_EACH (function, shell->functions)
        if (gv_equal((*function)->words.at[0].text, gv_word_at(words, 0)))
            return run_unless_sure(shell, (*function)->parts.at[0], words.count == 1);
    bool reads_script =
        !words.count || (gv_glob_any("*sh", words.at[0].text) &&
                         (words.count == 1 || gv_starts(words.at[words.count - 1].text, "-")));
    if (node->document.text && reads_script) {
        shell->is_dash = shell->is_dash && !words.count && !gv_starts(node->document.text, "#!");
        return gv_docker_run_text(shell, node->document);
    }
    if (node->document.text && gv_glob("*python*", words.at[0].text)) {
        GV_PUSH(shell->arena, words, (gv_word){"-c", node->line});
        GV_PUSH(shell->arena, words, node->document);
    }
    return words.count ? gv_docker_run(shell, words) : GV_YES;
}

static gv_truth run_command(gv_docker_shell *shell, const gv_sh *node) {
    size_t assignments = 0;
    while (assignments < node->words.count && gv_is_assignment(node->words.at[assignments].text))
        assignments++;
    shell->line = node->line;
    gv_word_list words = gv_docker_expand(shell, gv_words_after(node->words, assignments));
    gv_variables before = shell->variables;
    for (size_t i = 0; i < assignments; i++) {
        gv_expansion how = gv_docker_expansion(shell);
        const char *word = gv_expand_assignment(&how, node->words.at[i].text);
        gv_docker_set(shell, gv_copy_until(shell->arena, word, "="), gv_after(word, "="));
    }
    gv_expansion how = gv_docker_expansion(shell);
    shell->output = node->output
                        ? gv_docker_path(shell->arena, shell->folder, gv_expand_whole(&how, node->output))
                        : NULL;
    if (shell->output)
        gv_docker_make(shell, shell->output, (gv_installations){0});
    gv_truth result = run_words(shell, node, words);
    shell->variables = words.count && assignments ? before : shell->variables;
    return result;
}

// A script that is piped into a shell is known only by where it comes from.
static gv_truth run_pipeline(gv_docker_shell *shell, const gv_sh *node) {
    const gv_sh *last = node->parts.at[node->parts.count - 1];
    bool feeds_script = false;
    GV_EACH (word, last->words)
        feeds_script = feeds_script || (node->parts.count > 1 && word < last->words.at + 3 &&
                                        gv_glob_any("sh bash */sh */bash python* */python*", word->text));
    gv_truth result = GV_YES;
    if (feeds_script &&
        !gv_glob("*-[cm] *", gv_join(shell->arena, gv_word_texts(shell->arena, last->words), " "))) {
        gv_word_list source = gv_docker_expand(shell, node->parts.at[0]->words);
        gv_word_list words = gv_docker_expand(shell, last->words);
        GV_EACH (word, source)
            if (gv_contains(word->text, "://") || word == source.at + source.count - 1)
                GV_PUSH(shell->arena, words, *word);
        shell->line = node->line;
        return gv_docker_run(shell, words);
    }
    GV_EACH (part, node->parts)
        result = run(shell, *part);
    return node->negated ? gv_truth_negated(result) : result;
}

static gv_truth run_chain(gv_docker_shell *shell, const gv_sh *node) {
    gv_truth result = GV_YES;
    GV_EACH (part, node->parts) {
        gv_truth skips = (*part)->after_failure ? GV_YES : GV_NO;
        if (result == skips || shell->exited)
            continue;
        // A build ends only if a chain with no alternative does, so its tests can be taken to hold.
        bool checks = result == GV_UNKNOWN && node->parts.count > 2;
        GV_EACH (other, node->parts)
            checks = checks && !(*other)->after_failure;
        gv_truth own = run_unless_sure(shell, *part, result != GV_UNKNOWN || checks);
        result = result != GV_UNKNOWN || own == skips ? own : GV_UNKNOWN;
    }
    return result;
}

static void run_if(gv_docker_shell *shell, const gv_sh *node) {
    bool sure = true;
    for (size_t i = 0; i < node->parts.count; i += 2) {
        bool is_else = i + 1 == node->parts.count;
        gv_truth holds = is_else ? GV_YES : run_unless_sure(shell, node->parts.at[i], sure);
        sure = sure && holds != GV_UNKNOWN;
        if (holds != GV_NO)
            run_unless_sure(shell, node->parts.at[i + !is_else], sure);
        if (holds == GV_YES)
            return;
    }
}

static void run_case(gv_docker_shell *shell, const gv_sh *node) {
    gv_expansion how = gv_docker_expansion(shell);
    const char *subject = gv_expand_whole(&how, node->words.at[0].text);
    GV_EACH (part, node->parts) {
        bool matches = false;
        GV_EACH (pattern, (*part)->words)
            matches = matches || gv_glob(gv_expand_whole(&how, pattern->text), subject);
        if (matches || !gv_word_is_known(subject))
            run_unless_sure(shell, *part, gv_word_is_known(subject));
        if (matches && gv_word_is_known(subject))
            return;
    }
}

static void run_for(gv_docker_shell *shell, const gv_sh *node) {
    gv_word_list values = gv_docker_expand(shell, gv_words_after(node->words, 1));
    GV_EACH (value, values) {
        gv_docker_set(shell, node->words.at[0].text, value->text);
        run(shell, node->parts.at[0]);
    }
}

static gv_truth run_parts(gv_docker_shell *shell, const gv_sh *node) {
    gv_truth result = GV_YES;
    GV_EACH (part, node->parts)
        result = run(shell, *part);
    return result;
}

static gv_truth run_node(gv_docker_shell *shell, const gv_sh *node) {
    gv_docker_shell copy = *shell;
    switch (node->kind) {
    case GV_SH_COMMAND:
        return run_command(shell, node);
    case GV_SH_SEQUENCE:
        return run_parts(shell, node);
    case GV_SH_SUBSHELL:
        return run_parts(&copy, node);
    case GV_SH_PIPELINE:
        return run_pipeline(shell, node);
    case GV_SH_CHAIN:
        return run_chain(shell, node);
    case GV_SH_IF:
        run_if(shell, node);
        break;
    case GV_SH_FOR:
        run_for(shell, node);
        break;
    case GV_SH_WHILE:
        run(shell, node->parts.at[0]);
        run_unless_sure(shell, node->parts.at[1], false);
        break;
    case GV_SH_CASE:
        run_case(shell, node);
        break;
    case GV_SH_FUNCTION:
        GV_UNSHARE(shell->arena, shell->functions);
        GV_PUSH(shell->arena, shell->functions, node);
        break;
    }
    return GV_YES;
}

bool gv_docker_may_go_on(gv_docker_shell *shell) {
    gv_docker *build = shell->stage->build;
    if (!build->failure.message && (build->commands > MOST_COMMANDS || shell->depth > MOST_DEPTH))
        build->failure = GV_SAY(shell->arena, docker_too_many_commands, .file = build->file,
                                .line = gv_decimal(shell->arena, shell->line),
                                .limit = gv_decimal(shell->arena, MOST_COMMANDS));
    return !build->failure.message && !gv_allowance_is_spent(shell->arena);
}

static gv_truth run(gv_docker_shell *shell, const gv_sh *node) {
    shell->stage->build->commands += !shell->exited && node->kind == GV_SH_COMMAND;
    if (shell->exited || !gv_docker_may_go_on(shell))
        return GV_YES;
    shell->depth++;
    gv_truth result = run_node(shell, node);
    shell->depth--;
    return result;
}

gv_truth gv_docker_run_text(gv_docker_shell *shell, gv_word script) {
    const gv_sh *node = gv_shell_script_parse(shell->arena, script.text, script.line);
    if (node)
        return run(shell, node);
    if (shell->starting)
        shell->stage->image.path_unknown = true;
    else
        gv_docker_gap(shell, GV_SAY(shell->arena, docker_script_unreadable));
    return GV_YES;
}
