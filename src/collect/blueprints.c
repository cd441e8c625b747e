#include "collect/blueprints.h"

#include <string.h>

#include "base/allowance.h"
#include "base/path.h"
#include "collect/deployment.h"
#include "parse/python.h"
#include "parse/shell_words.h"

enum { MOST_EXTRAS = 64 }; // past these, only those that are named for a GPU are tried

static gv_version pinned_python(gv_context *context, gv_blueprint *blueprint) {
    const char *path = gv_path_beside(context->arena, blueprint->file, ".python-version");
    gv_placed text = {0};
    gv_phrase failure = gv_read_optional_file(context, path, &text);
    if (failure.message)
        GV_PUSH(context->arena, blueprint->gaps, (gv_gap){failure, path});
    const char *request = gv_python_request(context->arena, text.value);
    bool is_named = gv_glob_any("python3* python@3* cpython[-@]3*", request);
    gv_version version = gv_version_parse(is_named ? strchr(request, '3') : request);
    return version.count >= 2 ? gv_version_cut(version, 2) : (gv_version){0};
}

static gv_phrase read_environment(gv_context *context, gv_project_file file, gv_project_choice choice,
                                  gv_project *project, gv_blueprints *into) {
    gv_arena *arena = context->arena;
    bool is_conda = file.kind == GV_PROJECT_CONDA;
    gv_blueprint blueprint = {
        file.path, choice.extras.count ? gv_format(arena, "[%s]", gv_join(arena, choice.extras, ",")) : NULL,
        .environment = {is_conda ? "env" : ".venv", is_conda ? GV_PYTHON_CONDA : GV_PYTHON_VENV}};
    if (!choice.target.python.count && !is_conda)
        choice.target.python = blueprint.environment.python = pinned_python(context, &blueprint);
    *project = (gv_project){0};
    gv_phrase failure = gv_read_project(context, file.path, file.kind, &choice, project);
    if (failure.message || project->refusal.message)
        return failure.message ? failure : project->refusal;
    gv_environment_add(arena, &blueprint.environment, project);
    GV_EACH (doubt, project->doubts)
        GV_PUSH(arena, blueprint.gaps, (gv_gap){*doubt, file.path});
    GV_EACH (entry, project->variables.entries)
        GV_PUSH(arena, blueprint.variables, (gv_placed){*entry, file.path});
    blueprint.stale_lock = project->stale_lock;
    GV_PUSH(arena, *into, blueprint);
    return (gv_phrase){0};
}

static gv_phrase read_packages(gv_context *context, gv_project_file file, gv_project_choice choice,
                               gv_blueprints *into) {
    gv_project project;
    gv_project with_extra;
    gv_phrase failure = read_environment(context, file, choice, &project, into);
    if (failure.message || choice.extras.count || choice.all_extras)
        return failure;
    size_t plain = into->count - 1;
    for (size_t i = 0; i < project.extras.count; i++) {
        bool for_gpu = gv_glob_any(GV_GPU_EXTRAS, project.extras.at[i]);
        if (i >= MOST_EXTRAS && !for_gpu)
            continue;
        choice.extras = (gv_strings){&project.extras.at[i], 1, 1};
        gv_phrase unread = read_environment(context, file, choice, &with_extra, into);
        if (!unread.message)
            into->at[into->count - 1].is_option = true;
        else if (for_gpu)
            GV_PUSH(context->arena, into->at[plain].gaps, (gv_gap){unread, file.path});
    }
    return failure;
}

