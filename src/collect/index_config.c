#include "collect/index_config.h"

#include "base/path.h"
#include "base/search_path.h"
#include "collect/project_file.h"
#include "parse/settings.h"

static const char *variable(const gv_context *context, const char *name) {
    return gv_variable_filled(context->variables, name);
}

static const char *under(const gv_context *context, const char *folder, const char *name) {
    return folder ? gv_context_path(context, folder, name) : NULL;
}

static const char *text_of(gv_context *context, const char *path) {
    const char *text = path ? gv_vfs_text(context->vfs, path) : NULL;
    return text ? gv_with_plain_spaces(context->arena, text) : NULL;
}

static const char *place(const gv_context *context, const char *name) {
    return gv_variable_path(context->arena, context->variables, name);
}

static const char *user_folder(const gv_context *context) {
    if (context->vfs->windows)
        return place(context, "APPDATA");
    const char *folder = variable(context, "XDG_CONFIG_HOME");
    return folder ? folder : under(context, variable(context, "HOME"), ".config");
}

static gv_strings system_folders(const gv_context *context) {
    if (context->vfs->windows)
        return gv_variable_folders(context->arena, context->variables, "PROGRAMDATA");
    const char *folders = variable(context, "XDG_CONFIG_DIRS");
    return gv_words(context->arena, folders ? folders : "/etc/xdg", ":");
}

// Each overrides those before it. Some may be NULL.
static gv_strings pip_files(gv_context *context, const char *prefix) {
    gv_arena *arena = context->arena;
    gv_strings files = {0};
    const char *named = variable(context, "PIP_CONFIG_FILE");
    bool windows = context->vfs->windows;
    const char *name = windows ? "pip/pip.ini" : "pip/pip.conf";
    if (gv_equal(named, windows ? "nul" : "/dev/null"))
        return files;
    gv_strings folders = system_folders(context);
    GV_EACH (folder, folders)
        GV_PUSH(arena, files, under(context, *folder, name));
    GV_PUSH(arena, files, windows ? NULL : "/etc/pip.conf");
    if (!named || !gv_vfs_exists(context->vfs, named)) {
        GV_PUSH(arena, files,
                under(context, place(context, windows ? "USERPROFILE" : "HOME"),
                      windows ? name : ".pip/pip.conf"));
        GV_PUSH(arena, files, under(context, user_folder(context), name));
    }
    GV_PUSH(arena, files, under(context, prefix, gv_path_name(name)));
    GV_PUSH(arena, files, named);
    return files;
}

// pip merges its files first, so [install] in any of them outranks [global] in all.
static const char *pip_index(gv_context *context, const char *prefix) {
    if (variable(context, "PIP_INDEX_URL"))
        return variable(context, "PIP_INDEX_URL");
    const char *global = NULL;
    const char *install = NULL;
    gv_strings files = pip_files(context, prefix);
    GV_EACH (file, files) {
        gv_settings settings = gv_ini_settings(context->arena, text_of(context, *file));
        GV_EACH (setting, settings) {
            if (!gv_glob_any("index[-_]url --index[-_]url", setting->key))
                continue;
            if (gv_equal(setting->section, "global"))
                global = setting->value;
            else if (gv_equal(setting->section, "install"))
                install = setting->value;
        }
    }
    return install && *install ? install : global && *global ? global : NULL;
}

typedef struct {
    const char *listed; // the first [[index]] with `default = true`
    const char *for_pip, *general;
    const char *diversion; // a key that installs somewhere else
    bool any_extra;        // an index that is asked before the one on the command line
} uv_indexes;

