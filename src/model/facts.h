// Everything that `check` learned. The rules see nothing else.
#pragma once

#include "model/container.h"
#include "model/running.h"
#include "model/software.h"

// What a script itself gives to CUDA_VISIBLE_DEVICES.
typedef struct {
    const char *value; // NULL when it gives none that is written out
    int line;
    bool yields; // to a value that is set already
    bool unsure; // the line may not run, may come too late, or may be undone
} gv_script_devices;

typedef struct {
    const char *path;
    int line;                      // of an InferenceSession that stays on the CPU; 0 when there is none
    bool asks_for_cpu;             // that session does, rather than naming no providers
    const char *impostor, *hidden; // a module beside the script, and the framework whose name it has
    gv_script_devices devices;
    bool relaunches; // it changes LD_LIBRARY_PATH, and then starts a program
} gv_script;

typedef struct {
    const char *path;
    gv_version builder;
} gv_engine;

// Where facts were read back from.
typedef struct {
    const char *file; // NULL for facts that were gathered just now
    const char *taken;
} gv_snapshot_origin;

// A snapshot stores every field, and all that it leads to: see snapshot/fields.c.
typedef struct gv_facts {
    const char *target; // what was examined
    const char *root;
    bool is_plan; // the software is only planned, so a finding needs no fix from the data
    gv_machine machine;
    gv_toolkits toolkits;
    gv_python *python; // NULL when the target is not Python
    GV_VEC(gv_framework *) frameworks;
    gv_framework *bare;  // a process that opens only the driver, simulated when there is no framework
    bool order_given;    // the order of imports is known
    const char *imports; // as --import gave them
    gv_strings absent;   // frameworks that were named and are not installed
    GV_VEC(gv_conflict) wheel_conflicts; // among NVIDIA's wheels
    gv_script script;
    gv_engine engine;
    const char *processor;
    gv_version glibc;
    gv_variables variables;
    gv_strings ignored_preloads;
    gv_phrases doubts;
    gv_container container;
    gv_running *process; // of --pid; NULL without it

    bool repair_unfinished; // `fix --apply` is at work in the environment, or was interrupted
    // These two are gathered only for a fix that changes packages, and for a snapshot.
    gv_demands demands;
    struct gv_facts *whole; // with every framework of the environment, when these facts have only some
    gv_snapshot_origin snapshot;
} gv_facts;

static inline bool gv_on_windows(const gv_facts *facts) {
    return facts && facts->machine.platform == GV_WINDOWS;
}

// Whether a Python or conda package is a framework, a part of one, or something that they compute with.
bool gv_is_gpu_package(const gv_facts *facts, const char *name);
