"""Usage: measure.py MODEL STEPS SIZE...   Prints a line for each step: its seconds, its agents, and the summary."""

import gc
import sys
import time

from flocking import Flocking
from wolf_sheep import WolfSheep


def main() -> None:
    name, steps, *sizes = sys.argv[1:]
    # Mesa is spared the collector's walks over its grid.
    gc.disable()
    model = {"flocking": Flocking, "wolf_sheep": WolfSheep}[name](*map(int, sizes))
    gc.freeze()
    gc.enable()
    for _ in range(int(steps)):
        agents, start = len(model.agents), time.process_time()
        model.step()
        print(time.process_time() - start, agents, model.summary())


if __name__ == "__main__":
    main()
