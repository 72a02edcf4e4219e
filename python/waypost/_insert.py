"""Fitting new jobs into a plan without reordering it."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from . import _core
from ._encode import to_json
from ._plans import Plan, Solution, indexed
from ._problem import Problem, ProblemSource, as_problem, reader_notes


@dataclass(frozen=True)
class Insertion:
    vehicle: int
    """The index of the vehicle, and of its route in Solution.routes."""
    position: int
    """The index of the job or pickup in the new route."""
    delivery_position: int | None
    cost: float
    """What it adds to the plan's cost."""
    _task: bytes = field(repr=False)
    _reloads: tuple[tuple[int, int], ...] = field(default=(), repr=False)


class Inserter:
    """A problem and a feasible plan, which grow together."""

    def __init__(self, problem: ProblemSource, plan: Plan) -> None:
        problem = as_problem(problem)
        self._core = _core.Inserter(problem._core, indexed(problem, plan))
        self._vehicle = {"start_index": 0, "capacity": [2**32 - 1] * problem._core.dimensions}

    def cheapest(self, task: Mapping[str, Any]) -> list[Insertion]:
        """For each vehicle that can take the new job or shipment, its best offer; the best first.

        `task` is as in the JSON input, and its places must be in the problem's matrices.
        """
        key = "shipments" if isinstance(task.get("pickup"), Mapping) else "jobs"
        vehicle = self._vehicle | {"id": task.get("vehicle") or 0}
        text = to_json({"vehicles": [vehicle], key: [task], "matrix": 0})
        with reader_notes() as notes:
            offers = self._core.cheapest(text, notes)
        return [
            Insertion(
                it.vehicle,
                it.position,
                None if key == "jobs" else it.delivery_position,
                it.cost,
                text,
                tuple(it.reloads),
            )
            for it in offers
        ]

    def apply(self, insertion: Insertion) -> None:
        """Adds the task and puts it there, unless it no longer fits the plan."""
        places = insertion.vehicle, insertion.position, insertion.delivery_position or 0
        self._core.insert(
            insertion._task, _core.Notes(), _core.Insertion(*places, insertion._reloads)
        )

    def solution(self) -> Solution:
        """The present plan. Its `problem` has the new tasks."""
        problem, answer = self._core.answer()
        return Solution(Problem._wrap(problem), answer)
