"""Queues, cancellation, the asynchronous form and shutting down."""

import json
import signal
import unittest

from program import PATIENCE, in_a_row, scattered
from served import ENDLESS, Served, events, eventually, received


class Asynchronous(Served):
    def test_submit_poll_and_delete(self):
        self.serve()
        path = self.submit(in_a_row(3))
        done = self.await_status(path, "done")
        self.assertEqual((done["progress"], done["result"]["summary"]["cost"]), (1, 600))
        self.assertEqual(
            list(events(self.begin("GET", path + "/stream").getresponse())), [("end", done)]
        )
        self.assertEqual(self.ask("POST", path + "/cancel").json, done)
        self.assertEqual(self.ask("DELETE", path).status, 204)
        self.assert_refused(self.ask("GET", path), 404, 2)

    def test_streams_plans_and_keeps_the_best_when_cancelled(self):
        self.serve()
        path = self.submit(ENDLESS)
        stream = events(self.begin("GET", path + "/stream").getresponse())
        name, first = next(stream)
        self.assertEqual((name, first["status"], first["result"]["code"]), ("plan", "running", 0))
        cancelled = self.ask("POST", path + "/cancel").json
        self.assertEqual(
            (cancelled["status"], cancelled["result"]["unassigned"]), ("cancelled", [])
        )
        self.assertEqual(list(stream)[-1], ("end", cancelled))
        self.assertLessEqual(*(each["result"]["summary"]["cost"] for each in (cancelled, first)))

    def test_a_result_expires(self):
        self.serve("--keep", 0)
        path = self.submit(in_a_row())
        self.assertTrue(eventually(lambda: self.ask("GET", path).status == 404))

    def test_kept_results_count_against_the_memory_limit(self):
        self.serve("--max-body", 1000, "--max-held", 1000)
        path = self.submit(in_a_row(3))
        self.await_status(path, "done")
        self.assert_refused(self.ask("POST", "/solves", in_a_row()), 429, 4)
        self.assertEqual(self.ask("POST", "/", in_a_row()).status, 200)
        self.ask("DELETE", path)
        self.submit(in_a_row())


class Queues(Served):
    def occupy(self, *flags):
        self.serve("--workers", 1, *flags)
        path = self.submit(ENDLESS)
        self.await_status(path, "running")
        return path

    def test_a_request_that_is_left_while_being_read_takes_no_place(self):
        self.occupy("--max-queue", 1)
        leaver = self.begin("POST", "/", ENDLESS | {"padding": [0] * 200_000})
        for _ in range(3):  # Reading it has probably begun by then.
            self.ask("GET", "/health")
        leaver.close()
        self.assert_refused(self.ask("POST", "/", {"padding": [0] * 400_000}), 400, 2)
        eventually(lambda: self.ask("POST", "/solves", ENDLESS).status == 202)

    def test_shorter_requests_pass_a_full_lane(self):
        self.occupy("--max-queue", 1)
        waiting = self.submit(ENDLESS)
        refused = self.ask("POST", "/", ENDLESS)
        self.assert_refused(refused, 429, 4)
        self.assertEqual(refused.headers["Retry-After"], "1")
        for problem in in_a_row(), scattered(40) | {"options": {"x": 0}}:
            self.assertEqual(self.ask("POST", "/", problem).status, 200)
        self.assertEqual(self.ask("GET", waiting).json["status"], "queued")
        self.assertEqual(self.ask("POST", waiting + "/cancel").json["status"], "cancelled")
        self.submit(ENDLESS)

    def test_clients_take_turns_and_each_ones_shortest_goes_first(self):
        running = self.occupy()
        long = self.submit(ENDLESS)
        short = self.submit(ENDLESS | {"options": {"time_limit": 200, "t": 1}})
        other = self.submit(ENDLESS, connection=self.connect(source="127.0.0.2"))
        for path in short, other, long:
            self.ask("DELETE", running)
            running = path
            self.assertEqual(self.await_status(path, "running")["status"], "running")

    def test_a_client_that_leaves_frees_its_worker(self):
        self.serve("--workers", 1)
        leaver = self.begin("POST", "/", ENDLESS)

        def held_up():
            path = self.submit(ENDLESS | {"options": {"iterations": 1}})
            self.ask("GET", "/health")
            return self.ask("GET", path).json["status"] == "queued" and path

        path = eventually(held_up)
        leaver.close()
        self.assertEqual(self.await_status(path, "done")["result"]["code"], 0)

    def test_too_many_connections(self):
        self.serve("--max-connections", 1)
        first = self.connect()
        self.ask("GET", "/health", None, first)
        self.assert_refused(self.ask("GET", "/health"), 429, 4, "connections")
        self.assertEqual(self.ask("GET", "/health", None, first).status, 200)


class Draining(Served):
    def terminate(self):
        self.process.send_signal(signal.SIGTERM)
        eventually(lambda: self.ask("GET", "/health").status == 503)

    def test_an_idle_server_just_ends(self):
        self.serve("--drain", 1000)
        self.ask("GET", "/health")
        self.process.send_signal(signal.SIGTERM)
        self.assertEqual(self.process.wait(PATIENCE), 0)

    def test_a_request_under_way_is_answered(self):
        self.serve("--drain", 1000)
        body = json.dumps(in_a_row()).encode()
        connection = self.begin("POST", "/", Content_Length=len(body), Expect="100-continue")
        self.assertIn(b"100 Continue", connection.sock.recv(100))
        self.terminate()
        self.assert_refused(self.ask("POST", "/", body), 503, 4, "shutting down")
        connection.send(body)
        self.assertEqual(received(connection.getresponse()).json["summary"]["cost"], 400)
        self.assertEqual(self.process.wait(PATIENCE), 0)

    def test_a_long_solve_ends_with_its_best_plan(self):
        self.serve("--drain", 0.1)
        stream = events(self.begin("GET", self.submit(ENDLESS) + "/stream").getresponse())
        next(stream)
        self.process.send_signal(signal.SIGTERM)
        name, last = list(stream)[-1]
        self.assertEqual((name, last["status"], last["result"]["code"]), ("end", "cancelled", 0))
        self.assertEqual(self.process.wait(PATIENCE), 0)


if __name__ == "__main__":
    unittest.main()
