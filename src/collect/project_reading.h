// What the readers behind gv_read_project share.
#pragma once

#include "collect/project.h"

typedef struct {
    gv_context *context;
    gv_arena *arena;
    const gv_project_choice *choice;
    gv_project *into;
    gv_phrase problem; // the first one; reading goes on without harm

    const char *path;         // of the pyproject.toml, as the installer sees it
    const gv_node *pyproject; // NULL beside a lock that has none
    gv_installation step;
    gv_strings extras, groups; // those chosen
    bool with_main;            // the project's own dependencies are chosen
    gv_map truths;             // of the markers met so far
    const gv_node *workspace;  // the pyproject.toml of a uv workspace that it is a member of
    const char *workspace_path;
    gv_map tables; // by address: the members of each, by their normalised keys
} gv_project_reading;

// project_reading.c

void gv_reading_fail(gv_project_reading *r, gv_phrase problem);
void gv_reading_doubt(gv_project_reading *r, const gv_node *node, gv_phrase doubt);
void gv_reading_refuse(gv_project_reading *r, gv_phrase refusal);

// As gv_node_at, but a node of another kind is a problem, and gives NULL.
const gv_node *gv_reading_get(gv_project_reading *r, const gv_node *table, const char *keys,
                              gv_node_kind kind);

// The member whose key, or the texts, once normalised as the names of packages, extras and groups are.
const gv_node *gv_reading_named(gv_project_reading *r, const gv_node *table, const char *name);
gv_strings gv_reading_names(gv_project_reading *r, const gv_node *list);

// Adds the normalised keys of a table, or the names in a list.
void gv_reading_offer(gv_project_reading *r, gv_strings *offered, const gv_node *names);
void gv_reading_python(gv_project_reading *r, const gv_node *node, const char *specifier);

// Chooses among the project's extras and groups, and notes a choice that the installer refuses.
void gv_reading_choose(gv_project_reading *r, gv_strings default_groups);

// For the target. "" is false, as gv_marker_choose has it.
gv_marker_truth gv_reading_truth(gv_project_reading *r, const char *marker);

// Notes a refusal unless the target is one of the environments in a list of markers, or the list is empty.
void gv_reading_environments(gv_project_reading *r, const gv_node *markers);

// The same, with its `text` written from its parts.
gv_wanted gv_reading_spell(gv_project_reading *r, gv_wanted wanted);

// Refuses a lock whose packages are not a list, and doubts one of a later major version than is known.
void gv_reading_check_lock(gv_project_reading *r, const gv_node *lock, const char *version_keys, int known,
                           const char *packages_key);

// The pin of a lock's package, with the wheels in its list `files`. The marker is kept if it is not settled.
gv_wanted gv_reading_pin(gv_project_reading *r, const gv_node *package, const gv_node *files,
                         const char *marker);

// project_pyproject.c

// Reads the file at `path` and chooses the installer, unless `installer` is given.
void gv_pyproject_open(gv_project_reading *r, const gv_project_installer *installer);
gv_strings gv_pyproject_default_groups(gv_project_reading *r);

// Fills the step with what the file declares for the choice.
void gv_pyproject_declare(gv_project_reading *r);

// project_local.c

// Adds the needs of the folders that the step installs, and theirs in turn. `has_own_needs` says that it
// already has those of the pyproject.toml being read.
void gv_add_local_projects(gv_project_reading *r, gv_installation *step, bool has_own_needs);

// project_setup.c

// NULL unless the script's `install_requires` can be followed.
gv_node *gv_setup_project(gv_context *context, gv_file_view view, const char *path);

// project_uv.c

// Finds the workspace, and reads what conflicts.
void gv_uv_open(gv_project_reading *r);
void gv_uv_read_conflicts(gv_project_reading *r, const gv_node *conflicts);
void gv_uv_read_settings(gv_project_reading *r);

// A requirement of an extra, of a group or of neither, once for each of its sources.
gv_wanted_list gv_uv_variants(gv_project_reading *r, gv_wanted wanted, const char *extra, const char *group);

// project_poetry.c

// What a table of dependencies asks for. `offered` is the table that says which of them each extra enables.
gv_wanted_list gv_poetry_dependencies(gv_project_reading *r, const gv_node *table, const gv_node *offered,
                                      gv_strings extras);
const char *gv_poetry_pythons(gv_project_reading *r, const gv_node *constraint);
void gv_poetry_open(gv_project_reading *r);
void gv_poetry_read_sources(gv_project_reading *r);

// Adds what Poetry's own tables declare for the choice.
void gv_poetry_declare(gv_project_reading *r);

// A requirement of [project], once for each constraint that [tool.poetry.dependencies] adds to it.
gv_wanted_list gv_poetry_variants(gv_project_reading *r, gv_wanted wanted);

// The locks. Each `open` adds what a lock offers, and each `pins` gives what it installs for the choice.

void gv_uv_lock_open(gv_project_reading *r, const gv_node *lock);
gv_wanted_list gv_uv_lock_pins(gv_project_reading *r, const gv_node *lock);
void gv_poetry_lock_open(gv_project_reading *r, const gv_node *lock);
gv_wanted_list gv_poetry_lock_pins(gv_project_reading *r, const gv_node *lock);
void gv_pylock_open(gv_project_reading *r, const gv_node *lock);
gv_wanted_list gv_pylock_pins(gv_project_reading *r, const gv_node *lock);

// project_conda.c

// Adds the steps of an environment file, or of a list of specs, to the project.
void gv_conda_read(gv_project_reading *r, const char *path);
