"""What is read from each layout, however it was pasted or saved."""

import csv
import html
import io
import json
import random
import re
from pathlib import Path

import pytest

from tests.hosts import pastes
from tests.support import program

_FOLDER = Path(__file__).with_name("cases")
_CASES = list(csv.DictReader((_FOLDER / "cases.tsv").read_text().splitlines(), delimiter="\t"))
_MANGLINGS = {
    "collapsed": lambda text: re.sub(" +", " ", text).encode(),
    "quoted": lambda text: ("> ```\n" + re.sub("(?m)^", "> ", text) + "\n> ```\n").encode(),
    "html": lambda text: html.escape(text).replace(" ", "&nbsp;").replace("\n", "<br/>").encode(),
    "twice": lambda text: f"{text}\n\n{text}".encode(),
    "utf-16": lambda text: text.replace("\n", "\r\n").encode("utf-16"),
    "gbk": lambda text: f"显卡信息：\n{text}".encode("gbk"),
    "joined": lambda text: " ".join(text.split()).encode(),
}


def _machine(content, *options):
    done = program.run("matrix", "cuda", "--host", "-", "--json", *options, feed=content)
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)["machine"]


def _reading(content):
    machine = _machine(content)
    capabilities = tuple(gpu["sm"] and int(gpu["sm"][3:]) for gpu in machine["gpus"])
    return machine["driver"], capabilities, machine["platform"]


@pytest.mark.parametrize("case", _CASES, ids=lambda case: case["file"])
def test_whole_pastes(case):
    machine = _machine((_FOLDER / case["file"]).read_bytes())
    assert machine["driver"] == (case["driver"] or None)
    assert len(machine["gpus"]) == int(case["gpus"] or 0)
    assert [gpu["sm"] for gpu in machine["gpus"][:1]] == ([case["sm"] or None] if case["gpus"] else [])


@pytest.mark.parametrize("paste", pastes.FOUND + pastes.MADE + pastes.TABULAR)
def test_layouts(paste):
    assert _reading(paste.text.encode()) == paste[1:]


@pytest.mark.parametrize("mangling", _MANGLINGS)
def test_mangled_text_reads_like_clean_text(mangling):
    texts = [(_FOLDER / case["file"]).read_text() for case in _CASES] + [paste.text for paste in pastes.MADE]
    for text in texts:
        # CSV has nothing but its line ends to tell rows apart.
        if mangling != "joined" or "--query-gpu" not in text:
            assert _reading(_MANGLINGS[mangling](text)) == _reading(text.encode()), text


@pytest.mark.parametrize("header", ["name, compute_cap\n", ""])
@pytest.mark.parametrize(
    "between", ["WARNING: infoROM is corrupted at gpu 0000:3B:00.0\n", "\0\0\0", "--More--\nmore\n"]
)
def test_csv_goes_on_after_an_interruption(header, between):
    text = f"{header}Tesla T4, 7.5\nTesla T4, 7.5\n{between}Tesla P40, 6.1\n"
    assert _reading(text.encode())[1] == (75, 75, 61)


def test_no_gpu_is_lost_to_a_hole_anywhere_in_a_row():
    row = "NVIDIA GeForce RTX 5090, 12.0"
    for at in range(1, len(row)):
        text = f"name, compute_cap\nTesla T4, 7.5\nTesla T4, 7.5\n{row[:at]}\0{row[at:]}\nTesla P40, 6.1\n"
        found = _reading(text.encode())[1]
        assert (found[:2], found[-1]) == ((75, 75), 61), at
        assert found[2] in (120, None), at


def test_a_gpu_that_does_not_answer_is_an_unknown_one():
    text = b"name, compute_cap\nTesla T4, 7.5\n[Unknown Error], [N/A]\nTesla P40, 6.1\n"
    assert _reading(text)[1] == (75, None, 61)


