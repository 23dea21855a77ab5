"""The type of an expression, for the few places where its value does not tell."""

from .parse_expressions import COMPARISONS, Node
from .state import Scope
from .values import AGENT, BOOL, DOUBLE, FLOAT, INT, TEXT, Type

WIDEST_FIRST = (Type("vec3"), Type("vec2"), DOUBLE, FLOAT)
NONE = Type("none")
RESULTS = (
    {name: Type(name) for name in ("int", "float", "double", "vec2", "vec3")}
    | dict.fromkeys(("len", "random_int"), INT)
    | dict.fromkeys(("length", "distance", "dot", "random"), FLOAT)
    | dict.fromkeys(("heard", "has", "ready"), BOOL)
)


def common(*types: Type) -> Type:
    for wide in WIDEST_FIRST:
        if wide in types:
            return wide
    known = set(types) - {NONE}
    if all(one.name == "list" for one in types):
        return max(types, key=lambda one: one.capacity)
    return known.pop() if len(known) == 1 else AGENT


def type_of(node: Node, scope: Scope) -> Type:
    if not hasattr(node, "type"):
        node.type = infer(node, scope)
    return node.type


def declared_type(definition: Node, scope: Scope) -> Type:
    return definition.declared or type_of(definition.value, scope)


def qualifier(node: Node, scope: Scope) -> str | None:
    """The enum, the behaviour or `world` in front of a dot, if that is what stands there."""
    program = scope.world.program
    name = node.operand.name if node.operand.form == "name" else None
    return name if name in program.enums or name in program.owners else None


def field_type(node: Node, scope: Scope) -> Type:
    program = scope.world.program
    name = qualifier(node, scope) or type_of(node.operand, scope).name
    if name in program.enums:
        return Type(name)
    if name in ("vec2", "vec3"):
        return FLOAT
    return declared_type(program.owners[name].homes[node.name].variables[node.name], Scope(scope.world))


def result_type(node: Node, scope: Scope) -> Type:
    if function := scope.world.program.functions.get(node.name):
        return function.result
    if node.name in RESULTS:
        return RESULTS[node.name]
    narrowest = INT if node.name in ("abs", "sign", "min", "max", "clamp") else FLOAT
    return common(narrowest, *(type_of(argument, scope) for _, argument in node.arguments))


def infer(node: Node, scope: Scope) -> Type:
    match node.form:
        case "literal":
            return {bool: BOOL, int: INT, type(None): NONE}.get(type(node.value), FLOAT)
        case "text":
            return TEXT
        case "name":
            return scope.find(node.name).type
        case "list":
            items = [type_of(item, scope) for item in node.items]
            return Type("list", common(*items) if items else INT, len(items))
        case "index":
            return type_of(node.operand, scope).item
        case "field":
            return field_type(node, scope)
        case "apply":
            return result_type(node, scope)
        case "negate":
            return type_of(node.operand, scope)
        case "conditional":
            return common(*(type_of(side, scope) for side in node.sides))
        case "binary" if node.operator not in COMPARISONS:
            return common(FLOAT if node.operator == "/" else INT, *(type_of(side, scope) for side in node.sides))
    return BOOL
