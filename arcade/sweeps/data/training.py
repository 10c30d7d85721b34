"""A run's conversations with its models, as chat-format training examples. This blocks."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import partial
from typing import Any

from arcade.agents.llm.conversation import labelled
from arcade.agents.tools.parsing import normalize_call
from arcade.agents.tools.table import TOOLS
from arcade.journal import events as ev
from arcade.journal.observations import with_whole_observations
from arcade.journal.values import AgentKind, Cause, Mode, Outcome, Record, RoleName, StopReason
from arcade.providers.chat_completions import ChatCompletions
from arcade.providers.conversation import BLANK, Item, ToolCallCollector
from arcade.providers.protocol import Message
from arcade.storage.store import Store
from arcade.sweeps.data.columns import Keys
from arcade.sweeps.data.game import Game, ModelCall
from arcade.sweeps.data.grades import Grades
from arcade.sweeps.data.player import player_of, role_of
from arcade.sweeps.data.selection import SelectedRun
from arcade.traces.export.atif import tool_definition
from arcade.traces.stored import stored_trace
from arcade.traces.trace import Trace
from puzzles.solving.grading import Grade

NO_RESULT = "The conversation ended before this call had a result."
_CHAT = ChatCompletions(host="")


class Turn(Record):
    """One reply of the model."""

    message: int
    """Its index in `messages`."""
    seq: int
    """Its event in the run."""
    stop: StopReason
    """Why the reply ended."""
    grade: Grade | None
    """The worst of `grades`. Null if it played no move."""
    moves: list[str]
    """The legal moves that it played."""
    grades: list[Grade]
    """One for each of them."""
    refused: int
    """Moves that the rules refused."""
    distance: int | None
    """To the goal, after its last move. Null without a move, on a lost board, and if it was not proved."""


class Metadata(Keys):
    """Whose conversation it is."""

    branch: str
    """`lead`, or `explorer-1` and so on."""
    role: RoleName
    """Of that branch."""
    conversation: int
    """Among the branch's, from 1. A new one starts when a context is full, and for each prompt of a plug-in."""
    agent: str
    """The lead's, as a suite names it."""
    agent_kind: AgentKind
    """A plug-in's prompts have no tools, and so no grades."""
    provider: str | None
    """Of this branch's model."""
    model: str | None
    """The name that this branch's model was called by."""
    endpoint: str | None
    """`official` for the provider's own address. Any other may have answered with any model, or with a script."""
    mode: Mode
    """Whether the run had helpers and explorers."""
    memory: str | None
    """The name of the memory that the run had. Its first message then holds what it recalled."""
    outcome: Outcome
    """Of the run."""
    cause: Cause | None
    """Who or what ended the run."""
    claim_held: bool | None
    """Whether the solution that this explorer claimed was real."""
    adopted: bool | None
    """Whether the lead played this explorer's moves."""


class Example(Record):
    """One conversation."""

    messages: list[dict[str, Any]]
    """In the format of Chat Completions. An assistant's message has a `weight`, which is 0 if any of it could not be
    run, all its moves were refused, or it made a false claim."""
    tools: list[dict[str, Any]]
    """The functions that the model was offered."""
    turns: list[Turn]
    """One for each assistant's message."""
    metadata: Metadata
    """Its run, variant and model."""


@dataclass
class _Conversation:
    opening: ev.Prompted
    events: list[ev.Prompted | ev.Replied] = field(default_factory=list)
    results: dict[str | None, list[ev.ToolReturned | ev.Observed]] = field(default_factory=dict)
    """Of the last reply's calls, by id. The model may never have been sent them."""


def examples_of(store: Store, run: SelectedRun) -> Iterator[Example]:
    if not (run.id and run.is_open):
        return
    trace = stored_trace(store, run.id)
    game, grades = Game(trace.started), Grades(store, run)
    for branch, conversations in _conversations(trace, game).items():
        answered = (one for one in conversations if any(event.type == "replied" for event in one.events))
        for number, conversation in enumerate(answered, 1):
            messages, turns = _messages(conversation, trace, game, grades)
            yield Example(
                messages=[dict(message) for message in messages],
                tools=list(map(tool_definition, conversation.opening.tools or ())),
                turns=turns,
                metadata=_metadata(run, trace, grades, branch, number),
            )


