"""What `POST /api/models` makes of real lists, and the prices that runs take from them."""

import pytest

from tests.support.provider import PROVIDERS, Answer, Call, FakeModel, HttpFault, in_order

UNCHECKED = "The key could not be checked"


def listing(*entries):
    return lambda path: HttpFault(200, {"object": "list", "data": entries}) if path == "/v1/models" else HttpFault(404)


def offered(answer):
    assert answer.status_code == 200, answer.text
    return {model["id"]: model for model in answer.json()["models"]}


def routed(model_id, created, prompt, completion):
    """An entry of OpenRouter's list, which gives dollars for one token, as text."""
    return {
        "id": model_id,
        "name": model_id,
        "created": created,
        "context_length": 400_000,
        "architecture": {"input_modalities": ["text", "image"], "output_modalities": ["text"]},
        "pricing": {"prompt": prompt, "completion": completion, "request": "0", "image": "0"},
        "top_provider": {"max_completion_tokens": 128_000},
        "supported_parameters": ["tools", "tool_choice", "max_tokens", "reasoning"],
    }


OPENROUTER = listing(
    routed("openai/gpt-6.2-sol-pro", 900, "0.00003", "0.00018"),
    routed("openrouter/auto", 850, "-1", "-1"),
    routed("acme/tiny-1b:free", 800, "0", "0"),
    routed("openai/gpt-6.2-sol:batch", 701, "0.00000125", "0.0000065"),
    routed("openai/gpt-6.2-sol", 700, "0.0000025", "0.000013"),
    routed("anthropic/claude-sonnet-5.5:batch", 601, "0.000001", "0.000005"),
    *(routed(f"acme/small-{number}", number, "0.00000002", "0.00000005") for number in range(150)),
    *(routed(f"acme/large-{number}", number, "0.000015", "0.000075") for number in range(150)),
)


@pytest.mark.parametrize("provider", ["anthropic", "openai"])
def test_a_good_key_is_checked_and_every_model_has_a_price(list_models, provider):
    answer = list_models(provider)

    assert (answer.json()["checked"], answer.json()["effort"]) == (True, "low")
    assert all(model["price"]["output"] > 0 for model in offered(answer).values())
    assert offered(answer)[answer.json()["default"]]["price"]["source"] == "catalog"


def test_openrouters_list_gives_prices_a_mid_priced_default_and_no_batch_ids(list_models):
    answer = list_models("compatible", lookups=OPENROUTER)

    models = offered(answer)
    assert [name for name in models if name.endswith(":batch")] == []
    price = models["openai/gpt-6.2-sol"]["price"]
    assert (price["input"], price["output"], price["source"]) == (pytest.approx(2.5), pytest.approx(13), "provider")
    assert answer.json()["default"] == "openai/gpt-6.2-sol"
    assert "openrouter/auto" not in models or models["openrouter/auto"]["price"]["source"] == "assumed"


def test_a_list_that_anybody_may_read_does_not_check_a_key(list_models):
    answer = list_models("compatible", given="sk-or-v1-mistyped-0123456789", key=None, lookups=OPENROUTER)

    assert answer.json()["checked"] is False
    assert answer.json()["note"]


def test_a_local_server_with_no_key_is_free_and_says_so(list_models):
    answer = list_models("compatible", given=None, key=None)

    assert {model["price"]["source"] for model in offered(answer).values()} == {"free"}
    assert (answer.json()["checked"], "no key" in answer.json()["note"]) == (False, True)


async def test_a_run_takes_the_listed_price_and_the_reported_cost(play):
    def reporting(cost):
        return lambda body: body["usage"].update(cost=cost, is_byok=False)

    script = in_order(
        Answer(calls=[Call("act", {"moves": "r"})]),
        Answer(calls=[Call("act", {"moves": "r"})], reshape=reporting(0.0042)),
    )
    serving = {"lookups": OPENROUTER, "models": {"compatible": [FakeModel("openai/gpt-6.2-sol")]}}
    game = await play(script, model="openai/gpt-6.2-sol", serving=serving, price=None)

    listed, reported = game.of("replied")
    assert (listed.price.source, listed.price.output, listed.cost_reported) == ("provider", pytest.approx(13), False)
    assert (reported.cost_usd, reported.cost_reported) == (0.0042, True)
    assert (game.end.cost_usd, game.end.cost_at_most) == (pytest.approx(listed.cost_usd + 0.0042), False)


