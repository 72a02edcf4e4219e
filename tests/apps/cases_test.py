"""Inputs of the kinds that other solvers get wrong, and outputs that VROOM gave."""

import json
import unittest

from program import CASES, InFolder, output_of, run

OUR_KEYS = {"device", "device_note", "moves", "search_seconds", "optimal", "method", "lower_bound"}
RECORDED = json.loads((CASES / "vroom-behaviour.json").read_text())

# Where we differ from VROOM on purpose: our code, then our cost and number of unassigned tasks,
# or a part of our message.
DIFFERENT = {
    "chain_only_feasible": (0, 30, 0),
    "float_integer": (0, 200, 0),
    "index_wraps": (2, "location_index"),
    "max_distance_without_distances": (2, "max_distance needs a distances matrix"),
    "null_value": (0, 200, 0),
    "reported_cost_wraps": (0, 6_000_000_400, 0),
    "shipment_priority_twice": (0, 400, 1),
    "touching_windows": (0, 200, 0),
}


def comparable(output):
    def strip(part):
        return {k: v for k, v in part.items() if k not in OUR_KEYS | {"computing_times", "reason"}}

    unassigned = sorted(
        map(strip, output["unassigned"]), key=lambda task: (task["type"], task["id"])
    )
    return strip(output) | {"summary": strip(output["summary"]), "unassigned": unassigned}


class HardCases(InFolder):
    def test_each_gives_its_expected_answer(self):
        for name, case in json.loads((CASES / "expected.json").read_text()).items():
            with self.subTest(name):
                self.expect(CASES / name, case["expected"])

    def expect(self, path, expected):
        limit = ["--time-limit", 1] if "max_wall_seconds" in expected else []
        result = run("solve", path, *limit)
        self.assertEqual(result.returncode, expected["code"], result.stderr)
        if "error_about" in expected:
            self.assertIn(expected["error_about"], result.stderr)
            return
        output = json.loads(result.stdout)
        for key in expected.keys() & {"cost", "priority", "routes"}:
            self.assertEqual(output["summary"][key], expected[key], key)
        unassigned = [f"{task['type']}:{task['id']}" for task in output["unassigned"]]
        self.assertCountEqual(unassigned, expected["unassigned"])
        verdict = output_of("check", path, "-", given=result.stdout)
        self.assertEqual(verdict["cost"], expected["cost"])


class RecordedFromVroom(InFolder):
    maxDiff = None

    def alike(self):
        return [(name, case) for name, case in RECORDED.items() if name not in DIFFERENT]

    def test_its_routes_print_the_same_fields(self):
        for name, case in self.alike():
            if case["output"]["code"] != 0:
                continue
            with self.subTest(name):
                path = self.file("input.json", case["input"])
                command = (
                    ["vroom", "-c", "-i", path] if case["flags"] else ["check", path, "-", "-o-"]
                )
                ours = output_of(*command, given=case["output"])
                self.assertEqual(comparable(ours), comparable(case["output"]))

    def test_we_give_its_code_and_its_summary(self):
        for name, case in self.alike():
            with self.subTest(name):
                result = run("vroom", *case["flags"], given=case["input"])
                ours, theirs = json.loads(result.stdout), case["output"]
                self.assertEqual((result.returncode, ours["code"]), (theirs["code"],) * 2)
                for key in ["cost", "unassigned", "priority"] if theirs["code"] == 0 else []:
                    self.assertEqual(ours["summary"][key], theirs["summary"][key], key)

    def test_we_differ_where_it_is_wrong(self):
        for name, (code, *expected) in DIFFERENT.items():
            with self.subTest(name):
                ours = json.loads(run("vroom", given=RECORDED[name]["input"]).stdout)
                self.assertEqual(ours["code"], code)
                if code == 0:
                    self.assertEqual([ours["summary"]["cost"], len(ours["unassigned"])], expected)
                else:
                    self.assertIn(expected[0], ours["error"])


if __name__ == "__main__":
    unittest.main()
