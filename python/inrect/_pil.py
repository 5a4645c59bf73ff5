"""Converts between PIL images and arrays of pixels. Pillow is imported only once such an image is given."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from inrect import _native
from inrect._errors import InputError, OptionError

# These formats and TIFF compressions count as lossy. Every WebP does, since Pillow does not say which kind it read.
LOSSY = ("JPEG", "MPO", "WEBP", "jpeg")
# The tag that lists the images in a JPEG, and the TIFF tag whose bits mark an overview or a mask.
MP_ENTRIES = 0xB002
SUBFILE_TYPE = 254
OVERVIEW_OR_MASK = 0b101
# The TIFF tag in which ImageJ and OME describe a stack.
DESCRIPTION = 270

SEVERAL = "the image has several pages or frames: pass image.copy() for this one"


def refuse_frames(image: Any) -> None:
    """Raises if the image has several frames and stands at the first.

    A file that was just opened stands there, and so does a loop over its frames. One means all frames, and the other
    only this one.
    """
    if image.tell() == 0 and _has_frames(image):
        raise InputError(SEVERAL + ', or axes="zyx" for all as a stack')


def _has_frames(image: Any) -> bool:
    """Tells whether the image has several frames. Raises if Pillow cannot give them all."""
    if image.format is None and not hasattr(image, "cropped_frames"):
        return False
    if len(_pages(image)) > 1:
        return True
    # These formats may hold pages that Pillow does not list or name, so the command's reader checks the file too.
    is_file = image.format in ("JPEG", "MPO", "TIFF", "PNG", "PPM") and os.path.isfile(getattr(image, "filename", ""))
    entries = image.mpinfo[MP_ENTRIES] if image.format == "MPO" else []
    has_views = any(entry["Attribute"]["MPType"].startswith("Multi-Frame") for entry in entries)
    if has_views or (is_file and _native.has_several_pages(os.fsdecode(image.filename))):
        raise InputError(SEVERAL)
    return False


def may_be_hyperstack(image: Any) -> bool:
    """Tells whether the image is a stack of TIFF pages with a description, which may give them several axes."""
    return bool(image.format == "TIFF" and _has_frames(image) and _of_each_frame(image, [0], _is_described)[0])


def _is_described(frame: Any) -> bool:
    return DESCRIPTION in frame.tag_v2


def _pages(image: Any) -> list[int]:
    """Returns the numbers of the frames that are pages, and not previews, gain maps, overviews, masks or layers."""
    numbers = range(1 if image.format in ("MPO", "PSD") else getattr(image, "n_frames", 1))
    if image.format != "TIFF" or len(numbers) == 1:
        return list(numbers)
    kinds = _of_each_frame(image, numbers, lambda frame: frame.tag_v2.get(SUBFILE_TYPE, 0))
    return [0, *(number for number in numbers[1:] if not kinds[number] & OVERVIEW_OR_MASK)]


def _of_each_frame(image: Any, numbers: Iterable[int], take: Callable[[Any], Any]) -> list[Any]:
    taken, start = [], image.tell()
    try:
        for number in numbers:
            image.seek(number)
            taken.append(take(image))
    finally:
        image.seek(start)
    return taken


def frames_of(image: Any, axes: object, as_shown: bool) -> list[Any]:
    """Returns all frames if there are `axes`, and else the present one. `as_shown` applies the EXIF orientation."""
    from PIL import ImageOps

    if axes is None:
        refuse_frames(image)
    elif axes not in ("zyx", "zyxc"):
        raise OptionError(f'axes: a PIL image takes only "zyx", for all its frames, not {axes!r}')
    if axes is None or not _has_frames(image):
        return [ImageOps.exif_transpose(image) if as_shown else image]
    return _of_each_frame(image, _pages(image), ImageOps.exif_transpose if as_shown else lambda frame: frame.copy())


def stacked(frames: list[NDArray[Any]]) -> NDArray[Any]:
    """Joins the pixels of frames into the shape (frames, height, width, bands). Raises if they differ."""
    frames = [np.atleast_3d(frame) for frame in frames]
    if any(frame.shape[2] in (2, 4) for frame in frames):
        # Pillow gives alpha only to the frames of an animation that need it.
        frames = [
            frame if frame.shape[2] in (2, 4) else np.dstack([frame, np.full_like(frame[:, :, 0], 255)])
            for frame in frames
        ]
    kinds = [f"{frame.shape[1]}×{frame.shape[0]} pixels of {frame.shape[2]} × {frame.dtype}" for frame in frames]
    for number, kind in enumerate(kinds, 1):
        if kind != kinds[0]:
            raise InputError(f"frame {number} has {kind}, but frame 1 has {kinds[0]}")
    return np.stack(frames) if len(frames) > 1 else frames[0][np.newaxis]


def of_frames(frames: list[Any]) -> Any:
    """Returns one image that has these frames, and seeks among them as an opened file does."""
    from PIL import Image

    class Frames(Image.Image):
        cropped_frames, n_frames, is_animated = frames, len(frames), True

        def seek(self, frame: int) -> None:
            if frame not in range(len(frames)):
                raise EOFError("there is no such frame")
            # Pillow keeps the options of `save` in the image while it seeks.
            state = {key: value for key, value in vars(frames[frame]).items() if not key.startswith("encoder")}
            vars(self).update(state, number=frame)

        def tell(self) -> int:
            return int(vars(self)["number"])

        def __reduce__(self) -> tuple[Any, ...]:
            return of_frames, (frames,)

    image = Frames()
    image.seek(0)
    return image


def is_lossy(image: Any) -> bool:
    return image.format in LOSSY or image.info.get("compression") in LOSSY


def pixels_of(image: Any) -> NDArray[Any]:
    """Returns the pixels as grey or RGB, followed by alpha if the image may be transparent."""
    is_plain = image.mode in ("L", "LA", "RGB", "RGBA") and "transparency" not in image.info
    if is_plain or image.mode[0] in "IF":
        return np.asarray(image)
    is_opaque = image.mode in ("1", "P", "CMYK", "YCbCr") and not getattr(image, "has_transparency_data", True)
    return np.asarray(image.convert(("L" if image.mode == "1" else "RGB") if is_opaque else "RGBA"))


def of_pixels(pixels: NDArray[Any], like: Any) -> Any:
    """Returns an image with the `info` of `like`. The pixels must have the bands that `pixels_of(like)` has."""
    from PIL import Image

    picture = Image.fromarray(pixels[:, :, 0] if pixels.shape[2] == 1 else pixels)
    stale = ("transparency", "icc_profile" if like.mode == "CMYK" else None)
    picture.info = {key: value for key, value in like.info.items() if key not in stale}
    return picture


def of_indices(indices: NDArray[Any], like: Any) -> Any:
    """Returns an image of these palette indices, with the palette and the `info` of `like`."""
    picture = like.resize(indices.shape[1::-1])
    picture.frombytes(indices.tobytes())
    return picture
