"""Input past a limit of docs/limits.md, and input whose cost would multiply. None may hang or pass."""

import json

import pytest

from tests.images import asking as images
from tests.projects.asking import RTX_4090_580, TORCH_IMAGE
from tests.support import program
from tests.support.fake_torch import TORCH_2_8

TOO_MUCH = "more work to follow"
TOO_LARGE = "was not judged"
BASE = "FROM python:3.11\nRUN pip install torch\n"
PROJECT = '[project]\nname = "a"\n'
SERVICE = f"services:\n  a:\n    image: {TORCH_IMAGE}\n    gpus: all\n"
POD = f"""apiVersion: v1
kind: Pod
spec: {{containers: [{{image: "{TORCH_IMAGE}", resources: {{limits: {{nvidia.com/gpu: 1}}}},
  envFrom: [{{configMapRef: {{name: m}}}}]}}]}}
---
kind: ConfigMap
metadata: {{name: m}}
data:
"""


def many(text: str, count: int) -> str:
    """Copies of the text, each with its number for `%`."""
    return "".join(text.replace("%", str(number)) for number in range(count))


def check(folder, files):
    (folder / ".git").mkdir()
    for name, text in files.items():
        (folder / name).write_text(text)
    done = program.run("check", next(iter(files)), *RTX_4090_580, "--python", "3.11", cwd=folder)
    return done.returncode, " ".join((done.stdout + done.stderr).decode().split())


def docker(text, **others):
    return {"Dockerfile": f"{BASE}{text}\n", **others}


DEPENDENCIES = "dependencies = ['torch', " + many("'a%',", 9000) + "]\n"

PAST_A_LIMIT = {
    "wrappers": (docker("RUN " + "sudo " * 300 + "true"), "calls itself"),
    "runners": (docker("RUN " + "conda run " * 300 + "true"), "calls itself"),
    "assignments": (docker("RUN " + many("a%=1 ", 50000)), TOO_MUCH),
    "variables": (docker("ENV " + many("a%=1 ", 50000)), TOO_MUCH),
    "arguments": (docker("ARG " + many("a%=1 ", 50000)), TOO_MUCH),
    "loops": (
        docker(f'RUN L="{"a " * 999}"; {"for a in $L; do " * 3} for b in; do :; {"done; " * 4}'),
        TOO_MUCH,
    ),
    "fields": (docker(f'RUN L="{"a " * 8000}"; echo {"$L" * 300000}'), TOO_MUCH),
    "copies": (docker("COPY . /a\nRUN " + "cp /a /a/b;" * 60), TOO_MUCH),
    "wheels": (docker("RUN pip wheel torch -w /w;" + "pip wheel -f /w -w /w;" * 60), TOO_MUCH),
    "steps": (docker("RUN " + "pip install torch;" * 500), TOO_LARGE),
    "environments": (docker("RUN " + many("/e%/bin/pip install a;", 2000)), TOO_LARGE),
    "claims": ({"requirements.txt": many("torch>=1.%\n", 501)}, TOO_LARGE),
    "dependencies": (
        {"pyproject.toml": '[tool.poetry.dependencies]\ntorch = "*"\n' + many('a%="*"\n', 50000)},
        TOO_LARGE,
    ),
    "local projects": (
        {"requirements.txt": "torch\n" + many("-e .[a%]\n", 9000), "pyproject.toml": PROJECT + DEPENDENCIES},
        TOO_MUCH,
    ),
    "local projects that need nothing": (
        {"requirements.txt": "torch\n" + many("-e .[a%]\n", 501), "pyproject.toml": PROJECT},
        "more than 500 folders",
    ),
    "conda spec": ({"environment.yml": "dependencies:\n- pytorch\n- a " + "b " * 500000}, "line 3"),
    "conda sections": (
        {"environment.yml": "channels: []\ndependencies:\n" + many("- a%: b\n", 30000)},
        "`a0:`",
    ),
    ".env": ({"compose.yaml": SERVICE, ".env": many("A%=1\n", 1001)}, "more than 1000 variables"),
    "env_file": ({"compose.yaml": f"{SERVICE}    env_file: [{many('e%,', 21)}]"}, "more than 20 entries"),
    "envFrom": ({"pod.yaml": POD + many("  A%: b\n", 2001)}, "more than 2000 variables"),
}

