"""Compiling source, from text, from a file or from BehaviorTree.CPP XML."""

from __future__ import annotations

import os
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any
from warnings import warn

from ._native import ffi, lib
from .errors import CompileError, CompileWarning, Diagnostic, EthoError, MismatchError, check, text_of
from .names import listed
from .registry import READS_XML, Extensions, Node, Registry
from .sources import Reader, kept_image
from .values import Encoder, Path, c_path

_XML_SUFFIXES = (".xml", ".btproj")


@dataclass(frozen=True)
class _Recipe:
    """All but the source that it takes to compile a program again."""

    extensions: Extensions
    base: Program | None = None
    grants: tuple[str, ...] = ()


@dataclass(frozen=True)
class XmlOptions:
    """How `load` reads BehaviorTree.CPP XML. Zero and None mean the defaults of the `etho` command."""

    tree: str | None = None
    format: int = 0
    rate: int = 0
    tick_once: bool = False
    packages: Mapping[str, Path] = field(default_factory=dict)
    enums: Mapping[str, int] = field(default_factory=dict)
    more_files: Iterable[Path] = ()


class Program:
    """Compiled source, from `compile` or `load`. It never changes, and worlds and threads may share it."""

    def __init__(self, pointer: Any, recipe: _Recipe, warnings: tuple[Diagnostic, ...] = ()) -> None:
        if not isinstance(recipe, _Recipe):
            raise MismatchError("a Program comes from etho.compile or etho.load")
        self._pointer = ffi.gc(pointer, lib.etho_program_release)
        self._recipe = recipe
        self.warnings = warnings

    @staticmethod
    def _lent(pointer: Any, extensions: Extensions) -> Program:
        return Program(lib.etho_program_keep(pointer), _Recipe(extensions))

    @cached_property
    def sources(self) -> Mapping[str, str]:
        """The text of each file by its path, the first one first. A library's path is in angle brackets."""
        return {path: data.decode() for path, data in self._files.items() if not kept_image(data)}

    @cached_property
    def _files(self) -> dict[str, bytes]:
        """The sources and the images."""
        files = listed("etho_source", lib.etho_program_sources, self._pointer)
        return {os.fsdecode(ffi.string(each.path)): ffi.unpack(each.text, each.length) for each in files}

    @property
    def name(self) -> str:
        return next(iter(self.sources))

    @property
    def source(self) -> str:
        return self.sources[self.name]

    def edited(self, texts: Mapping[str, str]) -> Program:
        """Compiles it again, with the same nodes, plugins and images, and these files replaced or added."""
        files = self._files | _encoded(texts)
        return _build(self._recipe, self.name, files[self.name], files)

    def with_constants(self, /, **values: object) -> Program:
        """Compiles it again with these values for its `const`s. For one that is no text, a str is source."""
        from .genes.edits import with_constants

        return with_constants(self, values)

    def _definition(self) -> Definition:
        return Definition(self._recipe, self._files)

    def __repr__(self) -> str:
        return f"<etho.Program {self.name!r}>"

    def __reduce__(self) -> tuple[Any, ...]:
        return _build, (self._recipe, self.name, self._files[self.name], self._files)


def _encoded(texts: Mapping[str, str]) -> dict[str, bytes]:
    return {path: text.encode() for path, text in texts.items()}


def as_program(value: Any) -> Program:
    if not isinstance(value, Program):
        raise MismatchError(f"expected a Program, from etho.compile or etho.load, not {type(value).__name__}")
    return value


def _diagnostic(it: Any) -> Diagnostic:
    file, message, suggestion, rendered = map(text_of, (it.file, it.message, it.suggestion, it.rendered))
    return Diagnostic(it.is_error, file, it.line, it.column, it.length, message, suggestion or None, rendered)


def _warnings(status: int, pointer: Any, reader_error: BaseException | None = None) -> tuple[Diagnostic, ...]:
    """Frees the diagnostics, and raises if the status is a failure."""
    count = lib.etho_diagnostics_count(pointer)
    diagnostics = tuple(_diagnostic(lib.etho_diagnostics_at(pointer, i)) for i in range(count))
    lib.etho_diagnostics_free(pointer)
    if reader_error:
        raise reader_error
    if any(each.is_error for each in diagnostics):
        raise CompileError(diagnostics)
    check(status)
    return diagnostics


class Definition:
    """An etho_compile_def, with all that it points to."""

    def __init__(self, recipe: _Recipe, files: Mapping[str, bytes] | None, registry: Registry | None = None) -> None:
        self.reader = Reader(files, reads_disk=recipe.base is None)
        self.pointer = it = ffi.new("etho_compile_def *", lib.etho_compile_def_default())
        self._encoder = encoder = Encoder()
        encoder.keep(self.reader.serve(it))
        it.grants, it.grant_count = encoder.array("char *", map(encoder.text, recipe.grants)), len(recipe.grants)
        it.nodes = encoder.keep(registry or Registry.for_compiling(recipe.extensions)).pointer
        if recipe.base is not None:
            it.base = encoder.keep(recipe.base._pointer)


