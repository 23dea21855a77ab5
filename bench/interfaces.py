"""The stops of the tour through the command, Python and the studio, against the C API. All are timed by the clock."""

import json
import os
import re
import statistics
import subprocess
import time
from collections.abc import Callable
from functools import partial
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path
from typing import Any
from urllib.parse import parse_qs, urlsplit
from urllib.request import ProxyHandler, Request, build_opener

from figures import Figure, Figures, Table, short
from harness import BenchError, Harness, Skipped, output_of
from tour import SIZES, STOPS, etho_of
from workload import BENCH, Workload

SECONDS = 0.05
FEWEST_TICKS = 6
# The studio runs at up to 1,000 times a world's rate, so this lets it go flat out.
RATE = 1_000_000

Interface = Callable[[Harness, Path, int, int], float]


def run_options(agents: int) -> list[str]:
    return ["--spawn", f"Unit={agents}", "--threads", "1"]


def through_c(harness: Harness, program: Path, agents: int, ticks: int) -> float:
    """Like the other three, it gives the seconds of a tick, from the first on."""
    with harness.world(Workload("interfaces", str(program), warm_up=0), agents, "c") as driver:
        return driver.number("step", ticks) / ticks


def through_command(harness: Harness, program: Path, agents: int, ticks: int) -> float:
    options = [*run_options(agents), "--ticks", str(ticks), "--quiet", "--stats"]
    printed = output_of(harness.build / "etho", "run", program, *options)
    return 1 / float(re.findall(r"ticks a second +(\S+)", printed)[0])


def through_python(harness: Harness, program: Path, agents: int, ticks: int) -> float:
    etho = import_module("etho")
    world = etho.World(etho.load(program), threads=1, logs=False)
    world.spawn("Unit", agents)
    start = time.perf_counter()
    world.step(ticks, progress=False)
    return (time.perf_counter() - start) / ticks


def ask_studio(address: str, name: str, **body: object) -> Any:
    parts = urlsplit(address)
    headers = {"X-Etho-Token": parse_qs(parts.query)["token"][0]}
    request = Request(f"http://{parts.netloc}/api/{name}", json.dumps(body).encode(), headers)
    with build_opener(ProxyHandler({})).open(request) as answer:
        return json.load(answer)


def through_studio(harness: Harness, program: Path, agents: int, ticks: int) -> float:
    """It keeps the history for rewinding meanwhile. Frames have rows of their own."""
    options = [*run_options(agents), "--paused", "--no-open", "--port", "0", "--speed", "1000"]
    folder = os.path.commonpath([program, BENCH])
    command: list[str | Path] = [harness.build / "etho", "studio", program, "--folder", folder, *options]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as studio:
        try:
            assert studio.stdout
            ask = partial(ask_studio, studio.stdout.readline().strip())
            if not ask("world/reload", sources={})["applied"]:
                raise BenchError(f"the studio has no world for {program}")
            first, start = ask("world/play")["tick"], time.perf_counter()
            while (done := ask("world/play")["tick"] - first) < ticks:
                time.sleep(SECONDS / 2)
            return (time.perf_counter() - start) / int(done)
        finally:
            studio.terminate()


INTERFACES: dict[str, Interface] = {"command": through_command, "Python": through_python, "studio": through_studio}


def slowdowns(agents: int, harness: Harness) -> Figures:
    if not find_spec("etho"):
        raise Skipped("etho is not installed; `make bench` gets it")
    found: dict[str, dict[str, float]] = {name: {} for name in INTERFACES}
    for stop in (stop for stop in STOPS if not stop.befriended):
        program = harness.folder("interfaces") / f"{stop.name}.etho"
        program.write_text(etho_of(stop, agents, RATE), encoding="utf-8")
        ticks = max(FEWEST_TICKS, int(SECONDS / through_c(harness, program, agents, max(1, 20_000 // agents))))
        in_c = through_c(harness, program, agents, ticks)
        for name, interface in INTERFACES.items():
            found[name][stop.name] = interface(harness, program, agents, ticks) / in_c
    for name, ratios in found.items():
        worst = max(ratios, key=ratios.__getitem__)
        yield Figure((name, worst, ratios[worst]), statistics.median(ratios.values()))


THROUGH_INTERFACES = Table(
    "The time of the tour's ticks through each interface, over that through the C API",
    ("Interface", "Worst stop", "There", "Median"),
    {f"interfaces/{short(agents)}": partial(slowdowns, agents) for agents in SIZES},
    is_long=True,
)
