"""The builder's routes, on a public service."""

import json

import pytest

from arcade.http.routes.builder import MAX_DRAFT_BYTES
from puzzles.registry import find_level
from tests.support.service import Service

ROUTE = "/api/builder/escape"


@pytest.fixture(scope="module")
def http(tmp_path_factory):
    with Service(tmp_path_factory.mktemp("data"), "off", flags=["--public"]) as service:
        yield service.http


def test_a_draft_is_checked_as_an_upload_is_and_an_uploads_source_is_never_given(http):
    starter = http.get(ROUTE).json()["starter"]
    assert http.post(f"{ROUTE}/check", content=starter).json()["par"] == 4
    half_done = http.post(f"{ROUTE}/check", content=starter.replace('"in": "study",', "", 1))
    assert half_done.status_code == 200
    assert [one["place"] for one in half_done.json()["faults"]] == [["exits", "front-door", "in"]]

    (level,) = http.post("/api/levels", content=starter).json()["levels"]
    assert level["par"] == {"moves": 4}
    for level_id in (level["id"], level["id"].replace("escape/", "escape-3d/")):
        refused = http.get(f"{ROUTE}/source", params={"level": level_id})
        assert (refused.status_code, "Import that file" in refused.json()["detail"]) == (400, True)


@pytest.mark.parametrize("level", ["escape/the-lantern-house", "escape-3d/counting-birds", "escape/easy@42"])
def test_a_source_is_the_levels_own_file_with_no_secret_filled_in(http, level):
    text = http.get(f"{ROUTE}/source", params={"level": level}).json()["text"]
    assert text.encode() == find_level(level).sealed[0].data


def test_the_families_that_play_a_built_room_say_so(http):
    families = http.get("/api/status").json()["families"]
    assert [one["name"] for one in families if one["has_builder"]] == ["escape", "escape-3d"]


def test_bad_requests_are_refused_in_a_sentence(http):
    answers = [
        (http.get("/api/builder/maze"), 404, "no builder"),
        (http.get(f"{ROUTE}/source", params={"level": "maze/the-bend"}), 400, "another family"),
        (http.get(f"{ROUTE}/source", params={"level": "escape/nowhere"}), 400, "nowhere"),
        (http.post(f"{ROUTE}/read", content=json.dumps({"name": "a-package"})), 400, "not an escape room"),
        (http.post(f"{ROUTE}/check", content=b" " * (MAX_DRAFT_BYTES + 1)), 413, "the limit is 1 MB"),
    ]
    for answer, status, told in answers:
        assert (answer.status_code, told in answer.json()["detail"]) == (status, True), answer.text
