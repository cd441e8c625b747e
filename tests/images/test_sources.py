"""Each way in which an image can come gives the answer that its unpacked root gives."""

import json
import os
import pty
import shlex
import struct
import subprocess
from dataclasses import replace

import pytest

from tests.formats.test_prometheus import read
from tests.images.asking import HOST, archive, check, check_piped, saved
from tests.support import fake_program, fatbin, program
from tests.support.fake_onnxruntime import ORT_1_18
from tests.support.fake_torch import TORCH_2_3, TORCH_2_8
from tests.support.image import Image, add_blob, compress, layer_of, tar, with_index, write_folder
from tests.support.root import Root
from tests.support.system import PROCESSOR

COMPRESSIONS = ("plain", "gzip", "zstd")
CUDNN_GONE = tar({"srv/app/.venv/lib/python3.11/site-packages/nvidia/.wh.cudnn": ""})


@pytest.fixture
def sound(env):
    TORCH_2_8.install(env)
    return Image([layer_of(env.root)])


def gist(report):
    findings = [(each["code"], each["message"], each["evidence"]) for each in report.data["findings"]]
    # The toolkit puts the driver into the cache, and a described machine has it in a default folder.
    frameworks = [
        {**each, "libraries": [file for file in each["libraries"] if file["name"] != "libcuda.so.1"]}
        for each in report.data["frameworks"]
    ]
    return report.status, frameworks, findings


@pytest.mark.parametrize("inner", COMPRESSIONS)
@pytest.mark.parametrize("form", [Image.saved, Image.layout])
def test_every_packing_agrees_with_the_unpacked_root(env, tmp_path, form, inner):
    TORCH_2_3.install(env)
    ORT_1_18.install(env)
    unpacked = env.check(*HOST)
    unpacked.fails("library-major-mismatch", torch="gpu", onnxruntime="cpu")
    empty = tar({})
    files = form(Image([empty, layer_of(env.root), empty]), inner)
    assert gist(check(write_folder(tmp_path / "folder", files))) == gist(unpacked)
    for outer in COMPRESSIONS:
        data = compress(tar(files), outer)
        assert gist(check(saved(env.root, data))) == gist(unpacked)
    assert gist(check_piped(tar(reversed(files.items())))) == gist(unpacked)
    assert gist(check_piped(data)) == gist(unpacked)


def test_gpu_code_is_judged_although_its_bulk_is_not_kept(root):
    ((name, content),) = fatbin.section("12.8", "sm_80")
    header = content[16:80]
    entries = b""
    # Among so many sizes, some header lies across two of the pieces in which a layer is read.
    for number in range(300):
        size, sm = 8192 + 8 * number, 120 if number == 299 else 80
        entry = header[:8] + struct.pack("<Q", size) + header[16:28] + struct.pack("<I", sm) + header[32:]
        entries += content[:8] + struct.pack("<Q", 64 + size) + entry + b"\x5a" * size
    path = fake_program.install(root)
    file = fake_program.library("big", program=True, sections=((name, entries),))
    root.write(path, file)
    for where in (str(root.folder), archive(root)):
        done = program.run("inspect", path, "--root", where, "--json")
        assert json.loads(done.stdout)["sass"] == ["sm_80", "sm_120"]


def test_the_header_that_has_torchs_cudnn_is_kept(env):
    TORCH_2_8.install(env)
    env.root.write(env / "torch/include/caffe2/core/macros.h", '{"CUDNN_VERSION", "9.8.0"}, \\\n')
    check(archive(env.root)).works("torch")


def test_libs_and_check_take_a_path_inside_the_image(root):
    path = fake_program.install(root)
    image = archive(root)
    listed = json.loads(program.run("libs", path, "--root", image, "--json").stdout)["libraries"]
    assert {each["name"]: each["path"] for each in listed}[
        "libcudart.so.12"
    ] == "/opt/solver/lib/libcudart.so.12"
    check(path, "--root", image).works("solver")
    check("/opt/absent", "--root", image).is_refused("/opt/absent", "inside")
    assert b"--root IMAGE" in program.run("libs", image).stderr


