"""Turns keywords into the engine's `Session`. Only the types of values are checked here, and the engine does the rest.

The engine's table of options names a type of value for each option. `CONVERTERS` has one function for each such type,
so a new option needs nothing here.
"""

from __future__ import annotations

import operator
import os
import sys
from collections.abc import Callable, Sequence
from numbers import Real
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from inrect import _native
from inrect._arrays import as_array, as_mask, is_instance, is_pil, is_xarray
from inrect._axes import axes_of_mask
from inrect._errors import OptionError
from inrect._grid import Grid, grid_of
from inrect._layers import OWN_DISTANCES, Layer, avoid_pairs, listed_layer
from inrect._pil import frames_of, stacked
from inrect._pixels import BAND_KEYWORDS, Bands, Description, as_stack
from inrect._regions import read_file
from inrect._tables import is_column

TwoNumbers = Sequence[float]

Task = Literal["find", "pack", "crop"]

TYPES = dict(_native.option_types())
"""The type of value of each option, by its name."""

SIZES = tuple(name for name, value_type in TYPES.items() if value_type == "size")
POINTS = tuple(name for name, value_type in TYPES.items() if value_type in ("point", "near"))

HINTS = {
    "square": "aspect=1",
    "count": "inrect.find_disjoint",
    "each_part": "inrect.find_each_part",
    "each_label": "inrect.find_each_label",
    "gap": "inrect.pack",
    "pattern": "inrect.pack",
    "max_pieces": "inrect.pack",
    "keep_holes": "inrect.crop",
    "resample": "inrect.crop",
}
"""What to use in place of a keyword that `find` does not take."""

KEYWORDS = frozenset((*(TYPES.keys() - HINTS.keys()), *BAND_KEYWORDS))
"""The keywords of `find`."""

SWITCHES = frozenset(name for name, value_type in TYPES.items() if value_type.startswith("switch")) - {"geographic"}
"""The options for which False is the same as not giving them."""


def given_options(keywords: dict[str, Any]) -> dict[str, Any]:
    """Returns the keywords of `find` without those that are None, or a switch that is off. Refuses unknown ones."""
    if not KEYWORDS.issuperset(keywords):
        name = next(name for name in keywords if name not in KEYWORDS)
        raise TypeError(f"there is no option {name!r}: use {HINTS.get(name, 'the keywords of inrect.find')}")
    return {
        name: value
        for name, value in keywords.items()
        if value is not None and not (name in SWITCHES and (value is False or value is np.False_))
    }


def converted(given: dict[str, Any]) -> dict[str, object]:
    """Returns those keywords that are options of the engine, with their values in the form that it takes."""
    return {
        name: value if is_template(value) and TYPES[name] != "distances" else CONVERTERS[TYPES[name]](name, value)
        for name, value in given.items()
        if value is not None and name in TYPES
    }


def make_session(task: Task, given: dict[str, Any], key: object = None, **own: object) -> _native.Session:
    """Makes a `Session`. `given` comes from `given_options`, and `own` are options that the calling function adds.

    `key` is the value in the column to match, for a call that has only one region.
    """
    options = converted(given | own)

    def layer(name: str, geometries: Any, distance: Any = None) -> Layer:
        wanted = [given["match"]] if "match" in options and name != "align_to" else []
        if _names_column(distance):
            wanted.append(distance[1:])
        if not isinstance(geometries, os.PathLike):
            return listed_layer(name, geometries, wanted, distance)
        if is_column(distance):
            raise OptionError('avoid: for a distance for each obstacle in a file, name its column as "@name"')
        # Reading a file takes only the options that say how. The others would miss their layers.
        reading = {key: value for key, value in options.items() if key != "match"}
        return read_file(geometries, _native.Session(task, reading, None, [], None, None, None), name, wanted)

    obstacles = layer("obstacles", given["obstacles"]) if "obstacles" in given else None
    lines = layer("align_to", given["align_to"]) if "align_to" in given else None
    avoided = [layer("avoid", *pair) for pair in avoid_pairs(given.get("avoid"))]
    mask = _second_raster(given["mask"], "valid" in given, given.get("axes")) if "mask" in given else None
    return _native.Session(task, options, obstacles, avoided, lines, mask, key)


def _second_raster(
    mask: Any, needs_values: bool, axes: Any
) -> tuple[NDArray[np.uint8] | Description, Grid | None] | str:
    """Returns the option `mask` as a mask or as values, with its grid, or else the name of its file."""
    if isinstance(mask, os.PathLike):
        return os.fsdecode(mask)
    if is_pil(mask) and axes is not None and mask.tell() == 0 and len(frames := frames_of(mask, "zyx", False)) > 1:
        # Pillow gives the later frames of a GIF in colour.
        grey = frames if mask.format != "GIF" else [frame.convert("L") for frame in frames]
        values = stacked([np.asarray(frame) for frame in grey])
        mask, axes = values[..., 0] if values.shape[3] == 1 else values, "zyx"
    array = as_array(mask, "an array or a Path for the mask")
    if array.ndim not in (2, 3):
        raise OptionError(f"mask: pass an array of shape (height, width) or (frames, height, width), not {array.shape}")
    if array.ndim == 2 and not (needs_values and array.size):
        return as_mask(array), grid_of(mask)
    source, options = mask if is_xarray(mask) else array, {"axes": axes_of_mask(mask, axes)} if array.ndim == 3 else {}
    if not needs_values:
        return as_stack(source, options).describe(), grid_of(mask)
    values = source.astype(np.uint8) if array.dtype == bool else source
    return Bands(values, options, is_lossy=False).describe(), grid_of(mask)


