"""Statements that wrap one body: conditions, loops, timers and calls."""

from contextlib import suppress

from .expressions import bind, evaluate, ticks
from .inference import type_of
from .parse_expressions import Node
from .state import Cell, Scope
from .statements import Break, Run, Task, afterwards, children, run, statement
from .values import INT


@statement("guard")
def guard(node: Node, scope: Scope) -> Run:
    with children([node.body], scope) as (body,):
        while evaluate(node.value, scope):
            if body.tick() is not None:
                return body.result
            yield
        return False


@statement("until")
def until(node: Node, scope: Scope) -> Run:
    with children([node.body], scope) as (body,):
        while not evaluate(node.value, scope):
            if body.tick() is False:
                return False
            yield
        return True


@statement("repeat", "retry")
def repeat(node: Node, scope: Scope) -> Run:
    goes_on = node.form == "repeat"
    for _ in range(evaluate(node.value, scope)):
        if (yield from run(node.body, scope)) != goes_on:
            return not goes_on
    return goes_on


@statement("for")
def for_(node: Node, scope: Scope) -> Run:
    if node.end:
        of, items = INT, range(evaluate(node.value, scope), evaluate(node.end, scope))
    else:
        of, items = type_of(node.value, scope).item, evaluate(node.value, scope)
    with suppress(Break):
        for item in items:
            if not (yield from run(node.body, scope.inner({node.name: Cell(of, item)}))):
                return False
    return True


@statement("while")
def while_(node: Node, scope: Scope) -> Run:
    while evaluate(node.value, scope):
        began = scope.world.tick
        if not (yield from run(node.body, scope)):
            return False
        if scope.world.tick == began:
            yield
    return True


@statement("timeout")
def timeout(node: Node, scope: Scope) -> Run:
    with children([node.body], scope) as (body,):
        for _ in range(ticks(node.duration, scope)):
            if body.tick() is not None:
                return body.result
            yield
    return (yield from run(node.otherwise, scope, if_absent=False))


@statement("cooldown")
def cooldown(node: Node, scope: Scope) -> Run:
    entries, key = (scope.agent.cooldowns, node.name) if node.name else (scope.memory, scope.key(node))
    now, pause = scope.world.tick, ticks(node.duration, scope)
    if key in entries and now - entries[key][0] < pause:
        return run(node.otherwise, scope, if_absent=False)
    entries[key] = (now, pause)
    return run(node.body, scope)


@statement("invert")
def invert(node: Node, scope: Scope) -> Run:
    return not (yield from run(node.body, scope))


@statement("try")
def try_(node: Node, scope: Scope) -> Run:
    yield from run(node.body, scope)
    return True


@statement("once")
def once(node: Node, scope: Scope) -> Run:
    key = scope.key(node)
    if key not in scope.memory:
        scope.memory[key] = yield from run(node.body, scope)
    return scope.memory[key]


@statement("named_once")
def named_once(node: Node, scope: Scope) -> Run | bool:
    if node.name in scope.agent.spent:
        return True
    scope.agent.spent.add(node.name)
    return run(node.body, scope)


@statement("do")
def do(node: Node, scope: Scope) -> Run:
    with afterwards(Task(node.cleanup, scope).tick):
        return (yield from run(node.body, scope))


@statement("call")
def call(node: Node, scope: Scope) -> Run:
    tables = [owner.trees for owner in (scope.owner, *scope.owner.behaviours)]
    tree = next((trees for trees in tables if node.name in trees), scope.world.program.trees)[node.name]
    names = bind(tree.parameters, node.arguments, scope)
    return run(tree.body, Scope(scope.world, scope.agent, tree.owner, scope.memory, names, scope.key(node)))
