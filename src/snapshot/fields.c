// What a snapshot holds. The quoted names are the stored format: once released, none may change or go.
// A new field of the facts needs a line here, and then `python3 -m tools.snapshot_schema`.
#include "snapshot/shape.h"

#define LIST GV_MEMBER_LIST
#define POINTER GV_MEMBER_POINTER
#define NEEDED GV_MEMBER_NEEDED

// clang-format off
#define RECORD(type, ...) {GV_SHAPE_RECORD, sizeof(type), .fields = (const gv_member[]){__VA_ARGS__, {NULL}}}
#define WORDS(type, ...) {GV_SHAPE_WORD, sizeof(type), .words = (const gv_named_value[]){__VA_ARGS__, {0, NULL}}}

static const gv_shape text = {GV_SHAPE_TEXT, sizeof(const char *)};
static const gv_shape letter = {GV_SHAPE_LETTER, sizeof(char)};
static const gv_shape flag = {GV_SHAPE_FLAG, sizeof(bool)};
static const gv_shape truth = {GV_SHAPE_TRUTH, sizeof(gv_truth)};
static const gv_shape number = {GV_SHAPE_NUMBER, sizeof(int)};
static const gv_shape version = {GV_SHAPE_VERSION, sizeof(gv_version)};
static const gv_shape phrase = {GV_SHAPE_PHRASE, sizeof(gv_phrase)};
static const gv_shape variables = {GV_SHAPE_VARIABLES, sizeof(gv_variables)};

// These hold others of their own kind.
static const gv_shape run;
static const gv_shape facts;

// The machine.

static const gv_shape market = WORDS(gv_market,
    {GV_MARKET_CONSUMER, "consumer"},
    {GV_MARKET_DATA_CENTRE, "data-centre"});

static const gv_shape platform = WORDS(gv_platform,
    {GV_LINUX, "linux"},
    {GV_WSL, "wsl"},
    {GV_JETSON, "jetson"},
    {GV_WINDOWS, "windows"});

static const gv_shape flavour = WORDS(gv_flavour,
    {GV_FLAVOUR_PROPRIETARY, "proprietary"},
    {GV_FLAVOUR_OPEN, "open"});

static const gv_shape gpu = RECORD(gv_gpu,
    {"name", offsetof(gv_gpu, name), &text},
    {"uuid", offsetof(gv_gpu, uuid), &text},
    {"bus", offsetof(gv_gpu, bus), &text},
    {"pci_id", offsetof(gv_gpu, pci_id), &number},
    {"sm", offsetof(gv_gpu, sm), &number},
    {"megabytes", offsetof(gv_gpu, megabytes), &number},
    {"market", offsetof(gv_gpu, market), &market},
    {"bound_to", offsetof(gv_gpu, bound), &text},
    {"node", offsetof(gv_gpu, node), &text},
    {"numa_node", offsetof(gv_gpu, numa_node), &text},
    {"link", offsetof(gv_gpu, link), &text},
    {"excluded", offsetof(gv_gpu, excluded), &flag},
    {"lost", offsetof(gv_gpu, lost), &flag},
    {"withheld", offsetof(gv_gpu, withheld), &flag});

static const gv_shape driver = RECORD(gv_driver,
    {"loaded", offsetof(gv_driver, loaded), &truth},
    {"version", offsetof(gv_driver, version), &text},
    {"flavour", offsetof(gv_driver, flavour), &flavour},
    {"cuda", offsetof(gv_driver, cuda), &version},
    {"kernel", offsetof(gv_driver, kernel), &text},
    {"built_for_kernel", offsetof(gv_driver, built_for_kernel), &truth},
    {"secure_boot", offsetof(gv_driver, secure_boot), &flag});

static const gv_shape device_nodes = RECORD(gv_device_nodes,
    {"absent", offsetof(gv_device_nodes, absent), &text, LIST},
    {"denied", offsetof(gv_device_nodes, denied), &text, LIST},
    {"made_on_demand", offsetof(gv_device_nodes, made_on_demand), &flag});

