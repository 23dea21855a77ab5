"""Evolves the circuit of a light-seeking cell, and plots its fitness.

python evolve.py                                # on this machine's cores
python evolve.py --cluster auto --folder runs   # on a Ray cluster; started again, it goes on where it stopped
"""

import argparse
import random
import statistics
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from matplotlib.figure import Figure

import etho

PROGRAM = Path(__file__).with_name("light_seekers.etho")
TICKS = 300
TOURNAMENT = 4


@dataclass(frozen=True)
class Generation:
    champion: etho.Circuit
    best: float
    mean: float


def fitness(world: etho.World) -> float:
    """The mean light on a cell over the run, from 0 to 1."""
    world.step(TICKS)
    return float(world["Cell"]["light_gathered"].mean()) * world.rate / TICKS


def evolve(
    generations: int, size: int, seed: int, cluster: str | None = None, folder: Path | None = None
) -> Iterator[Generation]:
    program = etho.load(PROGRAM)
    breeder = etho.CircuitBreeder(program, "Cell", inputs=["left", "right", "light"], max_size=24, seed=seed)
    chance = random.Random(seed)
    population = [breeder.random() for _ in range(size)]
    for _ in range(generations):
        trials = etho.sweep(program, fitness, seeds=[seed], population=population, cluster=cluster, folder=folder)
        scores = trials.values()
        ranked = [population[index] for index in sorted(range(size), key=lambda index: -scores[index])]
        yield Generation(ranked[0], max(scores), statistics.fmean(scores))
        population = [ranked[0], *(child(ranked, breeder, chance) for _ in range(size - 1))]


def child(ranked: list[etho.Circuit], breeder: etho.CircuitBreeder, chance: random.Random) -> etho.Circuit:
    parent, donor = (ranked[min(chance.choices(range(len(ranked)), k=TOURNAMENT))] for _ in range(2))
    return breeder.cross(parent, donor) if chance.random() < 0.3 else breeder.mutate(parent)


def draw(history: list[Generation], path: Path) -> None:
    figure = Figure(figsize=(10, 3.4), layout="constrained")
    curves, dish = figure.subplots(1, 2)
    curves.plot([each.best for each in history], label="best")
    curves.plot([each.mean for each in history], label="mean")
    curves.set(xlabel="generation", ylabel="mean light on a cell", title="Fitness")
    curves.legend()
    world = etho.World(history[-1].champion.put_in(etho.load(PROGRAM)))
    world.step(TICKS)
    etho.plot(world, dish).set_title(f"The champion's cells after {TICKS} ticks")
    figure.savefig(path)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--generations", type=int, default=25)
    parser.add_argument("--size", type=int, default=60, help="circuits in a generation")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--cluster", help="'auto', or the address of a running Ray cluster")
    parser.add_argument("--folder", type=Path, help="where to keep finished trials")
    parser.add_argument("--plot", type=Path, default=Path("fitness.png"))
    options = parser.parse_args()
    history: list[Generation] = []
    for generation in evolve(options.generations, options.size, options.seed, options.cluster, options.folder):
        print(f"generation {len(history)}: best {generation.best:.3f}, mean {generation.mean:.3f}")
        history.append(generation)
    print(history[-1].champion)
    draw(history, options.plot)


if __name__ == "__main__":
    main()
