"""Reads the sources, and follows their includes."""

import re
from dataclasses import dataclass
from pathlib import Path

from .scan import Token, scan

INCLUDE = re.compile(r'^#include "([^"]+)".*\n', re.MULTILINE)


@dataclass(eq=False)
class Source:
    path: Path
    text: str  # Without its includes of headers, and with any other included file in place.
    names: list[Token]
    headers: list["Source"]  # Direct and indirect, each after those that it needs.

    @property
    def is_header(self) -> bool:
        return self.path.suffix == ".h"

    def sees(self, other: "Source") -> bool:
        return other is self or other in self.headers


class Reader:
    def __init__(self, include_folders: list[Path]) -> None:
        self.include_folders = include_folders
        self.sources: dict[Path, Source] = {}  # Each after those that it needs.
        self.started: set[Path] = set()

    def locate(self, name: str, includer: Path) -> Path:
        for folder in (includer.parent, *self.include_folders):
            if (folder / name).is_file():
                return (folder / name).resolve()
        raise SystemExit(f"{includer}: error: cannot find '{name}'")

    def expand(self, path: Path, headers: list[Source]) -> str:
        def replace(include: re.Match[str]) -> str:
            included = self.locate(include[1], path)
            if included.suffix != ".h":
                return self.expand(included, headers)
            header = self.read(included)
            headers.extend([*header.headers, header])
            return ""

        return INCLUDE.sub(replace, path.read_text(encoding="utf-8"))

    def read(self, path: Path) -> Source:
        if path not in self.sources:
            if path in self.started:
                raise SystemExit(f"{path}: error: this header includes itself, directly or through others")
            self.started.add(path)
            headers: list[Source] = []
            text = self.expand(path, headers)
            self.sources[path] = Source(path, text, scan(text), list(dict.fromkeys(headers)))
        return self.sources[path]
