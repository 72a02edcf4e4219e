"""Saving and pickling, and text that is not UTF-8."""

import errno
import multiprocessing
import os
import pickle
import resource
from concurrent.futures import ProcessPoolExecutor
from functools import partial

import pytest

import waypost
from waypost import InputError

TOUR = b"NAME: M\xfcnchen\nTYPE: TSP\nDIMENSION: 3\nEDGE_WEIGHT_TYPE: EUC_2D\n"
TOUR += b"NODE_COORD_SECTION\n1 0 0\n2 0 3\n3 4 4\n"
solve = partial(waypost.solve, iterations=300, threads=1, device="cpu")


def through_pickle(value):
    return pickle.loads(pickle.dumps(value))


def test_a_save_that_fails_keeps_the_old_file(tmp_path):
    solution, path = solve(waypost.generate("cvrp", 9)), tmp_path / "plan.json"
    path.write_text("old")
    path.chmod(0o640)
    before = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (10, before[1]))
    try:
        with pytest.raises(OSError) as raised:
            solution.save(path)
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, before)
    assert (raised.value.errno, raised.value.filename) == (errno.EFBIG, str(path))
    assert (path.read_text(), list(tmp_path.iterdir())) == ("old", [path])

    solution.save(path)
    assert (path.read_text(), path.stat().st_mode & 0o777) == (solution.to_text(), 0o640)
    with pytest.raises(FileNotFoundError):
        solution.save(tmp_path / "nowhere" / "plan.json")
    (tmp_path / "folder.json").mkdir()
    with pytest.raises(IsADirectoryError):
        solution.save(tmp_path / "folder.json")


@pytest.mark.parametrize("kind", ["tsp", "atsp", "fleet", "mixed", "dispatch"])
def test_a_pickle_loses_nothing(kind):
    for seed in range(8):
        problem = waypost.generate(kind, 40, seed)
        solution, twin = solve(problem), through_pickle(problem)
        assert (twin.name, twin.to_dict()) == (problem.name, problem.to_dict())
        assert solve(twin).routes == solution.routes
        again = through_pickle(solution)
        assert again.routes == solution.routes
        assert again.to_text("html") == solution.to_text("html")
        assert again.to_dict() == solution.to_dict()


def test_a_pickle_keeps_what_json_cannot_say(tmp_path):
    path = tmp_path / "day.tsp"
    path.write_bytes(TOUR)
    problem = waypost.Problem(path, rounding="exact", objective="fleet-first")
    twin = through_pickle(problem)
    assert solve(twin).to_text("tour") == solve(problem).to_text("tour")
    assert solve(twin).cost == pytest.approx(3 + 17**0.5 + 32**0.5)
    assert pickle.dumps(through_pickle(problem)) == pickle.dumps(problem)
    with pytest.raises(InputError, match="another version"):
        version = waypost.__version__.encode()
        pickle.loads(pickle.dumps(problem).replace(version, b"9" * len(version)))


def test_problems_solutions_and_errors_pass_between_processes():
    problem = waypost.generate("vrptw", 30)
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        assert pool.submit(solve, problem).result().routes == solve(problem).routes
        with pytest.raises(InputError, match="vehicles: is missing"):
            pool.submit(solve, {}).result()


def test_latin_1_reaches_names_warnings_and_errors(tmp_path):
    path = tmp_path / "day.tsp"
    path.write_bytes(b"GR\xd6SSE: 3\n".join([TOUR[:24], TOUR[24:]]))
    with pytest.warns(waypost.InputWarning, match="GR\ufffdSSE"):
        assert waypost.Problem(path).name == "M\ufffdnchen"
    path.write_bytes(TOUR.replace(b"0 3", b"0 3\xb0"))
    with pytest.raises(InputError, match='"3\ufffd" is not a number'):
        waypost.Problem(path)
    with pytest.raises(InputError, match="No such file"):
        waypost.Problem(tmp_path / os.fsdecode(b"\xff.vrp"))
