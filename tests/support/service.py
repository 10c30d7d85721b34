"""The real `arcade` command, in a process of its own.

with Service(tmp_path) as service:
    run = service.start_run("maze/...")
    events = service.events(run["id"])
"""

import json
import os
import subprocess
import sys
from pathlib import Path

import httpx2

ARCADE = (sys.executable, "-m", "arcade")
TIMEOUT_SECONDS = 120


def environment(data, sandbox="wasm", **variables):
    return {**os.environ, "ARCADE_DATA": str(data), "ARCADE_SANDBOX": sandbox, **variables}


def arcade(data, *arguments, sandbox="off", **variables):
    """Run one command to its end."""
    return subprocess.run(
        [*ARCADE, *map(str, arguments)],
        env=environment(data, sandbox, **variables),
        capture_output=True,
        text=True,
        timeout=TIMEOUT_SECONDS,
    )


def json_lines(text):
    return [json.loads(line) for line in text.splitlines()]


class StreamError(Exception):
    """A stream ended early, and said why."""


class Service:
    """`arcade serve` on a loopback port. Its log is in `log_file`, in the data folder."""

    def __init__(self, data, sandbox="wasm", *, port=0, flags=(), command=ARCADE, **variables):
        self.data = Path(data)
        self.data.mkdir(parents=True, exist_ok=True)
        self.log_file = self.data / "service.log"
        self._command = [*command, "serve", "--port", str(port), *flags]
        self._environment = environment(data, sandbox, **variables)

    def __enter__(self):
        with self.log_file.open("a") as log:
            self.process = subprocess.Popen(
                self._command, env=self._environment, cwd=self.data, stdout=subprocess.PIPE, stderr=log, text=True
            )
        announced = self.process.stdout.readline()
        assert "http://" in announced, self.log_file.read_text()
        self.url = announced.split()[-1]
        self.port = int(self.url.rpartition(":")[2])
        self.http = httpx2.Client(base_url=self.url, timeout=TIMEOUT_SECONDS, trust_env=False)
        return self

    def __exit__(self, *_):
        self.http.close()
        self.process.terminate()
        try:
            self.process.wait(20)
        finally:
            self.process.kill()
            self.process.stdout.close()

    def start_run(self, level, key=None, **body):
        headers = {"X-Provider-Key": key} if key else {}
        answer = self.http.post("/api/runs", json={"level": level, "agent": "planner", **body}, headers=headers)
        assert answer.status_code == 201, answer.text
        return answer.json()

    def stream(self, run_id, **options):
        """Yield events as they come, checking that each one's id is its seq."""
        with self.http.stream("GET", f"/api/runs/{run_id}/events", **options) as answer:
            assert answer.status_code in (200, 204)
            for line in (lines := answer.iter_lines()):
                if line == "event: trouble":
                    raise StreamError(json.loads(next(lines)[6:])["detail"])
                if line.startswith("id: "):
                    seq = int(line[4:])
                elif line.startswith("data: "):
                    event = json.loads(line[6:])
                    assert event["seq"] == seq
                    yield event

    def events(self, run_id, **options):
        return list(self.stream(run_id, **options))

    def stop(self, run):
        return self.http.post(f"/api/runs/{run['id']}/stop", headers={"Authorization": f"Bearer {run['owner_token']}"})
