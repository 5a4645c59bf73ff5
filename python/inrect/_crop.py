"""Images."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from inrect import _native
from inrect._errors import InputError, OptionError, warn_of
from inrect._options import TwoNumbers, make_query, number
from inrect._regions import as_array, is_instance

# JPEG blurs a black border into values near black.
JPEG_FUZZ = 8

# A last axis of up to this length is taken for the bands without a doubt.
FEW_BANDS = 4


def crop(
    image: Any,
    *,
    aspect: float | str | None = None,
    min_size: TwoNumbers | None = None,
    max_size: TwoNumbers | None = None,
    size: TwoNumbers | None = None,
    contains: TwoNumbers | None = None,
    margin: float = 0,
    background: float | str | Sequence[int] | None = None,
    fuzz: float | None = None,
    min_alpha: float | None = None,
    invert: bool = False,
    fill_holes: bool = False,
    keep_holes: bool = False,
    all_bands: bool = False,
    channel_axis: int | None = None,
    alpha: bool | None = None,
) -> Any:
    """The image, cut to its largest rectangle of valid pixels, as near to the centre as that fits. None if none does.

    An array of shape (height, width) or (height, width, bands) gives a view of itself. A PIL image gives a PIL image,
    turned upright by its EXIF orientation.

    Transparent, NaN and masked pixels are outside. If there are none, black is, and holes are filled, since a shadow
    is not a border. The first six options are those of `find`.

    Args:
        background: This is outside too: "black", "white", "#RRGGBB", (r, g, b) or a number.
        fuzz: So is a pixel whose every band is within this of it. The default is 0, and 8 for a JPEG.
        min_alpha: A pixel whose alpha is below this is outside.
        invert: Swap inside and outside.
        fill_holes: Fill holes even among transparent pixels.
        keep_holes: Never fill them.
        all_bands: A pixel is outside if any band is NaN or masked, not only if all are.
        channel_axis: The axis of the bands. It is needed where they seem to come first, as rasterio and PyTorch give.
        alpha: Whether the last band is alpha. By default it is of 2 or 4 bands.
    """
    query = make_query(
        dict(aspect=aspect, min_size=min_size, max_size=max_size, size=size, contains=contains, margin=margin),
        is_crop=True,
        background=_background(background),
        fuzz=None if fuzz is None else number("fuzz", fuzz),
        min_alpha=None if min_alpha is None else number("min_alpha", min_alpha),
        invert=bool(invert),
        fill_holes=bool(fill_holes),
        keep_holes=bool(keep_holes),
        all_bands=bool(all_bands),
    )
    is_pil = is_instance(image, "PIL.Image", "Image")
    default_fuzz = JPEG_FUZZ if is_pil and image.format in ("JPEG", "MPO") else 0
    if is_pil:
        if channel_axis is not None:
            raise OptionError("channel_axis: does not apply to a PIL image")
        from PIL import ImageOps

        image = ImageOps.exif_transpose(image)
        is_plain = image.mode in ("L", "LA", "RGB", "RGBA") and "transparency" not in image.info
        array = np.asarray(image if is_plain or image.mode[0] in "IF" else image.convert("RGBA"))
    else:
        image = array = as_array(image, "an array of pixels or a PIL image")
    axis = _axis_of_bands(array, channel_axis)
    array = array[:, :, np.newaxis] if array.ndim == 2 else np.moveaxis(array, axis, 2)
    if array.size == 0:
        return None
    if alpha and array.shape[2] < 2:
        raise OptionError("alpha: the image has only one band")
    plain = _plain(array)
    hidden = getattr(array, "mask", None)
    pixels = np.where(hidden, np.nan, plain) if hidden is not None and (all_bands or np.any(hidden)) else plain
    meaning = {
        "shape": pixels.shape,
        "dtype": pixels.dtype.str[1:],
        "original_dtype": plain.dtype.str[1:],
        "alpha": array.shape[2] in (2, 4) if alpha is None else bool(alpha),
        "default_fuzz": default_fuzz,
    }
    (found,), warnings = _native.find_crop(query, np.ascontiguousarray(pixels).reshape(-1).view(np.uint8), meaning)
    warn_of(warnings)
    if not found["area"]:
        return None
    left, top, right, bottom = found["x"], found["y"], found["x"] + found["width"], found["y"] + found["height"]
    if is_pil:
        return image.crop((left, top, right, bottom))
    window = [slice(top, bottom), slice(left, right)]
    window.insert(axis, slice(None))
    return image[tuple(window[: image.ndim])]


def _axis_of_bands(array: NDArray[Any], channel_axis: int | None) -> int:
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


def _plain(array: NDArray[Any]) -> NDArray[Any]:
    """The values, masked or not, in a type and byte order that the engine knows."""
    if array.dtype.kind not in "biuf":
        raise TypeError(f"pass an image of booleans, integers or floats, not {array.dtype}")
    values = np.asarray(array)
    if values.dtype == bool:
        return np.where(values, np.uint8(255), np.uint8(0))
    is_odd_float = values.dtype.kind == "f" and values.itemsize not in (4, 8)
    return values.astype(np.float64 if is_odd_float else values.dtype.newbyteorder("="), copy=False)


def _background(value: Any) -> str | None:
    if value is None or isinstance(value, str):
        return value
    if not isinstance(value, Sequence | np.ndarray):
        return repr(number("background", value))
    if len(value) != 3 or any(level not in range(256) for level in value):
        raise OptionError("background: a colour is three whole numbers from 0 to 255")
    return "#" + "".join(f"{int(level):02x}" for level in value)
