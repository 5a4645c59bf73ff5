"""The keywords that the searches share."""

from __future__ import annotations

import math
import operator
import sys
from collections.abc import Sequence
from numbers import Real
from typing import Any

import numpy as np

from inrect import _native
from inrect._errors import OptionError
from inrect._regions import Encoded, encode, is_instance, is_series

TwoNumbers = Sequence[float]

# A float that is this simple a fraction, such as 16 / 9, stands for that fraction.
LARGEST_DENOMINATOR = 100_000


class Options:
    """The keywords of `find`, checked."""

    def __init__(
        self,
        count: int = 1,
        /,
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
        **unknown: object,
    ) -> None:
        for name in unknown:
            hint = {"square": "aspect=1", "count": "inrect.find_disjoint"}.get(name, "the keywords of inrect.find")
            raise TypeError(f"there is no option {name!r}: use {hint}")
        if geographic is not None and not isinstance(geographic, bool | np.bool_):
            raise TypeError(f"geographic: pass True, False or None, not {geographic!r}")
        self.geographic = None if geographic is None else bool(geographic)
        self.obstacles_crs = getattr(obstacles, "crs", None)
        angles = angle if isinstance(angle, str) else repr(_one_of("angle", angle, '"any", "0,90" or "30..60"'))
        self.query = _native.Query(
            angles,
            aspect if aspect is None or isinstance(aspect, str) else _ratio(aspect),
            (_pair("min_size", min_size), _pair("max_size", max_size), _pair("size", size)),
            _pair("contains", contains),
            number("margin", margin),
            number("clearance", clearance),
            number("tolerance", tolerance),
            count,
            None if obstacles is None else _obstacles(obstacles),
        )

        given = {"clearance": clearance != 0, "obstacles": obstacles is not None, "geographic": bool(geographic)}
        self._for_polygons = [name for name, is_given in given.items() if is_given]

    def check_for_mask(self) -> None:
        for name in self._for_polygons:
            hint = "; use margin" if name == "clearance" else ""
            raise OptionError(f"{name} applies to polygons, not to a mask{hint}")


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


def _ratio(value: object) -> str:
    from fractions import Fraction

    ratio = _one_of("aspect", value, '"16:9" or "1:2..2:1"')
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


def _obstacles(obstacles: Any) -> list[Encoded]:
    if is_instance(obstacles, "geopandas", "GeoSeries", "GeoDataFrame"):
        return [wkb for wkb in obstacles.geometry.to_wkb() if isinstance(wkb, bytes)]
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
