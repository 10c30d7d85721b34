"""`arcade doctor`."""

import asyncio
from typing import Annotated, Any

import typer

from arcade.cli import options as shared
from arcade.cli.render.console import AsJson, err, out, plain, print_json
from arcade.errors import BadInput

SANDBOX_TITLES = {"docker": "Docker", "wasm": "WebAssembly", "none": "none"}


def doctor(
    context: typer.Context,
    agent: Annotated[str | None, typer.Option(help="anthropic:MODEL, openai:MODEL or compatible:MODEL.")] = None,
    effort: shared.EffortOption = None,
    base_url: shared.BaseUrl = None,
    workspace_id: shared.WorkspaceOption = None,
    price: shared.PriceOption = None,
    as_json: AsJson = False,
) -> None:
    """Prepare the sandbox, try a helper in it, and say which one is in use and why.

    With --agent, try that model instead, for $0.05 at most: key, price, streaming, a tool call, a picture, the cache.
    """
    if agent is not None:
        from arcade.cli.render.provider_report import check_provider
        from arcade.runs.config import RunConfig

        check_provider(RunConfig.model_validate(shared.model_fields(context.params)), as_json=as_json)
    elif effort or base_url or price:
        raise BadInput("--effort, --base-url and --price are for trying a model. Name one with --agent.")
    else:
        _check_sandbox(as_json=as_json)


def _check_sandbox(*, as_json: bool) -> None:
    found = asyncio.run(_examine())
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
        }
        for name, value in rows.items():
            out.print(plain(f"{name + ':':<10}", "bold") + plain(value), soft_wrap=True)
    raise typer.Exit(0 if found["ok"] else 1)


async def _examine() -> dict[str, Any]:
    from arcade.runs.runtime import open_runtime
    from arcade.runs.sandbox_wait import wait_for_sandbox
    from arcade.settings import Settings

    settings = Settings()
    async with open_runtime(settings) as runtime:
        report = await wait_for_sandbox(runtime.sandbox, runtime.sandbox.settled(), lambda step: err.print(plain(step)))
        result = await runtime.sandbox.run("print(6 * number)", {"number": 7})
        works = (result.status, result.output.strip()) == ("ok", "42")
        return {
            "ok": works or settings.sandbox == "off",
            "data": str(settings.data),
            "database": runtime.store.engine.dialect.name,
            "sandbox": report.name,
            "reason": report.detail,
            "helper": f"answered in {result.seconds * 1000:.0f} ms" if works else f"{result.status}: {result.output}",
            "modules": list(report.modules),
        }
