"""How each framework finds its DLLs."""

from tests.support import fatbin
from tests.support.pe import fake_dll
from tests.windows.drive import CUDNN, SITE, TOOLKITS, cuda, cudnn, windows

_CODE = fatbin.section("12.4", "sm_86 sm_89")[0][1]
_CUDA_PATH = windows(f"{TOOLKITS}/v12.6")


def _others(major):
    names = ["curand64_10", "cusolver64_11", f"cusparse64_{major}"]
    return {f"{name}.dll": fake_dll() for name in names}


def test_torch_brings_everything(drive):
    drive.torch()
    drive.ask().works("torch")


def test_torch_from_the_default_index_has_no_cuda(drive):
    drive.torch(gpu=False)
    finding = drive.ask().fails("cpu-build-installed").first_fix_runs("torch==2.6.0+cu12", "--index-url")
    assert finding.data["fixes"][0]["checked"]


def test_torch_that_lost_a_file_is_installed_again_unless_path_has_it(drive):
    drive.torch()
    drive.move(f"{SITE}/torch/lib/libiomp5md.dll", "/intel/libiomp5md.dll")
    finding = drive.ask().fails("library-missing", torch="crash").mentions("torch\\lib\\libiomp5md.dll")
    finding.first_fix_runs("torch==2.6.0+cu124", "--force-reinstall")
    drive.ask(path=["/intel"]).works("torch")


def test_torch_loads_every_dll_of_its_folder(drive):
    drive.torch()
    drive.write(f"{SITE}/torch/lib/fbgemm.dll", fake_dll(["libomp140.x86_64.dll"]))
    drive.ask().fails("library-missing", torch="crash").mentions("libomp140.x86_64.dll", "fbgemm.dll")


def test_torchvision_for_another_torch(drive):
    drive.torch()
    module = fake_dll(["c10.dll ?gone@c10@@YAXXZ"], gpu_code=_CODE)
    drive.package("torchvision", "0.22.0", {"torchvision/__init__.py": "", "torchvision/_C.pyd": module})
    drive.ask().fails("companion-mismatch").first_fix_runs("torchvision==0.21.0+cu124")


def test_onnxruntime_borrows_from_torch(drive):
    drive.torch()
    drive.onnxruntime()
    drive.ask().warns("import-order-dependent", torch="gpu", onnxruntime="conditional").advises(
        "Import torch"
    )
    drive.ask("--import", "torch,onnxruntime").works("torch", "onnxruntime")
    drive.ask("--import", "onnxruntime:preload").works("onnxruntime")


def test_onnxruntime_for_another_cuda_than_torch_gets_a_windows_build(drive):
    drive.torch()
    drive.onnxruntime(11, 8)
    finding = drive.ask().fails("library-major-mismatch", torch="gpu").first_fix_runs("onnxruntime-gpu==")
    assert finding.data["fixes"][0]["checked"]


def _ctranslate2(drive):
    files = {
        "ctranslate2/__init__.py": "",
        "ctranslate2/_ext.cp312-win_amd64.pyd": fake_dll(["ctranslate2.dll"]),
        "ctranslate2/ctranslate2.dll": fake_dll(gpu_code=_CODE, texts=["cublas64_12.dll"]),
        "ctranslate2/cudnn64_9.dll": cudnn()["cudnn64_9.dll"],
    }
    drive.package("ctranslate2", "4.6.3", files)


def test_the_front_of_cudnn_in_ctranslate2_supplies_nobody(drive):
    _ctranslate2(drive)
    drive.onnxruntime()
    finding = drive.ask("--import", "onnxruntime").fails("library-missing")
    finding.first_fix_runs("nvidia-cudnn-cu12", "nvidia\\cudnn\\bin").never_advises("\\ctranslate2")


def test_ctranslate2_looks_in_cuda_path(drive):
    _ctranslate2(drive)
    drive.ask().fails("library-missing", ctranslate2="crash").mentions("cublas64_12.dll")
    drive.toolkit()
    drive.ask(CUDA_PATH=_CUDA_PATH).works("ctranslate2")


def _cupy(drive, version):
    files = {
        "cupy/__init__.py": "",
        "cupy_backends/cuda/api/runtime.cp312-win_amd64.pyd": fake_dll(),
        "cupy_backends/cuda/libs/cublas.cp312-win_amd64.pyd": fake_dll(["cublas64_12.dll"]),
    }
    drive.package("cupy-cuda12x", version, files)
    nvrtc = fake_dll(version="6.14.11.9000", description="Version 12.6.85")
    return cuda(12) | {"nvrtc64_120_0.dll": nvrtc, "nvrtc-builtins64_126.dll": fake_dll()}


