"""What makes an installer give up, and fixes that must hold together."""

import pytest

from tests.projects.asking import RTX_4090_535, RTX_5090_580, check, listed, place, versions

HASH = " --hash=sha256:" + "0" * 64
HASHED = f"torch==2.3.1 \\\n {HASH}\nnvidia-cudnn-cu12==8.9.2.26{HASH}\n"


@pytest.mark.parametrize(
    ("text", "line"),
    [("--require-hashes\ntorch==2.3.1\n", 2), (f"torch==2.3.1{HASH}\nnumpy==1.26.4\n", 2)],
)
def test_a_line_without_the_hash_that_pip_wants(tmp_path, text, line):
    report = listed(tmp_path, text)
    report.fails("install-refused").mentions("--hash").advises("--generate-hashes")
    assert place(report, "install-refused") == f"requirements.txt:{line}"


def test_hashes_on_every_line_that_applies(tmp_path):
    listed(tmp_path, f"{HASHED}colorama==0.4.6; sys_platform == 'win32'\n").works("torch")


@pytest.mark.parametrize(
    ("line", "words"),
    [
        (f"tqdm>=4{HASH}", "pinned with =="),
        ("-e .", "can have none"),
        ("clip @ git+https://example.org/clip@abc", "can have none"),
    ],
)
def test_what_hashes_rule_out(tmp_path, line, words):
    listed(tmp_path, f"{HASHED}{line}\n").finding("install-refused").mentions(words)


def test_hashes_that_are_waived(tmp_path):
    listed(tmp_path, f"--no-require-hashes\ntorch==2.3.1{HASH}\ntqdm\n").works("torch")


def test_a_hashed_list_without_nvidias_wheels(tmp_path):
    text = f"torch==2.3.1{HASH}\n"
    listed(tmp_path, text).warns("install-refused").mentions("nvidia-", "macOS")
    for base, refused in (("python:3.11", True), ("pytorch/pytorch:2.3.1-cuda12.1-cudnn8-runtime", False)):
        files = {"Dockerfile": f"FROM {base}\nCOPY . .\nRUN pip install -r r.txt\n", "r.txt": text}
        assert check(tmp_path, files).codes("error") == ["install-refused"] * refused


def test_a_fix_is_found_for_a_hashed_list(tmp_path):
    report = listed(tmp_path, f"onnxruntime-gpu==1.16.3{HASH}\n", "--python", "3.10", on=RTX_4090_535)
    report.finding("numpy-abi-mismatch").first_fix_runs("numpy<2")


@pytest.mark.parametrize(
    ("command", "refused"),
    [
        ("pip install --require-hashes -r plain.txt", True),
        ("pip install -r hashed.txt numpy", True),
        ("pip install --require-hashes -r hashed.txt", False),
        ("pip install --no-require-hashes -r hashed.txt tqdm", False),
        ("pip install -r hashed.txt && pip install --no-deps -e .", False),
        ("pip install uv && uv pip install --system -r hashed.txt numpy", False),
    ],
)
def test_hashes_in_an_image(tmp_path, command, refused):
    files = {
        "Dockerfile": f"FROM python:3.11\nCOPY . .\nRUN {command}\n",
        "plain.txt": "torch==2.3.1\n",
        "hashed.txt": HASHED,
    }
    assert check(tmp_path, files).codes("error") == ["install-refused"] * refused


def test_a_triton_that_torch_does_not_take(tmp_path):
    finding = listed(tmp_path, "torch==2.3.1\ntriton==3.1.0\n").fails("package-conflict")
    finding.mentions("triton==2.3.1", "triton==3.1.0").advises("torch==2.5")


@pytest.mark.parametrize(("triton", "python"), [("==2.3.1", "3.11"), (">=2", "3.11"), ("==3.1.0", "3.12")])
def test_a_triton_that_torch_takes_or_does_not_ask_for(tmp_path, triton, python):
    listed(tmp_path, f"torch==2.3.1\ntriton{triton}\n", "--python", python).works("torch")


@pytest.mark.parametrize(
    "line", ["triton @ git+https://example.org/triton@main", "nvidia-cudnn-cu12 @ file:///opt/cudnn"]
)
def test_a_pinned_dependency_from_source_may_be_any_version(tmp_path, line):
    report = listed(tmp_path, f"torch==2.3.1\n{line}\n", "--python", "3.11")
    report.cannot_tell().mentions("torch 2.3.1", line.partition(" @ ")[2])


def test_triton_from_source_in_a_step_of_its_own(tmp_path):
    steps = (
        "RUN pip install torch==2.3.1\nRUN pip install --no-deps 'triton @ git+https://example.org/triton'\n"
    )
    check(tmp_path, {"Dockerfile": f"FROM python:3.11\n{steps}"}).works("torch")


