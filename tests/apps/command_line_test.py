"""`solve`, `check` and `vroom`, as a user runs them."""

import json
import os
import pty
import resource
import signal
import subprocess
import unittest

from program import CASES, PATIENCE, WAYPOST, InFolder, in_a_row, output_of, plan_of, run, scattered

TOUR = CASES / "lower-row-wrapped-lines.tsp"
FLEET = CASES / "header-order-and-optional-keys.vrp"


class Solve(InFolder):
    def test_reads_standard_input_and_says_what_ran(self):
        output = output_of("solve", "-", "--device", "cpu", given=in_a_row(3))
        self.assertEqual((output["summary"]["cost"], output["summary"]["device"]), (600, "cpu"))
        self.assertLessEqual({"device_note", "moves", "search_seconds"}, output["summary"].keys())
        self.assertLessEqual({"optimal", "method"}, output.keys())

    def test_threads_do_not_change_the_plan(self):
        def routes(threads):
            flags = ["--iterations", 3000, "--seed", 5, "--threads", threads]
            return output_of("solve", "-", *flags, given=scattered(60))["routes"]

        self.assertTrue(routes(1))
        self.assertEqual(routes(1), routes(3))

    def test_a_limit_of_zero_still_gives_a_valid_plan(self):
        path = self.file("in.json", scattered(60))
        plan = output_of("solve", path, "--time-limit", 0)
        self.assertTrue(output_of("check", path, "-", given=plan)["feasible"])

    def test_writes_the_format_of_the_name(self):
        for problem, name, word, cost in (
            (TOUR, "a.tour", "TOUR", 73),
            (FLEET, "é.SOL", "Route", 332),
        ):
            self.assertEqual(run("solve", problem, "-o", self.folder / name).stdout, "")
            self.assertIn(word, (self.folder / name).read_text())
            self.assertEqual(output_of("check", problem, self.folder / name)["cost"], cost)

    def test_infeasible_steps_are_refused_or_repaired(self):
        problem = in_a_row(max_tasks=1, steps=[{"type": "job", "id": k} for k in (1, 2)])
        self.assertEqual(run("solve", "-", given=problem).returncode, 2)
        self.assertEqual(len(output_of("solve", "-", "--repair", given=problem)["unassigned"]), 1)

    def test_bad_flags_and_files_are_named(self):
        for flags, words in [
            ([TOUR, "--time-limit", "nan"], "--time-limit"),
            ([TOUR, "--threads", "-1"], "--threads"),
            ([TOUR, "--device", "tpu"], "--device"),
            ([TOUR, "-o", self.folder / "no/plan.json"], "plan.json: cannot be written"),
            ([self.folder / "absent"], "absent: cannot be read"),
            ([self.folder], "is a folder"),
        ]:
            result = run("solve", *flags)
            self.assertEqual((result.returncode, result.stdout), (2, ""))
            self.assertIn(words, result.stderr)

    def test_a_missing_gpu_is_an_error_that_says_why(self):
        result = run(
            "solve", TOUR, "--device", "gpu", env=os.environ | {"CUDA_VISIBLE_DEVICES": ""}
        )
        self.assertEqual(result.returncode, 1)
        self.assertRegex(result.stderr, "no usable GPU: .+")

    def test_a_signal_prints_the_best_plan(self):
        path = self.file("in.json", scattered(100))
        for number in signal.SIGINT, signal.SIGTERM:
            screen, terminal = pty.openpty()
            command = [WAYPOST, "solve", path, "--time-limit", "1000", "--threads", "1"]
            with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=terminal) as process:
                os.close(terminal)
                self.assertIn(b"cost", os.read(screen, 1000))  # The progress line.
                process.send_signal(number)
                plan = process.communicate(timeout=PATIENCE)[0].decode()
            os.close(screen)
            self.assertEqual(process.returncode, 0)
            self.assertEqual(output_of("check", path, "-", given=plan)["assigned"], 100)


