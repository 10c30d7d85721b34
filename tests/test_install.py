"""The package as users install it: outside the checkout, with only the dependencies that it declares."""

import os
import re
import shutil
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest

from arcade.live.browser.installation import chromium_problem
from arcade.settings import Settings
from arcade.web_assets import EXTENSION
from puzzles.registry import pure_families
from tests.support.provider import CANARY_KEY, MODEL_IDS, PROVIDERS, FakeProvider, call, in_order
from tests.support.service import Service, arcade, environment, json_lines
from tests.support.sweeps import write_suite

ROOT = Path(__file__).parents[1]
PYTHONS = ("3.11", "3.12", "3.13", "3.14", "3.15")
PLATFORMS = (
    "x86_64-manylinux_2_28",
    "aarch64-manylinux_2_28",
    "x86_64-apple-darwin",
    "aarch64-apple-darwin",
    "x86_64-pc-windows-msvc",
)


@pytest.fixture(scope="session")
def wheel(tmp_path_factory):
    """Its tests are one `xdist_group`, so that only one worker builds it."""
    folder = tmp_path_factory.mktemp("wheel")
    subprocess.run([sys.executable, "-m", "build", "--outdir", folder, ROOT], check=True)
    return next(folder.glob("*.whl"))


@pytest.fixture
def last_commit():
    return f"git+{ROOT.as_uri()}"


def resolve(python, platform, *arguments, requirements=None):
    """With wheels only. Unlike pip, uv also evaluates the dependencies' markers for the other system."""
    command = [sys.executable, "-m", "uv", "pip", "compile", "--only-binary=:all:", "--no-header", "--no-annotate"]
    command += ["--python", sys.executable, "--python-version", python, "--python-platform", platform, *arguments]
    variables = os.environ | {"MACOSX_DEPLOYMENT_TARGET": "13.0"}
    found = subprocess.run(command, input=requirements, cwd=ROOT, env=variables, capture_output=True, text=True)
    assert found.returncode == 0, found.stderr
    return set(found.stdout.split())


@pytest.mark.install
@pytest.mark.parametrize("platform", PLATFORMS)
@pytest.mark.parametrize("python", PYTHONS)
def test_every_dependency_is_pinned_to_a_wheel(python, platform):
    pins = {line.split()[0] for line in (ROOT / "constraints.txt").read_text().splitlines()}
    assert set() < resolve(python, platform, "pyproject.toml", "--extra=dev", "--constraints=constraints.txt") <= pins
    to_build = tomllib.loads((ROOT / "pyproject.toml").read_text())["build-system"]["requires"]
    assert resolve(python, platform, "-", requirements="\n".join(to_build))


@pytest.mark.install
def test_the_example_family_installs_with_pip_and_passes_its_own_test(tmp_path):
    source, site = shutil.copytree(ROOT / "examples/hanoi", tmp_path / "hanoi"), tmp_path / "site"
    subprocess.run([sys.executable, "-m", "pip", "install", "-q", "--no-deps", "--target", site, source], check=True)
    (source / "arcade_hanoi.py").unlink()
    path = {"PYTHONPATH": os.pathsep.join([str(site), str(ROOT)])}

    played = arcade(tmp_path / "data", "run", "hanoi/three-disks", "--agent", "planner", "--json", **path)
    end = json_lines(played.stdout)[-1]
    assert (end["outcome"], end["moves"]) == ("solved", 7)
    pytest_command = [sys.executable, "-m", "pytest", "-q", "--disable-plugin-autoload"]
    subprocess.run(pytest_command, cwd=source, env=os.environ | path, check=True)


