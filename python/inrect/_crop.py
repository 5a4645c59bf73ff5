"""Cuts an image down to its largest rectangle of valid pixels."""

from __future__ import annotations

import os
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, Literal, Protocol, TypeVar, overload

import numpy as np
from numpy.typing import ArrayLike, NDArray

from inrect import _native, _pil, _xarray, _xarray_crop
from inrect._arrays import is_pil, is_xarray
from inrect._axes import from_frames
from inrect._errors import warn, warn_of
from inrect._grid import grid_beside
from inrect._info import clean_info
from inrect._options import TwoNumbers, given_options, make_session
from inrect._pixels import Bands, describe, plain
from inrect._results import Result, result_of

if TYPE_CHECKING:
    from PIL.Image import Image

Found = TypeVar("Found")


class _Labelled(Protocol):
    """An xarray's DataArray, as far as a type checker must know it."""

    def isel(self, *args: Any, **kwargs: Any) -> Any: ...


Labelled = TypeVar("Labelled", bound=_Labelled)


@overload
def crop(image: Any, *, ties: Literal[True], **options: Any) -> list[Any]: ...
@overload
def crop(
    image: Labelled, *, count: None = None, each_part: Literal[False] = False, **options: Any
) -> Labelled | None: ...
@overload
def crop(image: Labelled, *, count: int | None = None, each_part: bool = False, **options: Any) -> list[Labelled]: ...
@overload
def crop(
    image: ArrayLike, *, count: None = None, each_part: Literal[False] = False, **options: Any
) -> NDArray[Any] | None: ...
@overload
def crop(image: ArrayLike, *, count: int, each_part: bool = False, **options: Any) -> list[NDArray[Any]]: ...
@overload
def crop(
    image: ArrayLike, *, count: int | None = None, each_part: Literal[True], **options: Any
) -> list[NDArray[Any]]: ...
@overload
def crop(
    image: ArrayLike, *, count: int | None = None, each_part: bool = False, **options: Any
) -> list[NDArray[Any]] | NDArray[Any] | None: ...
@overload
def crop(image: Image, *, count: None = None, each_part: Literal[False] = False, **options: Any) -> Image | None: ...
@overload
def crop(image: Image, *, count: int, each_part: bool = False, **options: Any) -> list[Image]: ...
@overload
def crop(image: Image, *, count: int | None = None, each_part: Literal[True], **options: Any) -> list[Image]: ...
@overload
def crop(
    image: Image, *, count: int | None = None, each_part: bool = False, **options: Any
) -> list[Image] | Image | None: ...
def crop(
    image: ArrayLike | Image | _Labelled,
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
    fill_holes: bool | int = False,
    keep_holes: bool = False,
    all_bands: bool = False,
    axes: str | None = None,
    channel_axis: int | None = None,
    alpha: bool | None = None,
    angle: float | str | None = None,
    resample: Literal["nearest", "bicubic"] | None = None,
    convex: bool = False,
    guard: int | None = None,
    mask: Any = None,
    valid: Sequence[float | str] | str | None = None,
    count: int | None = None,
    each_part: bool = False,
    ties: bool = False,
    **options: Any,
) -> Any:
    """Returns the largest rectangle of an image's valid pixels, as near to the centre as it fits, or None.

    An array of shape (height, width) or (height, width, bands) gives a view of itself. A PIL image gives a PIL image,
    with its EXIF orientation applied. Its `info` keeps only what is known to hold no picture. An xarray gives an
    xarray with its coordinates. The crop of a stack has all its frames.

    Transparent, NaN and masked pixels are outside, and so is an xarray's nodata. If there are none, black is outside
    where it forms a border. Options that are not listed here are those of `find`.

    Args:
        background: A colour that is outside too: "black", "white", "#RRGGBB", (r, g, b), a number, or "auto" for the
            colour of the border.
        fuzz: A pixel is outside too if every band is within this of the background. The default is 0, and up to 8 for
            a JPEG.
        min_alpha: A pixel whose alpha is below this is outside.
        invert: Swap inside and outside.
        fill_holes: Fill holes even among transparent pixels. A number fills only holes of up to that many pixels.
        keep_holes: Never fill holes.
        all_bands: A pixel is outside if any band is NaN or masked, not only if all are.
        axes: What the axes of an array are: y and x, c for bands, and z for frames, as in "zyx" or "zyxc".
        channel_axis: The axis of the bands. It is needed where they seem to come first, as rasterio and PyTorch give.
        alpha: Whether the last band is alpha. By default it is in a uint8 array of 2 or 4 bands. In any other such
            array, and in an xarray, it must be given if it changes the crop.
        angle: The allowed angles, as for `find`. The crop is straightened by the smallest rotation, into a new array.
        resample: How a rotated crop gets its pixels. The default is "nearest" for a palette or a georeferenced xarray,
            and otherwise "bicubic".
        convex: Drop specks, and take each part as its convex hull: for a photo with dark content at its edge.
        guard: Grow the outside by this many pixels. For a JPEG or WebP the default is 2, or 4 with `convex`.
        mask: An array of the same height and width, or a Path. A pixel is outside too where this is 0. Beside an xarray
            with coordinates, a georeferenced file or another such xarray may be coarser by a whole factor.
        valid: The values of `mask` that are valid, as numbers or ranges such as "4..6". Any other is outside.
        count: Return a list of up to this many crops.
        each_part: Return a list of the crops of all connected parts in which anything fits.
        ties: Return a list of all crops that have the winning area.
    """
    given = dict(locals())
    search = _CropSearch(given.pop("image"), given.pop("options") | given)
    crops = [cropped for index in range(len(search.records)) if (cropped := search.cut(index)) is not None]
    return search.one_or_all(crops)


