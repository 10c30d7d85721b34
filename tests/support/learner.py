"""A scripted model that solves the warehouse only if it recalls how it lost it."""

from tests.support.provider import Answer, Call, call

LESSON = "Never push a crate against the bottom wall: go round it."


def remember(lesson=LESSON):
    return Call("remember", {"lesson": lesson})


def learner(request):
    if LESSON in request.texts[0]:
        return call("act", moves="drr")
    if request.turn == 1:
        note = Call("publish", {"observation": "The crate is below me.", "plan": "Push it down."})
        return Answer(calls=[note, Call("act", {"moves": "rd"})])
    lessons = [remember()] if "remember" in request.tools else []
    return Answer(calls=[*lessons, Call("give_up", {"reason": "The crate is stuck."})])
