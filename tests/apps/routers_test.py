"""Road data from mock routers, from routers that misbehave, and from straight lines."""

import itertools
import json
import math
import os
import signal
import socket
import subprocess
import tempfile
import time
import unittest

from mock_router import (
    HANG,
    HANG_UP,
    KINDS,
    MockRouter,
    decode,
    encode,
    metres,
    seconds,
    table,
)
from program import PATIENCE, WAYPOST, output_of, run
from served import Served

OFF_THE_MAP = [30.0, 45.0]
ON_THE_ISLAND = [5.0, 55.0]


def grid(count):
    return [[5 + k % 7 / 100, 45 + k // 7 / 100] for k in range(count)]


def day(points, **vehicle):
    """A vehicle based at the first point, and job k at point k."""
    return {
        "vehicles": [{"id": 1, "start": points[0], "end": points[0]} | vehicle],
        "jobs": [{"id": k, "location": point} for k, point in enumerate(points) if k > 0],
    }


def in_order(points):
    return day(points, steps=[{"type": "job", "id": k} for k in range(1, len(points))])


def matrices(problem, *flags):
    return output_of("convert", "-", *flags, given=problem)["matrices"]


def expected(points):
    def only_on_map(measure):
        def entry(a, b):
            value = 0 if a == b else None if OFF_THE_MAP in (a, b) else measure(a, b)
            return value and math.floor(value + 0.5)

        return table(points, points, entry)

    return {"durations": only_on_map(seconds), "distances": only_on_map(metres)}


def has_client():
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        flags = f"--router=osrm=http://127.0.0.1:{closed.getsockname()[1]}", "--router-timeout=0.01"
        return "no HTTP client" not in run("convert", "-", *flags, given=day(grid(2))).stderr


needs_client = unittest.skipUnless(has_client(), "built without libcurl")


@needs_client
class Tables(unittest.TestCase):
    def test_tiles_add_up_to_the_whole_matrix_under_any_size_limit(self):
        for kind, (count, side) in itertools.product(KINDS, [(2, 100), (23, 4), (110, 100)]):
            with self.subTest(kind=kind, count=count):
                router = MockRouter(self, kind, side)
                self.assertEqual(
                    matrices(day(grid(count)), router.flag)["car"], expected(grid(count))
                )

    def test_a_small_problem_takes_one_request_and_a_single_place_none(self):
        router = MockRouter(self)
        matrices(day([[5, 45], [5, 45]]), router.flag)
        self.assertEqual(router.requests, [])
        matrices(day(grid(50)), router.flag)
        self.assertEqual(len(router.requests), 1)

    def test_an_unreachable_address_has_no_roads_and_a_warning(self):
        points = [*grid(9), OFF_THE_MAP, ON_THE_ISLAND, [5.5, 45.5]]
        for kind in KINDS:
            with self.subTest(kind=kind):
                result = run("convert", "-", MockRouter(self, kind).flag, given=day(points))
                self.assertEqual(json.loads(result.stdout)["matrices"]["car"], expected(points))
                self.assertRegex(result.stderr, r"jobs\[8\]: no road .*\[30, 45\]")
                self.assertRegex(result.stderr, r"jobs\[9\]: no road")
                self.assertEqual(result.stderr.count("no road"), 2)

    def test_an_unreachable_address_is_left_unassigned(self):
        points = [*grid(4), OFF_THE_MAP, ON_THE_ISLAND]
        plan = output_of("solve", "-", MockRouter(self).flag, given=day(points))
        self.assertEqual(sorted(task["id"] for task in plan["unassigned"]), [4, 5])
        self.assertNotIn("distance", plan["summary"])

    def test_swapped_coordinates_are_an_error(self):
        swapped = [point[::-1] for point in grid(5)]
        result = run("convert", "-", MockRouter(self).flag, given=day(swapped))
        self.assertEqual(result.returncode, 3)
        self.assertIn("[longitude, latitude]", result.stderr)

    def test_only_missing_matrices_are_fetched(self):
        points = grid(2)
        given = [[0, 1, 2], [3, 0, 4], [5, 6, 0]]
        problem = day(points, start_index=0, end_index=0) | {
            "matrices": {"car": {"durations": given}}
        }
        problem["jobs"][0]["location_index"] = 2
        found = matrices(problem, MockRouter(self).flag)["car"]
        self.assertEqual(found["durations"], given)
        self.assertEqual(found["distances"][0], [0, None, 1000])

    def test_each_profile_goes_to_its_own_router(self):
        cars, bikes = MockRouter(self), MockRouter(self)
        problem = day(grid(3))
        problem["vehicles"].append({"id": 2, "start": grid(1)[0], "profile": "bike"})
        matrices(problem, cars.flag, f"--router=osrm:bike={bikes.url}/maps/")
        self.assertRegex(cars.requests[0][0], "^/table/v1/car/5.000000,45.000000;")
        self.assertRegex(bikes.requests[0][0], "^/maps/table/v1/bike/")

    def test_a_problem_cannot_steer_the_request(self):
        router = MockRouter(self)
        for profile in ("../admin", "car?x=1", "car HTTP/1.1\r\n", ".."):
            result = run("convert", "-", router.flag, given=day(grid(3), profile=profile))
            self.assertEqual(result.returncode, 2)
        self.assertEqual(router.requests, [])

    def test_the_number_of_profiles_is_limited(self):
        problem = day(grid(3))
        problem["vehicles"] = [{"id": k, "start": [5, 45], "profile": f"p{k}"} for k in range(17)]
        self.assertIn("16 profiles", run("solve", "-", MockRouter(self).flag, given=problem).stderr)

    def test_the_key_is_sent_and_no_proxy_is_used(self):
        router, proxy = MockRouter(self, "ors"), MockRouter(self)
        env = os.environ | {
            "WAYPOST_ROUTER_KEY": "sesame\r",
            "http_proxy": proxy.url,
            "no_proxy": "",
        }
        run("convert", "-", router.flag, given=day(grid(3)), env=env, check=True)
        self.assertEqual(router.requests[0][1]["Authorization"], "sesame")
        self.assertEqual(proxy.requests, [])


@needs_client
class Geometry(unittest.TestCase):
    def test_the_mock_agrees_with_the_published_example(self):
        points = [[-120.2, 38.5], [-120.95, 40.7], [-126.453, 43.252]]
        self.assertEqual(encode(points), "_p~iF~ps|U_ulLnnqC_mqNvxq`@")

    def test_a_long_route_is_joined_from_pieces(self):
        points = grid(30)
        for kind in KINDS:
            with self.subTest(kind=kind):
                port = MockRouter(self, kind, side=8).server_port
                flags = "-c", "-g", "-r", kind, "-a", "127.0.0.1", "-p", port
                route = output_of("vroom", *flags, given=in_order(points))["routes"][0]
                stops = [*points, points[0]]
                self.assertEqual(route["geometry"], encode(stops))
                self.assertEqual(route["distance"], sum(map(metres, stops, stops[1:])))

    def test_a_broken_polyline_is_a_routing_error(self):
        for geometry in ("", "_p~iF", "~" * 40, "é", 7):
            with self.subTest(geometry=geometry):
                broken = (200, {"code": "Ok", "routes": [{"geometry": geometry}]})
                port = MockRouter(self, mishaps=[None, broken]).server_port
                flags = "-c", "-g", "-a", "127.0.0.1", "-p", port
                result = run("vroom", *flags, given=in_order(grid(3)))
                self.assertEqual((result.returncode, json.loads(result.stdout)["code"]), (3, 3))


@needs_client
class Mishaps(unittest.TestCase):
    def failure(self, router, *flags):
        result = run("solve", "-", router.flag, *flags, given=day(grid(2)))
        self.assertEqual(result.returncode, 3, result.stderr)
        return result.stderr

    def test_passing_faults_are_retried(self):
        for mishaps in ([HANG_UP, (503, b"busy")], [(429, b"slow down")]):
            router = MockRouter(self, mishaps=mishaps)
            self.assertEqual(matrices(day(grid(3)), router.flag)["car"], expected(grid(3)))

    def test_a_lasting_fault_is_reported(self):
        router = MockRouter(self, mishaps=itertools.repeat((502, b"<h1>Bad Gateway</h1>")))
        self.assertIn("HTTP status 502", self.failure(router))
        self.assertEqual(len(router.requests), 4)

    def test_a_wait_past_the_timeout_is_not_begun(self):
        router = MockRouter(self, mishaps=[(429, b"", ("Retry-After", 3600))])
        self.assertIn("HTTP status 429", self.failure(router))

    def test_a_hang_ends_at_the_timeout_or_the_time_limit(self):
        for flags in (["--router-timeout=0.2"], ["--router-timeout=9999", "--time-limit=0.2"]):
            router = MockRouter(self, mishaps=itertools.repeat(HANG))
            self.assertIn("timed out", self.failure(router, *flags))

    def test_geometry_that_misses_the_time_limit_is_drawn_straight(self):
        router, points = MockRouter(self, mishaps=itertools.repeat(HANG)), grid(2)
        problem = day(points) | {"matrices": {"car": expected(points)}}
        problem["vehicles"][0] |= {"start_index": 0, "end_index": 0}
        problem["jobs"][0]["location_index"] = 1
        flags = router.flag, "--geometry", "--router-timeout=9999", "--time-limit=0.2"
        result = run("solve", "-", *flags, given=problem, check=True)
        self.assertIn("straight lines", result.stderr)
        (route,) = json.loads(result.stdout)["routes"]
        self.assertEqual(route["geometry"], encode([*points, points[0]]))

    def test_ctrl_c_ends_a_hang(self):
        router = MockRouter(self, mishaps=[HANG])
        command = [WAYPOST, "vroom", "-a", "127.0.0.1", "-p", str(router.server_port)]
        command.append(json.dumps(day(grid(2))))
        with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
            while not router.requests and process.poll() is None:
                time.sleep(0.01)
            process.send_signal(signal.SIGINT)
            self.assertIn(b"stopped", process.communicate(timeout=PATIENCE)[0])

    def test_nothing_listening_names_the_address_but_not_the_password(self):
        with socket.socket() as closed:
            closed.bind(("127.0.0.1", 0))
            port = closed.getsockname()[1]
            flags = f"--router=osrm=http://me:sesame@127.0.0.1:{port}", "--router-timeout=0.09"
            result = run("solve", "-", *flags, given=day(grid(2)))
        self.assertEqual(result.returncode, 3)
        self.assertNotIn("sesame", result.stderr)
        self.assertIn(f"127.0.0.1 port {port}", result.stderr)

    def test_a_redirect_is_not_followed(self):
        other = MockRouter(self)
        self.failure(MockRouter(self, mishaps=[(302, b"", ("Location", other.url))]))
        self.assertEqual(other.requests, [])

    def test_garbage_is_a_routing_error(self):
        tables = [[], [[0]], [[0, 1], [1]], [[0, "1"], [1, 0]], [[0, -9], [1, 0]], {"a": 1}, None]
        replies = [b"", b"\xff\x00\xfe", b"<html>", b"[]", b"null", b"[" * 100_000, b'{"code":"Ok"']
        replies += [{"code": 7, "error": 7}, {"code": "Ok"}, b" " * (33 << 20)]
        replies += [{"code": "Ok", "durations": t, "sources_to_targets": t} for t in tables]
        for kind in KINDS:
            router = MockRouter(self, kind, mishaps=[(200, reply) for reply in replies])
            for reply in replies:
                with self.subTest(kind=kind, reply=str(reply)[:40]):
                    result = run("convert", "-", router.flag, given=day(grid(2)), errors="replace")
                    self.assertEqual(result.returncode, 3)
                    self.assertIn(f"{kind} router, profile car", result.stderr)

    def test_a_router_that_refuses_every_size_is_not_asked_forever(self):
        router = MockRouter(self, side=0)
        self.assertIn("TooBig", self.failure(router))


@needs_client
class ThroughTheServer(Served):
    def test_only_the_operator_chooses_the_router(self):
        router, other = MockRouter(self, mishaps=[(200, b"garbage")]), MockRouter(self)
        self.serve(router.flag)
        options = {"g": True, "p": other.server_port, "router": f"osrm={other.url}"}
        replies = []
        for _ in range(2):
            reply = self.begin("POST", "/", day(grid(2)) | {"options": options}).getresponse()
            replies.append((reply.status, json.load(reply)))
        self.assertEqual((replies[0][0], replies[0][1]["code"]), (500, 3))
        self.assertEqual(replies[1][1]["routes"][0]["geometry"], encode([*grid(2), grid(2)[0]]))
        self.assertEqual(other.requests, [])


class StraightLines(unittest.TestCase):
    def test_a_degree_of_the_equator(self):
        found = matrices(day([[179.5, 0], [-179.5, 0]]), "--straight-line=36")["car"]
        self.assertEqual(found["distances"], [[0, 111195], [111195, 0]])
        self.assertEqual(found["durations"], [[0, 11120], [11120, 0]])

    def test_many_places_are_projected_with_little_error(self):
        points = [[k % 50 / 5, 45 + k // 50 / 5] for k in range(2050)]
        plan = {"routes": [{"vehicle": 1, "steps": [{"type": "job", "id": 2049}]}]}
        few = day(points) | {"jobs": day(points)["jobs"][-1:]}
        costs = []
        for problem in (day(points), few):
            with tempfile.NamedTemporaryFile("w") as file:
                json.dump(problem, file)
                file.flush()
                costs.append(output_of("check", file.name, "-", "--straight-line=50", given=plan))
        self.assertAlmostEqual(costs[0]["cost"] / costs[1]["cost"], 1, delta=0.005)

    def test_geometry_joins_the_stops(self):
        plan = output_of("solve", "-", "--straight-line=50", "--geometry", given=day(grid(2)))
        self.assertEqual(decode(plan["routes"][0]["geometry"]), [*grid(2), grid(2)[0]])


class Flags(unittest.TestCase):
    def test_without_a_source_the_error_names_both(self):
        result = run("solve", "-", given=day(grid(3)))
        self.assertEqual(result.returncode, 2)
        self.assertRegex(result.stderr, "--router .* --straight-line")

    def test_bad_flags_are_refused(self):
        url = MockRouter(self).url
        for flags in (
            ["--router=osrm"],
            [f"--router={url}"],
            [f"--router=other={url}"],
            [f"--router=osrm={url}?key=1"],
            [f"--router=osrm={url.replace('http', 'ftp')}"],
            [f"--router=osrm={url}", f"--router=ors:bike={url}"],
            [f"--router=osrm={url}", "--straight-line=50"],
            ["--straight-line=0"],
        ):
            with self.subTest(flags=flags):
                self.assertEqual(run("solve", "-", *flags, given=day(grid(3))).returncode, 2)

    def test_coordinates_off_the_globe_are_named(self):
        result = run("solve", "-", "--straight-line=50", given=day([[5, 45], [45, 120]]))
        self.assertIn("jobs[0]: [45, 120] is not [longitude, latitude]", result.stderr)


if __name__ == "__main__":
    unittest.main()