def test_a_pinned_triton_holds_torch_back(tmp_path):
    assert versions(listed(tmp_path, "torch\ntriton==3.2.0\n"))["torch"].startswith("2.6.0")


@pytest.mark.parametrize(
    ("text", "code"),
    [("torch==2.3.1\ntorch==2.8.0\n", "package-conflict"), ("torch==2.3.1\n" * 2, "gpu-arch-unsupported")],
)
def test_the_fix_of_a_double_pin_names_both_lines(tmp_path, text, code):
    listed(tmp_path, text, on=RTX_5090_580).finding(code).advises("requirements.txt:1, requirements.txt:2")


def test_two_faults_of_one_framework_get_a_fix_each(tmp_path):
    report = listed(tmp_path, "onnxruntime-gpu==1.16.3\n", "--python", "3.10", on=RTX_4090_535)
    report.finding("numpy-abi-mismatch").first_fix_runs("numpy<2")
    report.finding("library-missing").first_fix_runs("nvidia-cudnn-cu11")


def test_a_name_that_its_maker_does_not_publish(tmp_path):
    finding = listed(tmp_path, "onnxruntime-gpu-cu12==1.17.0\n").fails("no-matching-wheel")
    finding.advises("gpuvet plan onnxruntime-gpu cuda==12")


def test_a_cudnn_pin_of_three_parts(tmp_path):
    report = listed(tmp_path, "onnxruntime-gpu==1.18.0\nnvidia-cudnn-cu11==8.9.6\n")
    report.finding("no-matching-wheel").mentions("four parts").advises("nvidia-cudnn-cu11==8.9.6.50")


def conda(folder, *lines):
    head = "channels: [pytorch, nvidia]\ndependencies:\n- python=3.10\n- pytorch=2.3.0\n"
    return check(folder, {"environment.yml": head + "".join(f"- {line}\n" for line in lines)})


def test_there_is_no_cudatoolkit_12(tmp_path):
    conda(tmp_path, "cudatoolkit=12.1").fails("no-matching-wheel").advises("pytorch-cuda=12.1")


def test_conda_and_pip_supply_one_library(tmp_path):
    report = conda(tmp_path, "pytorch-cuda=12.1", "cudnn=8.9", "pip: [nvidia-cudnn-cu12==8.9.6.50]")
    report.warns("library-shadowed").mentions("libcudnn", "nvidia-cudnn-cu12")


@pytest.mark.parametrize("whole", [False, True])
def test_a_cut_down_device_plugin(tmp_path, whole):
    selector = "selector: {matchLabels: {name: plugin}}, " * whole
    volumes = "volumes: [{name: p, hostPath: {path: /var/lib/kubelet/device-plugins}}], " * whole
    pod = "{" + volumes + "containers: [{name: c, image: 'nvcr.io/nvidia/k8s-device-plugin:v0.14.1'}]}"
    text = f"apiVersion: apps/v1\nkind: DaemonSet\nspec: {{{selector}template: {{spec: {pod}}}}}\n"
    said = str(check(tmp_path, {"plugin.yaml": text}).data["findings"])
    assert [word in said for word in ("spec.selector", "kubelet", "github.com/NVIDIA")] == [not whole] * 3


def test_an_old_paddle_is_given_its_page_of_links(tmp_path):
    options = {"on": ("--driver", "470.256.02", "--gpu", "Tesla T4")}
    report = listed(tmp_path, "paddlepaddle-gpu==2.4.0.post112\n", "--python", "3.8", **options)
    assert "--extra-index-url https://www.paddlepaddle.org.cn/whl" not in str(report.data["findings"])
    dockerfile = (
        "FROM nvidia/cuda:11.2.2-cudnn8-devel-ubuntu20.04\nRUN apt-get install -y python3-pip\n"
        "RUN pip install paddlepaddle-gpu==2.4.0.post112\n"
    )
    finding = check(tmp_path, {"Dockerfile": dockerfile}, **options).fails("no-matching-wheel")
    finding.first_fix_runs("--find-links https://www.paddlepaddle.org.cn/whl", "2.4.0.post112")


@pytest.mark.parametrize("option", ["--find-links", "--index-url", "--extra-index-url"])
def test_a_page_of_links_is_no_index(tmp_path, option):
    dockerfile = (
        "FROM nvidia/cuda:11.7.1-cudnn8-devel-ubuntu20.04\nRUN apt-get install -y python3-pip\n"
        "RUN pip install paddlepaddle-gpu==2.4.2.post117 "
        f"{option} https://www.paddlepaddle.org.cn/whl/linux/mkl/avx/stable.html\n"
    )
    report = check(tmp_path, {"Dockerfile": dockerfile}, on=("--driver", "535.54.03", "--gpu", "Tesla T4"))
    if option == "--find-links":
        report.works("paddle")
    else:
        report.fails("no-matching-wheel").advises("--find-links")
