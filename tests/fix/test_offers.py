"""Which fixes are offered, on fake machines, and what `fix` will not do."""

import json

import pytest

from tests.support import fake_onnxruntime, fixes, machine, nvidia, program, python, system, toolkit
from tests.support.fake_onnxruntime import ORT_1_18, ORT_1_20, ORT_1_22, ORT_1_32
from tests.support.fake_paddle import PADDLE_2
from tests.support.fake_torch import TORCH_2_3, TORCH_2_8, TORCH_2_16
from tests.undo import trees


def fix(env, *arguments):
    done = program.run("fix", env.prefix, "--root", str(env.root.folder), "--json", *arguments)
    return done.returncode, json.loads(done.stdout)


def fixes_of(report):
    return [
        each
        for finding in report.data["findings"]
        if finding["severity"] == "error"
        for each in finding["fixes"]
    ]


@pytest.fixture
def cosyvoice(env):
    machine.equip(env.root, driver=machine.R535)
    TORCH_2_3.install(env)
    ORT_1_18.install(env)
    return env


def test_fix_and_check_show_the_same_steps(cosyvoice):
    status, report = fix(cosyvoice)
    first = fixes_of(cosyvoice.check())[0]
    assert (status, first["checked"]) == (1, True)
    assert [step["command"] for step in report["repair"]["fixes"][0]["steps"] if step["command"]] == [
        line for line in first["commands"] if not line.startswith("export")
    ]


def test_a_vendors_index_gets_an_alternative_from_the_default_one(cosyvoice):
    vendor, default = fixes_of(cosyvoice.check())[:2]
    assert "--index-url" in vendor["commands"][0]
    assert (default["checked"], "--index-url" in " ".join(default["commands"])) == (True, False)
    assert fixes_of(cosyvoice.check("--no-vendor-index"))[0]["commands"] == default["commands"]


def test_no_fix_takes_the_cudnn_of_a_framework_that_works(env):
    TORCH_2_3.install(env)
    ORT_1_20.install(env)
    for each in fixes_of(env.check()):
        commands = " ".join(each["commands"])
        assert "nvidia-cudnn" not in commands or "torch==" in commands


def test_a_change_of_build_brings_its_libraries(env):
    machine.equip(env.root, machine.T4, driver=machine.R470)
    ORT_1_22.install(env)
    nvidia.CUDA_12_8.install(env)
    nvidia.CUDNN_9.install(env)
    finding = env.check("--no-vendor-index").finding("driver-too-old")
    finding.first_fix_runs(
        "uninstall -y nvidia-cudnn-cu12", "nvidia-cublas-cu11", "nvidia-cudnn-cu11==8.", "numpy<2"
    )
    assert finding.data["fixes"][0]["checked"]


@pytest.mark.parametrize("fault", ["driver-too-old", "cpu-build-installed"])
def test_a_change_of_build_says_how_its_libraries_are_found(env, fault):
    machine.equip(env.root, machine.T4, driver=machine.R535)
    if fault == "driver-too-old":
        ORT_1_32.install(env)
        toolkit.install_cudnn(env.root, nvidia.CUDNN_9_FOR_13)
        env.root.ldconfig(toolkit.install_runtime(env.root, nvidia.CUDNN_9_FOR_13.cuda))
    else:
        fake_onnxruntime.install_cpu_build(env, "1.22.0")
    first = env.check("--no-vendor-index").finding(fault).data["fixes"][0]
    assert first["checked"]
    assert "preload_dlls()" in first["afterwards"]
    variables = fixes.apply(env.root, first["commands"][-1:])
    folders = variables["LD_LIBRARY_PATH"].split(":")
    assert {env / nvidia.CUDA_12_8.folder(name) for name in ("cublas", "cudart", "cudnn")} <= set(folders)


def test_a_fix_that_counts_on_torch_says_so(env):
    TORCH_2_8.install(env)
    fake_onnxruntime.install_cpu_build(env, "1.22.0")
    first = env.check("--no-vendor-index").finding("cpu-build-installed").data["fixes"][0]
    assert "import torch before onnxruntime" in first["afterwards"]


def test_a_venv_without_pip_is_told_what_to_do_without_uv(env):
    fake_onnxruntime.install_cpu_build(env, "1.22.0")
    assert "ensurepip" not in env.check().text
    env.root.remove(env / "pip*")
    first = fixes_of(env.check())[0]
    assert first["commands"][0].startswith("uv pip")
    assert f"{env.python} -m ensurepip" in first["afterwards"]


def test_two_frameworks_move_together(env):
    TORCH_2_16.install(env)
    ORT_1_32.install(env)
    finding = env.check("--no-vendor-index").finding("driver-too-old")
    finding.first_fix_runs("torch==", "onnxruntime-gpu==")
    assert finding.data["fixes"][0]["checked"]


def test_the_least_change_comes_first(env):
    TORCH_2_8.install(env)
    old = env.root.put("/opt/old", nvidia.CUDA_12_1["cudart"])
    assert env.check(LD_PRELOAD=f"{old}/libcudart.so.12").finding("library-shadowed").commands == [
        "unset LD_PRELOAD"
    ]


def test_a_false_link_is_removed_and_never_made(env):
    ORT_1_22.install(env)
    nvidia.CUDA_12_8.install(env)
    nvidia.CUDNN_8.install(env)
    env.root.link(env / "nvidia/cudnn/lib/libcudnn.so.9", "libcudnn.so.8")
    path = ":".join(env / nvidia.CUDA_12_8.folder(name) for name in [*nvidia.CUDA_12_8.names, "cudnn"])
    env.check(LD_LIBRARY_PATH=path).finding("library-major-mismatch").advises(
        "rm ", "nvidia-cudnn-cu12"
    ).never_advises("ln -s")


