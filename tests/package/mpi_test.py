"""The command under Open MPI's mpirun, with several ranks on this machine."""

import json
import os
import shutil
import signal
import subprocess
import time
import unittest
from pathlib import Path

from program import PATIENCE, WAYPOST, InFolder, in_a_row, output_of, run, scattered

# The ranks talk through shared memory alone, on however few cores.
LAUNCHER = [os.environ.get("MPIEXEC", "mpirun"), "--oversubscribe", "--allow-run-as-root"]
LAUNCHER += ["--mca", "pml", "ob1", "--mca", "btl", "self,vader", "--bind-to", "none"]
LAUNCHER += ["--mca", "mpi_yield_when_idle", "1", "--mca", "odls_base_sigkill_timeout", "0"]


def ranks(count, *arguments, program=WAYPOST):
    return ["-n", str(count), str(program), *map(str, arguments), "--threads", "1"]


def mpirun(*arguments, **environment):
    options = {"capture_output": True, "text": True, "timeout": PATIENCE}
    env = os.environ | environment
    return subprocess.run([*LAUNCHER, *arguments], stdin=subprocess.DEVNULL, env=env, **options)


def many_routes():
    """Enough for the islands to divide."""
    problem = scattered(200)
    for vehicle in problem["vehicles"]:
        vehicle["capacity"] = [23]
    return problem


