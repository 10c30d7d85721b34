"""The default limits of the first release. Stored sweeps were played under them, and their ids are relative to them."""

from typing import Any

from arcade.journal.events import FORMAT_1_REPLY_LIMITS, Limits

FIRST_LIMITS = Limits(
    max_cost=1,
    max_tokens=500_000,
    max_turns=40,
    max_seconds=900,
    max_moves=100_000,
    max_explorers=12,
    max_parallel=4,
    max_explorer_turns=8,
    **FORMAT_1_REPLY_LIMITS,
)


def identifying(limits: Limits) -> dict[str, Any]:
    """What an id counts of these limits. It does not depend on today's defaults, so ids outlast a change to those."""
    # Validating turns a whole-numbered default into the float that it is once stored.
    return {name: value for name, value in Limits(**dict(limits)) if value != getattr(FIRST_LIMITS, name)}


def with_first_defaults(limits: Limits) -> Limits:
    """The limits that the first release made of the same input."""
    return FIRST_LIMITS.model_copy(update=limits.model_dump(exclude_unset=True))