def test_cupy_13_does_not_search_path(drive):
    folder = drive.put_all("/tools/cuda/bin", _cupy(drive, "13.4.1"))
    report = drive.ask(path=[folder])
    report.fails("library-not-on-path").advises("$env:CUDA_PATH = 'C:\\tools\\cuda'").never_advises(
        "$env:PATH"
    )
    drive.ask(path=[folder], CUDA_PATH="C:\\tools\\cuda").works("cupy")


def test_cupy_14_finds_wheels(drive):
    files = _cupy(drive, "14.1.0")
    drive.put_all(f"{SITE}/nvidia/cuda_nvrtc/bin", files)
    drive.put_all(f"{SITE}/nvidia/cublas/bin", files)
    drive.ask().works("cupy")


def test_tensorrt_takes_its_wheel_or_path(drive):
    module = fake_dll(["nvinfer_10.dll"])
    files = {"tensorrt_bindings/__init__.py": "", "tensorrt_bindings/tensorrt.cp312-win_amd64.pyd": module}
    drive.package("tensorrt-cu12-bindings", "10.9.0.34", files)
    folder = drive.put_all("/TensorRT-10.9.0.34/lib", {"nvinfer_10.dll": fake_dll()})
    drive.ask().fails("library-not-on-path", tensorrt="crash").first_fix_runs(windows(folder))
    drive.ask(path=[folder]).works("tensorrt")
    libraries = {"tensorrt_libs/__init__.py": "", "tensorrt_libs/nvinfer_10.dll": fake_dll()}
    drive.package("tensorrt-cu12-libs", "10.9.0.34", libraries)
    drive.ask().works("tensorrt")


def _paddle(drive, version, lines):
    files = {
        "paddle/__init__.py": "",
        "paddle/version/__init__.py": lines,
        "paddle/base/libpaddle.pyd": fake_dll(["common.dll"], gpu_code=_CODE),
        "paddle/libs/common.dll": fake_dll(),
    }
    drive.package("paddlepaddle-gpu", version, files)


def test_paddle_2_searches_path(drive):
    _paddle(drive, "2.6.2", "cuda_version = '11.8'\ncudnn_version = '8.6.0'\n")
    folder = drive.put_all(drive.toolkit("11.8"), _others(11))
    drive.ask(path=[folder]).fails("library-missing", paddle="crash").mentions("cudnn64_8.dll")
    drive.ask(path=[folder, drive.put_all(CUDNN, cudnn("8.9.7"))]).works("paddle")


def test_paddle_3_loads_nvidias_wheels(drive):
    _paddle(
        drive, "3.0.0", "cuda_version = '12.6'\ncudnn_version = '9.5.1'\nwith_pip_cuda_libraries = 'ON'\n"
    )
    drive.wheels()
    drive.put_all(f"{SITE}/nvidia/cusolver/bin", _others(12))
    drive.ask().works("paddle")


def _tensorflow(drive, version, build):
    files = {
        "tensorflow/__init__.py": "",
        "tensorflow/python/platform/build_info.py": f"build_info = collections.OrderedDict([{build}])",
        "tensorflow/python/_pywrap_tensorflow_internal.pyd": fake_dll(gpu_code=_CODE),
    }
    drive.package("tensorflow", version, files)


def test_tensorflow_2_10_opens_by_name(drive):
    _tensorflow(
        drive, "2.10.1", "('cuda_version', '64_112'), ('cudnn_version', '64_8'), ('is_cuda_build', True)"
    )
    folder = drive.put_all(drive.toolkit("11.2"), _others(11))
    drive.ask(path=[folder]).fails("library-missing", tensorflow="cpu").mentions("cudnn64_8.dll")
    drive.ask(path=[drive.put_all(folder, cudnn("8.1.1"))]).works("tensorflow")


def test_later_tensorflow_and_jax_need_wsl(drive):
    _tensorflow(drive, "2.19.0", "('is_cuda_build', False)")
    drive.package("jaxlib", "0.6.0", {"jaxlib/__init__.py": "", "jax/__init__.py": ""})
    for name in ("tensorflow", "jax"):
        drive.ask("--import", name).fails("cpu-build-installed").advises("WSL2").never_advises("pip install")


def test_a_build_that_is_not_modelled_is_unknown(drive):
    drive.package("jaxlib", "0.4.11+cuda12.cudnn89", {"jaxlib/__init__.py": "", "jax/__init__.py": ""})
    drive.ask().cannot_tell(jax="unknown").mentions("on Windows")
