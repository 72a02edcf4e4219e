#!/usr/bin/env python3
"""Draws the mean gap against time, for Waypost and its peers. Each point is a set of fresh runs.

    bench/race.py data/x --every 6 --cpu 1 10 60 --gpu 1 3 10 --peer pyvrp --peer hgs -o race.svg

CPU runs have one thread each, and GPU runs go one at a time beside them. A point stands at the mean
time that its runs really took, and is left out unless all of them served every task.
"""

import argparse
import math
import tempfile
from collections.abc import Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from functools import partial
from pathlib import Path
from statistics import fmean

from chart import Curve, log_log_chart
from gaps import Solver, gap
from solvers import Run, RunError, Score, Solvers, find_instances

PEER_NAMES = {"pyvrp": "PyVRP", "hgs": "HGS-CVRP"}


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    add = parser.add_argument
    add("folder", type=Path, help="of instances with best-known solutions")
    add("--binary", type=Path, default=Path(__file__).parent.parent / "build" / "waypost")
    add("--every", type=int, default=1, metavar="N", help="take every Nth instance, by size")
    add("--jobs", type=int, default=1, metavar="N", help="CPU runs at a time")
    add("--cpu", type=float, nargs="*", default=[], metavar="S", help="time limits on the CPU")
    add("--gpu", type=float, nargs="*", default=[], metavar="S", help="time limits on the GPU")
    add("--peer", action="append", default=[], choices=PEER_NAMES)
    add("-o", "--output", type=Path, help="an SVG file")
    return parser.parse_args()


def mean_point(runs: Sequence[Future[Run]], bests: Sequence[Score | None]) -> tuple[float, float]:
    """Seconds and gap. The gap is not a number if any run has none."""
    try:
        done = [run.result() for run in runs]
    except RunError:
        return math.nan, math.nan
    return fmean(run.seconds for run in done), fmean(map(gap, done, bests))


def main() -> None:
    args = parse_arguments()
    instances = find_instances([args.folder], "*")[:: args.every]
    with (
        tempfile.TemporaryDirectory() as scratch,
        ThreadPoolExecutor(args.jobs) as cores,
        ThreadPoolExecutor(1) as card,
    ):
        solvers = Solvers(args.binary.resolve(), Path(scratch))
        bests = [solvers.best_known(path) for path in instances]
        pending: dict[tuple[str, float], list[Future[Run]]] = {}

        def enter(name: str, limit: float, pool: ThreadPoolExecutor, solver: Solver) -> None:
            pending[name, limit] = [pool.submit(solver, path) for path in instances]

        for limit in args.gpu:
            flags = [f"--time-limit={limit}", "--device=gpu", "--threads=2"]
            enter("Waypost, GPU", limit, card, partial(solvers.waypost, flags=flags))
        for limit in sorted(args.cpu, reverse=True):
            flags = [f"--time-limit={limit}", "--threads=1"]
            ours = partial(solvers.waypost, flags=[*flags, "--device=cpu"])
            enter("Waypost, one thread", limit, cores, ours)
            for peer in args.peer:
                enter(PEER_NAMES[peer], limit, cores, partial(solvers.peer, peer, flags=flags))

        curves: dict[str, Curve] = {}
        for (name, limit), runs in pending.items():
            seconds, mean = mean_point(runs, bests)
            print(
                f"{name:20} limit {limit:4g} s, took {seconds:6.2f} s, gap {mean:.3f}%", flush=True
            )
            if mean > 0:
                curves.setdefault(name, []).append((seconds, mean))
    if args.output:
        title = f"Mean gap to the best known, {len(instances)} instances of {args.folder.name}"
        args.output.write_text(log_log_chart(title, curves), encoding="utf-8")


if __name__ == "__main__":
    main()
