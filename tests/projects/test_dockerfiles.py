"""What reaches a Dockerfile's last stage, and whether the host starts it."""

import pytest

from tests.projects.asking import (
    CUDNN_IMAGE,
    RTX_4090_535,
    RTX_5090_580,
    T4_470,
    TORCH_IMAGE,
    TORCH_INDEX,
    check,
    place,
    versions,
)

PIP = "RUN apt-get update && apt-get install -y python3-pip"
PLAIN_IMAGE = "nvidia/cuda:12.4.1-runtime-ubuntu22.04"
ORT = "RUN pip3 install onnxruntime-gpu==1.22.0"


def built(folder, *lines, files=None, options=(), **machine):
    return check(folder, {"Dockerfile": "\n".join(lines) + "\n", **(files or {})}, *options, **machine)


def test_the_image_supplies_the_libraries(tmp_path):
    built(tmp_path, f"FROM {CUDNN_IMAGE}", PIP, ORT).works("onnxruntime")


def test_an_image_without_cudnn_is_told_the_one_with_it(tmp_path):
    report = built(tmp_path, f"FROM {PLAIN_IMAGE}", PIP, ORT)
    report.fails("library-missing", onnxruntime="cpu").mentions("libcudnn.so.9").advises(CUDNN_IMAGE)
    assert place(report, "library-missing") == "Dockerfile:3"


def test_apt_supplies_cudnn(tmp_path):
    built(tmp_path, f"FROM {PLAIN_IMAGE}", f"{PIP} libcudnn9-cuda-12", ORT).works("onnxruntime")


def test_the_steps_of_a_fix_pass_when_they_are_added(tmp_path):
    lines = ["FROM python:3.11-slim", "RUN pip install ctranslate2==4.6.3"]
    steps = built(tmp_path, *lines).fails("library-missing").commands
    built(tmp_path, *lines, *steps).works("ctranslate2")


@pytest.mark.parametrize(
    "image", [TORCH_IMAGE, "nvcr.io/nvidia/pytorch:24.08-py3", f"docker.io/{TORCH_IMAGE}"]
)
def test_a_base_image_brings_its_framework(tmp_path, image):
    built(tmp_path, f"FROM {image}", "RUN pip install flask").works("torch")


def test_a_host_refuses_an_image_newer_than_its_driver(tmp_path):
    report = built(tmp_path, "FROM nvidia/cuda:12.8.1-runtime-ubuntu24.04", on=RTX_4090_535)
    report.fails("container-requirement-unmet")
    assert place(report, "container-requirement-unmet") == "Dockerfile:1"


def test_a_data_centre_gpu_runs_a_newer_cuda_through_the_compat_library(tmp_path):
    built(tmp_path, f"FROM {CUDNN_IMAGE}", PIP, ORT, on=T4_470).works("onnxruntime")


def test_the_compat_library_on_a_geforce_is_a_risk_where_the_host_has_the_same_major(tmp_path):
    lines = [f"FROM {CUDNN_IMAGE}", PIP, ORT]
    built(tmp_path, *lines, on=RTX_4090_535).warns("compat-library-conflict", onnxruntime="gpu")
    older = ("--driver", "470.256.02", "--gpu", "RTX 3090")
    assert built(tmp_path, *lines, on=older).status == 1


def test_the_compat_library_on_the_path_fails_a_geforce(tmp_path):
    lines = [f"FROM {CUDNN_IMAGE}", PIP, ORT, "ENV LD_LIBRARY_PATH=/usr/local/cuda/compat:$LD_LIBRARY_PATH"]
    built(tmp_path, *lines, on=RTX_4090_535).fails("compat-library-conflict")


@pytest.mark.parametrize(
    ("value", "status"), [("utility", 1), ("video", 0), ("compute,utility", 0), ("all", 0)]
)
def test_the_capabilities_that_bring_the_driver(tmp_path, value, status):
    assert built(tmp_path, f"FROM {TORCH_IMAGE}", f"ENV NVIDIA_DRIVER_CAPABILITIES={value}").status == status


def test_a_variable_that_hides_the_gpu_is_found_at_its_line(tmp_path):
    report = built(tmp_path, f"FROM {TORCH_IMAGE}", "WORKDIR /app", "ENV CUDA_VISIBLE_DEVICES -1")
    assert place(report, "device-hidden") == "Dockerfile:3"


