"""Problems, and the names of their tasks."""

from __future__ import annotations

import json
import os
import warnings
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from functools import cached_property
from typing import Any, Literal, TypeAlias

from . import _core
from ._arguments import choice, number, whole
from ._core import InputError
from ._encode import split_matrices

Stop: TypeAlias = int | tuple[str, int]
"""A job's id, or ("pickup", id), ("delivery", id) or ("reload", id)."""

Routes: TypeAlias = list[list[Stop]]
"""The stops of each vehicle, in the problem's order. Unused vehicles at the end are left out."""

_KINDS = ("job", "pickup", "delivery")


class InputWarning(UserWarning):
    """Something in the input was ignored, such as an unknown key."""


@contextmanager
def reader_notes() -> Iterator[_core.Notes]:
    """Warnings often explain an error, so they are issued even when one is raised."""
    notes = _core.Notes()
    try:
        yield notes
    finally:
        for text in notes.warnings:
            warnings.warn(text, InputWarning, stacklevel=4)


class Problem:
    """A problem that has been read and checked once, and can be solved any number of times.

    `source` is a dict in the shape of the JSON input, or the path of a file in any format. A matrix
    may be an array. One of uint32 or int32 in C order is not copied, and must not change while the
    problem is in use. Missing matrices come from `router`, "KIND=URL", or are estimated at the
    speed `straight_line`, in km/h.
    """

    def __init__(
        self,
        source: Mapping[str, Any] | str | os.PathLike[str],
        *,
        objective: Literal["cost", "fleet-first"] = "cost",
        rounding: Literal["nearest", "dimacs", "exact"] | None = None,
        router: str | Iterable[str] = (),
        straight_line: float | None = None,
    ) -> None:
        is_path = isinstance(source, str | os.PathLike)
        matrices: list[Any] = []
        if isinstance(source, str | os.PathLike):
            text = os.fsencode(source)
        elif isinstance(source, Mapping):
            text, matrices = split_matrices(source)
        else:
            raise InputError(f"expected a dict, a path or a Problem, but found {source!r:.60}")
        goal = choice("objective", objective, _core.Objective)
        rounded = None if rounding is None else choice("rounding", rounding, _core.Rounding)
        with reader_notes() as notes:
            self._core = _core.load(text, is_path, matrices, rounded, goal, notes)
            if self._core.lacks_matrices():
                self._fill([router] if isinstance(router, str) else [*router], straight_line, notes)

    def _fill(self, routers: list[str], speed: float | None, notes: _core.Notes) -> None:
        if bool(routers) == (speed is not None):
            raise InputError(
                'the input lacks matrices: use either Problem(source, router="KIND=URL"), '
                "or Problem(source, straight_line=KMH) for estimates"
            )
        speed = None if speed is None else number("straight_line", speed, 10_000, 0.1)
        _core.fetch_roads(self._core, routers, speed, notes)

    @classmethod
    def _wrap(cls, core: _core.Problem) -> Problem:
        problem = cls.__new__(cls)
        problem._core = core
        return problem

    def __getstate__(self) -> dict[str, Any]:
        return {name: it for name, it in vars(self).items() if name not in ("_stops", "_indices")}

    @property
    def name(self) -> str:
        return self._core.name

    def to_dict(self) -> dict[str, Any]:
        """The problem as JSON input, with its matrices as lists."""
        result: dict[str, Any] = json.loads(self._core.json())
        return result

    def __repr__(self) -> str:
        return f"<Problem: {self._core.task_count} tasks, {self._core.vehicle_count} vehicles>"

    @cached_property
    def _stops(self) -> list[Stop]:
        return [(_KINDS[kind], id_) if kind else id_ for kind, id_ in self._core.tasks()]

    @cached_property
    def _indices(self) -> dict[Stop, int]:
        return {stop: index for index, stop in enumerate(self._stops)}

    def _named(self, routes: list[list[int]]) -> Routes:
        def name(vehicle: int, stop: int) -> Stop:
            if stop >= 0:
                return self._stops[stop]
            return "reload", self._core.reloads(vehicle)[-1 - stop]

        return [[name(vehicle, stop) for stop in route] for vehicle, route in enumerate(routes)]

    def _indexed(self, routes: Iterable[Iterable[Stop]]) -> list[list[int]]:
        def index(vehicle: int, stop: Any) -> int:
            key = stop.tolist() if hasattr(stop, "tolist") else stop
            key = tuple(key) if isinstance(key, list) else key
            if key in self._indices:
                return self._indices[key]
            if not (isinstance(key, tuple) and len(key) == 2 and key[0] == "reload"):
                raise InputError(f"plan: the problem has no task {key!r:.60}")
            reloads = self._core.reloads(vehicle)
            if key[1] not in reloads:
                raise InputError(f"plan: vehicles[{vehicle}] has no reload {key[1]!r:.60}")
            return -1 - reloads.index(key[1])

        try:
            return [[index(k, stop) for stop in route] for k, route in enumerate(routes)]
        except TypeError:
            raise InputError(
                f"plan: expected a list of stops for each vehicle, but found {routes!r:.60}"
            ) from None


ProblemSource: TypeAlias = Problem | Mapping[str, Any] | str | os.PathLike[str]


def as_problem(source: ProblemSource) -> Problem:
    return source if isinstance(source, Problem) else Problem(source)


def generate(
    kind: Literal[
        "tsp", "atsp", "cvrp", "vrptw", "pdptw", "fleet", "mixed", "dispatch", "tight"
    ] = "cvrp",
    size: int = 100,
    seed: int = 1,
) -> Problem:
    """A made-up problem of `size` tasks, the same on every machine."""
    size, seed = whole("size", size, 2**31 - 1), whole("seed", seed, 2**64 - 1)
    return Problem._wrap(_core.generate(kind, size, seed))
