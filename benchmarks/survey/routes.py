"""Each HTTP route, until the last byte of its answer."""

import asyncio
import re
from dataclasses import dataclass
from typing import Any

import httpx2

from arcade.http.app import RESOURCES, routes_in
from benchmarks.speed.model import KEY, MODELS, Json, Model
from benchmarks.survey.inputs import LAP, Inputs, warehouse
from benchmarks.survey.timings import Timings

PLANNER = {"agent": "planner", "mode": "solo"}


async def all_routes(client: httpx2.AsyncClient) -> set[str]:
    """Those of the OpenAPI document, and those that it leaves out."""
    paths = (await client.get("/schema/openapi.json")).json()["paths"]
    documented = {f"{method.upper()} {path}" for path, methods in paths.items() for method in methods}
    return documented | {
        f"{method} {re.sub(r':[a-z]+', '', path)}"
        for handler in routes_in(*RESOURCES, "pages")
        for method in handler.http_methods
        for path in handler.paths
    }


def _first_id(memory: Json) -> str:
    return str(memory["entries"][0]["id"])


@dataclass(frozen=True)
class Stored:
    """What the routes leave for the screens and commands."""

    runs: dict[str, str]
    """Finished runs' ids, by input."""
    warehouse: Json
    """An external run in play, with its owner token."""
    warehouse_level: str
    race: str