static const gv_shape fabric = RECORD(gv_fabric,
    {"switches", offsetof(gv_fabric, switches), &number},
    {"running", offsetof(gv_fabric, running), &truth},
    {"version", offsetof(gv_fabric, version), &text});

static const gv_shape xid = RECORD(gv_xid,
    {"bus", offsetof(gv_xid, bus), &text, NEEDED},
    {"number", offsetof(gv_xid, number), &number, NEEDED},
    {"count", offsetof(gv_xid, count), &number},
    {"fatal", offsetof(gv_xid, fatal), &flag});

static const gv_shape machine = RECORD(gv_machine,
    {"name", offsetof(gv_machine, name), &text},
    {"described", offsetof(gv_machine, described), &flag},
    {"platform", offsetof(gv_machine, platform), &platform},
    {"container", offsetof(gv_machine, container), &text},
    {"distribution", offsetof(gv_machine, distribution), &text},
    {"release", offsetof(gv_machine, release), &text},
    {"l4t", offsetof(gv_machine, l4t), &text},
    {"has_gpu", offsetof(gv_machine, has_gpu), &truth},
    {"gpus", offsetof(gv_machine, gpus), &gpu, LIST},
    {"driver", offsetof(gv_machine, driver), &driver},
    {"nodes", offsetof(gv_machine, nodes), &device_nodes},
    {"fabric", offsetof(gv_machine, fabric), &fabric},
    {"kernel_log", offsetof(gv_machine, kernel_log), &text},
    {"xids", offsetof(gv_machine, xids), &xid, LIST},
    {"has_cuda", offsetof(gv_machine, has_cuda), &truth},
    {"has_nvml", offsetof(gv_machine, has_nvml), &truth},
    {"nvml_failure", offsetof(gv_machine, nvml_failure), &phrase},
    {"visible_devices", offsetof(gv_machine, visible_devices), &text},
    {"device_order", offsetof(gv_machine, device_order), &text},
    {"container_devices", offsetof(gv_machine, container_devices), &text},
    {"docker_lacks_toolkit", offsetof(gv_machine, docker_lacks_toolkit), &flag});

// Toolkits.

static const gv_shape origin = WORDS(gv_origin,
    {GV_FROM_SYSTEM, "system"},
    {GV_FROM_RUNFILE, "runfile"},
    {GV_FROM_DEB, "deb"},
    {GV_FROM_CONDA, "conda"},
    {GV_FROM_WHEEL, "wheel"});

static const gv_shape install = RECORD(gv_install,
    {"product", offsetof(gv_install, product), &text, NEEDED},
    {"version", offsetof(gv_install, version), &text},
    {"path", offsetof(gv_install, path), &text, NEEDED},
    {"cuda", offsetof(gv_install, cuda), &version},
    {"origin", offsetof(gv_install, origin), &origin},
    {"nvcc", offsetof(gv_install, nvcc), &text},
    {"header_version", offsetof(gv_install, header_version), &text});

static const gv_shape toolkits = RECORD(gv_toolkits,
    {"installs", offsetof(gv_toolkits, installs), &install, LIST},
    {"nvcc", offsetof(gv_toolkits, nvcc), &text},
    {"nvcc_version", offsetof(gv_toolkits, nvcc_version), &version},
    {"home_variable", offsetof(gv_toolkits, home_variable), &text},
    {"home", offsetof(gv_toolkits, home), &text},
    {"home_exists", offsetof(gv_toolkits, home_exists), &flag},
    {"home_has_nvcc", offsetof(gv_toolkits, home_has_nvcc), &flag},
    {"home_version", offsetof(gv_toolkits, home_version), &version},
    {"dangling_link", offsetof(gv_toolkits, dangling_link), &text},
    {"compiler", offsetof(gv_toolkits, compiler), &text},
    {"compiler_path", offsetof(gv_toolkits, compiler_path), &text},
    {"compiler_major", offsetof(gv_toolkits, compiler_major), &number},
    {"compiler_limit", offsetof(gv_toolkits, compiler_limit), &number},
    {"suitable_compiler", offsetof(gv_toolkits, suitable_compiler), &text});

