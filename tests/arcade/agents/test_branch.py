import asyncio
from itertools import count
from types import SimpleNamespace

import pytest

from arcade.agents.branch import Branch
from arcade.sessions.workspace import open_session
from puzzles.registry import find_level
from tests.support.games import CORRIDOR


async def start_batch(moves):
    """Returns once the batch first yields."""
    session, events = await open_session(find_level(CORRIDOR), "", None, (), lessons=True), []
    branch = Branch("lead", session, SimpleNamespace(add=events.append))
    playing = asyncio.create_task(branch.play(moves))
    await asyncio.sleep(0)
    return playing, branch, events


async def test_a_batch_that_is_cancelled_leaves_the_board_where_the_journal_has_it():
    playing, branch, events = await start_batch("300(rl)u")
    playing.cancel()
    with pytest.raises(asyncio.CancelledError):
        await playing
    assert 0 < len(events) < 600
    assert (branch.session.moves, branch.last_refusal) == ([event.move for event in events], None)


async def test_a_short_batch_with_slow_scenes_yields_to_other_runs(monkeypatch):
    monkeypatch.setattr("arcade.sessions.protocol.thread_time", count().__next__)
    playing, branch, events = await start_batch("rlr")
    assert len(events) == branch.session.revision == 1
    await playing
    assert len(events) == 3
