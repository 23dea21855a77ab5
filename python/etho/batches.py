"""Runs a Python node for all the agents that have reached it. Its arrays are copies, so it may keep them."""

from typing import Any

import numpy as np

from ._native import ffi, lib
from .calls import HOLDERS, BoundNode, store
from .errors import ArgumentError
from .nodes import Batch
from .series import PARTS, STORED, Array, as_stored, has_column, is_series, objects, pointer, read_only
from .signatures import Parameter
from .values import Sort, Variable, decode


def _is_numeric(variable: Variable) -> bool:
    return has_column(variable) and variable.sort is not Sort.ENUM


def _words(array: Array) -> tuple[int, Any]:
    return array.nbytes // (4 * len(array)), pointer("uint32_t", array)


def _read(node: BoundNode, batch: Any, index: int, parameter: Parameter) -> Array:
    sort = parameter.variable.sort
    if _is_numeric(parameter.variable):
        array = np.empty((batch.count, *PARTS.get(sort, ())), STORED[sort])
        lib.py_read_port(batch, batch.ports + index, *_words(array))
        array = array != 0 if sort is Sort.BOOL else array
    else:
        session = node.session
        array = objects(
            [decode(session, lib.py_get_argument(batch, row, index)) for row in batch.rows[0 : batch.count]]
        )
    return array if parameter.passing == lib.ETHO_OUT else read_only(array)


def _write(node: BoundNode, batch: Any, index: int, parameter: Parameter, values: Any) -> None:
    variable = parameter.variable
    if not is_series(variable, values):
        values = np.repeat([values], batch.count, axis=0) if _is_numeric(variable) else [values] * batch.count
    if _is_numeric(variable):
        lib.py_write_port(batch, batch.ports + index, *_words(as_stored(variable, values, (batch.count,))))
        return
    if len(values) != batch.count:
        raise ArgumentError(f"'{variable.name}' needs {batch.count} values, not {len(values)}")
    for row, value in zip(batch.rows[0 : batch.count], values, strict=True):
        store(node.session, batch, row, index, parameter, value)


def _state_ports(batch: Any) -> list[Any]:
    return [ffi.new("etho_port *", (half, 0, 1)) for half in batch.state]


def _context(node: BoundNode, batch: Any) -> Batch:
    ids, halves = np.empty(batch.count, np.int64), np.zeros((2, batch.count), np.uint32)
    lib.py_batch_ids(batch, pointer("int64_t", ids))
    for port, half in zip(_state_ports(batch), halves, strict=True) if node.signature.keeps_running else ():
        lib.py_read_port(batch, port, *_words(half))
    state = halves[1].astype(np.int64) << 32 | halves[0]
    return Batch(read_only(ids), batch.tick, batch.seed, batch.entered, state)


def _write_state(batch: Any, state: Any) -> None:
    whole = np.broadcast_to(np.asarray(state).astype(np.int64, casting="safe"), batch.count)
    for port, half in zip(_state_ports(batch), (whole, whole >> 32), strict=True):
        lib.py_write_port(batch, port, *_words(half.astype(np.uint32)))


def _statuses(node: BoundNode, result: Any, count: int) -> Array:
    if result is None:
        node.outcome(result, node.most_status())
    given = np.asarray(True if result is None else result)
    if given.shape not in ((), (count,)):
        raise ArgumentError(f"the node '{node.signature.name}' gave shape {given.shape} for {count} agents")
    if given.dtype.kind == "b":
        return np.ascontiguousarray(given).view(np.uint8)
    if given.dtype.kind not in "iu" or given.min() < 0 or given.max() > int(node.most_status()):
        raise node.refuse(result)
    return np.ascontiguousarray(given, np.uint8)


def update_batch(node: BoundNode, batch: Any) -> None:
    signature = node.signature
    if not batch.count:
        return
    arguments = {
        each.variable.name: HOLDERS[each.passing](_read(node, batch, i, each))
        for i, each in enumerate(signature.parameters)
    }
    if signature.context:
        arguments[signature.context] = _context(node, batch)
    statuses = _statuses(node, node.function(**arguments), batch.count)
    for i, each in enumerate(signature.parameters):
        if each.passing == lib.ETHO_OUT:
            _write(node, batch, i, each, arguments[each.variable.name].value)
    if signature.context and signature.keeps_running:
        _write_state(batch, arguments[signature.context].state)
    lib.py_set_outcomes(batch, pointer("uint8_t", statuses), len(statuses) > 1)
