"""Whole runs by picture and by cursor, with a scripted model."""

import re

import pytest

from puzzles.core.world import BadLevel
from puzzles.registry import FAMILIES, find_level
from tests.support.games import CORRIDOR, WAREHOUSE, cast, finish, open_test_runtime, play, scripted_runtime, start
from tests.support.provider import PROVIDERS, Answer, Call, call, in_order

every_provider = pytest.mark.parametrize("provider", PROVIDERS)
DOORWAY = "klotski-cursor/excuse-me"
ASIDE, DOWN, MISS = (500, 500, 630, 500), (370, 250, 370, 380), (20, 20, 370, 380)
"""On DOORWAY, the first two in order solve it."""
CELL = re.compile(r"(?<![\d>])\d, ?\d(?![\d>])")


def drags(*points):
    return Answer(
        calls=[Call("drag", dict(zip(("from_x", "from_y", "to_x", "to_y"), one, strict=True))) for one in points]
    )


@every_provider
@pytest.mark.parametrize("kind", [None, "picture", "both"])
async def test_a_model_sees_the_kind_that_was_asked_for_and_the_run_records_it(tmp_path, provider, kind):
    script = in_order(call("act", moves="d"), call("act", moves="rr"))
    game = await play(tmp_path, WAREHOUSE, script, provider=provider, mode="solo", observation=kind)

    last = game.requests()[-1]
    assert (game.end.outcome, game.events[0].observation) == ("solved", kind or "text")
    assert last.images == (2 if kind else 0)
    assert ("blue face is you" in last.system) == bool(kind)
    assert bool(CELL.search(last.text)) == ("#" in last.text) == (kind != "picture")


@every_provider
async def test_a_refused_drag_stops_its_batch_and_a_turn_has_one_screenshot(tmp_path, provider):
    script = in_order(drags(DOWN, ASIDE), drags(ASIDE, MISS, DOWN), drags(DOWN))
    game = await play(tmp_path, DOORWAY, script, provider=provider, mode="solo")

    assert (game.end.outcome, game.events[0].observation) == ("solved", "picture")
    assert [(event.move, event.drag) for event in game.of("moved")] == [("B:r", ASIDE), ("A:d", DOWN)]
    assert [event.drag for event in game.of("rejected")] == [DOWN, MISS]
    last = game.requests()[-1]
    assert (last.images, len(game.of("observed"))) == (3, 3)
    assert "the drag missed" in last.last_text
    assert "overlap another block" in last.text
    answers = game.of("prompted")[-1].messages
    assert [(said.is_error, "not run" in said.text) for said in answers] == [
        (False, False),
        (True, False),
        (True, True),
    ]
    assert ("drag" in last.tools, "act" in last.tools, "`act`" in last.system) == (True, False, False)


async def test_a_drag_that_cannot_be_read_stops_the_later_drags_and_no_other_call(tmp_path):
    note = Call("publish", {"observation": "Two blocks.", "plan": "Slide."})
    broken = Answer(calls=[Call("functions.drag", {"from_x": 500}), *drags(ASIDE).calls, note])
    game = await play(tmp_path, DOORWAY, in_order(broken, drags(ASIDE, DOWN)), mode="solo")
    assert [event.type for event in game.events if event.type in ("checkpoint", "moved", "rejected")] == [
        "checkpoint",
        "moved",
        "moved",
    ]


