"""Runs Waypost and its peers as processes, and rescores every plan with `waypost check`."""

import csv
import json
import subprocess
import sys
import tempfile
import time
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

SUFFIXES = (".vrp", ".txt", ".tsp", ".atsp", ".json")


class RunError(Exception):
    """A program failed, or its plan is infeasible."""


@dataclass(frozen=True)
class Score:
    cost: float
    vehicles: int
    unassigned: int = 0
    priority: int = 0

    def as_good_as(self, other: "Score") -> bool:
        """In VROOM's order: priority, then tasks, then cost."""
        return (-self.priority, self.unassigned, self.cost) <= (
            -other.priority,
            other.unassigned,
            other.cost,
        )


@dataclass(frozen=True)
class Run:
    score: Score
    seconds: float
    moves_a_second: float = 0
    device: str = "cpu"


def call(*command: object, allowed: Sequence[int] = (0,)) -> str:
    done = subprocess.run(list(map(str, command)), capture_output=True, text=True, check=False)
    if done.returncode not in allowed:
        lines = done.stderr.strip().splitlines()
        raise RunError(lines[-1] if lines else f"exit status {done.returncode}")
    return done.stdout


def find_instances(paths: Sequence[Path], pattern: str) -> list[Path]:
    """The files that are named, and those in the named folders that match. Small ones first."""
    found = []
    for path in paths:
        files = [file for file in path.glob(pattern) if file.suffix in SUFFIXES]
        found += [path] if path.is_file() else sorted(files, key=lambda f: (f.stat().st_size, f))
    return found


@dataclass(frozen=True)
class Solvers:
    binary: Path
    scratch: Path

    def new_file(self) -> Path:
        return Path(tempfile.mkdtemp(dir=self.scratch)) / "file.json"

    def check(self, instance: Path, plan: Path) -> Score:
        output = call(self.binary, "check", instance, plan, allowed=(0, 1))
        verdict = json.loads(output)
        if not verdict["feasible"]:
            raise RunError("infeasible: " + verdict["violations"][0]["message"])
        # In the sets with prizes every job has one, so the cost accounts for those left out.
        unassigned = 0 if "lost_prizes" in verdict else verdict["unassigned"]
        return Score(verdict["cost"], verdict["routes"], unassigned, verdict["priority"])

    def best_known(self, instance: Path) -> Score | None:
        """From the folder's best.csv, or else from the .sol file of the same name."""
        table = instance.with_name("best.csv")
        for row in csv.DictReader(table.read_text().splitlines() if table.exists() else []):
            if row["name"] == instance.stem:
                return Score(float(row["best"]), int(row["vehicles"]))
        plan = instance.with_suffix(".sol")
        return self.check(instance, plan) if plan.exists() else None

    def as_json(self, instance: Path) -> Path:
        if instance.suffix == ".json":
            return instance
        converted = self.new_file()
        call(self.binary, "convert", instance, "-o", converted)
        return converted

    def generate(self, size: int, seed: int) -> Path:
        path = self.scratch / f"mixed{size}" / f"mixed{size}-{seed}.json"
        path.parent.mkdir(exist_ok=True)
        call(self.binary, "generate", "--kind", "mixed", "--size", size, "--seed", seed, "-o", path)
        return path

    def waypost(self, instance: Path, flags: Sequence[str]) -> Run:
        """The time is the whole process's."""
        started = time.perf_counter()
        output = call(self.binary, "solve", instance, *flags)
        seconds = time.perf_counter() - started
        plan = self.new_file()
        plan.write_text(output)
        summary = json.loads(output)["summary"]
        rate = summary["moves"] / summary["search_seconds"] if summary["search_seconds"] else 0
        return Run(self.check(instance, plan), seconds, rate, summary["device"])

    def peer(self, name: str, instance: Path, flags: Sequence[str]) -> Run:
        source = self.as_json(instance) if name == "vroom" else instance
        plan = self.new_file()
        script = Path(__file__).with_name("peers.py")
        seconds = float(call(sys.executable, script, name, source, plan, *flags))
        return Run(self.check(instance, plan), seconds)
