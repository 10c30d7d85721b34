"""Text with one meaning is played, text with two is refused with the reason, and nothing is misread."""

import random
import re
from itertools import groupby

import pytest

from puzzles.core.world import IllegalMove
from puzzles.cursor.drags import parse_drags
from puzzles.families.escape.notation import read_actions
from puzzles.families.jigsaw import notation as jigsaw
from puzzles.families.klotski import notation as klotski
from puzzles.grid import lurd

READ = {
    "steps": lurd.parse,
    "klotski": lambda text: klotski.parse(text, "ABD"),
    "jigsaw": jigsaw.parse,
    "drags": parse_drags,
    "escape": lambda text: [str(action) for action in read_actions(text)],
}

PLAYED_STEPS = {
    "d": ["```lurd\nd\n```", "``lurd\nd``", "**down**", "move down", "push down", "1 down", "LURD: d", "south (down)"],
    "dr": [
        *("d (down), r (right)", "down (↓), right (→)", "dr (down, right)", "↓ (down) → (right)", "down -> right"),
        *("“down”, \u2018right\u2019", "⬇️ ➡️", "```text\ndown\nright\n```", '```json\n{"moves": "dr"}\n```', "S E"),
        *("1. down\n2. right", "1) down 2) right", "Step 1: down\nStep 2: right", "- down\n- right", "down, →"),
    ],
    "ddr": ["down → down → right", "d→d→r", "↓ ↓ →", "↓↓→", "2d (down), r", "go down twice, then right", "2DR"],
    "dru": ["down; →; up", '["down", "→", "up"]', "↓ → ↑"],
    "udrl": ["N S E W", "north, south, east, west"],
    "uuu": ["up x3", "up \u00d7 3", "3x up", "up (3)", "move up three steps", "up 3 times"],
    "uuull": ["3 up 2 left", "up 3 left 2", "up: 3, left: 2", "1. 3 up\n2. 2 left", "3u 2l", "uu u2L"],
    "dlurrrdlullddr": ["dlu3rdlullddr", "dlu3RdlU2l2dr"],
    "uurlr": ["2ur(lr)"],
}
PLAYED = [
    *(("steps", text, list(steps)) for steps, texts in PLAYED_STEPS.items() for text in texts),
    ("klotski", "A:rr → B:r", ["A:rr", "B:r"]),
    ("klotski", "A:→→ B:↓", ["A:rr", "B:d"]),
    ("klotski", "A:right\nB:d (down)", ["A:r", "B:d"]),
    ("klotski", "move A right 2, then D down", ["A:rr", "D:d"]),
    ("klotski", "A → right, B → down", ["A:r", "B:d"]),
    ("jigsaw", "place KT at (0, 2), then BC to the tray", ["KT:0,2", "BC:tray"]),
    ("jigsaw", "1. KT: 0, 2. BC → 1,1", ["KT:0,2", "BC:1,1"]),
    ("drags", "drag from (1, 2) to (3, 4)", ["1,2>3,4"]),
    ("escape", "1. look\n2. enter 3 - 1 - 4 on safe", ["look", "enter 314 on safe"]),
    ("escape", "take(key) open(door)", ["take key", "open door"]),
]

REFUSED_STEPS = {
    "could number a list or count steps": ["1 down\n2 right", "1 d, 2 r, 3 u", "```\n1 down\n2 right\n```"],
    "numbers could be counts": ["1. up\n3. left", "1.up2.left"],
    "could belong to the direction before it or the one after it": ["D2R", "d2r", "D2R3U", "→2↓", "up 3 left"],
    "has no direction right after it": ["D2", "R2D2", "D2 R", "move"],
    "could repeat": ["dr x2", "r r r (3 steps)", "down, right (2 steps)", "down and right twice"],
    "could be a step, or only join": ["down →", "down\n→\nup", "down\n↓\nright", "⬇️ → ➡️", "down | → | up"],
    "written twice": ["d - down", "up north", "⬆️ up"],
    "written in two ways": ["3r -> rrr", "dr\ndown, right"],
    "more moves or a note": ["r (left)", "d (d)", "dr (LURD)"],
    "the notation's name": ["LURD dd", "lurd\nd"],
    "struck out": ["~~up~~ down"],
    "diagonal": ["up-left", "UP_LEFT", "northeast", "NE"],
    "could be keys or names": ["s s d", "S, down, right, E"],
    "west or the key for up": ["w w"],
    "fence": ["```r\ndd\n```", "```\ndr\n```\nor else left"],
    "is not a direction": ["not up", "up or left", "turn right", "up, left, ..."],
}
REFUSED = [
    *(("steps", text, reason) for reason, texts in REFUSED_STEPS.items() for text in texts),
    ("klotski", "A:↓ → B:→", "could be a step right"),
    ("klotski", "A:r, →, B:d", "could be a step right"),
    ("klotski", "A:d D l", "could be a step or a piece"),
    ("klotski", "A:D2R", "could belong to"),
    ("jigsaw", "KT:0,2 → 1,1", "is not a move"),
    ("drags", "1,2 → 3,4 → 5,6 → 7,8", "one path or several drags"),
    ("escape", "go north (to open door)", "a note or another action"),
    ("escape", "```look\ntake key\n```", "the code fence's tag"),
]


@pytest.mark.parametrize(("notation", "text", "moves"), PLAYED)
def test_text_with_one_meaning_is_played(notation, text, moves):
    assert READ[notation](text) == moves


@pytest.mark.parametrize(("notation", "text", "reason"), REFUSED)
def test_other_text_is_refused_with_the_reason(notation, text, reason):
    with pytest.raises(IllegalMove, match=re.escape(reason)):
        READ[notation](text)