// The Python environment.

static const gv_shape python_kind = WORDS(gv_python_kind,
    {GV_PYTHON_SYSTEM, "system"},
    {GV_PYTHON_VENV, "venv"},
    {GV_PYTHON_UV, "uv"},
    {GV_PYTHON_CONDA, "conda"});

static const gv_shape supplier = WORDS(gv_supplier,
    {GV_SUPPLIER_CONDA, "conda"},
    {GV_SUPPLIER_DIRECT, "direct"});

static const gv_shape distribution = RECORD(gv_distribution,
    {"name", offsetof(gv_distribution, name), &text, NEEDED},
    {"version", offsetof(gv_distribution, version), &text, NEEDED},
    {"supplier", offsetof(gv_distribution, supplier), &supplier},
    {"site", offsetof(gv_distribution, site), &text, NEEDED},
    {"metadata", offsetof(gv_distribution, metadata), &text});

static const gv_shape demand = RECORD(gv_demand,
    {"by", offsetof(gv_demand, by), &text, NEEDED},
    {"name", offsetof(gv_demand, name), &text, NEEDED},
    {"specifier", offsetof(gv_demand, specifier), &text});

static const gv_shape hooked = RECORD(gv_hooked,
    {"framework", offsetof(gv_hooked, framework), &text, NEEDED},
    {"path", offsetof(gv_hooked, path), &text, NEEDED});

static const gv_shape python = RECORD(gv_python,
    {"kind", offsetof(gv_python, kind), &python_kind},
    {"prefix", offsetof(gv_python, prefix), &text, NEEDED},
    {"interpreter", offsetof(gv_python, interpreter), &text, NEEDED},
    {"version", offsetof(gv_python, version), &version},
    {"abi", offsetof(gv_python, abi), &text},
    {"path", offsetof(gv_python, path), &text, LIST},
    {"site", offsetof(gv_python, site), &text},
    {"distributions", offsetof(gv_python, distributions), &distribution, LIST},
    {"conda_records", offsetof(gv_python, conda_records), &text, LIST},
    {"unreadable", offsetof(gv_python, unreadable), &text, LIST},
    {"stranded", offsetof(gv_python, stranded), &text},
    {"hook", offsetof(gv_python, hook), &hooked, LIST},
    {"other_pip", offsetof(gv_python, other_pip), &text});

static const gv_shape conflict = RECORD(gv_conflict,
    {"rivals", offsetof(gv_conflict, rivals), &text, LIST},
    {"wanted", offsetof(gv_conflict, wanted), &text},
    {"winner", offsetof(gv_conflict, winner), &text},
    {"folder", offsetof(gv_conflict, folder), &text},
    {"library", offsetof(gv_conflict, library), &text},
    {"pieces", offsetof(gv_conflict, pieces), &text, LIST},
    {"emptied", offsetof(gv_conflict, emptied), &flag},
    {"brought_by", offsetof(gv_conflict, brought_by), &text});

// The simulated start of a framework.

static const gv_shape driver_kind = WORDS(gv_driver_kind,
    {GV_DRIVER_REAL, "real"},
    {GV_DRIVER_STUB, "stub"},
    {GV_DRIVER_COMPAT, "compat"},
    {GV_DRIVER_DESCRIBED, "described"});

