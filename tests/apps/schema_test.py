"""docs/input.schema.json agrees with the reader."""

import copy
import importlib.util
import json
import unittest
from pathlib import Path

from program import output_of, run

ROOT = Path(__file__).parents[2]
SCHEMA = json.loads((ROOT / "docs/input.schema.json").read_text())
EVERYTHING = json.loads((ROOT / "tests/fuzz/seeds/json/everything.json").read_text())
DISPATCH = json.loads((ROOT / "tests/fuzz/seeds/json/dispatch.json").read_text())


def objects_of(problem):
    """One object of each kind, by the name of its definition."""
    vehicle, shipment = problem["vehicles"][0], problem["shipments"][0]
    return {
        "vehicle": vehicle,
        "costs": vehicle["costs"],
        "break": vehicle["breaks"][0],
        "step": vehicle["steps"][1],
        "job": problem["jobs"][0],
        "shipment": shipment,
        "shipment_step": shipment["pickup"],
        "profile": problem["matrices"]["car"],
    }


def dispatch_objects_of(problem):
    return {
        "reload": problem["vehicles"][0]["reloads"][0],
        "relation": problem["relations"][0],
        "balance": problem["balance"],
    }


@unittest.skipUnless(importlib.util.find_spec("jsonschema"), "needs jsonschema")
class Schema(unittest.TestCase):
    def setUp(self):
        from jsonschema import Draft202012Validator

        Draft202012Validator.check_schema(SCHEMA)
        self.validator = Draft202012Validator(SCHEMA)

    def test_valid_problems_pass(self):
        self.validator.validate(EVERYTHING)
        self.validator.validate(DISPATCH)
        self.validator.validate(
            json.loads((ROOT / "instances/examples/deliveries.json").read_bytes())
        )
        for seed in range(20):
            flags = "--kind=dispatch", "--size=6", "--closed-roads", f"--seed={seed}"
            self.validator.validate(output_of("generate", *flags))

    def test_both_refuse_a_wrong_value_for_every_key(self):
        self.refuse_each(EVERYTHING, objects_of)
        self.refuse_each(DISPATCH, dispatch_objects_of)

    def refuse_each(self, sample, objects):
        for name in objects(sample):
            for key in SCHEMA["$defs"][name]["properties"]:
                with self.subTest(name=name, key=key):
                    problem = copy.deepcopy(sample)
                    objects(problem)[name][key] = -1
                    if (name, key) == ("job", "amount"):
                        del problem["jobs"][0]["delivery"], problem["jobs"][0]["pickup"]
                    self.assertFalse(self.validator.is_valid(problem))
                    result = run("convert", "-", given=problem)
                    self.assertEqual(result.returncode, 2)
                    self.assertIn(f".{key}: ", result.stderr.splitlines()[-1])


if __name__ == "__main__":
    unittest.main()
