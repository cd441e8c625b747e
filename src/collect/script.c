#include "collect/script.h"

#include <string.h>

#include "base/path.h"
#include "collect/packages.h"
#include "collect/script_variables.h"
#include "kb/frameworks.h"
#include "parse/python.h"
#include "parse/python_lines.h"

#define SESSION "InferenceSession("

// With no environment to look into, only these are known to import no framework.
#define PLAIN_MODULES                                                                                        \
    "__future__ argparse asyncio base64 collections dataclasses datetime functools glob io itertools json "  \
    "logging math os pathlib random re sys time typing cv2 fastapi flask numpy PIL pydantic requests "       \
    "soundfile tqdm uvicorn yaml"

enum { CALL_LIMIT = 4096 };

typedef struct {
    const char *text;
    const char *end; // within the code
    int commas;
    bool open_ended; // it has providers=, or unpacks more arguments
} call_arguments;

static call_arguments arguments_at(gv_arena *arena, const char *start) {
    call_arguments call = {0};
    const char *at = start;
    for (int depth = 1; *at && depth > 0 && at - start < CALL_LIMIT; at++) {
        if (*at == '"' || *at == '\'')
            at = gv_python_skip_literal(at) - 1;
        depth += (strchr("([{", *at) != NULL) - (strchr(")]}", *at) != NULL);
        call.commas += depth == 1 && *at == ',' && at[1 + strspn(at + 1, " \t\n")] != ')';
        call.open_ended = call.open_ended || (depth == 1 && (*at == '*' || gv_starts(at, "providers")));
    }
    call.end = at;
    call.text = gv_join(arena, gv_words(arena, gv_copy_n(arena, start, (size_t)(at - start)), " \t\n"), "");
    return call;
}

// A session on the CPU beside others on the GPU is a choice. One without providers is an oversight.
static void find_cpu_session(gv_arena *arena, const char *code, gv_script *script) {
    if (gv_contains(code, "set_providers("))
        return;
    const char *first_on_cpu = NULL;
    bool all_on_cpu = !gv_contains(code, "CUDAExecutionProvider") && !gv_contains(code, GV_TENSORRT_PROVIDER);
    for (const char *start = code; (start = gv_after(start, SESSION));) {
        call_arguments call = arguments_at(arena, start);
        if (call.commas < 2 && !call.open_ended) {
            script->line = gv_python_line_number(code, start);
            return;
        }
        all_on_cpu = all_on_cpu && gv_glob("*[[]?CPUExecutionProvider?][,)]*", call.text);
        first_on_cpu = first_on_cpu ? first_on_cpu : start;
        start = call.end;
    }
    if (first_on_cpu && all_on_cpu) {
        script->line = gv_python_line_number(code, first_on_cpu);
        script->asks_for_cpu = true;
    }
}

// Where the first session is certain to have been made. One in a function may come after everything else.
static const char *first_session(gv_python_lines lines, const char *code) {
    GV_EACH (line, lines)
        if (!(line->blocks & GV_IN_FUNCTION) && gv_contains(line->text, SESSION))
            return line->start;
    return code + strlen(code);
}

static gv_preloads preloads_before(gv_arena *arena, gv_python_lines lines, const char *session) {
    gv_preloads preloads = {0};
    const char *done = NULL;
    GV_EACH (line, lines) {
        if ((done && line->start < done) || line->start > session || (line->blocks & GV_IN_TYPE_CHECKING) ||
            !gv_contains(line->text, "preload_dlls("))
            continue;
        call_arguments call = arguments_at(arena, gv_after(line->start, "preload_dlls("));
        const char *text = call.text;
        done = call.end;
        preloads.cuda = preloads.cuda || !gv_glob_any("*cuda=False* False*", text);
        preloads.cudnn = preloads.cudnn || !gv_glob_any("*cudnn=False* True,False* False,False*", text);
    }
    return preloads;
}

// What Python would import from the script's own folder, ahead of anything installed; or NULL.
static const char *local_module(gv_context *context, const char *script, const char *module) {
    const char *stem = gv_context_path(context, gv_path_folder(context->arena, script), module);
    const char *file = gv_format(context->arena, "%s.py", stem);
    if (gv_vfs_exists(context->vfs, gv_context_path(context, stem, "__init__.py")))
        return stem;
    return gv_vfs_exists(context->vfs, file) ? file : NULL;
}