def test_arguments_choose_the_stage_and_the_build(tmp_path):
    lines = [
        "ARG DEVICE=cpu",
        "FROM python:3.11 AS run-cpu",
        f"RUN pip install torch==2.5.1 --index-url {TORCH_INDEX}/cpu",
        "FROM python:3.11 AS run-cuda",
        "ARG CUDA",
        f"RUN pip install torch==2.5.1 --index-url {TORCH_INDEX}/${{CUDA:-cu124}}",
        "FROM run-${DEVICE}",
    ]
    built(tmp_path, *lines).fails("cpu-build-installed")
    assert versions(built(tmp_path, *lines, options=["--build-arg", "DEVICE=cuda"])) == {
        "torch": "2.5.1+cu124"
    }
    chosen = built(tmp_path, *lines, options=["--stage", "run-cuda", "--build-arg", "CUDA=cu118"])
    assert versions(chosen) == {"torch": "2.5.1+cu118"}
    built(tmp_path, *lines, options=["--stage", "tpu"]).is_refused("tpu", "run-cuda")


def test_only_what_is_copied_reaches_the_last_stage(tmp_path):
    builder = [f"FROM {CUDNN_IMAGE} AS builder", PIP, "RUN python3 -m venv /opt/venv"]
    builder += ["ENV PATH=/opt/venv/bin:$PATH", "RUN pip install onnxruntime-gpu==1.22.0"]
    copy = "COPY --from=builder /opt/venv /opt/venv"
    built(tmp_path, *builder, f"FROM {CUDNN_IMAGE}", copy).works("onnxruntime")
    built(tmp_path, *builder, "FROM ubuntu:22.04", copy).fails("library-missing")


def test_a_copied_list_is_followed_to_its_own_line(tmp_path):
    lines = [
        "FROM python:3.11",
        "WORKDIR /app",
        "COPY deps/ ./d/",
        "RUN cd d && python -m pip install -r gpu.txt",
    ]
    report = built(tmp_path, *lines, files={"deps/gpu.txt": "flask\ntorch==2.3.1\n"}, on=RTX_5090_580)
    assert place(report, "gpu-arch-unsupported") == "deps/gpu.txt:2"


def test_the_context_is_the_folder_that_has_what_is_copied(tmp_path):
    files = {
        "server/docker/Dockerfile": "FROM python:3.11\nCOPY server/gpu.txt /\nRUN pip install -r /gpu.txt\n",
        "server/pyproject.toml": "[project]\nname = 'server'\n",
        "server/gpu.txt": "torch==2.5.1\n",
    }
    check(tmp_path, files).works("torch")


def test_uv_syncs_a_mounted_project_with_its_extra(tmp_path):
    project = "[project]\nname = 'a'\n[project.optional-dependencies]\ngpu = ['torch==2.5.1']"
    run = "RUN --mount=type=bind,source=pyproject.toml,target=pyproject.toml uv sync --extra gpu"
    built(tmp_path, "FROM python:3.11", "WORKDIR /a", run, files={"pyproject.toml": project}).works("torch")


def test_removing_only_the_cpu_package_leaves_a_broken_folder(tmp_path):
    lines = [f"FROM {CUDNN_IMAGE}", PIP, f"{ORT} onnxruntime", "RUN pip3 uninstall -y onnxruntime"]
    built(tmp_path, *lines).fails("package-conflict", onnxruntime="crash")
    built(tmp_path, *lines[:3], f"{lines[3]} onnxruntime-gpu", ORT).works("onnxruntime")


def test_a_package_that_compiles_needs_nvcc_in_the_stage_that_installs_it(tmp_path):
    install = "RUN pip install flash-attn --no-build-isolation"
    built(tmp_path, f"FROM {TORCH_IMAGE}", install).fails("nvcc-missing").advises("devel")
    built(tmp_path, f"FROM {TORCH_IMAGE.replace('runtime', 'devel')}", install).works("torch")
    built(tmp_path, f"FROM {TORCH_IMAGE}", "ENV FLASH_ATTENTION_SKIP_CUDA_BUILD=TRUE", install).works("torch")


def test_the_script_that_is_started_gives_the_order_of_imports(tmp_path):
    lines = ["FROM python:3.11", "RUN pip install torch==2.4.1 onnxruntime-gpu==1.19.2", "COPY a.py ."]
    lines.append('CMD ["python", "a.py"]')
    built(tmp_path, *lines, files={"a.py": "import torch\nimport onnxruntime\n"}).works(
        "torch", "onnxruntime"
    )
    built(tmp_path, *lines, files={"a.py": "import onnxruntime\n"}).fails("library-not-on-path")


@pytest.mark.parametrize(
    "step",
    [
        "RUN ./setup.sh",
        "RUN git clone https://example.com/a.git && pip install -r a/requirements.txt",
        "RUN python install.py --cuda",
        "RUN curl https://example.com/get | bash",
        "RUN pip install $(cat extra.txt)",
    ],
)
def test_a_step_that_cannot_be_followed_is_no_pass(tmp_path, step):
    report = built(tmp_path, f"FROM {TORCH_IMAGE}", step)
    report.cannot_tell(torch="unknown")
    assert place(report, "could-not-tell") == "Dockerfile:2"


