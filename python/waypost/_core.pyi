"""The compiled module. Its routes hold the indices of tasks, and -1 - k for reload k."""

import enum
import threading
from collections.abc import Callable, Sequence
from typing import Any, TypeAlias

_Routes: TypeAlias = list[list[int]]
_Progress: TypeAlias = Callable[[float, int, float, int, _Routes], object] | None
_Stop: TypeAlias = threading.Event | None

version: str

class InputError(ValueError): ...
class OutOfReach(InputError): ...
class RoutingError(RuntimeError): ...
class DeviceError(RuntimeError): ...

class Device(enum.Enum):
    auto = 0
    cpu = 1
    gpu = 2

class Rounding(enum.Enum):
    nearest = 0
    dimacs = 1
    exact = 2

class Objective(enum.Enum):
    cost = 0
    fleet_first = 1

class Method(enum.Enum):
    auto = 0
    permutations = 1
    dp = 2
    branch = 3

class Notes:
    warnings: list[str]

class Problem:
    name: str
    dimensions: int
    task_count: int
    vehicle_count: int
    def lacks_matrices(self) -> bool: ...
    def tasks(self) -> list[tuple[int, int]]: ...
    def reloads(self, vehicle: int, /) -> list[int]: ...
    def json(self) -> str: ...
    def check(self, routes: _Routes, /) -> str: ...
    def check_text(self, text: bytes, /) -> str: ...
    def read_routes(self, text: bytes, /) -> _Routes: ...

class Answer:
    routes: _Routes
    unassigned: list[int]
    optimal: bool
    lower_bound: float | None
    device: Device
    cost: float
    def json(self) -> str: ...
    def explain(self) -> None: ...
    def picture(self, name: str, /) -> str: ...
    def plan_text(self, is_tour: bool, /) -> str: ...

class Attempt:
    def answer(self) -> Answer: ...

class Limits:
    def __init__(
        self,
        time_limit: float | None,
        iterations: int | None,
        seed: int,
        device: str,
        threads: int,
        /,
    ) -> None: ...

class Solver:
    def __init__(self, problem: Problem, most_elites: int, /) -> None: ...
    def run(
        self, problem: Problem, limits: Limits, progress: _Progress, stop: _Stop, /
    ) -> Answer: ...
    def elites(self) -> list[_Routes]: ...
    def inject(self, plans: list[_Routes], /) -> None: ...

class Insertion:
    vehicle: int
    position: int
    delivery_position: int
    cost: float
    reloads: list[tuple[int, int]]
    def __init__(
        self,
        vehicle: int,
        position: int,
        delivery_position: int,
        reloads: Sequence[tuple[int, int]],
        /,
    ) -> None: ...

class Inserter:
    def __init__(self, problem: Problem, routes: _Routes, /) -> None: ...
    def cheapest(self, json: bytes, notes: Notes, /) -> list[Insertion]: ...
    def insert(self, json: bytes, notes: Notes, insertion: Insertion, /) -> None: ...
    def answer(self) -> tuple[Problem, Answer]: ...

class Findings:
    def summary(self) -> str: ...
    def junit(self) -> str: ...
    def trials(self) -> list[tuple[str, str, float | None, str, Problem | None]]: ...

class Scorer:
    def __init__(self, device: Device, threads: int, stream: int, wait: bool, /) -> None: ...
    def score(
        self,
        matrix: Any,
        routes: Any,
        offsets: Any,
        costs: Any,
        closed: bool,
        successors: bool,
        position_major: bool,
        /,
    ) -> None: ...

def load(
    source: bytes,
    is_path: bool,
    matrices: Sequence[Any],
    rounding: Rounding | None,
    objective: Objective,
    notes: Notes,
    /,
) -> Problem: ...
def save(path: bytes, content: bytes, /) -> int: ...
def generate(kind: str, size: int, seed: int, /) -> Problem: ...
def fetch_roads(
    problem: Problem, routers: list[str], straight_line: float | None, notes: Notes, /
) -> bool: ...
def given(problem: Problem, routes: _Routes, /) -> Answer: ...
def started(problem: Problem, routes: _Routes, /) -> Problem: ...
def gpu_status() -> tuple[bool, str]: ...
def solve(
    problem: Problem, limits: Limits, progress: _Progress, stop: _Stop, repair: bool, /
) -> Answer: ...
def solve_exact(
    problem: Problem,
    limits: Limits,
    progress: _Progress,
    stop: _Stop,
    method: Method,
    max_seconds: float,
    known: _Routes | None,
    /,
) -> Answer: ...
def solve_batch(
    problems: list[Problem], limits: Limits, exact: bool, max_seconds: float, stop: _Stop, /
) -> list[Attempt]: ...
def regress(
    problems: list[Problem],
    heuristic: Callable[[Problem], _Routes | tuple[str, bool]],
    limits: Limits,
    max_gap: float,
    strict: bool,
    shrink: int,
    max_seconds: float,
    /,
) -> Findings: ...
