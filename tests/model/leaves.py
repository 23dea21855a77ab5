"""Statements without children."""

from typing import Any

from .arithmetic import binary
from .expressions import checked_index, evaluate, holder_of, own_cell, ticks
from .inference import declared_type
from .parse_expressions import Node
from .state import Cell, Scope
from .statements import Break, Run, statement
from .values import Vector, show, single


def store(target: Node, value: Any, scope: Scope) -> None:
    if cell := own_cell(target, scope):
        cell.set(value)
        return
    parts = list(evaluate(target.operand, scope))
    if target.form == "index":
        parts[checked_index(parts, evaluate(target.index, scope))] = value
        store(target.operand, tuple(parts), scope)
    else:
        parts["xyz".index(target.name)] = single(value)
        store(target.operand, Vector(parts), scope)


@statement("assign")
def assign(node: Node, scope: Scope) -> None:
    target, world = node.target, scope.world
    value = evaluate(node.value, scope)
    if target.form == "field" and getattr(target.operand, "name", "") == "world" and scope.agent is not world.itself:
        holder, home = holder_of(target, scope)
        world.queue(scope.agent, lambda: world.ledger.change(holder.cells[home, target.name], node.operator, value))
    else:
        store(target, binary(node.operator, evaluate(target, scope), value) if node.operator else value, scope)


@statement("let")
def let(node: Node, scope: Scope) -> None:
    scope.names[node.name] = Cell(declared_type(node, scope), evaluate(node.value, scope))


@statement("push")
def push(node: Node, scope: Scope) -> None:
    items, item = (evaluate(operand, scope) for operand in node.operands)
    store(node.operands[0], (*items, item), scope)


@statement("remove")
def remove(node: Node, scope: Scope) -> None:
    items, index = (evaluate(operand, scope) for operand in node.operands)
    store(node.operands[0], items[: checked_index(items, index)] + items[index + 1 :], scope)


@statement("check")
def check(node: Node, scope: Scope) -> bool:
    return evaluate(node.value, scope)


@statement("succeed", "fail")
def constant(node: Node, scope: Scope) -> bool:
    return node.form == "succeed"


@statement("break")
def break_(node: Node, scope: Scope) -> None:
    raise Break


@statement("log")
def log(node: Node, scope: Scope) -> None:
    text = show(evaluate(node.value, scope))
    if not scope.world.quiet:
        scope.world.write(scope.agent, text)


@statement("idle")
def idle(node: Node, scope: Scope) -> Run:
    while True:
        yield


@statement("wait")
def wait(node: Node, scope: Scope) -> Run:
    for _ in range(ticks(node.duration, scope)):
        yield
    return True


@statement("wait_until")
def wait_until(node: Node, scope: Scope) -> Run:
    while not evaluate(node.value, scope):
        yield
    return True


@statement("wait_for")
def wait_for(node: Node, scope: Scope) -> Run:
    while True:
        yield
        for event, fields in scope.agent.heard:
            if event == node.event:
                names = {name: Cell(fields[name].type, fields[name].value) for name in (*node.fields, "sender")}
                if evaluate(node.where, scope.inner(names)):
                    scope.names.update(names if node.fields else {})
                    return True
