"""`arcade bench` and `arcade worker`."""

import asyncio
from typing import Annotated, Any

import typer

from arcade.cli.host_keys import host_keys
from arcade.cli.options import options_from
from arcade.cli.render.console import AsCsv, AsJson, FormatOption, on_signals, print_status, warn
from arcade.providers.registry import PROVIDERS
from arcade.runs.config import RunConfig

FLAGS = {
    "agents": "--agent",
    "modes": "--mode",
    "max_cost": "--max-cost",
    "seed_offset": "--seed-offset",
    "concurrency": "--concurrency",
    "remember": "--remember",
}
"""By the suite's key that each overrides."""

BaseUrls = Annotated[
    list[str] | None,
    typer.Option("--base-url", metavar="[PROVIDER=]URL", help="An address that may be sent this machine's key."),
]


def _override(*names: str, about: str) -> Any:
    return typer.Option(*names, help=about, rich_help_panel="In place of the suite's")


@options_from(RunConfig, "workspace_id")
def bench(
    suite: Annotated[str, typer.Argument(help="A TOML file, or the built-in quick, standard, hidden or web.")],
    dry_run: Annotated[
        bool, typer.Option("--dry-run", help="Only count the runs, and say what they may cost.")
    ] = False,
    retry_failed: Annotated[
        bool, typer.Option("--retry-failed", help="Try again where the service or the network failed.")
    ] = False,
    fresh: Annotated[bool, typer.Option("--fresh", help="Start a new sweep, and leave the earlier one be.")] = False,
    work: Annotated[
        bool, typer.Option(help="With --no-work, only `arcade worker` plays, and no key is needed.")
    ] = True,
    publish: Annotated[bool, typer.Option("--publish", help="Show it on a public service's leaderboard.")] = False,
    base_urls: BaseUrls = None,
    agents: Annotated[
        list[str] | None, _override("--agent", about="Give it once for each. No variant then plays.")
    ] = None,
    modes: Annotated[list[str] | None, _override("--mode", about="Give it once for each.")] = None,
    max_cost: Annotated[float | None, _override(about="Dollars, for the whole sweep.")] = None,
    seed_offset: Annotated[int | None, _override(about="Added to each seed, for fresh levels.")] = None,
    concurrency: Annotated[int | None, _override(about="Runs at once, in each process.")] = None,
    remember: Annotated[
        bool | None, _override(about="Play in order, each agent with a memory of its own that starts empty.")
    ] = None,
    form: FormatOption = "table",
    as_json: AsJson = False,
    as_csv: AsCsv = False,
    **options: Any,
) -> None:
    """Play every combination in a suite, and compare. After Ctrl-C or a crash, the same command continues.

    Keys come from ANTHROPIC_API_KEY, OPENAI_API_KEY or ARCADE_COMPATIBLE_KEY.

    With --dry-run --json: levels, runs, cap_usd, max_cost_usd (also as max_priced_cost_usd), max_tokens and entries.

    That also has goes_on_with (the id of the sweep that it would continue) and a forecast of the runs left.

    Exits with 1 if the sweep was stopped, or the service failed a run.
    """
    keys = host_keys()

    from arcade.cli.sweep import print_dry_run, run_sweep, track_generation
    from arcade.settings import Settings
    from arcade.sweeps.execution.handle import SweepOptions
    from arcade.sweeps.suite.addresses import make_keyring
    from arcade.sweeps.suite.load import load_plan

    form, settings, base_urls = "json" if as_json else "csv" if as_csv else form, Settings(), base_urls or []
    values = agents or None, modes or None, max_cost, seed_offset, concurrency, remember
    overrides = {key: value for key, value in zip(FLAGS, values, strict=True) if value is not None}
    plan = load_plan(
        suite,
        settings,
        warn,
        overrides=overrides,
        flags=FLAGS,
        base_urls=base_urls,
        track=track_generation,
        plays_here=work,
    )
    keyring = make_keyring(base_urls, plan.providers, settings, keys, options["workspace_id"])
    plan, sweep_options = plan.with_each_entry(keyring.priced), SweepOptions(fresh, retry_failed, publish)
    if dry_run:
        print_dry_run(plan, sweep_options, as_json=form == "json")
        return
    end = asyncio.run(run_sweep(settings, plan, sweep_options, keyring if work else None, form))
    raise typer.Exit(int(end.failed > 0 or end.state in ("running", "stopped")))


@options_from(RunConfig, "workspace_id")
def worker(base_urls: BaseUrls = None, **options: Any) -> None:
    """Play the runs of sweeps that `arcade bench` has started in the same database, with this machine's keys."""
    keys = host_keys()

    from arcade.cli.sweep_worker import new_worker
    from arcade.runs.runtime import open_runtime
    from arcade.settings import Settings
    from arcade.sweeps.suite.addresses import make_keyring

    async def serve() -> None:
        async with open_runtime(settings) as runtime:
            worker = new_worker(runtime, keyring)
            on_signals(lambda _: worker.leave())
            print_status("Waiting for sweeps.")
            await worker.work_on_any()

    settings = Settings()
    keyring = make_keyring(base_urls or (), PROVIDERS, settings, keys, options["workspace_id"])
    asyncio.run(serve())
