// A line such as `-e .`, or a member of a workspace, installs a folder with all that its own project file
// asks for.
#include "base/allowance.h"
#include "base/path.h"
#include "collect/project_reading.h"

enum { MOST_PROJECTS = 500 };

// NULL unless the line installs a folder. conda leaves addresses of folders that are long gone, so those
// count only where they lead to a project.
static const char *project_file_of(gv_project_reading *r, const gv_wanted *line) {
    bool is_address = gv_starts(line->url, "file://");
    const char *folder = is_address ? gv_after(line->url, "://") : line->url;
    if (!folder || line->constraint || gv_contains(folder, "://") || gv_contains(folder, ".whl") ||
        (!line->name && r->choice->local == GV_LOCAL_NAMED) ||
        gv_reading_truth(r, line->marker) == GV_MARKER_FALSE)
        return NULL;
    const char *path = gv_path_join(r->arena, folder, "pyproject.toml");
    // The readers of TOML have placed their paths already.
    const char *beside = gv_ends(line->file, ".toml") ? path : gv_path_beside(r->arena, r->path, path);
    if (gv_view_find(r->context, r->choice->view, beside))
        return beside;
    return !is_address || gv_view_find(r->context, r->choice->view, path) ? path : NULL;
}

static bool is_new(gv_project_reading *r, gv_strings *seen, const char *path, gv_strings extras) {
    const char *found = gv_view_find(r->context, r->choice->view, path);
    const char *key = gv_format(
        r->arena, "%s[%s]", gv_path_collapse(r->arena, found ? gv_vfs_display(r->context->vfs, found) : path),
        gv_join(r->arena, extras, ","));
    size_t before = seen->count;
    gv_strings_add(r->arena, seen, key);
    return seen->count > before;
}

// A dependency's own constraints bind nobody.
static bool add_needs(gv_project_reading *r, gv_installation *step, const gv_wanted *line, const char *path) {
    gv_project_choice choice = {r->choice->target,      true,
                                step->installer,        line->extras,
                                .as_package = true,     .no_sources = r->choice->no_sources,
                                .local = GV_LOCAL_NONE, .view = r->choice->view};
    gv_project project = {0};
    gv_phrase failure = gv_read_project(r->context, path, GV_PROJECT_PYPROJECT, &choice, &project);
    GV_EACH (inner, project.steps) {
        GV_EACH (wanted, inner->asked.wanted) {
            wanted->marker = gv_marker_both(r->arena, line->marker, wanted->marker);
            if (!wanted->constraint || !line->name)
                GV_PUSH(r->arena, step->asked.wanted, *wanted);
        }
    }
    return !failure.message && !project.doubts.count;
}

void gv_add_local_projects(gv_project_reading *r, gv_installation *step, bool has_own_needs) {
    gv_strings seen = {0};
    if (step->locked || r->choice->local == GV_LOCAL_NONE)
        return;
    if (has_own_needs)
        is_new(r, &seen, r->path, (gv_strings){0});
    GV_UNSHARE(r->arena, step->asked.wanted);
    for (size_t i = 0; i < step->asked.wanted.count && !gv_allowance_is_spent(r->arena); i++) {
        gv_wanted line = step->asked.wanted.at[i];
        const char *path = project_file_of(r, &line);
        if (!path || !is_new(r, &seen, path, line.extras))
            continue;
        bool too_many = seen.count > MOST_PROJECTS;
        if (too_many || !add_needs(r, step, &line, path))
            GV_PUSH(r->arena, r->into->doubts,
                    gv_say_at(r->arena, line.file, line.line,
                              too_many ? GV_SAY(r->arena, local_projects_too_many,
                                                .limit = gv_decimal(r->arena, MOST_PROJECTS))
                                       : GV_SAY(r->arena, local_project_unknown,
                                                .path = gv_quoted(r->arena, line.url))));
        if (too_many)
            return;
    }
}
