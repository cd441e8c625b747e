// `pip` and `uv pip` in a RUN. The options are those of `pip install --help` and `uv pip install --help`.
#include <string.h>

#include "base/path.h"
#include "collect/docker/stage.h"
#include "kb/frameworks.h"
#include "parse/requirements.h"

#define VALUED                                                                                               \
    "-[rceiftwpCPbo] --requirement --requirements --constraint --constraints --editable --index-url "        \
    "--index "                                                                                               \
    "--default-index --extra-index-url --find-links --target --prefix --root --python --wheel-dir --dest "   \
    "--output-file --trusted-host --timeout --default-timeout --retries --proxy --cache-dir --no-binary "    \
    "--only-binary --upgrade-strategy --platform --python-version --python-platform --progress-bar "         \
    "--root-user-action --use-feature --use-deprecated --config-setting* --global-option --log --src "       \
    "--cert "                                                                                                \
    "--exists-action --index-strategy --torch-backend --extra --group --override --overrides --link-mode "   \
    "--prerelease --resolution --exclude-newer --*-package --allow-insecure-host --build-constraint* "       \
    "--resume-retries --directory --project -d"

typedef struct {
    gv_docker_shell *shell;
    gv_word_list words;
    gv_arguments arguments;
    gv_project_choice choice;
    gv_installation step;
    gv_project project; // what the files say besides their packages
    bool unknown;       // a word could not be worked out
} command;

static const char *setting(const command *c, const char *options, const char *pip_variable,
                           const char *uv_variables) {
    const char *value = gv_arguments_last(&c->arguments, options);
    gv_strings names =
        gv_words(c->shell->arena, c->step.installer == GV_BY_UV ? uv_variables : pip_variable, " ");
    GV_EACH (name, names)
        value = value ? value : gv_variable_filled(c->shell->variables, *name);
    return value;
}

static void add_all(gv_arena *arena, gv_strings *list, gv_strings more) {
    GV_EACH (text, more)
        gv_strings_add(arena, list, *text);
}

static gv_strings settings(const command *c, const char *options, const char *pip_variable,
                           const char *uv_variables) {
    gv_strings values = gv_arguments_items(&c->arguments, options);
    add_all(c->shell->arena, &values,
            gv_words(c->shell->arena, setting(c, "", pip_variable, uv_variables), " "));
    return values;
}

static void take_options(command *c) {
    gv_installation *step = &c->step;
    step->asked.index =
        setting(c, "-i --index-url --default-index", "PIP_INDEX_URL", "UV_DEFAULT_INDEX UV_INDEX_URL");
    step->asked.extra_indexes =
        settings(c, "--extra-index-url --index", "PIP_EXTRA_INDEX_URL", "UV_INDEX UV_EXTRA_INDEX_URL");
    step->asked.find_links = settings(c, "-f --find-links", "PIP_FIND_LINKS", "UV_FIND_LINKS");
    step->asked.no_index = gv_arguments_have(&c->arguments, "--no-index");
    step->asked.prereleases = gv_arguments_have(&c->arguments, "--pre");
    step->asked.requires_hashes = gv_arguments_have(&c->arguments, "--require-hashes");
    step->asked.waives_hashes = gv_arguments_have(&c->arguments, "--no-require-hashes");
    step->no_deps = gv_arguments_have(&c->arguments, "--no-deps --no-dependencies");
    step->upgrade = gv_arguments_have(&c->arguments, "-U --upgrade");
    step->reinstall = gv_arguments_have(&c->arguments, "--force-reinstall --reinstall -I --ignore-installed");
    step->best_index = gv_contains(setting(c, "--index-strategy", "", "UV_INDEX_STRATEGY"), "best");
    step->newest_date = setting(c, "--exclude-newer", "", "UV_EXCLUDE_NEWER");
    const char *backend = setting(c, "--torch-backend", "", "UV_TORCH_BACKEND");
    // A build sees no GPU, so `auto` gives the CPU's wheels.
    if (backend) {
        gv_strings others = step->asked.extra_indexes;
        step->asked.extra_indexes = gv_words(
            c->shell->arena,
            gv_format(c->shell->arena, GV_TORCH_INDEXES "%s", gv_equal(backend, "auto") ? "cpu" : backend),
            " ");
        add_all(c->shell->arena, &step->asked.extra_indexes, others);
    }
    c->unknown = (step->asked.index && !gv_word_is_known(step->asked.index)) ||
                 !gv_word_is_known(gv_join(c->shell->arena, step->asked.extra_indexes, " "));
}

// One run of the installer takes all its files and words together. A file's index outranks the option's.
static void merge(command *c, gv_installations steps, bool as_constraints) {
    gv_arena *arena = c->shell->arena;
    GV_EACH (step, steps) {
        GV_EACH (wanted, step->asked.wanted) {
            GV_PUSH(arena, c->step.asked.wanted, *wanted);
            c->step.asked.wanted.at[c->step.asked.wanted.count - 1].constraint |= as_constraints;
        }
        GV_EACH (wanted, step->overrides)
            GV_PUSH(arena, c->step.overrides, *wanted);
        c->step.asked.index = step->asked.index ? step->asked.index : c->step.asked.index;
        add_all(arena, &c->step.asked.extra_indexes, step->asked.extra_indexes);
        add_all(arena, &c->step.asked.find_links, step->asked.find_links);
    }
}

