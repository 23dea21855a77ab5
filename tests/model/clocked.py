"""Timelines, machines and circuits."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from itertools import count
from typing import Any

from .errors import Fault
from .expressions import evaluate, ticks
from .inference import type_of
from .leaves import idle, store
from .parse_expressions import Node
from .state import Cell, Computed, Scope
from .statements import Run, Task, children, statement
from .values import BOOL, FLOAT, Type, zero


@dataclass
class Schedule:
    due: int
    every: int
    left: float
    body: Task


def schedule(entry: Node, scope: Scope) -> Schedule:
    due, every = ticks(entry.first, scope), ticks(entry.every, scope) if entry.every else 0
    left = evaluate(entry.times, scope) if entry.times else math.inf if entry.every else 1
    return Schedule(due, every, left, Task(entry.body, scope))


@statement("timeline")
def timeline(node: Node, scope: Scope) -> Run:
    entries = [schedule(entry, scope) for entry in node.entries]
    for age in count(1):
        for entry in entries:
            if entry.left > 0 and entry.due <= age:
                entry.due += entry.every
                entry.left -= 1
                entry.body.tick()
        if all(entry.left <= 0 for entry in entries):
            break
        yield
    return True


@statement("goto")
def goto(node: Node, scope: Scope) -> Run:
    scope.gotos.append(node.target)
    return idle(node, scope)


def next_state(machine: Node, state: str, body: Task) -> str | None:
    if body.scope.gotos:
        return body.scope.gotos[0]
    scope = body.scope.inner({"done": Cell(BOOL, body.result is True), "failed": Cell(BOOL, body.result is False)})
    lines = [line for line in machine.lines if line.target != state] + machine.states[state].lines
    return next((line.target for line in lines if evaluate(line.value, scope)), None)


@statement("machine")
def machine(node: Node, scope: Scope) -> Run:
    scope = scope.inner({})
    scope.gotos = []
    with children([state.body for state in node.states.values()], scope) as tasks:
        bodies = dict(zip(node.states, tasks, strict=True))
        state = next(iter(bodies))
        while True:
            if target := next_state(node, state, bodies[state]):
                bodies[state].abort()
                if target in ("succeed", "fail"):
                    return target == "succeed"
                state = target
                scope.gotos.clear()
            if bodies[state].result is None:
                bodies[state].tick()
            yield


def names_in(part: Any) -> Iterator[str]:
    if isinstance(part, Node):
        yield from [part.name] if part.form == "name" else names_in(list(vars(part).values()))
    elif isinstance(part, list | tuple):
        for item in part:
            yield from names_in(item)


def signal_types(circuit: Node, scope: Scope) -> dict[str, Type]:
    lines = {line.name: line for line in circuit.lines if line.form != "assign"}
    inputs = {name: set(names_in(line.value)) & set(lines) for name, line in lines.items()}
    typed = scope.inner({})

    def on_cycle(name: str) -> bool:
        reached = set(inputs[name])
        for _ in lines:
            reached = reached.union(*(inputs[other] for other in reached))
        return name in reached

    def infer(name: str) -> Type:
        line = lines[name]
        if line.declared or (line.form == "block" and on_cycle(name)):
            return line.declared or FLOAT
        typed.names.update({other: Computed(infer(other), lambda: None) for other in inputs[name]})
        return type_of(line.value, typed)

    return {name: infer(name) for name in lines}


@statement("circuit")
def circuit(node: Node, scope: Scope) -> None:
    if not hasattr(node, "types"):
        node.types = signal_types(node, scope)
    enums = scope.world.program.enums
    blocks = {line.name: node.types[line.name] for line in node.lines if line.form == "block"}
    registers = {name: Cell(of, zero(of, enums)) for name, of in blocks.items()}
    scope = scope.inner(scope.memory.setdefault(scope.key(node), registers))
    for line in node.lines:
        if line.form == "let":
            scope.names[line.name] = Computed(node.types[line.name], partial(evaluate, line.value, scope))
    results = {}
    for line in node.lines:
        try:
            results[line] = evaluate(line.value, scope)
        except Fault:
            scope.world.had_faults = True
    for line, value in results.items():
        if line.form == "block":
            scope.names[line.name].set(value)
        elif line.form == "assign":
            store(line.target, value, scope)
