"""pyproject.toml, setup.py, locks and conda files, from the file to the verdict."""

import pytest

from tests.projects.asking import (
    RTX_4090_535,
    RTX_5090_580,
    T4_470,
    TORCH_INDEX,
    check,
    place,
    targets,
    versions,
)

PYTHON = ("--python", "3.11")
UV_PROJECT = f"""
    [project]
    name = "speech"
    requires-python = ">=3.10"
    dependencies = ["flask"]
    [project.optional-dependencies]
    cpu = ["torch==2.8.0"]
    gpu = ["torch==2.8.0"]
    gpu-cu128 = ["torch==2.8.0"]
    [tool.uv.sources]
    torch = [
        {{index = "cpu", extra = "cpu"}},
        {{index = "a", extra = "gpu"}},
        {{index = "b", extra = "gpu-cu128"}},
    ]
    [[tool.uv.index]]
    name = "cpu"
    url = "{TORCH_INDEX}/cpu"
    explicit = true
    [[tool.uv.index]]
    name = "a"
    url = "{TORCH_INDEX}/cu126"
    explicit = true
    [[tool.uv.index]]
    name = "b"
    url = "{TORCH_INDEX}/cu128"
    explicit = true
"""
UV_LOCK = f"""
    version = 1
    requires-python = ">=3.10"
    [[package]]
    name = "app"
    version = "1"
    source = {{ virtual = "." }}
    dependencies = [{{ name = "torch" }}]
    [[package]]
    name = "torch"
    version = "2.5.1+cpu"
    source = {{ registry = "{TORCH_INDEX}/cpu" }}
"""


def project(*dependencies, more=""):
    return f"[project]\nname = 'app'\ndependencies = {list(dependencies)}\n{more}"


def test_an_extra_chooses_the_source(tmp_path):
    files = {"pyproject.toml": UV_PROJECT}
    assert versions(check(tmp_path, files, "--extra", "gpu").works("torch")) == {"torch": "2.8.0+cu126"}
    check(tmp_path, files, "--extra", "cpu").fails("cpu-build-installed")
    check(tmp_path, files, "--extra", "gpu", on=RTX_5090_580).fails("gpu-arch-unsupported").advises("cu128")
    check(tmp_path, files, "--extra", "tpu").is_refused("tpu", "gpu-cu128")


def test_with_no_extra_named_one_that_works_is_enough(tmp_path):
    report = check(tmp_path, {"pyproject.toml": UV_PROJECT}, on=RTX_5090_580)
    report.warns("gpu-arch-unsupported", torch="gpu").advises("[gpu-cu128]")
    assert targets(report) == ["pyproject.toml [gpu]", "pyproject.toml [gpu-cu128]"]


def test_a_dependency_group_counts_when_it_is_named(tmp_path):
    groups = "[dependency-groups]\nbase = ['torch==2.5.1']\ntrain = [{include-group = 'base'}]"
    check(tmp_path, {"pyproject.toml": project(more=groups)}, "--group", "train").works("torch")


def test_a_python_that_the_project_refuses(tmp_path):
    report = check(
        tmp_path, {"pyproject.toml": project("torch==2.5.1", more="requires-python = '>=3.12'")}, *PYTHON
    )
    report.fails("no-matching-wheel").mentions(">=3.12")
    assert place(report, "no-matching-wheel") == "pyproject.toml:4"


def test_the_lock_outranks_the_range(tmp_path):
    report = check(tmp_path, {"pyproject.toml": project("torch>=2"), "uv.lock": UV_LOCK}, *PYTHON)
    assert versions(report) == {"torch": "2.5.1+cpu"}
    assert place(report, "cpu-build-installed").startswith("uv.lock:")


def test_a_lock_that_is_out_of_date_gives_way(tmp_path):
    report = check(tmp_path, {"pyproject.toml": project("torch==2.6.0"), "uv.lock": UV_LOCK}, *PYTHON)
    report.warns("version-unpinned", torch="gpu").mentions("uv.lock is out of date")


@pytest.mark.parametrize(("limit", "status"), [("2025-01-01", 3), ("1 week", 0)])
def test_only_a_date_in_the_past_leaves_a_range_open(tmp_path, limit, status):
    text = project("torch", more=f"[tool.uv]\nexclude-newer = '{limit}'")
    assert check(tmp_path, {"pyproject.toml": text}, *PYTHON).status == status


def test_poetry_takes_a_caret_and_a_source(tmp_path):
    text = f"""
        [tool.poetry]
        name = "app"
        [tool.poetry.dependencies]
        python = "^3.10"
        torch = {{version = "~2.3.0", source = "old"}}
        [[tool.poetry.source]]
        name = "old"
        url = "{TORCH_INDEX}/cu118"
        priority = "explicit"
    """
    assert versions(check(tmp_path, {"pyproject.toml": text}).works("torch")) == {"torch": "2.3.1+cu118"}


