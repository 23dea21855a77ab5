"""Builds the driver and the baselines, and times them in turns."""

import hashlib
import os
import subprocess
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import IO

from workload import BENCH, SOURCES, Baseline, Workload

COMPILER = os.environ.get("CC", "cc")
FLAGS = ("-O3", "-march=native", "-ffp-contract=off")


class BenchError(Exception):
    """A build failed, Etho reported an error, or its results differ from a baseline's."""


class Skipped(Exception):
    """A row needs something that this machine lacks."""


def output_of(*command: str | Path) -> str:
    done = subprocess.run(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, check=False)
    if done.returncode:
        raise BenchError(f"{' '.join(map(str, command))} failed:\n{done.stdout}")
    return done.stdout


@dataclass
class Driver:
    """A running etho_bench. driver/main.c lists its commands."""

    commands: IO[str]
    answers: IO[str]
    script: IO[str]

    def send(self, *words: object) -> None:
        for stream in (self.script, self.commands):
            print(*words, sep="\t", file=stream, flush=True)

    def receive(self) -> str:
        line = self.answers.readline()
        if not line:
            raise BenchError("the driver stopped")
        return line.strip()

    def ask(self, *words: object) -> str:
        self.send(*words)
        return self.receive()

    def number(self, *words: object) -> float:
        return float(self.ask(*words))


@dataclass(frozen=True)
class Race:
    """Tick times are the best of the repeats, in seconds."""

    etho_tick: float
    baseline_ticks: list[float]
    populating: float
    bytes_held: float  # Beyond the empty world, after the last tick.
    variable_bytes: float


@dataclass
class Harness:
    build: Path
    quick: bool
    generated: set[Workload] = field(default_factory=set)
    races: dict[tuple[Workload, int], Race] = field(default_factory=dict)

    def build_driver(self) -> None:
        output_of("cmake", "-S", BENCH.parent, "-B", self.build, "-DETHO_BENCH=ON")
        output_of("cmake", "--build", self.build, "--target", "etho_cli", "etho_bench", "etho_bench_snapshots")

    def folder(self, name: str) -> Path:
        path = self.build / "bench" / "work" / name
        path.mkdir(parents=True, exist_ok=True)
        return path

    def expand(self, workload: Workload, text: str) -> str:
        work = self.folder(workload.name)
        if workload.generate and workload not in self.generated:
            workload.generate(work)
            self.generated.add(workload)
        return text.format(work=work)

    def library(self, workload: Workload, baseline: Baseline) -> Path:
        """Compiles a baseline, unless the same source was compiled before for the same processor."""
        flags = [self.expand(workload, flag) for flag in baseline.flags]
        command = [COMPILER, *FLAGS, *flags, "-fPIC", f"-I{BENCH}", str(SOURCES / self.expand(workload, baseline.file))]
        source_and_macros = output_of(*command, "-E", "-dD")
        key = hashlib.sha256(f"{command}{source_and_macros}".encode()).hexdigest()[:16]
        path = self.folder(workload.name) / f"{key}.so"
        if not path.exists():
            output_of(*command, "-shared", "-o", path, "-lm")
        return path

    @contextmanager
    def driver(self, name: str, script_name: str) -> Iterator[Driver]:
        """The commands are also saved, so that a profiler can run the driver on them."""
        pipe = subprocess.PIPE
        process = subprocess.Popen([self.build / "bench" / "etho_bench"], stdin=pipe, stdout=pipe, text=True)
        assert process.stdin and process.stdout
        try:
            with (self.folder(name) / f"{script_name}.commands").open("w", encoding="utf-8") as script:
                yield Driver(process.stdin, process.stdout, script)
        finally:
            with suppress(BrokenPipeError):
                process.communicate()
            if process.wait():
                raise BenchError(f"the driver ended with status {process.returncode}")

    @contextmanager
    def empty_world(self, workload: Workload, script_name: str, threads: int = 1) -> Iterator[Driver]:
        with self.driver(workload.name, script_name) as driver:
            if workload.plugin:
                driver.ask("plugin", self.library(workload, workload.plugin))
            driver.ask("compile", SOURCES / self.expand(workload, workload.program))
            driver.ask("counted-world" if workload.counts_bytes else "world", threads)
            yield driver

    def populate(self, driver: Driver, workload: Workload, agents: int) -> float:
        """Spawns the agents and warms them up. Returns the seconds of spawning, or of compiling and adding addons."""
        if workload.addons:
            seconds = driver.number("add", self.expand(workload, workload.addons), workload.kind)
        else:
            seconds = driver.number("spawn", workload.kind, agents)
        if workload.setup:
            driver.ask(*workload.setup)
        driver.ask("step", workload.warm_up)
        return seconds

    @contextmanager
    def world(self, workload: Workload, agents: int, script_name: str, threads: int = 1) -> Iterator[Driver]:
        with self.empty_world(workload, script_name, threads) as driver:
            self.populate(driver, workload, agents)
            yield driver

    def ticks(self, agents: int) -> int:
        """Of one repeat: enough to last some milliseconds."""
        agent_ticks = 400_000 if self.quick else 2_000_000
        return max(1, agent_ticks // max(agents, 4))

    def best_in_turns(self, timers: Sequence[Callable[[], float]]) -> list[float]:
        """Taking turns lets a busy spell of the machine slow all sides alike."""
        rounds = [[timer() for timer in timers] for _ in range(3 if self.quick else 9)]
        return [min(times) for times in zip(*rounds, strict=True)]

    def race(self, workload: Workload, agents: int) -> Race:
        if (workload, agents) not in self.races:
            self.races[workload, agents] = self.run_race(workload, agents)
        return self.races[workload, agents]

    def run_race(self, workload: Workload, agents: int) -> Race:
        libraries = [self.library(workload, baseline) for baseline in workload.baselines]
        ticks = self.ticks(agents)
        with self.empty_world(workload, str(agents)) as driver:
            empty = driver.number("bytes")
            populating = self.populate(driver, workload, agents)
            timers = [partial(driver.number, "step", ticks)]
            for index, library in enumerate(libraries):
                driver.ask("baseline", library, agents)
                driver.ask("step-baseline", index, workload.warm_up)
                timers.append(partial(driver.number, "step-baseline", index, ticks))
            etho, *baselines = (seconds / ticks for seconds in self.best_in_turns(timers))
            held = driver.number("bytes") - empty
            for index in range(len(libraries) if workload.compare else 0):
                driver.ask(workload.compare[0], index, *workload.compare[1:])
            return Race(etho, baselines, populating, held, driver.number("variable-bytes"))
