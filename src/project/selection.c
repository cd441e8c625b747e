#include "project/selection.h"

#include "base/path.h"
#include "project/workload.h"

#define WHEELS_FOR_BOTH "ctranslate2 tensorflow"

// Beside a torch that was chosen for the CPU, a wheel that serves both is meant for the CPU too.
static bool has_gpu_build(const gv_outlook *outlook) {
    const gv_package *torch = gv_outlook_package(outlook, "torch");
    bool for_cpu = torch && torch->gpu == GV_NO;
    GV_EACH (package, outlook->stock.packages)
        if (package->framework && !package->is_companion && package->gpu != GV_NO &&
            !(for_cpu && gv_glob_any(WHEELS_FOR_BOTH, package->name)))
            return true;
    return false;
}

// How much there is to judge in an environment.
static int weight_of(const gv_outlook *outlook) {
    GV_EACH (framework, outlook->facts->frameworks)
        if (!(*framework)->is_program)
            return 1 + has_gpu_build(outlook);
    return 0;
}

// With no framework in sight, a step that could not be followed may yet bring one. That is unlikely in an
// image that has no Python, and that the base is unknown says little by itself.
static bool may_hide_framework(const gv_outlook *outlook) {
    const gv_blueprint *blueprint = outlook->blueprint;
    bool unlikely = blueprint->base.value && !blueprint->workload &&
                    (outlook->base.standing == GV_BASE_UNKNOWN ||
                     !(blueprint->environment.prefix || outlook->base.python.prefix));
    return (blueprint->gaps.count && !unlikely) ||
           gv_findings_find(outlook->report.findings, GV_MARKER_NEVER_TRUE);
}

static gv_bearing bearing_of(gv_arena *arena, const gv_outlook *outlook) {
    const gv_blueprint *blueprint = outlook->blueprint;
    bool has_framework = weight_of(outlook) != 0;
    bool for_gpu = blueprint->workload ? gv_workload_means_gpu(arena, blueprint->workload, &outlook->base)
                   : has_framework     ? outlook->base.for_gpu || has_gpu_build(outlook)
                                       : outlook->base.for_gpu || may_hide_framework(outlook);
    if (!for_gpu && !has_framework)
        return GV_IRRELEVANT;
    return blueprint->is_aside ? GV_SIDE_MATTER : for_gpu ? GV_FOR_GPU : GV_FOR_CPU;
}

bool gv_part_serves_either(const gv_project_part *part) {
    const gv_outlook *outlook = &part->outlook;
    GV_EACH (package, outlook->stock.packages)
        if (gv_starts(package->name, "nvidia-") ||
            (package->framework && package->gpu != GV_NO && !gv_glob_any(WHEELS_FOR_BOTH, package->name)))
            return false;
    return !outlook->base.for_gpu && !outlook->blueprint->workload && !outlook->blueprint->libraries.count &&
           !outlook->stock.libraries.count;
}

const char *gv_part_label(gv_arena *arena, const gv_project_part *part) {
    const gv_blueprint *blueprint = part->outlook.blueprint;
    return blueprint->part ? gv_format(arena, "%s %s", blueprint->file, blueprint->part) : blueprint->file;
}

static bool same_target(const gv_blueprint *a, const gv_blueprint *b) {
    return gv_equal(a->file, b->file) && a->workload == b->workload;
}

// Extras with the same builds and the same faults are one choice.
static const char *gist_of(gv_arena *arena, const gv_outlook *outlook) {
    gv_strings words = {0};
    GV_EACH (package, outlook->stock.packages)
        if (package->framework && !package->is_companion)
            GV_PUSH(arena, words,
                    gv_format(arena, "%s %s", gv_package_pin(arena, package),
                              package->index ? package->index : ""));
    GV_EACH (finding, outlook->report.findings)
        if ((*finding)->severity == GV_ERROR || (*finding)->code == GV_COULD_NOT_TELL)
            gv_strings_add(arena, &words, gv_code_name((*finding)->code));
    gv_strings_sort(words);
    return gv_join(arena, words, " ");
}

