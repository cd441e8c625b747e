"""The configured index: pip's order against pip itself, and uv's as uv 0.13 was seen to choose."""

import random
import subprocess
import sys
from pathlib import Path

import pytest

from tests.requirements import driver

_ASK_PIP = """
import sys
sys.prefix = sys.argv[1]
from pip._internal.commands import create_command
print(create_command("install").parse_args([])[0].index_url.strip())
"""
_PIP_FILES = ("xdg1/pip", "xdg2/pip", "home/.pip", "home/.config/pip", "config/pip", "venv", "named")
_PIP_LINES = (
    "index-url = {}",
    "index-url\u00a0=\u00a0{}\u3000",
    "INDEX_URL: {}",
    "timeout = 5\n; no\nindex-url =\n    {}",
    "# index-url = {}",
)


def _pip_file(chance: random.Random, folder: str) -> str:
    sections = chance.sample(("global", "install", "download", "freeze", "list"), 2)
    lines = [
        chance.choice((*_PIP_LINES, "index-url =")).format(f"file:///{folder}/{name}") for name in sections
    ]
    return "".join(f"[{name}]\n{line}\n\n" for name, line in zip(sections, lines, strict=True))


@pytest.mark.parametrize("seed", range(16))
def test_pips_order(tmp_path: Path, seed: int) -> None:
    pytest.importorskip("pip")
    chance = random.Random(seed)
    driver.write(
        tmp_path, {f"{name}/pip.conf": _pip_file(chance, name) for name in chance.sample(_PIP_FILES, 5)}
    )
    variables = {"HOME": f"{tmp_path}/home", "XDG_CONFIG_DIRS": f"{tmp_path}/xdg1:{tmp_path}/xdg2"}
    for name, value in (("XDG_CONFIG_HOME", "config"), ("PIP_CONFIG_FILE", "named/pip.conf")):
        if chance.random() < 0.4:
            variables[name] = f"{tmp_path}/{value}"
    command = [sys.executable, "-c", f"import sys; sys.path = {sys.path}\n{_ASK_PIP}", tmp_path / "venv"]
    truth = subprocess.check_output(command, env=variables, text=True).strip()
    [ours] = driver.run("pip", "", tmp_path / "venv", variables=variables)
    assert ours == truth or (not ours and not truth.startswith("file:"))


_GLOBAL = "[global]\nindex-url = {}\n".format
_LISTED = "[[index]]\nurl = 'other'\n[[index]]\ndefault = true # yes\nurl = \"{}\"\n".format
_USER = "home/.config/uv/uv.toml"


@pytest.mark.parametrize(
    ("tool", "files", "variables", "expected"),
    [
        ("pip", {}, {}, ""),
        ("pip", {"etc/pip.conf": _GLOBAL("a").encode("utf-8-sig")}, {"PIP_INDEX_URL": ""}, "a"),
        ("pip", {"etc/pip.conf": _GLOBAL("a")}, {"PIP_INDEX_URL": "b"}, "b"),
        ("pip", {"etc/pip.conf": _GLOBAL("a")}, {"PIP_CONFIG_FILE": "/dev/null"}, ""),
        ("pip", {"etc/pip.conf": _GLOBAL("a"), "etc/xdg/pip/pip.conf": _GLOBAL("b")}, {}, "a"),
        ("pip", {"etc/pip.conf": "[global]\nextra-index-url =\n  index-url = a"}, {"UV_INDEX_URL": "b"}, ""),
        ("uv", {"etc/pip.conf": _GLOBAL("a")}, {"PIP_INDEX_URL": "b"}, ""),
        ("uv", {}, {"UV_INDEX_URL": "a", "UV_DEFAULT_INDEX": "b"}, "b"),
        ("uv", {"uv.toml": _LISTED("a")}, {"UV_INDEX_URL": "b"}, "b"),
        ("uv", {"uv.toml": "index-url = 'a'", "etc/uv/uv.toml": _LISTED("b")}, {}, "b"),
        ("uv", {"uv.toml": "index-url = 'a'", _USER: "[pip]\nindex-url = 'b'"}, {}, "b"),
        ("uv", {_USER: _LISTED("a"), "etc/uv/uv.toml": _LISTED("b")}, {}, "a"),
        ("uv", {_USER: "index = [{url = 'a'},\n {url = 'b', default = true}]"}, {}, "b"),
        ("uv", {_USER: "[[index]]\nurl = 'a'\ndefault = false"}, {}, ""),
        ("uv", {"pyproject.toml": "[tool.uv]\nindex-url = 'a'", _USER: "index-url = 'b'"}, {}, "a"),
        ("uv", {"pyproject.toml": "[tool.uv]\nindex-url = 'a'", "uv.toml": ""}, {}, ""),
        ("uv", {"pyproject.toml": "[project]\nreadme = '''\n[tool.uv]\nindex-url = 'a'\n'''"}, {}, ""),
        ("uv", {_USER: _LISTED("a")}, {"UV_NO_CONFIG": "1"}, ""),
        ("uv", {_USER: _LISTED("a"), "mine.toml": "index-url = 'b'"}, {"UV_CONFIG_FILE": "/mine.toml"}, "b"),
    ],
)
def test_in_a_tree(
    tmp_path: Path, tool: str, files: dict[str, str | bytes], variables: dict[str, str], expected: str
) -> None:
    driver.write(tmp_path, files)
    assert driver.run(tool, tmp_path, "", variables={"HOME": "/home", **variables}) == [expected]
