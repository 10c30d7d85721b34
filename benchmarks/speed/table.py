"""A row of results, and its Markdown."""

from dataclasses import dataclass

HEADER = "| Measure | Arcade | Beside | Target | Holds |\n|---|---|---|---|---|"


@dataclass(frozen=True)
class Row:
    measure: str
    ours: str
    beside: str
    target: str
    holds: bool | None
    """None when a part that the verdict needs is absent."""

    def __str__(self) -> str:
        verdict = {True: "yes", False: "**no**", None: "unknown"}[self.holds]
        return f"| {self.measure} | {self.ours} | {self.beside} | {self.target} | {verdict} |"


def ms(seconds: float) -> str:
    return f"{seconds * 1000:,.{1 if abs(seconds) < 0.1 else 0}f} ms"