def test_a_platform_is_chosen_and_attestations_and_absent_platforms_are_passed_over(sound, tmp_path):
    other = ("aarch64", "arm64") if PROCESSOR == "x86_64" else ("x86_64", "amd64")
    broken = replace(sound, layers=[*sound.layers, CUDNN_GONE], architecture=other[1])
    attestation = Image([b'{"predicate": 1}'], architecture="unknown", system="unknown")
    files = {}
    platforms = [each.add_to(files) for each in (broken, sound, attestation)] + [add_blob({}, b"not pulled")]
    files = with_index(
        files,
        {**add_blob(files, {"manifests": platforms}), "annotations": {"io.containerd.image.name": "app:1"}},
    )
    check_piped(tar(files)).works("torch")
    folder = write_folder(tmp_path / "layout", files)
    check(folder).works("torch")
    check(folder, "--arch", other[0]).fails("library-missing")


def test_an_image_for_another_processor_is_no_pass(sound, root):
    image = saved(root, tar(sound.layout()))
    check(image, "--arch", "aarch64" if PROCESSOR == "x86_64" else "x86_64").cannot_tell().mentions(PROCESSOR)


def test_one_of_several_images_is_named_by_its_tag(sound, tmp_path):
    files = {}
    broken = replace(
        sound, layers=[*sound.layers, CUDNN_GONE], tag="docker.io/library/app:2", variables={"A": "b"}
    )
    folder = write_folder(tmp_path / "layout", with_index(files, sound.add_to(files), broken.add_to(files)))
    check(folder).is_refused("several images", "app:1", "app:2")
    check(f"oci:{folder}:1").works("torch")
    check(f"oci:{folder}:app:2").fails("library-missing")
    check(f"oci:{folder}:3").is_refused("no image 3")


def test_docker_lists_one_image_in_both_ways(sound, root):
    files = sound.layout()
    manifest = json.loads(
        files["blobs/" + json.loads(files["index.json"])["manifests"][0]["digest"].replace(":", "/")]
    )
    config, *layers = [
        "blobs/" + each["digest"].replace(":", "/") for each in [manifest["config"], *manifest["layers"]]
    ]
    files["manifest.json"] = json.dumps([{"Config": config, "RepoTags": None, "Layers": layers}])
    check(saved(root, tar(files))).works("torch")
    check(saved(root, tar({**files, "index.json": '{"manifests": null}'}))).works("torch")


def test_a_folder_as_skopeo_and_podman_write_one_for_docker(sound, tmp_path):
    blobs = {}
    manifest = sound.add_to(blobs, "gzip")["digest"].removeprefix("sha256:")
    files = {name.removeprefix("blobs/sha256/"): content for name, content in blobs.items()}
    files |= {"manifest.json": files.pop(manifest), "version": "Directory Transport Version: 1.1\n"}
    folder = write_folder(tmp_path / "folder", files)
    check(folder).works("torch")
    check(f"dir:{folder}").works("torch")


def test_an_unpacked_image_that_was_saved_without_a_name(sound, tmp_path):
    files = {name: content for name, content in sound.saved().items() if name != "repositories"}
    assert "oci-layout" not in files
    check(write_folder(tmp_path / "folder", files)).works("torch")


def test_several_hosts_share_one_reading_of_a_pipe(sound, tmp_path):
    for name, driver in (("new", "570.133.20"), ("old", "470.256.02")):
        Root(tmp_path).write(f"hosts/{name}.csv", f"name, driver_version\nTesla T4, {driver}\n")
    done = program.run("check", "-", "--host", str(tmp_path / "hosts"), "--json", feed=tar(sound.saved()))
    verdicts = {host["name"]: host["verdict"] for host in json.loads(done.stdout)["hosts"]}
    assert (done.returncode, verdicts) == (1, {"new": "ok", "old": "broken"})


