"""Times each feature through the command line, C++, Python and HTTP, and prints a table.

    PYTHONPATH=build/python python bench/features.py build 10 1000 10000

The build needs -DWAYPOST_BENCH=ON -DWAYPOST_PYTHON=ON. The problems have coordinates, and travel in
straight lines. Times are in milliseconds, and the command's peak memory is in MB.
"""

import argparse
import json
import os
import subprocess
import tempfile
import time
import urllib.request
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

import waypost

ROADS = ["--straight-line", "40"]
Column = dict[str, str]
_Result = TypeVar("_Result")


def milliseconds(seconds: float) -> str:
    return f"{seconds * 1e3:,.{0 if seconds >= 0.01 else 1 if seconds >= 0.001 else 2}f}"


def timed(column: Column, feature: str, call: Callable[[], _Result]) -> _Result:
    begun = time.perf_counter()
    result = call()
    column[feature] = milliseconds(time.perf_counter() - begun)
    return result


@dataclass
class Trial:
    build: Path
    day: Path
    threads: int
    moves: int

    def with_steps(self) -> dict[str, Any]:
        """The problem with the plan that the command line found."""
        problem: dict[str, Any] = json.loads(self.day.read_text())
        routes = json.loads(self.day.with_name("plan.json").read_text())["routes"]
        steps = {route["vehicle"]: route["steps"] for route in routes}
        for vehicle in problem["vehicles"]:
            given = steps.get(vehicle["id"], [])
            vehicle["steps"] = [{k: s[k] for k in ("type", "id") if k in s} for s in given]
        return problem

    def command_line(self) -> Column:
        column: Column = {}
        plan, warm, lines, peak = map(self.day.with_name, ("plan.json", "warm", "lines", "peak"))

        def run(feature: str, *arguments: object) -> None:
            command = ["time", "-f%M", "-o", peak, self.build / "waypost", *arguments, *ROADS]
            words = list(map(str, command))
            timed(column, feature, lambda: subprocess.check_output(words))
            column[feature] += f" ({int(peak.read_text()) / 1024:.0f})"

        flags = ["--device", "cpu", "--threads", self.threads, "--iterations"]
        run("first plan", "solve", self.day, *flags, 0)
        run("search", "solve", self.day, *flags, self.moves, "-o", plan)
        warm.write_text(json.dumps(self.with_steps()))
        run("warm start", "solve", warm, *flags, 0)
        lines.write_text(4 * (self.day.read_text().replace("\n", "") + "\n"))
        run("batch of 4", "batch", lines, *flags, 0)
        run("check", "check", self.day, plan)
        run("page", "plot", self.day, plan, "-o", plan.with_suffix(".html"))
        return column

    def cpp(self) -> Column:
        command = [self.build / "features_bench", self.day, self.threads, self.moves]
        lines = subprocess.check_output(list(map(str, command)), text=True).splitlines()
        return {name: milliseconds(float(s)) for name, s in (line.split(":") for line in lines)}

    def python(self) -> Column:
        column: Column = {}
        data = json.loads(self.day.read_text())
        problem = timed(column, "read", lambda: waypost.Problem(data, straight_line=40))
        first: dict[str, Any] = {"iterations": 0, "threads": self.threads, "device": "cpu"}
        search: dict[str, Any] = first | {"iterations": self.moves}
        timed(column, "first plan", lambda: waypost.solve(problem, **first).to_dict())
        plan = timed(column, "search", lambda: waypost.solve(problem, **search))
        timed(column, "warm start", lambda: waypost.solve(problem, start=plan.routes, **first))
        timed(column, "batch of 4", lambda: waypost.solve_batch([problem] * 4, **first))
        timed(column, "check", lambda: waypost.check(problem, plan.routes))
        timed(column, "page", lambda: plan.to_text("html"))
        return column

    def http(self) -> Column:
        column: Column = {}
        flags = f"--port 0 --device cpu --threads {self.threads} --max-tasks 1000000"
        command = [str(self.build / "waypost"), "serve", *ROADS, *flags.split()]
        command += ["--max-vehicles", "100000"]
        with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
            assert server.stdout
            url = server.stdout.readline().split()[-1]
            opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))

            def post(feature: str, problem: dict[str, Any], **options: object) -> None:
                body = json.dumps(problem | {"options": options}).encode()
                timed(column, feature, lambda: opener.open(url, body).read())

            try:
                problem, warm = json.loads(self.day.read_text()), self.with_steps()
                post("first plan", problem, iterations=0)
                post("search", problem, iterations=self.moves)
                post("warm start", warm, iterations=0)
                post("plan mode", warm, c=True)
            finally:
                server.terminate()
        return column


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("build", type=Path)
    parser.add_argument("sizes", type=int, nargs="+")
    parser.add_argument("--kind", default="mixed")
    parser.add_argument("--seed", type=int, default=8101)
    parser.add_argument("--threads", type=int, default=len(os.sched_getaffinity(0)))
    parser.add_argument("--moves", type=int, default=10_000, help="of a search")
    args = parser.parse_args()

    print("| Tasks | Feature | Command (MB) | C++ | Python | HTTP |\n" + "|---" * 6 + "|")
    for size in args.sizes:
        with tempfile.TemporaryDirectory() as folder:
            trial = Trial(args.build.resolve(), Path(folder) / "day.json", args.threads, args.moves)
            flags = f"generate --kind {args.kind} --size {size} --seed {args.seed} --no-matrices -o"
            subprocess.run([trial.build / "waypost", *flags.split(), trial.day], check=True)
            columns = [trial.command_line(), trial.cpp(), trial.python(), trial.http()]
        for feature in columns[1] | columns[0] | columns[3]:
            cells = " | ".join(column.get(feature, "") for column in columns)
            print(f"| {size:,} | {feature} | {cells} |", flush=True)


if __name__ == "__main__":
    main()
