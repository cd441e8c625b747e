#include "collect/inspect.h"

#include "base/map.h"
#include "base/path.h"
#include "collect/driver_library.h"
#include "collect/files.h"
#include "collect/gpu_code.h"
#include "collect/identify.h"
#include "collect/pe_code.h"
#include "collect/windows/loader.h"
#include "kb/cuda.h"
#include "kb/frameworks.h"
#include "kb/libraries.h"
#include "parse/engine.h"
#include "parse/pe_version.h"
#include "parse/python.h"
#include "parse/text.h"
#include "vfs/zip.h"

#define FATBIN_MAGIC "\x50\xED\x55\xBA"

// Larger files are frameworks, whose code would take longer to search than everything else together.
enum { STATIC_RUNTIME_LIMIT = 96 << 20, MACHINE_CUDA = 190 };

static const char *copy_or_null(gv_arena *arena, const char *text) {
    return text ? gv_copy(arena, text) : NULL;
}

static void find_toolkit(gv_arena *arena, const gv_elf *elf, gv_inspection *found) {
    gv_version *cuda = &found->identity.cuda;
    gv_version built = gv_identify_toolkit(elf, found->code.general);
    if (gv_equal(found->identity.library, "nccl"))
        built = gv_version_parse(
            gv_bytes_after(gv_bytes_find(gv_elf_section(elf, ".rodata"), "NCCL version "), "+cuda"));
    if (built.count < 2 && cuda->count < 2 && found->code.all.count &&
        gv_elf_section(elf, ".text").size < STATIC_RUNTIME_LIMIT) {
        bool shared_runtime = false;
        GV_EACH (name, elf->needed)
            shared_runtime = shared_runtime || gv_starts(*name, "libcudart");
        gv_version runtime = shared_runtime ? built : gv_identify_static_runtime(arena, elf);
        built = runtime.count ? runtime : built;
    }
    if (built.count > cuda->count && gv_version_compare_shared(built, *cuda) == 0)
        *cuda = built;
}

// The result borrows nothing from `elf`, which may be unmapped afterwards.
static void describe_elf(gv_arena *arena, const gv_elf *elf, gv_source source, gv_inspection *found) {
    const gv_libraries_row *library = gv_kb_library(found->identity.library);
    found->name = library ? gv_cell_text(library->title) : NULL;
    found->identity.soname = copy_or_null(arena, elf->soname);
    found->processor = gv_elf_machine_name(elf->machine);
    found->damage = gv_identify_damage(arena, elf, NULL);
    if (found->damage.message)
        return;
    GV_EACH (name, elf->needed)
        GV_PUSH(arena, found->needs, gv_copy(arena, *name));
    found->search_path = copy_or_null(arena, elf->runpath ? elf->runpath : elf->rpath);
    found->executable_stack = elf->executable_stack && elf->dynamic;
    if (found->identity.driver) {
        const char *release = found->identity.driver == GV_DRIVER_STUB ? NULL : gv_driver_release(arena, elf);
        const gv_cuda_row *level = gv_kb_cuda_of_driver(gv_version_parse(release));
        if (level && !gv_equal(release, found->identity.version) && !found->identity.compat_branches.count)
            found->identity.cuda = gv_cell_version(level->cuda);
        found->identity.version = release ? release : found->identity.version;
    }
    found->code = gv_gpu_code_of(arena, elf, source);
    if (found->code.damaged)
        found->damage =
            gv_elf_lacks_sections(elf) ? GV_SAY(arena, damage_sections) : GV_SAY(arena, damage_fatbin);
    if (!found->identity.driver)
        find_toolkit(arena, elf, found);
}

// The result borrows nothing from `pe` either.
static void describe_pe(gv_arena *arena, const gv_pe *pe, gv_inspection *found) {
    const char *file_name = gv_path_name(found->identity.path);
    const gv_libraries_row *library = gv_kb_library_of_file(file_name);
    found->format = GV_FORMAT_PE;
    found->name = library ? gv_cell_text(library->title) : NULL;
    found->identity.library = gv_kb_library_key(file_name);
    found->processor = gv_pe_machine_name(pe->machine);
    found->damage = gv_identify_pe_damage(arena, pe);
    if (found->damage.message)
        return;
    GV_EACH (name, pe->imports)
        GV_PUSH(arena, found->needs, gv_copy(arena, *name));
    GV_EACH (name, pe->delayed) {
        GV_PUSH(arena, found->delayed, gv_copy(arena, *name));
        gv_strings_add(arena, &found->needs, gv_copy(arena, *name));
    }
    found->code = gv_gpu_code_of_pe(arena, pe);
    found->damage = found->code.damaged ? GV_SAY(arena, damage_fatbin) : (gv_phrase){0};
    // One of NVIDIA's own DLLs tells its CUDA by its name.
    gv_strings clues = {0};
    GV_PUSH(arena, clues, file_name);
    GV_EACH (name, found->needs)
        GV_PUSH(arena, clues, *name);
    found->identity.cuda = gv_identify_toolkit_by(clues, found->code.general);
    gv_identity own = gv_identify_content(arena, gv_windows_module(arena, pe->bytes), file_name);
    found->identity.driver = own.driver;
    found->identity.version = library ? own.version : gv_version_text(arena, gv_pe_file_version(pe));
    if (own.cuda.count > found->identity.cuda.count)
        found->identity.cuda = own.cuda;
}

