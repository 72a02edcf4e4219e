"""Starting the server on a free loopback port, and talking to it."""

import http.client
import json
import os
import socket
import subprocess
import time
import unittest
from urllib.parse import urlsplit

from program import PATIENCE, WAYPOST, scattered

ENDLESS = scattered(60) | {"options": {"time_limit": 1000, "t": 1}}


def eventually(condition):
    """The first true value of `condition`."""
    deadline = time.monotonic() + PATIENCE
    while not (value := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.01)
    return value


def received(response):
    body = response.read()
    response.json = json.loads(body) if body else None
    return response


def events(response):
    """The name and the data of each server-sent event."""
    for line in response:
        if line.startswith(b"event: "):
            yield line[7:].strip().decode(), json.loads(next(response).removeprefix(b"data: "))


class Served(unittest.TestCase):
    def serve(self, *flags, device="cpu", **environment):
        command = [WAYPOST, "serve", "--port", "0", "--device", device, *map(str, flags)]
        self.process = subprocess.Popen(
            command, stdout=subprocess.PIPE, text=True, env=os.environ | environment
        )
        self.addCleanup(self.stop, self.process)
        self.url = urlsplit(self.process.stdout.readline().split()[-1])

    def stop(self, process):
        status = process.poll()
        process.kill()
        process.communicate()
        self.assertIn(status, (None, 0), "the server crashed")

    def connect(self, source="127.0.0.1"):
        connection = http.client.HTTPConnection(self.url.netloc, None, PATIENCE, (source, 0))
        self.addCleanup(connection.close)
        return connection

    def begin(self, method, path, body=None, connection=None, **headers):
        """Sends a request, and returns its connection. A dict is sent as JSON."""
        connection = connection or self.connect()
        headers = {name.replace("_", "-"): value for name, value in headers.items()}
        connection.request(
            method, path, json.dumps(body) if isinstance(body, dict) else body, headers
        )
        return connection

    def ask(self, *request, **more):
        return received(self.begin(*request, **more).getresponse())

    def raw(self, data):
        client = socket.create_connection((self.url.hostname, self.url.port), PATIENCE)
        self.addCleanup(client.close)
        client.sendall(data)
        return client

    def submit(self, problem, **more):
        """The path of a new asynchronous solve."""
        response = self.ask("POST", "/solves", problem, **more)
        self.assertEqual(response.status, 202, response.json)
        return response.headers["Location"]

    def await_status(self, path, status):
        eventually(lambda: self.ask("GET", path).json["status"] == status)
        return self.ask("GET", path).json

    def assert_refused(self, response, status, code, words=""):
        self.assertEqual((response.status, response.json["code"]), (status, code), response.json)
        self.assertIn(words, response.json["error"])