def is_template(value: object) -> bool:
    """Tells whether a value names a column, as "{width}" does."""
    return isinstance(value, str) and "{" in value


def positive_integer(name: str, value: Any) -> int:
    whole = _whole_number(name, value)
    if whole < 1:
        raise OptionError(f"{name}: must be 1 or more")
    return whole


def _number(name: str, value: object) -> float:
    if not isinstance(value, float | int | Real) or isinstance(value, bool):
        raise TypeError(f"{name}: pass a number, not {type(value).__name__}")
    try:
        return float(value)
    except OverflowError:
        raise OptionError(f"{name}: the number is too large") from None


def _number_or_template(name: str, value: object) -> object:
    return value if is_template(value) else _number(name, value)


def _names_column(distance: object) -> bool:
    return isinstance(distance, str) and distance.startswith("@")


def _distance(name: str, value: object) -> object:
    if is_column(value):
        return f"@{OWN_DISTANCES}"
    return value if _names_column(value) else _number_or_template(name, value)


def _column(name: str, value: object) -> str:
    if not isinstance(value, str):
        raise TypeError(f"{name}: pass the name of a column, not {type(value).__name__}")
    return value


def _crs(name: str, value: Any) -> str:
    return str(value.to_wkt() if hasattr(value, "to_wkt") else value)


def _whole_number(name: str, value: Any) -> int:
    try:
        return max(-sys.maxsize, min(operator.index(value), sys.maxsize))
    except TypeError:
        raise TypeError(f"{name}: pass a whole number, not {type(value).__name__}") from None


def _number_or_text(name: str, value: object) -> object:
    if isinstance(value, str):
        return value
    if isinstance(value, Sequence | np.ndarray):
        examples = {"angle": '"any", "0,90" or "30..60"', "slope": '"z"', "max_outside": '"1%"'}
        strings = examples.get(name, '"16:9" or "1:2..2:1"')
        raise TypeError(
            f"{name}: a pair could mean several things; pass a number, a string such as {strings}, "
            "or, to find_many, an array with a value for each region"
        )
    return _number(name, value)


def _switch(name: str, value: object) -> bool:
    if not isinstance(value, bool | np.bool_):
        raise TypeError(f"{name}: pass True, False or None, not {value!r}")
    return bool(value)


def _switch_or_limit(name: str, value: object) -> bool | int:
    return bool(value) if isinstance(value, bool | np.bool_) else _whole_number(name, value)


def _colour(name: str, value: Any) -> object:
    if isinstance(value, str):
        return value
    return _numbers(name, value) if isinstance(value, Sequence | np.ndarray) else _number(name, value)


def _numbers(name: str, value: Any) -> list[float]:
    return [_number(name, item) for item in np.ravel(value)]


def _ranges(name: str, value: Any) -> list[object]:
    items = np.array(value, dtype=object, ndmin=1)
    if items.ndim > 1:
        raise TypeError(f'{name}: pass a flat list, with each range as a string such as "4..6"')
    return [item if isinstance(item, str) else _number(name, item) for item in items]


def _pair(name: str, value: Any) -> tuple[object, object]:
    try:
        first, second = list(value[:0] if isinstance(value, str | bytes) else value)
    except (TypeError, ValueError):
        raise TypeError(f"{name}: pass two numbers, such as (9, 12), not {value!r}") from None
    return _number_or_template(name, first), _number_or_template(name, second)


def three_numbers(name: str, value: Any) -> list[float]:
    if isinstance(value, str) or np.ndim(value) != 1 or len(value) != 3:
        raise OptionError(f"{name}: pass three numbers, such as (9, 12, 4), not {value!r}")
    return _numbers(name, value)


def _point(name: str, value: Any) -> tuple[object, object]:
    if is_instance(value, "shapely", "Point") and not value.is_empty:
        return value.x, value.y
    return _pair(name, value)


CONVERTERS: dict[str, Callable[[str, Any], object]] = {
    "switch": _switch,
    "number": _number,
    "whole_number": _whole_number,
    "switch_or_limit": _switch_or_limit,
    "ranges": _ranges,
    "text": lambda name, value: str(value),
    "number_or_text": _number_or_text,
    "colour": _colour,
    "distance": _number,
    "distances": lambda name, value: [_distance(name, distance) for _, distance in avoid_pairs(value)],
    "column": _column,
    "crs": _crs,
    "size": _pair,
    "gap": lambda name, value: _number(name, value) if isinstance(value, Real) else _pair(name, value),
    "point": _point,
    "near": lambda name, value: value if isinstance(value, str) and value == "centroid" else _point(name, value),
    "layer": lambda name, value: True,
    "raster": lambda name, value: True,
}
