"""Checks that a trace could have happened: it replays every branch, with no network, key or database."""

from collections import deque
from collections.abc import Iterator

from pydantic import ValidationError

from arcade.errors import BadTrace
from arcade.journal import events as ev
from arcade.journal.totals import RunTotals
from arcade.journal.values import Record, optional
from arcade.live.family import live_family
from arcade.traces.file import TraceFile, open_trace
from arcade.traces.replay import Replayer
from arcade.traces.trace import Trace
from arcade.traces.verify.errors import VerificationError
from arcade.traces.verify.events import TraceVerifier
from arcade.traces.verify.live import LiveTraceVerifier, caveat_of
from puzzles.core.notation import quoted
from puzzles.core.world import BadLevel, FamilyError, IllegalMove, MissingFamily
from puzzles.registry import family_version


class VerificationResult(Record):
    valid: bool
    error: str | None = None
    seq: int | None = None
    """The first event that fails."""
    caveat: str | None = optional()
    """For a valid run in a live world: what the check cannot establish."""


def check_trace(trace: Trace | TraceFile) -> VerificationResult:
    try:
        verify(trace := trace if isinstance(trace, Trace) else open_trace(trace))
    except BadTrace as error:
        return VerificationResult(valid=False, error=str(error), seq=error.seq)
    return VerificationResult(valid=True, caveat=caveat_of(trace.started))


def verify(trace: Trace) -> None:
    """Raise `BadTrace` for the first event that fails."""
    deque(verified(trace), maxlen=0)


def verified(trace: Trace, totals: RunTotals | None = None) -> Iterator[ev.Event]:
    """Each event once it has passed, so that one reading serves another purpose too. `totals` gain them all."""
    seed = trace.seed
    event: ev.Event = trace.started
    try:
        verifier = LiveTraceVerifier if live_family(trace.started.level.family) else TraceVerifier
        check = verifier(trace, Replayer(trace, seed), totals or RunTotals()).check
        for event in trace.events:
            check(event)
            yield event
    except ValidationError:
        raise BadTrace("the sums are too large to be true.", event.seq) from None
    except (MissingFamily, FamilyError) as error:
        raise BadTrace(f"it cannot be checked. {error}", event.seq) from None
    except (VerificationError, BadLevel, IllegalMove) as error:
        raise BadTrace(f"it does not hold: {str(error).rstrip('.')}.{_version_note(trace)}", event.seq) from None


def _version_note(trace: Trace) -> str:
    recorded, installed = trace.started.family_version, family_version(trace.started.level.family)
    if recorded and installed and recorded != installed:
        return f" It was played with {quoted(recorded, 300)}, and {installed!r} is installed."
    return ""
