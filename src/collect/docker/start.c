// The container's command, followed for the variables that it sets and the Python script that it runs.
#include "collect/docker/stage.h"
#include "collect/script.h"

#define LOADER_VARIABLES "LD_LIBRARY_PATH CUDA_VISIBLE_DEVICES"

// The last program that is started is taken for the container's own.
void gv_docker_start_python(gv_docker_shell *shell, const char *script, const char *code) {
    gv_arena *arena = shell->arena;
    gv_docker_stage *stage = shell->stage;
    gv_context *context = stage->build->context;
    gv_strings names = gv_words(arena, LOADER_VARIABLES, " ");
    GV_EACH (name, names) {
        const char *value = gv_variable(shell->variables, *name);
        if (value && !gv_word_is_known(value))
            stage->image.path_unknown = true;
        else if (value && !gv_equal(value, gv_variable(stage->variables, *name)))
            GV_PUSH(arena, stage->image.variables,
                    (gv_placed){gv_format(arena, "%s=%s", *name, value), stage->build->file, shell->line});
    }
    const char *file = script ? gv_docker_find(stage, gv_docker_path(arena, shell->folder, script)) : NULL;
    gv_target_file target = {file ? file : stage->build->file};
    code = file ? gv_vfs_text(context->vfs, file) : code;
    if (code)
        gv_read_script(context, code, &target);
    stage->image.imports = target.imports;
    stage->image.order_given = target.imports_complete && target.imports.count;
    stage->image.script = file ? target.script : (gv_script){0};
}

void gv_docker_start_script(gv_docker_shell *shell, gv_word_list words) {
    gv_arena *arena = shell->arena;
    gv_docker_stage *stage = shell->stage;
    const char *file = gv_docker_find(stage, gv_docker_path(arena, shell->folder, words.at[0].text));
    const char *text = file ? gv_vfs_text(stage->build->context->vfs, file) : NULL;
    if (!text) {
        stage->image.path_unknown = true;
        return;
    }
    gv_docker_shell inner = *shell;
    inner.is_dash = false;
    gv_docker_set(&inner, "@", gv_join(arena, gv_word_texts(arena, gv_words_after(words, 1)), " "));
    const char *dockerfile = stage->build->file;
    stage->build->file = file;
    gv_docker_run_text(&inner, (gv_word){text, 1});
    stage->build->file = dockerfile;
}

void gv_docker_start(gv_docker_stage *stage) {
    gv_word_list words = stage->entrypoint;
    GV_UNSHARE(stage->build->arena, words);
    GV_EACH (word, stage->command)
        GV_PUSH(stage->build->arena, words, *word);
    if (!words.count)
        return;
    stage->arguments = (gv_variables){0};
    gv_docker_shell shell = gv_docker_shell_open(stage, words.at[0].line);
    shell.starting = true;
    gv_docker_run(&shell, words);
}
