"""Short forms of messages, what a sound environment rules out, and where explain sends the reader next."""

import json
from dataclasses import replace

import pytest

from tests.explain.asking import ask, pipe
from tests.explain.test_catalogue import PATTERNS
from tests.explain.test_questions import STATUSES, TOPICS
from tests.support import machine, program, toolkit
from tests.support.fake_onnxruntime import ORT_1_22
from tests.support.fake_torch import TORCH_2_8
from tests.support.nvidia import CUDA_12_8, CUDNN_9

SEGFAULT = "Segmentation fault (core dumped)\n"
CUBLAS = "RuntimeError: CUDA error: CUBLAS_STATUS_NOT_INITIALIZED when calling `cublasCreate(handle)`\n"


def inside(env, log):
    return pipe(log, "--root", str(env.root.folder), "--in", env.prefix)


def evidence(answer):
    return "\n".join(answer.first["evidence"])


@pytest.mark.parametrize(
    ("text", "code"),
    [
        ("cudnn64_8.dll not found", "library-missing"),
        ("ImportError: libcudart.so.11.0", "library-missing"),
        ("libcuda.so not found", "driver-symlink-missing"),
        ("failed to load library libonnxruntime_providers_cuda.so", "library-missing"),
        ("cublas error 0x00000003", "out-of-memory"),
    ],
)
def test_a_message_as_people_retell_it(text, code):
    ask(text, "--log-only").names(code)


@pytest.mark.parametrize("text", ["curl.dll not found", "libnvme.so.1 not found", "ImportError: libcue.so.2"])
def test_a_library_that_only_begins_like_nvidias(text):
    pipe(f"{text}\n").only_notes("could-not-tell", 3)


@pytest.mark.parametrize(
    ("capability", "level", "runtime", "code"),
    [("8.6", "11.4", "12.0", "driver-too-old"), ("12.0", "12.8", "11.8", "gpu-arch-unsupported")],
)
def test_the_line_that_shows_the_cause_is_not_called_harmless(capability, level, runtime, code):
    answer = pipe(
        f"Please NOTE: device: 0, GPU Compute Capability: {capability}, "
        f"Driver API Version: {level}, Runtime API Version: {runtime}\n"
    )
    assert [finding["code"] for finding in answer.data["findings"]] == [code]


def test_a_cudnn_dll_gets_advice_for_windows():
    (fix,) = ask("cudnn64_8.dll not found", "--log-only").first["fixes"]
    assert all(
        word in fix["summary"] for word in ("on PATH", "nvidia-cudnn-cu11==8.*", "nvidia-cudnn-cu12==8.*")
    )


def test_a_number_without_its_library_is_decoded_for_each():
    answer = ask("ErrorCode: 0x00000001", "--log-only")
    answer.only_notes("could-not-tell", 3)
    assert "cudaErrorInvalidValue, CUBLAS_STATUS_NOT_INITIALIZED" in evidence(answer)


@pytest.mark.parametrize(
    ("requirement", "listed", "words"),
    [
        ("onnxruntime-gpu-cu12==1.17.0", "none", ["The name", "plan onnxruntime-gpu==1.17.0 cuda==12"]),
        ("torch==2.3.0+cu121", "2.2.0, 2.3.0", ["The index", "download.pytorch.org/whl/cu121"]),
        ("torch==2.3.0+cu121", "2.5.0+cu121", ["the Python is", "3.8-3.12"]),
        ("onnxruntime-gpu==1.15.0", "1.17.0, 1.17.1", ["the Python is", "3.8-3.11"]),
        ("torch==2.3.1", "2.7.0+cu128, 2.7.1+cu128", ["The index", "only builds for a CUDA release"]),
        ("torch==2.3.0+cu121", "2.3.0, 2.3.0+cu118", ["The index", "whl/cu121"]),
        ("paddlepaddle-gpu==2.4.2.post112", "1.8.5.post107, 2.4.2", ["The index", "avx/stable.html"]),
        ("paddlepaddle-gpu==2.4.2.post112", "2.5.2, 2.5.2.post112", ["the Python is", "3.6-3.10"]),
        ("onnxruntime-gpu", "none", ["the platform", "macOS"]),
        ("torch==9.9", "2.3.0", ["this Python, platform and index"]),
    ],
)
def test_why_pip_found_no_wheel(requirement, listed, words):
    answer = pipe(
        "ERROR: Could not find a version that satisfies the requirement "
        f"{requirement} (from versions: {listed})\n"
    )
    answer.names("no-matching-wheel")
    said = answer.first["message"] + json.dumps(answer.first["fixes"])
    assert [word for word in words if word not in said] == []


def test_nodes_left_on_the_cpu_are_counted():
    line = "[V:onnxruntime:] Node(s) placed on [{}ExecutionProvider]. Number of nodes: {}\n"
    answer = pipe(line.format("CPU", 31) + line.format("CUDA", 131))
    answer.only_notes("harmless-message", 0)
    assert "31 nodes on the CPU" in answer.first["message"]


def test_paddles_facts_are_pulled_out():
    answer = pipe(
        "Please NOTE: device: 1, GPU Compute Capability: 8.6, "
        "Driver API Version: 11.4, Runtime API Version: 11.2\n"
    )
    (note,) = answer.data["findings"]
    assert note["args"] == {"device": "1", "capability": "8.6", "level": "11.4", "runtime": "11.2"}