def test_an_unknown_base_may_hold_the_libraries_but_cannot_add_gpu_code(tmp_path):
    base = "FROM registry.example/base:7"
    assert built(tmp_path, base, ORT).status == 3
    report = built(tmp_path, base, "RUN pip install torch==2.3.1", on=RTX_5090_580)
    assert report.codes("error") == ["gpu-arch-unsupported"]


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("RUN true", "FROM"),
        ("FROM python:3.11\nRUN pip install\n  torch", "line 3"),
        ("ARG TAG\nFROM python:$TAG", "--build-arg"),
        ("FROM python:3.11\n" + "ENV A=1\n" * 2001, "2000"),
        ("FROM python:3.11\n" * 201, "200"),
        ("FROM python:3.11\nRUN f() { f; f; }; f", "without end"),
    ],
    ids=["no-from", "lost-backslash", "no-tag", "long", "stages", "endless"],
)
def test_what_docker_would_not_build_or_is_past_a_limit_is_refused(tmp_path, text, words):
    built(tmp_path, text).is_refused("Dockerfile", words)


def test_a_stub_that_is_linked_as_the_driver_and_left_on_the_path(tmp_path):
    stubs = "/usr/local/cuda/lib64/stubs"
    base, path = f"FROM {CUDNN_IMAGE.replace('runtime', 'devel')}", f"ENV LD_LIBRARY_PATH={stubs}"
    assert built(tmp_path, base, path).status == 0
    report = built(tmp_path, base, f"RUN ln -s {stubs}/libcuda.so {stubs}/libcuda.so.1", path, PIP, ORT)
    report.fails("driver-stub-loaded")
    assert place(report, "driver-stub-loaded") == "Dockerfile:3"


def test_a_gpu_that_the_newest_cuda_dropped_is_given_an_older_image_and_build(tmp_path):
    lines = [
        "FROM nvidia/cuda:13.0.0-cudnn-runtime-ubuntu24.04",
        PIP,
        "RUN pip install --break-system-packages onnxruntime-gpu==1.27.0",
    ]
    report = built(tmp_path, *lines, on=("--driver", "580.95.05", "--gpu", "sm_61"))
    report.fails("gpu-arch-unsupported").advises("nvidia/cuda:12.").first_fix_runs("onnxruntime-gpu==1.2")


def test_what_cannot_be_installed_has_no_other_fault(tmp_path):
    built(tmp_path, "FROM python:3.13-slim-trixie", "RUN pip install ctranslate2==4.5.0").fails(
        "no-matching-wheel"
    )


def test_paddles_suffix_names_its_cuda(tmp_path):
    links = "-f https://www.paddlepaddle.org.cn/whl/linux/mkl/avx/stable.html"
    lines = ["FROM nvidia/cuda:11.7.1-cudnn8-devel-ubuntu22.04", PIP]
    report = built(tmp_path, *lines, f"RUN pip install 'numpy<2' paddlepaddle-gpu==2.5.2.post117 {links}")
    assert report.works("paddle").framework("paddle")["cuda"] == "11.7"


@pytest.mark.parametrize("gpu", ["sm_75", "sm_86", "sm_89"])
def test_an_image_that_excepts_every_brand_starts_on_a_gpu_of_unknown_brand(tmp_path, gpu):
    built(tmp_path, f"FROM {CUDNN_IMAGE}", PIP, ORT, on=("--driver", "535.183.01", "--gpu", gpu)).works(
        "onnxruntime"
    )


def test_condas_torch_lends_the_cudnn_in_its_own_folder(tmp_path):
    lines = ["FROM pytorch/pytorch:2.1.0-cuda11.8-cudnn8-runtime", "RUN pip install onnxruntime-gpu==1.16.3"]
    built(tmp_path, *lines).warns("import-order-dependent", onnxruntime="conditional")


def test_an_ngc_image_keeps_its_numpy(tmp_path):
    report = built(tmp_path, "FROM nvcr.io/nvidia/pytorch:23.10-py3", "RUN pip install scipy==1.11.4")
    report.works("torch")
    report = built(
        tmp_path, "FROM nvcr.io/nvidia/pytorch:23.10-py3", "RUN pip install onnxruntime-gpu==1.16.3"
    )
    report.fails("library-major-mismatch")