WITHIN_THE_LIMITS = {
    "wrappers": docker("RUN " + "sudo " * 100 + "true"),
    "steps": docker("RUN " + "pip install a;" * 499),
    "claims": {"requirements.txt": many("torch>=1.%\n", 500)},
    "markers": {"requirements.txt": "torch\n" + many('a%; sys_platform == "windows"\n', 9000)},
    "sources": {
        "pyproject.toml": PROJECT + DEPENDENCIES + "[tool.uv.sources]\n" + many("aa%.path = 'x'\n", 9000)
    },
    "extras": {
        "pyproject.toml": f"{PROJECT}[project.optional-dependencies]\n"
        + many("e% = []\n", 70)
        + "gpu = ['torch']"
    },
    "imports": docker("COPY a.py .\nCMD python a.py", **{"a.py": many("import a%\n", 50000)}),
    "sessions": docker(
        "COPY a.py .\nCMD python a.py",
        **{"a.py": "import torch, onnxruntime\n" + "InferenceSession(a,b," * 200000},
    ),
    ".env": {"compose.yaml": SERVICE, ".env": many("A%=1\n", 1000)},
    "envFrom": {"pod.yaml": POD + many("  A%: b\n", 2000)},
}


@pytest.mark.parametrize("name", PAST_A_LIMIT)
def test_a_project_past_a_limit_does_not_pass(tmp_path, name):
    files, reason = PAST_A_LIMIT[name]
    status, text = check(tmp_path, files)
    assert status in (2, 3)
    assert reason in text


@pytest.mark.parametrize("name", WITHIN_THE_LIMITS)
def test_a_large_project_is_judged(tmp_path, name):
    status, text = check(tmp_path, WITHIN_THE_LIMITS[name])
    assert (status, "torch" in text) == (0, True), text


@pytest.mark.parametrize(
    "script",
    [
        "set -- a\n" + 'set -- "$@" "$@"\n' * 60,
        many("a%=1 ", 25000),
        f'L="{"a " * 8000}"; echo {"$L" * 100000}',
    ],
    ids=["arguments", "assignments", "fields"],
)
def test_a_start_script_that_multiplies_is_not_followed(env, script):
    TORCH_2_8.install(env)
    env.root.write("/start.sh", f"#!/bin/sh\n{script}\nexec {env.python} -m a\n", 0o755)
    images.check(images.archive(env.root, Entrypoint=["/start.sh"])).cannot_tell().mentions("LD_LIBRARY_PATH")


@pytest.mark.parametrize(
    ("paste", "status"),
    [
        ("\n" * 9000 + "Tesla T4, 535.183.01\n", 0),
        ("\n" * 50001 + "Tesla T4, 535.183.01\n", 2),
        ("Tesla T4, 535.183.01\n" * 256, 0),
        ("Tesla T4, 535.183.01\n" * 257, 2),
        ("GPU 0: Tesla T4\n" + "Driver Version: 535.183.01\n" * 5000 + "Driver Version: 470.256.02\n", 2),
    ],
    ids=["late", "lines", "most GPUs", "GPUs", "late driver"],
)
def test_a_paste_is_read_whole_or_refused(tmp_path, paste, status):
    (tmp_path / "host.txt").write_text(paste)
    (tmp_path / "requirements.txt").write_text("torch==2.5.1\n")
    done = program.run("check", "requirements.txt", "--python", "3.11", "--host", "host.txt", cwd=tmp_path)
    assert done.returncode == status, done.stdout


@pytest.mark.parametrize(("count", "refused"), [(1024, False), (1025, True)])
def test_a_snapshot_has_only_so_many_gpus(tmp_path, count, refused):
    snapshot = json.loads((program.PROJECT / "tests/snapshot/samples/format-1.json").read_text())
    snapshot["facts"]["machine"]["gpus"] = snapshot["facts"]["machine"]["gpus"][:1] * count
    (tmp_path / "a.json").write_text(json.dumps(snapshot))
    done = program.run("check", str(tmp_path / "a.json"))
    assert (done.returncode == 2, b"machine.gpus" in done.stderr) == (refused, refused)
