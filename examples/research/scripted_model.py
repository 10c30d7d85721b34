"""A script that plays mazes in fog and speaks Chat Completions on loopback. It is no language model.

It knows only what the arcade sends it. Each turn it walks to the nearest opening into the fog, unless its prompt says
to take the one closest to the exit. Given explorers, it sends them once and adopts the shortest solution that they
find. `scripted-small` plays as `scripted-large` does, except that it claims a solution when it runs out of turns.
"""

import json
import re
import threading
from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any

Cell = tuple[int, int]
Call = tuple[str, dict[str, Any]]

MODELS = ("scripted-large", "scripted-small")
STEPS = {"l": (0, -1), "u": (-1, 0), "r": (0, 1), "d": (1, 0)}
CHARACTERS_A_TOKEN = 4


def cells_after(label: str, text: str) -> list[Cell]:
    line = re.search(rf"^{label}: (.*)", text, re.MULTILINE)
    return [(int(row), int(column)) for row, column in re.findall(r"(\d+),(\d+)", line[1] if line else "")]


def routes(board: str, start: Cell) -> dict[Cell, str]:
    """The shortest route to each cell that the board shows to be open."""
    rows = re.findall(r"^ *(\d+)((?: +[#.?@E])+)$", board, re.MULTILINE)
    marks = {(int(row), column): mark for row, line in rows for column, mark in enumerate(line.split())}
    found, queue = {start: ""}, deque([start])
    while queue:
        cell = queue.popleft()
        for step, (down, right) in STEPS.items():
            if (near := (cell[0] + down, cell[1] + right)) not in found and marks.get(near, "#") in ".@E":
                found[near] = found[cell] + step
                queue.append(near)
    return found


def decide(model: str, system: str, told: list[str], tools: list[str]) -> Call:
    boards = [text for text in told if cells_after("You", text)]
    (start,), (here,), (way_out,) = (
        cells_after("You", boards[0]),
        cells_after("You", boards[-1]),
        cells_after("Exit", boards[-1]),
    )
    known, openings = routes(boards[-1], here), cells_after("Openings into the fog", boards[-1])
    if "report" in tools:
        from_start = routes(boards[-1], start)
        if way_out in from_start:
            return "report", {"summary": "I found the exit.", "moves": from_start[way_out], "solves": True}
        if "Call report now" in told[-1]:
            claim = {"moves": from_start[here], "solves": model == "scripted-small"}
            return "report", {"summary": "This is as far as I got.", **claim}
        if len(told) == 1:
            openings = cells_after("You are explorer.*The lead asks", told[0])
    if way_out in known:
        return "act", {"moves": known[way_out]}
    if "explore" in tools and len(told) == 1:
        questions = [f"Start at {row},{column} and find the exit." for row, column in openings[:3]]
        return "explore", {"questions": questions}
    reports = re.findall(
        r"^(explorer-\d+) says.*\n.*\n.*\n.* played (\d+) moves?, and the puzzle is solved", told[-1], re.M
    )
    if reports:
        return "adopt", {"branch": min(reports, key=lambda report: int(report[1]))[0]}
    if "closest to the exit" in system:
        goal = min(openings, key=lambda cell: abs(cell[0] - way_out[0]) + abs(cell[1] - way_out[1]))
    else:
        goal = min(openings, key=lambda cell: len(known[cell]))
    return "act", {"moves": known[goal]}


def complete(request: dict[str, Any]) -> dict[str, Any]:
    system, *messages = request["messages"]
    told = [message["content"] for message in messages if message["role"] != "assistant"]
    tools = [tool["function"]["name"] for tool in request["tools"]]
    name, arguments = decide(request["model"], system["content"], told, tools)
    call = {
        "id": f"call{len(told)}",
        "type": "function",
        "function": {"name": name, "arguments": json.dumps(arguments)},
    }
    tokens_in, tokens_out = (len(json.dumps(part)) // CHARACTERS_A_TOKEN for part in (request, call))
    return {
        "choices": [{"message": {"role": "assistant", "tool_calls": [call]}, "finish_reason": "tool_calls"}],
        "usage": {"prompt_tokens": tokens_in, "completion_tokens": tokens_out},
    }


class Handler(BaseHTTPRequestHandler):
    def do_GET(self) -> None:
        self._send({"data": [{"id": model} for model in MODELS]})

    def do_POST(self) -> None:
        self._send(complete(json.loads(self.rfile.read(int(self.headers["Content-Length"])))))

    def _send(self, body: dict[str, Any]) -> None:
        self.send_response(200)
        self.send_header("Content-Type", "application/json")
        self.end_headers()
        self.wfile.write(json.dumps(body).encode())

    def log_message(self, *_: object) -> None:
        """A line for each call would bury the report."""


class Server(ThreadingHTTPServer):
    request_queue_size = 64  # Every explorer of every run may call at once.


@contextmanager
def serving() -> Iterator[str]:
    """Gives the base URL."""
    with Server(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}/v1"
        server.shutdown()
