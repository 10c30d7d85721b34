"""The checks of a provider, in the order that they are made. Each rests on something that the provider did."""

import asyncio
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Literal, get_args

from arcade.agents.budget import SHORTEST_REPLY
from arcade.agents.llm.player import describe_refusal
from arcade.agents.tools.board import Act
from arcade.agents.tools.parsing import has_written_call, read_call
from arcade.agents.tools.schema import BadCall
from arcade.doctor import questions
from arcade.doctor.calls import CallResult, Chat, ModelCaller, Unaffordable
from arcade.journal.values import Price, Usage
from arcade.providers.capabilities import DEFAULT_EFFORT
from arcade.providers.credentials import Credentials
from arcade.providers.errors import TOOL_PARSER_ADVICE
from arcade.providers.protocol import Message, Provider, ProviderError
from arcade.providers.redaction import safe_quote
from arcade.providers.registry import connect
from arcade.runs.config import RunConfig
from puzzles.core.blobs import Picture

ALWAYS_CACHED = 4_096
"""Tokens. Every model of Anthropic and OpenAI caches an input of this length."""
TABLE_SIZES, SHORTEST_TABLE = (4_400, 2_200), 1_200
"""Tokens. Other models cache from 2,048 or 1,024."""
CACHE_PAUSE = 1.0
LONG_TEXT = 100
"""Characters. A server that streams may still send fewer in one piece."""
PRICE_SOURCES = {"catalog": "from the catalog", "provider": "as the provider lists it", "user": "as you gave it"}

Check = Literal["key", "model", "price", "streaming", "tool_call", "picture", "cache"]


@dataclass(frozen=True)
class Finding:
    result: Literal["worked", "failed", "unknown"]
    detail: str
    """What was seen and, unless it worked, what to do next."""


worked, failed, unknown = partial(Finding, "worked"), partial(Finding, "failed"), partial(Finding, "unknown")


