"""`arcade doctor --agent`: a report on a provider, fit to paste in a bug report."""

import asyncio
import platform
from dataclasses import asdict
from importlib.metadata import version
from typing import Any

import typer
from rich.table import Table

from arcade.cli.host_keys import host_keys
from arcade.cli.options import ask_for_workspace
from arcade.cli.render.console import out, plain, print_json, print_status
from arcade.doctor.calls import CAP
from arcade.doctor.checks import ProviderDiagnosis
from arcade.errors import BadInput
from arcade.journal.totals import RunTotals
from arcade.money import cost, dollars
from arcade.providers.credentials import Credentials
from arcade.providers.registry import model_agent_forms
from arcade.runs.config import RunConfig
from arcade.runs.entrant import Entrant
from arcade.settings import Settings
from arcade.text import pluralize

PACKAGES = ("agent-puzzle-arcade", "anthropic", "openai", "genai-prices")
RESULTS = {"worked": ("worked", "green"), "failed": ("FAILED", "bold red"), "unknown": ("cannot tell", "yellow")}


def check_provider(config: RunConfig, *, as_json: bool) -> None:
    while True:
        credentials = Entrant.from_operator(config, host_keys()).credentials
        if credentials is None:
            raise BadInput(f"{config.agent} calls no model. Give one of {model_agent_forms()}.")
        diagnosis, interrupted = ProviderDiagnosis(config, credentials, Settings().silence_seconds), False
        try:
            asyncio.run(diagnosis.run(lambda what: None if as_json else print_status(f"Trying {what}...")))
        except KeyboardInterrupt:
            interrupted = True
        report = _report(config, credentials, diagnosis, interrupted=interrupted)
        (print_json if as_json else _print)(report)
        may_ask = diagnosis.needs_workspace and credentials.spec.takes_workspace and not (as_json or report["tokens"])
        if not (may_ask and (workspace_id := ask_for_workspace())):
            raise typer.Exit(0 if report["ok"] else 1)
        config = config.model_copy(update={"workspace_id": workspace_id})


def _report(
    config: RunConfig, credentials: Credentials, diagnosis: ProviderDiagnosis, *, interrupted: bool
) -> dict[str, Any]:
    caller, findings = diagnosis.caller, diagnosis.findings
    totals = caller.totals if caller else RunTotals()
    return {
        "ok": not interrupted and all(finding.result != "failed" for finding in findings.values()),
        "agent": config.agent,
        "base_url": credentials.base_url,
        "effort": caller.effort if caller else config.effort,
        "workspace_given": credentials.workspace_id is not None,
        "versions": {name: version(name) for name in PACKAGES}
        | {"python": platform.python_version(), "system": f"{platform.system()} {platform.machine()}"},
        "checks": {check: asdict(finding) for check, finding in findings.items()},
        "notes": [*(caller.notes if caller else ()), *(["It was interrupted."] if interrupted else ())],
        "calls": len(caller.answers) if caller else 0,
        "tokens": totals.usage.total,
        "free": totals.is_free,
        "cost_usd": totals.cost_usd,
        "cost_at_most": totals.cost_at_most,
        "estimated_usd": totals.reserved_usd,
        "cap_usd": CAP,
    }


def _print(report: dict[str, Any]) -> None:
    workspace = ", with a workspace id" if report["workspace_given"] else ""
    named = f"{report['agent']} at {report['base_url']}, effort {report['effort'] or 'default'}{workspace}"
    out.print(plain(named, "bold"), soft_wrap=True)
    out.print(plain(", ".join(" ".join(pair) for pair in report["versions"].items()) + "\n", "dim"), soft_wrap=True)
    table = Table.grid(padding=(0, 2))
    for wraps in (False, False, True):
        table.add_column(no_wrap=not wraps, overflow="fold")
    for check, finding in report["checks"].items():
        row = plain(check.replace("_", " ").capitalize(), "bold"), plain(*RESULTS[finding["result"]])
        if out.is_terminal:
            table.add_row(*row, plain(finding["detail"]))
        else:  # A folded row would hide from grep.
            out.print(plain(f"{row[0].plain:<11}{row[1].plain:<13}{finding['detail']}"), soft_wrap=True)
    if table.rows:
        out.print(table)
    for note in report["notes"]:
        out.print(plain(f"Note: {note}"), soft_wrap=True)
    spent = cost(report["cost_usd"], at_most=report["cost_at_most"], free=report["free"])
    cap = "" if spent == "free" else f" of ${CAP:g}"
    out.print(plain(f"\nCost: {spent}{cap}, for {pluralize(report['calls'], 'call')}.", "bold"))
    if report["estimated_usd"]:
        out.print(plain(f"Estimated, for calls that never settled: {dollars(report['estimated_usd'])}."))
