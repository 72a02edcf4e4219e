"""Times a first plan for problems that are far larger than usual in one way each.

python bench/limits.py [build/waypost]
"""

import json
import random
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any


def day(
    tasks: int = 1000, vehicles: int = 50, dimensions: int = 1, windows: int = 1, breaks: int = 0
) -> dict[str, Any]:
    """No two vehicles are alike."""
    rng = random.Random(1)
    step = 80_000 // windows
    fleet = [
        {
            "id": k,
            "start": [5.1, 45.1],
            "capacity": [100 + 6 * tasks // vehicles + k] * dimensions,
            "breaks": [{"id": b, "service": 60} for b in range(breaks)],
        }
        for k in range(vehicles)
    ]
    jobs = [
        {
            "id": k,
            "location": [5 + rng.random() / 5, 45 + rng.random() / 5],
            "delivery": [rng.randint(1, 9) for _ in range(dimensions)],
            "time_windows": [[at * step, at * step + step // 2] for at in range(windows)],
        }
        for k in range(tasks)
    ]
    return {"vehicles": fleet, "jobs": jobs}


SHAPES: dict[str, dict[str, int]] = {
    "1,000 tasks, 50 vehicles": {},
    "64 load dimensions": {"dimensions": 64},
    "1,000 windows a task": {"windows": 1000},
    "16 breaks a vehicle": {"breaks": 16},
    "10,000 vehicles": {"vehicles": 10_000},
    "100,000 tasks, 5,000 vehicles": {"tasks": 100_000, "vehicles": 5000},
}


def main() -> None:
    waypost = sys.argv[1] if len(sys.argv) > 1 else "build/waypost"
    flags = ["--straight-line", "40", "--iterations", "0", "--threads", "1", "--device", "cpu"]
    print(
        "| Problem | File, MB | CPU seconds | Peak memory, MB | Unassigned |\n" + "|---" * 5 + "|"
    )
    with tempfile.TemporaryDirectory() as folder:
        path, usage = Path(folder, "day.json"), Path(folder, "usage")
        for name, shape in SHAPES.items():
            megabytes = path.write_text(json.dumps(day(**shape))) / 1e6
            command = ["time", "-f%U %S %M", "-o", str(usage), waypost, "solve", str(path), *flags]
            left = json.loads(subprocess.check_output(command))["summary"]["unassigned"]
            user, system, peak = map(float, usage.read_text().split())
            print(
                f"| {name} | {megabytes:.1f} | {user + system:.2f} | {peak / 1024:.0f} | {left} |",
                flush=True,
            )


if __name__ == "__main__":
    main()
