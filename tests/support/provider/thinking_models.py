"""Three thinking models for a level that `rr` solves. Each needs limits that fit it to win on default settings."""

from tests.support.provider.script import Answer, Call

QUESTIONS = ["Right?", "Left?", "Up?", "Down?"]


def _think(tokens, name, **arguments):
    return Answer(calls=[Call(name, arguments)], thinking=tokens)


def _has_explored(request):
    return "explorer-1" in "\n".join(request.texts[1:])


def alone(_request):
    return _think(20_000, "act", moves="rr")


def with_explorers(request):
    if "report" in request.tools:
        return _think(10_000, "report", summary="Right twice.", moves="rr", solves=True)
    if _has_explored(request):
        return _think(2_000, "adopt", branch="explorer-1")
    return _think(20_000, "explore", questions=QUESTIONS)


def with_slow_explorers(request):
    """Its explorers would spend the whole cap and report nothing, and the lead still needs a long think."""
    if "report" in request.tools:
        return _think(7_000, "act", moves="rl")
    if _has_explored(request):
        return _think(20_000, "act", moves="rr")
    return _think(2_000, "explore", questions=QUESTIONS)


THINKERS = (alone, with_explorers, with_slow_explorers)
