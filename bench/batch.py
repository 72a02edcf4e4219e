"""The time and the quality of `waypost batch` on small CVRPs, and PyVRP's throughput beside it.

The problems have uniform points, demands from 1 to 9, and a capacity of 40. Gaps are means over the
first `--sample` problems, to the best plan that any run found, a long one included.
"""

import argparse
import json
import os
import subprocess
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

CAPACITY = 40


def draw(jobs: int, seed: int) -> tuple[NDArray[np.int64], list[int]]:
    """The points, the depot's first, and their demands."""
    rng = np.random.default_rng(seed)
    return rng.integers(10_000, size=(jobs + 1, 2)), [0, *rng.integers(1, 10, jobs).tolist()]


def json_line(jobs: int, seed: int) -> str:
    points, demands = draw(jobs, seed)
    legs = np.rint(np.linalg.norm(points[:, None] - points, axis=2)).astype(int).tolist()
    vehicle = {"start_index": 0, "end_index": 0, "capacity": [CAPACITY]}
    problem = {
        "vehicles": [vehicle | {"id": k} for k in range(2 * sum(demands) // CAPACITY + 1)],
        "jobs": [
            {"id": k, "location_index": k, "delivery": [demands[k]]} for k in range(1, jobs + 1)
        ],
        "matrices": {"car": {"durations": legs}},
    }
    return json.dumps(problem, separators=(",", ":")) + "\n"


def pyvrp_cost(jobs: int, seconds: float, seed: int) -> float:
    """Only the search counts against its time."""
    import pyvrp  # type: ignore[import-not-found, unused-ignore]

    points, demands = draw(jobs, seed)
    lines = ["TYPE: CVRP", f"DIMENSION: {jobs + 1}", "EDGE_WEIGHT_TYPE: EUC_2D"]
    lines += [f"CAPACITY: {CAPACITY}", "NODE_COORD_SECTION"]
    lines += [f"{k} {x} {y}" for k, (x, y) in enumerate(points, 1)]
    lines += ["DEMAND_SECTION", *(f"{k} {load}" for k, load in enumerate(demands, 1))]
    with tempfile.NamedTemporaryFile("w") as file:
        print(*lines, "DEPOT_SECTION", 1, -1, "EOF", sep="\n", file=file, flush=True)
        data = pyvrp.read(file.name, "round")
    deadline = time.perf_counter() + seconds
    return float(pyvrp.solve(data, lambda _: time.perf_counter() >= deadline, 1, False).cost())


def run_batch(binary: str, path: Path, flags: str) -> tuple[float, list[float]]:
    """The whole process's seconds, and the costs."""
    plans = path.with_name("plans.jsonl")
    started = time.perf_counter()
    subprocess.run([binary, "batch", path, "-o", plans, *flags.split()], check=True)
    seconds = time.perf_counter() - started
    reports = list(map(json.loads, plans.read_text().splitlines()))
    assert not any(report["unassigned"] for report in reports)
    print(f"{flags}: {seconds:.2f} s, {reports[-1]['summary']['device_note']}", flush=True)
    return seconds, [report["summary"]["cost"] for report in reports]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("flags", nargs="*", help="of one run, such as '--iterations 20000'")
    parser.add_argument("--waypost", default="build/waypost")
    parser.add_argument("--count", type=int, default=10_000)
    parser.add_argument("--jobs", type=int, default=50)
    parser.add_argument("--sample", type=int, default=200)
    parser.add_argument("--long", default="--iterations 1000000", help="flags of the long run")
    parser.add_argument("--pyvrp", type=float, nargs="*", default=[], help="seconds a problem")
    parser.add_argument("--cores", type=int, default=len(os.sched_getaffinity(0)))
    args = parser.parse_args()

    rows = {}
    with tempfile.TemporaryDirectory() as folder, ProcessPoolExecutor(args.cores) as pool:
        lines = list(pool.map(partial(json_line, args.jobs), range(args.count), chunksize=50))
        path = Path(folder) / "problems.jsonl"
        path.write_text("".join(lines[: args.sample]))
        long_run = run_batch(args.waypost, path, args.long)[1]
        path.write_text("".join(lines))
        for flags in args.flags:
            seconds, costs = run_batch(args.waypost, path, flags)
            rows[flags] = args.count / seconds, costs[: args.sample]
        for seconds in args.pyvrp:
            costs = list(pool.map(partial(pyvrp_cost, args.jobs, seconds), range(args.sample)))
            rows[f"PyVRP, {seconds} s on each of {args.cores} cores"] = args.cores / seconds, costs
    best = np.min([long_run, *(costs for _, costs in rows.values())], axis=0)
    print(f"the long run's gap: {np.mean(long_run / best - 1):.3%}")
    for name, (rate, costs) in rows.items():
        print(f"{name}: {rate:.1f} problems a second, gap {np.mean(costs / best - 1):.3%}")


if __name__ == "__main__":
    main()
