"""The reference page of limits, from the constants that enforce them."""

from collections.abc import Iterator

from pydantic import BaseModel

from arcade import pools
from arcade.agents import loop
from arcade.agents.llm.conversation import MAX_PICTURES
from arcade.agents.planner import process as planner
from arcade.agents.plugin import handles
from arcade.agents.tools import loose_json, parsing
from arcade.agents.tools.board import Act, Publish
from arcade.agents.tools.helper import RunHelper
from arcade.http import bodies, dependencies
from arcade.http.middleware import connections, requests, security
from arcade.http.routes import builder
from arcade.http.routes.sweep_data import MAX_MOMENTS
from arcade.http.routes.sweeps import MAX_LISTED_SUITES
from arcade.journal import memory as memories
from arcade.journal.events import MAX_HINT
from arcade.journal.prompts import MAX_PROMPT
from arcade.levels import service as levels
from arcade.levels import uploads
from arcade.live.browser import actions, tree
from arcade.live.browser.page import HANG_SECONDS
from arcade.live.browser.process import LAUNCH_SECONDS
from arcade.live.browser.tab import messages as tabs
from arcade.live.browser.tasks.world import SETTLE_MS
from arcade.providers import limits as replies
from arcade.runs import memory, open_programs, resume
from arcade.runs.page_reader import MAX_UNSENT_BYTES
from arcade.storage.hints import MAX_HINTS
from arcade.storage.memories import MAX_LISTED
from arcade.sweeps.execution import visitors
from arcade.sweeps.execution.browsers import MAX_BROWSERS
from arcade.sweeps.execution.runner import MAX_LIVE_RETRIES
from arcade.sweeps.results.learning import MAX_CURVES
from arcade.sweeps.suite import parse as suites
from arcade.sweeps.suite.fields import MAX_VALUES
from arcade.sweeps.suite.plan import MAX_RUNS
from arcade.sweeps.suite.schema import MAX_COMBINATIONS
from arcade.traces import file as traces
from arcade.traces import importing
from arcade.traces.export import atif
from arcade.traces.jobs import PUBLIC_JOB_SECONDS
from docs.markdown import table
from puzzles.core import notation
from puzzles.core.solver import SearchLimits
from puzzles.families.escape import validation as scenarios
from puzzles.families.escape.editing import MAX_SHOWN_FAULTS
from puzzles.families.escape.loading import MAX_SCENARIO_BYTES
from puzzles.families.escape.scenario import MAX_CHANGES, Scenario
from puzzles.families.jigsaw.photo import MAX_PIXELS
from puzzles.families.maze.generator import SIDES
from puzzles.files import limits as files
from puzzles.generation import MAX_SEED
from puzzles.grid import cells
from puzzles.grid.lurd.tokens import MAX_NESTING
from sandbox.protocol import SandboxLimits

Row = tuple[str, ...]

HEADER = ["Input", "Limit", "Past it"]
TOO_LONG = "The run fails with `too_long`."
CLOSED = "The connection is closed."


def limits() -> Iterator[str]:
    yield "# Limits"
    yield (
        "These are fixed. A run also has [caps](options.md#runlimits) that you choose, and a public service has\n"
        "[quotas](settings.md#quotas). The lengths of other fields are in the [HTTP API](http.md),\n"
        "[options](options.md) and [scenario keys](scenario.md). A limit marked `--public` applies only there."
    )
    yield from ("## Requests", table(HEADER, _requests()))
    yield "## Providers' replies"
    yield (
        "Sizes are counted after decompression. A reply that is refused is the provider's failure, and its whole\n"
        "reservation counts against the cap as an estimate."
    )
    yield table(HEADER, _replies())
    yield from ("## Tool calls", "A call past a limit is not run. The player is told why, and the mistake is its own.")
    yield table(HEADER[:2], _tool_calls())
    yield from ("## Code and searches", table(["Work", "Limit", "Past it"], _work()))
    yield from ("## Levels and files", "A board past a limit is skipped. Anything else is refused whole.")
    yield table(HEADER[:2], _files())
    yield from ("## Sweeps", table(HEADER[:2], _sweeps()))
    yield from ("## Memory", table(HEADER, _memory()))
    yield from ("## The extension", table(HEADER, _tabs()))


