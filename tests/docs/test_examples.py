"""Runs each page's examples in order, in a folder of its own, against a real service and a scripted provider.

A block's mark says what to do with it:

    ```sh, ```python     run it; `$RUN` is a finished run that has a fatal move
    ```sh skip           it installs, deploys or serves, so only `test_names.py` checks it
    ```toml file=NAME    save it for the page's commands to load; a `text` block is loaded as a level file
    ```toml package=NAME a file of a plug-in, which is installed as soon as its `pyproject.toml` is saved
    ```json mcp          an MCP client's configuration
"""

import json
import re
import shutil
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest
from mcp import Client, StdioServerParameters
from PIL import Image

from puzzles.files import read_collection
from tests.docs.pages import MANUAL, ROOT, blocks, links
from tests.support.plugins import write_metadata
from tests.support.provider import FakeModel, FakeProvider
from tests.support.provider.doctor import obliging
from tests.support.provider.profile import Realistic
from tests.support.service import Service, environment

SERVICE, LOCAL_MODEL = "http://127.0.0.1:8420", "http://127.0.0.1:11434/v1"
BIN = Path(sys.executable).parent
# Readers call Anthropic at its own address. Here the command is given the scripted provider's.
SHELL = """
set -euo pipefail
arcade() {
  if [[ $1 == bench && -v ANTHROPIC_API_KEY ]]; then set -- "$@" --base-url "anthropic=$ANTHROPIC"
  elif [[ $* == *anthropic:* ]]; then set -- "$@" --base-url "$ANTHROPIC"
  fi
  python -m arcade "$@"
}
"""


@pytest.fixture(scope="module")
def service(tmp_path_factory):
    with Service(tmp_path_factory.mktemp("data"), "off") as service:
        yield service


@pytest.fixture(scope="module")
def provider(service):
    player = Realistic(service.data, mishap="none")

    def script(request):
        return player(request) if "publish" in request.tools else obliging(request)

    with FakeProvider(script, key=None, models={"compatible": (FakeModel("llama3.2"),)}) as provider:
        yield provider


@pytest.fixture(scope="module")
def lost_run(service):
    run = service.start_run("sokoban/two-deliveries", agent="external")
    owner = {"Authorization": f"Bearer {run['owner_token']}"}
    for tool, arguments in (("act", {"moves": "dr"}), ("give_up", {"reason": "The crate is against the wall."})):
        assert service.http.post(f"/api/runs/{run['id']}/tools/{tool}", json=arguments, headers=owner).json()["ok"]
    return run["id"]


@pytest.fixture
def run_block(tmp_path, service, provider, lost_run, missing):
    if not (shutil.which("curl") and shutil.which("jq")):
        missing("The examples need curl and jq.")
    (tmp_path / "examples").symlink_to(ROOT / "examples")
    Image.open(ROOT / "puzzles/families/jigsaw/photos/cat.webp").save(tmp_path / "holiday.jpg")
    variables = environment(service.data, RUN=lost_run, ANTHROPIC=provider.base_url("anthropic"))
    variables["PYTHONPATH"] = f"{ROOT}:{tmp_path}"  # Where `install_project` puts a plug-in.
    # The provider refuses to be a proxy, so a request for a real provider's address fails there.
    variables |= {"https_proxy": provider.base_url("anthropic"), "no_proxy": "127.0.0.1"}
    variables["PATH"] = f"{BIN}:{variables['PATH']}"

    def run(block):
        assert all(url.startswith((SERVICE, LOCAL_MODEL)) for url in re.findall(r"https?://\S+", block.text))
        code = block.text.replace(SERVICE, service.url).replace(LOCAL_MODEL, provider.base_url("compatible"))
        command = ["bash", "-c", SHELL + code] if block.language == "sh" else [sys.executable, "-c", code]
        done = subprocess.run(command, cwd=tmp_path, env=variables, capture_output=True, text=True, timeout=300)
        assert done.returncode == 0, f"{block.text}\n{done.stdout[-2000:]}\n{done.stderr[-2000:]}"
        assert provider.rejections == []

    return run


@pytest.mark.parametrize("page", [page for page in MANUAL if any(block.mark != "skip" for block in blocks(page))])
async def test_a_pages_examples_work(page, run_block, tmp_path):
    commands = "".join(block.text for block in blocks(page) if block[:2] == ("sh", ""))
    for block in blocks(page):
        match block.language, *block.mark.split("="):
            case "sh" | "python", "":
                run_block(block)
            case "toml" | "json", "file", name:
                assert name in commands, f"No command loads {name}."
                (tmp_path / name).write_text(block.text, encoding="utf-8")
            case "text", "file", name:
                (tmp_path / name).write_text(block.text, encoding="utf-8")
                entries = read_collection(block.text.encode(), name).entries
                assert [(entry.problem, entry.warnings) for entry in entries] == [(None, ())]
            case "python" | "toml", "package", name:
                (file := tmp_path / name).parent.mkdir(exist_ok=True)
                file.write_text(block.text, encoding="utf-8")
                if file.name == "pyproject.toml":
                    install_project(file.parent, tmp_path)
            case "json", "mcp":
                assert "start_run" in await mcp_tools(block, tmp_path)
            case ("sh", "skip") | ("text", ""):
                pass
            case _:
                pytest.fail(f"Nothing checks this block:\n{block.text}")


def install_project(source, folder):
    """As pip would, for the commands that run in `folder`."""
    for module in source.glob("*.py"):
        shutil.copy(module, folder)
    project = tomllib.loads((source / "pyproject.toml").read_text())["project"]
    write_metadata(folder, project["name"], project["version"], project["entry-points"])


async def mcp_tools(block, data):
    (server,) = json.loads(block.text.replace("/PATH/TO", str(BIN)))["mcpServers"].values()
    server["args"] += ["--port", "0"]
    async with Client(StdioServerParameters(**server, env=environment(data, "off", PYTHONPATH=str(ROOT)))) as client:
        return [tool.name for tool in (await client.list_tools()).tools]


def test_links_into_the_web_app_open_a_page_and_name_a_real_level(service):
    paths = {link.removeprefix(SERVICE) for page in MANUAL for link in links(page) if link.startswith(SERVICE)}
    assert paths
    for path in paths:
        assert service.http.get(path).status_code == 200, path
        for level in re.findall(r"level=([^&]+)", path):
            assert service.http.get("/api/preview", params={"level": level}).status_code == 200, path