class Mpi(InFolder):
    def printed(self, *arguments):
        result = mpirun(*arguments)
        self.assertEqual(result.returncode, 0, result.stderr)
        return json.loads(result.stdout)

    def lose_a_rank(self, arguments, output):
        """Kills one of our own two ranks, once the output has a whole line."""
        quiet = {name: subprocess.DEVNULL for name in ("stdin", "stdout", "stderr")}
        with subprocess.Popen([*LAUNCHER, *ranks(2, *arguments, "-o", output)], **quiet) as job:
            try:
                patience = time.monotonic() + PATIENCE
                while not (output.exists() and "\n" in output.read_text()):
                    self.assertTrue(job.poll() is None and time.monotonic() < patience)
                    time.sleep(0.01)
                children = Path(f"/proc/{job.pid}/task").glob("*/children")
                pids = [int(pid) for path in children for pid in path.read_text().split()]
                os.kill(max(pids), signal.SIGKILL)
                self.assertNotEqual(job.wait(PATIENCE), 0)
            finally:
                job.terminate()

    def test_islands_give_one_repeatable_plan_that_mixes_their_work(self):
        path = self.file("day.json", many_routes())
        flags = ("solve", path, "--iterations", 8000)
        report = self.printed(*ranks(3, *flags))
        self.assertEqual(report["summary"]["moves"], 3 * 8000)
        self.assertIn("3 ranks", report["summary"]["device_note"])
        self.assertTrue(output_of("check", path, self.file("plan.json", report))["feasible"])
        self.assertEqual(self.printed(*ranks(3, *flags))["routes"], report["routes"])
        alone = [output_of(*flags, "--seed", seed)["routes"] for seed in (1, 2, 3)]
        self.assertNotIn(report["routes"], alone)

    def test_ranks_may_have_different_budgets(self):
        for kind in ("mixed", "tsp"):
            path = self.folder / f"{kind}.json"
            run("generate", "--kind", kind, "--size", 60, "-o", path, check=True)
            brief = ranks(1, "solve", path, "--iterations", 0)
            report = self.printed(*brief, ":", *ranks(1, "solve", path, "--time-limit", 0.6))
            self.assertTrue(output_of("check", path, self.file("plan.json", report))["feasible"])

    def test_two_ranks_share_a_gpu(self):
        path = self.file("day.json", many_routes())
        flags = ("solve", path, "--iterations", 8000, "--device")
        if run(*flags, "gpu").returncode != 0:
            self.skipTest("no GPU")
        on_gpu, on_cpu = (self.printed(*ranks(2, *flags, device)) for device in ("gpu", "cpu"))
        self.assertEqual((on_gpu["routes"], on_gpu["summary"]["device"]), (on_cpu["routes"], "gpu"))
        self.assertEqual(output_of(*flags, "gpu:0,0")["routes"], on_cpu["routes"])

    def test_a_batch_is_shared_out_and_stays_in_order(self):
        lines = [json.dumps(in_a_row(1 + index % 5)) for index in range(200)]
        lines[101] = "{"
        path = self.file("many.jsonl", "\n".join(lines))
        result = mpirun(*ranks(3, "batch", path, "-o", self.folder / "plans.jsonl"))
        self.assertEqual(result.returncode, 2)
        plans = list(map(json.loads, (self.folder / "plans.jsonl").read_text().splitlines()))
        costs = [plan.get("summary", {}).get("cost") for plan in plans]
        self.assertEqual(costs, [None if i == 101 else 200 * (1 + i % 5) for i in range(200)])

    def test_a_split_proof_finds_the_optimum(self):
        for kind, size in (("atsp", 11), ("cvrp", 8)):
            path = self.folder / f"{kind}.json"
            run("generate", "--kind", kind, "--size", size, "-o", path, check=True)
            optimum = output_of("exact", path)["summary"]["cost"]
            report = self.printed(*ranks(3, "exact", path, "--method", "permutations"))
            self.assertTrue(report["optimal"])
            self.assertEqual(report["summary"]["cost"], optimum)
        self.assertEqual(self.printed(*ranks(2, "exact", path))["summary"]["cost"], optimum)

    def test_a_split_tree_finds_the_optimum_from_a_poor_first_plan(self):
        for kind, size in (("cvrp", 13), ("mixed", 11), ("dispatch", 8)):
            path = self.folder / f"{kind}.json"
            run("generate", "--kind", kind, "--size", size, "--seed", 2, "-o", path, check=True)
            report = self.printed(*ranks(3, "exact", path, "--method", "branch", "--iterations", 0))
            self.assertIn("3 ranks", report["summary"]["device_note"])
            self.assertEqual((report["optimal"], report.get("lower_bound")), (True, None))
            self.assertEqual(report["summary"]["cost"], output_of("exact", path)["summary"]["cost"])

    def test_a_split_tree_that_is_stopped_gives_a_bound(self):
        path = self.file("day.json", scattered(50))
        report = self.printed(*ranks(2, "exact", path, "--method", "branch", "--time-limit", 1))
        self.assertFalse(report["optimal"])
        self.assertTrue(0 < report["lower_bound"] < report["summary"]["cost"])

    def test_a_lost_rank_leaves_the_best_plan_on_disk(self):
        path, plan = self.file("day.json", many_routes()), self.folder / "plan.json"
        self.lose_a_rank(("solve", path, "--iterations", 3_000_000), plan)
        self.assertTrue(output_of("check", path, plan)["feasible"])
        self.assertEqual(json.loads(plan.read_text())["method"], "unfinished")

    def test_a_lost_rank_leaves_the_finished_lines(self):
        path = self.file("many.jsonl", (json.dumps(scattered(30)) + "\n") * 2000)
        self.lose_a_rank(("batch", path, "--iterations", 1000), self.folder / "plans.jsonl")
        lines = (self.folder / "plans.jsonl").read_text().split("\n")[:-1]
        self.assertEqual({json.loads(line)["code"] for line in lines}, {0})

    def test_a_batch_that_runs_out_of_room_keeps_whole_lines(self):
        path = self.file("many.jsonl", (json.dumps(in_a_row()) + "\n") * 20_000)
        plans = self.folder / "plans.jsonl"
        limited = ("-c", 'ulimit -f 20000 && exec "$0" "$@"', WAYPOST, "batch", path, "-o", plans)
        self.assertIn("cannot be written", mpirun(*ranks(2, *limited, program="sh")).stderr)
        self.assertEqual({json.loads(line)["code"] for line in plans.open()}, {0})

    def test_ranks_with_different_inputs_are_refused_or_work_alone(self):
        one, two = (ranks(1, "solve", self.file(f"{n}.json", in_a_row(n))) for n in (1, 2))
        refused = mpirun(*one, ":", *two)
        self.assertEqual((refused.returncode, refused.stdout), (2, ""))
        self.assertIn("different inputs", refused.stderr)
        self.assertEqual(mpirun(*one, ":", *two, WAYPOST_MPI="0").stdout.count('"summary"'), 2)
        self.assertIn("must be a file", mpirun(*ranks(2, "solve", "-")).stderr)

    def test_the_command_itself_needs_no_mpi(self):
        self.assertNotIn("mpi", subprocess.check_output(["ldd", WAYPOST], text=True))
        copy = shutil.copy(WAYPOST, self.folder)
        result = mpirun(*ranks(2, "solve", self.file("day.json", in_a_row()), program=copy))
        self.assertIn("this build has no MPI", result.stderr)


if __name__ == "__main__":
    unittest.main()