static bool concerns_cuda(const gv_inspection *member) {
    bool concerns = member->identity.library || member->code.all.count || member->damage.message ||
                    gv_contains(member->search_path, "/nvidia/");
    GV_EACH (name, member->needs)
        concerns = concerns || gv_kb_library_of_file(*name);
    return concerns;
}

// A wheel while its members go by.
typedef struct {
    gv_inspection *wheel;
    const char *folder; // to unpack into
    gv_map held;        // the names of its libraries, as library_key gives them
    gv_strings needed;
    size_t largest_size; // of the libraries that have GPU code and are not NVIDIA's
    gv_targets largest_code;
} wheel_reading;

// Windows pays no heed to the case of a DLL's name.
static const char *library_key(gv_arena *arena, const char *name) {
    return gv_contains(name, ".so") ? name : gv_lower(arena, name);
}

static void add_member(gv_arena *arena, wheel_reading *reading, const char *name, gv_bytes content,
                       gv_arena *scratch) {
    gv_inspection *wheel = reading->wheel;
    const gv_elf *elf = gv_elf_parse(scratch, content);
    const gv_pe *pe = gv_pe_parse(scratch, content);
    gv_inspection member = {.identity.path = name};
    if (pe->state != GV_PE_NOT_PE) {
        describe_pe(arena, pe, &member);
    } else if (elf->state != GV_ELF_NOT_ELF && elf->state != GV_ELF_EMPTY) {
        member.identity = gv_identify_content(arena, elf, gv_path_name(name));
        member.identity.path = name;
        describe_elf(arena, elf, gv_bytes_source(&content), &member);
    } else {
        return; // wheels hold linker scripts and placeholders under the names of libraries
    }
    wheel->processor = wheel->processor ? wheel->processor : member.processor;
    gv_map_put(arena, &reading->held, library_key(arena, gv_path_name(name)), wheel);
    if (member.identity.soname)
        gv_map_put(arena, &reading->held, member.identity.soname, wheel);
    GV_EACH (needed, member.needs)
        GV_PUSH(arena, reading->needed, *needed);
    if (member.code.general.count && !member.identity.library && content.size > reading->largest_size) {
        reading->largest_size = content.size;
        reading->largest_code = member.code.general;
    }
    if (concerns_cuda(&member))
        GV_PUSH(arena, wheel->members, member);
}

static void read_member(gv_arena *arena, gv_zip *zip, const char *name, wheel_reading *reading) {
    gv_inspection *wheel = reading->wheel;
    bool metadata = gv_glob("*.dist-info/METADATA", name) && !gv_glob("*/*/*", name);
    bool version_file = gv_glob_any("torch/version.py paddle/version/__init__.py", name);
    if (!metadata && !version_file && !gv_glob_any("*.so *.so.[0-9]* *.[dD][lL][lL] *.pyd", name))
        return;
    gv_arena *scratch = gv_arena_new();
    gv_bytes content = {0};
    if (gv_zip_content(zip, scratch, reading->folder, &content) && !metadata && !version_file)
        add_member(arena, reading, name, content, scratch);
    const char *text =
        (metadata || version_file) && content.size < GV_TEXT_LIMIT ? gv_text_decode(scratch, content) : NULL;
    if (metadata) {
        wheel->name = gv_text_field(arena, text, "Name", ':');
        wheel->identity.version = gv_text_field(arena, text, "Version", ':');
    } else if (version_file) {
        wheel->identity.cuda =
            gv_version_parse(gv_python_string(scratch, text, *name == 't' ? "cuda" : "cuda_version"));
    }
    gv_arena_free(scratch);
}

// A DLL goes by the name that it would have on Linux.
static bool is_opener(gv_arena *arena, const gv_frameworks_row *framework, const gv_inspection *member) {
    const char *name = gv_path_name(member->identity.path);
    if (member->format == GV_FORMAT_PE)
        name = gv_format(arena, "lib%s.so", gv_copy_until(arena, name, "."));
    return framework && gv_glob_any(gv_cell_text(framework->opener), name);
}

