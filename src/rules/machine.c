// Is there a GPU, is its driver loaded, and may this process reach it?
#include "base/shell.h"
#include "rules/commands.h"
#include "rules/windows.h"

static gv_finding *fail(gv_case *state, gv_code code, gv_phrase message) {
    state->machine_failed = true;
    return gv_case_error(state, code, GV_LOSES_GPU, message);
}

static void no_gpu(gv_case *state) {
    gv_arena *arena = state->arena;
    bool wsl = state->facts->machine.platform == GV_WSL;
    gv_finding *finding = fail(state, GV_NO_GPU, GV_SAY(arena, no_gpu));
    gv_case_evidence(state, finding, wsl ? GV_SAY(arena, no_gpu_wsl) : GV_SAY(arena, no_gpu_bus));
    if (wsl)
        gv_finding_fix(arena, finding, GV_SAY(arena, fix_windows_driver), NULL);
    gv_fix_describe_machine(state, finding);
    gv_case_futile(state, finding, GV_SAY(arena, futile_toolkit));
}

static void driver_not_loaded(gv_case *state) {
    gv_arena *arena = state->arena;
    const gv_machine *machine = &state->facts->machine;
    const gv_gpu *gpu = machine->gpus.at;
    gv_finding *finding =
        fail(state, GV_DRIVER_NOT_LOADED,
             GV_SAY(arena, driver_not_loaded, .gpu = gpu ? gv_gpu_label(arena, gpu) : "GPU"));
    const char *holder = gpu ? gpu->bound : NULL;
    if (holder)
        gv_case_evidence(state, finding, GV_SAY(arena, gpu_held_by, .module = holder));
    if (machine->driver.built_for_kernel == GV_NO)
        gv_case_evidence(state, finding, GV_SAY(arena, module_not_built, .kernel = machine->driver.kernel));
    if (machine->driver.secure_boot)
        gv_case_evidence(state, finding, GV_SAY(arena, secure_boot_on));
    if (machine->container)
        gv_finding_fix(arena, finding, GV_SAY(arena, fix_on_host), NULL);
    else if (gv_equal(holder, "nouveau"))
        gv_finding_fix(arena, finding, GV_SAY(arena, fix_nouveau),
                       "echo 'blacklist nouveau' | sudo tee /etc/modprobe.d/blacklist-nouveau.conf");
    else if (gv_equal(holder, "vfio-pci"))
        gv_finding_fix(arena, finding, GV_SAY(arena, fix_vfio), NULL);
    else if (machine->driver.built_for_kernel == GV_NO)
        gv_finding_fix(arena, finding, GV_SAY(arena, fix_build_module),
                       "sudo dkms autoinstall && sudo modprobe nvidia");
    else
        gv_finding_fix(arena, finding,
                       machine->driver.secure_boot ? GV_SAY(arena, fix_sign_module)
                                                   : GV_SAY(arena, fix_load_module),
                       "sudo modprobe nvidia");
    gv_case_futile(state, finding, GV_SAY(arena, futile_toolkit));
}

static void not_passed(gv_case *state) {
    gv_arena *arena = state->arena;
    const gv_machine *machine = &state->facts->machine;
    const char *wanted = machine->container_devices;
    if (wanted && (!*wanted || gv_glob_any("void none", wanted))) {
        gv_finding *hidden =
            fail(state, GV_DEVICE_HIDDEN, GV_SAY(arena, container_devices_none, .value = wanted));
        gv_finding_fix(arena, hidden, GV_SAY(arena, fix_container_devices), NULL);
        return;
    }
    gv_finding *finding = fail(state, GV_CONTAINER_GPU_NOT_PASSED,
                               GV_SAY(arena, container_without_gpu, .container = machine->container));
    gv_case_evidence(state, finding,
                     GV_SAY(arena, nodes_absent, .nodes = gv_join(arena, machine->nodes.absent, ", ")));
    gv_fix_pass_gpu(state, finding);
}

void gv_fix_pass_gpu(gv_case *state, gv_finding *finding) {
    gv_arena *arena = state->arena;
    const char *container = state->facts->machine.container;
    gv_phrase summary = GV_SAY(arena, fix_pass_docker);
    if (gv_equal(container, "kubernetes"))
        summary = GV_SAY(arena, fix_pass_kubernetes);
    else if (gv_equal(container, "apptainer"))
        summary = GV_SAY(arena, fix_pass_apptainer);
    else if (gv_equal(container, "podman"))
        summary = GV_SAY(arena, fix_pass_podman);
    gv_finding_fix(arena, finding, summary, NULL);
    gv_case_futile(state, finding, GV_SAY(arena, futile_driver_in_container));
}

static bool only_uvm(gv_strings nodes) {
    return nodes.count == 1 && gv_ends(nodes.at[0], "uvm");
}

