"""Two of the examples beside the same models in Mesa."""

import re
import sys
from dataclasses import dataclass
from importlib.util import find_spec
from pathlib import Path
from statistics import fmean
from typing import NamedTuple

from figures import Figure, Figures, Table, nanoseconds_each
from harness import BenchError, Harness, Skipped, output_of
from workload import BENCH, Workload

# The two draw different random numbers, and Mesa's agents move in turn, so their summaries are only alike.
TOLERANCE = 0.25


class Step(NamedTuple):
    seconds: float
    agents: float
    summary: float


@dataclass(frozen=True)
class Match:
    example: str
    sizes: dict[str, int]  # The example's constants, in the order of the Mesa model's arguments.
    steps: int
    summary: tuple[str, ...]  # The driver's command for what the Mesa model's `summary` gives.
    needed: float

    def write_program(self, folder: Path) -> None:
        source = (BENCH.parent / "examples" / f"{self.example}.etho").read_text(encoding="utf-8")
        for name, value in self.sizes.items():
            source = re.sub(rf"^const {name} = .*", f"const {name} = {value}", source, flags=re.MULTILINE)
        (folder / "model.etho").write_text(source, encoding="utf-8")

    def run_etho(self, harness: Harness, workload: Workload) -> list[Step]:
        with harness.empty_world(workload, str(self.steps)) as driver:
            driver.ask("step", 1)  # A meal that is asked for on one tick is eaten on the next.
            steps = []
            for _ in range(self.steps):
                agents = driver.number("population")
                steps.append(Step(driver.number("step-busily", 1), agents, driver.number(*self.summary)))
            return steps

    def run_mesa(self) -> list[Step]:
        arguments = map(str, (self.example, self.steps, *self.sizes.values()))
        output = output_of(sys.executable, BENCH / "mesa_models" / "measure.py", *arguments)
        return [Step(*map(float, line.split())) for line in output.splitlines()]

    def __call__(self, harness: Harness) -> Figures:
        if not find_spec("mesa"):
            raise Skipped("Mesa is not installed; `make bench` gets it")
        workload = Workload(self.example, "{work}/model.etho", generate=self.write_program)
        etho = min((self.run_etho(harness, workload) for _ in range(3 if harness.quick else 9)), key=cost)
        mesa = self.run_mesa()
        ours, theirs = (fmean(step.summary for step in run) for run in (etho, mesa))
        if abs(ours - theirs) > TOLERANCE * theirs:
            raise BenchError(f"mismatch: the summary is {ours:.1f} in Etho, and {theirs:.1f} in Mesa")
        cells = (str(self.steps), ours, theirs, cost(etho), cost(mesa))
        yield Figure(cells, cost(mesa) / cost(etho), at_least=self.needed)


def cost(run: list[Step]) -> float:
    return nanoseconds_each(sum(step.seconds for step in run), int(sum(step.agents for step in run)))


def flocking(scale: int, steps: int) -> Match:
    return Match("flocking", {"SIDE": 150 * scale, "BIRDS": 400 * scale**2}, steps, ("mean", "Bird", "seen"), 400)


def wolf_sheep(scale: int, steps: int) -> Match:
    sizes = {"SIDE": 100 * scale, "SHEEP": 1000 * scale**2, "WOLVES": 500 * scale**2}
    return Match("wolf_sheep", sizes, steps, ("population",), 100)


AGAINST_MESA = Table(
    "Against Mesa; the summary is the birds in sight, or the animals alive",
    ("Steps", "Etho's summary", "Mesa's", "Etho, ns", "Mesa, ns", "Etho's speed"),
    {
        "mesa/flocking/large": flocking(scale=1, steps=100),
        "mesa/flocking/100x": flocking(scale=10, steps=1),
        "mesa/wolf-sheep/large": wolf_sheep(scale=1, steps=100),
        "mesa/wolf-sheep/100x": wolf_sheep(scale=10, steps=4),
    },
)