def _build(
    recipe: _Recipe,
    name: str,
    source: bytes | None,
    files: Mapping[str, bytes] | None,
    registry: Registry | None = None,
) -> Program:
    """With no source, `name` is the file to read."""
    definition = Definition(recipe, files, registry)
    made, diagnostics = ffi.new("etho_program **"), ffi.new("etho_diagnostics **")
    if source is None:
        status = lib.etho_compile_file(definition.pointer, c_path(name), made, diagnostics)
    else:
        status = lib.etho_compile_text(definition.pointer, c_path(name), source, len(source), made, diagnostics)
    program = Program(made[0], recipe)
    program.warnings = _warnings(status, diagnostics[0], definition.reader.error)
    if "<btcpp>" in program._files:
        program._recipe = replace(recipe, extensions=replace(recipe.extensions, xml=True))
    return program


def _recipe(nodes: Iterable[Node], plugins: Iterable[Path], base: Program | None, grants: Iterable[str]) -> _Recipe:
    extensions = Extensions.of(nodes, plugins)
    if base is not None:
        extensions = as_program(base)._recipe.extensions | extensions
    return _Recipe(extensions, base, (grants,) if isinstance(grants, str) else tuple(grants))


def _warned(program: Program) -> Program:
    for each in program.warnings:
        warn(str(each), CompileWarning, stacklevel=3)
    return program


def compile(
    source: str,
    *,
    name: Path = "source",
    nodes: Iterable[Node] = (),
    plugins: Iterable[Path] = (),
    files: Mapping[str, str] | None = None,
    base: Program | None = None,
    grants: Iterable[str] = (),
) -> Program:
    """Compiles Etho source, or raises CompileError.

    `use "file"` is relative to `name`, and reads from `files` if that is given. With `base` the result is an addon
    for the worlds of that program, which may do only what `grants` names.
    """
    if not isinstance(source, str):
        raise MismatchError(f"the source must be a str, not {type(source).__name__}; etho.load reads a file")
    recipe = _recipe(nodes, plugins, base, grants)
    return _warned(_build(recipe, os.fsdecode(name), source.encode(), None if files is None else _encoded(files)))


def load(
    path: Path, *, nodes: Iterable[Node] = (), plugins: Iterable[Path] = (), xml: XmlOptions | None = None
) -> Program:
    """Compiles a file of Etho source, or of BehaviorTree.CPP XML, whose leaves are the `nodes` of their names."""
    name, recipe = os.fsdecode(path), _recipe(nodes, plugins, None, ())
    os.stat(name)  # A missing file is a FileNotFoundError, as elsewhere in Python.
    if xml is None and not name.lower().endswith(_XML_SUFFIXES):
        return _warned(_build(recipe, name, None, None))
    registry = Registry.for_compiling(recipe.extensions)
    source, warnings = _import_xml(name, xml or XmlOptions(), registry)
    program = _build(recipe, f"{name} (imported)", source.encode(), None, registry)
    program.warnings = warnings + program.warnings
    return _warned(program)


def _import_xml(path: str, options: XmlOptions, registry: Registry) -> tuple[str, tuple[Diagnostic, ...]]:
    if not READS_XML:
        raise EthoError(f"{path}: this build reads no XML; install libpugixml-dev, and install etho again")
    encoder = Encoder()
    definition = ffi.new("etho_btcpp_def *", {"size": ffi.sizeof("etho_btcpp_def"), "nodes": registry.pointer})
    definition.tree = encoder.text(options.tree) if options.tree else ffi.NULL
    definition.format, definition.rate, definition.tick_once = options.format, options.rate, options.tick_once
    packages = [(encoder.text(name), encoder.path(folder)) for name, folder in options.packages.items()]
    enums = [(encoder.text(name), value) for name, value in options.enums.items()]
    more_files = [encoder.path(each) for each in options.more_files]
    definition.packages, definition.package_count = encoder.array("etho_btcpp_package", packages), len(packages)
    definition.enums, definition.enum_count = encoder.array("etho_btcpp_enum", enums), len(enums)
    definition.more_files, definition.more_file_count = encoder.array("char *", more_files), len(more_files)
    source, diagnostics = ffi.new("char **"), ffi.new("etho_diagnostics **")
    status = lib.etho_btcpp_import(definition, c_path(path), source, diagnostics)
    text = text_of(source[0])
    lib.etho_btcpp_free(definition, source[0])
    return text, _warnings(status, diagnostics[0])
