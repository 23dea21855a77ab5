"""Fields, hit tests and what a world looks like."""

from collections.abc import Iterator, Mapping
from enum import IntEnum
from typing import Any, NamedTuple

import numpy as np

from ._native import ffi, lib
from .errors import text_of
from .series import STORED, Array, as_stored, decode_texts, pointer, read_only
from .session import Session
from .values import Sort, Variable, c_text


class Extent(NamedTuple):
    """Both lengths are 0 if the world has no `size`."""

    width: float
    height: float
    wraps: bool


def _copy(items: Any, count: int, dtype: np.dtype[Any]) -> Array:
    return np.frombuffer(ffi.buffer(items, count * dtype.itemsize) if count else b"", dtype).copy()


class Fields(Mapping[str, Array]):
    """The fields of a world by name. Each is a read-only copy, indexed [y, x]; assign to a name to change it."""

    def __init__(self, session: Session) -> None:
        self._session = session

    def __len__(self) -> int:
        with self._session.idle():
            return int(lib.etho_field_count(self._session.world))

    def __iter__(self) -> Iterator[str]:
        with self._session.idle():
            return iter([text_of(self._at(index).name) for index in range(len(self))])

    def __getitem__(self, name: str) -> Array:
        with self._session.idle():
            field = self._at(self._index(name))
            cells = _copy(field.cells, field.rows * field.columns, STORED[Sort(field.sort)])
        return read_only(cells).reshape(field.rows, field.columns)

    def __setitem__(self, name: str, cells: Any) -> None:
        """Takes an array of the field's shape, or one number for all cells."""
        with self._session.idle():
            index = self._index(name)
            field = self._at(index)
            shape = (field.rows, field.columns)
            stored = as_stored(Variable(name, "world", Sort(field.sort)), cells, shape if np.ndim(cells) else ())
            filled = np.ascontiguousarray(np.broadcast_to(stored, shape))
            self._session.call(lib.etho_set_field, index, pointer("char", filled), filled.size)

    def cell_size(self, name: str) -> float:
        with self._session.idle():
            return float(self._at(self._index(name)).cell_size)

    def _index(self, name: str) -> int:
        index = ffi.new("uint32_t *")
        self._session.call(lib.etho_find_field, c_text(name), index)
        return int(index[0])

    def _at(self, index: int) -> Any:
        field = ffi.new("etho_field *")
        self._session.call(lib.etho_get_field, index, field)
        return field


def touching_area(session: Session, area: tuple[float, ...]) -> Array:
    agents, count = ffi.new("const etho_agent **"), ffi.new("size_t *")
    with session.idle():
        session.act(lib.etho_touching_area, area, agents, count)
        return _copy(agents[0], count[0], np.dtype(np.int64)) - 1


def touching_pairs(session: Session) -> Array:
    pairs, count = ffi.new("const etho_pair **"), ffi.new("size_t *")
    with session.idle():
        session.act(lib.etho_touching_pairs, pairs, count)
        return _copy(pairs[0], 2 * count[0], np.dtype(np.int64)).reshape(-1, 2) - 1


class Figure(IntEnum):
    DOT = 0
    CIRCLE = 1
    BOX = 2
    LINE = 3
    TEXT = 4
    SPRITE = 5
    FIELD = 6


class Drawings(NamedTuple):
    """In painting order. `items` is a structured array with the members of etho_drawing."""

    items: Array
    texts: list[str]
    """The member `text` of an item is an index into this, or -1."""


_DRAWING_MEMBERS = {
    **dict.fromkeys(("figure", "layer", "frame", "field"), "i4"),
    **dict.fromkeys(("radius", "angle", "width", "low", "high"), "f4"),
    **dict.fromkeys(("at", "to", "size"), "2f4"),
    **{"colour": "4f4", "agent": "i8", "text": "p"},
}
_DRAWING = np.dtype(
    {
        "names": list(_DRAWING_MEMBERS),
        "formats": list(_DRAWING_MEMBERS.values()),
        "offsets": [ffi.offsetof("etho_drawing", name) for name in _DRAWING_MEMBERS],
        "itemsize": ffi.sizeof("etho_drawing"),
    }
)


def draw(session: Session) -> Drawings:
    drawings, count = ffi.new("const etho_drawing **"), ffi.new("size_t *")
    with session.idle():
        session.act(lib.etho_world_draw, drawings, count)
        items = np.empty(count[0] * _DRAWING.itemsize, np.uint8)
        addresses, with_text = np.empty(count[0], np.uintp), np.empty(count[0], np.intp)
        into = pointer("etho_drawing", items), pointer("uintptr_t", addresses), pointer("intptr_t", with_text)
        found = lib.py_copy_drawings(drawings[0], count[0], *into)
        texts, indexes = decode_texts(addresses[:found])
    items = items.view(_DRAWING)
    items["text"][with_text[:found]] = indexes
    return Drawings(items, texts)
