"""What a world draws, painted by matplotlib."""

from __future__ import annotations

import io
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from ..extras import is_installed, require
from ..space import Figure

if TYPE_CHECKING:
    from matplotlib.axes import Axes

    from ..world import World

Items = NDArray[Any]
BACKGROUND = "#10141c"
TURN = np.linspace(0, 2 * np.pi, 25)
# All outlines have as many points, so that one array holds shapes of any sort in the order of painting.
CIRCLE = np.cos(TURN) + 1j * np.sin(TURN)
SQUARE = np.repeat([1 + 1j, -1 + 1j, -1 - 1j, 1 - 1j, 1 + 1j], 5)
GEOMETRY = ("at", "to", "size", "radius", "angle", "width")


def axes_or_new(axes: Axes | None, feature: str) -> Axes:
    require("matplotlib", feature)
    if axes is not None:
        return axes
    from matplotlib import pyplot

    return pyplot.subplots()[1]


def plot(world: World, axes: Axes | None = None) -> Axes:
    """Paints the world's `on draw` on those axes, or on a new figure. A sprite is shown as its outline."""
    axes = axes_or_new(axes, "etho.plot")
    drawings = world.draw()
    items = finite(drawings.items)
    set_scene(axes, world, items)
    # Dots, texts and fields each need an artist of their own sort. All other figures are polygons.
    sorts = np.where(np.isin(items["figure"], (Figure.DOT, Figure.TEXT, Figure.FIELD)), items["figure"], Figure.BOX)
    for order, run in enumerate(np.split(items, np.flatnonzero(np.diff(sorts)) + 1) if len(items) else []):
        figure = run["figure"][0]
        if figure == Figure.DOT:
            paint_dots(axes, run, order)
        elif figure == Figure.TEXT:
            paint_texts(axes, run, order, drawings.texts)
        elif figure == Figure.FIELD:
            paint_fields(axes, run, order, world)
        else:
            paint_shapes(axes, run, order)
    return axes


def world_png(world: World) -> bytes | None:
    """For notebooks, which show the world's text instead if there is no matplotlib."""
    if not is_installed("matplotlib"):
        return None
    import matplotlib.figure

    figure = matplotlib.figure.Figure()
    plot(world, figure.subplots())
    picture = io.BytesIO()
    figure.savefig(picture, format="png", bbox_inches="tight")
    return picture.getvalue()


def finite(items: Items) -> Items:
    kept: Items = items[np.isfinite(np.column_stack([items[name] for name in GEOMETRY])).all(axis=1)]
    kept["colour"] = np.nan_to_num(kept["colour"]).clip(0, 1)
    return kept


def points(pairs: Items) -> Items:
    return np.asarray(pairs[:, 0] + 1j * pairs[:, 1], complex)


def set_scene(axes: Axes, world: World, items: Items) -> None:
    low, high = np.zeros(2), np.array([world.extent.width, world.extent.height])
    if not high.all():
        reach = (abs(items["radius"]) + np.hypot(*items["size"].T) / 2)[:, None]
        ends = items["to"][items["figure"] == Figure.LINE]
        corners = np.concatenate([items["at"] - reach, items["at"] + reach, ends]) if len(items) else np.zeros((1, 2))
        margin = 1 + 0.05 * np.ptp(corners.astype(float), axis=0).max()
        low, high = corners.min(axis=0) - margin, corners.max(axis=0) + margin
    axes.set(xlim=(low[0], high[0]), ylim=(high[1], low[1]), aspect="equal", facecolor=BACKGROUND)
    axes.set_title(f"tick {world.tick}")
    axes.apply_aspect()


def points_for_a_unit(axes: Axes) -> float:
    left, right = axes.get_xlim()
    return float(axes.bbox.width / (right - left) * 72 / axes.figure.dpi)


def paint_dots(axes: Axes, items: Items, order: int) -> None:
    widths = np.maximum(2 * items["radius"] * points_for_a_unit(axes), 2)
    axes.scatter(items["at"][:, 0], items["at"][:, 1], widths**2, items["colour"], linewidths=0, zorder=order)


def paint_texts(axes: Axes, items: Items, order: int, texts: Sequence[str]) -> None:
    plain: dict[str, Any] = {"parse_math": False, "usetex": False, "ha": "center", "va": "center", "clip_on": True}
    for item in items:
        size = np.clip(item["size"][1] * points_for_a_unit(axes) or 9, 1, 500)
        x, y = item["at"]
        axes.text(x, y, texts[item["text"]], color=item["colour"], size=size, zorder=order, **plain)


def paint_fields(axes: Axes, items: Items, order: int, world: World) -> None:
    for item in items:
        name = list(world.fields)[item["field"]]
        cells, side = world.fields[name], world.fields.cell_size(name)
        pixels = np.tile(item["colour"], (*cells.shape, 1))
        with np.errstate(all="ignore"):
            pixels[..., 3] *= np.nan_to_num((cells - item["low"]) / (item["high"] - item["low"])).clip(0, 1)
        extent = (0, cells.shape[1] * side, cells.shape[0] * side, 0)
        axes.imshow(pixels, extent=extent, origin="upper", interpolation="nearest", zorder=order)


def paint_shapes(axes: Axes, items: Items, order: int) -> None:
    from matplotlib.collections import PolyCollection

    is_line, is_sprite = items["figure"] == Figure.LINE, items["figure"] == Figure.SPRITE
    is_hairline = is_sprite | (is_line & (items["width"] <= 0))
    corners = outlines(items)
    faces = np.where(is_sprite[:, None], 0, items["colour"])
    vertices: Any = np.stack([corners.real, corners.imag], axis=-1)
    shapes = PolyCollection(vertices, facecolors=faces, edgecolors=items["colour"], linewidths=0.7 * is_hairline)
    shapes.set_zorder(order)
    axes.add_collection(shapes, autolim=False)


def outlines(items: Items) -> Items:
    """As complex numbers: each goes round its outer edge, and back round its inner edge if it is hollow."""
    is_circle, is_line = items["figure"] == Figure.CIRCLE, items["figure"] == Figure.LINE
    start, way, width = points(items["at"]), points(items["to"]) - points(items["at"]), items["width"].clip(0)
    half = np.select([is_circle, is_line], [items["radius"] * (1 + 1j), (abs(way) + 1j * width) / 2], 0)
    half += points(items["size"]) / 2
    half[(items["figure"] == Figure.SPRITE) & (half == 0)] = 0.5 + 0.5j
    border = np.where(is_line, 0, width / 2) * (1 + 1j)
    unit = np.where(is_circle[:, None], CIRCLE, SQUARE)

    def edge(size: Items) -> Items:
        return np.asarray(unit.real * size.real.clip(0)[:, None] + 1j * unit.imag * size.imag.clip(0)[:, None])

    outer = edge(half + border)
    inner = np.where(border[:, None] == 0, outer[:, :1], edge(half - border)[:, ::-1])
    turn = np.exp(1j * np.where(is_line, np.angle(way), np.radians(items["angle"])))
    return np.asarray(np.hstack([outer, inner]) * turn[:, None] + np.where(is_line, start + way / 2, start)[:, None])
