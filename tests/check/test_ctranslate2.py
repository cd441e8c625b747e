"""CTranslate2, which looks in no NVIDIA wheel, and whose older wheels ask for an executable stack."""

import pytest

from tests.support import fake_ctranslate2, fixes, machine, nvidia, system, toolkit
from tests.support.fake_onnxruntime import ORT_1_22
from tests.support.fake_torch import TORCH_2_8, TORCH_2_16


@pytest.fixture
def with_libraries(env):
    env.root.ldconfig(toolkit.install_runtime(env.root, nvidia.CUDA_12_8))
    toolkit.install_cudnn(env.root, nvidia.CUDNN_9_1)
    return env


def test_over_system_libraries(with_libraries):
    fake_ctranslate2.install(with_libraries, "4.5.0")
    framework = with_libraries.check().works("ctranslate2").framework("ctranslate2")
    assert (framework["version"], framework["cuda_major"]) == ("4.5.0", 12)


def test_bundled_front_is_not_cudnn(with_libraries):
    fake_ctranslate2.install(with_libraries, "4.5.0")
    with_libraries.root.remove(f"{system.LIB}/libcudnn*")
    with_libraries.check().fails("library-missing", ctranslate2="crash").mentions("libcudnn_ops.so.9")


@pytest.mark.parametrize("renamed", [True, False])
def test_a_front_without_its_parts_supplies_nobody(env, renamed):
    ORT_1_22.install(env)
    if renamed:
        fake_ctranslate2.install(env, "4.6.0")
    else:
        env.root.put(env / "other.libs", nvidia.CUDNN_9.front)
    finding = env.check("--import", "onnxruntime").fails("library-missing")
    finding.first_fix_runs("nvidia-cudnn-cu12").never_advises(".libs")


def test_from_4_6_3_cudnn_is_not_used(with_libraries):
    fake_ctranslate2.install(with_libraries, "4.6.3")
    with_libraries.root.remove(f"{system.LIB}/libcudnn*")
    with_libraries.check().works("ctranslate2")


def test_wheels_off_the_path(env):
    fake_ctranslate2.install(env, "4.5.0")
    nvidia.CUDA_12_4.install(env, "cublas")
    nvidia.CUDNN_9_1.install(env)
    finding = env.check().fails("library-not-on-path", ctranslate2="crash").mentions("libcublas.so.12")
    env.check(**fixes.apply(env.root, finding.commands)).works("ctranslate2")


def test_torch_supplies_cublas(env):
    fake_ctranslate2.install(env, "4.6.3")
    TORCH_2_8.install(env)
    env.check().warns("import-order-dependent", ctranslate2="conditional")
    env.check("--import", "torch,ctranslate2").works("torch", "ctranslate2")


def test_cuda_13_torch_cannot_supply_it(env):
    machine.equip(env.root, driver=machine.R580)
    fake_ctranslate2.install(env, "4.6.3")
    TORCH_2_16.install(env)
    finding = env.check().fails("library-major-mismatch", torch="gpu", ctranslate2="crash")
    finding.mentions("libcublas.so.12", "libcublas.so.13").advises("nvidia-cublas-cu12")


def test_executable_stack_on_glibc_2_41(with_libraries):
    fake_ctranslate2.install(with_libraries, "4.5.0")
    system.install_glibc(with_libraries.root, "2.41")
    finding = with_libraries.check().fails("executable-stack", ctranslate2="crash")
    finding.mentions("libctranslate2-bc15bf3f.so.4.5.0", "2.41").advises("execstack")


@pytest.mark.parametrize(("glibc", "version"), [("2.40", "4.5.0"), ("2.41", "4.6.3")])
def test_executable_stack_needs_both_causes(with_libraries, glibc, version):
    fake_ctranslate2.install(with_libraries, version)
    system.install_glibc(with_libraries.root, glibc)
    with_libraries.check().works("ctranslate2")


def test_tunable_allows_the_executable_stack(with_libraries):
    fake_ctranslate2.install(with_libraries, "4.5.0")
    system.install_glibc(with_libraries.root, "2.41")
    assert with_libraries.check(GLIBC_TUNABLES="glibc.rtld.execstack=2").status == 0
