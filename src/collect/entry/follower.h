// What the parts of collect/entry_point.h share.
#pragma once

#include "collect/entry_point.h"
#include "parse/shell_script.h"

#define GV_ENTRY_DEVICES "CUDA_VISIBLE_DEVICES"
#define GV_ENTRY_WATCHED "LD_LIBRARY_PATH LD_PRELOAD " GV_ENTRY_DEVICES
#define GV_ENTRY_SHELLS "sh bash dash ash zsh"

enum { GV_ENTRY_DEPTH_LIMIT = 16, GV_ENTRY_STEP_LIMIT = 10000 };

typedef struct {
    gv_variables variables;
    gv_strings exported; // names
    gv_strings arguments;
    GV_VEC(const gv_sh *) functions;
    const char *folder, *script;
    bool uncertain;    // in a loop, or in a branch whose test is not settled
    bool blind;        // variables may have values that were not seen, so that they settle no test
    bool lost;         // `folder` may be wrong
    bool tolerant;     // a command may fail here
    bool ended;        // by `exec` or `exit`
    gv_truth returned; // from a function or a sourced file
    bool interactive;
    bool is_dash;
    bool exports_all; // after `set -a`
    int depth;
} gv_entry_shell;

typedef struct {
    gv_context *context;
    gv_strings environments;
    gv_variables settled;
    gv_entry_point found;
    gv_start last_tool;      // which stands for the command if that starts nothing else
    const char *last_absent; // a program after which nothing was started
    bool may_have_ended;
    int steps;
} gv_entry_follower;

// variables.c

bool gv_entry_is_uncertain(const gv_entry_shell *sh);
void gv_entry_set(gv_entry_follower *f, gv_entry_shell *sh, const char *name, const char *value,
                  bool exports);
void gv_entry_unset(gv_entry_follower *f, gv_entry_shell *sh, const char *name);
void gv_entry_assign(gv_entry_follower *f, gv_entry_shell *sh, const char *word, bool exports);
gv_variables gv_entry_exported(gv_arena *arena, const gv_entry_shell *sh, bool unknown_too);
// Has the context see what a program that the shell starts would see.
void gv_entry_adopt(gv_entry_follower *f, const gv_entry_shell *sh);
const char *gv_entry_path(const gv_entry_follower *f, const gv_entry_shell *sh, const char *word);
// Returns whether the command was one that sets variables.
bool gv_entry_run_setter(gv_entry_follower *f, gv_entry_shell *sh, const char *name, gv_strings rest);

// dotenv.c

// What the script prints, if that is a file of the image that holds only NAME=VALUE lines; otherwise NULL.
const char *gv_entry_printed_variables(const gv_entry_follower *f, const gv_entry_shell *sh,
                                       const char *script);

// flow.c

// The body of a function or of a file, which `return` leaves.
bool gv_entry_step(gv_entry_follower *f); // counts one, and says whether it is within the limits
gv_truth gv_entry_run_body(gv_entry_follower *f, gv_entry_shell *sh, const gv_sh *tree);
const gv_sh *gv_entry_function(const gv_entry_shell *sh, const char *name);
gv_truth gv_entry_call(gv_entry_follower *f, gv_entry_shell *sh, const gv_sh *body, gv_strings arguments);

// scripts.c

// Whether the command cannot do without the file that this word names.
bool gv_entry_needs(const gv_entry_shell *sh, const char *word);
void gv_entry_run_text(gv_entry_follower *f, gv_entry_shell *sh, const char *text, const char *name);
void gv_entry_activate(gv_entry_follower *f, gv_entry_shell *sh, const char *prefix);
void gv_entry_activate_named(gv_entry_follower *f, gv_entry_shell *sh, const char *name);
void gv_entry_source(gv_entry_follower *f, gv_entry_shell *sh, gv_strings words);
void gv_entry_run_shell(gv_entry_follower *f, gv_entry_shell *sh, gv_strings words);
// Returns false for a script in another language.
bool gv_entry_run_script(gv_entry_follower *f, gv_entry_shell *sh, const char *path, gv_strings arguments);
// Notes the obstacle if the file's first line ends in CR LF. Linux takes the CR for a part of the last word.
void gv_entry_check_line_ends(gv_entry_follower *f, const gv_entry_shell *sh, const char *path);

// ../entry_point.c

// `replaces` means that the command becomes the container's process. Only `true` and its kin have a result.
gv_truth gv_entry_run_words(gv_entry_follower *f, gv_entry_shell *outer, gv_strings words, bool replaces);
