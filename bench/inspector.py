"""What the inspector costs a game: with no page open, for a frame, and for an edit."""

from functools import partial
from pathlib import Path

from catalogue import MILLION
from figures import Figure, Figures, Table, short
from harness import Harness, Skipped, output_of
from workload import BENCH, SOURCES

WANDERERS = SOURCES / "wanderers.etho"
DISH = BENCH.parent / "examples" / "dish.etho"


def numbers(harness: Harness, job: str, path: Path, kind: str, agents: int) -> list[float]:
    if not (harness.build / "inspector" / "page.c").exists():
        raise Skipped("the inspector is not built; run 'make studio'")
    output_of("cmake", "--build", harness.build, "--target", "etho_bench_inspector")
    printed = output_of(harness.build / "bench" / "etho_bench_inspector", job, path, kind, str(agents))
    return [float(word) for word in printed.split()]


def idle(agents: int, harness: Harness) -> Figures:
    plain, inspected = numbers(harness, "idle", WANDERERS, "Wanderer", agents)
    yield Figure(
        [f"cost with no page open, on a tick of {plain * 1e6:.1f} us"], 100 * (inspected / plain - 1), "%", at_most=1
    )


def frame(agents: int, harness: Harness) -> Figures:
    seconds, size = numbers(harness, "frame", WANDERERS, "Wanderer", agents)
    yield Figure(["a frame of 640 by 400 pixels"], seconds * 1000, " ms", at_most=16 if agents < MILLION else None)
    yield Figure(["its size"], size / 1e6, " MB", at_most=2)


def edit(path: Path, kind: str, agents: int, harness: Harness) -> Figures:
    (seconds,) = numbers(harness, "edit", path, kind, agents)
    yield Figure(["an edit, the next tick and its frame"], seconds * 1000, " ms", at_most=100)


INSPECTOR = Table(
    "The inspector",
    ["What", "Figure"],
    {
        **{f"inspector-idle/{short(agents)}": partial(idle, agents) for agents in (100, 10_000)},
        **{f"inspector-frame/{short(agents)}": partial(frame, agents) for agents in (1000, 100_000, MILLION)},
        "inspector-edit/dish": partial(edit, DISH, "Cell", 0),
        "inspector-edit/100k": partial(edit, WANDERERS, "Wanderer", 100_000),
    },
)
