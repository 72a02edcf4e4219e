"""The examples of docs/dispatch.md, and what the output and the pictures say of their rules."""

import csv
import json
import re
import unittest
from pathlib import Path

from program import InFolder, output_of, plan_of, run

PAGE = (Path(__file__).parents[2] / "docs/dispatch.md").read_text(encoding="utf-8")
MATRIX = json.loads(re.search(r"```json\n(.*?)```", PAGE, re.DOTALL)[1])
EXAMPLES = [
    (json.loads(problem) | MATRIX, plan)
    for problem, plan in re.findall(r"```json\n([^`]*)```\n```text\n([^`]*)```", PAGE)
]


def example_with(key):
    return next(problem for problem, _ in EXAMPLES if f'"{key}"' in json.dumps(problem))


def as_in_the_page(answer):
    lines = [
        f"vehicle {route['vehicle']}: "
        + ", ".join(f"{step['type']} {step['id']}" for step in route["steps"][1:-1])
        for route in answer["routes"]
    ]
    return "\n".join([*lines, f"cost {answer['summary']['cost']}", ""])


def from_the_page(text):
    def steps(line):
        return [{"type": kind, "id": int(id_)} for kind, id_ in re.findall(r"(\w+) (\d+)", line)]

    routes = re.findall(r"vehicle (\d+): (.*)", text)
    return {"routes": [{"vehicle": int(id_), "steps": steps(line)} for id_, line in routes]}


class Examples(InFolder):
    def test_each_is_solved_as_stated(self):
        self.assertEqual(len(EXAMPLES), PAGE.count("**Example.**"))
        for problem, plan in EXAMPLES:
            with self.subTest(plan=plan):
                self.assertEqual(as_in_the_page(output_of("solve", "-", given=problem)), plan)

    def test_each_stated_plan_has_its_stated_cost(self):
        for problem, plan in EXAMPLES:
            with self.subTest(plan=plan):
                path = self.file("day.json", problem)
                answer = output_of("check", path, "-", "-o", "-", given=from_the_page(plan))
                self.assertEqual(as_in_the_page(answer), plan)


class Output(InFolder):
    def timed(self, key, plan):
        path = self.file("day.json", example_with(key))
        return output_of("check", path, "-", "-o", "-", given=plan)

    def test_a_rest_lateness_and_overtime(self):
        answer = self.timed("after_driving", plan_of([1]))
        _, rest, job, _ = answer["routes"][0]["steps"]
        self.assertEqual((rest["arrival"], rest["service"], job["lateness"]), (1200, 300, 600))
        figures = {"lateness": 600, "span": 2100, "overtime": 300, "time_cost": 1500}
        self.assertLessEqual(figures.items(), answer["summary"].items())
        self.assertNotIn("reloads", answer["summary"])

    def test_a_reload_waits_for_its_release(self):
        answer = self.timed("reloads", from_the_page("vehicle 1: job 1, reload 1, job 2"))
        reload = answer["routes"][0]["steps"][2]
        self.assertEqual((reload["arrival"] + reload["waiting_time"], reload["load"]), (3000, [1]))
        self.assertEqual(answer["summary"]["reloads"], 1)

    def test_costs_beside_the_routes(self):
        self.assertEqual(self.timed("prize", plan_of([4]))["summary"]["lost_prizes"], 1400)
        self.assertEqual(self.timed("balance", plan_of([1, 2]))["summary"]["balance_cost"], 4800)
        moved = self.timed("per_moved_task", plan_of([], [1]))["summary"]
        self.assertEqual((moved["moved"], moved["move_cost"], moved["cost"]), (1, 900, 1500))

    def test_check_names_the_broken_rule(self):
        for key, route, cause in (
            ("locked_prefix", "job 2, job 1", "lock"),
            ("max_span", "job 2, job 3", "max_span"),
            ("one_of", "job 3, job 4", "relation"),
            ("in_order", "job 1, job 2", "relation"),
            ("different_routes", "job 1, job 3", "relation"),
            ("max_ride_time", "pickup 1, job 2, delivery 1", "max_ride_time"),
        ):
            with self.subTest(key=key):
                path = self.file("day.json", example_with(key))
                result = run("check", path, "-", given=from_the_page(f"vehicle 1: {route}"))
                causes = [each["cause"] for each in json.loads(result.stdout)["violations"]]
                self.assertEqual(causes, [cause])

    def test_every_output_gives_the_reason(self):
        problem = example_with("prize")
        answer = output_of("solve", "-", given=problem)
        reasons = {task["id"]: task["reason"] for task in answer["unassigned"]}
        self.assertEqual((reasons[2]["code"], reasons[4]["code"]), ("prize", "alternative"))
        self.assertEqual(reasons[2]["changes"][0]["from"], 400)
        batch = output_of("solve", self.file("days.jsonl", problem))
        self.assertEqual(batch["unassigned"], answer["unassigned"])
        path = self.file("day.json", problem)
        for kind in ("html", "svg", "geojson", "csv"):
            picture = run("plot", path, "-", f"--format={kind}", given=answer).stdout
            self.assertIn(reasons[2]["text"][:30], picture)

    def test_the_table_has_lateness_and_locks(self):
        for key, plan, column, cells in (
            ("per_late_hour", plan_of([1]), "lateness", ["0", "0", "600", "0"]),
            ("locked_prefix", plan_of([1, 2]), "locked", ["no", "yes", "no", "no"]),
        ):
            path = self.file("day.json", example_with(key))
            table = run("plot", path, "-", "--format=csv", given=plan).stdout
            self.assertEqual([row[column] for row in csv.DictReader(table.splitlines())], cells)


if __name__ == "__main__":
    unittest.main()
