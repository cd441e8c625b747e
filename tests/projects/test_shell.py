"""What a RUN installs, against what a real shell makes of the same script."""

import random
import subprocess

import pytest

from tests.projects.asking import check, versions

RELEASES = ["2.3.0", "2.3.1", "2.4.0", "2.4.1", "2.5.0", "2.5.1", "2.6.0"]
WORDS = [
    "$V",
    '"${V}"',
    "${U:-$V}",
    "${U-$W}",
    "${U:=$W}",
    "${V:+$W}",
    "${LONG%%+*}",
    "${PIN#*==}",
    "$(echo $W)",
    "`echo $V`",
]
TESTS = [
    "true",
    "false",
    '[ "$V" = "$W" ]',
    '[ "$V" != 2.4.0 ]',
    '[ -z "$U" ]',
    'test -n "${U:-}"',
    '! [ "$W" = 2.5.1 ]',
]


def statement(dice, depth):
    inner = [statement(dice, depth - 1) for _ in range(2)] if depth else []
    plain = [
        f"pip install torch=={dice.choice(WORDS)}",
        f"pip install \\\n  'torch=={dice.choice(RELEASES)}'",
        f"{dice.choice('VWU')}={dice.choice(RELEASES)}",
        f"export W={dice.choice(WORDS)}",
        "unset U",
    ]
    if not depth:
        return dice.choice(plain)
    test = dice.choice(TESTS)
    return dice.choice(
        [
            f"if {test}; then {inner[0]}; else {inner[1]}; fi",
            f"if {test}; then {inner[0]}; elif {dice.choice(TESTS)}; then {inner[1]}; fi",
            f"{test} && {{ {inner[0]}; true; }} || {{ {inner[1]}; }}",
            f"( {inner[0]} ); {inner[1]}",
            f"for V in {' '.join(dice.sample(RELEASES, 2))}; do {inner[0]}; done",
            f'case "$V" in 2.3.*|2.6.0) {inner[0]};; *) {inner[1]};; esac',
            f"{inner[0]}; {inner[1]}",
        ]
    )


@pytest.mark.parametrize("seed", range(40))
def test_the_last_release_that_a_script_installs(tmp_path, seed):
    dice = random.Random(seed)
    start = "V=2.3.1 W=2.4.1 LONG=2.5.0+cu124 PIN=torch==2.6.0; pip install torch==2.4.0"
    script = f"{start}; {statement(dice, 3)}; true"
    real = subprocess.run(
        ["sh", "-c", f'pip() {{ echo "$2"; }}; {script}'], env={}, capture_output=True, text=True, check=True
    )
    report = check(tmp_path, {"Dockerfile": f"FROM python:3.11\nRUN {script}\n".encode()}).works("torch")
    assert f"torch=={versions(report)['torch'].partition('+')[0]}" == real.stdout.split()[-1], script
