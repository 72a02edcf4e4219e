"""Gives the same routes to pyvroom and to Waypost, and compares every field of their outputs.

    pip install pyvroom
    python bench/vroom_parity.py --inputs 2000

For each random input, VROOM solves it and `waypost check -o` schedules VROOM's routes. Then both
run plan mode on a random order. Differences that docs/from-vroom.md explains are counted by kind;
any other is printed, and makes the exit status 1.
"""

import argparse
import collections
import json
import random
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import vroom
from random_input import random_input, with_random_steps

Json = dict[str, Any]
TIMED_KEYS = {"arrival", "waiting_time", "duration", "cost", "violations"}
OUR_KEYS = {"device", "device_note", "moves", "search_seconds", "optimal", "method", "reason"}


def run_vroom(path: Path, problem: Json, plan_mode: bool) -> Json | None:
    """VROOM's output, or None if it refuses the input."""
    try:
        model = vroom.Input.from_json(path)
        model._distances = "distances" in problem["matrices"]["car"]  # from_json leaves it unset.
        solution = model.check() if plan_mode else model.solve(exploration_level=0, nb_threads=1)
    except vroom._vroom.VroomInputException:
        return None
    output: Json = solution.to_dict()
    return output


def run_waypost(*command: str | Path) -> Json:
    output: Json = json.loads(subprocess.run(command, capture_output=True, check=False).stdout)
    return output


def normalised(value: Any) -> Any:
    """Without timings and our own keys, and with the lists of arbitrary order sorted."""
    if isinstance(value, list):
        return [normalised(item) for item in value]
    if not isinstance(value, dict):
        return value
    result = {k: normalised(v) for k, v in value.items() if k not in OUR_KEYS | {"computing_times"}}
    for key in ("violations", "unassigned"):
        if isinstance(result.get(key), list):
            result[key].sort(key=lambda item: json.dumps(item, sort_keys=True))
    return result


def differences(theirs: Any, ours: Any, path: str = "") -> Iterator[str]:
    if isinstance(theirs, dict) and isinstance(ours, dict):
        for key in {**theirs, **ours}:
            yield from differences(theirs.get(key), ours.get(key), f"{path}.{key}")
    elif isinstance(theirs, list) and isinstance(ours, list) and len(theirs) == len(ours):
        for index, (first, second) in enumerate(zip(theirs, ours, strict=True)):
            yield from differences(first, second, f"{path}[{index}]")
    elif theirs != ours:
        yield f"{path}: VROOM {theirs}, Waypost {ours}"


def without(value: Any, keys: set[str]) -> Any:
    if isinstance(value, list):
        return [without(item, keys) for item in value]
    if isinstance(value, dict):
        return {key: without(item, keys) for key, item in value.items() if key not in keys}
    return value


def tasks_of(route: Json) -> list[Json]:
    return [step for step in route["steps"] if step["type"] != "break"]


def untimed(route: Json) -> Any:
    """What the order of the tasks decides alone."""
    return without(route | {"steps": tasks_of(route)}, TIMED_KEYS)


def causes(route: Json) -> list[set[str]]:
    """Of the route and of each task. Whether a break is past a limit depends on its time."""
    places = [route, *tasks_of(route)]
    return [{v["cause"] for v in place["violations"] if "duration" not in v} for place in places]


def timing_rank(route: Json) -> tuple[int, int, list[int]]:
    """What plan mode minimises: early and late time, then the span, then each beginning."""
    begins = [step["arrival"] + step["waiting_time"] for step in route["steps"]]
    return sum(v.get("duration", 0) for v in route["violations"]), begins[-1] - begins[0], begins


def explain(vehicle: Json, theirs: Json, ours: Json, plan_mode: bool) -> str | None:
    """The documented kind of the difference between two routes, if it is of one."""
    # With a speed factor, each printed time drops a fraction that depends on the clock.
    rounding = len(ours["steps"]) if "speed_factor" in vehicle else 0
    if untimed(theirs) != untimed(ours) or causes(theirs)[0] != causes(ours)[0]:
        return None
    if abs(theirs["duration"] - ours["duration"]) > rounding:
        return None
    if theirs["duration"] == ours["duration"] and theirs["cost"] != ours["cost"]:
        return None
    if without(theirs, {"distance"}) == without(ours, {"distance"}):
        distances = [step["distance"] for step in theirs["steps"]]
        return None if distances == sorted(distances) else "VROOM puts a break past its leg's end"
    if not plan_mode:
        moved = [s["type"] for s in theirs["steps"]] != [s["type"] for s in ours["steps"]]
        return "a break is on another leg" if moved else None
    their_rank, our_rank = timing_rank(theirs), timing_rank(ours)
    if causes(theirs) != causes(ours):
        return None
    if our_rank[0] < their_rank[0]:
        return "Waypost misses the windows by less"
    if our_rank < their_rank:
        return "Waypost misses them as little, with shorter or earlier times"
    close = all(abs(a - b) <= rounding for a, b in zip(our_rank[:2], their_rank[:2], strict=True))
    return "equal but for dropped fractions of a second" if rounding and close else None


