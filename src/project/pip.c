// One run of pip, uv or Poetry: the frameworks first, then NVIDIA's wheels and NumPy.
#include "base/redact.h"
#include "parse/pep440.h"
#include "plan/fit.h"
#include "project/choice.h"
#include "project/hashes.h"
#include "project/offers.h"

// The newest in the data that meets the specifier, or NULL.
static const gv_cudnn_row *newest_cudnn(const gv_stock *stock, const char *name, const char *specifier) {
    const gv_cudnn_row *best = NULL;
    const char *platform = gv_host_platform(stock->host);
    GV_ROWS (row, cudnn)
        if (gv_cell_is(row->package, name) && gv_cell_is(row->platform, platform) &&
            !gv_version_below(stock->host->glibc, gv_cell_text(row->glibc)) &&
            gv_specifier_matches(specifier, gv_cell_text(row->version)) &&
            (!best || gv_version_compare(gv_cell_version(row->version), gv_cell_version(best->version)) > 0))
            best = row;
    return best;
}

// The newest release of the newest range of wheels that the specifier reaches into.
static const char *newest_numpy(const gv_stock *stock, const char *specifier) {
    gv_arena *arena = stock->arena;
    const char *version = gv_specifiers_overlap(specifier, ">=2") ? "2" : "1";
    GV_ROWS (row, numpy_wheels) {
        if (gv_version_compare(gv_cell_version(row->python), stock->host->python->version))
            continue;
        gv_strings ranges = gv_words(arena, gv_cell_text(row->releases), " ");
        GV_EACH (range, ranges) {
            const char *last = gv_after(*range, "<=");
            if (gv_specifiers_overlap(*range, specifier))
                version = gv_specifier_matches(specifier, last) ? last : gv_copy_until(arena, last, ".");
        }
    }
    return version;
}

static void add_wheels(gv_stock *stock, gv_claims *needs, const gv_package *package, const char *names) {
    gv_strings words = gv_words(stock->arena, names, " ");
    const char *suffix = gv_glob("*-cu1?", package->name)
                             ? gv_format(stock->arena, "-cu1%s", gv_after(package->name, "-cu1"))
                             : "";
    // From CUDA 13 only the libraries that are released on their own keep the suffix.
    suffix = gv_equal(suffix, "-cu13") ? "" : suffix;
    GV_EACH (word, words)
        gv_claims_add(stock, package->step, needs,
                      (gv_claim){gv_format(stock->arena, "nvidia-%s%s", *word, suffix), "",
                                 .origin = package->origin, .by = package->name});
}

// cuda-toolkit holds nothing itself: each extra brings one wheel of that release.
static void add_toolkit_parts(gv_stock *stock, gv_claims *needs, const gv_package *package,
                              const char *specifier) {
    int major = gv_specifiers_overlap(specifier, ">=13") ? 13 : 12;
    GV_ROWS (row, sonames) {
        const char *library = gv_lower(stock->arena, gv_cell_text(row->library));
        if (gv_cell_number(row->cuda_major) == major &&
            !gv_glob_any("cudnn nccl tensorrt nvshmem cusparselt", library) &&
            (gv_strings_has(package->extras, library) || gv_strings_has(package->extras, "all")))
            gv_claims_add(
                stock, package->step, needs,
                (gv_claim){gv_cell_text(row->wheel), "", .origin = package->origin, .by = package->name});
    }
}

// As the wheels' metadata has it.
static void add_dependencies(gv_stock *stock, gv_claims *needs, const gv_package *package,
                             const char *specifier) {
    if (gv_starts(package->name, "nvidia-cudnn-"))
        add_wheels(stock, needs, package,
                   gv_starts(package->version, "8.9.") && !gv_glob("8.9.[0-4].*", package->version)
                       ? "cublas cuda-nvrtc"
                       : "cublas");
    else if (gv_starts(package->name, "nvidia-cusolver"))
        add_wheels(stock, needs, package, "cublas cusparse");
    else if (gv_equal(package->name, "cuda-toolkit"))
        add_toolkit_parts(stock, needs, package, specifier);
}

