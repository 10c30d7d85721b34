"""Gets Schemathesis's requests past 404 and 403, and keeps them from sending the service to any other host."""

import json
import os
import random

import schemathesis

STOCK = json.loads(os.environ["ARCADE_TEST_STOCK"])
chance = random.Random(0)


def usually():
    return chance.random() < 0.85


@schemathesis.hook
def before_call(_context, case, _kwargs):
    case.headers = {name: value for name, value in (case.headers or {}).items() if "provider-key" not in name.lower()}
    for values in (case.query, case.path_parameters, case.body):
        if isinstance(values, dict):
            _make_real(case, values)
    if case.path in ("/api/models", "/api/runs", "/api/runs/{run_id}/fork"):
        _confine(case, case.body, "X-Provider-Key")
    elif case.path == "/api/sweeps" and isinstance(case.body, dict):
        _confine_sweep(case, case.body)
    elif isinstance(case.body, dict) and isinstance(case.body.get("entrants"), list):
        for number, entrant in enumerate(case.body["entrants"], 1):
            _confine(case, entrant, f"X-Provider-Key-{number}")
    elif case.path in STOCK["files"] and case.method == "POST" and usually():
        data = bytearray(chance.choice(STOCK["files"][case.path]).encode())
        data[chance.randrange(len(data))] = chance.choice(b"\0 019#@")
        case.body, case.media_type = bytes(data), "application/octet-stream"


def _make_real(case, values):
    for name in sorted(values.keys() & STOCK["values"].keys()):
        if usually():
            values[name] = chance.choice(STOCK["values"][name])
    for name in values.keys() & STOCK["tickets"].keys():
        # A stream of a run in play never ends, and only spares may be stopped or deleted.
        spare = case.method == "DELETE" or case.path.endswith("/stop")
        tickets = STOCK["tickets"][name]
        choice = (
            STOCK["spares"].get(name, tickets) if spare else STOCK["in_play"] if "/tools/" in case.path else tickets
        )
        if usually():
            ticket = chance.choice(choice)
            values[name] = ticket["id"]
            case.headers["Authorization"] = f"Bearer {ticket.get('owner_token')}"
    if "tool" in values and isinstance(case.body, dict):
        odd = [*case.body.values(), *case.body, "r", "lead", "explorer-1", 0, 1]
        case.body = {name: chance.choice(odd) for name in STOCK["tools"].get(str(values["tool"]), ())}


def _confine(case, config, header):
    """Whatever was generated, the address is the test's own server, and a key goes only with that address."""
    if isinstance(config, dict):
        if "agent" in config and usually():
            config["agent"] = chance.choice(STOCK["agents"])
        provider = str(config.get("agent") or config.get("provider")).partition(":")[0]
        config["base_url"] = STOCK["addresses"].get(provider, STOCK["addresses"]["compatible"])
        if provider in STOCK["addresses"]:
            case.headers[header] = STOCK["key"]


def _confine_sweep(case, suite):
    """One agent, whose model is at the test's own server."""
    agent = chance.choice(STOCK["agents"])
    provider = agent.partition(":")[0]
    suite |= {"agents": [agent], "models": {}}
    if provider in STOCK["addresses"]:
        suite["models"][agent] = {"base_url": STOCK["addresses"][provider]}
        case.headers["X-Provider-Key-1"] = STOCK["key"]
    if usually():
        suite["levels"] = [chance.choice(STOCK["values"]["level"])]
