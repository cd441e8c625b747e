"""A missing symbol that stops the loader is found behind any number of missing ones that do not."""

import subprocess
import sys

import pytest

from tests.support import program

_LOAD = "import ctypes, sys; ctypes.CDLL(sys.argv[1])"


@pytest.mark.parametrize("needs_data", [True, False])
def test_among_symbols_that_are_never_bound(tmp_path, needs_data):
    lines = [f'__asm__(".globl unused{number}");' for number in range(2000)]
    lines += ["extern int data; int get(void) { return data; }"] * needs_data
    library = str(tmp_path / "libmany.so")
    subprocess.run(
        ["cc", "-shared", "-fPIC", "-xc", "-o", library, "-"], input="\n".join(lines).encode(), check=True
    )
    loaded = subprocess.run([sys.executable, "-c", _LOAD, library], capture_output=True)
    assert (b"undefined symbol: data" in loaded.stderr) == needs_data
    assert program.run("libs", library).returncode == loaded.returncode
