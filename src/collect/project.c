#include "collect/project.h"

#include "base/path.h"
#include "collect/project_reading.h"
#include "collect/requirements.h"
#include "parse/pep440.h"

typedef struct {
    gv_project_kind kind;
    gv_project_installer installer;
    char name[12];
    void (*open)(gv_project_reading *, const gv_node *);
    gv_wanted_list (*pins)(gv_project_reading *, const gv_node *);
} lock_format;

static const lock_format locks[] = {
    {GV_PROJECT_UV_LOCK, GV_BY_UV, "uv.lock", gv_uv_lock_open, gv_uv_lock_pins},
    {GV_PROJECT_POETRY_LOCK, GV_BY_POETRY, "poetry.lock", gv_poetry_lock_open, gv_poetry_lock_pins},
    {GV_PROJECT_PYLOCK, GV_BY_PIP, "", gv_pylock_open, gv_pylock_pins},
};

static const gv_node *open_lock(gv_project_reading *r, const lock_format *format, const char *path) {
    gv_node *lock = NULL;
    gv_reading_fail(r, gv_read_toml_file(r->context, r->choice->view, path, &lock));
    if (lock)
        format->open(r, lock);
    return r->problem.message ? NULL : lock;
}

static void take_pins(gv_project_reading *r, const gv_node *lock, gv_wanted_list pins) {
    r->step = (gv_installation){r->step.installer, {pins}, .locked = true, .file = lock->file, .line = 1};
    r->into->lock = lock->file;
}

static bool same_index(gv_arena *arena, const char *a, const char *b) {
    return gv_equal(gv_path_tidy(arena, a), gv_path_tidy(arena, b));
}

static const gv_wanted *named(gv_wanted_list list, const char *name) {
    GV_EACH (it, list)
        if (gv_equal(it->name, name))
            return it;
    return NULL;
}

static bool serves(gv_project_reading *r, const gv_wanted *pin, const gv_wanted *wanted) {
    bool has_index = wanted->index && *wanted->index && pin->index;
    return pin->marker ||
           ((!*pin->specifier || gv_specifier_matches(wanted->specifier, pin->specifier + 2)) &&
            (!has_index || same_index(r->arena, wanted->index, pin->index)));
}

// An installer locks again when the project has changed. It keeps the pins when packages were only added.
static void weigh_lock(gv_project_reading *r, const gv_node *lock, gv_wanted_list pins) {
    const gv_wanted *changed = NULL;
    gv_wanted_list added = {0};
    GV_EACH (wanted, r->step.asked.wanted) {
        if (!wanted->name || gv_reading_truth(r, wanted->marker) != GV_MARKER_TRUE ||
            named(r->step.overrides, wanted->name) || gv_strings_has(r->step.excluded, wanted->name))
            continue;
        const gv_wanted *pin = named(pins, wanted->name);
        if (pin && !serves(r, pin, wanted))
            changed = changed ? changed : wanted;
        else if (!pin && !wanted->constraint && !wanted->url)
            GV_PUSH(r->arena, added, *wanted);
    }
    GV_EACH (pin, pins)
        if (!changed && pin->is_direct && !named(r->step.asked.wanted, pin->name))
            changed = pin;
    const gv_wanted *culprit = changed ? changed : added.count ? added.at : NULL;
    if (culprit)
        r->into->stale_lock = GV_SAY(r->arena, lock_out_of_date, .lock = lock->file, .file = r->step.file,
                                     .name = gv_quoted(r->arena, culprit->name));
    if (!culprit || r->choice->frozen) {
        take_pins(r, lock, pins);
    } else if (!changed) {
        GV_EACH (wanted, added)
            GV_PUSH(r->arena, pins, *wanted);
        r->step.asked.wanted = pins;
        r->into->lock = lock->file;
    }
}

static void read_pyproject(gv_project_reading *r) {
    gv_pyproject_open(r, r->choice->names_installer ? &r->choice->installer : NULL);
    const lock_format *format = NULL;
    const gv_node *lock = NULL;
    for (size_t i = 0; i < GV_COUNT(locks) && !r->choice->as_package && !r->choice->no_sources; i++) {
        const char *path =
            gv_path_beside(r->arena, r->workspace ? r->workspace_path : r->path, locks[i].name);
        if (locks[i].installer == r->step.installer && *locks[i].name &&
            gv_view_find(r->context, r->choice->view, path))
            lock = open_lock(r, format = &locks[i], path);
    }
    gv_reading_choose(r, gv_pyproject_default_groups(r));
    size_t doubts = r->into->doubts.count;
    gv_pyproject_declare(r);
    if (!lock || r->problem.message)
        return;
    // The lock knows what the file leaves to the build.
    bool is_dynamic = r->into->doubts.count > doubts;
    gv_wanted_list pins = format->pins(r, lock);
    if (is_dynamic) {
        r->into->doubts.count = doubts;
        take_pins(r, lock, pins);
    } else {
        weigh_lock(r, lock, pins);
    }
}

static void read_lock(gv_project_reading *r, const lock_format *format, const char *path) {
    r->step.installer = format->installer;
    if (*format->name && gv_view_find(r->context, r->choice->view, r->path))
        gv_pyproject_open(r, &format->installer);
    const gv_node *lock = open_lock(r, format, path);
    if (!lock)
        return;
    r->step.file = lock->file;
    bool is_pylock = format->kind == GV_PROJECT_PYLOCK;
    gv_reading_choose(r, is_pylock ? gv_reading_names(r, gv_node_get(lock, "default-groups"))
                                   : gv_pyproject_default_groups(r));
    if (r->pyproject && format->kind == GV_PROJECT_POETRY_LOCK)
        gv_pyproject_declare(r);
    take_pins(r, lock, format->pins(r, lock));
}

gv_phrase gv_read_project(gv_context *context, const char *path, gv_project_kind kind,
                          const gv_project_choice *choice, gv_project *into) {
    gv_arena *arena = context->arena;
    gv_project_reading r = {context, arena, choice, into};
    r.path = kind == GV_PROJECT_PYPROJECT && !gv_ends(path, "setup.py")
                 ? path
                 : gv_path_beside(arena, path, "pyproject.toml");
    r.step = (gv_installation){choice->names_installer ? choice->installer : GV_BY_PIP,
                               .file = gv_view_find(context, choice->view, path), .line = 1};
    if (kind == GV_PROJECT_CONDA)
        gv_conda_read(&r, path);
    else if (kind == GV_PROJECT_PYPROJECT)
        read_pyproject(&r);
    else if (kind == GV_PROJECT_REQUIREMENTS)
        r.problem = gv_read_requirements_in(context, choice->view, path, &r.step.asked);
    for (size_t i = 0; i < GV_COUNT(locks); i++)
        if (locks[i].kind == kind)
            read_lock(&r, &locks[i], path);
    if (kind != GV_PROJECT_CONDA)
        GV_PUSH(arena, into->steps, r.step);
    for (size_t i = 0; i < into->steps.count && !r.problem.message; i++)
        gv_add_local_projects(&r, &into->steps.at[i], kind == GV_PROJECT_PYPROJECT && r.with_main);
    return r.problem;
}
