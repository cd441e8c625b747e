"""Folders that a project installs, and extras, whose needs count as the project's own."""

import pytest

from tests.projects.asking import check, place, targets

PYTHON = ("--python", "3.11")
TORCH = "torch==2.6.0"
FITS, CLASHES = "torchvision==0.21.0", "torchvision==0.18.0"


def project(name, *dependencies, more=""):
    return f"[project]\nname = '{name}'\nversion = '1'\ndependencies = {list(dependencies)}\n{more}"


def workspace(*deepest):
    sources = "".join(f"{name} = {{workspace = true}}\n" for name in ("app", "lib", "core"))
    more = f"[tool.uv.workspace]\nmembers = ['m/*']\n[tool.uv.sources]\n{sources}"
    return {
        "pyproject.toml": project("app", TORCH, "lib", more=more),
        "m/lib/pyproject.toml": project("lib", "core"),
        "m/core/pyproject.toml": project("core", *deepest),
    }


def by_paths(*deepest, table="tool.uv.sources"):
    return {
        "pyproject.toml": project("app", TORCH, "lib", more=f"[{table}]\nlib = {{path = 'm/lib'}}"),
        "m/lib/pyproject.toml": project("lib", "core", more=f"[{table}]\ncore = {{path = '../core'}}"),
        "m/core/pyproject.toml": project("core", *deepest),
    }


def by_poetry(*deepest):
    return by_paths(*deepest, table="tool.poetry.dependencies")


@pytest.mark.parametrize("layout", [workspace, by_paths, by_poetry])
def test_needs_are_followed_to_any_depth(tmp_path, layout):
    check(tmp_path, layout(FITS), *PYTHON).works("torch")
    assert check(tmp_path, layout(CLASHES), *PYTHON).codes("error") == ["companion-mismatch"]


@pytest.mark.parametrize(
    ("layout", "command"),
    [
        (workspace, "uv sync"),
        (workspace, "uv pip install --system ."),
        (by_paths, "uv sync"),
        (by_poetry, "poetry install"),
    ],
)
def test_needs_are_followed_in_an_image(tmp_path, layout, command):
    image = {
        "Dockerfile": f"FROM python:3.11\nWORKDIR /src\nCOPY . .\nRUN pip install uv poetry && {command}\n"
    }
    check(tmp_path, image | layout(FITS)).works("torch")
    assert check(tmp_path, image | layout(CLASHES)).codes("error") == ["companion-mismatch"]


def test_members_that_need_each_other(tmp_path):
    report = check(tmp_path, workspace("lib", "app", CLASHES), *PYTHON)
    assert place(report, "companion-mismatch").endswith("m/core/pyproject.toml:4")


def test_a_member_that_is_absent(tmp_path):
    files = workspace()
    del files["m/core/pyproject.toml"]
    check(tmp_path, files, *PYTHON).finding("could-not-tell").mentions("core", "from its folder")


@pytest.mark.parametrize(
    ("line", "errors"),
    [
        ("-e ./core", ["companion-mismatch"]),
        ("core @ file://{}/core", ["companion-mismatch"]),
        ("./core ; sys_platform == 'darwin'", []),
    ],
)
def test_a_folder_in_a_list(tmp_path, line, errors):
    files = {
        "requirements.txt": f"{TORCH}\n{line.format(tmp_path)}\n",
        "core/pyproject.toml": project("core", CLASHES),
    }
    assert check(tmp_path, files, *PYTHON).codes("error") == errors


def with_extras(**extras):
    lines = "".join(f"{name} = {needs}\n" for name, needs in extras.items())
    return {"pyproject.toml": project("app", TORCH, more=f"[project.optional-dependencies]\n{lines}")}


@pytest.mark.parametrize(
    ("need", "code"), [(CLASHES, "companion-mismatch"), ("nvidia-cudnn-cu12==8.9.2.26", "package-conflict")]
)
def test_a_gpu_extra_that_breaks_the_projects_own_build(tmp_path, need, code):
    assert check(tmp_path, with_extras(gpu=[need]), *PYTHON).codes("error") == [code]
    report = check(tmp_path, with_extras(gpu=[need], cuda=[FITS]), *PYTHON)
    assert (report.status, targets(report)) == (0, ["pyproject.toml [gpu]", "pyproject.toml [cuda]"])


def test_a_gpu_extra_that_changes_nothing(tmp_path):
    assert targets(check(tmp_path, with_extras(gpu=[FITS]), *PYTHON).works("torch")) == ["pyproject.toml"]


def test_a_gpu_extra_that_cannot_be_read(tmp_path):
    report = check(tmp_path, with_extras(gpu=["onnxruntime-gpu==1.16.0", "six=>1"]), *PYTHON)
    report.finding("could-not-tell").mentions("six=>1")
    assert report.status == 3
