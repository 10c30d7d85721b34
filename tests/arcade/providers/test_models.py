import pytest

from arcade.providers.capabilities import with_openai_capabilities
from arcade.providers.protocol import ModelInfo, ProviderError
from tests.support.provider import MODEL_IDS, MODELS, HttpFault

BASIC = ("low", "medium", "high")


async def test_models_are_listed_newest_first_with_what_they_can_do(provider, name):
    listed = [(model.id, model.vision, model.thinking) for model in (await provider.models()).models]

    assert listed == [(model.id, model.vision, model.thinking) for model in MODELS[name]]


async def test_a_text_only_model_is_known_before_any_call(server, provider, name):
    blind = next(model for model in MODELS[name] if not model.vision)

    assert (await provider.model(blind.id)).vision is False
    assert server.requests == []


@pytest.mark.parametrize("name", ["openai"])
async def test_models_that_cannot_play_are_left_out(server, provider):
    others = "text-embedding-3-small whisper-1 tts-1 gpt-4o-mini-tts gpt-image-1 dall-e-3 gpt-realtime gpt-audio sora-2"
    ids = [*others.split(), "omni-moderation-latest", "davinci-002", "gpt-6.2-sol", "ft:gpt-4.1:image-lab::a"]
    server.lookups = lambda _: HttpFault(200, {"data": [{"id": model_id} for model_id in ids]})

    assert [model.id for model in (await provider.models()).models] == ids[-2:]


@pytest.mark.parametrize(
    "answer",
    [
        HttpFault(404, "Not found"),
        HttpFault(403, message="Only inference is allowed."),
        HttpFault(401, message="Missing scopes: api.model.read"),
        HttpFault(501),
        HttpFault(200, "<html>Welcome</html>"),
        HttpFault(200, {"data": [1, {"id": None}], "models": 3}),
    ],
)
async def test_a_server_that_describes_no_models_still_plays(server, provider, start, answer):
    server.lookups = lambda _: answer

    assert await provider.model("mine") == ModelInfo("mine", "mine")
    assert (await (await start()).reply(256)).text == "Hello."


@pytest.mark.parametrize("name", ["anthropic"])
async def test_the_list_stands_in_for_a_missing_retrieve_route(server, provider):
    server.lookups = lambda path: None if path == "/v1/models" else HttpFault(404, "Not found")

    assert (await provider.model("text-only")).vision is False


async def test_an_alias_that_the_list_leaves_out_still_plays(server, start):
    server.lookups = lambda path: HttpFault(200, {"data": [{"id": "other"}]}) if path == "/v1/models" else None

    assert (await (await start()).reply(256)).text == "Hello."


async def test_a_busy_server_is_not_taken_for_one_without_a_list(server, provider, name):
    server.lookups = lambda _: HttpFault(503, message="Loading model")

    with pytest.raises(ProviderError) as caught:
        await provider.model(MODEL_IDS[name])
    assert caught.value.fault == "busy"


@pytest.mark.parametrize(
    ("body", "traits"),
    [
        (
            {
                "data": [{"id": "file.gguf", "aliases": ["m"], "meta": {"n_ctx": 8192}}],
                "models": [{"model": "file.gguf", "capabilities": ["completion"]}],
            },
            {"vision": False, "context_tokens": 8192},
        ),
        ({"data": [{"id": "m:latest", "max_model_len": 4096}]}, {"context_tokens": 4096}),
        ([{"id": "m", "capabilities": {"vision": True}, "context_length": "many"}], {"vision": True}),
        (
            {"data": [{"id": "m", "supported_parameters": ["tools"], "top_provider": {"max_completion_tokens": 900}}]},
            {"thinking": False, "efforts": (), "reply_tokens": 900},
        ),
    ],
)
@pytest.mark.parametrize("name", ["compatible"])
async def test_the_lists_of_compatible_servers_are_understood(server, provider, body, traits):
    server.lookups = lambda _: HttpFault(200, body)

    assert await provider.model("m") == ModelInfo("m", "m", **traits)


@pytest.mark.parametrize(
    ("model_id", "vision", "thinking", "efforts"),
    [
        ("gpt-6.2-sol", True, True, None),
        ("gpt-5.4-mini", True, True, (*BASIC, "xhigh")),
        ("gpt-5-2025-08-07", True, True, BASIC),
        ("o3-mini", False, True, BASIC),
        ("ft:gpt-4o-2024-08-06:lab::a", True, False, ()),
        ("gpt-4-0613", False, False, ()),
        ("my-deployment", None, None, None),
    ],
)
def test_an_openai_models_capabilities_are_inferred_from_its_id(model_id, vision, thinking, efforts):
    model = with_openai_capabilities(ModelInfo(model_id, "M"))

    assert (model.vision, model.thinking, model.efforts) == (vision, thinking, efforts)
    assert model.reply_tokens == (4096 if model_id == "gpt-4-0613" else None)
