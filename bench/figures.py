"""What a measurement gives, and how rows make a table."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

from catalogue import MILLION
from harness import Harness


@dataclass(frozen=True)
class Figure:
    """A line of a table: some cells, then the number that a target may bound."""

    cells: Sequence[str | float]
    value: float
    unit: str = "x"
    at_least: float | None = None
    at_most: float | None = None

    @property
    def falls_short(self) -> bool:
        too_low = self.at_least is not None and self.value < self.at_least
        return too_low or (self.at_most is not None and self.value > self.at_most)


Figures = Iterator[Figure]
Measure = Callable[[Harness], Figures]


@dataclass(frozen=True)
class Table:
    title: str
    columns: Sequence[str]
    rows: dict[str, Measure]
    is_long: bool = False  # It runs only when it is named.
    is_bare: bool = False  # It has one row and no targets, so their columns are left out.


def short(count: int) -> str:
    if count >= MILLION:
        return f"{count // MILLION}M"
    return f"{count // 1000}k" if count >= 1000 else str(count)


def nanoseconds_each(seconds: float, count: int) -> float:
    return seconds * 1e9 / count
