"""Islands under MPI against the best of as many independent seeds, with the same moves in all.

Usage: python bench/islands.py BINARY RANKS MOVES REPEATS FILE...
"""

import json
import os
import statistics
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

MPIRUN = ["mpirun", "--oversubscribe", "--bind-to", "none", "--mca", "btl", "self,vader"]


def cost_of(command: list[str]) -> float:
    output = subprocess.check_output(command, stdin=subprocess.DEVNULL)
    return float(json.loads(output)["summary"]["cost"])


def main(binary: str, ranks: str, moves: str, repeats: str, *files: str) -> None:
    count = int(ranks)
    gains = []
    with ThreadPoolExecutor(min(count, len(os.sched_getaffinity(0)))) as pool:
        for first in range(1, count * int(repeats), count):
            for file in files:
                solve = [binary, "solve", file, "--iterations", moves, "--device", "cpu"]
                runs = [[*solve, "--threads", "1", "--seed", str(first + k)] for k in range(count)]
                alone = min(pool.map(cost_of, runs))
                islands = cost_of([*MPIRUN, "-n", ranks, *runs[0]])
                gains.append(1 - islands / alone)
                name = Path(file).stem
                print(f"{name}: seeds {alone:g}, islands {islands:g}, {gains[-1]:+.3%}", flush=True)
    error = statistics.stdev(gains) / len(gains) ** 0.5
    print(f"islands win {sum(gain > 0 for gain in gains)} of {len(gains)}", end=", ")
    print(f"by {statistics.mean(gains):+.3%} on average, with a standard error of {error:.3%}")


if __name__ == "__main__":
    main(*sys.argv[1:])
