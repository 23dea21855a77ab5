"""From the signature of a Python function to the declaration of a host node."""

import inspect
import re
import typing
from collections.abc import Callable
from dataclasses import dataclass
from typing import Annotated, Any

from ._native import lib
from .errors import MismatchError
from .literals import literal
from .nodes import Batch, Call, Live, Marking, Ref
from .values import Reference, Sort, Variable

_TYPE_NAMES: dict[Any, str] = {bool: "bool", int: "int", float: "float", str: "text"}
_SORTS = {sort.name.lower(): sort for sort in Sort if sort not in (Sort.ENUM, Sort.LIST)}
_PASSINGS = {Ref: lib.ETHO_OUT, Live: lib.ETHO_LIVE}


@dataclass(frozen=True)
class Parameter:
    variable: Variable
    type: str
    initial: str | None
    passing: int


@dataclass(frozen=True)
class Signature:
    name: str
    marking: Marking
    description: str
    parameters: tuple[Parameter, ...]
    context: str | None
    """The name of the parameter that takes the Call or Batch."""
    is_generator: bool

    @property
    def keeps_running(self) -> bool:
        return self.marking.sort not in (lib.ETHO_INSTANT_ACTION, lib.ETHO_CONDITION)


def _mentions_agent(hint: Any) -> bool:
    return any(map(_mentions_agent, typing.get_args(hint))) or Reference in getattr(hint, "__mro__", ())


def _type_name(hint: Any) -> str | None:
    if typing.get_origin(hint) is Annotated:
        return next((each for each in reversed(typing.get_args(hint)) if isinstance(each, str)), None)
    is_agent = _mentions_agent(hint) and typing.get_origin(hint) not in (list, tuple)
    return "agent" if is_agent else _TYPE_NAMES.get(hint)


def _literal(value: Any, sort: Sort, type_name: str) -> str:
    if value is None or isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, str):
        return f"{type_name}.{value}" if sort is Sort.ENUM else literal(value)
    if sort in (Sort.VEC2, Sort.VEC3):
        return f"{sort.name.lower()}({', '.join(str(float(part)) for part in value)})"
    return str(value)


def _parameter(node: str, given: inspect.Parameter, hint: Any) -> Parameter:
    passing = _PASSINGS.get(typing.get_origin(hint), lib.ETHO_IN)
    if passing != lib.ETHO_IN:
        (hint,) = typing.get_args(hint)
    type_name = _type_name(hint)
    if type_name is None or given.kind not in (given.POSITIONAL_OR_KEYWORD, given.KEYWORD_ONLY):
        raise MismatchError(
            f"the parameter '{given.name}' of the node '{node}' needs a name to pass it by, and an annotation such as"
            " bool, int, float, str, etho.Vec2, etho.Agent, etho.Ref[float] or Annotated[str, 'AnEnum']"
        )
    listed = re.fullmatch(r"list<\s*(\w+)\s*,\s*(\d+)\s*>", type_name)
    item_type = listed[1] if listed else type_name
    sort = _SORTS.get(item_type) or (Sort.AGENT if _mentions_agent(hint) else Sort.ENUM)
    initial = None
    if given.default is not given.empty:
        items = [_literal(each, sort, item_type) for each in (given.default if listed else [given.default])]
        initial = f"[{', '.join(items)}]" if listed else items[0]
    return Parameter(Variable(given.name, node, sort, int(listed[2]) if listed else 0), type_name, initial, passing)


def _check_form(signature: Signature) -> None:
    has_children = signature.marking.sort in (lib.ETHO_DECORATOR, lib.ETHO_COMPOSITE)
    if signature.is_generator and (signature.marking.batch or not signature.keeps_running):
        raise MismatchError(f"'{signature.name}' cannot be a generator: it is a batch, instant or condition node")
    if has_children and not signature.is_generator:
        raise MismatchError(f"'{signature.name}' must be a generator, which yields call.tick_child()")


def signature_of(function: Callable[..., Any]) -> Signature:
    marking = getattr(function, "etho_node", None)
    if not isinstance(marking, Marking):
        raise MismatchError(f"{function!r} is no node: decorate it with etho.action, etho.condition or the like")
    name = marking.name or function.__name__
    if inspect.iscoroutinefunction(function) or inspect.isasyncgenfunction(function):
        raise MismatchError(f"the node '{name}' cannot be async; write it as a generator")
    parameters, context = [], None
    for given in inspect.signature(function, eval_str=True).parameters.values():
        hint = type(given.default) if given.annotation is given.empty else given.annotation
        if hint is (Batch if marking.batch else Call):
            context = given.name
        else:
            parameters.append(_parameter(name, given, hint))
    is_generator = inspect.isgeneratorfunction(function)
    made = Signature(name, marking, inspect.getdoc(function) or "", tuple(parameters), context, is_generator)
    _check_form(made)
    return made
