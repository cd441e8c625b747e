"""What a start script does to the variables, against what a real shell makes of it, and what stops it."""

import subprocess

import pytest

from tests.images.asking import archive, check
from tests.support.fake_onnxruntime import ORT_1_22
from tests.support.fake_torch import TORCH_2_8
from tests.support.system import library

PYTHON = "/srv/app/.venv/bin/python"
RUN = f"{PYTHON} /app.py"


@pytest.fixture
def folders(env):
    """onnxruntime works here only with these on the loader's path."""
    TORCH_2_8.install(env)
    ORT_1_22.install(env)
    env.root.write("/app.py", "import onnxruntime\n")
    return ":".join(
        f"{env.site}/nvidia/{each.name}/lib" for each in (env.root / env.site / "nvidia").iterdir()
    )


def image(env, script, shell="/bin/bash", **settings):
    env.root.write("/start.sh", f"#!{shell}\n{script}\n", 0o755)
    return archive(env.root, Cmd=["/start.sh"], **settings)


@pytest.mark.parametrize(
    "script",
    [
        ': "${V:=-1}"; export V; %',
        'V=0; : "${V:=-1}"; export V; %',
        'V=; : "${V=0}"; export V; %',
        "V=-; export V+=1; %",
        "export V=; V+=0; %",
        'C=(env V=-1 %); exec "${C[@]}"',
        'C=(env V=0); C+=(%); "${C[@]}"',
        'C=(\n  env # V=-1\n  "A=b c" V=0\n); "${C[@]}" %',
        'C=(); export V=-1; "${C[@]}" %',
    ],
)
def test_the_variable_is_what_bash_gives(env, script):
    TORCH_2_8.install(env)
    env.root.write("/app.py", "import torch\n")
    real = subprocess.check_output(["bash", "-c", script.replace("%", "printenv V")], text=True).strip()
    report = check(image(env, script.replace("V", "CUDA_VISIBLE_DEVICES").replace("%", RUN)))
    assert (report.status, report.codes("error")) == ((0, []) if real == "0" else (1, ["device-hidden"]))


@pytest.mark.parametrize(
    "line", ["export LD_LIBRARY_PATH+=:%", ': "${LD_LIBRARY_PATH:=%}"; export LD_LIBRARY_PATH']
)
def test_other_ways_to_give_the_path(env, folders, line):
    check(image(env, f"{line.replace('%', folders)}\n{RUN}")).works("onnxruntime")


@pytest.mark.parametrize(
    "line",
    [
        "echo $D > /etc/ld.so.conf.d/nv.conf; ldconfig",
        "/sbin/ldconfig -v $D",
        "echo $D | tee -a /etc/ld.so.conf",
    ],
)
def test_folders_that_are_cached_at_the_start(env, folders, line):
    built = image(env, f"D=/opt\n{line}\n{RUN}")
    check(built).cannot_tell(onnxruntime="unknown").mentions("loader's cache")
    check(built, "--env", f"LD_LIBRARY_PATH={folders}").works("onnxruntime")
    check(image(env, f"ldconfig -v\n{RUN}")).fails("library-not-on-path")


def test_dash_has_no_source(env, folders):
    env.root.write("/usr/bin/dash", library("dash", program=True))
    env.root.link("/usr/bin/sh", "dash")
    env.root.write("/env.sh", f"export LD_LIBRARY_PATH={folders}\n")
    chained = archive(env.root, Cmd=["/bin/sh", "-c", f"source /env.sh && {RUN}"])
    check(chained).finding("could-not-tell").mentions("dash", ". /env.sh")
    assert check(image(env, f"source /env.sh\n{RUN}", "/bin/sh")).codes("error") == ["library-not-on-path"]
    for line, shell in (
        (". /env.sh", "/bin/sh"),
        ("source /env.sh || . /env.sh", "/bin/sh"),
        ("source /env.sh", "/bin/bash"),
    ):
        check(image(env, f"{line}\n{RUN}", shell)).works("onnxruntime")


@pytest.mark.parametrize(
    ("text", "command"),
    [(f"#!/bin/bash\n{RUN}\n", []), (f"{RUN}\n", ["bash"]), (f"#!{PYTHON}\nimport onnxruntime\n", [])],
)
def test_a_script_with_windows_line_ends(env, folders, text, command):
    env.root.write("/start.py", text.replace("\n", "\r\n"), 0o755)
    report = check(archive(env.root, variables={"LD_LIBRARY_PATH": folders}, Cmd=[*command, "/start.py"]))
    report.finding("could-not-tell").mentions("/start.py", "CR LF")
    assert report.status == 3


def test_python_itself_reads_any_line_ends(env, folders):
    env.root.write("/app.py", f"#!{PYTHON}\r\nimport onnxruntime\r\n")
    check(archive(env.root, variables={"LD_LIBRARY_PATH": folders}, Cmd=RUN.split())).works("onnxruntime")


@pytest.mark.parametrize("line", ["export LD_LIBRARY_PATH=/app/lib", "unset LD_LIBRARY_PATH"])
def test_a_fix_goes_where_the_script_cannot_overrule_it(env, folders, line):
    report = check(image(env, f"{line}\n{RUN}"))
    (command,) = report.fails("library-not-on-path").commands
    assert "an ENV line would not do" in " ".join(report.text.split())
    check(image(env, f"{line}\n{command}\n{RUN}")).works("onnxruntime")


def test_no_run_line_unsets_a_variable(env, folders):
    by_env = check(image(env, RUN, variables={"CUDA_VISIBLE_DEVICES": "", "LD_LIBRARY_PATH": folders}))
    assert by_env.fails("device-hidden").advises("ENV line").commands == []
    by_script = check(
        image(env, f"export CUDA_VISIBLE_DEVICES=$GPU\n{RUN}", variables={"LD_LIBRARY_PATH": folders})
    )
    assert by_script.fails("device-hidden").advises("start command").commands == []