@pytest.mark.parametrize("pipe", ["-", "/dev/stdin"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_pipe_may_hold_a_snapshot(env, tmp_path, pipe, encoding):
    TORCH_2_8.install(env)
    text = program.run("snapshot", env.prefix, "--root", str(env.root.folder), *HOST).stdout.decode()
    (tmp_path / "s.json").write_text(text)
    for options, status in (((), 0), (("--driver", "470.256.02"), 1)):
        done = program.run("check", pipe, "--json", *options, feed=text.encode(encoding))
        from_file = program.check(str(tmp_path / "s.json"), *options)
        assert (done.returncode, json.loads(done.stdout)["findings"]) == (status, from_file.data["findings"])
    check_piped(text[:900].encode()).is_refused("JSON")
    check_piped(b"{}").is_refused("snapshot")


def test_metrics_name_the_image(sound, env, tmp_path):
    def targets(*arguments, **how):
        families = read(program.run("check", *arguments, "--format", "prometheus", **how).stdout.decode())
        return {labels.get("target") for samples in families.values() for labels, _ in samples}

    for name in ("a", "b"):
        Root(tmp_path).write(f"hosts/{name}.csv", "name, driver_version\nTesla T4, 570.133.20\n")
    image = saved(env.root, tar(sound.saved()))
    for host in (HOST, ("--host", str(tmp_path / "hosts"))):
        assert targets(image, *host) == {image}
        assert targets("-", *host, feed=tar(sound.saved())) == {sound.tag}
        assert targets(env.prefix, "--root", image, *host) == {f"{image}:{env.prefix}"}
        assert targets("--root", str(env.root.folder), *host) == {"/usr"}
    assert targets(saved(env.root, tar(sound.saved())[:9000]), *HOST) == {image}


@pytest.mark.parametrize("form", ["markdown", "html", "junit"])
def test_documents_name_the_image_and_keep_its_secrets(env, form):
    TORCH_2_8.install(env)
    image = archive(env.root, CUDNN_GONE, variables={"API_TOKEN": "hunter2hunter2"})
    text = program.run("check", image, *HOST, "--format", form).stdout.decode()
    assert "library-missing" in text
    assert "hunter2" not in text


def fake_tools(folder, **bodies):
    """Returns variables under which these are the only programs on PATH. Each notes its arguments."""
    Root(folder).mkdir("/")
    for name, body in bodies.items():
        Root(folder).write(
            name, f'#!/bin/sh\necho {name} "$@" >>{shlex.quote(str(folder))}/calls\n{body}\n', 0o755
        )
    return {"PATH": str(folder)}


def test_a_name_is_read_from_the_first_local_store_that_has_it(sound, root, tmp_path):
    writes = f"exec /bin/cat {shlex.quote(saved(root, tar(sound.saved())))}"
    variables = fake_tools(
        tmp_path / "bin", docker="echo No such image >&2; exit 1", podman=writes, skopeo=writes
    )
    program.check("example/app:1", *HOST, variables=variables).works("torch")
    calls = set((tmp_path / "bin/calls").read_text().splitlines())
    assert calls == {"docker save -- example/app:1", "podman save --quiet -- example/app:1"}


def test_only_a_transport_sends_skopeo_to_a_registry(tmp_path):
    variables = fake_tools(tmp_path / "bin", skopeo="echo it is not there >&2; exit 1")
    program.check("app:1", variables=variables).is_refused("skopeo: it is not there")
    assert " containers-storage:app:1 " in (tmp_path / "bin/calls").read_text()
    program.check("docker://example.invalid/app", variables=variables).is_refused("it is not there")
    assert " docker://example.invalid/app " in (tmp_path / "bin/calls").read_text()


def test_a_mistyped_path_starts_no_program(tmp_path):
    variables = fake_tools(tmp_path / "bin", docker="exit 1")
    for word in ("venv", "some/venv", "./app:1", "/app:1", "app:1; id"):
        program.check(word, variables=variables, cwd=tmp_path).is_refused("no such file")
    assert not (tmp_path / "bin/calls").exists()
    program.check("app:1", variables=fake_tools(tmp_path / "none")).is_refused("docker, podman or skopeo")


def test_commands_that_change_or_start_things_refuse_an_image(sound, root):
    image = saved(root, tar(sound.saved()))
    for words in (
        ("fix", image),
        ("fix", image, "--apply", "--yes"),
        ("env", image),
        ("fix", "--root", image),
    ):
        done = program.run(*words)
        assert (done.returncode, b"neither changes nor starts" in done.stderr) == (2, True)
    done = subprocess.run([program.GPUVET, "run", image, "--", "/bin/true"], capture_output=True, check=False)
    assert (done.returncode, b"neither changes nor starts" in done.stderr) == (125, True)


def test_progress_is_shown_only_on_a_terminal(sound, root):
    image = saved(root, tar(sound.saved()))
    assert not program.run("check", image, *HOST).stderr
    ours, theirs = pty.openpty()
    command = [program.GPUVET, "check", image, *HOST, "--json"]
    done = subprocess.run(
        command, stdout=subprocess.PIPE, stderr=theirs, env=program.BASE_VARIABLES, check=True
    )
    os.close(theirs)
    shown = b""
    while not shown.endswith(b"\r\x1b[K"):
        shown += os.read(ours, 4096)
    os.close(ours)
    assert b"Reading the image: 0 of " in shown
    assert json.loads(done.stdout)["verdict"] == "ok"
