"""How dollars are written."""

import math


def dollars(amount: float | None) -> str:
    """To a hundredth of a cent, so that amounts line up."""
    if amount is None:
        return "unknown"
    return "under $0.0001" if 0 < amount < 0.0001 else f"${amount:.4f}"


def cost(amount: float | None, *, at_most: bool = False, free: bool = False) -> str:
    """What model calls cost. A bound is rounded up, so that it stays one."""
    if free and not amount:
        return "free"
    if at_most and amount:
        return f"at most {dollars(math.ceil(round(amount * 10_000, 6)) / 10_000)}"
    return dollars(amount)


def exact_dollars(amount: float) -> str:
    """As someone would type a cap: cents, and more digits only where it has them."""
    return f"${amount:,.2f}" if round(amount, 2) == amount else f"${amount:,f}".rstrip("0")


def rough_dollars(amount: float) -> str:
    """Cents, and more digits only for less than ten of them."""
    return exact_dollars(round(amount, 2) if amount >= 0.1 else amount)
