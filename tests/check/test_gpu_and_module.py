"""The GPUs on the bus, the kernel module, and the device nodes."""

import shlex

import pytest

from tests.support import driver, machine, program
from tests.support.fake_torch import TORCH_2_3, TORCH_2_3_CU118, TORCH_2_8
from tests.support.machine import (
    A100,
    GTX_1080_TI,
    H100,
    R535,
    R550,
    R570,
    R580,
    RTX_4090,
    RTX_5090,
    T4,
    V100,
)
from tests.support.system import KERNEL, LIB, library


@pytest.mark.parametrize(
    ("gpu", "sm"),
    [
        (GTX_1080_TI, "sm_61"),
        (V100, "sm_70"),
        (T4, "sm_75"),
        (A100, "sm_80"),
        (RTX_4090, "sm_89"),
        (H100, "sm_90"),
        (RTX_5090, "sm_120"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_sound_machine_passes_and_is_described(env, gpu, sm):
    machine.equip(env.root, gpu)
    report = env.check().works()
    assert report.data["machine"]["driver"] == R570
    assert [(each["name"], each["sm"]) for each in report.data["machine"]["gpus"]] == [(gpu.name, sm)]


def test_machine_without_python_is_judged_alone(root):
    root.check().works()


def test_gpus_are_listed_in_bus_order(env):
    machine.equip(env.root, T4, RTX_4090, A100)
    assert [gpu["sm"] for gpu in env.check().data["machine"]["gpus"]] == ["sm_75", "sm_89", "sm_80"]


@pytest.mark.parametrize("source", ["/sys/module/nvidia/version", "/proc/driver/nvidia/version"])
@pytest.mark.parametrize("open_module", [False, True])
def test_either_file_gives_the_driver_version(env, source, open_module):
    machine.equip(env.root, driver=R550, open_module=open_module)
    env.root.remove(source)
    assert env.check().works().data["machine"]["driver"] == R550


def test_no_gpu(env):
    machine.strip(env.root)
    TORCH_2_8.install(env)
    report = env.check()
    report.fails("no-gpu", torch="cpu")
    assert report.data["machine"]["gpus"] == []
    assert report.data["machine"]["driver"] is None


def test_the_advice_to_describe_a_machine_keeps_the_target(env):
    machine.strip(env.root)
    TORCH_2_8.install(env)
    (command,) = env.check("--import", "torch").fails("no-gpu").commands
    assert "--import torch" in command
    program.check(*shlex.split(command)[2:]).works("torch")


def test_nvidia_sound_device_is_no_gpu(env):
    machine.strip(env.root)
    machine.add_pci_device(env.root, "0000:05:00.1", 0x10DE, 0x22BA, 0x040300)
    env.check().fails("no-gpu")


def test_without_proc_and_sys_the_machine_is_unknown(env):
    TORCH_2_8.install(env)
    env.root.remove("/proc", "/sys", "/dev")
    env.check().cannot_tell(torch="unknown")


def test_machine_alone_without_proc_and_sys_is_unknown(env):
    env.root.remove("/proc", "/sys", "/dev")
    env.check().cannot_tell()


def test_board_newer_than_the_data_has_no_capability(env):
    machine.equip(env.root, machine.UNHEARD_OF)
    TORCH_2_8.install(env)
    report = env.check()
    report.cannot_tell(torch="unknown")
    assert report.data["machine"]["gpus"][0]["sm"] is None


def test_module_not_loaded(env):
    machine.unload_driver(env.root)
    TORCH_2_8.install(env)
    report = env.check()
    report.fails("driver-not-loaded", torch="cpu").advises("modprobe")
    assert f"The {machine.bus(0)}" not in report.text  # a bus address is not a name
    assert report.data["machine"]["gpus"][0]["sm"] == "sm_89"


def test_driver_never_installed_is_one_finding(env):
    machine.strip(env.root)
    machine.add_pci_device(env.root, machine.bus(0), 0x10DE, RTX_4090.device, RTX_4090.kind)
    TORCH_2_8.install(env)
    env.check().fails("driver-not-loaded", torch="cpu")


@pytest.mark.parametrize("holder", ["nouveau", "vfio-pci"])
def test_another_driver_holds_the_gpu(env, holder):
    machine.unload_driver(env.root)
    machine.load_modules(env.root, holder.replace("-", "_"))
    machine.add_pci_device(env.root, machine.bus(0), 0x10DE, RTX_4090.device, RTX_4090.kind, holder)
    env.check().fails("driver-not-loaded").mentions(holder)


def test_module_not_built_for_a_new_kernel(env):
    machine.unload_driver(env.root)
    newer = KERNEL.replace("-28-", "-29-")
    env.root.write("/proc/sys/kernel/osrelease", f"{newer}\n")
    env.root.write("/proc/version", f"Linux version {newer}\n")
    env.root.write(f"/lib/modules/{newer}/modules.dep", "kernel/fs/ext4/ext4.ko:\n")
    env.check().fails("driver-not-loaded").mentions(newer).advises("dkms")


def test_secure_boot_is_named_only_when_the_module_is_absent(env):
    variable = "/sys/firmware/efi/efivars/SecureBoot-8be4df61-93ca-11d2-aa0d-00e098032b8c"
    env.root.write(variable, b"\x06\0\0\0\x01")
    env.check().works()
    machine.unload_driver(env.root)
    env.check().fails("driver-not-loaded").mentions("Secure Boot")


def test_upgrade_awaiting_a_reboot(env):
    machine.equip(env.root, driver=R550)
    driver.install(env.root, "550.144.03")
    TORCH_2_8.install(env)
    env.check().fails("driver-kernel-mismatch", torch="cpu").mentions(R550, "550.144.03").advises("reboot")


def test_upgrade_awaiting_a_reboot_shows_without_a_framework(env):
    driver.install(env.root, R580)
    env.check().fails("driver-kernel-mismatch").mentions(R570, R580)


def test_leftover_of_an_older_driver_is_harmless(env):
    env.root.write(f"{LIB}/libcuda.so.{R535}", driver.libcuda(R535))
    TORCH_2_8.install(env)
    env.check().works("torch")


def test_unreadable_driver_version_is_unknown(env):
    TORCH_2_8.install(env)
    env.root.write("/proc/driver/nvidia/version", "NVRM version:\n")
    env.root.remove("/sys/module/nvidia/version", f"{LIB}/libcuda.so*", f"{LIB}/libnvidia-*")
    env.root.put(LIB, library("libcuda.so.1", defines=("cuInit", "cuLaunchKernel")))
    report = env.check()
    report.cannot_tell(torch="unknown")
    assert report.data["machine"]["driver"] is None


@pytest.mark.parametrize(
    ("gpu", "version", "open_module", "words"),
    [
        pytest.param(RTX_5090, R550, True, ["570"], id="driver-predates-gpu"),
        pytest.param(GTX_1080_TI, "590.48.01", False, ["580"], id="branch-dropped-gpu"),
        pytest.param(RTX_5090, R570, False, ["open"], id="blackwell-needs-open-module"),
        pytest.param(V100, R570, True, ["proprietary"], id="volta-needs-proprietary-module"),
    ],
)
def test_driver_does_not_know_the_gpu(env, gpu, version, open_module, words):
    machine.equip(env.root, gpu, driver=version, open_module=open_module)
    machine.refuse_gpu(env.root, 0, gpu)
    env.check().fails("driver-too-old-for-gpu").mentions(*words).advises(*words)


@pytest.mark.parametrize(
    ("gpus", "torch", "needs"),
    [
        ([RTX_4090], TORCH_2_8, "525.60.13"),
        ([RTX_4090], TORCH_2_3_CU118, "520"),
        ([RTX_5090], TORCH_2_8, "570"),
        ([RTX_5090, RTX_4090], TORCH_2_8, "570"),
        ([T4, RTX_5090], TORCH_2_8, "570"),
    ],
)
def test_advice_names_the_highest_minimum(env, gpus, torch, needs):
    machine.equip(env.root, *gpus, driver=machine.R470)
    torch.install(env)
    fixes = [fix["summary"] for finding in env.check().data["findings"] for fix in finding["fixes"]]
    assert {fix.split()[2] for fix in fixes if fix.startswith("Install driver")} == {needs}


def test_last_branch_for_pascal_is_sound(env):
    machine.equip(env.root, GTX_1080_TI, driver=R580)
    TORCH_2_3.install(env)
    env.check().works("torch")


def test_gpu_fell_off_the_bus(env):
    machine.equip(env.root, H100, H100)
    machine.drop_off_bus(env.root, 1)
    env.check().fails("gpu-hardware-fault").mentions(machine.bus(1)).never_advises("pip", "apt")


@pytest.mark.parametrize("node", ["nvidiactl", "nvidia0", "nvidia-uvm"])
def test_device_node_missing(env, node):
    TORCH_2_8.install(env)
    env.root.remove(f"/dev/{node}")
    env.check().fails("device-inaccessible", torch="cpu").mentions(f"/dev/{node}").advises("modprobe")


def test_all_nodes_missing_is_one_finding(env):
    env.root.remove("/dev/nvidia*")
    env.check().fails("device-inaccessible").mentions("/dev/nvidiactl", "/dev/nvidia0", "/dev/nvidia-uvm")


@pytest.mark.parametrize(("mode", "status"), [(0o4755, 0), (0o755, 1)], ids=["setuid", "plain"])
def test_nvidia_modprobe_can_make_the_nodes_only_when_setuid(env, mode, status):
    TORCH_2_8.install(env)
    env.root.remove("/dev/nvidia-uvm*")
    env.root.write("/usr/bin/nvidia-modprobe", library("nvidia-modprobe", program=True), mode)
    report = env.check()
    assert (report.status, report.codes("error", "warning")) == (status, ["device-inaccessible"])


def test_nvidiactl_alone_proves_nothing(env):
    machine.strip(env.root)
    env.root.write("/dev/nvidiactl")
    env.check().fails("no-gpu")
