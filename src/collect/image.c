#include "collect/image.h"

#include <string.h>

#include "base/path.h"
#include "collect/container.h"
#include "collect/files.h"
#include "collect/image_store.h"
#include "collect/own_file.h"
#include "collect/snapshot_file.h"
#include "os/console.h"
#include "os/producer.h"
#include "os/stream.h"
#include "snapshot/snapshot.h"
#include "vfs/tree.h"

#define PIPES "- /dev/stdin /dev/fd/[0-9]* /proc/self/fd/[0-9]*"
#define FILE_TRANSPORTS "dir:?* oci:?* oci-archive:?* docker-archive:?*"

enum { TAR_BLOCK = 512 };

typedef struct {
    gv_context *host;
    gv_image_reading how;
    gv_manifest_wish wish;
    const char *spill_folder;
    uint64_t total;
    gv_tar_meter meter;
    gv_spill *spill;
    gv_manifest manifest;
    gv_tree *tree;
} reader;

static bool is_image_folder(gv_context *host, const char *folder) {
    gv_vfs *vfs = host->vfs;
    const char *manifest = gv_context_path(host, folder, "manifest.json");
    return gv_vfs_exists(vfs, gv_context_path(host, folder, "oci-layout")) ||
           (gv_vfs_exists(vfs, manifest) &&
            (gv_glob("[[]*\"Layers\"*", gv_vfs_text(vfs, manifest)) ||
             gv_vfs_exists(vfs, gv_context_path(host, folder, "repositories")) ||
             gv_starts(gv_vfs_text(vfs, gv_context_path(host, folder, "version")), "Directory Transport")));
}

bool gv_names_image(gv_arena *arena, const char *word) {
    gv_context *host = gv_context_new(arena, NULL, (gv_variables){0});
    gv_stat info = {0};
    if (gv_equal(word, "-"))
        return true;
    if (gv_vfs_stat(host->vfs, word, &info) != GV_IO_OK)
        return gv_glob_any(FILE_TRANSPORTS, word) || gv_is_image_name(word);
    if (info.kind == GV_KIND_FOLDER)
        return is_image_folder(host, word);
    return info.kind == GV_KIND_FILE ? gv_tar_may_start(gv_vfs_head(host->vfs, word, TAR_BLOCK))
                                     : gv_glob_any(PIPES, word);
}

static void report_progress(void *subject, uint64_t read) {
    const reader *r = subject;
    r->how.on_progress(r->how.subject, read, r->total);
}

static gv_phrase say_refusal(const reader *r) {
    gv_arena *arena = r->host->arena;
    const char *source = r->wish.source;
    switch (r->meter.refusal) {
    case GV_TAR_TOO_LARGE:
        return GV_SAY(arena, image_too_large, .source = source,
                      .limit = gv_decimal(arena, GV_TAR_SIZE_LIMIT >> 30));
    case GV_TAR_TOO_DENSE:
        return GV_SAY(arena, image_too_dense, .source = source,
                      .limit = gv_decimal(arena, GV_TAR_RATIO_LIMIT));
    case GV_TAR_TOO_MANY:
        return GV_SAY(arena, image_too_many_files, .source = source,
                      .limit = gv_decimal(arena, GV_TAR_ENTRY_LIMIT),
                      .names = gv_decimal(arena, GV_TAR_NAMES_LIMIT >> 20));
    case GV_TAR_TOO_DEEP:
        return GV_SAY(arena, image_compressed_twice, .source = source);
    case GV_TAR_NO_ROOM:
        return GV_SAY(arena, image_no_room, .source = source, .folder = r->spill_folder);
    case GV_TAR_SOUND:
        break;
    }
    return (gv_phrase){0};
}

// Some builders write no end to a layer, so its size or else its digest tells whether it was cut. Where
// neither can be had, the archive or the compression around it has shown that nothing was lost after it was
// packed.
static bool is_whole(const reader *r, gv_blobs *blobs, const gv_layer *layer, size_t index) {
    const gv_manifest *manifest = &r->manifest;
    const char *path = manifest->layers.at[index];
    if (layer->damaged || !layer->may_be_cut)
        return !layer->damaged;
    if (index < manifest->sizes.count && manifest->sizes.at[index])
        return gv_blobs_size(blobs, path) == manifest->sizes.at[index];
    const char *stated = index < manifest->digests.count ? manifest->digests.at[index] : NULL;
    const char *digest = gv_starts(stated, "sha256:") ? gv_blobs_plain_digest(blobs, path) : NULL;
    return !digest || gv_equal(digest, stated);
}

static gv_phrase assemble(reader *r, gv_blobs *blobs) {
    gv_arena *arena = r->host->arena;
    if (r->meter.refusal)
        return say_refusal(r);
    if (gv_blobs_are_damaged(blobs))
        return GV_SAY(arena, image_damaged, .source = r->wish.source);
    gv_phrase failure = gv_choose_manifest(arena, blobs, r->wish, &r->manifest);
    if (failure.message)
        return failure;
    gv_layers layers = {0};
    GV_EACH (path, r->manifest.layers) {
        const gv_layer *layer = gv_blobs_layer(blobs, *path);
        if (r->meter.refusal)
            return say_refusal(r);
        if (!layer || !is_whole(r, blobs, layer, layers.count))
            return layer ? GV_SAY(arena, image_layer_damaged, .source = r->wish.source, .path = *path)
                         : GV_SAY(arena, image_layer_absent, .source = r->wish.source, .path = *path);
        GV_PUSH(arena, layers, layer);
    }
    r->tree = gv_tree_new(arena, layers);
    r->meter.refusal = r->tree ? GV_TAR_SOUND : GV_TAR_TOO_MANY;
    return say_refusal(r);
}

