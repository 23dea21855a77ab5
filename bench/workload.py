"""What describes a workload: an Etho program, the C that does the same job, and how fast Etho must be."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path

BENCH = Path(__file__).resolve().parent
SOURCES = BENCH / "workloads"


@dataclass(frozen=True)
class Baseline:
    """A file of workloads/ that exports what driver/baseline.h describes."""

    file: str
    needed: Mapping[int, float]  # Etho's least speed against it, by the number of agents.
    flags: tuple[str, ...] = ()
    label: str = "C"


@dataclass(frozen=True, eq=False)
class Workload:
    """In `program`, `file`, `flags` and `addons`, {work} stands for the folder that `generate` fills."""

    name: str
    program: str
    baselines: tuple[Baseline, ...] = ()
    sizes: tuple[int, ...] = (100_000, 1_000_000)
    kind: str = "Unit"
    warm_up: int = 20  # Ticks until the agents are spread over their states.
    compare: tuple[str | int, ...] = ("compare", "bits")  # A driver command, less the baseline. See driver/compare.h.
    setup: tuple[str, ...] = ()  # A driver command to run after spawning.
    addons: str = ""  # Programs to add, with one agent each, in place of spawning.
    plugin: Baseline | None = None  # Built as a baseline is, and loaded for its host nodes.
    counts_bytes: bool = False  # With an allocator of the driver's, in place of the default one.
    generate: Callable[[Path], None] | None = None
