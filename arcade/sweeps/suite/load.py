"""From a suite file, and what the operator overrides in it, to a plan."""

from collections.abc import Callable, Mapping, Sequence
from pathlib import Path

from arcade.errors import BadInput
from arcade.levels.files import exists, read_file
from arcade.settings import Settings
from arcade.sweeps.suite.addresses import with_addresses
from arcade.sweeps.suite.errors import nearest
from arcade.sweeps.suite.fresh_levels import Track
from arcade.sweeps.suite.levels import LevelFinder, install_problem
from arcade.sweeps.suite.parse import MAX_SUITE_BYTES
from arcade.sweeps.suite.plan import Plan, board_id
from arcade.sweeps.suite.schema import make_plan, read_suite
from puzzles.core.world import Level

BUILT_IN = Path(__file__).parents[1] / "suites"
MAX_DUPLICATES_SHOWN = 3


def load_plan(
    source: str | None,
    settings: Settings,
    on_warning: Callable[[str], None],
    *,
    overrides: Mapping[str, object] | None = None,
    flags: Mapping[str, str] | None = None,
    base_urls: Sequence[str] = (),
    track: Track = iter,
    plays_here: bool = True,
) -> Plan:
    """`source` is a path or a built-in suite's name. With None, the overrides are the whole suite.

    This generates levels, so keep it off the event loop.
    """
    path = None if source is None else _locate(source)
    data = read_file(str(path), MAX_SUITE_BYTES) if path else None
    try:
        prompts = path.parent if path and "variants" not in (overrides or {}) else Path()
        suite = with_addresses(read_suite(data, overrides, flags, prompts), base_urls, on_warning)
        suite.entries()  # So that its errors come before the wait for fresh levels.
        levels = LevelFinder(path.parent if path else Path(), settings, on_warning).find_all(suite, track)
        plan = make_plan(suite, levels)
    except BadInput as error:
        raise BadInput(f"{source}: {error}" if path else str(error)) from None
    if plays_here and (problem := install_problem((level.family for level in levels), settings)):
        raise BadInput(problem)
    if len(plan.levels) < len(levels):
        on_warning(_duplicates_warning(levels))
    return plan


def _locate(source: str) -> Path:
    built_in = {path.stem: path for path in sorted(BUILT_IN.glob("*.toml"))}
    if exists(source) and not (source in built_in and Path(source).is_dir()):
        return Path(source)
    if source in built_in:
        return built_in[source]
    # Windows hides the ending that Notepad adds.
    beside = (name for name in (f"{source}.toml", f"{source}.txt") if exists(name))
    close = next(beside, None) or nearest(source.removesuffix(".toml"), built_in)
    fix = f"Did you mean {close}?" if close else f"The built-in suites are {', '.join(built_in)}."
    raise BadInput(f"There is no suite file named {source}. {fix}")


def _duplicates_warning(levels: Sequence[Level]) -> str:
    firsts: dict[str, str] = {}
    found = []
    for level in levels:
        board = board_id(level)
        if first := firsts.get(board):
            found.append(f"{first} is listed again" if first == level.id else f"{level.id} is the same as {first}")
        firsts.setdefault(board, level.id)
    shown, rest = found[:MAX_DUPLICATES_SHOWN], found[MAX_DUPLICATES_SHOWN:]
    return f"Each board is played once: {', '.join(shown)}{f', and {len(rest):,} more' if rest else ''}."
