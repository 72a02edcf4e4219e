"""Plans: ours and anyone else's, as data, files and pictures."""

from __future__ import annotations

import json
import os
from collections.abc import Iterable, Mapping
from functools import cached_property
from pathlib import Path
from typing import Any, Literal, TypeAlias

from . import _core
from ._core import InputError
from ._encode import to_json
from ._problem import Problem, ProblemSource, Routes, Stop, as_problem

_FORMATS = ("json", "sol", "tour", "html", "svg", "geojson", "csv")


class Solution:
    """A plan with its times and costs. As the last value of a notebook cell, it draws itself."""

    def __init__(self, problem: Problem, answer: _core.Answer) -> None:
        self.problem = problem
        self._answer = answer

    @property
    def cost(self) -> float:
        return self._answer.cost

    @property
    def routes(self) -> Routes:
        return self.problem._named(self._answer.routes)

    @property
    def unassigned(self) -> list[Stop]:
        return self.problem._named([self._answer.unassigned])[0]

    @property
    def reasons(self) -> dict[Stop, dict[str, Any]]:
        """The `reason` of each unassigned task of a feasible plan, as in the output."""
        entries = zip(self.unassigned, self.to_dict()["unassigned"], strict=True)
        return {stop: entry["reason"] for stop, entry in entries if "reason" in entry}

    @property
    def repairs(self) -> list[dict[str, Any]]:
        """The tasks that had to leave a vehicle's `steps`, as in the output."""
        repairs: list[dict[str, Any]] = json.loads(self._answer.json()).get("repairs", [])
        return repairs

    @cached_property
    def _explained(self) -> _core.Answer:
        """Reasons take time, so a plan that has none yet gets them when they are first shown."""
        self._answer.explain()
        return self._answer

    @property
    def optimal(self) -> bool:
        """Whether the plan is proven to be the best."""
        return self._answer.optimal

    @property
    def lower_bound(self) -> float | None:
        """From an exact method: no plan that serves as much costs less."""
        return self._answer.lower_bound

    @property
    def device(self) -> str:
        """What ran: "cpu" or "gpu"."""
        return self._answer.device.name

    def to_dict(self) -> dict[str, Any]:
        """The JSON that the command line prints."""
        result: dict[str, Any] = json.loads(self._explained.json())
        return result

    def to_text(
        self, format: Literal["json", "sol", "tour", "html", "svg", "geojson", "csv"] = "json"
    ) -> str:
        return self._text(format)

    def save(self, path: str | os.PathLike[str]) -> None:
        """Writes the format that the extension names. If that fails, an older file is kept."""
        text = self._text(Path(path).suffix[1:].lower())
        name = os.fsencode(path)
        if b"\0" in name:
            raise ValueError("embedded null byte")
        if code := _core.save(name, text.encode()):
            raise OSError(code, os.strerror(code), os.fspath(path))

    def _text(self, format: str) -> str:
        if format not in _FORMATS:
            raise InputError(f"format: {format!r} is not one of {', '.join(_FORMATS)}")
        if format in ("sol", "tour"):
            return self._answer.plan_text(format == "tour")
        return self._explained.json() if format == "json" else self._explained.picture(format)

    def _repr_html_(self) -> str:
        return self._explained.picture("notebook")

    def __repr__(self) -> str:
        used = sum(map(bool, self._answer.routes))
        return (
            f"<Solution: cost {self.cost:.12g}, {used} routes, "
            f"{len(self._answer.unassigned)} unassigned{', optimal' if self.optimal else ''}>"
        )


Plan: TypeAlias = Solution | Iterable[Iterable[Stop]] | Mapping[str, Any] | str | os.PathLike[str]
"""A solution, the stops of each vehicle, a dict in the output's shape, or the path of a plan."""


def _text_of(plan: Mapping[str, Any] | str | os.PathLike[str]) -> bytes:
    return to_json(plan) if isinstance(plan, Mapping) else Path(plan).read_bytes()


def indexed(problem: Problem, plan: Plan) -> list[list[int]]:
    """A solution goes by its ids, so it may be of an earlier version of the problem."""
    if isinstance(plan, Mapping | str | os.PathLike):
        return problem._core.read_routes(_text_of(plan))
    return problem._indexed(plan.routes if isinstance(plan, Solution) else plan)


def check(problem: ProblemSource, plan: Plan) -> dict[str, Any]:
    """What `waypost check` prints: "feasible", "cost", "violations" and more."""
    problem = as_problem(problem)
    if isinstance(plan, Mapping | str | os.PathLike):
        text = problem._core.check_text(_text_of(plan))
    else:
        text = problem._core.check(indexed(problem, plan))
    verdict: dict[str, Any] = json.loads(text)
    return verdict


def schedule(problem: ProblemSource, plan: Plan) -> Solution:
    """Times and draws a plan from elsewhere. The rules that it breaks become its "warnings"."""
    problem = as_problem(problem)
    return Solution(problem, _core.given(problem._core, indexed(problem, plan)))
