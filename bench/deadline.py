"""Measures how well `waypost solve --time-limit` holds, and prints a table.

    python bench/deadline.py --sizes 1000 10000 100000 --limits 0.1 0.3 1 3

A cell is the seconds that the whole process took, and the share of the tasks that it placed. It is
bold if the limit was passed by more than 5% plus 100 ms, which makes the exit status 1. With a
limit of 0, the process only reads the input and lists its tasks. A limit that is too short for
that, by more than the margin, is left out.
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


def solve(command: list[str], limit: float, output: Path) -> tuple[float, list[dict[str, Any]]]:
    """The seconds taken, and each plan's summary."""
    with output.open("wb") as file:
        begun = time.perf_counter()
        subprocess.run([*command, "--time-limit", str(limit)], stdout=file, check=True)
        seconds = time.perf_counter() - begun
    with output.open() as file:
        heads = [line[:10_000] for line in file]
    return seconds, [json.JSONDecoder().raw_decode(it, it.index("{", 1))[0] for it in heads]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--waypost", default="build/waypost")
    parser.add_argument("--models", nargs="+", choices=MODELS, default=list(MODELS))
    parser.add_argument("--sizes", type=int, nargs="+", default=[1000, 10_000, 100_000])
    parser.add_argument("--limits", type=float, nargs="+", default=[0.1, 0.3, 1, 3])
    parser.add_argument("--seed", type=int, default=8101)
    parser.add_argument("--batch", type=int, help="solve so many copies of each JSON model at once")
    args, flags = parser.parse_known_args()

    print("| Model | Tasks | Limit 0 |", *(f"{limit:g} s |" for limit in args.limits))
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
            if args.batch:
                day.write_text((day.read_text().replace("\n", "") + "\n") * args.batch)
            verb = "batch" if args.batch else "solve"
            command = [args.waypost, verb, str(day), *reading.split(), *flags]
            least = solve(command, 0, plan)[0]
            cells = [model, f"{size:,}", f"{least:.2f}"]
            for limit in args.limits:
                allowed = 1.05 * limit + 0.1
                if allowed < least:
                    cells.append("")
                    continue
                seconds, summaries = solve(command, limit, plan)
                mark = "**" if seconds > allowed else ""
                missed |= bool(mark)
                left = sum(it["unassigned"] for it in summaries) / len(summaries)
                cells.append(f"{mark}{seconds:.2f}{mark} ({1 - left / size:.0%})")
        print("|", " | ".join(cells), "|", flush=True)
    return int(missed)


if __name__ == "__main__":
    sys.exit(main())