// A wheel holds the code of all its libraries, and runs where its main one does. A framework's is its opener
// or, where that has no code, its largest. Of any other wheel it is the one built for the most GPUs.
static void sum_up_code(gv_arena *arena, const wheel_reading *reading) {
    gv_inspection *wheel = reading->wheel;
    const gv_frameworks_row *framework =
        wheel->name ? gv_kb_framework(arena, gv_python_normal_name(arena, wheel->name)) : NULL;
    gv_version declared = gv_version_cut(wheel->identity.cuda, 2);
    wheel->code.general = framework ? reading->largest_code : (gv_targets){0};
    GV_EACH (member, wheel->members) {
        bool leads = is_opener(arena, framework, member);
        GV_EACH (target, member->code.all)
            gv_targets_add(arena, &wheel->code.all, *target);
        if (framework ? leads && member->code.general.count
                      : member->code.general.count > wheel->code.general.count)
            wheel->code.general = member->code.general;
        if (member->identity.cuda.count > wheel->identity.cuda.count ||
            (leads && member->identity.cuda.count == 2))
            wheel->identity.cuda = member->identity.cuda;
        wheel->executable_stack = wheel->executable_stack || member->executable_stack;
    }
    wheel->identity.cuda = declared.count ? declared : wheel->identity.cuda;
}

static void sum_up_needs(gv_arena *arena, wheel_reading *reading) {
    gv_inspection *wheel = reading->wheel;
    GV_EACH (name, reading->needed) {
        const char *key = library_key(arena, *name);
        if (gv_map_get(&reading->held, key))
            continue;
        gv_map_put(arena, &reading->held, key, wheel);
        gv_strings *list = gv_kb_library_of_file(*name) ? &wheel->needs : &wheel->other_needs;
        GV_PUSH(arena, *list, *name);
    }
}

static gv_phrase inspect_wheel(gv_arena *arena, const gv_file *file, const char *folder,
                               gv_inspection *wheel) {
    const char *path = wheel->identity.path;
    wheel_reading reading = {.wheel = wheel, .folder = folder};
    gv_zip *zip = gv_zip_open(arena, file);
    wheel->format = GV_FORMAT_WHEEL;
    for (const char *name; (name = gv_zip_next(zip));)
        read_member(arena, zip, name, &reading);
    sum_up_code(arena, &reading);
    sum_up_needs(arena, &reading);
    if (gv_zip_status(zip) == GV_ZIP_DAMAGED)
        wheel->damage = GV_SAY(arena, damage_zip);
    else if (gv_zip_status(zip) == GV_ZIP_TOO_LARGE)
        return GV_SAY(arena, wheel_too_large, .path = path);
    else if (gv_zip_status(zip) == GV_ZIP_NO_ROOM)
        return GV_SAY(arena, wheel_no_room, .path = path, .folder = folder);
    else if (!wheel->name)
        return GV_SAY(arena, wheel_without_metadata, .path = path);
    return (gv_phrase){0};
}

static gv_phrase inspect_content(gv_context *context, gv_file *file, const char *folder,
                                 gv_inspection *found) {
    gv_arena *arena = context->arena;
    const char *path = found->identity.path;
    const gv_elf *elf = gv_context_binary(context, path, NULL);
    gv_version builder;
    if (!elf)
        return gv_say_unreadable(context, path, GV_IO_FAILED);
    if (gv_bytes_start_with(elf->bytes, "PK\3\4"))
        return inspect_wheel(arena, file, folder, found);
    const gv_pe *pe = gv_pe_parse(arena, elf->bytes);
    if (gv_engine_parse(elf->bytes, &builder)) {
        *found = (gv_inspection){GV_FORMAT_ENGINE, "TensorRT",
                                 .identity = {path, .version = gv_version_text(arena, builder)}};
    } else if (gv_bytes_start_with(elf->bytes, FATBIN_MAGIC)) {
        found->format = GV_FORMAT_FATBIN;
        gv_fatbin_read(arena, gv_os_source(file), 0, file->size, &found->code);
        found->identity.cuda = gv_identify_toolkit(elf, found->code.all);
        found->damage = found->code.damaged ? GV_SAY(arena, damage_fatbin) : (gv_phrase){0};
    } else if (elf->machine == MACHINE_CUDA) {
        return GV_SAY(arena, inspect_cubin, .path = path);
    } else if (pe->state != GV_PE_NOT_PE) {
        describe_pe(arena, pe, found);
    } else if (elf->state == GV_ELF_NOT_ELF || elf->state == GV_ELF_BIG_ENDIAN) {
        return GV_SAY(arena, inspect_unknown_format, .path = path);
    } else {
        // In a Windows tree only a PE file has neighbours to ask.
        found->identity = context->vfs->windows ? gv_identify_content(arena, elf, gv_path_name(path))
                                                : *gv_identify(context, path);
        found->identity.path = path;
        describe_elf(arena, elf, gv_os_source(file), found);
    }
    return (gv_phrase){0};
}

const gv_inspection *gv_inspect(gv_context *context, const char *path, gv_phrase *failure) {
    gv_file file;
    gv_io opened = gv_vfs_open(context->vfs, path, &file);
    if (opened != GV_IO_OK) {
        *failure = gv_say_unreadable(context, path, opened);
        return NULL;
    }
    gv_inspection *found = GV_NEW(context->arena, gv_inspection);
    found->identity.path = gv_vfs_display(context->vfs, path);
    *failure = inspect_content(context, &file, gv_os_temporary_folder(context->arena), found);
    gv_os_close(&file);
    return failure->message ? NULL : found;
}
