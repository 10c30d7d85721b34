"""The outside agents' leaderboard, in a terminal."""

import sys

from arcade.cli.stored import ask_store
from arcade.cli.terminal import out, print_json, print_table
from arcade.text import csv_text

COLUMNS = ("level", "mode", "observation", "rank", "agent_name", "moves", "refused", "seconds", "solved", "runs", "id")
HEADER = ("Level", "Mode", "Sees", "Rank", "Name", "Moves", "Refused", "Seconds", "Solved", "Runs", "Best run")


def print_contests(form: str) -> None:
    from arcade.outside.ranking import contests

    found = ask_store(lambda store: contests(store, published_only=False))
    named = [dict(contest) | dict(one) | dict(one.best or ()) for contest in found for one in contest.standings]
    rows = [[row.get(column) for column in COLUMNS] for row in named]
    if form == "json":
        for contest in found:
            print_json({"type": "contest", **contest.model_dump(mode="json")})
    elif form == "csv":
        sys.stdout.buffer.write(csv_text(COLUMNS, rows).encode())
    elif rows:
        print_table(HEADER, (["-" if cell is None else str(cell) for cell in row] for row in rows))
        out.print("Names are self-declared, and an outside agent may have had other help.")
    else:
        out.print("No outside agent has played yet. Connect one with: arcade mcp")
