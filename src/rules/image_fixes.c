#include "rules/image_fixes.h"

#include "base/buf.h"
#include "base/shell.h"
#include "kb/injected.h"

typedef struct {
    gv_arena *arena;
    const gv_facts *facts;
    gv_installers installers;
    gv_strings assigned;
    const char *lacked; // an installer that a line names
} rewording;

// In a Dockerfile's double quotes, a backslash keeps `$` and `"` literal.
static const char *env_line(gv_arena *arena, const char *name, const char *value) {
    gv_buf line = {.arena = arena};
    gv_buf_add(&line, gv_format(arena, "ENV %s=\"", name));
    for (const char *at = value; *at; at++) {
        gv_buf_repeat(&line, '\\', *at == '"' || *at == '$' || *at == '\\');
        gv_buf_add_n(&line, at, 1);
    }
    gv_buf_add(&line, "\"");
    return gv_buf_text(&line);
}

static const char *run_line(gv_arena *arena, const char *command) {
    command = gv_starts(command, "sudo ") ? gv_after(command, " ") : command;
    if (gv_starts(command, "apt-get install "))
        return gv_format(arena, "RUN apt-get update && apt-get install -y %s", gv_after(command, "install "));
    if (gv_starts(command, "dnf install "))
        return gv_format(arena, "RUN %s -y", command);
    if (gv_starts(command, "export "))
        return gv_format(arena, "ENV %s", gv_after(command, " "));
    return gv_format(arena, "RUN %s", command);
}

static const char *installer_line(rewording *r, const gv_action *action) {
    gv_strings words = action->words;
    GV_UNSHARE(r->arena, words);
    bool by_pip = !action->by_conda && !gv_equal(words.at[0], "uv");
    const char *program = action->by_conda ? r->installers.conda : r->installers.uv;
    if (by_pip && r->facts->python && !gv_python_distribution(r->facts->python, "pip"))
        r->lacked = "pip";
    else if (!by_pip && !program)
        r->lacked = words.at[0];
    else if (!by_pip)
        words.at[0] = program;
    if (action->by_conda || r->installers.managed)
        GV_PUSH(r->arena, words, action->by_conda ? "-y" : "--break-system-packages");
    return gv_format(r->arena, "RUN %s", gv_shell_command(r->arena, GV_SHELL_POSIX, words));
}

static bool is_overruled(const rewording *r, const gv_action *action) {
    return (action->kind == GV_ACT_SET || action->kind == GV_ACT_PREPEND) &&
           gv_strings_has(r->assigned, action->name);
}

static const char *line_of(rewording *r, const gv_action *action) {
    gv_arena *arena = r->arena;
    if (action->words.count)
        return installer_line(r, action);
    if (is_overruled(r, action))
        return action->command;
    if (action->kind == GV_ACT_SET)
        return env_line(arena, action->name, action->value);
    if (action->kind != GV_ACT_PREPEND)
        return run_line(arena, action->command);
    const char *folders = gv_join(arena, action->items, ":");
    const char *old = gv_variable_filled(r->facts->variables, action->name);
    return env_line(arena, action->name, old ? gv_format(arena, "%s:%s", folders, old) : folders);
}

static void reword(rewording *r, gv_fix *fix) {
    gv_arena *arena = r->arena;
    if (gv_phrase_is(fix->summary, gv_message_fix_upgrade_driver))
        fix->summary =
            GV_SAY(arena, fix_host_driver, .needs = *gv_phrase_value(arena, fix->summary, "needs"));
    else if (gv_phrase_is(fix->summary, gv_message_fix_add_folders))
        fix->summary = GV_SAY(arena, fix_image_folders);
    else if (gv_phrase_is(fix->summary, gv_message_fix_by_hook))
        *fix = (gv_fix){GV_SAY(arena, fix_image_by_hook), .actions = fix->actions};
    else if (gv_phrase_is(fix->summary, gv_message_fix_unset_devices))
        *fix = (gv_fix){gv_strings_has(r->assigned, "CUDA_VISIBLE_DEVICES") ? GV_SAY(arena, fix_start_devices)
                                                                            : GV_SAY(arena, fix_env_devices)};
    if (gv_phrase_is(fix->afterwards, gv_message_fix_lasts_by_fix))
        fix->afterwards = (gv_phrase){0};
    gv_actions actions = fix->actions;
    fix->commands = (gv_strings){0};
    fix->actions = fix->lasting = (gv_actions){0};
    GV_EACH (action, actions) {
        gv_fix_add(arena, fix, gv_action_manual(line_of(r, action)));
        if (is_overruled(r, action))
            fix->afterwards = GV_SAY(arena, fix_in_start_script, .variable = action->name);
    }
}

// No package supplies a library of the driver's. The container has to ask for it.
static void ask_for_capability(gv_arena *arena, const gv_container *container, gv_finding *finding) {
    const char **needs = gv_phrase_value(arena, finding->message, "needs");
    const gv_injected_row *row = needs && *needs ? gv_kb_injector(gv_copy_until(arena, *needs, ", ")) : NULL;
    if (!row || gv_kb_has_capability(arena, container, gv_cell_text(row->capability)))
        return;
    const char *value =
        gv_format(arena, "%s,%s", gv_kb_capabilities(container), gv_cell_text(row->capability));
    finding->fixes.count = 0;
    gv_finding_fix(arena, finding,
                   GV_SAY(arena, fix_image_capability, .capability = gv_cell_text(row->capability)),
                   env_line(arena, "NVIDIA_DRIVER_CAPABILITIES", value));
}

void gv_fixes_for_image(gv_arena *arena, gv_report *report, gv_installers installers, gv_strings assigned) {
    GV_EACH (finding, report->findings) {
        rewording r = {arena, report->facts, installers, assigned};
        GV_EACH (fix, (*finding)->fixes)
            reword(&r, fix);
        if (r.lacked)
            GV_PUSH(arena, (*finding)->evidence, GV_SAY(arena, image_lacks_installer, .installer = r.lacked));
        if ((*finding)->code == GV_LIBRARY_MISSING)
            ask_for_capability(arena, &report->facts->container, *finding);
    }
}
