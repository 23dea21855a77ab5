"""Which program a seed stands for, and which seeds to try."""

import os

from .cases import Case
from .generate.programs import PROFILES, generate

# Chosen to reach each way of running a batch: a row at a time, row lists and bit masks.
POPULATIONS = (1, 3, 40, 3, 300, 1, 37, 3, 1, 3, 12)


def parse_seeds(text: str) -> range:
    first, count = map(int, text.split(":"))
    return range(first, first + count)


def seeds(default_count: int, one_in: int = 1) -> range:
    """ETHO_SEEDS=first:count if it is set. Costly tests take a share of it."""
    chosen = parse_seeds(os.environ.get("ETHO_SEEDS") or f"0:{default_count}")
    return chosen[: -(-len(chosen) // one_in)]


def profile_for(seed: int) -> str:
    return PROFILES[seed % len(PROFILES)]


def case_for(seed: int, population: int | None = None, uncertain: bool = False) -> Case:
    return generate(seed, profile_for(seed), population or POPULATIONS[seed % len(POPULATIONS)], uncertain)
