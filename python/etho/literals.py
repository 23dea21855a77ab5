"""Python values as Etho source."""

from __future__ import annotations

import math
import re
from numbers import Integral, Real

import numpy as np

ESCAPES = str.maketrans({"\\": "\\\\", '"': '\\"', "{": "\\{", "\n": "\\n", "\t": "\\t"})
TEXT = r'"(?:\\.|[^"\\])*"'
NUMBER = r"\d+(?:\.\d+)?(?:e[+-]?\d+)?"
INNERMOST_BRACKETS = re.compile(r"[(\[][^()\[\]]*[)\]]")
WORD = re.compile(r"(?<![\w.])[^\W\d]\w*")


def literal(value: object) -> str:
    """A tuple of two or three numbers is a vector, and a list is a list."""
    if isinstance(value, bool | np.bool_):
        return "true" if value else "false"
    if isinstance(value, Integral):
        return str(int(value))
    if isinstance(value, Real):
        if not math.isfinite(value):
            raise ValueError(f"Etho source cannot spell {value}")
        return repr(float(value))
    if isinstance(value, str):
        return f'"{value.translate(ESCAPES)}"'
    if isinstance(value, tuple | np.ndarray) and len(value) in (2, 3):
        return f"vec{len(value)}({', '.join(map(literal, value))})"
    if isinstance(value, list):
        return f"[{', '.join(map(literal, value))}]"
    raise TypeError(f"Etho source cannot spell {value!r}")


def outline(source: str) -> str:
    """With `_` for each text and each pair of brackets, and all that it holds."""
    source, count = re.sub(TEXT, "_", source), 1
    while count:
        source, count = INNERMOST_BRACKETS.subn("_", source)
    return source


def indented(source: str, margin: str = "    ") -> str:
    """Unlike textwrap.indent, this leaves alone the Unicode line separators that a text may hold."""
    return margin + source.replace("\n", "\n" + margin)


def braced(head: str, lines: list[str]) -> str:
    return "\n".join([f"{head} {{", *map(indented, lines), "}"]) if lines else f"{head} {{ }}"
