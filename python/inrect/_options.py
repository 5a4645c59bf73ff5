"""From keywords to the engine's request. Only their types are checked here; the engine checks their values."""

from __future__ import annotations

import math
import operator
import os
import sys
from collections.abc import Callable, Sequence
from numbers import Real
from typing import Any

import numpy as np

from inrect import _native
from inrect._errors import OptionError
from inrect._regions import Encoded, encode, is_instance, is_series, read_file

TwoNumbers = Sequence[float]

# A float that is this simple a fraction, such as 16 / 9, stands for that fraction.
LARGEST_DENOMINATOR = 100_000


def make_query(options: dict[str, Any], **fixed: object) -> _native.Query:
    """`options` are keywords of `find`, and `fixed` further fields of the request."""
    request = fixed
    for name, value in options.items():
        if name in CONVERTERS:
            request[name] = CONVERTERS[name](name, value)
        elif name != "obstacles":
            raise TypeError(f"there is no option {name!r}: use {HINTS.get(name, 'the keywords of inrect.find')}")
    obstacles = options.get("obstacles")
    return _native.Query(request, None if obstacles is None else _things(obstacles))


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


def _one_of(name: str, value: object, strings: str) -> float:
    if isinstance(value, Sequence | np.ndarray):
        raise TypeError(f"{name}: a pair could mean several things; pass a number, or a string such as {strings}")
    return number(name, value)


def _angle(name: str, value: object) -> str:
    return value if isinstance(value, str) else repr(_one_of(name, value, '"any", "0,90" or "30..60"'))


def _distance(name: str, value: object) -> float | None:
    """0 is the default, and so is not refused where the option does not apply."""
    return number(name, value) or None


def _switch(name: str, value: object) -> bool | None:
    if value is not None and not isinstance(value, bool | np.bool_):
        raise TypeError(f"{name}: pass True, False or None, not {value!r}")
    return None if value is None else bool(value)


def _ratio(name: str, value: object) -> str | None:
    if value is None or isinstance(value, str):
        return value
    from fractions import Fraction

    ratio = _one_of(name, value, '"16:9" or "1:2..2:1"')
    if not 0 < ratio < math.inf:
        raise OptionError("aspect: a ratio must be finite and above zero")
    fraction = Fraction(ratio).limit_denominator(LARGEST_DENOMINATOR)
    fraction = fraction if float(fraction) == ratio else Fraction(repr(ratio))
    return f"{fraction.numerator}:{fraction.denominator}"


def _pair(name: str, value: Any) -> tuple[float, float] | None:
    if value is None:
        return None
    if name == "contains" and is_instance(value, "shapely", "Point") and not value.is_empty:
        return value.x, value.y
    try:
        first, second = list(value[:0] if isinstance(value, str | bytes) else value)
    except (TypeError, ValueError):
        raise TypeError(f"{name}: pass two numbers, such as (9, 12), not {value!r}") from None
    return number(name, first), number(name, second)


def _things(things: Any) -> _native.File | tuple[list[Encoded], str | None]:
    if isinstance(things, os.PathLike):
        return read_file(things, as_obstacles=True)
    return _obstacles(things), definition_of(getattr(things, "crs", None))


def _obstacles(obstacles: Any) -> list[Encoded]:
    if is_instance(obstacles, "geopandas", "GeoSeries", "GeoDataFrame"):
        return [wkb for wkb in obstacles.geometry.to_wkb(include_srid=True) if isinstance(wkb, bytes)]
    mapping = obstacles if isinstance(obstacles, dict) else {}
    several = is_series(obstacles) or isinstance(obstacles, list | tuple)
    encoded = []
    for obstacle in obstacles if several else mapping.get("features", [obstacles]):
        if obstacle is not None:
            one = encode(obstacle)
            if one is None:
                raise TypeError(f"obstacles: pass geometries, such as shapely.Point(x, y), not {obstacle!r}")
            encoded.append(one)
    return encoded


CONVERTERS: dict[str, Callable[[str, Any], object]] = {
    "angle": _angle,
    "aspect": _ratio,
    "min_size": _pair,
    "max_size": _pair,
    "size": _pair,
    "contains": _pair,
    "margin": number,
    "clearance": _distance,
    "geographic": _switch,
    "tolerance": number,
    "effort": number,
}

HINTS = {"square": "aspect=1", "count": "inrect.find_disjoint", "each_part": "inrect.find_each_part"}
