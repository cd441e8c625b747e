"""A Python script as the target: its imports, its preloading and the providers it asks for."""

import pytest

from tests.support import fake_onnxruntime
from tests.support.fake_onnxruntime import ORT_1_22
from tests.support.fake_torch import TORCH_2_5, TORCH_2_8

SESSION = 'session = ort.InferenceSession("m.onnx", providers=["CUDAExecutionProvider"])\n'


@pytest.fixture
def env(env):
    TORCH_2_8.install(env)
    ORT_1_22.install(env)
    return env


def check_script(env, source, name="app.py"):
    return env.root.check(env.root.write(f"/srv/app/{name}", source), VIRTUAL_ENV=env.prefix)


@pytest.mark.parametrize(
    "imports",
    [
        "import torch\nimport onnxruntime as ort\n",
        "import os, torch.nn as nn, onnxruntime as ort\n",
        "from torch import nn\nimport onnxruntime as ort\n",
        "try:\n    import torch\nexcept ImportError:\n    pass\nimport onnxruntime as ort\n",
        "\ufeffimport torch\r\nimport onnxruntime as ort\r\n",
    ],
    ids=["plain", "list", "from", "indented", "bom-and-crlf"],
)
def test_torch_imported_first(env, imports):
    assert "app.py" in check_script(env, imports + SESSION).works("torch", "onnxruntime").text


@pytest.mark.parametrize(
    "decoy",
    ["", "# import torch\n", '"""\nimport torch\n"""\n', "import torchlight\n", "# ort.preload_dlls()\n"],
    ids=["none", "comment", "docstring", "longer-name", "commented-preload"],
)
def test_nothing_loads_the_libraries(env, decoy):
    report = check_script(env, f"import onnxruntime as ort\n{decoy}{SESSION}")
    report.fails("library-not-on-path")
    assert report.outcomes == {"onnxruntime": "cpu"}


def test_preload(env):
    check_script(env, f"import onnxruntime as ort\nort.preload_dlls()\n{SESSION}").works("onnxruntime")


def test_session_without_providers(env):
    source = 'import torch\nimport onnxruntime as ort\n\nsession = ort.InferenceSession("m.onnx")\n'
    finding = (
        check_script(env, source).fails("cpu-fallback", onnxruntime="cpu").advises("CUDAExecutionProvider")
    )
    assert finding.data["location"] == {"file": "/srv/app/app.py", "line": 4}


@pytest.mark.parametrize(
    "call",
    [
        'ort.InferenceSession(\n    path("a", ")"),\n    providers=chosen,\n)',
        'ort.InferenceSession("m.onnx", options, ["CUDAExecutionProvider"])',
        'ort.InferenceSession("m.onnx", **settings)',
    ],
    ids=["several-lines", "positional", "keywords"],
)
def test_providers_given_in_other_ways(env, call):
    assert check_script(env, f"import torch\nimport onnxruntime as ort\n{call}\n").codes("error") == []


def test_tensorrt_provider_requested(env):
    session = SESSION.replace('["', '["TensorrtExecutionProvider", "')
    report = check_script(env, f"import torch\nimport onnxruntime as ort\n{session}")
    report.fails("library-missing").mentions("libnvinfer.so.10")


def test_imported_companion_must_work(env):
    TORCH_2_5.install_vision(env)
    check_script(env, "import torch\n").warns("companion-mismatch", torch="gpu")
    check_script(env, "import torchvision\n").fails("companion-mismatch")


def test_imported_cpu_build_is_an_error(env):
    env.uninstall("onnxruntime-gpu")
    fake_onnxruntime.install_cpu_build(env, "1.22.0")
    check_script(env, f"import torch\nimport onnxruntime as ort\n{SESSION}").fails("cpu-build-installed")


def test_script_is_known_by_its_content_and_runs_in_its_shebang(env):
    path = env.root.write("/usr/local/bin/serve", f"#!{env.python}\nimport torch\n", 0o755)
    env.root.check(path).works("torch")


def test_imported_framework_that_is_not_installed_does_not_pass(env):
    report = check_script(env, "import paddle\n")
    assert report.status != 0
    assert "paddle" in report.text


ORT = "import onnxruntime as ort\n"


@pytest.mark.parametrize(
    "source",
    [
        f"{ORT}{SESSION}import torch\n",
        f"{ORT}{SESSION}ort.preload_dlls()\n",
        f"{ORT}ort.preload_dlls(cudnn=False)\n{SESSION}",
        f"{ORT}ort.preload_dlls(\n    cuda = False,\n)\n{SESSION}",
        f"{ORT}if TYPE_CHECKING:\n    import torch\n{SESSION}",
        f'{ORT}if __name__ == "__main__":\n    {SESSION}    import torch\n',
    ],
    ids=["late-import", "late-preload", "without-cudnn", "without-cuda", "type-checking", "in-main"],
)
def test_help_that_does_not_reach_the_session(env, source):
    check_script(env, source).fails("library-not-on-path", onnxruntime="cpu")


