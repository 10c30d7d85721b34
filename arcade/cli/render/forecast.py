"""What `arcade bench` says of money before it starts."""

from dataclasses import dataclass

from arcade.cli.commands.results import spending
from arcade.money import rough_dollars
from arcade.storage.store import Store
from arcade.sweeps.execution import store as sweep_store
from arcade.sweeps.execution.forecast import Forecast, forecast, recent_costs
from arcade.sweeps.suite.plan import Plan
from arcade.text import pluralize


@dataclass(frozen=True)
class Outlook:
    forecast: Forecast
    goes_on_with: str | None = None
    """A sweep's id."""
    why_new: str | None = None
    """Said when the suite has been played before, and a new sweep starts all the same."""

    @property
    def sentences(self) -> list[str]:
        ahead = self.forecast
        runs = pluralize(ahead.runs, "run") + (" left" if self.goes_on_with else "")
        cover = f" {ahead.sentence}" if ahead.likely_cost_usd else ""
        money = f"{runs}, which can cost at most {rough_dollars(ahead.max_cost_usd)}.{cover}"
        return [*filter(None, [self.why_new]), money if ahead.runs else "Nothing is left to play."]


async def outlook(store: Store, plan: Plan, *, fresh: bool, retry_failed: bool) -> Outlook:
    known = await recent_costs(store, plan.name, published_only=False)
    anew = forecast(plan.workload, plan.max_cost, known)
    if (earlier := await sweep_store.earlier(store, plan)) is None:
        return Outlook(anew)
    before = await sweep_store.summary(store, earlier.sweep)
    if obstacle := "--fresh was given" if fresh else earlier.obstacle:
        why = f"This is a new sweep. Sweep {before.id} does not go on, because {obstacle}."
        if anew.max_cost_usd:
            why += (
                f" That one spent {spending(before)}, and this one has a cap of its own: "
                f"it may spend up to {rough_dollars(anew.max_cost_usd)} more."
            )
        return Outlook(anew, why_new=why)
    available = plan.max_cost - before.spent_usd - before.reserved_usd
    left = await sweep_store.runs_left(store, before.id, plan, retry_failed=retry_failed)
    return Outlook(forecast(left, available, known), before.id)