// Fills in what the files of higher rank have left open. Returns whether the file has settings for uv.
static bool read_uv_file(gv_context *context, const char *path, uv_indexes *into) {
    const char *text = text_of(context, path);
    const char *stem = gv_ends(path, "/pyproject.toml") ? "tool.uv." : "";
    gv_settings settings = gv_toml_settings(context->arena, text);
    bool is_for_uv = text && !*stem;
    const gv_setting *url = NULL;
    const gv_setting *is_default = NULL;
    GV_EACH (setting, settings) {
        if (!gv_starts(setting->key, stem))
            continue;
        is_for_uv = true;
        const char *key = *stem ? gv_after(setting->key, stem) : setting->key;
        into->diversion = gv_glob_any("pip.target pip.prefix", key) ? key : into->diversion;
        into->any_extra = into->any_extra || gv_glob_any("index.url *extra-index-url*", key);
        if (!into->general && gv_equal(key, "index-url"))
            into->general = setting->value;
        else if (!into->for_pip && gv_equal(key, "pip.index-url"))
            into->for_pip = setting->value;
        else if (gv_equal(key, "index.url"))
            url = setting;
        else if (gv_equal(key, "index.default") && gv_equal(setting->value, "true"))
            is_default = setting;
        if (!into->listed && url && is_default && url->table == is_default->table)
            into->listed = url->value;
    }
    return is_for_uv;
}

// uv reads the nearest project's file, the user's, and the first of the system's.
static void read_uv_files(gv_context *context, uv_indexes *into) {
    const char *folder = context->vfs->working_folder;
    while (folder && !read_uv_file(context, under(context, folder, "uv.toml"), into) &&
           !read_uv_file(context, under(context, folder, "pyproject.toml"), into))
        folder = gv_path_is_absolute(folder) && !gv_path_is_root(folder)
                     ? gv_path_folder(context->arena, folder)
                     : NULL;
    read_uv_file(context, under(context, user_folder(context), "uv/uv.toml"), into);
    gv_strings folders = system_folders(context);
    GV_PUSH(context->arena, folders, "/etc");
    GV_EACH (system, folders)
        if (read_uv_file(context, under(context, *system, "uv/uv.toml"), into))
            return;
}

static uv_indexes read_uv_settings(gv_context *context) {
    uv_indexes found = {0};
    const char *no_config = variable(context, "UV_NO_CONFIG");
    if (variable(context, "UV_CONFIG_FILE"))
        read_uv_file(context, variable(context, "UV_CONFIG_FILE"), &found);
    else if (!no_config || !gv_glob_any("1 t true y yes on", gv_lower(context->arena, no_config)))
        read_uv_files(context, &found);
    return found;
}

static const char *uv_index(gv_context *context) {
    if (variable(context, "UV_DEFAULT_INDEX"))
        return variable(context, "UV_DEFAULT_INDEX");
    if (variable(context, "UV_INDEX_URL"))
        return variable(context, "UV_INDEX_URL");
    uv_indexes found = read_uv_settings(context);
    return found.listed ? found.listed : found.for_pip ? found.for_pip : found.general;
}

bool gv_settings_add_indexes(gv_context *context, const char *prefix, bool for_uv) {
    gv_strings names =
        gv_words(context->arena, for_uv ? "UV_INDEX UV_EXTRA_INDEX_URL" : "PIP_EXTRA_INDEX_URL", " ");
    uv_indexes found = for_uv ? read_uv_settings(context) : (uv_indexes){0};
    gv_strings files = for_uv ? (gv_strings){0} : pip_files(context, prefix);
    GV_EACH (name, names)
        found.any_extra = found.any_extra || variable(context, *name);
    GV_EACH (file, files) {
        gv_settings settings = gv_ini_settings(context->arena, text_of(context, *file));
        GV_EACH (setting, settings)
            found.any_extra =
                found.any_extra || (gv_glob("*extra[-_]index[-_]url", setting->key) && *setting->value);
    }
    return found.any_extra;
}

const char *gv_setting_that_diverts(gv_context *context, const char *prefix, bool for_uv) {
    if (for_uv)
        return read_uv_settings(context).diversion;
    gv_strings files = pip_files(context, prefix);
    GV_EACH (file, files) {
        gv_settings settings = gv_ini_settings(context->arena, text_of(context, *file));
        GV_EACH (setting, settings)
            if (gv_glob_any("global install", setting->section) &&
                gv_glob_any("target prefix root python", setting->key) && *setting->value)
                return setting->key;
    }
    return NULL;
}

const char *gv_configured_index(gv_context *context, const char *prefix, bool for_uv) {
    return for_uv ? uv_index(context) : pip_index(context, prefix);
}