def test_of_two_builds_in_a_poetry_lock_the_extra_chooses_one(tmp_path):
    extras = "[project.optional-dependencies]\ncpu = ['torch==2.7.1+cpu']\ncuda = ['torch==2.7.1+cu126']"
    entry = "[[package]]\nname = 'torch'\nversion = '2.7.1+{0}'\npython-versions = '*'\ngroups = ['main']\n"
    entry += f"[package.source]\ntype = 'legacy'\nurl = '{TORCH_INDEX}/{{0}}'\n"
    lock = entry.format("cpu") + entry.format("cu126") + "[metadata]\nlock-version = '2.1'"
    files = {"pyproject.toml": project(more=f"{extras}\n[tool.poetry]"), "poetry.lock": lock}
    assert versions(check(tmp_path, files, "--extra", "cuda", *PYTHON)) == {"torch": "2.7.1+cu126"}
    assert versions(check(tmp_path, files, "--extra", "cpu", *PYTHON)) == {"torch": "2.7.1+cpu"}


def test_a_pylock_installs_only_what_it_lists(tmp_path):
    text = "lock-version = '1.0'\ncreated-by = 'pip'\n[[packages]]\nname = 'torch'\nversion = '2.5.1'"
    check(tmp_path, {"pylock.toml": text}, *PYTHON).fails("library-missing", torch="crash")


@pytest.mark.parametrize("beside", [{}, {"pyproject.toml": "[build-system]\nrequires = ['setuptools']"}])
def test_a_gpu_extra_on_top_of_the_cpu_package_in_a_setup_script(tmp_path, beside):
    script = """
        needs = ["numpy", "onnxruntime"]
        setup(name="app", install_requires=needs, extras_require={"gpu": ["onnxruntime-gpu==1.22.0"]})
    """
    for target in ("setup.py", "."):
        report = check(tmp_path, {"setup.py": script, **beside}, *PYTHON, target=target)
        assert place(report, "package-conflict") == "setup.py:1"


def test_a_setup_script_that_computes_its_list_is_no_pass(tmp_path):
    check(tmp_path, {"setup.py": "setup(install_requires=open('r').readlines())"}).cannot_tell()


def test_damaged_toml_is_refused_with_its_line(tmp_path):
    check(tmp_path, {"pyproject.toml": "[project]\nname = app\n"}).is_refused("pyproject.toml", "line 2")


def conda(*lines, channels="pytorch, nvidia"):
    return {
        "environment.yml": f"channels: [{channels}]\ndependencies:\n" + "".join(f"- {x}\n" for x in lines)
    }


def test_conda_takes_the_cuda_that_pytorch_cuda_names(tmp_path):
    files = conda("python=3.10", "pytorch=2.3.1", "pytorch-cuda=11.8")
    assert check(tmp_path, files).works("torch").framework("torch")["cuda"] == "11.8"
    check(tmp_path, files, on=RTX_5090_580).fails("gpu-arch-unsupported")


def test_conda_with_nothing_to_choose_the_build_is_no_pass(tmp_path):
    check(tmp_path, conda("python=3.10", "pytorch=2.3.1")).cannot_tell(torch="unknown").mentions(
        "pytorch-cuda"
    )


def test_a_conda_release_older_than_the_data_is_not_blamed_on_pytorch_cuda(tmp_path):
    doubt = check(tmp_path, conda("python=3.8", "pytorch=1.11.0", "cudatoolkit=11.3")).cannot_tell()
    assert "pytorch-cuda" not in doubt.facts


def test_the_pip_list_of_a_conda_file_uses_its_libraries(tmp_path):
    pip = "pip: [onnxruntime-gpu==1.16.3, numpy<2]"
    whole = conda("python=3.10", "cudatoolkit=11.8", "cudnn=8.9", pip, channels="conda-forge")
    check(tmp_path, whole, on=RTX_4090_535).works("onnxruntime")
    lacking = conda("python=3.10", "cudatoolkit=11.8", pip, channels="conda-forge")
    check(tmp_path, lacking, on=RTX_4090_535).fails("library-missing").mentions("libcudnn.so.8")


def test_conda_files_that_cannot_be_solved(tmp_path):
    lines = ["python=3.10", "pytorch=2.3.1", "pytorch-cuda=12.1"]
    check(tmp_path, conda(*lines, "torchvision=0.18.1", "torchaudio")).works("torch")
    check(tmp_path, conda(*lines, "torchvision=0.16.0")).fails("companion-mismatch").mentions("0.18.1")
    check(tmp_path, conda(*lines, channels="conda-forge")).fails("no-matching-wheel")


def test_each_package_of_a_uv_project_is_given_its_source(tmp_path):
    text = project("torch==2.5.1", "torchaudio==2.5.1", more="[tool.uv]")
    report = check(tmp_path, {"pyproject.toml": text}, *PYTHON, on=T4_470)
    report.fails("driver-too-old").advises("source of torch,", "source of torchaudio,")


def test_pytorch_cuda_without_nvidias_channel_is_no_pass(tmp_path):
    files = conda("python=3.10", "pytorch=2.3.1", "pytorch-cuda=12.1", channels="pytorch")
    check(tmp_path, files).cannot_tell(torch="unknown").mentions("nvidia channel")


def test_the_pinned_python_is_the_first_line_that_is_no_comment(tmp_path):
    files = {
        "pyproject.toml": project("torch==2.1.2"),
        ".python-version": "# 3.11 is too old\n\n3.13\n3.11\n",
    }
    check(tmp_path, files).fails("no-matching-wheel").mentions("3.13")
