"""Runs other programs for the test and lint drivers."""

import os
import subprocess
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
CORES = os.cpu_count() or 1
TIME_LIMIT_SECONDS = 1200


@dataclass(frozen=True)
class Result:
    status: int | None  # None: it could not be started, or ran out of time.
    output: str

    @property
    def succeeded(self) -> bool:
        return self.status == 0


def run(command: Sequence[str | Path], environment: Mapping[str, str] | None = None) -> Result:
    """Runs a command in the project's folder, and gathers both of its output streams."""
    try:
        finished = subprocess.run(
            command,
            cwd=ROOT,
            env={**os.environ, **(environment or {})},
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            timeout=TIME_LIMIT_SECONDS,
        )
    except subprocess.TimeoutExpired as error:
        return Result(None, f"{(error.output or b'').decode(errors='replace')}\n{error}\n")
    except OSError as error:
        return Result(None, f"{error}\n")
    return Result(finished.returncode, finished.stdout.decode(errors="replace"))


def configure(folder: Path, settings: Mapping[str, str]) -> Result:
    """A folder that has been configured before keeps its generator."""
    generator = [] if (folder / "CMakeCache.txt").exists() else ["-G", "Ninja"]
    definitions = [f"-D{name}={value}" for name, value in settings.items()]
    return run(["cmake", "-S", ROOT, "-B", folder, *generator, *definitions])
