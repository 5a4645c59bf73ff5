"""Arrays of pixels as the native search takes them."""

from __future__ import annotations

from typing import Any

import numpy as np
from numpy.typing import NDArray

from inrect._errors import InputError, OptionError

# A last axis of up to this length is taken for the bands without a doubt.
FEW_BANDS = 4


def described(
    pixels: NDArray[Any], alpha: bool = False, is_jpeg: bool = False, like: Any = None, nodata: float | None = None
) -> dict[str, object]:
    """For plain pixels of shape (height, width, bands). White is that of the array `like`."""
    return {
        "bytes": np.ascontiguousarray(pixels).reshape(-1).view(np.uint8),
        "shape": pixels.shape,
        "dtype": pixels.dtype.str[1:],
        "original_dtype": (pixels if like is None else like).dtype.str[1:],
        "alpha": alpha,
        "is_jpeg": is_jpeg,
        "nodata": nodata,
    }


def axis_of_bands(array: NDArray[Any], channel_axis: int | None) -> int:
    if array.ndim not in (2, 3):
        raise InputError(f"pass an image of shape (height, width) or (height, width, bands), not {array.shape}")
    if channel_axis is not None:
        if array.ndim == 2 or channel_axis not in range(-3, 3):
            raise OptionError(f"channel_axis: {channel_axis!r} is no axis of bands in shape {array.shape}")
        return int(channel_axis) % 3
    first, *others = array.shape
    if array.ndim == 3 and array.size and others[1] > FEW_BANDS and (first <= FEW_BANDS or 2 * first <= min(others)):
        raise InputError(f"in shape {array.shape} the bands seem to come first: pass channel_axis=0, or -1 if not")
    return 2


def plain(array: NDArray[Any]) -> NDArray[Any]:
    """The values, masked or not, in a type and byte order that the engine knows."""
    if array.dtype.kind not in "biuf":
        raise TypeError(f"pass an image of booleans, integers or floats, not {array.dtype}")
    values = np.asarray(array)
    if values.dtype == bool:
        return np.where(values, np.uint8(255), np.uint8(0))
    is_odd_float = values.dtype.kind == "f" and values.itemsize not in (4, 8)
    return values.astype(np.float64 if is_odd_float else values.dtype.newbyteorder("="), copy=False)
