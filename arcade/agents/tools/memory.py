"""The tool that only the lead of a run with a memory has."""

from arcade.agents.tools.executor import Tool, ToolExecutor
from arcade.agents.tools.schema import BadCall, ToolResult
from arcade.journal.events import Effect, Remembered
from arcade.journal.memory import MAX_LESSONS_OF_A_RUN, EntryText


class Remember(Tool):
    """Keep a lesson for your later runs, on this level and on others. It is public, and moves nothing."""

    name = "remember"
    roles = ("lead",)
    needs_memory = True
    lesson: EntryText
    """What to do or avoid next time, in a sentence or two that stand on their own."""

    async def run(self, executor: ToolExecutor) -> ToolResult:
        learning = executor.branch.journal.totals.learning
        assert learning, "Only a run that keeps a memory offers this tool."
        if any(one.text == self.lesson for one in learning.lessons):
            return ToolResult("You have kept that lesson already.")
        if len(learning.lessons) >= MAX_LESSONS_OF_A_RUN:
            raise BadCall(f"This run has kept all of its {MAX_LESSONS_OF_A_RUN} lessons. Go on playing.")
        executor.branch.record(Remembered(lesson=self.lesson))
        return ToolResult(f"Kept. This run may keep {MAX_LESSONS_OF_A_RUN - len(learning.lessons)} more.")

    def causes(self, event: Effect) -> bool:
        return isinstance(event, Remembered) and self.is_copied_in(event)
