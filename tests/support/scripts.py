"""A scripted run with something of everything in it."""

from arcade.journal.values import Usage
from tests.support.games import cast
from tests.support.provider import Answer, Call

USAGE = Usage(input=100, output=100, cache_read=300)
COST = 0.00123
"""Of each call, at the price of the default Anthropic model."""


def turn(*calls):
    return Answer(calls=[Call(name, arguments) for name, arguments in calls], usage=USAGE)


def act(moves):
    return "act", {"moves": moves}


def report(moves, solves):
    return "report", {"summary": "Tried it.", "moves": moves, "solves": solves}


def explore(explorers):
    return "explore", {"questions": [f"Way {number}?" for number in range(explorers)], "wait_for_all": True}


GIVE_UP = "give_up", {"reason": "It is stuck."}
BLUNDER = cast(
    lead=[
        turn(
            ("publish", {"observation": "One crate.", "plan": "Ask first."}),
            ("explore", {"questions": ["Over?", "Under?"], "wait_for_all": True}),
        ),
        turn(act("u"), act("rl"), act("rd")),
        turn(act("ld")),
        turn(GIVE_UP),
    ],
    explorer_1=[turn(act("rd")), turn(report("rd", True))],
    explorer_2=[
        turn(act("r"), ("reset", {}), ("run_helper", {"code": "print('d r r')"})),
        turn(act("drr"), report("drr", True)),
    ],
)
"""On WAREHOUSE. The first explorer's claim is false, and the lead's fourth move is fatal."""

FORMULA = '=HYPERLINK("x")\x1b[2J, é'
CARELESS = cast(
    lead=[
        turn(("explore", {"questions": [FORMULA, "Under?"], "wait_for_all": True})),
        Answer("I think", stop="cut_off", usage=USAGE),
        turn(act("rlrlr")),
        turn(act("d")),
        turn(GIVE_UP),
    ],
    explorer_1=[turn(act("r")), turn(report("r", True))],
    explorer_2=[turn(act("drr")), turn(report("drr", True))],
)
"""On WAREHOUSE, with explorers: one mistake of each category."""


def careless_with_explorers(request):
    """On WAREHOUSE, it wins in two turns when it plays alone."""
    if {"explore", "report"}.isdisjoint(request.tools):
        return turn(act("d" if request.turn == 1 else "rr"))
    return CARELESS(request)
