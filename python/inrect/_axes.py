"""Works out what the axes of an array mean. Each gets a letter: y and x, c for the bands, and z for frames."""

from __future__ import annotations

import re
from typing import Any

import numpy as np
from numpy.typing import NDArray

from inrect import _xarray
from inrect._arrays import is_xarray
from inrect._errors import InputError, OptionError

# A last axis of up to this length is taken for the bands without a doubt.
FEW_BANDS = 4

UNKNOWN = "?"
"""The letter of an xarray's dimension whose name does not say whether it has bands or frames."""


def axes_of(image: Any, shape: tuple[int, ...], options: dict[str, Any]) -> str:
    """Returns a letter for each axis of an array or an xarray. Only the third of three may be `UNKNOWN`."""
    axes, channel_axis = options.get("axes"), options.get("channel_axis")
    if axes is not None:
        if channel_axis is not None:
            raise OptionError("channel_axis: does not go with axes, whose letter c names the bands")
        if not isinstance(axes, str) or not re.fullmatch("z*yz*xz*", axes.replace("c", "", 1)) or len(axes) < 3:
            raise OptionError(f'axes: pass y, x, c for bands, and z for time or depth, as in "zyxc", not {axes!r}')
        if len(axes) != len(shape):
            raise OptionError(f"axes: {axes!r} does not suit an array of shape {shape}")
        return axes
    if channel_axis is None and is_xarray(image) and (named := _xarray.axes_by_name(image, UNKNOWN)):
        return named
    if len(shape) not in (2, 3):
        raise InputError(
            f"pass an image of shape (height, width) or (height, width, bands), not {shape}; "
            'for a stack, pass axes such as "zyxc"'
        )
    if channel_axis is not None:
        if len(shape) == 2 or channel_axis not in range(-3, 3):
            raise OptionError(f"channel_axis: {channel_axis!r} is no axis of bands in shape {shape}")
        return ("cyx", "ycx", "yxc")[channel_axis]
    first, *others = shape
    if len(shape) == 3 and all(shape) and others[1] > FEW_BANDS and (first <= FEW_BANDS or 2 * first <= min(others)):
        raise InputError(
            f"in shape {shape} the bands seem to come first: pass channel_axis=0, or -1 if not, "
            'or axes="zyx" for a stack'
        )
    return "yxc"[: len(shape)]


def axes_of_mask(mask: Any, of_image: Any) -> str:
    """Returns the letters of a mask with three axes. Unless they have names, they are those of the image's frames."""
    if is_xarray(mask) and (named := _xarray.axes_by_name(mask, UNKNOWN)):
        return named.replace(UNKNOWN, "z")
    letters = str(of_image or "").replace("c", "")
    return letters if len(letters) == 3 else "zyx"


def names_frames(image: Any, options: dict[str, Any]) -> bool:
    """Tells whether the options, or the names of an xarray's dimensions, say that an array is a stack."""
    if "axes" in options:
        return "z" in str(options["axes"])
    return is_xarray(image) and "channel_axis" not in options and "z" in (_xarray.axes_by_name(image, UNKNOWN) or "")


def _order(axes: str) -> list[int]:
    return sorted(range(len(axes)), key=lambda axis: "zyxc".index(axes[axis]))


def as_frames(array: NDArray[Any], axes: str) -> NDArray[Any]:
    """Returns the array in the shape (frames, height, width, bands)."""
    sides = {letter: side for letter, side in zip(axes, array.shape, strict=True)}
    frames = np.prod([side for letter, side in zip(axes, array.shape, strict=True) if letter == "z"], dtype=int)
    return array.transpose(_order(axes)).reshape(frames, sides["y"], sides["x"], sides.get("c", 1))


def from_frames(frames: NDArray[Any], axes: str, old_shape: tuple[int, ...]) -> NDArray[Any]:
    """Undoes `as_frames` for frames whose height and width have changed."""
    sides = {"y": frames.shape[1], "x": frames.shape[2]}
    shape = [sides.get(axes[axis], old_shape[axis]) for axis in _order(axes)]
    return frames.reshape(shape).transpose(np.argsort(_order(axes)))
