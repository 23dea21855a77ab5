"""Runs other programs for the test and lint drivers."""

import os
import subprocess
import tempfile
import threading
import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
CORES = os.cpu_count() or 1
TIME_LIMIT_SECONDS = 1200


@dataclass(frozen=True)
class Result:
    status: int | None  # None: it could not be started.
    output: str
    seconds: float = 0
    cpu_seconds: float = 0

    @property
    def succeeded(self) -> bool:
        return self.status == 0

    def followed_by(self, later: "Result") -> "Result":
        times = self.seconds + later.seconds, self.cpu_seconds + later.cpu_seconds
        return Result(later.status, self.output + later.output, *times)


def run(command: Sequence[str | Path], environment: Mapping[str, str] | None = None) -> Result:
    """Runs a command in the project's folder, and gathers both of its output streams."""
    start = time.monotonic()
    variables = {**os.environ, **(environment or {})}
    # A file, since a pipe would stay open for as long as any server that the command has started.
    with tempfile.TemporaryFile() as log:
        try:
            process = subprocess.Popen(
                command, cwd=ROOT, env=variables, stdin=subprocess.DEVNULL, stdout=log, stderr=log
            )
        except OSError as error:
            return Result(None, f"{error}\n")
        watchdog = threading.Timer(TIME_LIMIT_SECONDS, process.kill)
        watchdog.daemon = True
        watchdog.start()
        _, status, usage = os.wait4(process.pid, 0)
        watchdog.cancel()
        process.returncode = os.waitstatus_to_exitcode(status)
        log.seek(0)
        output = log.read().decode(errors="replace")
    seconds = time.monotonic() - start
    if seconds >= TIME_LIMIT_SECONDS:
        output += f"\nStopped after {TIME_LIMIT_SECONDS} s.\n"
    return Result(process.returncode, output, seconds, usage.ru_utime + usage.ru_stime)


def announce(name: str, result: Result, failed: bool, detail: str = "") -> None:
    times = f"{result.seconds:5.0f} s {result.cpu_seconds:5.0f} s of CPU"
    line = f"{'FAIL' if failed else 'ok':4} {name:28} {times}  {detail}".rstrip()
    print(f"{result.output if failed else ''}{line}\n", end="", flush=True)


def configure(folder: Path, settings: Mapping[str, str]) -> Result:
    """A folder that has been configured before keeps its generator."""
    generator = [] if (folder / "CMakeCache.txt").exists() else ["-G", "Ninja"]
    definitions = [f"-D{name}={value}" for name, value in settings.items()]
    return run(["cmake", "-S", ROOT, "-B", folder, *generator, *definitions])
