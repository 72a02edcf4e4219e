"""Measures how well `waypost solve --time-limit` holds, and prints a table.

    python bench/deadline.py --sizes 1000 10000 100000 --limits 0.1 0.3 1 3

A cell is the seconds that the whole process took, and the share of the tasks that it placed. It is
bold if the limit was passed by more than 5% plus 100 ms, which makes the exit status 1. A limit
that is shorter than reading the input is left out.
"""

import argparse
import json
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Any

#: By the name of a model: the flags that make it up, and those that read it.
MODELS = {
    **{kind: (f"--kind {kind}", "") for kind in ("tsp", "cvrp", "vrptw", "pdptw", "fleet")},
    **{
        kind: (f"--kind {kind} --no-matrices", "--straight-line 40")
        for kind in ("mixed", "dispatch")
    },
    **{
        f"{kind}-matrix": (f"--kind {kind} --format json", "")
        for kind in ("atsp", "cvrp", "vrptw", "pdptw", "mixed", "dispatch")
    },
}
LARGEST_MATRIX = 10_000


def solve(command: list[str], limit: float, output: Path) -> tuple[float, dict[str, Any]]:
    """The seconds taken, and the plan's summary."""
    with output.open("wb") as file:
        begun = time.perf_counter()
        subprocess.run([*command, "--time-limit", str(limit)], stdout=file, check=True)
        seconds = time.perf_counter() - begun
    with output.open() as file:
        head = file.read(10_000)
    return seconds, json.JSONDecoder().raw_decode(head, head.index("{", 1))[0]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--waypost", default="build/waypost")
    parser.add_argument("--models", nargs="+", choices=MODELS, default=list(MODELS))
    parser.add_argument("--sizes", type=int, nargs="+", default=[1000, 10_000, 100_000])
    parser.add_argument("--limits", type=float, nargs="+", default=[0.1, 0.3, 1, 3])
    parser.add_argument("--seed", type=int, default=8101)
    args, flags = parser.parse_known_args()

    print("| Model | Tasks | Reading |", *(f"{limit:g} s |" for limit in args.limits))
    print("|---" * (3 + len(args.limits)) + "|")
    missed = False
    for model, size in ((model, size) for model in args.models for size in args.sizes):
        if model.endswith("matrix") and size > LARGEST_MATRIX:
            continue
        with tempfile.TemporaryDirectory() as folder:
            day, plan = Path(folder, "day"), Path(folder, "plan")
            making, reading = MODELS[model]
            words = f"generate {making} --size {size} --seed {args.seed} -o".split()
            subprocess.run([args.waypost, *words, day], check=True)
            command = [args.waypost, "solve", str(day), *reading.split(), *flags]
            read = solve(command, 0, plan)[1]["computing_times"]["loading"] / 1000
            cells = [model, f"{size:,}", f"{read:.2f}"]
            for limit in args.limits:
                if limit < read:
                    cells.append("")
                    continue
                seconds, summary = solve(command, limit, plan)
                mark = "**" if seconds > 1.05 * limit + 0.1 else ""
                missed |= bool(mark)
                cells.append(f"{mark}{seconds:.2f}{mark} ({1 - summary['unassigned'] / size:.0%})")
        print("|", " | ".join(cells), "|", flush=True)
    return int(missed)


if __name__ == "__main__":
    sys.exit(main())
