"""`arcade doctor`."""

import asyncio
from typing import Annotated, Any

import typer

from arcade.agents.registry import AGENTS
from arcade.cli.options import options_from, request_fields
from arcade.cli.render.console import AsJson, err, out, plain, print_json
from arcade.errors import BadInput, SessionFailed
from arcade.providers.registry import PROVIDERS
from arcade.runs.config import RunConfig
from puzzles.core.plugins import Registry, misplaced_entry_points
from puzzles.registry import FAMILIES

SANDBOX_TITLES = {"docker": "Docker", "wasm": "WebAssembly", "none": "none"}


@options_from(RunConfig, "effort", "base_url", "workspace_id", "price")
def doctor(
    agent: Annotated[str | None, typer.Option(help="The model to try, as PROVIDER:MODEL.")] = None,
    as_json: AsJson = False,
    **options: Any,
) -> None:
    """Prepare the sandbox, say which one is in use and why, try a helper and a browser, and list the plug-ins.

    With --agent, try that model instead, for $0.05 at most: key, price, streaming, a tool call, a picture, the cache.

    With --json: ok, sandbox, reason, helper, modules, data, database, web, web_detail, plugins and broken_plugins.

    With --json and --agent: ok, notes, cost_usd, versions and checks, each with a result and a detail.

    A check's result is worked, failed or unknown. The command exits with 1 if any failed.
    """
    if agent is not None:
        from arcade.cli.render.provider_report import check_provider

        check_provider(RunConfig(agent=agent, **request_fields(options)), as_json=as_json)
    elif any(options[name] for name in ("effort", "base_url", "price")):
        raise BadInput("--effort, --base-url and --price are for trying a model. Name one with --agent.")
    else:
        _check_sandbox(as_json=as_json)


def _check_sandbox(*, as_json: bool) -> None:
    found = asyncio.run(_try_helper()) | asyncio.run(_try_browser()) | _plugins()
    found["ok"] &= not found["broken_plugins"] and found["web"] != "failed"
    if as_json:
        print_json(found)
    else:
        rows = {
            "Data": found["data"],
            "Database": found["database"],
            "Sandbox": SANDBOX_TITLES[found["sandbox"]],
            "Why": found["reason"],
            "Helper": found["helper"],
            "Modules": ", ".join(found["modules"]) or "none",
            "Web": found["web_detail"],
            "Plug-ins": ", ".join(found["plugins"]) or "none",
        }
        for name, value in rows.items():
            out.print(plain(f"{name + ':':<10}", "bold") + plain(value), soft_wrap=True)
        for problem in found["broken_plugins"]:
            out.print(plain(problem, "red"), soft_wrap=True)
    raise typer.Exit(0 if found["ok"] else 1)


async def _try_helper() -> dict[str, Any]:
    from arcade.runs.helpers import wait_for_sandbox
    from arcade.runs.runtime import open_runtime
    from arcade.settings import Settings

    settings = Settings()
    async with open_runtime(settings) as runtime:
        report = await wait_for_sandbox(runtime.sandbox, runtime.sandbox.settled(), lambda step: err.print(plain(step)))
        result = await runtime.sandbox.run("print(6 * number)", {"number": 7})
        works = (result.status, result.output.strip()) == ("ok", "42")
        return {
            "ok": works or settings.sandbox == "off",
            "data": str(settings.data),
            "database": runtime.store.dialect,
            "sandbox": report.name,
            "reason": report.detail,
            "helper": f"answered in {result.seconds * 1000:.0f} ms" if works else f"{result.status}: {result.output}",
            "modules": list(report.modules),
        }


async def _try_browser() -> dict[str, Any]:
    from arcade.live.browser.chromium import Chromium
    from arcade.live.browser.installation import chromium_problem, find_chromium
    from arcade.quotas import OPERATOR
    from arcade.settings import Settings

    settings = Settings()
    if problem := chromium_problem(settings):
        return {"web": "missing", "web_detail": problem}
    try:
        page = await Chromium(settings, OPERATOR).new_page(width=1, height=1, scale=1, serve=lambda _url: None)
        try:
            async with page.guarded():
                product = (await page.cdp.send("Browser.getVersion"))["product"]
        finally:
            await page.close()
    except SessionFailed as failure:
        return {"web": "failed", "web_detail": str(failure)}
    return {"web": "worked", "web_detail": f"tasks run in {product} ({find_chromium(settings)})"}


def _plugins() -> dict[str, Any]:
    registries: dict[str, Registry[Any]] = {"family": FAMILIES, "agent": AGENTS, "provider": PROVIDERS}
    return {
        "plugins": [
            f"{kind} {name} ({source})"
            for kind, registry in registries.items()
            for name in registry
            if (source := registry.source(name))
        ],
        "broken_plugins": [problem for registry in registries.values() for problem in registry.problems()]
        + misplaced_entry_points([registry.group for registry in registries.values()]),
    }
