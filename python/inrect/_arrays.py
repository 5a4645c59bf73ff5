"""Converts array-like arguments to NumPy arrays, masks and rings. It never imports an optional library."""

from __future__ import annotations

import sys
from typing import Any

import numpy as np
from numpy.typing import NDArray

from inrect import _pil, _xarray
from inrect._errors import InputError


def is_instance(value: object, module: str, *names: str) -> bool:
    """Does `isinstance` for an optional library. If that was never imported, no value can be of its classes."""
    loaded = sys.modules.get(module)
    return loaded is not None and isinstance(value, tuple(getattr(loaded, name) for name in names))


def is_pil(value: object) -> bool:
    return is_instance(value, "PIL.Image", "Image")


def is_xarray(value: object) -> bool:
    return is_instance(value, "xarray", "DataArray")


def as_array(value: object, expected: str) -> NDArray[Any]:
    """Returns an array, which is masked if the value is masked or has nodata. Errors say to pass what is `expected`."""
    if is_xarray(value) and (nodata := _xarray.nodata_of(value)) is not None:
        values = np.asarray(value)
        return np.ma.array(values, mask=values == nodata)
    if is_pil(value):
        _pil.refuse_frames(value)
    try:
        array = (
            value if isinstance(value, np.ma.MaskedArray if "numpy.ma" in sys.modules else ()) else np.asarray(value)
        )
    except ValueError:
        raise InputError(f"the rows differ in length: pass {expected}") from None
    if array.ndim == 0:
        raise TypeError(f"pass {expected}, not {type(value).__name__}")
    return array


def as_ring(contour: NDArray[Any]) -> NDArray[np.float64]:
    if contour.dtype.kind not in "iuf":
        raise TypeError(f"a contour holds numbers, not {contour.dtype}")
    return np.array(contour, dtype=np.float64, order="C").reshape(-1, contour.shape[-1])


def is_contour(array: NDArray[Any]) -> bool:
    """Tells whether an array has the shape (n, 1, 2) of an OpenCV contour."""
    return array.shape[1:] == (1, 2)


def as_mask(array: NDArray[Any]) -> NDArray[np.uint8]:
    """Returns bytes that are non-zero where the array is non-zero, not NaN and not masked. Bytes are not copied."""
    if array.ndim != 2:
        hint = '; for an image, try inrect.crop, background="black" or any() over its bands' if array.ndim == 3 else ""
        hint += '; for a stack, axes="zyx"' if array.ndim == 3 else ""
        raise InputError(f"a mask has two dimensions, but this has shape {array.shape}{hint}")
    values, hidden = np.asarray(array), getattr(array, "mask", False)
    if values.dtype == object:
        try:
            values = values.astype(np.float64)
        except (OverflowError, TypeError, ValueError):
            raise TypeError("a mask holds booleans or numbers, and this holds other objects") from None
    if values.dtype.kind not in "biufcmM":
        raise TypeError(f"a mask holds booleans or numbers, not {values.dtype}: pass a comparison such as grid == '#'")
    if values.itemsize > 1:
        values = values != 0 if values.dtype.kind in "iu" else values.astype(bool) & (values == values)
    inside: NDArray[np.uint8] = values.view(np.uint8)
    return inside if hidden is False or not np.any(hidden) else np.where(hidden, np.uint8(0), inside)
