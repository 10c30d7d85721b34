"""No request that Schemathesis makes up gets a 5xx. `ARCADE_TEST_EXAMPLES=200` makes the search a long one."""

import json
import os
import subprocess
import sys
from pathlib import Path

from tests.support.games import CORRIDOR, JIGSAW, WAREHOUSE
from tests.support.provider import CANARY_KEY, MODEL_IDS, PROVIDERS, FakeProvider, call, in_order
from tests.support.samples import COLLECTION
from tests.support.service import Service, json_lines

HERE = Path(__file__).parent
EXAMPLES = os.environ.get("ARCADE_TEST_EXAMPLES")
TOOLS = {
    "act": ["moves", "branch"],
    "drag": ["from_x", "from_y", "to_x", "to_y"],
    "publish": ["observation", "plan"],
    "observe": ["revision"],
    "rewind": ["revision", "from_revision"],
    "read_rules": [],
    "open_branch": [],
    "adopt": ["branch"],
    "run_helper": ["code"],
}


def stock(service, server):
    """Real things for the requests to name."""
    http, levels = service.http, [CORRIDOR, WAREHOUSE, JIGSAW, JIGSAW.replace("/", "-cursor/"), "maze/15x15@1"]
    trace = (HERE.parent / "fixtures" / "format-1" / "blunder.jsonl").read_text()
    played = [service.start_run(level, mode="solo") for level in (JIGSAW, CORRIDOR, CORRIDOR)]
    race = http.post("/api/races", json={"level": CORRIDOR, "entrants": [{"mode": "solo"}] * 2}).json()
    events = [event for run in (*played, *race["entrants"]) for event in service.events(run["id"])]
    uploads = [http.post("/api/levels", content=COLLECTION).json() for _ in range(2)]
    runs = [*played[:2], http.post("/api/runs/import", content=trace).json()]
    suite = {"name": "stock", "levels": [CORRIDOR], "agents": ["planner"], "modes": ["solo"]}
    sweeps = [http.post("/api/sweeps", json=suite).json() for _ in range(2)]
    return {
        "tickets": {"run_id": runs, "race_id": [race], "upload_id": uploads[:1], "sweep_id": sweeps[:1]},
        "spares": {
            "run_id": [played[2], service.start_run(CORRIDOR, agent="external")],
            "upload_id": uploads[1:],
            "sweep_id": sweeps[1:],
        },
        "in_play": [service.start_run(level, agent="external") for level in levels[1:4]],
        "values": {
            "level": [*levels, uploads[0]["ids"][0]],
            "picture": events[0]["level"]["sealed"],
            "before": [runs[0]["id"]],
            "tool": list(TOOLS),
            "branch": ["lead", "explorer-1"],
            "at": list(range(1, 30)),
            "moves": ["r", "drr", "u"],
            "family": ["sokoban"],
        },
        "tools": TOOLS,
        "files": {"/api/levels": [COLLECTION], "/api/runs/import": [trace]},
        "agents": ["planner", "external", *(f"{name}:{MODEL_IDS[name]}" for name in PROVIDERS)],
        "addresses": {name: server.base_url(name) for name in PROVIDERS},
        "key": CANARY_KEY,
    }


def test_no_made_up_request_gets_a_server_error(tmp_path):
    search = ["-n", EXAMPLES] if EXAMPLES else ["-n", "5", "--phases=fuzzing", "--seed=1"]
    with FakeProvider(in_order(call("give_up", reason="Enough."))) as server:
        listed = ",".join(map(server.base_url, PROVIDERS))
        with Service(tmp_path, "off", flags=["--public"], ARCADE_PROVIDER_URLS=listed) as service:
            command = [Path(sys.executable).with_name("schemathesis"), "run", f"{service.url}/schema/openapi.json"]
            command += ["--checks=not_a_server_error", "--max-redirects=0", "--request-timeout=60", *search]
            command += ["--suppress-health-check=all", "--generation-database=none", "--no-shrink"]
            variables = {
                "SCHEMATHESIS_HOOKS": str(HERE / "schemathesis_hooks.py"),
                "ARCADE_TEST_STOCK": json.dumps(stock(service, server)),
            }
            done = subprocess.run(command, env=os.environ | variables, cwd=tmp_path, capture_output=True, text=True)
    print(done.stdout, done.stderr)
    log = json_lines(service.log_file.read_text())
    assert [line for line in log if line["level"] == "ERROR"] == []
    assert done.returncode == 0
    reached = {line["route"] for line in log if line.get("status", 400) < 300}
    assert {f"/api/runs/{{run_id}}/{part}" for part in ("review", "fork", "tools/{tool}", "export")} <= reached
