"""What the Python package adds to a call, and how fast its route_costs and solve_batch are.

Usage: python bench/python_speed.py overhead|costs|batch [COUNT]
"""

import functools
import importlib
import sys
import time
from collections.abc import Callable
from typing import Any

import numpy as np

import waypost


def median_seconds(call: Callable[[], object], repeats: int) -> float:
    seconds = []
    for _ in range(repeats):
        start = time.perf_counter()
        call()
        seconds.append(time.perf_counter() - start)
    return float(np.median(seconds))


def overhead(count: int = 2000) -> None:
    """With no moves to make, a call is all overhead, the solver's own setting up included."""
    problem = waypost.generate("cvrp", 10)
    data = problem.to_dict()
    arrays = data | {
        "matrices": {"car": {"durations": np.uint32(data["matrices"]["car"]["durations"])}}
    }
    calls: dict[str, Callable[[], object]] = {
        "a Problem": lambda: waypost.solve(problem, iterations=0, threads=1),
        "a dict": lambda: waypost.solve(data, iterations=0, threads=1),
        "a dict with an array": lambda: waypost.solve(arrays, iterations=0, threads=1),
        "a Problem, and to_dict()": lambda: waypost.solve(
            problem, iterations=0, threads=1
        ).to_dict(),
    }
    for name, call in calls.items():
        print(f"{name}: {median_seconds(call, count) * 1e3:.3f} ms")


def costs(count: int = 2**29 // 100 // 32 * 32) -> None:
    """Tours of 100 nodes, against PyTorch's gather and sum on the same device.

    The default count, and the ten calls in a row, are those of route_costs_bench's int32 rows.
    """
    torch: Any = importlib.import_module("torch")
    on_gpu = torch.cuda.is_available()
    device = "cuda" if on_gpu else "cpu"
    matrix = torch.randint(1000, (100, 100), dtype=torch.int32, device=device)
    wide = torch.rand(count, 100, device=device).argsort(dim=1)
    narrow = wide.to(torch.uint8)
    expected = matrix[wide, wide.roll(-1, 1)].sum(1)

    def rate(call: Callable[[], Any]) -> str:
        def ten_calls() -> None:
            for _ in range(10):
                call()
            if on_gpu:
                torch.cuda.synchronize()

        assert call().equal(expected)
        return f"{10 * count * 100 / median_seconds(ten_calls, 5) / 1e9:.2f}"

    print(f"{device}, G legs/s")
    print("gather and sum:", rate(lambda: matrix[wide, wide.roll(-1, 1)].sum(1)))
    for name, routes in {
        "int64 rows": wide,
        "int32 rows": wide.to(torch.int32),
        "uint8 rows": narrow,
        "uint8 by position": narrow.T.contiguous().T,
    }.items():
        score = functools.partial(waypost.route_costs, matrix, routes)
        print(f"{name}: {rate(score)}; check=False: {rate(functools.partial(score, check=False))}")


def batch(count: int = 200) -> None:
    """CVRPs of 50 jobs on one thread. Gaps are to runs of 500,000 moves, over the first 20."""
    problems = [waypost.generate("cvrp", 50, seed) for seed in range(count)]

    def solved(some: list[waypost.Problem], moves: int) -> list[float]:
        results = waypost.solve_batch(some, iterations=moves, threads=1, device="cpu")
        return [result.cost for result in results if isinstance(result, waypost.Solution)]

    long_runs = solved(problems[:20], 500_000)
    for moves in (1000, 5000, 20_000):
        start = time.process_time()
        found = solved(problems, moves)
        rate = count / (time.process_time() - start)
        gap = np.mean(np.divide(found[:20], long_runs)) - 1
        print(f"{moves} moves: {rate:.0f} problems a CPU second, {gap:.2%} above long runs")


if __name__ == "__main__":
    {"overhead": overhead, "costs": costs, "batch": batch}[sys.argv[1]](*map(int, sys.argv[2:]))
