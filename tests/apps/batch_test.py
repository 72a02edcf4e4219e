"""waypost batch: a problem on each line, and an answer on each line."""

import json
import unittest

from program import InFolder, in_a_row, output_of, run, scattered


def lines_of(*problems):
    return "".join((p if isinstance(p, str) else json.dumps(p)) + "\n" for p in problems)


def answers(result):
    return [json.loads(line) for line in result.stdout.splitlines()]


class Batch(InFolder):
    def test_each_line_gets_the_plan_of_solve(self):
        problems = [scattered(jobs) for jobs in (20, 40, 30)]
        flags = ("--iterations", 500, "--seed", 3)
        result = run("batch", "-", "--threads", 2, *flags, given=lines_of(*problems))
        self.assertEqual(result.returncode, 0, result.stderr)
        alone = [output_of("solve", "-", *flags, given=problem) for problem in problems]
        self.assertEqual([a["routes"] for a in answers(result)], [a["routes"] for a in alone])

    def test_a_bad_line_gets_its_own_error(self):
        late = in_a_row(time_window=[9, 1])
        text = lines_of(in_a_row(2), "", '{"jobs": [', late, in_a_row(3, colour="red"))
        result = run("batch", "-", given=text)
        self.assertEqual(result.returncode, 2)
        self.assertIn("2 of 4 problems failed, the first on line 3", result.stderr)
        first, cut, bad, last = answers(result)
        self.assertEqual((first["summary"]["cost"], last["summary"]["cost"]), (400, 600))
        self.assertEqual((cut["code"], bad["code"]), (2, 2))
        self.assertRegex(bad["error"], r"^line 4: vehicles\[0\]\.time_window")
        self.assertIn("colour", last["warnings"][0])

    def test_a_file_saved_on_windows(self):
        path = self.folder / "problems.jsonl"
        path.write_bytes(("\ufeff" + "\r\n".join([json.dumps(in_a_row())] * 2)).encode())
        self.assertEqual([a["code"] for a in answers(run("batch", path))], [0, 0])

    def test_lines_that_end_in_a_lone_cr(self):
        path = self.folder / "problems.jsonl"
        path.write_bytes(lines_of(in_a_row(), in_a_row(3)).replace("\n", "\r").encode())
        self.assertEqual([a["summary"]["cost"] for a in answers(run("batch", path))], [400, 600])

    def test_one_json_document_gets_one_message(self):
        for content, indent in (([in_a_row()] * 2, None), ([in_a_row()], 1), (in_a_row(), 1)):
            result = run("batch", "-", given=json.dumps(content, indent=indent))
            self.assertEqual((result.returncode, result.stdout), (2, ""))
            self.assertIn("takes JSON Lines", result.stderr)

    def test_exact_refuses_only_what_is_out_of_reach(self):
        text = lines_of(scattered(8), scattered(100), in_a_row(5))
        small, large, row = answers(run("batch", "-", "--exact", given=text))
        self.assertTrue(small["optimal"] and row["optimal"])
        self.assertEqual(large["code"], 2)

    def test_a_time_limit_ends_the_whole_batch(self):
        text = lines_of(*[scattered(30)] * 5)
        result = run("batch", "-", "--time-limit", 0.2, "--iterations", 10**15, given=text)
        self.assertEqual([a["code"] for a in answers(result)], [0] * 5)

    def test_files_are_not_lost(self):
        source = self.file("in.jsonl", lines_of(in_a_row()))
        self.assertEqual(run("batch", source, "-o", source).returncode, 2)
        target = self.file("out.jsonl", "old")
        self.assertEqual(run("batch", self.file("empty", "\n"), "-o", target).returncode, 2)
        self.assertEqual(target.read_text(), "old")
        run("batch", source, "-o", target, check=True)
        self.assertEqual(json.loads(target.read_text())["summary"]["cost"], 400)


if __name__ == "__main__":
    unittest.main()
