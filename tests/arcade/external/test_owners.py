"""Whose row a run joins, on a public service."""

import pytest

from tests.support.external import over_http, over_stdio
from tests.support.service import Service, arcade, json_lines


@pytest.fixture(scope="module")
def service(tmp_path_factory):
    with Service(tmp_path_factory.mktemp("public"), "off", flags=["--public"]) as service:
        yield service


def as_owner(run):
    return {"Authorization": f"Bearer {run['owner_token']}"}


def play(service, name, moves, published=True, **more):
    run = service.start_run("maze/front-door", agent="external", agent_name=name, **more)
    path, owner = f"/api/runs/{run['id']}", as_owner(run)
    service.http.post(f"{path}/tools/act", json={"moves": moves}, headers=owner).raise_for_status()
    service.stop(run)
    service.http.patch(path, json={"published": published}, headers=owner).raise_for_status()
    return run


def rows(service, name):
    contests = service.http.get("/api/outside-leaderboard").json()
    return [row for contest in contests for row in contest["standings"] if row["agent_name"] == name]


def test_runs_under_anothers_name_get_a_row_of_their_own(service):
    first = play(service, "Ada", "rr")
    [before] = rows(service, "Ada")
    token = play(service, "Ada", "r")["agent_token"]
    assert [play(service, "Ada", "r", agent_token=token)["agent_token"] for _ in range(2)] == [token] * 2
    own, other = rows(service, "Ada")
    assert (own, own["runs"], other["runs"]) == (before, 1, 3)
    assert own["agent_id"] != other["agent_id"]

    shown = [service.http.get(f"/api/runs/{first['id']}{part}").text for part in ("", "/export")]
    stored = b"".join(file.read_bytes() for file in service.data.iterdir() if file.is_file())
    assert first["agent_token"] not in str([shown, own, stored])


def test_a_row_counts_the_runs_that_its_owner_left_unlisted_or_deleted(service):
    lost = play(service, "Shy", "r", published=False)
    play(service, "Shy", "r", published=False, agent_token=lost["agent_token"])
    assert rows(service, "Shy") == []
    play(service, "Shy", "rr", agent_token=lost["agent_token"])
    service.http.delete(f"/api/runs/{lost['id']}", headers=as_owner(lost)).raise_for_status()
    [row] = rows(service, "Shy")
    assert [row[name] for name in ("solved", "runs", "unlisted", "deleted")] == [1, 3, 1, 1]
    line = next(one for one in arcade(service.data, "results", "--outside").stdout.splitlines() if "Shy" in one)
    assert row["agent_id"] in line
    assert line.split()[-4:] == ["1", "3", "1", row["best"]["id"]]


def test_a_token_that_no_run_gave_is_refused(service):
    run = play(service, "Typist", "rr")
    [row] = rows(service, "Typist")
    for token in ("YOUR_TOKEN", run["agent_token"][:-1], run["owner_token"], row["agent_id"], "0" * 38):
        body = {"level": "maze/front-door", "agent": "external", "agent_name": "Typist", "agent_token": token}
        answer = service.http.post("/api/runs", json=body)
        assert (answer.status_code, "Leave it out" in answer.text, token in answer.text) == (400, True, False)


async def test_an_mcp_agent_keeps_its_row_by_sending_its_token(service):
    async with over_http(service) as agent:
        token = (await agent.start("maze/front-door", "Model", published=True, agent_token="")).facts["agent_token"]
        assert (await agent("act", moves="rr", agent_token=token)).ok
        await agent.start("maze/front-door", "Model", published=True, agent_token=token)
        await agent.start("maze/front-door", "Model", published=True)
    assert [row["runs"] for row in rows(service, "Model")] == [2, 1]


async def test_runs_over_standard_input_belong_to_the_data_folders_owner(tmp_path):
    for _ in range(2):
        async with over_stdio(tmp_path, "--port", "0") as agent:
            await agent.start("maze/front-door")
    [contest] = json_lines(arcade(tmp_path, "results", "--outside", "--format", "json").stdout)
    assert [row["runs"] for row in contest["standings"]] == [2]
