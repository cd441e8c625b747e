#include "support.h"

#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/path.h"
#include "os/file.h"

int arena_setup(void **state) {
    *state = gv_arena_new();
    return 0;
}

int arena_teardown(void **state) {
    gv_arena_free(*state);
    return 0;
}

const char *or_null(const char *text) {
    return text ? text : "(null)";
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *place) {
    (void)status, (void)kind, (void)place;
    return remove(path);
}

static void remove_tree(void *path) {
    nftw(path, remove_entry, 16, FTW_DEPTH | FTW_PHYS);
}

const char *scratch_folder(gv_arena *arena) {
    const char *parent = getenv("TMPDIR");
    char *path = gv_format(arena, "%s/gpuvet-unit-XXXXXX", parent ? parent : "/tmp");
    assert_non_null(mkdtemp(path));
    gv_arena_defer(arena, remove_tree, path);
    return path;
}

static const char *make_way(gv_arena *arena, const char *folder, const char *name) {
    for (const char *slash = name; (slash = strchr(slash, '/')); slash++)
        mkdir(gv_format(arena, "%s/%.*s", folder, (int)(slash - name), name), 0700);
    return gv_path_join(arena, folder, name);
}

const char *make_file(gv_arena *arena, const char *folder, const char *name, gv_bytes content) {
    const char *path = make_way(arena, folder, name);
    FILE *file = fopen(path, "wb");
    assert_non_null(file);
    assert_int_equal(fwrite(content.data, 1, content.size, file), content.size);
    assert_int_equal(fclose(file), 0);
    return path;
}

const char *make_link(gv_arena *arena, const char *folder, const char *name, const char *target) {
    const char *path = make_way(arena, folder, name);
    assert_int_equal(symlink(target, path), 0);
    return path;
}

gv_bytes read_file(gv_arena *arena, const char *path) {
    gv_file file;
    gv_bytes content = {0};
    assert_int_equal(gv_os_open(path, &file), GV_IO_OK);
    assert_int_equal(gv_os_read(arena, &file, 1 << 24, &content), GV_IO_OK);
    gv_os_close(&file);
    return content;
}
