"""From the command line's SUITE and flags to a plan, and what that plan can cost."""

import re
from collections.abc import Collection, Mapping, Sequence
from pathlib import Path
from typing import Any

from pydantic import SecretStr

from arcade import sweeps
from arcade.cli.level_argument import exists, read_file
from arcade.cli.render.console import agent_label, out, plain, print_json, print_table, warn
from arcade.cli.render.forecast import Outlook, outlook
from arcade.cli.stored import with_store
from arcade.cli.suite_levels import find_levels, warn_of_twins
from arcade.errors import BadInput, StorageError
from arcade.journal.values import has_helpers, kind_of
from arcade.money import rough_dollars
from arcade.providers.credentials import InvalidCredentials, provider_address
from arcade.providers.registry import PROVIDERS, ProviderName
from arcade.runs.config import RunConfig
from arcade.settings import Settings
from arcade.sweeps.execution.forecast import forecast
from arcade.sweeps.suite.keys import Keyring
from arcade.sweeps.suite.parse import MAX_SUITE_BYTES
from arcade.sweeps.suite.plan import Entry, Plan
from arcade.sweeps.suite.schema import Suite, make_plan, read_suite
from arcade.sweeps.suite.spelling import choices, nearest
from arcade.text import pluralize

PRICE_MARKS = {"user": " (your price)", "assumed": " (assumed price)", "free": " (free)"}
BUILT_IN = Path(sweeps.__file__).with_name("suites")


def load_plan(
    text: str,
    *,
    agents: Sequence[str] = (),
    modes: Sequence[str] = (),
    max_cost: float | None = None,
    seed_offset: int | None = None,
    concurrency: int | None = None,
    base_urls: Sequence[str] = (),
) -> Plan:
    """`text` is a path or a built-in suite's name. The rest override what it says."""
    flags = {
        "agents": list(agents) or None,
        "modes": list(modes) or None,
        "max_cost": max_cost,
        "seed_offset": seed_offset,
        "concurrency": concurrency,
    }
    path = _locate(text)
    data = read_file(str(path), MAX_SUITE_BYTES)
    try:
        suite = read_suite(data, {key: value for key, value in flags.items() if value is not None})
        suite = _addressed(suite, base_urls)
        suite.entries()  # Whatever can be refused is, before the wait for fresh levels.
        levels = find_levels(suite, path.parent)
        plan = make_plan(suite, levels)
    except BadInput as error:
        raise BadInput(f"{text}: {error}") from None
    if len(plan.levels) < len(levels):
        warn_of_twins(levels)
    return plan


def keyring(
    base_urls: Sequence[str],
    providers: Collection[ProviderName],
    settings: Settings,
    keys: Mapping[ProviderName, SecretStr],
    workspace_id: str | None = None,
) -> Keyring:
    """A flag is trusted for the provider that it names, or for each of `providers` if it names none."""
    given = _addresses(base_urls, providers)
    try:
        trusted = {
            name: [*given.get(name, ()), *(provider_address(name, url) for url in settings.provider_urls)]
            for name in PROVIDERS
        }
    except InvalidCredentials as error:
        raise InvalidCredentials(f"ARCADE_PROVIDER_URLS: {error}") from None
    return Keyring(keys, trusted, workspace_id)


def describe(plan: Plan) -> dict[str, Any]:
    """The runs, and the most that they can cost."""
    entries = [_describe_entry(plan, entry) for entry in plan.entries]
    most = round(min(plan.max_cost, sum(entry["max_cost_usd"] for entry in entries)), 6)
    return {
        **{key: getattr(plan, key) for key in ("suite", "name", "version", "seed_offset", "repeats", "concurrency")},
        "levels": len(plan.levels),
        "runs": sum(entry["runs"] for entry in entries),
        "cap_usd": plan.max_cost,
        "max_cost_usd": most,
        "max_priced_cost_usd": most,
        "max_tokens": sum(entry["max_tokens"] for entry in entries),
        "entries": entries,
    }


def print_dry_run(plan: Plan, as_json: bool, *, fresh: bool = False, retry_failed: bool = False) -> None:
    described = describe(plan)
    try:
        ahead = with_store(lambda store: outlook(store, plan, fresh=fresh, retry_failed=retry_failed))
    except StorageError as error:
        warn(f"{error} Earlier sweeps are not taken into account.")
        ahead = Outlook(forecast(plan.workload, plan.max_cost, {}))
    if as_json:
        print_json(described | {"goes_on_with": ahead.goes_on_with, "forecast": ahead.forecast.model_dump()})
        return
    offset = f", seed offset {plan.seed_offset}" if plan.seed_offset else ""
    size = f"{pluralize(len(plan.levels), 'level')}, {pluralize(plan.repeats, 'repeat')}"
    out.print(plain(f"{plan.name}, version {plan.version}{offset}: {size}", "bold"), soft_wrap=True)
    print_table(["Agent", "Mode", "Observation", "Runs", "At most"], map(_row, described["entries"]))
    for agent, address in dict.fromkeys((one["agent"], one["base_url"]) for one in described["entries"]):
        if address:
            out.print(plain(f"{agent} is called at {address}"), soft_wrap=True)
    going_on = [f"It goes on with sweep {ahead.goes_on_with}."] if ahead.goes_on_with else []
    for note in (*price_notes(plan), *going_on, *ahead.sentences):
        out.print(plain(note), soft_wrap=True)