static const gv_shape via = WORDS(gv_via,
    {GV_VIA_PATH, "path"},
    {GV_VIA_PRELOAD, "preload"},
    {GV_VIA_INTERPRETER, "interpreter"},
    {GV_VIA_RPATH, "rpath"},
    {GV_VIA_LIBRARY_PATH, "LD_LIBRARY_PATH"},
    {GV_VIA_RUNPATH, "runpath"},
    {GV_VIA_CACHE, "ld.so.cache"},
    {GV_VIA_DEFAULT, "default"},
    {GV_VIA_BESIDE, "beside"},
    {GV_VIA_PROGRAM_FOLDER, "program-folder"},
    {GV_VIA_ADDED, "added-folder"},
    {GV_VIA_SYSTEM, "system"},
    {GV_VIA_WORKING_FOLDER, "working-folder"},
    {GV_VIA_WINDOWS_PATH, "PATH"});

static const gv_shape loss = WORDS(gv_loss,
    {GV_LOSES_PROCESS, "process"},
    {GV_LOSES_GPU, "gpu"},
    {GV_LOSES_FEATURE, "feature"});

static const gv_shape problem_kind = WORDS(gv_problem_kind,
    {GV_PROBLEM_MISSING, "missing"},
    {GV_PROBLEM_UNREADABLE, "unreadable"},
    {GV_PROBLEM_CORRUPT, "corrupt"},
    {GV_PROBLEM_VERSION, "symbol-version"},
    {GV_PROBLEM_SYMBOL, "symbol"},
    {GV_PROBLEM_STACK, "executable-stack"},
    {GV_PROBLEM_WRONG_MAJOR, "wrong-major"});

static const gv_shape copy_kind = WORDS(gv_copy_kind,
    {GV_COPY_GOOD, "good"},
    {GV_COPY_OTHER_MAJOR, "other-major"},
    {GV_COPY_VERSIONED, "other-name"});

static const gv_shape identity = RECORD(gv_identity,
    {"path", offsetof(gv_identity, path), &text, NEEDED},
    {"soname", offsetof(gv_identity, soname), &text},
    {"library", offsetof(gv_identity, library), &text},
    {"version", offsetof(gv_identity, version), &text},
    {"cuda", offsetof(gv_identity, cuda), &version},
    {"driver", offsetof(gv_identity, driver), &driver_kind},
    {"named_release", offsetof(gv_identity, named_release), &flag},
    {"compat_branches", offsetof(gv_identity, compat_branches), &number, LIST});

static const gv_shape choice = RECORD(gv_choice,
    {"name", offsetof(gv_choice, name), &text},
    {"file", offsetof(gv_choice, is), &identity},
    {"via", offsetof(gv_choice, via), &via},
    {"entry", offsetof(gv_choice, entry), &text},
    {"owner", offsetof(gv_choice, owner), &text},
    {"behind", offsetof(gv_choice, behind), &text, LIST});

static const gv_shape other_copy = RECORD(gv_other_copy,
    {"kind", offsetof(gv_other_copy, kind), &copy_kind},
    {"file", offsetof(gv_other_copy, is), &identity, NEEDED},
    {"owner", offsetof(gv_other_copy, owner), &text},
    {"listed_for_cache", offsetof(gv_other_copy, listed_for_cache), &flag});

static const gv_shape problem = RECORD(gv_problem,
    {"kind", offsetof(gv_problem, kind), &problem_kind},
    {"loss", offsetof(gv_problem, loss), &loss},
    {"part", offsetof(gv_problem, part), &text},
    {"name", offsetof(gv_problem, name), &text},
    {"wanted", offsetof(gv_problem, wanted), &text},
    {"needed_by", offsetof(gv_problem, needed_by), &text},
    {"at_fault", offsetof(gv_problem, file), &choice},
    {"symbol", offsetof(gv_problem, symbol), &text},
    {"version", offsetof(gv_problem, version), &text},
    {"suspects", offsetof(gv_problem, suspects), &choice, LIST},
    {"damage", offsetof(gv_problem, damage), &phrase},
    {"copies", offsetof(gv_problem, copies), &other_copy, LIST},
    {"dead_link", offsetof(gv_problem, dead_link), &text},
    {"pin", offsetof(gv_problem, pin), &text},
    {"unseen", offsetof(gv_problem, unseen), &flag},
    {"path_ignored", offsetof(gv_problem, path_ignored), &flag});

