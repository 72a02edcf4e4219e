"""Searching and proving. The GIL is released meanwhile, and callbacks run on the calling thread."""

import threading
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Literal, TypeAlias

from . import _core
from ._arguments import MAX_SECONDS, choice, limits, number, whole
from ._core import InputError, RoutingError
from ._plans import Plan, Solution, indexed
from ._problem import Problem, ProblemSource, Routes, as_problem

Device: TypeAlias = str
"""'auto', 'cpu', 'gpu', or a list of GPUs such as 'gpu:0,1'."""
Heuristic: TypeAlias = Callable[[Problem], Plan]


@dataclass(frozen=True)
class Progress:
    """The best plan so far."""

    done: float
    """The share of the budget that is spent, from 0 to 1."""
    moves: int
    cost: float
    unassigned: int
    routes: Routes


OnProgress: TypeAlias = Callable[[Progress], object]
_Relay: TypeAlias = Callable[[float, int, float, int, list[list[int]]], object]


def _relay(problem: Problem, on_progress: OnProgress | None) -> _Relay | None:
    if on_progress is None:
        return None
    return lambda done, moves, cost, unassigned, routes: on_progress(
        Progress(done, moves, cost, unassigned, problem._named(routes))
    )


def _solution(problem: Problem, work: Callable[[], _core.Answer]) -> Solution:
    """Ctrl-C, or a callback's exception, carries the best plan so far as its `solution`."""
    try:
        return Solution(problem, work())
    except BaseException as error:
        if (partial := vars(error).pop("_partial", None)) is not None:
            vars(error)["solution"] = Solution(problem, partial)
        raise


def _from(problem: Problem, start: Plan | None) -> _core.Problem:
    return problem._core if start is None else _core.started(problem._core, indexed(problem, start))


def gpu_status() -> tuple[bool, str]:
    """Whether a GPU is usable, and its name or why not. It starts CUDA."""
    return _core.gpu_status()


def solve(
    problem: ProblemSource,
    *,
    time_limit: float | None = None,
    iterations: int | None = None,
    seed: int = 1,
    device: Device = "auto",
    threads: int = 0,
    start: Plan | None = None,
    repair: bool = False,
    on_progress: OnProgress | None = None,
    stop: threading.Event | None = None,
) -> Solution:
    """Finds a good plan, never worse than `start`. Setting `stop` ends the search early.

    Without a time limit, the same seed gives the same plan on every device. With `repair`, `steps`
    that cannot be driven are mended instead of refused.
    """
    budget = limits(time_limit, iterations, seed, device, threads)
    built = as_problem(problem)
    core, relay = _from(built, start), _relay(built, on_progress)
    return _solution(built, lambda: _core.solve(core, budget, relay, stop, bool(repair)))


def solve_exact(
    problem: ProblemSource,
    *,
    method: Literal["auto", "permutations", "dp", "branch"] = "auto",
    heuristic: Heuristic | None = None,
    max_seconds: float = 3600,
    time_limit: float | None = None,
    iterations: int | None = None,
    seed: int = 1,
    device: Device = "auto",
    threads: int = 0,
    on_progress: OnProgress | None = None,
    stop: threading.Event | None = None,
) -> Solution:
    """Proves the best plan of a small problem. `heuristic` supplies a plan to beat.

    Without a time limit, a proof estimated to take over `max_seconds` raises OutOfReach. One that
    is cut short returns its best plan and a `lower_bound`.
    """
    budget = limits(time_limit, iterations, seed, device, threads)
    how = choice("method", method, _core.Method), number("max_seconds", max_seconds, MAX_SECONDS)
    built = as_problem(problem)
    known = None if heuristic is None else indexed(built, heuristic(built))
    relay = _relay(built, on_progress)
    return _solution(
        built, lambda: _core.solve_exact(built._core, budget, relay, stop, *how, known)
    )


def solve_batch(
    problems: Iterable[ProblemSource],
    *,
    exact: bool = False,
    max_seconds: float = 3600,
    time_limit: float | None = None,
    iterations: int | None = None,
    seed: int = 1,
    device: Device = "auto",
    threads: int = 0,
    stop: threading.Event | None = None,
) -> list[Solution | Exception]:
    """For each problem in turn, its solution or its error.

    `time_limit` is for the whole batch, and `iterations` for each problem.
    """
    if isinstance(problems, Mapping | str | Problem):
        raise InputError("problems: expected a list of problems, but found one")
    budget = limits(time_limit, iterations, seed, device, threads)
    max_seconds = number("max_seconds", max_seconds, MAX_SECONDS)
    built = [_built(source) for source in problems]
    cores = [each._core for each in built if isinstance(each, Problem)]

    def results(attempts: Iterator[_core.Attempt]) -> list[Solution | Exception]:
        return [_result(it, next(attempts)) if isinstance(it, Problem) else it for it in built]

    try:
        return results(iter(_core.solve_batch(cores, budget, bool(exact), max_seconds, stop)))
    except BaseException as error:
        if (partial := vars(error).pop("_partial", None)) is not None:
            vars(error)["solutions"] = results(iter(partial))
        raise


def _built(source: ProblemSource) -> Problem | Exception:
    try:
        return as_problem(source)
    except (InputError, RoutingError) as error:
        return error


def _result(problem: Problem, attempt: _core.Attempt) -> Solution | Exception:
    try:
        return Solution(problem, attempt.answer())
    except Exception as error:
        return error


class Solver:
    """A search that an outer loop drives. It keeps its best distinct plans from run to run."""

    def __init__(self, problem: ProblemSource, *, most_elites: int = 8) -> None:
        self.problem = as_problem(problem)
        self._core = _core.Solver(self.problem._core, whole("most_elites", most_elites, 10**6, 1))
        self._busy = threading.Lock()

    def run(
        self,
        *,
        time_limit: float | None = None,
        iterations: int | None = None,
        seed: int = 1,
        device: Device = "auto",
        threads: int = 0,
        on_progress: OnProgress | None = None,
        stop: threading.Event | None = None,
    ) -> Solution:
        """Searches on from the elites, and returns the best plan of all runs."""
        budget = limits(time_limit, iterations, seed, device, threads)
        problem, relay = self.problem, _relay(self.problem, on_progress)
        with self._alone():
            return _solution(problem, lambda: self._core.run(problem._core, budget, relay, stop))

    def elites(self) -> list[Solution]:
        """Best first."""
        with self._alone():
            elites = self._core.elites()
        return [Solution(self.problem, _core.given(self.problem._core, it)) for it in elites]

    def inject(self, plans: Iterable[Plan]) -> None:
        """Offers feasible plans to the elites. If one is not, none is taken."""
        routes = [indexed(self.problem, plan) for plan in plans]
        with self._alone():
            self._core.inject(routes)

    @contextmanager
    def _alone(self) -> Iterator[None]:
        if not self._busy.acquire(blocking=False):
            raise RuntimeError("this Solver is in the middle of a run")
        try:
            yield
        finally:
            self._busy.release()
