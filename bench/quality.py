#!/usr/bin/env python3
"""Measures plan quality, with every plan rescored by `waypost check`.

Gaps to the best-known solutions, from a folder's best.csv or its .sol files:
    bench/quality.py data/x --device gpu --time-limit 3
    bench/quality.py data/gh1000 --match '*_4.*' --threads 1 --time-limit 10 --peer pyvrp --jobs 8

Default settings beside VROOM -x 5, and the time needed to reach VROOM's plan:
    bench/quality.py data/solomon100 --versus-vroom --threads 4 --mixed 10x50 --mixed 100x50

The peers need the packages pyvrp, hygese and pyvroom. Give each run cores of its own.
"""

import argparse
import os
import re
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

from gaps import Solver, report_gaps
from peers import PEERS
from solvers import Solvers, find_instances
from versus_vroom import Contest, report_contest

PASSED_ON = ("device", "threads", "time_limit", "iterations", "seed", "objective")


def size_and_count(text: str) -> tuple[int, int]:
    if not (found := re.fullmatch(r"(\d+)x(\d+)", text)):
        raise argparse.ArgumentTypeError("expected TASKSxCOUNT, such as 100x20")
    return int(found[1]), int(found[2])


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    add = parser.add_argument
    add("paths", nargs="*", type=Path, help="instances, or folders of them")
    add("--binary", type=Path, default=Path(__file__).parent.parent / "build" / "waypost")
    add("--match", default="*", metavar="GLOB", help="which files of a folder to take")
    add("--every", type=int, default=1, metavar="N", help="take every Nth of them, by size")
    add("--jobs", type=int, default=1, metavar="N", help="runs at a time")
    add("--peer", action="append", default=[], choices=PEERS)
    add("--versus-vroom", action="store_true", help="--time-limit is then VROOM's ceiling alone")
    add(
        "--mixed",
        action="append",
        default=[],
        type=size_and_count,
        metavar="TASKSxCOUNT",
        help="add generated inputs that mix all features",
    )
    for name in PASSED_ON:
        add("--" + name.replace("_", "-"), help="as for `waypost solve`")
    args = parser.parse_args()
    for path in (args.binary, *args.paths):
        if not path.exists():
            parser.error(f"{path} does not exist")
    if set(args.peer) - {"vroom"} and args.time_limit is None:
        parser.error("--peer pyvrp and --peer hgs need --time-limit")
    args.threads = args.threads or max(1, len(os.sched_getaffinity(0)) // args.jobs)
    return args


def flags(args: argparse.Namespace, *names: str) -> list[str]:
    given = {name: getattr(args, name) for name in names}
    return [f"--{name.replace('_', '-')}={value}" for name, value in given.items() if value]


def main() -> None:
    args = parse_arguments()
    peer_flags = flags(args, "threads", "time_limit", "seed")
    with tempfile.TemporaryDirectory() as scratch, ThreadPoolExecutor(args.jobs) as pool:
        solvers = Solvers(args.binary.resolve(), Path(scratch))
        instances = find_instances(args.paths, args.match)[:: args.every]
        for size, count in args.mixed:
            instances += [solvers.generate(size, seed) for seed in range(1, count + 1)]
        if not instances:
            sys.exit("no instances found")
        print("#", *sys.argv[1:], f"({args.threads} threads a run)")
        try:
            if args.versus_vroom:
                ours = flags(args, *(name for name in PASSED_ON if name != "time_limit"))
                succeeded = report_contest(Contest(solvers, ours, peer_flags), instances, pool)
            else:
                runners: dict[str, Solver] = {
                    "waypost": partial(solvers.waypost, flags=flags(args, *PASSED_ON))
                }
                for name in args.peer:
                    runners[name] = partial(solvers.peer, name, flags=peer_flags)
                succeeded = report_gaps(solvers, runners, instances, pool)
        finally:
            pool.shutdown(cancel_futures=True)
    sys.exit(0 if succeeded else 1)


if __name__ == "__main__":
    main()