@pytest.mark.parametrize("opening", ["def unused():", "if options.train:", "def f(\n    a,\n):"])
def test_import_that_may_never_run(env, opening):
    report = check_script(env, f"{ORT}{opening}\n    import torch\n{SESSION}")
    report.warns("import-order-dependent", onnxruntime="conditional")


def test_session_in_a_function_comes_after_every_import(env):
    check_script(env, f"{ORT}def load():\n    {SESSION}import torch\nload()\n").works("onnxruntime", "torch")


def test_session_that_asks_only_for_the_cpu(env):
    on_cpu = SESSION.replace("CUDA", "CPU")
    check_script(env, f"import torch\n{ORT}{on_cpu}").fails("cpu-fallback").mentions("app.py:3")
    check_script(env, f"import torch\n{ORT}{on_cpu}{SESSION}").works("torch", "onnxruntime")


def test_optional_framework_may_be_absent(env):
    check_script(env, "import torch\ntry:\n    import cupy\nexcept ImportError:\n    cupy = None\n").works(
        "torch"
    )


@pytest.mark.parametrize("name", ["torch.py", "torch/__init__.py"])
def test_module_beside_the_script_hides_the_framework(env, name):
    env.root.write(f"/srv/app/{name}")
    check_script(env, "import torch\n").fails("package-conflict").mentions("/srv/app/torch")


DEVICES = 'os.environ["CUDA_VISIBLE_DEVICES"]'


@pytest.mark.parametrize(
    "line",
    [
        f'{DEVICES} = "-1"  # for the tests',
        "os.environ [ 'CUDA_VISIBLE_DEVICES' ]=''",
        'os.putenv("CUDA_VISIBLE_DEVICES", "3")',
        'os.environ.setdefault("CUDA_VISIBLE_DEVICES", "-1")',
        f'if __name__ == "__main__": {DEVICES} = "-1"',
    ],
)
def test_a_script_that_hides_the_gpus_itself(env, line):
    report = check_script(env, f"import os, torch\n{line}\ntorch.zeros(1).cuda()\n")
    report.fails("device-hidden", torch="cpu").advises("app.py, line 2").never_advises("unset")


@pytest.mark.parametrize(
    "lines",
    [
        f'{DEVICES} = "0"',
        f"{DEVICES} = args.gpu",
        f'{DEVICES} = "" if cpu else "0"',
        f'{DEVICES} = "".join(gpus)',
        f'if cpu:\n    {DEVICES} = "-1"',
        f'# {DEVICES} = "-1"',
        f'assert {DEVICES} == "-1"',
        f'{DEVICES} = "-1"\n{DEVICES} = "0"',
        'print(os.environ.get("CUDA_VISIBLE_DEVICES", ""))',
    ],
)
def test_a_script_that_leaves_them_in_sight(env, lines):
    check_script(env, f"import os, torch\n{lines}\n").works("torch")


@pytest.mark.parametrize(
    "lines",
    [
        f'def main():\n    {DEVICES} = "-1"',
        f'torch.cuda.init()\n{DEVICES} = "-1"',
        f'{DEVICES} = "-1"\nif gpu:\n    {DEVICES} = gpu',
        f'{DEVICES} = ""\ndel {DEVICES}',
    ],
)
def test_a_script_that_may_hide_them(env, lines):
    report = check_script(env, f"import os, torch\n{lines}\n")
    report.finding("could-not-tell").mentions("app.py, line", "CUDA_VISIBLE_DEVICES")
    assert report.status == 3


def test_whose_value_counts(env):
    def ask(line, given):
        script = env.root.write("/srv/app/app.py", f"import os, torch\n{line}\n")
        return env.root.check(script, VIRTUAL_ENV=env.prefix, CUDA_VISIBLE_DEVICES=given)

    ask(f'{DEVICES} = "0"', "-1").works("torch")
    ask(f'{DEVICES} = "-1"', "0").fails("device-hidden")
    ask('os.environ.setdefault("CUDA_VISIBLE_DEVICES", "-1")', "0").works("torch")


def test_a_library_path_counts_only_for_a_program_that_is_started_afterwards(env):
    setting = 'import os, sys\nos.environ["LD_LIBRARY_PATH"] = folders\n'
    use = f"import onnxruntime as ort\n{SESSION}"
    check_script(env, setting + use).fails("library-not-on-path")
    again = "if first:\n    os.execv(sys.executable, [sys.executable, *sys.argv])\n"
    check_script(env, setting + again + use).cannot_tell().mentions("LD_LIBRARY_PATH", "--env")


def test_a_python_home_that_is_not_the_interpreters(env):
    script = env.root.write("/srv/app/app.py", "import torch\n")
    env.root.check(script, VIRTUAL_ENV=env.prefix, PYTHONHOME="/usr").works("torch")
    report = env.root.check(script, VIRTUAL_ENV=env.prefix, PYTHONHOME=env.prefix)
    report.finding("could-not-tell").mentions("PYTHONHOME")
    assert report.status == 3
