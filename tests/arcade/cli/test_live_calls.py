"""What the command shows while model calls are in flight."""

import fcntl
import os
import re
import select
import struct
import subprocess
import sys
import termios
import threading
from contextlib import contextmanager, suppress
from subprocess import PIPE

import pytest

from arcade.cli.render.activity import Activities
from arcade.journal import events as ev
from arcade.journal.progress import Progress
from arcade.journal.values import LEAD, Reservation
from tests.support.games import CORRIDOR
from tests.support.provider import CANARY_KEY, CANARY_REASONING, Answer, Call, FakeProvider, Hold, HttpFault, call
from tests.support.service import ARCADE, TIMEOUT_SECONDS, environment, json_lines

RESERVATION = Reservation(tokens=1, reply_tokens=1, cost_usd=0)
EXPLORERS = [f"explorer-{number}" for number in (1, 2, 3, 4)]


class Terminal:
    def __init__(self, descriptor):
        self.descriptor = descriptor
        self.raw = b""

    @property
    def text(self):
        return re.sub(r"\x1b\[[\d;?]*[a-zA-Z]", "", self.raw.decode(errors="replace"))

    def wait_for(self, *patterns):
        while not all(re.search(pattern, self.text) for pattern in patterns):
            chunk = b""
            with suppress(OSError):  # The command has ended.
                if select.select([self.descriptor], [], [], TIMEOUT_SECONDS)[0]:
                    chunk = os.read(self.descriptor, 65_536)
            assert chunk, self.text
            self.raw += chunk


@contextmanager
def in_terminal(folder, server):
    ours, theirs = os.openpty()
    fcntl.ioctl(theirs, termios.TIOCSWINSZ, struct.pack("4H", 24, 80, 0, 0))
    asked = ["--agent", "anthropic:claude-sonnet-5-5", "--base-url", server.base_url("anthropic")]
    variables = environment(folder, "off", ANTHROPIC_API_KEY=CANARY_KEY, TERM="xterm", COLUMNS="80", LINES="24")
    command = [*ARCADE, "run", CORRIDOR, *asked]
    with subprocess.Popen(command, env=variables, stdin=theirs, stdout=theirs, stderr=theirs) as process:
        os.close(theirs)
        try:
            yield Terminal(ours)
        finally:
            process.kill()
            os.close(ours)


def test_a_terminal_shows_four_explorers_as_their_replies_arrive_and_who_was_called_off(tmp_path):
    go_on, solved = threading.Event(), threading.Event()
    helper = Call("run_helper", {"code": "first = '[red]'\n" + "x = 1  # more\n" * 2})

    def script(request):
        if "report" not in request.tools:
            return call("explore", questions=list("abcd")) if request.turn == 1 else call("adopt", branch="explorer-1")
        report = Call("report", {"summary": "Right.", "moves": "rr", "solves": True})
        return {
            "1": Answer(calls=[report], hold=Hold("thinking", go_on)),
            "2": Answer("[red]\x1b[2J Half of it. " + "." * 22 + "The end.", [helper], hold=Hold("text", solved)),
            "3": Answer(calls=[helper], hold=Hold("arguments", solved)),
            "4": Answer(calls=[helper], until=solved),
        }[re.search(r"You are explorer-(\d)", request.texts[0])[1]]

    with FakeProvider(script) as server, in_terminal(tmp_path, server) as terminal:
        terminal.wait_for(
            r"lead +waiting for 4 explorers, 0:\d\d",
            r"explorer-1 +thinking, 0:\d\d",
            r"explorer-2 +writing, 0:\d\d, \d+ characters\s+\[red\]\\x1b\[2J Half of it",
            r"explorer-3 +calling run_helper, 0:\d\d, \d+ characters\s+first = '\[red\]'",
            r"explorer-4 +waiting for the provider, 0:\d\d",
        )
        assert "The end." not in terminal.text
        go_on.set()
        terminal.wait_for("claims a solution")
        solved.set()
        terminal.wait_for("Solved in 2 moves", *(f"{name} +It was called off" for name in EXPLORERS[1:]))

    assert b"\x1b[2J" not in terminal.raw
    assert CANARY_REASONING not in terminal.text


def test_a_terminal_asks_for_the_workspace_id_and_plays_with_it(tmp_path):
    def gate(_method, _path, headers):
        refusal = HttpFault(400, message="Send the anthropic-workspace-id header.")
        return None if headers.get("anthropic-workspace-id") == "wrkspc_1" else refusal

    with (
        FakeProvider(lambda _: call("act", moves="rr"), gate=gate) as server,
        in_terminal(tmp_path, server) as terminal,
    ):
        terminal.wait_for("--workspace-id", "ANTHROPIC_WORKSPACE_ID", r"Workspace id \(wrkspc_")
        os.write(terminal.descriptor, b"wrkspc_1\n")
        terminal.wait_for("Solved in 2 moves")


