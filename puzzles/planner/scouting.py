"""How a search that scouts talks to the planner. Planner scripts include this code.

Such a search takes keyword arguments beside the board. The lead's gets `reports`, the summaries that its explorers have
written, and `explorers`, how many it may still send. An explorer's gets its `question`. Nothing else passes between
branches. It prints a sentence for people, and then any of these lines, before its moves.
"""

ASK = "ask:"
"""From the lead: a question for one explorer."""
FOUND = "found:"
"""From an explorer: what its report should say now."""
ROUTE = "route:"
"""From an explorer: moves that solve the board from its snapshot."""
MAX_TEXT = 4_000
"""Characters of a question or a report, as the tools allow."""


def lines_after(label: str, output: str) -> list[str]:
    return [line.removeprefix(label).strip() for line in output.splitlines() if line.startswith(label)]