static gv_phrase read_archive(reader *r, gv_file file) {
    return assemble(r, gv_blobs_of_archive(r->host->arena, &r->meter, r->spill, file));
}

static gv_phrase read_pipe(reader *r, gv_file file) {
    gv_arena *arena = r->host->arena;
    const char *source = r->wish.source;
    gv_bytes head = gv_os_peek_stream(arena, &file, TAR_BLOCK);
    if (!head.size)
        return GV_SAY(arena, image_empty, .source = source);
    if (gv_tar_may_start(head))
        return read_archive(r, file);
    if (r->how.snapshot && gv_snapshot_may_start(arena, head))
        return gv_read_own_rest(arena, source, &file, GV_SNAPSHOT_MEGABYTES, r->how.snapshot);
    gv_phrase failure = read_archive(r, file);
    return failure.message ? GV_SAY(arena, image_pipe_holds_other, .source = source) : failure;
}

static gv_phrase read_path(reader *r, const char *path) {
    gv_arena *arena = r->host->arena;
    bool piped = gv_equal(path, "-");
    if (piped && gv_os_input_is_terminal())
        return GV_SAY(arena, image_from_terminal);
    if (!piped && gv_vfs_is_folder(r->host->vfs, path))
        return assemble(r, gv_blobs_of_folder(arena, &r->meter, r->spill, path));
    gv_file file;
    gv_io result =
        gv_glob_any(PIPES, path) ? gv_os_open_stream(piped ? NULL : path, &file) : gv_os_open(path, &file);
    if (result != GV_IO_OK)
        return gv_say_unreadable(r->host, path, result);
    gv_os_close_later(arena, file);
    r->total = file.size;
    return file.size ? read_archive(r, gv_os_window(file, 0, file.size)) : read_pipe(r, file);
}

// A program that lacks the image writes nothing, and then the next is asked.
static gv_phrase read_from_store(reader *r, const char *name) {
    gv_arena *arena = r->host->arena;
    gv_command_list commands = gv_image_exporters(arena, name, r->wish.processor);
    gv_strings complaints = {0};
    GV_EACH (words, commands) {
        gv_producer producer;
        if (r->meter.read || !gv_os_start_producer(arena, *words, &producer))
            break;
        gv_phrase failure = read_archive(r, producer.output);
        const char *complaint = gv_os_finish_producer(arena, &producer);
        if (!failure.message || r->meter.refusal || (!complaint && r->meter.read))
            return failure;
        GV_PUSH(arena, complaints,
                gv_format(arena, "%s: %s", gv_path_name(words->at[0]),
                          gv_join(arena, gv_words(arena, complaint, "\r\n"), " ")));
    }
    if (complaints.count)
        return GV_SAY(arena, image_not_in_store, .name = name,
                      .complaints = gv_join(arena, complaints, "; "));
    return gv_starts(name, "docker://") ? GV_SAY(arena, image_needs_skopeo, .name = name)
                                        : GV_SAY(arena, image_needs_tool, .name = name);
}

static gv_phrase read_source(reader *r, const char *word) {
    if (gv_equal(word, "-") || gv_vfs_exists(r->host->vfs, word))
        return read_path(r, word);
    if (!gv_glob_any(FILE_TRANSPORTS, word))
        return read_from_store(r, word);
    const char *rest = gv_after(word, ":");
    size_t root = GV_HOST_IS_WINDOWS ? gv_path_root_length(rest) : 0;
    r->wish.tag = gv_after(rest + root, ":");
    return read_path(r, gv_format(r->host->arena, "%.*s%s", (int)root, rest,
                                  gv_copy_until(r->host->arena, rest + root, ":")));
}

// /tmp is memory on many systems, and /var/tmp is not.
static const char *spill_folder(gv_context *host) {
    bool chosen = GV_HOST_IS_WINDOWS || gv_variable_filled(gv_os_variables(host->arena), "TMPDIR");
    return !chosen && gv_os_usable("/var/tmp") == GV_IO_OK ? "/var/tmp" : gv_os_temporary_folder(host->arena);
}

gv_phrase gv_open_image(gv_arena *arena, const char *word, gv_image_reading how, gv_strings settings,
                        gv_context **context) {
    gv_context *host = gv_context_new(arena, NULL, (gv_variables){0});
    const char *processor = how.processor ? how.processor : gv_elf_machine_name(host->processor.elf_machine);
    reader r = {host, how, {word, NULL, processor}, spill_folder(host)};
    r.meter = (gv_tar_meter){.on_progress = how.on_progress ? report_progress : NULL, .subject = &r};
    r.spill = gv_spill_new(arena, &r.meter, r.spill_folder);
    gv_phrase failure = read_source(&r, word);
    if (failure.message || !r.tree)
        return failure;
    const char *name = gv_glob_any(PIPES, word) && r.manifest.names.count ? r.manifest.names.at[0] : word;
    *context = gv_context_new(arena, name, (gv_variables){0});
    (*context)->vfs->tree = r.tree;
    gv_collect_container(*context, &r.manifest, settings);
    return failure;
}
