"""Images."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from inrect import _native
from inrect._errors import OptionError, warn_of
from inrect._options import TwoNumbers, make_query, number, positive_integer
from inrect._pixels import axis_of_bands, described, plain
from inrect._regions import as_array, as_mask, is_instance
from inrect._results import result_of

# Pillow does not say whether a WebP is lossy.
LOSSY = ("JPEG", "MPO", "WEBP", "jpeg")

SWITCHES = ("invert", "fill_holes", "keep_holes", "all_bands", "each_part")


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
    angle: float | str | None = None,
    convex: bool = False,
    guard: int | None = None,
    mask: Any = None,
    valid: Sequence[float] | None = None,
    count: int | None = None,
    each_part: bool = False,
    **options: Any,
) -> Any:
    """The image, cut to its largest rectangle of valid pixels, as near to the centre as that fits. None if none does.

    An array of shape (height, width) or (height, width, bands) gives a view of itself. A PIL image gives a PIL image,
    turned upright by its EXIF orientation.

    Transparent, NaN and masked pixels are outside. If there are none, black is, and holes are filled, since a shadow
    is not a border. Options that are not listed here are those of `find`.

    Args:
        background: This is outside too: "black", "white", "#RRGGBB", (r, g, b), a number, or "auto" for the rim's.
        fuzz: So is a pixel whose every band is within this of it. The default is 0, and 8 for a JPEG.
        min_alpha: A pixel whose alpha is below this is outside.
        invert: Swap inside and outside.
        fill_holes: Fill holes even among transparent pixels.
        keep_holes: Never fill them.
        all_bands: A pixel is outside if any band is NaN or masked, not only if all are.
        channel_axis: The axis of the bands. It is needed where they seem to come first, as rasterio and PyTorch give.
        alpha: Whether the last band is alpha. By default it is of 2 or 4 bands.
        angle: As for `find`. The rectangle is straightened by the smallest turn, bicubic, into a new array.
        convex: Drop specks, and take each part as its convex hull: for a photo with dark content at its edge.
        guard: Grow the outside by so many pixels. For a JPEG or WebP the default is 2, or 4 with `convex`.
        mask: Also outside: where this array of the same height and width is 0.
        valid: Instead, where that has none of these values.
        count: Give a list of up to so many crops.
        each_part: Give a list of the crops of all connected parts in which anything fits.
    """
    given = dict(locals())
    search = _Search(given.pop("image"), given.pop("options") | given)
    crops = [cropped for index in range(len(search.records)) if (cropped := search.cut(index)) is not None]
    return search.one_or_all(crops)


def find_crop(image: Any, **options: Any) -> Any:
    """The rectangle that `crop` would cut with these options, or None. With `count` or `each_part`, a list."""
    search = _Search(image, options)
    return search.one_or_all([result for keys in search.records if (result := result_of(keys)) is not None])


class _Search:
    def __init__(self, image: Any, options: dict[str, Any]) -> None:
        channel_axis, alpha, mask, valid, count = (
            options.pop(name, None) for name in ("channel_axis", "alpha", "mask", "valid", "count")
        )
        request: dict[str, Any] = {name: bool(options.pop(name, False)) for name in SWITCHES}
        request["background"] = _background(options.pop("background", None))
        for name in ("fuzz", "min_alpha"):
            request[name] = None if (value := options.pop(name, None)) is None else number(name, value)
        request["count"] = None if count is None else positive_integer("count", count)
        request["valid"] = None if valid is None else [number("valid", value) for value in np.ravel(valid)]
        query = make_query(options, is_crop=True, has_mask=mask is not None, **request)
        self.is_list = request["each_part"] or count is not None

        self.is_pil = is_instance(image, "PIL.Image", "Image")
        if self.is_pil and channel_axis is not None:
            raise OptionError("channel_axis: does not apply to a PIL image")
        self.image: Any = _as_shown(image) if self.is_pil else as_array(image, "an array of pixels or a PIL image")
        array: Any = _pixels_of(self.image) if self.is_pil else self.image
        self.axis = axis_of_bands(array, channel_axis)
        self.array = array = array[:, :, np.newaxis] if array.ndim == 2 else np.moveaxis(array, self.axis, 2)
        self.records: list[dict[str, Any]] = []
        if array.size == 0:
            return
        if alpha and array.shape[2] < 2:
            raise OptionError("alpha: the image has only one band")
        values, hidden = plain(array), getattr(array, "mask", None)
        has_gaps = hidden is not None and (request["all_bands"] or np.any(hidden))
        pixels = described(
            np.where(array.mask, np.nan, values) if has_gaps else values,
            alpha=array.shape[2] in (2, 4) if alpha is None else bool(alpha),
            is_jpeg=self.is_pil and (image.format in LOSSY or image.info.get("compression") in LOSSY),
            like=values,
        )
        (self.records, warnings), self.cuts = _native.search_image(query, pixels, _valid_pixels(mask, valid))
        warn_of(warnings)

    def one_or_all(self, found: list[Any]) -> Any:
        return found if self.is_list else next(iter(found), None)

    def cut(self, index: int) -> Any:
        place = self.cuts.place(index)
        if place is None:
            return None
        (height, width), corner = place
        if corner is None:
            return self._as_given(self._straightened(index, height, width))
        left, top = corner
        if self.is_pil:
            return self.image.crop((left, top, left + width, top + height))
        window = [slice(top, top + height), slice(left, left + width)]
        window.insert(self.axis, slice(None))
        return self.image[tuple(window[: self.image.ndim])]

    def _straightened(self, index: int, height: int, width: int) -> Any:
        def straighten(pixels: NDArray[Any]) -> NDArray[Any]:
            return self.cuts.straighten(index, described(pixels)).view(pixels.dtype).reshape(height, width, -1)

        values = straighten(plain(self.array))
        values = values > 127 if self.array.dtype == bool else values.astype(self.array.dtype, copy=False)
        if not hasattr(self.array, "mask"):
            return values
        return np.ma.array(values, mask=straighten(np.ma.getmaskarray(self.array).astype(np.float32)) != 0)

    def _as_given(self, pixels: Any) -> Any:
        if not self.is_pil:
            return pixels[:, :, 0] if self.image.ndim == 2 else np.moveaxis(pixels, 2, self.axis)
        from PIL import Image

        picture = Image.fromarray(pixels[:, :, 0] if pixels.shape[2] == 1 else pixels)
        stale = ("transparency", "icc_profile" if self.image.mode == "CMYK" else None)
        picture.info = {key: value for key, value in self.image.info.items() if key not in stale}
        return picture


def _as_shown(image: Any) -> Any:
    from PIL import ImageOps

    return ImageOps.exif_transpose(image)


def _pixels_of(image: Any) -> NDArray[Any]:
    is_plain = image.mode in ("L", "LA", "RGB", "RGBA") and "transparency" not in image.info
    if is_plain or image.mode[0] in "IF":
        return np.asarray(image)
    is_opaque = image.mode in ("1", "P", "CMYK", "YCbCr") and not getattr(image, "has_transparency_data", True)
    return np.asarray(image.convert(("L" if image.mode == "1" else "RGB") if is_opaque else "RGBA"))


def _valid_pixels(mask: Any, valid: Sequence[float] | None) -> NDArray[np.uint8] | None:
    if mask is None:
        return None
    array = as_array(mask, "an array for the mask")
    if array.ndim != 2:
        raise OptionError(f"mask: pass an array of shape (height, width), not {array.shape}")
    return as_mask(array if valid is None else np.isin(array, valid) & ~np.ma.getmaskarray(array))


def _background(value: Any) -> str | None:
    if value is None or isinstance(value, str):
        return value
    if not isinstance(value, Sequence | np.ndarray):
        return repr(number("background", value))
    if len(value) != 3 or any(level not in range(256) for level in value):
        raise OptionError("background: a colour is three whole numbers from 0 to 255")
    return "#" + "".join(f"{int(level):02x}" for level in value)
