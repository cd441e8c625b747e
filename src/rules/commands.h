// The actions of fixes, written for the examined environment and its own installer.
#pragma once

#include "kb/frameworks.h"
#include "rules/case.h"

// Over the files that are there, and changing no other package.
#define GV_AGAIN ((gv_install_options){.force = true, .no_deps = true})
#define GV_PLAINLY ((gv_install_options){0})

// `requirements` are separate words.
gv_action gv_act_install(const gv_case *state, gv_strings requirements, gv_install_options options);
gv_action gv_act_uninstall(const gv_case *state, gv_strings requirements);
gv_action gv_act_conda(const gv_case *state, gv_strings specifications, gv_install_options options);

// `owner` is a distribution as name==version, or a conda package as name=version.
gv_action gv_act_reinstall(const gv_case *state, const char *owner);

// Sets the variable to the value, or unsets it for an empty one.
gv_action gv_act_set(const gv_case *state, const char *variable, const char *value);

// Puts the folders in front of whatever LD_LIBRARY_PATH holds, or on Windows PATH.
gv_action gv_act_prepend(const gv_case *state, gv_strings folders);

// Gives the loader's variable the value that a trial had.
gv_action gv_act_library_path(const gv_case *state, const gv_run *trial);

// One word of a command, for a POSIX shell or on Windows for PowerShell.
const char *gv_command_word(gv_arena *arena, const gv_facts *facts, const char *text);

// Outside the environment these are left to the user.
gv_action gv_act_link(const gv_case *state, const char *target, const char *path);
gv_action gv_act_unlink(const gv_case *state, const char *path);

// Installs a package of the system. The name is that of apt or dnf, by the distribution. May give NULL.
const char *gv_command_system(const gv_case *state, const char *apt_package, const char *dnf_package);

// Gives the examined environment a pip.
const char *gv_command_ensurepip(gv_arena *arena, const gv_facts *facts);

gv_strings gv_one_word(gv_arena *arena, const char *word);

// Adds the fix of checking the same target for a described machine.
void gv_fix_describe_machine(gv_case *state, gv_finding *finding);

// Adds the fix of starting this kind of container with a GPU.
void gv_fix_pass_gpu(gv_case *state, gv_finding *finding);