def _mb(size: int) -> str:
    return f"{size / 2**20:,g} MB"


def _length(model: type[BaseModel], field: str) -> str:
    return next(f"{rule.max_length:,}" for rule in model.model_fields[field].metadata if hasattr(rule, "max_length"))


def _search(allowed: SearchLimits) -> str:
    return f"{allowed.seconds:g} s and {allowed.memory_mb} MB"


def _requests() -> Iterator[Row]:
    head = f"{connections.MAX_HEAD_BYTES:,} bytes"
    yield "The request line and headers", f"{head} and {connections.MAX_HEADERS} headers", "431"
    yield "The time for them to arrive", f"{connections.HEAD_SECONDS:g} s", CLOSED
    yield "A path", f"{security.MAX_PATH_BYTES} bytes", "404"
    yield "A query", f"{security.MAX_QUERY_BYTES:,} bytes and {security.MAX_QUERY_FIELDS} fields", "414"
    yield "A JSON body, or an MCP message over HTTP", f"{dependencies.MAX_BODY_BYTES:,} bytes", "413"
    yield "The time for a file to arrive", f"{bodies.UPLOAD_SECONDS} s", "408"
    yield "A pause in sending a body, or in reading an answer", f"{connections.STALL_SECONDS:g} s", CLOSED
    yield "Pipelined requests that are read ahead", head, "The rest wait."
    turns = f"{requests.TURNS_PER_VISITOR}, not counting those that have taken {1000 * requests.TURN_SECONDS:g} ms"
    yield "One visitor's requests being worked on (`--public`)", turns, "The rest wait."
    calls = f"{pools.EXTERNAL_CALLS}, and {pools.EXTERNAL_HELPER_CALLS} that run helpers"
    yield "One visitor's tool calls in progress", calls, "The rest wait."
    yield "Stored events that one visitor's clients have yet to take", _mb(MAX_UNSENT_BYTES), "Further reads wait."
    yield "A run's hints", f"{MAX_HINTS}, of {MAX_HINT:,} characters each", "The hint is refused."


def _memory() -> Iterator[Row]:
    yield "A memory's name", f"{memories.MAX_NAME} characters", "It is refused."
    yield "An entry", f"{memories.MAX_ENTRY} characters", "It is refused."
    yield "The lessons of one run", f"{memories.MAX_LESSONS_OF_A_RUN}", "The call is refused, and play goes on."
    held = f"{memories.MAX_LESSONS} lessons and {memories.MAX_NOTES} notes"
    yield "A memory", held, "The oldest is dropped, and the owner's own last."
    yield "A list of memories", f"{MAX_LISTED}", "The least recently changed are left out."
    yield "Learning curves in one result", f"{MAX_CURVES}", "Those of the oldest sweeps are left out."


def _tabs() -> Iterator[Row]:
    yield "A goal", f"{tabs.MAX_GOAL:,} characters", "400"
    yield "A message from the extension", _mb(tabs.MAX_MESSAGE_BYTES), "413"
    yield "A screenshot", f"{tabs.LONG_SIDE:,} by {tabs.SHORT_SIDE} pixels, either way up", "It is scaled down."
    sizes = f"{_length(tabs.PageTool, 'description')} characters of description"
    sizes += f" and {_length(tabs.PageTool, 'input_schema')} of schema"
    yield "A page's WebMCP tools", f"{tabs.MAX_TOOLS}, each with {sizes}", "The rest is left out."
    remarks = f"{tabs.MAX_REMARKS}, of {tabs.MAX_QUOTE:,} characters each"
    yield "Tools' answers, dialogs and blocked links in one action", remarks, "The rest is left out."


