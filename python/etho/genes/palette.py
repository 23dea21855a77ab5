"""What new parts of a circuit are made from. The compiler tells the types."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping, Sequence
from random import Random

from ..errors import ArgumentError
from ..literals import NUMBER, literal
from .circuit import Block, Circuit, Output, Signal, Wire, names_read_by, signals_in
from .place import Place
from .structure import Part

ZEROS = {
    "bool": "false",
    "int": "0",
    "float": "0.0",
    "double": "double(0)",
    "vec2": "vec2(0, 0)",
    "vec3": "vec3(0, 0, 0)",
}
CONSTANT = re.compile(rf"true|false|-?{NUMBER}|vec[23]\([-\d.e, ]*\)")


def example_of(declaration: Part) -> Block | None:
    """A call with zeros for what it needs and its defaults for the rest; None if it needs what has no literal."""
    needed: list[str] = []
    named: dict[str, str] = {}
    for parameter in declaration.slots.get("parameters", []):
        default, zero = parameter.text_of("value"), ZEROS.get(parameter.text_of("type"))
        if not (value := default if default and CONSTANT.fullmatch(default) else zero) and not default:
            return None
        if value and (default or named):
            named[parameter.name] = value
        elif value:
            needed.append(value)
    return Block(declaration.name, *needed, **named)


def arithmetic(types: Iterable[str]) -> list[Block]:
    blocks = [Block(">", 0.0, 0.0)]
    for type in dict.fromkeys(["float", *types]):
        if type in ZEROS and type != "bool":
            zero, factor = ZEROS[type], "0.0" if type.startswith("vec") else ZEROS[type]
            blocks += [Block("+", zero, zero), Block("-", zero, zero), Block("*", zero, factor)]
    return blocks


class Palette:
    def __init__(
        self,
        place: Place[Circuit],
        inputs: Iterable[str] | None,
        outputs: Sequence[str],
        blocks: Iterable[Block | str] | None,
        random: Random,
    ) -> None:
        self.types: dict[Signal, str] = {}
        self._place = place
        self._random = random
        present, types = place.analyse(place.read())
        own = {line.name for line in present if not isinstance(line, Output)}
        if inputs is None:
            read = (each for line in present for each in signals_in(line.value) if isinstance(each, str))
            inputs = [e for e in read if e in types and not CONSTANT.fullmatch(e) and own.isdisjoint(names_read_by(e))]
        self.inputs = list(dict.fromkeys(inputs))
        self._learn([*self.inputs, *outputs])
        examples = self._usual(present, types, own) if blocks is None else [self._example(each) for each in blocks]
        self.blocks = [each for each in dict.fromkeys(self._learn(examples)) if isinstance(each, Block)]

    def _usual(self, present: Circuit, types: Mapping[Signal, str], own: set[str]) -> list[Block]:
        declared = [example_of(each) for each in self._place.callables().values() if each.kind == "circuit"]
        used = [
            block.with_inputs([ZEROS.get(types.get(each, ""), each) for each in block.inputs])
            for block in present.blocks
        ]
        portable = [block for block in used if own.isdisjoint(names_read_by(block))]
        return [*filter(None, declared), *arithmetic(self.types.values()), *portable]

    def _example(self, block: Block | str) -> Block:
        if isinstance(block, Block):
            return block
        declaration = self._place.callables().get(block)
        if not (example := declaration and example_of(declaration)):
            advice = f'give an example of its use, such as Block("{block}", 0.0, 0.0)'
            raise ArgumentError(f"'{block}' is no named circuit or func of numbers, bools and vectors; {advice}")
        return example

    def _learn(self, signals: Sequence[Signal]) -> list[Signal]:
        """Notes their types, and gives them as the engine reads them."""
        probe = Circuit(*(Wire(f"probe_{index}", each) for index, each in enumerate(signals)))
        circuit, types = self._place.analyse(probe)
        self.types.update(types)
        self.types.update((each, types[line.name]) for each, line in zip(signals, circuit, strict=True))
        return [line.value for line in circuit]

    def signal(self, type: str, depth: int, own: Mapping[str, str]) -> Signal:
        """At most `depth` blocks deep. `own` has the types of the circuit's registers and wires."""
        makers = [block for block in self.blocks if fits(self.types[block], type)]
        if depth and makers and self._random.random() < 0.8:
            return self._wired(self._random.choice(makers), depth - 1, own)
        names = [name for name in self.inputs if fits(self.types[name], type)]
        names += [name for name in own if fits(own[name], type)]
        if names and (type not in ZEROS or self._random.random() < 0.7):
            return self._random.choice(names)
        return self._constant(type)

    def around(self, value: Signal, type: str, own: Mapping[str, str]) -> Signal:
        """A block of that type, with the value as one of its inputs."""
        openings = [
            (block, index)
            for block in self.blocks
            for index, each in enumerate(block.inputs)
            if fits(self.types[block], type) and self.types.get(each) == type
        ]
        if not openings:
            return value
        example, index = self._random.choice(openings)
        block = self._wired(example, 0, own)
        return block.with_inputs([*block.inputs[:index], value, *block.inputs[index + 1 :]])

    def _wired(self, example: Block, depth: int, own: Mapping[str, str]) -> Block:
        """Half of the named inputs keep their default, which is usually a sensible setting."""
        return example.with_inputs(
            [
                each
                if self.types.get(each) not in ZEROS or (port and self._random.random() < 0.5)
                else self.signal(self.types[each], depth, own)
                for port, each in zip(example.ports, example.inputs, strict=True)
            ]
        )

    def _constant(self, type: str) -> str:
        numbers = tuple(round(self._random.gauss(0, 1), 3) for _ in range(3))
        values = {"bool": numbers[0] > 0, "int": round(2 * numbers[0]), "vec2": numbers[:2], "vec3": numbers}
        return literal(values.get(type, numbers[0]))


def fits(given: str, wanted: str) -> bool:
    return given == wanted or (given, wanted) in (("int", "float"), ("int", "double"), ("float", "double"))