class ProviderDiagnosis:
    """Runs the checks. Its findings and cost can be read at any time, so an interrupted one still has a report."""

    def __init__(self, config: RunConfig, credentials: Credentials, silence_seconds: float) -> None:
        self.caller: ModelCaller | None = None
        self.needs_workspace = False
        self._config = config
        self._credentials = credentials
        self._silence_seconds = silence_seconds
        self._findings: dict[Check, Finding] = {}
        self._last: CallResult | None = None
        """The latest reply in the conversation that has a tool."""

    @property
    def findings(self) -> dict[Check, Finding]:
        found: dict[Check, Finding] = {}
        if caller := self.caller:
            found = {"price": _price(caller), "streaming": _streaming(caller.answers)}
        found |= self._findings
        return {check: found.get(check, unknown("Not tried.")) for check in get_args(Check)}

    async def run(self, announce: Callable[[str], None]) -> None:
        announce("the key")
        try:
            provider = await connect(self._credentials)
        except ProviderError as error:
            self._fail("model", error)
            return
        try:
            self.caller = caller = await self._look_up_model(provider)
            if caller is None:
                return
            chat = Chat(caller, [Act])
            announce("a tool call")
            can_continue = await self._try("tool_call", chat, self._tool_call)
            if not caller.answers and any(finding.result == "failed" for finding in self._findings.values()):
                return
            announce("a picture")
            await self._try("picture", chat if can_continue else Chat(caller), self._picture)
            announce("the cache")
            await self._try("cache", Chat(caller), self._cache)
        finally:
            await provider.close()

    async def _look_up_model(self, provider: Provider) -> ModelCaller | None:
        """Look the model up, which costs nothing. A proxy may refuse the list and allow calls, as a run finds."""
        try:
            unchecked = (await provider.models()).unchecked
        except ProviderError as error:
            unchecked = str(error)
        try:
            model = await provider.model(self._config.model)
        except ProviderError as error:
            self._fail("model", error)
            return None
        self._findings["key"] = unknown(unchecked) if unchecked else worked(f"{self._credentials.host} accepted it.")
        effort = self._config.effort or (DEFAULT_EFFORT if model.efforts or model.thinking else None)
        pricing = self._config.models[0].pricing(self._credentials, model.price)
        return await asyncio.to_thread(ModelCaller, provider, model, effort, pricing, self._silence_seconds)

    async def _try(self, check: Check, chat: Chat, attempt: Callable[[Chat], Awaitable[Finding]]) -> bool:
        """Make a check, and return whether its conversation can continue."""
        try:
            self._findings[check] = await attempt(chat)
        except Unaffordable as why:
            self._findings.setdefault(check, unknown(str(why)))
        except ProviderError as error:
            self._findings.pop(check, None)
            self._fail(self._check_to_blame(check, chat, error), error)
            self._findings.setdefault(check, unknown("Its call failed, for the reason above."))
        else:
            return True
        self._last = None
        return False

    def _check_to_blame(self, check: Check, chat: Chat, error: ProviderError) -> Check:
        if error.fault == "too_long":
            return "price"
        if error.fault in ("unreachable", "silent", "garbled", "busy") and chat.last_chunks.partial.has_output:
            return "streaming"
        about_tools = error.fault in ("bad_call", "no_tool_parser") or "tool" in error.message.lower()
        return check if about_tools or "model" in self._findings else "model"

    def _fail(self, check: Check, error: ProviderError) -> None:
        self.needs_workspace = error.fault == "needs_workspace"
        about_key = error.fault in ("bad_key", "needs_workspace", "no_credit")
        where = f" The key is read from {self._credentials.spec.key_variable}." if error.fault == "bad_key" else ""
        self._findings["key" if about_key else check] = failed(f"{error}{where}")

    async def _ask(self, chat: Chat, messages: Sequence[Message], reply_tokens: int | None = None) -> CallResult:
        result = await chat.ask(messages, reply_tokens)
        self._findings.setdefault("model", worked(f"{self._config.model} answered."))
        if self._findings["key"].result == "unknown":
            has_key = self._credentials.key.get_secret_value()
            self._findings["key"] = worked("A call with it was accepted." if has_key else "This server needs none.")
        return result

    async def _continue(self, chat: Chat, words: str, *pictures: Picture) -> CallResult:
        """Answer the last reply's tool calls first. A picture goes in a result if there is one, as a board does."""
        calls = self._last.reply.tool_calls if self._last else ()
        results = [Message("Played.", pictures if call is calls[-1] else (), call.id) for call in calls]
        self._last = await self._ask(chat, [*results, Message(words, () if calls else pictures)])
        return self._last

    async def _tool_call(self, chat: Chat) -> Finding:
        moves = questions.random_moves()
        first = await self._continue(chat, questions.ask_for_moves(moves))
        problem = _incomplete_reply(first) or self._wrong_call(first, moves)
        if first.reply.stop == "cut_off" and problem:
            return problem
        called = "The model called a tool with the right arguments"
        self._findings["tool_call"] = problem or worked(f"{called}. Its result was not sent back.")
        await self._continue(chat, questions.COUNT_ONLY if problem else questions.COUNT)
        return problem or worked(f"{called}, and the server took its result.")

    def _wrong_call(self, result: CallResult, moves: str) -> Finding | None:
        reply, advice = result.reply, "Choose a model that is better at calling tools."
        if not reply.tool_calls:
            if has_written_call(reply.text, [Act]):
                return failed(f"The call came as text, so it cannot be run. {TOOL_PARSER_ADVICE}")
            return failed(f"The model called no tool. It said: {self._quote(reply.text)}. {advice}")
        try:
            tool = read_call(reply.tool_calls[0], [Act])
        except BadCall as bad:
            return failed(f"{bad} {advice}")
        assert isinstance(tool, Act)
        if "".join(filter(str.isalpha, tool.moves.lower())) != moves:
            return failed(f'Asked to call a tool with "{moves}", the model sent {self._quote(tool.moves)}. {advice}')
        return None

    async def _picture(self, chat: Chat) -> Finding:
        assert self.caller
        advice = "Photographs and screenshots need a model that sees. Other levels can be played from text."
        if self.caller.model.vision is False:
            return unknown(f"Not tried, since this model is known to be text-only. {advice}")
        shown = questions.random_colours()
        result = await self._continue(chat, questions.NAME_COLOURS, questions.squares(shown))
        said = result.reply.text or " ".join(call.arguments.strip("{}") for call in result.reply.tool_calls)
        if questions.colours_in(said) == shown:
            return worked(f"The model named the colours of {len(shown)} squares, in order.")
        wrong = f"The picture showed {', '.join(shown)}, and the model said: {self._quote(said)}. {advice}"
        return _incomplete_reply(result) or failed(wrong)

    async def _cache(self, chat: Chat) -> Finding:
        assert self.caller
        caller, context = self.caller, self.caller.model.context_tokens
        # A local server caches any length, and may take minutes to read a long one.
        sizes = (
            () if self._credentials.is_free else (size for size in TABLE_SIZES if not context or size < 0.8 * context)
        )
        tables = ([Message(questions.table(size))] for size in (*sizes, SHORTEST_TABLE))
        table = next(filter(caller.affords_twice, tables), None)
        if table is None:
            raise caller.unaffordable()
        first = (await self._ask(chat, table, SHORTEST_REPLY)).reply.usage
        if first is None:
            return unknown("The server reports no usage, so cache reads cannot be seen.")
        for pause in (0, CACHE_PAUSE):  # A provider may not have stored it yet.
            await asyncio.sleep(pause)
            again = (await self._ask(chat, [Message(questions.TABLE_AGAIN)], SHORTEST_REPLY)).reply.usage or Usage()
            self._findings["cache"] = _cache_reads(first, again, caller.pricing())
            if self._findings["cache"].result == "worked":
                break
        return self._findings["cache"]

    def _quote(self, text: str) -> str:
        quoted = safe_quote(" ".join(text.split())[:200], self._credentials.key.get_secret_value(), ())
        return f'"{quoted}"' if quoted else "nothing that can be shown"


