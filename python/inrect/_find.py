"""Finds rectangles in one region."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import groupby
from operator import itemgetter
from typing import Any, Literal, overload

from inrect import _native
from inrect._drawing import in_front_of
from inrect._errors import warn_of
from inrect._grid import grid_beside
from inrect._options import TwoNumbers, given_options, make_session, positive_integer
from inrect._pixels import describe_labels, refuse_band_keywords
from inrect._regions import as_only_region, is_series
from inrect._results import GridResult, PolygonResult, Result, result_of
from inrect._tables import split_row


@overload
def find(region: Any = None, *, ties: Literal[False] = False, **options: Any) -> Result | None: ...
@overload
def find(region: Any = None, *, ties: Literal[True], **options: Any) -> list[GridResult]: ...
def find(
    region: Any = None,
    *,
    sheet: TwoNumbers | None = None,
    disc: float | None = None,
    slope: float | str | None = None,
    azimuth: float | None = None,
    angle: float | str | None = None,
    aspect: float | str | None = None,
    min_size: TwoNumbers | None = None,
    max_size: TwoNumbers | None = None,
    size: TwoNumbers | None = None,
    contains: TwoNumbers | None = None,
    margin: float = 0,
    clearance: float = 0,
    obstacles: Any = None,
    geographic: bool | None = None,
    tolerance: float | None = None,
    effort: float | None = None,
    avoid: Sequence[tuple[Any, Any]] | None = None,
    match: str | None = None,
    crs: Any = None,
    align_to: Any = None,
    near: TwoNumbers | str | None = None,
    roomiest: bool = False,
    max_outside: int | str | None = None,
    multiple_of: int | None = None,
    ties: bool = False,
    convex: bool = False,
    guard: int | None = None,
    units: str | None = None,
    background: float | str | Sequence[int] | None = None,
    fuzz: float | None = None,
    min_alpha: float | None = None,
    all_bands: bool = False,
    invert: bool = False,
    fill_holes: bool | int = False,
    mask: Any = None,
    valid: Sequence[float | str] | str | None = None,
    axes: str | None = None,
    channel_axis: int | None = None,
    alpha: bool | None = None,
    **options: Any,
) -> Result | list[GridResult] | None:
    """Returns the largest rectangle in a mask, an image or a polygon that meets the options, or None.

    Args:
        region: A 2-D array is a mask, inside where it is non-zero, not NaN and not masked. A PIL image of several
            bands is an image, and so is a 3-D array with `background` or an option below it. A Shapely geometry, WKB,
            WKT, an (n, 1, 2) contour, a list of (x, y), a list of such rings, or anything with `__geo_interface__` is
            a polygon. An SRID gives its CRS. A Path is read as the command reads it.
        sheet: In place of a region, a rectangle of this (width, height) with a corner at the origin.
        disc: In place of a region, a circle of this diameter around the origin.
        slope: The polygon is a roof seen from above, with this pitch in degrees, or with "z" in the plane of its own
            z values. Lengths and areas are on the roof, and corners stay in the polygon's coordinates.
        azimuth: The compass direction that a roof faces, clockwise from +y. The width side runs along the eave.
        angle: Degrees of the width side from +x towards +y, or "0,90", "30..60", "any", "edges" or "longest-edge".
            By default 0; at any other a mask's pixels count as unit squares, and it gives a PolygonResult.
        aspect: Width / height: a number, "16:9" or "1:2..2:1".
        min_size: The least (width, height).
        max_size: The greatest (width, height).
        size: Exactly this (width, height).
        contains: A point or pixel (x, y) to cover.
        margin: The rectangle, grown by this on every side, still fits.
        clearance: The true distance to keep from the boundary and the obstacles, or a mask's outside pixels and edge.
        obstacles: In a polygon, a geometry, many, or a Path, that the rectangle may not have in its interior.
        geographic: True takes x and y as longitude and latitude, and measures in metres. False takes them as they are.
        tolerance: For a range of angles, how near to the optimum the result is proven to be. The default is 0.001.
        effort: For a range of angles and `max_outside`, multiplies the cap on work. The default is 1.
        avoid: Pairs of obstacles and the true distance to keep from them, in place of the clearance. For a distance for
            each obstacle, give the name of their column as "@name", or an array.
        match: The name of a column. An obstacle that has it counts only if the region, which is a row or a feature, has
            the same value in it.
        crs: The CRS of the geometries that declare none. Obstacles in another CRS than the region's are reprojected.
        align_to: Lines or polygons. The width side is parallel to their segment that is nearest to the centroid.
        near: A point (x, y) or "centroid". Of all places for the winning size and angle, take the nearest.
        roomiest: Of all places for the winning size and angle, take the one that allows the widest margin.
        max_outside: An upright rectangle of pixels may hold this many outside pixels, or a share such as "1%".
        multiple_of: The width and the height of an upright rectangle are multiples of this many pixels.
        ties: Return a list of every upright rectangle of pixels that has the winning area.
        convex: In a mask, drop specks and take each part as its convex hull.
        guard: In a mask, grow the outside by this many pixels.
        units: "map" takes lengths and points on the map of a georeferenced file. The result stays in pixels.
            "user" or "page" chooses the units of an SVG file.
        background: A colour that is outside, as transparent and missing pixels are: "black", "white", "#RRGGBB",
            (r, g, b), a number, or "auto" for the colour of the border.
        fuzz: A pixel is outside too if every band is within this of the background. The default is 0, or 8 in a JPEG.
        min_alpha: A pixel whose alpha is below this is outside.
        all_bands: A pixel is outside if any band is NaN or masked, and not only if all are.
        invert: Swap inside and outside.
        fill_holes: Count outside pixels as inside unless they are connected to the image's edge. A number fills only
            holes of up to that many pixels.
        mask: An array of the same height and width, or a Path. A pixel is outside too where this is 0.
        valid: The values of `mask` that are valid, as numbers or ranges such as "4..6". Any other is outside.
        axes: What the axes of an array are: y and x, c for bands, and z for the frames of a stack, as in "zyx" or
            "zyxc". A pixel is inside if it is inside in every frame. An xarray's dimensions are told by their names.
        channel_axis: The axis of an array's bands. It is needed if they seem to come first, as rasterio's do.
        alpha: Whether the last band is alpha. By default it is in a uint8 array of 2 or 4 bands. In any other such
            array, and in an xarray, it must be given if it changes which pixels are inside.

    A None that is not proven comes with an UndecidedWarning.
    """
    given = dict(locals())
    results = _search(given.pop("region"), given.pop("options") | given)
    return [result for result in results if result is not None] if ties else results[0]


def find_disjoint(
    region: Any = None, count: int | None = None, **options: Any
) -> list[GridResult] | list[PolygonResult]:
    """Returns up to `count` rectangles that stay the margin apart, each the largest in what the others leave.

    This is greedy: for the most of one size, use `pack`. The options are those of `find`.
    """
    results = _search(region, options, count=positive_integer("count", count))
    return [result for result in results if result is not None]


def find_each_part(region: Any = None, **options: Any) -> list[Result | None]:
    """Returns the largest rectangle in each connected part, or None where nothing fits.

    A mask's parts are 4-connected, and come in the order of their first pixels. A valid polygon's parts keep their
    order. The options are those of `find`, and with `ties` a part may have several results.
    """
    return _search(region, options, each_part=True)


@overload
def find_each_label(labels: Any, *, ties: Literal[False] = False, **options: Any) -> dict[int, Result | None]: ...
@overload
def find_each_label(labels: Any, *, ties: Literal[True], **options: Any) -> dict[int, list[GridResult]]: ...
def find_each_label(labels: Any, **options: Any) -> dict[int, Any]:
    """Returns the largest rectangle for each non-zero value of a 2-D array of integers, or None where nothing fits.

    In a stack, a pixel has a label if it has it in every frame. The labels come in rising order.
    The options are those of `find`, and with `ties` each label has a list.
    """
    options = given_options(options)
    refuse_band_keywords(options, "labels", has_axes=True)
    session = make_session("find", options, each_label=True)
    pixels = describe_labels(labels, options)
    if pixels is None:
        return {}
    (records, warnings), _ = _native.search_image(session, pixels | {"grid": grid_beside(labels, options)})
    warn_of(warnings)
    if "ties" not in options:
        return {keys["label"]: result_of(keys) for keys in records}
    by_label = groupby(records, itemgetter("label"))
    return {label: [result_of(keys) for keys in ties if keys["area"]] for label, ties in by_label}


def _search(region: Any, options: dict[str, Any], **own: object) -> list[Any]:
    options = given_options(options)
    region, key = split_row(region, options.get("match"))
    session = make_session("find", options, key, **own)
    if is_series(region):
        raise TypeError("this holds many geometries: pass it to inrect.find_many, or pass one of them")
    given = as_only_region(region, session, options)
    records, warnings = session.solve(given)
    warn_of(warnings)
    if "each_part" in own:
        # A region without parts gives one miss, which belongs to no part.
        records = [keys for keys in records if "part" in keys]
    return [in_front_of(given, result_of(keys)) for keys in records]