@pytest.mark.parametrize("flags", [[], ["--json"]])
def test_a_pipe_hears_of_a_long_call_on_standard_error_only(tmp_path, flags):
    go_on = threading.Event()
    eager = "from arcade.cli import main; from arcade.cli.render import activity; "
    eager += "activity.LONG_WAIT_SECONDS = activity.REMINDER_SECONDS = 0; main()"
    answer = Answer(calls=[Call("act", {"moves": "rr"})], hold=Hold("thinking", go_on, seconds=30))
    with FakeProvider(lambda _: answer, key=None) as server:
        asked = ["--agent", "compatible:local", "--base-url", server.base_url("compatible"), *flags]
        command, pipes = [sys.executable, "-c", eager, "run", CORRIDOR, *asked], {"stdout": PIPE, "stderr": PIPE}
        with subprocess.Popen(command, env=environment(tmp_path, "off"), text=True, **pipes) as process:
            assert any(re.match(r"lead +thinking, 0:\d\d", line) for line in process.stderr)
            go_on.set()
            output, _ = process.communicate()

    assert "Solved in 2 moves" in (json_lines(output)[0]["reason"] if flags else output)
    assert not re.search("thinking,|\x1b", output)


class Watched:
    """A model's run on a clock that the test moves."""

    def __init__(self):
        self.now, self.progress = 0.0, {}
        self.activities = Activities(self.progress, lambda: self.now)
        self.activities.take(ev.RunStarted.model_construct(agent="anthropic:claude"))

    def call(self, branch, number, prompt=None, **arrived):
        fields = {
            "prompt": prompt,
            "turn": 1,
            "system": None,
            "tools": None,
            "messages": (),
            "reservation": RESERVATION,
        }
        self.activities.take(ev.Prompted(branch=branch, call=number, **fields))
        usual = {"phase": "thinking", "seconds": 0, "characters": 0, "text": "", "tool": None, "code": ""}
        self.progress[number] = Progress(branch=branch, call=number, **usual | arrived)

    def lines(self, rows=10, columns=80):
        return [line.plain for line in self.activities.lines(rows, columns)]


def test_without_a_terminal_a_long_call_is_told_twice_a_minute_and_a_short_one_never(capsys):
    watched = Watched()
    watched.call(LEAD, 1, characters=1_200, text="Public words.")
    for tick in range(1_200):
        watched.now = tick / 10
        watched.activities.report_long_waits()

    message = capsys.readouterr()
    clocks = ("0:10", "0:40", "1:10", "1:40")
    assert message.err.splitlines() == [f"lead        thinking, {clock}, 1,200 characters" for clock in clocks]
    assert message.out == ""


def test_the_time_waited_runs_on_through_retries_and_a_lost_reply_goes():
    watched = Watched()
    watched.call(LEAD, 1, phase="writing", text="Lost.")
    watched.now = 50
    watched.activities.take(ev.Notice(kind="retry", text="Dropped."))
    assert watched.lines() == ["lead        waiting to try again (try 2), 0:50"]

    watched.now = 65
    watched.call(LEAD, 2)
    assert watched.lines() == ["lead        thinking (try 2), 1:05"]


def test_a_plug_ins_earlier_call_shows_again_when_a_later_one_ends():
    watched = Watched()
    watched.call(LEAD, 1, prompt=1)
    watched.now = 5
    watched.call(LEAD, 2, prompt=2, phase="writing")
    assert watched.lines() == ["lead        writing, 0:00"]
    watched.activities.take(ev.Replied.model_construct(call=2))
    assert watched.lines() == ["lead        thinking, 0:05"]


@pytest.mark.parametrize(("rows", "columns"), [(4, 20), (9, 80), (13, 80), (50, 200)])
def test_long_text_and_code_keep_to_the_room_that_they_are_given(rows, columns):
    watched = Watched()
    for number, branch in enumerate(EXPLORERS, 1):
        watched.call(
            branch, number, text="界 word " * 400, code="\tx = 1  # " + "y" * 300 + "\n" * (number % 2) * 9 + "z"
        )
    watched.call(EXPLORERS[0], 5, text="界 word " * 400)

    lines = watched.activities.lines(rows, columns)
    assert len(lines) <= max(rows, 5)
    assert all(line.cell_len <= columns and "\n" not in line.plain for line in lines)
    assert [line.plain.split()[0] for line in lines if not line.plain.startswith(" ")] == [LEAD, *EXPLORERS]
