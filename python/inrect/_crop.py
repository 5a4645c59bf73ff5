"""Images."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from inrect import _native
from inrect._errors import InputError, OptionError
from inrect._options import Options, TwoNumbers, number
from inrect._regions import as_array, is_instance

# JPEG blurs a black border into values near black.
JPEG_FUZZ = 8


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
) -> Any:
    """The image, cut to its largest rectangle of valid pixels, as near to the centre as that fits. None if none does.

    An array of shape (height, width) or (height, width, bands) gives a view of itself; of 2 or 4 bands, the last is
    alpha. A PIL image gives a PIL image, turned upright by its EXIF orientation.

    Transparent, NaN and masked pixels are outside. If there are none, black is, and holes are filled, since a shadow
    is not a border. The first six options are those of `find`.

    Args:
        background: This is outside too: "black", "white", "#RRGGBB", (r, g, b) or a number.
        fuzz: So is a pixel whose every band is within this of it. The default is 0, and 8 for a JPEG.
        min_alpha: A pixel whose alpha is below this is outside.
        invert: Swap inside and outside.
        fill_holes: Fill holes even among transparent pixels.
        keep_holes: Never fill them.
    """
    options = Options(aspect=aspect, min_size=min_size, max_size=max_size, size=size, contains=contains, margin=margin)
    if fill_holes and keep_holes:
        raise OptionError("pass fill_holes or keep_holes, not both")
    is_pil = is_instance(image, "PIL.Image", "Image")
    rule: dict[str, object] = {
        "background": _background(background),
        "fuzz": _not_negative("fuzz", fuzz),
        "default_fuzz": JPEG_FUZZ if is_pil and image.format in ("JPEG", "MPO") else 0,
        "min_alpha": _not_negative("min_alpha", min_alpha),
        "invert": bool(invert),
        "fill_holes": bool(fill_holes) if fill_holes or keep_holes else None,
    }
    if is_pil:
        from PIL import ImageOps

        image = ImageOps.exif_transpose(image)
        is_plain = image.mode in ("L", "LA", "RGB", "RGBA") and "transparency" not in image.info
        array = np.asarray(image if is_plain or image.mode[0] in "IF" else image.convert("RGBA"))
    else:
        image = array = as_array(image, "an array of pixels or a PIL image")
    pixels = _pixels(array)
    if pixels.size == 0:
        return None
    found = _native.find_crop(
        options.query, pixels.reshape(-1).view(np.uint8), pixels.shape, pixels.dtype.str[1:], rule
    )
    if found is None:
        return None
    x, y, width, height = found
    return image.crop((x, y, x + width, y + height)) if is_pil else image[y : y + height, x : x + width]


def _pixels(array: NDArray[Any]) -> NDArray[Any]:
    """Contiguous, in the machine's byte order, of shape (height, width, bands), with NaN for what is masked."""
    if array.ndim not in (2, 3):
        raise InputError(f"pass an image of shape (height, width) or (height, width, bands), not {array.shape}")
    if array.dtype.kind not in "biuf":
        raise TypeError(f"pass an image of booleans, integers or floats, not {array.dtype}")
    pixels = np.asarray(array)
    if np.any(hidden := getattr(array, "mask", False)):
        pixels = np.where(hidden, np.nan, pixels)
    elif array.dtype == bool:
        pixels = pixels * np.uint8(255)
    is_odd_float = pixels.dtype.kind == "f" and pixels.itemsize not in (4, 8)
    pixels = np.ascontiguousarray(pixels, np.float64 if is_odd_float else pixels.dtype.newbyteorder("="))
    return pixels[:, :, np.newaxis] if pixels.ndim == 2 else pixels


def _background(value: Any) -> str | None:
    if value is None or isinstance(value, str):
        return value
    if not isinstance(value, Sequence | np.ndarray):
        return repr(number("background", value))
    if len(value) != 3 or any(level not in range(256) for level in value):
        raise OptionError("background: a colour is three whole numbers from 0 to 255")
    return "#" + "".join(f"{int(level):02x}" for level in value)


def _not_negative(name: str, value: float | None) -> float | None:
    if value is not None and not 0 <= number(name, value) < math.inf:
        raise OptionError(f"{name}: must be a finite number, 0 or more")
    return value
