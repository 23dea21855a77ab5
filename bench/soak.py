"""Each example for a million ticks or five minutes, with snapshots and reloads on the way."""

from functools import partial
from pathlib import Path

from figures import Figure, Figures, Table
from harness import Harness
from workload import BENCH, Workload

TICKS = 1_000_000
# The others spawn their own agents.
SPAWNS = {"guards": ("Guard", 1000), "thermostat": ("Room", 1), "turret": ("Turret", 1)}


def soak(example: Path, harness: Harness) -> Figures:
    with harness.empty_world(Workload("soak", str(example), counts_bytes=True), example.stem) as driver:
        if example.stem in SPAWNS:
            driver.ask("spawn", *SPAWNS[example.stem])
        ticks, median, slow, early, late = map(float, driver.ask("soak", TICKS, 5 if harness.quick else 300).split())
        agents = driver.ask("population")
    cells = (f"{ticks:,.0f}", agents, median * 1e6, slow / median, late / 1024)
    yield Figure(cells, late / early, at_most=1.1)


SOAK = Table(
    "Long runs",
    ("Ticks", "Agents at the end", "Median tick, µs", "99th percentile over it", "KB", "Memory, late over early"),
    {f"soak/{path.stem}": partial(soak, path) for path in sorted((BENCH.parent / "examples").glob("*.etho"))},
    is_long=True,
)
