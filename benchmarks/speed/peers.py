"""Plays the arcade's game without the arcade: `python -m benchmarks.speed.peers sdk|inspect PROVIDER URL TURNS FOLDER`.

The folder holds the arcade's own first request, so the prompts and the tools are the same. Inspect's log goes there.
Both peers stream, as the arcade does.
"""

import asyncio
import json
import sys
from importlib import import_module
from pathlib import Path
from typing import Any

from arcade.agents.tools.board import describe_batch
from benchmarks.speed.model import KEY, LEVEL, MODELS, Json
from puzzles.core.workspace import Workspace
from puzzles.registry import FAMILIES, find_level


class Game:
    def __init__(self, provider: str, url: str, turns: str, folder: str) -> None:
        self.anthropic = provider == "anthropic"
        self.model = MODELS["anthropic" if self.anthropic else "compatible"]
        self.url, self.turns, self.folder = url, int(turns), Path(folder)
        self.first: Json = json.loads((self.folder / "first.json").read_text())
        self.first.pop("stream", None)  # The SDKs' streaming helpers set it.
        level = find_level(LEVEL)
        world = FAMILIES[level.family].build(level, "")
        self._board = Workspace(world, world.start)

    async def act(self, moves: str) -> str:
        board = self._board
        text = describe_batch(board.play(moves), "solved" if board.solved else "not solved yet", by_cursor=False)
        return f"{text}\n\n{board.world.observe(board.state).text}"


async def anthropic_loop(game: Game) -> None:
    from anthropic import AsyncAnthropic

    async with AsyncAnthropic(api_key=KEY, base_url=game.url) as client:
        for _ in range(game.turns):
            async with client.messages.stream(**game.first) as stream:
                reply = await stream.get_final_message()
            call: Any = reply.content[-1]
            result = {"type": "tool_result", "tool_use_id": call.id, "content": await game.act(**call.input)}
            game.first["messages"] += [reply.to_param(), {"role": "user", "content": [result]}]


async def openai_loop(game: Game) -> None:
    from openai import AsyncOpenAI

    async with AsyncOpenAI(api_key=KEY, base_url=game.url) as client:
        for _ in range(game.turns):
            async with client.chat.completions.stream(**game.first) as stream:
                reply: Any = (await stream.get_final_completion()).choices[0].message
            (call,) = reply.tool_calls
            result = await game.act(**json.loads(call.function.arguments))
            game.first["messages"] += [reply.to_dict(), {"role": "tool", "tool_call_id": call.id, "content": result}]


def inspect_eval(game: Game) -> None:
    """Inspect's plainest agent, `generate()` with tools, with no display and its default log."""
    inspect, dataset, model, solver, tool = (
        import_module(f"inspect_ai{part}") for part in ("", ".dataset", ".model", ".solver", ".tool")
    )
    first = game.first
    if game.anthropic:
        system, prompt = first["system"][0]["text"], first["messages"][0]["content"][0]["text"]
        specs = [(one["name"], one["description"], one["input_schema"]) for one in first["tools"]]
        player = model.get_model(f"anthropic/{game.model}", base_url=game.url, api_key=KEY, streaming=True)
    else:
        system, prompt = (message["content"] for message in first["messages"])
        specs = [tuple(one["function"].values()) for one in first["tools"]]
        player = model.get_model(f"openai-api/local/{game.model}", base_url=game.url, api_key=KEY, stream=True)

    def define(name: str, description: str, schema: Json) -> object:
        async def act(**kwargs: Any) -> str:
            return await game.act(**kwargs)

        for field, parameter in schema["properties"].items():
            parameter.setdefault("description", field)  # Inspect insists on one.
        return tool.ToolDef(act, name, description, tool.ToolParams(**schema))

    task = inspect.Task(
        dataset=[dataset.Sample([model.ChatMessageSystem(content=system), model.ChatMessageUser(content=prompt)])],
        solver=[solver.use_tools([define(*spec) for spec in specs]), solver.generate()],
        message_limit=2 + 2 * game.turns,
    )
    (log,) = inspect.eval(task, player, display="none", log_dir=str(game.folder), max_tokens=first["max_tokens"])
    if log.status != "success":
        raise SystemExit(log.error.message)
    if failed := [message.error for message in log.samples[0].messages if getattr(message, "error", None)]:
        raise SystemExit(f"A tool call failed: {failed[0]}")


if __name__ == "__main__":
    game = Game(*sys.argv[2:])
    if sys.argv[1] == "inspect":
        inspect_eval(game)
    else:
        asyncio.run(anthropic_loop(game) if game.anthropic else openai_loop(game))