def price_notes(plan: Plan) -> list[str]:
    """A sentence for each model that is free, or is held at an assumed price."""
    notes = []
    for agent, price in {entry.config.agent: entry.price for entry in plan.entries if entry.price}.items():
        if price.source == "free":
            notes.append(f"{agent} is on a local server with no key, so it is free.")
        elif price.source == "assumed":
            notes.append(
                f"No price is known for {agent}. Unless its provider lists one, the caps hold it at ${price.input:g} "
                f"for a million tokens in and ${price.output:g} out, and its costs are shown as at most. "
                f'Give its real price under [models."{agent}"] to go further.'
            )
    return notes


def _locate(text: str) -> Path:
    built_in = {path.stem: path for path in sorted(BUILT_IN.glob("*.toml"))}
    if exists(text) and not (text in built_in and Path(text).is_dir()):
        return Path(text)
    if text in built_in:
        return built_in[text]
    # Windows hides the ending that Notepad adds.
    beside = (name for name in (f"{text}.toml", f"{text}.txt") if exists(name))
    close = next(beside, None) or nearest(text.removesuffix(".toml"), built_in)
    fix = f"Did you mean {close}?" if close else f"The built-in suites are {', '.join(built_in)}."
    raise BadInput(f"There is no suite file named {text}. {fix}")


def _addresses(base_urls: Sequence[str], providers: Collection[ProviderName]) -> dict[ProviderName, list[str]]:
    """What `--base-url [PROVIDER=]URL` flags give for each provider."""
    given: dict[ProviderName, list[str]] = {}
    for flag in base_urls:
        name, url = _split(flag)
        if name and name not in PROVIDERS:
            raise InvalidCredentials(
                f"--base-url: what comes before the = must be a provider. {choices(name, PROVIDERS)}"
            )
        if not url:
            raise InvalidCredentials("--base-url: the address is empty. Write --base-url PROVIDER=URL.")
        for provider in [one for one in PROVIDERS if one == name] or providers:
            try:
                given.setdefault(provider, []).append(provider_address(provider, url))
            except InvalidCredentials as error:
                raise InvalidCredentials(f"--base-url: {error}") from None
    return given


def _split(flag: str) -> tuple[str | None, str]:
    named = re.fullmatch(r"\s*([\w-]+)\s*=(.*)", flag, re.DOTALL)
    return (named[1], named[2].strip()) if named else (None, flag.strip())


def _addressed(suite: Suite, base_urls: Sequence[str]) -> Suite:
    """With the flags' address for each model that names none."""
    models = {agent: provider for agent in suite.agents if (provider := RunConfig(agent=agent).provider)}
    providers = sorted(set(models.values()))
    if len(providers) > 1 and any(_split(flag)[0] is None for flag in base_urls):
        raise InvalidCredentials(
            f"--base-url: the suite has models of {' and '.join(providers)}, and one's key must not go to another's "
            f"server. Say whose address it is, as in --base-url {providers[0]}=URL"
        )
    given = _addresses(base_urls, providers)
    for unused in sorted(given.keys() - set(providers)):
        warn(f"--base-url names {unused}, and the suite has no model of that provider.")
    for agent, provider in models.items():
        if provider in given and not (agent in suite.models and suite.models[agent].base_url):
            if len(set(given[provider])) > 1:
                raise InvalidCredentials(
                    f"--base-url gives several addresses for {provider}. "
                    f'Say which is for {agent}, with base_url under [models."{agent}"].'
                )
            suite = suite.with_address(agent, given[provider][0])
    return suite


def _describe_entry(plan: Plan, entry: Entry) -> dict[str, Any]:
    runs, config, price = plan.runs_of(entry), entry.config, entry.price
    most = round(min(plan.max_cost, runs * config.limits.max_cost), 6) if entry.is_paid else 0
    return {
        # With helpers it depends on the sandbox, which a dry run does not open.
        "id": None if has_helpers(config.mode) else entry.id,
        "lessons": config.lessons,
        **config.model_dump(mode="json", include={"agent", "mode", "observation", "effort", "base_url", "limits"}),
        "price": price and price.model_dump(),
        "runs": runs,
        "max_cost_usd": most,
        "max_tokens": runs * config.limits.max_tokens if config.provider else 0,
    }


def _row(entry: Mapping[str, Any]) -> list[str]:
    most = rough_dollars(entry["max_cost_usd"]) + PRICE_MARKS.get(entry["price"] and entry["price"]["source"], "")
    mode = entry["mode"] + ("" if entry["lessons"] else ", no lessons")
    agent = agent_label(entry["agent"], kind_of(entry["agent"]))
    return [agent, mode, entry["observation"] or "default", f"{entry['runs']:,}", most]