def _replies() -> Iterator[Row]:
    reply = f"{_mb(replies.MAX_REPLY_BYTES)}, in which each tool call counts {replies.CALL_BYTES} bytes more"
    yield "A reply, from any provider or plug-in", reply, TOO_LONG
    yield "One event of a stream, or an error's body", _mb(replies.MAX_REPLY_BYTES), TOO_LONG
    characters = f"About {replies.CHARACTERS_PER_TOKEN} characters for each token of the reply limit"
    yield "Streamed reasoning, text and arguments", characters, TOO_LONG
    stream = (
        f"{_mb(replies.STREAM_BYTES)}, plus {replies.STREAM_BYTES_PER_TOKEN:,} bytes for each token of the reply "
        f"limit. Each line counts {replies.LINE_BYTES} bytes more."
    )
    yield "A whole stream, with its pings", stream, TOO_LONG
    yield "The tool calls that are recorded of one reply", str(replies.MAX_KEPT_CALLS), "The rest are dropped."
    yield "A list of models", _mb(replies.MAX_LIST_BYTES), "The lookup fails."
    yield "The models in it", f"{replies.MAX_LISTED_MODELS:,}", "The rest are left out."


def _tool_calls() -> Iterator[Row]:
    yield (
        "Calls in one reply",
        f"{loop.MAX_CALLS}, or {loop.MAX_CURSOR_CALLS} on a cursor level. With more, none is run.",
    )
    yield "A call's arguments", f"{parsing.MAX_ARGUMENT_CHARACTERS:,} characters and {parsing.MAX_FIELDS} fields"
    yield "Their nesting", f"{loose_json.MAX_DEPTH} deep, and wrapped or encoded again {parsing.MAX_WRAPPINGS} times"
    yield "`moves`", f"{_length(Act, 'moves')} characters, with brackets {MAX_NESTING} deep"
    yield "The moves that it expands to", f"{notation.MAX_MOVES:,}, or in a larger maze one for each cell"
    yield "Moves given to `arcade check`", f"{notation.CHARACTERS_PER_MOVE} characters for each move allowed"
    each = f"{actions.MAX_TEXT:,} characters of text, {actions.MAX_POINTS} points or {actions.MAX_WAIT_SECONDS} s"
    yield "Actions on a web page in one call", f"{actions.MAX_ACTIONS}, each with up to {each}"
    yield "A helper's `code`", f"{_length(RunHelper, 'code')} characters"
    yield "A note, question, summary or reason", f"{_length(Publish, 'plan')} characters"
    yield (
        "A plug-in agent's prompt",
        f"{handles.MAX_PROMPT_CHARACTERS:,} characters and {MAX_PICTURES} pictures",
    )
    yield (
        "Each of those pictures",
        f"{handles.MAX_PICTURE_BYTES:,} bytes and {handles.MAX_PICTURE_SIDE:,} pixels a side",
    )


def _work() -> Iterator[Row]:
    helper = SandboxLimits()
    allowed = f"{helper.seconds:g} s, {helper.memory_mb} MB and {helper.output_bytes:,} bytes of output"
    yield "A helper", allowed, "It is stopped."
    yield "Its code and `board` together", f"{helper.input_mb} MB", "It is not run."
    allowed = f"{planner.TIMEOUT_SECONDS} s and {_mb(planner.MEMORY_BYTES)}"
    yield "A planner's search outside a sandbox", allowed, "It finds no plan."
    allowed = f"{LAUNCH_SECONDS} s to start, and {HANG_SECONDS} s for an action"
    yield "A web task's browser", allowed, "It is killed, and the run fails as the service's fault."
    allowed = f"{open_programs.IDLE_SECONDS} s without a call"
    yield "That of a person or an external agent", allowed, "It is closed, and the next call rebuilds the page."
    yield "Time on a web task's clock after an action", f"{SETTLE_MS / 1000:g} s", "The rest passes with `wait`."
    allowed = f"{tree.MAX_NODES} lines, each with up to {tree.MAX_NODE_TEXT:,} characters of text"
    yield "A web page's tree", allowed, "What is farthest from view is left out, and the player is told."
    allowed = f"{_search(levels.PAR_SEARCH_LIMITS)}, or with `--public` {_search(levels.PUBLIC_PAR_SEARCH_LIMITS)}"
    yield "`GET /api/par`", allowed, "The par is unknown."
    allowed = f"{uploads.READING_SECONDS} s, and with `--public` on Linux {uploads.PUBLIC_READING_MB} MB"
    yield "Reading an uploaded file", allowed, "The file is refused."
    yield "Verifying, reviewing, importing or exporting a run (`--public`)", f"{PUBLIC_JOB_SECONDS} s", "It is refused."
    allowed = f"{importing.REPLAY_SECONDS:g} s of CPU and {importing.REPLAY_SECONDS_PER_MB:g} s for each MB read"
    allowed += f", and on Linux {_mb(importing.REPLAY_BYTES)}"
    yield "Replaying an uploaded trace (`--public`)", allowed, "It is refused."
    allowed = f"{resume.MAX_PUBLIC_EVENTS:,} events and {resume.MAX_PUBLIC_MB} MB"
    yield "Resuming a trial that was cut short (`--public`)", allowed, "The trial fails, and is not the agent's loss."
    allowed = f"{memory.PUBLIC_SNAPSHOTS_MB} MB of text"
    yield "The boards of a run's explorers (`--public`)", allowed, "`max_explorers` is lowered, or refused if given."
    yield "The steps of an ATIF export", _mb(atif.MAX_BYTES), "It is refused."