// Some packages are compiled for one release of a framework, and do not say so to the installer. The rows
// have the newest first.
static void check_built_for(gv_stock *stock, gv_package *package, const char *specifier) {
    gv_arena *arena = stock->arena;
    gv_finding *finding = NULL;
    GV_ROWS (row, built_for) {
        const gv_package *framework = gv_stock_find(stock, gv_cell_text(row->framework));
        if (!gv_cell_is(row->package, package->name) || !framework || !framework->version ||
            framework->built_in)
            continue;
        bool suits = gv_specifier_matches(gv_cell_text(row->needs), framework->version);
        bool is_taken = !finding && gv_specifiers_overlap(gv_cell_text(row->releases), specifier);
        if (is_taken && suits)
            return;
        if (is_taken)
            finding = gv_package_remark(
                stock, package, GV_COMPANION_MISMATCH, GV_WARNING,
                GV_SAY(arena, built_for_other, .package = gv_format(arena, "%s%s", package->name, specifier),
                       .framework = framework->name, .needs = gv_cell_text(row->needs),
                       .version = framework->version));
        if (finding && suits)
            gv_finding_fix(
                arena, finding,
                GV_SAY(arena, fix_built_for,
                       .requirement = gv_format(arena, "%s%s", package->name, gv_cell_text(row->releases))),
                NULL);
    }
}

static void install(gv_stock *stock, const gv_installation *step, gv_claims *needs, const gv_claim *need) {
    gv_arena *arena = stock->arena;
    const char *specifier = gv_claims_specifier(arena, *needs, need->name);
    gv_package package = gv_package_for(arena, *needs, need, step);
    bool is_numpy = gv_equal(need->name, "numpy");
    GV_EACH (other, *needs) {
        const gv_claim *rival = !stock->failed && is_numpy && gv_equal(other->name, need->name)
                                    ? gv_claims_rival(*needs, other->name, other->specifier)
                                    : NULL;
        if (rival)
            gv_package_remark(stock, &package, GV_NUMPY_ABI_MISMATCH, GV_ERROR,
                              gv_say_rivals(arena, other, rival));
    }
    const gv_cudnn_row *cudnn =
        gv_starts(need->name, "nvidia-cudnn-") ? newest_cudnn(stock, need->name, specifier) : NULL;
    if (!package.version)
        package.version = cudnn      ? gv_cell_text(cudnn->version)
                          : is_numpy ? newest_numpy(stock, specifier)
                                     : NULL;
    check_built_for(stock, &package, specifier);
    if (!gv_package_stays(arena, gv_stock_find(stock, need->name), *needs, step))
        gv_stock_put(stock, package);
    if (!step->no_deps && !step->locked)
        add_dependencies(stock, needs, &package, specifier);
}

// Each JAX takes its own release of jaxlib, or now and then the one before. The data does not say which.
static void check_jaxlib(gv_stock *stock, const gv_installation *step) {
    gv_package *jax = gv_stock_find(stock, "jax");
    if (!jax || !jax->row || step->locked)
        return;
    GV_EACH (wanted, step->asked.wanted)
        if (gv_equal(wanted->name, "jaxlib") && gv_stock_applies(stock, wanted->marker, (gv_strings){0}) &&
            !gv_specifier_matches(wanted->specifier, jax->version))
            gv_package_doubt(
                stock, jax,
                GV_SAY(stock->arena, jaxlib_other, .version = jax->version, .needs = wanted->specifier));
}

// A repository or a folder shows its version only when it is built.
static void check_pins_on_sources(gv_stock *stock, gv_claims needs) {
    gv_arena *arena = stock->arena;
    GV_EACH (pin, needs) {
        const gv_claim *asked = gv_claims_find(needs, pin->name);
        if (!pin->by || !gv_starts(pin->specifier, "==") || !asked || asked->by || !asked->origin->url ||
            *asked->specifier)
            continue;
        gv_package *package = gv_stock_find(stock, gv_copy_until(arena, pin->by, " "));
        if (package && package->row)
            gv_package_doubt(stock, package,
                             GV_SAY(arena, pin_on_source, .package = pin->by,
                                    .needs = gv_format(arena, "%s%s", pin->name, pin->specifier),
                                    .place = gv_redact_secrets(arena, asked->origin->url)));
    }
}

void gv_install_with_pip(gv_stock *stock, const gv_installation *step) {
    gv_check_hashes(stock, step);
    gv_check_obstacles(stock, step);
    gv_claims needs = gv_claims_of(stock, step);
    gv_choose_frameworks(stock, step, &needs);
    check_jaxlib(stock, step);
    check_pins_on_sources(stock, needs);
    gv_check_hashed_needs(stock, step, needs);
    gv_strings done = {0};
    for (size_t i = 0; i < needs.count; i++) {
        const char *name = needs.at[i].name;
        if (needs.at[i].only_limits || gv_offers_framework(stock->arena, name) || gv_strings_has(done, name))
            continue;
        GV_PUSH(stock->arena, done, name);
        gv_claim need = *gv_claims_find(needs, name);
        install(stock, step, &needs, &need);
    }
}