class OutputFiles(InFolder):
    def assert_only(self, path, text):
        self.assertEqual((list(self.folder.iterdir()), path.read_text()), ([path], text))

    def test_bad_input_leaves_the_old_one(self):
        old = self.file("plan.json", "old")
        problem = in_a_row()
        problem["jobs"][1]["time_windows"] = [[5, 4]]
        result = run("solve", "-", "-o", old, given=problem)
        self.assertEqual(result.returncode, 2)
        self.assertIn("jobs[1].time_windows[0]: ends before it starts", result.stderr)
        self.assert_only(old, "old")

    def test_a_failed_write_leaves_the_old_one(self):
        def limit_size():
            resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100))

        old = self.file("plan.json", "old")
        result = run("solve", TOUR, "-o", old, preexec_fn=limit_size)
        self.assertEqual(result.returncode, 1)
        self.assertIn("cannot be written", result.stderr)
        self.assert_only(old, "old")

    def test_the_input_is_never_replaced(self):
        path = self.file("in.json", in_a_row())
        self.assertEqual(run("solve", path, "-o", path).returncode, 2)
        self.assert_only(path, json.dumps(in_a_row()))

    def test_a_link_and_the_mode_are_kept(self):
        target, link = self.file("plan.json", "old"), self.folder / "link.json"
        target.chmod(0o600)
        link.symlink_to(target.name)
        run("solve", TOUR, "-o", link, check=True)
        self.assertEqual(json.loads(target.read_text())["code"], 0)
        self.assertEqual((link.is_symlink(), target.stat().st_mode & 0o777), (True, 0o600))

    def test_a_closed_pipe_is_an_error(self):
        reader, writer = os.pipe()
        os.close(reader)
        result = subprocess.run(
            [WAYPOST, "solve", TOUR], stdout=writer, stderr=subprocess.PIPE, check=False
        )
        os.close(writer)
        self.assertEqual(result.returncode, 1)
        self.assertIn(b"standard output: cannot be written", result.stderr)


class Check(InFolder):
    def check(self, problem, plan, *flags):
        return run("check", self.file("in.json", problem), "-", *flags, given=plan)

    def test_recomputes_the_cost(self):
        verdict = json.loads(
            self.check(in_a_row(3), plan_of([2, 1, 3], summary={"cost": 1})).stdout
        )
        self.assertEqual([verdict[k] for k in ("feasible", "cost", "stated_cost")], [True, 800, 1])

    def test_lists_violations_and_writes_no_plan(self):
        result = self.check(in_a_row(max_tasks=1), plan_of([1, 2]), "-o", self.folder / "plan.json")
        self.assertEqual(result.returncode, 1)
        self.assertEqual(
            [v["cause"] for v in json.loads(result.stdout)["violations"]], ["max_tasks"]
        )
        self.assertFalse((self.folder / "plan.json").exists())

    def test_notices_a_lost_task(self):
        result = self.check(in_a_row(), plan_of([1], unassigned=[]))
        self.assertEqual(result.returncode, 1)
        self.assertIn("job 2: is on no route, and not listed as unassigned", result.stdout)

    def test_refuses_a_plan_of_another_problem(self):
        for plan, words in (
            (plan_of([9]), "no job 9"),
            (plan_of([1], [2]), "no vehicle 2"),
            ("{", "JSON"),
        ):
            result = self.check(in_a_row(), plan)
            self.assertEqual(result.returncode, 2)
            self.assertIn(words, result.stderr)


class Vroom(InFolder):
    def test_takes_a_file_a_string_or_standard_input(self):
        path = self.file("in.json", in_a_row())
        flags = ["-t", 2, "-x", 9, "-l", 0.5, "-r", "osrm"]
        for source in ["-i", path], [path.read_text()], []:
            output = output_of("vroom", *flags, *source, given=in_a_row() if not source else None)
            self.assertEqual(output["summary"]["cost"], 400)

    def test_answers_to_the_name_vroom(self):
        (self.folder / "vroom").symlink_to(WAYPOST)
        command = [self.folder / "vroom", "-i", self.file("in.json", in_a_row()), "-o", "out.json"]
        subprocess.run(command, cwd=self.folder, check=True)
        self.assertEqual(json.loads((self.folder / "out.json").read_text())["code"], 0)
        self.assertRegex(run("vroom", "-v").stdout, r"^vroom 1\.\d+")

    def test_errors_go_to_both_outputs(self):
        for arguments in (
            ["{"],
            ["-i", "absent"],
            ["-r", "mule", "{}"],
            ["-t", "many"],
            ["-i", TOUR],
        ):
            result = run("vroom", *arguments)
            self.assertEqual((result.returncode, json.loads(result.stdout)["code"]), (2, 2))
            self.assertIn("[Error] ", result.stderr)

    def test_nothing_assigned_is_a_success(self):
        output = output_of("vroom", given=in_a_row(time_window=[0, 1]))
        self.assertEqual((output["code"], output["summary"]["unassigned"]), (0, 2))

    def test_a_higher_level_searches_longer(self):
        low, high = (output_of("vroom", "-x", x, "-t", 1, given=scattered(40)) for x in (0, 3))
        self.assertLess(low["summary"]["moves"], high["summary"]["moves"])

    def test_its_own_plan_is_accepted_as_steps(self):
        problem = scattered(40)
        first = output_of("vroom", "-x", 1, "-t", 1, given=problem)
        for route in first["routes"]:
            problem["vehicles"][route["vehicle"]]["steps"] = [
                {key: step[key] for key in step.keys() & {"type", "id"}} for step in route["steps"]
            ]
        second = output_of("vroom", "-l", 0, given=problem)
        self.assertEqual(second["unassigned"], [])
        self.assertLessEqual(second["summary"]["cost"], first["summary"]["cost"])


if __name__ == "__main__":
    unittest.main()
