"""Whether a board is lost, as asked before playing on from it."""

import pytest

from arcade.errors import BadInput
from arcade.review.solvability import BoardOutlook
from arcade.runs.config import ForkRequest, Setup
from arcade.runs.create import Deal
from puzzles.files.reading import read_collection
from puzzles.lookup import find_level
from tests.support.games import JIGSAW, WAREHOUSE, finish, house_at

ALIVE = BoardOutlook(lost=False)
BLOCKED = b"########\n#@$ $..#\n########\n"
"""No crate is stuck, but the player can never get behind the second."""


async def played(house, level, *calls):
    run = await house.start(Deal(level), Setup(agent="external"), None)
    for tool, arguments in calls:
        assert (await house.outsiders.call(run.id, tool, arguments, run.owner_token)).ok
    return run


async def planner_from(house, run, **place):
    deal, setup = await house.plan_fork(run.id, ForkRequest(agent="planner", mode="solo", **place))
    fork = await house.start(deal, setup, None)
    return fork, (await finish(house, fork)).end


async def test_a_lost_board_names_its_dead_crate_and_the_last_board_that_can_be_solved(tmp_path):
    async with house_at(tmp_path) as house:
        run = await played(
            house,
            find_level(WAREHOUSE),
            ("act", {"moves": "rd"}),
            ("rewind", {"revision": 1}),
            ("act", {"moves": "du"}),
            ("open_branch", {"question": "On?"}),
            ("act", {"moves": "l", "branch": "explorer-1"}),
        )
        in_play = await house.desk.outlook(run.id, None, "lead")
        await house.stop(run.id, run.owner_token)
        lead, snapshot = [await house.desk.outlook(run.id, None, branch) for branch in ("lead", "explorer-1")]
        assert (lead, lead.cause, lead.moves_back) == (
            in_play,
            "the crate at 3,2 is on a wall with no goal along it",
            2,
        )
        assert (snapshot.before, snapshot.moves_back) == (lead.before, 3)
        assert await house.desk.outlook(run.id, lead.before.at, "lead") == ALIVE
        assert (await planner_from(house, run, **lead.before.model_dump()))[1].outcome == "solved"

        fork, end = await planner_from(house, run)
        assert (end.outcome, end.reason) == ("gave_up", f"This board cannot be solved: {lead.cause}.")
        assert await house.desk.outlook(fork.id, None, None) == BoardOutlook(lost=True, cause=lead.cause)
        with pytest.raises(BadInput, match="no event 999"):
            await house.desk.outlook(run.id, 999, None)


async def test_only_a_run_that_has_ended_is_searched(tmp_path):
    [level] = read_collection(BLOCKED, "blocked.xsb").levels
    async with house_at(tmp_path) as house:
        run, sealed = await played(house, level), await played(house, find_level(JIGSAW))
        assert [await house.desk.outlook(one.id, None, None) for one in (run, sealed)] == [ALIVE, ALIVE]
        await house.stop(run.id, run.owner_token)
        assert await house.desk.outlook(run.id, None, None) == BoardOutlook(lost=True)
        _, end = await planner_from(house, run)
    assert end.reason == "This board cannot be solved: a search tried every position within reach."
