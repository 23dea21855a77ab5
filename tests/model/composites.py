"""Statements that choose among children, or run several."""

from .arithmetic import binary
from .errors import Unsupported
from .expressions import evaluate
from .inference import type_of
from .parse_expressions import Node
from .state import Cell, Scope
from .statements import Run, Task, abort_all, children, run, statement
from .values import single


@statement("sequence")
def sequence(node: Node, scope: Scope) -> Run:
    scope = scope.inner({})
    for child in node.children:
        if not (yield from run(child, scope)):
            return False
    return True


@statement("fallback")
def fallback(node: Node, scope: Scope) -> Run:
    for child in node.children:
        if (yield from run(child, scope)):
            return True
    return False


def admit(branch: Node, scope: Scope) -> Scope | None:
    """If the condition of an `if` or a `when` holds, the scope of its body."""
    value = evaluate(branch.value, scope)
    if not value:
        return None
    return scope.inner({branch.name: Cell(type_of(branch.value, scope), value)}) if branch.name else scope


@statement("if")
def if_(node: Node, scope: Scope) -> Run:
    inside = admit(node, scope)
    return run(node.body, inside) if inside else run(node.otherwise, scope)


def guard_holds(branch: Node, task: Task, scope: Scope) -> bool:
    if task.running and branch.name:
        return task.scope.names[branch.name].get() is not None
    if task.running and branch.latch:
        return True
    inside = admit(branch, scope)
    task.scope = inside or task.scope
    return inside is not None


@statement("select")
def select(node: Node, scope: Scope) -> Run:
    with children([branch.body for branch in node.branches], scope) as tasks:
        while True:
            pairs = zip(node.branches, tasks, strict=True)
            chosen = next((task for branch, task in pairs if guard_holds(branch, task, scope)), None)
            abort_all(tasks, but=chosen)
            if chosen is None:
                return False
            if chosen.tick() is not None:
                return chosen.result
            yield


@statement("utility")
def utility(node: Node, scope: Scope) -> Run:
    with children([branch.body for branch in node.branches], scope) as tasks:
        chosen = None
        while tasks:
            scores = [single(evaluate(branch.value, scope)) for branch in node.branches]
            best = max(range(len(scores)), key=scores.__getitem__)
            margin = evaluate(node.hysteresis, scope)
            if chosen is None or scores[best] > binary("+", scores[chosen], margin):
                chosen = best
            abort_all(tasks, but=tasks[chosen])
            if tasks[chosen].tick() is not None:
                return tasks[chosen].result
            yield
        return False


@statement("reactive")
def reactive(node: Node, scope: Scope) -> Run:
    with children(node.children, scope) as tasks:
        while True:
            decider = next((task for task in tasks if task.tick() != node.goes_on), None)
            if decider is None:
                return node.goes_on
            if not decider.running:
                return decider.result
            abort_all(tasks, but=decider)
            yield


@statement("parallel")
def parallel(node: Node, scope: Scope) -> Run:
    with children(node.children, scope) as tasks:
        while True:
            for task in tasks:
                if task.result is None:
                    task.tick()
                results = [each.result for each in tasks]
                if results.count(True) >= node.needed:
                    return True
                if len(tasks) - results.count(False) < node.needed:
                    return False
            yield


@statement("race")
def race(node: Node, scope: Scope) -> Run:
    with children(node.children, scope) as tasks:
        while True:
            for task in tasks:
                if task.tick() is not None:
                    return task.result
            yield


@statement("chance")
def chance(node: Node, scope: Scope) -> Run:
    odds = evaluate(node.value, scope)
    if 0 < odds < 1:
        raise Unsupported("a `chance` that can go either way")
    return run(node.body if odds >= 1 else node.otherwise, scope)


def only_one(candidates: list[Node], scope: Scope) -> Run:
    if len(candidates) > 1:
        raise Unsupported("a draw among several children")
    return run(candidates[0] if candidates else None, scope, if_absent=False)


@statement("choose")
def choose(node: Node, scope: Scope) -> Run:
    return only_one([option.body for option in node.options if evaluate(option.value, scope) > 0], scope)


@statement("shuffle")
def shuffle(node: Node, scope: Scope) -> Run:
    return only_one(node.children, scope)
