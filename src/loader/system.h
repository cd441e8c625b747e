// One installation of glibc's loader: the folders it has built in, its cache, and how it reaches files.
#pragma once

#include "base/io.h"
#include "base/map.h"
#include "base/version.h"
#include "parse/elf.h"
#include "parse/ldcache.h"

// The loader's only view of the world.
typedef struct {
    void *context;
    // Gives the same gv_elf for every path to one file.
    gv_io (*binary)(void *context, const char *path, const gv_elf **elf);
    bool (*has_folder)(void *context, const char *path);
    const char *(*real_path)(void *context, const char *path);
    // No data when the file cannot be read.
    gv_bytes (*content)(void *context, const char *path);
    // Answers in place of /etc/ld.so.cache. May be NULL.
    const char *(*cached)(void *context, const char *name);
    // For Windows: whether the folder can be seen from here, and whether a name is one of the Known DLLs.
    bool (*is_visible)(void *context, const char *folder);
    bool (*is_known)(const char *name);
} gv_files;

typedef struct {
    int x86_level;
    bool intel;
} gv_hwcaps;

typedef struct {
    gv_arena *arena;
    gv_files files;
    gv_hwcaps hwcaps;
    int machine;
    bool wide;
    const char *interpreter_path;
    const gv_elf *interpreter; // NULL when the tree has none
    bool foreign_libc;         // the interpreter is not glibc's, so nothing here applies
    gv_strings default_folders;
    const char *lib_token, *platform_token;
    gv_strings preloads; // /etc/ld.so.preload
    gv_ldcache cache;
    uint32_t cache_flags;
    gv_version glibc;
    gv_strings subfolders; // those tried before each folder itself, best first
    gv_map folders;
    gv_map left_imports; // see link.c
    const char *windows; // the folder of Windows, when this is its loader and not glibc's
} gv_system;

// The loader that would run `program`, or that would load it if it is a library.
gv_system *gv_system_new(gv_arena *arena, gv_files files, gv_hwcaps hwcaps, const gv_elf *program);

// What a search of the folder really tries: its capability subfolders, then itself. Empty if it is absent.
gv_strings gv_system_search_folders(gv_system *system, const char *folder);

// The one path that ld.so.cache offers for the name, or NULL.
const char *gv_system_cached(gv_system *system, const char *name);

bool gv_system_is_default_folder(const gv_system *system, const char *folder);
