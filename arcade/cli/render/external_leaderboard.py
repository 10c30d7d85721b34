"""The outside agents' leaderboard, in a terminal."""

import sys

from arcade.cli.render.console import out, print_json, print_table
from arcade.cli.stored import with_store
from arcade.text import csv_text

COLUMNS = (
    *("level", "mode", "observation", "rank", "agent_name", "moves", "refused", "seconds", "solved", "runs", "id"),
    *("agent_id", "lessons", "ranked_by", "snapshot_moves", "tries", "deleted"),
)
TITLES = {
    "level": "Level",
    "mode": "Mode",
    "observation": "Sees",
    "lessons": "Lessons",
    "ranked_by": "Ranked by",
    "rank": "Rank",
    "agent_name": "Name",
    "agent_id": "Owner",
    "moves": "Moves",
    "refused": "Refused",
    "snapshot_moves": "On snapshots",
    "seconds": "Seconds",
    "solved": "Solved",
    "runs": "Runs",
    "deleted": "Deleted",
    "id": "Best run",
}


def print_contests(form: str) -> None:
    from arcade.external.leaderboard import level_leaderboards

    found = with_store(lambda store: level_leaderboards(store, published_only=False))
    named = [dict(contest) | dict(one) | dict(one.best or ()) for contest in found for one in contest.standings]
    if form == "json":
        for contest in found:
            print_json({"type": "contest", **contest.model_dump(mode="json")})
    elif form == "csv":
        rows = ([row.get(column) for column in COLUMNS] for row in named)
        sys.stdout.buffer.write(csv_text(COLUMNS, rows).encode())
    elif named:
        print_table(list(TITLES.values()), ([_cell(row.get(column)) for column in TITLES] for row in named))
        out.print("These ranks are unverified: names are self-declared, and an outside agent may have had other help.")
    else:
        out.print("No outside agent has played yet. Connect one with: arcade mcp")


def _cell(value: object) -> str:
    if isinstance(value, bool):
        return "on" if value else "off"
    return "-" if value is None else str(value)
