"""The fuzz targets of targets/targets.c, and the readers that each must reach."""

from dataclasses import dataclass
from pathlib import Path

from tests.support.program import PROJECT


@dataclass(frozen=True)
class Target:
    name: str
    longest: int  # input, in bytes
    readers: str  # patterns under src/, without the ending

    @property
    def sources(self) -> list[Path]:
        return sorted({path for each in self.readers.split() for path in PROJECT.glob(f"src/{each}.c")})


TARGETS = (
    Target(
        "binary",
        20000,
        "parse/elf* parse/binary parse/constants parse/fatbin parse/engine parse/ldcache parse/digest "
        "collect/identify collect/driver_library collect/gpu_code collect/inspect",
    ),
    Target(
        "syntax",
        2048,
        "parse/text parse/toml* parse/yaml parse/tree parse/json parse/settings parse/compose_text "
        "parse/pep440 parse/markers parse/constraints parse/requirement* parse/pip_report parse/python* "
        "parse/gbk parse/setup_script base/hostlist collect/project_conda_spec",
    ),
    Target("project", 4096, "collect/project collect/project_* collect/requirements collect/blueprints"),
    Target(
        "container",
        4096,
        "parse/dockerfile parse/arguments collect/dockerfile collect/docker/* collect/compose* "
        "collect/kubernetes* collect/workload",
    ),
    Target(
        "shell",
        2048,
        "parse/shell_* parse/wrappers collect/entry_point collect/entry/* collect/shell_test collect/launch",
    ),
    Target(
        "image",
        32768,
        "vfs/blobs vfs/layer vfs/spill vfs/tar vfs/tree vfs/zip collect/image_manifest collect/container",
    ),
    Target(
        "machine",
        16384,
        "parse/maps collect/proc collect/processors collect/kernel_log collect/devices collect/platform "
        "collect/machine collect/toolkits collect/compiler collect/ldconfig collect/python collect/packages "
        "collect/windows/python collect/script* collect/index_config collect/hook",
    ),
    Target("log", 4096, "parse/anchors parse/log_text parse/regex collect/log* base/redact*"),
    Target("host", 4096, "parse/paste collect/host_text collect/host_csv collect/host_gpus"),
    Target("stored", 32768, "snapshot/read snapshot/consistency bench/baseline undo/ledger kb/newer"),
    Target("pe", 32768, "parse/pe parse/pe_* parse/binary collect/pe_code loader/dll*"),
)