def test_a_companion_for_another_torch_is_changed_alone(tmp_path):
    report = built(tmp_path, f"FROM {TORCH_IMAGE}", "RUN pip install --no-deps torchvision==0.21.0")
    assert report.fails("companion-mismatch").commands[-1] == "torchvision==0.20.1+cu124"
    assert place(report, "companion-mismatch") == "Dockerfile:2"


def test_the_python_of_a_new_distribution_takes_no_packages(tmp_path):
    lines = ["FROM ubuntu:24.04", PIP, "RUN pip install torch==2.5.1"]
    built(tmp_path, *lines).fails("install-refused")
    built(tmp_path, *lines[:2], "ENV PIP_BREAK_SYSTEM_PACKAGES=1", lines[2]).works("torch")
    built(tmp_path, "FROM ubuntu:22.04", *lines[1:]).works("torch")


VENV = ["FROM python:3.11 AS b", "RUN python -m venv /v && /v/bin/pip install torch==2.5.1"]


@pytest.mark.parametrize(
    ("last", "status"),
    [
        (["FROM python:3.11-slim", "ENV PATH=/v/bin:$PATH"], 0),
        (["FROM python:3.12-slim", "ENV PATH=/v/bin:$PATH"], 3),
        ([f"FROM {PLAIN_IMAGE}", "ENV PATH=/v/bin:$PATH"], 3),
        (["FROM python:3.11-slim"], 3),
    ],
    ids=["sound", "newer-python", "no-python", "not-on-path"],
)
def test_a_copied_venv_needs_its_python_and_the_path(tmp_path, last, status):
    assert (
        built(tmp_path, *VENV, *last, "COPY --from=b /v /v", 'CMD ["python", "-m", "app"]').status == status
    )


@pytest.mark.parametrize(
    ("change", "code"), [("numpy==2.1.0", "numpy-abi-mismatch"), ("torch==2.5.1", "companion-mismatch")]
)
def test_pip_upsets_what_conda_put_in_the_image(tmp_path, change, code):
    report = built(
        tmp_path, "FROM pytorch/pytorch:2.2.2-cuda12.1-cudnn8-runtime", f"RUN pip install {change}"
    )
    assert set(report.codes("error")) == {code}


def test_pip_is_given_the_index_that_it_does_not_take_from_the_project(tmp_path):
    files = {"pyproject.toml": "[project]\nname = 'a'\ndependencies = ['torch==2.6.0']"}
    report = built(
        tmp_path, "FROM python:3.11", "COPY . .", "RUN pip install .", files=files, on=RTX_5090_580
    )
    report.fails("gpu-arch-unsupported").advises(f"--extra-index-url={TORCH_INDEX}/cu128")


@pytest.mark.parametrize(
    "wrapper", ["nice -n 10", "sudo -u app", "timeout -k 5 600", "taskset -c 0", "env -u A B=1"]
)
def test_a_step_behind_a_wrapper_with_options_counts(tmp_path, wrapper):
    step = f"RUN {wrapper} pip install torch==2.6.0 -i {TORCH_INDEX}/cpu"
    assert "cpu-build-installed" in built(tmp_path, f"FROM {TORCH_IMAGE}", step).codes("error")


def test_a_here_document_that_never_ends_does_not_swallow_the_rest(tmp_path):
    report = built(
        tmp_path, f"FROM {TORCH_IMAGE}", "RUN <<END", "true", "END ", "ENV CUDA_VISIBLE_DEVICES=-1"
    )
    assert report.status == 2
    assert all(part in report.text for part in ("Dockerfile, line 2", "END"))


ACTIVATE = "source /v/bin/activate && pip install torch==2.6.0"


@pytest.mark.parametrize(
    ("lines", "fails"),
    [
        (f"RUN {ACTIVATE}", True),
        (f"RUN <<END\n{ACTIVATE}\nEND", True),
        ("RUN /v/bin/pip install torch==2.6.0\nCMD source /v/bin/activate && python -c 'import torch'", True),
        (f"RUN {ACTIVATE.replace('source', '.')}", False),
        (f'SHELL ["/bin/bash", "-c"]\nRUN {ACTIVATE}', False),
        (f"RUN bash -c '{ACTIVATE}'", False),
        (f"RUN <<END\n#!/bin/bash\n{ACTIVATE}\nEND", False),
        (f"RUN bash <<END\n{ACTIVATE}\nEND", False),
        (f"RUN ln -sf /bin/bash /bin/sh\nRUN {ACTIVATE}", False),
    ],
)
def test_source_where_the_shell_is_dash(tmp_path, lines, fails):
    report = check(tmp_path, {"Dockerfile": f"FROM python:3.11\nRUN python -m venv /v\n{lines}\n"})
    assert (report.status, "dash" in report.text) == (3 * fails, fails)
