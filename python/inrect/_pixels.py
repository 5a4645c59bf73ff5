"""Reads an array, an xarray or a PIL image as the bands of an image, for the engine to classify."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from inrect import _native, _pil, _xarray
from inrect._arrays import as_array, as_mask, is_pil, is_xarray
from inrect._axes import UNKNOWN, as_frames, axes_of, names_frames
from inrect._errors import OptionError
from inrect._grid import grid_beside

BAND_KEYWORDS = ("axes", "channel_axis", "alpha")
"""The keywords that say what an array's axes and bands are. They are Python's own, and the engine never sees them."""

LEVEL_KEYWORDS = frozenset(("background", "fuzz", "min_alpha", "all_bands", *BAND_KEYWORDS))
"""With one of these keywords the values of the pixels matter, and not only whether they are zero."""

PIXEL_KEYWORDS = LEVEL_KEYWORDS | {"invert", "fill_holes", "mask"}
"""With one of these keywords an array may have bands."""

Description = dict[str, object]
"""An image or a stack as the native module takes it."""


class Bands:
    """The pixels of an image or a stack, with what the image and the keywords say about them.

    Attributes:
        frames: The frames of a PIL image. An array has none.
        source: The array in its own order of axes.
        axes: A letter for each axis of `source`.
        array: The pixels, of shape (frames, height, width, bands).
        nodata: The value that an xarray declares for missing pixels.
    """

    def __init__(self, image: Any, options: dict[str, Any], is_lossy: bool, as_shown: bool = False) -> None:
        self._image, self._options, self._is_lossy, self._is_xarray = image, options, is_lossy, is_xarray(image)
        self.nodata = _xarray.nodata_of(image) if self._is_xarray else None
        self.frames = _pil.frames_of(image, options.get("axes"), as_shown) if is_pil(image) else []
        if self.frames:
            if "channel_axis" in options:
                raise OptionError("channel_axis: does not apply to a PIL image")
            self.source, self._named_axes = _pil.stacked(list(map(_pil.pixels_of, self.frames))), "zyxc"
        else:
            self.source = np.asarray(image) if self._is_xarray else as_array(image, "an array of pixels or a PIL image")
            self._named_axes = axes_of(image, self.source.shape, options)
        self.axes = self._named_axes.replace(UNKNOWN, "c")
        self.array: Any = as_frames(self.source, self.axes)

    def describe(self) -> Description:
        """Returns the image for the native module. Masked values become NaN."""
        alpha, bands = self._options.get("alpha"), self.array.shape[3]
        if alpha and bands < 2:
            raise OptionError("alpha: the image has only one band")
        values, hidden = plain(self.array), getattr(self.array, "mask", None)
        has_gaps = hidden is not None and ("all_bands" in self._options or np.any(hidden))
        return describe(
            np.where(self.array.mask, np.nan, values) if has_gaps else values,
            alpha=bands in (2, 4) if alpha is None else bool(alpha),
            is_jpeg=self._is_lossy,
            like=values,
            nodata=self.nodata,
        )

    def refuse_if_alpha_matters(self, noun: str, outcome: object, without_alpha: Callable[[], object]) -> None:
        """Raises if the last band was only guessed to be alpha, and the outcome is another without that guess.

        The fourth band of a satellite scene is near infrared as often as alpha. Whoever gives `min_alpha` has said
        which it is.
        """
        may_be_scene = self.array.dtype != np.uint8 or self._is_xarray
        is_guess = self.array.shape[3] in (2, 4) and self._options.keys().isdisjoint(("alpha", "min_alpha"))
        if not (may_be_scene and is_guess):
            return
        try:
            other = without_alpha()
        except OptionError:
            # The options make sense only with alpha, as a background of three values does.
            return
        if other != outcome:
            raise OptionError(
                f"alpha: the {noun} depends on whether the last of the {self.array.shape[3]} bands is alpha: "
                "pass alpha=True or alpha=False"
            )

    def refuse_if_axes_matter(self, noun: str, outcome: object, of_stack: Callable[[Description], object]) -> None:
        """Raises if a dimension was only guessed to have bands, and the outcome is another if it has frames."""
        if UNKNOWN not in self._named_axes or self.array.shape[3] == 1 or self._options.get("alpha"):
            return
        as_stack = self._named_axes.replace(UNKNOWN, "z")
        stack = Bands(self._image, self._options | {"axes": as_stack}, self._is_lossy).describe()
        try:
            other = of_stack({key: stack[key] for key in ("bytes", "shape", "alpha")})
        except OptionError:
            # The options make sense only with bands.
            return
        if other != outcome:
            name = self._image.dims[self._named_axes.index(UNKNOWN)]
            raise OptionError(
                f"axes: the {noun} depends on whether {name!r} has bands or frames: "
                f'pass axes="{self.axes}" or axes="{as_stack}"'
            )


def classify(
    image: Any, array: NDArray[Any], session: _native.Session, options: dict[str, Any]
) -> NDArray[np.uint8] | _native.ClassifiedMask:
    """Returns the pixels that are inside by the options of a `Session`. `array` is the image from `as_array`."""
    grid = grid_beside(image, options) if "mask" in options else None
    if array.ndim == 2 and LEVEL_KEYWORDS.isdisjoint(options):
        # The options only change the plain mask, so the same pixels are inside at the start as without them.
        _refuse_zeros_beside_missing_values(array, options)
        image = as_mask(array)
        if "invert" not in options and grid is None:
            return np.asarray(image)
    bands = Bands(image, options, is_lossy=is_pil(image) and _pil.is_lossy(image))
    if bands.array.size == 0:
        return np.zeros(bands.array.shape[1:3], np.uint8)
    pixels = bands.describe() | {"grid": grid}
    mask = session.classify(pixels)
    bands.refuse_if_alpha_matters("mask", mask, lambda: session.classify(pixels | {"alpha": False}))
    bands.refuse_if_axes_matter("mask", mask, lambda stack: session.classify(pixels | stack))
    return mask


def classify_stack(
    image: Any, session: _native.Session, options: dict[str, Any]
) -> NDArray[np.uint8] | _native.ClassifiedMask:
    """Returns the pixels that are inside in every frame."""
    bands = as_stack(image, options)
    if bands.array.size == 0:
        return np.zeros(bands.array.shape[1:3], np.uint8)
    stack = bands.describe() | {"grid": grid_beside(image, options)}
    mask = session.classify(stack)
    bands.refuse_if_alpha_matters("mask", mask, lambda: session.classify(stack | {"alpha": False}))
    return mask


def is_stack(image: Any, options: dict[str, Any]) -> bool:
    return "axes" in options if is_pil(image) else names_frames(image, options)


def as_stack(image: Any, options: dict[str, Any]) -> Bands:
    """Reads the frames of a stack for any search but a crop. As for one image, one band is a plain mask."""
    bands = Bands(image, options, is_lossy=is_pil(image) and _pil.is_lossy(image))
    if not (LEVEL_KEYWORDS - {"axes"}).isdisjoint(options):
        return bands
    if bands.frames and all(len(frame.getbands()) == 1 for frame in bands.frames):
        values = _pil.stacked([np.asarray(frame) for frame in bands.frames])
    elif bands.array.shape[3] == 1:
        values = bands.array if bands.nodata is None else np.ma.array(bands.array, mask=bands.array == bands.nodata)
    else:
        return bands
    if not (PIXEL_KEYWORDS - {"axes"}).isdisjoint(options):
        _refuse_zeros_beside_missing_values(values, options.keys() - {"axes"})
    masks = as_mask(values.reshape(len(values) * values.shape[1], values.shape[2])).reshape(values.shape)
    return Bands(masks, {"axes": "zyxc"}, is_lossy=False)


def describe_labels(labels: Any, options: dict[str, Any]) -> Description | None:
    """Describes an image or a stack of labels, or returns None if it has no pixels."""
    expected = 'a 2-D array of integers, or a stack of them with axes="zyx"'
    if is_pil(labels):
        frames = _pil.frames_of(labels, options.get("axes"), as_shown=False)
        array = _pil.stacked([np.asarray(frame) for frame in frames])
    else:
        array = as_array(labels, expected)
        if array.ndim == 2 or "axes" in options or names_frames(labels, options):
            array = as_frames(array, axes_of(labels, array.shape, options))
        else:
            raise TypeError(f"pass {expected}, not one of shape {array.shape}")
    if array.shape[3] != 1 or array.dtype.kind not in "biu":
        raise TypeError(f"pass one band of integers, not an array of {array.dtype} and shape {np.shape(labels)}")
    values = np.ma.filled(array, 0)
    return describe(values.view(np.uint8) if values.dtype == bool else plain(values)) if values.size else None


def _refuse_zeros_beside_missing_values(array: NDArray[Any], options: Iterable[str]) -> None:
    """Raises if zeros could be data. They are outside in a plain mask, but inside in an image with missing values."""
    values = np.asarray(array)
    is_missing = np.asarray(getattr(array, "mask", False))
    if values.dtype.kind == "f":
        is_missing = is_missing | np.isnan(values)
    if is_missing.any() and np.any((values == 0) & ~is_missing):
        name = min(PIXEL_KEYWORDS.intersection(options))
        raise OptionError(
            f"{name}: the array has both zeros and missing values, so its zeros could be data: pass background=0 to "
            "put them outside, or all_bands=True to keep them inside"
        )


def refuse_band_keywords(options: dict[str, Any], kind: str, has_axes: bool = False) -> None:
    """Raises if the options speak of bands, which this kind of input does not have, or of axes that it lacks."""
    for name in BAND_KEYWORDS:
        if name in options and not (has_axes and name == "axes"):
            raise OptionError(f"{name}: does not apply to {kind}")


def describe(
    pixels: NDArray[Any], alpha: bool = False, is_jpeg: bool = False, like: Any = None, nodata: float | None = None
) -> Description:
    """Describes `plain` pixels whose last axes are (height, width, bands). The type of `like` decides what is white."""
    return {
        "bytes": np.ascontiguousarray(pixels).reshape(-1).view(np.uint8),
        "shape": pixels.shape[-3:],
        "dtype": pixels.dtype.str[1:],
        "original_dtype": (pixels if like is None else like).dtype.str[1:],
        "alpha": alpha,
        "is_jpeg": is_jpeg,
        "nodata": nodata,
        "grid": None,
    }


def plain(array: NDArray[Any]) -> NDArray[Any]:
    """Returns the values, masked or not, in a type and byte order that the engine knows."""
    if array.dtype.kind not in "biuf":
        raise TypeError(f"pass an image of booleans, integers or floats, not {array.dtype}")
    values = np.asarray(array)
    if values.dtype == bool:
        return np.where(values, np.uint8(255), np.uint8(0))
    is_odd_float = values.dtype.kind == "f" and values.itemsize not in (4, 8)
    return values.astype(np.float64 if is_odd_float else values.dtype.newbyteorder("="), copy=False)
