"""Handles by name, looked up once for each program that a world runs."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Any, NamedTuple

from ._native import ffi, lib
from .errors import text_of
from .values import Variable, c_text, describe

if TYPE_CHECKING:
    from .session import Session


class Slot(NamedTuple):
    """A variable, as the agents of one kind reach it."""

    handle: tuple[int, int]
    variable: Variable


class Message(NamedTuple):
    handle: tuple[int]
    fields: dict[str, Variable]


def listed(item_type: str, function: Callable[..., int], *arguments: Any) -> Any:
    """For the functions that fill what fits and return the whole count."""
    items = ffi.new(f"{item_type}[]", function(*arguments, ffi.NULL, 0))
    function(*arguments, items, len(items))
    return items


class Names:
    """Use it only under the session's lock."""

    def __init__(self) -> None:
        self._owners: dict[tuple[str, str, int | None], int] = {}
        self._slots: dict[tuple[int, str], Slot] = {}
        self._variables: dict[int, dict[str, Variable]] = {}
        self._events: dict[str, Message] = {}

    def owner(self, session: Session, sort: str, name: str, addon: int | None = None) -> int:
        """The handle of a "kind" or a "behaviour"."""
        key = (sort, name, addon)
        if key not in self._owners:
            found = ffi.new(f"etho_{sort} *")
            if addon is None:
                session.call(getattr(lib, f"etho_find_{sort}"), c_text(name), found)
            else:
                session.call(getattr(lib, f"etho_addon_{sort}"), (addon,), c_text(name), found)
            self._owners[key] = found.bits
        return self._owners[key]

    def slot(self, session: Session, owner: int, name: str, find: Any = lib.etho_find_variable) -> Slot:
        known = self._slots.get((owner, name))
        if known is None:
            found = ffi.new("etho_variable *")
            session.call(find, (owner,), c_text(name), found)
            known = self._slots[owner, name] = _describe_slot(session, found[0])
        return known

    def variables(self, session: Session, kind: int) -> dict[str, Variable]:
        if kind not in self._variables:
            self._variables[kind] = _list_variables(session, kind)
        return dict(self._variables[kind])

    def event(self, session: Session, name: str) -> Message:
        if name not in self._events:
            found = ffi.new("etho_event *")
            session.call(lib.etho_find_event, c_text(name), found)
            fields = listed("etho_variable_info", lib.etho_event_fields, session.world, found[0])
            self._events[name] = Message((found.bits,), {each.name: each for each in map(describe, fields)})
        return self._events[name]


def _describe_slot(session: Session, handle: Any) -> Slot:
    info, members, count = ffi.new("etho_variable_info *"), ffi.new("const char *const **"), ffi.new("uint32_t *")
    session.call(lib.etho_describe, handle, info)
    session.call(lib.etho_variable_members, handle, members, count)
    return Slot((handle.owner, handle.index), describe(info, tuple(text_of(members[0][i]) for i in range(count[0]))))


def _list_variables(session: Session, kind: int) -> dict[str, Variable]:
    """By their plain names; by `Owner.name` where an earlier one has that name, or it is ambiguous."""
    handles = listed("etho_variable", lib.etho_kind_variables, session.world, (kind,))
    found, variables = ffi.new("etho_variable *"), {}
    for handle, variable in (_describe_slot(session, each) for each in handles):
        failed = lib.etho_find_variable(session.world, (kind,), c_text(variable.name), found)
        is_plain = not failed and (found.owner, found.index) == handle
        variables[variable.name if is_plain else f"{variable.owner}.{variable.name}"] = variable
    return variables
