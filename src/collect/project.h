// Recognising a project's files, and reading those that ask for packages.
#pragma once

#include "collect/project_file.h"
#include "model/project.h"
#include "parse/markers.h"

typedef enum {
    GV_PROJECT_NONE,
    GV_PROJECT_REQUIREMENTS,
    GV_PROJECT_PYPROJECT, // also a setup.py
    GV_PROJECT_UV_LOCK,
    GV_PROJECT_PYLOCK,
    GV_PROJECT_POETRY_LOCK,
    GV_PROJECT_CONDA,
    GV_PROJECT_DOCKERFILE,
    GV_PROJECT_COMPOSE,
    GV_PROJECT_KUBERNETES,
    GV_PROJECT_HELM_TEMPLATE, // not rendered, so it cannot be read
} gv_project_kind;

// By the content, helped by the name. A damaged file keeps its kind, so that its reader can name the damage.
gv_project_kind gv_project_kind_of(gv_context *context, const char *path);

// For a file of no kind: says so when that is only because it cannot be read.
gv_phrase gv_say_why_kindless(gv_context *context, const char *path);

// Which lines that install a folder bring what that folder's project needs.
typedef enum { GV_LOCAL_ALL, GV_LOCAL_NAMED, GV_LOCAL_NONE } gv_local_projects;

// What is asked of the installer. A zeroed one is a plain installation by the file's own installer.
typedef struct {
    gv_marker_target target; // it decides among sources and a lock's packages; its extras are not used
    bool names_installer;    // otherwise it is the one that the file is written for
    gv_project_installer installer;
    gv_strings extras, without_extras, groups, without_groups; // in any spelling
    bool all_extras, all_groups;
    bool no_default_groups; // --no-dev is "dev" among `without_groups`
    bool only_groups;       // the groups without the project's own dependencies
    bool as_package;        // as `uv pip install .`: no lock and no default groups, but uv's sources count
    bool no_sources;
    bool frozen;       // a lock counts even when it is out of date
    bool all_packages; // of a uv workspace's lock
    gv_local_projects local;
    gv_file_view view; // `path` and all that it includes are looked up in this
} gv_project_choice;

// Reads a file of a kind from GV_PROJECT_REQUIREMENTS to GV_PROJECT_CONDA into a zeroed project. Returns what
// is wrong, or a phrase that says nothing.
// Requirements are kept with their markers, true or not. Of a lock, only what the target may get is kept, and
// a marker only where the target does not settle it.
gv_phrase gv_read_project(gv_context *context, const char *path, gv_project_kind kind,
                          const gv_project_choice *choice, gv_project *into);

// One of conda's match specs, such as `pytorch::pytorch=2.3.1=*cuda12*`. The version becomes a specifier of
// PEP 440, and the channel the `index`. Returns false when it is not a spec.
bool gv_read_conda_spec(gv_arena *arena, const char *text, gv_wanted *into);
