"""The host nodes and plugins that a program may call, and descriptions of every node."""

import os
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any, NamedTuple

from ._native import ffi, lib
from .errors import check, text_of
from .signatures import Signature, signature_of
from .values import Encoder, Path, c_path

Node = Callable[..., Any]
READS_XML = hasattr(lib, "etho_btcpp_import")


@dataclass(frozen=True)
class Extensions:
    nodes: tuple[Node, ...] = ()
    plugins: tuple[str, ...] = ()
    xml: bool = False
    """Whether the nodes of `use btcpp` may be called. They take too long to add to every world."""

    @staticmethod
    def of(nodes: Iterable[Node], plugins: Iterable[Path], *, xml: bool = False) -> "Extensions":
        paths = [plugins] if isinstance(plugins, str | os.PathLike) else plugins
        functions = (nodes,) if callable(nodes) else tuple(nodes)
        return Extensions(functions, tuple(os.path.abspath(path) for path in paths), xml)

    def __or__(self, later: "Extensions") -> "Extensions":
        """Later nodes replace earlier ones of the same name."""
        nodes = {signature_of(node).name: node for node in self.nodes + later.nodes}
        return Extensions(
            tuple(nodes.values()), tuple(dict.fromkeys(self.plugins + later.plugins)), self.xml or later.xml
        )


class Registry:
    def __init__(self) -> None:
        made = ffi.new("etho_registry **")
        check(lib.etho_registry_create(ffi.NULL, made))
        self.pointer = ffi.gc(made[0], lib.etho_registry_release)

    def add_xml_nodes(self) -> None:
        if READS_XML:
            check(lib.etho_btcpp_add_nodes(self.pointer), lib.etho_registry_error(self.pointer))

    @staticmethod
    def for_compiling(extensions: Extensions) -> "Registry":
        """Its Python nodes have no context: each world has a registry of its own that does."""
        made = Registry()
        for node in extensions.nodes:
            made.add(signature_of(node), ffi.NULL)
        for path in extensions.plugins:
            made.load(path)
        return made

    def load(self, path: str) -> None:
        check(lib.etho_registry_load(self.pointer, c_path(path)), lib.etho_registry_error(self.pointer))

    def add(self, signature: Signature, context: Any) -> None:
        encoder, marking = Encoder(), signature.marking
        text = encoder.text
        parameters = encoder.array(
            "etho_parameter",
            (
                (
                    text(each.variable.name),
                    text(each.type),
                    text(each.initial) if each.initial else ffi.NULL,
                    each.passing,
                )
                for each in signature.parameters
            ),
        )
        node = ffi.new("etho_node_def *", {"size": ffi.sizeof("etho_node_def"), "context": context})
        node.info = (text(signature.name), marking.sort, text(marking.category), text(signature.description))
        node.info.parameters, node.info.parameter_count = parameters, len(parameters)
        if marking.batch:
            node.update_batch = lib.py_update_batch
        else:
            node.update = lib.py_update
        if signature.is_generator:
            node.terminate, node.release = lib.py_terminate, lib.py_release
        if marking.sort in (lib.ETHO_DECORATOR, lib.ETHO_COMPOSITE):
            node.child_updated = lib.py_child_updated
        check(lib.etho_registry_add(self.pointer, node), lib.etho_registry_error(self.pointer))


class NodeInfo(NamedTuple):
    """A statement of the language, a tree of a library, or a host node."""

    name: str
    usage: str
    category: str
    description: str
    provider: str
    parameters: dict[str, str]
    """The type of each, as in source."""


def catalog(*, nodes: Iterable[Node] = (), plugins: Iterable[Path] = ()) -> list[NodeInfo]:
    """Describes every node that a program with these extensions could use."""
    registry = Registry.for_compiling(Extensions.of(nodes, plugins))
    made, count = ffi.new("etho_catalog **"), ffi.new("size_t *")
    check(lib.etho_catalog_create(registry.pointer, made))
    with ffi.gc(made[0], lib.etho_catalog_free) as listing:
        entries = lib.etho_catalog_entries(listing, count)
        return [_node_info(entries[i]) for i in range(count[0])]


def _node_info(entry: Any) -> NodeInfo:
    info = entry.info
    parameters = (info.parameters[i] for i in range(info.parameter_count))
    name, usage, category, description, provider = map(
        text_of, (info.name, entry.usage, info.category, info.description, entry.provider)
    )
    types = {text_of(each.name): text_of(each.type) for each in parameters}
    return NodeInfo(name, usage, category, description, provider, types)
