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


def test_a_new_job_brings_its_reload_and_keeps_its_lock():
    other = DAY["vehicles"][0] | {"id": 0}
    day = waypost.Inserter(DAY | {"vehicles": [other, *DAY["vehicles"]]}, [[], *TRIPS])
    job = {"id": 4, "location_index": 1, "delivery": [1], "vehicle": 1}
    [offer] = day.cheapest(job)
    day.apply(offer)
    assert (offer.vehicle, offer.cost, day.solution().cost) == (1, 200, 600)
    assert day.solution().routes[1].count(("reload", 9)) == 2
    with pytest.raises(waypost.InputError, match="exactly one vehicle"):
        day.cheapest(job | {"id": 5, "vehicle": 7})


def test_steps_are_repaired_when_asked():
    steps = [{"type": "job", "id": 1}, {"type": "job", "id": 2}]
    day = DAY | {"vehicles": [{"id": 1, "start_index": 0, "capacity": [1], "steps": steps}]}
    with pytest.raises(waypost.InputError, match="steps"):
        waypost.solve(day)
    assert len(waypost.solve(day, repair=True).repairs) == 1


def test_a_proof_takes_a_heuristics_plan_under_locks():
    van = DAY["vehicles"][0] | {"steps": [{"type": "job", "id": 1}], "lock": "order"}
    day = DAY | {"vehicles": [van]}
    assert waypost.solve_exact(day, heuristic=lambda _: [[1]]).routes == TRIPS
    with pytest.raises(waypost.InputError, match=r"^heuristic: "):
        waypost.solve_exact(day, heuristic=lambda _: [[1, 2]])
