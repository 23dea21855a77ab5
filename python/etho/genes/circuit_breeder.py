"""Genetic programming on circuits. Only signals of one type take each other's place."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import count
from typing import TYPE_CHECKING

from ..errors import ArgumentError, MismatchError
from ..literals import WORD
from .breeder import Breeder
from .circuit import Block, Circuit, Output, Register, Signal, names_read_by, signals_in
from .palette import Palette
from .place import Place

if TYPE_CHECKING:
    from ..program import Program

DEPTH = 2


@dataclass(frozen=True)
class Site:
    """A signal, and where it is: the index of its line, and then of each input on the way down."""

    path: tuple[int, ...]
    value: Signal
    type: str


def sites_in(value: Signal, path: tuple[int, ...], types: Mapping[Signal, str], wanted: str = "") -> Iterator[Site]:
    """`wanted` may be wider than the value's own type: `turn = 0` can become any float."""
    if type := wanted or types.get(value):
        yield Site(path, value, type)
    for index, each in enumerate(value.inputs if isinstance(value, Block) else ()):
        yield from sites_in(each, (*path, index), types)


@lru_cache(maxsize=512)  # The fittest have many children.
def survey(place: Place[Circuit], individual: Circuit) -> tuple[Circuit, list[Site], Mapping[Signal, str]]:
    """As the engine reads it, so that what was given as source is open to change too."""
    circuit, types = place.analyse(individual)
    lines = enumerate(circuit.lines)
    sites = [site for i, line in lines for site in sites_in(line.value, (i,), types, types.get(line.name, ""))]
    return circuit, sites, types


def grafted(value: Signal, path: tuple[int, ...], graft: Signal) -> Signal:
    if not path or not isinstance(value, Block):
        return graft
    return value.with_inputs([grafted(v, path[1:], graft) if i == path[0] else v for i, v in enumerate(value.inputs)])


def with_signal(circuit: Circuit, site: Site, graft: Signal) -> Circuit:
    lines = list(circuit.lines)
    line = lines[site.path[0]]
    lines[site.path[0]] = line.with_value(grafted(line.value, site.path[1:], graft))
    return Circuit(*lines)


def renamed(value: Signal, names: Mapping[str, str]) -> Signal:
    if isinstance(value, Block):
        return value.with_inputs([renamed(each, names) for each in value.inputs])
    return WORD.sub(lambda word: names.get(word[0], word[0]), value)


class CircuitBreeder(Breeder[Circuit]):
    """Makes, mutates and crosses circuits for one place in a program. Each result compiles there.

    `inputs` are the expressions that new parts may read, and `outputs` the variables that a new circuit sets; by
    default, those of the circuit that is there. Each of `blocks` is the name of a named circuit or a `func`, or an
    example such as `Block("min", 0.0, 0.0)`, whose inputs stand for their types. By default they are the ready blocks,
    the program's named circuits, arithmetic, and those of the circuit that is there. The same seed and calls give the
    same circuits.
    """

    def __init__(
        self,
        program: Program | str,
        owner: str | None = None,
        index: int = 0,
        *,
        inputs: Iterable[str] | None = None,
        outputs: Iterable[str] | None = None,
        blocks: Iterable[Block | str] | None = None,
        max_size: int = 40,
        seed: int = 0,
    ) -> None:
        super().__init__(Place(program, Circuit, owner, index), max_size, seed)
        if any(isinstance(each, str) for each in (inputs, outputs, blocks)):
            raise MismatchError("inputs, outputs and blocks are lists")
        self.outputs = self._place.read().outputs if outputs is None else tuple(outputs)
        if not self.outputs:
            raise ArgumentError("a circuit must set something: give outputs")
        self._place.compile(Circuit(*(Output(name, name) for name in self.outputs)))
        self._palette = Palette(self._place, inputs, self.outputs, blocks, self._random)
        self.inputs = tuple(self._palette.inputs)
        self.blocks = tuple(self._palette.blocks)

    def _invent(self) -> Circuit:
        palette = self._palette
        return Circuit(*(Output(name, palette.signal(palette.types[name], DEPTH, {})) for name in self.outputs))

    def _mutator(self, parent: Circuit) -> Callable[[], Circuit]:
        circuit, sites, types = survey(self._place, parent)
        if not sites:
            return self._invent
        own = {line.name: types[line.name] for line in circuit if not isinstance(line, Output)}
        changes: list[Callable[[Site], Signal]] = [
            *[lambda site: self._nudged(site.value) if isinstance(site.value, str) else site.value] * 3,
            lambda site: self._palette.signal(site.type, 0, own),
            lambda site: self._palette.signal(site.type, 1, own),
            lambda site: self._palette.around(site.value, site.type, own),
            lambda site: self._random.choice(
                [each for each in signals_in(site.value) if types.get(each) == site.type] or [site.value]
            ),
        ]

        def mutant() -> Circuit:
            site = self._random.choice(sites)
            if self._random.random() < 0.05:
                name = next(self._free_names(circuit))
                made = Circuit(Register(name, site.value, site.type), *with_signal(circuit, site, name))
            else:
                made = with_signal(circuit, site, self._random.choice(changes)(site))
            return parent if made == circuit else made.pruned()

        return mutant

    def _crosser(self, parent: Circuit, donor: Circuit) -> Callable[[], Circuit]:
        circuit, sites, _ = survey(self._place, parent)
        donor, gifts, _ = survey(self._place, donor)
        pairs = [(site, gift) for site in sites for gift in gifts if site.type == gift.type]
        if not pairs:
            return lambda: parent
        return lambda: self._transplant(circuit, donor, *self._random.choice(pairs))

    def _transplant(self, circuit: Circuit, donor: Circuit, site: Site, gift: Site) -> Circuit:
        """The registers and wires that feed the gift come along, under new names where the circuit has theirs."""
        inner = Circuit(*(line for line in donor if not isinstance(line, Output)))
        needed = inner.lines_behind(names_read_by(gift.value))
        taken = {line.name for line in circuit}
        clashing = [line.name for line in needed if line.name in taken]
        names = dict(zip(clashing, self._free_names(circuit, donor), strict=False))
        moved = [
            replace(each, name=names.get(each.name, each.name), value=renamed(each.value, names)) for each in needed
        ]
        return Circuit(*moved, *with_signal(circuit, site, renamed(gift.value, names))).pruned()

    def _free_names(self, *circuits: Circuit) -> Iterator[str]:
        taken = set(WORD.findall(" ".join(map(str, (*circuits, *self.inputs)))))
        return (name for number in count(1) if (name := f"r{number}") not in taken)