@every_provider
async def test_explorers_report_drags_the_lead_adopts_them_and_no_text_names_a_cell_or_piece(tmp_path, provider):
    plan = "500,500>630,500 370,250>370,380"
    script = cast(
        lead=[
            call("explore", questions=["Aside?", "Down?", "Typed?"], wait_for_all=True),
            call("adopt", branch="explorer-1"),
        ],
        explorer_1=[drags(ASIDE, DOWN), call("report", summary="Done.", moves=plan, solves=True)],
        explorer_2=[drags(ASIDE, MISS)],
        explorer_3=[call("report", summary="Done.", moves="370,250>370,380", solves=True)],
    )
    game = await play(tmp_path, DOORWAY, script, provider=provider, mode="explorers", limits={"max_explorer_turns": 2})

    assert [(event.drag, event.adopted) for event in game.of("moved", "lead")] == [
        (ASIDE, "explorer-1"),
        (DOWN, "explorer-1"),
    ]
    reports = {event.branch: (event.moves, event.replay.solved) for event in game.of("branch_reported")}
    assert (reports["explorer-1"], reports["explorer-2"]) == ((plan, True), ("500,500>630,500", False))
    for request in game.server.requests:
        assert not CELL.search(request.text + request.system)
        assert not re.search(r"\b[AB]\b", request.text)


async def test_a_recap_and_a_helper_on_a_cursor_jigsaw_hold_no_cell_or_tile_id(tmp_path):
    helper = call("run_helper", code="print(sorted(board), len(board['rgb']))")
    script = in_order(drags((560, 80, 60, 80)), Answer(stop="context_full"), helper, call("give_up", reason="Over."))
    game = await play(tmp_path, "jigsaw-cursor/suit-up", script, sandbox="wasm")

    assert game.of("helper_finished")[0].output == "['height', 'rgb', 'width'] 2250000\n"
    assert "Moves already played: 560,80>60,80" in game.requests()[-1].text
    sent = "\n".join(request.text + request.system for request in game.requests())
    assert not CELL.search(sent)
    # MB is a unit in the prompt, and now and then a tile's id too.
    assert not set(re.findall(r"\w+", sent)) & set(game.events[0].scene["tiles"]) - {"MB"}


async def test_a_cursor_level_takes_no_typed_move(tmp_path):
    typed = [call("act", moves="B:r A:d"), call("explore", questions=["?"]), call("adopt", branch="explorer-1")]
    script = cast(
        lead=[*typed, call("give_up", reason="Over.")],
        explorers=[call("report", summary="Done.", moves="B:r A:d", solves=True)],
    )
    game = await play(tmp_path, DOORWAY, script)
    assert (game.end.outcome, game.of("moved"), game.of("rejected")[0].drag) == ("gave_up", [], None)
    assert "no tool named 'act'" in game.notices("correction")[0]


async def test_the_moves_in_the_journal_replay_on_the_ordinary_level(tmp_path):
    async with open_test_runtime(tmp_path) as runtime:
        game = await finish(runtime, await start(runtime, "jigsaw-cursor/postcard", mode="solo"))
    world = FAMILIES["jigsaw"].build(find_level("jigsaw/postcard"), game.end.secret_seed)
    state = world.start
    for event in game.of("moved"):
        state = world.apply(state, event.move)
    assert world.solved(state)


@pytest.mark.parametrize(("level", "kind"), [(CORRIDOR, "picture"), (CORRIDOR, "both"), (DOORWAY, None)])
async def test_a_text_only_model_is_turned_away_from_pictures_before_any_call(tmp_path, level, kind):
    game = await play(tmp_path, level, in_order(call("observe")), model="text-only", observation=kind)
    assert (game.end.outcome, game.server.requests) == ("failed", [])
    assert ("or the text observation" in game.end.reason) == (level == CORRIDOR)


async def test_a_kind_that_is_not_on_offer_starts_no_run(tmp_path):
    async with scripted_runtime(tmp_path, in_order(call("observe"))) as (runtime, server):
        with pytest.raises(BadLevel, match="cannot be observed as 'text', only as 'picture'"):
            await start(runtime, DOORWAY, server, observation="text")


async def test_a_fraction_of_a_pixel_is_rounded(tmp_path):
    script = in_order(call("drag", from_x=1.4, from_y=1.6, to_x=3, to_y=4), call("give_up", reason="No."))
    game = await play(tmp_path, "klotski-cursor/first-slide", script)
    assert game.of("rejected")[0].drag == (1, 2, 3, 4)
    assert game.requests()[1].last_text.startswith("Nothing moved: ")