static void add_file(command *c, const char *path, gv_project_choice choice, bool as_constraints) {
    const char *name = gv_path_name(path);
    gv_project project;
    gv_project_kind kind = gv_glob("pylock*.toml", name) ? GV_PROJECT_PYLOCK
                           : gv_ends(name, ".toml")      ? GV_PROJECT_PYPROJECT
                                                         : GV_PROJECT_REQUIREMENTS;
    if (!gv_docker_read_project(c->shell, path, kind, choice, &project))
        return;
    merge(c, project.steps, as_constraints);
    GV_EACH (step, project.steps) {
        c->step.asked.has_hashes |= step->asked.has_hashes && !as_constraints;
        c->step.asked.requires_hashes |= step->asked.requires_hashes;
        c->step.asked.waives_hashes |= step->asked.waives_hashes;
    }
    // A pylock.toml has a hash for each of its files.
    c->step.asked.requires_hashes &= kind != GV_PROJECT_PYLOCK;
    c->project = project.python ? project : c->project;
}

// A folder is a project to build, unless wheels were put there.
static void add_local(command *c, const gv_wanted *wanted) {
    gv_arena *arena = c->shell->arena;
    const char *place = gv_starts(wanted->url, "file://") ? gv_after(wanted->url, "://") : wanted->url;
    const char *path = gv_docker_path(arena, c->shell->folder, place);
    const char *project = gv_path_join(arena, path, "pyproject.toml");
    gv_installations made = gv_docker_made(c->shell->stage, path);
    gv_project_choice choice = c->choice;
    choice.extras = wanted->extras;
    if (made.count) {
        merge(c, made, false);
        c->step.asked.no_index = false;
    } else if (gv_docker_find(c->shell->stage, project) && !c->step.no_deps) {
        add_file(c, project, choice, false);
    } else {
        c->unknown = c->unknown || !c->step.no_deps || gv_contains(place, ".whl");
    }
}

static void add_word(command *c, gv_word word) {
    gv_arena *arena = c->shell->arena;
    gv_requirement parts;
    gv_requirement_flaw flaw = gv_requirement_read(arena, word.text, &parts);
    if (flaw && gv_contains(word.text, "*"))
        parts = (gv_requirement){.url = word.text, .specifier = ""};
    else if (flaw || !gv_word_is_known(word.text))
        c->unknown = true;
    if (!flaw || parts.url == word.text)
        GV_PUSH(arena, c->step.asked.wanted,
                (gv_wanted){parts.name, parts.extras, parts.specifier, parts.url, parts.marker, word.text,
                            .file = c->shell->stage->build->file, .line = word.line});
}

static void gather(command *c, gv_word_list operands, bool operands_are_files) {
    gv_word_list files = gv_arguments_all(&c->arguments, "-r --requirement --requirements");
    gv_word_list editable = gv_arguments_all(&c->arguments, "-e --editable");
    gv_strings constraints = settings(c, "-c --constraint --constraints", "", "UV_CONSTRAINT");
    GV_EACH (word, operands) {
        if (operands_are_files)
            GV_PUSH(c->shell->arena, files, *word);
        else
            add_word(c, *word);
    }
    GV_EACH (word, editable)
        add_word(c, *word);
    GV_EACH (file, files)
        add_file(c, file->text, c->choice, false);
    GV_EACH (file, constraints)
        add_file(c, *file, c->choice, true);
    gv_wanted_list asked = c->step.asked.wanted;
    gv_strings places = c->step.asked.find_links;
    GV_EACH (wanted, asked)
        if (!wanted->name && wanted->url && !gv_glob_any("http* git+*", wanted->url))
            add_local(c, wanted);
    GV_EACH (place, places)
        if (gv_docker_made(c->shell->stage, gv_docker_path(c->shell->arena, c->shell->folder, *place)).count)
            add_local(c, &(gv_wanted){.url = *place});
}

// Packages under --user, --prefix or --target are an environment of their own, until they are copied to one.
static gv_environment *destination(command *c, gv_environment *python) {
    gv_arena *arena = c->shell->arena;
    const char *place = gv_arguments_last(&c->arguments, "--prefix --target -t --root");
    if (!place && gv_arguments_have(&c->arguments, "--user"))
        place = gv_path_join(arena, c->shell->stage->home, ".local");
    return place ? gv_docker_environment(c->shell->stage,
                                         (gv_environment){gv_docker_path(arena, c->shell->folder, place),
                                                          GV_PYTHON_SYSTEM, python->python})
                 : python;
}

static void configure(command *c) {
    gv_docker_stage *stage = c->shell->stage;
    const char *key = gv_after(gv_word_at(c->arguments.operands, 2), ".");
    const char *value = gv_word_at(c->arguments.operands, 3);
    const char *name = gv_glob("index?url", key)         ? "PIP_INDEX_URL"
                       : gv_glob("extra?index?url", key) ? "PIP_EXTRA_INDEX_URL"
                                                         : NULL;
    if (!name || !value)
        return;
    stage->settings = gv_variables_with(c->shell->arena, stage->settings, name, value);
    gv_docker_set(c->shell, name, value);
}

