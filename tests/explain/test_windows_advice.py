"""A log from Windows gets no advice that holds only on Linux."""

import json
import re

import pytest

from tests.explain.asking import pipe
from tests.explain.test_catalogue import PATTERNS

_TRACEBACK = '  File "C:\\app\\Lib\\site-packages\\app\\main.py", line 1, in run\n'
_LINUX = re.compile(
    r"(?i)sudo|dmesg|\bapt\b|ldconfig|\bLD_|glibc|libstdc|/dev/|/usr/|/etc/|\.so\b|modprobe|systemctl|dkms"
    r"|initramfs|kernel (log|module)|\bgcc|g\+\+|cuda-gdb|\bgrep\b|\"export |&&|\.sh\b|SELinux|\.run driver"
)
_ONLY_LINUX_PRINTS = re.compile(
    r"^(kernel|containers?|kubernetes|wsl)-|\.so\b|/usr/|/dev/|/proc/|modprobe|(?i:dkms)|nouveau|NVRM|gcc|g\+\+"
    r"|GLIBC|kernel module"
)
_ONLY_LINUX_HAS = re.compile(r"container-|wsl-|fabric-|compat-|driver-stub|executable-stack|.*-symlink-")
_POSSIBLE = [
    name
    for name, pattern in PATTERNS.items()
    if pattern.get("role") != "fact"
    and not _ONLY_LINUX_PRINTS.search(f"{name} {pattern['log']}")
    and not {"container", "wsl"} & set(pattern.get("when", "").split())
]


def _advice(finding):
    return json.dumps([finding["fixes"], finding["will_not_help"], finding["next"]])


@pytest.mark.parametrize("name", _POSSIBLE)
def test_every_message_that_windows_can_print(name):
    for finding in pipe(_TRACEBACK + PATTERNS[name]["log"]).data["findings"]:
        assert finding["severity"] != "error" or finding["fixes"]
        assert _ONLY_LINUX_HAS.match(finding["code"]) or not _LINUX.search(_advice(finding)), _advice(finding)
        assert _ONLY_LINUX_HAS.match(finding["code"]) or "kernel module" not in finding["message"]


@pytest.mark.parametrize("name", [name for name in _POSSIBLE if name.startswith("windows-")])
def test_windows_own_messages_need_no_other_sign(name):
    for finding in pipe(PATTERNS[name]["log"]).data["findings"]:
        assert not _LINUX.search(_advice(finding)), _advice(finding)


def test_error_1114_is_about_the_visual_cxx_runtime():
    assert "Visual C++" in _advice(pipe("import torch\nOSError: [WinError 1114]").first)


@pytest.mark.parametrize(
    "log",
    [
        "RuntimeError: CUDA error: unknown error",
        "C:\\Users\\me> ssh box\nmodprobe: FATAL: Module nvidia not found in directory /lib/modules/6.8.0",
        "C:\\Users\\me> wsl\n/mnt/c/app$ python a.py\nRuntimeError: CUDA error: unknown error",
    ],
)
def test_linux_keeps_its_advice(log):
    assert "sudo" in _advice(pipe(log).first)


_FRAGMENTED = (
    "RuntimeError: CUDA out of memory. Tried to allocate 512.00 MiB. GPU 0 has a total capacity of 8.00 GiB "
    "of which 0 bytes is free. Of the allocated memory 4.10 GiB is allocated by PyTorch, and 3.05 GiB is "
    "reserved by PyTorch but unallocated.\n"
)
_LINUX_TRACEBACK = '  File "/srv/env/lib/python3.11/site-packages/torch/x.py", line 1, in run\n'


@pytest.mark.parametrize(
    ("sign", "system", "start"),
    [
        ("", "windows", "$env:PYTORCH_CUDA_ALLOC_CONF = 'max_split"),
        ("", "wsl", "export"),
        ("", "linux", "export"),
        (_TRACEBACK, "linux", "$env:"),
        (_TRACEBACK, "wsl", "$env:"),
        (_LINUX_TRACEBACK, "windows", "export"),
    ],
)
def test_os_settles_only_a_log_that_shows_no_platform(sign, system, start):
    (fix,) = pipe(sign + _FRAGMENTED, "--log-only", "--os", system).first["fixes"]
    assert fix["commands"][0].startswith(start)


@pytest.mark.parametrize(
    "log",
    [
        "'nvidia-smi' is not recognized as an internal or external command,\noperable program or batch file.",
        "nvidia-smi : The term 'nvidia-smi' is not recognized as the name of a cmdlet, function, script file",
        "nvidia-smi.exe: The term 'nvidia-smi.exe' is not recognized as a name of a cmdlet, function",
        "'nvidia-smi' 不是内部或外部命令，也不是可运行的程序\n或批处理文件。".encode("gbk"),
        "nvidia-smi : 无法将“nvidia-smi”项识别为 cmdlet、函数、脚本文件或可运行程序的名称。",
    ],
)
def test_windows_has_no_nvidia_smi(log):
    answer = pipe(log)
    answer.names("driver-not-loaded")
    assert "Device Manager" in _advice(answer.first)
    assert not _LINUX.search(_advice(answer.first))


_REQUIRE = (
    "Failed to create CUDAExecutionProvider. Require cuDNN 9.* and CUDA 12.*, and the latest MSVC runtime.\n"
)
_ERROR_126 = PATTERNS["onnxruntime-error-126"]["log"] + "\n\n"


@pytest.mark.parametrize(
    ("log", "words"),
    [
        (_ERROR_126 + _REQUIRE, "CUDA 12 and cuDNN 9"),
        (_REQUIRE, "CUDA 12 and cuDNN 9"),
        (_ERROR_126, "CUDA and cuDNN"),
    ],
)
def test_onnxruntimes_provider_does_not_load(log, words):
    (fix,) = pipe(log).first["fixes"]
    assert words in fix["summary"]
    assert "on PATH" in fix["summary"]
    assert not re.search("image|file's name", fix["summary"])