def test_collect_env_gives_the_system():
    text = (_FOLDER / "host-008.txt").read_bytes().replace(b"x86_64", b"aarch64")
    machine = _machine(text)
    assert (machine["arch"], machine["glibc"]) == ("aarch64", "2.27")
    assert b"Python 3.10" in program.run("plan", "torch", "--host", "-", feed=text).stdout


@pytest.mark.parametrize(
    "text", [b'ID="rocky"\nVERSION_ID="9.4"\n', b"OS: Rocky Linux 9.4 (Blue Onyx) (x86_64)"]
)
def test_the_distribution_gives_glibc(text):
    assert _machine(text)["glibc"] == "2.34"


def test_a_driver_newer_than_the_data_has_the_level_that_it_reports():
    text = pastes.table("905.10", "0  Tesla T4  On | 00000000:01:00.0 Off", cuda="19.1").encode()
    assert _machine(text)["cuda"] == "19.1"
    assert _machine(text, "--driver", "910")["cuda"] is None


def test_options_override_the_text():
    options = ["--driver", "535", "--gpu", "8.9", "--os", "wsl", "--arch", "aarch64", "--glibc", "2.39"]
    machine = _machine((_FOLDER / "host-008.txt").read_bytes(), *options)
    assert [machine[key] for key in ("driver", "platform", "arch", "glibc")] == [
        "535",
        "wsl",
        "aarch64",
        "2.39",
    ]
    assert [gpu["sm"] for gpu in machine["gpus"]] == ["sm_89"]


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("", "no machine"),
        ("NVIDIA makes GPUs, and I have one.\nGPU 0: out of memory\n", "no machine"),
        ("GPU models and configuration: No CUDA Nvidia driver version: No CUDA", "no machine"),
        (
            "NVIDIA-SMI has failed because it couldn't communicate with the NVIDIA driver.",
            "nvidia-smi failed",
        ),
        (
            "Failed to initialize NVML: Driver/library version mismatch\nNVML library version: 535.104",
            "failed",
        ),
        (pastes.table("470.57.02") + pastes.table("535.54.03"), "two drivers"),
        pytest.param("x" * (5 << 20), "limit of 4 MB", id="large"),
    ],
)
def test_refusals_name_the_file_and_the_cause(tmp_path, text, reason):
    (tmp_path / "paste.txt").write_text(text)
    done = program.run("matrix", "--host", "paste.txt", cwd=tmp_path)
    assert done.returncode == 2
    assert re.match(f"gpuvet: paste.txt: .*{reason}", done.stderr.decode())


def test_damaged_text_is_read_or_refused():
    chance = random.Random(4)
    for paste in pastes.FOUND + pastes.MADE + pastes.TABULAR:
        content = bytearray(paste.text.encode())
        for _ in range(6):
            content[chance.randrange(len(content))] = chance.choice(b"\0\n|,.<&\x1b\xff9")
        done = program.run("matrix", "cuda", "--host", "-", "--json", feed=bytes(content))
        assert ("error" if done.returncode == 2 else "machine") in json.loads(done.stdout)


@pytest.mark.parametrize(
    ("driver", "platform"),
    [
        ("556.12", "wsl"),
        ("537.13", "wsl"),
        ("555.58", "linux"),
        ("535.98", "linux"),
        ("418.67", "linux"),
        ("570.144", "linux"),
    ],
)
def test_a_number_that_only_windows_has_means_wsl(driver, platform):
    assert _machine(f"name, driver_version\nTesla T4, {driver}\n".encode())["platform"] == platform


@pytest.mark.parametrize("how", [{"delimiter": ";"}, {"delimiter": "\t"}, {"quoting": csv.QUOTE_ALL}])
def test_a_query_that_has_been_through_a_spreadsheet(how):
    table = io.StringIO()
    rows = [("name", "driver_version", "compute_cap"), ("Tesla T4", "535.183.01", "7.5")]
    csv.writer(table, **how).writerows([*rows, ("NVIDIA GeForce RTX 5090", "535.183.01", "12.0")])
    assert _reading(table.getvalue().encode())[:2] == ("535.183.01", (75, 120))
