#include "loader/link.h"

#include "base/buf.h"
#include "parse/elf_symbols.h"

// More than these from one file, of those that are bound at one time, tell nothing new.
enum { SYMBOL_FAULT_LIMIT = 16 };

static const gv_object *needed_object(const gv_object *object, const char *name) {
    for (size_t i = 0; i < object->needs.count; i++)
        if (gv_equal(object->elf->needed.at[i], name))
            return object->needs.at[i];
    return NULL;
}

static bool lacks_version(const gv_object *provider, const gv_symbol_version *need) {
    // A library with no versions at all draws only a warning from glibc.
    return provider && !need->weak && provider->elf->defines_versions &&
           !gv_elf_defines_version(provider->elf, need->name);
}

// What each of an object's version needs refers to, by version index.
typedef struct {
    const gv_object *provider;
    bool settled; // the library or the version is missing, and that is the fault to report
} version_source;

static version_source *check_versions(gv_process *process, const gv_object *object, gv_faults *faults) {
    const gv_elf *elf = object->elf;
    version_source *sources = gv_alloc(process->arena, elf->versions.count * sizeof(version_source));
    for (size_t i = 0; i < elf->versions.count; i++) {
        const gv_symbol_version *need = &elf->versions.at[i];
        if (!need->file)
            continue;
        const gv_object *provider = needed_object(object, need->file);
        provider = provider ? provider : gv_process_loaded(process, need->file);
        bool lacking = lacks_version(provider, need);
        sources[i] = (version_source){provider, !provider || lacking};
        if (lacking)
            GV_PUSH(process->arena, *faults,
                    (gv_fault){GV_FAULT_VERSION, need->file, object, provider, .version = need->name});
    }
    return sources;
}

static void drop_defined(gv_objects objects, const gv_object *importer, gv_import_batch *batch) {
    for (size_t i = 0; i < objects.count && batch->count; i++)
        if (objects.at[i] && objects.at[i] != importer)
            gv_elf_drop_satisfied(objects.at[i]->elf, batch);
}

static version_source source_of(const gv_process *process, const gv_elf *elf, const version_source *sources,
                                const gv_import *import) {
    return import->version ? sources[import->version - elf->versions.at]
                           : (version_source){NULL, process->incomplete};
}

typedef GV_VEC(uint32_t) index_list;

// The imports that none of the object's own needs defines. Only whether a symbol is defined matters here, not
// which definition wins, so those are asked first. A check plays many processes, so the answer is kept.
static index_list left_by_needs(gv_system *system, const gv_object *object) {
    gv_buf key = {.arena = system->arena};
    gv_buf_add(&key, gv_format(system->arena, "%p", (const void *)object->elf));
    GV_EACH (need, object->needs)
        gv_buf_add(&key, gv_format(system->arena, " %p", *need ? (const void *)(*need)->elf : NULL));
    index_list *left = gv_map_get(&system->left_imports, gv_buf_text(&key));
    if (left)
        return *left;
    left = GV_NEW(system->arena, index_list);
    gv_map_put(system->arena, &system->left_imports, gv_buf_text(&key), left);
    gv_import_batch batch;
    for (uint32_t index = 1, limit = gv_elf_import_limit(object->elf); index < limit;) {
        for (batch.count = 0; index < limit && batch.count < GV_IMPORT_BATCH; index++)
            batch.count += gv_elf_import(object->elf, index, &batch.at[batch.count]);
        drop_defined(object->needs, object, &batch);
        for (size_t i = 0; i < batch.count; i++)
            GV_PUSH(system->arena, *left, batch.at[i].index);
    }
    return *left;
}

static void check_symbols(gv_process *process, const gv_object *object, gv_objects scope, bool lazy,
                          gv_faults *faults) {
    const gv_elf *elf = object->elf;
    const version_source *sources = check_versions(process, object, faults);
    index_list left = left_by_needs(process->system, object);
    gv_import_batch batch;
    const uint8_t *bindings = NULL;
    size_t missing[GV_BOUND_AT_LOAD + 1] = {0};
    for (size_t next = 0; next < left.count && missing[GV_BOUND_AT_LOAD] < SYMBOL_FAULT_LIMIT;) {
        for (batch.count = 0; next < left.count && batch.count < GV_IMPORT_BATCH; next++) {
            gv_import *import = &batch.at[batch.count];
            batch.count += gv_elf_import(elf, left.at[next], import) &&
                           !source_of(process, elf, sources, import).settled;
        }
        drop_defined(process->global, object, &batch);
        drop_defined(scope, object, &batch);
        for (size_t i = 0; i < batch.count; i++) {
            const gv_import *import = &batch.at[i];
            const gv_object *provider = source_of(process, elf, sources, import).provider;
            if ((provider && gv_elf_defines(provider->elf, import->name, import->version->name)) ||
                (process->supplied && process->supplied(process->context, import->name)))
                continue;
            bindings = bindings ? bindings : gv_elf_bindings(process->arena, elf);
            gv_binding binding = bindings[import->index];
            binding = binding == GV_BOUND_AT_CALL && !lazy ? GV_BOUND_AT_LOAD : binding;
            if (binding != GV_BOUND_NEVER && missing[binding]++ < SYMBOL_FAULT_LIMIT)
                GV_PUSH(process->arena, *faults,
                        (gv_fault){GV_FAULT_SYMBOL, import->version ? import->version->file : NULL, object,
                                   provider, .symbol = import->name,
                                   .version = import->version ? import->version->name : NULL,
                                   .at_call = binding == GV_BOUND_AT_CALL});
        }
    }
}

void gv_link(gv_process *process, size_t first, gv_objects scope, bool lazy, gv_faults *faults) {
    lazy = lazy && !gv_variable_filled(process->variables, "LD_BIND_NOW");
    for (size_t i = first; i < process->objects.count; i++)
        check_symbols(process, process->objects.at[i], scope, lazy, faults);
}
