"""Family plug-ins to install: the example, one that ships every optional part, and broken ones."""

from pathlib import Path

from tests.support.plugins import install

EXAMPLE = Path(__file__).parents[2] / "examples/hanoi/arcade_hanoi.py"
EXTRAS = """
from dataclasses import replace
from pathlib import Path

from PIL import Image

from puzzles.plugin import BadLevel, FileFormat, IllegalMove, Renderer, SimpleWorld, Strategy, simple_family


class Count(SimpleWorld):
    moves = ["u", "d"]

    def __init__(self, goal, crash_at=None, start=0):
        self.goal, self.crash_at, self.start = int(goal), crash_at, start

    def next_state(self, state, move):
        if self.crash_at == -1:
            raise BadLevel("too late to say so")
        if not 0 <= (state := state + (1 if move == "u" else -1)) <= self.goal:
            raise IllegalMove("that is out of range")
        return state

    def solved(self, state):
        return state == self.goal

    def text(self, state):
        return f"{state} of {self.goal}" + str(1 // (state != self.crash_at))[1:]

    def scene(self, state):
        return super().scene(state) | {"count": (state, self.goal)}


def family(name, **parts):
    levels = {"three": {"goal": 3}, "crash": {"goal": 3, "crash_at": 2}, "unbuilt": {"goal": "x"}}
    levels |= {"listed": {"goal": 3, "start": [0]}, "misspelt": {"gaol": 3}, "refusing": {"goal": 3, "crash_at": -1}}
    return simple_family(**{"name": name, "rules": "Count up.", "world": Count, "levels": levels} | parts)


def fail(*_):
    raise RuntimeError("/a/private/path")


HERE = Path(__file__).parent
SCRIPT = 'print("moves:", "u " * (int(board["text"].split()[-1]) - board["state"]))'
COUNT = family(
    "count",
    strategies=[Strategy("Subtraction", "How far is the goal?", SCRIPT)],
    renderer=Renderer("Its width is the count.", lambda scene: Image.new("RGB", (scene["count"][0] + 1, 9))),
    file_format=FileFormat("count", lambda text: ({"goal": int(line)} for line in text.split())),
    web=HERE / "count",
)
BAD_PAGE = family("bad-page", web=HERE / "bad-page", file_format=FileFormat("maze", fail))
BAD_DRAWING = family("bad-drawing", web=HERE / "bad-drawing")
NO_PAGE = family("no-page", web=HERE / "not-installed")
NO_FAMILY = Count
MISNAMED = family("other")
NO_LEVELS = replace(family("no-levels"), levels=fail)
NO_PRESETS = replace(family("no-presets"), presets=fail)
"""
PAGE_CODE = {
    "count/renderer.js": """import { svg } from "../../lib/dom.js";
import { label } from './label.js';
export const drawScene = (scene) => svg("svg", { viewBox: "0 0 400 200" }, label(scene.count));""",
    "count/label.js": """import { svg } from "../../lib/dom.js";
export const label = ([count]) => svg("text", { class: "counted", x: 200, y: 100 }, `Count ${count}`);""",
    "count/label.css": ".family-count .counted { fill: rgb(1, 200, 3); font-size: 60px; }",
    "bad-drawing/renderer.js": "export const drawScene = (scene) => scene.misspelt.field;",
    "bad-page/renderer.js": 'import { drawScene } from "./forgotten.js";',
}
BROKEN = ("no-page", "no-family", "misnamed", "no-levels", "no-presets", "no-import")


def install_example(folder, change=lambda source: source):
    return install(folder, "arcade_hanoi", change(EXAMPLE.read_text()), families={"hanoi": "HANOI"})


def install_all(folder):
    """Returns the variables of a process that has them."""
    names = ("count", "bad-page", "bad-drawing", *BROKEN[:-1])
    install(folder, "extras", EXTRAS, families={name: name.upper().replace("-", "_") for name in names})
    install(folder, "unimportable", "import no_such_module", families={"no-import": "FAMILY"})
    for name, text in PAGE_CODE.items():
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_text(text)
    return install_example(folder)