def _incomplete_reply(result: CallResult) -> Finding | None:
    reply = result.reply
    if refusal := reply.refusal:
        return failed(describe_refusal(refusal))
    if reply.stop == "cut_off":
        return unknown(
            f"The reply was cut off at the {result.reply_limit:,} tokens that this check allows. "
            "Runs allow more. Try --effort low, or a cheaper model of this provider."
        )
    if reply.stop == "context_full":
        return failed("A short question filled the model's context. Give the server a larger one.")
    return None


def _cache_reads(first: Usage, again: Usage, price: Price) -> Finding:
    stored = first.all_input
    seen = f"The first call sent {stored:,} tokens, and a later one read {again.cache_read:,} from the cache."
    # What the first call read too is the system prompt, and says nothing of the history.
    if again.cache_read - first.cache_read >= stored / 4:
        return worked(seen)
    if price.source == "free":
        return unknown(f"{seen} Many local servers do not report theirs, and it costs nothing here.")
    if stored < ALWAYS_CACHED and not first.cache_write:
        return unknown(f"{seen} That may be too few for this model to cache. A run shows its cache reads.")
    return failed(f"{seen} Runs work without it, but pay for their whole history each turn. Check any proxy.")


def _price(caller: ModelCaller) -> Finding:
    price = caller.pricing()
    rates = f"${price.input:g} in and ${price.output:g} out, a million tokens"
    if caller.overrun:
        return failed(caller.overrun)
    if price.source == "free":
        return worked("Free: this is a local server with no key.")
    if any(result.reply.usage is None for result in caller.answers):
        return failed(
            "The server reports no usage, so every call counts at its worst case, and runs reach their cap early. "
            "Turn on its usage reports, or choose another server."
        )
    if price.source == "assumed":
        return unknown(f"It is not known, so it is assumed to be at most {rates}. Give the real one with --price.")
    known = f"{rates}, {PRICE_SOURCES[price.source]}."
    return worked(f"{known} Usage was reported.") if caller.answers else unknown(f"{known} No usage was seen.")


def _streaming(answers: Sequence[CallResult]) -> Finding:
    if not answers:
        return unknown("Not tried.")
    most = max((result.chunks for result in answers), key=lambda chunks: chunks.count)
    if most.count > 1:
        return worked(f"A reply arrived in {most.count:,} pieces, over {most.seconds:.1f} s.")
    longest = max(len(result.reply.text) for result in answers)
    if longest >= LONG_TEXT or (most.count == 0 and any(one.reply.text or one.reply.tool_calls for one in answers)):
        return failed(
            "Every reply arrived in one piece. Runs work, but show nothing while the model thinks, and drop a call "
            "that takes longer than ARCADE_SILENCE_SECONDS. Turn on streaming in the server and any proxy."
        )
    return unknown("Every reply was short enough to arrive in one piece.")