def _files() -> Iterator[Row]:
    yield "A board", f"{cells.MAX_PIECES_SIDE} cells a side, or {cells.MAX_SIDE:,} for a maze"
    yield "Brackets in a board's run lengths", f"{files.MAX_GROUP_DEPTH} deep"
    yield "A fresh maze", f"{SIDES[0]} to {SIDES[-1]} cells a side"
    yield "A seed", f"{MAX_SEED:,}"
    yield "A file of levels, or a photograph", _mb(files.MAX_FILE_BYTES)
    yield "A photograph", f"{files.MAX_PHOTO_PIXELS:,} pixels, or {MAX_PIXELS:,} inside a trace"
    counts = f"{files.MAX_LINES:,} lines, {files.MAX_LEVELS:,} levels and {files.MAX_CELLS:,} cells"
    yield "A text file", f"{_mb(files.MAX_TEXT_BYTES)}, {counts}"
    yield "XML", f"{files.MAX_XML_ELEMENTS:,} elements, nested {files.MAX_XML_DEPTH} deep, with no entities declared"
    parts = (
        f"{_length(Scenario, 'rooms')} rooms, {_length(Scenario, 'secrets')} secrets and {scenarios.MAX_PARTS} parts"
    )
    yield "A scenario", f"{MAX_SCENARIO_BYTES:,} bytes, {parts} in all, with containers {scenarios.MAX_DEPTH} deep"
    yield "The `changes` of one room or thing", f"{MAX_CHANGES}"
    checking = f"{builder.DRAFT_SECONDS} s to check, and the first {MAX_SHOWN_FAULTS} faults are listed"
    yield "A draft in the builder", f"{builder.MAX_DRAFT_BYTES:,} bytes and {checking}"
    yield "A trace", f"{_mb(traces.MAX_TRACE_BYTES)} and {traces.MAX_EVENTS:,} events, in {traces.MAX_LINES:,} lines"
    yield "One line of a trace", f"{traces.MAX_LINE_CHARACTERS:,} characters and {traces.MAX_LINE_VALUES:,} values"


def _sweeps() -> Iterator[Row]:
    yield "A suite file", f"{_mb(suites.MAX_SUITE_BYTES)}, with dotted keys of {suites.MAX_KEY_PARTS} parts"
    yield "A suite's variants", f"{MAX_VALUES}, which make {MAX_COMBINATIONS:,} combinations"
    yield "A prompt, in a suite or a run", f"{MAX_PROMPT:,} characters"
    yield "A sweep", f"{MAX_RUNS:,} runs"
    yield "A sweep's browsers", f"{MAX_BROWSERS} at once in each process"
    yield "Retries of a sweep's run whose browser fails", f"{MAX_LIVE_RETRIES}"
    yield "Moments in a sweep's failures, over HTTP", f"{MAX_MOMENTS:,} of each variant and kind"
    runs = f"{visitors.MAX_VISITOR_RUNS} runs, {visitors.MAX_VISITOR_CONCURRENCY} at a time"
    yield "One that is started over HTTP", f"{runs}, and {_mb(visitors.MAX_VISITOR_LEVEL_BYTES)} of boards"
    yield "The suites that `/leaderboard` lists", f"The latest {MAX_LISTED_SUITES}"
