"""What each target starts from: the tests' fixtures, what their generators make, and the saved inputs."""

import hashlib
import io
import json
import os
import re
import tempfile
import zipfile
from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from pathlib import Path

import tomllib

from tests.fuzz.literals import texts_in
from tests.fuzz.targets import Target
from tests.support import driver, fake_process, fake_tensorrt, fatbin, image, machine, python, system, toolkit
from tests.support.elf import Elf
from tests.support.fake_onnxruntime import ORT_1_22
from tests.support.fake_torch import TORCH_2_8
from tests.support.nvidia import CUDA_12_8, CUDNN_9
from tests.support.pe import fake_dll
from tests.support.program import PROJECT
from tests.support.root import Root, as_bytes

INPUTS = PROJECT / "tests/fuzz/inputs"
Seeds = Iterator[str | bytes]

_CODE = fatbin.section("12.8", "sm_80 sm_90a compute_90", "sm_100f")
_BASE = "FROM nvidia/cuda:12.4.1-runtime-ubuntu22.04\nRUN apt-get install -y python3-pip\n"


def bundle(files: Mapping[str, image.Member]) -> bytes:
    """The form that targets/bundle.h describes."""
    parts = []
    for name, content in files.items():
        if isinstance(content, image.Link):
            parts.append(os.fsencode(f"-- {name} {'=>' if content.hard else '->'} {content.target} --"))
        elif content is None:
            parts.append(os.fsencode(f"-- {name}/ --"))
        else:
            parts.append(os.fsencode(f"-- {name} --\n") + as_bytes(content))
    return b"\n".join(parts)


def _files(pattern: str) -> Iterator[bytes]:
    return (path.read_bytes() for path in sorted(PROJECT.glob(pattern)) if path.is_file())


def _tree(folder: Path, wanted: str = "") -> dict[str, image.Member]:
    """Its links and small files, of which ELF files keep only their start."""
    files: dict[str, image.Member] = {}
    for path in sorted(folder.rglob("*")):
        name = str(path.relative_to(folder))
        if not re.search(wanted, name):
            continue
        if path.is_symlink():
            files[name] = image.Link(os.readlink(path))
        elif path.is_file():
            content = path.read_bytes()
            files[name] = content[:4] if content.startswith(b"\x7fELF") else content[:1500]
    return files


def _cases(*names: str) -> Seeds:
    for folder in sorted((PROJECT / "tests/projects/cases").glob("p*")):
        files = _tree(folder)
        for name in sorted(set(names) & set(files)):
            yield bundle({name: files[name], **files})
            yield bundle({".": None, **files})


def _binary(root: Root) -> Seeds:
    user = Elf(
        "libuser.so", (system.libc("2.36"), CUDA_12_8["cudart"]), sections=_CODE, runpath="$ORIGIN/../a"
    )
    for elf in (user, replace(user, program=True), driver.libcuda(machine.R570), CUDNN_9.front, *user.needs):
        yield elf.content
    for name in ("cublas", "nccl", "nvrtc"):
        yield CUDA_12_8[name].content
    yield (root / driver.install_stub(root) / "libcuda.so").read_bytes()
    yield from (
        path.read_bytes()
        for path in sorted((root / driver.install_compat(root, "570.124.06", [535])).glob("libcuda*"))
    )
    yield _CODE[0][1]
    yield fake_tensorrt.engine("10.9.0.34")
    root.ldconfig(system.LIB)
    yield (root / "/etc/ld.so.cache").read_bytes()


def _pe(_: Root) -> Seeds:
    yield fake_dll()
    yield fake_dll(["KERNEL32.dll", "cublas64_12.dll"], ["nvcuda.dll"], _CODE[0][1])
    own = "cudart64_12.dll"
    for wide in (True, False):
        yield fake_dll(
            [f"{own} a #1 b"],
            name=own,
            exports=["a", f"b={own[:-4]}.a", "cudaRuntimeGetVersion"],
            version="6.14.11.12080",
            description="NVIDIA CUDA Runtime, Version 12.8.90",
            wide=wide,
        )


def _syntax(_: Root) -> Seeds:
    yield from texts_in("manifests/test_*", "requirements/test_*", "projects/test_manifests")
    yield from _files("tests/projects/cases/p*/*")


def _project(_: Root) -> Seeds:
    names = {
        "python-versions": "poetry.lock",
        "lock-version": "pylock.toml",
        "[[package]]": "uv.lock",
        "[project": "pyproject.toml",
        "[tool.": "pyproject.toml",
        "setup(": "setup.py",
        "dependencies:": "environment.yml",
        "": "requirements.txt",
    }
    yield from _cases(*names.values())
    for text in texts_in(
        "projects/test_manifests", "projects/test_requirements", "requirements/test_reading"
    ):
        yield bundle({next(name for mark, name in names.items() if mark in text): text})


def _container(_: Root) -> Seeds:
    yield from _cases("Dockerfile", "compose.yaml", "deploy.yaml")
    for text in texts_in("projects/test_dockerfiles", "projects/test_deployments"):
        if "services:" in text or "kind:" in text:
            yield bundle({"compose.yaml": text})
        elif re.match("[A-Z]+ ", text):
            yield f"{_BASE}{text}\nRUN pip3 install onnxruntime-gpu\n"
    yield from (f"{_BASE}RUN {text}\n" for text in texts_in("projects/test_shell"))