@overload
def find_crop(image: ArrayLike | Image, *, ties: Literal[True], **options: Any) -> list[Result]: ...
@overload
def find_crop(
    image: ArrayLike | Image, *, count: None = None, each_part: Literal[False] = False, **options: Any
) -> Result | None: ...
@overload
def find_crop(image: ArrayLike | Image, *, count: int, each_part: bool = False, **options: Any) -> list[Result]: ...
@overload
def find_crop(
    image: ArrayLike | Image, *, count: int | None = None, each_part: Literal[True], **options: Any
) -> list[Result]: ...
@overload
def find_crop(
    image: ArrayLike | Image, *, count: int | None = None, each_part: bool = False, **options: Any
) -> list[Result] | Result | None: ...
def find_crop(image: ArrayLike | Image, **options: Any) -> list[Result] | Result | None:
    """Returns the rectangle that `crop` would cut with these options, or None, or a list where `crop` gives one."""
    search = _CropSearch(image, options)
    return search.one_or_all([result for keys in search.records if (result := result_of(keys)) is not None])


class _CropSearch:
    """Searches an image when it is made, and can then cut the crop of each record."""

    def __init__(self, image: Any, options: dict[str, Any]) -> None:
        if isinstance(image, os.PathLike | str):
            raise TypeError(
                "image: a crop takes pixels, not a path: pass PIL.Image.open(path), or run the command `inrect crop`, "
                "which also keeps a file's georeference"
            )
        for name in ("invert", "all_bands"):
            options[name] = bool(options.get(name))
        own: dict[str, Any] = {name: bool(options.pop(name, False)) for name in ("keep_holes", "each_part")}
        own |= {name: options.pop(name, None) for name in ("count", "resample")}
        options = given_options(options)
        session = make_session("crop", options, **own)
        self.is_list = own["each_part"] or own["count"] is not None or "ties" in options

        self.image, self.is_pil = image, is_pil(image)
        self.is_georeferenced = is_xarray(image) and _xarray.is_georeferenced(image)
        is_lossy = self.is_pil and _pil.is_lossy(image)
        self.bands = Bands(image, options, is_lossy, as_shown=True)
        self.records: list[dict[str, Any]] = []
        if self.bands.array.size == 0:
            return

        pixels = self.bands.describe() | {"grid": grid_beside(image, options)}
        (self.records, warnings), self.crops = _native.search_image(session, pixels)

        def records_with(changes: dict[str, object]) -> object:
            (records, _), _ = _native.search_image(session, pixels | changes)
            return records

        self.bands.refuse_if_alpha_matters("crop", self.records, lambda: records_with({"alpha": False}))
        self.bands.refuse_if_axes_matter("crop", self.records, records_with)
        warn_of(warnings)

    def one_or_all(self, found: list[Found]) -> list[Found] | Found | None:
        """Returns the list if the options asked for several crops, and otherwise its one item or None."""
        return found if self.is_list else next(iter(found), None)

    def cut(self, index: int) -> Any:
        """Returns the crop of a record as the kind of image that was given, or None for a miss."""
        place = self.crops.place(index)
        if place is None:
            return None
        (height, width), corner = place
        if self.is_pil:
            return self._cut_pil(index, height, width, corner)
        source, axes, rotated = self.bands.source, self.bands.axes, None
        if corner is None:
            is_nearest = self.crops.takes_nearest(self.is_georeferenced, has_palette=False)
            frames = [self._straightened(frame, index, (height, width), is_nearest) for frame in self.bands.array]
            rotated = from_frames((np.ma.stack if hasattr(source, "mask") else np.stack)(frames), axes, source.shape)
        if is_xarray(self.image):
            to_source = np.array([*self.crops.to_source(index), [0, 0, 1]])
            return _xarray_crop.cropped(self.image, axes, to_source, (height, width), rotated)
        if corner is None:
            return rotated
        window = {"x": slice(corner[0], corner[0] + width), "y": slice(corner[1], corner[1] + height)}
        return source[tuple(window.get(letter, slice(None)) for letter in axes)]

    def _cut_pil(self, index: int, height: int, width: int, corner: Sequence[int] | None) -> Any:
        left, top = corner or (0, 0)
        pictures, notes = [], set()
        for source, pixels in zip(self.bands.frames, self.bands.array, strict=True):
            has_palette = source.mode == "P"
            is_nearest = self.crops.takes_nearest(is_georeferenced=False, has_palette=has_palette)
            if corner is not None:
                picture = source.crop((left, top, left + width, top + height))
            elif has_palette and is_nearest:
                indices = np.asarray(source)[:, :, np.newaxis]
                picture = _pil.of_indices(self._straightened(indices, index, (height, width), is_nearest), source)
            else:
                picture = _pil.of_pixels(self._straightened(pixels, index, (height, width), is_nearest), source)
            picture.info, note = clean_info(picture.info, (left, top, width, height), source.size)
            if note and note not in notes:
                notes.add(note)
                warn(note)
            pictures.append(picture)
        return pictures[0] if len(pictures) == 1 else _pil.of_frames(pictures)

    def _straightened(self, array: Any, index: int, shape: tuple[int, int], is_nearest: bool) -> Any:
        """Resamples a rotated crop from an array of shape (height, width, bands), with its mask if it has one."""

        def straighten(pixels: NDArray[Any], nodata: float | None) -> NDArray[Any]:
            flat = self.crops.straighten(index, describe(pixels, nodata=nodata), is_nearest)
            return flat.view(pixels.dtype).reshape(*shape, -1)

        values = straighten(plain(array), self.bands.nodata)
        values = values > 127 if array.dtype == bool else values.astype(array.dtype, copy=False)
        if not hasattr(array, "mask"):
            return values
        return np.ma.array(values, mask=straighten(np.ma.getmaskarray(array).astype(np.float32), None) != 0)
