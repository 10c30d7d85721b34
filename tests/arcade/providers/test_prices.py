import pytest
from genai_prices import extract_usage

from arcade.journal.values import Usage
from arcade.providers.built_in import ANTHROPIC, OPENAI
from arcade.providers.prices import assumed_price, catalog_price
from tests.support.provider import Answer, FakeModel, FakeProvider, in_order

OPENROUTER = "https://openrouter.ai/api/v1"
SELLERS = {
    "anthropic": {"provider_id": "anthropic"},
    "openai": {"provider_id": "openai", "api_flavor": "responses"},
    "compatible": {"provider_id": "openrouter", "api_flavor": "chat"},
}


@pytest.fixture
def server():
    sold = [FakeModel("anthropic/claude-sonnet-5.5"), FakeModel("anthropic/claude-sonnet-4.5")]
    with FakeProvider(models={"compatible": sold}) as server:
        yield server


@pytest.mark.parametrize(
    ("name", "model_id"),
    [
        ("anthropic", "claude-sonnet-5-5"),
        ("anthropic", "claude-haiku-5-5"),
        ("openai", "gpt-6.2-sol"),
        ("openai", "gpt-4.1"),
        ("compatible", "anthropic/claude-sonnet-5.5"),
        ("compatible", "anthropic/claude-sonnet-4.5"),
    ],
)
@pytest.mark.parametrize("all_input", [9_000, 100_000, 100_001, 272_000, 272_001])
async def test_a_call_costs_what_genai_prices_says(server, start, name, model_id, all_input):
    sent = []
    reported = Usage(input=700, output=1234, cache_read=all_input - 3000, cache_write=2300)
    server.script = in_order(Answer("Left.", usage=reported, reshape=sent.append))
    usage = (await (await start(model_id)).reply(16_000)).usage

    price = catalog_price(name, model_id, OPENROUTER, usage.total - usage.output)

    expected = extract_usage(sent[0], **SELLERS[name]).calc_price().total_price
    assert price.of(usage) == pytest.approx(float(expected), abs=1e-12)


def test_a_long_context_raises_every_rate():
    short, long = (catalog_price("openai", "gpt-6.2-sol", None, tokens) for tokens in (0, 300_000))

    assert all(getattr(long, part) > getattr(short, part) for part in Usage.model_fields)


@pytest.mark.parametrize(("name", "model_id"), [(spec.name, spec.default_model) for spec in (ANTHROPIC, OPENAI)])
def test_the_default_models_have_prices_behind_a_proxy_too(name, model_id):
    assert catalog_price(name, model_id, "http://127.0.0.1:4000").output > 0


def test_a_dated_snapshot_costs_what_its_model_does():
    dated = catalog_price("anthropic", "claude-haiku-4-5-20251001", None)

    assert dated.input == catalog_price("anthropic", "claude-haiku-4-5", None).input


@pytest.mark.parametrize(
    ("name", "model_id", "base_url"),
    [
        ("anthropic", "claude-sonnet-9-9", None),
        ("anthropic", "claude-haiku-4-5-turbo", None),
        ("anthropic", "claude-opus-4-50", None),
        ("anthropic", "gpt-6.2-sol", None),
        ("openai", "gpt-6.2-sol-ultra", None),
        ("openai", "text-embedding-3-small", None),
        ("openai", "", None),
        ("compatible", "gpt-6.2-sol", "http://localhost:11434/v1"),
        ("compatible", "gpt-6.2-sol", "https://api.openai.com.example/v1"),
        ("compatible", "gpt-4.1", "https://api.githubcopilot.com"),
        ("compatible", "gpt-6.2-sol", None),
    ],
)
def test_an_unknown_price_is_none(name, model_id, base_url):
    assert catalog_price(name, model_id, base_url) is None


def test_a_model_that_is_listed_as_free_costs_nothing():
    assert catalog_price("compatible", "allenai/molmo-7b-d:free", OPENROUTER).of(Usage(input=9, output=9)) == 0


@pytest.mark.parametrize(
    ("maker", "model"), [("anthropic", "claude-opus-4-1"), ("openai", "gpt-4"), ("openai", "o1-pro")]
)
def test_a_gateways_old_model_is_assumed_to_cost_no_less_than_at_its_maker(maker, model):
    listed, assumed = catalog_price(maker, model, None), assumed_price(f"{maker}/{model}")
    assert assumed.input >= listed.input
    assert assumed.output >= listed.output