static void read_workload(gv_context *context, const gv_workload *workload, gv_image_request request,
                          gv_blueprints *into) {
    gv_arena *arena = context->arena;
    const gv_workload_build *build = &workload->build;
    gv_variables arguments = build->arguments;
    GV_UNSHARE(arena, arguments.entries);
    GV_EACH (name, build->unknown_arguments)
        GV_PUSH(arena, arguments.entries, gv_format(arena, "%s=" GV_UNKNOWN_PART, *name));
    GV_EACH (entry, request.arguments.entries)
        GV_PUSH(arena, arguments.entries, *entry);
    request = (gv_image_request){build->inline_text.value ? workload->file : build->dockerfile,
                                 build->inline_text,
                                 build->context,
                                 arguments,
                                 build->target,
                                 !workload->platform                        ? request.processor
                                 : gv_contains(workload->platform, "arm64") ? "aarch64"
                                                                            : "x86_64",
                                 workload};
    gv_phrase failure = request.path || workload->image.value
                            ? gv_read_image(context, &request, into)
                            : GV_SAY(arena, workload_image_unknown, .name = workload->name);
    if (!failure.message)
        return;
    // The grant can still be judged.
    gv_blueprint blueprint = {workload->file, workload->name, .line = workload->line,
                              .base = {"?", workload->file, workload->line}, .processor = request.processor};
    GV_PUSH(arena, blueprint.gaps,
            (gv_gap){failure, workload->file, build->line ? build->line : workload->line});
    GV_PUSH(arena, *into, blueprint);
}

static gv_phrase read_deployment(gv_context *context, gv_project_file file, const gv_blueprint_choice *choice,
                                 gv_blueprints *into) {
    gv_arena *arena = context->arena;
    gv_deployment *deployment = GV_NEW(arena, gv_deployment);
    gv_phrase failure = file.kind == GV_PROJECT_COMPOSE
                            ? gv_read_compose(context, file.path, choice->variables, deployment)
                            : gv_read_kubernetes(context, file.path, deployment);
    if (failure.message)
        return failure;
    GV_EACH (workload, deployment->workloads) {
        size_t first = into->count;
        read_workload(context, workload, choice->image, into);
        for (gv_blueprint *blueprint = into->at + first; blueprint < into->at + into->count; blueprint++) {
            blueprint->file = file.path;
            blueprint->workload = workload;
            blueprint->in_kubernetes = deployment->is_kubernetes;
            GV_UNSHARE(arena, blueprint->files);
            GV_EACH (path, deployment->files)
                gv_strings_add(arena, &blueprint->files, *path);
        }
    }
    gv_blueprint rest = {file.path};
    GV_EACH (doubt, deployment->doubts)
        GV_PUSH(arena, rest.gaps, (gv_gap){*doubt, file.path});
    if (rest.gaps.count)
        GV_PUSH(arena, *into, rest);
    return failure;
}

static gv_phrase read_file(gv_context *context, gv_project_file file, const gv_blueprint_choice *choice,
                           gv_blueprints *into) {
    gv_image_request image = choice->image;
    gv_blueprint unread = {file.path};
    switch (file.kind) {
    case GV_PROJECT_DOCKERFILE:
        image.path = file.path;
        return gv_read_image(context, &image, into);
    case GV_PROJECT_COMPOSE:
    case GV_PROJECT_KUBERNETES:
        return read_deployment(context, file, choice, into);
    case GV_PROJECT_HELM_TEMPLATE:
        if (gv_glob_any("*nvidia* *containers:*", gv_vfs_text(context->vfs, file.path)))
            GV_PUSH(context->arena, unread.gaps,
                    (gv_gap){GV_SAY(context->arena, helm_unrendered, .file = file.path), file.path});
        GV_PUSH(context->arena, *into, unread);
        return (gv_phrase){0};
    default:
        return read_packages(context, file, choice->project, into);
    }
}

gv_phrase gv_read_blueprints(gv_context *context, gv_project_file file, const gv_blueprint_choice *choice,
                             gv_blueprints *into) {
    size_t first = into->count;
    gv_phrase failure = read_file(context, file, choice, into);
    if (gv_allowance_is_spent(context->arena)) {
        into->count = first;
        return GV_SAY(context->arena, too_much_work, .path = file.path);
    }
    for (size_t i = first; i < into->count; i++)
        into->at[i].is_aside = file.is_aside;
    return failure;
}
