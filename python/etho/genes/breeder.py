"""What the breeders of circuits and of trees share."""

from __future__ import annotations

import operator
import re
from abc import ABC, abstractmethod
from collections.abc import Callable
from random import Random
from typing import Generic

from ..errors import ArgumentError, CompileError
from ..literals import NUMBER, TEXT
from .place import Gene, Place

ATTEMPTS = 100
# Texts are matched too, so that the digits in them are passed over.
TEXT_OR_NUMBER = re.compile(rf"{TEXT}|(?<![\w.])((?:(?<![\w)\]])-)?{NUMBER})(?=m?s\b|[^\w.]|$)")


class Breeder(ABC, Generic[Gene]):
    """Proposes changes at random, and keeps the first that the compiler accepts."""

    def __init__(self, place: Place[Gene], max_size: int, seed: int) -> None:
        self._place: Place[Gene] = place
        self._max_size = max_size
        self._random = Random(operator.index(seed))

    def random(self) -> Gene:
        """A new individual."""
        if (made := self._first_sound(self._invent, None)) is None:
            raise ArgumentError(f"nothing that compiles was found within max_size={self._max_size}")
        return made

    def mutate(self, parent: Gene) -> Gene:
        """The parent with one change. It is the parent itself only if no change is found that compiles."""
        return self._child(parent, self._mutator(parent))

    def cross(self, parent: Gene, donor: Gene) -> Gene:
        """The parent with one part replaced by a part of the donor, or the parent itself if none fits."""
        return self._child(parent, self._crosser(parent, donor))

    @abstractmethod
    def _invent(self) -> Gene: ...

    @abstractmethod
    def _mutator(self, parent: Gene) -> Callable[[], Gene]:
        """What proposes its mutants. Like `_crosser`, this raises if a parent does not compile."""

    @abstractmethod
    def _crosser(self, parent: Gene, donor: Gene) -> Callable[[], Gene]: ...

    def _child(self, parent: Gene, propose: Callable[[], Gene]) -> Gene:
        child = self._first_sound(propose, parent)
        return parent if child is None else child

    def _first_sound(self, propose: Callable[[], Gene], parent: Gene | None) -> Gene | None:
        limit = self._max_size if parent is None else max(self._max_size, parent.size)
        for _ in range(ATTEMPTS):
            candidate = propose()
            if candidate != parent and candidate.size <= limit and self._compiles(candidate):
                return candidate
        return None

    def _compiles(self, individual: Gene) -> bool:
        try:
            self._place.compile(individual)
        except CompileError:
            return False
        return True

    def _nudged(self, source: str) -> str:
        """With one of its numbers a little different. An int stays an int."""
        numbers = [found for found in TEXT_OR_NUMBER.finditer(source) if found[1]]
        if not numbers:
            return source
        found = self._random.choice(numbers)
        value = float(found[1])
        change = self._random.gauss(0, 0.1 + 0.3 * abs(value))
        if found[1].lstrip("-").isdigit():
            spelt = str(int(found[1]) + (round(change) or self._random.choice((-1, 1))))
        else:
            spelt = repr(float(f"{value + change:.4g}"))
        return source[: found.start()] + spelt + source[found.end() :]
