from dataclasses import replace
from datetime import UTC, datetime, timedelta

import pytest

from arcade.journal.keeping import delete_expired
from arcade.traces.importing import import_trace
from tests.support.games import CORRIDOR, house_at, play
from tests.support.provider import call, in_order


@pytest.mark.parametrize("days", [-60, 20_000])
async def test_an_import_is_aged_from_its_arrival_whatever_its_own_clock_says(tmp_path, days):
    trace = (await play(tmp_path / "there", CORRIDOR, in_order(call("act", moves="rr")))).trace
    moved = [event.model_copy(update={"at": event.at + timedelta(days)}) for event in trace.events]
    async with house_at(tmp_path / "here") as house:
        await import_trace(house.store, replace(trace, events=moved))
        assert (await house.store.summary(trace.started.run)).started_at <= datetime.now(UTC)
        assert await delete_expired(house.store, 30, 30) == 0
        assert await delete_expired(house.store, 1e-9, 1e-9) == 1
