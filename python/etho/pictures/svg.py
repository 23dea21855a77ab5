"""Boxes and wires as SVG."""

from __future__ import annotations

import re
import unicodedata
from dataclasses import dataclass
from html import escape

CHARACTER_WIDTH = 7.3
BOX_HEIGHT = 26
MARGIN = 14
LONGEST_LABEL = 44
INK = "#1f2933"
WIRE = "#6b7785"
NOT_IN_XML = re.compile("[\x00-\x1f\ud800-\udfff\ufffe\uffff]")


def safe(text: str) -> str:
    return escape(NOT_IN_XML.sub(" ", text))


@dataclass(eq=False)
class Box:
    text: str
    fill: str
    x: float = 0
    y: float = 0
    """Of its centre."""

    @property
    def label(self) -> str:
        line = " ".join(self.text.split())
        return line if len(line) <= LONGEST_LABEL else line[: LONGEST_LABEL - 1] + "…"

    @property
    def width(self) -> float:
        columns = sum(2 if unicodedata.east_asian_width(each) in "WF" else 1 for each in self.label)
        return columns * CHARACTER_WIDTH + 18

    def svg(self) -> str:
        return (
            f'<g><title>{safe(self.text)}</title><rect x="{self.x - self.width / 2:.1f}" '
            f'y="{self.y - BOX_HEIGHT / 2:.1f}" width="{self.width:.1f}" height="{BOX_HEIGHT}" rx="6" '
            f'fill="{self.fill}" stroke="{WIRE}"/><text x="{self.x:.1f}" y="{self.y + 4:.1f}" '
            f'text-anchor="middle" fill="{INK}">{safe(self.label)}</text></g>'
        )


def wire(path: str) -> str:
    return f'<path d="{path}" fill="none" stroke="{WIRE}" stroke-width="1.3"/>'


def document(boxes: list[Box], wires: list[str]) -> str:
    """It has a background of its own, so that it reads the same in a dark notebook."""
    width = round(max((box.x + box.width / 2 for box in boxes), default=0)) + 2 * MARGIN
    height = round(max((box.y + BOX_HEIGHT / 2 for box in boxes), default=0)) + 2 * MARGIN
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" viewBox="0 0 {width} {height}" '
        f'font-family="monospace" font-size="12"><rect width="{width}" height="{height}" fill="white"/>'
        f'<g transform="translate({MARGIN} {MARGIN})">{"".join(wires)}{"".join(box.svg() for box in boxes)}</g></svg>'
    )