@pytest.mark.parametrize(
    ("package", "switch", "tracker"),
    [
        ("paddle", "GLOG_v=3", "PaddlePaddle/Paddle"),
        ("onnxruntime", "log_severity_level", "microsoft/onnxruntime"),
    ],
)
def test_an_unknown_failure_gets_its_frameworks_switch_and_tracker(package, switch, tracker):
    answer = pipe(
        "Traceback (most recent call last):\n"
        f'  File "/e/lib/python3.11/site-packages/{package}/x.py", line 3, in run\nRuntimeError: odd\n'
    )
    assert switch in answer.first["next"]["summary"]
    assert f"github.com/{tracker}/issues" in answer.first["next"]["afterwards"]
    assert switch.encode() in program.run("explain", package).stdout


def test_a_finding_names_its_primary_source():
    address = "https://docs.nvidia.com/deploy/cuda-compatibility/forward-compatibility.html"
    assert ask("804", "--log-only").first["reference"] == address
    for arguments in (["compat-library-conflict"], ["804", "-v"], ["804", "--format", "markdown"]):
        assert address in program.run("explain", *arguments, "--log-only").stdout.decode()


def test_a_sound_environment_is_cleared_of_a_segfault(env):
    TORCH_2_8.install(env)
    answer = inside(env, SEGFAULT)
    answer.only_notes("could-not-tell", 3)
    assert "not implicated" in evidence(answer)
    assert "cuda-gdb is not installed" in evidence(answer)


@pytest.mark.parametrize("flaw", ["no framework", "a condition", "an unknown GPU"])
def test_an_environment_in_doubt_is_not_cleared(env, flaw):
    if flaw != "no framework":
        TORCH_2_8.install(env)
    if flaw == "a condition":
        ORT_1_22.install(env)
    if flaw == "an unknown GPU":
        machine.equip(env.root, machine.UNHEARD_OF)
    assert "not implicated" not in evidence(inside(env, SEGFAULT))


def test_the_machines_facts_narrow_a_cublas_failure(env):
    TORCH_2_8.install(env)
    assert "driver-too-old" in pipe(CUBLAS).first["alternatives"]
    answer = inside(env, CUBLAS)
    answer.names("out-of-memory", "Ruled out", "library-shadowed, driver-too-old")
    assert answer.first["alternatives"] == ["program-error"]


def test_a_programs_error_says_where_the_debugger_is(env):
    TORCH_2_8.install(env)
    env.root.write(toolkit.install(env.root, CUDA_12_8) + "/bin/cuda-gdb", mode=0o755)
    inside(env, "CUDNN_STATUS_BAD_PARAM\n").names("program-error", "cuda-gdb is installed")


def test_no_debugger_is_sought_for_an_error_that_needs_none(env):
    TORCH_2_8.install(env)
    assert "cuda-gdb" not in evidence(inside(env, PATTERNS["torch-matrix-shapes"]["log"]))


def test_every_narrower_topic_exists():
    assert {row["topic"] for row in [*PATTERNS.values(), *STATUSES] if row.get("topic")} <= set(TOPICS)


@pytest.mark.parametrize(
    ("log", "system", "words"),
    [
        ("CUDA error: the launch timed out and was terminated", "windows", "TdrDelay under HKLM\\SYSTEM"),
        ("CUDA error: the launch timed out and was terminated", "linux", "drives no display"),
        ("RuntimeError: Distributed package doesn't have NCCL built in", "windows", "init_process_group"),
        ("CUDA error: initialization error", "linux", "spawn"),
        ("CUDA error: too many resources requested for launch", "linux", "smaller blocks"),
        ("CUDA error: operation not permitted when stream is capturing", "linux", "CUDA graphs"),
        ("NVRM: Xid (PCI:0000:3b:00): 68, pid=1", "linux", "other input"),
        (PATTERNS["torch-nccl-duplicate-gpu"]["log"], "linux", "NCCL_DEBUG"),
        (PATTERNS["torch-to-numpy"]["log"], "linux", "traceback"),
    ],
)
def test_a_programs_error_gets_advice_for_its_own_kind(log, system, words):
    answer = pipe(log, "--log-only", "--os", system)
    answer.names("program-error")
    advice = answer.first["fixes"][0]["summary"] + answer.first["next"]["summary"]
    assert words in advice
    assert not [word for word in ("shapes", "CUDA_LAUNCH_BLOCKING", "compute-sanitizer") if word in advice]


def test_an_error_string_that_begins_with_another():
    pipe("CUDA error: operation not permitted when stream is capturing").names("program-error", "(900)")
    pipe("CUDA error: operation not permitted").names("program-error", "(800)")


def test_a_fault_inside_a_kernel_is_sent_to_the_sanitizer():
    answer = pipe("CUDA error: an illegal memory access was encountered")
    assert "compute-sanitizer" in answer.first["next"]["summary"]


def test_an_unknown_failure_shows_the_machines_hardware_fault(root):
    machine.drop_off_bus(root, 0)
    answer = pipe("ErrorCode: 0x00000001\n", "--root", str(root.folder))
    assert "reported a hardware fault" in evidence(answer)


@pytest.mark.parametrize(("version", "outcome"), [("1.21.0", "crash"), ("1.22.0", "cpu")])
def test_the_onnxruntime_that_dies_without_a_driver(env, version, outcome):
    replace(ORT_1_22, version=version).install(env)
    machine.enter_container(env.root, "docker", with_gpus=False)
    assert env.check().outcomes == {"onnxruntime": "cpu"}  # its provider does not load at all
    env.root.ldconfig(toolkit.install_runtime(env.root, CUDA_12_8))
    toolkit.install_cudnn(env.root, CUDNN_9)
    assert env.check().outcomes == {"onnxruntime": outcome}
    assert inside(env, SEGFAULT).errors == ["container-gpu-not-passed"] * (outcome == "crash")
