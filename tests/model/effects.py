"""Statements that queue something for settling."""

from collections.abc import Callable

from .expressions import bind, evaluate, holder_of, own_cell
from .ledger import Request
from .parse_expressions import Arguments, Node
from .program import Owner
from .state import Agent, Cell, Scope, Values
from .statements import Run, afterwards, run, statement
from .values import AGENT, show


def message(node: Node, scope: Scope) -> dict[str, Cell]:
    return bind(scope.world.program.events[node.event].parameters, node.arguments, scope)


def signed_message(node: Node, scope: Scope) -> dict[str, Cell]:
    return message(node, scope) | {"sender": Cell(AGENT, scope.world.as_value(scope.agent))}


def settings(owner: Owner, arguments: Arguments, scope: Scope) -> Values:
    return {(owner.homes[name], name): evaluate(value, scope) for name, value in arguments}


def aim(node: Node, scope: Scope, action: Callable[[Agent], None]) -> None:
    if target := evaluate(node.target, scope):
        scope.world.queue(scope.agent, lambda: target.destroyed or action(target))


@statement("send")
def send(node: Node, scope: Scope) -> None:
    fields = signed_message(node, scope)
    aim(node, scope, lambda target: scope.world.deliver(target, node.event, fields))


@statement("broadcast")
def broadcast(node: Node, scope: Scope) -> None:
    fields, world = signed_message(node, scope), scope.world
    world.queue(scope.agent, lambda: world.broadcast(world.program.owners[node.kind], node.event, fields))


@statement("tell_host")
def tell_host(node: Node, scope: Scope) -> None:
    fields = ", ".join(show(cell.get()) for cell in message(node, scope).values())
    scope.world.write(scope.agent, f"-> {node.event}({fields})" if fields else f"-> {node.event}")


def queue_birth(node: Node, scope: Scope, kind: Owner, behaviours: set[Owner], values: Values) -> None:
    world = scope.world
    values = values | settings(kind, node.arguments, scope)
    variable = node.variable and own_cell(node.variable, scope)

    def carry_out() -> None:
        newborn = world.give_birth(kind, behaviours, values, world.as_value(scope.agent), node.form == "clone")
        if variable:
            variable.set(newborn)

    world.queue(scope.agent, carry_out)


@statement("spawn")
def spawn(node: Node, scope: Scope) -> None:
    kind = scope.world.program.owners[node.kind]
    for _ in range(evaluate(node.count, scope)):
        queue_birth(node, scope, kind, set(kind.behaviours), {})


@statement("clone")
def clone(node: Node, scope: Scope) -> None:
    agent = scope.agent
    queue_birth(node, scope, agent.kind, set(agent.attached) - {agent.kind}, agent.values())


@statement("destroy")
def destroy(node: Node, scope: Scope) -> None:
    aim(node, scope, scope.world.destroy)


@statement("attach")
def attach(node: Node, scope: Scope) -> None:
    behaviour = scope.world.program.owners[node.name]
    values = settings(behaviour, node.arguments, scope)
    aim(node, scope, lambda target: scope.world.attach(target, behaviour, values))


@statement("detach")
def detach(node: Node, scope: Scope) -> None:
    aim(node, scope, lambda target: scope.world.detach(target, scope.world.program.owners[node.name]))


@statement("take", "claim")
def take(node: Node, scope: Scope) -> Run:
    world = scope.world
    amount = evaluate(node.amount, scope)
    holder, home = holder_of(node.source, scope)
    request = Request(holder, holder and holder.cells.get((home, node.source.name)), amount)
    world.queue(scope.agent, lambda: world.ledger.requests.append(request))
    with afterwards(lambda: node.form == "claim" and world.queue(scope.agent, request.give_back)):
        yield
        if request.granted:
            return (yield from run(node.body, scope))
    return (yield from run(node.otherwise, scope, if_absent=False))