// Debian marks its Python from release 12, and Ubuntu from 23.04. Any word of the mark or of its waiver in
// the Dockerfile is taken to deal with it.
static bool is_externally_managed(const command *c, const gv_environment *python) {
    const gv_docker_stage *stage = c->shell->stage;
    int release = gv_number(stage->base.release);
    bool marks = gv_equal(stage->base.distribution, "ubuntu")
                     ? release >= 23
                     : gv_equal(stage->base.distribution, "debian") && release >= 12;
    if (!marks || stage->base.python.prefix || stage->image.gaps.count || !gv_equal(python->prefix, "/usr") ||
        gv_version_compare(python->python, stage->base.system_python) || !stage->pythons.count ||
        gv_arguments_have(&c->arguments, "--prefix --target -t --root"))
        return false;
    const char *text = gv_vfs_text(stage->build->context->vfs, stage->build->file);
    return text &&
           !gv_glob_any("*break?system* *externally* *pip.conf* *pyenv*", gv_lower(c->shell->arena, text));
}

static void run(command *c, gv_environment *python) {
    gv_docker_shell *shell = c->shell;
    const char *verb = gv_word_at(c->arguments.operands, 0);
    if (gv_equal(verb, "config"))
        configure(c);
    if (!gv_glob_any("install uninstall sync wheel download compile", verb))
        return;
    c->choice = (gv_project_choice){{python->python},
                                    true,
                                    c->step.installer,
                                    .as_package = true,
                                    .extras = gv_arguments_items(&c->arguments, "--extra"),
                                    .all_extras = gv_arguments_have(&c->arguments, "--all-extras")};
    take_options(c);
    c->step.is_refused = gv_equal(verb, "install") && is_externally_managed(c, python);
    c->step.removes = gv_equal(verb, "uninstall");
    c->step.no_deps = c->step.no_deps || gv_equal(verb, "sync");
    // A folder without a name may hold wheels that the build has made, so add_local follows it.
    c->choice.local = c->step.no_deps ? GV_LOCAL_NONE : GV_LOCAL_NAMED;
    gather(c, gv_words_after(c->arguments.operands, 1), gv_glob_any("sync compile", verb));
    if (c->unknown)
        gv_docker_cannot_follow(shell, c->words);
    c->project.steps = (gv_installations){0};
    GV_PUSH(shell->arena, c->project.steps, c->step);
    if (gv_glob_any("install uninstall sync", verb)) {
        gv_docker_install(shell, destination(c, python), &c->project);
        return;
    }
    const char *place = gv_arguments_last(&c->arguments, "-w --wheel-dir -d --dest -o --output-file");
    place = place ? place : shell->output;
    gv_installations made =
        place ? gv_docker_made(shell->stage, gv_docker_path(shell->arena, shell->folder, place))
              : (gv_installations){0};
    GV_UNSHARE(shell->arena, made);
    GV_PUSH(shell->arena, made, c->step);
    if (place)
        gv_docker_make(shell, place, made);
}

void gv_docker_pip(gv_docker_shell *shell, const char *python, gv_word_list words) {
    command c = {shell, words, gv_arguments_parse(shell->arena, words, VALUED), .step = {GV_BY_PIP}};
    const char *named = gv_arguments_last(&c.arguments, "--python");
    run(&c, gv_docker_python(shell, named ? named : python));
}

// uv's guide, "Discovery of Python environments".
static gv_environment *uv_environment(const command *c) {
    gv_docker_shell *shell = c->shell;
    gv_arena *arena = shell->arena;
    const char *named = gv_arguments_last(&c->arguments, "-p --python");
    gv_environment *found =
        named ? gv_docker_environment_at(shell->stage, gv_docker_path(arena, shell->folder, named)) : NULL;
    if (found || (named && strchr(named, '/')))
        return found ? found : gv_docker_python(shell, named);
    bool system = gv_arguments_have(&c->arguments, "--system") || setting(c, "", "", "UV_SYSTEM_PYTHON");
    const char *active = setting(c, "", "", "VIRTUAL_ENV CONDA_PREFIX");
    found = system ? NULL : gv_docker_environment_at(shell->stage, active);
    for (const char *folder = shell->folder; !system && !found && folder;
         folder = gv_equal(folder, "/") ? NULL : gv_path_folder(arena, folder))
        found = gv_docker_environment_at(shell->stage, gv_path_join(arena, folder, ".venv"));
    return found ? found : gv_docker_python(shell, named ? named : "python3");
}

void gv_docker_uv_pip(gv_docker_shell *shell, gv_word_list words) {
    command c = {shell, words, gv_arguments_parse(shell->arena, words, VALUED), .step = {GV_BY_UV}};
    c.arguments.operands = gv_words_after(c.arguments.operands, 1);
    run(&c, uv_environment(&c));
}
