"""Finds the largest box of voxels in a stack."""

from __future__ import annotations

import os
from collections.abc import Sequence
from typing import Any, Literal, overload

import numpy as np

from inrect import _native
from inrect._arrays import as_array, is_pil
from inrect._errors import InputError, warn_of
from inrect._options import converted, given_options
from inrect._pixels import as_stack, describe_labels, is_stack, refuse_band_keywords
from inrect._results import BoxResult


@overload
def find_box(stack: Any, *, each_label: Literal[False] = False, **options: Any) -> BoxResult | None: ...
@overload
def find_box(stack: Any, *, each_label: Literal[True], **options: Any) -> dict[int, BoxResult | None]: ...
def find_box(
    stack: Any,
    *,
    cube: bool = False,
    min_size: Sequence[float] | None = None,
    max_size: Sequence[float] | None = None,
    contains: Sequence[float] | None = None,
    each_label: bool = False,
    **options: Any,
) -> BoxResult | dict[int, BoxResult | None] | None:
    """Returns the largest axis-aligned box of inside voxels that meets the options, or None.

    Args:
        stack: A 3-D array with the axes z, y and x, a PIL image of several frames, or a Path. A voxel is inside where
            it is non-zero, not NaN and not masked.
        cube: All three sides are equal.
        min_size: The least (width, height, depth).
        max_size: The greatest (width, height, depth).
        contains: A voxel (x, y, z) to cover.
        each_label: Return a dict with a result for each non-zero value of a stack of integers, in rising order.
        options: `background`, `fuzz`, `min_alpha`, `all_bands`, `invert`, `axes` and `alpha`, as for `find`.
    """
    options = given_options(options)
    values = converted(options) | {"cube": cube, "each_label": each_label}
    for name, numbers in (("min_size", min_size), ("max_size", max_size), ("contains", contains)):
        if numbers is not None:
            values[name] = numbers

    if isinstance(stack, os.PathLike):
        refuse_band_keywords(options, "a file", has_axes=True)
        records, warnings = _native.find_box((os.fsdecode(stack), options.get("axes")), values)
    else:
        records, warnings = _search_frames(stack, _with_axes(stack, options), values)
    warn_of(warnings)
    results = {keys.get("label", 0): BoxResult(**keys) if keys["volume"] else None for keys in records}
    return results if each_label else results[0]


def _with_axes(stack: Any, options: dict[str, Any]) -> dict[str, Any]:
    """Returns the options with the axes of a plain 3-D array. Raises if several axes have frames."""
    if is_pil(stack) or not options.keys().isdisjoint(("axes", "channel_axis")) or is_stack(stack, options):
        return options
    return options | {"axes": "zyx"} if np.ndim(as_array(stack, "a 3-D array or a Path")) == 3 else options


def _search_frames(
    stack: Any, options: dict[str, Any], values: dict[str, object]
) -> tuple[list[dict[str, Any]], list[tuple[str, str]]]:
    if values["each_label"]:
        refuse_band_keywords(options, "labels", has_axes=True)
    bands = as_stack(stack, options)
    if bands.axes.count("z") > 1:
        raise InputError("the frames run along several axes, so they form no volume: pass one channel at one time")
    if values["each_label"]:
        return _native.find_box(describe_labels(stack, options), values)
    if bands.array.size == 0:
        return _native.find_box(None, values)
    pixels = bands.describe()
    found = _native.find_box(pixels, values)
    bands.refuse_if_alpha_matters("box", found[0], lambda: _native.find_box(pixels | {"alpha": False}, values)[0])
    return found
