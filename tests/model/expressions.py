"""The value of an expression."""

import math
from fractions import Fraction
from typing import Any

from .arithmetic import FUNCTIONS, binary, negate
from .errors import BadProgram, Fault, Unsupported
from .inference import declared_type, qualifier, type_of
from .parse_expressions import Arguments, Node
from .program import Owner
from .state import Agent, Cell, Computed, Scope
from .values import Vector, convert, current, show

NOT_MODELLED = ("sin", "cos", "tan", "asin", "acos", "atan", "atan2", "exp", "ln", "pow", "random", "random_int")


def evaluate(node: Node, scope: Scope) -> Any:
    match node.form:
        case "name":
            return scope.find(node.name).get()
        case "literal":
            return node.value
        case "binary":
            return binary(node.operator, evaluate(node.sides[0], scope), evaluate(node.sides[1], scope))
        case "text":
            return "".join(show(evaluate(piece, scope)) for piece in node.pieces)
        case "apply":
            return apply(node, scope)
        case "field":
            return read_field(node, scope)
        case "and":
            return evaluate(node.sides[0], scope) and evaluate(node.sides[1], scope)
        case "or":
            return evaluate(node.sides[0], scope) or evaluate(node.sides[1], scope)
        case "not":
            return not evaluate(node.operand, scope)
        case "negate":
            return negate(evaluate(node.operand, scope))
        case "conditional":
            side = node.sides[0 if evaluate(node.test, scope) else 1]
            return convert(evaluate(side, scope), type_of(node, scope))
        case "list":
            return tuple(evaluate(item, scope) for item in node.items)
        case "index":
            items = evaluate(node.operand, scope)
            return current(items[checked_index(items, evaluate(node.index, scope))])
    other, owner = evaluate(node.operand, scope), scope.world.program.owners[node.name]
    if other is None:
        return False
    if node.form == "is":
        return other.kind is owner
    return owner in (other.attached if is_self(node.operand) else other.frozen_behaviours)


def checked_index(items: tuple, index: int) -> int:
    if not 0 <= index < len(items):
        raise Fault("bad index")
    return index


def is_self(node: Node) -> bool:
    return node.form == "name" and node.name == "self"


def own_cell(node: Node, scope: Scope) -> Cell | None:
    """The cell that `x`, `self.x` or `Body.x` names; nothing for the world's, seen from an agent."""
    if node.form == "name":
        return scope.find(node.name)
    if node.form != "field":
        return None
    if is_self(node.operand):
        return scope.variable(scope.owner, node.name)
    return scope.variable(scope.world.program.owners.get(qualifier(node, scope)), node.name)


def holder_of(node: Node, scope: Scope) -> tuple[Agent | None, Owner]:
    """For `other.x`: the other, and the owner that declares x."""
    seen_as = scope.world.program.owners[type_of(node.operand, scope).name]
    return evaluate(node.operand, scope), seen_as.homes[node.name]


def read_field(node: Node, scope: Scope) -> Any:
    if qualifier(node, scope) in scope.world.program.enums:
        return node.name
    if cell := own_cell(node, scope):
        return cell.get()
    if isinstance(value := evaluate(node.operand, scope), Vector):
        return value["xyz".index(node.name)]
    other, home = holder_of(node, scope)
    if other is None:
        raise Fault("a read through none")
    if home not in (other.kind, *other.kind.behaviours, *other.frozen_behaviours):
        raise Fault("the other agent lacks the behaviour")
    return current(other.frozen[home, node.name])


def apply(node: Node, scope: Scope) -> Any:
    world, agent = scope.world, scope.agent
    if function := world.program.functions.get(node.name):
        inside = Scope(world, names=bind(function.parameters, node.arguments, scope))
        return convert(evaluate(function.value, inside), function.result)
    if node.name in FUNCTIONS:
        return FUNCTIONS[node.name](*(evaluate(argument, scope) for _, argument in node.arguments))
    if node.name in NOT_MODELLED:
        raise Unsupported(f"the function `{node.name}`")
    subject = node.arguments[0][1].name
    if node.name == "heard":
        return any(event == subject for event, _ in agent.heard)
    if node.name == "has":
        return world.program.owners[subject] in agent.attached
    if node.name == "ready":
        return subject not in agent.cooldowns or world.tick >= sum(agent.cooldowns[subject])
    raise BadProgram(f"unknown function {node.name}")


def bind(parameters: list[Node], arguments: Arguments, scope: Scope) -> dict[str, Cell | Computed]:
    given = {name or parameters[place].name: value for place, (name, value) in enumerate(arguments)}
    outside = Scope(scope.world)

    def bound(parameter: Node) -> Cell | Computed:
        of = declared_type(parameter, outside)
        value, where = (given[parameter.name], scope) if parameter.name in given else (parameter.value, outside)
        if parameter.form == "ref":
            return own_cell(value, where)
        if parameter.form == "live":
            return Computed(of, lambda: evaluate(value, where))
        return Cell(of, evaluate(value, where))

    return {parameter.name: bound(parameter) for parameter in parameters}


def ticks(duration: Node, scope: Scope) -> int:
    amount = evaluate(duration.amount, scope)
    if duration.form == "ticks":
        return amount
    if not math.isfinite(amount):
        raise Unsupported("a duration that is not finite")
    return max(1, math.floor(Fraction(amount) * scope.world.program.rate + Fraction(1, 2))) if amount > 0 else 0
