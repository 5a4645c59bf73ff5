"""Defines the results of the searches. Their attributes are the command's JSON keys.

Users keep pickles of these classes, so a field is never renamed, and a new one needs a default.
"""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Any

from inrect._drawing import Drawn

Point = tuple[float, float]


@dataclass(frozen=True)
class _Cells(Drawn):
    """An axis-aligned rectangle of whole cells."""

    x: int
    y: int
    width: int
    height: int
    area: int

    @property
    def slices(self) -> tuple[slice, slice]:
        """The rows and the columns: `image[result.slices]` is the rectangle."""
        return slice(self.y, self.y + self.height), slice(self.x, self.x + self.width)

    def _repr_svg_(self) -> str:
        right, bottom = self.x + self.width, self.y + self.height
        return self._draw([((self.x, self.y), (right, self.y), (right, bottom), (self.x, bottom))], self.area, "px")


@dataclass(frozen=True)
class GridResult(_Cells):
    """A rectangle of whole pixels, counted from the top left.

    `rank` counts from 1 in `find_disjoint` and among ties, and `part` from 0 in `find_each_part`. `label` is the value
    that `find_each_label` searched. With `max_outside`, `outside` counts the rectangle's outside pixels, and no allowed
    rectangle is larger than `upper_bound`.
    """

    rank: int = field(default=1, repr=False)
    part: int | None = field(default=None, repr=False)
    label: int | None = field(default=None, repr=False)
    outside: int | None = field(default=None, repr=False)
    upper_bound: int | None = field(default=None, repr=False)


@dataclass(frozen=True)
class FlipResult(_Cells):
    """A block that is all white once these `rows` and `columns` are repainted."""

    rows: list[int]
    columns: list[int]


@dataclass(frozen=True, repr=False)
class PolygonResult(Drawn):
    """A rectangle at some angle. No rectangle that meets the options is larger than `upper_bound`.

    `corners` run counter-clockwise, and `angle` is that of the width side, in degrees in (-90, 90]. With
    `geographic`, lengths are metres on the ground, while `center` and `corners` stay in the region's coordinates.
    """

    area: float
    width: float
    height: float
    angle: float
    center: Point
    corners: tuple[Point, ...]
    upper_bound: float
    repaired: bool = False
    geographic: bool = False
    units: str | None = None
    rank: int = 1
    part: int | None = None
    label: int | None = None

    @property
    def slices(self) -> tuple[slice, slice]:
        """The rows and the columns. Like `x` and `y`, they exist only for an axis-aligned rectangle of whole pixels."""
        (left, top), (right, bottom) = min(self.corners), max(self.corners)
        if self.angle % 90 or any(end % 1 or end < 0 for end in (left, top, right, bottom)):
            raise AttributeError("only an axis-aligned rectangle of whole pixels has x, y and slices")
        return slice(int(top), int(bottom)), slice(int(left), int(right))

    @property
    def x(self) -> int:
        return int(self.slices[1].start)

    @property
    def y(self) -> int:
        return int(self.slices[0].start)

    @property
    def __geo_interface__(self) -> dict[str, Any]:
        return {"type": "Polygon", "coordinates": ((*self.corners, self.corners[0]),)}

    def _repr_svg_(self) -> str:
        return self._draw([self.corners], self.area, self.units, self.geographic)

    def __repr__(self) -> str:
        numbers = ", ".join(f"{name}={getattr(self, name):.7g}" for name in ("area", "width", "height", "angle"))
        flags = "".join(f", {name}=True" for name in ("repaired", "geographic") if getattr(self, name))
        center = f"({self.center[0]:.10g}, {self.center[1]:.10g})"
        return f"PolygonResult({numbers}, center={center}, upper_bound={self.upper_bound:.7g}{flags})"


Result = GridResult | PolygonResult


def result_of(keys: dict[str, Any]) -> Result | None:
    """Returns the result for a record of the engine, or None if it is a miss."""
    if not keys["area"]:
        return None
    return GridResult(**keys) if "x" in keys else PolygonResult(**keys)


@dataclass(frozen=True)
class BoxResult:
    """A box of whole voxels. `label` is the value that was searched, if each label was."""

    x: int
    y: int
    z: int
    width: int
    height: int
    depth: int
    volume: int
    label: int | None = field(default=None, repr=False)
    axes: str = field(default="zyx", repr=False, compare=False)

    @property
    def slices(self) -> tuple[slice, ...]:
        """A slice for each of the `axes` that the array had: `stack[result.slices]` is the box."""
        spans = {"x": (self.x, self.width), "y": (self.y, self.height), "z": (self.z, self.depth)}
        slices = {letter: slice(start, start + length) for letter, (start, length) in spans.items()}
        return tuple(slices.get(letter, slice(None)) for letter in self.axes)


@dataclass(frozen=True)
class Pair:
    """Two corner `tiles`, and the rectangle of tiles that they span."""

    x: int
    y: int
    width: int
    height: int
    area: int
    tiles: tuple[tuple[int, int], tuple[int, int]]


@dataclass(frozen=True)
class CornersResult:
    """The best pair `anywhere`, and the best pair `inside` the loop. `inside` is None after `anywhere=True`."""

    anywhere: Pair
    inside: Pair | None