// A module beside the script, or a package that depends on a framework, may import one unseen.
static bool may_import_framework(gv_context *context, const char *script, const char *module) {
    if (!context->python)
        return local_module(context, script, module) || !gv_glob_any(PLAIN_MODULES, module);
    const gv_distribution *distribution =
        gv_python_distribution(context->python, gv_python_normal_name(context->arena, module));
    if (local_module(context, script, module) ||
        gv_vfs_is_folder(context->vfs,
                         gv_context_path(context, gv_path_folder(context->arena, script), module)))
        return true;
    if (!distribution)
        return gv_python_package(context, module) && !gv_glob_any("cv2 PIL yaml sklearn google", module);
    return gv_python_requires(context, distribution,
                              "torch onnxruntime* paddlepaddle* tensorrt* tensorflow jax cupy* ctranslate2",
                              true, NULL);
}

static bool is_framework(gv_arena *arena, const char *module) {
    const gv_frameworks_row *framework = gv_kb_framework(arena, module);
    return (framework && gv_cell_is(framework->framework, module)) ||
           gv_glob_any("torchvision torchaudio", module);
}

static gv_import_wish *wish_for(const gv_target_file *target, const char *module) {
    GV_EACH (wish, target->imports)
        if (gv_equal(wish->name, module))
            return wish;
    return NULL;
}

static void note_framework(gv_context *context, const char *module, const gv_python_line *line,
                           const char *session, gv_target_file *target) {
    bool certain = !(line->blocks & (GV_IN_FUNCTION | GV_IN_BRANCH));
    gv_import_wish *known = wish_for(target, module);
    const char *local = local_module(context, target->path, module);
    const char *installed = context->python ? gv_python_package(context, module) : module;
    if (known) {
        known->uncertain = known->uncertain && (!certain || line->start > session);
        return;
    }
    if (local && !gv_equal(local, installed)) {
        target->script.impostor = local;
        target->script.hidden = module;
    }
    // The script does without what it only tries to import.
    if (installed || !line->blocks)
        GV_PUSH(context->arena, target->imports,
                (gv_import_wish){module, .late = line->start > session, .uncertain = !certain});
    else if (!(line->blocks & (GV_IN_TRY | GV_IN_BRANCH)))
        GV_PUSH(context->arena, target->imports, (gv_import_wish){module});
}

void gv_read_script(gv_context *context, const char *source, gv_target_file *target) {
    gv_arena *arena = context->arena;
    const char *code = gv_python_code(arena, source);
    gv_python_lines lines = gv_python_split(arena, code);
    const char *session = first_session(lines, code);
    gv_strings others = {0};
    gv_map seen = {0};
    GV_EACH (line, lines) {
        if ((line->blocks & GV_IN_TYPE_CHECKING) || !gv_contains(line->text, "import"))
            continue;
        gv_strings modules = gv_python_imports(arena, line->text);
        GV_EACH (module, modules) {
            if (is_framework(arena, *module))
                note_framework(context, *module, line, session, target);
            else if (!gv_map_get(&seen, *module))
                GV_PUSH(arena, others, *module);
            gv_map_put(arena, &seen, *module, &seen);
        }
    }
    target->script.path = target->path;
    gv_read_script_variables(arena, code, lines, &target->script);
    target->imports_complete = true;
    GV_EACH (module, others)
        target->imports_complete =
            target->imports_complete && !may_import_framework(context, target->path, *module);
    gv_import_wish *onnxruntime = wish_for(target, "onnxruntime");
    if (!onnxruntime)
        return;
    onnxruntime->preloads = preloads_before(arena, lines, session);
    onnxruntime->tensorrt = gv_contains(code, GV_TENSORRT_PROVIDER);
    find_cpu_session(arena, code, &target->script);
    // onnxruntime may live on libraries that another framework loads, so that import must be certain.
    GV_EACH (wish, target->imports)
        if (wish != onnxruntime && wish->uncertain)
            target->imports_complete = false;
}