static const gv_shape link_step = RECORD(gv_link_step,
    {"path", offsetof(gv_link_step, path), &text, NEEDED},
    {"target", offsetof(gv_link_step, target), &text, NEEDED});

static const gv_shape run = RECORD(gv_run,
    {"after", offsetof(gv_run, after), &text},
    {"preloaded", offsetof(gv_run, preloaded), &flag},
    {"library_path", offsetof(gv_run, library_path), &text},
    {"preload", offsetof(gv_run, preload), &text},
    {"added", offsetof(gv_run, added), &text, LIST},
    {"removed", offsetof(gv_run, removed), &text, LIST},
    {"links", offsetof(gv_run, links), &link_step, LIST},
    {"hooked", offsetof(gv_run, hooked), &text, LIST},
    {"problems", offsetof(gv_run, problems), &problem, LIST},
    {"libraries", offsetof(gv_run, libraries), &choice, LIST},
    {"driver_level", offsetof(gv_run, driver_level), &version},
    {"bystanders", offsetof(gv_run, bystanders), &run, LIST},
    {"lasting", offsetof(gv_run, lasting), &run, POINTER});

// Frameworks.

static const gv_shape part_kind = WORDS(gv_part_kind,
    {GV_PART_COMPANION, "companion"},
    {GV_PART_EXTENSION, "extension"},
    {GV_PART_PROVIDER, "provider"});

static const gv_shape target = RECORD(gv_target,
    {"sm", offsetof(gv_target, sm), &number, NEEDED},
    {"variant", offsetof(gv_target, variant), &letter},
    {"ptx", offsetof(gv_target, ptx), &flag},
    {"isa", offsetof(gv_target, isa), &number});

static const gv_shape part = RECORD(gv_part,
    {"kind", offsetof(gv_part, kind), &part_kind},
    {"name", offsetof(gv_part, name), &text, NEEDED},
    {"version", offsetof(gv_part, version), &text},
    {"distribution", offsetof(gv_part, distribution), &text},
    {"wanted", offsetof(gv_part, wanted), &flag},
    {"named", offsetof(gv_part, named), &flag},
    {"requirement", offsetof(gv_part, requirement), &text},
    {"cuda", offsetof(gv_part, cuda), &version},
    {"cpu_build", offsetof(gv_part, cpu_build), &flag},
    {"needs_same_minor", offsetof(gv_part, needs_same_minor), &flag},
    {"needs_requirement", offsetof(gv_part, needs_requirement), &flag},
    {"code", offsetof(gv_part, code), &target, LIST});

static const gv_shape lack = RECORD(gv_lack,
    {"name", offsetof(gv_lack, name), &text, NEEDED},
    {"specifier", offsetof(gv_lack, specifier), &text},
    {"too_old", offsetof(gv_lack, too_old), &text},
    {"damaged", offsetof(gv_lack, damaged), &flag},
    {"loss", offsetof(gv_lack, loss), &loss});