static void check_nodes(gv_case *state) {
    gv_arena *arena = state->arena;
    const gv_machine *machine = &state->facts->machine;
    const gv_device_nodes *nodes = &machine->nodes;
    const char *absent = gv_join(arena, nodes->absent, ", ");
    if (nodes->absent.count && machine->container &&
        (!only_uvm(nodes->absent) || machine->has_cuda == GV_NO)) {
        not_passed(state);
    } else if (nodes->denied.count) {
        gv_finding *finding = fail(state, GV_DEVICE_INACCESSIBLE,
                                   GV_SAY(arena, nodes_denied, .nodes = gv_join(arena, nodes->denied, ", ")));
        if (machine->container)
            gv_finding_fix(arena, finding, GV_SAY(arena, fix_restart_container), NULL);
        else
            gv_finding_fix(arena, finding, GV_SAY(arena, fix_join_group),
                           gv_format(arena, "sudo usermod -aG \"$(stat -c %%G %s)\" \"$USER\"",
                                     gv_shell_word(arena, nodes->denied.at[0])));
    } else if (nodes->absent.count) {
        gv_finding *finding =
            nodes->made_on_demand
                ? gv_case_warning(state, GV_DEVICE_INACCESSIBLE,
                                  GV_SAY(arena, nodes_on_demand, .nodes = absent))
                : fail(state, GV_DEVICE_INACCESSIBLE, GV_SAY(arena, nodes_missing, .nodes = absent));
        if (machine->platform == GV_WSL)
            gv_finding_fix(arena, finding, GV_SAY(arena, fix_windows_driver), NULL);
        else
            gv_finding_fix(arena, finding,
                           machine->container ? GV_SAY(arena, fix_nodes_on_host)
                                              : GV_SAY(arena, fix_make_nodes),
                           "sudo nvidia-modprobe -u -c 0");
        gv_case_futile(state, finding, GV_SAY(arena, futile_visible_devices));
    }
}

static void check_hardware(gv_case *state) {
    gv_arena *arena = state->arena;
    GV_EACH (gpu, state->facts->machine.gpus) {
        if (!gpu->lost || gpu->withheld)
            continue;
        gv_finding *finding = fail(state, GV_GPU_HARDWARE_FAULT,
                                   GV_SAY(arena, gpu_lost, .gpu = gv_gpu_label(arena, gpu), .bus = gpu->bus));
        finding->subject = gpu->bus;
        gv_finding_fix(arena, finding, GV_SAY(arena, fix_power_cycle), "sudo dmesg | grep -i xid");
        gv_case_futile(state, finding, GV_SAY(arena, futile_reinstall));
    }
}

static void check_fabric(gv_case *state) {
    gv_arena *arena = state->arena;
    const gv_machine *machine = &state->facts->machine;
    const gv_fabric *fabric = &machine->fabric;
    const char *driver = machine->driver.version;
    bool differs = fabric->version && driver &&
                   gv_version_compare(gv_version_parse(fabric->version), gv_version_parse(driver)) != 0;
    if (!fabric->switches || fabric->running == GV_YES)
        return;
    if (fabric->running == GV_UNKNOWN && !differs) {
        gv_case_note(state, GV_FABRIC_MANAGER_MISSING, GV_SAY(arena, fabric_unseen));
        return;
    }
    gv_finding *finding =
        fail(state, GV_FABRIC_MANAGER_MISSING,
             GV_SAY(arena, fabric_stopped, .switches = gv_decimal(arena, fabric->switches)));
    if (differs)
        gv_case_evidence(state, finding,
                         GV_SAY(arena, fabric_version, .installed = fabric->version, .driver = driver));
    bool install = driver && (differs || !fabric->version);
    // From branch 580 the package's name has no number.
    const char *branch = gv_number(driver) < 580 ? gv_format(arena, "-%d", gv_number(driver)) : "";
    gv_fix *fix = gv_finding_fix(
        arena, finding,
        install ? GV_SAY(arena, fix_install_fabric, .driver = driver) : GV_SAY(arena, fix_start_fabric),
        install
            ? gv_command_system(state, gv_format(arena, "nvidia-fabricmanager%s=%s-*", branch, driver), NULL)
            : NULL);
    gv_fix_add(arena, fix, gv_action_manual("sudo systemctl enable --now nvidia-fabricmanager"));
}

static void suggest_container_toolkit(gv_case *state) {
    gv_arena *arena = state->arena;
    gv_finding *note =
        gv_case_note(state, GV_CONTAINER_TOOLKIT_MISSING, GV_SAY(arena, container_toolkit_missing));
    gv_fix *fix =
        gv_finding_fix(arena, note, GV_SAY(arena, fix_container_toolkit),
                       gv_command_system(state, "nvidia-container-toolkit", "nvidia-container-toolkit"));
    gv_fix_add(arena, fix,
               gv_action_manual(
                   "sudo nvidia-ctk runtime configure --runtime=docker && sudo systemctl restart docker"));
}

void gv_rule_machine(gv_case *state, bool *visible) {
    gv_arena *arena = state->arena;
    const gv_machine *machine = &state->facts->machine;
    if (machine->has_gpu == GV_NO) {
        no_gpu(state);
        return;
    }
    bool windows = machine->platform == GV_WINDOWS;
    if (windows && machine->driver.loaded == GV_NO) {
        gv_windows_lacks_driver(state);
        return;
    }
    // The driver's files stay when its GPU is removed, disabled or stopped.
    if (windows && !machine->gpus.count && machine->nvml_failure.message)
        gv_case_evidence(state, gv_case_doubt(state, GV_SAY(arena, gpus_unknown)), machine->nvml_failure);
    if (machine->has_gpu == GV_UNKNOWN) {
        gv_finding *doubt = gv_case_doubt(state, GV_SAY(arena, machine_unseen));
        gv_finding_fix(arena, doubt, GV_SAY(arena, fix_describe_machine), NULL);
        return;
    }
    check_hardware(state);
    if (!state->machine_failed && machine->driver.loaded == GV_NO)
        driver_not_loaded(state);
    // The module makes no node for a GPU that it refuses.
    gv_rule_gpu_support(state, visible);
    if (!state->machine_failed)
        check_nodes(state);
    if (!state->machine_failed)
        check_fabric(state);
    if (!state->machine_failed && machine->has_nvml == GV_NO)
        gv_case_note(state, GV_DRIVER_LIBRARY_MISSING,
                     windows ? GV_SAY(arena, nvml_missing_on_windows) : GV_SAY(arena, nvml_missing));
    if (machine->docker_lacks_toolkit)
        suggest_container_toolkit(state);
}
