"""Public benchmark sets load, and their published solutions check to their published costs.

Skipped unless WAYPOST_DATA names a folder that holds one folder for each set.
"""

import csv
import json
import os
import re
import unittest
from pathlib import Path

from program import run

DATA = os.environ.get("WAYPOST_DATA")


def published_cost(instance, plan):
    table = instance.with_name("best.csv")
    for row in csv.DictReader(table.read_text().splitlines() if table.exists() else []):
        if row["name"] == instance.stem:
            return float(row["best"])
    return float(re.search(r"Cost:? *([\d.]+)", plan.read_text())[1])


@unittest.skipUnless(DATA, "WAYPOST_DATA is not set")
class Published(unittest.TestCase):
    def check(self, instance):
        plans = [instance.with_suffix(suffix) for suffix in (".sol", ".opt.tour")]
        plan = next(filter(Path.exists, plans), None)
        result = run("check", instance, plan or "-", given={"routes": []})
        if "FIXED_EDGES_SECTION is not supported" in result.stderr:
            self.skipTest(result.stderr)
        self.assertEqual((result.returncode, result.stderr), (0, ""))
        if plan is None:
            return
        cost, published = json.loads(result.stdout)["cost"], published_cost(instance, plan)
        kind = re.search(r"^TYPE\s*:\s*(\w+)|\Z", instance.read_text(), re.MULTILINE)[1]
        if kind in ("MDVRPTW", "SDVRPTW"):
            # These state their cost in thousandths, with each leg rounded.
            self.assertAlmostEqual(1000 * cost / published, 1, delta=3e-6)
        elif kind in ("PCVRPTW", "MTVRPTWR"):
            self.assertEqual(round(10 * cost), published)
        elif kind == "HFVRP":
            # These state their cost in hundreds, or in thousandths with each leg rounded.
            in_thousandths = published > cost
            cost = 1000 * cost if in_thousandths else cost / 100
            self.assertAlmostEqual(cost / published, 1, delta=1e-6)
        else:
            self.assertAlmostEqual(cost, published, delta=0.005)

    def test_every_file(self):
        suffixes = (".vrp", ".txt", ".tsp", ".atsp")
        instances = [path for path in Path(DATA).glob("*/*") if path.suffix in suffixes]
        self.assertTrue(instances)
        for instance in instances:
            with self.subTest(instance=instance):
                self.check(instance)


if __name__ == "__main__":
    unittest.main()
