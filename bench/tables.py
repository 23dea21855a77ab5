"""The tables that are printed, and how each of their rows is measured."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from against_btcpp import AGAINST_BTCPP
from against_mesa import AGAINST_MESA
from against_python import PYTHON
from catalogue import ADDONS, BIRTHS, CROWDS, MANY, MILLION, OTHER_TREES, TYPICAL_CROWD, WAITING, WHOLE_AGENTS
from crowds import write_program
from figures import Figure, Figures, Measure, Table, nanoseconds_each, short
from growth import GROWTH
from harness import BenchError, Harness, output_of
from host_nodes import HOSTED_CROWDS
from interfaces import THROUGH_INTERFACES
from neighbours import NEIGHBOURS
from soak import SOAK
from tour import TOUR
from workload import Workload

from inspector import INSPECTOR


def speed(workload: Workload, agents: int, harness: Harness) -> Figures:
    race = harness.race(workload, agents)
    for baseline, seconds in zip(workload.baselines, race.baseline_ticks, strict=True):
        cells = (baseline.label, nanoseconds_each(race.etho_tick, agents), nanoseconds_each(seconds, agents))
        yield Figure(cells, seconds / race.etho_tick, at_least=baseline.needed.get(agents))


def growth(workload: Workload, harness: Harness) -> Figures:
    """Linear time gives 1 and quadratic 10. Outgrowing a cache costs the baseline too, so that much is allowed."""
    small, large = harness.race(workload, MANY), harness.race(workload, MILLION)
    scale = MILLION / MANY
    baseline = large.baseline_ticks[-1] / small.baseline_ticks[-1] / scale
    yield Figure((baseline,), large.etho_tick / small.etho_tick / scale, at_most=2 * max(1, baseline))


def two_threads(workload: Workload, harness: Harness) -> Figures:
    ticks = 2 * harness.ticks(MILLION)
    with (
        harness.world(workload, MILLION, "first-process") as first,
        harness.world(workload, MILLION, "second-process") as second,
        harness.world(workload, MILLION, "threads", threads=2) as threaded,
    ):

        def both_at_once() -> float:
            first.send("step", ticks)
            second.send("step", ticks)
            return max(float(first.receive()), float(second.receive()))

        timers = [partial(first.number, "step", ticks), partial(threaded.number, "step", ticks)]
        alone, threads, processes = harness.best_in_turns([*timers, both_at_once])
        if second.ask("hash") != threaded.ask("hash"):
            raise BenchError("one thread and two give different hashes")
    thread_gain, process_gain = alone / threads, 2 * alone / processes
    yield Figure((thread_gain, process_gain), 100 * thread_gain / process_gain, "%", at_least=85)


def memory(workload: Workload, harness: Harness) -> Figures:
    race = harness.race(replace(workload, counts_bytes=True), MILLION)
    yield Figure((race.variable_bytes,), race.bytes_held / MILLION - race.variable_bytes, " B", at_most=24)


def spawning(workload: Workload, harness: Harness) -> Figures:
    race = harness.race(workload, MILLION)
    yield Figure((race.populating * 1e3, race.etho_tick * 1e3), race.populating / race.etho_tick, " ticks", at_most=10)


def waiting(workload: Workload, agents: int, harness: Harness) -> Figures:
    ticks = harness.ticks(agents)
    with harness.world(workload, agents, str(agents)) as idle, harness.world(TYPICAL_CROWD, agents, "busy") as busy:
        times = harness.best_in_turns([partial(driver.number, "step", ticks) for driver in (idle, busy)])
    cells = [nanoseconds_each(seconds, agents * ticks) for seconds in times]
    yield Figure(cells, 100 * times[0] / times[1], "%", at_most=10)


def compiling(depth: int, seconds_allowed: float | None, harness: Harness) -> Figures:
    """Width 11 gives close to 10,000, 100,000 and 1,000,000 nodes at depths 3, 4 and 5."""
    path = harness.folder("compile") / f"depth-{depth}.etho"
    nodes = write_program(1, 11, depth, path)
    with harness.driver("compile", path.stem) as driver:
        seconds = min(driver.number("compile", path) for _ in range(1 if harness.quick else 3))
    yield Figure((nodes, nanoseconds_each(seconds, nodes)), seconds, " s", at_most=seconds_allowed)


def addon_costs(harness: Harness) -> Figures:
    (count,) = ADDONS.sizes
    race = harness.race(replace(ADDONS, counts_bytes=True), count)
    yield Figure(("memory of one circuit, with its agent",), race.bytes_held / count / 1000, " KB", at_most=16)
    yield Figure(("compiling and adding one circuit",), race.populating / count * 1e3, " ms", at_most=0.3)


def memory_over_births(harness: Harness) -> Figures:
    births_a_tick = MANY // 10
    with harness.world(replace(BIRTHS, counts_bytes=True), MANY, "memory") as driver:
        before = driver.number("bytes")
        driver.ask("step", MILLION // births_a_tick)
        after = driver.number("bytes")
    yield Figure(
        (f"memory after a million births and deaths, from {before / 1e6:.1f} MB",), after / before, at_most=1.05
    )


def access(harness: Harness) -> Figures:
    calls = ("get", "set")
    with harness.world(TYPICAL_CROWD, MANY, "access") as driver:
        times = harness.best_in_turns([partial(driver.number, call, "w0") for call in calls])
    for call, seconds in zip(calls, times, strict=True):
        yield Figure((f"`etho_{call}` of a float",), nanoseconds_each(seconds, MANY), " ns", at_most=10)


def snapshots(agents: int, harness: Harness) -> Figures:
    path = harness.folder("snapshots") / "crowd.etho"
    write_program(1, 4, 3, path)
    words = output_of(harness.build / "bench" / "etho_bench_snapshots", path, "Unit", str(agents)).split()
    ratios = dict(zip(words[::2], map(float, words[1::2]), strict=True))
    targets = {"save/memcpy": 3, "restore/memcpy": 3, "(bytes-source)/state": 1.2, "reload/tick": 20}
    for name in list(ratios)[1:]:
        yield Figure((name,), ratios[name], at_most=targets.get(name))


def each_size(measure: Callable[[Workload, int, Harness], Figures], workloads: list[Workload]) -> dict[str, Measure]:
    return {f"{w.name}/{short(agents)}": partial(measure, w, agents) for w in workloads for agents in w.sizes}


def each(prefix: str, measure: Callable[[Workload, Harness], Figures], workloads: list[Workload]) -> dict[str, Measure]:
    return {f"{prefix}/{workload.name}": partial(measure, workload) for workload in workloads}


SPEED = ("Against", "Etho, ns", "Baseline, ns", "Etho's speed")
TABLES = [
    Table("Crowd trees, by width, nodes and agents", SPEED, each_size(speed, CROWDS)),
    Table(
        "Crowd trees whose leaves are host nodes, in batches or for each agent", SPEED, each_size(speed, HOSTED_CROWDS)
    ),
    Table("Other trees", SPEED, each_size(speed, OTHER_TREES)),
    Table("Circuits, machines, timelines, events and lives", SPEED, each_size(speed, [*WHOLE_AGENTS, ADDONS])),
    Table(
        "An agent's cost among 1,000,000, over that among 100,000", ("C", "Etho"), each("growth", growth, WHOLE_AGENTS)
    ),
    Table(
        "Two threads on a million agents",
        ("Gain of two threads", "Gain of two processes", "Share"),
        each("threads", two_threads, [CROWDS[0], TYPICAL_CROWD, CROWDS[-1]]),
    ),
    Table("Bytes an agent, among a million", ("Variables", "Beyond them"), each("memory", memory, CROWDS)),
    Table("Spawning a million", ("Spawning, ms", "A tick, ms", "Spawning takes"), each("spawn", spawning, CROWDS)),
    Table(f"Waiting, against {TYPICAL_CROWD.name}", ("Waiting, ns", "Busy, ns", "Share"), each_size(waiting, WAITING)),
    Table(
        "Compiling",
        ("Nodes", "A node, ns", "Time"),
        {
            "compile/10k": partial(compiling, 3, None),
            "compile/100k": partial(compiling, 4, 1),
            "compile/1M": partial(compiling, 5, None),
        },
    ),
    Table(
        "Other costs",
        ("What", "Measured"),
        {"costs/addons": addon_costs, "costs/births": memory_over_births, "costs/access": access},
    ),
    Table(
        "Snapshots and reloading",
        ("Ratio", "Measured"),
        {f"snapshots/{short(agents)}": partial(snapshots, agents) for agents in (1000, MILLION)},
    ),
    INSPECTOR,
    *NEIGHBOURS,
    TOUR,
    GROWTH,
    THROUGH_INTERFACES,
    SOAK,
    AGAINST_MESA,
    AGAINST_BTCPP,
    *PYTHON,
]
