"""Made-up photos with borders, each with the true mask of its own pixels."""

import numpy as np
from PIL import Image, ImageDraw


def photo(seed, width=480, height=320):
    """Soft shapes with some grain, far from black and from white."""
    rng = np.random.default_rng(seed)
    coarse = Image.fromarray(rng.integers(50, 200, (6, 9, 3), dtype=np.uint8)).resize((width, height), Image.BICUBIC)
    return Image.fromarray((np.asarray(coarse) + rng.normal(0, 2, (height, width, 3))).clip(30, 215).astype(np.uint8))


def framed(picture, kind, colour=(0, 0, 0)):
    """`kind` is a turn in degrees, "bars", "bar" or "scallops"."""
    width, height = picture.size
    if not isinstance(kind, str):
        own = Image.new("L", picture.size, 255).rotate(kind, expand=True)
        return picture.rotate(kind, Image.BICUBIC, expand=True, fillcolor=colour), np.asarray(own) > 0
    y, x = np.mgrid[:height, :width]
    own = {
        "bars": (y >= 37) & (y < height - 29),
        "bar": x >= 45,
        "scallops": (y > 35 - 25 * abs(np.sin(x / 45))) & (y < height - 35 + 25 * abs(np.sin(x / 38))),
    }[kind]
    return Image.fromarray(np.where(own[..., None], picture, colour).astype(np.uint8)), own


def with_shadow(picture):
    """Black that reaches in from an edge."""
    picture = picture.copy()
    ImageDraw.Draw(picture).rectangle((200, 0, 260, 190), fill=(0, 0, 0))
    return picture


def scanner_bed(pictures, turns):
    """Side by side on noisy off-white, with dust."""
    rng = np.random.default_rng(0)
    bed = Image.fromarray(rng.normal((244, 241, 236), 2, (520, 620 * len(pictures), 3)).astype(np.uint8))
    for index, (picture, turn) in enumerate(zip(pictures, turns, strict=True)):
        turned = picture.convert("RGBA").rotate(turn, Image.BICUBIC, expand=True)
        bed.paste(turned, (620 * index + 20, 10 + 9 * index), turned)
    for x, y in rng.integers(0, bed.size, (40, 2)).tolist():
        bed.putpixel((x, y), (90, 90, 90))
    return bed