@pytest.mark.install
@pytest.mark.xdist_group("wheel")
def test_gymnasium_and_inspect_find_a_wheels_adapters_by_name(tmp_path, wheel):
    """Inspect names what is in `site-packages` by other rules than a checkout. The libraries are this environment's."""
    site = tmp_path / "site-packages"
    install = [sys.executable, "-m", "pip", "install", "-q", "--no-deps", "--target", site, wheel]
    subprocess.run(install, check=True)
    script = f"""
import gymnasium, puzzles
from inspect_ai.util import registry_create
assert puzzles.__file__.startswith({str(site)!r})
gymnasium.make("puzzles.gym:Puzzle-v0", level="sokoban/easy", reward="distance").reset(seed=1)
assert registry_create("task", "arcade/quick", mode="solo").dataset
"""
    variables = environment(tmp_path / "data", PYTHONPATH=str(site))
    subprocess.run([sys.executable, "-c", script], cwd=tmp_path, env=variables, check=True)


@pytest.mark.install
@pytest.mark.parametrize("source", [pytest.param("wheel", marks=pytest.mark.xdist_group("wheel")), "last_commit"])
def test_an_install_serves_the_page_and_finishes_runs(request, tmp_path, source, missing):
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", tmp_path / "env"], check=True)
    programs = tmp_path / "env" / "bin"
    install = [sys.executable, "-m", "pip", "--python", programs / "python", "install", "-q", "--no-compile"]
    install += ["-c", ROOT / "constraints.txt"]
    subprocess.run([*install, request.getfixturevalue(source)], check=True)

    with Service(tmp_path / "data", command=[programs / "arcade"]) as service:
        assert "/screens/home.js" in service.http.get("/").text
        for file in (file for file in (ROOT / "web").rglob("*") if file.suffix in (".js", ".css", ".svg")):
            status = service.http.get(f"/static/{file.relative_to(ROOT / 'web')}").status_code
            assert status == (404 if file.is_relative_to(EXTENSION) else 200)
        assert service.http.get("/swagger/swagger-ui-bundle.js").status_code == 200
        for family in pure_families().values():
            events = service.events(service.start_run(family.levels()[0].id)["id"])
            assert {event["status"] for event in events if event["type"] == "helper_finished"} == {"ok"}
            assert events[-1]["outcome"] == "solved"
        assert service.http.get(f"/api/runs/{events[0]['run']}/export?format=html").status_code == 200
        with FakeProvider(in_order(call("act", moves="rr"))) as server:
            for provider in PROVIDERS:
                asked = {"agent": f"{provider}:{MODEL_IDS[provider]}", "base_url": server.base_url(provider)}
                run = service.start_run("maze/front-door", CANARY_KEY, **asked)
                assert service.events(run["id"])[-1]["outcome"] == "solved"

    for module, extra in {"puzzles.gym": "gym", "arcade.evals": "inspect"}.items():
        tried = subprocess.run([programs / "python", "-c", f"import {module}"], cwd=tmp_path, capture_output=True)
        assert f"[{extra}]" in tried.stderr.decode().splitlines()[-1]

    sweep = [programs / "arcade", "bench", write_suite(tmp_path), "--agent", "planner"]
    subprocess.run(sweep, cwd=tmp_path, env=environment(tmp_path / "data"), check=True)

    printed = subprocess.check_output(
        [programs / "arcade", "extension"], cwd=tmp_path, env=environment(tmp_path / "data")
    )
    installed = Path(re.search(r"Folder: +(.*)", printed.decode())[1])
    assert installed.is_relative_to(tmp_path)
    assert {file.name for file in EXTENSION.rglob("*") if file.suffix != ".ts"} <= {
        file.name for file in installed.rglob("*")
    }

    web_task = [programs / "arcade", "run", "web/click-button", "--json"]
    options = {"cwd": tmp_path, "env": environment(tmp_path / "data", "off"), "capture_output": True, "text": True}
    refused = subprocess.run(web_task, **options)
    assert (refused.returncode, 'install the extra "web"' in refused.stderr) == (2, True)
    if source == "wheel":  # It must hold the page's script, the harness and the list of tasks.
        if problem := chromium_problem(Settings()):
            missing(problem)
        subprocess.run([*install, "--no-deps", "miniwob", "playwright", "greenlet"], check=True)
        assert json_lines(subprocess.run(web_task, **options).stdout)[-1]["outcome"] == "solved"
