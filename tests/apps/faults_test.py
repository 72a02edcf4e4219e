"""Full disks, closed pipes and signals, for every command that writes."""

import json
import os
import resource
import signal
import subprocess
import unittest

from program import PATIENCE, WAYPOST, InFolder, in_a_row, run, scattered
from served import eventually


class Writing(InFolder):
    def commands(self):
        """Each with the name of a file that it can write."""
        day, plan = self.file("day.json", in_a_row(3)), self.folder / "plan.json"
        text = self.folder / "day.vrp"
        run("solve", day, "-o", plan, check=True)
        run("generate", "--size", 9, "-o", text, check=True)
        return [
            (("solve", day), "out.json"),
            (("solve", text), "out.sol"),
            (("exact", day), "out.json"),
            (("batch", day), "out.jsonl"),
            (("check", day, plan), "out.json"),
            (("plot", day, plan), "out.html"),
            (("generate",), "out.vrp"),
            (("convert", text), "out.json"),
            (("vroom", "-i", day), "out.json"),
        ]

    def test_a_file_that_cannot_grow_leaves_the_old_one(self):
        def limit_size():
            resource.setrlimit(resource.RLIMIT_FSIZE, (10, 10))

        for command, name in self.commands():
            with self.subTest(command[0]):
                old = self.file(name, "old")
                before = set(self.folder.iterdir())
                result = run(*command, "-o", old, preexec_fn=limit_size)
                self.assertEqual((result.returncode, old.read_text()), (1, "old"))
                self.assertIn("cannot be written", result.stderr)
                self.assertEqual(set(self.folder.iterdir()), before)

    def test_a_full_disk_or_a_closed_pipe_is_an_error(self):
        reader, closed = os.pipe()
        os.close(reader)
        full = os.open("/dev/full", os.O_WRONLY)
        for command, _ in self.commands():
            for output, cause in (full, b"No space left"), (closed, b"Broken pipe"):
                with self.subTest(command[0], cause=cause):
                    line = [WAYPOST, *map(str, command)]
                    result = subprocess.run(line, stdout=output, stderr=subprocess.PIPE)
                    self.assertEqual(result.returncode, 1)
                    self.assertIn(b"standard output: cannot be written: " + cause, result.stderr)
        os.close(closed)
        os.close(full)


class Signals(InFolder):
    def interrupt(self, command, number):
        """The exit status and the output file, of an endless run that is well under way."""
        source, output = self.file("day.json", scattered(100)), self.file("out.json", "old")
        flags = ["--time-limit", "1000", "--threads", "1", "--device", "cpu", "-o", output]
        with subprocess.Popen([WAYPOST, command, source, *flags]) as process:
            try:
                with open(f"/proc/{process.pid}/stat", "rb", buffering=0) as stat:
                    eventually(lambda: int(os.pread(stat.fileno(), 999, 0).split()[13]) > 30)
                process.send_signal(number)
                return process.wait(PATIENCE), output.read_text()
            finally:
                process.kill()

    def test_sigterm_writes_the_best_plan(self):
        for command in "solve", "batch":
            status, text = self.interrupt(command, signal.SIGTERM)
            self.assertEqual((status, json.loads(text)["unassigned"]), (0, []))

    def test_sigkill_leaves_the_old_file(self):
        for command in "solve", "batch":
            self.assertEqual(self.interrupt(command, signal.SIGKILL), (-signal.SIGKILL, "old"))


if __name__ == "__main__":
    unittest.main()