def _conversations(trace: Trace, game: Game) -> dict[str, list[_Conversation]]:
    """By branch. This also adds the events to the game."""
    by_branch: dict[str, list[_Conversation]] = defaultdict(list)
    by_call: dict[int, _Conversation] = {}
    results: dict[int | None, list[ev.ToolReturned | ev.Observed]] = {}
    for event in with_whole_observations(trace.events):
        game.add(event)
        match event:
            case ev.Prompted():
                if event.system is not None:
                    by_branch[event.branch].append(_Conversation(event))
                by_call[event.call] = by_branch[event.branch][-1]
                by_call[event.call].events.append(event)
            case ev.Replied():
                by_call[event.call].events.append(event)
                by_call[event.call].results = {}
            case ev.ToolCalled(id=str()) if event.branch in by_branch:
                results[event.tool_call] = by_branch[event.branch][-1].results[event.id] = []
            case ev.ToolReturned() | ev.Observed() if event.tool_call in results:
                results[event.tool_call].append(event)
    return by_branch


def _messages(conversation: _Conversation, trace: Trace, game: Game, grades: Grades) -> tuple[list[Item], list[Turn]]:
    system, names = conversation.opening.system, {tool.get("name") for tool in conversation.opening.tools or ()}
    normalize = partial(normalize_call, offered=[tool for tool in TOOLS if tool.name in names])
    messages: list[Item] = [{"role": "system", "content": system}] if system else []
    turns, unanswered, ids = list[Turn](), list[Message](), list[str]()
    for event in conversation.events:
        if isinstance(event, ev.Prompted):
            unanswered += (
                Message(one.text, labelled(one.pictures, trace.pictures), one.answers) for one in event.messages
            )
            continue
        results = [one for one in unanswered if one.answers is not None]
        messages += _CHAT.encode_messages(results, [one for one in unanswered if one.answers is None])
        # A call that a provider would refuse in a history is mended here as it was for the model.
        collector, call = ToolCallCollector(set(), normalize), game.calls[event.call]
        calls = [collector.add(one.id, one.name, one.arguments) for one in event.tool_calls]
        (reply,) = _CHAT.encode_reply(event.text if calls or event.text.strip() else BLANK, calls)
        turns.append(_turn(len(messages), event, call, grades))
        messages.append({**reply, "weight": _weight(event, call)})
        unanswered, ids = [], [one.id for one in calls]
    sent = {one.answers: one for one in unanswered}
    last = [sent.get(name) or _unsent_result(name, conversation, trace) for name in ids]
    return [*messages, *_CHAT.encode_messages(last, ())], turns


def _weight(reply: ev.Replied, call: ModelCall) -> int:
    is_refused = call.refused > 0 and not call.moves
    return int(reply.stop == "done" and not (call.is_corrected or is_refused or call.claims_falsely))


def _unsent_result(call_id: str, conversation: _Conversation, trace: Trace) -> Message:
    events = conversation.results.get(call_id, [])
    seen = [event for event in events if isinstance(event, ev.Observed)]
    returned = next((event.text for event in events if isinstance(event, ev.ToolReturned)), NO_RESULT)
    pictures = labelled([picture for event in seen for picture in event.pictures], trace.pictures)
    return Message("\n\n".join([returned, *(event.text for event in seen)]), pictures, call_id)


def _turn(index: int, reply: ev.Replied, call: ModelCall, grades: Grades) -> Turn:
    last = grades.moves.get(call.moves[-1].seq) if call.moves else None
    return Turn(
        message=index,
        seq=reply.seq,
        stop=reply.stop,
        grade=grades.worst(call.moves),
        moves=[move.move for move in call.moves],
        grades=list(map(grades.of, call.moves)),
        refused=call.refused,
        distance=last.distance if last else None,
    )


def _metadata(run: SelectedRun, trace: Trace, grades: Grades, branch: str, number: int) -> Metadata:
    explorer, player = grades.explorers.get(branch), player_of(trace.started, branch)
    return Metadata(
        **run.keys,
        branch=branch,
        role=role_of(branch),
        conversation=number,
        agent=run.agent,
        agent_kind=trace.started.agent_kind,
        provider=player.provider,
        model=player.model,
        endpoint=player.endpoint,
        mode=run.mode,
        memory=run.memory,
        outcome=trace.finished.outcome,
        cause=trace.finished.cause,
        claim_held=explorer.claim_held if explorer else None,
        adopted=branch in grades.adopted if explorer else None,
    )
