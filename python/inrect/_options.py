"""From keywords to the engine's request. Only their types are checked here; the engine checks their values."""

from __future__ import annotations

import operator
import os
import sys
from collections.abc import Callable, Sequence
from numbers import Real
from typing import Any

import numpy as np

from inrect import _geojson, _native
from inrect._errors import OptionError
from inrect._regions import Encoded, encode, is_instance, is_series, read_file

TwoNumbers = Sequence[float]

Things = _native.File | tuple[list[Encoded], str | None]


def make_query(options: dict[str, Any], **fixed: object) -> _native.Query:
    """`options` are keywords of `find`, and `fixed` further fields of the request."""
    request, written = fixed, []
    for name, value in options.items():
        if name not in CONVERTERS and name not in LAYERS:
            raise TypeError(f"there is no option {name!r}: use {HINTS.get(name, 'the keywords of inrect.find')}")
        if name in CONVERTERS and is_template(value):
            written.append((name, value))
        elif name in CONVERTERS:
            request[name] = CONVERTERS[name](name, value)
    avoided = avoid_pairs(options.get("avoid"))
    written += [("avoid", gap if is_template(gap) else repr(number("avoid", gap))) for _, gap in avoided]

    def read(name: str, things: Any) -> Things:
        if isinstance(things, os.PathLike):
            return read_file(things, _native.Query(request, written, None, [], None), name)
        return _geometries(name, things), definition_of(getattr(things, "crs", None))

    obstacles, guides = (
        None if options.get(name) is None else read(name, options[name]) for name in ("obstacles", "align_to")
    )
    return _native.Query(request, written, obstacles, [read("avoid", things) for things, _ in avoided], guides)


def is_template(value: object) -> bool:
    """Whether it names a column."""
    return isinstance(value, str) and "{" in value


def avoid_pairs(value: Any) -> list[tuple[Any, Any]]:
    if value is None:
        return []
    if isinstance(value, list | tuple) and all(isinstance(pair, list | tuple) and len(pair) == 2 for pair in value):
        return [(things, distance) for things, distance in value]
    raise TypeError("avoid: pass a list of (geometries, distance), such as [(buildings, 4)]")


def definition_of(crs: Any) -> str | None:
    return None if crs is None else str(crs.to_wkt())


def number(name: str, value: object) -> float:
    if not isinstance(value, float | int | Real) or isinstance(value, bool):
        raise TypeError(f"{name}: pass a number, not {type(value).__name__}")
    try:
        return float(value)
    except OverflowError:
        raise OptionError(f"{name}: the number is too large") from None


def positive_integer(name: str, value: Any) -> int:
    try:
        whole = operator.index(value)
    except TypeError:
        raise TypeError(f"{name}: pass a whole number, not {type(value).__name__}") from None
    if whole < 1:
        raise OptionError(f"{name}: must be 1 or more")
    return min(whole, sys.maxsize)


def one_or_two(name: str, value: object) -> tuple[float, float] | None:
    return _pair(name, (value, value) if isinstance(value, Real) else value)


def _text(name: str, value: object) -> str | None:
    if isinstance(value, str | None):
        return value
    if isinstance(value, Sequence | np.ndarray):
        strings = '"any", "0,90" or "30..60"' if name == "angle" else '"16:9" or "1:2..2:1"'
        raise TypeError(
            f"{name}: a pair could mean several things; pass a number, a string such as {strings}, "
            "or, to find_many, an array with a value for each region"
        )
    return repr(number(name, value))


def _distance(name: str, value: object) -> float | None:
    """0 is the default, and so is not refused where the option does not apply."""
    return number(name, value) or None


def _switch(name: str, value: object) -> bool | None:
    if value is not None and not isinstance(value, bool | np.bool_):
        raise TypeError(f"{name}: pass True, False or None, not {value!r}")
    return None if value is None else bool(value)


def _pixels(name: str, value: Any) -> int | None:
    if value is not None and operator.index(value) < 0:
        raise OptionError(f"{name}: must be 0 or more")
    return None if value is None else min(operator.index(value), sys.maxsize)


def _units(name: str, value: object) -> object:
    if value not in (None, "pixels", "map", "user", "page"):
        raise OptionError(f'{name}: pass "pixels" or "map", or "user" or "page" for an SVG, not {value!r}')
    return value


def _near(name: str, value: Any) -> str | tuple[float, float] | None:
    return value if isinstance(value, str) and value == "centroid" else _pair(name, value)


def _pair(name: str, value: Any) -> tuple[float, float] | None:
    if value is None:
        return None
    if name in POINTS and is_instance(value, "shapely", "Point") and not value.is_empty:
        return value.x, value.y
    try:
        first, second = list(value[:0] if isinstance(value, str | bytes) else value)
    except (TypeError, ValueError):
        raise TypeError(f"{name}: pass two numbers, such as (9, 12), not {value!r}") from None
    return number(name, first), number(name, second)


def _geometries(name: str, obstacles: Any) -> list[Encoded]:
    if is_instance(obstacles, "geopandas", "GeoSeries", "GeoDataFrame"):
        return [wkb for wkb in obstacles.geometry.to_wkb(include_srid=True) if isinstance(wkb, bytes)]
    if is_series(obstacles) or isinstance(obstacles, list | tuple):
        listed = _geojson.with_crs(obstacles)
    else:
        listed = _geojson.members_of(obstacles) if _geojson.is_of_type(obstacles, "FeatureCollection") else [obstacles]
    encoded = []
    for obstacle in listed:
        if obstacle is not None:
            one = encode(obstacle)
            if one is None:
                raise TypeError(f"{name}: pass geometries, such as shapely.Point(x, y), not {obstacle!r}")
            encoded.append(one)
    return encoded


CONVERTERS: dict[str, Callable[[str, Any], object]] = {
    "angle": _text,
    "aspect": _text,
    "min_size": _pair,
    "max_size": _pair,
    "size": _pair,
    "contains": _pair,
    "margin": number,
    "near": _near,
    "roomiest": lambda name, value: bool(_switch(name, value)),
    "convex": lambda name, value: bool(_switch(name, value)),
    "guard": _pixels,
    "units": _units,
    "clearance": _distance,
    "geographic": _switch,
    "tolerance": number,
    "effort": number,
}

LAYERS = ("obstacles", "avoid", "align_to")
POINTS = ("contains", "near")
SIZES = ("min_size", "max_size", "size")

HINTS = {
    "square": "aspect=1",
    "count": "inrect.find_disjoint",
    "each_part": "inrect.find_each_part",
    "each_label": "inrect.find_each_label",
    "gap": "inrect.pack",
    "pattern": "inrect.pack",
}
