"""Runs the fuzz targets: see docs/limits.md."""

import argparse
import os
import re
import signal
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from tests.fuzz import literals, seeds
from tests.fuzz.targets import TARGETS, Target

# Every allocation of an arena is a call of malloc here, so its stack would take most of the time.
_SANITIZERS = {
    "ASAN_OPTIONS": "malloc_context_size=2:quarantine_size_mb=32",
    "UBSAN_OPTIONS": "print_stacktrace=1",
}


def prepare(target: Target, folder: Path) -> None:
    seeds.write(target, folder / "seeds")
    (folder / "corpus").mkdir(exist_ok=True)
    (folder / "words").write_text(literals.dictionary(target))


def start(fuzzer: Path, target: Target, folder: Path, *options: str) -> "subprocess.Popen[bytes]":
    """The target watches its own processor time, so libFuzzer's clock is off."""
    command = [str(fuzzer), "corpus", "seeds", "-dict=words", f"-max_len={target.longest}", "-timeout=0"]
    command += ["-malloc_limit_mb=512", "-entropic_scale_per_exec_time=1", "-print_final_stats=1", *options]
    variables = {**os.environ, **_SANITIZERS, "GPUVET_FUZZ_TARGET": target.name}
    with (folder / "log").open("wb") as log:
        return subprocess.Popen(command, cwd=folder, env=variables, stderr=log)


def unreached(target: Target, log: str) -> list[str]:
    """The readers of which libFuzzer's coverage shows no function."""
    covered = set(re.findall(r"^COVERED_FUNC: .*?(src/\S+\.c):", log, re.MULTILINE))
    names = [f"src/{str(path).rpartition('/src/')[2]}" for path in target.sources]
    return [name for name in names if not any(each.endswith(name) for each in covered)]


def _processor_seconds(process: int) -> float:
    """From utime, stime, cutime and cstime: see proc_pid_stat(5)."""
    fields = Path(f"/proc/{process}/stat").read_text().rpartition(")")[2].split()
    return sum(map(int, fields[11:15])) / os.sysconf("SC_CLK_TCK")


def _run(fuzzer: Path, target: Target, folder: Path, seconds: int) -> bool:
    """The budget is processor time, so a busy machine makes the run longer and no shallower."""
    prepare(target, folder)
    process = start(fuzzer, target, folder, "-print_coverage=1")
    used = 0.0
    while process.poll() is None and (used := _processor_seconds(process.pid)) < seconds:
        time.sleep(0.5)
    process.send_signal(signal.SIGUSR1)  # libFuzzer finishes its input, reports and exits with 0
    status = process.wait()
    log = (folder / "log").read_text(errors="replace")
    runs = "".join(re.findall(r"number_of_executed_units: (\d+)", log))
    missed = unreached(target, log)
    result = (
        f"FAILED, see {folder / 'log'}" if status else f"did not reach {' '.join(missed)}" if missed else "ok"
    )
    print(f"{target.name:10} {runs:>9} inputs in {used:4.0f} s of processor time: {result}", flush=True)
    return result == "ok"


def main() -> int:
    parser = argparse.ArgumentParser(prog="make fuzz ARGS=", description=__doc__)
    parser.add_argument("names", nargs="*", metavar="TARGET", help=" ".join(each.name for each in TARGETS))
    parser.add_argument("--seconds", type=int, default=600, help="of processor time, for each target")
    parser.add_argument("--jobs", type=int, default=os.cpu_count(), help="targets that run at once")
    parser.add_argument("--build", type=Path, default=Path("build/fuzz"), help="also keeps the corpora")
    options = parser.parse_args()
    if unknown := set(options.names) - {each.name for each in TARGETS}:
        parser.error(f"there is no target {min(unknown)}")
    build = options.build.resolve()
    chosen = [each for each in TARGETS if each.name in options.names or not options.names]
    fuzzer = build / "tests/fuzz/fuzzer"
    with ThreadPoolExecutor(options.jobs) as pool:
        results = list(
            pool.map(lambda each: _run(fuzzer, each, build / "runs" / each.name, options.seconds), chosen)
        )
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