// A project that keeps its GPU builds in extras is judged by those: all that are named for a GPU, or else all
// that bring one. Otherwise its extras are left alone.
static void choose_extras(gv_arena *arena, gv_project_parts all, gv_project_part *plain) {
    gv_project_part *end = plain + 1;
    while (end < all.at + all.count && end->outlook.blueprint->is_option)
        end++->dropped = true;
    gv_strings seen = {0};
    bool named = false;
    for (int pass = 0; pass < 2; pass++) {
        for (gv_project_part *option = plain + 1; option < end; option++) {
            const char *gist = gist_of(arena, &option->outlook);
            bool fits = gv_glob_any(GV_GPU_EXTRAS, option->outlook.blueprint->part)
                            ? !pass
                            : pass && !named && !has_gpu_build(&plain->outlook);
            if (!fits || !has_gpu_build(&option->outlook) || gv_strings_has(seen, gist))
                continue;
            GV_PUSH(arena, seen, gist);
            option->dropped = false;
            named = named || !pass;
        }
    }
    plain->dropped = seen.count > 1 || (seen.count && !gv_equal(seen.at[0], gist_of(arena, &plain->outlook)));
    for (gv_project_part *option = plain + 1; option < end && !plain->dropped; option++)
        option->dropped = true;
}

static bool reads(gv_arena *arena, const gv_blueprint *reader, const char *file) {
    const char *path = gv_path_collapse(arena, file);
    GV_EACH (read, reader->files)
        if (gv_equal(gv_path_collapse(arena, *read), path))
            return true;
    GV_EACH (step, reader->environment.steps)
        GV_EACH (wanted, step->asked.wanted)
            if (gv_ends(wanted->file, gv_path_name(path)) &&
                gv_equal(gv_path_collapse(arena, wanted->file), path))
                return true;
    return false;
}

// What another part includes or builds is judged there. So is an image's environment without a framework.
static bool is_covered(gv_arena *arena, gv_project_parts all, const gv_project_part *own) {
    const gv_blueprint *blueprint = own->outlook.blueprint;
    GV_EACH (other, all) {
        const gv_blueprint *reader = other->outlook.blueprint;
        if (other == own || other->dropped || other->bearing < own->bearing ||
            other->bearing == GV_IRRELEVANT)
            continue;
        int lead = weight_of(&other->outlook) - weight_of(&own->outlook);
        if (same_target(reader, blueprint)
                ? lead > 0 || (!weight_of(&own->outlook) && other < own)
                : !gv_equal(reader->file, blueprint->file) && reads(arena, reader, blueprint->file))
            return true;
    }
    return false;
}

void gv_select_parts(gv_arena *arena, gv_project_parts all, bool has_installed, gv_strings *passed_over) {
    gv_bearing best = has_installed ? GV_FOR_GPU : GV_IRRELEVANT;
    GV_EACH (each, all)
        each->bearing = bearing_of(arena, &each->outlook);
    GV_EACH (each, all)
        if (!each->outlook.blueprint->is_option && each + 1 < all.at + all.count &&
            each[1].outlook.blueprint->is_option)
            choose_extras(arena, all, each);
    GV_EACH (each, all)
        each->dropped = each->dropped || is_covered(arena, all, each);
    GV_EACH (each, all)
        best = !each->dropped && each->bearing > best ? each->bearing : best;
    GV_EACH (each, all) {
        const gv_blueprint *blueprint = each->outlook.blueprint;
        bool tells = each->bearing != GV_IRRELEVANT || (blueprint->gaps.count && !blueprint->workload);
        if (!each->dropped && tells && each->bearing < best)
            gv_strings_add(arena, passed_over, gv_part_label(arena, each));
        each->dropped =
            each->dropped || each->bearing < best || (each->bearing == GV_IRRELEVANT && all.count > 1);
    }
}
