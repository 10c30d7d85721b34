"""The package as users install it: outside the checkout, with only the dependencies that it declares."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from puzzles.registry import FAMILIES
from tests.support.provider import CANARY_KEY, MODEL_IDS, PROVIDERS, FakeProvider, call, in_order
from tests.support.service import Service, arcade, json_lines

ROOT = Path(__file__).parents[1]


def wheel(folder):
    subprocess.run([sys.executable, "-m", "build", "--outdir", folder, ROOT], check=True)
    return next(folder.glob("*.whl"))


def last_commit(_folder):
    return f"git+{ROOT.as_uri()}"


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
@pytest.mark.parametrize("source", [wheel, last_commit])
def test_an_install_serves_the_page_and_finishes_runs(tmp_path, source):
    subprocess.run([sys.executable, "-m", "venv", tmp_path / "env"], check=True)
    programs = tmp_path / "env" / "bin"
    install = [programs / "pip", "install", "-q", "--no-compile", "-c", ROOT / "constraints.txt"]
    subprocess.run([*install, source(tmp_path)], check=True)

    with Service(tmp_path / "data", command=[programs / "arcade"]) as service:
        assert "/static/screens/home.js" in service.http.get("/").text
        for file in (file for file in (ROOT / "web").rglob("*") if file.suffix in (".js", ".css", ".svg")):
            assert service.http.get(f"/static/{file.relative_to(ROOT / 'web')}").status_code == 200
        for family in FAMILIES.values():
            events = service.events(service.start_run(family.levels()[0].id)["id"])
            assert {event["status"] for event in events if event["type"] == "helper_finished"} == {"ok"}
            assert events[-1]["outcome"] == "solved"
        assert service.http.get(f"/api/runs/{events[0]['run']}/export?format=html").status_code == 200
        with FakeProvider(in_order(call("act", moves="rr"))) as server:
            for provider in PROVIDERS:
                asked = {"agent": f"{provider}:{MODEL_IDS[provider]}", "base_url": server.base_url(provider)}
                run = service.start_run("maze/front-door", CANARY_KEY, **asked)
                assert service.events(run["id"])[-1]["outcome"] == "solved"
