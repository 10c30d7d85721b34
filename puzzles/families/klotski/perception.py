"""Reads a board back from its picture or its screenshot, and turns a plan into drags."""

from colorsys import hls_to_rgb
from string import ascii_letters
from typing import Any

from puzzles.cursor.drags import write_drag
from puzzles.grid.cells import STEPS
from puzzles.grid.pixels import Colour, Grid, Pixels, colour_at, find_grid
from puzzles.planner.plan import Plan, Search

EMPTY = (252, 250, 245)
GOAL_PIECE = (222, 56, 48)
GOAL_MARK = (120, 0, 30)
GOAL_MARK_AT = (0.2, 0.8)


def colour_of(letter: str) -> Colour:
    """Each letter has a colour of its own, far in hue from the next letter's and never red."""
    index = ascii_letters.swapcase().index(letter)
    red, green, blue = hls_to_rgb(0.09 + 0.72 * (index * 0.382 % 1), 0.66 + 0.06 * (index % 3), 0.6)
    return int(255 * red), int(255 * green), int(255 * blue)


def read_blocks(picture: Pixels, grid: Grid) -> dict[str, Any]:
    """The `board` that the picture shows."""
    symbols = {EMPTY: ".", **{colour_of(letter): letter for letter in ascii_letters}}
    seen = {cell: symbols.get(colour_at(picture, grid.point(cell, 0.5, 0.25)), "#") for cell in grid.cells()}
    red = [cell for cell in seen if colour_at(picture, grid.point(cell, 0.2, 0.2)) == GOAL_PIECE]
    # A screenshot does not label the red piece, and there any spare letter will do.
    goal_piece = seen[red[0]] if seen[red[0]] != "#" else min(set(ascii_letters).difference(seen.values()))
    seen.update(dict.fromkeys(red, goal_piece))
    goal = [list(cell) for cell in seen if colour_at(picture, grid.point(cell, *GOAL_MARK_AT)) == GOAL_MARK]
    letters = sorted(set(seen.values()) - set(".#"))
    return {
        "rows": grid.rows,
        "cols": grid.cols,
        "grid": ["".join(seen[r, c] for c in range(grid.cols)) for r in range(grid.rows)],
        "pieces": {letter: [list(cell) for cell in seen if seen[cell] == letter] for letter in letters},
        "goal": {"piece": goal_piece, "at": [min(r for r, _ in goal), min(c for _, c in goal)], "cells": goal},
    }


def from_picture(picture: Pixels, search: Search) -> Plan:
    return search(read_blocks(picture, find_grid(picture)))


def by_cursor(screenshot: Pixels, search: Search) -> Plan:
    grid = find_grid(screenshot)
    seen = read_blocks(screenshot, grid)
    plan = search(seen)
    if plan is None:
        return None
    handles = {piece: tuple(cells[0]) for piece, cells in seen["pieces"].items()}
    drags = []
    for move in plan:
        piece, path = move.split(":")
        r, c = pressed = handles[piece]
        handles[piece] = (r + sum(STEPS[step][0] for step in path), c + sum(STEPS[step][1] for step in path))
        drags.append(write_drag(grid.point(pressed), grid.point(handles[piece])))
    return drags