def test_paddle_gets_its_names_inside_the_environment(env):
    PADDLE_2.install(env)
    nvidia.CUDA_11_8.install(env)
    nvidia.CUDNN_8_FOR_11.install(env)
    before = trees.state(env.root.folder)
    assert fix(env, "--apply", "--yes")[0] == 0
    assert env.check().outcomes == {"paddle": "gpu"}
    changed = {path for path, facts in trees.state(env.root.folder).items() if before.get(path) != facts}
    assert all(f"/{path}".startswith(env.prefix) for path in changed)
    assert fix(env, "--undo")[0] == 0
    assert trees.state(env.root.folder) == before


def test_steps_for_root_are_only_shown(env):
    TORCH_2_8.install(env)
    env.root.remove(f"{system.LIB}/libcuda.so*", f"{system.LIB}/*/*/libcuda.so*")
    env.root.ldconfig()
    before = trees.state(env.root.folder)
    status, report = fix(env, "--apply", "--yes")
    assert (status, report["repair"]["fixes"], trees.state(env.root.folder)) == (1, [], before)
    assert report["findings"][0]["fixes"][0]["commands"][0].startswith("sudo ")


@pytest.mark.parametrize("kind", ["system", "conda base"])
def test_the_systems_python_is_never_changed(root, kind):
    env = python.system_python(root) if kind == "system" else python.conda(root, "/opt/conda")
    root.mkdir("/opt/conda/condabin")
    ORT_1_22.install(env)
    toolkit.install_runtime(root, nvidia.CUDA_12_8)
    nvidia.CUDNN_9.install(env)
    before = trees.state(root.folder)
    _, report = fix(env, "--apply", "--yes")
    assert (report["repair"]["state"], trees.state(root.folder)) == ("shown", before)
    assert "gpuvet run" in report["repair"]["remarks"][0]


def test_no_installer_runs_under_a_root(env):
    fake_onnxruntime.install_cpu_build(env, "1.22.0")
    status, report = fix(env, "--apply", "--yes")
    assert status == 2
    assert "--root" in report["error"]


@pytest.mark.parametrize("form", ["text", "markdown", "html", "junit"])
def test_every_format_shows_the_steps_in_chinese(cosyvoice, form):
    done = program.run(
        "fix", cosyvoice.prefix, "--root", str(cosyvoice.root.folder), "--format", form, "--lang", "zh"
    )
    assert done.returncode == 1
    assert "onnxruntime-gpu==1.18.0" in done.stdout.decode()
    assert "模拟验证" in done.stdout.decode() or form == "junit"


def test_a_framework_that_is_not_imported_is_not_harmed(env):
    TORCH_2_3.install(env)
    ORT_1_20.install(env)
    for each in fixes_of(env.check("--import", "onnxruntime", "--no-vendor-index")):
        commands = " ".join(each["commands"])
        assert "nvidia-cudnn" not in commands or "torch==" in commands


def test_a_change_of_torch_names_the_extensions_that_it_strands(env):
    TORCH_2_3.install(env)
    TORCH_2_3.install_flash_attention(env)
    first = fixes_of(env.check("--driver", "575", "--gpu", "sm_120"))[0]
    assert (first["checked"], "flash_attn" in first["caveat"]) == (False, True)


def test_a_working_torch_with_an_extension_is_never_changed(env):
    TORCH_2_3.install(env)
    TORCH_2_3.install_flash_attention(env)
    ORT_1_22.install(env)
    for each in fixes_of(env.check()):
        assert not [line for line in each["commands"] if "torch==" in line and "torch==2.3.1" not in line]


def test_a_package_that_pins_the_framework_is_named(env):
    TORCH_2_8.install(env)
    env.install("vllm", "0.10.2", {}, ["torch==2.8.0"])
    assert "vllm (torch==2.8.0)" in fixes_of(env.check("--driver", "470", "--gpu", "T4"))[0]["caveat"]


def test_numpy_is_not_held_back_against_another_framework(env):
    ORT_1_18.install(env)
    toolkit.install_cudnn(env.root, nvidia.CUDNN_8_FOR_11)
    env.root.ldconfig(toolkit.install_runtime(env.root, nvidia.CUDA_11_8))
    env.install_numpy("2.2.0")
    env.check().finding("numpy-abi-mismatch").first_fix_runs("numpy<2")
    env.install("jax", "0.8.0", {}, ["numpy>=2.0"])
    env.check().finding("numpy-abi-mismatch").never_advises("numpy<2").first_fix_runs("onnxruntime-gpu==1.19")


def test_a_package_outside_the_environment_is_left_to_the_user(root):
    env = python.conda(root)
    fake_onnxruntime.install_cpu_build(env.at("/home/user/.local/lib/python3.11/site-packages"), "1.22.0")
    status, report = fix(env, "--env", "HOME=/home/user")
    assert (status, report["repair"]["fixes"]) == (1, [])


def test_no_hook_for_a_python_without_ctypes(env):
    ORT_1_22.install(env)
    nvidia.CUDA_12_8.install(env)
    nvidia.CUDNN_9.install(env)
    assert fix(env)[1]["repair"]["fixes"]
    env.root.write("/usr/lib/python3.11/lib-dynload/_struct.cpython-311.so")
    assert not fix(env)[1]["repair"]["fixes"]
