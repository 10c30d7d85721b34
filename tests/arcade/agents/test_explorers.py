import threading

import pytest

from tests.support.games import WAREHOUSE, branch_of, cast, finish, play, scripted_runtime, start
from tests.support.provider import PROVIDERS, Answer, Call, HttpFault, call


def explore(number):
    return call("explore", questions=[f"Route {index}?" for index in range(1, number + 1)], wait_for_all=True)


def report(moves, solves=True):
    return call("report", summary="Done.", moves=moves, solves=solves)


GIVE_UP = call("give_up", reason="Over.")


@pytest.mark.parametrize("provider", PROVIDERS)
async def test_explorers_try_reset_run_helpers_and_are_adopted(tmp_path, provider):
    script = cast(
        lead=[explore(2), call("adopt", branch="explorer-2")],
        explorer_1=[call("act", moves="rd"), report("rd")],
        explorer_2=[
            call("act", moves="rd"),
            call("reset"),
            call("run_helper", code="print(board['crates'])"),
            report("drr"),
        ],
    )
    game = await play(tmp_path, WAREHOUSE, script, provider=provider, sandbox="wasm")

    assert (game.end.outcome, game.moves()) == ("solved", "drr")
    assert {event.adopted for event in game.of("moved", "lead")} == {"explorer-2"}
    assert [(event.to, event.revision) for event in game.of("rewound", "explorer-2")] == [(0, 3)]
    assert game.of("helper_finished", "explorer-2")[0].output == "[[2, 2]]\n"
    claims = {event.branch: (event.solves, event.replay.solved) for event in game.of("branch_reported")}
    assert claims == {"explorer-1": (True, False), "explorer-2": (True, True)}
    assert "played 2 moves, and the puzzle is not solved" in game.requests()[1].last_text


async def test_the_default_cap_lets_all_explorers_call_at_once(tmp_path):
    together = threading.Barrier(4, timeout=30)

    def script(request):
        if branch_of(request) == "lead":
            return explore(4) if request.turn == 1 else GIVE_UP
        together.wait()
        return report("", solves=False)

    game = await play(tmp_path, WAREHOUSE, script)
    assert [request.max_tokens for request in game.server.requests[1:5]] == [pytest.approx(15_000, abs=1_000)] * 4


async def test_no_more_explorers_work_at_once_than_the_limit(tmp_path):
    script = cast(lead=[explore(5), GIVE_UP], explorers=[call("observe"), report("d", solves=False)])
    game = await play(tmp_path, WAREHOUSE, script, limits={"max_parallel": 2})

    working, most = set(), 0
    for event in game.events:
        if event.type == "prompted" and event.branch != "lead":
            working.add(event.branch)
        elif event.type == "branch_reported":
            working.remove(event.branch)
        most = max(most, len(working))
    assert (most, len(game.of("branch_reported"))) == (2, 5)


async def test_a_run_sends_no_more_explorers_than_the_limit(tmp_path):
    script = cast(lead=[explore(2), explore(2), explore(1), GIVE_UP], explorers=[report("")])
    game = await play(tmp_path, WAREHOUSE, script, limits={"max_explorers": 3})

    assert [event.branch for event in game.of("branch_started")] == ["explorer-1", "explorer-2", "explorer-3"]
    assert "only your first 1 went" in game.requests()[2].last_text
    assert "used all of its 3 explorers" in game.requests()[3].last_text


async def test_explorers_that_fail_or_run_out_of_turns_do_not_end_the_run(tmp_path):
    script = cast(
        lead=[explore(4), call("adopt", branch="explorer-4")],
        explorer_1=[HttpFault(400, message="No.")],
        explorer_2=[Answer(stop="refusal")],
        explorer_3=[Answer("I will not call anything.")],
        explorer_4=[call("act", moves="drr"), call("observe")],
    )
    game = await play(tmp_path, WAREHOUSE, script, limits={"max_explorer_turns": 5})

    reports = sorted(game.of("branch_reported"), key=lambda event: event.branch)
    assert [event.status for event in reports] == ["failed", "failed", "failed", "out_of_turns"]
    assert {event.solves for event in reports} == {None}
    assert len(game.requests("explorer-4")) == 5
    assert game.end.outcome == "solved"


async def test_adopting_nothing_is_corrected(tmp_path):
    adopt = call("adopt", branch="explorer-1")
    game = await play(tmp_path, WAREHOUSE, cast(lead=[adopt, explore(1), adopt, GIVE_UP], explorers=[report("")]))
    first, second = game.notices("correction")
    assert "call explore first" in first
    assert "nothing to adopt" in second


async def test_stop_cancels_calls_explorers_and_helpers(tmp_path):
    script = cast(
        lead=[explore(2)],
        explorer_1=[Answer(calls=[Call("observe")], until=threading.Event())],
        explorer_2=[call("run_helper", code="while True: pass")],
    )
    async with scripted_runtime(tmp_path, script, "wasm") as (runtime, server):
        run = await start(runtime, WAREHOUSE, server)
        await server.wait_for(requests=3)
        async for lines in runtime.feed.follow(run.id):
            if any('"helper_started"' in line for line in lines):
                break
        await runtime.supervisor.stop(run.id)
        game = await finish(runtime, run)
        await server.wait_for(abandoned=1)

    assert game.end.outcome == "stopped"
    assert game.of("helper_finished") == []
    assert game.end.estimated_usd == game.of("prompted", "explorer-1")[0].reservation.cost_usd