def _shell(_: Root) -> Seeds:
    yield from texts_in("images/test_entry_point", "images/test_start_scripts", "projects/test_shell")


def _wheel(files: Mapping[str, str | bytes]) -> bytes:
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, content in files.items():
            archive.writestr(zipfile.ZipInfo(name), content)
    return buffer.getvalue()


def _image(_: Root) -> Seeds:
    lower = {
        "bin": image.Link("usr/bin"),
        "usr/bin/python3": "",
        "a/b": "c",
        "etc/passwd": "u:x:1:1::/h:/s\n",
    }
    upper = {
        "a/.wh..wh..opq": "",
        "etc/.wh.x": "",
        "bin/d": image.Link("etc/passwd", hard=True),
        "f" * 120: "",
    }
    layers = [image.tar(members).rstrip(b"\0") + bytes(1024) for members in (lower, upper)]
    layers = [layer + bytes(-len(layer) % 512) for layer in layers]
    variables = {
        "NVIDIA_REQUIRE_CUDA": "cuda>=12.8 brand=tesla,driver>=535,driver<536",
        "CUDA_VERSION": "12.8.1",
    }
    made = image.Image(
        layers, variables, {"Cmd": ["sh", "-c", "python3 a.py"], "User": "u", "WorkingDir": "/a"}
    )
    for members in (made.layout(), made.saved(), made.layout("gzip"), made.saved("zstd")):
        yield bundle(members)
    yield image.compress(image.tar(made.saved()), "gzip")
    yield image.compress(
        image.tar(image.Image([image.tar({"a.so": Elf("a.so", sections=_CODE)})]).saved()), "zstd"
    )
    metadata = {"torch-2.8.0.dist-info/METADATA": "Name: torch\nVersion: 2.8.0\n"}
    yield _wheel({**metadata, "torch/version.py": "cuda = '12.8'\n", "a.dll": fake_dll(["cudart64_12.dll"])})


def _machine(root: Root) -> Seeds:
    hardware = "^(proc|sys|dev|etc|run|var|[.])"
    changes: list[Callable[[Root], object]] = [machine.add_nvswitches, machine.unload_driver]
    changes += [machine.make_wsl, machine.make_jetson, machine.equip]
    for change in changes:
        change(root)
        yield bundle(_tree(root.folder, hardware))
    env = python.venv(root, system_site=True)
    for log in texts_in("check/test_xid*"):
        if "Xid" in log:
            yield bundle({**_tree(root.folder, "^(proc|sys)"), "var/log/kern.log": log})
    toolkit.install(root, CUDA_12_8)
    toolkit.install_cudnn(root, CUDNN_9, development=True)
    toolkit.install_gcc(root, 12)
    yield bundle(
        {**_tree(root.folder, r"cuda|gcc|g\+\+|dpkg"), "variables": "PATH=/usr/local/cuda/bin:/usr/bin"}
    )
    ORT_1_22.install(env)
    with_script = {**_tree(root.folder, "srv/|python3"), "variables": f"VIRTUAL_ENV={env.prefix}"}
    for text in texts_in("check/test_script*"):
        if "import " in text or "environ" in text:
            yield bundle({"srv/app/main.py": text, **with_script})
    fake_process.start(root, [env.python, "-m", "a"], {"A": "b"}, pid=7).maps(env / "a.so").uses_gpu(
        machine.R570
    )
    yield bundle(_tree(root.folder, "proc/7|srv/|python3"))
    TORCH_2_8.install(env)
    yield bundle(_tree(root.folder, "pyvenv|bin/python|torch"))
    for text in texts_in("requirements/test_index_config"):
        yield bundle({"etc/pip.conf": text, "uv.toml": text})


def _log(_: Root) -> Seeds:
    for path in sorted(PROJECT.glob("data/patterns/*.toml")):
        yield from (
            pattern["log"] for pattern in tomllib.loads(path.read_text()).values() if "log" in pattern
        )
    yield from texts_in("explain/test_forms", "formats/test_privacy")


def _host(_: Root) -> Seeds:
    yield from _files("tests/hosts/cases/*.txt")
    yield from texts_in("hosts/pastes", "hosts/test_pastes")


def _stored(_: Root) -> Seeds:
    yield from _files("tests/undo/samples/*")
    for content in [*_files("tests/snapshot/samples/*.json"), *_files("tests/measure/samples/*")]:
        yield json.dumps(json.loads(content), separators=(",", ":"), ensure_ascii=False)
    for path in sorted(PROJECT.glob("data/*.tsv")):
        # Sources are long, and only have to be there.
        table = re.sub(r"\t[^\t\n]+(\t2[\d-]+)$", r"\ts\1", path.read_text(), flags=re.MULTILINE)
        yield bundle({path.name: table if len(table) < 8000 else "\n".join(table.splitlines()[:12])})


def write(target: Target, folder: Path) -> list[Path]:
    """Writes the target's seeds, and gives their paths."""
    folder.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory() as scratch:
        root = Root(Path(scratch))
        if target.name in ("binary", "machine"):
            system.install(root)
            machine.equip(root)
        seeds = [*globals()[f"_{target.name}"](root), *_files(f"tests/fuzz/inputs/{target.name}/*")]
    contents = [seed if isinstance(seed, bytes) else seed.encode(errors="replace") for seed in seeds]
    paths = {folder / hashlib.sha1(content).hexdigest(): content for content in contents}
    for path, content in paths.items():
        path.write_bytes(content)
    return list(paths)