static const gv_shape framework = RECORD(gv_framework,
    {"name", offsetof(gv_framework, name), &text},
    {"version", offsetof(gv_framework, version), &text},
    {"distribution", offsetof(gv_framework, distribution), &text},
    {"folder", offsetof(gv_framework, folder), &text},
    {"is_program", offsetof(gv_framework, is_program), &flag},
    {"from_conda", offsetof(gv_framework, from_conda), &flag},
    {"named", offsetof(gv_framework, named), &flag},
    {"for_windows", offsetof(gv_framework, for_windows), &flag},
    {"gpu_build", offsetof(gv_framework, gpu_build), &truth},
    {"finds_wheels", offsetof(gv_framework, finds_wheels), &flag},
    {"can_preload", offsetof(gv_framework, can_preload), &flag},
    {"cuda", offsetof(gv_framework, cuda), &version},
    {"cudnn", offsetof(gv_framework, cudnn), &version},
    {"cudnn_floor_enforced", offsetof(gv_framework, cudnn_floor_enforced), &flag},
    {"cudnn_pin", offsetof(gv_framework, cudnn_pin), &text},
    {"code_file", offsetof(gv_framework, code_file), &text},
    {"code", offsetof(gv_framework, code), &target, LIST},
    {"conflict", offsetof(gv_framework, conflict), &conflict},
    {"hides", offsetof(gv_framework, hides), &text},
    {"link_folder", offsetof(gv_framework, link_folder), &text},
    {"parts", offsetof(gv_framework, parts), &part, LIST},
    {"lacks", offsetof(gv_framework, lacks), &lack, LIST},
    {"doubts", offsetof(gv_framework, doubts), &phrase, LIST},
    {"run", offsetof(gv_framework, run), &run},
    {"orders", offsetof(gv_framework, orders), &run, LIST},
    {"trials", offsetof(gv_framework, trials), &run, LIST},
    {"searched", offsetof(gv_framework, searched), &flag},
    {"search_cut_short", offsetof(gv_framework, search_cut_short), &flag});

// The target.

static const gv_shape script_devices = RECORD(gv_script_devices,
    {"value", offsetof(gv_script_devices, value), &text},
    {"line", offsetof(gv_script_devices, line), &number},
    {"yields", offsetof(gv_script_devices, yields), &flag},
    {"unsure", offsetof(gv_script_devices, unsure), &flag});

static const gv_shape script = RECORD(gv_script,
    {"path", offsetof(gv_script, path), &text},
    {"line", offsetof(gv_script, line), &number},
    {"asks_for_cpu", offsetof(gv_script, asks_for_cpu), &flag},
    {"impostor", offsetof(gv_script, impostor), &text},
    {"hidden", offsetof(gv_script, hidden), &text},
    {"devices", offsetof(gv_script, devices), &script_devices},
    {"relaunches", offsetof(gv_script, relaunches), &flag});

static const gv_shape engine = RECORD(gv_engine,
    {"path", offsetof(gv_engine, path), &text},
    {"builder", offsetof(gv_engine, builder), &version});

static const gv_shape placed = RECORD(gv_placed,
    {"value", offsetof(gv_placed, value), &text, NEEDED},
    {"file", offsetof(gv_placed, file), &text},
    {"line", offsetof(gv_placed, line), &number});

static const gv_shape container = RECORD(gv_container,
    {"image", offsetof(gv_container, image), &text},
    {"requirements", offsetof(gv_container, requirements), &placed, LIST},
    {"requirements_disabled", offsetof(gv_container, requirements_disabled), &flag},
    {"devices", offsetof(gv_container, devices), &placed},
    {"capabilities", offsetof(gv_container, capabilities), &placed},
    {"compat", offsetof(gv_container, compat), &text},
    {"compat_branches", offsetof(gv_container, compat_branches), &number, LIST},
    {"compat_is_tried", offsetof(gv_container, compat_is_tried), &flag},
    {"base", offsetof(gv_container, base), &text},
    {"cuda", offsetof(gv_container, cuda), &placed},
    {"gpus_requested", offsetof(gv_container, gpus_requested), &truth});

static const gv_shape mapped_library = RECORD(gv_mapped_library,
    {"path", offsetof(gv_mapped_library, path), &text, NEEDED},
    {"soname", offsetof(gv_mapped_library, soname), &text},
    {"version", offsetof(gv_mapped_library, version), &text},
    {"deleted", offsetof(gv_mapped_library, deleted), &flag});

static const gv_shape mapped_framework = RECORD(gv_mapped_framework,
    {"name", offsetof(gv_mapped_framework, name), &text, NEEDED},
    {"deleted", offsetof(gv_mapped_framework, deleted), &text},
    {"unloaded", offsetof(gv_mapped_framework, unloaded), &text});

