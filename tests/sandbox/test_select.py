import asyncio
import io
import subprocess
import sys
import tarfile
from pathlib import Path

import pytest

from sandbox import open_sandbox
from sandbox.docker import image
from tests.support.sandboxes import eventually, ready_sandbox


@pytest.fixture
def recipe(docker_api, installation, monkeypatch, tmp_path):
    """Call with a line to add to the packaged Dockerfile, which makes it one that this engine has not built."""
    packaged = image.DOCKERFILE.read_text()
    monkeypatch.setattr(image, "DOCKERFILE", tmp_path / "Dockerfile")
    yield lambda line: image.DOCKERFILE.write_text(f"{packaged}{line}\nLABEL test={installation}\n")
    if docker_api.images(image.packaged_tag()):
        docker_api.remove_image(image.packaged_tag(), force=True)


def test_the_service_loads_no_heavy_package_to_run_a_helper():
    code = """
import asyncio, sys, sandbox

async def main():
    async with sandbox.open_sandbox("wasm", installation="test") as box:
        print((await box.run("", {})).status, {"docker", "wasmtime", "componentize_py"} & set(sys.modules))

asyncio.run(main())
"""
    said = subprocess.check_output([sys.executable, "-c", code], cwd=Path(__file__).parents[2], text=True)
    assert said == "ok set()\n"


@pytest.mark.parametrize(("choice", "why"), [("off", "turned off"), ("docker", "No Docker engine answers")])
async def test_with_no_sandbox_nothing_runs_on_the_host(no_engine, installation, tmp_path, choice, why):
    async with open_sandbox(choice, installation=installation) as box:
        result = await box.run("open(path, 'w')", {"path": str(tmp_path / "planted")})
        report = await box.settled()
    assert (result.status, report.name, report.state) == ("unavailable", "none", "unavailable")
    assert why in result.output
    assert why in report.detail
    assert not (tmp_path / "planted").exists()


async def test_auto_enters_at_once_and_says_why_it_fell_back(no_engine, installation):
    async with open_sandbox("auto", installation=installation) as box:
        assert box.status().state == "preparing"
        assert (await box.run("print(1)", {})).output == "1\n"
        assert box.status().name == "wasm"
        assert "No Docker engine answers" in box.status().detail


async def test_auto_makes_do_with_webassembly_until_the_image_is_built(relay, recipe, installation):
    recipe("")
    relay.may_build.clear()
    async with open_sandbox("auto", installation=installation) as box:
        report = await box.ready()
        assert (report.name, report.state) == ("wasm", "ready")
        assert "Building the Docker image" in report.detail
        across_the_change = asyncio.create_task(box.run("import sys, time\ntime.sleep(2)\nprint(sys.platform)", {}))
        await asyncio.sleep(0)

        relay.may_build.set()
        report = await box.settled()
        assert (report.name, report.state) == ("docker", "ready")
        assert image.packaged_tag() in report.detail
        code = "import numpy, PIL.Image\nprint(numpy.asarray(PIL.Image.frombytes('RGB', (1, 1), rgb)).tolist())"
        assert (await box.run(code, {"rgb": b"\1\2\3"})).output == "[[[1, 2, 3]]]\n"
        assert (await across_the_change).output == "wasi\n"


async def test_auto_stays_with_webassembly_when_the_image_does_not_build(recipe):
    recipe("COPY absent /")
    async with ready_sandbox("auto") as box:
        assert box.status().name == "wasm"
        assert "The Docker image did not build" in box.status().detail


async def test_a_named_image_is_used_as_it_is_and_its_real_modules_are_reported(docker_api):
    base = image.DOCKERFILE.read_text().split("ARG BASE=")[1].split()[0]
    async with ready_sandbox("auto", image=base) as box:
        assert box.status().name == "docker"
        assert "heapq" in box.status().modules
        assert "numpy" not in box.status().modules
        assert "No module named 'numpy'" in (await box.run("import numpy", {})).output


async def test_a_named_image_that_is_absent_is_named_in_the_reason(docker_api, installation):
    async with open_sandbox("docker", installation=installation, image=installation) as box:
        assert f"no image named {installation}" in (await box.ready()).detail


async def test_an_image_without_python_is_refused_and_leaves_no_container(docker_api, installation, containers):
    with tarfile.open(fileobj=(empty := io.BytesIO()), mode="w") as archive:
        archive.addfile(tarfile.TarInfo("empty"))
    docker_api.import_image_from_data(empty.getvalue(), repository=installation)
    try:
        async with open_sandbox("docker", installation=installation, image=installation) as box:
            report = await box.ready()
        assert report.state == "unavailable"
        assert "python3" in report.detail
        await eventually(lambda: not containers())
    finally:
        docker_api.remove_image(installation, force=True)