@dataclass(frozen=True)
class Routes:
    timings: Timings
    inputs: Inputs
    client: httpx2.AsyncClient

    async def call(self, route: str, what: str, *ids: str, owner: Json | None = None, **request: Any) -> Any:
        """`ids` fill the route's path, after the id of `owner`. Returns the answer if it is small JSON."""
        method, path = route.split()
        if owner:
            ids, request["headers"] = (owner["id"], *ids), {"Authorization": f"Bearer {owner['owner_token']}"}
        with self.timings.timing("route", route, f"{self.inputs.size.name} {what}"):
            answer = await self.client.request(method, re.sub(r"{\w+}", "{}", path).format(*ids), **request)
        return answer.json() if answer.headers.get("content-type") == "application/json" else None

    async def time_all(self, model: Model, sweep: str) -> Stored:
        await self.timings.measure_floor("route", lambda: self.client.get("/healthz"))
        await self._catalog(model)
        await self._results(sweep)
        await self._levels()
        await self._rooms()
        await self._memory()
        await self._model_run(model)
        await self._sweep()
        runs = {"walk": await self._trace("walk"), "team": await self._trace("team"), "jigsaw": await self._jigsaw()}
        return Stored(runs, *await self._warehouse(), await self._race())

    async def _catalog(self, model: Model) -> None:
        plain = "healthz metrics docs docs/start.js api/status api/levels api/searches/levels api/trace.schema.json"
        for path in (*plain.split(), "api/scenario.schema.json", "api/prompts", "api/runs", "api/outside-leaderboard"):
            await self.call(f"GET /{path}", "store", follow_redirects=True)
        await self.call("GET /static/{name}", "store", "app.js")
        await self.call("GET /swagger/{name}", "store", "swagger-ui-bundle.js")
        query = {"provider": "anthropic", "base_url": model.url("anthropic")}
        await self.call("POST /api/models", "store", json=query, headers={"X-Provider-Key": KEY})
        listing = {"jsonrpc": "2.0", "id": 1, "method": "tools/list"}
        await self.call("POST /mcp", "store", json=listing, headers={"Accept": "application/json, text/event-stream"})

    async def _results(self, sweep: str) -> None:
        await self.call("GET /api/sweeps", "sweep")
        await self.call("GET /api/sweeps/{sweep_id}", "sweep", sweep)
        await self.call("GET /api/sweeps/{sweep_id}/results", "sweep", sweep)
        await self.call("GET /api/sweeps/{sweep_id}/failures", "sweep", sweep)
        await self.call("GET /api/sweeps/{sweep_id}/data", "sweep", sweep)
        suites = await self.call("GET /api/leaderboard", "sweep")
        await self.call("GET /api/leaderboard/{suite}", "sweep", suites[0]["id"])

    async def _levels(self) -> None:
        size, file = self.inputs.size, self.inputs.collection
        await self.call("GET /api/preview", "maze", params={"level": size.level})
        await self.call("GET /api/par", "maze", params={"level": size.level})
        await self.call("GET /api/searches", "maze", params={"level": size.searched})
        upload = await self.call(
            "POST /api/levels", "collection", params={"name": file.name}, content=file.read_bytes()
        )
        await self.call("GET /api/uploads", "collection")
        await self.call("GET /api/uploads/{upload_id}", "collection", upload["id"])
        await self.call("GET /api/searches/levels", "collection", params={"upload": upload["id"]})
        await self.call("PATCH /api/uploads/{upload_id}", "collection", owner=upload, json={"published": True})
        await self.call("DELETE /api/uploads/{upload_id}", "collection", owner=upload)

    async def _rooms(self) -> None:
        room = self.inputs.size.room
        await self.call("GET /api/preview", "fresh room", params={"level": f"escape/{room}"})
        await self.call("GET /api/builder/{family}", "room", "escape")
        draft = await self.call(
            "GET /api/builder/{family}/source", "room", "escape", params={"level": f"escape/{room}"}
        )
        for step in ("read", "check"):
            await self.call(f"POST /api/builder/{{family}}/{step}", "room", "escape", content=draft["text"])
        run = await self.call("POST /api/runs", "room in 3D", json={"level": f"escape-3d/{room}", "agent": "external"})
        route, turns = "POST /api/runs/{run_id}/tools/{tool}", {"moves": "look around"}
        await self.call(route, "room in 3D, act", "act", owner=run, json=turns)

    async def _memory(self) -> None:
        entry = "/api/memories/{name}/entries"
        memory = await self.call(f"POST {entry}", "memory", "own", json={"text": "Look first."})
        memory = await self.call(f"PUT {entry}/{{entry}}", "memory", "own", _first_id(memory), json={"text": "Look."})
        await self.call("GET /api/memories", "memory")
        await self.call("GET /api/memories/{name}", "memory", "own")
        await self.call(f"DELETE {entry}/{{entry}}", "memory", "own", _first_id(memory))
        await self.call("DELETE /api/memories/{name}", "memory", "own")

    async def _model_run(self, model: Model) -> None:
        agent = {"agent": f"anthropic:{MODELS['anthropic']}", "base_url": model.url("anthropic"), "mode": "solo"}
        body = {"level": self.inputs.size.level, "limits": {"max_cost": 100}, **agent}
        run = await self.call("POST /api/runs", "maze, by a model", json=body, headers={"X-Provider-Key": KEY})
        await self.call("POST /api/runs/{run_id}/hints", "maze", owner=run, json={"text": "Go left."})
        await self.call("POST /api/runs/{run_id}/stop", "maze", owner=run)
        await self.call("PATCH /api/runs/{run_id}", "maze", owner=run, json={"published": True})
        await self.call("DELETE /api/runs/{run_id}", "maze", owner=run)

    async def _sweep(self) -> None:
        body = {"name": "own", "levels": self.inputs.size.suite_levels, "agents": ["planner"], "modes": ["solo"]}
        await self.call("POST /api/sweeps/forecast", "suite", json=body)
        sweep = await self.call("POST /api/sweeps", "suite", json=body)
        await self.call("POST /api/sweeps/{sweep_id}/stop", "suite", owner=sweep)
        await self._until_idle(sweep["id"])
        await self.call("POST /api/sweeps/{sweep_id}/resume", "suite", owner=sweep)
        await self._until_idle(sweep["id"])
        await self.call("POST /api/sweeps/{sweep_id}/abandon-failed", "suite", owner=sweep)
        await self.call("PATCH /api/sweeps/{sweep_id}", "suite", owner=sweep, json={"published": True})
        await self.call("DELETE /api/sweeps/{sweep_id}", "suite", owner=sweep)

    async def _until_idle(self, sweep: str) -> None:
        async with asyncio.timeout(120):
            while True:
                summary = (await self.client.get(f"/api/sweeps/{sweep}")).json()
                if summary["state"] != "running" and not summary["workers"]:
                    return
                await asyncio.sleep(0.1)

    async def _trace(self, what: str) -> str:
        file = self.inputs.trace if what == "walk" else self.inputs.team_trace
        imported = await self.call("POST /api/runs/import", what, content=file.read_bytes())
        run = str(imported["id"])
        for part in ("", "/journal", "/events", "/verify", "/review", "/outlook", "/data"):
            await self.call(f"GET /api/runs/{{run_id}}{part}", what, run)
        for format in ("jsonl", "atif", "html"):
            await self.call("GET /api/runs/{run_id}/export", f"{what}, as {format}", run, params={"format": format})
        events = (await self.client.get(f"/api/runs/{run}/journal")).json()
        last = next(one for one in reversed(events) if one["type"] == "moved" and one["branch"] == "lead")
        await self.call("POST /api/runs/{run_id}/guess", what, run, json={"at": last["seq"] - 1, "moves": last["move"]})
        await self.call("POST /api/runs/{run_id}/fork", what, run, json={"agent": "external"})
        return run

    async def _jigsaw(self) -> str:
        level = self.inputs.size.jigsaw
        run = await self.call("POST /api/runs", "jigsaw", json={"level": level, **PLANNER})
        await self.call("GET /api/runs/{run_id}/events", "jigsaw, as it is played", run["id"])
        events = (await self.client.get(f"/api/runs/{run['id']}/journal")).json()
        picture = next(one["pictures"][0]["hash"] for one in events if one["type"] == "observed" and one["pictures"])
        await self.call("GET /api/runs/{run_id}/pictures/{picture}", "jigsaw", run["id"], picture)
        await self.call("GET /api/runs/{run_id}/verify", "jigsaw", run["id"])
        return str(run["id"])

    async def _warehouse(self) -> tuple[Json, str]:
        size = self.inputs.size
        upload = await self.call("POST /api/levels", "warehouse", content=warehouse(size.crate_rows))
        level = upload["ids"][0]
        await self.call("GET /api/preview", "warehouse", params={"level": level})
        run = await self.call("POST /api/runs", "warehouse", json={"level": level, "agent": "external"})
        for tool, arguments in (("act", {"moves": f"{size.laps}({LAP})"}), ("observe", {})):
            route = "POST /api/runs/{run_id}/tools/{tool}"
            answer = await self.call(route, f"warehouse, {tool}", tool, owner=run, json=arguments)
            if not answer["ok"]:
                raise SystemExit(f"The warehouse refused {tool}. {answer['text'][:300]}")
        return run, level

    async def _race(self) -> str:
        race = await self.call(
            "POST /api/races", "maze", json={"level": self.inputs.size.level, "entrants": [PLANNER] * 2}
        )
        for part in ("/events", "", "/journal"):
            await self.call(f"GET /api/races/{{race_id}}{part}", "maze", race["id"])
        return str(race["id"])
