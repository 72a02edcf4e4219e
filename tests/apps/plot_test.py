"""`waypost plot` and `solve --plot`: what is in each kind of file."""

import csv
import itertools
import json
import math
import random
import unittest
from xml.etree import ElementTree

from pictures import AWKWARD, BIG_ID, Plotting, data_of, day
from program import in_a_row, output_of, plan_of, run, scattered


class Formats(Plotting):
    def test_csv_has_a_row_for_each_stop_and_no_formula(self):
        with self.plot("a.csv").open(encoding="utf-8-sig", newline="") as file:
            rows = list(csv.DictReader(file, strict=True))
        keys = "type", "id", "assigned", "lon", "arrival", "waiting_time", "departure", "load_0"
        self.assertEqual(
            [",".join(row[key] for key in keys) for row in rows],
            [
                "start,,yes,2,500,0,500,3",
                "job,1,yes,2.125,600,0,620,2",
                "break,7,yes,,650,0,680,2",
                "job,2,yes,2.25,750,50,820,0",
                "end,,yes,2,1020,0,1020,0",
                f"job,{BIG_ID},no,2.375,,,,",
            ],
        )
        self.assertEqual({rows[1]["description"], rows[1]["vehicle_description"]}, {"'" + AWKWARD})

    def test_geojson_has_the_line_and_the_stops(self):
        line, *stops = json.loads(self.plot("a.geojson").read_text())["features"]
        corners = [[2, 48], [2.125, 48.125], [2.25, 48], [2, 48]]
        self.assertEqual(line["geometry"], {"type": "LineString", "coordinates": corners})
        places = [stop["geometry"] and stop["geometry"]["coordinates"] for stop in stops]
        self.assertEqual(places, [*corners[:2], None, *corners[2:], [2.375, 48.125]])
        left_out = {"id": BIG_ID, "type": "job", "description": AWKWARD, "unassigned": True}
        self.assertIn("skill", stops[-1]["properties"].pop("reason"))
        why = {"reason_code": "skills", "proven": True}
        self.assertEqual(stops[-1]["properties"], left_out | why)

    def test_geometry_gives_the_line(self):
        problem = {
            "vehicles": [{"id": 1, "start": [2.000004, 48]}],
            "jobs": [{"id": 1, "location": [2.5, 48]}],
        }
        flags = "--straight-line", 50, "--geometry", "--format", "geojson"
        layer = output_of("plot", self.file("in.json", problem), "-", *flags, given=plan_of([1]))
        # A polyline has five decimals.
        self.assertEqual(layer["features"][0]["geometry"]["coordinates"], [[2, 48], [2.5, 48]])

    def test_svg_is_well_formed_with_north_up(self):
        problem = day()
        problem["jobs"][1]["description"] = "\0\x1b\uffff]]>"
        drawing = ElementTree.parse(self.plot("a.SVG", problem))
        first, second, left_out = drawing.findall(".//{*}circle")
        name, reason = left_out.find("{*}title").text.rsplit("\n", 1)
        self.assertEqual(name, f"job {BIG_ID}: {AWKWARD}")
        self.assertIn("skill", reason)
        self.assertLess(float(first.get("cy")), float(second.get("cy")))
        self.assertLess(float(first.get("cx")), float(second.get("cx")))

    def test_a_route_over_the_date_line_stays_short(self):
        problem = day()
        problem["vehicles"][0] |= {"start": [179.9, 0], "end": [179.9, 0]}
        for job in problem["jobs"]:
            job["location"] = [-179.9, 0]
        start, job = data_of(self.plot("a.html", problem))["routes"][0]["steps"][:2]
        self.assertAlmostEqual(job["at"][0] - start["at"][0], 0.2, 4)

    def test_a_plan_that_breaks_rules_is_drawn_with_them(self):
        data = data_of(self.plot("a.html", route=(1, 2, BIG_ID)))
        self.assertIn("lacks skill 1", self.result.stderr)
        self.assertIn("lacks skill 1", data["warnings"][0])
        self.assertEqual(data["routes"][0]["steps"][3]["violations"], ["skills"])

    def test_solve_writes_the_plan_and_its_convergence(self):
        page = self.folder / "page"
        plan = output_of("solve", "-", "--iterations", 3000, "--plot", page, given=scattered(50))
        costs = [point["cost"] for point in data_of(page)["history"]]
        self.assertGreater(costs[0], costs[-1])
        self.assertEqual((costs, costs[-1]), (sorted(costs, reverse=True), plan["summary"]["cost"]))

    def test_a_picture_replaces_no_other_file_of_the_command(self):
        source, plan = self.file("in.html", day()), self.file("plan.html", plan_of([1]))
        for arguments in [
            ["plot", source, plan, "-o", plan],
            ["plot", source, plan, "-o", "new.json"],
            ["solve", source, "--plot", source],
            ["solve", source, "--plot", "new.html", "-o", "./new.html"],
        ]:
            self.assertEqual(run(*arguments, cwd=self.folder).returncode, 2)
        self.assertCountEqual(self.folder.iterdir(), [source, plan])
        self.assertTrue(run("plot", source, plan, "--format", "svg").stdout.startswith("<svg"))


class MatrixOnly(Plotting):
    def lay_out(self, matrix):
        """The point of each place but the depot."""
        problem = in_a_row(len(matrix) - 1) | {"matrices": {"car": {"durations": matrix}}}
        layer = json.loads(self.plot("a.geojson", problem, route=()).read_text())
        self.assertEqual(layer["space"], "scaled")
        return [feature["geometry"]["coordinates"] for feature in layer["features"]]

    def worst_error(self, closed_share, closed):
        rng = random.Random(1)
        points = [(rng.uniform(0, 10_000), rng.uniform(0, 10_000)) for _ in range(120)]
        matrix = [[round(math.dist(a, b)) for b in points] for a in points]
        for a, b in itertools.combinations(range(len(points)), 2):
            if rng.random() < closed_share:
                matrix[a][b] = matrix[b][a] = closed
        pairs = itertools.combinations(zip(points[1:], self.lay_out(matrix), strict=True), 2)
        return max(abs(math.dist(a, b) - math.dist(x, y)) for (a, x), (b, y) in pairs)

    def test_points_in_a_plane_are_recovered(self):
        self.assertLess(self.worst_error(0, None), 5)

    def test_closed_roads_do_not_wreck_it(self):
        for closed in None, 4_000_000_000:
            self.assertLess(self.worst_error(0.1, closed), 300)

    def test_degenerate_matrices_give_finite_points(self):
        for matrix in [[0, 5], [9, 0]], [[0] * 3] * 3, [[None] * 3] * 3:
            self.assertTrue(all(math.isfinite(x + y) for x, y in self.lay_out(matrix)))


if __name__ == "__main__":
    unittest.main()