static const gv_shape worker = RECORD(gv_worker,
    {"pid", offsetof(gv_worker, pid), &number},
    {"on_gpu", offsetof(gv_worker, on_gpu), &flag},
    {"twin", offsetof(gv_worker, twin), &flag});

static const gv_shape running = RECORD(gv_running,
    {"pid", offsetof(gv_running, pid), &number},
    {"named", offsetof(gv_running, named), &number},
    {"command", offsetof(gv_running, command), &text},
    {"age", offsetof(gv_running, age), &number},
    {"service", offsetof(gv_running, service), &text},
    {"own_root", offsetof(gv_running, own_root), &flag},
    {"variables_lost", offsetof(gv_running, variables_lost), &flag},
    {"pinned_threads", offsetof(gv_running, pinned_threads), &flag},
    {"devices", offsetof(gv_running, devices), &text, LIST},
    {"on_gpu", offsetof(gv_running, on_gpu), &flag},
    {"unseen", offsetof(gv_running, unseen), &text},
    {"refused", offsetof(gv_running, refused), &text},
    {"user", offsetof(gv_running, user), &text},
    {"libraries", offsetof(gv_running, libraries), &mapped_library, LIST},
    {"frameworks", offsetof(gv_running, frameworks), &mapped_framework, LIST},
    {"workers", offsetof(gv_running, workers), &worker, LIST});

static const gv_shape facts = RECORD(gv_facts,
    {"target", offsetof(gv_facts, target), &text},
    {"root", offsetof(gv_facts, root), &text},
    {"is_plan", offsetof(gv_facts, is_plan), &flag},
    {"arch", offsetof(gv_facts, processor), &text},
    {"glibc", offsetof(gv_facts, glibc), &version},
    {"machine", offsetof(gv_facts, machine), &machine, NEEDED},
    {"variables", offsetof(gv_facts, variables), &variables},
    {"toolkits", offsetof(gv_facts, toolkits), &toolkits},
    {"container", offsetof(gv_facts, container), &container},
    {"process", offsetof(gv_facts, process), &running, POINTER},
    {"script", offsetof(gv_facts, script), &script},
    {"engine", offsetof(gv_facts, engine), &engine},
    {"python", offsetof(gv_facts, python), &python, POINTER},
    {"imports", offsetof(gv_facts, imports), &text},
    {"order_given", offsetof(gv_facts, order_given), &flag},
    {"frameworks", offsetof(gv_facts, frameworks), &framework, LIST | POINTER},
    {"bare", offsetof(gv_facts, bare), &framework, POINTER},
    {"absent", offsetof(gv_facts, absent), &text, LIST},
    {"wheel_conflicts", offsetof(gv_facts, wheel_conflicts), &conflict, LIST},
    {"ignored_preloads", offsetof(gv_facts, ignored_preloads), &text, LIST},
    {"doubts", offsetof(gv_facts, doubts), &phrase, LIST},
    {"repair_unfinished", offsetof(gv_facts, repair_unfinished), &flag},
    {"demands", offsetof(gv_facts, demands), &demand, LIST},
    {"whole_environment", offsetof(gv_facts, whole), &facts, POINTER});

// clang-format on

const gv_shape *gv_shape_of_facts(void) {
    return &facts;
}

bool gv_snapshot_keeps_variable(const char *name) {
    return gv_glob_any(
        "LD_LIBRARY_PATH LD_PRELOAD PYTHONPATH CUDA_VISIBLE_DEVICES CUDA_DEVICE_ORDER CUDA_HOME "
        "CUDA_PATH CUDA_DISABLE_PTX_JIT CUDA_FORCE_PTX_JIT CUDA_MODULE_LOADING "
        "CUDA_LAUNCH_BLOCKING NVIDIA_VISIBLE_DEVICES NVIDIA_DRIVER_CAPABILITIES JAX_PLATFORMS "
        "JAX_PLATFORM_NAME",
        name);
}
