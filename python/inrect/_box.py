"""Finds the largest box of voxels in a stack."""

from __future__ import annotations

import os
from collections.abc import Sequence
from typing import Any, Literal, overload

import numpy as np

from inrect import _native, _pil, _xarray
from inrect._arrays import as_array, is_pil, is_xarray
from inrect._axes import UNKNOWN, axes_of
from inrect._errors import InputError, warn_of
from inrect._options import converted, given_options, three_numbers
from inrect._pixels import as_stack, describe_labels, refuse_band_keywords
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
        stack: A 3-D array with the axes z, y and x, an xarray, or a PIL image of several frames. A voxel is inside
            where it is non-zero, not NaN and not masked. A Path is read as the command reads it.
        cube: All three sides are equal.
        min_size: The least (width, height, depth).
        max_size: The greatest (width, height, depth).
        contains: A voxel (x, y, z) to cover.
        each_label: Return a dict with a result for each non-zero value of a stack of integers, in rising order.
        options: `background`, `fuzz`, `min_alpha`, `all_bands`, `invert`, `axes` and `alpha`, as for `find`.
    """
    options = given_options(options)
    values = converted(options) | {"cube": bool(cube), "each_label": bool(each_label)}
    for name, numbers in (("min_size", min_size), ("max_size", max_size), ("contains", contains)):
        if numbers is not None:
            values[name] = three_numbers(name, numbers)

    if is_pil(stack):
        options = {"axes": "zyx"} | options
    if is_pil(stack) and _pil.may_be_hyperstack(stack):
        # Only the command's reader knows along which axes the pages run.
        refuse_band_keywords(options, "a TIFF stack", has_axes=options["axes"] in ("zyx", "zyxc"))
        stack.fp.seek(0)
        axes, (records, warnings) = "zyx", _native.find_box(stack.fp.read(), values)
    elif isinstance(stack, os.PathLike):
        refuse_band_keywords(options, "a file", has_axes=True)
        axes = options.get("axes", "zyx")
        records, warnings = _native.find_box((os.fsdecode(stack), options.get("axes")), values)
    else:
        axes = "zyx" if is_pil(stack) else _axes_of_volume(stack, options)
        if len(axes) > 2 and not is_pil(stack):
            options = {name: value for name, value in options.items() if name != "channel_axis"} | {"axes": axes}
        records, warnings = _search_frames(stack, options, values)
        if axes.count("z") > 1:
            # A further axis of frames has only one entry, which is kept whole as bands are.
            axes = "".join(
                "c" if side == 1 and letter == "z" else letter
                for letter, side in zip(axes, np.shape(stack), strict=True)
            )
    warn_of(warnings)
    results = {keys.get("label", 0): BoxResult(**keys, axes=axes) if keys["volume"] else None for keys in records}
    return results if each_label else results[0]


def _axes_of_volume(stack: Any, options: dict[str, Any]) -> str:
    """Returns a letter for each axis of an array. Raises if its frames run along several."""
    shape = as_array(stack, "a 3-D array or a Path").shape
    is_named = not options.keys().isdisjoint(("axes", "channel_axis"))
    is_named |= is_xarray(stack) and _xarray.axes_by_name(stack, UNKNOWN) is not None
    axes = axes_of(stack, shape, options).replace(UNKNOWN, "z") if is_named or len(shape) != 3 else "zyx"
    if sum(letter == "z" and side > 1 for letter, side in zip(axes, shape, strict=True)) > 1:
        raise InputError("the frames run along several axes, so they form no volume: pass one channel at one time")
    return axes


def _search_frames(
    stack: Any, options: dict[str, Any], values: dict[str, object]
) -> tuple[list[dict[str, Any]], list[tuple[str, str]]]:
    if values["each_label"]:
        refuse_band_keywords(options, "labels", has_axes=True)
        return _native.find_box(describe_labels(stack, options), values)
    bands = as_stack(stack, options)
    if bands.array.size == 0:
        return _native.find_box(None, values)
    pixels = bands.describe()
    found = _native.find_box(pixels, values)
    bands.refuse_if_alpha_matters("box", found[0], lambda: _native.find_box(pixels | {"alpha": False}, values)[0])
    return found
