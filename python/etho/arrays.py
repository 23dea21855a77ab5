"""Arrays over a world's own memory.

The engine keeps the memory of a held column alive, and leaves it for good when the rows change. Then every view that
NumPy has told us of becomes read-only. Views that it tells nobody of, such as those of `np.asarray`, `memoryview` and
other libraries, stay writable; so the abandoned memory is compared with a copy now and then, before it is freed, and
at exit.
"""

from __future__ import annotations

import atexit
import sys
import warnings
import weakref
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from ._native import ffi, lib
from .errors import StaleArrayError, check
from .series import PARTS, STORED, Array
from .values import Sort, Variable

# Together they bound the comparing that one call into the world does on average.
_BYTES_FOR_A_CALL = 1 << 15
_ARRAYS_FOR_A_CALL = 4
_all_leases: weakref.WeakSet[Leases] = weakref.WeakSet()


class Column(np.ndarray[Any, Any]):
    """A NumPy array that turns read-only, with all its slices, when the agents that it stands for have changed."""

    _lease: Lease | None = None

    def __array_finalize__(self, source: Any) -> None:
        lease = getattr(source, "_lease", None)
        if lease is not None and self.base is not None and np.may_share_memory(self, source):
            lease.track(self)

    def __array_wrap__(self, array: Any, context: Any = None, return_scalar: bool = False, /) -> Any:
        """The results of arithmetic are plain arrays and numbers."""
        if array is self:
            return self
        return np.asarray(array) if array.ndim else array[()]

    def __reduce_ex__(self, protocol: Any) -> Any:
        return np.array(self).__reduce_ex__(protocol)

    def __repr__(self) -> str:
        return repr(np.asarray(self))

    @property
    def stale(self) -> bool:
        """Whether it has stopped following the world."""
        return self._lease is not None and self._lease.last_seen is not None


class Lease:
    """One held column, and the views of it."""

    def __init__(self, title: str, variable: Variable, column: Any, hold: Any) -> None:
        self.title = title
        self.hold = ffi.gc(hold, lib.etho_hold_release)
        self.start = ffi.cast("char *", column.parts[0])
        self.dtype = np.dtype(np.bool_) if variable.sort is Sort.BOOL else STORED[variable.sort]
        self.offset = 3 if variable.sort is Sort.BOOL and sys.byteorder == "big" else 0
        self.shape = (column.count, *PARTS.get(variable.sort, ()))
        self.strides: tuple[int, ...] = (STORED[variable.sort].itemsize,)
        self.size: int = column.count * self.strides[0]
        if variable.sort in PARTS:
            self.strides += (ffi.cast("char *", column.parts[1]) - self.start,)
            self.size += (self.shape[1] - 1) * self.strides[1]
        self.views: dict[int, weakref.ref[Column]] = {}
        self.buffer: Callable[[], Any] = lambda: None  # A weak reference to the base of all the views.
        self.last_seen: bytes | None = None
        self.due = 0

    def track(self, view: Column) -> Column:
        view._lease = self
        self.views[id(view)] = weakref.ref(view, partial(self.views.pop, id(view)))
        return view

    def view(self, buffer: Any) -> Column:
        return self.track(Column(self.shape, self.dtype, buffer, self.offset, self.strides))

    def freeze(self) -> list[Column]:
        """Returns the views that were writable."""
        views = (reference() for reference in list(self.views.values()))
        writable = [view for view in views if view is not None and view.flags.writeable]
        for view in writable:
            view.flags.writeable = False
        return writable

    def contents(self) -> bytes:
        return bytes(ffi.buffer(self.start, self.size))

    def was_written(self) -> bool:
        """Since it went stale, or since this was last asked."""
        before, self.last_seen = self.last_seen, self.contents()
        return before != self.last_seen


class Leases:
    """All the arrays of one world. Arrays may be freed on any thread, at any time."""

    def __init__(self) -> None:
        self.live: dict[Lease, object] = {}  # With the kind and the variable of each.
        self.suspects: dict[Lease, None] = {}
        self.lost: str | None = None
        self._listed: tuple[Any, int, list[Lease]] | None = None  # The live holds for C, with what keeps them alive.
        self._calls = 0
        self._closed = False
        _all_leases.add(self)

    def array(self, world: Any, kind: int, handle: tuple[int, int], variable: Variable) -> Array:
        key = (kind, handle)
        for lease, its_key in list(self.live.items()):
            if its_key == key and (buffer := lease.buffer()) is not None:
                return lease.view(buffer)
        column, hold = ffi.new("etho_column *"), ffi.new("etho_column_hold **")
        check(lib.etho_hold_column(world, (kind,), handle, column, hold), lib.etho_world_error(world))
        if not column.count:
            dtype = np.bool_ if variable.sort is Sort.BOOL else STORED[variable.sort]
            return np.empty((0, *PARTS.get(variable.sort, ())), dtype)
        made = Lease(f"{variable.owner}.{variable.name}", variable, column, hold[0])
        self.live[made], self._listed = key, None
        buffer = ffi.buffer(ffi.gc(made.start, lambda _: self._forget(made)), made.size)
        made.buffer = weakref.ref(buffer)
        return made.view(buffer)

    def freeze(self) -> list[Column]:
        return [view for lease in list(self.live) for view in lease.freeze()]

    def renew(self, world: Any) -> None:
        """One call serves for all, unless some have ended."""
        holds, count, _ = self._listed or self._list()
        if lib.py_renew(world, holds, count):
            return
        self._listed = None
        for lease in list(self.live):
            if lib.etho_hold_renew(world, lease.hold):
                self._end(lease)

    def close(self) -> None:
        self._closed, self._listed = True, None
        for lease in list(self.live):
            self._end(lease)

    def check(self, *, everything: bool = False) -> None:
        """Raises, once, for a write to a stale array."""
        self._calls += 1
        for lease in [each for each in list(self.suspects) if everything or each.due <= self._calls]:
            lease.due = self._calls + lease.size // _BYTES_FOR_A_CALL + len(self.suspects) // _ARRAYS_FOR_A_CALL
            if lease.was_written():
                self.lost = lease.title
        title, self.lost = self.lost, None
        if title:
            raise StaleArrayError(_lost_write(title))

    def _list(self) -> tuple[Any, int, list[Lease]]:
        leases = list(self.live)
        listed = self._listed = ffi.new("etho_column_hold *[]", [each.hold for each in leases]), len(leases), leases
        return listed

    def _end(self, lease: Lease) -> None:
        lease.freeze()
        lease.last_seen = lease.contents()
        self.suspects[lease] = None
        if self.live.pop(lease, None) is None:  # Its last view was freed meanwhile.
            self.suspects.pop(lease, None)

    def _forget(self, lease: Lease) -> None:
        self.live.pop(lease, None)
        self._listed = None
        self.suspects.pop(lease, None)
        if lease.last_seen is None or not lease.was_written():
            return
        if self._closed:
            warnings.warn(_lost_write(lease.title), RuntimeWarning, stacklevel=3)
        else:
            self.lost = lease.title


@atexit.register
def _report_at_exit() -> None:
    """No later call will, and an exception would not change the exit status."""
    for leases in list(_all_leases):
        try:
            leases.check(everything=True)
        except StaleArrayError as error:
            warnings.warn(str(error), RuntimeWarning, stacklevel=1)


def _lost_write(title: str) -> str:
    return f"a write to a stale array of '{title}' did not reach the world; get the array again after agents change"
