"""A value for each of many agents, between NumPy and C."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ._native import ffi
from .errors import ArgumentError, MismatchError, text_of
from .values import Encoder, Sort, Variable

Array = NDArray[Any]

# The sorts that have columns, and how the engine stores them.
STORED: dict[Sort, np.dtype[Any]] = {
    Sort.BOOL: np.dtype(np.int32),
    Sort.INT: np.dtype(np.int32),
    Sort.ENUM: np.dtype(np.int32),
    Sort.FLOAT: np.dtype(np.float32),
    Sort.VEC2: np.dtype(np.float32),
    Sort.VEC3: np.dtype(np.float32),
    Sort.DOUBLE: np.dtype(np.float64),
    Sort.HANDLE: np.dtype(np.uint64),
}
PARTS: dict[Sort, tuple[int, ...]] = {Sort.VEC2: (2,), Sort.VEC3: (3,)}
_PAYLOADS = {**STORED, Sort.BOOL: np.dtype(np.bool_), Sort.AGENT: np.dtype(np.int64), Sort.TEXT: np.dtype(np.uintp)}


def pointer(item_type: str, array: Array) -> Any:
    return ffi.from_buffer(item_type + "[]", array)


def read_only(array: Array) -> Array:
    """For copies, where a write would be lost."""
    array.flags.writeable = False
    return array


def objects(items: Sequence[Any]) -> Array:
    return np.fromiter(items, object, len(items))


def as_tuples(items: Array, lengths: Array) -> Array:
    """Cuts items into tuples of those lengths. Those of one length are made together, with no loop in Python."""
    tuples, ends = np.empty(len(lengths), object), np.cumsum(lengths, dtype=np.intp)
    tuples.fill(())
    for length in np.unique(lengths[lengths > 0]).tolist():
        chosen = np.flatnonzero(lengths == length)
        places = np.arange(-length, 0)[:, None] + ends[chosen]
        tuples[chosen] = np.fromiter(zip(*items[places].tolist(), strict=True), object, len(chosen))
    return tuples


def has_column(variable: Variable) -> bool:
    return not variable.capacity and variable.sort in STORED


def _depth(value: Any) -> int:
    if isinstance(value, int | float | str | bytes) or not hasattr(value, "__len__"):
        return 0
    if hasattr(value, "_session"):  # A group of agents.
        return 1
    if (hasattr(value, "dtype") and value.dtype.kind != "O") or getattr(value, "ndim", None) == 0:
        return np.ndim(value)
    return 1 + _depth(next(iter(value), None))


def is_series(variable: Variable, value: Any) -> bool:
    """Whether it has one more dimension than a single value of the variable."""
    return _depth(value) > (variable.capacity > 0) + (variable.sort in PARTS)


def _check_range(variable: Variable, given: Array) -> None:
    if variable.sort in (Sort.BOOL, Sort.ENUM):
        low, high = 0, len(variable.members) - 1 if variable.members else 1
    elif np.can_cast(given.dtype, STORED[variable.sort]):
        return
    else:
        low, high = np.iinfo(STORED[variable.sort]).min, np.iinfo(STORED[variable.sort]).max
    if int(given.min()) < low or int(given.max()) > high:
        raise ArgumentError(f"the values of '{variable.name}' must be from {low} to {high}")


def _indexes(variable: Variable, names: Array) -> Array:
    index = {name: i for i, name in enumerate(variable.members)}
    try:
        return np.array([index[name] for name in names.ravel().tolist()], np.int32).reshape(names.shape)
    except KeyError as error:
        raise ArgumentError(f"'{variable.name}' cannot be {error}; its members are {variable.members}") from None


def as_stored(variable: Variable, values: Any, shape: tuple[int, ...]) -> Array:
    """Refuses what NumPy would cut or wrap silently. The result is contiguous, and may be `values` itself."""
    stored, given = STORED[variable.sort], np.asarray(values)
    shape += PARTS.get(variable.sort, ())
    if given.dtype.kind == "O":
        given = np.asarray(given.tolist())
    if variable.sort is Sort.ENUM and given.dtype.kind == "U":
        given = _indexes(variable, given)
    if given.shape != shape and (given.size or 0 not in shape):
        raise ArgumentError(f"'{variable.name}' needs an array of shape {shape}, not {given.shape}")
    if not given.size:
        return np.empty(shape, stored)
    if given.dtype.kind not in ("biuf" if stored.kind == "f" else "biu"):
        raise MismatchError(f"'{variable.name}' is of type {variable.sort.name.lower()}, and cannot be {given.dtype}")
    if stored.kind != "f":
        _check_range(variable, given)
    return np.asarray(given, stored, order="C")


def empty_values(sort: Sort, count: int) -> Array:
    """An array of etho_value, with the fields `sort` and `held`."""
    layout: Any = {
        "names": ["sort", "held"],
        "formats": [np.int32, (_PAYLOADS[sort], PARTS.get(sort, ()))],
        "offsets": [0, ffi.offsetof("etho_value", "as")],
        "itemsize": ffi.sizeof("etho_value"),
    }
    return np.zeros(count, np.dtype(layout))


def _encode_texts(encoder: Encoder, variable: Variable, texts: Any) -> Array:
    """Each different text is encoded once."""
    addresses: dict[Any, int] = dict.fromkeys(texts, 0)
    for text in addresses:
        addresses[text] = int(ffi.cast("uintptr_t", encoder.value(variable, text)[1]["text"]))
    return np.fromiter(map(addresses.__getitem__, texts), np.uintp, len(texts))


def _encode_references(encoder: Encoder, agents: Any) -> Array:
    ids = getattr(agents, "ids", agents) if getattr(agents, "_session", None) is encoder.session else agents
    if isinstance(ids, np.ndarray) and ids.ndim == 1 and ids.dtype.kind in "iu":
        return ids.astype(np.int64) + 1
    return np.array([encoder.reference(each) for each in agents], np.uint64).view(np.int64)


def encode_series(encoder: Encoder, variable: Variable, values: Any, count: int) -> Any:
    """Returns an array of etho_value."""
    if len(values) != count:
        raise ArgumentError(f"'{variable.name}' needs {count} values, not {len(values)}")
    if variable.capacity:
        return encoder.array("etho_value", (encoder.value(variable, each) for each in values))
    encoded = empty_values(variable.sort, count)
    encoded["sort"] = variable.sort
    if variable.sort is Sort.TEXT:
        encoded["held"] = _encode_texts(encoder, variable, values.tolist() if hasattr(values, "tolist") else values)
    elif variable.sort is Sort.AGENT:
        encoded["held"] = _encode_references(encoder, values)
    else:
        encoded["held"] = as_stored(variable, values, (count,))
    return encoder.keep(pointer("etho_value", encoded.view(np.uint8)))


def decode_texts(addresses: Array) -> tuple[list[str], Array]:
    """The different texts among C strings, and the index of each string's."""
    distinct = np.unique(addresses) if len(addresses) > 1 else addresses
    texts = [text_of(ffi.cast("char *", address)) for address in distinct.tolist()]
    return texts, np.searchsorted(distinct, addresses)


def decode_series(sort: Sort, values: Array) -> Array:
    held: Array = values["held"]
    if sort is Sort.TEXT:
        texts, indexes = decode_texts(held)
        return objects(texts)[indexes]
    return held - 1 if sort is Sort.AGENT else held.copy()
