import http.client
import json
import os
import subprocess
import time
from pathlib import Path
from urllib.parse import parse_qs, urlsplit

import pytest

ROOT = Path(__file__).resolve().parents[2]
PROGRAM = Path(os.environ.get("ETHO") or ROOT / "build" / "etho").resolve()
PATIENCE_SECONDS = 30


class Client:
    """Asks what the page would, of the process that printed the address."""

    def __init__(self, process, folder):
        self.process, self.folder = process, folder
        self.address = process.stdout.readline().strip()
        assert self.address, process.stderr.read()
        parts = urlsplit(self.address)
        self.port, self.token = parts.port, parse_qs(parts.query)["token"][0]

    def send(self, method, path, body=None, headers=None):
        """A header whose value is None is left out."""
        connection = http.client.HTTPConnection("127.0.0.1", self.port, timeout=PATIENCE_SECONDS)
        wanted = {"X-Etho-Token": self.token, "Connection": "close"} | (headers or {})
        try:
            connection.request(method, path, body, {name: value for name, value in wanted.items() if value is not None})
            response = connection.getresponse()
            return response.status, response.read(), response.headers
        finally:
            connection.close()

    def answer(self, route, body, wanted_status):
        status, data, _ = self.send("POST", f"/api/{route}", json.dumps(body))
        assert status == wanted_status, data
        return data

    def __call__(self, route, /, **body):
        return json.loads(self.answer(route, body, 200))

    def refusal(self, route, /, **body):
        return json.loads(self.answer(route, body, 400))["error"]

    def frame(self, **body):
        data = self.answer("world/frame", body, 200)
        end = 4 + int.from_bytes(data[:4], "little")
        return json.loads(data[4:end]) | {"pixels": data[end:], "size": len(data)}

    def edit(self, source, **body):
        return self("world/reload", sources={"main.etho": source}, **body)

    def step(self, ticks=1):
        for _ in range(ticks):
            status = self("world/step")
        return status

    def values(self, agent=0):
        return {each["name"]: each["value"] for each in self.frame(agent=agent)["agent"]["variables"]}

    def wait_for(self, wanted, **body):
        deadline = time.monotonic() + PATIENCE_SECONDS
        while not wanted(frame := self.frame(**body)):
            assert time.monotonic() < deadline, frame
            time.sleep(0.005)
        return frame


@pytest.fixture
def command():
    return PROGRAM


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "program").mkdir()
    return tmp_path / "program"


@pytest.fixture
def launch(folder):
    started = []

    def launch(*words, environment=None):
        pipe = subprocess.PIPE
        variables = os.environ | (environment or {})
        started.append(subprocess.Popen(words, cwd=folder, env=variables, stdout=pipe, stderr=pipe, text=True))
        return Client(started[-1], folder)

    yield launch
    for process in started:
        with process:
            process.kill()
            assert process.stderr.read() == ""


@pytest.fixture
def studio(launch, folder):
    """Starts a paused studio, and compiles the file as the page does when it opens."""

    def studio(source, *options, name="main.etho"):
        if source is not None:
            (folder / name).write_bytes(source.encode())
        client = launch(PROGRAM, "studio", name, "--port", "0", "--no-open", "--paused", "--threads", "1", *options)
        client.project = client("files/open")
        client.first_reload = client("world/reload", sources={})
        return client

    return studio


@pytest.fixture
def etho(folder):
    def etho(*words):
        return subprocess.run([PROGRAM, *words], cwd=folder, capture_output=True, text=True, timeout=PATIENCE_SECONDS)

    return etho
