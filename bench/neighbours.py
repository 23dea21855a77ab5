"""Spatial queries and hit tests, beside uniform grids in C."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path

from catalogue import MANY, MILLION
from figures import Figure, Figures, Table, nanoseconds_each, short
from harness import Driver, Harness
from workload import SOURCES, Baseline, Workload

# The side of the world, for an equal density of birds.
SIDES = {MANY: 700, MILLION: 2215}
# Flocks grow denser as they form, so every size is timed on the same ticks.
FLOCK_TICKS = 3


def write_flock(side: int, folder: Path) -> None:
    source = (SOURCES / "flock.etho").read_text(encoding="utf-8")
    (folder / "flock.etho").write_text(source.replace(str(SIDES[MANY]), str(side)), encoding="utf-8")


def fly(birds: int, harness: Harness) -> list[float]:
    """The nanoseconds for a bird and a tick, in Etho and in C."""
    side = SIDES[birds]
    workload = Workload(
        f"flock-{side}", "{work}/flock.etho", kind="Bird", warm_up=FLOCK_TICKS, generate=partial(write_flock, side)
    )
    library = harness.library(workload, Baseline("flock.c", {}, (f"-DSIZE={side}",)))
    with harness.world(workload, birds, str(birds)) as driver:
        driver.ask("baseline", library, birds)
        driver.ask("step-baseline", 0, workload.warm_up)
        # Compared now, as rounding differences grow with time. The three variables are seen, pos and vel.
        driver.ask("compare-closely", 0, 3)
        timers = [partial(driver.number, "step", FLOCK_TICKS), partial(driver.number, "step-baseline", 0, FLOCK_TICKS)]
        return [nanoseconds_each(seconds, birds * FLOCK_TICKS) for seconds in harness.best_in_turns(timers)]


def flock_speed(birds: int, harness: Harness) -> Figures:
    etho, c = fly(birds, harness)
    yield Figure(("C", etho, c), c / etho, at_least=2)


def flock_growth(harness: Harness) -> Figures:
    (etho_small, c_small), (etho_large, c_large) = fly(MANY, harness), fly(MILLION, harness)
    yield Figure((c_large / c_small,), etho_large / etho_small, at_most=2 * max(1, c_large / c_small))


@contextmanager
def boxes(layout: str, baseline: str, harness: Harness) -> Iterator[Driver]:
    """A world of boxes, in which Etho has found the same pairs as the baseline."""
    workload = Workload("boxes", "boxes.etho", kind=layout, warm_up=1, counts_bytes=True)
    with harness.world(workload, MANY, layout) as driver:
        driver.ask("baseline", harness.library(workload, Baseline(baseline, {}, (f"-DLAYOUT={layout}",))), MANY)
        driver.ask("step-baseline", 0, 1)
        driver.ask("compare-pairs", 0)
        yield driver


def even_pairs(harness: Harness) -> Figures:
    with boxes("Even", "boxes_grid.c", harness) as driver:
        times = harness.best_in_turns([partial(driver.number, "pairs"), partial(driver.number, "step-baseline", 0, 1)])
    etho, c = (nanoseconds_each(seconds, MANY) for seconds in times)
    yield Figure(("C", etho, c), c / etho, at_least=1.5)


def uneven_pairs(layout: str, harness: Harness) -> Figures:
    with boxes("Even", "boxes_sweep.c", harness) as even, boxes(layout, "boxes_sweep.c", harness) as uneven:
        times = harness.best_in_turns([partial(driver.number, "pairs") for driver in (uneven, even)])
        memory = uneven.number("bytes") / even.number("bytes")
        pairs = uneven.number("compare-pairs", 0) / even.number("compare-pairs", 0)
    yield Figure((nanoseconds_each(times[0], MANY), pairs, memory), times[0] / times[1], at_most=3)


NEIGHBOURS = [
    Table(
        "Flocking, and all touching pairs, against a uniform grid",
        ("Against", "Etho, ns", "Baseline, ns", "Etho's speed"),
        {f"flock/{short(birds)}": partial(flock_speed, birds) for birds in SIDES} | {"pairs/even": even_pairs},
    ),
    Table("A bird's cost among 1,000,000, over that among 100,000", ("C", "Etho"), {"growth/flock": flock_growth}),
    Table(
        "All touching pairs in other layouts, over the even one",
        ("Etho, ns", "Pairs", "Memory", "Time"),
        {f"pairs/{layout.lower()}": partial(uneven_pairs, layout) for layout in ("Sparse", "Mixed")},
    ),
]
