"""A database that another process has locked, and a disk that is full."""

import os
import resource
import sqlite3
import subprocess
import threading
import time
from contextlib import ExitStack, closing, contextmanager, suppress

import pytest

from arcade.storage.database import WAIT_SECONDS
from tests.faults.scenes import command_playing, eventually, on_cue, read_up_to, start_model, summary
from tests.support.games import CORRIDOR
from tests.support.provider import FakeProvider, call
from tests.support.service import Service, StreamError

CROWD = 12
"""Runs, which is several for each of the store's threads."""


@contextmanager
def locked(data, *_processes):
    with closing(sqlite3.connect(data / "arcade.db", isolation_level=None)) as db:
        db.execute("BEGIN IMMEDIATE")
        yield "database is locked"


@contextmanager
def filled(data, *processes):
    if os.path.ismount(data):
        with suppress(OSError), (data / "ballast").open("wb", buffering=0) as ballast:
            while True:
                ballast.write(bytes(4096))
        yield "disk is full"
        (data / "ballast").unlink()
    else:
        for process in processes:
            resource.prlimit(process.pid, resource.RLIMIT_FSIZE, (4096, resource.RLIM_INFINITY))
        yield "has room"
        resource.prlimit(processes[0].pid, resource.RLIMIT_FSIZE, (resource.RLIM_INFINITY,) * 2)


@pytest.fixture(scope="module")
def service(tmp_path_factory):
    """On a file system of 16 MB. Where none can be mounted, `filled` limits the size of files."""
    data = tmp_path_factory.mktemp("disk")
    with ExitStack() as disk:
        if (
            subprocess.run(["mount", "-t", "tmpfs", "-o", "size=16m", "tmpfs", data], capture_output=True).returncode
            == 0
        ):
            disk.callback(subprocess.run, ["umount", "--lazy", data], check=True)
        with Service(data, "off") as service:
            yield service


def test_a_short_lock_is_ridden_out(service):
    cue = threading.Event()
    with FakeProvider(on_cue(cue, call("act", moves="r"))) as server:
        run = start_model(service, server)["id"]
        read_up_to(stream := service.stream(run), type="prompted")
        eventually(lambda: server.requests)
        with locked(service.data):
            cue.set()
            time.sleep(1)
            assert (len(server.requests), summary(service, run)["moves"]) == (1, 0)
        assert list(stream)[-1]["outcome"] == "solved"


@pytest.mark.parametrize("fault", [locked, filled])
def test_runs_that_cannot_be_recorded_stop_spending_and_say_why_and_the_service_recovers(service, fault, missing):
    if fault is filled and not hasattr(resource, "prlimit"):
        missing("Only Linux can fill a disk for another process.")
    cue = threading.Event()
    with FakeProvider(on_cue(cue)) as server, command_playing(service.data, server) as command:
        by_hand = service.start_run(CORRIDOR, agent="external")
        runs = [start_model(service, server)["id"] for _ in range(CROWD)]
        seen = read_up_to(stream := service.stream(runs[0]), type="prompted")
        eventually(lambda: len(server.requests) == CROWD + 1)

        def move():
            owner = {"Authorization": f"Bearer {by_hand['owner_token']}"}
            return service.http.post(f"/api/runs/{by_hand['id']}/tools/act", json={"moves": "r"}, headers=owner)

        with fault(service.data, service.process, command) as cause:
            cue.set()
            began = time.monotonic()
            with pytest.raises(StreamError, match=f"stopped spending.*{cause}"):
                next(stream)
            complaint = command.communicate()[1].splitlines()[-1]
            assert (command.returncode, "stopped spending" in complaint, cause in complaint) == (1, True, True)
            for refused in (move(), service.http.post("/api/runs", json={"level": CORRIDOR})):
                assert (refused.status_code, cause in refused.json()["detail"]) == (503, True)
            assert service.http.get(f"/api/runs/{runs[0]}/journal").json() == seen
            assert len(service.http.get("/api/runs", params={"id": runs}).json()) == CROWD
            # Were each run to wait its own turn, these reads would have queued behind them all.
            assert time.monotonic() - began < WAIT_SECONDS * CROWD / 4

        assert move().json()["revision"] == 1
        assert service.events(service.start_run(CORRIDOR, mode="solo")["id"])[-1]["outcome"] == "solved"
        # A run that was slower than the first may have saved its own end once the database was back.
        first, *others = (service.events(run)[-1] for run in runs)
        assert first["outcome"] == "interrupted"
        assert all(end["outcome"] == "interrupted" or "could not be recorded" in end["reason"] for end in others)
        assert service.http.get(f"/api/runs/{runs[0]}/verify").json()["valid"]
    assert len(server.requests) == CROWD + 1
