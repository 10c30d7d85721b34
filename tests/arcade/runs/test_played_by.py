"""A game says whether a person, an agent or both played it."""

import sqlite3
from contextlib import closing

from arcade.cli.commands.runs import _row
from arcade.review.reviewer import review
from arcade.runs.config import Setup
from arcade.runs.create import Deal
from puzzles.lookup import find_level
from tests.support.games import CORRIDOR, finish, house_at

GAMES = [
    (None, ["person", "person"], "person", "Played by hand"),
    (None, ["person", "agent"], "both", "Played by hand, with an agent"),
    (None, ["agent", "agent"], "agent", "Played from outside"),
    ("Bot", ["agent", "agent"], "agent", "Bot (self-declared)"),
    ("Bot", ["person", "person"], "both", "Bot (self-declared), with a person"),
]


async def test_a_game_says_who_played_it_in_lists_reviews_and_an_upgraded_database(tmp_path):
    found = {}
    async with house_at(tmp_path) as house:
        for name, movers, played_by, label in GAMES:
            run = await house.start(Deal(find_level(CORRIDOR)), Setup(agent="external", agent_name=name), None)
            note = {"observation": '"by":"agent" "by":"person"', "plan": "Right.", "by": movers[0]}
            assert (await house.outsiders.call(run.id, "publish", note)).ok
            for by in movers:
                await house.outsiders.call(run.id, "act", {"moves": "r", "by": by})
            reviewed, summary = review((await finish(house, run)).trace), await house.store.summary(run.id)
            assert (summary.played_by, reviewed.card.played_by) == (played_by, played_by)
            assert ("Played by hand" in reviewed.summary) == (played_by != "agent")
            row = _row(summary)
            assert (row[2], "team" in row, "unknown" in row) == (label, *[played_by != "person"] * 2)
            found[run.id] = played_by
    with closing(sqlite3.connect(tmp_path / "arcade.db")) as db, db:
        db.execute("ALTER TABLE runs DROP COLUMN played_by")
        db.execute("UPDATE alembic_version SET version_num = '15'")
    async with house_at(tmp_path) as house:
        assert {run: (await house.store.summary(run)).played_by for run in found} == found
