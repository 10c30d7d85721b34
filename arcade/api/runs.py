"""`arcade.run` and `arcade.arun`."""

import asyncio
import logging
import os
from concurrent.futures import Future
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from arcade.api.background import submit, wait
from arcade.api.traces import Run
from arcade.errors import BadInput
from arcade.journal.prompts import is_prompt_file
from arcade.journal.values import RunLimits
from arcade.levels.sources import LevelSource
from arcade.providers.credentials import keys_from_environment
from arcade.providers.registry import WORKSPACE_VARIABLE
from arcade.quotas import OPERATOR
from arcade.runs.config import RunConfig
from arcade.runs.create import create_run
from arcade.runs.entrant import Entrant
from arcade.runs.prompt_files import read_prompt
from arcade.runs.run import SeededLevel
from arcade.runs.runtime import Runtime
from arcade.traces.stored import copy_of_stored
from arcade.validation import explain

log = logging.getLogger(__name__)


def run(
    level: str | os.PathLike[str], *, api_key: str | None = None, explorer_api_key: str | None = None, **options: Any
) -> Run:
    """Play a level to its end, store the run, and return it. Ctrl-C stops the run.

    `level` is an id, a file or `FILE#N`. `options` are the fields of `POST /api/runs`, such as `agent`, `mode` and
    `limits={"max_cost": 0.5}`. Without `api_key`, the key comes from the provider's variable.
    `explorer_api_key` is for explorers with a key of their own. Each of `prompts` is a text or a file's path.
    Raises `BadInput` if the run cannot start. A run that starts and fails is returned, with its `reason`.
    """
    return wait(_start(level, (api_key, explorer_api_key), options))


async def arun(
    level: str | os.PathLike[str], *, api_key: str | None = None, explorer_api_key: str | None = None, **options: Any
) -> Run:
    """The same as `run`, to await. Cancelling it stops the run."""
    return await asyncio.wrap_future(_start(level, (api_key, explorer_api_key), options))


def _start(level: str | os.PathLike[str], keys: tuple[str | None, str | None], options: dict[str, Any]) -> Future[Run]:
    if not isinstance(level, str | os.PathLike) or not all(isinstance(key, str | None) for key in keys):
        raise BadInput("The level must be a string or a path, and api_key a string.")
    config = _config(options)
    if config.agent_kind == "external":
        raise BadInput("An external run is played over MCP or HTTP, so start it there.")
    stored_keys = keys_from_environment()
    source = LevelSource(os.fspath(level), on_warning=log.warning)

    async def play(runtime: Runtime) -> Run:
        entrant = Entrant.from_operator(config, stored_keys, *keys)
        start = SeededLevel(await asyncio.to_thread(source.one))
        created = await create_run(runtime, OPERATOR, start, *entrant)
        try:
            async for _ in runtime.feed.follow(created.id):
                pass
        finally:
            runtime.supervisor.halt(created.id)
        return Run(await asyncio.to_thread(copy_of_stored, runtime.store, created.id))

    return submit(play)


def _config(options: dict[str, Any]) -> RunConfig:
    if callable(options.get("agent")):
        raise BadInput("An agent is given by its name. Register your function as a plug-in: see docs/plugins.md.")
    for name in options.keys() - RunConfig.model_fields.keys():
        if name in RunLimits.model_fields:
            raise BadInput(f'{name} is a limit. Write limits={{"{name}": ...}}.')
        raise BadInput(f"There is no option {name}. The options are api_key, {', '.join(RunConfig.model_fields)}.")
    if isinstance(prompts := options.get("prompts"), dict):
        options = options | {"prompts": {name: _prompt_text(prompt) for name, prompt in prompts.items()}}
    try:
        return RunConfig.model_validate({"workspace_id": os.environ.get(WORKSPACE_VARIABLE)} | options)
    except ValidationError as error:
        raise BadInput(f"The run was not started ({explain(error)}).") from None


def _prompt_text(prompt: object) -> object:
    if isinstance(prompt, os.PathLike) or (isinstance(prompt, str) and is_prompt_file(prompt)):
        return read_prompt(Path(prompt), os.fspath(prompt))
    return prompt
