"""Reloads and reasons in the Python package."""

import pytest

import waypost

DAY = {
    "vehicles": [
        {"id": 1, "start_index": 0, "capacity": [1], "reloads": [{"id": 9, "location_index": 0}]}
    ],
    "jobs": [
        {"id": 1, "location_index": 1, "delivery": [1]},
        {"id": 2, "location_index": 2, "delivery": [1]},
        {"id": 3, "location_index": 2, "skills": [7]},
    ],
    "matrix": [[0, 100, 200], [100, 0, 100], [200, 100, 0]],
}
TRIPS = [[1, ("reload", 9), 2]]


def test_a_reload_is_a_stop():
    given = waypost.schedule(DAY, TRIPS)
    assert (given.routes, given.cost) == (TRIPS, 400)
    assert waypost.schedule(DAY, given.to_dict()).routes == TRIPS
    assert not waypost.check(DAY, [[1, 2]])["feasible"]
    with pytest.raises(waypost.InputError, match="has no reload 8"):
        waypost.check(DAY, [[1, ("reload", 8), 2]])
    with pytest.raises(waypost.InputError, match="before a task"):
        waypost.schedule(DAY, [[1, ("reload", 9)]])


def test_the_search_reloads():
    assert waypost.solve(DAY).routes == TRIPS


def test_each_unassigned_stop_has_a_reason():
    given = waypost.schedule(DAY, TRIPS)
    assert {stop: (why["code"], why["proven"]) for stop, why in given.reasons.items()} == {
        3: ("skills", True)
    }
    assert given.repairs == []
    assert ",skills," in given.to_text("csv")
    assert waypost.schedule(DAY, [[1, 2]]).reasons == {}
