"""What `etho run` should print. As a command, prints that for a file with a `#>` line."""

import argparse
import csv
import io
import re
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from .cases import Case, Outcome, read_case
from .effects import signed_message
from .errors import Unsupported
from .parse_statements import StatementParser
from .program import Owner, Program
from .state import Scope
from .values import Vector, show
from .world import Action, World


def parse_options(options: list[str]) -> argparse.Namespace:
    parser = argparse.ArgumentParser()
    for name in ("--ticks", "--seed", "--threads"):
        parser.add_argument(name, type=int)
    for name in ("--spawn", "--send", "--dump"):
        parser.add_argument(name, action="append", default=[])
    parser.add_argument("--quiet", action="store_true")
    known, unknown = parser.parse_known_args(options)
    if unknown:
        raise Unsupported(f"the option {unknown[0]}")
    return known


def host_event(world: World, option: str) -> tuple[int, Action]:
    tick, text, number = re.fullmatch(r"(\d+) (.*?)(?:#(\d+))?", option).groups()
    node = StatementParser(f"send {text}").statement()
    fields = signed_message(node, Scope(world))

    def deliver() -> None:
        if node.form == "broadcast":
            world.broadcast(world.program.owners[node.kind], node.event, fields)
            return
        for agent in world.agents[int(number) :][:1] if number else [world.itself]:
            world.deliver(agent, node.event, fields)

    return int(tick), deliver


def columns(name: str, value: Any) -> Iterator[tuple[str, str]]:
    if isinstance(value, Vector):
        yield from ((f"{name}.{axis}", show(part)) for axis, part in zip("xyz", value, strict=False))
    else:
        yield name, show(value)


def dump(world: World, kind: Owner) -> str:
    keys = [(owner, name) for owner in (kind, *kind.behaviours) for name in owner.variables]
    blank = [(name, world.new_cell(owner.variables[name]).value) for owner, name in keys]
    table = io.StringIO()
    writer = csv.writer(table, lineterminator="\n")
    writer.writerow(["id", *(title for name, value in blank for title, _ in columns(name, value))])
    for agent in world.living():
        if agent.kind is kind:
            writer.writerow([agent.id, *(text for key in keys for _, text in columns(key[1], agent.cells[key].value))])
    return table.getvalue()


def simulate(case: Case) -> Outcome:
    options, program = parse_options(case.options), Program(case.source)
    world = World(program, options.quiet)
    spawns = [option.split("=") for option in options.spawn]
    world.start([program.owners[kind] for kind, count in spawns for _ in range(int(count))])
    events = [host_event(world, option) for option in options.send]
    while world.living() if options.ticks is None else world.tick < options.ticks:
        world.step([action for tick, action in events if tick == world.tick + 1])
    dumps = "".join(dump(world, program.owners[kind]) for kind in options.dump)
    return Outcome(world.output() + dumps, int(world.had_faults))


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", type=Path)
    outcome = simulate(read_case(parser.parse_args().file.read_text(encoding="utf-8")))
    sys.stdout.write(outcome.output)
    return outcome.status


if __name__ == "__main__":
    sys.exit(main())
