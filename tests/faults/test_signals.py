"""Processes that are killed, told to end, or share one data folder."""

import json
import sqlite3
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress

import psutil

from arcade.storage.owners import token_hash
from arcade.storage.runs import LEASE_SECONDS
from tests.faults.scenes import HANG, command_playing, eventually, model_at, read_up_to, start_model, summary
from tests.support.games import CORRIDOR
from tests.support.provider import CANARY_KEY, FakeProvider, call
from tests.support.service import Service, arcade, json_lines

HARD = """\
#################
#@              #
# $ $ $ $ $ $ $ #
#   #   #   #   #
# $ $ $ $ $ $ $ #
#               #
# $ $ $ $ $ $ $ #
#               #
######## ########
#               #
#.......        #
#..............##
#################
"""
"""Its par search takes all the time that it has, and its review takes seconds."""


def one_move_then_hang(request):
    return call("act", moves="r") if request.turn == 1 else HANG


def living(processes):
    alive = []
    for process in processes:
        with suppress(psutil.NoSuchProcess):
            alive += [process] if process.status() != psutil.STATUS_ZOMBIE else []
    return alive


def keep_searching(service, pool):
    """The answers to come of a par search and a review, once both are under way."""
    (level,) = service.http.post("/api/levels", content=HARD).json()["ids"]
    run = service.start_run(level, agent="external")
    owner = {"Authorization": f"Bearer {run['owner_token']}"}
    service.http.post(f"/api/runs/{run['id']}/tools/act", json={"moves": "rdu" + "rrrrdu" * 3}, headers=owner)
    service.stop(run)
    asked = [
        pool.submit(service.http.get, path) for path in (f"/api/par?level={level}", f"/api/runs/{run['id']}/review")
    ]

    def searching():
        workers = psutil.Process(service.process.pid).children()
        return sum(worker.nice() > 0 and worker.status() == psutil.STATUS_RUNNING for worker in workers) == 2

    eventually(searching)
    return asked


def test_a_kill_loses_nothing_seen_and_ends_only_the_dead_processs_run_once(tmp_path):
    """One story, so that the wait for a lease is shared: the living processes' runs must outlast it."""
    with (
        FakeProvider(one_move_then_hang) as server,
        command_playing(tmp_path, server) as command,
        Service(tmp_path, "off") as survivor,
        Service(tmp_path) as victim,
    ):
        (commanded,) = eventually(lambda: [run["id"] for run in survivor.http.get("/api/runs").json()])
        served = start_model(survivor, server)
        assert victim.events(victim.start_run("maze/15x15@1", mode="helpers")["id"])[-1]["outcome"] == "solved"
        doomed = start_model(victim, server)["id"]
        seen = read_up_to(victim.stream(doomed), call=2)
        workers = psutil.Process(victim.process.pid).children(recursive=True)
        assert len(workers) >= 2  # The level's maker, and the sandbox.
        victim.process.kill()
        killed = time.monotonic()

        listed = {run["id"]: run["outcome"] for run in json_lines(arcade(tmp_path, "runs", "--json").stdout)}
        assert (listed[commanded], listed[served["id"]]) == (None, None)
        *kept, end = survivor.events(doomed)  # The command and the survivor both look for expired leases.
        assert time.monotonic() - killed > LEASE_SECONDS / 2
        assert kept == seen
        assert (end["outcome"], end["moves"]) == ("interrupted", 1)
        assert end["estimated_usd"] == seen[-1]["reservation"]["cost_usd"] == summary(survivor, doomed)["estimated_usd"]
        assert living(workers) == []

        assert [summary(survivor, run)["outcome"] for run in (commanded, served["id"])] == [None, None]
        read_up_to(watching := survivor.stream(commanded), call=2)
        assert survivor.stop({"id": commanded, "owner_token": "a guess"}).status_code == 403
        with closing(sqlite3.connect(tmp_path / "arcade.db")) as db, db:  # The command shows nobody its token.
            db.execute("UPDATE runs SET owner_hash = ? WHERE id = ?", (token_hash("known"), commanded))
        survivor.stop({"id": commanded, "owner_token": "known"})
        assert [event["outcome"] for event in watching] == ["stopped"]
        assert json.loads(command.communicate()[0])["outcome"] == "stopped"
        assert summary(survivor, served["id"])["outcome"] is None
        assert survivor.events(doomed) == [*seen, end]


def test_one_service_stops_anothers_run_and_sigterm_ends_the_rest_within_five_seconds(tmp_path):
    with (
        FakeProvider(one_move_then_hang) as server,
        ThreadPoolExecutor() as pool,
        Service(tmp_path, "off") as other,
        Service(tmp_path, "off") as service,
    ):
        stopped, run = start_model(service, server), start_model(service, server)
        read_up_to(elsewhere := other.stream(stopped["id"]), call=2)
        other.stop(stopped)
        assert [event["outcome"] for event in elsewhere] == ["stopped"]

        keys = {"X-Provider-Key-1": CANARY_KEY, "X-Provider-Key-2": CANARY_KEY}
        entrants = [model_at(server), model_at(server, "openai")]
        race = service.http.post("/api/races", json={"level": CORRIDOR, "entrants": entrants}, headers=keys).json()
        by_hand = service.start_run(CORRIDOR, agent="external")
        read_up_to(stream := service.stream(run["id"]), call=2)
        read_up_to(endless := service.stream(by_hand["id"]), seq=1)
        with service.http.stream("GET", f"/api/races/{race['id']}/events") as racing:
            eventually(lambda: len(server.requests) == 8)
            searches = keep_searching(service, pool)
            workers = psutil.Process(service.process.pid).children(recursive=True)
            for worker in workers:
                worker.suspend()  # So that the searches outlast the service, however fast the machine is.

            service.process.terminate()
            service.process.wait(5)

            told = [json.loads(line[6:]) for line in racing.iter_lines() if line.startswith("data: ")]
        (end,) = stream
        assert (end["outcome"], "shut down" in end["reason"]) == ("interrupted", True)
        assert other.events(run["id"])[-1] == end
        assert [one["event"]["outcome"] for one in told if "outcome" in one["event"]] == ["interrupted"] * 2
        assert (list(endless), summary(other, by_hand["id"])["outcome"]) == ([], None)
        assert ["shutting down" in search.result().json()["detail"] for search in searches] == [True, True]
        eventually(lambda: not living(workers), 3)
    assert "Traceback" not in service.log_file.read_text()
