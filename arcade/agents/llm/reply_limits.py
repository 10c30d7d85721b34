"""How long a reply may be: the settings, raised by cut-offs and lowered by what the server refuses."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

from arcade.journal.events import Prompted, Replied
from arcade.journal.values import RunLimits
from arcade.providers.protocol import ModelInfo, Oversize

LONGEST_REPLY = 128_000
"""What a cut-off raises the limit to, where the provider does not say what the model allows."""
USEFUL_REPLY = 2_048
"""A conversation that leaves less room than this, or than a quarter of a small context, is full."""
SHORTEST_RETRY = 512
MARGIN = 64
"""Servers count a request's tokens in slightly different ways in their check and in their error message."""


@dataclass
class RoleLimit:
    """The lead's reply limit, or the one that all explorers share."""

    wanted: int
    least: int
    """A call would rather wait its turn than take less."""


class ReplyLimits:
    """One for the run, so that what one branch learns of the server serves them all."""

    def __init__(self, limits: RunLimits, model: ModelInfo) -> None:
        self.lead = RoleLimit(limits.max_reply_tokens, limits.max_reply_tokens)
        self.explorer = RoleLimit(limits.max_explorer_reply_tokens, limits.max_explorer_reply_tokens * 2 // 3)
        self.ceiling = model.reply_tokens or max(LONGEST_REPLY, self.lead.wanted, self.explorer.wanted)
        """The longest reply that the model gives."""
        self.window = model.context_tokens
        """The most that input and reply limit may come to, which some servers check before they begin."""
        self.per_minute: int | None = None
        """The same, where it is an allowance for a minute."""

    def longest_after(self, input_tokens: int) -> int:
        """The longest reply that the server should take after about this much input."""
        bounds = filter(None, (self.window, self.per_minute))
        return min([self.ceiling, *(max(bound - input_tokens - MARGIN, _shortest_useful(bound)) for bound in bounds)])

    def raise_after_cut_off(self, role: RoleLimit, cut_at: int) -> None:
        """A reply that is cut off is paid for and useless, so the next gets all that it can."""
        role.wanted = max(role.wanted, self.ceiling)
        role.least = max(role.least, cut_at * 3 // 2)

    def restore_explorer_limit(self, calls: Sequence[Prompted | Replied]) -> None:
        """Raise it as the cut-offs among an explorer's calls did in an earlier attempt."""
        for prompt, reply in pairwise(calls):
            if isinstance(prompt, Prompted) and isinstance(reply, Replied) and reply.stop == "cut_off":
                self.raise_after_cut_off(self.explorer, prompt.reservation.reply_tokens)

    def lower(self, oversize: Oversize, asked: int, input_tokens: int, *, can_restart: bool) -> int | None:
        """Learn from a refusal, and return the limit to try next. None when no shorter reply will do.

        With `can_restart`, a new conversation is better than a reply too short to think in.
        """
        step_down = 1 << ((asked - 1).bit_length() - 1)
        if oversize.bound == "reply":
            retry = oversize.limit or step_down
            if retry < SHORTEST_RETRY:
                return None
            self.ceiling = min(self.ceiling, retry)
            return retry
        bound = oversize.limit
        retry = bound - (oversize.input_tokens or input_tokens) - MARGIN if bound else step_down
        if retry >= asked or (retry < SHORTEST_RETRY and not oversize.input_tokens):
            retry = step_down  # The input was underestimated.
        if bound is None:
            if can_restart and not oversize.names_reply:
                return None
            bound = input_tokens + retry + MARGIN
        elif can_restart and retry < _shortest_useful(bound):
            retry = 0
        if oversize.limit or retry >= SHORTEST_RETRY:
            if oversize.bound == "minute":
                self.per_minute = bound
            else:
                self.window = bound
        return retry if retry >= SHORTEST_RETRY else None


def _shortest_useful(bound: int) -> int:
    return max(min(USEFUL_REPLY, bound // 4), 256)
