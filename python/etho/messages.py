"""The arguments of births, attachments and events. Call these under the session's lock."""

from collections.abc import Mapping
from typing import Any

from ._native import ffi, lib
from .errors import ArgumentError, UnknownNameError
from .series import as_stored, encode_series, has_column, is_series, pointer
from .session import Session
from .values import Encoder, id_of, whole


def spawn(session: Session, kind: int, count: int, values: Mapping[str, Any]) -> range:
    """Returns the ids of the newborns."""
    count = whole(count, 0, (1 << 32) - 1, "the count")
    encoder, shared, series = Encoder(session), [], []
    for name, value in values.items():
        variable = session.names.slot(session, kind, name).variable
        if not is_series(variable, value):
            shared.append((encoder.text(name), encoder.value(variable, value)))
        elif has_column(variable):
            items = encoder.keep(pointer("char", as_stored(variable, value, (count,))))
            series.append((encoder.text(name), items, ffi.NULL))
        else:
            series.append((encoder.text(name), ffi.NULL, encode_series(encoder, variable, value, count)))
    first = ffi.new("etho_agent *")
    series = series if count else []
    session.act(lib.etho_spawn_each, (kind,), count, shared, len(shared), series, len(series), first)
    return range(id_of(first.bits), id_of(first.bits) + count)


def starting_values(encoder: Encoder, session: Session, behaviour: int, values: Mapping[str, Any]) -> list[Any]:
    slots = {name: session.names.slot(session, behaviour, name, lib.etho_behaviour_variable) for name in values}
    return [(encoder.text(name), encoder.value(slot.variable, values[name])) for name, slot in slots.items()]


def encode_event(
    encoder: Encoder, session: Session, name: str, in_order: tuple[Any, ...], named: Mapping[str, Any]
) -> tuple[Any, ...]:
    """The last three arguments of etho_send and etho_send_all."""
    handle, fields = session.names.event(session, name)
    given = dict(zip(fields, in_order, strict=False))
    if len(in_order) > len(fields) or not given.keys().isdisjoint(named):
        raise ArgumentError(f"'{name}' takes one value for each of its fields: {', '.join(fields) or 'none'}")
    if unknown := named.keys() - fields.keys():
        raise UnknownNameError(f"'{name}' has no field '{min(unknown)}'; it has: {', '.join(fields) or 'none'}")
    arguments = [(encoder.text(key), encoder.value(fields[key], value)) for key, value in {**given, **named}.items()]
    return handle, arguments, len(arguments)
