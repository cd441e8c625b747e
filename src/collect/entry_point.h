// What an image's command comes to, past wrappers and shell scripts. Nothing is run.
#pragma once

#include "collect/launch.h"

#define GV_ENTRY_CACHE "ld.so.cache"

typedef struct {
    const char *command;    // its first word
    gv_launch launch;       // empty when it is no Python and no program of the image's own
    gv_variables variables; // with which it starts
    const char *working_folder;
    bool uncertain;      // it starts only on some condition
    bool devices_unsure; // a script may have hidden the GPUs from it
} gv_start;

typedef struct {
    GV_VEC(gv_start) starts; // in order; at least one
    const char *absent;      // a program or script that it needs, and the image lacks
    const char *unfollowed;  // a script that could not be read
    const char *installer;   // a program with which it installs packages
    bool always_installs;    // and not just on some condition
    const char
        *unsure; // a variable of the loader's, or GV_ENTRY_CACHE, that a script changes in an unknown way
    gv_strings assigned; // the variables of the loader and of CUDA that it sets or clears itself
    gv_phrase obstacle;  // what makes a script fail, or pass over a step
} gv_entry_point;

// `environments` are those that `conda activate` chooses from. The variables in `settled` keep their values.
gv_entry_point gv_follow_entry_point(const gv_context *image, gv_strings environments, gv_variables settled);
