// A Dockerfile's stage as its instructions are followed, and the shell of one RUN.
#pragma once

#include "collect/dockerfile.h"
#include "collect/project.h"
#include "kb/base_images.h"
#include "parse/arguments.h"
#include "parse/shell_words.h"

// What all the stages share.
typedef struct {
    gv_context *context;
    gv_arena *arena;
    const char *file;
    gv_strings contexts; // the folders that may be the build's context, the likeliest first
    size_t commands;     // followed so far
    gv_phrase failure;
} gv_docker;

// A file or folder of the image whose origin is known.
typedef struct {
    const char *path;
    const char *source;    // below the context; NULL when the build makes it
    gv_installations made; // what installing from it gives: it holds wheels, or a list that was exported
} gv_placement;

typedef GV_VEC(gv_placement) gv_placements;
typedef GV_VEC(gv_environment) gv_environments;

typedef struct {
    gv_docker *build;
    gv_blueprint image; // without its environment
    gv_base_image base;
    gv_variables variables, arguments;
    const char *folder, *home;
    gv_placements placements;
    gv_environments environments;
    gv_variables programs; // what a name such as `python` or `pip` was linked to
    gv_variables settings; // those of pip's and Poetry's configuration, as their variables would give them
    const char *conda;     // its base environment
    gv_strings channels;
    gv_strings profile; // the lines that a login shell runs first
    gv_word_list shell, entrypoint, command;
    gv_strings pythons;        // the packages of the distribution's Pythons that were installed
    gv_placed_list copied_for; // for each copy of packages from another stage, their Python
    int line;                  // of the instruction that is being followed
    bool has_nvcc;
} gv_docker_stage;

typedef struct {
    gv_docker_stage *stage;
    gv_arena *arena;
    gv_variables variables;
    const char *folder;
    int line, depth;
    GV_VEC(const gv_sh *) functions;
    const char *output; // the file that the command writes to, or NULL
    bool uncertain;     // a condition that could not be worked out decides whether this runs
    bool starting;      // it is the container's command, and not a step of the build
    bool exited;
    bool is_dash; // for certain
} gv_docker_shell;

// Records a step that could not be followed.
void gv_docker_gap(gv_docker_shell *shell, gv_phrase what);
void gv_docker_cannot_follow(gv_docker_shell *shell, gv_word_list words);

// shell.c. The result is whether the command succeeds.
gv_docker_shell gv_docker_shell_open(gv_docker_stage *stage, int line);
bool gv_docker_may_go_on(gv_docker_shell *shell); // false once the build has failed or met a limit
gv_truth gv_docker_run_text(gv_docker_shell *shell, gv_word script);
gv_expansion gv_docker_expansion(gv_docker_shell *shell);
gv_word_list gv_docker_expand(gv_docker_shell *shell, gv_word_list words);
void gv_docker_set(gv_docker_shell *shell, const char *name, const char *value);

// answers.c
gv_truth gv_docker_test(gv_docker_shell *shell, gv_word_list words);
const char *gv_docker_output(gv_docker_shell *shell, const char *script);

// commands.c
gv_truth gv_docker_run(gv_docker_shell *shell, gv_word_list words);

// files.c
const char *gv_docker_path(gv_arena *arena, const char *folder, const char *path); // absolute, with no `..`
const char *gv_docker_find(const gv_docker_stage *stage, const char *path);        // in the tree, or NULL
gv_installations gv_docker_made(const gv_docker_stage *stage, const char *path);
void gv_docker_make(gv_docker_shell *shell, const char *path, gv_installations made);
void gv_docker_copy_context(gv_docker_stage *stage, const char *source, const char *target, bool into_folder);
void gv_docker_copy(gv_docker_stage *stage, const gv_docker_stage *from, const char *source,
                    const char *target, bool into_folder);

// pythons.c. A pointer to an environment lasts until the stage gets another.
gv_environment *gv_docker_environment(gv_docker_stage *stage, gv_environment like);
gv_environment *gv_docker_environment_at(const gv_docker_stage *stage, const char *prefix); // or NULL
gv_environment *gv_docker_python(gv_docker_shell *shell, const char *program);
void gv_docker_activate(gv_docker_shell *shell, const char *prefix, const char *variable);
gv_truth gv_docker_run_python(gv_docker_shell *shell, gv_word_list words);

// Records a gap for packages that were copied from a Python which the image does not have.
void gv_docker_check_pythons(gv_docker_stage *stage);

// installs.c
bool gv_docker_read_project(gv_docker_shell *shell, const char *path, gv_project_kind kind,
                            gv_project_choice choice, gv_project *into);
void gv_docker_install(gv_docker_shell *shell, gv_environment *environment, const gv_project *project);

// One file for each installer. `python` is the program that runs pip.
void gv_docker_pip(gv_docker_shell *shell, const char *python, gv_word_list words);
void gv_docker_uv_pip(gv_docker_shell *shell, gv_word_list words);
gv_truth gv_docker_uv(gv_docker_shell *shell, gv_word_list words);
gv_truth gv_docker_poetry(gv_docker_shell *shell, gv_word_list words);
gv_truth gv_docker_conda(gv_docker_shell *shell, gv_word_list words);

// start.c: follows the container's command, as far as it shows the variables and the script.
void gv_docker_start(gv_docker_stage *stage);
void gv_docker_start_python(gv_docker_shell *shell, const char *script, const char *code);
void gv_docker_start_script(gv_docker_shell *shell, gv_word_list words);
