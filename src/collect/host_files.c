#include "collect/host_files.h"

#include <string.h>

#include "base/map.h"
#include "base/path.h"
#include "collect/host_text.h"
#include "collect/own_file.h"
#include "collect/snapshot_file.h"
#include "snapshot/snapshot.h"

enum { MOST_MEGABYTES = 4 };

static bool is_kind(const char *path, gv_kind kind) {
    gv_stat info = {0};
    return gv_os_stat(path, true, &info) == GV_IO_OK && info.kind == kind;
}

// A README or a script may lie among the machines. Any other name is taken for a machine's, whatever the
// text, since a paste that failed can hold anything.
static bool is_bystander(gv_arena *arena, const char *path) {
    const char *text = NULL;
    gv_description host = {0};
    return gv_glob_any("readme readme[._-]* license license.* changelog changelog.* makefile *.tsv *.sh *.py "
                       "*.ps1 *.bat desktop.ini",
                       gv_lower(arena, gv_path_name(path))) &&
           !gv_read_own_stream(arena, path, MOST_MEGABYTES, &text).message &&
           gv_read_host_text(arena, path, text, &host).message && !host.driver && !host.failure;
}

// A dangling link is kept, to be reported: leaving a machine out would pass for its being sound.
static gv_phrase add_folder(gv_arena *arena, const char *folder, gv_strings *files) {
    gv_entries entries = {0};
    gv_strings paths = {0};
    gv_phrase failure = gv_list_own_folder(arena, folder, &entries);
    GV_EACH (entry, entries) {
        const char *path = gv_path_join(arena, folder, entry->name);
        if (*entry->name != '.' && !is_kind(path, GV_KIND_FOLDER) && !is_bystander(arena, path))
            GV_PUSH(arena, paths, path);
    }
    gv_strings_sort(paths);
    GV_EACH (path, paths)
        GV_PUSH(arena, *files, *path);
    return failure.message || paths.count ? failure : GV_SAY(arena, host_empty_folder, .path = folder);
}

const char *gv_host_name_of(gv_arena *arena, const char *path) {
    const char *name = gv_equal(path, "-") ? "stdin" : gv_path_name(path);
    const char *dot = strrchr(name, '.');
    return dot && dot != name && !gv_is_number(dot + 1) ? gv_copy_n(arena, name, (size_t)(dot - name)) : name;
}

void gv_description_override(gv_description *host, const gv_description *given) {
    if (given->driver) {
        host->driver = given->driver;
        host->cuda = (gv_version){0};
    }
    // The file's glibc is that of its own system.
    if (given->distribution) {
        host->distribution = given->distribution;
        host->release = given->release;
        host->glibc = (gv_version){0};
    }
    if (given->platform_given) {
        host->platform = given->platform;
        host->platform_given = true;
    }
    host->gpus = given->gpus.count ? given->gpus : host->gpus;
    host->processor = given->processor ? given->processor : host->processor;
    host->python = given->python.count ? given->python : host->python;
    host->glibc = given->glibc.count ? given->glibc : host->glibc;
}

gv_phrase gv_collect_host_files(gv_arena *arena, gv_strings paths, const gv_description *given,
                                gv_descriptions *hosts) {
    gv_strings files = {0};
    gv_map seen = {0};
    gv_map names = {0};
    GV_EACH (path, paths) {
        gv_phrase failure = {0};
        if (!gv_equal(*path, "-") && is_kind(*path, GV_KIND_FOLDER))
            failure = add_folder(arena, *path, &files);
        else
            GV_PUSH(arena, files, *path);
        if (failure.message)
            return failure;
    }
    GV_EACH (path, files) {
        if (gv_map_get(&seen, *path))
            continue;
        gv_map_put(arena, &seen, *path, path);
        const char *text = NULL;
        const char *stem = gv_host_name_of(arena, *path);
        gv_description host = {.name = gv_map_get(&names, stem) ? *path : stem};
        gv_phrase failure = gv_read_own_stream(arena, *path, MOST_MEGABYTES, &text);
        if (!failure.message)
            failure = gv_snapshot_recognise(text) ? gv_read_host_snapshot(arena, *path, text, &host)
                                                  : gv_read_host_text(arena, *path, text, &host);
        if (failure.message)
            return failure;
        gv_description_override(&host, given);
        gv_map_put(arena, &names, host.name, path);
        GV_PUSH(arena, *hosts, host);
    }
    return (gv_phrase){0};
}