@pytest.mark.parametrize("status", [401, 403])
def test_a_restricted_openai_key_is_offered_the_default_model_with_its_price(list_models, status):
    words = (
        "You have insufficient permissions for this operation. Missing scopes: api.model.read. Check that you have "
        "the correct role in your organization, and that a restricted API key has the necessary scopes."
    )
    answer = list_models("openai", lookups=lambda _: HttpFault(status, {"error": words}))

    assert offered(answer)[answer.json()["default"]]["price"]["source"] == "catalog"
    assert answer.json()["default"] == "gpt-6.2-sol"


def test_an_openai_key_without_the_default_model_gets_the_nearest_in_price(list_models):
    usual = offered(list_models("openai"))["gpt-6.2-sol"]["price"]["output"]
    names = ["gpt-5-pro", "gpt-5-nano", "o1", "gpt-5.1", "gpt-4o-mini"]
    answer = list_models("openai", models={"openai": [FakeModel(name) for name in names]})

    assert answer.json()["default"] == "gpt-5.1"
    assert usual / 2 <= offered(answer)["gpt-5.1"]["price"]["output"] <= usual * 2


def test_a_model_past_its_shutdown_date_is_not_offered(list_models):
    dates = {"gpt-5.1": "2026-07-23", "gpt-5.2": "2099-01-01", "gpt-4.1": None}
    entries = [{"id": name, "object": "model", "created": 1, "shutdown_date": date} for name, date in dates.items()]

    assert set(offered(list_models("openai", lookups=listing(*entries)))) == {"gpt-5.2", "gpt-4.1"}


@pytest.mark.parametrize(
    ("provider", "status", "words", "code"),
    [
        ("openai", 403, "Country, region, or territory not supported", "unsupported_country_region_territory"),
        ("openai", 401, "Your IP is not authorized to access this organization", "ip_not_authorized"),
        ("anthropic", 403, "Request not allowed", None),
        ("anthropic", 400, "This organization has been disabled", None),
        ("compatible", 400, "User location is not supported for the API use", None),
        ("compatible", 403, "Access denied. Please check your network settings", None),
    ],
)
def test_a_refused_list_means_that_the_key_is_not_ready(list_models, provider, status, words, code):
    answer = list_models(provider, gate=lambda *_: HttpFault(status, message=words, code=code))

    assert (answer.status_code, bool(answer.json()["fault"])) == (400, True)
    assert words in answer.json()["detail"]


@pytest.mark.parametrize("provider", PROVIDERS)
@pytest.mark.parametrize(
    "everywhere",
    [
        HttpFault(404, "404 page not found"),
        HttpFault(404, {"detail": "Not Found"}),
        HttpFault(200, "<html>Welcome</html>"),
    ],
    ids=["text", "json", "a web site"],
)
def test_a_wrong_address_never_makes_a_key_ready(list_models, provider, everywhere):
    answer = list_models(provider, gate=lambda *_: everywhere)

    assert not answer.json().get("checked")
    assert UNCHECKED in (answer.json().get("note") or answer.json()["detail"])


def lm_studio(method, path, _headers):
    route = path.removeprefix("/compatible")
    return (
        None
        if route.startswith("/v1/")
        else HttpFault(200, {"error": f"Unexpected endpoint or method. ({method} {route})"})
    )


async def test_lm_studio_without_v1_is_told_to_add_it(play, list_models):
    def address(url):
        return url.removesuffix("/v1")

    game = await play(None, key=None, serving={"gate": lm_studio}, address=address)
    listed = list_models("compatible", given=None, key=None, gate=lm_studio, address=address).json()

    assert (game.end.outcome, "/v1" in game.end.reason) == ("failed", True)
    assert [guess for guess in ("HTTP 400", "another model") if guess in game.end.reason] == []
    assert "/v1" in (listed.get("note") or listed["detail"])