WORDS = {"l": "left", "u": "up", "r": "right", "d": "down"}
COMPASS = {"l": "west", "u": "north", "r": "east", "d": "south"}
RUN_STYLES = [
    *("{n}{letter}", "{n} {word}", "{word} {n}", "{word} x{n}", "{letter} \u00d7{n}", "{n}x {word}", "{word} ({n})"),
    *("move {word} {n} times", "push {word} {n} steps", "go {n} steps {compass}", "{n}{letter} ({word})"),
]
STEP_STYLES = ["{letter}", "{word}", "{compass}", "move {word}", "{letter} ({word})", "{word} ({letter})"]
ITEM_STYLES = ["{}", "**{}**", "`{}`", "“{}”", "'{}'"]
JOINS = [", ", "; ", "\n", "\r\n", ", then ", " → ", " -> "]
LISTS = ["{n}. {item}\n", "{n}) {item} ", "- {item}\n", "* {item}\n", "• {item}\n", "Step {n}: {item}\n"]
WRAPPERS = ["{}", " {}\n", "```\n{}\n```", "```text\n{}\n```", "```lurd\n{}\n```", "Moves: {}", "**Solution:**\n{}"]


def spelled(style, step, n=1):
    return style.format(n=n, letter=step, word=WORDS[step], compass=COMPASS[step])


def random_items(notation, chance):
    """Moves as the rules spell them, and each as a player might write it."""
    size = range(chance.randint(1, 6))
    if notation == "steps":
        counted = chance.random() < 0.5
        runs = [(chance.choice("lurd"), chance.randint(2, 12) if counted else 1) for _ in size]
        style = chance.choice(RUN_STYLES if counted else STEP_STYLES)
        return [step for step, n in runs for _ in range(n)], [spelled(style, *run) for run in runs]
    if notation == "klotski":
        style = chance.choice(["{}:{}", "{}: {}", "piece {}: {}"])
        runs = [(chance.choice("ABD"), chance.choice("lurd"), chance.randint(2, 4)) for _ in size]
        items = [style.format(piece, spelled(chance.choice(RUN_STYLES), step, n)) for piece, step, n in runs]
        return [f"{piece}:{step * n}" for piece, step, n in runs], items
    if notation == "jigsaw":
        style = chance.choice(["{}:{},{}", "{}: ({}, {})", "place {} at {},{}", "{} -> {},{}"])
        moves = [(chance.choice(["KT", "BC", "RD"]), chance.randrange(6), chance.randrange(6)) for _ in size]
        return ["{}:{},{}".format(*move) for move in moves], [style.format(*move) for move in moves]
    if notation == "drags":
        style = chance.choice(["{},{}>{},{}", "({}, {}) to ({}, {})", "drag {},{} => {},{}"])
        drags = [chance.choices([0, 1, 2, 3, 250, 630], k=4) for _ in size]
        return ["{},{}>{},{}".format(*drag) for drag in drags], [style.format(*drag) for drag in drags]
    actions = [chance.choice(["look", "go north", "take key", "use key on door", "enter 12 on safe"]) for _ in size]
    return actions, actions


def laid_out(items, chance):
    items = list(map(chance.choice(ITEM_STYLES).format, items))
    if chance.random() < 0.5:
        text = chance.choice(JOINS).join(items)
    else:
        line = chance.choice(LISTS)
        text = "".join(line.format(n=n, item=item) for n, item in enumerate(items, 1))
    return chance.choice(WRAPPERS).format(text)


def reading(notation, text):
    try:
        return READ[notation](text)
    except IllegalMove:
        return None


@pytest.mark.parametrize("notation", READ)
def test_moves_in_any_clear_style_read_back_the_same(notation):
    chance = random.Random(notation)
    for _ in range(600):
        moves, items = random_items(notation, chance)
        text = laid_out(items, chance)
        assert reading(notation, text) == moves, text


def test_steps_in_an_unclear_style_are_refused_or_read_back_the_same():
    chance = random.Random(1)
    for _ in range(300):
        steps = chance.choices("lurd", k=chance.randint(2, 7))
        words = [WORDS[step] for step in steps]
        runs = [(step, len(list(run))) for step, run in groupby(steps)]
        for text in [
            "\n".join(f"{n} {word}" for n, word in enumerate(words, 1)),
            "".join(f"{step.upper()}{n if n > 1 else ''}" for step, n in runs),
            " ".join(f"{WORDS[step]} {n}" if n > 1 else WORDS[step] for step, n in runs),
            f"{', '.join(words)} ({len(steps)} steps)",
            f"{''.join(steps)}{chance.choice([' ', ' -> ', ' = ', ' - '])}{' '.join(words)}",
            ", ".join(map(chance.choice(["{} {}", "{} - {}", "{} [{}]", "{} → {}"]).format, steps, words)),
            chance.choice(["\n↓\n", "\n→\n"]).join(words),
        ]:
            assert reading("steps", text) in (None, steps), text


@pytest.mark.parametrize("notation", READ)
def test_any_text_is_read_or_refused(notation):
    chance = random.Random(notation)
    parts = [*"lrDS12 \n\t,.:;()[]{}*_`'\"->→↓x#", "up", "go ", "A:", "KT:", "1,2", "```", "then ", "1. ", "\u017f"]
    for _ in range(2000):
        text = "".join(chance.choices(parts, k=chance.randint(1, 8)))
        if moves := reading(notation, text):
            assert READ[notation]("; ".join(moves)) == moves, text


@pytest.mark.parametrize("notation", READ)
def test_long_repeats_are_refused(notation):
    for part in [" ", "*", "_a", "`", "(", "-", "a(", "1. "]:
        assert reading(notation, f"{part * (30_000 // len(part))}?z") is None
    with pytest.raises(IllegalMove, match="the text is too long"):
        READ[notation]("r" * 100_001)
