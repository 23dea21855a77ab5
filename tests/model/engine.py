"""Runs the engine in its many configurations, and describes how two runs differ."""

import os
import shlex
import subprocess
import tempfile
from functools import cache
from itertools import zip_longest
from pathlib import Path
from typing import NamedTuple

from .cases import Case, Outcome, write_case

ROOT = Path(__file__).resolve().parents[2]
INSTRUCTION_SETS = ("scalar", "sse", "avx2", "avx512", "neon")
THREADS = (1, 2, 3, 8)
WRONG_CALL = 2
HUNG = -1000
PATIENCE_SECONDS = 120

Command = tuple[str, ...]


class Run(NamedTuple):
    outcome: Outcome
    errors: str


class Configuration(NamedTuple):
    command: Command
    simd: str
    threads: int

    def __str__(self) -> str:
        return f"ETHO_SIMD={self.simd} {shlex.join(self.command)} run --threads {self.threads}"

    def call(self, arguments: list[str]) -> Run:
        # A sanitizer's usual exit status is 1, which would pass for a run with faults.
        sanitizers = dict.fromkeys(("ASAN_OPTIONS", "UBSAN_OPTIONS", "TSAN_OPTIONS"), "halt_on_error=1:exitcode=99")
        try:
            done = subprocess.run(
                [*self.command, *arguments],
                env=sanitizers | dict(os.environ) | {"ETHO_SIMD": self.simd},
                stdin=subprocess.DEVNULL,
                capture_output=True,
                timeout=PATIENCE_SECONDS,
                check=False,
            )
        except subprocess.TimeoutExpired:
            return Run(Outcome("", HUNG), f"no end after {PATIENCE_SECONDS} s")
        output, errors = (stream.decode(errors="replace") for stream in (done.stdout, done.stderr))
        return Run(Outcome(output, done.returncode), errors)

    def call_on(self, source: str, action: str, options: list[str]) -> Run:
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, "case.etho")
            path.write_text(source, encoding="utf-8")
            return self.call([action, str(path), *options])

    def run(self, case: Case, path: Path | None = None) -> Run:
        """With `path`, runs the file where it stands, so that it finds the files that it uses."""
        options = [*case.options, "--threads", str(self.threads)]
        return self.call(["run", str(path), *options]) if path else self.call_on(case.source, "run", options)


def main_build() -> Command:
    return (os.environ.get("ETHO") or str(ROOT / "build" / "etho"),)


def other_builds() -> list[Command]:
    return [tuple(shlex.split(entry)) for entry in os.environ.get("ETHO_OTHERS", "").split(":") if entry.strip()]


@cache
def instruction_sets(command: Command) -> list[str]:
    probe = Case("agent A { }\n", ["--ticks", "0"])
    runs = {simd: Configuration(command, simd, 1).run(probe) for simd in INSTRUCTION_SETS}
    if runs["scalar"].outcome.status != 0:
        raise RuntimeError(f"{shlex.join(command)} cannot run an empty program: {runs['scalar'].errors}")
    return [simd for simd, run in runs.items() if run.outcome.status != WRONG_CALL]


def configurations(command: Command, turn: int, cover_threads: bool = True) -> list[Configuration]:
    """Every instruction set, and every thread count if asked, paired differently from turn to turn."""
    sets = instruction_sets(command)
    number = max(len(sets), len(THREADS)) if cover_threads else len(sets)
    return [Configuration(command, sets[i % len(sets)], THREADS[(i + turn) % len(THREADS)]) for i in range(number)]


def first_difference(expected: Outcome, found: Outcome) -> str | None:
    if expected == found:
        return None
    statuses = f"exit status: expected {expected.status}, found {found.status}"
    for number, (wanted, got) in enumerate(zip_longest(expected.output.split("\n"), found.output.split("\n")), 1):
        if wanted != got:
            return f"output line {number}:\n  expected {wanted!r}\n  found    {got!r}\n{statuses}"
    return statuses


def save(name: str, case: Case, expected: Outcome) -> Path:
    """Writes the case for `etho test`, in ETHO_FAILURES or else build/model-failures."""
    path = Path(os.environ.get("ETHO_FAILURES") or ROOT / "build" / "model-failures", f"{name}.etho")
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(write_case(case, expected.output), encoding="utf-8")
    return path


def report(name: str, case: Case, expected: Outcome, configuration: Configuration, run: Run) -> str:
    path = save(name, case, expected)
    errors = "".join(run.errors.splitlines(keepends=True)[:12])
    return f"{path}\nwith {configuration}\n{first_difference(expected, run.outcome)}\n{errors}"
