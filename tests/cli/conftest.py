import os
import subprocess
import threading
from pathlib import Path

import pytest

PROGRAM = Path(os.environ.get("ETHO") or Path(__file__).resolve().parents[2] / "build" / "etho").resolve()
PATIENCE_SECONDS = 60


class Etho:
    """Runs the command in a folder of the test's own."""

    def __init__(self, folder):
        self.folder = folder
        self.started = []

    def write(self, name, source):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(source.encode())
        return name

    def __call__(self, *words, typed="", environment=None, stdout=subprocess.PIPE):
        result = subprocess.run(
            [PROGRAM, *words],
            cwd=self.folder,
            env=os.environ | (environment or {}),
            input=typed.encode(),
            stdout=stdout,
            stderr=subprocess.PIPE,
            timeout=PATIENCE_SECONDS,
        )
        # Decoded here, because text mode would hide stray carriage returns.
        result.stdout, result.stderr = (result.stdout or b"").decode(), result.stderr.decode()
        return result

    def run(self, source, *options, **settings):
        return self("run", self.write("main.etho", source), *options, **settings)

    def lines(self, source, *options, **settings):
        """The output of a run that must succeed."""
        result = self.run(source, *options, **settings)
        assert result.returncode == 0, result.stderr
        return result.stdout.splitlines()

    def start(self, source, *options, stderr=subprocess.PIPE, command="run", environment=None):
        process = subprocess.Popen(
            [PROGRAM, command, self.write("main.etho", source), *options],
            cwd=self.folder,
            env=os.environ | (environment or {}),
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=stderr,
            text=True,
        )
        self.started.append(process)
        # A test that waits for a line which never comes then meets the end of the stream.
        watchdog = threading.Timer(PATIENCE_SECONDS, process.kill)
        watchdog.daemon = True
        watchdog.start()
        return process

    @staticmethod
    def read_until(stream, wanted):
        """The lines up to and with the first that holds `wanted`."""
        lines = []
        for line in stream:
            lines.append(line.rstrip("\n"))
            if wanted in line:
                return lines
        pytest.fail(f"no line holds {wanted!r}; the last were {lines[-5:]}")


@pytest.fixture
def etho(tmp_path):
    command = Etho(tmp_path)
    yield command
    for process in command.started:
        with process:
            process.kill()
