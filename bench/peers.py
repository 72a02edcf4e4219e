"""Runs PyVRP, HGS-CVRP or VROOM on one file, as a child process of quality.py.

It writes the plan in VROOM's output shape, and prints the seconds taken to read and solve. Starting
Python and importing the peer are not counted.
"""

import argparse
import json
import re
import signal
import sys
import time
from datetime import timedelta
from pathlib import Path
from typing import Any

# A peer that takes this much more than three times its limit is ended by SIGALRM, and has failed.
GRACE_SECONDS = 60


def run_vroom(args: argparse.Namespace) -> tuple[dict[str, Any], float]:
    import vroom  # type: ignore[import-untyped, import-not-found, unused-ignore]

    started = time.perf_counter()
    timeout = None if args.time_limit is None else timedelta(seconds=args.time_limit)
    solution = vroom.Input.from_json(args.instance).solve(5, args.threads, timeout)
    seconds = time.perf_counter() - started
    return solution.to_dict(), seconds


def pyvrp_rounding(instance: Path) -> str:
    """The rounding that Waypost's reader gives the same file by default."""
    found = re.search(r"^TYPE\s*:\s*(\w+)", instance.read_text(), re.MULTILINE)
    kind = found[1] if found else "CVRP"
    if kind in ("CVRP", "TSP"):
        return "round"
    return "dimacs" if kind in ("VRPTW", "CVRPTW", "PCVRPTW", "MTVRPTWR") else "exact"


def without_overflow(data: Any) -> Any:
    """PyVRP's reader keeps a vehicle from a site with legs of 2**44. Times its penalties, a few of
    those overflow, and its first local search never ends. A thousand longest legs bar it as well.
    """
    from pyvrp.constants import MAX_VALUE  # type: ignore[import-not-found, unused-ignore]

    distances = data.distance_matrices()
    if all(matrix.max() < MAX_VALUE for matrix in distances):
        return data
    barred = 1000 * max(matrix[matrix < MAX_VALUE].max() for matrix in distances)
    return data.replace(
        distance_matrices=[matrix.clip(max=barred) for matrix in distances],
        duration_matrices=[matrix.clip(max=barred) for matrix in data.duration_matrices()],
    )


def run_pyvrp(args: argparse.Namespace) -> tuple[dict[str, Any], float]:
    import pyvrp  # type: ignore[import-not-found, unused-ignore]

    started = time.perf_counter()
    data = without_overflow(pyvrp.read(args.instance, pyvrp_rounding(args.instance)))
    deadline = started + args.time_limit
    best = pyvrp.solve(data, lambda _: time.perf_counter() >= deadline, args.seed, False).best
    seconds = time.perf_counter() - started

    # PyVRP names a vehicle type by the positions of its vehicles in the file.
    vehicles = [iter(kind.name.split(",")) for kind in data.vehicle_types()]
    routes = [
        {
            "vehicle": int(next(vehicles[route.vehicle_type()])) + 1,
            "steps": [
                {"type": "job", "id": data.client(visit.idx).location + 1}
                if visit.is_client()
                else {"type": "reload", "id": data.depot(visit.idx).location + 1}
                for visit in list(route)[1:-1]
            ],
        }
        for route in best.routes()
    ]
    return {"routes": routes}, seconds


def run_hgs(args: argparse.Namespace) -> tuple[dict[str, Any], float]:
    import hygese  # type: ignore[import-untyped, import-not-found, unused-ignore]
    import vrplib  # type: ignore[import-untyped, import-not-found, unused-ignore]

    started = time.perf_counter()
    instance: Any = vrplib.read_instance(args.instance)
    if instance["type"] != "CVRP":
        sys.exit("HGS-CVRP takes capacities only")
    data = {
        "demands": instance["demand"],
        "vehicle_capacity": instance["capacity"],
        "distance_matrix": (instance["edge_weight"] + 0.5) // 1,
        "x_coordinates": instance["node_coord"][:, 0],
        "y_coordinates": instance["node_coord"][:, 1],
    }
    left = max(args.time_limit - (time.perf_counter() - started), 1e-3)
    parameters = hygese.AlgorithmParameters(seed=args.seed, timeLimit=left)
    found = hygese.Solver(parameters, verbose=False).solve_cvrp(data)
    seconds = time.perf_counter() - started
    routes = [
        {"vehicle": vehicle, "steps": [{"type": "job", "id": node + 1} for node in route]}
        for vehicle, route in enumerate(found.routes, 1)
    ]
    return {"routes": routes}, seconds


PEERS = {"pyvrp": run_pyvrp, "hgs": run_hgs, "vroom": run_vroom}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("peer", choices=PEERS)
    parser.add_argument("instance", type=Path)
    parser.add_argument("plan", type=Path)
    parser.add_argument("--time-limit", type=float)
    parser.add_argument("--threads", type=int, default=1)
    parser.add_argument("--seed", type=int, default=1)
    args = parser.parse_args()
    if args.time_limit is not None:
        signal.alarm(GRACE_SECONDS + int(3 * args.time_limit))
    plan, seconds = PEERS[args.peer](args)
    args.plan.write_text(json.dumps(plan))
    print(seconds)


if __name__ == "__main__":
    main()
