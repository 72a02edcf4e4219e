"""Shared launches and lists of GPUs. One card, named twice, stands in for two."""

import json
import unittest

from program import InFolder, in_a_row, output_of, run, scattered

HAS_GPU = run("solve", "-", "--device", "gpu", given=in_a_row()).returncode == 0


def generated(kind, size, seed):
    return output_of("generate", "--kind", kind, "--size", size, "--seed", seed, "--format", "json")


def answers(problems, *flags):
    result = run("batch", "-", *flags, given="".join(json.dumps(p) + "\n" for p in problems))
    return [json.loads(line) for line in result.stdout.splitlines()]


class Lists(unittest.TestCase):
    def test_a_bad_list_is_refused(self):
        for text in ("gpu:", "gpu:0,", "gpu:-1", "gpu:0;1", "gpu:x", "cpu:0", "gpu:99999999999"):
            result = run("solve", "-", "--device", text, given=in_a_row())
            self.assertEqual(result.returncode, 2, text)
            self.assertIn("a list such as gpu:0,1", result.stderr)

    def test_a_missing_gpu_is_named_whatever_the_command(self):
        for command in ("solve", "exact", "batch"):
            result = run(command, "-", "--device", "GPU:0, 999", given=in_a_row())
            self.assertEqual((result.returncode, result.stdout), (1, ""))
            self.assertIn("no usable GPU 999" if HAS_GPU else "no usable GPU", result.stderr)


@unittest.skipUnless(HAS_GPU, "no GPU")
class OnGpus(InFolder):
    def test_shared_launches_give_the_plans_of_the_cpu(self):
        kinds = ("cvrp", "vrptw", "pdptw", "fleet", "mixed", "mixed", "tsp")
        problems = [generated(kinds[k % 7], 20 + k, k) for k in range(70)] + [{}]
        flags = ("--iterations", 12_000, "--device")
        expected = [answer.get("routes") for answer in answers(problems, *flags, "cpu")]
        for device in ("gpu", "gpu:0,0"):
            found = answers(problems, *flags, device)
            self.assertEqual([k for k in range(71) if found[k].get("routes") != expected[k]], [])
            notes = [answer["summary"]["device_note"] for answer in found[:70]]
            self.assertGreater(sum("shared launches" in note for note in notes), 45, notes)

    def test_a_time_limit_is_shared_out(self):
        found = answers([scattered(40)] * 64, "--time-limit", 2, "--device", "gpu")
        self.assertEqual({len(answer["unassigned"]) for answer in found}, {0})

    def test_proofs_are_shared_out(self):
        problems = [generated("cvrp", 5 + k % 4, k) for k in range(9)] + [scattered(15)]
        found = [answers(problems, "--exact", "--device", d) for d in ("cpu", "gpu:0,0")]
        self.assertEqual(*([answer["summary"]["cost"] for answer in each] for each in found))

    def test_each_gpu_is_an_island(self):
        path = self.file("day.json", scattered(120))
        report = output_of("solve", path, "--iterations", 8000, "--device", "gpu:0,0")
        self.assertEqual((report["summary"]["moves"], report["summary"]["device"]), (16_000, "gpu"))
        self.assertTrue(output_of("check", path, self.file("plan.json", report))["feasible"])

    def test_proofs_are_divided(self):
        for method, problem in (
            ("permutations", generated("atsp", 12, 1)),
            ("permutations", generated("cvrp", 8, 1)),
            ("branch", generated("cvrp", 14, 1)),
        ):
            flags = ("--method", method, "--iterations", 0, "--device", "gpu:0,0")
            report = output_of("exact", "-", *flags, given=problem)
            self.assertTrue(report["optimal"])
            optimum = output_of("exact", "-", "--device", "cpu", given=problem)["summary"]["cost"]
            self.assertEqual(report["summary"]["cost"], optimum)


if __name__ == "__main__":
    unittest.main()
