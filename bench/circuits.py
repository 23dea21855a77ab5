"""Random 30-block circuits, written as Etho, as data for an interpreter, and as straight-line C."""

import random
import struct
from dataclasses import dataclass
from pathlib import Path

from workload import SOURCES

INPUTS, OUTPUTS, BLOCKS = 2, 4, 30
SIGNALS = INPUTS + BLOCKS
DISTINCT = 10_000

# In the order of workloads/circuit.h. Signals stay from 0 to 1, and clear of denormals, whose cost would hide all else.
OPERATIONS = {
    "ADD": "fract({a} + {b})",
    "MULTIPLY": "1.0 - {a} * {b}",
    "DIFFERENCE": "abs({a} - {b})",
    "LEAST": "min({a}, {b})",
    "MOST": "max({a}, {b})",
    "COMPARE": "if {a} < {b} then 1.0 else 0.0",
    "SWITCH": "if {a} > {k} then {b} else {c}",
    "SMOOTH": "max(lerp({own}, {a}, {k}), 0.001)",
    "OSCILLATOR": "fract({own} + {a} * {k})",
}
NAMES = list(OPERATIONS)


@dataclass(frozen=True)
class Block:
    own: int
    operation: str
    a: int
    b: int
    c: int
    k: float


def make_circuit(seed: int) -> list[Block]:
    """Each block reads the next, so all of them reach an output and no compiler can drop one."""
    rng = random.Random(seed)
    blocks = []
    for own in range(INPUTS, SIGNALS):
        a = (own + 1) % SIGNALS
        b, c = rng.sample([signal for signal in range(SIGNALS) if signal not in (own, a)], 2)
        operation = "OSCILLATOR" if a < INPUTS else rng.choice(NAMES)
        blocks.append(Block(own, operation, a, b, c, rng.randint(8, 56) / 64))
    return blocks


def etho_line(block: Block) -> str:
    target = f"s{block.own}" if block.own < INPUTS + OUTPUTS else f"block s{block.own}: float"
    signals = {"own": f"s{block.own}", "a": f"s{block.a}", "b": f"s{block.b}", "c": f"s{block.c}"}
    return f"        {target} = {OPERATIONS[block.operation].format(k=block.k, **signals)}"


def etho_kind(circuit: list[Block]) -> str:
    variables = [f"    var s{signal} = 0.0" for signal in range(INPUTS + OUTPUTS)]
    seeds = "; ".join(f"s{signal} = seeded(id, {signal})" for signal in range(INPUTS))
    members = [f"    on spawn {{ {seeds} }}", "    circuit {", *map(etho_line, circuit), "    }"]
    return "\n".join(["agent Unit {", *variables, *members, "}", ""])


def packed(circuit: list[Block]) -> bytes:
    return b"".join(struct.pack("4Bf", NAMES.index(b.operation), b.a, b.b, b.c, b.k) for b in circuit)


def c_statements(circuit: list[Block]) -> str:
    values = [
        f"float next{b.own} = evaluate((block){{{b.operation}, {b.a}, {b.b}, {b.c}, {b.k}f}}, s, s[{b.own}]);\n"
        for b in circuit
    ]
    return "".join(values + [f"s[{b.own}] = next{b.own};\n" for b in circuit])


def write_shared(work: Path) -> None:
    circuit = make_circuit(1)
    seeds = (SOURCES / "seeds.etho").read_text(encoding="utf-8")
    (work / "circuit.etho").write_text(seeds + etho_kind(circuit), encoding="utf-8")
    (work / "circuits.bin").write_bytes(packed(circuit))
    (work / "statements.inc").write_text(c_statements(circuit), encoding="utf-8")


def write_distinct(work: Path) -> None:
    circuits = [make_circuit(seed) for seed in range(DISTINCT)]
    (work / "addons.txt").write_text("".join(etho_kind(circuit) + "\f" for circuit in circuits), encoding="utf-8")
    (work / "circuits.bin").write_bytes(b"".join(map(packed, circuits)))
