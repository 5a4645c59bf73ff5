"""One region."""

from __future__ import annotations

import warnings
from typing import Any

import numpy as np
from numpy.typing import NDArray

from inrect import _native
from inrect._errors import DistortionWarning, InputError, UndecidedWarning
from inrect._options import Options, TwoNumbers, positive_integer
from inrect._regions import as_mask_or_ring, encode, is_series
from inrect._results import AREA, CAPPED, UPPER_BOUND, GridResult, PolygonResult, polygon_result

NO_POINTS = np.empty((0, 2))


def find(
    region: Any,
    *,
    angle: float | str = 0,
    aspect: float | str | None = None,
    min_size: TwoNumbers | None = None,
    max_size: TwoNumbers | None = None,
    size: TwoNumbers | None = None,
    contains: TwoNumbers | None = None,
    margin: float = 0,
    clearance: float = 0,
    obstacles: Any = None,
    geographic: bool | None = None,
    tolerance: float = 1e-3,
) -> GridResult | PolygonResult | None:
    """The largest rectangle in a mask or a polygon that meets the options, or None.

    Args:
        region: A 2-D array is a mask, inside where it is non-zero, not NaN and not masked. A Shapely geometry, WKB,
            WKT, an (n, 1, 2) contour or anything with `__geo_interface__` is a polygon.
        angle: Degrees of the width side from +x towards +y, or "0,90", "30..60" or "any". At an angle other than 0 a
            mask's pixels count as unit squares, and it gives a PolygonResult.
        aspect: Width / height: a number, "16:9" or "1:2..2:1".
        min_size: The least (width, height).
        max_size: The greatest (width, height).
        size: Exactly this (width, height).
        contains: A point or pixel (x, y) to cover.
        margin: The rectangle, grown by this on every side, still fits.
        clearance: In a polygon, the true distance to keep from the boundary and the obstacles.
        obstacles: In a polygon, a geometry or many that the rectangle may not have in its interior.
        geographic: True takes x and y as longitude and latitude, and measures in metres.
        tolerance: For a range of angles, how near to the optimum the result is proven to be.

    A None that is not proven comes with an UndecidedWarning.
    """
    options = Options(
        angle=angle,
        aspect=aspect,
        min_size=min_size,
        max_size=max_size,
        size=size,
        contains=contains,
        margin=margin,
        clearance=clearance,
        obstacles=obstacles,
        geographic=geographic,
        tolerance=tolerance,
    )
    results = _search(region, options)
    return results[0] if results else None


def find_disjoint(region: Any, count: int, **options: Any) -> list[GridResult] | list[PolygonResult]:
    """Up to `count` rectangles that stay the margin apart, each the largest in what the others leave.

    This is greedy, not a packing. The options are those of `find`.
    """
    return _search(region, Options(positive_integer("count", count), **options))


def _search(region: Any, options: Options) -> list[GridResult] | list[PolygonResult]:
    if is_series(region):
        raise TypeError("this holds many geometries: pass it to inrect.find_many, or pass one of them")
    encoded = None if isinstance(region, np.ndarray) else encode(region)
    array: NDArray[Any] = as_mask_or_ring(region) if encoded is None else NO_POINTS
    if array.dtype == np.uint8:
        options.check_for_mask()
        if options.query.is_turned:
            return _polygon_results(_native.find_in_outline(options.query, array), False, "px")
        found = enumerate(_native.find_in_mask(options.query, array), 1)
        return [GridResult(x, y, width, height, width * height, rank) for rank, (x, y, width, height) in found]
    others = {} if encoded is None else {0: encoded}
    ends = np.array([len(array)], dtype=np.int64)
    table, errors, notes, on_ground, units = _native.find_polygons(
        options.query, array, ends, others, None, options.geographic, None
    )
    for _, error in errors:
        raise InputError(error)
    for _, note in notes:
        warnings.warn(note.removeprefix("warning: "), DistortionWarning, stacklevel=3)
    return _polygon_results(table, on_ground, units)


def _polygon_results(table: NDArray[np.float64], geographic: bool, units: str | None) -> list[PolygonResult]:
    rows = table.tolist()
    for row in rows:
        if row[CAPPED]:
            state = "the gap is wider than the tolerance" if row[AREA] else "it is undecided whether anything fits"
            message = f"the search reached its cap on work, so {state} (upper bound {row[UPPER_BOUND]:.7g})"
            warnings.warn(message, UndecidedWarning, stacklevel=4)
    return [polygon_result(row, geographic, units, rank) for rank, row in enumerate(rows, 1) if row[AREA]]