def meets_bounds(problem: Json, output: Json) -> bool:
    """Whether every step begins within its service_at, service_after and service_before."""
    vehicles = {vehicle["id"]: vehicle for vehicle in problem["vehicles"]}
    for route in output["routes"]:
        wishes = vehicles[route["vehicle"]]["steps"]
        for wish, step in zip(wishes, route["steps"][1:-1], strict=True):
            begin = step["arrival"] + step["waiting_time"]
            low = wish.get("service_at", wish.get("service_after", begin))
            if not low <= begin <= wish.get("service_at", wish.get("service_before", begin)):
                return False
    return True


def solve_twice(path: Path, problem: Json) -> Json | None:
    """VROOM's second answer, when it is given its first as `steps`. That sheds most of the search's
    history, on which the places of its breaks depend."""
    first = run_vroom(path, problem, plan_mode=False)
    if first is None:
        return None
    steps = {
        route["vehicle"]: [{"type": s["type"], "id": s["id"]} for s in tasks_of(route)[1:-1]]
        for route in first["routes"]
    }
    vehicles = [
        v | {"steps": steps[v["id"]]} if v["id"] in steps else v for v in problem["vehicles"]
    ]
    again = path.with_name("again.json")
    again.write_text(json.dumps(problem | {"vehicles": vehicles}))
    return run_vroom(again, problem, plan_mode=False) or first


def compare(waypost: Path, folder: Path, problem: Json, plan_mode: bool) -> tuple[str, list[str]]:
    """The outcome for one input, and the fields that differ without explanation."""
    path = folder / "problem.json"
    path.write_text(json.dumps(problem))
    theirs = run_vroom(path, problem, plan_mode) if plan_mode else solve_twice(path, problem)
    if plan_mode:
        ours = run_waypost(waypost, "vroom", "-c", "-i", path)
    elif theirs is None:
        ours = run_waypost(waypost, "vroom", "-x", "0", "-i", path)
    else:
        (folder / "plan.json").write_text(json.dumps(theirs))
        ours = run_waypost(waypost, "check", path, folder / "plan.json", "-o", "-")
    if theirs is None:
        if ours["code"] == 2:
            return "both refuse", []
        if plan_mode and meets_bounds(problem, ours):
            return "VROOM refuses bounds that can be met", []
        return "unexplained", ["VROOM refuses"]
    theirs, ours = normalised(theirs), normalised(ours)
    if theirs == ours:
        return "identical", []
    kinds = [
        explain(problem["vehicles"][first["vehicle"] - 1], first, second, plan_mode)
        for first, second in zip(theirs["routes"], ours.get("routes", []), strict=False)
        if first != second
    ]
    rest_agrees = without(theirs, TIMED_KEYS | {"steps"}) == without(ours, TIMED_KEYS | {"steps"})
    if kinds and all(kinds) and rest_agrees:
        return str(kinds[0]), []
    return "unexplained", list(differences(theirs, ours))


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--waypost", type=Path, default=Path("build/waypost"))
    parser.add_argument("--inputs", type=int, default=2000)
    parser.add_argument("--first-seed", type=int, default=0)
    args = parser.parse_args()

    outcomes: collections.Counter[tuple[str, str]] = collections.Counter()
    with tempfile.TemporaryDirectory() as folder:
        for seed in range(args.first_seed, args.first_seed + args.inputs):
            rng = random.Random(seed)
            problem = random_input(rng, tasks=rng.randint(1, 12))
            for mode, given in ("solved", problem), ("plan", with_random_steps(rng, problem)):
                outcome, fields = compare(args.waypost, Path(folder), given, mode == "plan")
                outcomes[mode, outcome] += 1
                if fields:
                    print(f"seed {seed}, {mode}:", "; ".join(fields[:4])[:400])
    for (mode, outcome), count in sorted(outcomes.items()):
        print(f"{mode:7}{count:6}  {outcome}")
    return int(any(outcome == "unexplained" for _, outcome in outcomes))


if __name__ == "__main__":
    sys.exit(main())
