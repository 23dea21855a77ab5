"""Where the engine calls Python. An exception fails the node, and is raised again once the engine has returned."""

from __future__ import annotations

import weakref
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from types import TracebackType
from typing import TYPE_CHECKING, Any

from ._native import ffi, lib
from .batches import update_batch
from .calls import BoundNode
from .errors import StateError
from .registry import Extensions, Registry
from .signatures import signature_of

if TYPE_CHECKING:
    from .session import Session


class Hosts:
    """The Python nodes of one world."""

    def __init__(self, session: Session) -> None:
        self._session = weakref.ref(session)
        self._stepper = session.stepper
        self.registry = Registry()
        self.extensions = Extensions()
        self.nodes: dict[str, BoundNode] = {}
        self.error: BaseException | None = None

    def extend(self, added: Extensions, *, needs_plugins: bool = False) -> None:
        """A compiled program brings its plugins with it; one that was read from bytes needs them from the world."""
        for function in added.nodes:
            signature = signature_of(function)
            known = self.nodes.get(signature.name)
            if known is None:
                known = BoundNode(function, signature, self._session, self.note_error)
                self.registry.add(signature, known.handle)
                self.nodes[signature.name] = known
            known.replace(function, signature)
        for path in added.plugins if needs_plugins else ():
            if path not in self.extensions.plugins:
                self.registry.load(path)
        if added.xml and not self.extensions.xml:
            self.registry.add_xml_nodes()
        self.extensions |= added

    def adopt(self, added: Extensions) -> None:
        """Takes only the nodes that it lacks."""
        lacking = tuple(node for node in added.nodes if signature_of(node).name not in self.nodes)
        self.extend(replace(added, nodes=lacking))

    @contextmanager
    def extended(self, added: Extensions) -> Iterator[None]:
        """Brings back the nodes that were replaced if the block fails."""
        before = self.extensions
        try:
            self.extend(added)
            yield
        except BaseException:
            self.extend(before)
            raise

    def running_generators(self) -> list[str]:
        return [name for name, node in self.nodes.items() if node.entries]

    def note_error(self, error: BaseException) -> None:
        self._stepper.stops = True
        if self.error is None or not isinstance(error, Exception):
            self.error = error

    def raise_error(self) -> None:
        if self.error is None:
            return
        self._stepper.stops = False
        try:
            raise self.error
        finally:
            self.error = None


def _node(context: Any) -> BoundNode:
    if not context:
        raise StateError("this world was not given that Python node")
    node: BoundNode = ffi.from_handle(context)
    return node


def _on_error(_: type[BaseException], error: BaseException, traceback: TracebackType) -> None:
    """Unlike `try` in a hook, this also gets a KeyboardInterrupt that comes before the hook's first line."""
    given = traceback.tb_frame.f_locals
    if "batch" in given:
        lib.py_set_outcomes(given["batch"], ffi.NULL, 0)
    context = given["context"] if "context" in given else (given.get("call") or given["batch"]).context
    _node(context).note_error(error.with_traceback(traceback))


def py_update(call: Any) -> int:
    return _node(call.context).update(call, None)


def py_child_updated(call: Any, outcome: int) -> int:
    return _node(call.context).update(call, outcome)


def py_terminate(call: Any, _: int) -> None:
    _node(call.context).terminate(call)


def py_release(context: Any, state: Any) -> None:
    _node(context).release(state)


def py_update_batch(batch: Any) -> None:
    update_batch(_node(batch.context), batch)


for _hook in (py_update, py_child_updated):
    ffi.def_extern(error=lib.ETHO_NODE_ERROR, onerror=_on_error)(_hook)
for _void_hook in (py_terminate, py_release, py_update_batch):
    ffi.def_extern(onerror=_on_error)(_void_hook)
